//! The ways in which an output can be judged.

use serde::{Deserialize, Serialize};

use super::CourseProgram;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum OutputComparison<RunnableProgram = CourseProgram> {
    /// The same lines, but for spaces at their ends and blank lines at the end.
    Lines,
    /// The same text, but for the kind of line end.
    Exact,
    /// The same bytes.
    Bytes,
    /// The same words, however they are spaced.
    Tokens,
    /// The same lines in any order.
    Unordered,
    /// The same JSON values.
    Json,
    /// The expected text is somewhere in the output.
    Contains,
    /// The expected text is a pattern that matches somewhere in the output.
    Regex,
    /// The same words, with numbers off by at most this, absolutely or relatively.
    Tolerance(f64),
    /// The same words, with numbers off by at most this, however large they are.
    #[serde(rename = "absolute_tolerance")]
    AbsoluteTolerance(f64),
    /// A program that exits with 42 to accept the output, and 43 to reject it.
    Checker(RunnableProgram),
    /// A checker that talks with the program while it runs.
    Interactor(RunnableProgram),
    /// As Kattis's default validator.
    Kattis(KattisRules),
    /// As GitHub Classroom.
    Classroom(ClassroomRule),
    /// As Moodle's VPL, where the expected text's shape picks the rule.
    Vpl,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "an object, such as {},")]
pub struct KattisRules {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub case_sensitive: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub space_change_sensitive: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub float_absolute_tolerance: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub float_relative_tolerance: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ClassroomRule {
    Included,
    Exact,
    Regex,
}

impl<RunnableProgram> OutputComparison<RunnableProgram> {
    /// The checker or interactor.
    pub fn program(&self) -> Option<&RunnableProgram> {
        match self {
            Self::Checker(program) | Self::Interactor(program) => Some(program),
            _ => None,
        }
    }

    /// The same comparison, with its checker or interactor in another form.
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

    /// Whether the expected text describes right outputs, and is not itself one.
    pub fn expects_a_pattern(&self) -> bool {
        let is_partial = matches!(self, Self::Classroom(rule) if *rule != ClassroomRule::Exact);
        is_partial || matches!(self, Self::Regex | Self::Contains | Self::Vpl)
    }
}
