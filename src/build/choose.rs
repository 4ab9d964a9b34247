//! The commands and tools that build a candidate.

use super::Toolchains;
use super::log::has_errors;
use super::plan::Method;
use super::project::Project;
use crate::course::{Entry, Exercise};
use crate::languages::source::Source;
use crate::languages::{
    Attempt, File, Kind, LANGUAGES, Language, Run, Sources, Tool, argument, words,
};
use crate::resolve::Start;
use crate::sandbox::Fault;

/// How a project is built, and with which tools. Open-ended builds may use any that is installed.
pub struct Choice {
    pub name: &'static str,
    pub method: Method,
    pub tools: Vec<&'static Tool>,
    pub is_open_ended: bool,
}

pub fn choose(
    project: &Project,
    exercise: &Exercise,
    entries: &[Entry],
    toolchains: &Toolchains,
) -> Result<Choice, Fault> {
    match project.candidate.start {
        Start::Lab => {
            let tools = [vec![Tool::CMAKE, Tool::MAKE], compilers(project)].concat();
            Ok(Choice { name: "CMake", method: Method::Lab, tools, is_open_ended: true })
        }
        Start::CourseCommands => {
            let run = match &exercise.run {
                Some(words) => Run::Command(words.clone()),
                None if entries.iter().any(Entry::needs_the_program) => Run::Discover,
                None => Run::Command(Vec::new()),
            };
            Ok(as_given("the course's commands", exercise.build.clone(), run, true))
        }
        Start::Project { tool, is_shared } => with_build_tool(project, tool, is_shared, toolchains),
        Start::Entry => from_entry(project, toolchains),
    }
}

fn with_build_tool(
    project: &Project,
    tool: &Language,
    is_shared: bool,
    toolchains: &Toolchains,
) -> Result<Choice, Fault> {
    let mut attempts = recipe(tool, project, toolchains)?;
    if is_shared {
        attempts.iter_mut().for_each(|attempt| attempt.run = Run::Named);
    }
    let mut tools = [tool.tools, &compilers(project)].concat();
    let is_the_courses =
        project.provided.iter().any(|path| tool.build_files.iter().any(|name| path == *name));
    if !is_the_courses
        && let Ok(Choice { method: Method::Attempts(plain), tools: more, .. }) =
            from_entry(project, toolchains)
    {
        // The build file may be there for another program, or only to run and tidy.
        for mut attempt in plain {
            if !is_shared {
                attempt.follows = |failure| !failure.is_some_and(has_errors);
            }
            attempts.push(attempt);
        }
        tools.extend(more);
    }
    let method = Method::Attempts(attempts);
    Ok(Choice { name: tool.name, method, tools, is_open_ended: tool.may_run_any_tool })
}

fn from_entry(project: &Project, toolchains: &Toolchains) -> Result<Choice, Fault> {
    let entry = project.sources().entry()?;
    Ok(match entry.kind {
        Kind::Source(own) => {
            // A driver in C may call the student's C++.
            let is_cpp = |it: &&Language| it.key == "cpp" && it.links_with(own);
            let language = project.candidate.language.filter(is_cpp).unwrap_or(own);
            Choice {
                name: language.name,
                method: Method::Attempts(recipe(language, project, toolchains)?),
                tools: language.tools.to_vec(),
                is_open_ended: false,
            }
        }
        Kind::Executable => {
            let run = Run::Command(vec![format!("{{src}}/{}", entry.path.display())]);
            as_given("an executable", None, run, false)
        }
        _ => {
            let run = Run::Command(words(&interpreter(entry), [argument(entry)]));
            as_given("a script", None, run, true)
        }
    })
}

fn recipe(
    language: &Language,
    project: &Project,
    toolchains: &Toolchains,
) -> Result<Vec<Attempt>, Fault> {
    let compiler = toolchains.get(language.tools[0]).ok().map(|found| &*found.executable);
    (language.recipe)(&Sources { compiler, ..project.sources() })
}

fn as_given(
    name: &'static str,
    build: Option<Vec<String>>,
    run: Run,
    is_open_ended: bool,
) -> Choice {
    let method = Method::Attempts(vec![Attempt::new(build.into_iter().collect(), run)]);
    Choice { name, method, tools: Vec::new(), is_open_ended }
}

/// The tools that the project's compiled sources need, whatever drives them.
fn compilers(project: &Project) -> Vec<&'static Tool> {
    let mut languages = languages_in(project.files.iter().filter(|file| file.is_inside()));
    languages.retain(|language| !language.is_interpreted);
    languages.iter().flat_map(|language| language.tools).copied().collect()
}

/// The command in a script's `#!` line, by name, since its path is that of the student's machine.
fn interpreter(script: &File) -> String {
    let text = Source::read(script).text;
    let line =
        text.lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or("bash").trim();
    let (path, options) = line.split_once(' ').unwrap_or((line, ""));
    match path.rsplit('/').next().unwrap_or(path) {
        "env" => options.trim_start_matches("-S").to_owned(),
        name => format!("{name} {options}"),
    }
}

pub fn languages_in<'a>(files: impl Iterator<Item = &'a File>) -> Vec<&'static Language> {
    let found: Vec<&Language> = files.filter_map(File::language).collect();
    LANGUAGES.iter().filter(|language| found.contains(language)).collect()
}
