//! Implements `gradekit pack`. It writes the zip archive to hand in, and then grades that archive
//! to confirm that it is complete.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{StudentCommandContext, StudentCommandError, contents};
use crate::intake::{self};
use crate::languages::{File, FileKind, SubmittedFilePriority};
use crate::results::{GradingResults, RedactedResults, ReportAudience, ResultsFolder};
use crate::run::{CaseResultCache, ProgressCallback};
use crate::sandbox::GradingMachineError;
use crate::sentences::commands as say;

/// The zip comment that marks an archive as written by gradekit. Only such archives are
/// overwritten.
const ARCHIVE_COMMENT: &str = "Packed by gradekit";

/// The outcome of `gradekit pack`, which zips a student's work for handing in.
#[derive(Debug)]
pub enum PackCommandOutcome {
    Done {
        path: PathBuf,
        files: Vec<PathBuf>,
        /// The names of the top-level files and folders from which something was left out of the
        /// archive.
        left_out: BTreeSet<String>,
        /// The score that the archive would get with the omitted files included, if that score is
        /// higher.
        score_with_omitted_files: Option<f64>,
        bytes: u64,
        results: Box<RedactedResults<GradingResults>>,
    },
    /// No archive was written, because the student changed these files, which they must not modify.
    ChangedProtected(Vec<PathBuf>),
}

pub fn pack(
    session: &StudentCommandContext,
    name: Option<&str>,
    on_event: ProgressCallback,
) -> Result<PackCommandOutcome, StudentCommandError> {
    let lab = session.course.exercises.iter().find(|exercise| exercise.protected.is_some());
    let name = name
        .map(|name| name.trim_end_matches(".zip"))
        .or(lab.is_none().then_some("submission"))
        .ok_or_else(|| StudentCommandError::Message(say::lab_needs_a_name()))?;
    if name.is_empty()
        || name.starts_with(['.', '-'])
        || !name.chars().all(|letter| letter.is_alphanumeric() || "._-@".contains(letter))
    {
        return Err(StudentCommandError::Message(say::bad_name(name)));
    }
    let changed = session.changed_protected();
    if !changed.is_empty() {
        return Ok(PackCommandOutcome::ChangedProtected(changed));
    }
    let work = session.work()?;
    if session.started(&work).is_empty() {
        return Err(session.nothing_started(&work, None));
    }
    let own_name = session.folder.file_name().unwrap_or_default().to_string_lossy();
    let (inside, (mut files, rest)) = match lab {
        // A CMake assignment is handed in as the whole project, including the instructor's files.
        Some(lab) if session.folder == session.course.root => {
            (&*lab.name, (File::list(&session.folder).map_err(GradingMachineError)?, Vec::new()))
        }
        _ if session.exercise_of(&session.folder).is_some() => {
            (&*own_name, (work.files, Vec::new()))
        }
        _ => ("", contents::choose(work, &session.course)),
    };
    let has_sources = files.iter().any(|file| file.rank() == SubmittedFilePriority::Source);
    let is_built =
        |kind| kind == FileKind::Product || (has_sources && kind == FileKind::Executable);
    files.retain(|file| !is_built(file.kind) && file.kind != FileKind::Archive);

    let path = PathBuf::from(format!("{name}.zip"));
    let archive = session.folder.join(&path);
    if archive.exists() && !is_packed_by_gradekit(&archive) {
        return Err(StudentCommandError::Message(say::not_our_archive(&path.to_string_lossy())));
    }
    let unwritable = |cause: io::Error| {
        StudentCommandError::Message(say::cannot_write(&path.to_string_lossy(), &cause.to_string()))
    };
    write(&archive, &Path::new(name).join(inside), &files).map_err(unwritable)?;
    let results = Box::new(grade(session, &archive, on_event)?);
    let score = |results: &GradingResults| results.submissions.first()?.score;
    // Grade a second archive that includes the omitted files, to see whether the work needs them.
    let score_with_omitted_files = || {
        let folder = session.grader.host.workspace.folder().ok()?;
        let omitted = rest.iter().filter(|file| file.kind != FileKind::Report);
        let all: Vec<File> = files.iter().chain(omitted).cloned().collect();
        if all.len() == files.len() {
            return None;
        }
        let full_archive = folder.path().join(&path);
        write(&full_archive, name.as_ref(), &all).ok()?;
        score(&*grade(session, &full_archive, on_event).ok()?)
    };
    let has_lost_points = score(&results) < Some(results.course.scale);
    let score_with_omitted_files = has_lost_points
        .then(score_with_omitted_files)
        .flatten()
        .filter(|it| Some(*it) > score(&results));
    let bytes = fs::metadata(&archive).map_err(unwritable)?.len();
    Ok(PackCommandOutcome::Done {
        path,
        files: files
            .into_iter()
            .filter(|it| it.kind != FileKind::EmptyFolder)
            .map(|it| it.path)
            .collect(),
        left_out: rest.iter().map(contents::top_level_name).collect(),
        score_with_omitted_files,
        bytes,
        results,
    })
}

fn is_packed_by_gradekit(archive: &Path) -> bool {
    let Ok(file) = fs::File::open(archive) else { return false };
    ZipArchive::new(file).is_ok_and(|zip| zip.comment() == ARCHIVE_COMMENT.as_bytes())
}

fn write(archive: &Path, top: &Path, files: &[File]) -> io::Result<()> {
    let mut draft = tempfile::Builder::new();
    let draft = draft
        .permissions(PermissionsExt::from_mode(0o666))
        .tempfile_in(archive.parent().unwrap_or(archive))?;
    let mut zip = ZipWriter::new(draft.as_file());
    for file in files {
        let name = top.join(&file.path).to_string_lossy().into_owned();
        if file.kind == FileKind::EmptyFolder {
            zip.add_directory(name, SimpleFileOptions::default())?;
            continue;
        }
        let may_run = matches!(file.kind, FileKind::Executable | FileKind::Script);
        zip.start_file(
            name,
            SimpleFileOptions::default().unix_permissions(if may_run { 0o755 } else { 0o644 }),
        )?;
        zip.write_all(&fs::read(&file.origin)?)?;
    }
    zip.set_comment(ARCHIVE_COMMENT)?;
    zip.finish()?;
    Ok(draft.persist(archive).map(drop)?)
}

/// Grades the archive in the same way as the instructor will, as a class of one student and with no
/// cached results.
fn grade(
    session: &StudentCommandContext,
    archive: &Path,
    on_event: ProgressCallback,
) -> Result<RedactedResults<GradingResults>, StudentCommandError> {
    let grader = &session.grader;
    let folder = || grader.host.workspace.folder().map_err(GradingMachineError::from);
    let (class, out) = (folder()?, folder()?);
    fs::copy(archive, class.path().join(archive.file_name().unwrap_or_default()))
        .map_err(GradingMachineError::from)?;
    let class =
        intake::read(class.path(), &session.course, &Default::default(), &grader.host.workspace)?;
    let (store, prepared) =
        (ResultsFolder::open(out.path())?, grader.prepare(session.course.clone())?);
    let mut results = grader.collect_evidence(
        &prepared,
        &class,
        &CaseResultCache { store: &store, key: None, is_fresh: true },
        on_event,
    )?;
    crate::score::score_all(&mut results, &[]);
    Ok(RedactedResults::results(results, ReportAudience::Student))
}
