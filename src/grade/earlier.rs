//! Reads the results of the term's earlier assignments, to count the free late days already used.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::read_scored;
use crate::course::Course;
use crate::input::{InputError, real_path};
use crate::intake::{EarlierAssignment, StudentIdentity, StudentLateDayRecord};
use crate::results::{GradingResults, ResultsFolder, SubmissionResult};
use crate::text::count;

/// The fields that distinguish one assignment from another. Deadlines are included because the
/// title and exercise names may be the same every week.
struct AssignmentIdentity {
    title: String,
    exercises: BTreeSet<String>,
    deadlines: BTreeSet<String>,
    /// The number of `--earlier` assignments that this assignment was graded with. It gives the
    /// assignment's position in the term.
    earlier_results: usize,
}

impl AssignmentIdentity {
    fn of_course(course: &Course) -> Self {
        Self {
            title: course.title.clone(),
            exercises: course.exercises.iter().map(|it| it.name.clone()).collect(),
            deadlines: course.deadlines.all().map(|due| course.deadlines.shown(due)).collect(),
            earlier_results: 0,
        }
    }

    fn of_results(results: &GradingResults) -> Self {
        let graded = results.submissions.iter().flat_map(|it| &it.exercises);
        Self {
            earlier_results: results.course.late.earlier_results,
            title: results.course.title.clone(),
            exercises: results.course.exercises.iter().map(|it| it.name.clone()).collect(),
            deadlines: graded
                .filter(|it| !it.is_extended)
                .filter_map(|it| it.due.clone())
                .collect(),
        }
    }

    fn is_same_as(&self, other: &Self) -> bool {
        (&self.title, &self.exercises) == (&other.title, &other.exercises)
            && !self.deadlines.is_disjoint(&other.deadlines)
    }
}

/// Reads the results of earlier assignments from the `--earlier` folders, given in any order. `out`
/// is the current assignment's results folder, which must not be one of them.
pub fn read_earlier(
    folders: &[PathBuf],
    course: &Course,
    out: &Path,
) -> Result<Vec<EarlierAssignment>, InputError> {
    let mut folders: Vec<&Path> =
        folders.iter().map(|it| ResultsFolder::folder_named(it)).collect();
    folders.sort_by_key(|folder| real_path(folder));
    folders.dedup_by_key(|folder| real_path(folder));
    let this = AssignmentIdentity::of_course(course);
    let mut read: Vec<(EarlierAssignment, AssignmentIdentity)> = Vec::new();
    for folder in folders {
        let refuse = |cause: &str, help: &str| Err(InputError::new(folder, cause, help));
        if course.deadlines.late.free_days == 0 {
            let help = "add `free_days` to `late` in DATES.json, or leave out --earlier";
            return refuse("is not needed, since the course gives no free late days", help);
        }
        let results = read_scored(folder)?;
        let assignment = AssignmentIdentity::of_results(&results);
        if real_path(folder) == real_path(out) || assignment.is_same_as(&this) {
            let help = "give --earlier only the results of the assignments before this one";
            return refuse("contains the results of this same assignment", help);
        }
        if results.shard.is_some() {
            return refuse("is only a shard", "join the shards first: gradekit merge");
        }
        let free_days = results.course.late.free_days.unwrap_or_default();
        let students =
            results.submissions.iter().map(|it| earlier_student(it, free_days)).collect();
        let earlier = EarlierAssignment { folder: folder.to_owned(), free_days, students };
        // Two folders for the same assignment are allowed if they have no student in common, as
        // when each section of a class is graded separately.
        let is_a_copy = |(other, identity): &&(EarlierAssignment, AssignmentIdentity)| {
            identity.is_same_as(&assignment) && share_a_student(other, &earlier)
        };
        if let Some((other, _)) = read.iter().find(is_a_copy) {
            let cause = format!("contains the same assignment as {}", other.folder.display());
            return refuse(&cause, "name each assignment once");
        }
        read.push((earlier, assignment));
    }
    read.sort_by_key(|(_, assignment)| assignment.earlier_results);
    if let Some((last, identity)) =
        read.last().filter(|(_, identity)| identity.earlier_results >= read.len())
    {
        let before = count(identity.earlier_results, "earlier assignment");
        let cause = format!("counted the free days of {before}, but --earlier names fewer");
        let help = "give --earlier once for each earlier assignment of the term";
        return Err(InputError::new(&last.folder, cause, help));
    }
    Ok(read.into_iter().map(|(earlier, _)| earlier).collect())
}

fn earlier_student(result: &SubmissionResult, free_days: u32) -> StudentLateDayRecord {
    StudentLateDayRecord {
        name: result.email.as_ref().or(result.name.as_ref()).unwrap_or(&result.student).clone(),
        identity: StudentIdentity::new(
            &result.student,
            result.lms,
            result.email.as_deref(),
            &result.logins,
        ),
        used: result.free_days.map_or(Some(0), |own| own.used),
        had_left: result.free_days.and_then(|own| Some(free_days.saturating_sub(own.used_before?))),
        late_days: result.late_days,
    }
}

fn share_a_student(a: &EarlierAssignment, b: &EarlierAssignment) -> bool {
    let keys: HashSet<&String> = a.students.iter().flat_map(|it| it.identity.keys()).collect();
    b.students.iter().flat_map(|it| it.identity.keys()).any(|key| keys.contains(key))
}
