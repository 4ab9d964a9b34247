//! Refuses a run that would replace other results than its own earlier ones.

use std::collections::HashSet;
use std::path::Path;

use super::store::{GRADES, RESULTS};
use super::{GradingInputsRecord, GradingResults, ResultsFolder};
use crate::course::TESTS_FILE;
use crate::input::InputError;
use crate::intake::{ClassShard, ClassSubmissions, StudentSelection};
use crate::text::{list, normalize_name};

const KEEP_THEM: &str = "give another --out; or rename this folder, to keep its results apart";

impl ResultsFolder {
    /// For `grade`, which is about to write this part of a class.
    pub fn check_grading(
        &self,
        new: &GradingInputsRecord,
        class: &ClassSubmissions,
        part: &StudentSelection,
    ) -> Result<(), InputError> {
        if !self.has_results() {
            return Ok(());
        }
        self.check_same_course(new)?;
        let Some(previous) = &self.previous else {
            let is_everyone = matches!(part, StudentSelection::Everyone) && !class.is_single;
            if is_everyone || self.origin.students == new.students && new.students.len() == 1 {
                return self.check_same_class(new, &[]);
            }
            return Err(self.unreadable_results());
        };
        if class.is_single && previous.submissions.len() > 1 {
            let help = "give another --out, or grade the class with --student ID";
            return Err(self.refusal("holds the results of a whole class", help));
        }
        match part {
            // The others' results are kept.
            StudentSelection::Students(_) => return Ok(()),
            StudentSelection::Shard(shard) => self.check_shard(previous, *shard)?,
            StudentSelection::Everyone => {}
        }
        let missing = class.submissions.iter().filter(|submission| submission.works.is_empty());
        self.check_same_class(new, &missing.map(|it| &it.student).collect::<Vec<_>>())
    }

    /// For `merge`, which is about to write these results.
    pub fn check_merging(
        &self,
        new: &GradingInputsRecord,
        results: &GradingResults,
    ) -> Result<(), InputError> {
        if !self.has_results() {
            return Ok(());
        }
        if self.previous.as_ref().is_some_and(|previous| previous.shard.is_some()) {
            return Err(self.refusal("holds a shard", "give another --out"));
        }
        self.check_same_course(new)?;
        let missing = results.submissions.iter().filter(|it| it.exercises.is_empty());
        self.check_same_class(new, &missing.map(|it| &it.student).collect::<Vec<_>>())
    }

    /// A first run that was interrupted leaves none.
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
        // A course folder that is gone was moved. One that is still there is a course of its own.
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
        Err(self.refusal(&format!("holds the results of another course, {which}"), KEEP_THEM))
    }

    /// `missing` are those of the new class who handed in nothing. Two groups may share a roster.
    fn check_same_class(
        &self,
        new: &GradingInputsRecord,
        missing: &[&String],
    ) -> Result<(), InputError> {
        let old = self.those_who_handed_in();
        let handed_in = new.students.iter().filter(|student| !missing.contains(student));
        let handed_in: HashSet<String> = handed_in.map(|student| normalize_name(student)).collect();
        let shares_a_student =
            old.iter().flatten().any(|name| handed_in.contains(&normalize_name(name)));
        if old.len() < 2 || shares_a_student || is_same_work(&self.origin, new) {
            return Ok(());
        }
        let students = list(old.iter().map(|names| names[0]));
        Err(self.refusal(&format!("holds the results of another class: {students}"), KEEP_THEM))
    }

    /// Each one's id and other names.
    fn those_who_handed_in(&self) -> Vec<Vec<&str>> {
        let Some(previous) = &self.previous else {
            return self.origin.students.iter().map(|student| vec![student.as_str()]).collect();
        };
        let with_work = previous.submissions.iter().filter(|it| !it.exercises.is_empty());
        with_work.map(|submission| submission.names()).collect()
    }

    fn check_shard(&self, previous: &GradingResults, shard: ClassShard) -> Result<(), InputError> {
        let cause = match previous.shard.as_ref().map(|stamp| stamp.shard) {
            Some(old) if old.count == shard.count && old != shard => format!("holds shard {old}"),
            None if previous.submissions.len() > 1 => "holds the results of a whole class".into(),
            _ => return Ok(()),
        };
        let help = format!("give each shard its own folder, such as --out shards/{}", shard.number);
        Err(self.refusal(&cause, &help))
    }
}

/// A roster can give the same work other ids. Two classes' downloads can have the same name.
fn is_same_work(old: &GradingInputsRecord, new: &GradingInputsRecord) -> bool {
    match &new.download {
        Some(_) => old.download == new.download,
        None => !old.work.is_disjoint(&new.work),
    }
}

fn is_other_course(folder: &Path, new: &GradingInputsRecord) -> bool {
    folder.join(TESTS_FILE).is_file() && folder.canonicalize().ok() != new.course
}

/// A course without a `title` is called by its exercises, and that name changes as it is edited.
fn has_title(origin: &GradingInputsRecord) -> bool {
    !origin.exercises.iter().all(|name| origin.title.split(", ").any(|part| part == name))
}
