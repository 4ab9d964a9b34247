//! Reads one [`Submission`]: lists it, unpacks what it must and finds each exercise's work.

use std::cell::Cell;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::archive::{self, Allowance};
use super::files::{self, File, Kind};
use super::locate::{self, Share, Work};
use super::share_out::Unread;
use super::{MoodleStatus, OnTime, Submission, git, lms, unclaimed};
use crate::course::{Course, TESTS_FILE};
use crate::text::{fold, list};

/// How many archives may lie one inside another.
pub const MAX_NESTING: usize = 3;

pub struct Reader<'a> {
    pub course: &'a Course,
    pub not_work: HashSet<PathBuf>,
    pub is_single: bool,
    pub at_deadline: Option<OnTime>,
    /// Where archives and commits are unpacked.
    temporary: &'a Path,
    folders_made: Cell<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(course: &'a Course, temporary: &'a Path) -> Self {
        let not_work = course.own_paths().into_iter().chain([course.root.clone()]).collect();
        let folders_made = Cell::new(0);
        Self { course, not_work, is_single: true, at_deadline: None, temporary, folders_made }
    }

    pub fn submission(&self, unread: Unread) -> Submission {
        let mut submission = Submission::new(unread.enrolment.clone());
        submission.notes.clone_from(&unread.notes);
        let read = match unread.is_upload {
            true => self.upload(&mut submission, unread),
            false => self.entry(&mut submission, &unread.entries),
        };
        if let Err(reason) = read {
            submission.works = vec![Work::Unclear(reason); self.course.exercises.len()];
        }
        submission
    }

    pub fn new_folder(&self) -> Result<PathBuf, String> {
        let number = self.folders_made.replace(self.folders_made.get() + 1);
        let folder = self.temporary.join(number.to_string());
        let unwritable = |cause| format!("the temporary folder cannot be written: {cause}");
        fs::create_dir(&folder).map(|()| folder).map_err(unwritable)
    }

    fn upload(&self, submission: &mut Submission, mut unread: Unread) -> Result<(), String> {
        if unread.enrolment.is_marked_late.is_some() {
            lms::restore_names(&mut unread.entries, self.course)?;
        }
        let lists = unread.entries.iter().map(|entry| files::list(entry, &self.not_work));
        let files = lists.collect::<Result<Vec<_>, _>>()?.concat();
        let mut seen = HashSet::new();
        if let Some(twice) = files.iter().find(|file| !seen.insert(&file.path)) {
            return Err(format!("{} was uploaded twice: keep one", twice.path.display()));
        }
        if unread.has_typed_text && !files.iter().any(|file| file.kind.is_program()) {
            return Err(format!(
                "it is text or a link typed into the LMS: save the program in a folder called {}, beside the others",
                submission.student
            ));
        }
        self.find_works(submission, &as_folder(&submission.student), files, Allowance::STUDENT)
    }

    fn entry(&self, submission: &mut Submission, entries: &[File]) -> Result<(), String> {
        // ana.py counts before ana.pdf, and before the ana that was built from it.
        let best = entries.iter().map(File::rank).min();
        let (counted, passed_over): (Vec<&File>, Vec<&File>) =
            entries.iter().partition(|entry| Some(entry.rank()) == best);
        let mut entry = match counted[..] {
            [] if submission.enrolment.moodle_status == Some(MoodleStatus::Submitted) => {
                return Err("Moodle says that it was submitted, but it is not here: download all submissions again".into());
            }
            [] => return Ok(()),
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
        let mut files = files::list(entry, &self.not_work)?;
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
        let mut allowance = Allowance::STUDENT;
        if entry.kind == Kind::Archive {
            files = self.unpack(entry, &mut allowance)?;
            return self.find_works(submission, &as_folder(&entry.student()), files, allowance);
        }
        self.find_works(submission, entry, files, allowance)
    }

    fn unpack(&self, archive: &File, allowance: &mut Allowance) -> Result<Vec<File>, String> {
        let folder = self.new_folder()?;
        archive::unpack(&archive.origin, &folder, allowance).map_err(|cause| {
            format!("{} {cause}: ask for it again, or put its files in its place", archive.name())
        })?;
        File::list(&folder)
    }

    /// An archive is opened only for work that is not beside it, since it is often an older copy.
    pub fn find_works(
        &self,
        submission: &mut Submission,
        entry: &File,
        mut files: Vec<File>,
        mut allowance: Allowance,
    ) -> Result<(), String> {
        let is_archive = |file: &File| file.kind == Kind::Archive;
        let mut settled: Vec<Option<Work>> = vec![None; self.course.exercises.len()];
        for nesting in 0.. {
            if files.iter().all(|file| file.kind == Kind::EmptyFolder) {
                submission.works.clear();
                return Ok(());
            }
            if lms::is_download(&files) {
                return Err("it holds an LMS's whole download: grade that by itself".into());
            }
            self.locate(submission, entry, &files);
            // A stray script beside the archive is not the work.
            let has_sources =
                files.iter().any(|file| {
                    file.rank() == 0
                        && (super::is_work(file, self.course)
                            || self.course.exercises.iter().any(|it| {
                                it.protected.is_some() || locate::is_named_after(file, it)
                            }))
                });
            let is_last = nesting == MAX_NESTING || !files.iter().any(is_archive);
            for (settled, work) in settled.iter_mut().zip(&submission.works) {
                if settled.is_none() && (is_last || has_sources && matches!(work, Work::Found(_))) {
                    *settled = Some(work.clone());
                }
            }
            if settled.iter().all(Option::is_some) {
                let unopened = files.iter().filter(|file| !is_last && is_archive(file));
                let note =
                    |file: &File| format!("{} was not opened: the work is beside it", file.name());
                submission.notes.extend(unopened.take(1).map(note));
                break;
            }
            for archive in files.extract_if(.., |file| is_archive(file)).collect::<Vec<_>>() {
                let folder = archive.path.with_file_name(archive.student());
                let is_taken = files.iter().any(|file| file.path.starts_with(&folder));
                let folder = if is_taken { &archive.path } else { &folder };
                let inside = self.unpack(&archive, &mut allowance)?.into_iter();
                files.extend(inside.map(|file| File { path: folder.join(&file.path), ..file }));
            }
        }
        submission.works = settled.into_iter().flatten().collect();
        if submission.works.iter().all(|work| matches!(work, Work::Missing)) {
            let documents = files.iter().filter(|file| file.kind == Kind::Report).map(File::name);
            let documents = Some(list(documents)).filter(|names| !names.is_empty());
            submission.notes.extend(documents.map(|names| format!("has {names}, and no program")));
        }
        unclaimed::doubt_missing(&mut submission.works, &files, self.course);
        Ok(())
    }

    pub fn locate(&self, submission: &mut Submission, entry: &File, files: &[File]) {
        let Course { exercises, set_aside, .. } = self.course;
        let for_another =
            files.iter().any(|file| set_aside.iter().any(|it| locate::is_named_after(file, it)));
        let share = |name: &str| match (exercises.len(), set_aside.len()) {
            (1, 0) => Share::All,
            _ if self.is_single && fold(&entry.name()) == fold(name) => Share::All,
            (1, _) if !for_another => Share::NamedOrAll,
            _ => Share::Named,
        };
        submission.works =
            exercises.iter().map(|it| locate::work(entry, files, it, share(&it.name))).collect();
        submission.matches_nothing = false;
        let programs: Vec<String> =
            files.iter().filter(|file| file.kind.is_program()).take(3).map(File::name).collect();
        if !for_another
            && !programs.is_empty()
            && submission.works.iter().all(|work| matches!(work, Work::Missing))
        {
            let (names, programs) =
                (list(exercises.iter().map(|exercise| &exercise.name)), list(programs));
            submission.works.fill(Work::Unclear(match exercises.len() {
                1 => format!("it holds {programs}, and none of the lab's own files: rename the work"),
                _ => format!("nothing is named after an exercise ({names}); it holds {programs}: rename the work, or grade with --exercise"),
            }));
            submission.matches_nothing = true;
        }
        let parsed = |path: &Path| -> Option<serde_json::Value> {
            serde_json::from_slice(crate::text::without_bom(&fs::read(path).ok()?)).ok()
        };
        submission.carries_other_course = (files.iter().filter(|file| file.name() == TESTS_FILE))
            .any(|file| parsed(&file.origin) != parsed(&self.course.root.join(TESTS_FILE)));
    }
}

/// Stands for a folder of this name, whose files are listed apart.
fn as_folder(name: &str) -> File {
    File { path: crate::text::file_name(name).into(), origin: PathBuf::new(), kind: Kind::Folder }
}
