//! Works out which files a submission must contain, from the instructor's commands and source
//! files.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::names::has_main_name;
use crate::course::{Exercise, InstructorFilesFolder};
use crate::languages::source::{self, LanguageScanningRules, ParsedSourceFile, is_python_library};
use crate::languages::{File, FileKind, LANGUAGES, Language, words_of};
use crate::text::normalize_name;

/// What one exercise expects of a submission, such as the names of its files.
pub struct ExpectedSubmissionFiles<'a> {
    pub exercise: &'a Exercise,
    pub normalized_name: String,
    /// The exercise's name without separators, so that `word-search` matches `WordSearch`.
    pub joined_name: String,
    /// A cache of how the course calls the student's code in each of [`LANGUAGES`]. The extra last
    /// entry is for files in no known language.
    conventions: [OnceCell<StudentCodeRequirements>; LANGUAGES.len() + 1],
    /// A cache of the name and contents of each source file that the instructor gives to students.
    given: OnceCell<Vec<(String, Vec<u8>)>>,
}

/// How the instructor's commands and source files call a student's code in one language.
#[derive(Default)]
pub struct StudentCodeRequirements {
    /// The files that the student must supply.
    pub wanted: Vec<RequiredStudentFile>,
    /// The instructor's source file that starts the program and calls the student's code.
    pub driver: Option<PathBuf>,
    /// The tool for the instructor's build file, such as `make` for a `Makefile`.
    pub build_tool: Option<&'static Language>,
    /// The paths of all the files that the instructor adds to the build.
    pub provided: Vec<PathBuf>,
}

/// A file that the student must supply, because the instructor's commands name it or the
/// instructor's sources import it.
pub struct RequiredStudentFile {
    pub path: PathBuf,
    /// Whether gradekit may rename one of the student's files to this name. A file is never renamed
    /// to the name of a test suite, because an empty file would then pass as the suite.
    pub accepts_other_names: bool,
}

impl<'a> ExpectedSubmissionFiles<'a> {
    pub fn new(exercise: &'a Exercise) -> Self {
        Self {
            exercise,
            normalized_name: normalize_name(&exercise.name),
            joined_name: words_of(&exercise.name).concat(),
            conventions: Default::default(),
            given: OnceCell::new(),
        }
    }

    /// Returns how the course calls a student's code in `language`.
    pub fn calling_convention(&self, language: Option<&Language>) -> &StudentCodeRequirements {
        let index = LANGUAGES.iter().position(|known| Some(known) == language);
        self.conventions[index.unwrap_or(LANGUAGES.len())]
            .get_or_init(|| StudentCodeRequirements::new(self.exercise, language))
    }

    /// Whether the tests ask for a program with this file's name.
    pub fn asks_for(&self, file: &File) -> bool {
        let wanted = &self.calling_convention(file.language()).wanted;
        let has_name = |it: &RequiredStudentFile| {
            it.path.file_name().is_some_and(|it| {
                normalize_name(&it.to_string_lossy()) == normalize_name(&file.name())
            })
        };
        file.kind.is_program() && wanted.iter().any(has_name)
    }

    /// Whether the file is an unmodified copy of a source file that the instructor gave to
    /// students.
    pub fn is_unmodified_course_file(&self, file: &File) -> bool {
        let given = self.given.get_or_init(|| {
            let overlays = self.exercise.starters.iter().chain(&self.exercise.provided);
            let files = overlays.flat_map(|overlay| overlay.files().unwrap_or_default());
            let programs = files.filter(|file| file.kind.is_program());
            programs.filter_map(|it| Some((it.name(), source::read_as_utf8(&it).ok()?))).collect()
        });
        let mut same_name = given.iter().filter(|(name, _)| *name == file.name());
        same_name.any(|(_, text)| {
            source::read_as_utf8(file).is_ok_and(|own| own.trim_ascii() == text.trim_ascii())
        })
    }

    /// Whether the instructor's commands build or start the student's code, so that gradekit does
    /// not need to detect how.
    pub fn has_own_commands(&self) -> bool {
        let exercise = self.exercise;
        let runs_the_program = exercise.tests.iter().any(|test| test.entry.needs_the_program());
        exercise.build.is_some()
            || exercise.run.is_some()
            || !runs_the_program && !exercise.tests.is_empty()
    }
}

impl StudentCodeRequirements {
    fn new(exercise: &Exercise, language: Option<&Language>) -> Self {
        let applies = |overlay: &&InstructorFilesFolder| overlay.is_for(language.map(|it| it.key));
        let overlays = exercise.provided.iter().filter(applies);
        let provided: Vec<File> = overlays.flat_map(|it| it.files().unwrap_or_default()).collect();
        let mut course_files = provided.clone();
        for (name, text) in exercise.tests.iter().flat_map(|test| &test.files) {
            course_files.extend(text.path().map(|origin| File::at(origin, name.into())));
        }
        let wanted = wanted_files(exercise, &course_files);
        let build_tool = LANGUAGES.iter().find(|tool| {
            provided
                .iter()
                .any(|it| it.kind == FileKind::BuildFile(tool) && it.path.iter().count() == 1)
        });
        Self {
            driver: driver(&provided, language, &wanted),
            wanted,
            build_tool,
            provided: provided.into_iter().map(|file| file.path).collect(),
        }
    }
}

/// Finds the instructor's source file that starts the program and calls the student's code.
fn driver(
    provided: &[File],
    language: Option<&Language>,
    wanted: &[RequiredStudentFile],
) -> Option<PathBuf> {
    let language = language?;
    let is_driver = |file: &&File| {
        let source = ParsedSourceFile::read(file);
        if !language.is_interpreted {
            return source.can_start();
        }
        let calls_the_work = wanted.iter().any(|it| source.mentions(&it.path));
        has_main_name(file) || calls_the_work && source.can_start() && !file.is_a_test()
    };
    let sources =
        provided.iter().filter(|it| it.language().is_some_and(|it| it.links_with(language)));
    let drivers = sources.filter(is_driver);
    let best =
        drivers.min_by_key(|it| (!has_main_name(it), it.is_a_test(), it.path.iter().count()));
    best.map(|file| file.path.clone())
}

/// Returns the files that the instructor's commands and sources use but that the course does not
/// contain. The student must supply them.
fn wanted_files(exercise: &Exercise, course_files: &[File]) -> Vec<RequiredStudentFile> {
    let mut wanted: Vec<RequiredStudentFile> = Vec::new();
    for path in exercise.named_files() {
        let accepts_other_names = exercise.is_named_as_the_program(path);
        wanted.push(RequiredStudentFile { path: path.to_owned(), accepts_other_names });
    }
    let code =
        course_files.iter().filter(|it| it.is_code() || matches!(it.kind, FileKind::BuildFile(_)));
    let mut sources: Vec<ParsedSourceFile> = code.map(ParsedSourceFile::read).collect();
    sources.extend(inline_python(exercise));
    for path in sources.iter().flat_map(imported_files) {
        let is_library = path.extension().is_some_and(|it| it == "py")
            && is_python_library(&path.to_string_lossy())
            && !exercise.is_written_by_students(&path);
        if !is_library && !File::named(path.clone()).is_a_test()
            || exercise.is_written_by_students(&path)
        {
            wanted.push(RequiredStudentFile { path, accepts_other_names: true });
        }
    }
    let is_course_file = |path: &Path| {
        let package = path.with_extension("");
        course_files.iter().any(|it| it.path.ends_with(path) || it.path.starts_with(&package))
    };
    wanted.retain(|it| !is_course_file(&it.path));
    wanted.sort_by_key(|it| (it.path.clone(), !it.accepts_other_names));
    wanted.dedup_by_key(|it| it.path.clone());
    wanted
}

/// Returns the Python code inside the exercise's commands. `python3 -c CODE` gives `CODE`, and
/// `python3 -m MODULE` gives `import MODULE` if students write that module.
fn inline_python(exercise: &Exercise) -> Vec<ParsedSourceFile> {
    let words: Vec<&String> = exercise.command_words().collect();
    let mut sources = Vec::new();
    for command in words.windows(3).filter(|command| command[0].contains("python")) {
        let module = PathBuf::from(format!("{}.py", command[2]));
        let code = match command[1].as_str() {
            "-c" => command[2].clone(),
            "-m" if exercise.is_written_by_students(&module) => format!("import {}", command[2]),
            _ => continue,
        };
        sources.push(ParsedSourceFile::parse(LanguageScanningRules::PYTHON, code));
    }
    sources
}

/// Returns the source files and headers that one of the instructor's source files imports or
/// includes.
fn imported_files(source: &ParsedSourceFile) -> Vec<PathBuf> {
    let references = source.references();
    let system_headers = source.system_includes();
    let mut files = Vec::new();
    for reference in &references {
        // `from a import b` needs the module `a`. The name `b` may be a function, so do not require
        // a file for it.
        let is_a_member = references.iter().any(|other| {
            other.extension.is_some() && reference.path.starts_with(&format!("{}/", other.path))
        });
        let path = PathBuf::from(reference.file().trim_start_matches("./"));
        let is_plain = |it: char| it.is_alphanumeric() || "_-./".contains(it);
        let is_a_path = path.to_string_lossy().chars().all(is_plain)
            && path.is_relative()
            && !path.starts_with("..")
            && Path::new(path.file_stem().unwrap_or_default()).extension().is_none();
        // Skip Java files, which must be named after their classes, and system headers.
        let is_found_otherwise =
            reference.extension == Some("java") || system_headers.contains(&&*reference.path);
        if is_a_path && !is_a_member && !is_found_otherwise && File::named(path.clone()).is_code() {
            files.push(path);
        }
    }
    files
}
