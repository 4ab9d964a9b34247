//! The flat form: a CMake lab whose `TESTS.json` gives a weight to each CTest test.

use std::path::{Path, PathBuf};
use std::time::Duration;

use num_traits::Zero;
use serde::Deserialize;

use super::json::{JsonFile, Place};
use super::shapes::Ordered;
use super::validate::weight;
use super::{
    Case, CmakeLab, Compare, Course, CourseProgram, Deadlines, Entry, Exercise, Scoring, Test, Text,
};
use crate::exact::{Exact, whole};
use crate::input::InputError;
use crate::limits::Limits;
use crate::text::suggest;

/// What the lab's own runner allows a case.
const RUNNER_TIME: Duration = Duration::from_secs(30);

/// A lab whose tests CMake has yet to list.
#[derive(Debug)]
pub struct Lab {
    file: JsonFile,
    pub root: PathBuf,
    name: String,
    weights: Vec<(String, Exact)>,
    deadlines: Deadlines,
}

/// What `ctest --show-only=json-v1` prints.
#[derive(Deserialize)]
struct Listing {
    tests: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    name: String,
    #[serde(default)]
    command: Vec<String>,
    #[serde(default)]
    properties: Vec<Property>,
}

#[derive(Deserialize)]
struct Property {
    name: String,
    value: serde_json::Value,
}

impl Listed {
    fn property(&self, name: &str) -> Option<&serde_json::Value> {
        self.properties.iter().find(|property| property.name == name).map(|found| &found.value)
    }
}

impl Lab {
    pub(super) fn read(file: JsonFile, root: PathBuf) -> Result<Self, InputError> {
        let written: Ordered<f64> = file.parse()?;
        let weights = (written.0.iter())
            .map(|(name, written)| {
                Ok((name.clone(), weight(Some(*written), &file.top().key(name))?))
            })
            .collect::<Result<Vec<_>, InputError>>()?;
        if weights.iter().all(|(_, weight)| weight.is_zero()) {
            return Err(file.top().error("every weight is 0", "give a test a weight above 0"));
        }
        let name = root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let deadlines = Deadlines::read(file.path(), &[&name])?;
        Ok(Self { file, root, name, weights, deadlines })
    }

    /// Makes an ordinary course from CTest's `listing` of a copy of the lab, which was in `sources`
    /// and was configured into `build`.
    pub fn lower(self, listing: &[u8], sources: &Path, build: &Path) -> Result<Course, InputError> {
        let listing: Listing = serde_json::from_slice(listing).map_err(|cause| {
            let cause = format!("CTest's list of tests cannot be read: {cause}");
            InputError::new(&self.root, cause, "install CMake 3.14 or later")
        })?;
        let mut lowering =
            Lowering { root: &self.root, sources, build, protected: CmakeLab::read(&self.root)? };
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
            tests.push(lowering.test(listed, weight.clone(), &at)?);
        }
        let protected = Some(lowering.protected);
        let exercise = Exercise {
            name: self.name.clone(),
            weight: whole(1),
            protected,
            // The instructor's copy, which `course verify` expects to be solved.
            reference: Some(CourseProgram::Source(self.root.clone())),
            tests,
            ..Default::default()
        };
        Ok(Course {
            root: self.root,
            title: self.name,
            scale: whole(10),
            seed: 0,
            build_limits: Limits::BUILD,
            readable: Vec::new(),
            secrets: Default::default(),
            set_aside: Vec::new(),
            exercises: vec![exercise],
            deadlines: self.deadlines,
        })
    }
}

struct Lowering<'a> {
    root: &'a Path,
    sources: &'a Path,
    build: &'a Path,
    protected: CmakeLab,
}

impl Lowering<'_> {
    fn test(&mut self, listed: &Listed, weight: Exact, at: &Place) -> Result<Test, InputError> {
        let name = listed.name.clone();
        let (entry, cases, time) = match self.runner_call(listed) {
            Some((program, folder, cases)) => {
                let cases = self.cases(&folder, cases, at)?;
                (Entry::Target { program, folder }, cases, RUNNER_TIME)
            }
            None => {
                let program =
                    listed.command.first().and_then(|word| self.in_build(Path::new(word)));
                let timeout = listed.property("TIMEOUT").and_then(serde_json::Value::as_f64);
                let timeout = timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
                let case = Case { name: name.clone(), ..Case::default() };
                let time = timeout.unwrap_or_default().max(RUNNER_TIME);
                (Entry::Ctest { name: name.clone(), program }, vec![case], time)
            }
        };
        Ok(Test {
            name,
            kind: super::TestKind::Output,
            weight,
            hint: None,
            bonus: false,
            hidden: false,
            // CTest prints how long it took, which has no place in a snapshot.
            random: matches!(entry, Entry::Ctest { .. }),
            scoring: Scoring::All,
            limits: Limits { cpu: time, wall: time, ..Limits::CASE },
            compare: Compare::Exact,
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

    fn in_build(&self, path: &Path) -> Option<PathBuf> {
        path.strip_prefix(self.build).ok().map(|inside| inside.components().collect())
    }

    /// The program, working folder and cases of `PYTHON run_tests.py PROGRAM CASE_DIR`.
    fn runner_call(&self, listed: &Listed) -> Option<(PathBuf, PathBuf, PathBuf)> {
        const HARMLESS: [&str; 4] = ["WORKING_DIRECTORY", "LABELS", "COST", "TIMEOUT"];
        let ([runner, program, cases] | [_, runner, program, cases]) = &listed.command[..] else {
            return None;
        };
        let plain = listed.properties.iter().all(|property| HARMLESS.contains(&&*property.name));
        if !plain || !Path::new(runner).ends_with("run_tests.py") {
            return None;
        }
        let working = Path::new(listed.property("WORKING_DIRECTORY")?.as_str()?);
        let program = self.in_build(&working.join(program))?;
        match (working.strip_prefix(self.sources), Path::new(cases).strip_prefix(self.sources)) {
            (_, Ok(cases)) => Some((program, PathBuf::new(), cases.to_owned())),
            (Ok(folder), _) => Some((program, folder.to_owned(), cases.into())),
            _ => None,
        }
    }

    /// The runner's cases: each file with a two-character name, or the one file that was named.
    fn cases(
        &mut self,
        folder: &Path,
        named: PathBuf,
        at: &Place,
    ) -> Result<Vec<Case>, InputError> {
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
            let cause = format!("`{}` holds no case", named.display());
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
            Ok(Case {
                name: argument.file_name().unwrap_or_default().to_string_lossy().into_owned(),
                input: Some(Text::File(input)),
                answer: Some(Text::File(answer)),
                is_input_in_place: true,
                args: vec![argument.to_string_lossy().into_owned()],
                ..Case::default()
            })
        });
        cases.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::{self, Answers, Form};

    #[test]
    #[ignore = "reads ../shared/data"]
    fn a_real_labs_weights_and_dates_are_read() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/uco");
        let Ok(Form::Flat(lab)) = course::read(&folder, Answers::Required) else {
            panic!("not the flat form")
        };
        assert_eq!(lab.weights.len(), 11);
        assert_eq!(lab.weights.iter().map(|(_, weight)| weight).sum::<Exact>(), whole(1));
        assert_eq!(lab.deadlines.candidates("uco", Some("GM2"))[0].to_string(), "2026-03-09T16:00");
    }
}
