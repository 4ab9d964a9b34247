//! Formats the summaries that the `grade`, `merge` and `decide` commands print when they finish.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::class::{class_table, student_label};
use super::submission::{remarks, submission_report, total};
use super::summary::{changes_report, summary};
use super::terminal::{BOLD, paint, wrapped};
use super::unpassed::unpassed_report;
use crate::results::{
    FEEDBACK, GRADES, GradingResults, GradingStatus, REPORT, RedactedResults, ReportAudience,
    SubmissionResult, changes,
};
use crate::text::{count, list, one_line};

/// The outcome of one `gradekit grade` or `gradekit merge` command, for printing.
pub struct GradingRunSummary {
    /// The results of all students in the results folder after this run.
    pub results: GradingResults,
    /// The results that were in the results folder before this run.
    pub previous: Option<GradingResults>,
    pub folder: PathBuf,
    /// The ids of the students to report on test by test. If this is `None`, a table of the whole
    /// class is shown instead.
    pub shown_in_full: Option<HashSet<String>>,
    /// The students who were not regraded, although their roster row or deadline has changed.
    pub outdated: Vec<String>,
    pub is_from_archive: bool,
    /// The number of test cases whose results came from the cache.
    pub reused_cases: usize,
}

impl GradingRunSummary {
    pub fn new(results: GradingResults, previous: Option<GradingResults>, folder: &Path) -> Self {
        Self {
            results,
            previous,
            folder: folder.to_owned(),
            shown_in_full: None,
            outdated: Vec::new(),
            is_from_archive: false,
            reused_cases: 0,
        }
    }

    /// Returns whether any student in this run could not be graded and needs the instructor's
    /// review.
    pub fn has_ungraded_student(&self) -> bool {
        let was_graded = |student: &&SubmissionResult| {
            self.shown_in_full.as_ref().is_none_or(|ids| ids.contains(&student.student))
        };
        self.results
            .submissions
            .iter()
            .filter(was_graded)
            .any(|it| it.status == GradingStatus::NotGraded)
    }

    pub fn into_text(self, audience: ReportAudience) -> String {
        let closing = self.closing_lines();
        let mut results = self.results;
        let mut text = String::new();
        if let Some(ids) = &self.shown_in_full {
            results.submissions.retain(|submission| ids.contains(&submission.student));
            let visible = RedactedResults::results(results, audience);
            let reports =
                visible.each_submission().map(|it| submission_report(&visible.course, it));
            text += &reports.collect::<Vec<_>>().join("\n");
            text += &summary(&visible, false, &self.folder);
        } else {
            let table = class_table(&results) + &summary(&results, true, &self.folder);
            text += &(unpassed_report(&RedactedResults::results(results, audience)) + &table);
        }
        text + &closing
    }

    fn closing_lines(&self) -> String {
        let mut text = String::new();
        if let Some(previous) = &self.previous {
            text += &changes_report(&changes(previous, &self.results));
        }
        if !self.outdated.is_empty() {
            let names = one_line(&list(&self.outdated));
            text +=
                &format!("The roster or deadlines have changed for {names} too: grade everyone.\n");
        }
        if self.is_from_archive && self.has_ungraded_student() {
            text += "To change a student's files, unpack the archive, and grade that folder from then on.\n";
        }
        if self.reused_cases > 0 {
            let cases = count(self.reused_cases, "case");
            text += &format!("Reused the stored results of {cases}; --fresh runs them again.\n");
        }
        text + &written(&self.folder)
    }
}

/// The outcome of one `gradekit decide` command, for printing.
pub struct ManualGradeChangeSummary {
    pub results: GradingResults,
    pub previous: Option<GradingResults>,
    pub folder: PathBuf,
    /// The ids of the students that the new grading decision applies to.
    pub students: Vec<String>,
    /// The file that the new grading decision was saved in, if one was saved.
    pub saved_in: Option<PathBuf>,
}

impl ManualGradeChangeSummary {
    pub fn text(mut self) -> String {
        let mut text = String::new();
        let changed = self.previous.iter().map(|it| changes_report(&changes(it, &self.results)));
        let changed: String = changed.collect();
        let is_about_everyone = self.students.is_empty();
        if !is_about_everyone {
            self.results.submissions.retain(|it| self.students.contains(&it.student));
            self.results.notes.clear();
            for submission in &self.results.submissions {
                let course = &self.results.course;
                let heading =
                    format!("{}: {}", student_label(submission), total(course, submission));
                text += &(paint(BOLD, heading) + "\n");
                text.extend(remarks(course, submission).iter().map(|remark| wrapped("  ", remark)));
            }
        }
        text += &summary(&self.results, is_about_everyone, &self.folder);
        text += &changed;
        if let Some(path) = &self.saved_in {
            text += &format!("Saved the decision in {}\n", one_line(&path.to_string_lossy()));
        }
        text + &written(&self.folder)
    }
}

fn written(folder: &Path) -> String {
    format!("Wrote {GRADES}, {REPORT}, {FEEDBACK}/ and more in {}\n", folder.display())
}
