//! The comment that goes with a grade, and how to know it again in a later download.

use maud::html;

use crate::exact::{self, Exact, whole};
use crate::intake::Row;
use crate::judge::Verdict;
use crate::languages::source::pattern;
use crate::report::submission::{remarks, total};
use crate::report::terminal::points;
use crate::results::{CourseOutline, Status, SubmissionResult};
use crate::sentences::report as say;
use crate::text::{list, one_line};

/// The comment that a sheet has for a student.
#[derive(Default)]
pub struct OldComment {
    essence: String,
    /// A person wrote it, or changed or added to an automatic one.
    pub is_by_hand: bool,
    /// The grade that an earlier export sent with it.
    pub grade: Option<Exact>,
}

impl OldComment {
    pub fn read(row: &Row, place: usize, maximum: &Exact) -> Self {
        let text = without_markup(row.cell(place));
        let is_empty = row.cell(place).is_empty() && !row.has_only_spaces_in(place);
        Self {
            essence: essence(&text),
            is_by_hand: !is_empty && !is_automatic(&text),
            grade: grade_in(&text, maximum),
        }
    }

    pub fn says(&self, comment: &str) -> bool {
        self.essence == essence(&without_markup(comment))
    }
}

/// The comment as HTML. `grade` is the score as it is uploaded, out of `maximum`.
pub fn write(
    course: &CourseOutline,
    submission: &SubmissionResult,
    grade: &str,
    maximum: &Exact,
) -> String {
    let on_the_lms = say::points_of(grade, exact::round(maximum, maximum));
    let mut total = total(course, submission);
    if total != on_the_lms && submission.status != Status::Missing {
        total = say::here_that_is(&total, &on_the_lms);
    }
    let mut lines = vec![format!("{} {total}.", say::feedback_starts())];
    for (exercise, outline) in submission.exercises.iter().zip(&course.exercises) {
        let mut lost_in = Vec::new();
        for (test, outline) in exercise.tests.iter().zip(&outline.tests) {
            if !outline.bonus && test.score < Some(outline.points) {
                let earned = say::points_of(&points(test.score), outline.points);
                lost_in.push(format!("{} ({earned})", test.name));
            }
        }
        let finding = if exercise.is_missing() {
            say::no_program() + "."
        } else if exercise.cases().all(|case| case.verdict == Verdict::BuildFailed) {
            crate::sentences::endings::does_not_build() + "."
        } else if lost_in.is_empty() {
            continue;
        } else {
            say::lost_points_in(&list(lost_in))
        };
        lines.push(format!("{}: {finding}", exercise.name));
        lines.extend(exercise.mistakes.iter().map(|hint| say::known_mistake(hint)));
    }
    lines.extend(remarks(course, submission));
    let body = html! { @for line in &lines { p { (one_line(line)) } } }.into_string();
    format!("{body}<p>{} {}.)</p>", say::feedback_ends(), checksum(&without_markup(&body)))
}

/// Whether the text is a comment of ours, as it was written.
fn is_automatic(text: &str) -> bool {
    let Some((body, end)) = text.rsplit_once(&say::feedback_ends()) else { return false };
    let is_only_ours = body.trim_start().starts_with(&say::feedback_starts());
    match end.trim().strip_suffix(".)").map(str::trim) {
        // Version 0.1 wrote no checksum.
        Some("") => is_only_ours,
        Some(written) => is_only_ours && written == checksum(body),
        None => false,
    }
}

fn grade_in(text: &str, maximum: &Exact) -> Option<Exact> {
    let (_, ours) = text.split_once(&say::feedback_starts())?;
    if ours.trim_start().starts_with(&say::nothing_handed_in()) {
        return Some(whole(0));
    }
    // With "which here is", the second score is the one on the LMS's scale.
    let scores = pattern!(r"^\s*(?:[0-9.]+ of [0-9.]+, \D+)?([0-9.]+) of ([0-9]+\.[0-9]{2})");
    let found = scores.captures(ours)?;
    let is_this_scale = found[2] == points(Some(exact::round(maximum, maximum)));
    exact::parse(&found[1]).filter(|_| is_this_scale)
}

/// Blackboard's sheet keeps a comment's paragraph tags and entities. Moodle's has plain text.
fn without_markup(comment: &str) -> String {
    if !comment.contains("</p>") {
        return comment.into();
    }
    let text = comment.replace("<p>", " ").replace("</p>", " ");
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&")
}

/// What stays of a text when an LMS changes its spacing and its signs.
fn essence(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric() || "+-.".contains(*letter)).collect()
}

fn checksum(text: &str) -> String {
    blake3::hash(essence(text).as_bytes()).to_hex()[..6].to_owned()
}
