//! What the way that a program ended means.

use super::failure::missing_module;
use super::{Expectation, Verdict};
use crate::course::Test;
use crate::languages::LANGUAGES;
use crate::sandbox::{Ending, Fault, Outcome, Resource};
use crate::sentences::{Explanation, Reason, RunEnding};
use crate::text::one_line;

/// What language runtimes print when the input has ended.
const OUT_OF_INPUT: [&str; 3] =
    ["EOFError", "java.util.Scanner.throwFor(Scanner.java:9", "No line found"];

fn says(outcome: &Outcome, signs: &[&str]) -> bool {
    signs.iter().any(|sign| memchr::memmem::find(&outcome.stderr, sign.as_bytes()).is_some())
}

fn says_out_of_memory(outcome: &Outcome) -> bool {
    LANGUAGES.iter().any(|language| says(outcome, language.out_of_memory_signs))
}

/// The verdict of a run that did not exit as it should, the reason, and its usual cause.
pub fn explain(
    outcome: &Outcome,
    test: &Test,
    case: Expectation,
) -> Result<(Verdict, Reason, Option<Explanation>), Fault> {
    let ending = match outcome.ending {
        Ending::Signalled(libc::SIGSYS) => {
            return Err(Fault("the sandbox cannot run 32-bit programs: grade this one with --no-sandbox, if you trust it".into()));
        }
        Ending::Exited(_) | Ending::Signalled(_)
            if outcome.asked_too_much || says_out_of_memory(outcome) =>
        {
            Ending::Exceeded(Resource::Memory)
        }
        ending => ending,
    };
    let verdict = match ending {
        Ending::Exceeded(Resource::Cpu | Resource::Wall) => Verdict::TimeLimit,
        Ending::Exceeded(Resource::Memory) => Verdict::MemoryLimit,
        Ending::Exceeded(Resource::Output | Resource::Scratch) => Verdict::OutputLimit,
        Ending::Exceeded(Resource::Processes) | Ending::Exited(_) | Ending::Signalled(_) => {
            Verdict::Crash
        }
    };
    let described = RunEnding::new(ending, &test.limits);
    let reason = match (test.exit, ending) {
        (Some(expected @ 1..), Ending::Exited(_)) => {
            Reason::WrongExitStatus { ending: described, expected }
        }
        _ => Reason::Ended(described),
    };
    Ok((verdict, reason, usual_cause(ending, outcome, test, case)))
}

fn usual_cause(
    ending: Ending,
    outcome: &Outcome,
    test: &Test,
    case: Expectation,
) -> Option<Explanation> {
    let answer = case.answer.map(<[u8]>::trim_ascii_end).filter(|answer| !answer.is_empty());
    let is_answered = answer.is_some_and(|answer| outcome.stdout.starts_with(answer));
    let is_out_of_input =
        says(outcome, &OUT_OF_INPUT) && !says(outcome, &["InputMismatchException"]);
    if let Some(module) = missing_module(&String::from_utf8_lossy(&outcome.stderr)) {
        return Some(Explanation::NoSuchModule { name: one_line(module) });
    }
    Some(match ending {
        Ending::Exited(_) if is_out_of_input && test.passes_a_path() => {
            Explanation::ReadsTheWrongInput
        }
        Ending::Exited(_) if is_out_of_input => Explanation::ReadsPastTheEnd,
        Ending::Exited(_)
            if outcome.stderr.is_empty()
                && test.exit == Some(0)
                && (answer.is_some() || !case.dialogue.is_empty()) =>
        {
            Explanation::SilentFailure
        }
        Ending::Signalled(libc::SIGSEGV | libc::SIGBUS) => Explanation::BadMemoryAccess,
        Ending::Signalled(libc::SIGABRT) => Explanation::Aborted,
        Ending::Signalled(libc::SIGFPE) => Explanation::ArithmeticFault,
        Ending::Signalled(libc::SIGILL | libc::SIGTRAP) => Explanation::BadInstruction,
        Ending::Exceeded(Resource::Cpu | Resource::Wall | Resource::Output) if is_answered => {
            Explanation::RightThenStuck
        }
        Ending::Exceeded(Resource::Cpu) => Explanation::Loops,
        Ending::Exceeded(Resource::Wall) => Explanation::Waits,
        Ending::Exceeded(Resource::Output) => Explanation::PrintsForEver,
        Ending::Exceeded(Resource::Memory) => Explanation::UsesTooMuchMemory,
        _ => return None,
    })
}
