//! Computes how late a submission is, and its late penalty.
//!
//! If the student's group, the time zone or the exact time is unknown, the penalty is computed for
//! every possibility. The student gets a score only if all possibilities give the same penalty.

use jiff::tz::{TimeZone, offset};
use jiff::{Span, Timestamp, ToSpan};
use num_traits::{One, Zero};

use crate::course::{DateTimeWithPrecision, DeadlinesAndLatePolicy, LatePolicy};
use crate::exact::{RationalNumber, round, whole};
use crate::intake::{FreeLateDaysAlreadyUsed, RosterEntry};
use crate::resolve::{GradeHoldReason, UnknownLatePenaltyReason};

/// How late one student's work on one exercise is, and the resulting penalty.
#[derive(Debug, Clone, PartialEq)]
pub struct Lateness {
    /// The deadline that applies to the student, formatted for display.
    pub due: Option<String>,
    /// The student group whose deadline applies. It is `None` if the student has an extension, or
    /// if the deadline does not depend on the group.
    pub group: Option<String>,
    pub is_extended: bool,
    /// Whether the student's extension in the roster is earlier than the normal deadline, which is
    /// probably a typo.
    pub is_extension_early: bool,
    /// The number of days late, rounded up. If the exact lateness is unknown, this is the smallest
    /// possible number.
    pub days: u32,
    /// The fraction of the earned score that remains after the late penalty.
    pub kept: RationalNumber,
    /// The number of late days that were covered by the student's allowance of penalty-free days.
    pub free_days_used: u32,
    /// The missing information, such as a time zone, that the instructor must supply before the
    /// late penalty can be determined.
    pub unknown: Option<GradeHoldReason>,
    /// A warning that the learning management system reports a different lateness. It does not
    /// withhold the score.
    pub warning: Option<String>,
}

impl Default for Lateness {
    fn default() -> Self {
        Self {
            due: None,
            group: None,
            is_extended: false,
            is_extension_early: false,
            days: 0,
            kept: RationalNumber::one(),
            free_days_used: 0,
            unknown: None,
            warning: None,
        }
    }
}

impl Lateness {
    pub fn percent_lost(&self) -> f64 {
        round(&((RationalNumber::one() - &self.kept) * whole(100)), &whole(100))
    }
}

/// Returns a [`Lateness`] with no penalty. Its deadline is the student's extension if that is later
/// than all of `dues`, and otherwise the date in `dues` if they all agree.
fn on_time(
    deadlines: &DeadlinesAndLatePolicy,
    exercise: &str,
    dues: &[&DateTimeWithPrecision],
    row: &RosterEntry,
    group: Option<&str>,
) -> Lateness {
    let zone = deadlines.timezone.clone().unwrap_or(TimeZone::UTC);
    let end = |due: &DateTimeWithPrecision| due.last_second(&zone);
    let extension = row.due.as_ref().filter(|own| dues.iter().all(|due| end(due) < end(own)));
    let only = dues.first().copied().filter(|first| dues.iter().all(|due| due == first));
    let has_groups = deadlines.by_group(exercise).iter().any(|(group, _)| group.is_some());
    Lateness {
        due: extension.or(only).map(|due| deadlines.shown(due)),
        group: group
            .map(String::from)
            .filter(|_| has_groups && extension.is_none() && only.is_some()),
        is_extended: extension.is_some(),
        is_extension_early: row
            .due
            .as_ref()
            .is_some_and(|own| dues.iter().all(|due| end(own) < end(due))),
        ..Lateness::default()
    }
}

/// A late penalty, as (fraction of the score lost, days late). A smaller value is better for the
/// student.
type LatePenalty = (RationalNumber, u32);

/// Returns how late a student's work on an exercise is, taking free late days into account.
pub fn assess(deadlines: &DeadlinesAndLatePolicy, exercise: &str, row: &RosterEntry) -> Lateness {
    let with_free_days = |free_days| {
        let policy = LatePolicy { free_days, ..deadlines.late.clone() };
        under_policy(deadlines, &policy, exercise, row)
    };
    let allowed = deadlines.late.free_days;
    let mut lateness = match &row.free_days_spent {
        FreeLateDaysAlreadyUsed::Known(spent) => with_free_days(allowed.saturating_sub(*spent)),
        FreeLateDaysAlreadyUsed::Unknown(cause) => {
            let mut at_best = with_free_days(allowed);
            if at_best.kept != with_free_days(0).kept {
                let unknown = UnknownLatePenaltyReason::FreeDaysLeft { cause: cause.clone() };
                at_best.unknown.get_or_insert(GradeHoldReason::Lateness(unknown));
            }
            at_best
        }
    };
    if lateness.unknown.is_none() {
        super::lms_lateness::compare(deadlines, exercise, row, &mut lateness);
    }
    lateness
}

/// Computes lateness under `policy`, without cross-checking against the learning management system.
/// `policy.free_days` must be the number of free late days that the student has left.
pub(super) fn under_policy(
    deadlines: &DeadlinesAndLatePolicy,
    policy: &LatePolicy,
    exercise: &str,
    row: &RosterEntry,
) -> Lateness {
    let own = for_group(deadlines, policy, exercise, row, row.group.as_deref());
    let teams = row.teammates_groups.iter();
    let teams = teams.map(|group| for_group(deadlines, policy, exercise, row, Some(group)));
    // A team gets the most favourable deadline of its members' groups. On a tie, prefer a result
    // that has no missing information.
    let rank = |it: &Lateness| (RationalNumber::one() - &it.kept, it.days, it.unknown.is_some());
    let mut best = match teams.min_by_key(rank) {
        Some(best) if row.group.is_none() || rank(&best) < rank(&own) => best,
        _ => own,
    };
    // Do not use up the student's free late days if they would not reduce the penalty.
    let is_free_anyway = policy.percent_per_day.as_ref().is_some_and(Zero::is_zero);
    if !best.kept.is_zero() && !is_free_anyway {
        best.free_days_used = best.days.min(policy.free_days);
    }
    best
}

fn for_group(
    deadlines: &DeadlinesAndLatePolicy,
    policy: &LatePolicy,
    exercise: &str,
    row: &RosterEntry,
    group: Option<&str>,
) -> Lateness {
    let mut dues = deadlines.candidates(exercise, group);
    dues.extend(row.due.as_ref().filter(|_| dues.is_empty()));
    let on_time = on_time(deadlines, exercise, &dues, row, group);
    let Some(submitted) = &row.submitted else {
        let has_penalty = policy.cutoff.is_some()
            || policy.percent_per_day.as_ref().is_some_and(|it| !it.is_zero());
        return match row.is_marked_late() {
            Some(false) => on_time,
            Some(true) => marked_late(policy, row, has_penalty, on_time),
            None => {
                let matters = has_penalty && !dues.is_empty();
                let unknown =
                    matters.then_some(GradeHoldReason::Lateness(UnknownLatePenaltyReason::NoTime));
                Lateness { unknown, ..on_time }
            }
        };
    };
    // Two times without a time zone can be compared with each other, but not with a time that has a
    // UTC offset. If they are mixed and the course has no zone, try the two extreme zones.
    let is_mixed = dues
        .iter()
        .copied()
        .chain(&row.due)
        .any(|due| due.offset().is_some() != submitted.offset().is_some());
    let zones = match &deadlines.timezone {
        Some(zone) => vec![zone.clone()],
        None if is_mixed => [-12, 14].map(|hours| TimeZone::fixed(offset(hours))).to_vec(),
        None => vec![TimeZone::UTC],
    };
    let penalty_range = |dues: &[&DateTimeWithPrecision], zones: &[TimeZone]| {
        let pairs = dues.iter().flat_map(|due| zones.iter().map(move |zone| (*due, zone)));
        let penalties: Vec<LatePenalty> = pairs
            .flat_map(|(due, zone)| {
                possible_penalties(policy, due, row.due.as_ref(), submitted, zone)
            })
            .collect();
        penalties.iter().min().cloned().zip(penalties.into_iter().max())
    };
    let penalty_varies = |dues: &[&DateTimeWithPrecision], zones: &[TimeZone]| {
        penalty_range(dues, zones).is_some_and(|(least, most)| least.0 != most.0)
    };
    let Some(((lost, days), _)) = penalty_range(&dues, &zones) else { return on_time };
    let unknown = if !penalty_varies(&dues, &zones) {
        None
    } else if !dues.chunks(1).any(|due| penalty_varies(due, &zones)) {
        Some(match group {
            Some(group) => UnknownLatePenaltyReason::GroupWithoutDeadline { group: group.into() },
            None => UnknownLatePenaltyReason::NoGroup,
        })
    } else if !dues.chunks(1).any(|due| zones.chunks(1).any(|zone| penalty_varies(due, zone))) {
        Some(UnknownLatePenaltyReason::NoTimeZone)
    } else if submitted.is_whole_day() {
        Some(UnknownLatePenaltyReason::NoTimeOfDay { submitted: submitted.to_string() })
    } else {
        Some(UnknownLatePenaltyReason::AmbiguousTime { submitted: submitted.to_string() })
    };
    let unknown = unknown.map(GradeHoldReason::Lateness);
    Lateness { days, kept: RationalNumber::one() - lost, unknown, ..on_time }
}

/// Returns the lateness of work that Canvas marks as late without giving a submission time. The
/// penalty is usually unknown, because the work may be within a grace period or extension.
fn marked_late(
    policy: &LatePolicy,
    row: &RosterEntry,
    has_penalty: bool,
    due: Lateness,
) -> Lateness {
    let may_be_excused = !policy.grace.is_zero() || policy.free_days > 0 || row.due.is_some();
    let loses_all = policy.percent_per_day == Some(whole(100)) && !may_be_excused;
    let unknown = GradeHoldReason::Lateness(UnknownLatePenaltyReason::MarkedLateWithoutTime);
    Lateness {
        days: 1,
        kept: whole(u8::from(!loses_all)),
        unknown: (has_penalty && !loses_all).then_some(unknown),
        ..due
    }
}

/// Returns whether a student submitted by the deadline, including the grace period. If that cannot
/// be determined, the error says which information is missing.
pub fn is_on_time(
    deadlines: &DeadlinesAndLatePolicy,
    exercise: &str,
    row: &RosterEntry,
) -> Result<bool, String> {
    let strict =
        LatePolicy { percent_per_day: Some(whole(100)), free_days: 0, ..deadlines.late.clone() };
    let lateness = under_policy(deadlines, &strict, exercise, row);
    lateness.unknown.map_or(Ok(lateness.days == 0), |hold| Err(hold.to_string()))
}

/// Returns the late penalty for every possible interpretation of the deadline and submission time,
/// such as a date with no time of day. An extension never makes a deadline earlier.
fn possible_penalties(
    policy: &LatePolicy,
    due: &DateTimeWithPrecision,
    extension: Option<&DateTimeWithPrecision>,
    submitted: &DateTimeWithPrecision,
    zone: &TimeZone,
) -> Vec<LatePenalty> {
    let extended = extension.map(|extension| extension.readings(zone)).unwrap_or_default();
    let mut penalties = Vec::new();
    for (_, own_end) in due.readings(zone) {
        let ends = extended
            .iter()
            .map(|&(_, end)| end.max(own_end))
            .chain(extended.is_empty().then_some(own_end));
        for end in ends {
            let times =
                submitted.readings(zone).into_iter().flat_map(|(first, last)| [first, last]);
            penalties.extend(times.map(|time| penalty_at(policy, end, time, zone)));
        }
    }
    penalties
}

/// Returns the late penalty for an exact submission time. `last_second` is the last second at which
/// work is on time.
fn penalty_at(
    policy: &LatePolicy,
    last_second: Timestamp,
    submitted: Timestamp,
    zone: &TimeZone,
) -> LatePenalty {
    let deadline = last_second.to_zoned_datetime(zone.clone());
    let is_past =
        |span: Span| deadline.checked_add(span).is_ok_and(|end| submitted > end.timestamp());
    if !is_past(policy.grace) {
        return (RationalNumber::zero(), 0);
    }
    // Count calendar days, from one clock time to the same time on the next day. Daylight saving
    // means that a day is not always 24 hours.
    let at_least = ((submitted.as_second() - last_second.as_second()) / 86_400 - 1).max(1);
    let days = (at_least..).find(|days| !is_past(days.days())).unwrap_or(at_least);
    let lost = if policy.cutoff.is_some_and(is_past) {
        RationalNumber::one()
    } else {
        let paid_days = (days - i64::from(policy.free_days)).max(0);
        policy.percent_per_day.clone().unwrap_or_default() * whole(paid_days) / whole(100)
    };
    (lost.min(RationalNumber::one()), days as u32)
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        /// Checks late days across a daylight-saving change. The expected value is computed from
        /// local clock times, in which every day has 24 hours.
        #[test]
        fn late_days_follow_the_clock_across_summer_time(day in 20..31_i8, hour in 4..24_i8, minutes in -3000..15_000_i64) {
            let zone = TimeZone::get("Europe/Madrid").unwrap();
            let due = date(2027, 3, day).at(hour, 0, 59, 0);
            let submitted = due + minutes.minutes();
            let instant = |time| zone.to_ambiguous_timestamp(time).unambiguous();
            prop_assume!(instant(submitted).is_ok());
            let policy = LatePolicy { percent_per_day: Some(whole(15)), ..LatePolicy::default() };
            let days = (minutes.max(0) as u32).div_ceil(24 * 60);
            let expected = (whole((15 * days).min(100)) / whole(100), days);
            prop_assert_eq!(penalty_at(&policy, instant(due).unwrap(), instant(submitted).unwrap(), &zone), expected);
        }
    }
}
