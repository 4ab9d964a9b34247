//! Reasons to think that the score which the tests gave is not the one that the student earned.
//!
//! None matters at full marks. Below them the student is not graded until the instructor has looked.

use super::ExerciseRecord;
use crate::course::Exercise;
use crate::text::list;

/// Each is a cause and the next step.
pub fn about(exercise: &Exercise, record: &ExerciseRecord) -> Vec<String> {
    let version = record.versions.as_ref().and_then(|versions| {
        let later = versions.unused.iter().filter(|unused| unused.may_be_later);
        let later = list(later.map(|unused| unused.file.path.display()));
        let graded = versions.graded.display();
        (!later.is_empty()).then(|| {
            format!("{graded} lost points, and {later} may be a later version: keep one of them")
        })
    });
    // With the module installed, as it may be on the student's machine, the score would differ.
    let module = missing_module(exercise, record).map(|module| {
        format!("it imports {module}, which is neither in the submission nor installed: add it")
    });
    version.into_iter().chain(module).collect()
}

/// A Python module whose absence ended an open case.
fn missing_module<'a>(exercise: &'a Exercise, record: &'a ExerciseRecord) -> Option<&'a str> {
    let mut open = record.cases(exercise).filter(|(test, ..)| !test.hidden);
    open.find_map(|(.., case)| case.failure.as_ref()?.missing_module())
}
