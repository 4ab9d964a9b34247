//! What a results folder was graded from. The folder's mark keeps it, so that later commands know
//! whose results these are and which files are inputs.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{GradingResults, ResultsFolder};
use crate::course::Course;
use crate::input::{InputError, real_path};
use crate::intake::ClassSubmissions;
use crate::listing::RESULTS_MARK;

/// Paths are absolute here. In the mark they start from the results folder, so that they still
/// hold after the results are moved together with the course and the class.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GradingInputsRecord {
    pub title: String,
    /// Also those that `--exercise` left out.
    pub exercises: Vec<String>,
    /// The whole class, also where only a part of it was graded.
    pub students: BTreeSet<String>,
    /// `None` for the built-in course, and in the results of an older gradekit.
    pub course: Option<PathBuf>,
    pub course_files: BTreeSet<PathBuf>,
    /// The folders and files that `grade` was given.
    pub graded: BTreeSet<PathBuf>,
    /// The hash of what `grade` was given, if that is one file, such as an LMS's download.
    pub download: Option<String>,
    /// The files and folders that hold students' work.
    pub work: BTreeSet<PathBuf>,
    pub rosters: BTreeSet<PathBuf>,
}

impl GradingInputsRecord {
    pub fn new(
        course: &Course,
        class: &ClassSubmissions,
        graded: &Path,
        rosters: &[PathBuf],
    ) -> Self {
        let graded = real_path(graded);
        let mut rosters: BTreeSet<PathBuf> = rosters.iter().map(|it| real_path(it)).collect();
        let mut work = BTreeSet::new();
        for input in &class.inputs {
            if rosters.contains(input) || is_named_as_a_roster(input) {
                rosters.insert(input.clone());
            } else {
                work.insert(input.clone());
            }
        }
        let exercises = course.exercises.iter().chain(&course.set_aside);
        // A course may name its whole folder, which is also a usual place for results and exports.
        let own_paths = course.own_paths().into_iter().filter(|path| *path != course.root);
        Self {
            title: course.title.clone(),
            exercises: exercises.map(|exercise| exercise.name.clone()).collect(),
            students: class.students.iter().cloned().collect(),
            course: Some(course.root.clone()),
            course_files: own_paths.map(|path| real_path(&path)).collect(),
            download: hash_of_file(&graded),
            graded: [graded].into(),
            work,
            rosters,
        }
    }

    /// For the built-in course, whose folder is another on each run.
    pub fn without_course_folder(self) -> Self {
        Self { course: None, course_files: BTreeSet::new(), ..self }
    }

    /// What a results folder remembers. The mark of an older gradekit is plain text, and a CI
    /// system may drop hidden files; then the results tell what they can.
    pub fn of_folder(folder: &Path, results: Option<&GradingResults>) -> Self {
        let mark = fs::read(folder.join(RESULTS_MARK)).unwrap_or_default();
        let mut origin: Self = serde_json::from_slice(&mark).unwrap_or_default();
        let folder = real_path(folder);
        origin.change_paths(|path| absolute(path, &folder));
        let Some(results) = results else { return origin };
        // The results are the authority: an interrupted run may have left an earlier mark.
        origin.title.clone_from(&results.course.title);
        for exercise in &results.course.exercises {
            if !origin.exercises.contains(&exercise.name) {
                origin.exercises.push(exercise.name.clone());
            }
        }
        origin.students.extend(results.submissions.iter().map(|it| it.student.clone()));
        origin
    }

    /// Adds another part of the same class: a shard, or those who are not graded again.
    pub fn include(&mut self, other: &Self) {
        self.students.extend(other.students.iter().cloned());
        self.graded.extend(other.graded.iter().cloned());
        self.work.extend(other.work.iter().cloned());
        self.rosters.extend(other.rosters.iter().cloned());
    }

    fn change_paths(&mut self, change: impl Fn(&Path) -> PathBuf) {
        self.course = self.course.as_deref().map(&change);
        for paths in [&mut self.course_files, &mut self.graded, &mut self.work, &mut self.rosters] {
            *paths = paths.iter().map(|path| change(path)).collect();
        }
    }
}

impl ResultsFolder {
    /// Writes the folder's mark.
    pub fn remember(&self, origin: &GradingInputsRecord) -> Result<(), InputError> {
        let (folder, mut origin) = (real_path(self.folder()), origin.clone());
        origin.change_paths(|path| relative(path, &folder));
        self.write(RESULTS_MARK.as_ref(), |out| Ok(serde_json::to_writer_pretty(out, &origin)?))
    }
}

/// Whether a class folder's file of this name is read as its roster.
pub fn is_named_as_a_roster(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.eq_ignore_ascii_case("roster.csv") || name.eq_ignore_ascii_case("roster.xlsx")
}

fn hash_of_file(path: &Path) -> Option<String> {
    let file = path.is_file().then(|| fs::File::open(path))?.ok()?;
    Some(blake3::Hasher::new().update_reader(file).ok()?.finalize().to_hex().to_string())
}

/// The way from `folder` to `path`, as text that JSON can hold.
fn relative(path: &Path, folder: &Path) -> PathBuf {
    let mut way = PathBuf::new();
    for above in folder.ancestors() {
        if let Ok(rest) = path.strip_prefix(above) {
            way.extend(rest);
            break;
        }
        way.push("..");
    }
    way.to_string_lossy().into_owned().into()
}

fn absolute(way: &Path, folder: &Path) -> PathBuf {
    let mut path = folder.to_owned();
    for part in way {
        if part == ".." {
            path.pop();
        } else {
            path.push(part);
        }
    }
    path
}
