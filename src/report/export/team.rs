//! One result for a whole team, where a system shows the same file to each member.

use crate::results::{Redacted, SubmissionResult};
use crate::sentences::report as say;

/// Whether the members have the same score, for the same reasons.
pub fn has_one_score(members: &[Redacted<&SubmissionResult>]) -> bool {
    let first = members[0];
    members.iter().all(|it| (it.score, &it.adjust) == (first.score, &first.adjust))
}

/// What all the members may see. It has nothing that is about only one of them.
pub fn shared_result(members: &[Redacted<&SubmissionResult>]) -> Redacted<SubmissionResult> {
    let mut shared = members[0].cloned();
    if members.len() > 1 {
        shared.edit(|result| remove_personal_details(result, members));
    }
    shared
}

fn remove_personal_details(shared: &mut SubmissionResult, members: &[Redacted<&SubmissionResult>]) {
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
        shared.note = Some(say::teams_score());
    }
}
