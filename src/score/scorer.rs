//! Computes scores from the stored test results, the course's weights and the decisions of human
//! markers.
//!
//! These functions read no files and run no programs. They compute with exact fractions, and round
//! each score once.

use std::collections::{BTreeSet, HashMap};

use num_traits::Zero;

use super::change::ScoreChange;
use super::decided::ManualGradeChanges;
use crate::digest::ContentHasher;
use crate::exact::{RationalNumber, round, whole};
use crate::judge::Verdict;
use crate::resolve::GradeHoldReason;
use crate::results::{
    CourseWeights, ExerciseResult, ExerciseWeights, GradingResults, GradingStatus,
    ManualGradingDecision, SubmissionResult, TestResult, TestWeight,
};
use crate::text::normalize_name;

/// A problem that withholds a student's score until a human marker accepts it. The marker's
/// decision refers to the problem by its `id`.
pub struct UnresolvedGradeHold {
    pub id: String,
    pub hold: GradeHoldReason,
}

/// The score that the tests and deadlines give a student, before any manual change.
struct EarnedScore {
    /// The points for each exercise, before late penalties. A test case that could not be judged
    /// earns nothing.
    by_exercise: Vec<RationalNumber>,
    /// The sum of the exercises' points, capped at the course's maximum score.
    before_lateness: RationalNumber,
    after_lateness: RationalNumber,
    holds: Vec<UnresolvedGradeHold>,
}

/// Computes every student's scores, and writes them into `results`. `decisions` must be sorted
/// oldest first.
pub fn score_all(results: &mut GradingResults, decisions: &[ManualGradingDecision]) {
    let mut by_student: Vec<Vec<&ManualGradingDecision>> =
        vec![Vec::new(); results.submissions.len()];
    let mut absent = BTreeSet::new();
    if !decisions.is_empty() {
        let index = StudentLookupTable::new(&results.submissions);
        for decision in decisions {
            match index.find(&decision.student) {
                Some(student) => by_student[student].push(decision),
                None if decision.undo => _ = absent.remove(&decision.student),
                // When grading is split into shards, an unknown student may be in another shard, so
                // do not report them as absent.
                None if results.shard.is_some() => {}
                None => _ = absent.insert(decision.student.clone()),
            }
        }
    }
    results.decided_but_absent = absent.into_iter().collect();
    for (submission, own) in results.submissions.iter_mut().zip(by_student) {
        score_submission(submission, &results.weights, &own);
    }
}

/// An index for finding a student by id, login or email. Logins and emails are included because a
/// student's id may have changed since a marker's decision was recorded.
struct StudentLookupTable {
    by_id: HashMap<String, usize>,
    /// Maps a login or email to the student's index. The value is `None` if several students share
    /// it.
    by_other_name: HashMap<String, Option<usize>>,
}

impl StudentLookupTable {
    fn new(submissions: &[SubmissionResult]) -> Self {
        let mut index = Self { by_id: HashMap::new(), by_other_name: HashMap::new() };
        for (student_index, submission) in submissions.iter().enumerate() {
            index.by_id.insert(submission.student.clone(), student_index);
            for name in submission.logins.iter().chain(&submission.email) {
                let owner =
                    index.by_other_name.entry(normalize_name(name)).or_insert(Some(student_index));
                owner.take_if(|owner| *owner != student_index);
            }
        }
        index
    }

    fn find(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).copied().or_else(|| *self.by_other_name.get(&normalize_name(id))?)
    }
}

/// Returns every problem that withholds a student's score, including those that a marker has
/// already accepted.
pub fn holds_of(
    submission: &SubmissionResult,
    weights: &CourseWeights,
) -> Vec<UnresolvedGradeHold> {
    earned_score(&mut submission.clone(), weights).holds
}

/// Computes one student's scores, and writes them into `submission`. `decisions` are the markers'
/// decisions about this student, oldest first.
pub fn score_submission(
    submission: &mut SubmissionResult,
    weights: &CourseWeights,
    decisions: &[&ManualGradingDecision],
) {
    let scale = &*weights.scale;
    let evidence = submission.evidence.clone().unwrap_or_default();
    let decided = ManualGradeChanges::new(decisions, submission, scale);
    let mut earned = earned_score(submission, weights);
    let (lifted, open): (Vec<UnresolvedGradeHold>, Vec<UnresolvedGradeHold>) =
        earned.holds.drain(..).partition(|hold| decided.accepted.contains(&hold.id));
    let change = ScoreChange::new(&evidence, &decided);
    let has_work = !submission.exercises.is_empty();
    let is_held = !open.is_empty() && change.set_to.is_none();

    let before = change.set_to.clone().or(has_work.then(|| earned.after_lateness.clone()));
    let after = before.as_ref().map(|before| change.applied_to(before, scale));
    let score = after.clone().filter(|_| !is_held);
    submission.status = match (&score, has_work) {
        (Some(_), _) => GradingStatus::Graded,
        (None, true) => GradingStatus::NotGraded,
        (None, false) => GradingStatus::Missing,
    };
    submission.score = score.as_ref().map(|score| round(score, scale));
    submission.share =
        score.as_ref().filter(|_| !scale.is_zero()).map(|it| (it / scale).to_string());
    submission.score_if_accepted = after.filter(|_| is_held).map(|score| round(&score, scale));
    submission.problems = if is_held { messages(&open) } else { Vec::new() };
    submission.accepted =
        if is_held || change.set_to.is_some() { Vec::new() } else { messages(&lifted) };
    submission.note = decided.note.or(evidence.roster_note).filter(|note| !note.is_empty());
    submission.warnings = [evidence.warnings, decided.warnings].concat();
    if is_held && !decided.accepted.is_empty() {
        let warning =
            "was accepted earlier, but has a new or changed problem: look at it, and decide again";
        submission.warnings.push(warning.into());
    }
    change.describe(submission, before.as_ref().zip(score.as_ref()), scale);

    if evidence.migrated.is_none() {
        hide_unjudged_scores(submission, &earned, scale, open.is_empty());
        count_free_days(submission, &earned, !is_held);
    }
}

/// Computes a student's score from the test results and late penalties. Also writes the score of
/// each test and exercise into `submission`.
fn earned_score(submission: &mut SubmissionResult, weights: &CourseWeights) -> EarnedScore {
    if let Some(old) = submission.evidence.as_ref().and_then(|it| it.migrated.as_ref()) {
        let holds = old
            .problems
            .iter()
            .map(|text| UnresolvedGradeHold::new(GradeHoldReason::Fault(text.clone()), "", 0));
        return EarnedScore {
            by_exercise: Vec::new(),
            before_lateness: old.score.0.clone(),
            after_lateness: old.score.0.clone(),
            holds: holds.collect(),
        };
    }
    let (mut by_exercise, mut holds, mut lost_to_lateness) = (Vec::new(), Vec::new(), whole(0));
    let no_weights = ExerciseWeights::default();
    for exercise in &mut submission.exercises {
        let weights = weights.exercises.get(&exercise.name).unwrap_or(&no_weights);
        let points = score_exercise(exercise, weights);
        holds.extend(holds_of_exercise(exercise, &points, &weights.points));
        if let Some(evidence) = &exercise.evidence {
            lost_to_lateness += &points * &*evidence.late_penalty;
        }
        by_exercise.push(points);
    }
    let total: RationalNumber = by_exercise.iter().sum();
    let before_lateness = total.clone().min(weights.scale.0.clone());
    // Apply the late penalty as a fraction of the capped score, so that bonus points above the
    // maximum cannot cancel the penalty.
    let lost_share = if total.is_zero() { whole(0) } else { lost_to_lateness / total };
    let after_lateness = &before_lateness * (whole(1) - lost_share);
    EarnedScore { by_exercise, before_lateness, after_lateness, holds }
}

fn score_exercise(exercise: &mut ExerciseResult, weights: &ExerciseWeights) -> RationalNumber {
    let has_run = exercise.cases().any(|case| case.verdict.has_run());
    let mut total = if has_run { weights.base_points.0.clone() } else { whole(0) };
    for test in &mut exercise.tests {
        if let Some(weight) = weights.tests.get(&test.name) {
            total += score_test(test, weight);
        }
    }
    let total = total.max(whole(0));
    exercise.score = Some(round(&total, &weights.points));
    total
}

fn score_test(test: &mut TestResult, weight: &TestWeight) -> RationalNumber {
    let partial: Vec<&RationalNumber> =
        test.cases.iter().filter_map(|case| case.credit.as_deref()).collect();
    let points = weight.scoring.share(test.cases.len(), test.passed(), &partial) * &*weight.points;
    test.score = Some(round(&points, &weight.points));
    points
}

fn unjudged_cases(test: &TestResult) -> usize {
    test.cases.iter().filter(|case| case.verdict == Verdict::GraderError).count()
}

fn holds_of_exercise(
    exercise: &ExerciseResult,
    earned: &RationalNumber,
    full: &RationalNumber,
) -> Vec<UnresolvedGradeHold> {
    let Some(evidence) = &exercise.evidence else { return Vec::new() };
    let unjudged: usize = exercise.tests.iter().map(unjudged_cases).sum();
    let mut holds = evidence.faults.clone();
    // An unknown submission time does not matter if the work earned no points.
    if unjudged > 0 || !earned.is_zero() {
        holds.extend(evidence.unknown_lateness.clone());
    }
    if unjudged == 0 && earned < full {
        holds.extend(evidence.doubts.iter().cloned());
    }
    holds.into_iter().map(|hold| UnresolvedGradeHold::new(hold, &exercise.name, unjudged)).collect()
}

impl UnresolvedGradeHold {
    /// Creates a hold (a reason to withhold a score) with an id. The id depends on the number of
    /// test cases that could not be judged, so a marker who accepts losing one case does not also
    /// accept losing more.
    fn new(hold: GradeHoldReason, exercise: &str, unjudged_cases: usize) -> Self {
        let hash =
            ContentHasher::default().value(&(&hold, exercise, unjudged_cases as u64)).finish();
        Self { id: hash[..8].to_owned(), hold }
    }
}

/// Returns the messages that explain why a score is withheld, without duplicates.
fn messages(holds: &[UnresolvedGradeHold]) -> Vec<String> {
    let mut messages = Vec::new();
    for message in holds.iter().map(|active| active.hold.to_string()) {
        if !messages.contains(&message) {
            messages.push(message);
        }
    }
    messages
}

/// Clears every score that depends on a test case that could not be judged, unless a marker has
/// accepted the problem.
fn hide_unjudged_scores(
    submission: &mut SubmissionResult,
    earned: &EarnedScore,
    scale: &RationalNumber,
    is_accepted: bool,
) {
    let has_work = !submission.exercises.is_empty();
    submission.raw_score = has_work.then(|| round(&earned.before_lateness, scale));
    for exercise in submission.exercises.iter_mut().filter(|_| !is_accepted) {
        for test in exercise.tests.iter_mut().filter(|test| unjudged_cases(test) > 0) {
            (test.score, exercise.score, submission.raw_score) = (None, None, None);
        }
    }
}

/// Records how many free late days this assignment uses, which is the most that any of its
/// exercises uses. The number is unknown while the student's lateness awaits a marker's decision.
fn count_free_days(submission: &mut SubmissionResult, earned: &EarnedScore, is_settled: bool) {
    let Some(free_days) = &mut submission.free_days else { return };
    free_days.used = Some(0);
    for (exercise, points) in submission.exercises.iter().zip(&earned.by_exercise) {
        let Some(evidence) = &exercise.evidence else { continue };
        let earned_nothing = points.is_zero() && exercise.score.is_some();
        if evidence.unknown_lateness.is_none() || !submission.accepted.is_empty() && !earned_nothing
        {
            free_days.used = free_days.used.map(|most| most.max(evidence.free_days_used));
        } else if !is_settled && !earned_nothing {
            free_days.used = None;
        }
    }
}
