//! Reads and writes the manual grading decisions in the results folder's `decisions/`.
//!
//! Each marker (a person who grades) has their own file, with one JSON object on each line. Lines
//! are only appended, so markers can combine their work by copying files or by merging in git.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::ResultsFolder;
use super::store::DECISIONS;
use crate::exact;
use crate::input::{InputError, TextFile, replace_file};
use crate::text::file_name;

/// A manual grading decision about one student, such as a changed score or a note.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ManualGradingDecision {
    pub student: String,
    /// If true, this decision withdraws all earlier decisions about the student.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub undo: bool,
    /// The ids of the grading problems that the marker accepted, so that they no longer block the
    /// student's score. A problem that appears later still blocks the score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accept: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjust: Option<f64>,
    /// The course's maximum score when the decision was made. If that maximum changes later,
    /// `score` and `adjust` are scaled in proportion.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub out_of: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// A hash that identifies the version of the student's work that the decision is about.
    pub work: String,
    pub marker: String,
    /// The time of the decision in UTC, such as `2027-03-12T09:30:00Z`.
    pub time: String,
}

impl ManualGradingDecision {
    pub fn timestamp(&self) -> Option<Timestamp> {
        self.time.parse().ok()
    }

    fn parse(line: &str) -> Result<Self, String> {
        let decision: Self = serde_json::from_str(line).map_err(|cause| {
            // Drop serde's "at line 1 column N". The caller's error shows the real line of the
            // file.
            cause.to_string().split(" at line ").next().unwrap_or_default().to_owned()
        })?;
        let numbers = [decision.score, decision.adjust, decision.out_of];
        if decision.timestamp().is_none() {
            Err("`time` is not like 2027-03-12T09:30:00Z".into())
        } else if numbers.into_iter().flatten().any(|number| exact::of_float(number).is_none()) {
            Err("a number has too many digits".into())
        } else if decision.out_of.is_some_and(|scale| scale <= 0.0) {
            Err("`out_of` is not above 0".into())
        } else {
            Ok(decision)
        }
    }
}

/// Reads all the manual grading decisions in a results folder, sorted from oldest to newest.
pub fn read_decisions(results_folder: &Path) -> Result<Vec<ManualGradingDecision>, InputError> {
    let mut decisions = Vec::new();
    for path in decision_files(results_folder)? {
        decisions.extend(read_file(&path)?);
    }
    decisions.sort_by_cached_key(ManualGradingDecision::timestamp);
    Ok(decisions)
}

/// Lists the files in `decisions/`, sorted by name. Hidden files and backup files are skipped.
fn decision_files(results_folder: &Path) -> Result<Vec<PathBuf>, InputError> {
    let folder = results_folder.join(DECISIONS);
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let unreadable = |cause| InputError::unreadable(&folder, cause);
    let mut paths = Vec::new();
    for entry in folder.read_dir().map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_hidden_or_backup = name.starts_with('.')
            || ["~", ".orig", ".bak", "Thumbs.db", "desktop.ini"]
                .iter()
                .any(|it| name.ends_with(it));
        if !is_hidden_or_backup {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

fn read_file(path: &Path) -> Result<Vec<ManualGradingDecision>, InputError> {
    let file = TextFile::read(path)?;
    let mut decisions = Vec::new();
    for (index, line) in file.text.lines().enumerate() {
        if line.trim().is_empty() {
            continue;
        }
        let error = |cause: &str, help| file.error(file.line_span(index + 1), cause, help);
        if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|mark| line.starts_with(mark)) {
            let help = "keep the decisions of both sides, and delete the lines that git added";
            return Err(error("git left a merge conflict here", help));
        }
        decisions.push(ManualGradingDecision::parse(line).map_err(|cause| {
            let help =
                "correct or delete this line; if a newer gradekit wrote it, upgrade gradekit";
            error(&format!("this line is not a decision: {cause}"), help)
        })?);
    }
    Ok(decisions)
}

impl ResultsFolder {
    /// Appends each grading decision to the file of the person who made it, skipping duplicates.
    /// Returns the paths of the files that changed.
    pub fn add_decisions(
        &self,
        decisions: &[ManualGradingDecision],
    ) -> Result<Vec<PathBuf>, InputError> {
        let line_of =
            |decision: &ManualGradingDecision| serde_json::to_string(decision).unwrap_or_default();
        let mut known: HashSet<String> =
            read_decisions(self.folder())?.iter().map(line_of).collect();
        let mut changed = Vec::new();
        let mut by_marker: Vec<&ManualGradingDecision> = decisions.iter().collect();
        by_marker.sort_by_key(|decision| &decision.marker);
        for markers_decisions in by_marker.chunk_by(|a, b| a.marker == b.marker) {
            let path = self
                .folder()
                .join(DECISIONS)
                .join(file_name(&markers_decisions[0].marker) + ".jsonl");
            let mut text = if path.exists() { TextFile::as_saved(&path)? } else { String::new() };
            if !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
            let old_length = text.len();
            for line in markers_decisions.iter().map(|decision| line_of(decision)) {
                if known.insert(line.clone()) {
                    text += &(line + "\n");
                }
            }
            if text.len() > old_length {
                replace_file(&path, text.as_bytes())?;
                changed.push(path);
            }
        }
        Ok(changed)
    }
}
