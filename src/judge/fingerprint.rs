//! Short hashes by which the same wrong output is known again. Stored courses depend on them.

use super::compare::normal_form;
use super::{Failure, json};
use crate::course::{Compare, Test};

/// The fingerprint of printing nothing, which any number of faults share.
pub const NO_OUTPUT: &str = "no-output";

/// The fingerprint of a wrong output. A random one never repeats, so there it is that of the
/// checker's complaint, less its numbers, letters and quotations.
pub fn fingerprint(test: &Test, printed: &[u8], failure: &Failure) -> String {
    if test.is_interactive() && !printed.is_empty() {
        return fingerprint_of_text(&failure.reason);
    }
    if !test.random || printed.is_empty() {
        return of_output(&test.compare, printed);
    }
    let unquoted = failure.reason.split(['"', '`']).step_by(2);
    let words = unquoted.flat_map(|part| part.split(|letter: char| !letter.is_alphabetic()));
    of_output(
        &Compare::Lines,
        words.filter(|word| word.chars().count() > 2).collect::<Vec<_>>().join(" ").as_bytes(),
    )
}

pub fn fingerprint_of_text(text: &str) -> String {
    of_output(&Compare::Lines, text.as_bytes())
}

/// Two outputs share it if they differ only in what the comparison ignores.
fn of_output(compare: &Compare, printed: &[u8]) -> String {
    let text = normal_form(compare, printed);
    if text.is_empty() {
        return NO_OUTPUT.into();
    }
    let mut hasher = blake3::Hasher::new();
    let mut add = |piece: &[u8]| {
        hasher.update(piece);
    };
    match compare {
        Compare::Tolerance(tolerance) | Compare::AbsoluteTolerance(tolerance)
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
        Compare::Tokens
        | Compare::Tolerance(_)
        | Compare::AbsoluteTolerance(_)
        | Compare::Kattis(_) => {
            text.split(u8::is_ascii_whitespace)
                .filter(|token| !token.is_empty())
                .flat_map(|token| [token, b" "])
                .for_each(add);
        }
        Compare::Json => add(&json::canonical(&text).unwrap_or_else(|| text.to_vec())),
        Compare::Unordered => {
            let mut lines: Vec<&[u8]> = text.split_inclusive(|&byte| byte == b'\n').collect();
            lines.sort_unstable();
            lines.into_iter().for_each(add);
        }
        _ => add(&text),
    }
    hasher.finalize().to_hex()[..12].to_owned()
}

/// One digit coarser than the tolerance, so that numbers within it seldom round apart.
fn rounded(number: f64, tolerance: f64, compare: &Compare) -> String {
    let digits = (1..16).take_while(|&digits| 10_f64.powi(-digits) >= tolerance * 9.9).count();
    let is_absolute = number.abs() < 1.0 || matches!(compare, Compare::AbsoluteTolerance(_));
    if is_absolute { format!("{number:.digits$}") } else { format!("{number:.digits$e}") }
}
