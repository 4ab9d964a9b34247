//! Compares a class's new results with those of the previous grading run.

use std::collections::HashMap;

use super::{GradingResults, SubmissionResult};

/// How one student's result differs between the previous grading run and the current one.
#[derive(Debug)]
pub struct GradeChangeSinceLastRun<'a> {
    /// The student's previous result. It is `None` if the student is new to the class.
    pub before: Option<&'a SubmissionResult>,
    /// The student's current result. It is `None` if the student has left the class.
    pub after: Option<&'a SubmissionResult>,
    /// The names of the exercises in which the output of the student's program changed.
    pub outputs: Vec<&'a str>,
}

/// Lists the students whose score, status or program output changed between two grading runs, and
/// the students who joined or left the class.
pub fn changes<'a>(
    previous: &'a GradingResults,
    current: &'a GradingResults,
) -> Vec<GradeChangeSinceLastRun<'a>> {
    let mut earlier: HashMap<&str, &SubmissionResult> =
        previous.submissions.iter().map(|it| (&*it.student, it)).collect();
    let mut changes = Vec::new();
    for after in &current.submissions {
        let before = earlier.remove(&*after.student);
        let old = before.map_or(&[][..], |before| &before.exercises);
        let differing = (after.exercises.iter()).filter(|new| {
            old.iter().any(|old| old.name == new.name && old.snapshot != new.snapshot)
        });
        let outputs: Vec<&str> = differing.map(|exercise| &*exercise.name).collect();
        if !outputs.is_empty()
            || before
                .is_none_or(|before| (before.score, before.status) != (after.score, after.status))
        {
            changes.push(GradeChangeSinceLastRun { before, after: Some(after), outputs });
        }
    }
    let gone = previous.submissions.iter().filter(|it| earlier.contains_key(&*it.student));
    changes.extend(gone.map(|it| GradeChangeSinceLastRun {
        before: Some(it),
        after: None,
        outputs: Vec::new(),
    }));
    changes
}
