//! Compares the lateness that gradekit computed with what the learning management system (LMS)
//! reports.
//!
//! An LMS exports times in the time zone of the person who downloads them, and may have extensions
//! that its export omits. So if the LMS reports fewer late days, gradekit's count may be wrong.

use jiff::Span;
use jiff::tz::TimeZone;
use num_traits::One;

use super::lateness::{Lateness, under_policy};
use crate::course::{DeadlinesAndLatePolicy, LatePolicy};
use crate::intake::{LmsLateness, RosterEntry};
use crate::resolve::{GradeHoldReason, UnknownLatePenaltyReason, how_less_late};

/// Updates `ours` if the learning management system disagrees about lateness. It either adds a
/// warning, or withholds the score until the instructor has reviewed it.
pub fn compare(
    deadlines: &DeadlinesAndLatePolicy,
    exercise: &str,
    row: &RosterEntry,
    ours: &mut Lateness,
) {
    let (Some(lms), Some(_)) = (row.lms.system, &row.submitted) else { return };
    let costs_something = !ours.kept.is_one() || ours.free_days_used > 0;
    if !costs_something {
        if is_late_only_for_the_lms(deadlines, exercise, row, ours) {
            ours.warning = Some(format!(
                "{lms} marks the work late, but by DATES.json it is on time and loses nothing: check the deadline and the time zone in both"
            ));
        }
        return;
    }
    if let Some((lms_zone, course_zone)) = differing_time_zones(deadlines, row) {
        let cause =
            UnknownLatePenaltyReason::OtherTimeZone { lms: lms.to_string(), lms_zone, course_zone };
        ours.unknown = Some(GradeHoldReason::Lateness(cause));
        return;
    }
    let (is_marked_late, has_due_date) = match row.lms.lateness {
        Some(LmsLateness::OnTime { has_due_date }) => (false, has_due_date),
        Some(LmsLateness::Late { days: Some(days) }) if days < ours.days => (true, true),
        Some(LmsLateness::Late { days: Some(days) }) if days > ours.days && !ours.is_extended => {
            ours.warning = Some(format!(
                "{lms} counts more late days than DATES.json does: check the deadline and the time zone in both"
            ));
            return;
        }
        _ => return,
    };
    // If the learning management system has no deadline, it reports all work as on time. Then only
    // a wrong time zone could make gradekit's count wrong, and by one day at most.
    let may_be_our_mistake = has_due_date || ours.days == 1;
    if row.is_timed_by_lms && may_be_our_mistake && has_last_deadline(deadlines, exercise, row) {
        let cause =
            UnknownLatePenaltyReason::LessLateOnLms { lms: lms.to_string(), is_marked_late };
        ours.unknown = Some(GradeHoldReason::Lateness(cause));
    } else {
        let lms_claim = how_less_late(is_marked_late);
        ours.warning = Some(format!("is late by DATES.json, though {lms} {lms_claim}"));
    }
}

fn is_late_only_for_the_lms(
    deadlines: &DeadlinesAndLatePolicy,
    exercise: &str,
    row: &RosterEntry,
    ours: &Lateness,
) -> bool {
    let has_a_policy = deadlines.late.percent_per_day.is_some() || deadlines.late.cutoff.is_some();
    let without_grace = LatePolicy { grace: Span::new(), ..deadlines.late.clone() };
    has_a_policy
        && row.is_timed_by_lms
        && row.is_marked_late() == Some(true)
        && ours.due.is_some()
        && !ours.is_extended
        && under_policy(deadlines, &without_grace, exercise, row).days == 0
}

/// Returns whether the student's deadline for this exercise is the latest one in the course. A
/// learning management system has one deadline for the class, so it cannot tell that work missed an
/// earlier deadline.
fn has_last_deadline(
    deadlines: &DeadlinesAndLatePolicy,
    exercise: &str,
    row: &RosterEntry,
) -> bool {
    let zone = deadlines.timezone.clone().unwrap_or(TimeZone::UTC);
    let own = deadlines.candidates(exercise, row.group.as_deref()).into_iter().chain(&row.due);
    let own_last = own.map(|due| due.last_second(&zone)).max();
    own_last >= deadlines.all().map(|due| due.last_second(&zone)).max()
}

/// Returns the time zone abbreviations of the learning management system and of the course, if they
/// differ.
fn differing_time_zones(
    deadlines: &DeadlinesAndLatePolicy,
    row: &RosterEntry,
) -> Option<(String, String)> {
    let theirs = row.lms.zone.clone().filter(|_| row.is_timed_by_lms)?;
    let zone = deadlines.timezone.as_ref()?;
    let time = row.submitted.as_ref()?.last_second(zone)?;
    let own = zone.to_offset_info(time).abbreviation().to_owned();
    // Some time zones are abbreviated as an offset, such as `-03`, which cannot be compared with a
    // name such as `CET`.
    let is_a_name = own.chars().all(char::is_alphabetic);
    (is_a_name && !own.eq_ignore_ascii_case(&theirs)).then_some((theirs, own))
}
