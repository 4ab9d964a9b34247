//! Handles teams. A team is several students who share one submission, which is graded once.

use std::collections::HashMap;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::assign::SubmissionFileListing;
use super::reader::SubmissionReader;
use super::version::SubmittedFileHashes;
use super::{RosterEntry, Submission};
use crate::course::DateTimeWithPrecision;
use crate::resolve::StudentProgramSearchResult;
use crate::text::{list, normalize_name};

/// The members of a team, or one student who works alone.
pub type Team = Vec<SubmissionFileListing>;

/// Groups the students into teams, ordered by each team's first member.
/// All members of a team get the same deadlines.
pub fn form_teams(class: Vec<SubmissionFileListing>, zone: &TimeZone) -> Vec<Team> {
    let mut teams: Vec<Team> = Vec::new();
    let mut places: HashMap<String, usize> = HashMap::new();
    for student in class {
        let row = &student.enrolment;
        // Team names typed by hand are compared without regard to case.
        // Names from an LMS are compared exactly, because there `Red` and `red` are two teams.
        let name = row
            .team
            .as_ref()
            .map(|it| if row.lms.team == row.team { it.clone() } else { normalize_name(it) });
        let place = name.map_or(teams.len(), |name| *places.entry(name).or_insert(teams.len()));
        if place == teams.len() {
            teams.push(Vec::new());
        }
        teams[place].push(student);
    }
    for team in teams.iter_mut().filter(|team| team.len() > 1) {
        share_deadlines(team, zone);
    }
    teams
}

/// Gives every member of a team the latest deadline of any member, because one member's extension
/// delays the whole team's work.
fn share_deadlines(team: &mut Team, zone: &TimeZone) {
    let rows = || team.iter().map(|member| &member.enrolment);
    let name = team[0].enrolment.team.clone();
    let due = latest_time(rows().filter_map(|row| row.due.as_ref()), zone);
    let mut groups: Vec<String> = rows().filter_map(|row| row.group.clone()).collect();
    groups.sort();
    groups.dedup();
    for row in team.iter_mut().map(|member| &mut member.enrolment) {
        row.team.clone_from(&name);
        row.due.clone_from(&due);
        row.teammates_groups.clone_from(&groups);
    }
}

fn latest_time<'a>(
    times: impl Iterator<Item = &'a DateTimeWithPrecision>,
    zone: &TimeZone,
) -> Option<DateTimeWithPrecision> {
    times.max_by_key(|time| time.last_second(zone)).cloned()
}

impl SubmissionReader<'_> {
    /// Reads a team's work, and returns one submission for each member, all with that same work.
    pub fn read_team(&self, team: Team, zone: &TimeZone) -> Vec<Submission> {
        let mut handed_in = Vec::new();
        for (place, member) in team.iter().enumerate() {
            let has_same_entries = |other: &SubmissionFileListing| {
                let origins = other.entries.iter().map(|entry| &entry.origin);
                !other.entries.is_empty() && origins.eq(member.entries.iter().map(|it| &it.origin))
            };
            if !team[..place].iter().any(has_same_entries) {
                handed_in.push(self.read_submission(member));
            }
        }
        // Drop the empty submissions only if some member handed in work.
        // Otherwise keep them, because their notes explain why there is no work.
        if handed_in.iter().any(|submission| !submission.works.is_empty()) {
            handed_in.retain(|submission| !submission.works.is_empty());
        }
        let doubt = may_not_be_one_team(&handed_in);
        let mut version = SubmittedFileHashes::default();
        handed_in.iter().for_each(|submission| version.include(&submission.version));
        let mut work = Submission { version, ..choose_team_work(handed_in, zone) };
        if let Some(reason) = doubt {
            (work.works, work.notes) = (self.hold_all_exercises(reason), Vec::new());
        }
        if let Some(reason) = team.iter().find_map(|member| member.hold_if_missing.clone())
            && work.works.is_empty()
        {
            work.works = self.hold_all_exercises(reason);
        }
        if work.enrolment.submitted.is_none() {
            let times = team.iter().filter_map(|member| member.enrolment.submitted.as_ref());
            work.enrolment.submitted = latest_time(times, zone);
        }
        let first = team[0].enrolment.student.clone();
        team.into_iter().map(|member| submission_for_member(member, &work, &first)).collect()
    }
}

fn is_same_work(a: &Submission, b: &Submission) -> bool {
    a.works.iter().zip(&b.works).all(|(work, other)| work.has_same_programs(other))
}

/// Returns a reason to hold the grade if students share a team name but handed in different work.
/// They may not be a team: a roster may use `0` for "no team", or restart team numbers in each
/// group.
fn may_not_be_one_team(handed_in: &[Submission]) -> Option<String> {
    let mut different: Vec<&Submission> = Vec::new();
    for submission in handed_in.iter().filter(|it| !it.works.is_empty()) {
        let is_another_exercise = |other: &&Submission| {
            !submission
                .works
                .iter()
                .zip(&other.works)
                .any(|(a, b)| has_own_work(a) && has_own_work(b))
        };
        if different.len() < 3
            && !different
                .iter()
                .any(|other| is_same_work(submission, other) || is_another_exercise(other))
        {
            different.push(submission);
        }
    }
    let [first, second, more @ ..] = &different[..] else { return None };
    let team = first.enrolment.team.as_ref()?;
    let groups = first.enrolment.group.as_deref().zip(second.enrolment.group.as_deref());
    let spans_groups = groups.is_some_and(|(a, b)| normalize_name(a) != normalize_name(b));
    (team == "0" || spans_groups || !more.is_empty()).then(|| {
        format!(
            "{} handed in different work for the team `{team}`: if they are one team, keep one submission; if not, correct `team` on the roster",
            list(different.iter().map(|it| &it.student))
        )
    })
}

/// Builds one member's submission from the work that was chosen for the whole team.
fn submission_for_member(
    member: SubmissionFileListing,
    work: &Submission,
    first_member: &str,
) -> Submission {
    let mut row = member.enrolment;
    if row.submitted != work.enrolment.submitted || row.lms.lateness.is_none() {
        row.submitted.clone_from(&work.enrolment.submitted);
        row.is_timed_by_lms = work.enrolment.is_timed_by_lms;
        row.lms.lateness = work.enrolment.lms.lateness;
        row.lms.zone.clone_from(&work.enrolment.lms.zone);
    }
    Submission {
        student: row.student.clone(),
        shares_work_with: (row.student != first_member).then(|| first_member.into()),
        notes: [member.notes, work.notes.clone()].concat(),
        enrolment: row,
        ..work.clone()
    }
}

/// Returns a key that sorts submissions by when they were handed in, or `None` if that is unknown.
/// Canvas gives no time, so its submissions sort only as on time or late.
fn submission_order(row: &RosterEntry, zone: &TimeZone) -> Option<(Option<Timestamp>, bool)> {
    match &row.submitted {
        Some(time) => Some((time.last_second(zone), false)),
        None => Some((None, row.is_marked_late()?)),
    }
}

/// Chooses a team's work when several members handed in. The latest submission counts. If the order
/// is unknown, the programs of all the members are tried.
fn choose_team_work(mut handed_in: Vec<Submission>, zone: &TimeZone) -> Submission {
    let is_ordered = handed_in.iter().all(|it| submission_order(&it.enrolment, zone).is_some());
    let time_of = |it: &Submission| submission_order(&it.enrolment, zone).filter(|_| is_ordered);
    handed_in.sort_by_key(|submission| std::cmp::Reverse(time_of(submission)));
    let mut chosen = handed_in.remove(0);
    let (last_student, last_time) = (chosen.student.clone(), time_of(&chosen));
    let mut passed_over = Vec::new();
    for other in handed_in.into_iter().filter(|other| !other.works.is_empty()) {
        let is_earlier = time_of(&other) < last_time;
        if is_same_work(&chosen, &other) {
            // Keep the earlier of two identical submissions, so that a second copy does not make
            // the team late.
            if is_earlier {
                chosen = other;
            }
            continue;
        }
        if is_earlier {
            passed_over.push(other.student.clone());
        } else {
            let students = list([&last_student, &other.student]);
            chosen
                .notes
                .push(format!("{students} both handed in for the team, and both were tried"));
        }
        for (work, others) in chosen.works.iter_mut().zip(other.works) {
            // An earlier submission still supplies the exercises that the latest one lacks, because
            // members may have handed in one exercise each.
            if !is_earlier || !has_own_work(work) {
                work.add_copy(others, |it| it.name += &format!(" (from {})", other.student));
            }
        }
    }
    if !passed_over.is_empty() {
        let others = list(passed_over);
        chosen.notes.push(format!(
            "the team's last work is from {last_student}, and is graded instead of the work from {others}"
        ));
    }
    chosen
}

fn has_own_work(work: &StudentProgramSearchResult) -> bool {
    work.is_started() && !work.candidates().first().is_some_and(|it| it.is_untouched_starter)
}
