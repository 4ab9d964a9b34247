//! Remembers the results of the student's last `gradekit check`, to report which test cases were
//! fixed or broken since then.

use std::collections::BTreeMap;

use crate::course::Exercise;
use crate::judge::Verdict;
use crate::memo::StudentFolderDiskCache;
use crate::run::UnscoredExerciseResult;

/// The test cases whose results changed since the student's last check. Each entry is a test's name
/// with the names of its changed cases.
#[derive(Debug, Default)]
pub struct ChangesSinceLastCheck {
    pub fixed: Vec<(String, Vec<String>)>,
    pub broke: Vec<(String, Vec<String>)>,
}

/// Compares this run with the previous one, and saves it for the next comparison. Cases that did
/// not run are ignored, so that a compile error does not count as breaking every test.
pub fn compare_and_store(
    memo: &StudentFolderDiskCache,
    exercise: &Exercise,
    record: &UnscoredExerciseResult,
    only_test: Option<usize>,
) -> ChangesSinceLastCheck {
    let name = format!("passed-{}", exercise.name);
    let mut passed: BTreeMap<String, bool> = memo.get(&name, "").unwrap_or_default();
    let (mut since_last, before) = (ChangesSinceLastCheck::default(), passed.clone());
    let is_asked = |name: &str| only_test.is_none_or(|only| exercise.tests[only].name == name);
    for (test, case, record) in record.cases(exercise).filter(|(test, _, record)| {
        !test.hidden && is_asked(&test.name) && record.verdict.has_run()
    }) {
        let passes = record.verdict == Verdict::Pass;
        if passed.insert(format!("{}/{}", test.name, case.name), passes) == Some(!passes) {
            let changes = if passes { &mut since_last.fixed } else { &mut since_last.broke };
            match changes.last_mut().filter(|(name, _)| *name == test.name) {
                Some((_, cases)) => cases.push(case.name.clone()),
                None => changes.push((test.name.clone(), vec![case.name.clone()])),
            }
        }
    }
    if passed != before {
        memo.put(&name, "", &passed);
    }
    since_last
}

pub fn store_score(memo: &StudentFolderDiskCache, exercise: &str, score: Option<f64>) {
    if score.is_some() && score != last_score(memo, exercise) {
        memo.put(&format!("score-{exercise}"), "", &score);
    }
}

pub fn last_score(memo: &StudentFolderDiskCache, exercise: &str) -> Option<f64> {
    memo.get(&format!("score-{exercise}"), "")
}
