//! Prevents a grading run from overwriting the results of a different course, class or shard.

use std::collections::HashSet;
use std::path::Path;

use super::store::{GRADES, RESULTS};
use super::{GradingInputsRecord, GradingResults, ResultsFolder};
use crate::course::TESTS_FILE;
use crate::input::InputError;
use crate::intake::{ClassSubmissions, StudentSelection, StudentShardSelector};
use crate::text::{list, normalize_name};

const KEEP_RESULTS_HELP: &str =
    "give another --out; or rename this folder, to keep its results apart";

impl ResultsFolder {
    /// Fails if `gradekit grade` would overwrite unrelated results in this folder by grading the
    /// selected students.
    pub fn check_before_grading(
        &self,
        new: &GradingInputsRecord,
        class: &ClassSubmissions,
        selection: &StudentSelection,
    ) -> Result<(), InputError> {
        if !self.has_results() {
            return Ok(());
        }
        self.check_same_course(new)?;
        let Some(previous) = &self.previous else {
            let is_everyone = matches!(selection, StudentSelection::Everyone) && !class.is_single;
            if is_everyone || self.origin.students == new.students && new.students.len() == 1 {
                return self.check_same_class(new, &[]);
            }
            return Err(self.unreadable_results());
        };
        if class.is_single && previous.submissions.len() > 1 {
            let help = "give another --out, or grade the class with --student ID";
            return Err(self.refusal("contains the results of a whole class", help));
        }
        match selection {
            // Regrading selected students loses nothing, because the others keep their results.
            StudentSelection::Students(_) => return Ok(()),
            StudentSelection::Shard(shard) => self.check_shard(previous, *shard)?,
            StudentSelection::Everyone => {}
        }
        let missing = class.submissions.iter().filter(|submission| submission.works.is_empty());
        self.check_same_class(new, &missing.map(|it| &it.student).collect::<Vec<_>>())
    }

    /// Fails if `gradekit merge` would overwrite unrelated results in this folder.
    pub fn check_before_merging(
        &self,
        new: &GradingInputsRecord,
        results: &GradingResults,
    ) -> Result<(), InputError> {
        if !self.has_results() {
            return Ok(());
        }
        if self.previous.as_ref().is_some_and(|previous| previous.shard.is_some()) {
            return Err(self.refusal("contains a shard", "give another --out"));
        }
        self.check_same_course(new)?;
        let missing = results.submissions.iter().filter(|it| it.exercises.is_empty());
        self.check_same_class(new, &missing.map(|it| &it.student).collect::<Vec<_>>())
    }

    /// Returns whether the folder contains results. It has none if its first run was interrupted.
    fn has_results(&self) -> bool {
        [RESULTS, GRADES].iter().any(|name| self.folder().join(name).exists())
    }

    fn refusal(&self, cause: &str, help: &str) -> InputError {
        InputError::new(self.folder(), cause, help)
    }

    fn unreadable_results(&self) -> InputError {
        let path = self.folder().join(RESULTS);
        let state = if path.exists() { "damaged" } else { "missing" };
        let cause = format!("is {state}, so the other students' grades would be lost");
        let help =
            "grade the whole class once, without --student or --shard; or give another --out";
        InputError::new(&path, cause, help)
    }

    fn check_same_course(&self, new: &GradingInputsRecord) -> Result<(), InputError> {
        let old = &self.origin;
        if old.exercises.is_empty() {
            return Ok(());
        }
        let is_kept = |name: &String| {
            new.exercises.iter().any(|it| normalize_name(it) == normalize_name(name))
        };
        // If the previous course folder still exists elsewhere, it is a different course. If it no
        // longer exists, assume that the course was moved.
        let other_folder = old.course.as_deref().filter(|folder| is_other_course(folder, new));
        let which = if has_title(old)
            && has_title(new)
            && normalize_name(&old.title) != normalize_name(&new.title)
        {
            format!("\"{}\"", old.title)
        } else if !old.exercises.iter().any(is_kept) {
            format!("\"{}\", which is about {}", old.title, list(&old.exercises))
        } else if let Some(folder) = other_folder {
            format!("the one in {}", folder.display())
        } else {
            return Ok(());
        };
        Err(self.refusal(
            &format!("contains the results of another course, {which}"),
            KEEP_RESULTS_HELP,
        ))
    }

    /// Fails if the folder's results are for a different class than the one being graded. The
    /// students in `missing` handed in nothing. They are ignored because two classes may share one
    /// roster.
    fn check_same_class(
        &self,
        new: &GradingInputsRecord,
        missing: &[&String],
    ) -> Result<(), InputError> {
        let old = self.names_of_students_with_work();
        let handed_in = new.students.iter().filter(|student| !missing.contains(student));
        let handed_in: HashSet<String> = handed_in.map(|student| normalize_name(student)).collect();
        let shares_a_student =
            old.iter().flatten().any(|name| handed_in.contains(&normalize_name(name)));
        if old.len() < 2 || shares_a_student || is_same_work(&self.origin, new) {
            return Ok(());
        }
        let students = list(old.iter().map(|names| names[0]));
        Err(self.refusal(
            &format!("contains the results of another class: {students}"),
            KEEP_RESULTS_HELP,
        ))
    }

    /// Returns the id and other names of each student who has work in the folder's existing
    /// results.
    fn names_of_students_with_work(&self) -> Vec<Vec<&str>> {
        let Some(previous) = &self.previous else {
            return self.origin.students.iter().map(|student| vec![student.as_str()]).collect();
        };
        let with_work = previous.submissions.iter().filter(|it| !it.exercises.is_empty());
        with_work.map(|submission| submission.names()).collect()
    }

    fn check_shard(
        &self,
        previous: &GradingResults,
        shard: StudentShardSelector,
    ) -> Result<(), InputError> {
        let cause = match previous.shard.as_ref().map(|stamp| stamp.shard) {
            Some(old) if old.count == shard.count && old != shard => {
                format!("contains shard {old}")
            }
            None if previous.submissions.len() > 1 => {
                "contains the results of a whole class".into()
            }
            _ => return Ok(()),
        };
        let help = format!("give each shard its own folder, such as --out shards/{}", shard.number);
        Err(self.refusal(&cause, &help))
    }
}

/// Returns whether two runs graded the same submissions, even if a roster changed the student ids.
/// Archives are compared by hash, because two classes' downloads can have the same file name.
fn is_same_work(old: &GradingInputsRecord, new: &GradingInputsRecord) -> bool {
    match &new.download {
        Some(_) => old.download == new.download,
        None => !old.work.is_disjoint(&new.work),
    }
}

fn is_other_course(folder: &Path, new: &GradingInputsRecord) -> bool {
    folder.join(TESTS_FILE).is_file() && folder.canonicalize().ok() != new.course
}

/// Returns whether the course has an explicit title. The default title is a list of the exercise
/// names, which changes as the course is edited and so cannot identify it.
fn has_title(origin: &GradingInputsRecord) -> bool {
    !origin.exercises.iter().all(|name| origin.title.split(", ").any(|word| word == name))
}
