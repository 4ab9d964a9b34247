//! Judges a program by its conversation with an instructor's interactor.

use super::checker::Checker;
use super::{Expectation, Failure, Verdict, dialogue, ending, with_context};
use crate::course::Test;
use crate::sandbox::{Ending, Fault, Outcome, Party, REJECTED, Resource, converse};
use crate::sentences::endings as say;

pub fn judge(
    program: Party,
    mut interactor: Checker,
    test: &Test,
    case: Expectation,
) -> Result<(Outcome, Verdict, Option<Failure>), Fault> {
    let talk = interactor.with_invocation(case, &[], |sandbox, partner, invocation| {
        converse(program, Party { sandbox, program: partner, invocation })
    })?;
    let has_failed = !test.ends_well(talk.program.ending);
    // A program may crash or hang for no other reason than that the interactor has left.
    let was_rejected_first =
        talk.partner_ended_first && talk.partner.ending == Ending::Exited(REJECTED);
    let has_interactor_failed =
        talk.partner_ended_first && talk.partner.ending != Ending::Exited(crate::sandbox::ACCEPTED);
    let (verdict, failure) = if has_failed && !was_rejected_first && !has_interactor_failed {
        let (verdict, reason, cause) = ending::explain(&talk.program, test, case)?;
        let is_stuck =
            talk.program.ending == Ending::Exceeded(Resource::Wall) && !talk.partner_ended_first;
        let explanation = Vec::from_iter(is_stuck.then(say::did_not_flush).or(cause));
        (verdict, Failure { reason, explanation, ..Failure::default() })
    } else {
        match interactor.ruling(&talk.partner, "interactor")? {
            Some(failure) => (Verdict::WrongOutput, failure),
            None => return Ok((talk.program, Verdict::Pass, None)),
        }
    };
    let pieces = talk.transcript.pieces.iter().map(|(is_programs, said)| (*is_programs, &said[..]));
    let failure = Failure { dialogue: dialogue::shown(pieces, talk.transcript.is_cut), ..failure };
    let failure = with_context(failure, &talk.program, case.input);
    Ok((talk.program, verdict, Some(failure)))
}
