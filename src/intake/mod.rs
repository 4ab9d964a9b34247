//! Reads students' folders, archives and git repositories, and the class's rosters, into
//! [`Submission`]s.

mod archive;
mod assign;
mod commits;
mod free_days;
mod git;
mod lms;
mod near_misses;
mod own;
mod part;
mod reader;
mod roster;
mod teams;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use jiff::tz::TimeZone;

pub use self::assign::class_order;
use self::assign::{Entries, RawSubmission};
pub use self::free_days::{EarlierAssignment, EarlierStudent, Identity};
pub use self::lms::{GradeCell, Lms, Number, UploadForm, WantedColumn};
pub use self::own::{OwnWork, own_work};
pub use self::part::{Part, Shard, find_student};
use self::reader::Reader;
use self::roster::Roster;
pub use self::roster::{Adjust, Enrolment, FreeDaysSpent, LmsLateness, LmsStatus, Row, Sheet};
use crate::course::{Course, Deadlines};
use crate::digest::Digest;
use crate::input::InputError;
use crate::languages::{File, Kind};
use crate::listing;
use crate::resolve::Work;
use crate::sandbox::{Folder, Workspace};
use crate::text::normalize_name;

/// The suffix added to a program's name when the program is in a git working tree but is not
/// committed.
pub const NOT_COMMITTED: &str = " (not committed)";
const ROSTER_FILES: [&str; 2] = ["roster.csv", "roster.xlsx"];

/// The students and submissions found at the path that was given to the `grade` command.
#[derive(Debug, Default)]
pub struct Class {
    /// Whether the graded path is one student's work instead of a folder of students.
    pub is_single: bool,
    /// The submissions that this run grades.
    pub submissions: Vec<Submission>,
    /// The roster rows of the students that the `--student` option excludes from this run.
    pub left_out: Vec<Enrolment>,
    /// Notes that tell the instructor how the class folder and the rosters were read.
    pub notes: Vec<String>,
    /// Whether a submission time or a late/on-time flag is known for at least one student in the
    /// class.
    pub knows_times: bool,
    /// A hash of the whole class's roster rows.
    /// Every shard of a split grading run gets the same hash.
    pub digest: String,
    /// The id of every student in the class, including the students that this run does not grade.
    pub students: Vec<String>,
    /// The paths of the students' work and of the rosters. gradekit must never overwrite these
    /// paths.
    pub inputs: Vec<PathBuf>,
    _unpacked: Option<Folder>,
}

#[derive(Debug, Clone, Default)]
pub struct Submission {
    pub student: String,
    pub enrolment: Enrolment,
    /// The id of the first member of this student's team, if that is another student.
    /// The team's work is run only once, under that member's id.
    pub shares_work_with: Option<String>,
    /// The work found for each exercise of the course.
    /// The list is empty if the student handed in nothing.
    pub works: Vec<Work>,
    /// For a git repository: the id of the commit graded for each exercise, and the number of later
    /// commits.
    pub commits: Vec<Option<(String, usize)>>,
    pub is_timed_by_git: bool,
    pub notes: Vec<String>,
    /// Whether the submission contains a program, but no program that matches an exercise.
    pub matches_nothing: bool,
    /// Whether the submission contains a `TESTS.json` that differs from the course's own.
    pub carries_other_course: bool,
}

impl Submission {
    fn new(enrolment: Enrolment) -> Self {
        Self { student: enrolment.student.clone(), enrolment, ..Self::default() }
    }
}

/// A function that returns whether a student's submission time meets an exercise's deadline.
/// If it cannot tell, its error says which information is missing.
pub type OnTime = fn(&Deadlines, &str, &Enrolment) -> Result<bool, String>;

#[derive(Debug, Default)]
pub struct Options {
    pub rosters: Vec<PathBuf>,
    /// When this deadline check is set, each git repository is graded at its last on-time commit.
    pub at_deadline: Option<OnTime>,
    pub part: Part,
    /// The earlier assignments, on which students may have used free late days.
    pub earlier: Vec<EarlierAssignment>,
}

/// Reads the submissions at `path`, which holds either a whole class or one student's work.
pub fn read(
    path: &Path,
    course: &Course,
    options: &Options,
    workspace: &Workspace,
) -> Result<Class, InputError> {
    if options.at_deadline.is_some() && course.deadlines.is_empty() && options.rosters.is_empty() {
        return Err(InputError::new(
            &course.root,
            "has no deadline",
            "add one in DATES.json, or leave out --at-deadline",
        ));
    }
    let whole = path.canonicalize().map_err(|cause| InputError::unreadable(path, cause))?;
    let whole = File::at(&whole, whole.file_name().unwrap_or_default().into());
    let unwritable =
        |cause: String| InputError::new(workspace.path(), cause, "set TMPDIR to another folder");
    let unpacked = workspace.folder().map_err(|cause| unwritable(cause.to_string()))?;
    let mut reader = Reader::new(course, unpacked.path());
    reader.at_deadline = options.at_deadline;
    reader.not_work.extend(options.rosters.iter().filter_map(|roster| roster.canonicalize().ok()));
    let mut roster = Roster::read(&options.rosters, course)?;

    let mut root = whole.origin.clone();
    if whole.kind == Kind::Archive {
        root = reader.new_folder().map_err(unwritable)?;
        let mut allowance = archive::Allowance::CLASS;
        archive::unpack(&whole.origin, &root, &mut allowance).map_err(|cause| {
            InputError::new(path, cause, "download it again, or unpack it and grade the folder")
        })?;
        root = unwrapped(root, &reader, &roster);
    }
    let mut entries = match root.is_dir() {
        true => listing::entries(&root, &reader.not_work)
            .map_err(|cause| InputError::unreadable(path, cause))?,
        false => Vec::new(),
    };
    let beside =
        entries.extract_if(.., |entry| ROSTER_FILES.contains(&&*normalize_name(&entry.name())));
    let shown = if whole.kind == Kind::Archive { &root } else { path };
    let beside: Vec<PathBuf> = beside.map(|entry| shown.join(entry.path)).collect();
    match &beside[..] {
        _ if roster.was_given => {}
        [_, _, ..] => {
            return Err(InputError::new(path, "holds two rosters", "name one with --roster"));
        }
        _ => roster = Roster::read(&beside, course)?,
    }
    let is_the_lab =
        root == course.root && course.exercises.iter().any(|it| it.protected.is_some());
    let sorted = Entries::sort(&entries, &roster, &root, course)?;
    let is_class = roster.was_given || !sorted.download.hand_ins.is_empty();
    reader.is_single = root.is_file()
        || (!is_class && (is_the_lab || entries.iter().any(|it| is_work(it, course))));

    let mut inputs: Vec<PathBuf> =
        options.rosters.iter().chain(&beside).filter_map(|it| it.canonicalize().ok()).collect();
    if root != whole.origin || root.is_file() {
        inputs.push(whole.origin.clone());
    } else if reader.is_single {
        // Protect only the student's programs from being overwritten.
        // Results and exports may be written to the same folder.
        let files = listing::list(&whole, &reader.not_work).unwrap_or_default().into_iter();
        inputs.extend(files.filter(|file| file.kind.is_program()).map(|file| file.origin));
    }

    let mut notes = std::mem::take(&mut roster.notes);
    let mut class = if reader.is_single {
        let mut programs = entries.iter().filter(|entry| matches!(entry.kind, Kind::Source(_)));
        let holds_work = |entry: &&File| {
            let inside = listing::entries(&entry.origin, &reader.not_work).unwrap_or_default();
            !is_work(entry, course) && inside.iter().any(|it| is_work(it, course))
        };
        let folders = entries.iter().filter(|entry| entry.kind == Kind::Folder);
        if programs.clone().count() > 1 && !programs.any(|entry| is_work(entry, course))
            || folders.filter(holds_work).count() > 2
        {
            notes.push(format!(
                "If {} is a class, add a roster.csv that lists its students.",
                path.display()
            ));
        }
        let student = whole.student();
        let enrolment = roster.take(&student).unwrap_or_else(|| Enrolment::of(&student));
        vec![RawSubmission { enrolment, entries: vec![whole], ..RawSubmission::default() }]
    } else {
        sorted.check_naming(&roster, course, path)?;
        let (class, strays) = sorted.assign(roster);
        notes.extend(strays);
        let entries = class.iter().flat_map(|raw| &raw.entries);
        let kept = entries.filter(|entry| !entry.origin.starts_with(unpacked.path()));
        inputs.extend(kept.map(|entry| entry.origin.clone()));
        class
    };
    if class.is_empty() {
        let help = "a class holds a folder, archive, source file or executable for each student";
        return Err(InputError::new(path, "holds no submission", help));
    }
    let mut rows: Vec<&mut Enrolment> = class.iter_mut().map(|raw| &mut raw.enrolment).collect();
    notes.extend(free_days::add_up(&options.earlier, &mut rows)?);

    let knows_times = class.iter().any(tells_a_time);
    let mut digest = Digest::default();
    for raw in &class {
        digest.bytes(format!("{:?} {}", raw.enrolment, raw.entries.len()).as_bytes());
    }
    let students = class.iter().map(|raw| raw.enrolment.student.clone()).collect();
    let zone = course.deadlines.timezone.clone().unwrap_or(TimeZone::UTC);
    let (teams, left_out) = options
        .part
        .select(teams::form_teams(class, &zone))
        .map_err(|(cause, help)| InputError::new(path, cause, help))?;
    let mut submissions: Vec<Submission> =
        teams.into_iter().flat_map(|team| reader.team(team, &zone)).collect();
    submissions.sort_by(|a, b| class_order(&a.student, &b.student));
    if !reader.is_single && matches!(options.part, Part::Everyone) {
        notes.extend(note_if_one_level_up(&submissions));
    }
    Ok(Class {
        is_single: reader.is_single,
        submissions,
        left_out: left_out.into_iter().flatten().map(|raw| raw.enrolment).collect(),
        notes,
        knows_times,
        digest: digest.value(&options.at_deadline.is_some()).finish(),
        students,
        inputs,
        _unpacked: Some(unpacked),
    })
}

/// Returns a warning if every submission has programs in several subfolders. The subfolders may be
/// the real students, and the instructor may have named the folder one level too high.
fn note_if_one_level_up(submissions: &[Submission]) -> Option<String> {
    let is_in_several_folders = |work: &Work| {
        let folders = work.candidates().iter().filter_map(|it| it.name.rsplit_once('/'));
        folders.map(|(folder, _)| folder).collect::<HashSet<_>>().len() > 1
    };
    let first = submissions.first()?;
    submissions.iter().all(|it| it.works.iter().any(is_in_several_folders)).then(|| {
        format!(
            "Each student here has programs in several folders. If the real students are inside {}, grade the folder that holds them.",
            first.student
        )
    })
}

/// Returns whether the roster, the LMS or a git history says when this work was handed in.
fn tells_a_time(raw: &RawSubmission) -> bool {
    raw.enrolment.submitted.is_some()
        || raw.enrolment.is_marked_late().is_some()
        || !raw.is_upload && raw.entries.iter().any(|entry| git::clone_in(entry).is_some())
}

/// Descends through the folders that only wrap an archive's contents, and returns the innermost
/// one.
fn unwrapped(mut root: PathBuf, reader: &Reader, roster: &Roster) -> PathBuf {
    while let Ok(entries) = listing::entries(&root, &HashSet::new())
        && let [only] = &entries[..]
        && only.kind == Kind::Folder
        && !(is_work(only, reader.course)
            || roster.has(&only.name())
            || !roster.team_members(&only.name()).is_empty()
            || lms::is_an_upload(&only.name()))
    {
        root.push(&only.path);
    }
    root
}

/// Returns whether `entry` marks its parent folder as one student's work.
/// Examples are a Makefile, `src/`, `main.py` and a program named after an exercise.
fn is_work(entry: &File, course: &Course) -> bool {
    let is_exercise = |name: String| {
        course.exercises.iter().any(|it| normalize_name(&it.name) == normalize_name(&name))
    };
    match entry.kind {
        Kind::BuildFile(_) => true,
        Kind::Folder => is_exercise(entry.name()) || entry.name() == "src",
        kind => {
            kind.is_program()
                && (is_exercise(entry.stem()) || normalize_name(&entry.stem()) == "main")
        }
    }
}
