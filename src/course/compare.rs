//! The ways in which an output can be judged.

use serde::{Deserialize, Serialize};

use super::CourseProgram;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Compare<Program = CourseProgram> {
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
    Checker(Program),
    /// A checker that talks with the program while it runs.
    Interactor(Program),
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

impl<Program> Compare<Program> {
    /// The checker or interactor.
    pub fn program(&self) -> Option<&Program> {
        match self {
            Self::Checker(program) | Self::Interactor(program) => Some(program),
            _ => None,
        }
    }

    /// The same comparison, with its checker or interactor in another form.
    pub fn with_program<Other, E>(
        &self,
        convert: impl FnOnce(&Program) -> Result<Other, E>,
    ) -> Result<Compare<Other>, E> {
        Ok(match self {
            Self::Lines => Compare::Lines,
            Self::Exact => Compare::Exact,
            Self::Bytes => Compare::Bytes,
            Self::Tokens => Compare::Tokens,
            Self::Unordered => Compare::Unordered,
            Self::Json => Compare::Json,
            Self::Contains => Compare::Contains,
            Self::Regex => Compare::Regex,
            Self::Tolerance(tolerance) => Compare::Tolerance(*tolerance),
            Self::AbsoluteTolerance(tolerance) => Compare::AbsoluteTolerance(*tolerance),
            Self::Checker(program) => Compare::Checker(convert(program)?),
            Self::Interactor(program) => Compare::Interactor(convert(program)?),
            Self::Kattis(rules) => Compare::Kattis(*rules),
            Self::Classroom(rule) => Compare::Classroom(*rule),
            Self::Vpl => Compare::Vpl,
        })
    }

    /// Whether the expected text describes right outputs, and is not itself one.
    pub fn expects_a_pattern(&self) -> bool {
        let is_partial = matches!(self, Self::Classroom(rule) if *rule != ClassroomRule::Exact);
        is_partial || matches!(self, Self::Regex | Self::Contains | Self::Vpl)
    }
}
