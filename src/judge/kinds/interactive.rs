//! Tests in which the student's program talks with the course's interactor, which judges it.

use super::{CaseRun, output};
use crate::judge::checker::Role;
use crate::judge::{Checker, Failure, Judgement, dialogue, ending};
use crate::sandbox::{ACCEPTED, Ending, Fault, Outcome, Party, Resource, Sandbox, converse};
use crate::sentences::Explanation;

pub fn judge(
    run: &CaseRun,
    sandbox: &mut Sandbox,
    interactor: Option<Checker>,
) -> Result<(Outcome, Judgement), Fault> {
    let mut interactor = interactor.ok_or(Fault("the test's interactor was not built".into()))?;
    let (test, case) = (run.test, run.expectation());
    let talk = run.inputs.with_invocation(run.limits, |invocation| {
        let student = Party { sandbox: &mut *sandbox, program: run.program, invocation };
        interactor.with_invocation(case, &[], |sandbox, program, invocation| {
            converse(student, Party { sandbox, program, invocation })
        })
    })?;
    // A program may crash or hang only because the interactor has already left.
    let interactor_gave_up_first =
        talk.partner_ended_first && talk.partner.ending != Ending::Exited(ACCEPTED);
    let mut judgement = if test.ends_well(talk.program.ending) || interactor_gave_up_first {
        interactor.ruling(&talk.partner, Role::Interactor)?
    } else {
        let (verdict, reason, cause) = ending::explain(&talk.program, test, case)?;
        let both_waited =
            talk.program.ending == Ending::Exceeded(Resource::Wall) && !talk.partner_ended_first;
        let explanation = Vec::from_iter(both_waited.then_some(Explanation::DidNotFlush).or(cause));
        Judgement::failed(verdict, Failure { explanation, ..Failure::new(reason) })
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
