//! Short hashes by which the same wrong output is known again. Stored courses depend on them.

use super::compare::normal_form;
use super::{CaseFailure, json};
use crate::course::{OutputComparison, Test, TestKind};
use crate::sentences::FailureReason;

/// The fingerprint of printing nothing, which any number of faults share.
pub const NO_OUTPUT: &str = "no-output";

/// Returns the fingerprint of a wrong output.
///
/// Random output never repeats. So for a random test, this hashes the complaint about the output,
/// without its numbers, short words and quotations.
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

/// Returns the text that is hashed for a reason. Nobody reads it, so rewording or translating a
/// message changes no fingerprint. Stored courses hold hashes of these keys: never change one.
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
        // The variant's name, as `results.json` stores it.
        other => &serde_json::to_string(other).unwrap_or_default().replacen('"', "", 2),
    };
    key.to_owned()
}

/// Two outputs share it if they differ only in what the comparison ignores.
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

/// One digit coarser than the tolerance, so that numbers within it seldom round apart.
fn rounded(number: f64, tolerance: f64, compare: &OutputComparison) -> String {
    let digits = (1..16).take_while(|&digits| 10_f64.powi(-digits) >= tolerance * 9.9).count();
    let is_absolute =
        number.abs() < 1.0 || matches!(compare, OutputComparison::AbsoluteTolerance(_));
    if is_absolute { format!("{number:.digits$}") } else { format!("{number:.digits$e}") }
}
