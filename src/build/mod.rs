//! Builds source files in the sandbox, and produces a [`RunnableProgram`] for each test of an
//! exercise.

mod aliases;
mod assemble;
mod build_dir;
mod choose;
mod cmake;
mod course_program;
mod discover;
mod environment;
mod exiting;
mod headers;
mod installed;
mod log;
mod plan;
mod project;
mod repro_command;
mod source_traits;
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
pub use self::installed::downloaded_gradekit_sources;
pub use self::log::{check_for_host_fault, is_error, missing_library};
use self::plan::BuildMethod;
pub use self::plan::BuildPlan;
pub use self::source_traits::{SourceCodeFailureClues, SuspectedSandboxDenials};
pub use self::suite_guard::{LOG as SUITE_LOG, has_ended as has_suite_ended};
pub use self::toolchain::{InstalledToolchains, on_path};
use crate::course::{Exercise, PROGRAM, TestEntryPoint};
use crate::digest::ContentHasher;
use crate::languages::{BuildAttempt, File, HowToStartProgram, LANGUAGES, Language};
use crate::limits::ResourceLimits;
use crate::resolve::{self, CandidateProgram};
use crate::sandbox::{
    GradingMachineError, RunnableProgram, Sandbox, SharedSandboxState, TempFolder,
};

/// The timestamps of these paths change when a system package is installed or upgraded. They go
/// into cache keys, so that an upgrade invalidates cached results.
const SYSTEM_PACKAGE_PATHS: [&str; 5] =
    ["/etc/ld.so.cache", "/usr/bin", "/usr/include", "/usr/local/bin", "/usr/local/include"];

/// The first error messages of a failed build. The student has to fix these errors, unlike a
/// [`GradingMachineError`], which is a problem with the grading machine or the course.
#[derive(Debug, Clone, PartialEq)]
pub struct BuildFailure(pub String);

type BuildResult<T> = Result<T, BuildFailure>;
type ProgramsByEntryPoint = HashMap<TestEntryPoint, BuildResult<Arc<RunnableProgram>>>;

/// The result of a build: a program or a failure for each test. Dropping this value deletes the
/// build's files.
#[derive(Debug)]
pub struct FinishedBuild {
    programs: ProgramsByEntryPoint,
    repro_command: HashMap<TestEntryPoint, String>,
    /// The error from the exercise's custom `build` command, if it failed. Tests that have their
    /// own command still run.
    pub failure: Option<BuildFailure>,
    /// The operations that the sandbox denied during a failed build step, which may explain the
    /// failure.
    pub suspected_denials: SuspectedSandboxDenials,
    /// The files that make up the program, as copied into the build directory.
    pub parts: Vec<File>,
    has_unknown_tools: bool,
    source_traits: OnceLock<SourceCodeFailureClues>,
    _folder: TempFolder,
}

impl FinishedBuild {
    /// Returns the program that a test runs, or the reason why it did not build. Panics if `entry`
    /// was not in the build plan.
    pub fn program(&self, entry: &TestEntryPoint) -> Result<&Arc<RunnableProgram>, &BuildFailure> {
        self.programs[entry].as_ref()
    }

    /// Returns what the program's source code suggests about its behaviour, such as the paths that
    /// it uses. The source is scanned on the first call.
    pub fn source_traits(&self) -> &SourceCodeFailureClues {
        self.source_traits
            .get_or_init(|| SourceCodeFailureClues::of(&self.parts, self.has_unknown_tools))
    }

    /// Returns a shell command with which students can build and run a test's program in their own
    /// folder.
    pub fn repro_command(&self, entry: &TestEntryPoint) -> Option<String> {
        self.repro_command.get(entry).cloned()
    }
}

/// Plans and runs sandboxed builds, for both the students' and the instructor's programs.
pub struct ProgramBuilder<'a> {
    host: &'a SharedSandboxState,
    toolchains: &'a InstalledToolchains,
    limits: ResourceLimits,
    readable: Vec<PathBuf>,
    /// A hash of the settings that all builds share: gradekit's version, the sandbox, the limits
    /// and the system's files. It is the start of each build's cache key.
    shared_settings_hash: ContentHasher,
    /// The cached result of checking that each language's compiler works, in the order of
    /// `LANGUAGES`.
    toolchain_checks: [OnceLock<Result<(), GradingMachineError>>; LANGUAGES.len()],
    headers: headers::PrecompiledHeaderCache,
}

impl<'a> ProgramBuilder<'a> {
    pub fn new(
        host: &'a SharedSandboxState,
        toolchains: &'a InstalledToolchains,
        limits: ResourceLimits,
        readable: &[PathBuf],
    ) -> Self {
        let mut shared_settings_hash = ContentHasher::default();
        shared_settings_hash
            .value(&(env!("CARGO_PKG_VERSION"), host.protections(), host.shortcuts, limits))
            .stamp(&host.binary);
        let named =
            readable.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name()).flatten();
        for path in
            named.map(walkdir::DirEntry::into_path).chain(SYSTEM_PACKAGE_PATHS.map(PathBuf::from))
        {
            shared_settings_hash.stamp(&path);
        }
        Self {
            host,
            toolchains,
            limits,
            readable: readable.to_vec(),
            shared_settings_hash,
            toolchain_checks: Default::default(),
            headers: Default::default(),
        }
    }

    /// Hashes everything that affects what a plan builds and how the program runs, for use as a
    /// cache key.
    pub(crate) fn digest(&self, plan: &BuildPlan) -> Result<ContentHasher, GradingMachineError> {
        let mut digest = self.shared_settings_hash.clone();
        plan.hash_into(&mut digest)?;
        Ok(digest)
    }

    /// Checks that a language's toolchain works, and returns its version and path, such as
    /// `12.2.0 at /usr/bin/cc`.
    pub fn examine(
        &self,
        language: &'static Language,
        sandbox: &mut Sandbox,
    ) -> Result<String, GradingMachineError> {
        let toolchains = language.tools.iter().map(|tool| self.toolchains.get(tool));
        let toolchain = toolchains.collect::<Result<Vec<_>, _>>()?[0];
        self.check_toolchain(language, sandbox)?;
        Ok(format!("{} at {}", toolchain.version(), toolchain.executable.display()))
    }

    pub fn plan(
        &self,
        candidate: &CandidateProgram,
        exercise: &Exercise,
    ) -> Result<BuildPlan, GradingMachineError> {
        BuildPlan::new(candidate, exercise, self.toolchains)
    }

    /// Copies the plan's files to a temporary directory and builds them there.
    pub fn build(
        &self,
        plan: &BuildPlan,
        sandbox: &mut Sandbox,
    ) -> Result<FinishedBuild, GradingMachineError> {
        let build = self.build_unchecked(plan, sandbox)?;
        // A broken compiler also makes builds fail, so check the toolchain before blaming the
        // student.
        if build.programs.values().any(Result::is_err) {
            for language in &plan.source_languages {
                let Some(index) = LANGUAGES.iter().position(|known| known == *language) else {
                    continue;
                };
                self.toolchain_checks[index]
                    .get_or_init(|| self.check_toolchain(language, sandbox))
                    .clone()?;
            }
        }
        Ok(build)
    }

    fn build_unchecked(
        &self,
        plan: &BuildPlan,
        sandbox: &mut Sandbox,
    ) -> Result<FinishedBuild, GradingMachineError> {
        let BuildMethod::Attempts(attempts) = &plan.method else {
            return self.build_lab(plan, sandbox);
        };
        let build_dir = BuildDir::new(self, plan)?;
        let main =
            match self.build_with_precompiled_header(&attempts[0], plan, &build_dir, sandbox)? {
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
                    let words = test_command(entry, main);
                    let line = match &attempt.repro_command {
                        Some(line) if *entry == TestEntryPoint::Main => line.clone(),
                        _ => repro_command::line(
                            &attempt.steps,
                            &words,
                            &build_dir,
                            plan.has_custom_commands,
                        ),
                    };
                    if !line.is_empty() {
                        repro_command.insert(entry.clone(), line);
                    }
                    build_dir.program(words)?
                }
                // The main program did not build, but this test's command does not use it, so the
                // test can still run.
                Err(failure) if !entry.needs_the_program() => {
                    build_dir.program(test_command(entry, &[]))?.map_err(|_| failure.clone())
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
        let failure = main.err().filter(|_| plan.has_custom_build);
        Ok(build_dir.into_build(programs, repro_command, failure))
    }

    /// Checks that a language's compiler works, by building a minimal program.
    fn check_toolchain(
        &self,
        language: &'static Language,
        sandbox: &mut Sandbox,
    ) -> Result<(), GradingMachineError> {
        let Some(extension) = language.extensions.first() else { return Ok(()) };
        let folder = self.host.workspace.folder()?;
        let source = folder.path().join(format!("main.{extension}"));
        std::fs::write(&source, language.smallest_program)?;
        let (files, exercise) =
            (File::list(&source).map_err(GradingMachineError)?, Exercise::default());
        let plan = self.plan(&*resolve::course_program(&files, true, &exercise)?, &exercise)?;
        match self.build_unchecked(&plan, sandbox)?.program(&TestEntryPoint::Main) {
            Ok(_) => Ok(()),
            Err(BuildFailure(log)) => Err(GradingMachineError(format!(
                "this machine cannot build even the smallest {} program: reinstall {}\n{log}",
                language.name, language.tools[0].package,
            ))),
        }
    }
}

/// Tries each way to build the program in order, and returns the first that succeeds with the
/// command that starts the program. If all fail, returns the most useful error.
fn first_that_builds<'a>(
    attempts: &'a [BuildAttempt],
    build_dir: &BuildDir,
    names: &[String],
    sandbox: &mut Sandbox,
) -> Result<BuildResult<(&'a BuildAttempt, Vec<String>)>, GradingMachineError> {
    let mut failure: Option<BuildFailure> = None;
    let mut machine_fault = None;
    for attempt in attempts {
        if !(attempt.should_try)(failure.as_ref().map(|failure| &*failure.0)) {
            continue;
        }
        for (name, text) in &attempt.generated_files {
            // Remove the path first: the student's build script may have put a symlink there during
            // an earlier attempt.
            let path = build_dir.out().join(name);
            let _ = std::fs::remove_file(&path);
            std::fs::File::create_new(path)?.write_all(text.as_bytes())?;
        }
        let before = discover::executables(build_dir.home());
        let log = build_dir.run_steps(&attempt.steps, sandbox)?;
        let command = match (&attempt.run, &log) {
            (HowToStartProgram::Command(words), Ok(())) => Some(words.clone()),
            (HowToStartProgram::Named, _) => discover::named(build_dir, &before, names),
            // Make can fail after it has built the program, for example in a `clean` step or a
            // trial run. So look for an executable unless the compiler reported errors.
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
            // Keep the earlier error. Later attempts compile fewer files, so their linker errors
            // would mislead the student.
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
        return Err(GradingMachineError(format!("{cause}\n{errors}")));
    }
    Ok(Err(failure.unwrap_or_else(|| BuildFailure(crate::sentences::builds::built_nothing()))))
}

/// Returns the command that a test runs, with `{program}` replaced by the command that starts the
/// main program.
fn test_command(entry: &TestEntryPoint, main: &[String]) -> Vec<String> {
    match entry {
        TestEntryPoint::Command(words) => (words.iter())
            .flat_map(|word| if word == PROGRAM { main } else { std::slice::from_ref(word) })
            .cloned()
            .collect(),
        _ => main.to_vec(),
    }
}
