//! Claims the files of each folder of cases, and refuses hidden cases in an open test's folder.

use std::collections::HashSet;
use std::path::Path;

use super::claims::{Precision, RealPaths, Way};
use super::uses::{Uses, folder_of};
use super::{offers, shown};
use crate::course::json::Place;
use crate::course::{Course, Exercise, Test, Text};
use crate::input::InputError;

impl Uses {
    pub fn add_cases(
        &mut self,
        course: &Course,
        real: &mut RealPaths,
        top: &Place,
    ) -> Result<(), InputError> {
        let mut borrowed = HashSet::new();
        let mut open_files = Vec::new();
        for exercise in &course.exercises {
            for test in &exercise.tests {
                let Some(folder) = cases_folder(test) else { continue };
                if test.hidden {
                    self.hidden.add(folder, Precision::FOLDER);
                }
                let depth = folder.iter().count();
                for case in &test.cases {
                    let input = case.input.as_ref().and_then(Text::path);
                    for path in case.texts().filter_map(Text::path) {
                        let real = real.of(path);
                        let precision =
                            Precision { steps: path.iter().count() - depth, way: Way::Case };
                        self.side(test.hidden).add(&real, precision);
                        let is_a_link = real.as_os_str() != path.as_os_str();
                        if !test.hidden {
                            open_files.push((exercise, test, real, input == Some(path), is_a_link));
                            continue;
                        }
                        self.answers.add(&real, precision);
                        borrowed.extend(is_a_link.then_some(real));
                    }
                }
            }
        }
        // A hidden case may be a link to a file under `readable`.
        for path in &borrowed {
            self.offers.extend(offers::readable(course, 0, path));
        }
        for (exercise, test, path, is_input, is_a_link) in &open_files {
            // Hidden tests often repeat an open case through a link.
            let is_lent = !is_a_link && borrowed.contains(path);
            if *is_input && !is_lent && self.hidden_claim(path).is_some() {
                return Err(holds_hidden_cases(course, exercise, test, path, top));
            }
        }
        // From here on, no word of a hidden test can take a file from an open case.
        for (_, _, path, ..) in &open_files {
            self.open.add(path, Precision::EXACT);
        }
        Ok(())
    }
}

fn cases_folder(test: &Test) -> Option<&Path> {
    let case = test.cases.first()?;
    Some(folder_of(case.input.as_ref()?.path()?, &case.name))
}

fn holds_hidden_cases(
    course: &Course,
    exercise: &Exercise,
    open: &Test,
    input: &Path,
    top: &Place,
) -> InputError {
    let has_the_input = |test: &&Test| {
        test.hidden && test.paths().any(|path| path.canonicalize().is_ok_and(|it| it == input))
    };
    let hidden = course.exercises.iter().flat_map(|it| &it.tests).find(has_the_input);
    let cause = format!(
        "the open test `{}` holds the cases of the hidden `{}`, such as `{}`",
        open.name,
        hidden.map_or("test", |test| &test.name),
        shown(course, input)
    );
    let at = top.key("exercises").key(&exercise.name).key("tests").key(&open.name).key("cases");
    at.error(cause, "move the hidden cases out of the open test's folder")
}
