//! Compares a program's output with the expected output, in each of the supported comparison modes.

mod dialect;
mod foreign;

use std::borrow::Cow;
use std::collections::HashMap;

use bstr::ByteSlice;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{CaseFailure, TextExcerpt, insight, json};
use crate::course::{GitHubClassroomComparison, OutputComparison};
use crate::sandbox::GradingMachineError;
use crate::sentences::{FailureReason, name_of_invisible};
use crate::text::{boundary, start_of, without_bom};

/// Describes how a program's output differs from the expected output. It has the byte offset of the
/// difference in each text, where there is one.
pub struct OutputDifference {
    pub reason: FailureReason,
    pub expected_at: Option<usize>,
    pub printed_at: Option<usize>,
}

impl OutputDifference {
    /// Creates a difference that applies to the whole output, and so has no position.
    pub fn overall(reason: FailureReason) -> Self {
        Self { reason, expected_at: None, printed_at: None }
    }
}

/// Compares a program's output with the expected output, and returns `None` if they match. An error
/// means that the expected output itself is malformed.
pub fn difference(
    compare: &OutputComparison,
    expected: &[u8],
    printed: &[u8],
) -> Result<Option<CaseFailure>, GradingMachineError> {
    if expected == printed && !compare.expects_a_pattern() && *compare != OutputComparison::Json {
        return Ok(None);
    }
    let is_as_written = *compare == OutputComparison::Classroom(GitHubClassroomComparison::Regex);
    let expected = if is_as_written { expected.into() } else { normal_form(compare, expected) };
    let printed = normal_form(compare, printed);
    let found = match compare {
        OutputComparison::Lines
        | OutputComparison::Exact
        | OutputComparison::Bytes
        | OutputComparison::Checker(_)
        | OutputComparison::Interactor(_) => first_byte_difference(&expected, &printed),
        OutputComparison::Tokens => first_token_difference(&expected, &printed, |a, b| a == b),
        OutputComparison::Tolerance(tolerance) => {
            first_token_difference(&expected, &printed, |a, b| {
                a == b || is_within_relative_tolerance(a, b, *tolerance)
            })
        }
        OutputComparison::AbsoluteTolerance(tolerance) => {
            first_token_difference(&expected, &printed, |a, b| {
                a == b || is_within_absolute_tolerance(a, b, *tolerance)
            })
        }
        OutputComparison::Kattis(rules) => foreign::kattis(rules, &expected, &printed),
        OutputComparison::Classroom(rule) => {
            foreign::classroom(*rule, &expected, &printed).map_err(GradingMachineError)?
        }
        OutputComparison::Vpl => foreign::vpl(&expected, &printed).map_err(GradingMachineError)?,
        OutputComparison::Unordered => unordered_difference(&expected, &printed),
        OutputComparison::Json => {
            json::difference(&expected, &printed).map_err(GradingMachineError)?
        }
        OutputComparison::Contains => memchr::memmem::find(&printed, expected.trim_ascii_end())
            .is_none()
            .then(|| OutputDifference::overall(FailureReason::DoesNotContain)),
        OutputComparison::Regex => {
            let pattern = pattern(&expected).map_err(GradingMachineError)?;
            let matches = pattern.is_match(printed.trim_ascii_end()) || pattern.is_match(&printed);
            (!matches).then(|| OutputDifference::overall(FailureReason::DoesNotMatch))
        }
    };
    let excerpt = |text: &[u8], at: Option<usize>| {
        Some(at.map_or_else(|| TextExcerpt::start(text), |at| TextExcerpt::around(text, at)))
    };
    Ok(found.map(|found| CaseFailure {
        explanation: Vec::from_iter(
            insight::explain_difference(&expected, &printed)
                .filter(|_| !compare.expects_a_pattern()),
        ),
        expected: excerpt(&expected, found.expected_at),
        printed: excerpt(&printed, found.printed_at).filter(|_| !printed.is_empty()),
        ..CaseFailure::new(if printed.is_empty() {
            FailureReason::PrintedNothing
        } else {
            found.reason
        })
    }))
}

/// Returns an error if an expected output is unusable, such as an invalid regular expression. This
/// lets a broken course be rejected before grading starts.
pub fn check_answer(
    compare: &OutputComparison,
    expected: &[u8],
) -> Result<(), GradingMachineError> {
    match compare {
        OutputComparison::Regex | OutputComparison::Contains
            if expected.trim_ascii().is_empty() =>
        {
            Err(GradingMachineError(
                "the expected output is empty, so every output would pass".into(),
            ))
        }
        OutputComparison::Regex
        | OutputComparison::Json
        | OutputComparison::Classroom(_)
        | OutputComparison::Vpl => difference(compare, expected, expected).map(|_| ()),
        _ => Ok(()),
    }
}

/// Normalizes a text by removing the differences that the comparison mode ignores, such as Windows
/// line endings or trailing spaces.
pub fn normal_form<'a>(compare: &OutputComparison, text: &'a [u8]) -> Cow<'a, [u8]> {
    let line_ends = |text: &'a [u8]| match memchr::memchr(b'\r', text) {
        Some(_) => Cow::Owned(text.replace("\r\n", "\n").replace("\r", "\n")),
        None => Cow::Borrowed(text),
    };
    match compare {
        OutputComparison::Bytes | OutputComparison::Kattis(_) => Cow::Borrowed(text),
        OutputComparison::Exact => line_ends(text),
        OutputComparison::Classroom(_) => {
            let text = String::from_utf8_lossy(text).replace("\r\n", "\n");
            text.trim_matches(|it: char| it.is_whitespace() || it == '\u{feff}')
                .as_bytes()
                .to_vec()
                .into()
        }
        OutputComparison::Vpl if text.contains(&b'\n') => text.replace("\r", "").into(),
        OutputComparison::Vpl => line_ends(text),
        _ if is_normalized_ascii(text) => Cow::Borrowed(text),
        _ => trim_line_ends(&to_unicode_nfc(line_ends(without_bom(text)))).into(),
    }
}

fn to_unicode_nfc(text: Cow<[u8]>) -> Cow<[u8]> {
    match str::from_utf8(&text) {
        Ok(valid) if !valid.is_ascii() && !is_nfc(valid) => {
            Cow::Owned(valid.nfc().collect::<String>().into_bytes())
        }
        _ => text,
    }
}

/// Removes trailing whitespace from each line and blank lines from the end of the text. Every line
/// of the result ends with a newline.
fn trim_line_ends(text: &[u8]) -> Vec<u8> {
    let mut tidy = Vec::with_capacity(text.len() + 1);
    for line in text.trim_ascii_end().split_inclusive(|&byte| byte == b'\n') {
        tidy.extend_from_slice(line.trim_ascii_end());
        tidy.push(b'\n');
    }
    tidy
}

/// Returns whether a text is ASCII and needs no trimming or newline conversion, as is true of most
/// long outputs. The loop has no branches, so that the compiler can vectorize it.
fn is_normalized_ascii(text: &[u8]) -> bool {
    let [body @ .., last, b'\n'] = text else { return false };
    let needs_normalizing = |byte: u8, next: u8| {
        let is_space = (byte == b' ') | (byte == b'\t') | (byte == b'\x0c');
        (byte >= 0x80) | (byte == b'\r') | (is_space & (next == b'\n'))
    };
    let pairs = body.iter().zip(&text[1..]);
    last.is_ascii_graphic()
        && fearless_simd::dispatch!(fearless_simd::Level::new(), _ => {
            !pairs.fold(false, |found, (&byte, &next)| found | needs_normalizing(byte, next))
        })
}

fn first_byte_difference(expected: &[u8], printed: &[u8]) -> Option<OutputDifference> {
    const BLOCK: usize = 4096;
    let blocks = expected.chunks_exact(BLOCK).zip(printed.chunks_exact(BLOCK));
    let same = blocks.take_while(|(a, b)| a == b).count() * BLOCK;
    let at =
        same + expected[same..].iter().zip(&printed[same..]).take_while(|(a, b)| a == b).count();
    if at == expected.len() && at == printed.len() {
        return None;
    }
    let at = boundary(expected, at).min(boundary(printed, at));
    let line = memchr::memchr_iter(b'\n', &expected[..at]).count() + 1;
    let line_start = memchr::memrchr(b'\n', &expected[..at]).map_or(0, |end| end + 1);
    let column = String::from_utf8_lossy(&expected[line_start..at]).chars().count() + 1;
    let first = |rest: &[u8]| {
        String::from_utf8_lossy(&rest[..rest.len().min(4)]).chars().next().unwrap_or_default()
    };
    let reason = match (&expected[at..], &printed[at..]) {
        ([b'\n'], []) if !printed.ends_with(b"\n") => FailureReason::LacksLineEnd { line },
        (_, []) => FailureReason::EndsTooSoon { line },
        ([], rest) if rest.trim_ascii().is_empty() && column == 1 => {
            FailureReason::ExtraBlankLines { line }
        }
        ([], _) => FailureReason::GoesOn { line },
        (wanted, got) => match (first(wanted), first(got)) {
            (expected, printed) if [expected, printed].map(name_of_invisible) != [None, None] => {
                FailureReason::CharacterDiffers { line, column, printed, expected }
            }
            _ => FailureReason::LineDiffers { line, column },
        },
    };
    Some(OutputDifference { reason, expected_at: Some(at), printed_at: Some(at) })
}

/// Returns the byte offset of `part` within `text`. `part` must be a subslice of `text`.
pub fn offset(text: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

fn quoted(text: &[u8]) -> String {
    start_of(text.trim_ascii_end(), 40)
}

fn first_token_difference(
    expected: &[u8],
    printed: &[u8],
    same: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<OutputDifference> {
    let [mut wanted, mut got] = [expected, printed]
        .map(|text| text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()));
    loop {
        let (wanted, got) = (wanted.next(), got.next());
        let reason = match (wanted, got) {
            (None, None) => return None,
            (Some(wanted), Some(got)) if same(wanted, got) => continue,
            (Some(wanted), Some(got)) => {
                FailureReason::WrongToken { printed: quoted(got), expected: quoted(wanted) }
            }
            (Some(wanted), None) => FailureReason::MissingToken { expected: quoted(wanted) },
            (None, Some(got)) => FailureReason::ExtraToken { printed: quoted(got) },
        };
        let at = |text: &[u8], token: Option<&[u8]>| {
            Some(token.map_or(text.len(), |token| offset(text, token)))
        };
        return Some(OutputDifference {
            reason,
            expected_at: at(expected, wanted),
            printed_at: at(printed, got),
        });
    }
}

fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse::<f64>().ok().filter(|number| number.is_finite())
}

/// Returns the extra relative error that is allowed for floating-point rounding. For example, `1.1
/// - 1.0` is slightly more than `0.1` in floating point.
fn rounding_allowance(tolerance: f64) -> f64 {
    if tolerance > 0.0 { 4.0 * f64::EPSILON } else { 0.0 }
}

/// Returns whether two numbers differ by at most the tolerance, either absolutely or relative to
/// the expected number.
fn is_within_relative_tolerance(expected: &[u8], printed: &[u8], tolerance: f64) -> bool {
    let Some((expected, printed)) = number(expected).zip(number(printed)) else { return false };
    (expected - printed).abs()
        <= (tolerance + rounding_allowance(tolerance)) * expected.abs().max(1.0)
}

/// Returns whether the absolute difference between two numbers is at most the tolerance.
fn is_within_absolute_tolerance(expected: &[u8], printed: &[u8], tolerance: f64) -> bool {
    let whole = |token| str::from_utf8(token).ok()?.parse::<i128>().ok();
    // Compare integers exactly, because a float has too little precision to tell large ones apart.
    if let Some((expected, printed)) = whole(expected).zip(whole(printed)) {
        return expected.abs_diff(printed) as f64 <= tolerance;
    }
    let Some((expected, printed)) = number(expected).zip(number(printed)) else { return false };
    (expected - printed).abs()
        <= tolerance + rounding_allowance(tolerance) * expected.abs().max(tolerance)
}

fn unordered_difference(expected: &[u8], printed: &[u8]) -> Option<OutputDifference> {
    let [mut wanted, got] =
        [expected, printed].map(|text| text.split_inclusive(|&byte| byte == b'\n'));
    let mut unmatched_counts: HashMap<&[u8], usize> = HashMap::new();
    for line in wanted.clone() {
        *unmatched_counts.entry(line).or_default() += 1;
    }
    for line in got {
        let reason = match unmatched_counts.get_mut(line) {
            Some(0) => FailureReason::LineRepeated { line: quoted(line) },
            None => FailureReason::LineUnexpected { line: quoted(line) },
            Some(count) => {
                *count -= 1;
                continue;
            }
        };
        return Some(OutputDifference {
            printed_at: Some(offset(printed, line)),
            ..OutputDifference::overall(reason)
        });
    }
    wanted.find(|line| unmatched_counts[line] > 0).map(|line| OutputDifference {
        expected_at: Some(offset(expected, line)),
        ..OutputDifference::overall(FailureReason::LineMissing { line: quoted(line) })
    })
}

fn pattern(expected: &[u8]) -> Result<regex::bytes::Regex, String> {
    regex::bytes::Regex::new(&String::from_utf8_lossy(expected.trim_ascii_end()))
        .map_err(|cause| format!("the expected output is not a regular expression: {cause}"))
}

#[cfg(test)]
mod tests;
