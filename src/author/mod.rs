//! What a course's author does: start or import it, write its expected outputs, prove that its
//! tests are good, and publish it.

mod bless;
mod handout;
mod import;
mod new;
mod publish;
mod report;
mod unused;
mod verify;

pub use self::bless::{ExpectedOutputChange, ExpectedOutputUpdate, bless};
pub use self::import::{ImportedCourse, REMARKS_FILE, import};
pub use self::new::new_course;
pub use self::publish::{PublishedCourse, publish};
pub use self::report::{blessing_report, import_report, publication_report, verification_report};
pub use self::verify::{CheckStatus, CourseCheckResult, CourseVerification, verify};
use crate::course::Exercise;
use crate::judge::{CaseFailure, Verdict};
use crate::run::ExerciseRecord;
use crate::sentences::FailureReason;

/// The first case with a verdict that `matters`, in words.
fn first_problem(
    exercise: &Exercise,
    record: &ExerciseRecord,
    matters: impl Fn(Verdict) -> bool,
) -> Option<String> {
    let (test, case, record) =
        record.cases(exercise).find(|(_, _, record)| matters(record.verdict))?;
    let failure = record.failure.as_deref().cloned();
    let failure = failure.unwrap_or(CaseFailure::new(FailureReason::Text(String::new())));
    let place = match record.verdict {
        Verdict::BuildFailed | Verdict::GraderError => String::new(),
        verdict => format!("{}/{}: {verdict}: ", test.name, case.name),
    };
    // A test runner tells of its failures on standard output.
    let printed = failure.printed.filter(|_| record.verdict == Verdict::Crash).map(|it| it.text);
    let said = Some(failure.stderr).filter(|it| !it.is_empty()).or(printed).unwrap_or_default();
    Some(format!("{place}{}\n{said}", failure.reason).trim_end().to_owned())
}
