//! Selects which students of a class one run grades.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::teams::Team;
use crate::text::{closest, list, normalize_name};

#[derive(Debug, Clone, Default)]
pub enum StudentSelection {
    #[default]
    Everyone,
    /// Only the listed students are graded. Each is given by id, email, login or name.
    Students(Vec<String>),
    Shard(StudentShardSelector),
}

/// One share of a class that is graded in several runs: every `count`th student or team, starting
/// with the `number`th.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct StudentShardSelector {
    pub number: usize,
    pub count: usize,
}

impl FromStr for StudentShardSelector {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (number, count) = text.split_once('/').unwrap_or_default();
        match (number.parse(), count.parse()) {
            (Ok(number), Ok(count)) if (1..=count).contains(&number) && count <= 100_000 => {
                Ok(Self { number, count })
            }
            _ => Err("write I/N with I from 1 to N, such as 2/8"),
        }
    }
}

impl fmt::Display for StudentShardSelector {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.number, self.count)
    }
}

impl StudentSelection {
    /// Returns the teams to grade, and the teams that `--student` excludes. A team is never split.
    /// An error holds the cause and a help message.
    pub(super) fn select(
        &self,
        all: Vec<Team>,
    ) -> Result<(Vec<Team>, Vec<Team>), (String, String)> {
        let wanted = match self {
            Self::Everyone => return Ok((all, Vec::new())),
            Self::Shard(StudentShardSelector { number, count }) => {
                let shard = all.into_iter().skip(number - 1).step_by(*count);
                return Ok((shard.collect(), Vec::new()));
            }
            Self::Students(wanted) => wanted,
        };
        let (mut names, mut team_places) = (Vec::new(), Vec::new());
        for (place, team) in all.iter().enumerate() {
            for row in team.iter().map(|member| &member.enrolment) {
                let others = row.logins.iter().chain(&row.email).chain(&row.name);
                names.push([&row.student].into_iter().chain(others).map(String::as_str).collect());
                team_places.push(place);
            }
        }
        let mut places = Vec::new();
        for student in wanted {
            places.push(team_places[find_student(student, &names)?]);
        }
        let mut place = 0..;
        Ok(all.into_iter().partition(|_| place.next().is_some_and(|it| places.contains(&it))))
    }
}

/// Returns the index of the only student who is called `wanted`.
/// Each item of `names` holds one student's id, followed by their other names.
pub fn find_student(wanted: &str, names: &[Vec<&str>]) -> Result<usize, (String, String)> {
    if let Some(place) = names.iter().position(|names| names[0] == wanted) {
        return Ok(place);
    }
    let is_called = |place: &usize| {
        names[*place].iter().any(|name| normalize_name(name) == normalize_name(wanted))
    };
    match (0..names.len()).filter(is_called).collect::<Vec<_>>()[..] {
        [place] => Ok(place),
        [] => Err((
            format!("has no student `{wanted}`"),
            closest(wanted, names.iter().flatten().copied())
                .map_or("give an id from grades.csv".into(), |name| {
                    format!("did you mean `{name}`?")
                }),
        )),
        ref several => Err((
            format!("has several students called `{wanted}`"),
            format!("give one of the ids {}", list(several.iter().map(|place| names[*place][0]))),
        )),
    }
}
