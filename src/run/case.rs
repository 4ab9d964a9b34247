//! Runs one case and records how it went.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::case_files::{self, Given};
use super::exercise_run::Context;
use super::{blame, snapshot};
use crate::build::{Blamed, Build, BuildFailure};
use crate::course::{Case, Entry, Test};
use crate::judge::{self, Checker, Expectation, Failure, Verdict};
use crate::limits::{Limits, Used};
use crate::sandbox::{Fault, Host, Invocation, Outcome, Party, Program, Sandbox};
use crate::sentences::endings as say;

/// Typing costs the program some waiting for each line, which must not count against it.
const TIME_TO_TYPE: Duration = Duration::from_secs(4);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CaseRecord {
    pub verdict: Verdict,
    pub failure: Option<Box<Failure>>,
    /// The case's lines in the snapshot.
    pub output: String,
    /// A hash of a wrong output, less what the comparison ignores.
    pub fingerprint: Option<String>,
    /// It differs from run to run, so it is never stored.
    #[serde(skip)]
    pub used: Used,
    /// What the sandbox refused, if that may be why it failed. Such a record is never stored.
    #[serde(skip)]
    pub refused: Blamed,
}

impl CaseRecord {
    fn not_run(verdict: Verdict, failure: Option<Failure>) -> Self {
        Self {
            verdict,
            failure: failure.map(Box::new),
            output: String::new(),
            fingerprint: None,
            used: Used::default(),
            refused: Blamed::default(),
        }
    }

    pub fn missing() -> Self {
        Self::not_run(Verdict::Missing, None)
    }

    pub fn unbuilt(build: &Build, BuildFailure(log): &BuildFailure) -> Self {
        let failure = Failure {
            reason: say::does_not_build(),
            explanation: blame::sentences(&build.blamed),
            stderr: log.clone(),
            ..Failure::default()
        };
        Self { refused: build.blamed.clone(), ..Self::not_run(Verdict::BuildFailed, Some(failure)) }
    }

    /// Whether the same program would get this result again.
    pub fn may_be_stored(&self) -> bool {
        self.verdict.is_from_the_program() && self.refused.refusals.is_empty()
    }
}

impl From<Fault> for CaseRecord {
    fn from(Fault(reason): Fault) -> Self {
        let reason = crate::text::printable(reason.as_bytes());
        Self::not_run(Verdict::GraderError, Some(Failure { reason, ..Failure::default() }))
    }
}

/// A judged case, with all that went in and came out.
pub struct Tried {
    pub record: CaseRecord,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub outcome: Outcome,
}

/// One job's sandboxes. Answers and the course's programs never enter the student's.
pub struct Sandboxes<'a> {
    pub student: Sandbox<'a>,
    pub course: Sandbox<'a>,
    /// Whether a student's Python case may start as a fork.
    pub may_fork: bool,
}

impl<'a> Sandboxes<'a> {
    pub fn new(host: &'a Host) -> Self {
        Self { student: host.sandbox(), course: host.sandbox(), may_fork: false }
    }

    /// Judges a case of a test whose `program` is part of `build`.
    pub fn try_case(
        &mut self,
        build: &Build,
        program: &Arc<Program>,
        test: &Test,
        case: &Case,
        context: &Context,
    ) -> Result<Tried, Fault> {
        let given = Given::read(test, case)?;
        let answer = case.answer.as_ref().map(|it| case_files::expected(test, it)).transpose()?;
        let run = Run { program, test, case, given: &given, answer: answer.as_deref(), context };
        let (mut record, outcome) = self.try_as_a_person_would(build, &run)?;
        if let Some(failure) = &mut record.failure {
            let expected = answer.as_deref().unwrap_or_default();
            blame::check_answer_encoding(test, case, expected, &outcome.stdout, record.verdict)?;
            record.refused =
                blame::explain(&mut self.student, build, test, &given, &outcome, failure)?;
        }
        Ok(Tried { record, input: given.input, answer, outcome })
    }

    /// Runs a case, and again where it may have failed only because no person sat at the keyboard.
    fn try_as_a_person_would(
        &mut self,
        build: &Build,
        run: &Run,
    ) -> Result<(CaseRecord, Outcome), Fault> {
        let (mut is_typed, mut limits) = (!run.case.dialogue.is_empty(), run.test.limits);
        let mut best = self.try_once(run, is_typed, limits)?;
        if !is_typed && may_need_typing(build, run, best.0.verdict) {
            let patient = Limits { wall: limits.wall + TIME_TO_TYPE, ..limits };
            let typed = self.try_once(run, true, patient)?;
            if typed.0.verdict < best.0.verdict || pauses(&typed.0) {
                (best, is_typed, limits) = (typed, true, patient);
            }
        }
        // Programs from Windows often wait for Enter at their end, to keep their window open.
        if pauses(&best.0) {
            let given = run.given.with_enter();
            let pressed = self.try_once(&Run { given: &given, ..*run }, is_typed, limits)?;
            if pressed.0.verdict == Verdict::Pass {
                best = pressed;
            }
        }
        Ok(best)
    }

    fn try_once(
        &mut self,
        run: &Run,
        is_typed: bool,
        limits: Limits,
    ) -> Result<(CaseRecord, Outcome), Fault> {
        let Run { program, test, case, given, answer, context } = *run;
        let (alternatives, dialogue) = (&case.alternatives[..], &case.dialogue[..]);
        let expectation = Expectation { input: &given.input, answer, alternatives, dialogue };
        let checker = context.prepared.checker(test, context.builder, &mut self.course)?;
        let checker = checker.map(|program| Checker {
            program,
            args: &test.checker_args,
            sandbox: &mut self.course,
            limits: context.prepared.course.build_limits,
        });
        let (outcome, mut verdict, mut failure) = match checker {
            Some(interactor) if test.is_interactive() => {
                given.with_invocation(limits, |invocation| {
                    let party = Party { sandbox: &mut self.student, program, invocation };
                    judge::judge_interactive(party, interactor, test, expectation)
                })?
            }
            checker => {
                // The interpreter that is forked stays, and so does its command line.
                let has_secret_words = test.hidden
                    && self.student.shows_processes()
                    && !(test.args.is_empty() && test.entry == Entry::Main);
                let may_fork = self.may_fork && case.args.is_empty() && !has_secret_words;
                let outcome = given.with_invocation(limits, |invocation| {
                    self.student.run(program, Invocation { is_typed, may_fork, ..invocation })
                })?;
                let (verdict, failure) = judge::judge(&outcome, test, expectation, checker)?;
                (outcome, verdict, failure)
            }
        };
        if failure.is_none()
            && let Some(unfinished) = blame::unfinished_suite(&self.student, &program.command, test)
        {
            verdict = Verdict::Crash;
            failure = Some(judge::with_context(unfinished, &outcome, &[]));
        }
        let mut wrong_file = None;
        if failure.as_ref().is_none_or(|it| it.is_only_the_status)
            && let Some((found, wrong)) = self.wrong_file(run, &outcome)?
        {
            match &mut failure {
                Some(crash) => crash.has_more_faults(),
                None => {
                    (verdict, failure, wrong_file) =
                        (Verdict::WrongOutput, Some(wrong), Some(found))
                }
            }
        }
        let wrong_output = wrong_file.as_ref().unwrap_or(&outcome.stdout);
        let fingerprint = (failure.as_ref().filter(|_| verdict == Verdict::WrongOutput))
            .map(|failure| judge::fingerprint(test, wrong_output, failure));
        // How far a program gets once its interactor has left is down to the host.
        let is_repeatable = !test.is_interactive() || failure.is_none();
        let record = CaseRecord {
            verdict,
            fingerprint,
            failure: failure.map(Box::new),
            output: if is_repeatable { snapshot::output(&outcome, test) } else { String::new() },
            used: outcome.used(),
            refused: Blamed::default(),
        };
        Ok((record, outcome))
    }

    /// The first file that the last run had to write and got wrong, with what is wrong in it.
    fn wrong_file(
        &self,
        run: &Run,
        outcome: &Outcome,
    ) -> Result<Option<(Vec<u8>, Failure)>, Fault> {
        let Run { test, case, given, .. } = *run;
        for (name, text) in &case.writes {
            let (expected, found) =
                (case_files::expected(test, text)?, self.student.left_behind(name));
            let failure =
                judge::judge_file(name, &expected, found.as_deref(), outcome, test, &given.input)?;
            if let Some(failure) = failure {
                return Ok(Some((found.unwrap_or_default(), failure)));
            }
        }
        Ok(None)
    }
}

/// All that stays the same when a case is run a second time.
#[derive(Clone, Copy)]
struct Run<'a> {
    program: &'a Arc<Program>,
    test: &'a Test,
    case: &'a Case,
    given: &'a Given<'a>,
    answer: Option<&'a [u8]>,
    context: &'a Context<'a>,
}

fn pauses(record: &CaseRecord) -> bool {
    record.failure.as_ref().is_some_and(|failure| failure.is_only_a_pause())
}

/// Whether a program may have failed only because it got all its lines at once.
fn may_need_typing(build: &Build, run: &Run, verdict: Verdict) -> bool {
    // A second try would help a program that is right only by chance.
    let has_failed =
        if run.test.random { verdict == Verdict::Crash } else { verdict != Verdict::Pass };
    has_failed
        && run.given.stdin().trim_ascii_end().contains(&b'\n')
        && build.habits().may_lose_input
}
