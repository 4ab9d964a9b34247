//! Asks an instructor's checker or interactor, by the Kattis convention.

use std::sync::Arc;

use super::{EXCERPT_BYTES, Excerpt, Expectation, Failure, stderr_excerpt};
use crate::limits::Limits;
use crate::sandbox::{
    ACCEPTED, Ending, Fault, INPUTS, Invocation, Outcome, Program, REJECTED, SCRATCH, Sandbox,
};
use crate::sentences::describe_ending;
use crate::sentences::endings as say;
use crate::text::{start_of, unix_line_ends, without_bom};

pub struct Checker<'a, 'host> {
    pub program: &'a Arc<Program>,
    pub args: &'a [String],
    /// Not the student's sandbox, which must never hold an answer.
    pub sandbox: &'a mut Sandbox<'host>,
    pub limits: Limits,
}

fn plain(text: &[u8]) -> Vec<u8> {
    unix_line_ends(without_bom(text).to_vec())
}

impl<'host> Checker<'_, 'host> {
    pub(super) fn check(
        mut self,
        case: Expectation,
        printed: &[u8],
    ) -> Result<Option<Failure>, Fault> {
        let printed = plain(printed);
        let outcome = self.with_invocation(case, &printed, |sandbox, program, invocation| {
            sandbox.run(program, invocation)
        })?;
        let failure = self.ruling(&outcome, "checker")?;
        Ok(failure.map(|failure| Failure { printed: Some(Excerpt::start(&printed)), ..failure }))
    }

    pub(super) fn with_invocation<T>(
        &mut self,
        case: Expectation,
        stdin: &[u8],
        run: impl FnOnce(&mut Sandbox<'host>, &Arc<Program>, Invocation) -> T,
    ) -> T {
        let answer = plain(case.answer.unwrap_or_default());
        let paths = [format!("{INPUTS}/input"), format!("{INPUTS}/answer"), format!("{SCRATCH}/")];
        let invocation = Invocation {
            args: &[&paths, self.args].concat(),
            stdin,
            files: &[("input", case.input), ("answer", &answer)],
            ..Invocation::bare(self.limits)
        };
        run(self.sandbox, self.program, invocation)
    }

    /// `None` if it accepted.
    pub(super) fn ruling(&self, outcome: &Outcome, role: &str) -> Result<Option<Failure>, Fault> {
        let message = |name| {
            let text = self.sandbox.left_behind(name).unwrap_or_default();
            start_of(text.trim_ascii(), EXCERPT_BYTES)
        };
        match outcome.ending {
            Ending::Exited(ACCEPTED) => Ok(None),
            Ending::Exited(REJECTED) => Ok(Some(Failure {
                reason: Some(message("teammessage.txt"))
                    .filter(|it| !it.is_empty())
                    .unwrap_or_else(|| say::rejected_by(role)),
                judge_message: message("judgemessage.txt"),
                ..Failure::default()
            })),
            ending => {
                let fault = format!(
                    "the {role} {}: it must exit with {ACCEPTED} to accept or {REJECTED} to reject\n{}",
                    describe_ending(ending, &self.limits),
                    stderr_excerpt(&outcome.stderr),
                );
                Err(Fault(fault.trim_end().to_owned()))
            }
        }
    }
}
