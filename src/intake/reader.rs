//! Reads one [`Submission`]: lists it, unpacks what it must and finds each exercise's work.

use std::cell::Cell;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::archive::{self, Allowance};
use super::assign::RawSubmission;
use super::{LmsStatus, OnTime, Submission, git, lms};
use crate::course::{Course, TESTS_FILE};
use crate::languages::{File, Kind};
use crate::listing::{self};
use crate::resolve::{Doubt, Hold, Resolver, Work, Wrapping};
use crate::text::list;

/// How many archives may lie one inside another.
const MAX_NESTING: usize = 3;

pub struct Reader<'a> {
    pub course: &'a Course,
    pub not_work: HashSet<PathBuf>,
    pub is_single: bool,
    pub at_deadline: Option<OnTime>,
    resolver: Resolver<'a>,
    /// Where archives and commits are unpacked.
    temporary: &'a Path,
    folders_made: Cell<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(course: &'a Course, temporary: &'a Path) -> Self {
        let not_work = course.own_paths().into_iter().chain([course.root.clone()]).collect();
        let folders_made = Cell::new(0);
        let resolver = Resolver::new(course);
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

    pub fn submission(&self, raw: &RawSubmission) -> Submission {
        let mut submission = Submission::new(raw.enrolment.clone());
        let read = if raw.is_upload {
            self.upload(&mut submission, raw)
        } else {
            self.entry(&mut submission, &raw.entries)
        };
        if let Err(reason) = read {
            submission.works = self.all_held(reason);
        }
        submission
    }

    /// The works of a submission that cannot be graded at all.
    pub fn all_held(&self, reason: String) -> Vec<Work> {
        vec![Work::Held(Hold::Unreadable(reason)); self.course.exercises.len()]
    }

    pub fn new_folder(&self) -> Result<PathBuf, String> {
        let number = self.folders_made.replace(self.folders_made.get() + 1);
        let folder = self.temporary.join(number.to_string());
        let unwritable = |cause| format!("the temporary folder cannot be written: {cause}");
        fs::create_dir(&folder).map(|()| folder).map_err(unwritable)
    }

    fn upload(&self, submission: &mut Submission, raw: &RawSubmission) -> Result<(), String> {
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
                "it is text or a link typed into the LMS: save the program in a folder called {}, beside the others",
                submission.student
            ));
        }
        self.find_works(submission, &as_folder(&submission.student), files, Allowance::STUDENT)?;
        if !raw.dropped_files.is_empty() {
            submission.works.resize(self.course.exercises.len(), Work::Missing);
            let hold = Hold::InEarlierAttempt { files: raw.dropped_files.clone() };
            for work in &mut submission.works {
                work.add_doubt(Doubt { hold: hold.clone(), is_weak: true });
            }
        }
        Ok(())
    }

    fn entry(&self, submission: &mut Submission, entries: &[File]) -> Result<(), String> {
        // ana.py counts before ana.pdf, and before the ana that was built from it.
        let best = entries.iter().map(File::rank).min();
        let (counted, passed_over): (Vec<&File>, Vec<&File>) =
            entries.iter().partition(|entry| Some(entry.rank()) == best);
        let mut entry = match counted[..] {
            [] => return check_nothing_is_expected(submission),
            [entry] => entry,
            _ => {
                let names = list(counted.iter().map(|entry| entry.name()));
                return Err(format!("{names} are the same student's: keep one"));
            }
        };
        if let Some((clone, folder)) = git::clone_in(entry)
            && let Some(repository) = git::Repository::open(&folder, self.new_folder()?)?
        {
            return self.commits(submission, &clone, &repository);
        }
        let mut files = listing::list(entry, &self.not_work)?;
        if let Some(archive) = passed_over.into_iter().find(|it| it.kind == Kind::Archive) {
            match files.iter().any(|file| file.kind.is_program()) {
                true => submission.notes.push(format!(
                    "{} was not read; {} was",
                    archive.name(),
                    entry.name()
                )),
                false => entry = archive,
            }
        }
        if entry.kind == Kind::Archive {
            let mut allowance = Allowance::STUDENT;
            let folder = self.unpack(entry, &mut allowance)?;
            files = File::list(&folder)?;
            self.find_works(submission, &as_folder(&entry.student()), files, allowance)?;
            self.add_committed_copy(submission, &folder);
            return Ok(());
        }
        self.find_works(submission, entry, files, Allowance::STUDENT)
    }

    /// Gives the folder that it was unpacked into.
    fn unpack(&self, archive: &File, allowance: &mut Allowance) -> Result<PathBuf, String> {
        let folder = self.new_folder()?;
        archive::unpack(&archive.origin, &folder, allowance).map_err(|cause| {
            format!("{} {cause}: ask for it again, or put its files in its place", archive.name())
        })?;
        Ok(folder)
    }

    /// Finds each exercise's work among `files`, and in the archives among them.
    pub fn find_works(
        &self,
        submission: &mut Submission,
        entry: &File,
        files: Vec<File>,
        allowance: Allowance,
    ) -> Result<(), String> {
        let opened = self.open_archives(&files, allowance)?;
        if opened.files.iter().all(|file| file.kind == Kind::EmptyFolder)
            && opened.unreadable.is_empty()
        {
            submission.works.clear();
            return Ok(());
        }
        self.resolve(submission, entry, &opened.files);
        if files.iter().any(|file| file.kind == Kind::Archive) {
            // An archive may be an older copy, or data that the program reads. So the work beside
            // it is tried first, with the archive left as it is.
            let beside = self.resolver.resolve(&files, Wrapping::default());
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
                work.add_doubt(Doubt { hold: Hold::Unreadable(cause.clone()), is_weak: true });
            }
        }
        if submission.works.iter().all(|work| matches!(work, Work::Missing)) {
            let documents =
                opened.files.iter().filter(|it| it.kind == Kind::Report).map(File::name);
            let documents = Some(list(documents)).filter(|names| !names.is_empty());
            submission.notes.extend(documents.map(|names| format!("has {names}, and no program")));
        }
        Ok(())
    }

    fn open_archives(&self, files: &[File], mut allowance: Allowance) -> Result<Opened, String> {
        let mut opened =
            Opened { files: files.to_vec(), unreadable: Vec::new(), folders: Vec::new() };
        for _ in 0..MAX_NESTING {
            let archives = opened.files.extract_if(.., |file| file.kind == Kind::Archive);
            for archive in archives.collect::<Vec<_>>() {
                let place = archive.path.with_file_name(archive.student());
                let is_taken = opened.files.iter().any(|file| file.path.starts_with(&place));
                let place = if is_taken { &archive.path } else { &place };
                let unpacked = self.unpack(&archive, &mut allowance);
                match unpacked.and_then(|folder| Ok((File::list(&folder)?, folder))) {
                    Ok((inside, folder)) => {
                        let inside = inside.into_iter();
                        opened
                            .files
                            .extend(inside.map(|it| File { path: place.join(&it.path), ..it }));
                        opened.folders.push(folder);
                    }
                    Err(cause) => opened.unreadable.push(cause),
                }
            }
        }
        if lms::is_whole_download(&opened.files) {
            return Err("it holds an LMS's whole download: grade that by itself".into());
        }
        Ok(opened)
    }

    pub fn resolve(&self, submission: &mut Submission, entry: &File, files: &[File]) {
        let name = entry.name();
        let wrapping = Wrapping {
            is_lone_file: entry.kind != Kind::Folder,
            folder_name: self.is_single.then_some(&name),
        };
        submission.works = self.resolver.resolve(files, wrapping);
        submission.matches_nothing = files.iter().any(|file| file.kind.is_program())
            && !submission.works.iter().any(Work::is_started)
            && !self.resolver.has_other_work(files);
        let parsed = |path: &Path| -> Option<serde_json::Value> {
            serde_json::from_slice(crate::text::without_bom(&fs::read(path).ok()?)).ok()
        };
        submission.carries_other_course = (files.iter().filter(|file| file.name() == TESTS_FILE))
            .any(|file| parsed(&file.origin) != parsed(&self.course.root.join(TESTS_FILE)));
    }
}

/// For a student without files. It fails if the LMS says that there should be some.
fn check_nothing_is_expected(submission: &Submission) -> Result<(), String> {
    let facts = &submission.enrolment.lms;
    let lms = facts.system.map(|lms| lms.to_string()).unwrap_or_default();
    let folder = format!("in a folder called {}, beside the others", submission.student);
    match facts.status {
        Some(LmsStatus::Submitted) => Err(format!(
            "{lms} says that it was submitted, but it is not here: download all submissions again, or put the work {folder}"
        )),
        Some(LmsStatus::Reopened) => Err(format!(
            "it was reopened on {lms}, and the download has only the new, empty attempt: wait for that attempt, or save the earlier one {folder}"
        )),
        Some(LmsStatus::Draft) | None => Ok(()),
    }
}

/// A submission's files, with the contents of its archives in place of the archives.
struct Opened {
    files: Vec<File>,
    /// For each archive that could not be opened, the cause and the next step.
    unreadable: Vec<String>,
    /// Where the others were unpacked.
    folders: Vec<PathBuf>,
}

/// Stands for a folder of this name, whose files are listed apart.
pub fn as_folder(name: &str) -> File {
    File { path: crate::text::file_name(name).into(), origin: PathBuf::new(), kind: Kind::Folder }
}
