//! Records which case files open and hidden tests use. Rejects a course that stores hidden cases
//! inside an open test's folder.

use std::collections::HashSet;
use std::path::Path;

use super::claims::{CanonicalPathCache, FileNameMatchRank, FileReferenceKind};
use super::uses::{CourseFileReferences, folder_of};
use super::{display_path, offers};
use crate::course::json::JsonLocation;
use crate::course::{Course, Exercise, FileOrInlineText, Test};
use crate::input::InputError;

impl CourseFileReferences {
    pub fn add_cases(
        &mut self,
        course: &Course,
        real: &mut CanonicalPathCache,
        top: &JsonLocation,
    ) -> Result<(), InputError> {
        let mut hidden_link_targets = HashSet::new();
        let mut open_files = Vec::new();
        for exercise in &course.exercises {
            for test in &exercise.tests {
                let Some(folder) = cases_folder(test) else { continue };
                if test.hidden {
                    self.hidden.add(folder, FileNameMatchRank::FOLDER);
                }
                let depth = folder.iter().count();
                for case in &test.cases {
                    let input = case.input.as_ref().and_then(FileOrInlineText::path);
                    for path in case.texts().filter_map(FileOrInlineText::path) {
                        let real = real.of(path);
                        let precision = FileNameMatchRank {
                            steps: path.iter().count() - depth,
                            method: FileReferenceKind::Case,
                        };
                        self.claims_mut(test.hidden).add(&real, precision);
                        let is_a_link = real.as_os_str() != path.as_os_str();
                        if !test.hidden {
                            open_files.push((exercise, test, real, input == Some(path), is_a_link));
                            continue;
                        }
                        self.answers.add(&real, precision);
                        hidden_link_targets.extend(is_a_link.then_some(real));
                    }
                }
            }
        }
        // A hidden case's file may be a symlink to a file in a `readable` folder. List such files
        // too, so that they can be made secret.
        for path in &hidden_link_targets {
            self.offers.extend(offers::readable(course, 0, path));
        }
        for (exercise, test, path, is_input, is_a_link) in &open_files {
            // A hidden test often reuses an open case through a symlink, which is not an error.
            let is_reused_by_link = !is_a_link && hidden_link_targets.contains(path);
            if *is_input && !is_reused_by_link && self.hidden_claim(path).is_some() {
                return Err(hidden_cases_error(course, exercise, test, path, top));
            }
        }
        // Give the files of open cases the strongest claim, so that they stay open even if a hidden
        // test's command names them.
        for (_, _, path, ..) in &open_files {
            self.open.add(path, FileNameMatchRank::EXACT);
        }
        Ok(())
    }
}

fn cases_folder(test: &Test) -> Option<&Path> {
    let case = test.cases.first()?;
    Some(folder_of(case.input.as_ref()?.path()?, &case.name))
}

fn hidden_cases_error(
    course: &Course,
    exercise: &Exercise,
    open: &Test,
    input: &Path,
    top: &JsonLocation,
) -> InputError {
    let has_the_input = |test: &&Test| {
        test.hidden && test.paths().any(|path| path.canonicalize().is_ok_and(|it| it == input))
    };
    let hidden = course.exercises.iter().flat_map(|it| &it.tests).find(has_the_input);
    let cause = format!(
        "the open test `{}` contains the cases of the hidden `{}`, such as `{}`",
        open.name,
        hidden.map_or("test", |test| &test.name),
        display_path(course, input)
    );
    let at = top.key("exercises").key(&exercise.name).key("tests").key(&open.name).key("cases");
    at.error(cause, "move the hidden cases out of the open test's folder")
}
