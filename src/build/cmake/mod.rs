//! CMake labs: listing the instructor's tests, and a build result for each of a student's programs.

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
use crate::course::{Course, TestEntryPoint, UnconfiguredCmakeLab};
use crate::input::InputError;
use crate::languages::{BuildTool, CONFIGURE, File, FileKind, MAKE_IN_OUT, words};
use crate::memo::StudentCache;
use crate::sandbox::{GraderFault, RunnableProgram, Sandbox, WorkingFolderMode};
use crate::text::shell_word;

/// No build type is set, so assertions stay on.
/// The instructor's lab, once CMake has configured it.
#[derive(serde::Serialize, serde::Deserialize)]
struct ConfiguredCmakeLab {
    /// CTest's listing, which speaks of these two folders.
    listing: String,
    sources: PathBuf,
    out: PathBuf,
    probes: Vec<(PathBuf, String)>,
}

impl ProgramBuilder<'_> {
    /// Configures a copy of the instructor's lab, and makes a course of the tests that CTest lists.
    pub fn lower(
        &self,
        lab: UnconfiguredCmakeLab,
        apart: Option<&Path>,
        memo: &StudentCache,
        sandbox: &mut Sandbox,
    ) -> Result<Course, InputError> {
        let error = |GraderFault(cause)| {
            let help = "a TESTS.json of weights alone needs a CMake project that configures on this machine";
            InputError::new(&lab.root, cause, help)
        };
        let files = File::list_except(&lab.root, apart.and_then(|path| path.canonicalize().ok()))
            .map_err(GraderFault)
            .map_err(error)?;
        // Which tests there are follows from the names of the files and the text of CMake's own.
        let mut key = self.common.clone();
        for file in files.iter().filter(|file| file.kind != FileKind::Archive) {
            key.value(&file.path);
            if matches!(file.kind, FileKind::BuildFile(_)) || file.name().ends_with(".cmake") {
                key.stamp(&file.origin);
            }
        }
        let ConfiguredCmakeLab { listing, sources, out, probes } = memo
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
    ) -> Result<ConfiguredCmakeLab, GraderFault> {
        if !root.join("CMakeLists.txt").is_file() {
            return Err(GraderFault("holds no CMakeLists.txt".into()));
        }
        let environment =
            self.toolchains.environment(&[BuildTool::CMAKE, BuildTool::MAKE], true)?;
        let plan = BuildPlan { files, ..BuildPlan::bare(BuildMethod::Lab, environment) };
        let build_dir = BuildDir::new(self, &plan)?;
        if let Err(printed) = build_dir.run_steps(&[words(CONFIGURE, [])], sandbox)? {
            return Err(GraderFault(format!(
                "CMake cannot configure it:\n{}",
                log::first_errors(&printed)
            )));
        }
        stand_in_for_targets(&build_dir)?;
        // Into a file, since the sandbox takes its own paths out of what a program prints.
        let list = ["sh", "-c", "cd ../out && ctest --show-only=json-v1 > ../tests.json"]
            .map(String::from);
        build_dir.run_steps(&[list.to_vec()], sandbox)?.map_err(GraderFault)?;
        let listing = fs::read_to_string(build_dir.home().join("tests.json"))?;
        Ok(ConfiguredCmakeLab {
            listing,
            sources: build_dir.sources(),
            out: build_dir.out(),
            probes: quick::probes(&build_dir),
        })
    }

    /// Builds all that can be built. A program that fails costs only the tests that need it.
    pub(super) fn build_lab(
        &self,
        plan: &BuildPlan,
        sandbox: &mut Sandbox,
    ) -> Result<FinishedBuild, GraderFault> {
        let (build_dir, is_configured, made) = match self.make_lab_quickly(plan, sandbox)? {
            Some(build_dir) => (build_dir, true, Ok(())),
            None => {
                let build_dir = BuildDir::new(self, plan)?;
                let (is_configured, made) =
                    match build_dir.run_steps(&[words(CONFIGURE, [])], sandbox)? {
                        Ok(()) => (true, build_dir.run_steps(&[words(MAKE_IN_OUT, [])], sandbox)?),
                        failed => (false, failed),
                    };
                (build_dir, is_configured, made)
            }
        };
        let programs =
            programs(&build_dir, &plan.entries, is_configured, &made.err().unwrap_or_default())?;
        let repro_command =
            plan.entries.iter().filter_map(|it| Some((it.clone(), repro_command(it)?))).collect();
        Ok(build_dir.into_build(programs, repro_command, None))
    }
}

fn test_files(build_dir: &BuildDir) -> impl Iterator<Item = PathBuf> {
    let files = WalkDir::new(build_dir.out()).follow_root_links(false).into_iter().flatten();
    let is_test_file = |it: &walkdir::DirEntry| {
        it.file_type().is_file() && it.file_name() == "CTestTestfile.cmake"
    };
    files.filter(is_test_file).map(walkdir::DirEntry::into_path)
}

/// CTest leaves out the command of a test whose program is not there, so each gets an empty one.
fn stand_in_for_targets(build_dir: &BuildDir) -> Result<(), GraderFault> {
    for file in test_files(build_dir) {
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
) -> Result<HashMap<TestEntryPoint, BuildResult<Arc<RunnableProgram>>>, GraderFault> {
    // CTest runs in a case's own copy of the whole build, which is that case's home folder.
    for file in test_files(build_dir) {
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
            build_dir.started(vec![format!("{{out}}/{}", program.display())], start)
        }
        TestEntryPoint::Ctest { name, .. } => {
            let only = format!("^{}$", regex::escape(name));
            let start = WorkingFolderMode::InCopy {
                files: build_dir.home().to_owned(),
                folder: "out".into(),
            };
            build_dir.started(words("ctest --output-on-failure --no-tests=error -R", [only]), start)
        }
        TestEntryPoint::Main | TestEntryPoint::Command(_) => {
            Err(GraderFault("a CMake lab runs only its CTest tests".into()))
        }
    };
    entries.iter().map(|entry| Ok((entry.clone(), program(entry)?))).collect()
}

/// The shell line that builds and starts one of a lab's programs.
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

/// The part of Make's output that is about one program. If none is, a library that it needs failed.
fn errors_of<'a>(program: &Path, printed: &'a str) -> &'a str {
    let target =
        format!("CMakeFiles/{}.dir/", program.file_name().unwrap_or_default().to_string_lossy());
    let (mut start, mut end) = (0, 0);
    for line in printed.split_inclusive('\n') {
        end += line.len();
        match (line.starts_with("make") && line.contains(": *** "), line.contains(&target)) {
            (true, true) => return &printed[start..end],
            (true, false) => start = end,
            (false, _) => {}
        }
    }
    printed
}
