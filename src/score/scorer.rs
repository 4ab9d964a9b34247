//! Verdicts, weighted into exact scores that are rounded once.

use num_traits::Zero;

use super::diagnosis;
use super::lateness::{self, Lateness};
use crate::course::{Course, Fingerprints, Test};
use crate::exact::{Exact, round, whole};
use crate::intake::{Adjust, Enrolment, FreeDaysSpent, Submission};
use crate::judge::Verdict;
use crate::resolve::Hold;
use crate::results::*;
use crate::run::CaseRecord;
use crate::run::doubts;
use crate::run::record::{ExerciseRecord, share_of};
use crate::text::list;

pub struct Scorer<'a> {
    course: &'a Course,
    /// The points of each exercise, and of each of its tests.
    points: Vec<(Exact, Vec<Exact>)>,
    knows_times: bool,
    /// Whether a doubt keeps a student from being graded. In `check` it does not.
    pub heeds_doubts: bool,
    mistakes: Fingerprints,
}

/// An exercise's result, with the exact figures behind it.
struct Scored {
    result: ExerciseResult,
    earned: Option<Exact>,
    lateness: Lateness,
    was_run: bool,
    doubts: Vec<String>,
}

impl<'a> Scorer<'a> {
    pub fn new(course: &'a Course, knows_times: bool) -> Self {
        let points = course.exercises.iter().map(|exercise| {
            let points = course.points_of(exercise);
            let required = exercise.required_weight();
            let tests =
                exercise.tests.iter().map(|test| &points * &test.weight / &required).collect();
            (points, tests)
        });
        Self {
            course,
            points: points.collect(),
            knows_times,
            heeds_doubts: true,
            mistakes: Fingerprints::read(course),
        }
    }

    pub fn outline(&self) -> CourseOutline {
        let shown = |points: &Exact| round(points, points);
        let exercises =
            self.course.exercises.iter().zip(&self.points).map(|(exercise, (points, tests))| {
                let tests = exercise.tests.iter().zip(tests).map(|(test, points)| TestOutline {
                    name: test.name.clone(),
                    points: shown(points),
                    bonus: test.bonus,
                    hidden: test.hidden,
                    hint: test.hint.clone(),
                });
                ExerciseOutline {
                    name: exercise.name.clone(),
                    points: shown(points),
                    hidden_points: shown(
                        &(points * &exercise.hidden_weight / exercise.required_weight()),
                    ),
                    is_graded_on_other_inputs: exercise.is_graded_on_other_inputs,
                    tests: tests.collect(),
                }
            });
        let late = &self.course.deadlines.late;
        CourseOutline {
            title: self.course.title.clone(),
            scale: shown(&self.course.scale),
            has_late_policy: late.percent_per_day.is_some() || late.cutoff.is_some(),
            late: LateOutline {
                timezone: self
                    .course
                    .deadlines
                    .timezone
                    .as_ref()
                    .and_then(|it| Some(it.iana_name()?.into())),
                grace: (!late.grace.is_zero()).then(|| format!("{:#}", late.grace)),
                percent_per_day: late.percent_per_day.as_ref().map(shown),
                cutoff: late.cutoff.map(|cutoff| format!("{cutoff:#}")),
                free_days: (late.free_days > 0).then_some(late.free_days),
                earlier_results: 0,
            },
            exercises: exercises.collect(),
        }
    }

    /// What the instructor should know if there are deadlines that cannot be applied.
    pub fn note(&self) -> Option<String> {
        let note = "Deadlines were not applied: no submission time is known. A roster's `submitted` column gives them.";
        (!self.knows_times && !self.course.deadlines.is_empty()).then(|| note.into())
    }

    /// `records` has one for each exercise, or none.
    pub fn score(&self, submission: &Submission, records: Vec<ExerciseRecord>) -> SubmissionResult {
        let (row, scale) = (&submission.enrolment, &self.course.scale);
        let mut warnings = warnings(submission, &records, self.course);
        let scored: Vec<Scored> = records
            .into_iter()
            .enumerate()
            .map(|(place, record)| self.exercise(submission, place, record))
            .collect();
        let mut problems = problems(&scored, self.course);
        if let Some(due) = &row.due
            && scored.iter().any(|it| it.lateness.is_extension_early)
            && !scored.iter().any(|it| it.lateness.is_extended)
        {
            warnings.push(format!(
                "has an extension to {due}, which is before the deadline and changes nothing"
            ));
        }
        for warning in scored.iter().filter_map(|it| it.lateness.warning.as_ref()) {
            if !warnings.contains(warning) {
                warnings.push(warning.clone());
            }
        }
        if row.is_marked_late() == Some(true) && row.submitted.is_none() && problems.is_empty() {
            warnings.push("Canvas marks it late, by a time that it does not give".into());
        }
        let earned: Option<Exact> = scored.iter().map(|it| it.earned.clone()).sum();
        let raw =
            earned.clone().filter(|_| !scored.is_empty()).map(|earned| earned.min(scale.clone()));
        let on_time =
            raw.clone().filter(|_| problems.is_empty()).zip(earned).map(|(raw, earned)| {
                // In proportion, so that a bonus past the scale cannot pay for lateness.
                let kept: Exact = scored
                    .iter()
                    .filter_map(|it| Some(it.earned.as_ref()? * &it.lateness.kept))
                    .sum();
                if earned.is_zero() { raw } else { raw * kept / earned }
            });
        let mut adjust_applied = None;
        let score = match (&row.adjust, on_time) {
            (Some(Adjust::To(points)), _) => Some(points.clone()),
            (Some(Adjust::By(points)), Some(before)) => {
                let after = (&before + points).clamp(whole(0), scale.clone());
                let applied = &after - before;
                adjust_applied = (applied != *points).then(|| round(&applied, scale));
                Some(after)
            }
            (_, on_time) => on_time,
        };
        let is_set = matches!(row.adjust, Some(Adjust::To(_)));
        if let Some(score) = score.as_ref().filter(|_| self.heeds_doubts && !is_set) {
            problems.extend(scored.iter().flat_map(|it| it.doubts.clone()));
            problems.dedup();
            warnings.extend((!problems.is_empty()).then(|| {
                format!(
                    "in doubt; to let the score stand, put `set to {}` under `adjust` on a roster",
                    round(score, scale)
                )
            }));
        }
        let score = score.filter(|_| is_set || problems.is_empty());
        if let Some(asked @ Adjust::By(_)) = &row.adjust {
            warnings.extend(match (&score, adjust_applied) {
                (None, _) => {
                    Some(format!("`adjust` {asked} was not applied, as there is no score"))
                }
                (_, Some(applied)) => {
                    Some(format!("`adjust` {asked} was cut to {applied:+}, to stay on the scale"))
                }
                (_, None) => None,
            });
        }
        let status = match (&score, scored.is_empty()) {
            (Some(_), _) => Status::Graded,
            (None, true) => Status::Missing,
            (None, false) => Status::NotGraded,
        };
        SubmissionResult {
            student: submission.student.clone(),
            name: row.name.clone(),
            email: row.email.clone(),
            lms: row.lms.system,
            feedback_file: row.lms.feedback_file.clone(),
            is_from_lms: row.is_from_lms,
            logins: row.logins.clone(),
            group: row.group.clone(),
            team: row.team.clone(),
            status,
            raw_score: raw.map(|raw| round(&raw, scale)),
            share: score
                .as_ref()
                .filter(|_| !scale.is_zero())
                .map(|score| (score / scale).to_string()),
            score: score.map(|score| round(&score, scale)),
            late_days: scored.iter().map(|it| it.lateness.days).max().unwrap_or(0),
            free_days: (self.course.deadlines.late.free_days > 0).then(|| free_days(row, &scored)),
            submitted: row.submitted.as_ref().map(|time| self.course.deadlines.shown(time)),
            is_timed_by_git: submission.is_timed_by_git,
            adjust: row.adjust.as_ref().map(ToString::to_string),
            adjust_applied,
            note: row.note.clone(),
            problems: if status == Status::NotGraded { problems } else { Vec::new() },
            warnings,
            exercises: scored.into_iter().map(|it| it.result).collect(),
        }
    }

    fn exercise(&self, submission: &Submission, place: usize, record: ExerciseRecord) -> Scored {
        let (exercise, (points, test_points)) =
            (&self.course.exercises[place], &self.points[place]);
        let was_handed_in =
            record.tests.iter().flatten().any(|case| case.verdict != Verdict::Missing);
        let mut lateness = match self.knows_times && was_handed_in {
            true => lateness::assess(&self.course.deadlines, &exercise.name, &submission.enrolment),
            false => Lateness::default(),
        };
        let mistakes = diagnosis::hints(self.course, exercise, &record, &self.mistakes);
        let earned = record.share(exercise).map(|share| share * points);
        let mut doubts = doubts::standing(&record);
        doubts.retain(|_| earned.as_ref().is_some_and(|earned| earned < points));
        let mut commit = submission.commits.get(place).cloned().flatten();
        if let Some(candidate) = record.candidate.as_ref().filter(|it| it.is_uncommitted) {
            commit = None;
            if submission.is_timed_by_git && lateness.due.is_some() {
                let files = candidate.name.trim_end_matches(crate::intake::NOT_COMMITTED).into();
                lateness.unknown = Some(Hold::Uncommitted { files }.to_string());
            }
        }
        let versions = record.versions();
        let tests = exercise.tests.iter().zip(test_points).zip(record.tests);
        let tests = tests.map(|((test, points), cases)| score_test(test, points, cases)).collect();
        let result = ExerciseResult {
            name: exercise.name.clone(),
            score: earned.as_ref().map(|earned| round(earned, points)),
            language: record.language.map(Into::into),
            due: lateness.due.clone(),
            due_for_group: lateness.group.clone(),
            is_extended: lateness.is_extended,
            late_days: lateness.days,
            late_percent: lateness.percent_lost(),
            later_commits: commit.as_ref().map(|(_, later)| *later).filter(|later| *later > 0),
            commit: commit.map(|(id, _)| id),
            versions,
            snapshot: record.snapshot,
            files: record.files,
            mistakes,
            tests,
        };
        Scored { result, earned, lateness, was_run: !record.has_failed_to_start, doubts }
    }
}

/// An assignment uses as many free days as its latest exercise does.
fn free_days(row: &Enrolment, scored: &[Scored]) -> FreeDays {
    let used_before = match row.free_days_spent {
        FreeDaysSpent::Known(days) => Some(days),
        FreeDaysSpent::Unknown(_) => None,
    };
    // A score that the instructor set settles the work's lateness, whatever it was.
    let is_settled = matches!(row.adjust, Some(Adjust::To(_)));
    let mut used = Some(0);
    for Scored { lateness, earned, .. } in scored {
        if lateness.unknown.is_none() {
            used = used.map(|most: u32| most.max(lateness.free_days_used));
        } else if !is_settled && *earned != Some(whole(0)) {
            used = None;
        }
    }
    FreeDays { used_before, used }
}

/// What the instructor may want to look at, though it does not stand in the way of a score.
fn warnings(submission: &Submission, records: &[ExerciseRecord], course: &Course) -> Vec<String> {
    let mut warnings = submission.notes.clone();
    warnings.extend(submission.enrolment.adjust_warning.clone());
    for (record, exercise) in records.iter().zip(&course.exercises) {
        if !record.changed.is_empty() {
            let files = list(record.changed.iter().map(|file| file.display()));
            warnings.push(format!("changed the instructor's {files}; the course's own were used"));
        }
        if let Some(stray) = record.candidate.as_ref().filter(|it| it.is_stray) {
            warnings.push(format!("{} was graded as `{}`", stray.name, exercise.name));
        }
        if let [graded, others @ ..] = &record.versions()[..]
            && !others.is_empty()
        {
            warnings.push(format!("{graded} was graded, and not {}", list(others)));
        }
        let mut failures = record.tests.iter().flatten().filter_map(|case| case.failure.as_ref());
        if failures.any(|failure| failure.is_only_the_status) {
            let name = &exercise.name;
            warnings.push(format!("loses points in `{name}` where the output is right, and only the exit status differs"));
        }
    }
    warnings
}

fn score_test(test: &Test, points: &Exact, records: Vec<CaseRecord>) -> TestResult {
    let earned = share_of(test, &records).map(|share| share * points);
    let cases = test.cases.iter().zip(records).map(|(case, record)| CaseResult {
        name: case.name.clone(),
        verdict: record.verdict,
        fingerprint: record.fingerprint.filter(|_| !test.random),
        failure: record.failure,
    });
    let score = earned.as_ref().map(|earned| round(earned, points));
    TestResult { name: test.name.clone(), score, cases: cases.collect() }
}

/// Each distinct reason why there can be no score.
fn problems(scored: &[Scored], course: &Course) -> Vec<String> {
    let mut problems: Vec<String> = Vec::new();
    for (scored, exercise) in scored.iter().zip(&course.exercises) {
        let is_fault = |case: &&CaseResult| case.verdict == Verdict::GraderError;
        let tests = || scored.result.tests.iter().zip(&exercise.tests);
        let faults = tests().flat_map(|(result, test)| {
            let faults =
                result.cases.iter().filter(is_fault).filter_map(|case| case.failure.as_ref());
            // A fault in running a hidden case may quote it.
            faults.map(move |fault| match test.hidden && scored.was_run {
                true => format!(
                    "the hidden test `{}` could not be judged: report.html has the cause",
                    test.name
                ),
                false => fault.reason.clone(),
            })
        });
        // Nothing hangs on the time of work that earned nothing.
        let unknown = scored.lateness.unknown.clone().filter(|_| scored.earned != Some(whole(0)));
        for problem in faults.chain(unknown) {
            problems.extend((!problems.contains(&problem)).then_some(problem));
        }
    }
    problems
}
