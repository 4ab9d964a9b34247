//! Decides which files go into a build and which commands build them, before anything runs.

use std::path::{Path, PathBuf};

use super::InstalledToolchains;
use super::aliases::{self, FileNameAlias};
use super::assemble::{add_provided_files, restore_protected_files, student_project};
use super::choose::{choose, languages_in};
use super::environment::BuildEnvironment;
use crate::course::{Exercise, TestEntryPoint};
use crate::digest::ContentHasher;
use crate::languages::source::ParsedSourceFile;
use crate::languages::{BuildAttempt, File, FileKind, HowToStartProgram, Language};
use crate::resolve::{CandidateProgram, ProgramLaunchMethod};
use crate::sandbox::{GradingMachineError, TempFolder};

/// The files, commands and environment for one build.
#[derive(Debug)]
pub struct BuildPlan {
    /// The name of the detected language or build tool, such as "C" or "Make".
    pub language: &'static str,
    /// The protected files that the student changed. The build uses the instructor's originals
    /// instead.
    pub changed: Vec<PathBuf>,
    /// The possible names of the built executable, with the most likely first.
    pub(super) executable_names: Vec<String>,
    /// The subfolder of the submission in which the program is built and run.
    pub(super) folder: PathBuf,
    pub(super) files: Vec<File>,
    /// The paths in `files` that the course provides, rather than the student.
    pub(super) provided: Vec<PathBuf>,
    /// The paths in `files` that make up the program.
    pub(super) parts: Vec<PathBuf>,
    pub(super) aliases: Vec<FileNameAlias>,
    /// The commands that run a test suite, each with the files that the course supplies for that
    /// test.
    pub(super) suites: Vec<(TestEntryPoint, Vec<PathBuf>)>,
    pub(super) method: BuildMethod,
    pub(super) entries: Vec<TestEntryPoint>,
    pub(super) has_custom_commands: bool,
    /// Whether the exercise defines its own `build` command.
    pub(super) has_custom_build: bool,
    pub(super) source_languages: Vec<&'static Language>,
    pub(super) environment: BuildEnvironment,
    /// The saved results of CMake's compiler detection, as paths and file contents. They are set
    /// only for a CMake assignment in which all CMake files are the instructor's.
    pub(super) probes: Option<Vec<(PathBuf, String)>>,
    /// Keeps alive the temporary folder with the patched or rewritten source files of an
    /// instructor's program.
    pub(super) _patched: Option<TempFolder>,
}

#[derive(Debug)]
pub enum BuildMethod {
    /// Alternative ways to build the program. They are tried in order until one succeeds.
    Attempts(Vec<BuildAttempt>),
    /// Builds the instructor's CMake project, in which each target succeeds or fails separately.
    Lab,
}

impl BuildPlan {
    /// Returns why the program may behave differently here than on the student's machine, if it may.
    pub fn doubt(&self) -> Option<&str> {
        let BuildMethod::Attempts(attempts) = &self.method else { return None };
        attempts.iter().find_map(|attempt| attempt.doubt.as_deref())
    }

    pub(super) fn new(
        candidate: &CandidateProgram,
        exercise: &Exercise,
        toolchains: &InstalledToolchains,
    ) -> Result<Self, GradingMachineError> {
        let entries = entries(Some(exercise));
        let mut project = student_project(candidate, exercise);
        let mut changed = Vec::new();
        match &exercise.protected {
            Some(protected) => changed = restore_protected_files(&mut project, protected),
            None => add_provided_files(&mut project, exercise)?,
        }
        let mut choice = choose(&project, exercise, &entries, toolchains)?;
        choice.may_run_any_tool |= entries.iter().any(|entry| *entry != TestEntryPoint::Main);
        let mut source_languages = languages_in(project.files.iter());
        source_languages.retain(|language| choice.tools.contains(&language.tools[0]));
        let is_students_cmake = |file: &File| {
            (file.name() == "CMakeLists.txt" || file.name().ends_with(".cmake"))
                && !project.provided.contains(&file.path)
        };
        let lab =
            exercise.protected.as_ref().filter(|_| !project.files.iter().any(is_students_cmake));
        let mut parts = [candidate.parts.clone(), project.provided.clone()].concat();
        if candidate.start != ProgramLaunchMethod::Entry {
            parts.extend(candidate.own_files.iter().map(|file| file.path.clone()));
        }
        let mut executable_names = Vec::from_iter(project.sources().entry().map(File::stem));
        // When a build file is mainly for another program, an executable with the exercise's name
        // may be that other program. Accept the name only if it is in the main file's path.
        let is_secondary_program =
            matches!(candidate.start, ProgramLaunchMethod::Project { is_shared: true, .. })
                && !candidate.entry.iter().flatten().any(|part| *part == *exercise.name);
        if !is_secondary_program {
            executable_names.insert(0, exercise.name.clone());
        }
        let mut suites = Vec::new();
        for test in exercise.tests.iter().filter(|test| test.is_a_suite()) {
            let files = test.files.iter().map(|(name, _)| name.into());
            suites.push((test.entry.clone(), files.collect()));
        }
        Ok(Self {
            probes: lab.map(|lab| lab.probes.clone()),
            language: choice.name,
            changed,
            has_custom_build: exercise.build.is_some(),
            executable_names,
            folder: candidate.folder.clone(),
            aliases: aliases::needed(&project.files, exercise),
            provided: project.provided,
            parts,
            suites,
            files: project.files,
            environment: toolchains.environment(&choice.tools, choice.may_run_any_tool)?,
            method: choice.method,
            has_custom_commands: exercise.build.is_some()
                || exercise.run.is_some()
                || entries.iter().any(|entry| *entry != TestEntryPoint::Main),
            entries,
            source_languages,
            _patched: None,
        })
    }

    /// Returns the plan for running one of the instructor's commands. The command may read the
    /// folders of the files that its arguments name.
    pub(super) fn of_command(
        words: &[String],
        exercise: Option<&Exercise>,
        gradekit: &Path,
        toolchains: &InstalledToolchains,
    ) -> Self {
        let words: Vec<String> = words
            .iter()
            .map(|word| word.replace("{gradekit}", &gradekit.to_string_lossy()))
            .collect();
        let mut environment =
            toolchains.environment(&[], Path::new(&words[0]) != gradekit).unwrap_or_default();
        environment.is_trusted = true;
        for file in words.iter().map(Path::new).filter(|path| path.is_absolute() && path.is_file())
        {
            let folder = file.parent().filter(|_| file != gradekit);
            environment.readable.push(folder.unwrap_or(file).to_owned());
            environment
                .depends_on
                .extend(folder.map(|folder| script_dependencies(file, folder)).unwrap_or_default());
        }
        let method = BuildMethod::Attempts(vec![BuildAttempt::new(
            Vec::new(),
            HowToStartProgram::Command(words),
        )]);
        Self { entries: entries(exercise), ..Self::bare(method, environment) }
    }

    /// Returns the files that the student supplied, as opposed to the course, if `entry` runs a
    /// test suite. Returns `None` for other tests.
    pub(super) fn students_files_in_suite(&self, entry: &TestEntryPoint) -> Option<Vec<&Path>> {
        let suites: Vec<_> = self.suites.iter().filter(|(own, _)| own == entry).collect();
        let is_provided = |path: &PathBuf| {
            self.provided.contains(path) || suites.iter().any(|(_, files)| files.contains(path))
        };
        let own = self.files.iter().map(|file| &file.path).filter(|path| !is_provided(path));
        (!suites.is_empty()).then(|| own.map(PathBuf::as_path).collect())
    }

    /// Adds the plan's files, commands and tools to the hash that is used as a cache key.
    pub(super) fn hash_into(&self, digest: &mut ContentHasher) -> Result<(), GradingMachineError> {
        digest.value(&(&self.executable_names, &self.folder, &self.aliases, &self.parts));
        for file in &self.files {
            let unreadable = |cause| {
                GradingMachineError(format!("{} cannot be read: {cause}", file.origin.display()))
            };
            digest.value(&file.path);
            if file.kind != FileKind::EmptyFolder {
                digest.contents(&file.origin).map_err(unreadable)?;
            }
        }
        let mut commands: Vec<&Vec<String>> = Vec::new();
        if let BuildMethod::Attempts(attempts) = &self.method {
            for attempt in attempts {
                digest.value(&attempt.generated_files);
                commands.extend(&attempt.steps);
                if let HowToStartProgram::Command(words) = &attempt.run {
                    commands.push(words);
                }
            }
        }
        digest.value(&commands);
        // Only the build's commands are hashed here. A test's own command goes into that test's
        // cache key, so that changing it reruns only that test.
        for name in
            commands.iter().filter_map(|words| words.first()).filter(|name| !name.contains('/'))
        {
            digest.stamp(
                self.environment.resolve(name, &mut Vec::new()).unwrap_or_default().as_ref(),
            );
        }
        self.environment.hash_into(digest);
        Ok(())
    }

    /// Returns a build plan that has no input files.
    pub(super) fn bare(method: BuildMethod, environment: BuildEnvironment) -> Self {
        Self {
            language: "",
            changed: Vec::new(),
            has_custom_build: false,
            executable_names: Vec::new(),
            provided: Vec::new(),
            parts: Vec::new(),
            aliases: Vec::new(),
            suites: Vec::new(),
            folder: PathBuf::new(),
            files: Vec::new(),
            method,
            entries: vec![TestEntryPoint::Main],
            has_custom_commands: true,
            source_languages: Vec::new(),
            probes: None,
            _patched: None,
            environment,
        }
    }
}

/// Returns the programs that a build must produce: one for each test, or only the main program if
/// there are no tests.
fn entries(exercise: Option<&Exercise>) -> Vec<TestEntryPoint> {
    let entries: Vec<TestEntryPoint> =
        exercise.iter().flat_map(|it| &it.tests).map(|test| test.entry.clone()).collect();
    if entries.is_empty() { vec![TestEntryPoint::Main] } else { entries }
}

/// Returns the files in a script's folder that the script may depend on: itself, the files with the
/// same extension, and any file or folder that those mention by name.
fn script_dependencies(script: &Path, folder: &Path) -> Vec<PathBuf> {
    let neighbours = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let is_same_type = |path: &PathBuf| {
        path == script || path.extension().is_some() && path.extension() == script.extension()
    };
    let (same_type, others): (Vec<_>, Vec<_>) = neighbours.partition(is_same_type);
    let read = |path: &PathBuf| ParsedSourceFile::read(&File::at(path, path.clone()));
    let sources: Vec<ParsedSourceFile> = same_type.iter().map(read).collect();
    let mentioned = others.iter().filter(|path| sources.iter().any(|it| it.mentions(path)));
    let inside = mentioned
        .flat_map(walkdir::WalkDir::new)
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    inside.map(walkdir::DirEntry::into_path).chain(same_type).collect()
}
