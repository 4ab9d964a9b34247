//! Recognises known bugs from a program's wrong outputs, so that the student can be given a hint.
//!
//! A wrong hint is worse than none. So the program must print the same wrong output as a known
//! buggy solution on several test cases, with almost no results that contradict the match.

use std::collections::{BTreeMap, BTreeSet};

use crate::course::{Course, Exercise, FailureHashesByCase, KnownBugFailureHashes, RANDOM_CASES};
use crate::judge::{NO_OUTPUT, Verdict};
use crate::run::UnscoredExerciseResult;

/// Returns the hints for the known bugs that match a program's failures. At most one hint comes
/// from deterministic tests. The others are for bugs that only a test with random output reveals.
pub fn hints(
    course: &Course,
    exercise: &Exercise,
    record: &UnscoredExerciseResult,
    stored: &KnownBugFailureHashes,
) -> Vec<String> {
    if record.tests.iter().flatten().all(|case| case.fingerprint.is_none()) {
        return Vec::new();
    }
    // Ignore hidden and bonus tests. A failed bonus test usually means that the student did not
    // attempt it, not that there is a bug.
    let is_evidence = |key: &str| {
        exercise
            .tests
            .iter()
            .any(|test| !test.hidden && !test.bonus && key.split('/').next() == Some(&test.name))
    };
    let evidence = |failures: &FailureHashesByCase| -> FailureHashesByCase {
        failures
            .iter()
            .filter(|(key, _)| is_evidence(key))
            .map(|(key, fingerprint)| (key.clone(), fingerprint.clone()))
            .collect()
    };
    let passed = record.cases(exercise).filter(|(_, _, record)| record.verdict == Verdict::Pass);
    let passed: BTreeSet<String> =
        passed.map(|(test, case, _)| format!("{}/{}", test.name, case.name)).collect();
    let student_failures = evidence(&record.failures(exercise));
    let named = exercise.mistakes.iter().map(|(mistake, hint)| (course.name_of(mistake), hint));
    let named = named.chain(exercise.hints.iter().map(|(name, hint)| (name.clone(), hint)));
    let known: Vec<(&String, FailureHashesByCase)> = named
        .filter_map(|(name, hint)| Some((hint, evidence(stored.of(&exercise.name, &name)?))))
        .collect();
    let without_random_tests = |failures: &FailureHashesByCase| -> FailureHashesByCase {
        failures.clone().into_iter().filter(|(key, _)| !key.ends_with(RANDOM_CASES)).collect()
    };
    let in_fixed_cases = best_matching_hint(
        &without_random_tests(&student_failures),
        &passed,
        &known
            .iter()
            .map(|(hint, failures)| (*hint, without_random_tests(failures)))
            .collect::<Vec<_>>(),
    );
    // Match a bug only on the first random-output test that it fails. That test shows the bug
    // directly, while later tests show only its side effects.
    let first_random = |failures: &FailureHashesByCase| {
        exercise
            .tests
            .iter()
            .map(|test| format!("{}{RANDOM_CASES}", test.name))
            .find(|key| failures.contains_key(key))
    };
    let in_random_tests = known.iter().filter(|(_, failures)| {
        without_random_tests(failures).is_empty()
            && first_random(failures).is_some_and(|key| {
                student_failures.get(&key) == failures.get(&key) && is_output(&failures[&key])
            })
    });
    let mut hints: Vec<String> =
        in_fixed_cases.into_iter().chain(in_random_tests.map(|(hint, _)| *hint)).cloned().collect();
    hints.dedup();
    hints
}

/// Returns whether a failure's fingerprint is a hash of real output, rather than a placeholder for
/// empty output or a crash.
fn is_output(fingerprint: &str) -> bool {
    fingerprint != NO_OUTPUT && fingerprint.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Returns the hint of the known bug that best matches the student's failures. Returns `None` if no
/// bug matches well, or if bugs with different hints match equally well.
fn best_matching_hint<'a>(
    student_failures: &FailureHashesByCase,
    passed: &BTreeSet<String>,
    known: &[(&'a String, FailureHashesByCase)],
) -> Option<&'a String> {
    let mut hints_by_failure = HintsByFailure::new();
    for (hint, failures) in known {
        for failure in failures {
            hints_by_failure.entry(failure).or_default().insert(hint);
        }
    }
    let mut matches = Vec::new();
    for (hint, mistake) in known {
        if let Some(strength) = match_strength(student_failures, passed, mistake, &hints_by_failure)
        {
            matches.push((strength, *hint));
        }
    }
    let (best, hint) = matches.iter().max()?;
    matches.iter().all(|(strength, other)| strength < best || other == hint).then_some(*hint)
}

/// Maps a (test case, hash of a wrong output) pair to the hints of the known bugs that produce it.
type HintsByFailure<'a> = BTreeMap<(&'a String, &'a String), BTreeSet<&'a String>>;

/// How well a known bug matches a student's failures. A greater value is a better match.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SimilarityToBuggySolution {
    /// Whether the known bug accounts for nearly all of the student's failed test cases.
    explains_nearly_all: bool,
    /// Of the test cases that either program fails, the thousandths that both fail in the same way.
    overlap_per_mille: usize,
}

/// Compares a student's failures with those of a solution that has a known bug. Returns `None` if
/// the match is too weak to justify a hint.
fn match_strength(
    student_failures: &FailureHashesByCase,
    passed: &BTreeSet<String>,
    mistake: &FailureHashesByCase,
    hints_by_failure: &HintsByFailure,
) -> Option<SimilarityToBuggySolution> {
    let same: Vec<_> = mistake
        .iter()
        .filter(|(case, fingerprint)| student_failures.get(*case) == Some(fingerprint))
        .collect();
    let outputs = same.iter().filter(|(_, fingerprint)| is_output(fingerprint));
    let distinct_outputs =
        outputs.clone().map(|(_, fingerprint)| fingerprint).collect::<BTreeSet<_>>().len();
    let unique_to_mistake = outputs.filter(|failure| hints_by_failure[*failure].len() == 1).count();
    let contradictions = mistake.keys().filter(|case| passed.contains(*case)).count();
    let failed_by_either =
        mistake.len() + student_failures.keys().filter(|case| !mistake.contains_key(*case)).count();

    let explains_nearly_all = same.len() * 10 >= failed_by_either * 9 && distinct_outputs >= 2;
    // A program with several bugs can still match, if the signs of this bug are unmistakable.
    let is_one_of_several_bugs = contradictions == 0
        && unique_to_mistake >= 3
        && distinct_outputs >= 3
        && same.len() * 2 >= mistake.len();
    let overlap_per_mille = same.len() * 1000 / failed_by_either.max(1);
    (explains_nearly_all || is_one_of_several_bugs)
        .then_some(SimilarityToBuggySolution { explains_nearly_all, overlap_per_mille })
}
