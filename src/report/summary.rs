//! Formats the summary below the class table: score statistics, the students who need attention,
//! and the changes since the last run.

use std::fmt::Write;
use std::path::Path;

use super::terminal::{
    ALERT, BOLD, ColumnAlignment, MIXED, columns, indented, name, paint, points,
};
use crate::build::is_error;
use crate::judge::Verdict;
use crate::results::{GradeChangeSinceLastRun, GradingResults, GradingStatus, SubmissionResult};
use crate::text::{count, list, printable, shell_word};

/// The most `gradekit decide --accept` commands to print for students who share the same problem.
const MAX_COMMANDS: usize = 10;

/// Formats the warnings, ungraded students and notes of a run. If `is_whole_class` is true, it adds
/// the failed builds and score statistics. Suggested commands use `folder` as the results folder.
pub fn summary(results: &GradingResults, is_whole_class: bool, folder: &Path) -> String {
    let mut text = String::new();
    if is_whole_class {
        text += &section(&paint(BOLD, "Did not build"), grouped(results, first_errors), None);
    }
    let warnings = grouped(results, |submission| submission.warnings.clone());
    text += &section(&paint(MIXED.bold(), "Worth a look"), warnings, None);
    let problems = grouped(results, |submission| submission.problems.clone());
    text += &section(&paint(ALERT, "Not graded"), problems, Some(folder));
    if is_whole_class {
        let _ = writeln!(text, "\n{}", score_statistics(results));
    } else if !notes(results).is_empty() {
        text.push('\n');
    }
    text + &notes(results).iter().map(|note| name(note) + "\n").collect::<String>()
}

/// Lists messages under a heading, with the students that each is about. If `results_folder` is
/// given, each message is followed by the commands that give those students a score anyway.
fn section(
    heading: &str,
    groups: Vec<(String, Vec<&SubmissionResult>)>,
    results_folder: Option<&Path>,
) -> String {
    let mut text = if groups.is_empty() { String::new() } else { format!("\n{heading}\n") };
    for (message, students) in groups {
        let message = printable(message.as_bytes());
        let (first, rest) = message.split_once('\n').unwrap_or((&message, ""));
        let names = list(students.iter().map(|student| super::class::student_label(student)));
        let _ = write!(text, "  {names}: {first}\n{}", indented("    │ ", rest));
        let Some(folder) = results_folder else { continue };
        for student in students.iter().take(MAX_COMMANDS) {
            text.extend(
                accept_command_line(student, Some(folder)).map(|line| format!("    {line}\n")),
            );
        }
        if students.len() > MAX_COMMANDS {
            text += "    report.html has the command for each of the others.\n";
        }
    }
    text
}

/// Returns a line with the `gradekit decide --accept` command that gives an ungraded student a
/// score. Pass `None` as the `folder` for text saved in the results folder, which may be moved
/// later.
pub(super) fn accept_command_line(
    submission: &SubmissionResult,
    folder: Option<&Path>,
) -> Option<String> {
    let score = points(Some(submission.score_if_accepted?));
    // Prefix `./` to a path that starts with a dash, so that it is not parsed as an option.
    let folder = folder.map(|folder| match folder.to_string_lossy() {
        path if path.starts_with('-') => format!(" {}", shell_word(&format!("./{path}"))),
        path => format!(" {}", shell_word(&path)),
    });
    let separator = if submission.student.starts_with('-') { '=' } else { ' ' };
    let command = format!(
        "gradekit decide{} --student{separator}{} --accept",
        folder.as_deref().unwrap_or_default(),
        shell_word(&submission.student)
    );
    let instruction = if folder.is_some() { "" } else { ", run this in the results folder" };
    Some(name(&format!("To give {score} anyway{instruction}: {command}")))
}

/// Returns the messages for the instructor about the grading run as a whole.
pub(super) fn notes(results: &GradingResults) -> Vec<String> {
    let number = |is: fn(&&SubmissionResult) -> bool| results.submissions.iter().filter(is).count();
    let mut notes = results.notes.clone();
    if !results.decided_but_absent.is_empty() {
        notes.push(format!(
            "The decisions about {} were not applied: no student here has that id. Decide again under the new id, and withdraw the old ones with `gradekit decide --student OLD_ID --undo`.",
            list(&results.decided_but_absent)
        ));
    }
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
            "For {timed} the submission time is a commit's date, which a student can set to any value."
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
        notes.push("The sandbox was off: programs ran with only resource limits.".into());
    }
    notes
}

/// Returns each distinct message from `messages_of`, with the students who have that message.
fn grouped(
    results: &GradingResults,
    messages_of: fn(&SubmissionResult) -> Vec<String>,
) -> Vec<(String, Vec<&SubmissionResult>)> {
    let mut groups: Vec<(String, Vec<&SubmissionResult>)> = Vec::new();
    let mut indexes = std::collections::HashMap::new();
    for submission in &results.submissions {
        for message in messages_of(submission) {
            let index = *indexes.entry(message.clone()).or_insert(groups.len());
            groups.extend((index == groups.len()).then(|| (message, Vec::new())));
            groups[index].1.push(submission);
        }
    }
    groups
}

/// Returns the first compiler error of each of a student's exercises that failed to build.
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

/// Returns a line with the number of graded students and their mean, median and range of scores.
pub(super) fn score_statistics(results: &GradingResults) -> String {
    let mut scores: Vec<f64> =
        results.submissions.iter().filter_map(|submission| submission.score).collect();
    scores.sort_by(f64::total_cmp);
    let mut text = format!("{} graded", scores.len());
    for (status, words) in
        [(GradingStatus::Missing, "missing"), (GradingStatus::NotGraded, "not graded")]
    {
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

pub fn changes_report(changes: &[GradeChangeSinceLastRun]) -> String {
    if changes.is_empty() {
        return "No score or output changed since the last run.\n".into();
    }
    let shown = |submission: &SubmissionResult| match submission.status {
        GradingStatus::Graded => points(submission.score),
        status => status.to_string(),
    };
    let row = |change: &GradeChangeSinceLastRun| {
        let score = match (change.before.map(shown), change.after.map(shown)) {
            (Some(before), Some(after)) if before == after => "same score".into(),
            (Some(before), Some(after)) => format!("{before} -> {after}"),
            (None, after) => format!("new, {}", after.unwrap_or_default()),
            (Some(before), None) => format!("gone, was {before}"),
        };
        let outputs = (!change.outputs.is_empty())
            .then(|| format!("output changed in {}", list(&change.outputs)));
        let label = change.after.or(change.before).map(super::class::student_label);
        vec![label.unwrap_or_default(), score, outputs.unwrap_or_default()]
    };
    let lines = columns(&changes.iter().map(row).collect::<Vec<_>>(), &[ColumnAlignment::Left; 3]);
    format!(
        "\n{}\n{}\n",
        paint(BOLD, "Changed since the last run"),
        indented("  ", &lines.join("\n"))
    )
}
