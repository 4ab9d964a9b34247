//! Represents a file of a submission or a course, and classifies it by its name and first bytes.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{LANGUAGES, Language};
use crate::text::normalize_name;

const HEADER_EXTENSIONS: &str = "h hh hpp hxx tpp ipp inl";
const BUILD_OUTPUT_EXTENSIONS: &str = "o obj class pyc gch pch d rlib rmeta pdb";
const ARCHIVE_EXTENSIONS: &str = "zip tar gz tgz bz2 xz 7z rar";
/// The extensions of programs that gradekit cannot build. Supported languages are checked first, so
/// an extension may stay in this list when its language is added.
const UNSUPPORTED_EXTENSIONS: &str = "\
    go hs rb php pl ml scala kt cs lisp ts swift zig nim jl lua r m f90 pas adb erl ex exs clj \
    rkt scm dart vb fs asm s cob ipynb jar exe";
const DOCUMENT_EXTENSIONS: &str = "\
    txt md rst tex html css svg csv tsv xls xlsx ods json xml yml yaml toml lock ini cfg log in \
    out ans a dat bak";
const REPORT_EXTENSIONS: &str = "pdf doc docx odt rtf png jpg jpeg gif";

/// The type of a file, such as source code, an archive or a document.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FileKind {
    Source(&'static Language),
    BuildFile(&'static Language),
    Header,
    /// A shell script, or a file that starts with `#!`.
    Script,
    Executable,
    /// An intermediate file from a compiler, such as a `.o` or `.class` file.
    Product,
    Archive,
    /// A program in a language that gradekit does not build.
    Foreign,
    /// A file that its name and first bytes do not identify. It may be a program.
    Unknown,
    /// A text or data file, such as a README or a CSV file.
    Document,
    /// A written report or a picture.
    Report,
    /// A directory, such as one student's folder among a class's submissions.
    Folder,
    EmptyFolder,
}

impl FileKind {
    /// Returns whether a file of this kind could be the program that the student wants graded.
    pub fn is_program(self) -> bool {
        !matches!(
            self,
            Self::Product | Self::Document | Self::Report | Self::Folder | Self::EmptyFolder
        )
    }

    fn of(path: &Path, origin: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        // By Unix convention, `main.C` is C++. An all-capitals `MAIN.C` is treated as C, since old
        // systems wrote every name in capitals.
        let is_cpp = name.ends_with(".C") && name.contains(char::is_lowercase);
        let extension = if is_cpp { "cpp".into() } else { extension };
        let has_extension_in = |list: &str| list.split_whitespace().any(|known| known == extension);
        if let Some(language) = LANGUAGES.iter().find(|it| it.build_files.contains(&&*name)) {
            return Self::BuildFile(language);
        }
        if let Some(language) = LANGUAGES.iter().find(|it| it.extensions.contains(&&*extension)) {
            return Self::Source(language);
        }
        if is_source_saved_as_text(path) {
            return Self::Unknown;
        }
        let named = [
            (HEADER_EXTENSIONS, Self::Header),
            (BUILD_OUTPUT_EXTENSIONS, Self::Product),
            (ARCHIVE_EXTENSIONS, Self::Archive),
            (DOCUMENT_EXTENSIONS, Self::Document),
            (REPORT_EXTENSIONS, Self::Report),
        ];
        match named.iter().find(|(list, _)| has_extension_in(list)) {
            Some((_, kind)) if name != "a.out" => return *kind,
            _ if name.starts_with('.') || name.ends_with('~') || extension == "so" => {
                return Self::Document;
            }
            _ => {}
        }
        let mut start = Vec::new();
        let _ = fs::File::open(origin).and_then(|file| file.take(4).read_to_end(&mut start));
        match start[..] {
            [0x7f, b'E', b'L', b'F'] | [0xcf, 0xfa, 0xed, 0xfe] => Self::Executable,
            _ if has_extension_in(UNSUPPORTED_EXTENSIONS) => Self::Foreign,
            [b'#', b'!', ..] => Self::Script,
            _ if extension == "sh" => Self::Script,
            // A name without an extension that does not start in lower case is usually a document,
            // such as `README`, `LICENSE` or the test input `01b`.
            _ if extension.is_empty() && !name.starts_with(char::is_lowercase) => Self::Document,
            _ => Self::Unknown,
        }
    }
}

/// Ranks a file by how likely it is to be the work to grade, with the most likely first. For
/// example, `ana.c` is preferred to the executable `ana` and to `ana.pdf`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SubmittedFilePriority {
    Source,
    Script,
    Executable,
    /// An archive, or a program in a language that gradekit does not build.
    CannotRun,
    Unsure,
    NotWork,
}

/// A file of a submission or a course, with its type and its location on disk.
#[derive(Debug, Clone)]
pub struct File {
    /// The file's relative path in the submission.
    pub path: PathBuf,
    /// The path on disk from which the file's contents are read.
    pub origin: PathBuf,
    pub kind: FileKind,
}

impl File {
    pub fn at(origin: &Path, path: PathBuf) -> Self {
        let path = PathBuf::from(path.to_string_lossy().into_owned());
        let kind = match fs::metadata(origin) {
            Ok(found) if found.is_dir() => FileKind::Folder,
            Ok(found) if found.is_file() => FileKind::of(&path, origin),
            _ => FileKind::Document,
        };
        Self { path, origin: origin.to_owned(), kind }
    }

    /// Creates a `File` from its path alone, without reading any contents.
    pub fn named(path: PathBuf) -> Self {
        Self { kind: FileKind::of(&path, "".as_ref()), path, origin: PathBuf::new() }
    }

    /// Returns the file's programming language, or `None` if it is not a source file.
    pub fn language(&self) -> Option<&'static Language> {
        if let FileKind::Source(language) = self.kind { Some(language) } else { None }
    }

    /// Returns whether the file is a source file or a header.
    pub fn is_code(&self) -> bool {
        matches!(self.kind, FileKind::Source(_) | FileKind::Header)
    }

    /// Returns the file's extension in lower case.
    pub fn extension(&self) -> Option<String> {
        self.path.extension().map(|extension| normalize_name(&extension.to_string_lossy()))
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Returns whether the file is inside the program's folder, rather than elsewhere in the
    /// submission.
    pub fn is_in_program_folder(&self) -> bool {
        !self.path.starts_with("..")
    }

    /// Returns whether the file's path suggests a test, an input generator or a setup script,
    /// rather than the program itself.
    pub fn is_helper(&self) -> bool {
        self.is_a_test()
            || self.has_word(|word| ["gen", "generator", "setup"].contains(&&*normalize_name(word)))
    }

    pub fn is_a_test(&self) -> bool {
        self.has_word(|word| {
            let is_joined =
                word.strip_prefix("Test").is_some_and(|it| it.starts_with(char::is_uppercase));
            is_joined
                || word.trim_end_matches('s').ends_with("Test")
                || ["test", "tests", "tester", "testing", "conftest"]
                    .contains(&&*normalize_name(word))
        })
    }

    fn has_word(&self, matches: impl Fn(&str) -> bool) -> bool {
        let path = self.path.with_extension("");
        path.to_string_lossy().split(|letter: char| !letter.is_alphabetic()).any(matches)
    }

    pub fn is_source_saved_as_text(&self) -> bool {
        is_source_saved_as_text(&self.path)
    }

    /// Returns the student id that a submission's file or folder name gives. For example,
    /// `ana.tar.gz` gives `ana`.
    pub fn student(&self) -> String {
        match self.kind {
            FileKind::Folder => self.name().trim_end_matches(".git").to_owned(),
            FileKind::Executable => self.name(),
            FileKind::Archive => self.stem().trim_end_matches(".tar").to_owned(),
            _ => self.stem(),
        }
    }

    pub fn rank(&self) -> SubmittedFilePriority {
        match self.kind {
            FileKind::Source(_) | FileKind::BuildFile(_) | FileKind::Folder => {
                SubmittedFilePriority::Source
            }
            FileKind::Script => SubmittedFilePriority::Script,
            FileKind::Executable => SubmittedFilePriority::Executable,
            FileKind::Foreign | FileKind::Archive => SubmittedFilePriority::CannotRun,
            FileKind::Header | FileKind::Unknown => SubmittedFilePriority::Unsure,
            FileKind::Product | FileKind::Document | FileKind::Report | FileKind::EmptyFolder => {
                SubmittedFilePriority::NotWork
            }
        }
    }

    /// Returns whether a build may read this file, because it is a source file, a header or a build
    /// file such as a Makefile.
    pub fn is_build_input(&self) -> bool {
        self.rank() == SubmittedFilePriority::Source || self.kind == FileKind::Header
    }

    /// Returns whether this file or folder could be a student's submission. A document such as a
    /// PDF could not.
    pub fn may_be_work(&self) -> bool {
        self.kind == FileKind::Folder || self.kind.is_program()
    }
}

/// Returns whether a path is a source file with an extra `.txt` extension, such as the
/// `main.py.txt` that Notepad saves.
fn is_source_saved_as_text(path: &Path) -> bool {
    let inner = path.file_stem().map(Path::new).and_then(Path::extension).unwrap_or_default();
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt"))
        && LANGUAGES
            .iter()
            .flat_map(|it| it.extensions)
            .any(|known| inner.eq_ignore_ascii_case(known))
}
