//! Which row of the table of languages builds a project.

use std::path::Path;

use super::log::has_errors;
use super::plan::{Attempt, Method, Run, words};
use super::project::{Project, ambiguous, argument, language_of, narrow, text};
use super::{LANGUAGES, Language, Tool};
use crate::course::{Entry, Exercise};
use crate::intake::{File, Kind};
use crate::sandbox::Fault;
use crate::text::list;

/// How a project is built, and with which tools. Open-ended builds may use any that is installed.
pub struct Choice {
    pub name: &'static str,
    pub method: Method,
    pub tools: Vec<Tool>,
    pub is_open_ended: bool,
}

pub fn choose(
    project: &Project,
    exercise: &Exercise,
    entries: &[Entry],
) -> Result<Option<Choice>, Fault> {
    let needs_main = entries.iter().any(Entry::needs_the_program);
    let build_tool = LANGUAGES.iter().find(|tool| {
        project.files.iter().any(|file| {
            file.kind == Kind::BuildFile(tool) && file.path.parent() == Some(Path::new(""))
        })
    });
    if exercise.protected.is_some() {
        let tools = [vec![Tool::CMake, Tool::Make], compilers(project)].concat();
        return Ok(Some(Choice { name: "CMake", method: Method::Lab, tools, is_open_ended: true }));
    }
    if exercise.build.is_some() || exercise.run.is_some() || !needs_main {
        let run = exercise
            .run
            .clone()
            .or((!needs_main).then(Vec::new))
            .map_or(Run::Discover, Run::Command);
        return Ok(Some(as_given("the course's commands", exercise.build.clone(), run, true)));
    }
    let is_students = |tool: &Language| {
        !project
            .provided
            .iter()
            .any(|path| tool.build_files.iter().any(|name| path == Path::new(name)))
    };
    // A student's own Makefile could leave the course's driver out.
    let has_driver = project.files.iter().any(|file| project.is_driver(file));
    let Some(tool) =
        build_tool.filter(|tool| !(has_driver && is_students(tool) && tool.key != "cargo"))
    else {
        return without_build_file(project);
    };
    let may_be_unrelated = project.named.is_some() && is_students(tool);
    let mut attempts = (tool.recipe)(project)?;
    attempts.iter_mut().filter(|_| may_be_unrelated).for_each(|attempt| attempt.run = Run::Named);
    let mut tools = [tool.tools, &compilers(project)].concat();
    if let Ok(Some(Choice { method: Method::Attempts(plain), tools: more, .. })) =
        without_build_file(project)
        && is_students(tool)
    {
        // The build file may be there for another exercise, or only to run and tidy.
        let follows = |failure: Option<&str>| !failure.is_some_and(has_errors);
        attempts.extend(plain.into_iter().map(|attempt| {
            if may_be_unrelated { attempt } else { Attempt { follows, ..attempt } }
        }));
        tools.extend(more);
    }
    Ok(Some(Choice {
        name: tool.name,
        method: Method::Attempts(attempts),
        tools,
        is_open_ended: tool.key != "cargo",
    }))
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
fn compilers(project: &Project) -> Vec<Tool> {
    let compiled = languages_in(project.files.iter().filter(|file| file.is_inside()))
        .into_iter()
        .filter(|language| !language.is_interpreted);
    compiled.flat_map(|language| language.tools).copied().collect()
}

fn without_build_file(project: &Project) -> Result<Option<Choice>, Fault> {
    let own = || {
        project
            .files
            .iter()
            .filter(|file| file.is_inside() && !project.provided.contains(&file.path))
    };
    let leading = |file: &File| project.has_leading_name(file);
    let language = source_language(project)?;
    // main.go is the program, even with a helper in a language that we know beside it.
    let leads = own()
        .filter(|file| file.rank() <= 3 && !matches!(file.kind, Kind::BuildFile(_) | Kind::Archive))
        .min_by_key(|file| (!leading(file), file.is_helper(), file.rank()));
    let leads = leads.filter(|file| leading(file) || file.kind == Kind::Foreign);
    let decided = project
        .named_file()
        .or(leads)
        .filter(|file| language_of(file).is_none() && file.kind != Kind::Header);
    if let (None, Some(language)) = (decided, language) {
        let method = Method::Attempts((language.recipe)(project)?);
        return Ok(Some(Choice {
            name: language.name,
            method,
            tools: language.tools.to_vec(),
            is_open_ended: false,
        }));
    }
    let best_rank = own().map(File::rank).min();
    let best: Vec<&File> = match decided {
        Some(file) => vec![file],
        None => own()
            .filter(|file| {
                Some(file.rank()) == best_rank
                    && file.kind.is_program()
                    && file.kind != Kind::Header
            })
            .collect(),
    };
    let start = |name, words, is_open_ended| {
        Ok(Some(as_given(name, None, Run::Command(words), is_open_ended)))
    };
    match (best.first().map(|file| file.kind), &best[..]) {
        (None, _) => Ok(None),
        (Some(Kind::Executable), [file]) => {
            start("an executable", vec![format!("{{src}}/{}", file.path.display())], false)
        }
        (Some(Kind::Script), [file]) => {
            start("a script", words(&interpreter(file), [argument(file)]), true)
        }
        (Some(Kind::Executable | Kind::Script | Kind::BuildFile(_)), _) => Err(ambiguous(&best)),
        _ => Err(unbuildable(&best)),
    }
}

fn unbuildable(files: &[&File]) -> Fault {
    let names = list(files.iter().take(3).map(|file| file.name()));
    Fault(match files[0] {
        file if file.is_source_saved_as_text() => {
            format!("{} is named as a text: rename it to {}", file.name(), file.stem())
        }
        file if file.name().ends_with(".ipynb") => {
            format!("{names} is a notebook: export its program as a .py file")
        }
        file if file.kind == Kind::Foreign => format!(
            "gradekit cannot build {names}: use another language, or give the exercise its own `build` and `run`"
        ),
        _ => format!(
            "gradekit cannot build {names}: end its name as its language does, as in .py, or give the exercise its own `build` and `run`"
        ),
    })
}

/// The command in a script's `#!` line, by name, since its path is that of the student's machine.
fn interpreter(script: &File) -> String {
    let text = text(script);
    let line =
        text.lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or("bash").trim();
    let (path, options) = line.split_once(' ').unwrap_or((line, ""));
    match path.rsplit('/').next().unwrap_or(path) {
        "env" => options.trim_start_matches("-S").to_owned(),
        name => format!("{name} {options}"),
    }
}

pub fn languages_in<'a>(files: impl Iterator<Item = &'a File>) -> Vec<&'static Language> {
    let found: Vec<&Language> = files.filter_map(language_of).collect();
    LANGUAGES.iter().filter(|language| found.contains(language)).collect()
}

/// The one language that the program is written in, where it has sources.
pub fn source_language(project: &Project) -> Result<Option<&'static Language>, Fault> {
    let mut pool: Vec<&File> = project
        .files
        .iter()
        .filter(|file| file.is_inside() && language_of(file).is_some())
        .collect();
    let preferences: [&dyn Fn(&File) -> bool; 5] = [
        &|file| !project.provided.contains(&file.path),
        &|file| Some(&file.path) == project.named.as_ref(),
        &|file| project.has_leading_name(file),
        &|file| !file.is_helper(),
        &|file| file.path.components().count() == 1,
    ];
    narrow(&mut pool, &preferences);
    match languages_in(pool.iter().copied())[..] {
        [] => Ok(None),
        [only] => Ok(Some(only)),
        [c, cpp] if (c.key, cpp.key) == ("c", "cpp") => Ok(Some(cpp)),
        _ => Err(ambiguous(&pool)),
    }
}
