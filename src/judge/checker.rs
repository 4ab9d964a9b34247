//! Asks an instructor's checker or interactor, by the Kattis convention.

use std::sync::Arc;

use super::failure::EXCERPT_BYTES;
use super::{CaseExpectation, CaseFailure, CaseJudgement, TextExcerpt, stderr_excerpt};
use crate::exact::{ExactNumber, whole};
use crate::limits::ResourceLimits;
use crate::sandbox::{
    ACCEPTED, GraderFault, INPUTS, ProgramInvocation, ProgramTermination, REJECTED, RunOutcome,
    RunnableProgram, SCRATCH, Sandbox,
};
use crate::sentences::{FailureReason, RunEnding};
use crate::text::{start_of, unix_line_ends, without_bom};

/// The file in which a checker that accepts an output may give it only a part of the credit.
const CREDIT_FILE: &str = "score_multiplier.txt";

/// Whether a course's judging program reads the finished output, or talks with the running program.
#[derive(Clone, Copy)]
pub enum JudgeProgramRole {
    Checker,
    Interactor,
}

pub struct OutputChecker<'a, 'host> {
    pub program: &'a Arc<RunnableProgram>,
    pub args: &'a [String],
    /// Not the student's sandbox, which must never hold an answer.
    pub sandbox: &'a mut Sandbox<'host>,
    pub limits: ResourceLimits,
}

fn plain(text: &[u8]) -> Vec<u8> {
    unix_line_ends(without_bom(text).to_vec())
}

impl<'host> OutputChecker<'_, 'host> {
    pub(super) fn check(
        mut self,
        case: CaseExpectation,
        printed: &[u8],
    ) -> Result<CaseJudgement, GraderFault> {
        let printed = plain(printed);
        let outcome = self.with_invocation(case, &printed, |sandbox, program, invocation| {
            sandbox.run(program, invocation)
        })?;
        let mut judgement = self.ruling(&outcome, JudgeProgramRole::Checker)?;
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
        let answer = plain(case.answer.unwrap_or_default());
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
    pub(super) fn ruling(
        &self,
        outcome: &RunOutcome,
        role: JudgeProgramRole,
    ) -> Result<CaseJudgement, GraderFault> {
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
                    RunEnding::new(ending, &self.limits),
                    stderr_excerpt(&outcome.stderr),
                );
                return Err(GraderFault(fault.trim_end().to_owned()));
            }
        };
        if credit == whole(1) {
            return Ok(CaseJudgement::PASS);
        }
        let credit = (credit != whole(0)).then_some(credit);
        let reason = match self.message("teammessage.txt") {
            message if !message.is_empty() => FailureReason::Text(message),
            _ if credit.is_some() => FailureReason::PartlyRight,
            _ => rejected,
        };
        let judge_message = self.message("judgemessage.txt");
        let failure = CaseFailure { judge_message, ..CaseFailure::new(reason) };
        Ok(CaseJudgement { credit, ..CaseJudgement::wrong_output(failure) })
    }

    /// Returns the credit, from 0 to 1, that a checker gave to an output which it accepted.
    fn credit(&self, name: &str) -> Result<ExactNumber, GraderFault> {
        let Some(written) = self.sandbox.read_output_file(CREDIT_FILE) else { return Ok(whole(1)) };
        let written = start_of(written.trim_ascii(), 60);
        let Some(number) = written.parse::<f64>().ok().filter(|it| (0.0..=1.0).contains(it)) else {
            return Err(GraderFault(format!(
                "the {name} wrote `{written}` in {CREDIT_FILE}: it must write a number from 0 to 1"
            )));
        };
        // Nine decimals, so that a checker's 0.9999999999999999 is a pass.
        const PARTS: u32 = 1_000_000_000;
        Ok(whole((number * f64::from(PARTS)).round() as u32) / whole(PARTS))
    }

    fn message(&self, file: &str) -> String {
        start_of(
            self.sandbox.read_output_file(file).unwrap_or_default().trim_ascii(),
            EXCERPT_BYTES,
        )
    }
}
