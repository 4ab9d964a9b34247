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
mod version;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use jiff::tz::TimeZone;

pub use self::assign::class_order;
use self::assign::{SubmissionFileListing, SubmissionsFolderEntries};
pub use self::free_days::{EarlierAssignment, StudentIdentity, StudentLateDayRecord};
pub use self::lms::{
    AssignmentColumnSelector, FormattedGradeSheetNumber, GradeUploadLayout, Lms, LmsGradeCellState,
};
pub use self::own::{StudentWorkFolder, own_work};
pub use self::part::{StudentSelection, StudentShardSelector, find_student};
use self::reader::SubmissionReader;
use self::roster::Roster;
pub use self::roster::{
    CsvRow, FreeLateDaysAlreadyUsed, LmsLateness, LmsSubmissionStatus, RosterEntry,
    RosterScoreAdjustment, RosterSheet,
};
use crate::course::{Course, DeadlinesAndLatePolicy};
use crate::digest::ContentHasher;
use crate::input::InputError;
use crate::languages::{File, FileKind};
use crate::listing;
use crate::resolve::StudentProgramSearchResult;
use crate::sandbox::{TempFolder, TempWorkspace};
use crate::text::normalize_name;

/// The suffix added to a program's name when the program is in a git working tree but is not
/// committed.
pub const NOT_COMMITTED: &str = " (not committed)";
const ROSTER_FILES: [&str; 2] = ["roster.csv", "roster.xlsx"];

/// The students and submissions found at the path that was given to the `grade` command.
#[derive(Debug, Default)]
pub struct ClassSubmissions {
    /// Whether the graded path is one student's work instead of a folder of students.
    pub is_single: bool,
    /// The submissions that this run grades.
    pub submissions: Vec<Submission>,
    /// The roster rows of the students that the `--student` option excludes from this run.
    pub left_out: Vec<RosterEntry>,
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
    _unpacked: Option<TempFolder>,
}

#[derive(Debug, Clone, Default)]
pub struct Submission {
    pub student: String,
    pub enrolment: RosterEntry,
    /// The id of the first member of this student's team, if that is another student.
    /// The team's work is run only once, under that member's id.
    pub shares_work_with: Option<String>,
    /// The work found for each exercise of the course.
    /// The list is empty if the student handed in nothing.
    pub works: Vec<StudentProgramSearchResult>,
    /// For a git repository: the id of the commit graded for each exercise, and the number of later
    /// commits.
    pub commits: Vec<Option<(String, usize)>>,
    pub is_timed_by_git: bool,
    pub version: version::SubmittedFileHashes,
    pub notes: Vec<String>,
    /// Whether the submission contains a program, but no program that matches an exercise.
    pub matches_nothing: bool,
    /// Whether the submission contains a `TESTS.json` that differs from the course's own.
    pub carries_other_course: bool,
}

impl Submission {
    fn new(enrolment: RosterEntry) -> Self {
        Self { student: enrolment.student.clone(), enrolment, ..Self::default() }
    }
}

/// A function that returns whether a student's submission time meets an exercise's deadline.
/// If it cannot tell, its error says which information is missing.
pub type MeetsDeadlineFn = fn(&DeadlinesAndLatePolicy, &str, &RosterEntry) -> Result<bool, String>;

#[derive(Debug, Default)]
pub struct SubmissionLoadingOptions {
    pub rosters: Vec<PathBuf>,
    /// When this deadline check is set, each git repository is graded at its last on-time commit.
    pub at_deadline: Option<MeetsDeadlineFn>,
    pub part: StudentSelection,
    /// The earlier assignments, on which students may have used free late days.
    pub earlier: Vec<EarlierAssignment>,
}

/// Reads the submissions at `path`, which holds either a whole class or one student's work.
pub fn read(
    path: &Path,
    course: &Course,
    options: &SubmissionLoadingOptions,
    workspace: &TempWorkspace,
) -> Result<ClassSubmissions, InputError> {
    if options.at_deadline.is_some() && course.deadlines.is_empty() && options.rosters.is_empty() {
        return Err(InputError::new(
            &course.root,
            "has no deadline",
            "add one in DATES.json, or leave out --at-deadline",
        ));
    }
    let graded_path = path.canonicalize().map_err(|cause| InputError::unreadable(path, cause))?;
    let graded_path = File::at(&graded_path, graded_path.file_name().unwrap_or_default().into());
    let unwritable =
        |cause: String| InputError::new(workspace.path(), cause, "set TMPDIR to another folder");
    let unpacked = workspace.folder().map_err(|cause| unwritable(cause.to_string()))?;
    let mut reader = SubmissionReader::new(course, unpacked.path());
    reader.at_deadline = options.at_deadline;
    reader.not_work.extend(options.rosters.iter().filter_map(|roster| roster.canonicalize().ok()));
    let mut roster = Roster::read(&options.rosters, course)?;

    let mut root = graded_path.origin.clone();
    if graded_path.kind == FileKind::Archive {
        root = reader.new_folder().map_err(unwritable)?;
        let mut budget = archive::RemainingUnpackLimits::CLASS;
        archive::unpack(&graded_path.origin, &root, &mut budget).map_err(|cause| {
            InputError::new(path, cause, "download it again, or unpack it and grade the folder")
        })?;
        root = skip_wrapper_folders(root, &reader, &roster);
    }
    let mut entries = if root.is_dir() {
        listing::entries(&root, &reader.not_work)
            .map_err(|cause| InputError::unreadable(path, cause))?
    } else {
        Vec::new()
    };

    // Use the roster in the class folder, unless `--roster` names one.
    let found_rosters =
        entries.extract_if(.., |entry| ROSTER_FILES.contains(&&*normalize_name(&entry.name())));
    let shown = if graded_path.kind == FileKind::Archive { &root } else { path };
    let found_rosters: Vec<PathBuf> = found_rosters.map(|entry| shown.join(entry.path)).collect();
    match &found_rosters[..] {
        _ if roster.was_given => {}
        [_, _, ..] => {
            return Err(InputError::new(path, "contains two rosters", "name one with --roster"));
        }
        _ => roster = Roster::read(&found_rosters, course)?,
    }

    // Decide whether the folder is a whole class or one student's work.
    let is_lab_checkout =
        root == course.root && course.exercises.iter().any(|it| it.protected.is_some());
    let classified = SubmissionsFolderEntries::classify(&entries, &roster, &root, course)?;
    let is_class = roster.was_given || !classified.download.hand_ins.is_empty();
    reader.is_single = root.is_file()
        || (!is_class
            && (is_lab_checkout || entries.iter().any(|it| marks_student_work(it, course))));

    // Collect the input paths, which no output file may overwrite.
    let mut inputs: Vec<PathBuf> = options
        .rosters
        .iter()
        .chain(&found_rosters)
        .filter_map(|it| it.canonicalize().ok())
        .collect();
    if root != graded_path.origin || root.is_file() {
        inputs.push(graded_path.origin.clone());
    } else if reader.is_single {
        // Protect only the student's programs from being overwritten.
        // Results and exports may be written to the same folder.
        let files = listing::list(&graded_path, &reader.not_work).unwrap_or_default().into_iter();
        inputs.extend(files.filter(|file| file.kind.is_program()).map(|file| file.origin));
    }

    // Decide which student owns each file or folder.
    let mut notes = std::mem::take(&mut roster.notes);
    let mut class = if reader.is_single {
        if may_be_a_class(&entries, &reader) {
            notes.push(format!(
                "If {} is a class, add a roster.csv that lists its students.",
                path.display()
            ));
        }
        let student = graded_path.student();
        let enrolment = roster.take(&student).unwrap_or_else(|| RosterEntry::of(&student));
        vec![SubmissionFileListing {
            enrolment,
            entries: vec![graded_path],
            ..SubmissionFileListing::default()
        }]
    } else {
        classified.check_naming(&roster, course, path)?;
        let (class, strays) = classified.assign(roster);
        notes.extend(strays);
        let entries = class.iter().flat_map(|raw| &raw.entries);
        let kept = entries.filter(|entry| !entry.origin.starts_with(unpacked.path()));
        inputs.extend(kept.map(|entry| entry.origin.clone()));
        class
    };
    if class.is_empty() {
        let help = "a class folder must contain a folder, archive, source file or executable for each student";
        return Err(InputError::new(path, "contains no submission", help));
    }
    let mut rows: Vec<&mut RosterEntry> = class.iter_mut().map(|raw| &mut raw.enrolment).collect();
    notes.extend(free_days::add_up(&options.earlier, &mut rows)?);

    let knows_times = class.iter().any(has_submission_time);
    let mut digest = ContentHasher::default();
    for raw in &class {
        digest.bytes(format!("{:?} {}", raw.enrolment, raw.entries.len()).as_bytes());
    }
    let students = class.iter().map(|raw| raw.enrolment.student.clone()).collect();

    // Read the files of only the students that this run grades.
    let zone = course.deadlines.timezone.clone().unwrap_or(TimeZone::UTC);
    let (teams, left_out) = options
        .part
        .select(teams::form_teams(class, &zone))
        .map_err(|(cause, help)| InputError::new(path, cause, help))?;
    let mut submissions: Vec<Submission> =
        teams.into_iter().flat_map(|team| reader.read_team(team, &zone)).collect();
    submissions.sort_by(|a, b| class_order(&a.student, &b.student));
    if !reader.is_single && matches!(options.part, StudentSelection::Everyone) {
        notes.extend(note_if_one_level_up(&submissions));
    }
    Ok(ClassSubmissions {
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

/// Returns whether a folder that was taken for one student's work may be a whole class. The signs
/// are several programs with no exercise's name, or more than two subfolders that hold work.
fn may_be_a_class(entries: &[File], reader: &SubmissionReader) -> bool {
    let course = reader.course;
    let programs: Vec<&File> =
        entries.iter().filter(|entry| matches!(entry.kind, FileKind::Source(_))).collect();
    if programs.len() > 1 && !programs.iter().any(|entry| marks_student_work(entry, course)) {
        return true;
    }
    let holds_work = |entry: &&File| {
        let inside = listing::entries(&entry.origin, &reader.not_work).unwrap_or_default();
        !marks_student_work(entry, course)
            && inside.iter().any(|file| marks_student_work(file, course))
    };
    let folders = entries.iter().filter(|entry| entry.kind == FileKind::Folder);
    folders.filter(holds_work).count() > 2
}

/// Returns a warning if every submission has programs in several subfolders. The subfolders may be
/// the real students, and the instructor may have named the folder one level too high.
fn note_if_one_level_up(submissions: &[Submission]) -> Option<String> {
    let is_in_several_folders = |work: &StudentProgramSearchResult| {
        let folders = work.candidates().iter().filter_map(|it| it.name.rsplit_once('/'));
        folders.map(|(folder, _)| folder).collect::<HashSet<_>>().len() > 1
    };
    let first = submissions.first()?;
    submissions.iter().all(|it| it.works.iter().any(is_in_several_folders)).then(|| {
        format!(
            "Each student here has programs in several folders. If the real students are inside {}, grade the folder that contains them.",
            first.student
        )
    })
}

/// Returns whether the roster, the LMS or a git history says when this work was handed in.
fn has_submission_time(raw: &SubmissionFileListing) -> bool {
    raw.enrolment.submitted.is_some()
        || raw.enrolment.is_marked_late().is_some()
        || !raw.is_upload && raw.entries.iter().any(|entry| git::find_clone(entry).is_some())
}

/// Descends through the folders that only wrap an archive's contents, and returns the innermost
/// one.
fn skip_wrapper_folders(mut root: PathBuf, reader: &SubmissionReader, roster: &Roster) -> PathBuf {
    while let Ok(entries) = listing::entries(&root, &HashSet::new())
        && let [only] = &entries[..]
        && only.kind == FileKind::Folder
        && !(marks_student_work(only, reader.course)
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
fn marks_student_work(entry: &File, course: &Course) -> bool {
    let is_exercise = |name: String| {
        course.exercises.iter().any(|it| normalize_name(&it.name) == normalize_name(&name))
    };
    match entry.kind {
        FileKind::BuildFile(_) => true,
        FileKind::Folder => is_exercise(entry.name()) || entry.name() == "src",
        kind => {
            kind.is_program()
                && (is_exercise(entry.stem()) || normalize_name(&entry.stem()) == "main")
        }
    }
}
