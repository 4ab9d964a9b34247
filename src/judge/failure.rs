//! The details of a failed test case, with excerpts of its input and output.

use serde::{Deserialize, Serialize, Serializer};

use crate::sandbox::SandboxedRunResult;
use crate::sentences::{FailureExplanation, FailureReason};
use crate::text::{boundary, end_of, printable, start_of};

/// The size limit, in bytes, for each excerpt of input or output that is stored with a failed test
/// case.
pub const EXCERPT_BYTES: usize = 600;
/// The size limit for an excerpt of stderr. It is larger than for other excerpts, so that the last
/// frames of a stack trace fit.
const STDERR_BYTES: usize = 1200;

/// The start of the notice that the JVM prints to stderr because gradekit sets `JAVA_TOOL_OPTIONS`.
const JVM_OPTIONS_NOTICE: &[u8] = b"Picked up JAVA_TOOL_OPTIONS";

/// The details of a test case that did not pass. Each text is cut to a short excerpt, with its
/// control characters spelt out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CaseFailure {
    /// The reason for the failure in machine-readable form, for gradekit's own use.
    #[serde(rename = "reason_code")]
    #[cfg_attr(test, schemars(with = "serde_json::Value"))]
    pub reason: FailureReason,
    /// The likely causes of the failure in machine-readable form, for gradekit's own use.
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

/// A failed test case as it appears in JSON output. The reason is also given in English, for users'
/// own scripts.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct FailureJson<'a> {
    reason: String,
    /// The likely causes of the failure, as English sentences.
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

    /// Attaches excerpts of the test case's input and of the program's stderr to the failure.
    pub fn add_context(&mut self, outcome: &SandboxedRunResult, input: &[u8]) {
        self.input = (!input.is_empty()).then(|| TextExcerpt::start(input));
        self.stderr = stderr_excerpt(&outcome.stderr);
    }

    /// Removes the message that the checker program wrote for the instructor, because it may reveal
    /// the answer to the student.
    pub fn remove_judge_message(&mut self) {
        self.judge_message.clear();
    }

    /// Returns whether the program printed the correct output, and then failed only because it
    /// tried to read another line of input.
    pub fn is_only_waiting_for_enter(&self) -> bool {
        self.is_only_the_status && self.explanation.contains(&FailureExplanation::ReadsPastTheEnd)
    }

    /// Clears the note that only the exit status was wrong. This is called when another error is
    /// found, such as a wrong output file.
    pub fn clear_only_the_status(&mut self) {
        self.is_only_the_status = false;
        self.explanation.retain(|cause| *cause != FailureExplanation::OnlyTheStatusDiffers);
    }

    /// Attaches the compiler's warnings to the failure. If the program crashed and a warning
    /// reports a missing `return`, that replaces the other explanations, which would be misleading.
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

/// Returns the module name, with its quotes, from the last Python `ModuleNotFoundError` in the
/// output. The whole output is searched, because test frameworks print text before and after the
/// error.
pub fn missing_module(output: &str) -> Option<&str> {
    let (_, rest) = output.rsplit_once("ModuleNotFoundError: No module named ")?;
    let name = rest.lines().next()?.split(';').next()?;
    (name.len() < 100).then_some(name)
}

pub fn without_jvm_notice(stderr: &[u8]) -> &[u8] {
    let end = stderr.starts_with(JVM_OPTIONS_NOTICE).then(|| memchr::memchr(b'\n', stderr));
    &stderr[end.flatten().map_or(0, |end| end + 1)..]
}

/// A few lines taken from a longer text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TextExcerpt {
    /// The line number of the excerpt's first line, counted from 1.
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

    /// Returns an excerpt of the lines around byte offset `at`. If the line is very long, the
    /// excerpt has only the nearby bytes.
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

/// Returns the most useful part of stderr, which is usually its end. Java, Node and the C
/// sanitizers print the error before the stack trace, so their output is cut after the first three
/// stack frames. The JVM's notice about its options is removed.
pub fn stderr_excerpt(stderr: &[u8]) -> String {
    let stderr = without_jvm_notice(stderr).trim_ascii();
    let first_frame = [&b"\n\tat "[..], b"\n    at ", b"\n    #0 "]
        .iter()
        .find_map(|sign| memchr::memmem::find(stderr, sign));
    let end = first_frame.map_or(stderr.len(), |frame| {
        memchr::memchr_iter(b'\n', &stderr[frame..])
            .nth(3)
            .map_or(stderr.len(), |line_end| frame + line_end)
    });
    end_of(&stderr[..end], STDERR_BYTES)
}
