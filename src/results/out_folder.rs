//! Rejects an `--out` folder where the results would damage a course, a roster or students' work.
//!
//! `gradekit grade` skips results folders when it looks for submissions. So a student would drop
//! out of the class if results were written into their folder.

use std::path::Path;

use super::GradingInputsRecord;
use super::store::{DECISIONS, GRADES, OWN_NAMES, RESULTS};
use crate::course::TESTS_FILE;
use crate::input::{InputError, real_path};
use crate::languages::{File, FileKind};
use crate::listing::RESULTS_MARK;
use crate::text::normalize_name;

const HELP: &str = "give --out a new folder, outside the class and the course";

impl GradingInputsRecord {
    /// Fails if writing results to the folder `out` would damage a course, a roster, students' work
    /// or other results. Call this before creating the folder.
    pub fn check_out_folder(&self, out: &Path) -> Result<(), InputError> {
        let real = real_path(out);
        let conflict =
            self.conflict_with_student_work(&real).or_else(|| self.conflict_with_inputs(&real));
        match conflict.or_else(|| self.conflict_with_unrelated_files(&real)) {
            Some(cause) => {
                Err(InputError::new(out, format!("cannot be used for the results: {cause}"), HELP))
            }
            None => Ok(()),
        }
    }

    /// Fails if the next grading run would mistake the results folder for a student's submission.
    /// Also fails if the folder to grade is itself a results folder.
    pub fn check_out_folder_in_class(&self, out: &Path) -> Result<(), InputError> {
        let real = real_path(out);
        for class in &self.graded {
            if class.join(RESULTS_MARK).exists() {
                let cause =
                    "is a results folder, so its cache and feedback would count as students";
                let help = format!(
                    "give the folder with the students' work; if this is that folder, delete {RESULTS_MARK} and the results from it"
                );
                return Err(InputError::new(class, cause, help));
            }
            let Ok(inside) = real.strip_prefix(class) else { continue };
            let top = inside.iter().next().unwrap_or_default().to_string_lossy();
            let is_skipped = top.starts_with('.') || class.join(&*top).join(RESULTS_MARK).exists();
            let is_student_folder =
                self.students.iter().any(|student| normalize_name(student) == normalize_name(&top));
            if !is_skipped && (is_student_folder || inside.iter().count() > 1) {
                let cause = format!(
                    "cannot be used for the results: {top} would count as a student's folder"
                );
                return Err(InputError::new(out, cause, HELP));
            }
        }
        Ok(())
    }

    fn conflict_with_student_work(&self, out: &Path) -> Option<String> {
        if self.graded.contains(out) {
            return Some("it is what is being graded".into());
        }
        let is_in_class = self.graded.iter().any(|graded| out.starts_with(graded));
        for work in &self.work {
            if out.starts_with(work) || is_in_class && work.starts_with(out) {
                return Some(format!(
                    "the results would be mixed with a student's work, {}",
                    work.display()
                ));
            }
        }
        None
    }

    /// Describes the conflict if the output folder seems to belong to a student, a course or a set
    /// of results that is not among this run's inputs.
    fn conflict_with_unrelated_files(&self, out: &Path) -> Option<String> {
        if is_part_of_results(out) {
            return Some("it is part of other results".into());
        }
        let is_known = out.join(RESULTS_MARK).exists()
            || self.course.as_deref() == Some(out)
            || self.graded.iter().any(|graded| graded.starts_with(out));
        if is_known {
            return None;
        }
        for entry in out.read_dir().ok()?.flatten() {
            let file = File::at(&entry.path(), entry.file_name().into());
            if matches!(file.kind, FileKind::Source(_)) {
                return Some(format!("it contains the program {}", file.name()));
            }
            if file.name() == TESTS_FILE || file.name().ends_with(".in") {
                return Some(format!("it contains {}, which is part of a course", file.name()));
            }
        }
        None
    }

    fn conflict_with_inputs(&self, out: &Path) -> Option<String> {
        if let Some(own) = self.course_files.iter().find(|own| out.starts_with(own)) {
            return Some(format!("{} is part of the course", own.display()));
        }
        let written = OWN_NAMES.map(|name| out.join(name));
        let mut inputs = self.rosters.iter().chain(&self.graded).chain(&self.course_files);
        let input = inputs.find(|input| written.iter().any(|own| input.starts_with(own)))?;
        Some(format!("the results would overwrite {}, which this run reads", input.display()))
    }
}

/// Returns whether the path is, or is inside, one of gradekit's own entries in a results folder.
pub fn is_part_of_results(path: &Path) -> bool {
    for entry in path.ancestors() {
        let Some((folder, name)) = entry.parent().zip(entry.file_name()) else { break };
        let holds = |name: &str| folder.join(name).exists();
        // Also recognize a results folder without its marker file, since CI may drop hidden files.
        let holds_results = holds(RESULTS_MARK) || holds(RESULTS) && holds(GRADES);
        if holds_results
            && OWN_NAMES.iter().chain([&DECISIONS]).any(|own| name.eq_ignore_ascii_case(own))
        {
            return true;
        }
    }
    false
}
