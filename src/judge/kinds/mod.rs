//! Runs and judges test cases. There is one module for each [`TestKind`].

mod command;
mod interactive;
mod output;
pub mod unit_tests;

use std::sync::Arc;

use super::case_files::CaseInputs;
use super::{CaseExpectation, CaseVerdictWithDetails, OutputChecker};
use crate::course::{Test, TestCase, TestKind};
use crate::limits::ResourceLimits;
use crate::sandbox::{GradingMachineError, RunnableProgram, Sandbox, SandboxedRunResult};

/// Everything that is needed to run a student's program on one test case.
#[derive(Clone, Copy)]
pub struct TestCaseRunContext<'a> {
    pub program: &'a Arc<RunnableProgram>,
    pub test: &'a Test,
    pub case: &'a TestCase,
    pub inputs: &'a CaseInputs<'a>,
    pub answer: Option<&'a [u8]>,
    pub limits: ResourceLimits,
    /// Whether the input is sent one line at a time, as a person would type it.
    pub is_typed: bool,
    /// Whether a Python program may start as a fork of a running interpreter, which is faster.
    pub may_fork: bool,
}

impl TestCaseRunContext<'_> {
    /// Runs the program in the student's sandbox, and judges the run. Returns one judgement, except
    /// for a unit-test suite, which gets one for each of its test cases.
    pub fn judge(
        &self,
        sandbox: &mut Sandbox,
        checker: Option<OutputChecker>,
    ) -> Result<(SandboxedRunResult, Vec<CaseVerdictWithDetails>), GradingMachineError> {
        let (outcome, judgement) = match &self.test.kind {
            TestKind::Output => output::judge(self, sandbox, checker)?,
            TestKind::Interactive => interactive::judge(self, sandbox, checker)?,
            TestKind::Command => command::judge(self, sandbox, checker)?,
            TestKind::UnitTests { report } => return unit_tests::judge(self, report, sandbox),
        };
        Ok((outcome, vec![judgement]))
    }

    fn expectation(&self) -> CaseExpectation<'_> {
        CaseExpectation {
            input: &self.inputs.input,
            answer: self.answer,
            alternatives: &self.case.alternatives,
            dialogue: &self.case.dialogue,
        }
    }
}
