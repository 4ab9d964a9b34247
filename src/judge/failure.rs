//! Why a case did not pass.

use serde::{Deserialize, Serialize};

use crate::sentences::endings as say;
use crate::text::{boundary, end_of, printable, start_of};

/// How much of each text a failure keeps.
pub const EXCERPT_BYTES: usize = 600;
/// A traceback's last frames take more room than the lines around a difference.
const STDERR_BYTES: usize = 1200;

/// How the JVM starts to tell of the options that the grader set.
const JVM_REMARK: &[u8] = b"Picked up JAVA_TOOL_OPTIONS";

/// Every text is a bounded excerpt, with control characters spelt out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Failure {
    pub reason: String,
    /// Sentences on what lies behind it, where that can be told.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub explanation: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Excerpt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<Excerpt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub printed: Option<Excerpt>,
    /// The last lines that were sent and printed, where they took turns.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub dialogue: String,
    /// The telling part of standard error, or the compiler's first errors.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// The first warnings of a C or C++ compiler. They have no part in the score.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub warnings: String,
    /// The output was right, and only the exit status was not.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_only_the_status: bool,
    /// What a checker wrote for the instructor alone.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub judge_message: String,
}

impl Failure {
    /// Whether it gave the right output, and then failed only because it waited for another line.
    pub fn is_only_a_pause(&self) -> bool {
        self.is_only_the_status && self.explanation.contains(&say::reads_past_the_end())
    }

    /// Takes back that only the exit status was wrong.
    pub fn has_more_faults(&mut self) {
        self.is_only_the_status = false;
        self.explanation.retain(|sentence| *sentence != say::only_the_status_differs());
    }

    /// A function that lacks its `return` crashes in many ways, and the usual causes would mislead.
    pub fn add_warnings(&mut self, warnings: &str, is_a_crash: bool) {
        let lacks_return =
            ["no return statement", "reaches end of non-void", "does not return a value"];
        if is_a_crash
            && !self.is_only_the_status
            && lacks_return.iter().any(|it| warnings.contains(it))
        {
            self.explanation = vec![say::lacks_return()];
        }
        self.warnings = warnings.into();
    }
}

/// A test runner puts marks before the error, and a summary after it.
pub fn missing_module(said: &str) -> Option<&str> {
    let (_, rest) = said.rsplit_once("ModuleNotFoundError: No module named ")?;
    let name = rest.lines().next()?.split(';').next()?;
    (name.len() < 100).then_some(name)
}

pub fn without_jvm_remark(stderr: &[u8]) -> &[u8] {
    let end = stderr.starts_with(JVM_REMARK).then(|| memchr::memchr(b'\n', stderr));
    &stderr[end.flatten().map_or(0, |end| end + 1)..]
}

/// Some lines of a text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Excerpt {
    /// The number of the first, counted from 1.
    pub first_line: usize,
    /// The byte of `text` at which the difference starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub marked: Option<usize>,
    pub text: String,
}

impl Excerpt {
    pub fn start(text: &[u8]) -> Self {
        Self { first_line: 1, marked: None, text: start_of(text, EXCERPT_BYTES) }
    }

    /// The lines around the byte at `at`; or, in a very long line, the bytes around it.
    pub fn around(text: &[u8], at: usize) -> Self {
        let at = boundary(text, at);
        let earliest = boundary(text, at.saturating_sub(EXCERPT_BYTES / 3));
        let line_starts =
            memchr::memrchr_iter(b'\n', &text[earliest..at]).map(|end| earliest + end + 1);
        let start = line_starts.chain((earliest == 0).then_some(0)).take(3).last();
        let shown = start.unwrap_or_else(|| boundary(text, at.saturating_sub(40)));
        let before =
            format!("{}{}", if start.is_none() { "…" } else { "" }, printable(&text[shown..at]));
        Self {
            first_line: memchr::memchr_iter(b'\n', &text[..shown]).count() + 1,
            marked: Some(before.len()),
            text: before + &start_of(&text[at..], EXCERPT_BYTES * 2 / 3),
        }
    }
}

/// The end of standard error, less the JVM's remark. Java, Node and the sanitizers
/// say what happened first and list calls after it, so then it is that part.
pub fn stderr_excerpt(stderr: &[u8]) -> String {
    let stderr = without_jvm_remark(stderr).trim_ascii();
    let first_call = [&b"\n\tat "[..], b"\n    at ", b"\n    #0 "]
        .iter()
        .find_map(|sign| memchr::memmem::find(stderr, sign));
    let end = first_call.map_or(stderr.len(), |call| {
        memchr::memchr_iter(b'\n', &stderr[call..])
            .nth(3)
            .map_or(stderr.len(), |line_end| call + line_end)
    });
    end_of(&stderr[..end], STDERR_BYTES)
}
