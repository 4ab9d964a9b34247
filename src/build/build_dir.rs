//! The temporary directory of one build. `src` has a copy of the source files, and `out` receives
//! the build's output.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::aliases::{FileNameAlias, HEADERS_FOLDER};
use super::environment::BuildEnvironment;
use super::{
    BuildFailure, BuildPlan, BuildResult, FinishedBuild, ProgramBuilder, ProgramsByEntryPoint,
    SourceCodeFailureClues, SuspectedSandboxDenials, cmake, log,
};
use crate::course::TestEntryPoint;
use crate::languages::source::read_as_utf8;
use crate::languages::{BuildTool, File, FileKind};
use crate::limits::ResourceLimits;
use crate::sandbox::{
    GradingMachineError, ProgramInvocation, ProgramTermination, RunnableProgram, SCRATCH, Sandbox,
    TempFolder, WorkingFolderMode,
};
use crate::sentences::{ProgramTerminationMessage, builds as say};

const CARGO_HOME: &str = ".cargo-home";

/// A temporary directory with a copy of the source files, in which build commands run.
pub struct BuildDir {
    folder: TempFolder,
    /// The subfolder of the submission in which the program is built and run.
    within: PathBuf,
    environment: BuildEnvironment,
    limits: ResourceLimits,
    /// The files that make up the program, as copied into the build directory.
    parts: Vec<File>,
    has_header_aliases: bool,
    source_traits: OnceCell<SourceCodeFailureClues>,
    /// The operations that the sandbox denied during a failed build step, which may explain the
    /// failure.
    suspected_denials: RefCell<SuspectedSandboxDenials>,
}

impl BuildDir {
    pub fn new(builder: &ProgramBuilder, plan: &BuildPlan) -> Result<Self, GradingMachineError> {
        let mut environment = plan.environment.clone();
        environment.readable.extend_from_slice(&builder.readable);
        let mut build_dir = Self {
            folder: builder.host.workspace.folder()?,
            within: plan.folder.clone(),
            environment,
            limits: builder.limits,
            parts: Vec::new(),
            has_header_aliases: plan
                .aliases
                .iter()
                .any(|it| matches!(it, FileNameAlias::SystemHeader { .. })),
            source_traits: OnceCell::new(),
            suspected_denials: RefCell::default(),
        };
        fs::create_dir(build_dir.out())?;
        fs::create_dir_all(build_dir.sources())?;
        build_dir.environment.link_cargo_downloads(&build_dir.home().join(CARGO_HOME))?;
        // A test that runs Cargo needs a writable `CARGO_HOME`. Tests can write only to their copy
        // of the sources, so create a second Cargo home there.
        let is_cargo = plan.files.iter().any(|file| file.name() == "Cargo.toml");
        if is_cargo && plan.environment.may_run_any_tool {
            build_dir
                .environment
                .link_cargo_downloads(&build_dir.home().join("src").join(CARGO_HOME))?;
        }
        build_dir.copy_files(plan)?;
        for alias in &plan.aliases {
            alias.make(&build_dir.sources())?;
        }
        Ok(build_dir)
    }

    /// Copies the plan's files into the build directory, and converts source code to UTF-8.
    fn copy_files(&mut self, plan: &BuildPlan) -> Result<(), GradingMachineError> {
        // Give all copied files the same modification time, so that the order of copying cannot
        // change what Make rebuilds.
        let modified_time = std::time::SystemTime::now() - std::time::Duration::from_secs(60);
        let parts: HashSet<&PathBuf> = plan.parts.iter().collect();
        for file in &plan.files {
            let copy = self.sources().join(&file.path);
            if file.kind == FileKind::EmptyFolder {
                fs::create_dir_all(copy)?;
                continue;
            }
            fs::create_dir_all(copy.parent().unwrap_or(&copy))?;
            if parts.contains(&file.path) {
                self.parts.push(File { origin: copy.clone(), ..file.clone() });
            }
            let is_text =
                file.is_code() || matches!(file.kind, FileKind::Script | FileKind::BuildFile(_));
            let bytes = if is_text { read_as_utf8(file) } else { fs::read(&file.origin) };
            let mut bytes = bytes.map_err(|cause| {
                GradingMachineError(format!("{} cannot be read: {cause}", file.origin.display()))
            })?;
            if file.name() == "CMakeLists.txt"
                && !plan.provided.contains(&file.path)
                && let Some(lowered) = cmake::minimum::lowered(&String::from_utf8_lossy(&bytes))
            {
                bytes = lowered.into();
            }
            let mut copy = fs::File::create(copy)?;
            copy.write_all(&bytes)?;
            copy.set_modified(modified_time)?;
            // Zip files and Windows lose the executable bit, so set it from the type of the file.
            let is_executable =
                matches!(file.kind, FileKind::Executable | FileKind::Script | FileKind::Foreign)
                    || matches!(file.kind, FileKind::Source(language) if language.is_interpreted);
            copy.set_permissions(Permissions::from_mode(if is_executable {
                0o755
            } else {
                0o644
            }))?;
        }
        Ok(())
    }

    pub fn within(&self) -> &Path {
        &self.within
    }

    pub fn executable_of(&self, tool: &BuildTool) -> Option<&Path> {
        let toolchain = self.environment.toolchains.iter().find(|it| it.tool == tool)?;
        Some(&toolchain.executable)
    }

    /// Returns the full path of a command, and adds the files that the command needs to `readable`.
    pub fn find_command(
        &self,
        name: &str,
        readable: &mut Vec<PathBuf>,
    ) -> Result<String, GradingMachineError> {
        self.environment.resolve(name, readable)
    }

    /// Returns the root of the build directory, which contains `src` and `out`.
    pub fn home(&self) -> &Path {
        self.folder.path()
    }

    /// Returns the folder in which build commands run, inside the copy of the submission.
    pub fn sources(&self) -> PathBuf {
        self.home().join("src").join(&self.within).components().collect()
    }

    pub fn out(&self) -> PathBuf {
        self.home().join("out")
    }

    pub fn into_folder(self) -> TempFolder {
        self.folder
    }

    pub fn into_build(
        self,
        programs: ProgramsByEntryPoint,
        repro_command: HashMap<TestEntryPoint, String>,
        failure: Option<BuildFailure>,
    ) -> FinishedBuild {
        FinishedBuild {
            programs,
            repro_command,
            failure,
            suspected_denials: self.suspected_denials.into_inner(),
            parts: self.parts,
            has_unknown_tools: self.environment.may_run_any_tool,
            source_traits: OnceLock::new(),
            _folder: self.folder,
        }
    }

    /// Runs the build commands in order. Stops at the first command that fails, and returns its
    /// output as the inner error.
    pub fn run_steps(
        &self,
        steps: &[Vec<String>],
        sandbox: &mut Sandbox,
    ) -> Result<Result<(), String>, GradingMachineError> {
        self.run_steps_with_headers(&[], steps, sandbox)
    }

    /// Runs build commands like [`Self::run_steps`], and also lets them read the given precompiled
    /// headers.
    pub fn run_steps_with_headers(
        &self,
        headers: &[PathBuf],
        steps: &[Vec<String>],
        sandbox: &mut Sandbox,
    ) -> Result<Result<(), String>, GradingMachineError> {
        for step in steps {
            let mut program = match self
                .program_starting_in(step.clone(), WorkingFolderMode::InPlace(self.sources()))?
            {
                Ok(program) => program,
                Err(BuildFailure(reason)) => return Ok(Err(reason)),
            };
            let folders = headers.iter().filter_map(|it| it.parent()).map(Path::to_owned);
            Arc::make_mut(&mut program).readable.extend(folders);
            let outcome = sandbox.run(&program, ProgramInvocation::bare(self.limits))?;
            if outcome.ending == ProgramTermination::Exited(0) {
                continue;
            }
            sandbox.check_disk(&outcome, &self.limits)?;
            let printed = String::from_utf8_lossy(&outcome.stdout).into_owned();
            log::check_for_host_fault(&printed, &self.parts)?;
            let source_traits = self.source_traits.get_or_init(|| {
                SourceCodeFailureClues::of(&self.parts, self.environment.may_run_any_tool)
            });
            let audit = || sandbox.audit(&program, ProgramInvocation::bare(self.limits));
            let suspected_denials = source_traits.suspected_denials(&outcome, "", audit)?;
            if !suspected_denials.refusals.is_empty() {
                self.suspected_denials.replace(suspected_denials);
            }
            return Ok(Err(match outcome.ending {
                ProgramTermination::Exited(_) if !printed.trim().is_empty() => printed,
                ending => {
                    format!(
                        "{}\n{printed}",
                        say::the_build(&ProgramTerminationMessage::new(ending, &self.limits))
                    )
                }
            }));
        }
        Ok(Ok(()))
    }

    /// Turns a command into a runnable program. Each run starts in its own copy of the source
    /// files.
    pub fn program(
        &self,
        words: Vec<String>,
    ) -> Result<BuildResult<Arc<RunnableProgram>>, GradingMachineError> {
        self.program_starting_in(
            words,
            WorkingFolderMode::InCopy {
                files: self.home().join("src"),
                folder: self.within.clone(),
            },
        )
    }

    /// Turns a command into a runnable program: expands `{src}` and `{out}`, finds the executable
    /// and sets the environment variables.
    pub fn program_starting_in(
        &self,
        words: Vec<String>,
        start: WorkingFolderMode,
    ) -> Result<BuildResult<Arc<RunnableProgram>>, GradingMachineError> {
        let placeholders = [("{src}", self.sources()), ("{out}", self.out())];
        let expand = |word: &String| {
            placeholders.iter().fold(word.clone(), |word, (name, path)| {
                word.replace(name, &path.to_string_lossy())
            })
        };
        let mut command: Vec<String> = words.iter().map(expand).collect();
        let mut readable = self.environment.readable.clone();
        let Some(first) = command.first_mut() else {
            return Ok(Err(BuildFailure("the #! line names no program".into())));
        };
        if !first.contains('/') {
            *first = self.environment.resolve(first, &mut readable)?;
        } else if !self.sources().join(&first).exists() {
            if first.starts_with('/') && !Path::new(first).starts_with(self.home()) {
                return Err(GradingMachineError(format!(
                    "`{first}` is not on this machine: install it"
                )));
            }
            return Ok(Err(BuildFailure(say::nothing_to_run(&words[0]))));
        }
        let is_in_place = matches!(start, WorkingFolderMode::InPlace(_));
        let writable_root = if is_in_place { self.home() } else { Path::new(SCRATCH) };
        let mut env = self.environment.variables(&writable_root.join(CARGO_HOME));
        if self.has_header_aliases {
            env.push(("CPATH".into(), self.sources().join(HEADERS_FOLDER).display().to_string()));
        }
        let is_python_script = match &words[..] {
            [python, script, ..] => {
                python == "python3" && script.ends_with(".py") && !script.starts_with('-')
            }
            _ => false,
        };
        Ok(Ok(Arc::new(RunnableProgram {
            is_python_script,
            command,
            env,
            readable,
            is_trusted: self.environment.is_trusted,
            home: self.home().to_owned(),
            start,
        })))
    }
}
