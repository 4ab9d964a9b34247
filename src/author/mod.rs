//! The commands for a course's author: create or import a course, write its expected outputs,
//! verify its tests, and publish a copy for students.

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
pub use self::publish::{CoursePublishReport, publish};
pub use self::report::{
    import_report, output_update_report, publication_report, verification_report,
};
pub use self::verify::{
    CourseVerificationFinding, CourseVerificationReport, CourseVerificationStatus, verify,
};
use crate::course::Exercise;
use crate::judge::{CaseFailure, Verdict};
use crate::run::UnscoredExerciseResult;
use crate::sentences::FailureReason;

/// Describes the first test case whose verdict satisfies `matters`, for use in an error message.
fn first_problem(
    exercise: &Exercise,
    record: &UnscoredExerciseResult,
    matters: impl Fn(Verdict) -> bool,
) -> Option<String> {
    let (test, case, record) =
        record.cases(exercise).find(|(_, _, record)| matters(record.verdict))?;
    let failure = record.failure.as_deref().cloned();
    let failure = failure.unwrap_or(CaseFailure::new(FailureReason::Text(String::new())));
    let prefix = match record.verdict {
        Verdict::BuildFailed | Verdict::GraderError => String::new(),
        verdict => format!("{}/{}: {verdict}: ", test.name, case.name),
    };
    // Test runners report failures on stdout, so show stdout if a crashed program left stderr
    // empty.
    let printed = failure.printed.filter(|_| record.verdict == Verdict::Crash).map(|it| it.text);
    let output = Some(failure.stderr).filter(|it| !it.is_empty()).or(printed).unwrap_or_default();
    Some(format!("{prefix}{}\n{output}", failure.reason).trim_end().to_owned())
}
