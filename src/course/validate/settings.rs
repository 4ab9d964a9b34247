//! Resolves the settings that a test inherits. For each key, the test overrides its exercise, and
//! the exercise overrides the course.

use std::path::Path;
use std::time::Duration;

use super::values::{expand_course_placeholder, program};
use crate::course::json::JsonLocation;
use crate::course::schema::{
    ExpectedExitCodeJson, LimitsJson, ScriptPathOrCommandJson, SettingsJson,
};
use crate::course::{OutputComparison, TestScoringRule};
use crate::input::InputError;
use crate::limits::{MB, ResourceLimits};

const MAX_LIMIT: f64 = 1e6;

#[derive(Clone)]
pub struct InheritedTestSettings {
    limits: ResourceLimits,
    has_explicit_wall_limit: bool,
    pub compare: OutputComparison,
    pub args: Vec<String>,
    pub scoring: TestScoringRule,
    pub checker_args: Vec<String>,
    pub exit: Option<u8>,
}

impl Default for InheritedTestSettings {
    fn default() -> Self {
        Self {
            limits: ResourceLimits::CASE,
            has_explicit_wall_limit: false,
            compare: OutputComparison::Lines,
            args: Vec::new(),
            scoring: TestScoringRule::Each,
            checker_args: Vec::new(),
            exit: Some(0),
        }
    }
}

impl InheritedTestSettings {
    /// Returns these settings, overridden by the keys that are present in `json`.
    pub fn overridden_by(
        &self,
        json: SettingsJson,
        root: &Path,
        at: &JsonLocation,
    ) -> Result<Self, InputError> {
        Ok(Self {
            limits: limits(self.limits, json.limits, &at.key("limits"))?,
            has_explicit_wall_limit: self.has_explicit_wall_limit
                || json.limits.wall_seconds.is_some(),
            compare: match json.compare {
                Some(json) => compare(json, root, &at.key("compare"))?,
                None => self.compare.clone(),
            },
            args: json
                .args
                .as_ref()
                .map_or_else(|| self.args.clone(), |args| expand_course_placeholder(args, root)),
            scoring: json.score.unwrap_or(self.scoring),
            checker_args: json.checker_args.as_ref().unwrap_or(&self.checker_args).clone(),
            exit: json.exit.map_or(self.exit, |exit| match exit {
                ExpectedExitCodeJson::Status(status) => Some(status),
                ExpectedExitCodeJson::Any(_) => None,
            }),
        })
    }

    /// Returns the resource limits. If no wall-clock limit was set, it is twice the CPU limit, and
    /// at least one second.
    pub fn limits(&self) -> ResourceLimits {
        let default_wall = (self.limits.cpu * 2).max(Duration::from_secs(1));
        ResourceLimits {
            wall: if self.has_explicit_wall_limit { self.limits.wall } else { default_wall },
            ..self.limits
        }
    }
}

pub fn limits(
    outer: ResourceLimits,
    json: &LimitsJson,
    at: &JsonLocation,
) -> Result<ResourceLimits, InputError> {
    let given = |key: &'static str, value: Option<f64>| match value {
        Some(value) if value <= 0.0 || value > MAX_LIMIT => {
            let help = format!("write a number above 0 and at most {MAX_LIMIT}");
            Err(at.key(key).error(format!("`{key}` is out of range"), help))
        }
        _ => Ok(value),
    };
    let time = |key, value, outer| Ok(given(key, value)?.map_or(outer, Duration::from_secs_f64));
    let size =
        |key, value, outer| Ok(given(key, value)?.map_or(outer, |mb| (mb * MB as f64) as u64));
    let number = |key, value: Option<u32>, outer| {
        Ok(given(key, value.map(f64::from))?.map_or(outer, |number| number as u64))
    };
    Ok(ResourceLimits {
        cpu: time("cpu_seconds", json.cpu_seconds, outer.cpu)?,
        wall: time("wall_seconds", json.wall_seconds, outer.wall)?,
        memory_bytes: size("memory_mb", json.memory_mb, outer.memory_bytes)?,
        output_bytes: size("output_mb", json.output_mb, outer.output_bytes)?,
        processes: number("processes", json.processes, outer.processes)?,
        scratch_bytes: size("scratch_mb", json.scratch_mb, outer.scratch_bytes)?,
        scratch_files: number("scratch_files", json.scratch_files, outer.scratch_files)?,
    })
}

fn compare(
    json: &OutputComparison<ScriptPathOrCommandJson>,
    root: &Path,
    at: &JsonLocation,
) -> Result<OutputComparison, InputError> {
    let tolerance = match json {
        OutputComparison::Tolerance(tolerance) => Some(("tolerance", *tolerance)),
        OutputComparison::AbsoluteTolerance(tolerance) => Some(("absolute_tolerance", *tolerance)),
        _ => None,
    };
    if let Some((key, tolerance)) = tolerance
        && tolerance < 0.0
    {
        let help = "write the largest error to accept, such as 1e-6";
        return Err(at.key(key).error("the tolerance is below 0", help));
    }
    let key = if matches!(json, OutputComparison::Checker(_)) { "checker" } else { "interactor" };
    json.with_program(|json| program(json, root, &at.key(key)))
}
