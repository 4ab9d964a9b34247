//! Reads `DO_NOT_MODIFY.TXT`, which lists the files of a CMake assignment that students must not
//! change.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use bstr::ByteSlice;
use md5::{Digest, Md5};

use crate::input::{InputError, TextFile};
use crate::text::unix_line_ends;

pub const LIST_FILE: &str = "DO_NOT_MODIFY.TXT";

/// An assignment that is a CMake project, with the list of files that students must not change.
#[derive(Debug, Clone)]
pub struct CmakeAssignment {
    root: PathBuf,
    /// Maps the relative path of each protected file to its MD5 checksum, if `DO_NOT_MODIFY.TXT`
    /// lists one.
    files: BTreeMap<PathBuf, Option<String>>,
    /// The folders whose `.a` files are expected outputs, and so are kept out of builds.
    answers: BTreeSet<PathBuf>,
    /// The results of CMake's compiler checks on the instructor's project, saved so that students'
    /// builds can skip the checks. Each entry is a path in the build folder and that file's
    /// contents.
    pub probes: Vec<(PathBuf, String)>,
}

impl CmakeAssignment {
    pub(super) fn read(root: &Path) -> Result<Self, InputError> {
        let mut protected = Self {
            root: root.to_owned(),
            files: BTreeMap::new(),
            answers: BTreeSet::new(),
            probes: Vec::new(),
        };
        let path = root.join(LIST_FILE);
        if !path.exists() {
            let help = "list the instructor's files in it, so that a student's copies are not \
                        used: md5sum CMakeLists.txt test_*.cpp > DO_NOT_MODIFY.TXT";
            return Err(InputError::new(&path, "is missing from this CMake lab", help));
        }
        let list = TextFile::read(&path)?;
        for (index, line) in list.text.lines().enumerate() {
            if line.trim().is_empty() || line.starts_with('#') {
                continue;
            }
            let error = |cause: &str, help| list.error(list.line_span(index + 1), cause, help);
            let (sum, file) = parse_md5sum_line(line).ok_or_else(|| {
                let help = "each line is an MD5 sum and a path in the lab, as md5sum prints them";
                error("this is not a line of md5sum's output", help)
            })?;
            if !root.join(&file).is_file() {
                return Err(error(
                    "the lab has no such file",
                    "restore the file, or remove this line",
                ));
            }
            protected.files.insert(file, Some(sum));
        }
        protected.add("CMakeLists.txt".into());
        Ok(protected)
    }

    /// Marks a file as one that students must not change, even if `DO_NOT_MODIFY.TXT` does not list
    /// it.
    pub(super) fn add(&mut self, file: PathBuf) {
        self.files.entry(file).or_default();
    }

    /// Keeps the expected outputs (`.a` files) in `folder` out of every build, so that a student's
    /// program cannot read them.
    pub(super) fn hide_answers_in(&mut self, folder: &Path) {
        self.answers.insert(folder.to_owned());
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.files.keys().map(|file| self.root.join(file))
    }

    /// Returns the folder of the instructor's CMake project.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Returns the relative paths of the instructor's files that are copied into each student's
    /// build.
    pub fn provided(&self) -> impl Iterator<Item = &Path> {
        let is_answer = |file: &Path| {
            file.extension().is_some_and(|extension| extension == "a")
                && file.parent().is_some_and(|folder| self.answers.contains(folder))
        };
        self.files.keys().map(PathBuf::as_path).filter(move |file| !is_answer(file))
    }

    pub fn contains(&self, file: &Path) -> bool {
        self.files.contains_key(file)
    }

    /// Whether a student changed a protected file: their copy matches neither the listed checksum
    /// nor the instructor's copy. Line endings are ignored.
    pub fn is_changed(&self, file: &Path, copy: Vec<u8>) -> bool {
        let matches_course_copy = || {
            fs::read(self.root.join(file))
                .is_ok_and(|own| unix_line_ends(own) == unix_line_ends(copy.clone()))
        };
        self.fails_checksum(file, &copy) && !matches_course_copy()
    }

    /// Returns the protected files in the project's own folder that do not match their checksums.
    /// This is for a student who works directly in that folder.
    pub fn changed_in_place(&self) -> Vec<PathBuf> {
        let is_changed = |file: &&PathBuf| {
            fs::read(self.root.join(file)).is_ok_and(|own| self.fails_checksum(file, &own))
        };
        self.files.keys().filter(is_changed).cloned().collect()
    }

    fn fails_checksum(&self, file: &Path, contents: &[u8]) -> bool {
        let Some(Some(sum)) = self.files.get(file) else { return false };
        let has_checksum = |bytes: &[u8]| {
            Md5::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect::<String>() == *sum
        };
        let unix = || unix_line_ends(contents.to_vec());
        !(has_checksum(contents)
            || has_checksum(&unix())
            || has_checksum(&unix().replace(b"\n", b"\r\n")))
    }
}

/// Parses one line of `md5sum` output into a checksum and a relative path.
fn parse_md5sum_line(line: &str) -> Option<(String, PathBuf)> {
    let (sum, name) = line.trim().split_once([' ', '\t'])?;
    let name = name.trim_start_matches([' ', '*']).replace('\\', "/");
    let parts = Path::new(&name).components().filter(|part| *part != Component::CurDir);
    let inside = parts.clone().all(|part| matches!(part, Component::Normal(_)));
    let is_sum = sum.len() == 32 && sum.bytes().all(|byte| byte.is_ascii_hexdigit());
    (inside && is_sum).then(|| (sum.to_lowercase(), parts.collect()))
}
