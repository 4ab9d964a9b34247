//! The results folder. A file in it is either whole or not there.

use std::collections::HashSet;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Results;
use crate::input::InputError;
use crate::intake::RESULTS_MARK;
use crate::sandbox::lock_soon;
use crate::text::file_name;

const RESULTS: &str = "results.json";
pub const GRADES: &str = "grades.csv";
pub const REPORT: &str = "report.html";
pub const FEEDBACK: &str = "feedback";
const SNAPSHOTS: &str = "snapshots";
const SOURCES: &str = "sources";
/// Starts the name of a file that is being written. All lie at the top, where the next run looks.
const DRAFT: &str = ".gradekit-draft-";

pub struct Store {
    folder: PathBuf,
    /// What the last run into this folder found.
    pub previous: Option<Results>,
    drafts: AtomicU64,
    _lock: File,
}

impl Store {
    /// Takes the folder for this run alone, making it if need be.
    pub fn open(folder: &Path) -> Result<Self, InputError> {
        let error = |cause: &str, help: &str| Err(InputError::new(folder, cause, help));
        let lock = fs::create_dir_all(folder)
            .and_then(|()| File::open(folder))
            .map_err(|cause| unwritable(folder, cause))?;
        if !lock_soon(&lock) {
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
        let in_the_way = [RESULTS, GRADES, REPORT, FEEDBACK, SNAPSHOTS, SOURCES]
            .into_iter()
            .find(|name| folder.join(name).exists());
        if let Some(name) = in_the_way.filter(|_| previous.is_none() && !is_marked) {
            return error(
                &format!("holds a {name} that gradekit did not write"),
                "move it, or choose another folder with --out",
            );
        }
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(DRAFT) {
                let _ = fs::remove_file(entry.path());
            }
        }
        let store =
            Self { folder: folder.to_owned(), previous, drafts: AtomicU64::new(0), _lock: lock };
        store.write(RESULTS_MARK.as_ref(), |out| {
            writeln!(out, "gradekit takes nothing in this folder for a student's work.")
        })?;
        Ok(store)
    }

    /// Reads the results that a run left in a folder.
    pub fn results_in(folder: &Path) -> Result<Results, InputError> {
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
        match serde_json::from_slice::<Results>(&bytes) {
            Ok(results) if results.version == Results::VERSION => match results.fits_its_course() {
                true => Ok(results),
                false => Err(damaged(&"a student's tests are not the course's")),
            },
            Err(cause) if !is_newer(folder) => Err(damaged(&cause)),
            _ => Err(InputError::new(&path, "is from a newer gradekit", "upgrade gradekit")),
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Where a results folder keeps the source with this hash.
    pub fn source_in(folder: &Path, hash: &str) -> PathBuf {
        folder.join(SOURCES).join(file_name(hash))
    }

    pub(super) fn write_source(&self, hash: &str, text: &[u8]) -> Result<(), InputError> {
        self.update(&Self::source_in(Path::new(""), hash), text)
    }

    /// Copies what a shard's folder holds for its students.
    pub fn copy_from(&self, folder: &Path, results: &Results) -> Result<(), InputError> {
        for name in kept_paths(results).filter(|name| !name.starts_with(FEEDBACK)) {
            let path = folder.join(&name);
            self.update(
                &name,
                &fs::read(&path).map_err(|cause| InputError::unreadable(&path, cause))?,
            )?;
        }
        for entry in folder.join(super::cache::FOLDER).read_dir().into_iter().flatten().flatten() {
            let name = Path::new(super::cache::FOLDER).join(entry.file_name());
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
    pub(super) fn write_snapshot(
        &self,
        student: &str,
        exercise: &str,
        text: &str,
    ) -> Result<String, InputError> {
        self.update(&snapshot_path(student, exercise), text.as_bytes())?;
        Ok(blake3::hash(text.as_bytes()).to_hex()[..32].to_owned())
    }

    /// Stores the results, and drops the files of whoever and whatever has gone.
    pub fn finish(&self, results: &Results) -> Result<(), InputError> {
        let current: HashSet<PathBuf> = kept_paths(results).collect();
        for stale in self.previous.iter().flat_map(kept_paths).filter(|it| !current.contains(it)) {
            let stale = self.folder.join(stale);
            let _ = fs::remove_file(&stale)
                .and_then(|()| fs::remove_dir(stale.parent().unwrap_or(&stale)));
        }
        self.write(RESULTS.as_ref(), |out| {
            serde_json::to_writer_pretty(&mut *out, results)?;
            writeln!(out)
        })
    }

    pub(super) fn read(&self, name: &Path) -> Option<Vec<u8>> {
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
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: u32,
    }
    let read = |file| serde_json::from_reader(BufReader::new(file)).ok();
    File::open(folder.join(RESULTS))
        .ok()
        .and_then(read)
        .is_some_and(|it: Versioned| it.version > Results::VERSION)
}

pub fn feedback_name(student: &str) -> String {
    file_name(student) + ".html"
}

fn snapshot_path(student: &str, exercise: &str) -> PathBuf {
    Path::new(SNAPSHOTS).join(file_name(student)).join(file_name(exercise) + ".txt")
}

/// Each student's page, snapshots and sources.
fn kept_paths(results: &Results) -> impl Iterator<Item = PathBuf> {
    results.submissions.iter().flat_map(|it| {
        let snapshots =
            it.exercises.iter().map(|exercise| snapshot_path(&it.student, &exercise.name));
        let hashes = it.exercises.iter().flat_map(|exercise| exercise.files.values());
        let sources = hashes.map(|hash| Store::source_in(Path::new(""), hash));
        snapshots.chain(sources).chain([Path::new(FEEDBACK).join(feedback_name(&it.student))])
    })
}

fn unwritable(path: &Path, cause: io::Error) -> InputError {
    InputError::unwritable(path, cause, "choose a folder that you can write to with --out")
}
