//! What a course's author does: write its expected outputs, and prove that its tests are good.

mod bless;
mod unused;
mod verify;

pub use self::bless::{Blessing, Revision, bless};
pub use self::verify::{Catch, Check, Standing, Verification, verify};
use crate::course::Exercise;
use crate::grade::ExerciseRecord;
use crate::judge::Verdict;

/// The first case with a verdict that `matters`, in words.
fn first_problem(
    exercise: &Exercise,
    record: &ExerciseRecord,
    matters: impl Fn(Verdict) -> bool,
) -> Option<String> {
    let (test, case, record) =
        record.cases(exercise).find(|(_, _, record)| matters(record.verdict))?;
    let failure = record.failure.as_deref().cloned().unwrap_or_default();
    let place = match record.verdict {
        Verdict::BuildFailed | Verdict::GraderError => String::new(),
        verdict => format!("{}/{}: {verdict}: ", test.name, case.name),
    };
    Some(format!("{place}{}\n{}", failure.reason, failure.stderr).trim_end().to_owned())
}

/// Whether a verdict says that the program never ran, and so tells nothing about the tests.
fn never_ran(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::BuildFailed | Verdict::Missing | Verdict::GraderError)
}
