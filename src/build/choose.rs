//! Chooses the commands and tools with which to build a submitted program.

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
use crate::resolve::ProgramLaunchMethod;
use crate::sandbox::GradingMachineError;

/// The commands that will build a project, and the tools that they need.
pub struct ChosenBuildMethod {
    pub name: &'static str,
    pub method: BuildMethod,
    pub tools: Vec<&'static BuildTool>,
    /// Whether the build may use any installed tool, as a Makefile or a script may.
    pub may_run_any_tool: bool,
}

pub fn choose(
    project: &BuildInputFiles,
    exercise: &Exercise,
    entries: &[TestEntryPoint],
    toolchains: &InstalledToolchains,
) -> Result<ChosenBuildMethod, GradingMachineError> {
    match project.candidate.start {
        ProgramLaunchMethod::Lab => {
            let tools = [vec![BuildTool::CMAKE, BuildTool::MAKE], compilers(project)].concat();
            Ok(ChosenBuildMethod {
                name: "CMake",
                method: BuildMethod::Lab,
                tools,
                may_run_any_tool: true,
            })
        }
        ProgramLaunchMethod::CourseCommands => {
            let run = match &exercise.run {
                Some(words) => HowToStartProgram::Command(words.clone()),
                None if entries.iter().any(TestEntryPoint::needs_the_program) => {
                    HowToStartProgram::Discover
                }
                None => HowToStartProgram::Command(Vec::new()),
            };
            Ok(with_fixed_commands("the course's commands", exercise.build.clone(), run, true))
        }
        ProgramLaunchMethod::Project { tool, is_shared } => {
            with_build_tool(project, tool, is_shared, toolchains)
        }
        ProgramLaunchMethod::Entry => from_entry(project, toolchains),
    }
}

fn with_build_tool(
    project: &BuildInputFiles,
    tool: &Language,
    is_shared: bool,
    toolchains: &InstalledToolchains,
) -> Result<ChosenBuildMethod, GradingMachineError> {
    let mut attempts = recipe(tool, project, toolchains)?;
    if is_shared {
        attempts.iter_mut().for_each(|attempt| attempt.run = HowToStartProgram::Named);
    }
    let mut tools = [tool.tools, &compilers(project)].concat();
    let is_provided_build_file =
        project.provided.iter().any(|path| tool.build_files.iter().any(|name| path == *name));
    if !is_provided_build_file
        && let Ok(ChosenBuildMethod {
            method: BuildMethod::Attempts(direct_attempts),
            tools: more,
            ..
        }) = from_entry(project, toolchains)
    {
        // Fall back to compiling the sources directly. The student's build file may be for another
        // program, or may only have targets such as `run` and `clean`.
        for mut attempt in direct_attempts {
            if !is_shared {
                attempt.should_try = |failure| !failure.is_some_and(has_errors);
            }
            attempts.push(attempt);
        }
        tools.extend(more);
    }
    let method = BuildMethod::Attempts(attempts);
    Ok(ChosenBuildMethod {
        name: tool.name,
        method,
        tools,
        may_run_any_tool: tool.may_run_any_tool,
    })
}

/// Chooses how to build a program that has no build file, from the type of its main file.
fn from_entry(
    project: &BuildInputFiles,
    toolchains: &InstalledToolchains,
) -> Result<ChosenBuildMethod, GradingMachineError> {
    let entry = project.sources().entry()?;
    Ok(match entry.kind {
        FileKind::Source(own) => {
            // The course's `main` may be written in C and call the student's C++ code. The program
            // is then built as C++.
            let is_cpp = |it: &&Language| it.key == "cpp" && it.links_with(own);
            let language = project.candidate.language.filter(is_cpp).unwrap_or(own);
            ChosenBuildMethod {
                name: language.name,
                method: BuildMethod::Attempts(recipe(language, project, toolchains)?),
                tools: language.tools.to_vec(),
                may_run_any_tool: false,
            }
        }
        FileKind::Executable => {
            let run = HowToStartProgram::Command(vec![format!("{{src}}/{}", entry.path.display())]);
            with_fixed_commands("an executable", None, run, false)
        }
        _ => {
            let run = HowToStartProgram::Command(words(&interpreter(entry), [argument(entry)]));
            with_fixed_commands("a script", None, run, true)
        }
    })
}

fn recipe(
    language: &Language,
    project: &BuildInputFiles,
    toolchains: &InstalledToolchains,
) -> Result<Vec<BuildAttempt>, GradingMachineError> {
    let compiler = toolchains.get(language.tools[0]).ok().map(|found| &*found.executable);
    (language.recipe)(&BuildSources { compiler, ..project.sources() })
}

/// Returns a build method that runs fixed commands, rather than a language's usual ones.
fn with_fixed_commands(
    name: &'static str,
    build: Option<Vec<String>>,
    run: HowToStartProgram,
    may_run_any_tool: bool,
) -> ChosenBuildMethod {
    let method = BuildMethod::Attempts(vec![BuildAttempt::new(build.into_iter().collect(), run)]);
    ChosenBuildMethod { name, method, tools: Vec::new(), may_run_any_tool }
}

/// Returns the compilers that the project's source files need, whichever build tool calls them.
fn compilers(project: &BuildInputFiles) -> Vec<&'static BuildTool> {
    let mut languages =
        languages_in(project.files.iter().filter(|file| file.is_in_program_folder()));
    languages.retain(|language| !language.is_interpreted);
    languages.iter().flat_map(|language| language.tools).copied().collect()
}

/// Returns the interpreter command from a script's `#!` line, or `bash` if there is none. The
/// directory is dropped, because the path may exist only on the student's machine.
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
