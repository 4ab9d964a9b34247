//! Lists what a submission holds, without its clutter, and tells what each file is.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::build::{LANGUAGES, Language};
use crate::limits::MB;
use crate::text::fold;

/// The file that marks a results folder, which is never a student's work.
pub const RESULTS_MARK: &str = ".gradekit-results";

const MAX_FILES: usize = 10_000;
const MAX_MB: u64 = 256;
const MAX_DEPTH: usize = 32;

const HEADERS: &str = "h hh hpp hxx tpp ipp inl";
const PRODUCTS: &str = "o obj class pyc gch pch d rlib rmeta pdb";
const ARCHIVES: &str = "zip tar gz tgz bz2 xz 7z rar";
const FOREIGN: &str = "go hs rb php pl ml scala kt cs lisp ts swift zig nim jl lua r m f90 pas adb \
                       erl ex exs clj rkt scm dart vb fs asm s cob ipynb jar exe";
const DOCUMENTS: &str = "txt md rst tex html css svg csv tsv xls xlsx ods json xml yml yaml toml lock \
                         ini cfg log in out ans a dat bak";
const REPORTS: &str = "pdf doc docx odt rtf png jpg jpeg gif";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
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

impl Kind {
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

#[derive(Debug, Clone)]
pub struct File {
    /// Where it stands in the submission.
    pub path: PathBuf,
    /// Where to read it.
    pub origin: PathBuf,
    pub kind: Kind,
}

impl File {
    pub fn at(origin: &Path, path: PathBuf) -> Self {
        let path = PathBuf::from(path.to_string_lossy().into_owned());
        let kind = match fs::metadata(origin) {
            Ok(found) if found.is_dir() => Kind::Folder,
            Ok(found) if found.is_file() => Kind::of(&path, origin),
            _ => Kind::Document,
        };
        Self { path, origin: origin.to_owned(), kind }
    }

    /// A file of which only the name is known.
    pub fn named(path: PathBuf) -> Self {
        Self { kind: Kind::of(&path, "".as_ref()), path, origin: PathBuf::new() }
    }

    /// Its language, if it is a source.
    pub fn language(&self) -> Option<&'static Language> {
        if let Kind::Source(language) = self.kind { Some(language) } else { None }
    }

    /// Whether it is a source or a header.
    pub fn is_code(&self) -> bool {
        matches!(self.kind, Kind::Source(_) | Kind::Header)
    }

    /// In lower case.
    pub fn extension(&self) -> Option<String> {
        self.path.extension().map(|extension| fold(&extension.to_string_lossy()))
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
            || self.has_word(|word| ["gen", "generator", "setup"].contains(&&*fold(word)))
    }

    pub fn is_a_test(&self) -> bool {
        self.has_word(|word| {
            let is_joined =
                word.strip_prefix("Test").is_some_and(|it| it.starts_with(char::is_uppercase));
            is_joined
                || word.trim_end_matches('s').ends_with("Test")
                || ["test", "tests", "tester", "testing", "conftest"].contains(&&*fold(word))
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
    pub(super) fn student(&self) -> String {
        match self.kind {
            Kind::Folder => self.name().trim_end_matches(".git").to_owned(),
            Kind::Executable => self.name(),
            Kind::Archive => self.stem().trim_end_matches(".tar").to_owned(),
            _ => self.stem(),
        }
    }

    /// Which of two candidates counts, the lower first: sources come before a built program.
    pub fn rank(&self) -> u8 {
        match self.kind {
            Kind::Source(_) | Kind::BuildFile(_) | Kind::Folder => 0,
            Kind::Script => 1,
            Kind::Executable => 2,
            Kind::Foreign | Kind::Archive => 3,
            Kind::Header | Kind::Unknown => 4,
            Kind::Product | Kind::Document | Kind::Report | Kind::EmptyFolder => 5,
        }
    }

    /// Whether an entry of a class folder could be a student's work. A document could not.
    pub fn may_be_work(&self) -> bool {
        self.kind == Kind::Folder || self.kind.is_program()
    }

    /// Everything in a folder or file that is not a student's, such as the course's own program.
    pub fn list(path: &Path) -> Result<Vec<Self>, String> {
        Self::list_except(path, None)
    }

    pub fn list_except(path: &Path, except: Option<PathBuf>) -> Result<Vec<Self>, String> {
        list(
            &Self::at(path, path.file_name().unwrap_or_default().into()),
            &HashSet::from_iter(except),
        )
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

/// What a folder directly holds, less clutter and folders that hold only the course's files.
pub fn entries(folder: &Path, not_work: &HashSet<PathBuf>) -> io::Result<Vec<File>> {
    let holders: HashSet<&Path> = not_work.iter().flat_map(|path| path.ancestors()).collect();
    let mut entries = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let file = File::at(&entry.path(), entry.file_name().into());
        let is_courses = not_work.contains(&file.origin)
            || holders.contains(&*file.origin)
                && list(&file, not_work)
                    .is_ok_and(|rest| !rest.iter().any(|it| it.kind.is_program()));
        if !(is_courses
            || file.name().starts_with('.')
            || is_clutter(&file.origin, file.kind == Kind::Folder))
        {
            entries.push(file);
        }
    }
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(entries)
}

/// The files of one submission, or why it cannot be read.
pub fn list(entry: &File, not_work: &HashSet<PathBuf>) -> Result<Vec<File>, String> {
    let root = &entry.origin;
    let walk = WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(|found| {
        found.depth() == 0
            || !(not_work.contains(found.path())
                || is_clutter(found.path(), found.file_type().is_dir()))
    });
    let (mut files, mut bytes) = (Vec::new(), 0);
    for (seen, found) in walk.enumerate() {
        let found = found.map_err(|cause| format!("{cause}: check its permissions"))?;
        // A link counts as the file that it leads to, and only inside the submission.
        let origin = match found.path_is_symlink() {
            true => found.path().canonicalize().unwrap_or_default(),
            false => found.path().to_owned(),
        };
        let size = fs::metadata(&origin).ok().filter(fs::Metadata::is_file).map(|file| file.len());
        if let Some(size) = size.filter(|_| origin.starts_with(root) && !not_work.contains(&origin))
        {
            let inside = found.path().strip_prefix(root).ok().filter(|_| found.depth() > 0);
            files.push(File::at(&origin, inside.unwrap_or(&entry.path).to_owned()));
            bytes += size;
        }
        if found.file_type().is_dir()
            && found.path().read_dir().is_ok_and(|mut inside| inside.next().is_none())
        {
            let path = found.path().strip_prefix(root).unwrap_or(Path::new("")).to_owned();
            files.push(File { kind: Kind::EmptyFolder, ..File::at(&origin, path) });
        }
        if seen > MAX_FILES || bytes > MAX_MB * MB || found.depth() > MAX_DEPTH {
            return Err(format!(
                "it is past the limit of {MAX_FILES} files, {MAX_MB} MB or {MAX_DEPTH} nested \
                 folders: remove what the program does not need"
            ));
        }
    }
    Ok(files)
}

/// Folders of installed packages and of tools' leftovers, which their names give away.
pub const CLUTTER_FOLDERS: [&str; 8] = [
    "node_modules",
    "bower_components",
    "site-packages",
    "__pypackages__",
    "__pycache__",
    "__MACOSX",
    ".venv",
    ".gradle",
];
/// What a Python or Conda environment has at its top.
pub const ENVIRONMENT_MARKS: [&str; 2] = ["pyvenv.cfg", "conda-meta"];
/// The folders that such an environment is made of.
pub const ENVIRONMENT_FOLDERS: [&str; 12] = [
    "bin", "lib", "lib64", "include", "share", "etc", "ssl", "Scripts", "Lib", "Include",
    "Library", "DLLs",
];

/// What editors, archivers, package managers and earlier builds leave behind.
fn is_clutter(path: &Path, is_folder: bool) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if !is_folder {
        return name.starts_with("._")
            || [".DS_Store", "Thumbs.db", "CMakeCache.txt"].contains(&&*name);
    }
    let holds = |file: &str| path.join(file).exists();
    let is_beside = |file: &str| path.with_file_name(file).exists();
    // An environment or a build may have been made in the very folder that has the work.
    let is_generated = ENVIRONMENT_MARKS.into_iter().any(holds) || holds("CMakeCache.txt");
    name.starts_with('.')
        || name == "CMakeFiles"
        || CLUTTER_FOLDERS.contains(&&*name)
        || [RESULTS_MARK, crate::course::PUBLISHED_MARK, "CACHEDIR.TAG"].into_iter().any(holds)
        || is_generated && !holds_sources(path)
        || ENVIRONMENT_FOLDERS.contains(&&*name) && ENVIRONMENT_MARKS.into_iter().any(is_beside)
        || name == "target" && is_beside("Cargo.toml")
}

fn holds_sources(folder: &Path) -> bool {
    let mut files = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| File::at(&it.path(), it.file_name().into()));
    files.any(|file| file.is_code() || ["CMakeLists.txt", "src"].contains(&&*file.name()))
}
