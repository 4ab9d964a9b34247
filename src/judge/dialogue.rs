//! Cases that are lines to send and texts to expect.
//!
//! The texts are looked for in order in all that the program printed. So it need not flush its
//! prompts, which it would not have to in a terminal either, and no timing plays a part.

use std::sync::LazyLock;

use memchr::memmem;
use regex::bytes::Regex;

use super::CaseFailure;
use super::compare::{self, normal_form};
use crate::course::{DialogueStep, OutputComparison};
use crate::sandbox::RunOutcome;
use crate::sentences::{FailureReason, report as say};
use crate::text::start_of;

const MOST_LINES: usize = 30;
const LINE_BYTES: usize = 200;

/// `None` if each expected text is printed in turn.
pub fn difference(
    steps: &[DialogueStep],
    compare: &OutputComparison,
    outcome: &RunOutcome,
) -> Option<CaseFailure> {
    let failure = first_missing(steps, compare, &outcome.stdout)?;
    // On a terminal, each line that is typed ends the line of its prompt.
    let mut on_screen = outcome.stdout.clone();
    for &at in outcome.typed_at.iter().rev().filter(|&&at| at <= outcome.stdout.len()) {
        on_screen.insert(at, b'\n');
    }
    first_missing(steps, compare, &on_screen).and(Some(failure))
}

fn first_missing(
    steps: &[DialogueStep],
    compare: &OutputComparison,
    printed: &[u8],
) -> Option<CaseFailure> {
    let printed = normal_form(&OutputComparison::Lines, printed);
    // Where the next text is looked for, and how much the dialogue has shown.
    let (mut matched, mut shown_to, mut said) = (0, 0, Vec::new());
    for (place, step) in steps.iter().enumerate() {
        let wanted = match step {
            DialogueStep::Expect(text) => normal_form(&OutputComparison::Lines, text.as_bytes()),
            DialogueStep::Send(line) => {
                said.push((false, format!("{line}\n").into_bytes()));
                continue;
            }
        };
        let rest = &printed[matched..];
        let found = match compare {
            OutputComparison::Tolerance(_) | OutputComparison::AbsoluteTolerance(_)
                if is_number(&wanted) =>
            {
                end_of_number(&wanted, rest, compare)
            }
            _ => end_of(wanted.trim_ascii(), rest, &steps[place + 1..]),
        };
        let Some(length) = found else {
            let next = printed[shown_to..].split_inclusive(|byte| *byte == b'\n').take(3);
            said.push((true, next.flatten().take(3 * LINE_BYTES).copied().collect()));
            let pieces = said.iter().map(|(is_programs, text)| (*is_programs, &text[..]));
            let reason = FailureReason::DidNotPrintNext {
                expected: start_of(wanted.trim_ascii(), LINE_BYTES),
            };
            return Some(CaseFailure {
                dialogue: shown(pieces, false),
                ..CaseFailure::new(reason)
            });
        };
        matched += length;
        // What closes a prompt or a line is shown with it.
        let closing =
            printed[matched..].iter().take_while(|byte| b" :?>.!\n".contains(byte)).count();
        let end = shown_to.max(matched + closing);
        said.push((true, printed[std::mem::replace(&mut shown_to, end)..end].into()));
    }
    None
}

/// Where `wanted` first ends in `text`, if not as part of a longer word or number: `4` is not in
/// `42`, `-4`, `4.5` or `4,5`.
fn end_of(wanted: &[u8], text: &[u8], later: &[DialogueStep]) -> Option<usize> {
    let is_prompt = matches!(later.first(), Some(DialogueStep::Send(_)));
    let next = later.iter().find_map(|step| match step {
        DialogueStep::Expect(text) => Some(text.trim().as_bytes()),
        DialogueStep::Send(_) => None,
    });
    let starts_the_next = |text: &[u8]| next.is_some_and(|next| text.starts_with(next));
    let is_word = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
    let is_digit = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_digit);
    let mut start = 0;
    loop {
        start += memmem::find(text.get(start..)?, wanted)?;
        let (before, after) = (&text[..start], &text[start + wanted.len()..]);
        let runs_back = is_word(wanted.first()) && is_word(before.last())
            || is_digit(wanted.first())
                && matches!(before, [.., b'-'] | [.., b'0'..=b'9', b'.' | b',']);
        let runs_on = is_word(wanted.last()) && is_word(after.first())
            || is_digit(wanted.last()) && matches!(after, [b'.' | b',', b'0'..=b'9', ..]);
        // A prompt that is not flushed has the next output joined to it.
        let is_joined = is_prompt
            && !is_digit(wanted.last())
            && (starts_the_next(after) || !after.first().is_some_and(u8::is_ascii_lowercase));
        let is_listed = after.strip_prefix(b",").is_some_and(starts_the_next);
        if !runs_back && (is_joined || is_listed || !runs_on) {
            return Some(start + wanted.len());
        }
        start += 1;
    }
}

fn is_number(text: &[u8]) -> bool {
    str::from_utf8(text).is_ok_and(|text| text.trim().parse().is_ok_and(f64::is_finite))
}

fn end_of_number(wanted: &[u8], text: &[u8], compare: &OutputComparison) -> Option<usize> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)-?\d+(\.\d+)?([eE][-+]?\d+)?").expect("the pattern is valid")
    });
    let is_close = |found: &[u8]| matches!(compare::difference(compare, wanted, found), Ok(None));
    NUMBER.find_iter(text).find(|it| is_close(it.as_bytes())).map(|it| it.end())
}

/// The last lines of what was said, each behind who said it.
pub fn shown<'a>(pieces: impl Iterator<Item = (bool, &'a [u8])>, is_cut: bool) -> String {
    let mut turns: Vec<(bool, Vec<u8>)> = Vec::new();
    for (is_programs, piece) in pieces {
        match turns.last_mut().filter(|(same, _)| *same == is_programs) {
            Some((_, turn)) => turn.extend(piece),
            None => turns.push((is_programs, piece.into())),
        }
    }
    let labels = [say::sent(), say::printed()];
    let width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0);
    let lines = turns.iter().flat_map(|(is_programs, turn)| {
        let label = &labels[usize::from(*is_programs)];
        turn.split_inclusive(|byte| *byte == b'\n').map(move |line| (label, line))
    });
    let lines: Vec<_> = lines.collect();
    let skipped = lines.len().saturating_sub(MOST_LINES);
    let shown = lines[skipped..].iter().map(|(label, line)| {
        format!("{label:>width$}: {}\n", start_of(line.trim_ascii_end(), LINE_BYTES))
    });
    (is_cut || skipped > 0).then(|| "…\n".to_owned()).into_iter().chain(shown).collect()
}
