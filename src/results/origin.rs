//! Records which course, submissions and rosters a results folder was graded from. Later commands
//! read the record to avoid overwriting those inputs or another class's results.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{GradingResults, ResultsFolder};
use crate::course::Course;
use crate::input::{InputError, real_path};
use crate::intake::ClassSubmissions;
use crate::listing::RESULTS_MARK;

/// The inputs of a grading run, saved in the results folder's marker file `.gradekit-results`.
///
/// The paths are absolute in memory. In the file they are relative to the results folder, so they
/// stay valid if the results are moved together with the course and the submissions.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GradingInputsRecord {
    pub title: String,
    /// The names of all the course's exercises, including any that `--exercise` left out.
    pub exercises: Vec<String>,
    /// The ids of all students in the class, even if only some of them were graded.
    pub students: BTreeSet<String>,
    /// The course's folder. It is `None` for the built-in course, and for results written by an
    /// older version of gradekit.
    pub course: Option<PathBuf>,
    pub course_files: BTreeSet<PathBuf>,
    /// The folders and files that were passed to `gradekit grade` to be graded.
    pub graded: BTreeSet<PathBuf>,
    /// The hash of the graded input if it is a single file, such as a zip of submissions.
    pub download: Option<String>,
    /// The files and folders that contain students' work.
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
        let exercises = course.exercises.iter().chain(&course.ungraded_exercises);
        // Leave out the course's root folder, because results and exports are often written there.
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

    /// Clears the course's paths from the record. This is for the built-in course, which is
    /// unpacked into a different temporary folder on each run.
    pub fn without_course_folder(self) -> Self {
        Self { course: None, course_files: BTreeSet::new(), ..self }
    }

    /// Reads the record of a grading run's inputs from a results folder's marker file, and
    /// completes it from `results`. The marker file may be unusable: an older gradekit wrote plain
    /// text there, and a CI system may drop hidden files.
    pub fn of_folder(folder: &Path, results: Option<&GradingResults>) -> Self {
        let mark = fs::read(folder.join(RESULTS_MARK)).unwrap_or_default();
        let mut origin: Self = serde_json::from_slice(&mark).unwrap_or_default();
        let folder = real_path(folder);
        origin.change_paths(|path| absolute(path, &folder));
        let Some(results) = results else { return origin };
        // Trust the results over the marker file, which an interrupted run may have left out of
        // date.
        origin.title.clone_from(&results.course.title);
        for exercise in &results.course.exercises {
            if !origin.exercises.contains(&exercise.name) {
                origin.exercises.push(exercise.name.clone());
            }
        }
        origin.students.extend(results.submissions.iter().map(|it| it.student.clone()));
        origin
    }

    /// Adds the students and input paths from the record of another part of the same class.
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
    /// Saves the record of a grading run's inputs in the results folder's marker file.
    pub fn save_inputs_record(&self, origin: &GradingInputsRecord) -> Result<(), InputError> {
        let (folder, mut origin) = (real_path(self.folder()), origin.clone());
        origin.change_paths(|path| relative(path, &folder));
        self.write(RESULTS_MARK.as_ref(), |out| Ok(serde_json::to_writer_pretty(out, &origin)?))
    }
}

/// Returns whether the file is called `roster.csv` or `roster.xlsx`. In a folder of submissions,
/// such a file is read as the class roster.
pub fn is_named_as_a_roster(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.eq_ignore_ascii_case("roster.csv") || name.eq_ignore_ascii_case("roster.xlsx")
}

fn hash_of_file(path: &Path) -> Option<String> {
    let file = path.is_file().then(|| fs::File::open(path))?.ok()?;
    Some(blake3::Hasher::new().update_reader(file).ok()?.finalize().to_hex().to_string())
}

/// Returns `path` relative to `folder`. Invalid UTF-8 is replaced, so that JSON can store the path.
fn relative(path: &Path, folder: &Path) -> PathBuf {
    let mut relative_path = PathBuf::new();
    for ancestor in folder.ancestors() {
        if let Ok(rest) = path.strip_prefix(ancestor) {
            relative_path.extend(rest);
            break;
        }
        relative_path.push("..");
    }
    relative_path.to_string_lossy().into_owned().into()
}

fn absolute(relative_path: &Path, folder: &Path) -> PathBuf {
    let mut path = folder.to_owned();
    for part in relative_path {
        if part == ".." {
            path.pop();
        } else {
            path.push(part);
        }
    }
    path
}
