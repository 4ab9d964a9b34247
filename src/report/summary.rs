//! What follows the table: the class's figures, who needs attention, and what changed.

use std::fmt::Write;

use super::terminal::{ALERT, Align, BOLD, MIXED, columns, indented, name, paint, points};
use crate::build::is_error;
use crate::judge::Verdict;
use crate::results::{Change, Results, Status, SubmissionResult};
use crate::text::{count, list, printable};

/// With `of_class`, it has the figures and failed builds that a single submission's report shows itself.
pub fn summary(results: &Results, of_class: bool) -> String {
    let mut text = String::new();
    let mut section = |heading: String, about: &dyn Fn(&SubmissionResult) -> Vec<String>| {
        let groups = grouped(results, about);
        if !groups.is_empty() {
            let _ = writeln!(text, "\n{heading}");
        }
        for (message, students) in groups {
            let message = printable(message.as_bytes());
            let (first, rest) = message.split_once('\n').unwrap_or((&message, ""));
            let _ = write!(text, "  {}: {first}\n{}", list(students), indented("    │ ", rest));
        }
    };
    if of_class {
        section(paint(BOLD, "Did not build"), &first_errors);
    }
    section(paint(MIXED.bold(), "Worth a look"), &|submission| submission.warnings.clone());
    section(paint(ALERT, "Not graded"), &|submission| submission.problems.clone());
    if of_class {
        let _ = writeln!(text, "\n{}", figures(results));
    } else if !notes(results).is_empty() {
        text.push('\n');
    }
    text + &notes(results).iter().map(|note| name(note) + "\n").collect::<String>()
}

/// What the instructor should know about the run as a whole.
pub(super) fn notes(results: &Results) -> Vec<String> {
    let number = |is: fn(&&SubmissionResult) -> bool| results.submissions.iter().filter(is).count();
    let mut notes = results.notes.clone();
    if let late @ 1.. = number(|it| it.late_days > 0)
        && !results.course.has_late_policy
    {
        let late = count(late, "late submission");
        notes.push(format!(
            "{late} lost nothing: there is no late policy. Set one in DATES.json, or with --late."
        ));
    }
    if let Some(days) = results.course.late.free_days
        && results.course.late.earlier_results == 0
    {
        notes.push(format!(
            "Everyone starts with {}. If this is not the term's first assignment, name each earlier one with --earlier.",
            count(days as usize, "free late day")
        ));
    }
    if let timed @ 1.. =
        number(|it| it.is_timed_by_git && it.exercises.iter().any(|it| it.due.is_some()))
    {
        let timed = count(timed, "student");
        notes.push(format!(
            "For {timed} the time is a commit's date, which is the student's own claim."
        ));
    }
    if let hidden @ 0.001.. =
        results.course.exercises.iter().map(|it| it.hidden_points).sum::<f64>()
    {
        notes.push(format!(
            "This is a published course: {}",
            crate::sentences::report::points_are_hidden(hidden)
        ));
    }
    notes
        .extend(results.shard.iter().map(|it| format!("This is shard {} of the class.", it.shard)));
    if !results.protections.is_confined() {
        notes.push("The sandbox was off: programs had limits alone.".into());
    }
    notes
}

/// Each distinct message, with the students that it is about.
fn grouped(
    results: &Results,
    about: &dyn Fn(&SubmissionResult) -> Vec<String>,
) -> Vec<(String, Vec<String>)> {
    let mut groups: Vec<(String, Vec<String>)> = Vec::new();
    let mut places = std::collections::HashMap::new();
    for submission in &results.submissions {
        for message in about(submission) {
            let place = *places.entry(message.clone()).or_insert(groups.len());
            groups.extend((place == groups.len()).then(|| (message, Vec::new())));
            groups[place].1.push(super::class::known_as(submission));
        }
    }
    groups
}

/// The first error of each exercise that did not build.
pub(super) fn first_errors(submission: &SubmissionResult) -> Vec<String> {
    let logs = submission.exercises.iter().filter_map(|exercise| {
        let failed = exercise.cases().find(|it| it.verdict == Verdict::BuildFailed)?;
        let log = &failed.failure.as_ref()?.stderr;
        let line = log.lines().find(|line| is_error(line)).or(log.lines().next())?.trim();
        Some(if submission.exercises.len() > 1 {
            format!("{}: {line}", exercise.name)
        } else {
            line.to_owned()
        })
    });
    logs.collect()
}

pub(super) fn figures(results: &Results) -> String {
    let mut scores: Vec<f64> =
        results.submissions.iter().filter_map(|submission| submission.score).collect();
    scores.sort_by(f64::total_cmp);
    let mut text = format!("{} graded", scores.len());
    for (status, words) in [(Status::Missing, "missing"), (Status::NotGraded, "not graded")] {
        let number =
            results.submissions.iter().filter(|submission| submission.status == status).count();
        if number > 0 {
            let _ = write!(text, ", {number} {words}");
        }
    }
    if let (Some(lowest), Some(highest)) = (scores.first(), scores.last()) {
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        let median = scores[(scores.len() - 1) / 2].midpoint(scores[scores.len() / 2]);
        let _ =
            write!(text, ". Mean {mean:.2}, median {median:.2}, from {lowest:.2} to {highest:.2}");
    }
    text + "."
}

pub fn changes_report(changes: &[Change]) -> String {
    if changes.is_empty() {
        return "No score or output changed since the last run.\n".into();
    }
    let shown = |submission: &SubmissionResult| match submission.status {
        Status::Graded => points(submission.score),
        status => status.to_string(),
    };
    let row = |change: &Change| {
        let score = match (change.before.map(shown), change.after.map(shown)) {
            (Some(before), Some(after)) if before == after => "same score".into(),
            (Some(before), Some(after)) => format!("{before} -> {after}"),
            (None, after) => format!("new, {}", after.unwrap_or_default()),
            (Some(before), None) => format!("gone, was {before}"),
        };
        let outputs = (!change.outputs.is_empty())
            .then(|| format!("output changed in {}", list(&change.outputs)));
        let known_as = change.after.or(change.before).map(super::class::known_as);
        vec![known_as.unwrap_or_default(), score, outputs.unwrap_or_default()]
    };
    let lines = columns(&changes.iter().map(row).collect::<Vec<_>>(), &[Align::Left; 3]);
    format!(
        "\n{}\n{}\n",
        paint(BOLD, "Changed since the last run"),
        indented("  ", &lines.join("\n"))
    )
}
