//! The rules for comparing a program's output with the expected output.

use serde::{Deserialize, Serialize};

use super::InstructorProgram;

/// The rule that decides whether a program's output is correct.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum OutputComparison<RunnableProgram = InstructorProgram> {
    /// The output must have the expected lines. Trailing spaces and trailing blank lines are
    /// ignored.
    Lines,
    /// The output must equal the expected text. Only the type of line ending may differ.
    Exact,
    /// The output must equal the expected output byte for byte.
    Bytes,
    /// The output must have the expected words. The whitespace between them is ignored.
    Tokens,
    /// The output must have the expected lines, in any order.
    Unordered,
    /// The output must have the same JSON values as the expected output.
    Json,
    /// The output must contain the expected text.
    Contains,
    /// The expected text is a regular expression, which must match some part of the output.
    Regex,
    /// The output must have the expected words, but each number may have this much absolute or
    /// relative error.
    Tolerance(f64),
    /// The output must have the expected words, but each number may differ by at most this fixed
    /// amount.
    #[serde(rename = "absolute_tolerance")]
    AbsoluteTolerance(f64),
    /// Your own program judges the output. It exits with 42 to accept the output, or 43 to reject
    /// it.
    Checker(RunnableProgram),
    /// Your own program talks with the student's program while it runs, and judges its replies.
    Interactor(RunnableProgram),
    /// Compares output in the same way as the default output validator of the Kattis judge.
    Kattis(KattisOutputValidatorOptions),
    /// Compares output in the same way as GitHub Classroom's autograder.
    Classroom(GitHubClassroomComparison),
    /// Compares output in the same way as Moodle's Virtual Programming Lab (VPL), where the format
    /// of the expected text selects the rule.
    Vpl,
}

/// The options of the Kattis judge's default output validator.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "an object, such as {},")]
pub struct KattisOutputValidatorOptions {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub case_sensitive: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub space_change_sensitive: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub float_absolute_tolerance: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub float_relative_tolerance: Option<f64>,
}

/// The comparison modes of GitHub Classroom's autograder.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum GitHubClassroomComparison {
    Included,
    Exact,
    Regex,
}

impl<RunnableProgram> OutputComparison<RunnableProgram> {
    /// Returns the instructor's program that judges the output (a checker or an interactor), if
    /// any.
    pub fn program(&self) -> Option<&RunnableProgram> {
        match self {
            Self::Checker(program) | Self::Interactor(program) => Some(program),
            _ => None,
        }
    }

    /// Returns the same comparison rule, with `convert` applied to its checker or interactor
    /// program.
    pub fn with_program<Other, E>(
        &self,
        convert: impl FnOnce(&RunnableProgram) -> Result<Other, E>,
    ) -> Result<OutputComparison<Other>, E> {
        Ok(match self {
            Self::Lines => OutputComparison::Lines,
            Self::Exact => OutputComparison::Exact,
            Self::Bytes => OutputComparison::Bytes,
            Self::Tokens => OutputComparison::Tokens,
            Self::Unordered => OutputComparison::Unordered,
            Self::Json => OutputComparison::Json,
            Self::Contains => OutputComparison::Contains,
            Self::Regex => OutputComparison::Regex,
            Self::Tolerance(tolerance) => OutputComparison::Tolerance(*tolerance),
            Self::AbsoluteTolerance(tolerance) => OutputComparison::AbsoluteTolerance(*tolerance),
            Self::Checker(program) => OutputComparison::Checker(convert(program)?),
            Self::Interactor(program) => OutputComparison::Interactor(convert(program)?),
            Self::Kattis(rules) => OutputComparison::Kattis(*rules),
            Self::Classroom(rule) => OutputComparison::Classroom(*rule),
            Self::Vpl => OutputComparison::Vpl,
        })
    }

    /// Whether the expected text is a pattern or a substring to look for, rather than a complete
    /// correct output.
    pub fn expects_a_pattern(&self) -> bool {
        let is_partial =
            matches!(self, Self::Classroom(rule) if *rule != GitHubClassroomComparison::Exact);
        is_partial || matches!(self, Self::Regex | Self::Contains | Self::Vpl)
    }
}
