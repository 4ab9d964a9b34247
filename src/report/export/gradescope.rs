//! Exports a submission's result as the `results.json` that Gradescope expects from an autograder.

use serde_json::{Value, json};

use super::failure_text;
use super::team::{has_one_score, shared_result};
use crate::report::submission::{remarks, total};
use crate::results::{CourseOutline, GradingStatus, RedactedResults, SubmissionResult};
use crate::sentences::report as say;

/// Returns the Gradescope JSON for one submission. `members` are the students who share it, and
/// Gradescope gives them all the same score.
///
/// Work that could not be graded gets no score, because Gradescope would record any number as a
/// grade.
pub fn gradescope(
    course: &CourseOutline,
    members: &[RedactedResults<&SubmissionResult>],
) -> String {
    let mut shared = SubmissionResult::clone(&shared_result(members));
    if !has_one_score(members) {
        (shared.status, shared.score, shared.note) = (GradingStatus::NotGraded, None, None);
        shared.problems = vec![say::scores_differ()];
    }
    // Leave out the team's name, because Gradescope already shows who is in the team.
    shared.team = None;
    let submission = &shared;
    let hints = submission.exercises.iter().flat_map(|exercise| &exercise.mistakes);
    let output = [total(course, submission)]
        .into_iter()
        .chain(remarks(course, submission))
        .chain(submission.problems.iter().map(|problem| say::could_not_judge(problem)))
        .chain(hints.map(|hint| say::known_mistake(hint)));
    let mut results = json!({
        "output": output.collect::<Vec<_>>().join("\n"),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
    });
    let Some(score) = submission.score else {
        // Gradescope requires either a score or a list of tests, so add one failed test with no
        // score.
        let reason = results["output"].clone();
        results["tests"] = json!([{
            "name": total(course, submission),
            "status": "failed",
            "output": reason,
            "visibility": "visible",
        }]);
        return format!("{results:#}\n");
    };
    let mut tests: Vec<Value> = Vec::new();
    for (exercise, outline) in submission.exercises.iter().zip(&course.exercises) {
        tests.extend(exercise.tests.iter().zip(&outline.tests).map(|(test, outline)| {
            let missing = exercise.is_missing().then(say::no_program);
            json!({
                "name": format!("{}/{}", exercise.name, test.name),
                "score": test.score.unwrap_or_default(),
                "max_score": if outline.bonus { 0.0 } else { outline.points },
                "status": if test.is_passed() { "passed" } else { "failed" },
                "output": failure_text(test, outline).or(missing).unwrap_or_default(),
                "visibility": "visible",
            })
        }));
    }
    (results["score"], results["tests"]) = (score.into(), tests.into());
    format!("{results:#}\n")
}
