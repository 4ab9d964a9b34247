//! The commands and tools that build a candidate.

use super::InstalledToolchains;
use super::log::has_errors;
use super::plan::BuildMethod;
use super::project::BuildInputFiles;
use crate::course::{Exercise, TestEntryPoint};
use crate::languages::source::ParsedSourceFile;
use crate::languages::{
    BuildAttempt, BuildSources, BuildTool, File, FileKind, HowToStartProgram, LANGUAGES, Language,
    argument, words,
};
use crate::resolve::ProgramStart;
use crate::sandbox::GraderFault;

/// How a project is built, and with which tools. Open-ended builds may use any that is installed.
pub struct ChosenBuildMethod {
    pub name: &'static str,
    pub method: BuildMethod,
    pub tools: Vec<&'static BuildTool>,
    pub is_open_ended: bool,
}

pub fn choose(
    project: &BuildInputFiles,
    exercise: &Exercise,
    entries: &[TestEntryPoint],
    toolchains: &InstalledToolchains,
) -> Result<ChosenBuildMethod, GraderFault> {
    match project.candidate.start {
        ProgramStart::Lab => {
            let tools = [vec![BuildTool::CMAKE, BuildTool::MAKE], compilers(project)].concat();
            Ok(ChosenBuildMethod {
                name: "CMake",
                method: BuildMethod::Lab,
                tools,
                is_open_ended: true,
            })
        }
        ProgramStart::CourseCommands => {
            let run = match &exercise.run {
                Some(words) => HowToStartProgram::Command(words.clone()),
                None if entries.iter().any(TestEntryPoint::needs_the_program) => {
                    HowToStartProgram::Discover
                }
                None => HowToStartProgram::Command(Vec::new()),
            };
            Ok(as_given("the course's commands", exercise.build.clone(), run, true))
        }
        ProgramStart::Project { tool, is_shared } => {
            with_build_tool(project, tool, is_shared, toolchains)
        }
        ProgramStart::Entry => from_entry(project, toolchains),
    }
}

fn with_build_tool(
    project: &BuildInputFiles,
    tool: &Language,
    is_shared: bool,
    toolchains: &InstalledToolchains,
) -> Result<ChosenBuildMethod, GraderFault> {
    let mut attempts = recipe(tool, project, toolchains)?;
    if is_shared {
        attempts.iter_mut().for_each(|attempt| attempt.run = HowToStartProgram::Named);
    }
    let mut tools = [tool.tools, &compilers(project)].concat();
    let is_the_courses =
        project.provided.iter().any(|path| tool.build_files.iter().any(|name| path == *name));
    if !is_the_courses
        && let Ok(ChosenBuildMethod { method: BuildMethod::Attempts(plain), tools: more, .. }) =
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
    let method = BuildMethod::Attempts(attempts);
    Ok(ChosenBuildMethod { name: tool.name, method, tools, is_open_ended: tool.may_run_any_tool })
}

fn from_entry(
    project: &BuildInputFiles,
    toolchains: &InstalledToolchains,
) -> Result<ChosenBuildMethod, GraderFault> {
    let entry = project.sources().entry()?;
    Ok(match entry.kind {
        FileKind::Source(own) => {
            // A driver in C may call the student's C++.
            let is_cpp = |it: &&Language| it.key == "cpp" && it.links_with(own);
            let language = project.candidate.language.filter(is_cpp).unwrap_or(own);
            ChosenBuildMethod {
                name: language.name,
                method: BuildMethod::Attempts(recipe(language, project, toolchains)?),
                tools: language.tools.to_vec(),
                is_open_ended: false,
            }
        }
        FileKind::Executable => {
            let run = HowToStartProgram::Command(vec![format!("{{src}}/{}", entry.path.display())]);
            as_given("an executable", None, run, false)
        }
        _ => {
            let run = HowToStartProgram::Command(words(&interpreter(entry), [argument(entry)]));
            as_given("a script", None, run, true)
        }
    })
}

fn recipe(
    language: &Language,
    project: &BuildInputFiles,
    toolchains: &InstalledToolchains,
) -> Result<Vec<BuildAttempt>, GraderFault> {
    let compiler = toolchains.get(language.tools[0]).ok().map(|found| &*found.executable);
    (language.recipe)(&BuildSources { compiler, ..project.sources() })
}

fn as_given(
    name: &'static str,
    build: Option<Vec<String>>,
    run: HowToStartProgram,
    is_open_ended: bool,
) -> ChosenBuildMethod {
    let method = BuildMethod::Attempts(vec![BuildAttempt::new(build.into_iter().collect(), run)]);
    ChosenBuildMethod { name, method, tools: Vec::new(), is_open_ended }
}

/// The tools that the project's compiled sources need, whatever drives them.
fn compilers(project: &BuildInputFiles) -> Vec<&'static BuildTool> {
    let mut languages = languages_in(project.files.iter().filter(|file| file.is_inside()));
    languages.retain(|language| !language.is_interpreted);
    languages.iter().flat_map(|language| language.tools).copied().collect()
}

/// The command in a script's `#!` line, by name, since its path is that of the student's machine.
fn interpreter(script: &File) -> String {
    let text = ParsedSourceFile::read(script).text;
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
