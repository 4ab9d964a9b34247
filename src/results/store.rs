//! The results folder. A file in it is either whole or not there.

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
/// The folder of markers' decisions. People wrote them, so grading never changes or removes them.
pub(super) const DECISIONS: &str = "decisions";
const SNAPSHOTS: &str = "snapshots";
const SOURCES: &str = "sources";
/// All that gradekit writes at the top of a results folder.
pub const OWN_NAMES: [&str; 8] =
    [RESULTS, GRADES, REPORT, FEEDBACK, SNAPSHOTS, SOURCES, CACHE, RESULTS_MARK];

pub struct ResultsFolder {
    folder: PathBuf,
    /// What the last run into this folder found.
    pub previous: Option<GradingResults>,
    /// What that run was graded from.
    pub origin: GradingInputsRecord,
    pub file_names: StudentFileNames,
    drafts: AtomicU64,
    _lock: File,
}

impl ResultsFolder {
    /// Takes the folder for this run alone, making it if need be.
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
        if previous.is_none() && is_marked && is_newer(folder) {
            return error(
                "holds the results of a newer gradekit",
                "upgrade gradekit, or choose another folder with --out",
            );
        }
        let in_the_way = OWN_NAMES.into_iter().find(|name| folder.join(name).exists());
        if let Some(name) = in_the_way.filter(|_| previous.is_none() && !is_marked) {
            return error(
                &format!("holds a {name} that gradekit did not write"),
                "move it, or choose another folder with --out",
            );
        }
        // Every draft lies at the top, so this finds all that an interrupted run left.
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
            drafts: AtomicU64::new(0),
            _lock: lock,
        };
        // Only a new folder is marked now. One with results must not change if the run is refused.
        if !is_marked && store.previous.is_none() {
            store.remember(&GradingInputsRecord::default())?;
        }
        Ok(store)
    }

    /// The results folder that a user names, by itself or by its `results.json`.
    pub fn folder_named(path: &Path) -> &Path {
        match path.parent().filter(|_| path.ends_with(RESULTS)) {
            Some(folder) if folder.as_os_str().is_empty() => Path::new("."),
            Some(folder) => folder,
            None => path,
        }
    }

    /// Reads the results that a run left in a folder.
    pub fn results_in(folder: &Path) -> Result<GradingResults, InputError> {
        let path = if folder.ends_with(RESULTS) { folder.to_owned() } else { folder.join(RESULTS) };
        let bytes = fs::read(&path).map_err(|cause| {
            InputError::new(
                &path,
                format!("cannot be read: {cause}"),
                "give the folder that `grade` wrote, its --out",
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

    /// Where a results folder keeps the source with this hash.
    pub fn source_in(folder: &Path, hash: &str) -> PathBuf {
        folder.join(SOURCES).join(file_name(hash))
    }

    pub fn write_source(&self, hash: &str, text: &[u8]) -> Result<(), InputError> {
        self.update(&Self::source_in(Path::new(""), hash), text)
    }

    /// Copies what a shard's folder holds for its students.
    pub fn copy_from(&self, folder: &Path, results: &GradingResults) -> Result<(), InputError> {
        let kept = kept_paths(results, |student| self.file_names.folder(student));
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

    /// Writes a file unless it is that already.
    pub fn update(&self, name: &Path, bytes: &[u8]) -> Result<(), InputError> {
        match self.read(name) {
            Some(old) if old == bytes => Ok(()),
            _ => self.write(name, |out| out.write_all(bytes)),
        }
    }

    /// Stores a snapshot and gives its hash.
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

    /// Stores the results, and drops the files of whoever and whatever has gone.
    pub fn finish(&self, results: &GradingResults) -> Result<(), InputError> {
        self.carry_over_snapshots(results)?;
        self.write(RESULTS.as_ref(), |out| {
            serde_json::to_writer_pretty(&mut *out, results)?;
            writeln!(out)
        })?;
        self.remove_stale_files(results);
        Ok(())
    }

    /// When `Ana` joins the class, the snapshots of `ana` get another name, graded again or not.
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
        let current = kept_paths(results, |student| self.file_names.folder(student));
        let mut stale = HashSet::new();
        for form in 0..2 {
            stale.extend(kept_paths(previous, |student| {
                StudentFileNames::possible(student)[form].clone()
            }));
        }
        stale.retain(|name| !current.contains(name) && self.folder.join(name).exists());
        if stale.is_empty() {
            return;
        }
        // On a disk that ignores letter case, an old name can lead to a current file.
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

    pub fn write(
        &self,
        name: &Path,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<(), InputError> {
        let path = self.folder.join(name);
        let draft = self.folder.join(format!("{DRAFT}{}", self.drafts.fetch_add(1, Relaxed)));
        let written = (|| {
            fs::create_dir_all(path.parent().unwrap_or(&self.folder))?;
            let mut out = BufWriter::new(File::create_new(&draft)?);
            fill(&mut out)?;
            out.flush()?;
            // Everything else can be told from damage, and made again.
            if [RESULTS, GRADES].iter().any(|lasting| name == Path::new(lasting)) {
                out.get_ref().sync_data()?;
            }
            fs::rename(&draft, &path)
        })();
        written.map_err(|cause| {
            let _ = fs::remove_file(&draft);
            unwritable(&path, cause)
        })
    }
}

fn is_newer(folder: &Path) -> bool {
    let bytes = fs::read(folder.join(RESULTS)).unwrap_or_default();
    version_in(&bytes).is_some_and(|version| version > GradingResults::VERSION)
}

/// Returns the format version of a `results.json`, whatever else the file holds.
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

/// Each student's page, snapshots and sources. `name_of` gives the name of a student's folder.
fn kept_paths(results: &GradingResults, name_of: impl Fn(&str) -> String) -> HashSet<PathBuf> {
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
