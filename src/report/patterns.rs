//! Finds patterns across a class: the score distribution, common mistakes and identical work.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use crate::judge::NO_OUTPUT;
use crate::results::{ExerciseOutline, ExerciseResult, GradingResults, SubmissionResult};

pub const BINS: usize = 10;

/// Returns a histogram of the class's scores in ten equal bins. Full marks go in the last bin.
pub fn distribution(results: &GradingResults) -> [usize; BINS] {
    let mut bins = [0; BINS];
    let hundredths = |points: f64| (points * 100.0).round() as usize;
    for score in results.submissions.iter().filter_map(|submission| submission.score) {
        let bin = hundredths(score) * BINS / hundredths(results.course.scale).max(1);
        bins[bin.min(BINS - 1)] += 1;
    }
    bins
}

/// Returns the index and result of each student who handed in this exercise and got a score for it.
pub fn attempts(
    results: &GradingResults,
    exercise: usize,
) -> impl Iterator<Item = (usize, &ExerciseResult)> {
    let all = results.submissions.iter().enumerate();
    all.filter_map(move |(index, submission)| Some((index, submission.exercises.get(exercise)?)))
        .filter(|(_, result)| result.score.is_some() && !result.is_missing())
}

/// A group of students who have something in common in one exercise, such as the same wrong output.
/// `students` has their indexes in the list of submissions.
pub struct StudentsWithSameResult<Shared> {
    pub exercise: usize,
    pub shared: Shared,
    pub students: Vec<usize>,
}

/// Groups students by the keys that `keys_of` returns for each exercise, with the largest group
/// first. A group needs at least `min_submissions` submissions, and a team counts as one.
fn groups<'a, Shared: Eq + Hash, Each: IntoIterator<Item = Shared>>(
    results: &'a GradingResults,
    min_submissions: usize,
    keys_of: impl Fn(&'a ExerciseResult, &'a ExerciseOutline) -> Each,
) -> Vec<StudentsWithSameResult<Shared>> {
    let mut found: HashMap<(usize, Shared), Vec<usize>> = HashMap::new();
    for (exercise, outline) in results.course.exercises.iter().enumerate() {
        for (student, result) in attempts(results, exercise) {
            for key in keys_of(result, outline) {
                found.entry((exercise, key)).or_default().push(student);
            }
        }
    }
    let groups = found.into_iter().map(|((exercise, shared), students)| StudentsWithSameResult {
        exercise,
        shared,
        students,
    });
    let submissions_in = |group: &StudentsWithSameResult<Shared>| {
        let students = group.students.iter().map(|index| &results.submissions[*index]);
        let owners = students.map(|it| it.team.as_ref().ok_or(&it.student));
        owners.collect::<HashSet<_>>().len()
    };
    let mut groups: Vec<_> =
        groups.filter(|group| submissions_in(group) >= min_submissions).collect();
    groups.sort_by_key(|it| (std::cmp::Reverse(it.students.len()), it.exercise, it.students[0]));
    groups
}

/// Groups students by the known mistake that their program makes, identified by the mistake's hint.
pub fn mistakes(results: &GradingResults) -> Vec<StudentsWithSameResult<&String>> {
    let mut groups = groups(results, 1, |result, _| &result.mistakes);
    groups.sort_by_key(|it| (std::cmp::Reverse(it.students.len()), it.exercise, it.shared));
    groups
}

/// Identifies a wrong output by the test's index, the test case's name and the output's hash.
type WrongOutputGroupingKey<'a> = (usize, &'a String, &'a String);

/// Groups the students whose programs print exactly the same wrong outputs, ignoring bonus tests.
pub fn same_wrong_output(
    results: &GradingResults,
) -> Vec<StudentsWithSameResult<Vec<WrongOutputGroupingKey<'_>>>> {
    groups(results, 2, |result, outline| {
        let mut wrong = Vec::new();
        for (test_index, (test, outline)) in result.tests.iter().zip(&outline.tests).enumerate() {
            if outline.bonus {
                continue;
            }
            for case in &test.cases {
                if let Some(fingerprint) = &case.fingerprint {
                    wrong.push((test_index, &case.name, fingerprint));
                }
            }
        }
        let printed_something = wrong.iter().any(|(_, _, fingerprint)| *fingerprint != NO_OUTPUT);
        printed_something.then_some(wrong)
    })
}

/// Groups the students whose source files are identical apart from file names and line endings.
/// Members of one team do not form a group by themselves.
pub fn identical(results: &GradingResults) -> Vec<StudentsWithSameResult<Vec<&String>>> {
    groups(results, 2, |result, _| {
        let mut hashes: Vec<&String> = result.files.values().collect();
        hashes.sort_unstable();
        (!hashes.is_empty()).then_some(hashes)
    })
}

/// Returns the reasons why the instructor should look at a submission, the most serious first.
pub fn concerns(submission: &SubmissionResult) -> Vec<String> {
    let problems = submission.problems.iter().map(|problem| format!("Not graded: {problem}"));
    let unbuilt = super::summary::first_errors(submission)
        .into_iter()
        .map(|it| format!("Did not build: {it}"));
    let mut concerns: Vec<String> = problems
        .chain(super::summary::accept_command_line(submission, None))
        .chain(unbuilt)
        .collect();
    if concerns.is_empty() && submission.raw_score == Some(0.0) {
        concerns.push("Handed in, and earned nothing".into());
    }
    concerns.extend(submission.warnings.iter().map(|warning| super::terminal::sentence(warning)));
    concerns
}
