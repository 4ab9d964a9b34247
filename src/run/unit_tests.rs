//! A test whose one run of a suite judges all its cases.

use std::collections::HashMap;
use std::sync::Arc;

use super::blame;
use super::case::{CaseRecord, Sandboxes};
use super::case_files::Given;
use crate::build::Build;
use crate::course::{Case, Test};
use crate::judge::{self, Expectation, Failure, UnitTest, Verdict};
use crate::limits::Limits;
use crate::sandbox::{Ending, Fault, Outcome, Program, Sandbox};
use crate::sentences::endings as say;

/// How the suite ended, and what its report says if it wrote one.
pub fn run(
    sandbox: &mut Sandbox,
    program: &Arc<Program>,
    test: &Test,
    limits: Limits,
) -> Result<(Outcome, Option<Vec<UnitTest>>), Fault> {
    let case = Case::default();
    let given = Given::read(test, &case)?;
    let outcome = given.with_invocation(limits, |invocation| sandbox.run(program, invocation))?;
    let has_ended = matches!(outcome.ending, Ending::Exited(_))
        && blame::unfinished_suite(sandbox, &program.command, test).is_none();
    let report = test.junit.as_ref().filter(|_| has_ended);
    let report = report.and_then(|path| sandbox.left_behind(path));
    Ok((outcome, report.and_then(|xml| judge::unit_tests(&xml))))
}

impl Sandboxes<'_> {
    /// A record for each of the test's cases. One that the report lacks has failed.
    pub fn judge_unit_tests(
        &mut self,
        build: &Build,
        program: &Arc<Program>,
        test: &Test,
    ) -> Result<Vec<CaseRecord>, Fault> {
        let (outcome, report) = run(&mut self.student, program, test, test.limits)?;
        let ran: HashMap<&str, &UnitTest> =
            report.iter().flatten().map(|it| (&*it.name, it)).collect();
        let unrun = match &report {
            // A suite that cannot be imported reports that under some other name.
            Some(report) => {
                let is_other = |it: &&UnitTest| {
                    !it.is_skipped && test.cases.iter().all(|case| case.name != it.name)
                };
                let cause = report
                    .iter()
                    .take(test.cases.len() + 10)
                    .filter(is_other)
                    .find_map(|it| it.failure.as_ref());
                let stderr = cause.map(|(_, failure)| failure.stderr.clone()).unwrap_or_default();
                (
                    Verdict::Crash,
                    Failure { reason: say::unit_test_not_run(), stderr, ..Failure::default() },
                )
            }
            None => {
                let (verdict, failure) =
                    judge::judge(&outcome, test, Expectation::default(), None)?;
                let reason = say::no_report(test.junit.as_deref().unwrap_or_default());
                let silent = blame::unfinished_suite(&self.student, &program.command, test)
                    .unwrap_or(Failure { reason, ..Failure::default() });
                failure.map_or((Verdict::Crash, silent), |it| (verdict, it))
            }
        };
        let record = |case: &Case| {
            let failure = ran.get(&*case.name).map_or(Some(&unrun), |it| it.failure.as_ref());
            CaseRecord {
                verdict: failure.map_or(Verdict::Pass, |(verdict, _)| *verdict),
                fingerprint: failure
                    .filter(|it| it.0 == Verdict::WrongOutput)
                    .map(|it| judge::fingerprint_of_text(&it.1.reason)),
                failure: failure.map(|(_, failure)| Box::new(failure.clone())),
                output: String::new(),
                used: outcome.used(),
                refused: Default::default(),
            }
        };
        let mut records: Vec<CaseRecord> = test.cases.iter().map(record).collect();
        if let Some(first) = records.iter_mut().find(|record| record.failure.is_some())
            && let Some(failure) = &mut first.failure
        {
            let case = Case::default();
            let given = Given::read(test, &case)?;
            first.refused =
                blame::explain(&mut self.student, build, test, &given, &outcome, failure)?;
        }
        Ok(records)
    }
}
