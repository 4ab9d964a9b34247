//! Lists the files in a folder, without the clutter that editors and builds leave there.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use crate::languages::{File, FileKind, LANGUAGES};
use crate::limits::MB;

/// The subfolder of a published course that holds everything except its JSON files.
/// It keeps those files apart from the exercise folders that `gradekit start` creates.
pub const HANDOUT_FILES: &str = "course-files";
/// The name of the marker file in a published course's folder.
/// A folder with this file is never treated as a student's work.
pub const PUBLISHED_MARK: &str = ".gradekit-course";
/// The name of the marker file in a results folder.
/// A folder with this file is never treated as a student's work.
pub const RESULTS_MARK: &str = ".gradekit-results";

const MAX_FILES: usize = 10_000;
const MAX_MB: u64 = 256;
const MAX_DEPTH: usize = 32;

impl File {
    /// Lists the files at `path`, without clutter such as build output.
    /// Unlike the listing of a submission, it does not exclude the course's own files.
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

/// Lists a folder's direct children. It skips hidden entries, clutter such as build output, the
/// course's own files, and folders whose only programs are the course's.
pub fn entries(folder: &Path, not_work: &HashSet<PathBuf>) -> io::Result<Vec<File>> {
    let parents_of_course_files: HashSet<&Path> =
        not_work.iter().flat_map(|path| path.ancestors()).collect();
    let mut entries = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let file = File::at(&entry.path(), entry.file_name().into());
        let belongs_to_course = not_work.contains(&file.origin)
            || parents_of_course_files.contains(&*file.origin)
                && list(&file, not_work)
                    .is_ok_and(|rest| !rest.iter().any(|it| it.kind.is_program()));
        if !(belongs_to_course
            || file.name().starts_with('.')
            || is_clutter(&file.origin, file.kind == FileKind::Folder))
        {
            entries.push(file);
        }
    }
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(entries)
}

/// Lists the files of one submission recursively. An error says why the submission cannot be read.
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
        // A symlink is listed as its target, but only if the target is a file inside the
        // submission.
        let origin = if found.path_is_symlink() {
            found.path().canonicalize().unwrap_or_default()
        } else {
            found.path().to_owned()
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
            files.push(File { kind: FileKind::EmptyFolder, ..File::at(&origin, path) });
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

/// The names of folders that hold installed packages or files left by tools, and never a student's
/// work.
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
/// The file or folder names that mark their parent folder as a Python or Conda environment.
pub const ENVIRONMENT_MARKS: [&str; 2] = ["pyvenv.cfg", "conda-meta"];
/// The standard subfolders of a Python or Conda environment.
pub const ENVIRONMENT_FOLDERS: [&str; 12] = [
    "bin", "lib", "lib64", "include", "share", "etc", "ssl", "Scripts", "Lib", "Include",
    "Library", "DLLs",
];

/// Returns whether a path was left behind by an editor, an archiver, a package manager or a build.
fn is_clutter(path: &Path, is_folder: bool) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if !is_folder {
        return name.starts_with("._")
            || [".DS_Store", "Thumbs.db", "CMakeCache.txt"].contains(&&*name);
    }
    let holds = |file: &str| path.join(file).exists();
    let is_beside = |file: &str| path.with_file_name(file).exists();
    // A Python environment or a CMake build may have been created in the student's source folder.
    // So a generated folder is skipped only if it has no sources.
    let is_generated = ENVIRONMENT_MARKS.into_iter().any(holds) || holds("CMakeCache.txt");
    name.starts_with('.')
        || name == "CMakeFiles"
        || CLUTTER_FOLDERS.contains(&&*name)
        || [RESULTS_MARK, PUBLISHED_MARK, "CACHEDIR.TAG"].into_iter().any(holds)
        || is_generated && !holds_sources(path)
        || ENVIRONMENT_FOLDERS.contains(&&*name) && ENVIRONMENT_MARKS.into_iter().any(is_beside)
        || LANGUAGES.iter().any(|language| (language.is_build_output)(path))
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
