//! Decides, before anything runs, which files go into a build and which commands build them.

use std::path::{Path, PathBuf};

use super::InstalledToolchains;
use super::aliases::{self, FileNameAlias};
use super::assemble::{protect, provide, student_project};
use super::choose::{choose, languages_in};
use super::environment::BuildEnvironment;
use crate::course::{Exercise, TestEntryPoint};
use crate::digest::ContentHasher;
use crate::languages::source::ParsedSourceFile;
use crate::languages::{BuildAttempt, File, FileKind, HowToStartProgram, Language};
use crate::resolve::{CandidateProgram, ProgramStart};
use crate::sandbox::{GraderFault, TempFolder};

#[derive(Debug)]
pub struct BuildPlan {
    /// What the work was taken for, such as "C" or "Make".
    pub language: &'static str,
    /// The instructor's files that the student changed. The course's copies are used.
    pub changed: Vec<PathBuf>,
    /// What the program's executable may be called, the likeliest first.
    pub(super) executable_names: Vec<String>,
    /// Where among its files the program is built and run.
    pub(super) folder: PathBuf,
    pub(super) files: Vec<File>,
    /// The paths in `files` that are the course's.
    pub(super) provided: Vec<PathBuf>,
    /// The paths in `files` that the program is made of.
    pub(super) parts: Vec<PathBuf>,
    pub(super) aliases: Vec<FileNameAlias>,
    /// The commands that run a suite, each with the files that its tests bring.
    pub(super) suites: Vec<(TestEntryPoint, Vec<PathBuf>)>,
    pub(super) method: BuildMethod,
    pub(super) entries: Vec<TestEntryPoint>,
    pub(super) has_own_commands: bool,
    /// The exercise has a `build` command.
    pub(super) has_own_build: bool,
    pub(super) source_languages: Vec<&'static Language>,
    pub(super) environment: BuildEnvironment,
    /// In a lab whose CMake files are all the instructor's, what CMake found out for that copy.
    pub(super) probes: Option<Vec<(PathBuf, String)>>,
    /// Holds the file that a diff was applied to.
    pub(super) _patched: Option<TempFolder>,
}

#[derive(Debug)]
pub enum BuildMethod {
    /// The first of these that builds gives the program.
    Attempts(Vec<BuildAttempt>),
    /// A CMake lab, with a result for each of its programs.
    Lab,
}

impl BuildPlan {
    pub(super) fn new(
        candidate: &CandidateProgram,
        exercise: &Exercise,
        toolchains: &InstalledToolchains,
    ) -> Result<Self, GraderFault> {
        let entries = entries(Some(exercise));
        let mut project = student_project(candidate, exercise);
        let mut changed = Vec::new();
        match &exercise.protected {
            Some(protected) => changed = protect(&mut project, protected),
            None => provide(&mut project, exercise)?,
        }
        let mut choice = choose(&project, exercise, &entries, toolchains)?;
        choice.is_open_ended |= entries.iter().any(|entry| *entry != TestEntryPoint::Main);
        let mut source_languages = languages_in(project.files.iter());
        source_languages.retain(|language| choice.tools.contains(&language.tools[0]));
        let is_students_cmake = |file: &File| {
            (file.name() == "CMakeLists.txt" || file.name().ends_with(".cmake"))
                && !project.provided.contains(&file.path)
        };
        let lab =
            exercise.protected.as_ref().filter(|_| !project.files.iter().any(is_students_cmake));
        let mut parts = [candidate.parts.clone(), project.provided.clone()].concat();
        if candidate.start != ProgramStart::Entry {
            parts.extend(candidate.own_files.iter().map(|file| file.path.clone()));
        }
        let mut executable_names = Vec::from_iter(project.sources().entry().map(File::stem));
        // A second program of one build file must not be taken for the exercise's own.
        let is_second = matches!(candidate.start, ProgramStart::Project { is_shared: true, .. })
            && !candidate.entry.iter().flatten().any(|part| *part == *exercise.name);
        if !is_second {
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
            has_own_build: exercise.build.is_some(),
            executable_names,
            folder: candidate.folder.clone(),
            aliases: aliases::needed(&project.files, exercise),
            provided: project.provided,
            parts,
            suites,
            files: project.files,
            environment: toolchains.environment(&choice.tools, choice.is_open_ended)?,
            method: choice.method,
            has_own_commands: exercise.build.is_some()
                || exercise.run.is_some()
                || entries.iter().any(|entry| *entry != TestEntryPoint::Main),
            entries,
            source_languages,
            _patched: None,
        })
    }

    /// The plan for an instructor's argument array, which may read the files that it names.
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
                .extend(folder.map(|folder| neighbours_used(file, folder)).unwrap_or_default());
        }
        let method = BuildMethod::Attempts(vec![BuildAttempt::new(
            Vec::new(),
            HowToStartProgram::Command(words),
        )]);
        Self { entries: entries(exercise), ..Self::bare(method, environment) }
    }

    /// The files that are the student's while this command runs, if it runs a suite.
    pub(super) fn students_files_in_suite(&self, entry: &TestEntryPoint) -> Option<Vec<&Path>> {
        let suites: Vec<_> = self.suites.iter().filter(|(own, _)| own == entry).collect();
        let is_courses = |path: &PathBuf| {
            self.provided.contains(path) || suites.iter().any(|(_, files)| files.contains(path))
        };
        let own = self.files.iter().map(|file| &file.path).filter(|path| !is_courses(path));
        (!suites.is_empty()).then(|| own.map(PathBuf::as_path).collect())
    }

    pub(super) fn add_to(&self, digest: &mut ContentHasher) -> Result<(), GraderFault> {
        digest.value(&(&self.executable_names, &self.folder, &self.aliases, &self.parts));
        for file in &self.files {
            let unreadable =
                |cause| GraderFault(format!("{} cannot be read: {cause}", file.origin.display()));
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
                commands.extend(if let HowToStartProgram::Command(words) = &attempt.run {
                    Some(words)
                } else {
                    None
                });
            }
        }
        digest.value(&commands);
        // A test's own command is in that test's key, so that it alone runs again if it changes.
        for name in
            commands.iter().filter_map(|words| words.first()).filter(|name| !name.contains('/'))
        {
            digest.stamp(
                self.environment.resolve(name, &mut Vec::new()).unwrap_or_default().as_ref(),
            );
        }
        self.environment.add_to(digest);
        Ok(())
    }

    /// A plan with no files.
    pub(super) fn bare(method: BuildMethod, environment: BuildEnvironment) -> Self {
        Self {
            language: "",
            changed: Vec::new(),
            has_own_build: false,
            executable_names: Vec::new(),
            provided: Vec::new(),
            parts: Vec::new(),
            aliases: Vec::new(),
            suites: Vec::new(),
            folder: PathBuf::new(),
            files: Vec::new(),
            method,
            entries: vec![TestEntryPoint::Main],
            has_own_commands: true,
            source_languages: Vec::new(),
            probes: None,
            _patched: None,
            environment,
        }
    }
}

/// The programs that a build has to give: one for each test, or else just the main one.
fn entries(exercise: Option<&Exercise>) -> Vec<TestEntryPoint> {
    let entries: Vec<TestEntryPoint> =
        exercise.iter().flat_map(|it| &it.tests).map(|test| test.entry.clone()).collect();
    if entries.is_empty() { vec![TestEntryPoint::Main] } else { entries }
}

/// A script, and what it may use of its folder: its like, and whatever those mention by name.
fn neighbours_used(script: &Path, folder: &Path) -> Vec<PathBuf> {
    let neighbours = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let is_alike = |path: &PathBuf| {
        path == script || path.extension().is_some() && path.extension() == script.extension()
    };
    let (alike, others): (Vec<_>, Vec<_>) = neighbours.partition(is_alike);
    let read = |path: &PathBuf| ParsedSourceFile::read(&File::at(path, path.clone()));
    let sources: Vec<ParsedSourceFile> = alike.iter().map(read).collect();
    let mentioned = others.iter().filter(|path| sources.iter().any(|it| it.mentions(path)));
    let inside = mentioned
        .flat_map(walkdir::WalkDir::new)
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    inside.map(walkdir::DirEntry::into_path).chain(alike).collect()
}
