//! Runs a program that the instructor wrote to judge a student's output, and reads its decision. It
//! uses the protocol of Kattis output validators.

use std::sync::Arc;

use super::failure::EXCERPT_BYTES;
use super::{CaseExpectation, CaseFailure, CaseVerdictWithDetails, TextExcerpt, stderr_excerpt};
use crate::exact::{RationalNumber, whole};
use crate::limits::ResourceLimits;
use crate::sandbox::{
    ACCEPTED, GradingMachineError, INPUTS, ProgramInvocation, ProgramTermination, REJECTED,
    RunnableProgram, SCRATCH, Sandbox, SandboxedRunResult,
};
use crate::sentences::{FailureReason, ProgramTerminationMessage};
use crate::text::{start_of, unix_line_ends, without_bom};

/// The file in which the instructor's checker program can write a number from 0 to 1, to give
/// partial credit for an output that it accepts.
const CREDIT_FILE: &str = "score_multiplier.txt";

/// The role of the instructor's judging program. A checker reads the finished output, while an
/// interactor exchanges messages with the running program.
#[derive(Clone, Copy)]
pub enum JudgeProgramRole {
    Checker,
    Interactor,
}

/// The instructor's program for judging a student's output, with what is needed to run it.
pub struct OutputChecker<'a, 'host> {
    pub program: &'a Arc<RunnableProgram>,
    pub args: &'a [String],
    /// The sandbox in which the checker runs. It is separate from the student's sandbox, which must
    /// never contain an expected output.
    pub sandbox: &'a mut Sandbox<'host>,
    pub limits: ResourceLimits,
}

fn normalize_text(text: &[u8]) -> Vec<u8> {
    unix_line_ends(without_bom(text).to_vec())
}

impl<'host> OutputChecker<'_, 'host> {
    pub(super) fn check(
        mut self,
        case: CaseExpectation,
        printed: &[u8],
    ) -> Result<CaseVerdictWithDetails, GradingMachineError> {
        let printed = normalize_text(printed);
        let outcome = self.with_invocation(case, &printed, |sandbox, program, invocation| {
            sandbox.run(program, invocation)
        })?;
        let mut judgement = self.read_decision(&outcome, JudgeProgramRole::Checker)?;
        if let Some(failure) = &mut judgement.failure {
            failure.printed = Some(TextExcerpt::start(&printed));
        }
        Ok(judgement)
    }

    pub(super) fn with_invocation<T>(
        &mut self,
        case: CaseExpectation,
        stdin: &[u8],
        run: impl FnOnce(&mut Sandbox<'host>, &Arc<RunnableProgram>, ProgramInvocation) -> T,
    ) -> T {
        let answer = normalize_text(case.answer.unwrap_or_default());
        let paths = [format!("{INPUTS}/input"), format!("{INPUTS}/answer"), format!("{SCRATCH}/")];
        let invocation = ProgramInvocation {
            args: &[&paths, self.args].concat(),
            stdin,
            files: &[("input", case.input), ("answer", &answer)],
            ..ProgramInvocation::bare(self.limits)
        };
        run(self.sandbox, self.program, invocation)
    }

    /// Reads the checker's decision from its exit status and the files that it wrote.
    pub(super) fn read_decision(
        &self,
        outcome: &SandboxedRunResult,
        role: JudgeProgramRole,
    ) -> Result<CaseVerdictWithDetails, GradingMachineError> {
        let (name, rejected) = match role {
            JudgeProgramRole::Checker => ("checker", FailureReason::RejectedByChecker),
            JudgeProgramRole::Interactor => ("interactor", FailureReason::RejectedByInteractor),
        };
        let credit = match outcome.ending {
            ProgramTermination::Exited(ACCEPTED) => self.credit(name)?,
            ProgramTermination::Exited(REJECTED) => whole(0),
            ending => {
                let fault = format!(
                    "the {name} {}: it must exit with {ACCEPTED} to accept or {REJECTED} to reject\n{}",
                    ProgramTerminationMessage::new(ending, &self.limits),
                    stderr_excerpt(&outcome.stderr),
                );
                return Err(GradingMachineError(fault.trim_end().to_owned()));
            }
        };
        if credit == whole(1) {
            return Ok(CaseVerdictWithDetails::PASS);
        }
        let credit = (credit != whole(0)).then_some(credit);
        let reason = match self.message("teammessage.txt") {
            message if !message.is_empty() => FailureReason::Text(message),
            _ if credit.is_some() => FailureReason::PartlyRight,
            _ => rejected,
        };
        let judge_message = self.message("judgemessage.txt");
        let failure = CaseFailure { judge_message, ..CaseFailure::new(reason) };
        Ok(CaseVerdictWithDetails { credit, ..CaseVerdictWithDetails::wrong_output(failure) })
    }

    /// Returns the credit, from 0 to 1, that a checker gave to an output which it accepted.
    fn credit(&self, name: &str) -> Result<RationalNumber, GradingMachineError> {
        let Some(written) = self.sandbox.read_output_file(CREDIT_FILE) else { return Ok(whole(1)) };
        let written = start_of(written.trim_ascii(), 60);
        let Some(number) = written.parse::<f64>().ok().filter(|it| (0.0..=1.0).contains(it)) else {
            return Err(GradingMachineError(format!(
                "the {name} wrote `{written}` in {CREDIT_FILE}: it must write a number from 0 to 1"
            )));
        };
        // Round to nine decimal places, so that a credit of 0.9999999999999999 counts as full
        // credit.
        const PRECISION: u32 = 1_000_000_000;
        Ok(whole((number * f64::from(PRECISION)).round() as u32) / whole(PRECISION))
    }

    fn message(&self, file: &str) -> String {
        start_of(
            self.sandbox.read_output_file(file).unwrap_or_default().trim_ascii(),
            EXCERPT_BYTES,
        )
    }
}
