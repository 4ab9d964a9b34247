//! Searches for a small input on which the student's program fails, since a small input is easier
//! to debug. The search does not affect the score.

use std::collections::HashSet;
use std::fs;
use std::time::{Duration, Instant};

use super::FailedCaseToDisplay;
use crate::build::FinishedBuild;
use crate::course::{Exercise, FileOrInlineText, Test, TestCase};
use crate::judge::Verdict;
use crate::run::{Grader, GradingContext, WorkerSandboxes};

const SEARCH_TIME_LIMIT: Duration = Duration::from_secs(1);

/// Returns the `(seed, size)` pairs to pass to the generator, smallest size first. Sizes 2 to 4 get
/// the most seeds, because their inputs are small but still varied.
fn attempts(largest: u32) -> impl Iterator<Item = (u32, u32)> {
    let larger = std::iter::successors(Some(5), |size: &u32| size.checked_add(size / 3));
    let sizes = [(1, 3), (2, 10), (3, 16), (4, 8)].into_iter().chain(larger.map(|size| (size, 4)));
    sizes
        .take_while(move |(size, _)| *size <= largest)
        .flat_map(|(size, tries)| (0..tries).map(move |seed| (seed, size)))
}

/// Searches for a failing input that is shorter than `to_beat` bytes, and returns the failure with
/// that input. `failed` is the index of the test that the program failed.
pub fn search(
    grader: &Grader,
    context: &GradingContext,
    exercise: &Exercise,
    failed: usize,
    build: &FinishedBuild,
    to_beat: usize,
    sandboxes: &mut WorkerSandboxes,
) -> Option<(FailedCaseToDisplay, Vec<u8>)> {
    // Prefer the settings of a test that uses the generator, since generated inputs are meant for
    // those settings.
    let is_open_and_generated = |test: &Test| {
        test.generate.is_some()
            && !test.hidden
            && !test.random
            && !test.bonus
            && !test.is_interactive()
    };
    let generated = exercise.tests.iter().position(is_open_and_generated);
    let index = generated.unwrap_or(failed);
    let (test, course) = (&exercise.tests[index], &context.prepared.course);
    let program = build.program(&test.entry).ok()?;
    // Errors are ignored here. The student then sees the original failing case instead of a smaller
    // one.
    let (generator, reference) =
        (grader.generator(course, exercise).ok()??, grader.reference(course, exercise).ok()??);
    let folder = grader.host.workspace.folder().ok()?;
    let [input_file, answer_file] = ["input", "answer"].map(|name| folder.path().join(name));
    let case = TestCase {
        input: Some(FileOrInlineText::File(input_file.clone())),
        answer: Some(FileOrInlineText::File(answer_file.clone())),
        ..TestCase::default()
    };
    let (start, mut seen, mut too_large) = (Instant::now(), HashSet::new(), 0);
    for (seed, size) in attempts(test.generate.map_or(u32::MAX, |it| it.size)) {
        if start.elapsed() > SEARCH_TIME_LIMIT || too_large > 8 {
            break;
        }
        let input = generator.input(seed, size, &mut sandboxes.course).ok()?;
        too_large = if input.len() >= to_beat { too_large + 1 } else { 0 };
        if too_large > 0 || !seen.insert(input.clone()) {
            continue;
        }
        let _ = [&input_file, &answer_file].map(fs::remove_file);
        fs::write(&input_file, &input).ok()?;
        let unanswered = TestCase { answer: None, ..case.clone() };
        fs::write(&answer_file, reference.output(test, &unanswered, &mut sandboxes.course).ok()?)
            .ok()?;
        let record =
            sandboxes.try_case(build, program, test, &case, context).ok()?.records.pop()?;
        if let (Verdict::WrongOutput | Verdict::Crash, Some(mut failure)) =
            (record.verdict, record.failure)
        {
            failure.remove_judge_message();
            return Some((
                FailedCaseToDisplay {
                    test: index,
                    case: None,
                    verdict: record.verdict,
                    failure: *failure,
                },
                input,
            ));
        }
    }
    None
}
