//! Reasons to think that the score which the tests gave is not the one that the student earned.
//!
//! None matters at full marks. Below them there is no score until the instructor has looked.

use super::ExerciseRecord;
use crate::course::Exercise;
use crate::intake::{File, Work};
use crate::text::list;

/// Each is a cause and the next step.
pub fn about(exercise: &Exercise, work: &Work, record: &ExerciseRecord) -> Vec<String> {
    let version = record.versions.as_ref().and_then(|versions| {
        let later = versions.unused.iter().filter(|unused| unused.may_be_later);
        let later = list(later.map(|unused| unused.file.path.display()));
        let graded = versions.graded.display();
        (!later.is_empty()).then(|| {
            format!("{graded} lost points, and {later} may be a later version: keep one of them")
        })
    });
    // With the module installed, as it may be on the student's machine, the score would differ.
    let module = missing_module(exercise, record)
        .filter(|it| !is_unwritten(it, exercise, work))
        .map(|module| {
            format!("it imports {module}, which is neither in the submission nor installed: add it")
        });
    version.into_iter().chain(module).collect()
}

/// A Python module whose absence ended an open case.
fn missing_module<'a>(exercise: &'a Exercise, record: &'a ExerciseRecord) -> Option<&'a str> {
    let mut open = record.cases(exercise).filter(|(test, ..)| !test.hidden);
    open.find_map(|(.., case)| case.failure.as_ref()?.missing_module())
}

/// Whether the module is a part of the exercise that the student did not get to. With no starter or
/// reference to tell, it is one that only the course's own files ask for.
fn is_unwritten(module: &str, exercise: &Exercise, work: &Work) -> bool {
    let name = module.trim_matches('\'');
    let mentions = |file: &File| {
        std::fs::read(&file.origin).is_ok_and(|it| String::from_utf8_lossy(&it).contains(name))
    };
    let is_asked_for =
        matches!(work, Work::Found(it) if it.own_files().filter(|it| it.rank() == 0).any(mentions));
    exercise.is_to_be_written(format!("{}.py", name.replace('.', "/")).as_ref())
        || !is_asked_for && exercise.starters.is_empty() && exercise.reference.is_none()
}
