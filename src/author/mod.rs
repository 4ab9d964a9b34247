//! What a course's author does: start or import it, write its expected outputs, prove that its
//! tests are good, and publish it.

mod bless;
mod handout;
mod import;
mod new;
mod publish;
mod unused;
mod verify;

pub use self::bless::{Blessing, Revision, bless};
pub use self::handout::FILES as HANDOUT_FILES;
pub use self::import::{Import, REMARKS_FILE, import};
pub use self::new::new_course;
pub use self::publish::{Publication, publish};
pub use self::verify::{Check, Standing, Verification, verify};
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
    // A test runner tells of its failures on standard output.
    let printed = failure.printed.filter(|_| record.verdict == Verdict::Crash).map(|it| it.text);
    let said = Some(failure.stderr).filter(|it| !it.is_empty()).or(printed).unwrap_or_default();
    Some(format!("{place}{}\n{said}", failure.reason).trim_end().to_owned())
}

/// Whether a verdict says that the program never ran, and so tells nothing about the tests.
fn never_ran(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::BuildFailed | Verdict::Missing | Verdict::GraderError)
}
