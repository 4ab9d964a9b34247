//! Decides, before anything runs, which files go into a build and which commands build them.

use std::path::{Path, PathBuf};

use super::assemble::{protect, provide, student_project};
use super::choose::{choose, languages_in};
use super::environment::Environment;
use super::versions::{self, Versions};
use super::{Language, Toolchains};
use crate::course::{Entry, Exercise};
use crate::digest::Digest;
use crate::intake::{File, Kind, Sources};
use crate::sandbox::{Fault, Folder};

#[derive(Debug)]
pub struct Plan {
    /// What the work was taken for, such as "C" or "Make".
    pub language: &'static str,
    /// The instructor's files that the student changed. The course's copies are used.
    pub changed: Vec<PathBuf>,
    /// Which file is the program, where the student has others like it.
    pub versions: Option<Versions>,
    pub(super) exercise: String,
    /// Where among its files the program is built and run.
    pub(super) folder: PathBuf,
    pub(super) files: Vec<File>,
    pub(super) method: Method,
    pub(super) entries: Vec<Entry>,
    pub(super) has_own_commands: bool,
    /// The course's `build` comes before every test, even one with a command of its own.
    pub(super) has_own_build: bool,
    pub(super) source_languages: Vec<&'static Language>,
    pub(super) environment: Environment,
    /// In a lab whose CMake files are all the instructor's, what CMake found out for that copy.
    pub(super) probes: Option<Vec<(PathBuf, String)>>,
    /// Holds the file that a diff was applied to.
    pub(super) _patched: Option<Folder>,
}

#[derive(Debug)]
pub enum Method {
    /// The first of these that builds gives the program.
    Attempts(Vec<Attempt>),
    /// A CMake lab, with a result for each of its programs.
    Lab,
}

#[derive(Debug, Clone)]
pub struct Attempt {
    pub steps: Vec<Vec<String>>,
    pub run: Run,
    /// Whether to try this, given the errors of the attempts before it.
    pub follows: fn(Option<&str>) -> bool,
    /// Where the one step compiles one C++ source: the compiler with its options, and that source.
    pub compiles: Option<(Vec<String>, PathBuf)>,
}

#[derive(Debug, Clone)]
pub enum Run {
    Command(Vec<String>),
    /// Whichever executable the steps make.
    Discover,
    /// The one that is named after the exercise; the others are for other exercises.
    Named,
}

impl Attempt {
    pub fn new(steps: Vec<Vec<String>>, run: Run) -> Self {
        Self { steps, run, follows: |_| true, compiles: None }
    }
}

/// A command from its fixed words, written on one line, and further arguments.
pub fn words(fixed: &str, more: impl IntoIterator<Item = String>) -> Vec<String> {
    fixed.split_whitespace().map(String::from).chain(more).collect()
}

impl Plan {
    pub(super) fn new(
        sources: &Sources,
        exercise: &Exercise,
        toolchains: &Toolchains,
    ) -> Result<Option<Self>, Fault> {
        let entries = entries(Some(exercise));
        let mut project = student_project(sources, exercise);
        let mut changed = Vec::new();
        match &exercise.protected {
            Some(protected) => changed = protect(&mut project, protected),
            None => provide(&mut project, exercise)?,
        }
        let Some(mut choice) = choose(&project, exercise, &entries)? else { return Ok(None) };
        // Only a recipe says which file is started.
        let versions = if choice.is_open_ended { None } else { versions::of(&project, sources) };
        choice.is_open_ended |= entries.iter().any(|entry| *entry != Entry::Main);
        let mut source_languages = languages_in(project.files.iter());
        source_languages.retain(|language| choice.tools.contains(&language.tools[0]));
        let is_students_cmake = |file: &File| {
            (file.name() == "CMakeLists.txt" || file.name().ends_with(".cmake"))
                && !project.provided.contains(&file.path)
        };
        let lab =
            exercise.protected.as_ref().filter(|_| !project.files.iter().any(is_students_cmake));
        Ok(Some(Self {
            probes: lab.map(|lab| lab.probes.clone()),
            language: choice.name,
            changed,
            versions,
            has_own_build: exercise.build.is_some(),
            exercise: project.exercise,
            folder: project.folder,
            files: project.files,
            environment: toolchains.environment(&choice.tools, choice.is_open_ended)?,
            method: choice.method,
            has_own_commands: exercise.build.is_some()
                || exercise.run.is_some()
                || entries.iter().any(|entry| *entry != Entry::Main),
            entries,
            source_languages,
            _patched: None,
        }))
    }

    /// The plan for an instructor's argument array, which may read the files that it names.
    pub(super) fn of_command(
        words: &[String],
        exercise: Option<&Exercise>,
        gradekit: &Path,
        toolchains: &Toolchains,
    ) -> Self {
        let words: Vec<String> = words
            .iter()
            .map(|word| word.replace("{gradekit}", &gradekit.to_string_lossy()))
            .collect();
        let mut environment =
            toolchains.environment(&[], Path::new(&words[0]) != gradekit).unwrap_or_default();
        environment.is_courses = true;
        for file in words.iter().map(Path::new).filter(|path| path.is_absolute() && path.is_file())
        {
            let folder = file.parent().filter(|_| file != gradekit);
            environment.readable.push(folder.unwrap_or(file).to_owned());
            environment
                .depends_on
                .extend(folder.map(|folder| neighbours_used(file, folder)).unwrap_or_default());
        }
        let method = Method::Attempts(vec![Attempt::new(Vec::new(), Run::Command(words))]);
        Self { entries: entries(exercise), ..Self::bare(method, environment) }
    }

    pub(super) fn add_to(&self, digest: &mut Digest) -> Result<(), Fault> {
        digest.value(&(&self.exercise, &self.folder));
        for file in &self.files {
            let unreadable =
                |cause| Fault(format!("{} cannot be read: {cause}", file.origin.display()));
            digest.value(&file.path);
            if file.kind != Kind::EmptyFolder {
                digest.contents(&file.origin).map_err(unreadable)?;
            }
        }
        let mut commands: Vec<&Vec<String>> = Vec::new();
        if let Method::Attempts(attempts) = &self.method {
            for attempt in attempts {
                commands.extend(&attempt.steps);
                commands.extend(if let Run::Command(words) = &attempt.run {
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
    pub(super) fn bare(method: Method, environment: Environment) -> Self {
        Self {
            language: "",
            changed: Vec::new(),
            versions: None,
            has_own_build: false,
            exercise: String::new(),
            folder: PathBuf::new(),
            files: Vec::new(),
            method,
            entries: vec![Entry::Main],
            has_own_commands: true,
            source_languages: Vec::new(),
            probes: None,
            _patched: None,
            environment,
        }
    }
}

/// The programs that a build has to give: one for each test, or else just the main one.
fn entries(exercise: Option<&Exercise>) -> Vec<Entry> {
    let entries: Vec<Entry> =
        exercise.iter().flat_map(|it| &it.tests).map(|test| test.entry.clone()).collect();
    if entries.is_empty() { vec![Entry::Main] } else { entries }
}

/// A script, and what it may use of its folder: its like, and whatever those mention by name.
fn neighbours_used(script: &Path, folder: &Path) -> Vec<PathBuf> {
    let neighbours = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let is_alike = |path: &PathBuf| {
        path == script || path.extension().is_some() && path.extension() == script.extension()
    };
    let (alike, others): (Vec<_>, Vec<_>) = neighbours.partition(is_alike);
    let text: String = alike.iter().filter_map(|path| std::fs::read_to_string(path).ok()).collect();
    let mentioned = others.iter().filter(|path| {
        path.file_name().is_some_and(|name| text.contains(&*name.to_string_lossy()))
    });
    let inside = mentioned
        .flat_map(walkdir::WalkDir::new)
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    inside.map(walkdir::DirEntry::into_path).chain(alike).collect()
}
