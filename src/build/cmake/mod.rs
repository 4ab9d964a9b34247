//! Supports CMake labs, which are assignments that come as a CMake project with CTest tests. This
//! module lists the instructor's tests, and builds each student's copy of the project.

pub(super) mod minimum;
mod quick;

use std::collections::HashMap;
use std::fs;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::build_dir::BuildDir;
use super::plan::BuildMethod;
use super::{BuildFailure, BuildPlan, BuildResult, FinishedBuild, ProgramBuilder, log};
use crate::course::{Course, TestEntryPoint, UnconfiguredCmakeAssignment};
use crate::input::InputError;
use crate::languages::{
    BuildTool, CMAKE_BUILD_COMMAND, CMAKE_CONFIGURE_COMMAND, File, FileKind, words,
};
use crate::memo::StudentFolderDiskCache;
use crate::sandbox::{GradingMachineError, RunnableProgram, Sandbox, WorkingFolderMode};
use crate::text::shell_word;

/// The result of running CMake on the instructor's project. No build type is set, so assertions
/// stay enabled.
#[derive(serde::Serialize, serde::Deserialize)]
struct CmakeConfigureOutput {
    /// CTest's list of tests, as JSON. The paths in it are under `sources` and `out`.
    listing: String,
    sources: PathBuf,
    out: PathBuf,
    probes: Vec<(PathBuf, String)>,
}

impl ProgramBuilder<'_> {
    /// Runs CMake on a copy of the instructor's project, and converts the tests that CTest lists
    /// into a course. The path `excluded` is left out of the copy.
    pub fn lower(
        &self,
        lab: UnconfiguredCmakeAssignment,
        excluded: Option<&Path>,
        memo: &StudentFolderDiskCache,
        sandbox: &mut Sandbox,
    ) -> Result<Course, InputError> {
        let error = |GradingMachineError(cause)| {
            let help = "a TESTS.json of weights alone needs a CMake project that configures on this machine";
            InputError::new(&lab.root, cause, help)
        };
        let files =
            File::list_except(&lab.root, excluded.and_then(|path| path.canonicalize().ok()))
                .map_err(GradingMachineError)
                .map_err(error)?;
        // The list of tests depends only on the file names and on the CMake files, so the cache key
        // covers only those.
        let mut key = self.shared_settings_hash.clone();
        for file in files.iter().filter(|file| file.kind != FileKind::Archive) {
            key.value(&file.path);
            if matches!(file.kind, FileKind::BuildFile(_)) || file.name().ends_with(".cmake") {
                key.stamp(&file.origin);
            }
        }
        let CmakeConfigureOutput { listing, sources, out, probes } = memo
            .remember("ctest", &key.finish(), || self.list_tests(&lab.root, files, sandbox))
            .map_err(error)?;
        let mut course = lab.lower(listing.as_bytes(), &sources, &out)?;
        let labs = course.exercises.iter_mut().filter_map(|it| it.protected.as_mut());
        labs.for_each(|lab| lab.probes.clone_from(&probes));
        Ok(course)
    }

    fn list_tests(
        &self,
        root: &Path,
        files: Vec<File>,
        sandbox: &mut Sandbox,
    ) -> Result<CmakeConfigureOutput, GradingMachineError> {
        if !root.join("CMakeLists.txt").is_file() {
            return Err(GradingMachineError("contains no CMakeLists.txt".into()));
        }
        let environment =
            self.toolchains.environment(&[BuildTool::CMAKE, BuildTool::MAKE], true)?;
        let plan = BuildPlan { files, ..BuildPlan::bare(BuildMethod::Lab, environment) };
        let build_dir = BuildDir::new(self, &plan)?;
        if let Err(printed) = build_dir.run_steps(&[words(CMAKE_CONFIGURE_COMMAND, [])], sandbox)? {
            return Err(GradingMachineError(format!(
                "CMake cannot configure it:\n{}",
                log::first_errors(&printed)
            )));
        }
        create_placeholder_executables(&build_dir)?;
        // Write the list to a file, because the sandbox strips its own paths from a program's
        // stdout.
        let list = ["sh", "-c", "cd ../out && ctest --show-only=json-v1 > ../tests.json"]
            .map(String::from);
        build_dir.run_steps(&[list.to_vec()], sandbox)?.map_err(GradingMachineError)?;
        let listing = fs::read_to_string(build_dir.home().join("tests.json"))?;
        Ok(CmakeConfigureOutput {
            listing,
            sources: build_dir.sources(),
            out: build_dir.out(),
            probes: quick::probes(&build_dir),
        })
    }

    /// Builds every target of a student's CMake project that compiles. If a target fails to build,
    /// only the tests that need that target fail.
    pub(super) fn build_lab(
        &self,
        plan: &BuildPlan,
        sandbox: &mut Sandbox,
    ) -> Result<FinishedBuild, GradingMachineError> {
        let (build_dir, is_configured, make_result) = match self.make_lab_quickly(plan, sandbox)? {
            Some(build_dir) => (build_dir, true, Ok(())),
            None => {
                let build_dir = BuildDir::new(self, plan)?;
                let (is_configured, make_result) =
                    match build_dir.run_steps(&[words(CMAKE_CONFIGURE_COMMAND, [])], sandbox)? {
                        Ok(()) => {
                            (true, build_dir.run_steps(&[words(CMAKE_BUILD_COMMAND, [])], sandbox)?)
                        }
                        failed => (false, failed),
                    };
                (build_dir, is_configured, make_result)
            }
        };
        let programs = programs(
            &build_dir,
            &plan.entries,
            is_configured,
            &make_result.err().unwrap_or_default(),
        )?;
        let repro_command =
            plan.entries.iter().filter_map(|it| Some((it.clone(), repro_command(it)?))).collect();
        Ok(build_dir.into_build(programs, repro_command, None))
    }
}

fn ctest_files(build_dir: &BuildDir) -> impl Iterator<Item = PathBuf> {
    let files = WalkDir::new(build_dir.out()).follow_root_links(false).into_iter().flatten();
    let is_test_file = |it: &walkdir::DirEntry| {
        it.file_type().is_file() && it.file_name() == "CTestTestfile.cmake"
    };
    files.filter(is_test_file).map(walkdir::DirEntry::into_path)
}

/// Creates an empty executable for each test program that is not built yet. Otherwise CTest would
/// omit the test's command from its list.
fn create_placeholder_executables(build_dir: &BuildDir) -> Result<(), GradingMachineError> {
    for file in ctest_files(build_dir) {
        let text = fs::read_to_string(file)?;
        let calls = text.lines().filter(|line| line.trim_start().starts_with("add_test("));
        let programs = calls.filter_map(|line| line.split('"').nth(1)).map(Path::new);
        for program in programs.filter(|path| path.starts_with(build_dir.out()) && !path.exists()) {
            fs::create_dir_all(program.parent().unwrap_or(program))?;
            fs::OpenOptions::new().write(true).create_new(true).mode(0o755).open(program)?;
        }
    }
    Ok(())
}

fn programs(
    build_dir: &BuildDir,
    entries: &[TestEntryPoint],
    is_configured: bool,
    printed: &str,
) -> Result<HashMap<TestEntryPoint, BuildResult<Arc<RunnableProgram>>>, GradingMachineError> {
    // Each test case runs CTest in its own copy of the build directory, which is its `HOME`. So
    // replace the absolute paths in CTest's files with `$ENV{HOME}`.
    for file in ctest_files(build_dir) {
        let text = String::from_utf8_lossy(&fs::read(&file)?)
            .replace(&*build_dir.home().to_string_lossy(), "$ENV{HOME}");
        fs::write(file, text)?;
    }
    let is_built = |program: &Path| {
        fs::metadata(build_dir.out().join(program))
            .is_ok_and(|file| file.permissions().mode() & 0o100 != 0)
    };
    let program = |entry: &TestEntryPoint| match entry {
        _ if !is_configured => Ok(Err(BuildFailure(log::first_errors(printed)))),
        TestEntryPoint::Target { program, .. }
        | TestEntryPoint::Ctest { program: Some(program), .. }
            if !is_built(program) =>
        {
            Ok(Err(BuildFailure(log::first_errors(errors_of(program, printed)))))
        }
        TestEntryPoint::Target { program, folder } => {
            let start =
                WorkingFolderMode::InCopy { files: build_dir.sources(), folder: folder.clone() };
            build_dir.program_starting_in(vec![format!("{{out}}/{}", program.display())], start)
        }
        TestEntryPoint::Ctest { name, .. } => {
            let only = format!("^{}$", regex::escape(name));
            let start = WorkingFolderMode::InCopy {
                files: build_dir.home().to_owned(),
                folder: "out".into(),
            };
            build_dir.program_starting_in(
                words("ctest --output-on-failure --no-tests=error -R", [only]),
                start,
            )
        }
        TestEntryPoint::Main | TestEntryPoint::Command(_) => {
            Err(GradingMachineError("a CMake lab runs only its CTest tests".into()))
        }
    };
    entries.iter().map(|entry| Ok((entry.clone(), program(entry)?))).collect()
}

/// Returns a shell command with which a student can build and run one test of a CMake project.
fn repro_command(entry: &TestEntryPoint) -> Option<String> {
    let make = |program: &Path| {
        format!(
            "make -C build {}",
            shell_word(&program.file_name().unwrap_or_default().to_string_lossy())
        )
    };
    let rest = match entry {
        TestEntryPoint::Target { program, folder } => {
            let path =
                Path::new(&"../".repeat(folder.components().count())).join("build").join(program);
            let enter = folder
                .file_name()
                .map(|_| format!("env -C {} ", shell_word(&folder.to_string_lossy())));
            format!(
                "{} && {}{}",
                make(program),
                enter.unwrap_or_default(),
                shell_word(&path.to_string_lossy())
            )
        }
        TestEntryPoint::Ctest { name, .. } => format!(
            "make -C build && ctest --test-dir build -V -R {}",
            shell_word(&format!("^{name}$"))
        ),
        TestEntryPoint::Main | TestEntryPoint::Command(_) => return None,
    };
    Some(format!("cmake -B build && {rest}"))
}

/// Returns the part of Make's output that is about one program. If there is no such part, a library
/// that the program needs has failed, so this returns the whole output.
fn errors_of<'a>(program: &Path, printed: &'a str) -> &'a str {
    let target =
        format!("CMakeFiles/{}.dir/", program.file_name().unwrap_or_default().to_string_lossy());
    let (mut start, mut end) = (0, 0);
    for line in printed.split_inclusive('\n') {
        end += line.len();
        let is_failure = line.starts_with("make") && line.contains(": *** ");
        if is_failure {
            if line.contains(&target) {
                return &printed[start..end];
            }
            start = end;
        }
    }
    printed
}
