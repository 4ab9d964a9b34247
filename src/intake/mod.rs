//! Folders and rosters, read into [`Submission`]s.

mod files;
mod lab;
mod locate;
mod own;
mod roster;
mod table;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

pub use files::{File, Kind, RESULTS_MARK};
use locate::Share;
pub use locate::{Sources, Work};
pub use own::{OwnWork, own_work};
pub use roster::{Adjust, Enrolment, Roster};

use crate::course::{Course, TESTS_FILE};
use crate::input::InputError;
use crate::text::{fold, list, natural_order};

const ROSTER_FILE: &str = "roster.csv";

/// What `grade` was pointed at.
#[derive(Debug)]
pub struct Class {
    /// The path is one student's work, not a folder of students.
    pub is_single: bool,
    pub submissions: Vec<Submission>,
    /// What the instructor should know about how the folder and rosters were read.
    pub notes: Vec<String>,
}

#[derive(Debug)]
pub struct Submission {
    pub student: String,
    pub enrolment: Enrolment,
    /// One for each exercise of the course, or none if nothing was handed in.
    pub works: Vec<Work>,
    pub notes: Vec<String>,
    /// It holds a program, but none that is named after an exercise.
    pub matches_nothing: bool,
    /// It carries a `TESTS.json` that is not the course's.
    pub carries_other_course: bool,
}

/// Reads `path` as a class or as a single submission.
pub fn read(path: &Path, course: &Course, rosters: &[PathBuf]) -> Result<Class, InputError> {
    let root = path.canonicalize().map_err(|cause| InputError::unreadable(path, cause))?;
    let mut not_work: HashSet<PathBuf> = course.own_paths().into_iter().collect();
    not_work.insert(course.root.clone());
    not_work.extend(rosters.iter().filter_map(|roster| roster.canonicalize().ok()));
    let entries = match root.is_dir() {
        true => {
            files::entries(&root, &not_work).map_err(|cause| InputError::unreadable(path, cause))?
        }
        false => Vec::new(),
    };
    let beside = entries.iter().find(|entry| fold(&entry.name()) == ROSTER_FILE);
    let mut roster = match (rosters, beside) {
        ([], Some(beside)) => Roster::read(&[path.join(&beside.path)], &course.scale)?,
        _ => Roster::read(rosters, &course.scale)?,
    };
    let has_roster = !rosters.is_empty() || beside.is_some();
    let is_the_lab =
        root == course.root && course.exercises.iter().any(|it| it.protected.is_some());
    let is_single = root.is_file()
        || (!has_roster && (is_the_lab || entries.iter().any(|e| is_work(e, course))));
    let reader = Reader { course, not_work, is_single };
    let mut notes = std::mem::take(&mut roster.notes);
    let mut submissions = Vec::new();
    if is_single {
        let programs = entries.iter().filter(|entry| matches!(entry.kind, Kind::Source(_)));
        if programs.clone().count() > 1 && !programs.clone().any(|entry| is_work(entry, course)) {
            notes.push(format!(
                "If {} is a class, add a roster.csv that lists its students.",
                path.display()
            ));
        }
        let entry = File::at(&root, root.file_name().unwrap_or_default().into());
        let enrolment = roster.take(&entry.student(), true).unwrap_or_default();
        submissions.push(reader.submission(entry.student(), enrolment, &[entry]));
    } else {
        let (students, strays) = by_student(entries, &roster, &root, course);
        if !strays.is_empty() {
            notes.push(format!("Not taken for a student's work: {}.", list(strays)));
        }
        submissions = reader.class(students, roster, has_roster);
    }
    if submissions.is_empty() {
        let help = "a class folder holds a folder, source file or executable for each student";
        return Err(InputError::new(path, "holds no submission", help));
    }
    Ok(Class { is_single, submissions, notes })
}

/// Whether a folder that directly holds `entry` is one student's work.
fn is_work(entry: &File, course: &Course) -> bool {
    let is_exercise =
        |name: String| course.exercises.iter().any(|it| fold(&it.name) == fold(&name));
    match entry.kind {
        Kind::BuildFile(_) => true,
        Kind::Folder => is_exercise(entry.name()) || entry.name() == "src",
        kind => kind.is_program() && (is_exercise(entry.stem()) || fold(&entry.stem()) == "main"),
    }
}

/// The entries of a class folder for each student, and the names of those that are nobody's.
fn by_student(
    entries: Vec<File>,
    roster: &Roster,
    root: &Path,
    course: &Course,
) -> (BTreeMap<String, Vec<File>>, Vec<String>) {
    let mut students: BTreeMap<String, Vec<File>> = BTreeMap::new();
    let mut strays = Vec::new();
    for entry in entries.into_iter().filter(|entry| fold(&entry.name()) != ROSTER_FILE) {
        // A link is followed, unless it would hand in the course or a classmate's work.
        let target = entry.origin.canonicalize().unwrap_or_default();
        let borrowed = target != entry.origin
            && (target.starts_with(root)
                || root.starts_with(&target)
                || target.starts_with(&course.root));
        let entry = File::at(&target, entry.path);
        let is_work = entry.kind == Kind::Folder || entry.kind.is_program();
        if !borrowed && (is_work || roster.has(&entry.student())) {
            students.entry(entry.student()).or_default().push(entry);
        } else {
            strays.push(entry.name());
        }
    }
    (students, strays)
}

struct Reader<'a> {
    course: &'a Course,
    not_work: HashSet<PathBuf>,
    is_single: bool,
}

impl Reader<'_> {
    fn class(
        &self,
        students: BTreeMap<String, Vec<File>>,
        mut roster: Roster,
        has_roster: bool,
    ) -> Vec<Submission> {
        // Exact spellings claim their rows first, so that `Ana` cannot take the row of `ana`.
        let exact: Vec<_> = students.keys().map(|student| roster.take(student, false)).collect();
        let mut submissions = Vec::new();
        for ((student, entries), exact) in students.into_iter().zip(exact) {
            let enrolment = exact.or_else(|| roster.take(&student, true));
            let unlisted = has_roster && enrolment.is_none();
            let student = enrolment.as_ref().map_or(student, |row| row.student.clone());
            let mut submission = self.submission(student, enrolment.unwrap_or_default(), &entries);
            submission.notes.extend(unlisted.then(|| "not on the roster".into()));
            submissions.push(submission);
        }
        submissions
            .extend(roster.into_rows().map(|row| self.submission(row.student.clone(), row, &[])));
        submissions.sort_by_cached_key(|submission| submission.student.clone());
        submissions.sort_by(|a, b| natural_order(&fold(&a.student), &fold(&b.student)));
        submissions
    }

    fn submission(&self, student: String, enrolment: Enrolment, entries: &[File]) -> Submission {
        let mut submission = Submission {
            student,
            enrolment,
            works: Vec::new(),
            notes: Vec::new(),
            matches_nothing: false,
            carries_other_course: false,
        };
        // ana.py counts before ana.pdf, and before the ana that was built from it.
        let best = entries.iter().map(File::rank).min();
        let (counted, passed_over): (Vec<&File>, Vec<&File>) =
            entries.iter().partition(|entry| Some(entry.rank()) == best);
        let listing = match counted[..] {
            [] => return submission,
            [entry] => files::list(entry, &self.not_work),
            _ => Err(format!(
                "{} are the same student's: keep one",
                list(counted.iter().map(|entry| entry.name()))
            )),
        };
        let everything = |work| vec![work; self.course.exercises.len()];
        match (listing, passed_over.into_iter().find(|entry| entry.kind == Kind::Archive)) {
            (Err(reason), _) => submission.works = everything(Work::Unclear(reason)),
            (Ok(files), Some(archive)) if !files.iter().any(|file| file.kind.is_program()) => {
                submission.works = everything(locate::packed(archive));
            }
            (Ok(files), _) if files.iter().all(|file| file.kind == Kind::EmptyFolder) => {}
            (Ok(files), archive) => {
                submission.notes.extend(archive.map(|archive| {
                    format!("{} was not read; {} was", archive.name(), counted[0].name())
                }));
                self.locate(&mut submission, counted[0], &files);
            }
        }
        submission
    }

    fn locate(&self, submission: &mut Submission, entry: &File, files: &[File]) {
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
