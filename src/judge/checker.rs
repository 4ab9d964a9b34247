//! Asks an instructor's checker, by the Kattis convention.

use std::sync::Arc;

use super::{EXCERPT_BYTES, Excerpt, Expectation, Failure, describe, stderr_excerpt};
use crate::limits::Limits;
use crate::sandbox::{Ending, Fault, INPUTS, Job, Program, SCRATCH, Sandbox};
use crate::text::{start_of, unix_line_ends, without_bom};

const ACCEPTED: i32 = 42;
const REJECTED: i32 = 43;

pub struct Checker<'a, 'host> {
    pub program: &'a Arc<Program>,
    /// Not the student's sandbox, which must never hold an answer.
    pub sandbox: &'a mut Sandbox<'host>,
    pub limits: Limits,
}

impl Checker<'_, '_> {
    pub(super) fn check(self, case: Expectation, printed: &[u8]) -> Result<Option<Failure>, Fault> {
        let plain = |text: &[u8]| unix_line_ends(without_bom(text).to_vec());
        let (answer, printed) = (plain(case.answer.unwrap_or_default()), plain(printed));
        let job = Job {
            args: &[format!("{INPUTS}/input"), format!("{INPUTS}/answer"), format!("{SCRATCH}/")],
            stdin: &printed,
            files: &[("input", case.input), ("answer", &answer)],
            limits: self.limits,
        };
        let outcome = self.sandbox.run(self.program, job)?;
        let message = |name| {
            let text = self.sandbox.left_behind(name).unwrap_or_default();
            start_of(text.trim_ascii(), EXCERPT_BYTES)
        };
        match outcome.ending {
            Ending::Exited(ACCEPTED) => Ok(None),
            Ending::Exited(REJECTED) => Ok(Some(Failure {
                reason: match message("teammessage.txt") {
                    said if said.is_empty() => crate::sentences::endings::checker_rejected(),
                    said => said,
                },
                printed: Some(Excerpt::start(&printed)),
                judge_message: message("judgemessage.txt"),
                ..Failure::default()
            })),
            ending => {
                let fault = format!(
                    "the checker {}: it must exit with {ACCEPTED} to accept or {REJECTED} to reject\n{}",
                    describe(ending, &self.limits),
                    stderr_excerpt(&outcome.stderr),
                );
                Err(Fault(fault.trim_end().to_owned()))
            }
        }
    }
}
