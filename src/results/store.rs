//! Reads and writes the results folder. Writes are atomic, so no file is ever left half written.

use std::collections::HashSet;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{GradingInputsRecord, GradingResults, StudentFileNames, migrate};
use crate::input::{DRAFT, InputError};
use crate::listing::RESULTS_MARK;
use crate::sandbox::lock_with_retry;
use crate::text::file_name;

pub const RESULTS: &str = "results.json";
pub const GRADES: &str = "grades.csv";
pub const REPORT: &str = "report.html";
pub const CACHE: &str = "cache";
pub const FEEDBACK: &str = "feedback";
/// The subfolder for manual grading decisions. People wrote them, so grading never changes them.
pub(super) const DECISIONS: &str = "decisions";
const SNAPSHOTS: &str = "snapshots";
const SOURCES: &str = "sources";
/// The names of the files and folders that grading generates at the top of a results folder.
pub const OWN_NAMES: [&str; 8] =
    [RESULTS, GRADES, REPORT, FEEDBACK, SNAPSHOTS, SOURCES, CACHE, RESULTS_MARK];

/// An open results folder, locked so that no other gradekit process writes to it.
pub struct ResultsFolder {
    folder: PathBuf,
    /// The results that the previous grading run left in this folder.
    pub previous: Option<GradingResults>,
    /// The course, submissions and rosters that the previous grading run used.
    pub origin: GradingInputsRecord,
    pub file_names: StudentFileNames,
    /// A counter that gives each temporary file a unique name.
    temp_file_counter: AtomicU64,
    _lock: File,
}

impl ResultsFolder {
    /// Opens and locks a results folder, creating it if it does not exist.
    pub fn open(folder: &Path) -> Result<Self, InputError> {
        let error = |cause: &str, help: &str| Err(InputError::new(folder, cause, help));
        let lock = fs::create_dir_all(folder)
            .and_then(|()| File::open(folder))
            .map_err(|cause| unwritable(folder, cause))?;
        if !lock_with_retry(&lock) {
            return error(
                "another gradekit is writing here",
                "wait for it to end, or choose another folder with --out",
            );
        }
        let previous = Self::results_in(folder).ok();
        let is_marked = folder.join(RESULTS_MARK).exists();
        if previous.is_none() && is_marked && has_newer_format(folder) {
            return error(
                "contains the results of a newer gradekit",
                "upgrade gradekit, or choose another folder with --out",
            );
        }
        let in_the_way = OWN_NAMES.into_iter().find(|name| folder.join(name).exists());
        if let Some(name) = in_the_way.filter(|_| previous.is_none() && !is_marked) {
            return error(
                &format!("contains a {name} that gradekit did not write"),
                "move it, or choose another folder with --out",
            );
        }
        // Delete the temporary files of an interrupted run. They are all at the top of the folder.
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(DRAFT) {
                let _ = fs::remove_file(entry.path());
            }
        }
        let store = Self {
            folder: folder.to_owned(),
            origin: GradingInputsRecord::of_folder(folder, previous.as_ref()),
            previous,
            file_names: StudentFileNames::default(),
            temp_file_counter: AtomicU64::new(0),
            _lock: lock,
        };
        // Write the marker file only in a new folder. A folder that has results must stay
        // unchanged, because a later check may still reject this run.
        if !is_marked && store.previous.is_none() {
            store.save_inputs_record(&GradingInputsRecord::default())?;
        }
        Ok(store)
    }

    /// Returns the results folder for a path from the user, who may name either the folder or the
    /// `results.json` in it.
    pub fn folder_named(path: &Path) -> &Path {
        match path.parent().filter(|_| path.ends_with(RESULTS)) {
            Some(folder) if folder.as_os_str().is_empty() => Path::new("."),
            Some(folder) => folder,
            None => path,
        }
    }

    /// Reads `results.json` from a results folder, upgrading it if it is in an older format.
    pub fn results_in(folder: &Path) -> Result<GradingResults, InputError> {
        let path = if folder.ends_with(RESULTS) { folder.to_owned() } else { folder.join(RESULTS) };
        let bytes = fs::read(&path).map_err(|cause| {
            InputError::new(
                &path,
                format!("cannot be read: {cause}"),
                "give the results folder that `grade` wrote (the folder named by --out)",
            )
        })?;
        let damaged = |cause: &dyn Display| {
            InputError::new(&path, format!("is damaged: {cause}"), "grade the class again")
        };
        let results = match serde_json::from_slice::<GradingResults>(&bytes) {
            Ok(results) if results.version == GradingResults::VERSION => Ok(results),
            current => match version_in(&bytes) {
                Some(1) => serde_json::from_slice(&bytes).and_then(migrate::from_format_1),
                Some(version) if version > GradingResults::VERSION => {
                    let cause = "is from a newer gradekit";
                    return Err(InputError::new(&path, cause, "upgrade gradekit"));
                }
                _ => current,
            },
        };
        let results = results.map_err(|cause| damaged(&cause))?;
        if !results.fits_its_course() {
            return Err(damaged(&"a student's tests are not the course's"));
        }
        Ok(results)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Returns the path at which a results folder stores the student source file with this hash.
    pub fn source_in(folder: &Path, hash: &str) -> PathBuf {
        folder.join(SOURCES).join(file_name(hash))
    }

    pub fn write_source(&self, hash: &str, text: &[u8]) -> Result<(), InputError> {
        self.update(&Self::source_in(Path::new(""), hash), text)
    }

    /// Copies the output snapshots, source files and cache from another results folder into this
    /// one. `gradekit merge` calls this for each part of the class.
    pub fn copy_from(&self, folder: &Path, results: &GradingResults) -> Result<(), InputError> {
        let kept = student_file_paths(results, |student| self.file_names.folder(student));
        for name in kept.into_iter().filter(|name| !name.starts_with(FEEDBACK)) {
            let path = folder.join(&name);
            self.update(
                &name,
                &fs::read(&path).map_err(|cause| InputError::unreadable(&path, cause))?,
            )?;
        }
        for entry in folder.join(CACHE).read_dir().into_iter().flatten().flatten() {
            let name = Path::new(CACHE).join(entry.file_name());
            fs::read(entry.path()).map_or(Ok(()), |bytes| self.update(&name, &bytes))?;
        }
        Ok(())
    }

    /// Writes a file in the results folder, unless the file already has these contents.
    pub fn update(&self, name: &Path, bytes: &[u8]) -> Result<(), InputError> {
        match self.read(name) {
            Some(old) if old == bytes => Ok(()),
            _ => self.write(name, |out| out.write_all(bytes)),
        }
    }

    /// Saves the snapshot (the recorded program output) of a student's exercise, and returns its
    /// hash.
    pub fn write_snapshot(
        &self,
        student: &str,
        exercise: &str,
        text: &str,
    ) -> Result<String, InputError> {
        self.update(&snapshot_path(&self.file_names.folder(student), exercise), text.as_bytes())?;
        Ok(blake3::hash(text.as_bytes()).to_hex()[..32].to_owned())
    }

    pub fn write_feedback(&self, student: &str, page: &str) -> Result<(), InputError> {
        self.update(&Path::new(FEEDBACK).join(self.file_names.page(student)), page.as_bytes())
    }

    /// Writes `results.json`, and deletes the files of students and exercises that are no longer in
    /// it.
    pub fn finish(&self, results: &GradingResults) -> Result<(), InputError> {
        self.carry_over_snapshots(results)?;
        self.write(RESULTS.as_ref(), |out| {
            serde_json::to_writer_pretty(&mut *out, results)?;
            writeln!(out)
        })?;
        self.remove_stale_files(results);
        Ok(())
    }

    /// Copies students' output snapshots to their new folder after a file name collision. For
    /// example, the folder of `ana` gets a hash suffix when `Ana` joins, even if `ana` is not
    /// regraded.
    fn carry_over_snapshots(&self, results: &GradingResults) -> Result<(), InputError> {
        for submission in &results.submissions {
            let name = self.file_names.folder(&submission.student);
            let plain = file_name(&submission.student);
            for exercise in submission.exercises.iter().filter(|_| name != plain) {
                let path = snapshot_path(&name, &exercise.name);
                if !self.folder.join(&path).exists()
                    && let Some(text) = self.read(&snapshot_path(&plain, &exercise.name))
                {
                    self.update(&path, &text)?;
                }
            }
        }
        Ok(())
    }

    fn remove_stale_files(&self, results: &GradingResults) {
        let Some(previous) = &self.previous else { return };
        let current = student_file_paths(results, |student| self.file_names.folder(student));
        let mut stale = HashSet::new();
        for form in 0..2 {
            stale.extend(student_file_paths(previous, |student| {
                StudentFileNames::possible_folders(student)[form].clone()
            }));
        }
        stale.retain(|name| !current.contains(name) && self.folder.join(name).exists());
        if stale.is_empty() {
            return;
        }
        // On a case-insensitive file system, an old name can refer to a file that is still in use.
        // Compare inodes to avoid deleting such a file.
        let inode = |name: &PathBuf| Some(self.folder.join(name).metadata().ok()?.ino());
        let in_use: HashSet<Option<u64>> = current.iter().map(inode).collect();
        for name in stale.iter().filter(|name| !in_use.contains(&inode(name))) {
            let path = self.folder.join(name);
            if fs::remove_file(&path).is_ok() {
                let _ = fs::remove_dir(path.parent().unwrap_or(&path));
            }
        }
    }

    pub fn read(&self, name: &Path) -> Option<Vec<u8>> {
        let path = self.folder.join(name);
        path.is_file().then(|| fs::read(path).ok())?
    }

    /// Writes a file atomically: `fill` writes to a temporary file, which is then renamed.
    pub fn write(
        &self,
        name: &Path,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<(), InputError> {
        let path = self.folder.join(name);
        let temp_file =
            self.folder.join(format!("{DRAFT}{}", self.temp_file_counter.fetch_add(1, Relaxed)));
        let written = (|| {
            fs::create_dir_all(path.parent().unwrap_or(&self.folder))?;
            let mut out = BufWriter::new(File::create_new(&temp_file)?);
            fill(&mut out)?;
            out.flush()?;
            // Sync only the two files with the grades to disk. The others can be regenerated if
            // damaged.
            if [RESULTS, GRADES].iter().any(|essential| name == Path::new(essential)) {
                out.get_ref().sync_data()?;
            }
            fs::rename(&temp_file, &path)
        })();
        written.map_err(|cause| {
            let _ = fs::remove_file(&temp_file);
            unwritable(&path, cause)
        })
    }
}

fn has_newer_format(folder: &Path) -> bool {
    let bytes = fs::read(folder.join(RESULTS)).unwrap_or_default();
    version_in(&bytes).is_some_and(|version| version > GradingResults::VERSION)
}

/// Reads only the format version from a `results.json`, so it works for any version of the file.
fn version_in(json: &[u8]) -> Option<u32> {
    #[derive(serde::Deserialize)]
    struct FormatVersionField {
        version: u32,
    }
    serde_json::from_slice::<FormatVersionField>(json).ok().map(|key| key.version)
}

fn snapshot_path(students_folder: &str, exercise: &str) -> PathBuf {
    Path::new(SNAPSHOTS).join(students_folder).join(file_name(exercise) + ".txt")
}

/// Returns the paths of every student's feedback page, output snapshots and source files. `name_of`
/// maps a student's id to the name of their folder.
fn student_file_paths(
    results: &GradingResults,
    name_of: impl Fn(&str) -> String,
) -> HashSet<PathBuf> {
    let mut paths = HashSet::new();
    for submission in &results.submissions {
        let name = name_of(&submission.student);
        for exercise in &submission.exercises {
            paths.insert(snapshot_path(&name, &exercise.name));
            paths.extend(
                exercise.files.values().map(|hash| ResultsFolder::source_in(Path::new(""), hash)),
            );
        }
        paths.insert(Path::new(FEEDBACK).join(name + ".html"));
    }
    paths
}

fn unwritable(path: &Path, cause: io::Error) -> InputError {
    InputError::unwritable(path, cause, "choose a folder that you can write to with --out")
}
