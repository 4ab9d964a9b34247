//! Reads the flat form of `TESTS.json`, which maps each CTest test of a CMake lab assignment to a
//! weight.

use std::path::{Path, PathBuf};
use std::time::Duration;

use num_traits::Zero;
use serde::Deserialize;

use super::json::{JsonFile, JsonLocation};
use super::shapes::OrderedMap;
use super::validate::weight;
use super::{
    CmakeAssignment, Course, DeadlinesAndLatePolicy, Exercise, FileOrInlineText, InstructorProgram,
    OutputComparison, Test, TestCase, TestEntryPoint, TestScoringRule,
};
use crate::exact::{RationalNumber, whole};
use crate::input::InputError;
use crate::limits::ResourceLimits;
use crate::text::suggest;

/// The time limit per case that a CMake lab's own `run_tests.py` script applies.
const RUNNER_TIME_LIMIT: Duration = Duration::from_secs(30);

/// A CMake lab assignment as read from disk. It becomes a course once CTest has listed its tests.
#[derive(Debug)]
pub struct UnconfiguredCmakeAssignment {
    file: JsonFile,
    pub root: PathBuf,
    name: String,
    weights: Vec<(String, RationalNumber)>,
    deadlines: DeadlinesAndLatePolicy,
}

/// The JSON output of `ctest --show-only=json-v1`.
#[derive(Deserialize)]
struct CtestListing {
    tests: Vec<CtestTest>,
}

#[derive(Deserialize)]
struct CtestTest {
    name: String,
    #[serde(default)]
    command: Vec<String>,
    #[serde(default)]
    properties: Vec<CtestProperty>,
}

#[derive(Deserialize)]
struct CtestProperty {
    name: String,
    value: serde_json::Value,
}

impl CtestTest {
    fn property(&self, name: &str) -> Option<&serde_json::Value> {
        self.properties.iter().find(|property| property.name == name).map(|found| &found.value)
    }
}

impl UnconfiguredCmakeAssignment {
    pub(super) fn read(file: JsonFile, root: PathBuf) -> Result<Self, InputError> {
        let written: OrderedMap<f64> = file.parse()?;
        let weights = (written.0.iter())
            .map(|(name, written)| {
                Ok((name.clone(), weight(Some(*written), &file.top().key(name))?))
            })
            .collect::<Result<Vec<_>, InputError>>()?;
        if weights.iter().all(|(_, weight)| weight.is_zero()) {
            return Err(file.top().error("every weight is 0", "give a test a weight above 0"));
        }
        let name = root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let deadlines = DeadlinesAndLatePolicy::read(file.path(), &[&name])?;
        Ok(Self { file, root, name, weights, deadlines })
    }

    /// Converts the CMake lab into an ordinary course. `listing` is CTest's JSON list of tests for
    /// a copy of the lab, with its sources in `sources` and its build folder in `build`.
    pub fn lower(self, listing: &[u8], sources: &Path, build: &Path) -> Result<Course, InputError> {
        let listing: CtestListing = serde_json::from_slice(listing).map_err(|cause| {
            let cause = format!("CTest's list of tests cannot be read: {cause}");
            InputError::new(&self.root, cause, "install CMake 3.14 or later")
        })?;
        let mut converter = CtestConverter {
            root: &self.root,
            sources,
            build,
            protected: CmakeAssignment::read(&self.root)?,
        };
        let mut tests = Vec::new();
        for (name, weight) in &self.weights {
            let at = self.file.top().key(name);
            let Some(listed) = listing.tests.iter().find(|listed| listed.name == *name) else {
                let known: Vec<&str> =
                    listing.tests.iter().map(|test| test.name.as_str()).collect();
                let help = match known[..] {
                    [] => "call enable_testing() and add_test() in CMakeLists.txt".into(),
                    _ => suggest(name, &known),
                };
                return Err(at.error(format!("CTest has no test named `{name}`"), help));
            };
            tests.push(converter.test(listed, weight.clone(), &at)?);
        }
        let protected = Some(converter.protected);
        let exercise = Exercise {
            name: self.name.clone(),
            weight: whole(1),
            protected,
            // The instructor's copy of the lab is the reference solution, so `course verify`
            // expects it to pass.
            reference: Some(InstructorProgram::Source(self.root.clone())),
            tests,
            ..Default::default()
        };
        Ok(Course {
            root: self.root,
            title: self.name,
            scale: whole(10),
            seed: 0,
            build_limits: ResourceLimits::BUILD,
            readable: Vec::new(),
            secrets: Default::default(),
            ungraded_exercises: Vec::new(),
            exercises: vec![exercise],
            deadlines: self.deadlines,
        })
    }
}

/// Converts the tests that CTest lists into gradekit tests.
struct CtestConverter<'a> {
    root: &'a Path,
    sources: &'a Path,
    build: &'a Path,
    protected: CmakeAssignment,
}

impl CtestConverter<'_> {
    fn test(
        &mut self,
        listed: &CtestTest,
        weight: RationalNumber,
        at: &JsonLocation,
    ) -> Result<Test, InputError> {
        let name = listed.name.clone();
        let (entry, cases, time) = match self.parse_runner_command(listed) {
            Some((program, folder, cases)) => {
                let cases = self.cases(&folder, cases, at)?;
                (TestEntryPoint::Target { program, folder }, cases, RUNNER_TIME_LIMIT)
            }
            None => {
                let program =
                    listed.command.first().and_then(|word| self.relative_to_build(Path::new(word)));
                let timeout = listed.property("TIMEOUT").and_then(serde_json::Value::as_f64);
                let timeout = timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
                let case = TestCase { name: name.clone(), ..TestCase::default() };
                let time = timeout.unwrap_or_default().max(RUNNER_TIME_LIMIT);
                (TestEntryPoint::Ctest { name: name.clone(), program }, vec![case], time)
            }
        };
        Ok(Test {
            name,
            kind: super::TestKind::Output,
            weight,
            hint: None,
            bonus: false,
            hidden: false,
            // CTest's output includes timings, so mark it as varying to keep it out of snapshots.
            random: matches!(entry, TestEntryPoint::Ctest { .. }),
            scoring: TestScoringRule::All,
            limits: ResourceLimits { cpu: time, wall: time, ..ResourceLimits::CASE },
            compare: OutputComparison::Exact,
            entry,
            args: Vec::new(),
            checker_args: Vec::new(),
            exit: Some(0),
            files: Vec::new(),
            readable_secrets: Vec::new(),
            cases,
            generate: None,
        })
    }

    /// Returns `path` relative to the build folder, or `None` if it is outside that folder.
    fn relative_to_build(&self, path: &Path) -> Option<PathBuf> {
        path.strip_prefix(self.build).ok().map(|inside| inside.components().collect())
    }

    /// Recognizes a CTest command of the form `PYTHON run_tests.py PROGRAM CASE_DIR`. Returns the
    /// program, the working folder and the path of the cases.
    fn parse_runner_command(&self, listed: &CtestTest) -> Option<(PathBuf, PathBuf, PathBuf)> {
        const SUPPORTED: [&str; 4] = ["WORKING_DIRECTORY", "LABELS", "COST", "TIMEOUT"];
        let ([runner, program, cases] | [_, runner, program, cases]) = &listed.command[..] else {
            return None;
        };
        let is_supported =
            listed.properties.iter().all(|property| SUPPORTED.contains(&&*property.name));
        if !is_supported || !Path::new(runner).ends_with("run_tests.py") {
            return None;
        }
        let working = Path::new(listed.property("WORKING_DIRECTORY")?.as_str()?);
        let program = self.relative_to_build(&working.join(program))?;
        match (working.strip_prefix(self.sources), Path::new(cases).strip_prefix(self.sources)) {
            (_, Ok(cases)) => Some((program, PathBuf::new(), cases.to_owned())),
            (Ok(folder), _) => Some((program, folder.to_owned(), cases.into())),
            _ => None,
        }
    }

    /// Finds the cases as `run_tests.py` does. If `named` is a folder, each file in it with a
    /// two-character name is a case. Otherwise `named` itself is the only case.
    fn cases(
        &mut self,
        folder: &Path,
        named: PathBuf,
        at: &JsonLocation,
    ) -> Result<Vec<TestCase>, InputError> {
        let working = self.root.join(folder);
        let mut inputs: Vec<PathBuf> = match working.join(&named).read_dir() {
            Ok(entries) => (entries.flatten())
                .filter_map(|entry| entry.file_name().into_string().ok())
                .filter(|name| name.chars().count() == 2 && !name.starts_with('.'))
                .map(|name| named.join(name))
                .collect(),
            Err(_) => vec![named.clone()],
        };
        inputs.sort();
        if inputs.is_empty() {
            let cause = format!("`{}` contains no case", named.display());
            return Err(at.error(cause, "a case is a two-character name, such as 01, with 01.a"));
        }
        let cases = inputs.into_iter().map(|argument| {
            let input = working.join(&argument).canonicalize().unwrap_or_default();
            let answer = PathBuf::from(format!("{}.a", input.display()));
            let (Ok(in_lab), true) = (input.strip_prefix(self.root), answer.is_file()) else {
                let cause = format!("`{0}` or `{0}.a` is not in the lab", argument.display());
                return Err(at.error(cause, "add it, or correct the add_test line"));
            };
            self.protected.add(in_lab.to_owned());
            self.protected.hide_answers_in(in_lab.parent().unwrap_or(in_lab));
            Ok(TestCase {
                name: argument.file_name().unwrap_or_default().to_string_lossy().into_owned(),
                input: Some(FileOrInlineText::File(input)),
                answer: Some(FileOrInlineText::File(answer)),
                is_input_in_place: true,
                args: vec![argument.to_string_lossy().into_owned()],
                ..TestCase::default()
            })
        });
        cases.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::{self, MissingExpectedOutputPolicy, ParsedCourseFile};

    #[test]
    #[ignore = "reads ../shared/data"]
    fn a_real_labs_weights_and_dates_are_read() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/uco");
        let Ok(ParsedCourseFile::Flat(lab)) =
            course::read(&folder, MissingExpectedOutputPolicy::Required)
        else {
            panic!("not the flat form")
        };
        assert_eq!(lab.weights.len(), 11);
        assert_eq!(lab.weights.iter().map(|(_, weight)| weight).sum::<RationalNumber>(), whole(1));
        assert_eq!(lab.deadlines.candidates("uco", Some("GM2"))[0].to_string(), "2026-03-09T16:00");
    }
}
