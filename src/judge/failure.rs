//! Why a case did not pass.

use serde::{Deserialize, Serialize, Serializer};

use crate::sandbox::RunOutcome;
use crate::sentences::{FailureExplanation, FailureReason};
use crate::text::{boundary, end_of, printable, start_of};

/// How much of each text a failure keeps.
pub const EXCERPT_BYTES: usize = 600;
/// A traceback's last frames take more room than the lines around a difference.
const STDERR_BYTES: usize = 1200;

/// How the JVM starts to tell of the options that the grader set.
const JVM_REMARK: &[u8] = b"Picked up JAVA_TOOL_OPTIONS";

/// The details of a test case that did not pass. Each text is cut to a short excerpt, with its
/// control characters spelt out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CaseFailure {
    /// The reason as data, for gradekit's own use.
    #[serde(rename = "reason_code")]
    #[cfg_attr(test, schemars(with = "serde_json::Value"))]
    pub reason: FailureReason,
    /// The likely causes as data, for gradekit's own use.
    #[serde(rename = "explanation_codes", default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, schemars(with = "Vec<serde_json::Value>"))]
    pub explanation: Vec<FailureExplanation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<TextExcerpt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<TextExcerpt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub printed: Option<TextExcerpt>,
    /// In an interactive test, the last lines that the program was sent and that it printed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub dialogue: String,
    /// The most useful part of the program's standard error, or the compiler's first errors.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// The first warnings of a C or C++ compiler. They do not change the score.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub warnings: String,
    /// Whether the program's output was right, and only its exit status was wrong.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_only_the_status: bool,
    /// A message from the course's checker program that only the instructor may read.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub judge_message: String,
}

/// A failure as JSON output has it: with the reason also in English, for people's own scripts.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct FailureJson<'a> {
    reason: String,
    /// Sentences about the likely causes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    explanation: Vec<String>,
    #[serde(flatten)]
    details: &'a CaseFailure,
}

/// Serializes an optional failure as a [`FailureJson`].
pub fn serialize_with_sentences<S: Serializer>(
    failure: &Option<Box<CaseFailure>>,
    out: S,
) -> Result<S::Ok, S::Error> {
    let json = failure.as_deref().map(|details| FailureJson {
        reason: details.reason.to_string(),
        explanation: details.explanation.iter().map(ToString::to_string).collect(),
        details,
    });
    json.serialize(out)
}

impl CaseFailure {
    pub fn new(reason: FailureReason) -> Self {
        Self {
            reason,
            explanation: Vec::new(),
            input: None,
            expected: None,
            printed: None,
            dialogue: String::new(),
            stderr: String::new(),
            warnings: String::new(),
            is_only_the_status: false,
            judge_message: String::new(),
        }
    }

    /// Adds the case's input, and what the program wrote to standard error.
    pub fn add_context(&mut self, outcome: &RunOutcome, input: &[u8]) {
        self.input = (!input.is_empty()).then(|| TextExcerpt::start(input));
        self.stderr = stderr_excerpt(&outcome.stderr);
    }

    /// Removes the checker's message for the instructor, which may give the answer away.
    pub fn cut_for_student(&mut self) {
        self.judge_message.clear();
    }

    /// Whether it gave the right output, and then failed only because it waited for another line.
    pub fn is_only_a_pause(&self) -> bool {
        self.is_only_the_status && self.explanation.contains(&FailureExplanation::ReadsPastTheEnd)
    }

    /// Takes back that only the exit status was wrong.
    pub fn has_more_faults(&mut self) {
        self.is_only_the_status = false;
        self.explanation.retain(|cause| *cause != FailureExplanation::OnlyTheStatusDiffers);
    }

    /// A function that lacks its `return` crashes in many ways, and the usual causes would mislead.
    pub fn add_warnings(&mut self, warnings: &str, is_a_crash: bool) {
        let lacks_return =
            ["no return statement", "reaches end of non-void", "does not return a value"];
        if is_a_crash
            && !self.is_only_the_status
            && lacks_return.iter().any(|it| warnings.contains(it))
        {
            self.explanation = vec![FailureExplanation::LacksReturn];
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
pub struct TextExcerpt {
    /// The number of the first, counted from 1.
    pub first_line: usize,
    /// The byte of `text` at which the difference starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub marked: Option<usize>,
    pub text: String,
}

impl TextExcerpt {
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
