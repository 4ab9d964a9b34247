//! Reads `DATES.json`, which holds a course's deadlines and its policy for late work.

use std::path::Path;

use jiff::Span;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::json::{JsonFile, JsonLocation};
use super::shapes::{OrderedMap, StringOrCollection};
use super::validate::weight;
use super::{DATES_FILE, DateTimeWithPrecision};
use crate::exact::{RationalNumber, whole};
use crate::input::InputError;
use crate::text::{closest, normalize_name, suggest};

#[derive(Debug, Clone, Default)]
pub struct DeadlinesAndLatePolicy {
    pub timezone: Option<TimeZone>,
    due: Option<Deadline>,
    exercises: Vec<(String, Deadline)>,
    pub late: LatePolicy,
}

/// A deadline: either one date for everyone, or one date for each group of students.
#[derive(Debug, Clone)]
enum Deadline {
    Everyone(DateTimeWithPrecision),
    Groups(Vec<(String, DateTimeWithPrecision)>),
}

/// The penalty for late submissions. By default there is no penalty.
#[derive(Debug, Clone, Default)]
pub struct LatePolicy {
    pub grace: Span,
    pub percent_per_day: Option<RationalNumber>,
    pub cutoff: Option<Span>,
    /// How many late days each student may use without penalty, over all assignments of a term.
    pub free_days: u32,
}

type DueDatesJson = StringOrCollection<OrderedMap<String>>;

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "an object")]
pub struct DeadlinesFileJson {
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    version: Option<u32>,
    /// The IANA time zone, such as Europe/Madrid, for times that are written without a UTC offset.
    timezone: Option<String>,
    /// The deadline: a date such as 2027-03-11 or 2027-03-11T09:00, or one date for each group.
    due: Option<DueDatesJson>,
    /// Exercises with a deadline of their own.
    exercises: OrderedMap<ExerciseJson>,
    late: LatePenaltyJson,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with `due`")]
struct ExerciseJson {
    due: DueDatesJson,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object, such as {\"percent_per_day\": 10},")]
struct LatePenaltyJson {
    /// Work submitted within this time after the deadline, such as "15m", is not late.
    grace: Option<String>,
    /// The percentage of the earned score that is deducted for each late day. A started day counts
    /// in full.
    percent_per_day: Option<f64>,
    /// Work submitted more than this long after the deadline, such as "3d", scores 0.
    cutoff: Option<String>,
    /// How many late days carry no penalty, over the whole term. Pass the results of earlier
    /// assignments with `grade --earlier`.
    free_days: Option<u32>,
}

impl DeadlinesAndLatePolicy {
    /// Reads the `DATES.json` beside `tests_file`, if there is one.
    pub(super) fn read(tests_file: &Path, exercises: &[&str]) -> Result<Self, InputError> {
        let path = tests_file.with_file_name(DATES_FILE);
        if !path.exists() {
            return match path.with_file_name("dates.json") {
                stray if stray.exists() => {
                    Err(InputError::new(&stray, "would be ignored", "rename it to DATES.json"))
                }
                _ => Ok(Self::default()),
            };
        }
        let file = JsonFile::read(&path)?;
        let top = file.top();
        if is_short_form(&file)? {
            return Ok(Self { due: Some(parse_due(&file.parse()?, &top)?), ..Self::default() });
        }
        let json: DeadlinesFileJson = file.parse()?;
        if json.version.is_some_and(|version| version != 1) {
            let cause = "this version is not one that this gradekit reads";
            return Err(top.key("version").error(cause, "write 1, or upgrade gradekit"));
        }
        let timezone = json.timezone.as_deref().map(time_zone).transpose();
        let own_dates = json.exercises.0.iter().map(|(name, json)| {
            let at = top.key("exercises").key(name);
            match exercises.iter().find(|known| normalize_name(known) == normalize_name(name)) {
                Some(known) => Ok((known.to_string(), parse_due(&json.due, &at.key("due"))?)),
                None => {
                    Err(at.error(format!("unknown exercise `{name}`"), suggest(name, exercises)))
                }
            }
        });
        Ok(Self {
            timezone: timezone
                .map_err(|help| top.key("timezone").error("unknown time zone", help))?,
            due: json.due.as_ref().map(|json| parse_due(json, &top.key("due"))).transpose()?,
            exercises: own_dates.collect::<Result<_, _>>()?,
            late: parse_late_policy(&json.late, &top.key("late"))?,
        })
    }

    /// Formats a time for display. It is converted to the course's time zone where possible, so
    /// that readers can compare it with other times.
    pub fn shown(&self, time: &DateTimeWithPrecision) -> String {
        self.timezone
            .as_ref()
            .and_then(|zone| time.in_zone(zone))
            .as_ref()
            .unwrap_or(time)
            .to_string()
    }

    pub fn is_empty(&self) -> bool {
        self.due.is_none() && self.exercises.is_empty()
    }

    /// Returns every deadline, for all exercises and all groups of students.
    pub fn all(&self) -> impl Iterator<Item = &DateTimeWithPrecision> {
        let dues = self.due.iter().chain(self.exercises.iter().map(|(_, due)| due));
        dues.flat_map(|due| match due {
            Deadline::Everyone(moment) => vec![moment],
            Deadline::Groups(groups) => groups.iter().map(|(_, moment)| moment).collect(),
        })
    }

    /// Returns an exercise's deadlines, each with its group's name, or with `None` if it is for
    /// everyone.
    pub fn by_group(&self, exercise: &str) -> Vec<(Option<&str>, &DateTimeWithPrecision)> {
        let own = self.exercises.iter().find(|(name, _)| name == exercise).map(|(_, due)| due);
        match own.or(self.due.as_ref()) {
            None => Vec::new(),
            Some(Deadline::Everyone(moment)) => vec![(None, moment)],
            Some(Deadline::Groups(groups)) => {
                groups.iter().map(|(group, moment)| (Some(&**group), moment)).collect()
            }
        }
    }

    /// Returns the deadline of a student group for an exercise. If the group is missing or unknown,
    /// returns every deadline that could apply.
    pub fn candidates(&self, exercise: &str, group: Option<&str>) -> Vec<&DateTimeWithPrecision> {
        let own = self.exercises.iter().filter(|(name, _)| name == exercise).map(|(_, due)| due);
        let mut candidates = Vec::new();
        for due in own.chain(&self.due) {
            match due {
                Deadline::Everyone(moment) if group.is_some() => return vec![moment],
                Deadline::Everyone(moment) => return [candidates, vec![moment]].concat(),
                Deadline::Groups(groups) => {
                    for (name, moment) in groups {
                        if group.is_some_and(|group| normalize_name(group) == normalize_name(name))
                        {
                            return vec![moment];
                        }
                        candidates.push(moment);
                    }
                }
            }
        }
        candidates
    }
}

/// Looks up a time zone by its IANA name. The error is a hint that says what to write instead.
pub fn time_zone(name: &str) -> Result<TimeZone, String> {
    TimeZone::get(name.trim()).map_err(|_| {
        let known: Vec<String> = jiff::tz::db().available().map(|name| name.to_string()).collect();
        let in_city = known
            .iter()
            .find(|zone| normalize_name(zone).ends_with(&format!("/{}", normalize_name(name))));
        match in_city.map(String::as_str).or(closest(name, known.iter().map(String::as_str))) {
            Some(zone) => format!("did you mean `{zone}`?"),
            None => "use an IANA name, such as Europe/Madrid or America/New_York".into(),
        }
    })
}

/// Whether `DATES.json` is in the short form, which only maps group names to dates. A misspelled
/// key of the full form, such as `"Due"`, is not mistaken for a group.
fn is_short_form(file: &JsonFile) -> Result<bool, InputError> {
    const FULL_FORM: [&str; 6] = ["due", "deadline", "timezone", "late", "exercises", "version"];
    let top: OrderedMap<&RawValue> = file.parse()?;
    let is_group = |(key, value): &(String, &RawValue)| {
        let key = normalize_name(key);
        !value.get().starts_with('{')
            && !key.starts_with("due")
            && FULL_FORM.iter().all(|known| strsim::osa_distance(&key, known) > 1)
    };
    Ok(!top.0.is_empty() && top.0.iter().all(is_group))
}

fn parse_due<'a>(json: &'a DueDatesJson, at: &JsonLocation<'a>) -> Result<Deadline, InputError> {
    let moment = |text: &str, at: &JsonLocation| {
        let help = "write 2027-03-11 for a whole day, or 2027-03-11T09:00";
        text.parse().map_err(|cause| at.error(format!("`{text}` {cause}"), help))
    };
    match json {
        StringOrCollection::Text(text) => moment(text, at).map(Deadline::Everyone),
        StringOrCollection::Other(groups) => (groups.0.iter())
            .map(|(group, text)| Ok((group.clone(), moment(text, &at.key(group))?)))
            .collect::<Result<_, _>>()
            .map(Deadline::Groups),
    }
}

fn parse_late_policy(json: &LatePenaltyJson, at: &JsonLocation) -> Result<LatePolicy, InputError> {
    let span = |key: &'static str, text: &Option<String>| {
        let Some(text) = text else { return Ok(None) };
        let parsed = if text.trim() == "0" { Ok(Span::new()) } else { text.trim().parse::<Span>() };
        match parsed {
            Ok(span) if !span.is_negative() => Ok(Some(span)),
            _ => {
                let cause = format!("`{text}` is not a length of time");
                Err(at.key(key).error(cause, "write one such as \"15m\", \"2h\" or \"3d\""))
            }
        }
    };
    let percent_at = at.key("percent_per_day");
    let percent =
        json.percent_per_day.map(|percent| weight(Some(percent), &percent_at)).transpose()?;
    if percent.as_ref().is_some_and(|percent| *percent > whole(100)) {
        return Err(percent_at.error("a day cannot cost more than 100%", "write 0 to 100"));
    }
    Ok(LatePolicy {
        grace: span("grace", &json.grace)?.unwrap_or_default(),
        percent_per_day: percent,
        cutoff: span("cutoff", &json.cutoff)?,
        free_days: json.free_days.unwrap_or_default(),
    })
}
