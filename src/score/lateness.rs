//! How late a submission is, and what that costs.
//!
//! Nothing is guessed. Where a group, zone or time is not known, every possibility is worked out,
//! and only if they all cost the same is there a score.

use jiff::tz::{TimeZone, offset};
use jiff::{Span, Timestamp, ToSpan};
use num_traits::{One, Zero};

use crate::course::{Deadlines, LatePolicy, WrittenDateTime};
use crate::exact::{ExactNumber, round, whole};
use crate::intake::{FreeDaysSpent, RosterEntry};
use crate::resolve::{GradeHoldReason, UnknownLateness};

#[derive(Debug, Clone, PartialEq)]
pub struct Lateness {
    /// The deadline that counts, with the group whose it is, unless it is an extension.
    pub due: Option<String>,
    pub group: Option<String>,
    pub is_extended: bool,
    /// The roster's `due` is before the deadline, which is most likely a slip.
    pub is_extension_early: bool,
    /// The late days begun; the fewest, if several are possible.
    pub days: u32,
    /// The share of the earned score that is left.
    pub kept: ExactNumber,
    /// How many of the late days were paid with free ones.
    pub free_days_used: u32,
    /// What the instructor has to add, if `kept` hangs on it.
    pub unknown: Option<GradeHoldReason>,
    /// How the LMS's word on lateness differs, where that need not hold the score.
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
            kept: ExactNumber::one(),
            free_days_used: 0,
            unknown: None,
            warning: None,
        }
    }
}

impl Lateness {
    pub fn percent_lost(&self) -> f64 {
        round(&((ExactNumber::one() - &self.kept) * whole(100)), &whole(100))
    }
}

/// Work that is in time for the deadline that counts, of the student's extension and these.
fn on_time(
    deadlines: &Deadlines,
    exercise: &str,
    dues: &[&WrittenDateTime],
    row: &RosterEntry,
    group: Option<&str>,
) -> Lateness {
    let zone = deadlines.timezone.clone().unwrap_or(TimeZone::UTC);
    let end = |due: &WrittenDateTime| due.last_second(&zone);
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

/// Late days and the share that is lost, so that the lesser is the better for the student.
type LatePenalty = (ExactNumber, u32);

pub fn assess(deadlines: &Deadlines, exercise: &str, row: &RosterEntry) -> Lateness {
    let with_free_days = |free_days| {
        let policy = LatePolicy { free_days, ..deadlines.late.clone() };
        under_policy(deadlines, &policy, exercise, row)
    };
    let allowed = deadlines.late.free_days;
    let mut lateness = match &row.free_days_spent {
        FreeDaysSpent::Known(spent) => with_free_days(allowed.saturating_sub(*spent)),
        FreeDaysSpent::Unknown(cause) => {
            let mut at_best = with_free_days(allowed);
            if at_best.kept != with_free_days(0).kept {
                let unknown = UnknownLateness::FreeDaysLeft { cause: cause.clone() };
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

/// Lateness by the times alone. `policy.free_days` are those that the student has left.
pub(super) fn under_policy(
    deadlines: &Deadlines,
    policy: &LatePolicy,
    exercise: &str,
    row: &RosterEntry,
) -> Lateness {
    let own = for_group(deadlines, policy, exercise, row, row.group.as_deref());
    let teams = row.teammates_groups.iter();
    let teams = teams.map(|group| for_group(deadlines, policy, exercise, row, Some(group)));
    // The deadline of a group that is not known could be the latest, unless the work is on time.
    let rank = |it: &Lateness| (ExactNumber::one() - &it.kept, it.days, it.unknown.is_some());
    let mut best = match teams.min_by_key(rank) {
        Some(best) if row.group.is_none() || rank(&best) < rank(&own) => best,
        _ => own,
    };
    // Free days are not spent where they save nothing.
    let is_free_anyway = policy.percent_per_day.as_ref().is_some_and(Zero::is_zero);
    if !best.kept.is_zero() && !is_free_anyway {
        best.free_days_used = best.days.min(policy.free_days);
    }
    best
}

fn for_group(
    deadlines: &Deadlines,
    policy: &LatePolicy,
    exercise: &str,
    row: &RosterEntry,
    group: Option<&str>,
) -> Lateness {
    let mut dues = deadlines.candidates(exercise, group);
    dues.extend(row.due.as_ref().filter(|_| dues.is_empty()));
    let on_time = on_time(deadlines, exercise, &dues, row, group);
    let Some(submitted) = &row.submitted else {
        let may_cost = policy.cutoff.is_some()
            || policy.percent_per_day.as_ref().is_some_and(|it| !it.is_zero());
        return match row.is_marked_late() {
            Some(false) => on_time,
            Some(true) => marked_late(policy, row, may_cost, on_time),
            None => {
                let matters = may_cost && !dues.is_empty();
                let unknown = matters.then_some(GradeHoldReason::Lateness(UnknownLateness::NoTime));
                Lateness { unknown, ..on_time }
            }
        };
    };
    // Clock times without a zone are comparable among themselves, but not with one that has an offset.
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
    let range = |dues: &[&WrittenDateTime], zones: &[TimeZone]| {
        let pairs = dues.iter().flat_map(|due| zones.iter().map(move |zone| (*due, zone)));
        let costs: Vec<LatePenalty> = pairs
            .flat_map(|(due, zone)| costs(policy, due, row.due.as_ref(), submitted, zone))
            .collect();
        costs.iter().min().cloned().zip(costs.into_iter().max())
    };
    let varies = |dues: &[&WrittenDateTime], zones: &[TimeZone]| {
        range(dues, zones).is_some_and(|(least, most)| least.0 != most.0)
    };
    let Some(((lost, days), _)) = range(&dues, &zones) else { return on_time };
    let unknown = if !varies(&dues, &zones) {
        None
    } else if !dues.chunks(1).any(|due| varies(due, &zones)) {
        Some(match group {
            Some(group) => UnknownLateness::GroupWithoutDeadline { group: group.into() },
            None => UnknownLateness::NoGroup,
        })
    } else if !dues.chunks(1).any(|due| zones.chunks(1).any(|zone| varies(due, zone))) {
        Some(UnknownLateness::NoTimeZone)
    } else if submitted.is_whole_day() {
        Some(UnknownLateness::NoTimeOfDay { submitted: submitted.to_string() })
    } else {
        Some(UnknownLateness::AmbiguousTime { submitted: submitted.to_string() })
    };
    let unknown = unknown.map(GradeHoldReason::Lateness);
    Lateness { days, kept: ExactNumber::one() - lost, unknown, ..on_time }
}

/// Work that Canvas marks late is late by an unknown time, which may be within a grace or extension.
fn marked_late(policy: &LatePolicy, row: &RosterEntry, may_cost: bool, due: Lateness) -> Lateness {
    let may_be_excused = !policy.grace.is_zero() || policy.free_days > 0 || row.due.is_some();
    let loses_all = policy.percent_per_day == Some(whole(100)) && !may_be_excused;
    let unknown = GradeHoldReason::Lateness(UnknownLateness::MarkedLateWithoutTime);
    Lateness {
        days: 1,
        kept: whole(u8::from(!loses_all)),
        unknown: (may_cost && !loses_all).then_some(unknown),
        ..due
    }
}

/// Whether the row's time is within its deadline and the grace period, or else what is not known.
pub fn is_on_time(
    deadlines: &Deadlines,
    exercise: &str,
    row: &RosterEntry,
) -> Result<bool, String> {
    let strict =
        LatePolicy { percent_per_day: Some(whole(100)), free_days: 0, ..deadlines.late.clone() };
    let lateness = under_policy(deadlines, &strict, exercise, row);
    lateness.unknown.map_or(Ok(lateness.days == 0), |hold| Err(hold.to_string()))
}

/// The cost under each reading of the times. An extension never makes a deadline earlier.
fn costs(
    policy: &LatePolicy,
    due: &WrittenDateTime,
    extension: Option<&WrittenDateTime>,
    submitted: &WrittenDateTime,
    zone: &TimeZone,
) -> Vec<LatePenalty> {
    let extended = extension.map(|extension| extension.readings(zone)).unwrap_or_default();
    let mut costs = Vec::new();
    for (_, own_end) in due.readings(zone) {
        let ends = extended
            .iter()
            .map(|&(_, end)| end.max(own_end))
            .chain(extended.is_empty().then_some(own_end));
        for end in ends {
            let times =
                submitted.readings(zone).into_iter().flat_map(|(first, last)| [first, last]);
            costs.extend(times.map(|time| cost(policy, end, time, zone)));
        }
    }
    costs
}

/// `last_second` is the last at which work is on time.
fn cost(
    policy: &LatePolicy,
    last_second: Timestamp,
    submitted: Timestamp,
    zone: &TimeZone,
) -> LatePenalty {
    let deadline = last_second.to_zoned_datetime(zone.clone());
    let is_past =
        |span: Span| deadline.checked_add(span).is_ok_and(|end| submitted > end.timestamp());
    if !is_past(policy.grace) {
        return (ExactNumber::zero(), 0);
    }
    // A day runs from one clock time to the same the next day, so it is not always 24 hours.
    let at_least = ((submitted.as_second() - last_second.as_second()) / 86_400 - 1).max(1);
    let days = (at_least..).find(|days| !is_past(days.days())).unwrap_or(at_least);
    let lost = if policy.cutoff.is_some_and(is_past) {
        ExactNumber::one()
    } else {
        let paid_days = (days - i64::from(policy.free_days)).max(0);
        policy.percent_per_day.clone().unwrap_or_default() * whole(paid_days) / whole(100)
    };
    (lost.min(ExactNumber::one()), days as u32)
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        /// The oracle reads the clock on the wall, where every day has 24 hours.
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
            prop_assert_eq!(cost(&policy, instant(due).unwrap(), instant(submitted).unwrap(), &zone), expected);
        }
    }
}
