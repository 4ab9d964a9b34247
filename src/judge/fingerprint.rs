//! Computes fingerprints: short hashes that identify a wrong output, so that a known bug can be
//! recognised in a student's program. Courses store these hashes, so what is hashed must never
//! change.

use super::compare::normal_form;
use super::{CaseFailure, json};
use crate::course::{OutputComparison, Test, TestKind};
use crate::sentences::FailureReason;

/// The placeholder that is used instead of a hash when a program printed nothing. Many different
/// bugs print nothing, so it identifies none of them.
pub const NO_OUTPUT: &str = "no-output";

/// Returns a short hash that identifies a wrong output.
///
/// Random output never repeats. So for a test with random output, this hashes the failure message
/// instead, without its numbers, short words and quoted text.
pub fn fingerprint(test: &Test, printed: &[u8], failure: &CaseFailure) -> String {
    if test.kind == TestKind::Interactive && !printed.is_empty() {
        return fingerprint_of_reason(&failure.reason);
    }
    if !test.random || printed.is_empty() {
        return of_output(&test.compare, printed);
    }
    let complaint = stable_key(&failure.reason);
    let mut words = Vec::new();
    for unquoted in complaint.split(['"', '`']).step_by(2) {
        let all_words = unquoted.split(|letter: char| !letter.is_alphabetic());
        words.extend(all_words.filter(|word| word.chars().count() > 2));
    }
    of_output(&OutputComparison::Lines, words.join(" ").as_bytes())
}

pub fn fingerprint_of_reason(reason: &FailureReason) -> String {
    of_output(&OutputComparison::Lines, stable_key(reason).as_bytes())
}

/// Returns the text that is hashed to identify a failure reason. The text is separate from the
/// message shown to users, so that messages can be reworded or translated. Never change these
/// strings, because courses store their hashes.
fn stable_key(reason: &FailureReason) -> String {
    let key = match reason {
        FailureReason::Text(text) => text,
        FailureReason::UnitTestFailed { message } if message.is_empty() => "the unit test failed",
        FailureReason::UnitTestFailed { message } => &format!("the unit test failed: {message}"),
        FailureReason::UnitTestSkipped => "the unit test was skipped",
        FailureReason::RejectedByChecker => "the checker rejected the output",
        FailureReason::RejectedByInteractor => "the interactor rejected the output",
        FailureReason::DoesNotContain => "the output does not contain the expected text",
        FailureReason::DoesNotMatch => "the output does not match the expected pattern",
        FailureReason::DidNotPrintNext { .. } => "the program should have printed next",
        FailureReason::WrongToken { .. } => "stands where expected",
        FailureReason::MissingToken { .. } => "the output ends where expected",
        FailureReason::ExtraToken { .. } => "comes after the expected end",
        FailureReason::LineDiffers { .. } => "line differs from column",
        FailureReason::InFile { name, reason } => {
            &format!("in the file {name}, {}", stable_key(reason))
        }
        // For any other reason, use its JSON form from `results.json`, without the first two
        // quotes.
        other => &serde_json::to_string(other).unwrap_or_default().replacen('"', "", 2),
    };
    key.to_owned()
}

/// Hashes a program's output. Two outputs get the same hash if they differ only in ways that the
/// comparison mode ignores, such as spacing.
fn of_output(compare: &OutputComparison, printed: &[u8]) -> String {
    let text = normal_form(compare, printed);
    if text.is_empty() {
        return NO_OUTPUT.into();
    }
    let mut hasher = blake3::Hasher::new();
    let mut add = |piece: &[u8]| {
        hasher.update(piece);
    };
    match compare {
        OutputComparison::Tolerance(tolerance) | OutputComparison::AbsoluteTolerance(tolerance)
            if *tolerance > 0.0 =>
        {
            for token in String::from_utf8_lossy(&text).split_ascii_whitespace() {
                let number = token.parse().ok().map(|number| rounded(number, *tolerance, compare));
                [number.as_deref().unwrap_or(token), " "]
                    .map(str::as_bytes)
                    .into_iter()
                    .for_each(&mut add);
            }
        }
        OutputComparison::Tokens
        | OutputComparison::Tolerance(_)
        | OutputComparison::AbsoluteTolerance(_)
        | OutputComparison::Kattis(_) => {
            text.split(u8::is_ascii_whitespace)
                .filter(|token| !token.is_empty())
                .flat_map(|token| [token, b" "])
                .for_each(add);
        }
        OutputComparison::Json => add(&json::canonical(&text).unwrap_or_else(|| text.to_vec())),
        OutputComparison::Unordered => {
            let mut lines: Vec<&[u8]> = text.split_inclusive(|&byte| byte == b'\n').collect();
            lines.sort_unstable();
            lines.into_iter().for_each(add);
        }
        _ => add(&text),
    }
    hasher.finalize().to_hex()[..12].to_owned()
}

/// Formats a number with one digit less precision than the tolerance. Two numbers within the
/// tolerance of each other then usually give the same text.
fn rounded(number: f64, tolerance: f64, compare: &OutputComparison) -> String {
    let digits = (1..16).take_while(|&digits| 10_f64.powi(-digits) >= tolerance * 9.9).count();
    let is_absolute =
        number.abs() < 1.0 || matches!(compare, OutputComparison::AbsoluteTolerance(_));
    if is_absolute { format!("{number:.digits$}") } else { format!("{number:.digits$e}") }
}
