//! Compares outputs the way that Kattis, GitHub Classroom and Moodle VPL do, so that a course
//! imported from one of them gives the same results.

use super::dialect::{self, RegexDialect};
use super::{OutputDifference, first_byte_difference, first_token_difference};
use crate::course::{GitHubClassroomComparison, KattisOutputValidatorOptions};
use crate::sentences::FailureReason;
use crate::text::start_of;

pub fn kattis(
    rules: &KattisOutputValidatorOptions,
    expected: &[u8],
    printed: &[u8],
) -> Option<OutputDifference> {
    let (absolute, relative) = (rules.float_absolute_tolerance, rules.float_relative_tolerance);
    let same = |wanted: &[u8], got: &[u8]| {
        let number = |token: &[u8]| -> Option<f64> {
            str::from_utf8(token).ok()?.parse().ok().filter(|it: &f64| it.is_finite())
        };
        match number(wanted).filter(|_| absolute.or(relative).is_some()) {
            Some(wanted) => number(got).map(|got| (wanted - got).abs()).is_some_and(|error| {
                absolute.is_some_and(|most| error <= most)
                    || relative.is_some_and(|most| error <= most * wanted.abs())
            }),
            None if rules.case_sensitive => wanted == got,
            None => wanted.eq_ignore_ascii_case(got),
        }
    };
    let spacing = |text: &[u8]| -> Vec<Vec<u8>> {
        let runs = text.chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace());
        runs.map(|run| if run[0].is_ascii_whitespace() { run.into() } else { Vec::new() }).collect()
    };
    first_token_difference(expected, printed, same).or_else(|| {
        let differs = rules.space_change_sensitive && spacing(expected) != spacing(printed);
        first_byte_difference(expected, printed).filter(|_| differs)
    })
}

/// Compares outputs as GitHub Classroom does. The caller has trimmed both texts, unless `expected`
/// is a regular expression.
pub fn classroom(
    rule: GitHubClassroomComparison,
    expected: &[u8],
    printed: &[u8],
) -> Result<Option<OutputDifference>, String> {
    Ok(match rule {
        GitHubClassroomComparison::Exact => first_byte_difference(expected.trim_ascii(), printed),
        GitHubClassroomComparison::Included => memchr::memmem::find(printed, expected.trim_ascii())
            .is_none()
            .then(|| OutputDifference::overall(FailureReason::DoesNotContain)),
        GitHubClassroomComparison::Regex => {
            let pattern =
                dialect::compile(&String::from_utf8_lossy(expected), RegexDialect::JavaScript)?;
            (!pattern.is_match(printed))
                .then(|| OutputDifference::overall(FailureReason::DoesNotMatch))
        }
    })
}

/// Compares outputs as Moodle's VPL grader does. The form of the expected text selects the rule:
/// `"text"` is an exact match, `/pattern/` is a regular expression, and anything else is compared
/// as numbers or as words.
pub fn vpl(expected: &[u8], printed: &[u8]) -> Result<Option<OutputDifference>, String> {
    let fail_unless =
        |passes: bool, reason: FailureReason| (!passes).then(|| OutputDifference::overall(reason));
    let shown = start_of(expected.trim_ascii(), 60).replace('\n', " ");
    let compares_end_only = expected.trim_ascii_start().starts_with(b"*");
    Ok(match expected.trim_ascii() {
        [b'"', text @ .., b'"'] | [b'*', b'"', text @ .., b'"'] => {
            let may_add_line_end = text.last().is_some_and(|last| *last != b'\n');
            let cut = printed.strip_suffix(b"\n").filter(|_| may_add_line_end).unwrap_or(printed);
            if compares_end_only {
                fail_unless(
                    cut.ends_with(text),
                    FailureReason::DoesNotEndWith { expected: shown[1..].into() },
                )
            } else {
                first_byte_difference(text, cut)
                    .map(|found| OutputDifference { expected_at: None, ..found })
            }
        }
        [b'/', rest @ ..] if rest.len() > 1 && rest.contains(&b'/') => {
            let rest = String::from_utf8_lossy(rest);
            let (pattern, flags) = rest.rsplit_once('/').unwrap_or_default();
            if let Some(flag) = flags.chars().find(|flag| !"im ".contains(*flag)) {
                return Err(format!(
                    "`{flag}` after the pattern is not one of VPL's flags, i and m"
                ));
            }
            let dialect = RegexDialect::Posix {
                ignores_case: flags.contains('i'),
                is_multiline: flags.contains('m'),
            };
            fail_unless(
                dialect::compile(pattern, dialect)?.is_match(printed),
                FailureReason::DoesNotMatch,
            )
        }
        text if is_numbers(text) => {
            let (wanted, got) = (numbers(text), numbers(printed));
            let got =
                &got[if compares_end_only { got.len().saturating_sub(wanted.len()) } else { 0 }..];
            let passes = wanted.len() == got.len()
                && wanted.iter().zip(got).all(|(wanted, got)| wanted.accepts(got));
            fail_unless(
                passes,
                if compares_end_only {
                    FailureReason::DoesNotEndWith { expected: shown[1..].into() }
                } else {
                    FailureReason::OtherNumbers { expected: shown }
                },
            )
        }
        text => fail_unless(
            words(printed).ends_with(&words(text)),
            FailureReason::DoesNotEndWith { expected: shown },
        ),
    })
}

fn words(text: &[u8]) -> Vec<Vec<u8>> {
    let words = text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).map(<[u8]>::to_ascii_lowercase).collect()
}

enum IntegerOrFloat {
    Whole(i64),
    Real(f64),
}

impl IntegerOrFloat {
    /// Parses a number as Moodle's VPL grader does. A lone sign is read as 0, and so is a number
    /// with an unfinished exponent, such as `1e`.
    fn read(token: &[u8]) -> Option<Self> {
        let token = str::from_utf8(token).ok().filter(|it| {
            it.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first))
        })?;
        let digits = token.strip_prefix(['+', '-']).unwrap_or(token);
        if digits.bytes().all(|byte| byte.is_ascii_digit()) {
            let bound = if digits.is_empty() {
                0
            } else if token.starts_with('-') {
                i64::MIN
            } else {
                i64::MAX
            };
            return Some(Self::Whole(token.parse().unwrap_or(bound)));
        }
        let is_unfinished = token != "." && format!("{token}0").parse::<f64>().is_ok();
        let is_plain = digits.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
        token.parse().ok().or(is_unfinished.then_some(0.0)).filter(|_| is_plain).map(Self::Real)
    }

    fn accepts(&self, got: &Self) -> bool {
        const TOLERANCE: f64 = 0.0001;
        match (self, got) {
            (Self::Whole(wanted), got) => matches!(got, Self::Whole(got) if got == wanted),
            (Self::Real(wanted), got) => {
                let got = match *got {
                    Self::Whole(got) => got as f64,
                    Self::Real(got) => got,
                };
                (wanted - got).abs() < TOLERANCE * if *wanted == 0.0 { 1.0 } else { wanted.abs() }
            }
        }
    }
}

fn is_numbers(text: &[u8]) -> bool {
    let tokens = text.split(|byte| byte.is_ascii_whitespace() || *byte == b'*');
    tokens.filter(|token| !token.is_empty()).all(|token| IntegerOrFloat::read(token).is_some())
}

fn numbers(text: &[u8]) -> Vec<IntegerOrFloat> {
    let runs = text.split(|byte| !byte.is_ascii_digit() && !b"+-.eE".contains(byte));
    let tokens = runs.map(|run| &run[run.iter().take_while(|byte| b"eE".contains(byte)).count()..]);
    tokens.filter_map(IntegerOrFloat::read).collect()
}
