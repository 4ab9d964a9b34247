//! Writes the feedback comment that is uploaded with a grade, and recognizes such a comment when
//! the grade sheet is downloaded again.

use maud::html;

use crate::exact::{self, RationalNumber, whole};
use crate::intake::CsvRow;
use crate::judge::Verdict;
use crate::languages::source::pattern;
use crate::report::submission::{remarks, total};
use crate::report::terminal::points;
use crate::results::{CourseOutline, GradingStatus, SubmissionResult, TestResult};
use crate::sentences::FailureReason;
use crate::sentences::report as say;
use crate::text::{list, one_line};

/// The feedback comment that a student already has in the downloaded grade sheet.
#[derive(Default)]
pub struct ExistingLmsComment {
    normalized: String,
    /// Whether a person wrote the comment, or edited one that gradekit generated.
    pub is_by_hand: bool,
    /// The grade that gradekit uploaded together with this comment, if there was one.
    pub grade: Option<RationalNumber>,
}

impl ExistingLmsComment {
    pub fn read(row: &CsvRow, column: usize, maximum: &RationalNumber) -> Self {
        let text = without_markup(row.cell(column));
        let is_empty = row.cell(column).is_empty() && !row.has_only_spaces_in(column);
        let stamp =
            LmsCommentFooter::find(&text).or_else(|| LmsCommentFooter::of_first_release(&text));
        let maximum = points(Some(exact::round(maximum, maximum)));
        Self {
            normalized: normalized(&text),
            is_by_hand: !is_empty && !stamp.as_ref().is_some_and(|stamp| stamp.is_unedited),
            grade: stamp.filter(|it| it.maximum.is_none_or(|it| it == maximum)).map(|it| it.grade),
        }
    }

    pub fn says(&self, comment: &str) -> bool {
        self.normalized == normalized(&without_markup(comment))
    }
}

/// Returns a student's feedback comment as HTML. `grade` is the uploaded score, out of `maximum`.
pub fn write(
    course: &CourseOutline,
    submission: &SubmissionResult,
    grade: &str,
    maximum: &RationalNumber,
) -> String {
    let on_the_lms = say::points_of(grade, exact::round(maximum, maximum));
    let mut total = total(course, submission);
    if total != on_the_lms && submission.status != GradingStatus::Missing {
        total = say::here_that_is(&total, &on_the_lms);
    }
    let mut lines = vec![format!("{} {total}.", say::feedback_starts())];
    for (exercise, outline) in submission.exercises.iter().zip(&course.exercises) {
        let mut lost_in = Vec::new();
        for (test, outline) in exercise.tests.iter().zip(&outline.tests) {
            if !outline.bonus && test.score.is_some_and(|score| score < outline.points) {
                let earned = say::points_of(&points(test.score), outline.points);
                lost_in.push(format!("{} ({earned})", test.name));
            }
        }
        let finding = if exercise.is_missing() {
            say::no_program() + "."
        } else if exercise.tests.iter().all(has_not_built) {
            format!("{}.", FailureReason::DoesNotBuild)
        } else if lost_in.is_empty() {
            continue;
        } else {
            say::lost_points_in(&list(lost_in))
        };
        lines.push(format!("{}: {finding}", exercise.name));
        lines.extend(exercise.mistakes.iter().map(|hint| say::known_mistake(hint)));
    }
    lines.extend(remarks(course, submission));
    lines.push(say::feedback_ends());
    let body = html! { @for line in &lines { p { (one_line(line)) } } }.into_string();
    let maximum = points(Some(exact::round(maximum, maximum)));
    format!("{body}<p>(gradekit {grade}/{maximum} {})</p>", checksum(&without_markup(&body)))
}

fn has_not_built(test: &TestResult) -> bool {
    test.failure_to_show().is_some_and(|case| case.verdict == Verdict::BuildFailed)
}

/// The tag at the end of each comment that gradekit uploads, such as
/// `(gradekit 6.67/20.00 3fa2c1)`. It has the uploaded grade and a checksum of the comment, which
/// reveals later edits.
struct LmsCommentFooter<'a> {
    grade: RationalNumber,
    maximum: Option<&'a str>,
    /// Whether the comment is still as gradekit wrote it, with nothing changed or added.
    is_unedited: bool,
}

impl<'a> LmsCommentFooter<'a> {
    fn find(comment: &'a str) -> Option<Self> {
        let stamp = pattern!(r"(?s)^(.*)\(gradekit\s+([0-9.]+)/([0-9.]+)\s+([0-9a-f]{6})\)(.*)$");
        let (_, [body, grade, maximum, sum, after]) = stamp.captures(comment)?.extract();
        Some(Self {
            grade: exact::parse(grade)?,
            maximum: Some(maximum),
            is_unedited: sum == checksum(body) && after.trim().is_empty(),
        })
    }

    /// Recognizes a feedback comment from gradekit's first release by its fixed wording. That
    /// release added no checksum tag, and its comments are still in people's gradebooks.
    fn of_first_release(comment: &'a str) -> Option<Self> {
        let (before, rest) = comment.split_once("Automatic feedback:")?;
        let is_unedited = before.trim().is_empty()
            && rest.trim_end().ends_with("(End of the automatic feedback.)");
        if rest.trim_start().starts_with("nothing handed in") {
            return Some(Self { grade: whole(0), maximum: None, is_unedited });
        }
        // If the comment has two scores, capture the second, which is the grade that was uploaded.
        let scores = pattern!(r"^\s*(?:[0-9.]+ of [0-9.]+, \D+)?([0-9.]+) of ([0-9]+\.[0-9]{2})");
        let (_, [grade, maximum]) = scores.captures(rest)?.extract();
        Some(Self { grade: exact::parse(grade)?, maximum: Some(maximum), is_unedited })
    }
}

/// Strips paragraph tags from a comment and decodes its HTML entities. Blackboard's grade sheet
/// keeps this markup, while Moodle's has plain text.
fn without_markup(comment: &str) -> String {
    if !comment.contains("</p>") {
        return comment.into();
    }
    let text = comment.replace("<p>", " ").replace("</p>", " ");
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&")
}

/// Keeps only the letters, digits and `+-.` of a comment, so that it still compares equal after a
/// learning management system changes its spacing or punctuation.
fn normalized(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric() || "+-.".contains(*letter)).collect()
}

fn checksum(text: &str) -> String {
    blake3::hash(normalized(text).as_bytes()).to_hex()[..6].to_owned()
}
