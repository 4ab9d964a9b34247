//! Formats the snapshot of one submission on one exercise: a text file with each test case's
//! verdict and output. The text is deterministic, so two runs can be compared.

use std::fmt::Write;

use super::record::UnscoredExerciseResult;
use crate::course::{Exercise, Test};
use crate::sandbox::{LimitedResource, ProgramTermination, SandboxedRunResult};
use crate::text::{boundary, one_line, printable};

const HEADING: &str = "gradekit snapshot 1";
const KEPT_BYTES: usize = 64 << 10;

/// Returns a test case's stdout, formatted for the snapshot file. Returns an empty string if the
/// output could vary between runs, for example after a timeout.
pub fn output(outcome: &SandboxedRunResult, test: &Test) -> String {
    let stdout = &outcome.stdout;
    let is_repeatable = match outcome.ending {
        ProgramTermination::Exceeded(LimitedResource::Output) => {
            stdout.len() as u64 == test.limits.output_bytes
        }
        ProgramTermination::Exceeded(_) => false,
        ProgramTermination::Exited(_) | ProgramTermination::Signalled(_) => true,
    };
    if is_repeatable && !test.random { lines(stdout) } else { String::new() }
}

/// Formats a program's stdout for the snapshot file. Each line gets the prefix `|`, so that program
/// output cannot be mistaken for a heading.
pub fn lines(stdout: &[u8]) -> String {
    let shown = printable(&stdout[..boundary(stdout, KEPT_BYTES)]);
    let mut lines = String::with_capacity(shown.len() + 16);
    for line in shown.split_terminator('\n') {
        lines.extend([if line.is_empty() { "|" } else { "| " }, line, "\n"]);
    }
    if shown.as_bytes() != stdout || stdout.len() > KEPT_BYTES {
        let _ = writeln!(lines, "\\ {} bytes, blake3 {}", stdout.len(), blake3::hash(stdout));
    } else if !shown.is_empty() && !shown.ends_with('\n') {
        lines.push_str("\\ no line end\n");
    }
    lines
}

pub fn text(exercise: &Exercise, record: &UnscoredExerciseResult) -> String {
    let mut text = format!("{HEADING}\n");
    for (test, case, record) in record.cases(exercise) {
        let _ = write!(
            text,
            "\n== {}/{}: {}\n{}",
            test.name,
            one_line(&case.name),
            record.verdict,
            record.output
        );
    }
    text
}
