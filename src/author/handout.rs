//! Copies a course's files into the handout, the folder that students receive. Secret files are
//! never copied.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::course::schema::ScriptPathOrCommandJson;
use crate::course::shapes::StringOrCollection;
use crate::course::{
    Course, FileOrInlineText, GIVEN_FOLDER, InstructorProgram, TESTS_FILE, Test, TestCase,
    WRITTEN_FOLDER,
};
use crate::input::{InputError, unwritable, write_file};
use crate::languages::source::ParsedSourceFile;
use crate::languages::{File, FileKind};
use crate::listing::HANDOUT_FILES;
use crate::text::file_name;

/// Copies the instructor's files into the folder that students receive, leaving out secret files.
pub struct HandoutWriter<'a> {
    course: &'a Course,
    folder: &'a Path,
    /// The secret files that were skipped while copying. Paths are relative to the course's folder.
    pub left_out: BTreeSet<PathBuf>,
    /// The course's files that have been copied so far, not counting test cases.
    copied: BTreeSet<PathBuf>,
}

impl<'a> HandoutWriter<'a> {
    pub fn new(course: &'a Course, folder: &'a Path) -> Self {
        Self { course, folder, left_out: BTreeSet::new(), copied: BTreeSet::new() }
    }

    /// Whether `path` contains only secret files. If so, this also adds them to `left_out`.
    pub fn skip_if_all_secret(&mut self, path: &Path) -> bool {
        let mut secret = Vec::new();
        for entry in WalkDir::new(path).into_iter().flatten() {
            if entry.file_type().is_dir() {
                continue;
            }
            if !self.course.secrets.contains(entry.path()) {
                return false;
            }
            secret.push(
                entry.path().strip_prefix(&self.course.root).unwrap_or(entry.path()).to_owned(),
            );
        }
        let has_secrets = !secret.is_empty();
        self.left_out.extend(secret);
        has_secrets
    }

    /// Returns the destination of a file or folder, relative to `course-files` in the students'
    /// copy. Fails if the path is secret.
    fn destination_of(&self, path: &Path) -> Result<PathBuf, InputError> {
        if self.course.secrets.contains(path) || path == self.course.root {
            let cause = "is needed by students, but is or contains a reference, generator, mistake or hidden case";
            let help = "move the files that students need away from the secret files, into a separate folder";
            return Err(InputError::new(path, cause, help));
        }
        if let Ok(inside) = path.strip_prefix(&self.course.root) {
            return Ok(inside.to_owned());
        }
        let hash = blake3::hash(path.as_os_str().as_encoded_bytes()).to_hex();
        Ok(Path::new(&hash[..8]).join(path.file_name().unwrap_or_default()))
    }

    /// Copies a file or folder into the students' copy of the course, and returns its path there.
    pub fn copy(&mut self, path: &Path) -> Result<String, InputError> {
        let inside = self.destination_of(path)?;
        let copy = self.folder.join(HANDOUT_FILES).join(&inside);
        if path.is_dir() {
            fs::create_dir_all(&copy).map_err(|cause| unwritable(&copy, cause))?;
        }
        for file in File::list(path).map_err(|cause| InputError::unreadable(path, cause))? {
            if file.kind == FileKind::EmptyFolder {
                continue;
            } else if self.course.secrets.contains(&file.origin) {
                self.left_out.insert(inside.join(&file.path));
            } else {
                let to = if path.is_dir() { copy.join(&file.path) } else { copy.clone() };
                copy_file(&file.origin, &to)?;
                self.copied.insert(file.origin);
            }
        }
        Ok(format!("{HANDOUT_FILES}/{}", inside.display()))
    }

    /// Copies the `files` folder of a test that students can see, and returns its new path.
    /// `written` is the folder's path as written in `TESTS.json`.
    pub fn copy_files(&mut self, written: &str, test: &Test) -> Result<String, InputError> {
        let real =
            |path: &Path| path.canonicalize().map_err(|cause| InputError::unreadable(path, cause));
        let folder = real(&self.course.root.join(written.replace('\\', "/")))?;
        let inside = self.destination_of(&folder)?;
        let copy = self.folder.join(HANDOUT_FILES).join(&inside);
        fs::create_dir_all(&copy).map_err(|cause| unwritable(&copy, cause))?;
        for (name, text) in &test.files {
            let Some(path) = text.path() else { continue };
            if self.course.secrets.contains(&real(path)?) {
                self.left_out.insert(inside.join(name));
            } else {
                copy_file(path, &copy.join(name))?;
                self.copied.insert(path.to_owned());
            }
        }
        for dropped in self.course.secrets.files() {
            self.left_out.extend(dropped.strip_prefix(&folder).map(|name| inside.join(name)));
        }
        Ok(format!("{HANDOUT_FILES}/{}", inside.display()))
    }

    /// Returns a warning for each copied file that only a hidden test suite mentions. Such a file
    /// may be meant to be secret, but students' programs may also need it, so the author must
    /// decide.
    pub fn remarks(&self) -> Vec<String> {
        let course = self.course;
        let mut suites = Vec::new();
        for path in course.secrets.files().filter(|path| !course.secrets.is_a_program(path)) {
            let file = File::at(path, path.clone());
            if matches!(file.kind, FileKind::Source(_) | FileKind::Script) {
                suites.push((path, ParsedSourceFile::read(&file)));
            }
        }
        let open = LazyCell::new(|| self.open_sources());
        let starters = || course.exercises.iter().flat_map(|exercise| &exercise.starters);
        let shown =
            |path: &Path| path.strip_prefix(&course.root).unwrap_or(path).display().to_string();
        let mut remarks = Vec::new();
        for path in &self.copied {
            let Some((suite, _)) = suites.iter().find(|(_, suite)| suite.mentions(path)) else {
                continue;
            };
            let is_a_starter = starters().any(|starter| path.starts_with(&starter.folder));
            if !is_a_starter && !open.iter().any(|source| source.mentions(path)) {
                remarks.push(format!(
                    "Students get {}, but only the secret {} mentions it. If it is secret too, move it to the hidden test's `files`.",
                    shown(path),
                    shown(suite)
                ));
            }
        }
        remarks
    }

    /// Parses the files that show what students need: the published `TESTS.json`, the other copied
    /// files, and the reference solutions. Files over 1 MiB are skipped.
    fn open_sources(&self) -> Vec<ParsedSourceFile> {
        const MAX_BYTES: u64 = 1 << 20;
        let references = self.course.exercises.iter().flat_map(|exercise| &exercise.reference);
        let paths =
            references.flat_map(InstructorProgram::paths).chain(self.copied.iter().cloned());
        let mut sources = Vec::new();
        for path in paths.chain([self.folder.join(TESTS_FILE)]) {
            for file in File::list(&path).unwrap_or_default() {
                if file.origin.metadata().is_ok_and(|found| found.len() <= MAX_BYTES) {
                    sources.push(ParsedSourceFile::read(&file));
                }
            }
        }
        sources
    }

    pub fn copy_program(
        &mut self,
        program: &InstructorProgram,
    ) -> Result<ScriptPathOrCommandJson, InputError> {
        match program {
            InstructorProgram::Source(path)
            | InstructorProgram::Exiting(path)
            | InstructorProgram::Diff { diff: path, .. } => {
                self.copy(path).map(StringOrCollection::Text)
            }
            InstructorProgram::Command(words) => {
                let root = &self.course.root;
                let word = |word: &String| {
                    if Path::new(word).starts_with(root) {
                        self.copy(word.as_ref())
                    } else {
                        Ok(word.clone())
                    }
                };
                words.iter().map(word).collect::<Result<_, _>>().map(StringOrCollection::Other)
            }
        }
    }

    /// Writes a test's cases as files in the students' copy, and returns the path of their folder.
    pub fn write_cases(
        &self,
        exercise: &str,
        test: &str,
        cases: &[TestCase],
    ) -> Result<String, InputError> {
        let folder =
            format!("{HANDOUT_FILES}/open-cases/{}/{}", file_name(exercise), file_name(test));
        for case in cases {
            let own = [(".in", &case.input), (".out", &case.answer)];
            let own = own
                .into_iter()
                .filter_map(|(ending, text)| Some((ending.to_owned(), text.as_ref()?)));
            let files = [(GIVEN_FOLDER, &case.files), (WRITTEN_FOLDER, &case.writes)].into_iter();
            let files = files.flat_map(|(kind, files)| {
                files.iter().map(move |(name, text)| (format!("{kind}/{name}"), text))
            });
            for (ending, text) in own.chain(files) {
                self.write(&self.folder.join(format!("{folder}/{}{ending}", case.name)), text)?;
            }
        }
        Ok(folder)
    }

    fn write(&self, to: &Path, text: &FileOrInlineText) -> Result<(), InputError> {
        write_file(
            to,
            &text.read().map_err(|cause| InputError::unreadable(&self.course.root, cause))?,
        )
    }
}

/// Copies a file with its permissions, so that a script can still be run.
pub fn copy_file(from: &Path, to: &Path) -> Result<(), InputError> {
    write_file(to, &fs::read(from).map_err(|cause| InputError::unreadable(from, cause))?)?;
    let _ = fs::metadata(from).and_then(|found| fs::set_permissions(to, found.permissions()));
    Ok(())
}
