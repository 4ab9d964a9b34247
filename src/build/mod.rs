//! Sources, built into a [`RunnableProgram`] for each of an exercise's tests.

mod aliases;
mod assemble;
mod build_dir;
mod choose;
mod cmake;
mod course_program;
mod discover;
mod environment;
mod exiting;
mod habits;
mod headers;
mod installed;
mod log;
mod plan;
mod project;
mod repro_command;
mod suite_guard;
mod toolchain;
mod warnings;

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use walkdir::WalkDir;

pub use self::assemble::PYTEST_SETTINGS;
use self::build_dir::BuildDir;
pub use self::habits::{SourceCodeTraits, SuspectedSandboxDenials};
pub use self::installed::own_downloads;
pub use self::log::{host_fault, is_error, missing_library};
use self::plan::BuildMethod;
pub use self::plan::BuildPlan;
pub use self::suite_guard::{LOG as SUITE_LOG, has_ended as has_suite_ended};
pub use self::toolchain::{InstalledToolchains, on_path};
use crate::course::{Exercise, PROGRAM, TestEntryPoint};
use crate::digest::ContentHasher;
use crate::languages::{BuildAttempt, File, HowToStartProgram, LANGUAGES, Language};
use crate::limits::ResourceLimits;
use crate::resolve::{self, CandidateProgram};
use crate::sandbox::{GraderFault, RunnableProgram, Sandbox, SandboxHost, TempFolder};

/// These change when a system package is installed or upgraded.
const SYSTEM_STAMPS: [&str; 5] =
    ["/etc/ld.so.cache", "/usr/bin", "/usr/include", "/usr/local/bin", "/usr/local/include"];

/// The compiler's first errors. Unlike a [`GraderFault`], this is the student's to fix.
#[derive(Debug, Clone, PartialEq)]
pub struct BuildFailure(pub String);

type BuildResult<T> = Result<T, BuildFailure>;
type ProgramsByEntryPoint = HashMap<TestEntryPoint, BuildResult<Arc<RunnableProgram>>>;

/// A finished build. Its files are removed when it is dropped.
#[derive(Debug)]
pub struct FinishedBuild {
    programs: ProgramsByEntryPoint,
    repro_command: HashMap<TestEntryPoint, String>,
    /// The failure of the course's own `build`. Tests with a command of their own run all the same.
    pub failure: Option<BuildFailure>,
    /// What the sandbox refused to the steps that failed.
    pub blamed: SuspectedSandboxDenials,
    /// The copies of the files that the program is made of.
    pub parts: Vec<File>,
    has_unknown_tools: bool,
    habits: OnceLock<SourceCodeTraits>,
    _folder: TempFolder,
}

impl FinishedBuild {
    /// The program for one of the entries that the build was planned for.
    pub fn program(&self, entry: &TestEntryPoint) -> Result<&Arc<RunnableProgram>, &BuildFailure> {
        self.programs[entry].as_ref()
    }

    pub fn habits(&self) -> &SourceCodeTraits {
        self.habits.get_or_init(|| SourceCodeTraits::of(&self.parts, self.has_unknown_tools))
    }

    /// The shell line that builds and starts that program in the work's own folder.
    pub fn repro_command(&self, entry: &TestEntryPoint) -> Option<String> {
        self.repro_command.get(entry).cloned()
    }
}

pub struct ProgramBuilder<'a> {
    host: &'a SandboxHost,
    toolchains: &'a InstalledToolchains,
    limits: ResourceLimits,
    readable: Vec<PathBuf>,
    /// What every build and run here has in common.
    common: ContentHasher,
    /// Whether each language's toolchain can build anything at all.
    health: [OnceLock<Result<(), GraderFault>>; LANGUAGES.len()],
    headers: headers::PrecompiledHeaderCache,
}

impl<'a> ProgramBuilder<'a> {
    pub fn new(
        host: &'a SandboxHost,
        toolchains: &'a InstalledToolchains,
        limits: ResourceLimits,
        readable: &[PathBuf],
    ) -> Self {
        let mut common = ContentHasher::default();
        common
            .value(&(env!("CARGO_PKG_VERSION"), host.protections(), host.shortcuts, limits))
            .stamp(&host.binary);
        let named =
            readable.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name()).flatten();
        for path in named.map(walkdir::DirEntry::into_path).chain(SYSTEM_STAMPS.map(PathBuf::from))
        {
            common.stamp(&path);
        }
        Self {
            host,
            toolchains,
            limits,
            readable: readable.to_vec(),
            common,
            health: Default::default(),
            headers: Default::default(),
        }
    }

    /// All that decides what a plan builds and how it runs.
    pub(crate) fn digest(&self, plan: &BuildPlan) -> Result<ContentHasher, GraderFault> {
        let mut digest = self.common.clone();
        plan.add_to(&mut digest)?;
        Ok(digest)
    }

    /// The version and place of a language's toolchain, once it has been seen to work.
    pub fn examine(
        &self,
        language: &'static Language,
        sandbox: &mut Sandbox,
    ) -> Result<String, GraderFault> {
        let toolchains = language.tools.iter().map(|tool| self.toolchains.get(tool));
        let toolchain = toolchains.collect::<Result<Vec<_>, _>>()?[0];
        self.try_toolchain(language, sandbox)?;
        Ok(format!("{} at {}", toolchain.version(), toolchain.executable.display()))
    }

    pub fn plan(
        &self,
        candidate: &CandidateProgram,
        exercise: &Exercise,
    ) -> Result<BuildPlan, GraderFault> {
        BuildPlan::new(candidate, exercise, self.toolchains)
    }

    /// Builds a copy of the plan's files.
    pub fn build(
        &self,
        plan: &BuildPlan,
        sandbox: &mut Sandbox,
    ) -> Result<FinishedBuild, GraderFault> {
        let build = self.build_unchecked(plan, sandbox)?;
        // Before a student is blamed, make sure that the toolchain works.
        if build.programs.values().any(Result::is_err) {
            for language in &plan.source_languages {
                let Some(place) = LANGUAGES.iter().position(|known| known == *language) else {
                    continue;
                };
                self.health[place].get_or_init(|| self.try_toolchain(language, sandbox)).clone()?;
            }
        }
        Ok(build)
    }

    fn build_unchecked(
        &self,
        plan: &BuildPlan,
        sandbox: &mut Sandbox,
    ) -> Result<FinishedBuild, GraderFault> {
        let BuildMethod::Attempts(attempts) = &plan.method else {
            return self.build_lab(plan, sandbox);
        };
        let build_dir = BuildDir::new(self, plan)?;
        let main = match self.with_a_precompiled_header(&attempts[0], plan, &build_dir, sandbox)? {
            Some(command) => Ok((&attempts[0], command)),
            None => first_that_builds(attempts, &build_dir, &plan.executable_names, sandbox)?,
        };
        let mut repro_command = HashMap::new();
        let mut programs = ProgramsByEntryPoint::new();
        for (number, entry) in plan.entries.iter().enumerate() {
            if programs.contains_key(entry) {
                continue;
            }
            let mut program = match &main {
                Ok((attempt, main)) => {
                    let words = with_program(entry, main);
                    let line = match attempt
                        .repro_command
                        .clone()
                        .filter(|_| *entry == TestEntryPoint::Main)
                    {
                        Some(line) => line,
                        None => repro_command::line(
                            &attempt.steps,
                            &words,
                            &build_dir,
                            plan.has_own_commands,
                        ),
                    };
                    repro_command.insert(entry.clone(), line);
                    build_dir.program(words)?
                }
                // A fault in one program costs nothing in a test that runs another.
                Err(failure) if !entry.needs_the_program() => {
                    build_dir.program(with_program(entry, &[]))?.map_err(|_| failure.clone())
                }
                Err(failure) => Err(failure.clone()),
            };
            if let (Ok(program), Some(own_files)) =
                (&mut program, plan.students_files_in_suite(entry))
            {
                suite_guard::guard(Arc::make_mut(program), &build_dir, number, &own_files)?;
            }
            programs.insert(entry.clone(), program);
        }
        let failure = main.err().filter(|_| plan.has_own_build);
        Ok(build_dir.into_build(programs, repro_command, failure))
    }

    /// Builds the language's smallest program.
    fn try_toolchain(
        &self,
        language: &'static Language,
        sandbox: &mut Sandbox,
    ) -> Result<(), GraderFault> {
        let Some(extension) = language.extensions.first() else { return Ok(()) };
        let folder = self.host.workspace.folder()?;
        let source = folder.path().join(format!("main.{extension}"));
        std::fs::write(&source, language.smallest_program)?;
        let (files, exercise) = (File::list(&source).map_err(GraderFault)?, Exercise::default());
        let plan = self.plan(&*resolve::course_program(&files, true, &exercise)?, &exercise)?;
        match self.build_unchecked(&plan, sandbox)?.program(&TestEntryPoint::Main) {
            Ok(_) => Ok(()),
            Err(BuildFailure(log)) => Err(GraderFault(format!(
                "this machine cannot build even the smallest {} program: reinstall {}\n{log}",
                language.name, language.tools[0].package,
            ))),
        }
    }
}

/// The first attempt that builds with its command, or else the most telling failure.
fn first_that_builds<'a>(
    attempts: &'a [BuildAttempt],
    build_dir: &BuildDir,
    names: &[String],
    sandbox: &mut Sandbox,
) -> Result<BuildResult<(&'a BuildAttempt, Vec<String>)>, GraderFault> {
    let mut failure: Option<BuildFailure> = None;
    let mut machine_fault = None;
    for attempt in attempts {
        if !(attempt.follows)(failure.as_ref().map(|failure| &*failure.0)) {
            continue;
        }
        for (name, text) in &attempt.generated_files {
            // An earlier attempt ran the student's build, which may have left a link of this name.
            let path = build_dir.out().join(name);
            let _ = std::fs::remove_file(&path);
            std::fs::File::create_new(path)?.write_all(text.as_bytes())?;
        }
        let before = discover::executables(build_dir.home());
        let log = build_dir.run_steps(&attempt.steps, sandbox)?;
        let command = match (&attempt.run, &log) {
            (HowToStartProgram::Command(words), Ok(())) => Some(words.clone()),
            (HowToStartProgram::Named, _) => discover::named(build_dir, &before, names),
            // Make also fails for a `clean` or a trial run, after it has made the program.
            (HowToStartProgram::Discover, _)
                if log.as_ref().err().is_none_or(|log| !log::has_errors(log)) =>
            {
                discover::program(build_dir, &before, names)?
            }
            (HowToStartProgram::Discover, _) => discover::named(build_dir, &before, names),
            (_, Err(_)) => None,
        };
        match (command, log) {
            (Some(command), _) => return Ok(Ok((attempt, command))),
            // A later attempt leaves files out, so that it cannot link says little.
            (None, Err(log)) if failure.is_some() && log.contains("undefined reference") => {}
            (None, Err(log)) => {
                machine_fault = attempt.machine_faults.iter().find(|(sign, _)| log.contains(sign));
                failure = Some(BuildFailure(log::first_errors(&log)));
            }
            (None, Ok(())) => {}
        }
    }
    if let Some((_, cause)) = machine_fault {
        let errors = failure.map(|failure| failure.0).unwrap_or_default();
        return Err(GraderFault(format!("{cause}\n{errors}")));
    }
    Ok(Err(failure.unwrap_or_else(|| BuildFailure(crate::sentences::builds::built_nothing()))))
}

fn with_program(entry: &TestEntryPoint, main: &[String]) -> Vec<String> {
    match entry {
        TestEntryPoint::Command(words) => (words.iter())
            .flat_map(|word| if word == PROGRAM { main } else { std::slice::from_ref(word) })
            .cloned()
            .collect(),
        _ => main.to_vec(),
    }
}
