//! What a class has in common: its scores, the tests that it fails, and work that is alike.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use crate::judge::NO_OUTPUT;
use crate::results::{ExerciseOutline, ExerciseResult, GradingResults, SubmissionResult};

pub const BINS: usize = 10;

/// How many scores fall in each tenth of the scale. The last has full marks too.
pub fn distribution(results: &GradingResults) -> [usize; BINS] {
    let mut bins = [0; BINS];
    let hundredths = |points: f64| (points * 100.0).round() as usize;
    for score in results.submissions.iter().filter_map(|submission| submission.score) {
        let bin = hundredths(score) * BINS / hundredths(results.course.scale).max(1);
        bins[bin.min(BINS - 1)] += 1;
    }
    bins
}

/// Each student's place and result, for those whose work on one exercise could be judged.
pub fn attempts(
    results: &GradingResults,
    exercise: usize,
) -> impl Iterator<Item = (usize, &ExerciseResult)> {
    let all = results.submissions.iter().enumerate();
    all.filter_map(move |(place, submission)| Some((place, submission.exercises.get(exercise)?)))
        .filter(|(_, result)| result.score.is_some() && !result.is_missing())
}

/// Students, by their places, who share something in one exercise.
pub struct StudentsWithSameResult<Shared> {
    pub exercise: usize,
    pub shared: Shared,
    pub students: Vec<usize>,
}

/// The groups of at least `fewest` submissions, the largest first. A team has one submission.
fn groups<'a, Shared: Eq + Hash, Each: IntoIterator<Item = Shared>>(
    results: &'a GradingResults,
    fewest: usize,
    has: impl Fn(&'a ExerciseResult, &'a ExerciseOutline) -> Each,
) -> Vec<StudentsWithSameResult<Shared>> {
    let mut found: HashMap<(usize, Shared), Vec<usize>> = HashMap::new();
    for (exercise, outline) in results.course.exercises.iter().enumerate() {
        for (student, result) in attempts(results, exercise) {
            has(result, outline)
                .into_iter()
                .for_each(|it| found.entry((exercise, it)).or_default().push(student));
        }
    }
    let groups = found.into_iter().map(|((exercise, shared), students)| StudentsWithSameResult {
        exercise,
        shared,
        students,
    });
    let submissions_in = |group: &StudentsWithSameResult<Shared>| {
        let students = group.students.iter().map(|place| &results.submissions[*place]);
        let owners = students.map(|it| it.team.as_ref().ok_or(&it.student));
        owners.collect::<HashSet<_>>().len()
    };
    let mut groups: Vec<_> = groups.filter(|group| submissions_in(group) >= fewest).collect();
    groups.sort_by_key(|it| (std::cmp::Reverse(it.students.len()), it.exercise, it.students[0]));
    groups
}

/// Each known mistake's hint, with who made it.
pub fn mistakes(results: &GradingResults) -> Vec<StudentsWithSameResult<&String>> {
    let mut groups = groups(results, 1, |result, _| &result.mistakes);
    groups.sort_by_key(|it| (std::cmp::Reverse(it.students.len()), it.exercise, it.shared));
    groups
}

/// A test's place, a case's name and a fingerprint.
type WrongOutputKey<'a> = (usize, &'a String, &'a String);

/// Those whose wrong outputs are all the same, bonus aside, as a test's place, a case and a hash.
pub fn same_wrong_output(
    results: &GradingResults,
) -> Vec<StudentsWithSameResult<Vec<WrongOutputKey<'_>>>> {
    groups(results, 2, |result, outline| {
        let tests =
            result.tests.iter().zip(&outline.tests).enumerate().filter(|(_, (_, it))| !it.bonus);
        let wrong = tests.flat_map(|(place, (test, _))| {
            test.cases
                .iter()
                .filter_map(move |case| Some((place, &case.name, case.fingerprint.as_ref()?)))
        });
        Some(wrong.collect::<Vec<_>>()).filter(|wrong| wrong.iter().any(|it| it.2 != NO_OUTPUT))
    })
}

/// Those whose own sources are the same but for their names and line ends, unless they are one team.
pub fn identical(results: &GradingResults) -> Vec<StudentsWithSameResult<Vec<&String>>> {
    groups(results, 2, |result, _| {
        let mut hashes: Vec<&String> = result.files.values().collect();
        hashes.sort_unstable();
        (!hashes.is_empty()).then_some(hashes)
    })
}

/// Why the instructor should look at a submission, the gravest reason first.
pub fn concerns(submission: &SubmissionResult) -> Vec<String> {
    let problems = submission.problems.iter().map(|problem| format!("Not graded: {problem}"));
    let unbuilt = super::summary::first_errors(submission)
        .into_iter()
        .map(|it| format!("Did not build: {it}"));
    let mut concerns: Vec<String> =
        problems.chain(super::summary::how_to_accept(submission, None)).chain(unbuilt).collect();
    if concerns.is_empty() && submission.raw_score == Some(0.0) {
        concerns.push("Handed in, and earned nothing".into());
    }
    concerns.extend(submission.warnings.iter().map(|warning| super::terminal::sentence(warning)));
    concerns
}
