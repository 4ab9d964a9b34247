//! Turns an abnormal end of a program, such as a crash or timeout, into a verdict and a likely
//! cause.

use super::failure::missing_module;
use super::{CaseExpectation, Verdict};
use crate::course::Test;
use crate::languages::LANGUAGES;
use crate::sandbox::{
    GradingMachineError, LimitedResource, ProgramTermination, SandboxedRunResult,
};
use crate::sentences::{FailureExplanation, FailureReason, ProgramTerminationMessage};
use crate::text::one_line;

/// Error messages that Python and Java print when a program reads past the end of its input.
const OUT_OF_INPUT: [&str; 3] =
    ["EOFError", "java.util.Scanner.throwFor(Scanner.java:9", "No line found"];

fn stderr_contains_any(outcome: &SandboxedRunResult, signs: &[&str]) -> bool {
    signs.iter().any(|sign| memchr::memmem::find(&outcome.stderr, sign.as_bytes()).is_some())
}

fn reports_out_of_memory(outcome: &SandboxedRunResult) -> bool {
    LANGUAGES.iter().any(|language| stderr_contains_any(outcome, language.out_of_memory_signs))
}

/// Returns the verdict, the failure reason and the likely cause for a program that crashed,
/// exceeded a limit or exited with the wrong status.
pub fn explain(
    outcome: &SandboxedRunResult,
    test: &Test,
    case: CaseExpectation,
) -> Result<(Verdict, FailureReason, Option<FailureExplanation>), GradingMachineError> {
    let ending = match outcome.ending {
        ProgramTermination::Signalled(libc::SIGSYS) => {
            return Err(GradingMachineError("the sandbox cannot run 32-bit programs: grade this one with --no-sandbox, if you trust it".into()));
        }
        ProgramTermination::Exited(_) | ProgramTermination::Signalled(_)
            if outcome.requested_too_much_memory || reports_out_of_memory(outcome) =>
        {
            ProgramTermination::Exceeded(LimitedResource::Memory)
        }
        ending => ending,
    };
    let verdict = match ending {
        ProgramTermination::Exceeded(LimitedResource::Cpu | LimitedResource::Wall) => {
            Verdict::TimeLimit
        }
        ProgramTermination::Exceeded(LimitedResource::Memory) => Verdict::MemoryLimit,
        ProgramTermination::Exceeded(LimitedResource::Output | LimitedResource::Scratch) => {
            Verdict::OutputLimit
        }
        ProgramTermination::Exceeded(LimitedResource::Processes)
        | ProgramTermination::Exited(_)
        | ProgramTermination::Signalled(_) => Verdict::Crash,
    };
    let described = ProgramTerminationMessage::new(ending, &test.limits);
    let reason = match (test.exit, ending) {
        (Some(expected @ 1..), ProgramTermination::Exited(_)) => {
            FailureReason::WrongExitStatus { ending: described, expected }
        }
        _ => FailureReason::Ended(described),
    };
    Ok((verdict, reason, usual_cause(ending, outcome, test, case)))
}

fn usual_cause(
    ending: ProgramTermination,
    outcome: &SandboxedRunResult,
    test: &Test,
    case: CaseExpectation,
) -> Option<FailureExplanation> {
    let answer = case.answer.map(<[u8]>::trim_ascii_end).filter(|answer| !answer.is_empty());
    let printed_the_answer = answer.is_some_and(|answer| outcome.stdout.starts_with(answer));
    let is_out_of_input = stderr_contains_any(outcome, &OUT_OF_INPUT)
        && !stderr_contains_any(outcome, &["InputMismatchException"]);
    if let Some(module) = missing_module(&String::from_utf8_lossy(&outcome.stderr)) {
        return Some(FailureExplanation::NoSuchModule { name: one_line(module) });
    }
    Some(match ending {
        ProgramTermination::Exited(_) if is_out_of_input && test.passes_input_as_path() => {
            FailureExplanation::ReadsTheWrongInput
        }
        ProgramTermination::Exited(_) if is_out_of_input => FailureExplanation::ReadsPastTheEnd,
        ProgramTermination::Exited(_)
            if outcome.stderr.is_empty()
                && test.exit == Some(0)
                && (answer.is_some() || !case.dialogue.is_empty()) =>
        {
            FailureExplanation::SilentFailure
        }
        ProgramTermination::Signalled(libc::SIGSEGV | libc::SIGBUS) => {
            FailureExplanation::BadMemoryAccess
        }
        ProgramTermination::Signalled(libc::SIGABRT) => FailureExplanation::Aborted,
        ProgramTermination::Signalled(libc::SIGFPE) => FailureExplanation::ArithmeticFault,
        ProgramTermination::Signalled(libc::SIGILL | libc::SIGTRAP) => {
            FailureExplanation::BadInstruction
        }
        ProgramTermination::Exceeded(
            LimitedResource::Cpu | LimitedResource::Wall | LimitedResource::Output,
        ) if printed_the_answer => FailureExplanation::RightThenStuck,
        ProgramTermination::Exceeded(LimitedResource::Cpu) => FailureExplanation::Loops,
        ProgramTermination::Exceeded(LimitedResource::Wall) => FailureExplanation::Waits,
        ProgramTermination::Exceeded(LimitedResource::Output) => FailureExplanation::PrintsForEver,
        ProgramTermination::Exceeded(LimitedResource::Memory) => {
            FailureExplanation::UsesTooMuchMemory
        }
        _ => return None,
    })
}
