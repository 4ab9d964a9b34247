//! Carries out `gradekit grade`, from reading the course to writing the results folder.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::SelectedCourseLocation;
use super::earlier::read_earlier;
use crate::course::{CommandLineCourseOverrides, Course, MissingExpectedOutputPolicy};
use crate::input::InputError;
use crate::intake::{self, ClassSubmissions, StudentSelection};
use crate::report::{self, GradingRunSummary};
use crate::results::{
    GradingInputsRecord, ManualGradingDecision, ResultsFolder, StudentFileNames, read_decisions,
};
use crate::run::{CacheSigningKey, CaseResultCache, Grader, ProgressCallback};
use crate::score::{is_on_time, outdated, outline_of, score_all, weights_of};
use crate::text::{count, one_line};

/// The options of one `gradekit grade` command.
pub struct GradeCommandOptions {
    /// The path to grade: a folder or archive of a class's submissions, or a single submission.
    pub path: PathBuf,
    pub course: Option<PathBuf>,
    pub out: PathBuf,
    pub rosters: Vec<PathBuf>,
    pub overrides: CommandLineCourseOverrides,
    pub part: StudentSelection,
    /// Whether each git repository is graded at its last commit before the deadline.
    pub at_deadline: bool,
    /// The results folders of the term's earlier assignments.
    pub earlier: Vec<PathBuf>,
    pub jobs: Option<NonZeroUsize>,
    /// Whether to ignore cached results and run every test case again.
    pub is_fresh: bool,
}

/// A grading run whose inputs have been read and checked. No student's program has run yet.
pub struct GradingRun {
    request: GradeCommandOptions,
    grader: Grader,
    choice: SelectedCourseLocation,
    course: Course,
    class: ClassSubmissions,
    earlier_results: usize,
    origin: GradingInputsRecord,
    store: ResultsFolder,
    decisions: Vec<ManualGradingDecision>,
}

impl GradingRun {
    pub fn open(mut grader: Grader, request: GradeCommandOptions) -> anyhow::Result<Self> {
        let GradeCommandOptions { path, out, rosters, .. } = &request;
        let choice = SelectedCourseLocation::new(request.course.clone(), &grader.host, None)?;
        choice.check_not_a_student_copy(path)?;
        let mut course = grader.open_course(
            choice.folder(),
            Some(path),
            MissingExpectedOutputPolicy::Required,
        )?;
        request.overrides.clone().apply(&mut course)?;
        let options = intake::SubmissionLoadingOptions {
            rosters: rosters.clone(),
            at_deadline: request.at_deadline.then_some(is_on_time),
            earlier: read_earlier(&request.earlier, &course, out)?,
            part: request.part.clone(),
        };
        let class = intake::read(path, &course, &options, &grader.host.workspace)?;
        choice.check_matches_submissions(&class, path, &course.title)?;

        let mut origin = GradingInputsRecord::new(&course, &class, path, rosters);
        if matches!(choice, SelectedCourseLocation::BuiltIn { .. }) {
            origin = origin.without_course_folder();
        }
        let store = open_store(out, &mut origin, &class, &request.part)?;
        let decisions = read_decisions(out)?;

        let secrets = [path, out].into_iter().chain(rosters).chain(&request.earlier);
        grader.configure_for_course(&course, secrets.cloned());
        grader.jobs = request.jobs.map_or(grader.jobs, NonZeroUsize::get);
        let earlier_results = options.earlier.len();
        Ok(Self {
            request,
            grader,
            choice,
            course,
            class,
            earlier_results,
            origin,
            store,
            decisions,
        })
    }

    /// Returns the line printed before grading starts, which names the submissions and the course.
    pub fn announcement(&self) -> String {
        let students = count(self.class.submissions.len(), "student");
        let read_as = match self.request.part {
            _ if self.class.is_single => "one submission".into(),
            StudentSelection::Everyone => format!("a class of {students}"),
            StudentSelection::Students(_) => format!("a class, for {students}"),
            StudentSelection::Shard(shard) => {
                format!("a class, for the {students} of shard {shard}")
            }
        };
        let (path, course) =
            (self.request.path.display(), self.choice.describe(&self.course.title));
        one_line(&format!("Grading {path} as {read_as}, with {course}"))
    }

    /// Runs the students' programs, scores them and writes the results folder. If `key` is `None`,
    /// test results are not cached.
    pub fn finish(
        mut self,
        key: Option<CacheSigningKey>,
        on_event: ProgressCallback,
    ) -> Result<GradingRunSummary, InputError> {
        let (request, class) = (&self.request, &self.class);
        let is_partial = matches!(request.part, StudentSelection::Students(_));
        let options = request.options_that_change_grades();
        let prepared = self.grader.prepare(self.course)?;
        let course = &prepared.course;
        if is_partial {
            self.store.check_can_regrade(&outline_of(course), &weights_of(course), &options)?;
        }
        let cache = CaseResultCache { store: &self.store, key, is_fresh: request.is_fresh };
        let mut results = self.grader.collect_evidence(&prepared, class, &cache, on_event)?;
        results.options = options;
        results.course.late.earlier_results = self.earlier_results;
        if let StudentSelection::Shard(shard) = request.part {
            results.shard = Some(prepared.stamp(class, shard));
        }

        let graded: HashSet<String> =
            results.submissions.iter().map(|submission| submission.student.clone()).collect();
        if is_partial {
            results = results.merged_with(self.store.previous.clone());
        }
        score_all(&mut results, &self.decisions);
        self.store.save_inputs_record(&self.origin)?;
        report::write_folder(&self.store, &results)?;

        let previous = self.store.previous.take();
        let outdated = previous.iter().flat_map(|stored| outdated(course, class, stored));
        Ok(GradingRunSummary {
            outdated: outdated.map(String::from).collect(),
            shown_in_full: (class.is_single || is_partial).then_some(graded),
            is_from_archive: request.path.is_file() && !class.is_single,
            ..GradingRunSummary::new(results, previous, &request.out)
        })
    }
}

impl GradeCommandOptions {
    /// Returns the command-line options that affect grades. They must be given again when a single
    /// student is regraded.
    fn options_that_change_grades(&self) -> Vec<String> {
        let name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        let CommandLineCourseOverrides { late, scoring, timezone, .. } = &self.overrides;
        let mut options: Vec<String> =
            self.rosters.iter().map(|roster| format!("--roster {}", name(roster))).collect();
        options.extend(late.as_ref().map(|late| format!("--late {late}")));
        options.extend(scoring.map(|scoring| format!("--score {scoring:?}").to_lowercase()));
        if let Some(zone) = timezone {
            options.push(format!("--timezone {}", zone.iana_name().unwrap_or_default()));
        }
        options.extend(self.at_deadline.then(|| "--at-deadline".into()));
        let mut earlier: Vec<String> =
            self.earlier.iter().map(|path| name(ResultsFolder::folder_named(path))).collect();
        earlier.sort();
        options.extend(earlier.iter().map(|folder| format!("--earlier {folder}")));
        options
    }
}

/// Opens and locks the results folder. Fails if writing there would overwrite inputs or unrelated
/// results.
fn open_store(
    out: &Path,
    origin: &mut GradingInputsRecord,
    class: &ClassSubmissions,
    part: &StudentSelection,
) -> Result<ResultsFolder, InputError> {
    origin.check_out_folder(out)?;
    if !class.is_single {
        origin.check_out_folder_in_class(out)?;
    }
    let mut store = ResultsFolder::open(out)?;
    store.check_before_grading(origin, class, part)?;
    if matches!(part, StudentSelection::Students(_)) {
        origin.include(&store.origin);
    }
    store.file_names = StudentFileNames::of(&origin.students);
    Ok(store)
}
