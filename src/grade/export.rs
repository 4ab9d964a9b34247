//! Exports the grades or feedback in a results folder to another system's file format.

use std::path::PathBuf;

use anyhow::{Context, bail};

use super::read_scored;
use crate::input::InputError;
use crate::intake::{Lms, find_student};
use crate::report::export::{self, ExportDestination, GradeSheetOptions};
use crate::results::{
    GradingInputsRecord, GradingResults, GradingStatus, RedactedResults, ReportAudience,
    ResultsFolder, StudentFileNames,
};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum ExportFormat {
    /// New grades and comments, to upload as a Moodle grading worksheet
    Moodle,
    /// A zip of feedback pages, for Moodle's "Upload multiple feedback files in a zip"
    MoodleFeedback,
    /// New grades for one assignment, to import into the Canvas gradebook
    Canvas,
    /// A zip of feedback text files, for Canvas's "Re-Upload Submissions"
    CanvasFeedback,
    /// New grades for one column, to upload to Blackboard's Grade Center
    Blackboard,
    /// New grades for one grade item, to import into Brightspace
    Brightspace,
    /// One submission's results.json, for a Gradescope autograder
    Gradescope,
    /// Test results as JUnit XML, for a continuous integration (CI) system
    Junit,
    /// An Excel workbook of the grades
    Xlsx,
    /// A summary of the results in Markdown, for a CI job's page
    Markdown,
    /// A folder of the code that students wrote, for a plagiarism checker such as JPlag or Dolos
    Sources,
    /// A folder with an HTML feedback page for each student
    Feedback,
}

impl ExportFormat {
    /// Returns the learning management system that this format is for, if it is a grade sheet.
    fn grade_sheet_lms(self) -> Option<Lms> {
        match self {
            Self::Moodle => Some(Lms::Moodle),
            Self::Canvas => Some(Lms::Canvas),
            Self::Blackboard => Some(Lms::Blackboard),
            Self::Brightspace => Some(Lms::Brightspace),
            _ => None,
        }
    }

    /// Returns the learning management system that this format is for, if it is a zip of feedback.
    fn feedback_zip_lms(self) -> Option<Lms> {
        match self {
            Self::MoodleFeedback => Some(Lms::Moodle),
            Self::CanvasFeedback => Some(Lms::Canvas),
            _ => None,
        }
    }
}

/// The options of one `gradekit export` command.
pub struct ExportRequest {
    pub format: ExportFormat,
    pub results: PathBuf,
    /// The grade sheet that the instructor downloaded from the learning management system.
    pub template: Option<PathBuf>,
    pub output: Option<PathBuf>,
    pub assignment: Option<String>,
    /// The students to export, along with their teammates. An empty list means the whole class.
    pub students: Vec<String>,
    pub may_replace: bool,
    pub gives_zeros: bool,
    pub audience: ReportAudience,
}

/// The result of an export: the file's contents and messages for the instructor.
#[derive(Default)]
pub struct ExportedFileAndMessages {
    /// The contents of the exported file. It is `None` if the export was written as a folder.
    pub bytes: Option<Vec<u8>>,
    /// Messages that tell the instructor which grades an upload of the exported file would change.
    pub remarks: Vec<String>,
    /// Whether this is a Gradescope export of a submission that could not be given a score.
    pub lacks_a_score: bool,
}

pub fn export(request: &ExportRequest) -> anyhow::Result<ExportedFileAndMessages> {
    let results = read_scored(&request.results)?;
    let results_folder = ResultsFolder::folder_named(&request.results);
    let origin = GradingInputsRecord::of_folder(results_folder, Some(&results));
    if let Some(output) = &request.output {
        let destination = ExportDestination {
            output,
            is_folder: matches!(request.format, ExportFormat::Sources | ExportFormat::Feedback),
            is_lms_sheet: request.format.grade_sheet_lms().is_some(),
            template: request.template.as_deref(),
            results_folder,
            results: &results,
            origin: &origin,
        };
        destination.check()?;
    }
    let names = StudentFileNames::of(&origin.students);
    let results = RedactedResults::results(select(results, request)?, request.audience);
    let folder = || {
        let help = "this export is a folder\n  help: say where to write it: --output DIR";
        request.output.as_deref().context(help)
    };
    let bytes = match request.format {
        ExportFormat::Moodle
        | ExportFormat::MoodleFeedback
        | ExportFormat::Canvas
        | ExportFormat::CanvasFeedback
        | ExportFormat::Blackboard
        | ExportFormat::Brightspace => return to_lms(&results, request),
        ExportFormat::Gradescope => return to_gradescope(&results),
        ExportFormat::Junit => Some(export::junit(&results)?),
        ExportFormat::Markdown => Some(export::markdown(&results).into_bytes()),
        ExportFormat::Xlsx => Some(export::xlsx(&results)?),
        ExportFormat::Sources => {
            export::sources(&results, &names, results_folder, folder()?)?;
            None
        }
        ExportFormat::Feedback => {
            export::feedback(&results, &names, folder()?)?;
            None
        }
    };
    Ok(ExportedFileAndMessages { bytes, ..ExportedFileAndMessages::default() })
}

fn to_gradescope(
    results: &RedactedResults<GradingResults>,
) -> anyhow::Result<ExportedFileAndMessages> {
    let members: Vec<_> = results.each_submission().collect();
    let is_one_team = members.iter().all(|it| it.team.is_some() && it.team == members[0].team);
    if members.is_empty() || members.len() > 1 && !is_one_team {
        bail!("Gradescope takes one submission at a time\n  help: say whose: --student ID");
    }
    let is_held = members.iter().any(|member| member.status == GradingStatus::NotGraded);
    Ok(ExportedFileAndMessages {
        bytes: Some(export::gradescope(&results.course, &members).into_bytes()),
        remarks: Vec::new(),
        lacks_a_score: is_held || !export::has_one_score(&members),
    })
}

fn to_lms(
    results: &RedactedResults<GradingResults>,
    request: &ExportRequest,
) -> anyhow::Result<ExportedFileAndMessages> {
    if let Some(stamp) = &results.shard {
        let shard = stamp.shard;
        bail!(
            "these results are only shard {shard}\n  help: join the shards first: gradekit merge"
        );
    }
    let upload = if let Some(lms) = request.format.feedback_zip_lms() {
        export::feedback_zip(results, lms, &request.results)?
    } else {
        if request.output.as_ref().and_then(|path| path.extension()) == Some("xlsx".as_ref()) {
            bail!("an LMS takes its sheet back as CSV\n  help: end --output with .csv");
        }
        let help = "there is no sheet to fill in\n  help: give the one that you downloaded from the LMS: --template FILE";
        let (lms, template) =
            request.format.grade_sheet_lms().zip(request.template.as_deref()).context(help)?;
        let assignment = request.assignment.as_deref();
        let options = GradeSheetOptions { template, assignment, may_replace: request.may_replace };
        export::lms_sheet(results, lms, options)?
    };
    Ok(ExportedFileAndMessages {
        bytes: Some(upload.bytes),
        remarks: upload.remarks,
        lacks_a_score: false,
    })
}

/// Keeps only the students that `--student` names. With `--zeros`, also gives 0 to students who
/// handed in nothing.
fn select(
    mut results: GradingResults,
    request: &ExportRequest,
) -> Result<GradingResults, InputError> {
    if !request.students.is_empty() {
        let names: Vec<_> = results.submissions.iter().map(|it| it.names()).collect();
        let (mut ids, mut teams) = (Vec::new(), Vec::new());
        for wanted in &request.students {
            let index = find_student(wanted, &names)
                .map_err(|(cause, help)| InputError::new(&request.results, cause, help))?;
            ids.push(results.submissions[index].student.clone());
            teams.extend(results.submissions[index].team.clone());
        }
        results.submissions.retain(|submission| {
            ids.contains(&submission.student)
                || submission.team.as_ref().is_some_and(|team| teams.contains(team))
        });
    }
    if request.gives_zeros {
        export::give_zeros(&mut results);
    }
    Ok(results)
}
