//! One file of a submission or a course, and what kind of file it is.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{LANGUAGES, Language};
use crate::text::normalize_name;

const HEADERS: &str = "h hh hpp hxx tpp ipp inl";
const PRODUCTS: &str = "o obj class pyc gch pch d rlib rmeta pdb";
const ARCHIVES: &str = "zip tar gz tgz bz2 xz 7z rar";
/// Languages that gradekit cannot build. One that gets a file in this folder need not be removed here.
const FOREIGN: &str = "go hs rb php pl ml scala kt cs lisp ts swift zig nim jl lua r m f90 pas adb \
                       erl ex exs clj rkt scm dart vb fs asm s cob ipynb jar exe";
const DOCUMENTS: &str = "txt md rst tex html css svg csv tsv xls xlsx ods json xml yml yaml toml lock \
                         ini cfg log in out ans a dat bak";
const REPORTS: &str = "pdf doc docx odt rtf png jpg jpeg gif";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FileKind {
    Source(&'static Language),
    BuildFile(&'static Language),
    Header,
    /// A shell script, or a file that starts with `#!`.
    Script,
    Executable,
    /// What a compiler left behind.
    Product,
    Archive,
    /// A program in a language that gradekit does not build.
    Foreign,
    /// It may be a program, for all that its name and first bytes tell.
    Unknown,
    /// Text or data.
    Document,
    /// A written report or a picture.
    Report,
    /// An entry of a class folder.
    Folder,
    EmptyFolder,
}

impl FileKind {
    /// Whether a file of this kind could be what the student meant to have graded.
    pub fn is_program(self) -> bool {
        !matches!(
            self,
            Self::Product | Self::Document | Self::Report | Self::Folder | Self::EmptyFolder
        )
    }

    fn of(path: &Path, origin: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        // By an old convention main.C is C++, but MAIN.C is only from an old system.
        let is_cpp = name.ends_with(".C") && name.contains(char::is_lowercase);
        let extension = if is_cpp { "cpp".into() } else { extension };
        let among = |list: &str| list.split_whitespace().any(|known| known == extension);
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
            (HEADERS, Self::Header),
            (PRODUCTS, Self::Product),
            (ARCHIVES, Self::Archive),
            (DOCUMENTS, Self::Document),
            (REPORTS, Self::Report),
        ];
        match named.iter().find(|(list, _)| among(list)) {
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
            _ if among(FOREIGN) => Self::Foreign,
            [b'#', b'!', ..] => Self::Script,
            _ if extension == "sh" => Self::Script,
            // README, LICENSE, or a case such as 01b.
            _ if extension.is_empty() && !name.starts_with(char::is_lowercase) => Self::Document,
            _ => Self::Unknown,
        }
    }
}

/// How likely a file is to be a student's work, the likeliest first.
/// For example, `ana.c` is graded before the executable `ana`, and before `ana.pdf`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SubmissionFileRank {
    Source,
    Script,
    Executable,
    /// An archive, or a program in a language that gradekit does not build.
    CannotRun,
    Unsure,
    NotWork,
}

#[derive(Debug, Clone)]
pub struct File {
    /// Where it stands in the submission.
    pub path: PathBuf,
    /// Where to read it.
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

    /// A file of which only the name is known.
    pub fn named(path: PathBuf) -> Self {
        Self { kind: FileKind::of(&path, "".as_ref()), path, origin: PathBuf::new() }
    }

    /// Its language, if it is a source.
    pub fn language(&self) -> Option<&'static Language> {
        if let FileKind::Source(language) = self.kind { Some(language) } else { None }
    }

    /// Whether it is a source or a header.
    pub fn is_code(&self) -> bool {
        matches!(self.kind, FileKind::Source(_) | FileKind::Header)
    }

    /// In lower case.
    pub fn extension(&self) -> Option<String> {
        self.path.extension().map(|extension| normalize_name(&extension.to_string_lossy()))
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether it is in the folder of the work, rather than elsewhere in the submission.
    pub fn is_inside(&self) -> bool {
        !self.path.starts_with("..")
    }

    /// Whether its name suggests that it tests or feeds the program.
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

    fn has_word(&self, is_it: impl Fn(&str) -> bool) -> bool {
        let path = self.path.with_extension("");
        path.to_string_lossy().split(|letter: char| !letter.is_alphabetic()).any(is_it)
    }

    pub fn is_source_saved_as_text(&self) -> bool {
        is_source_saved_as_text(&self.path)
    }

    /// The id of the student whose entry in a class folder this is.
    pub fn student(&self) -> String {
        match self.kind {
            FileKind::Folder => self.name().trim_end_matches(".git").to_owned(),
            FileKind::Executable => self.name(),
            FileKind::Archive => self.stem().trim_end_matches(".tar").to_owned(),
            _ => self.stem(),
        }
    }

    pub fn rank(&self) -> SubmissionFileRank {
        match self.kind {
            FileKind::Source(_) | FileKind::BuildFile(_) | FileKind::Folder => {
                SubmissionFileRank::Source
            }
            FileKind::Script => SubmissionFileRank::Script,
            FileKind::Executable => SubmissionFileRank::Executable,
            FileKind::Foreign | FileKind::Archive => SubmissionFileRank::CannotRun,
            FileKind::Header | FileKind::Unknown => SubmissionFileRank::Unsure,
            FileKind::Product | FileKind::Document | FileKind::Report | FileKind::EmptyFolder => {
                SubmissionFileRank::NotWork
            }
        }
    }

    /// Whether a build may read it: it is a source, a header or a file such as a Makefile.
    pub fn is_build_input(&self) -> bool {
        self.rank() == SubmissionFileRank::Source || self.kind == FileKind::Header
    }

    /// Whether an entry of a class folder could be a student's work. A document could not.
    pub fn may_be_work(&self) -> bool {
        self.kind == FileKind::Folder || self.kind.is_program()
    }
}

/// Such as the `main.py.txt` that Notepad saves.
fn is_source_saved_as_text(path: &Path) -> bool {
    let inner = path.file_stem().map(Path::new).and_then(Path::extension).unwrap_or_default();
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt"))
        && LANGUAGES
            .iter()
            .flat_map(|it| it.extensions)
            .any(|known| inner.eq_ignore_ascii_case(known))
}
