//! Tells a known mistake from what a program prints. A wrong hint is worse than none, so it asks
//! for the same wrong output on several cases, and for next to nothing that speaks against it.

use std::collections::{BTreeMap, BTreeSet};

use crate::course::{Course, Exercise, FailureFingerprints, MistakeFingerprints, RANDOM_CASES};
use crate::judge::{NO_OUTPUT, Verdict};
use crate::run::ExerciseRecord;

/// The hints of the mistakes that the record looks like: at most one from fixed cases, and those
/// that only a random test shows.
pub fn hints(
    course: &Course,
    exercise: &Exercise,
    record: &ExerciseRecord,
    stored: &MistakeFingerprints,
) -> Vec<String> {
    if record.tests.iter().flatten().all(|case| case.fingerprint.is_none()) {
        return Vec::new();
    }
    // Bonus cases say more about whether the bonus was attempted than about any mistake.
    let is_evidence = |key: &str| {
        exercise
            .tests
            .iter()
            .any(|test| !test.hidden && !test.bonus && key.split('/').next() == Some(&test.name))
    };
    let evidence = |failures: &FailureFingerprints| -> FailureFingerprints {
        failures
            .iter()
            .filter(|(key, _)| is_evidence(key))
            .map(|(key, print)| (key.clone(), print.clone()))
            .collect()
    };
    let passed = record.cases(exercise).filter(|(_, _, record)| record.verdict == Verdict::Pass);
    let passed: BTreeSet<String> =
        passed.map(|(test, case, _)| format!("{}/{}", test.name, case.name)).collect();
    let own = evidence(&record.failures(exercise));
    let named = exercise.mistakes.iter().map(|(mistake, hint)| (course.name_of(mistake), hint));
    let named = named.chain(exercise.hints.iter().map(|(name, hint)| (name.clone(), hint)));
    let known: Vec<(&String, FailureFingerprints)> = named
        .filter_map(|(name, hint)| Some((hint, evidence(stored.of(&exercise.name, &name)?))))
        .collect();
    let fixed = |failures: &FailureFingerprints| -> FailureFingerprints {
        failures.clone().into_iter().filter(|(key, _)| !key.ends_with(RANDOM_CASES)).collect()
    };
    let in_fixed_cases = likeliest(
        &fixed(&own),
        &passed,
        &known.iter().map(|(hint, failures)| (*hint, fixed(failures))).collect::<Vec<_>>(),
    );
    // Its first random test is where such a mistake shows plainly; later ones only feel its effects.
    let first_random = |failures: &FailureFingerprints| {
        exercise
            .tests
            .iter()
            .map(|test| format!("{}{RANDOM_CASES}", test.name))
            .find(|key| failures.contains_key(key))
    };
    let in_random_tests = known.iter().filter(|(_, failures)| {
        fixed(failures).is_empty()
            && first_random(failures).is_some_and(|key| {
                own.get(&key) == failures.get(&key) && is_output(&failures[&key])
            })
    });
    let mut hints: Vec<String> =
        in_fixed_cases.into_iter().chain(in_random_tests.map(|(hint, _)| *hint)).cloned().collect();
    hints.dedup();
    hints
}

/// Whether a fingerprint is the hash of something printed, rather than of silence or a crash.
fn is_output(print: &str) -> bool {
    print != NO_OUTPUT && print.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The one hint that explains `own` best, if it does so well enough. Mistakes with the same hint
/// are forms of one fault, and no rivals.
fn likeliest<'a>(
    own: &FailureFingerprints,
    passed: &BTreeSet<String>,
    known: &[(&'a String, FailureFingerprints)],
) -> Option<&'a String> {
    let mut sharers: BTreeMap<(&String, &String), BTreeSet<&String>> = BTreeMap::new();
    for (hint, failures) in known {
        for failure in failures {
            sharers.entry(failure).or_default().insert(hint);
        }
    }
    let weigh = |mistake: &FailureFingerprints| {
        let same: Vec<_> =
            mistake.iter().filter(|(case, print)| own.get(*case) == Some(print)).collect();
        let outputs = same.iter().filter(|(_, print)| is_output(print));
        let distinct = outputs.clone().map(|(_, print)| print).collect::<BTreeSet<_>>().len();
        let its_own = outputs.filter(|failure| sharers[*failure].len() == 1).count();
        let against = mistake.keys().filter(|case| passed.contains(*case)).count();
        let either = mistake.len() + own.keys().filter(|case| !mistake.contains_key(*case)).count();
        // Either it is nearly the whole story, or the program has other faults too and this one
        // shows unmistakably wherever they let it.
        let is_the_story = same.len() * 10 >= either * 9 && distinct >= 2;
        let is_part_of_it =
            against == 0 && its_own >= 3 && distinct >= 3 && same.len() * 2 >= mistake.len();
        (is_the_story || is_part_of_it).then_some((is_the_story, same.len() * 1000 / either.max(1)))
    };
    let weighed: Vec<_> =
        known.iter().filter_map(|(hint, mistake)| Some((weigh(mistake)?, *hint))).collect();
    let (best, hint) = weighed.iter().max()?;
    weighed.iter().all(|(weight, other)| weight < best || other == hint).then_some(*hint)
}
