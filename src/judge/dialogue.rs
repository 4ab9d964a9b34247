//! Judges dialogue test cases, which are scripts of lines to send to a program and texts to expect
//! from it.
//!
//! The expected texts are searched for, in order, in the program's complete output. So the result
//! does not depend on timing, and the program does not have to flush its prompts.

use std::sync::LazyLock;

use memchr::memmem;
use regex::bytes::Regex;

use super::CaseFailure;
use super::compare::{self, normal_form};
use crate::course::{DialogueStep, OutputComparison};
use crate::sandbox::SandboxedRunResult;
use crate::sentences::{FailureReason, report as say};
use crate::text::start_of;

const MAX_TRANSCRIPT_LINES: usize = 30;
const LINE_BYTES: usize = 200;

/// Returns `None` if the program printed every expected text in order. Otherwise returns a failure
/// for the first missing text.
pub fn difference(
    steps: &[DialogueStep],
    compare: &OutputComparison,
    outcome: &SandboxedRunResult,
) -> Option<CaseFailure> {
    let failure = first_missing(steps, compare, &outcome.stdout)?;
    // Try again with the output as a terminal would show it, where the user's Enter adds a newline
    // after each prompt.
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
    // `search_from` is the offset in the output at which the next search starts. `shown_to` is the
    // offset up to which the output has been copied into the transcript.
    let (mut search_from, mut shown_to, mut transcript) = (0, 0, Vec::new());
    for (index, step) in steps.iter().enumerate() {
        let wanted = match step {
            DialogueStep::Expect(text) => normal_form(&OutputComparison::Lines, text.as_bytes()),
            DialogueStep::Send(line) => {
                transcript.push((false, format!("{line}\n").into_bytes()));
                continue;
            }
        };
        let rest = &printed[search_from..];
        let found = match compare {
            OutputComparison::Tolerance(_) | OutputComparison::AbsoluteTolerance(_)
                if is_number(&wanted) =>
            {
                end_of_number(&wanted, rest, compare)
            }
            _ => end_of_match(wanted.trim_ascii(), rest, &steps[index + 1..]),
        };
        let Some(length) = found else {
            let next = printed[shown_to..].split_inclusive(|byte| *byte == b'\n').take(3);
            transcript.push((true, next.flatten().take(3 * LINE_BYTES).copied().collect()));
            let pieces =
                transcript.iter().map(|(is_from_program, text)| (*is_from_program, &text[..]));
            let reason = FailureReason::DidNotPrintNext {
                expected: start_of(wanted.trim_ascii(), LINE_BYTES),
            };
            return Some(CaseFailure {
                dialogue: format_transcript(pieces, false),
                ..CaseFailure::new(reason)
            });
        };
        search_from += length;
        // Include trailing punctuation and whitespace, such as the `: ` of a prompt, in the
        // transcript.
        let closing =
            printed[search_from..].iter().take_while(|byte| b" :?>.!\n".contains(byte)).count();
        let end = shown_to.max(search_from + closing);
        transcript.push((true, printed[std::mem::replace(&mut shown_to, end)..end].into()));
    }
    None
}

/// Returns the offset just past the first match of `wanted` in `text`. A match inside a longer word
/// or number is skipped: `4` does not match in `42`, `-4`, `4.5` or `4,5`.
fn end_of_match(wanted: &[u8], text: &[u8], later_steps: &[DialogueStep]) -> Option<usize> {
    let is_prompt = matches!(later_steps.first(), Some(DialogueStep::Send(_)));
    let next = later_steps.iter().find_map(|step| match step {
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
        let continues_before = is_word(wanted.first()) && is_word(before.last())
            || is_digit(wanted.first())
                && matches!(before, [.., b'-'] | [.., b'0'..=b'9', b'.' | b',']);
        let continues_after = is_word(wanted.last()) && is_word(after.first())
            || is_digit(wanted.last()) && matches!(after, [b'.' | b',', b'0'..=b'9', ..]);
        // A prompt may be followed directly by the next output, because the user's Enter is not
        // part of stdout. Such a prompt still counts as a match.
        let is_joined = is_prompt
            && !is_digit(wanted.last())
            && (starts_the_next(after) || !after.first().is_some_and(u8::is_ascii_lowercase));
        let is_listed = after.strip_prefix(b",").is_some_and(starts_the_next);
        if !continues_before && (is_joined || is_listed || !continues_after) {
            return Some(start + wanted.len());
        }
        start += 1;
    }
}

fn is_number(text: &[u8]) -> bool {
    str::from_utf8(text).is_ok_and(|text| text.trim().parse().is_ok_and(f64::is_finite))
}

/// Returns the offset just past the first number in `text` that is within the tolerance of
/// `wanted`.
fn end_of_number(wanted: &[u8], text: &[u8], compare: &OutputComparison) -> Option<usize> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)-?\d+(\.\d+)?([eE][-+]?\d+)?").expect("the pattern is valid")
    });
    let is_close = |found: &[u8]| matches!(compare::difference(compare, wanted, found), Ok(None));
    NUMBER.find_iter(text).find(|it| is_close(it.as_bytes())).map(|it| it.end())
}

/// Formats the last lines of a conversation with a program, labelling each as sent or printed. In
/// `pieces`, the flag is true for text that the program printed.
pub fn format_transcript<'a>(
    pieces: impl Iterator<Item = (bool, &'a [u8])>,
    is_cut: bool,
) -> String {
    let mut turns: Vec<(bool, Vec<u8>)> = Vec::new();
    for (is_from_program, piece) in pieces {
        match turns.last_mut().filter(|(same, _)| *same == is_from_program) {
            Some((_, turn)) => turn.extend(piece),
            None => turns.push((is_from_program, piece.into())),
        }
    }
    let labels = [say::sent(), say::printed()];
    let width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0);
    let lines = turns.iter().flat_map(|(is_from_program, turn)| {
        let label = &labels[usize::from(*is_from_program)];
        turn.split_inclusive(|byte| *byte == b'\n').map(move |line| (label, line))
    });
    let lines: Vec<_> = lines.collect();
    let skipped = lines.len().saturating_sub(MAX_TRANSCRIPT_LINES);
    let shown = lines[skipped..].iter().map(|(label, line)| {
        format!("{label:>width$}: {}\n", start_of(line.trim_ascii_end(), LINE_BYTES))
    });
    (is_cut || skipped > 0).then(|| "…\n".to_owned()).into_iter().chain(shown).collect()
}
