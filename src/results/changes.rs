//! What differs from the last time that a class was graded.

use std::collections::HashMap;

use super::{GradingResults, SubmissionResult};

#[derive(Debug)]
pub struct GradeChangeSinceLastRun<'a> {
    /// `None` for a student who is new.
    pub before: Option<&'a SubmissionResult>,
    /// `None` for a student who is gone.
    pub after: Option<&'a SubmissionResult>,
    /// The exercises whose snapshots differ.
    pub outputs: Vec<&'a str>,
}

/// Each student whose score or output changed, or who came or went.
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
