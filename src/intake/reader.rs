//! Reads one [`Submission`]: lists its files, unpacks its archives and finds the work for each
//! exercise.

use std::cell::Cell;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::archive::{self, RemainingUnpackLimits};
use super::assign::SubmissionFileListing;
use super::{LmsSubmissionStatus, MeetsDeadlineFn, Submission, git, lms};
use crate::course::{Course, TESTS_FILE};
use crate::languages::{File, FileKind};
use crate::listing::{self};
use crate::resolve::{
    CandidateProgramFinder, GradeHoldIfPointsLost, GradeHoldReason, StudentProgramSearchResult,
    SubmissionFolderLayout,
};
use crate::text::list;

/// The maximum depth to which archives inside archives are unpacked.
const MAX_NESTING: usize = 3;

pub struct SubmissionReader<'a> {
    pub course: &'a Course,
    pub not_work: HashSet<PathBuf>,
    pub is_single: bool,
    pub at_deadline: Option<MeetsDeadlineFn>,
    resolver: CandidateProgramFinder<'a>,
    /// The temporary folder that archives and git commits are unpacked into.
    temporary: &'a Path,
    folders_made: Cell<usize>,
}

impl<'a> SubmissionReader<'a> {
    pub fn new(course: &'a Course, temporary: &'a Path) -> Self {
        let not_work = course.own_paths().into_iter().chain([course.root.clone()]).collect();
        let folders_made = Cell::new(0);
        let resolver = CandidateProgramFinder::new(course);
        Self {
            course,
            not_work,
            is_single: true,
            at_deadline: None,
            resolver,
            temporary,
            folders_made,
        }
    }

    pub fn read_submission(&self, raw: &SubmissionFileListing) -> Submission {
        let mut submission = Submission::new(raw.enrolment.clone());
        let read = if raw.is_upload {
            self.read_upload(&mut submission, raw)
        } else {
            self.read_entries(&mut submission, &raw.entries)
        };
        if let Err(reason) = read {
            submission.works = self.hold_all_exercises(reason);
        }
        // Work that could not be read has a version too, since a marker may score it by hand.
        if submission.version.is_empty() {
            for entry in &raw.entries {
                submission.version.add(&listing::list(entry, &self.not_work).unwrap_or_default());
            }
        }
        submission
    }

    /// Puts every exercise on hold with the same reason, for a submission that cannot be graded at
    /// all.
    pub fn hold_all_exercises(&self, reason: String) -> Vec<StudentProgramSearchResult> {
        vec![
            StudentProgramSearchResult::Held(GradeHoldReason::Unreadable(reason));
            self.course.exercises.len()
        ]
    }

    pub fn new_folder(&self) -> Result<PathBuf, String> {
        let number = self.folders_made.replace(self.folders_made.get() + 1);
        let folder = self.temporary.join(number.to_string());
        let unwritable = |cause| format!("the temporary folder cannot be written: {cause}");
        fs::create_dir(&folder).map(|()| folder).map_err(unwritable)
    }

    fn read_upload(
        &self,
        submission: &mut Submission,
        raw: &SubmissionFileListing,
    ) -> Result<(), String> {
        if raw.entries.is_empty() && !raw.has_typed_text {
            return check_nothing_is_expected(submission);
        }
        let lists = raw.entries.iter().map(|entry| listing::list(entry, &self.not_work));
        let files = lists.collect::<Result<Vec<_>, _>>()?.concat();
        let mut seen = HashSet::new();
        if let Some(twice) = files.iter().find(|file| !seen.insert(&file.path)) {
            return Err(format!("{} was uploaded twice: keep one", twice.path.display()));
        }
        if raw.has_typed_text && !files.iter().any(|file| file.kind.is_program()) {
            return Err(format!(
                "the submission is text or a link typed into the LMS: save the program in a folder called {}, beside the other submissions",
                submission.student
            ));
        }
        self.find_works(
            submission,
            &placeholder_folder(&submission.student),
            files,
            RemainingUnpackLimits::STUDENT,
        )?;
        if !raw.dropped_files.is_empty() {
            submission
                .works
                .resize(self.course.exercises.len(), StudentProgramSearchResult::Missing);
            let hold = GradeHoldReason::InEarlierAttempt { files: raw.dropped_files.clone() };
            for work in &mut submission.works {
                work.add_doubt(GradeHoldIfPointsLost { hold: hold.clone(), is_weak: true });
            }
        }
        Ok(())
    }

    fn read_entries(&self, submission: &mut Submission, entries: &[File]) -> Result<(), String> {
        // When a student has several entries, prefer source code: `ana.py` wins over the report
        // `ana.pdf` and over the executable `ana`.
        let best = entries.iter().map(File::rank).min();
        let (counted, passed_over): (Vec<&File>, Vec<&File>) =
            entries.iter().partition(|entry| Some(entry.rank()) == best);
        let mut entry = match counted[..] {
            [] => return check_nothing_is_expected(submission),
            [entry] => entry,
            _ => {
                let names = list(counted.iter().map(|entry| entry.name()));
                return Err(format!("{names} belong to the same student: keep one"));
            }
        };
        if let Some((clone, folder)) = git::find_clone(entry)
            && let Some(repository) = git::GitRepository::open(&folder, self.new_folder()?)?
        {
            return self.read_commits(submission, &clone, &repository);
        }
        let mut files = listing::list(entry, &self.not_work)?;
        if let Some(archive) = passed_over.into_iter().find(|it| it.kind == FileKind::Archive) {
            if files.iter().any(|file| file.kind.is_program()) {
                submission.notes.push(format!(
                    "{} was not read; {} was read instead",
                    archive.name(),
                    entry.name()
                ));
            } else {
                entry = archive;
            }
        }
        if entry.kind == FileKind::Archive {
            let mut budget = RemainingUnpackLimits::STUDENT;
            let folder = self.unpack(entry, &mut budget)?;
            files = File::list(&folder)?;
            self.find_works(submission, &placeholder_folder(&entry.student()), files, budget)?;
            self.add_committed_copy(submission, &folder);
            return Ok(());
        }
        self.find_works(submission, entry, files, RemainingUnpackLimits::STUDENT)
    }

    /// Unpacks an archive into a new temporary folder, and returns that folder.
    fn unpack(
        &self,
        archive: &File,
        budget: &mut RemainingUnpackLimits,
    ) -> Result<PathBuf, String> {
        let folder = self.new_folder()?;
        archive::unpack(&archive.origin, &folder, budget).map_err(|cause| {
            format!(
                "{} {cause}: ask for the archive again, or replace it with its unpacked files",
                archive.name()
            )
        })?;
        Ok(folder)
    }

    /// Finds the work for each exercise in `files`, and inside any archives among those files.
    pub fn find_works(
        &self,
        submission: &mut Submission,
        entry: &File,
        files: Vec<File>,
        budget: RemainingUnpackLimits,
    ) -> Result<(), String> {
        let opened = self.open_archives(&files, budget)?;
        submission.version.add(&opened.files);
        if opened.files.iter().all(|file| file.kind == FileKind::EmptyFolder)
            && opened.unreadable.is_empty()
        {
            submission.works.clear();
            return Ok(());
        }
        self.resolve(submission, entry, &opened.files);
        if files.iter().any(|file| file.kind == FileKind::Archive) {
            // An archive may be an older copy, or data that the program reads.
            // So the programs outside the archive are tried first, with the archive left packed.
            let beside = self.resolver.resolve(&files, SubmissionFolderLayout::default());
            for (work, mut beside) in submission.works.iter_mut().zip(beside) {
                if beside.candidates().iter().any(|it| it.is_named_as_the_work) {
                    beside.add_copy(work.clone(), |_| {});
                    *work = beside;
                }
            }
        }
        for folder in &opened.folders {
            self.add_committed_copy(submission, folder);
        }
        for work in &mut submission.works {
            for cause in &opened.unreadable {
                work.add_doubt(GradeHoldIfPointsLost {
                    hold: GradeHoldReason::Unreadable(cause.clone()),
                    is_weak: true,
                });
            }
        }
        if submission.works.iter().all(|work| matches!(work, StudentProgramSearchResult::Missing)) {
            let documents =
                opened.files.iter().filter(|it| it.kind == FileKind::Report).map(File::name);
            let documents = Some(list(documents)).filter(|names| !names.is_empty());
            submission.notes.extend(documents.map(|names| format!("has {names}, and no program")));
        }
        Ok(())
    }

    fn open_archives(
        &self,
        files: &[File],
        mut budget: RemainingUnpackLimits,
    ) -> Result<UnpackedSubmission, String> {
        let mut opened = UnpackedSubmission {
            files: files.to_vec(),
            unreadable: Vec::new(),
            folders: Vec::new(),
        };
        for _ in 0..MAX_NESTING {
            let archives = opened.files.extract_if(.., |file| file.kind == FileKind::Archive);
            for archive in archives.collect::<Vec<_>>() {
                let destination = archive.path.with_file_name(archive.student());
                let is_taken = opened.files.iter().any(|file| file.path.starts_with(&destination));
                let destination = if is_taken { &archive.path } else { &destination };
                let unpacked = self.unpack(&archive, &mut budget);
                match unpacked.and_then(|folder| Ok((File::list(&folder)?, folder))) {
                    Ok((contents, folder)) => {
                        for file in contents {
                            opened.files.push(File { path: destination.join(&file.path), ..file });
                        }
                        opened.folders.push(folder);
                    }
                    Err(cause) => opened.unreadable.push(cause),
                }
            }
        }
        if lms::is_whole_download(&opened.files) {
            return Err("the submission contains a whole class downloaded from an LMS: grade that download separately".into());
        }
        Ok(opened)
    }

    pub fn resolve(&self, submission: &mut Submission, entry: &File, files: &[File]) {
        let name = entry.name();
        let wrapping = SubmissionFolderLayout {
            is_lone_file: entry.kind != FileKind::Folder,
            folder_name: self.is_single.then_some(&name),
        };
        submission.works = self.resolver.resolve(files, wrapping);
        submission.matches_nothing = files.iter().any(|file| file.kind.is_program())
            && !submission.works.iter().any(StudentProgramSearchResult::is_started)
            && !self.resolver.has_other_work(files);
        let parsed = |path: &Path| -> Option<serde_json::Value> {
            serde_json::from_slice(crate::text::without_bom(&fs::read(path).ok()?)).ok()
        };
        submission.carries_other_course = (files.iter().filter(|file| file.name() == TESTS_FILE))
            .any(|file| parsed(&file.origin) != parsed(&self.course.root.join(TESTS_FILE)));
    }
}

/// Checks a student who has no files. Fails if the LMS says that the student submitted work.
fn check_nothing_is_expected(submission: &Submission) -> Result<(), String> {
    let facts = &submission.enrolment.lms;
    let lms = facts.system.map(|lms| lms.to_string()).unwrap_or_default();
    let folder = format!("in a folder called {}, beside the others", submission.student);
    match facts.status {
        Some(LmsSubmissionStatus::Submitted) => Err(format!(
            "{lms} says that the work was submitted, but the work is not here: download all submissions again, or put the work {folder}"
        )),
        Some(LmsSubmissionStatus::Reopened) => Err(format!(
            "the submission was reopened on {lms}, and the download has only the new, empty attempt: wait for that attempt, or save the earlier one {folder}"
        )),
        Some(LmsSubmissionStatus::Draft) | None => Ok(()),
    }
}

/// A submission's files, with each archive replaced by its contents.
struct UnpackedSubmission {
    files: Vec<File>,
    /// An error message for each archive that could not be unpacked, with the cause and what to do.
    unreadable: Vec<String>,
    /// The temporary folders that the readable archives were unpacked into.
    folders: Vec<PathBuf>,
}

/// Returns a placeholder for a folder called `name`.
/// It has no path on disk, so the caller supplies the list of its files separately.
pub fn placeholder_folder(name: &str) -> File {
    File {
        path: crate::text::file_name(name).into(),
        origin: PathBuf::new(),
        kind: FileKind::Folder,
    }
}
