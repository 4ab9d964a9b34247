//! Combines team members' results into one, for systems that show the whole team the same feedback.

use crate::results::{RedactedResults, SubmissionResult};
use crate::sentences::report as say;

/// Returns whether all members of a team have the same score and the same manual adjustment.
pub fn has_one_score(members: &[RedactedResults<&SubmissionResult>]) -> bool {
    let first = members[0];
    members.iter().all(|it| (it.score, &it.adjust) == (first.score, &first.adjust))
}

/// Returns one result to show to a whole team, without any member's personal details.
pub fn shared_result(
    members: &[RedactedResults<&SubmissionResult>],
) -> RedactedResults<SubmissionResult> {
    let mut shared = members[0].cloned();
    if members.len() > 1 {
        shared.edit(|result| remove_personal_details(result, members));
    }
    shared
}

fn remove_personal_details(
    shared: &mut SubmissionResult,
    members: &[RedactedResults<&SubmissionResult>],
) {
    if let Some(team) = shared.team.take() {
        shared.student = team;
    }
    shared.name = None;
    if members.iter().any(|member| member.note != members[0].note) {
        shared.note = None;
    }
    if members.iter().any(|member| member.free_days != members[0].free_days) {
        shared.free_days = None;
    }
    if !has_one_score(members) {
        (shared.score, shared.adjust) = (shared.raw_score, None);
        (shared.submitted, shared.late_days) = (None, 0);
        shared.exercises.iter_mut().for_each(|exercise| exercise.late_days = 0);
        let notes = shared.note.take().into_iter().chain([say::teams_score()]);
        shared.note = Some(notes.collect::<Vec<_>>().join(" "));
    }
}
