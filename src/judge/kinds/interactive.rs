//! Judges interactive tests. The student's program exchanges messages with the instructor's judging
//! program (the interactor), which decides whether it passes.

use super::{TestCaseRunContext, output};
use crate::judge::checker::JudgeProgramRole;
use crate::judge::{CaseFailure, CaseVerdictWithDetails, OutputChecker, dialogue, ending};
use crate::sandbox::{
    ACCEPTED, GradingMachineError, InteractiveRunParticipant, LimitedResource, ProgramTermination,
    Sandbox, SandboxedRunResult, converse,
};
use crate::sentences::FailureExplanation;

pub fn judge(
    run: &TestCaseRunContext,
    sandbox: &mut Sandbox,
    interactor: Option<OutputChecker>,
) -> Result<(SandboxedRunResult, CaseVerdictWithDetails), GradingMachineError> {
    let mut interactor =
        interactor.ok_or(GradingMachineError("the test's interactor was not built".into()))?;
    let (test, case) = (run.test, run.expectation());
    let conversation = run.inputs.with_invocation(run.limits, |invocation| {
        let student =
            InteractiveRunParticipant { sandbox: &mut *sandbox, program: run.program, invocation };
        interactor.with_invocation(case, &[], |sandbox, program, invocation| {
            converse(student, InteractiveRunParticipant { sandbox, program, invocation })
        })
    })?;
    // If the judging program rejected the student's program and exited first, use its decision. The
    // student's program may have crashed or hung only because the other side was gone.
    let interactor_gave_up_first = conversation.partner_ended_first
        && conversation.partner.ending != ProgramTermination::Exited(ACCEPTED);
    let mut judgement =
        if test.accepts_exit(conversation.program.ending) || interactor_gave_up_first {
            interactor.read_decision(&conversation.partner, JudgeProgramRole::Interactor)?
        } else {
            let (verdict, reason, cause) = ending::explain(&conversation.program, test, case)?;
            let both_waited = conversation.program.ending
                == ProgramTermination::Exceeded(LimitedResource::Wall)
                && !conversation.partner_ended_first;
            let explanation =
                Vec::from_iter(both_waited.then_some(FailureExplanation::DidNotFlush).or(cause));
            CaseVerdictWithDetails::failed(
                verdict,
                CaseFailure { explanation, ..CaseFailure::new(reason) },
            )
        };
    if let Some(failure) = &mut judgement.failure {
        let pieces = conversation.transcript.pieces.iter();
        let pieces = pieces.map(|(is_from_program, text)| (*is_from_program, &text[..]));
        failure.dialogue = dialogue::format_transcript(pieces, conversation.transcript.is_cut);
        failure.add_context(&conversation.program, case.input);
    }
    let judgement = judgement.with_fingerprint(test, &conversation.program.stdout);
    let judgement = output::with_files_checked(judgement, run, sandbox, &conversation.program)?;
    Ok((conversation.program, judgement))
}
