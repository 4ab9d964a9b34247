//! Parses dates and times in the many formats that people and learning platforms write.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use regex::Regex;

/// A date or time with the precision it was written in. It covers a whole day, minute or second:
/// `2027-03-11` means all of that day.
#[derive(Debug, Clone, PartialEq)]
pub struct DateTimeWithPrecision {
    start: DateTime,
    /// The length of the period that was written: a day, a minute or a second.
    unit: SignedDuration,
    offset: Option<Offset>,
}

const MAX_BYTES: usize = 200;
const UNRECOGNIZED: &str = "is not a date and time that gradekit can read";

const DAY: SignedDuration = SignedDuration::from_hours(24);
const MINUTE: SignedDuration = SignedDuration::from_mins(1);
const SECOND: SignedDuration = SignedDuration::from_secs(1);

impl DateTimeWithPrecision {
    /// Returns the offset from UTC, if the time was written with one.
    pub fn offset(&self) -> Option<Offset> {
        self.offset
    }

    /// Converts the time to the time zone `zone`. Returns `None` for a whole day, for a time
    /// without a UTC offset, or if the zone's offset is not a whole number of minutes.
    pub fn in_zone(&self, zone: &TimeZone) -> Option<Self> {
        let instant =
            self.offset.filter(|_| !self.is_whole_day())?.to_timestamp(self.start).ok()?;
        let offset = zone.to_offset(instant);
        let is_whole_minutes = offset.seconds() % 60 == 0;
        is_whole_minutes.then(|| Self {
            start: offset.to_datetime(instant),
            offset: Some(offset),
            ..*self
        })
    }

    /// Whether this is a date without a time of day.
    pub fn is_whole_day(&self) -> bool {
        self.unit == DAY
    }

    /// Returns the latest second that this date or time can mean, such as 23:59:59 for a whole day.
    pub fn last_second(&self, zone: &TimeZone) -> Option<Timestamp> {
        self.readings(zone).last().map(|(_, last)| *last)
    }

    /// Returns the first and last second of the period, in `zone` unless the time has its own UTC
    /// offset. A clock time that a daylight-saving change skips or repeats gives two such pairs.
    pub fn readings(&self, zone: &TimeZone) -> Vec<(Timestamp, Timestamp)> {
        let zone = self.offset.map_or_else(|| zone.clone(), TimeZone::fixed);
        let first = || zone.to_ambiguous_timestamp(self.start);
        let last = || zone.to_ambiguous_timestamp(self.start.saturating_add(self.unit - SECOND));
        let readings = if self.is_whole_day() {
            vec![(first().compatible(), last().later())]
        } else {
            vec![(first().earlier(), last().earlier()), (first().later(), last().later())]
        };
        let mut readings: Vec<_> =
            readings.into_iter().filter_map(|(first, last)| first.ok().zip(last.ok())).collect();
        readings.dedup();
        readings
    }
}

impl fmt::Display for DateTimeWithPrecision {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let layout = match self.unit {
            DAY => "%Y-%m-%d",
            MINUTE => "%Y-%m-%dT%H:%M",
            _ => "%Y-%m-%dT%H:%M:%S",
        };
        write!(out, "{}", self.start.strftime(layout))?;
        self.offset.map_or(Ok(()), |offset| write!(out, "{offset}"))
    }
}

/// Matches the time of day at the end of a lower-case date, with optional am/pm and UTC offset.
static TIME_OF_DAY: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x-u) (?:t|,?\ +(?:at\ )?) (?<hour>\d\d?) [:h] (?<minute>\d\d)
        (?: :(?<second>\d\d) (?:[.,]\d+)? )? \ ? (?: (?<half>[ap])\.?\ ?m\.? )?
        \ ? (?<zone> (?:z|utc|gmt)? (?: (?<sign>[+-]) (?<hours>\d\d?) (?: :?(?<minutes>\d\d) )? )? ) $";
    Regex::new(pattern).expect("the pattern is valid")
});

impl FromStr for DateTimeWithPrecision {
    /// The error completes a sentence that starts with the rejected text, as in "is a day that does
    /// not exist".
    type Err = &'static str;

    fn from_str(written: &str) -> Result<Self, Self::Err> {
        const NO_SUCH_TIME: &str = "has a time of day that does not exist";
        if written.len() > MAX_BYTES {
            return Err(UNRECOGNIZED);
        }
        let text =
            crate::text::normalize_name(&written.split_whitespace().collect::<Vec<_>>().join(" "));
        let Some(clock) = TIME_OF_DAY.captures(&text) else {
            return Ok(Self { start: parse_date(&text)?.into(), unit: DAY, offset: None });
        };
        let date = parse_date(&text[..text.len() - clock[0].len()])?;
        let number = |name| clock.name(name).and_then(|digits| digits.as_str().parse().ok());
        let [hour, minute, second, hours, minutes]: [i8; 5] =
            ["hour", "minute", "second", "hours", "minutes"].map(|name| number(name).unwrap_or(0));
        let hour = match clock.name("half").map(|half| half.as_str()) {
            Some(_) if !(1..=12).contains(&hour) => return Err(NO_SUCH_TIME),
            Some(half) => hour % 12 + if half == "p" { 12 } else { 0 },
            None => hour,
        };
        let west = clock.name("sign").is_some_and(|sign| sign.as_str() == "-");
        let seconds = (i32::from(hours) * 60 + i32::from(minutes)) * if west { -60 } else { 60 };
        let offset = (!clock["zone"].is_empty()).then(|| Offset::from_seconds(seconds));
        let offset = offset.transpose().map_err(|_| "has an offset that does not exist")?;
        if (hour, minute, second) == (24, 0, 0) {
            return Ok(Self { start: date.into(), unit: DAY, offset });
        }
        let time = Time::new(hour, minute, second, 0).map_err(|_| NO_SUCH_TIME)?;
        let unit = if clock.name("second").is_some() { SECOND } else { MINUTE };
        Ok(Self { start: date.to_datetime(time), unit, offset })
    }
}

fn parse_date(text: &str) -> Result<Date, &'static str> {
    let mut words: Vec<&str> = (text.split(['-', '/', '.', ',', ' ']))
        .filter(|word| !["", "de", "del", "à", "a", "las"].contains(word))
        .collect();
    // Drop the weekday only if there are four words, because `mar` can mean Tuesday (in Spanish and
    // French) as well as March.
    let weekday = words.iter().position(|word| name_number(word, &WEEKDAYS).is_some());
    if let Some(index) = weekday.filter(|_| words.len() == 4) {
        words.remove(index);
    }
    let month_named = |word| name_number(word, &MONTHS);
    let [first, second, third] = words[..] else { return Err(UNRECOGNIZED) };
    let number = |word: &str| word.trim_end_matches(|c| "stndrhe".contains(c)).parse::<i8>().ok();
    let (year, month, day) = match (month_named(first), month_named(second)) {
        (Some(month), _) => (third, Some(month), number(second)),
        (_, named) if first.len() == 4 => (first, named.or(number(second)), number(third)),
        (_, Some(month)) => (third, Some(month), number(first)),
        _ => match number(first).zip(number(second)).ok_or(UNRECOGNIZED)? {
            (a, b) if a > 12 || a == b => (third, Some(b), Some(a)),
            (a, b) if b > 12 => (third, Some(a), Some(b)),
            _ => return Err("could be day/month or month/day"),
        },
    };
    let (month, day) = month.zip(day).ok_or(UNRECOGNIZED)?;
    match year.parse().map_err(|_| UNRECOGNIZED)? {
        year @ 1970..=2999 => {
            Date::new(year, month, day).map_err(|_| "is a day that does not exist")
        }
        _ => Err("needs its year in full"),
    }
}

/// The names of the weekdays in English, Spanish and French, as Moodle writes them.
const WEEKDAYS: [&str; 3] = [
    "monday tuesday wednesday thursday friday saturday sunday",
    "lunes martes miércoles jueves viernes sábado domingo",
    "lundi mardi mercredi jeudi vendredi samedi dimanche",
];
const MONTHS: [&str; 3] = [
    "january february march april may june july august september october november december",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
];

/// Returns the 1-based number of the month or weekday that `word` spells or abbreviates. Returns
/// `None` if the word is ambiguous or has fewer than three letters.
fn name_number(word: &str, languages: &[&str]) -> Option<i8> {
    let names = languages.iter().flat_map(|names| names.split(' ').zip(1..));
    let mut numbers =
        names.filter(|(name, _)| word.len() >= 3 && name.starts_with(word)).map(|it| it.1);
    numbers.next().filter(|first| numbers.all(|other| other == *first))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_spellings_are_read() {
        for (written, meant) in [
            ("2027-03-09", "2027-03-09"),
            ("2027-03-21T09:00", "2027-03-21T09:00"),
            ("2027/3/21  9:00", "2027-03-21T09:00"),
            ("21.03.2027 09:00:30", "2027-03-21T09:00:30"),
            ("3/21/2027 12:05 AM", "2027-03-21T00:05"),
            ("Tuesday, 21 July 2026, 1:12 PM", "2026-07-21T13:12"),
            ("martes, 21 de julio de 2026, 01:12", "2026-07-21T01:12"),
            ("mar. 1er déc. 2026 à 9h05", "2026-12-01T09:05"),
            ("mardi 9 mars 2027, 23:59", "2027-03-09T23:59"),
            ("Mar 9th, 2027 at 23:59", "2027-03-09T23:59"),
            ("2027-03-21T09:00:00.123Z", "2027-03-21T09:00:00+00"),
            ("2027-03-21 09:00 -0530", "2027-03-21T09:00-05:30"),
            ("2027-03-21T24:00", "2027-03-21"),
        ] {
            assert_eq!(
                written.parse::<DateTimeWithPrecision>().map(|moment| moment.to_string()),
                Ok(meant.into())
            );
        }
    }

    #[test]
    fn what_could_be_misread_is_refused() {
        for written in [
            "03/04/2027",
            "21/03/27",
            "2027-02-30",
            "2027-03-21T25:00",
            "2027-03-21 09:00 CET",
            "46467.375",
            "2027-03-21 9",
            "tomorrow",
            "9 jui 2027",
            "",
        ] {
            assert!(written.parse::<DateTimeWithPrecision>().is_err(), "{written}");
        }
    }
}
