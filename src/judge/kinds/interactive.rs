//! Tests in which the student's program talks with the course's interactor, which judges it.

use super::{CaseRun, output};
use crate::judge::checker::JudgeProgramRole;
use crate::judge::{CaseFailure, CaseJudgement, OutputChecker, dialogue, ending};
use crate::sandbox::{
    ACCEPTED, ConversationSide, GraderFault, ProgramTermination, Resource, RunOutcome, Sandbox,
    converse,
};
use crate::sentences::FailureExplanation;

pub fn judge(
    run: &CaseRun,
    sandbox: &mut Sandbox,
    interactor: Option<OutputChecker>,
) -> Result<(RunOutcome, CaseJudgement), GraderFault> {
    let mut interactor =
        interactor.ok_or(GraderFault("the test's interactor was not built".into()))?;
    let (test, case) = (run.test, run.expectation());
    let talk = run.inputs.with_invocation(run.limits, |invocation| {
        let student = ConversationSide { sandbox: &mut *sandbox, program: run.program, invocation };
        interactor.with_invocation(case, &[], |sandbox, program, invocation| {
            converse(student, ConversationSide { sandbox, program, invocation })
        })
    })?;
    // A program may crash or hang only because the interactor has already left.
    let interactor_gave_up_first =
        talk.partner_ended_first && talk.partner.ending != ProgramTermination::Exited(ACCEPTED);
    let mut judgement = if test.ends_well(talk.program.ending) || interactor_gave_up_first {
        interactor.ruling(&talk.partner, JudgeProgramRole::Interactor)?
    } else {
        let (verdict, reason, cause) = ending::explain(&talk.program, test, case)?;
        let both_waited = talk.program.ending == ProgramTermination::Exceeded(Resource::Wall)
            && !talk.partner_ended_first;
        let explanation =
            Vec::from_iter(both_waited.then_some(FailureExplanation::DidNotFlush).or(cause));
        CaseJudgement::failed(verdict, CaseFailure { explanation, ..CaseFailure::new(reason) })
    };
    if let Some(failure) = &mut judgement.failure {
        let pieces = talk.transcript.pieces.iter();
        let pieces = pieces.map(|(is_programs, said)| (*is_programs, &said[..]));
        failure.dialogue = dialogue::shown(pieces, talk.transcript.is_cut);
        failure.add_context(&talk.program, case.input);
    }
    let judgement = judgement.with_fingerprint(test, &talk.program.stdout);
    let judgement = output::with_files_checked(judgement, run, sandbox, &talk.program)?;
    Ok((talk.program, judgement))
}
