//! Runs two programs in separate sandboxes, with the stdout of each connected to the stdin of the
//! other. The grader relays and records all the data, so neither program can block the other by not
//! reading.

use std::collections::VecDeque;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::warden_client::InteractiveStdio;
use super::{
    GradingMachineError, LimitedResource, ProgramInvocation, ProgramTermination, RunnableProgram,
    Sandbox, SandboxedRunResult, confirm,
};
use crate::limits::ResourceLimits;

const KEPT_BYTES: usize = 2000;
/// How long to wait for the interactor after the student's program fails. If the interactor rejects
/// an answer in that time, the rejection becomes the verdict.
const REJECTION_GRACE_PERIOD: Duration = Duration::from_millis(100);
/// An estimate of how long the program waits for one message to be relayed on a slow machine.
const RELAY_DELAY: Duration = Duration::from_millis(1);

pub struct ConversationOutcome {
    pub program: SandboxedRunResult,
    pub partner: SandboxedRunResult,
    /// Whether the partner program (the interactor) ended before it could have noticed that the
    /// tested program had ended.
    pub partner_ended_first: bool,
    pub transcript: ConversationTranscript,
}

/// The most recent messages that the two programs exchanged.
#[derive(Default)]
pub struct ConversationTranscript {
    /// Each entry is a flag and a message. The flag is true if the tested program sent the message,
    /// and false if its partner did.
    pub pieces: VecDeque<(bool, Vec<u8>)>,
    /// Whether older messages were dropped to keep the transcript short.
    pub is_cut: bool,
    bytes: usize,
    messages: u32,
}

impl ConversationTranscript {
    fn add(&mut self, is_from_program: bool, message: &[u8]) {
        let kept = &message[..message.len().min(KEPT_BYTES)];
        self.pieces.push_back((is_from_program, kept.into()));
        (self.bytes, self.messages) = (self.bytes + kept.len(), self.messages.saturating_add(1));
        while self.bytes > 2 * KEPT_BYTES {
            self.bytes -= self.pieces.pop_front().map_or(self.bytes, |(_, old)| old.len());
            self.is_cut = true;
        }
    }
}

/// One of the two programs in an interactive run, with its sandbox and its invocation.
pub struct InteractiveRunParticipant<'a, 'host> {
    pub sandbox: &'a mut Sandbox<'host>,
    pub program: &'a Arc<RunnableProgram>,
    pub invocation: ProgramInvocation<'a>,
}

/// Runs `program` interactively with `partner`. If `program` may have timed out because `partner`
/// was slow, the run is repeated with a longer wall limit.
pub fn converse(
    mut program: InteractiveRunParticipant,
    mut partner: InteractiveRunParticipant,
) -> Result<ConversationOutcome, GradingMachineError> {
    let (host, limits) = (program.sandbox.host, program.invocation.limits);
    let _permit = program.sandbox.acquire_permit(program.program, &program.invocation);
    let mut last = None;
    for wall_factor in [1, 4, 16] {
        program.invocation.limits.wall = limits.wall * wall_factor;
        partner.invocation.limits =
            partner_limits(&program.invocation.limits, partner.invocation.limits);
        confirm::run_with_retries(&host.run_lock, &limits, |is_pinned| {
            let conversation = last.insert(converse_once(&mut program, &mut partner, is_pinned)?);
            let is_decided = conversation.partner_ended_first
                && conversation.partner.ending == ProgramTermination::Exited(super::REJECTED);
            let ending = if is_decided {
                ProgramTermination::Exited(0)
            } else {
                conversation.program.ending
            };
            Ok(SandboxedRunResult { ending, stdout: Vec::new(), ..conversation.program.clone() })
        })?;
        let was_kept_waiting = last.as_ref().is_some_and(|conversation| {
            conversation.program.ending == ProgramTermination::Exceeded(LimitedResource::Wall)
                && !conversation.partner_ended_first
                && conversation.partner.cpu + RELAY_DELAY * conversation.transcript.messages
                    > program.invocation.limits.wall / 4
        });
        if !was_kept_waiting {
            break;
        }
    }
    last.ok_or_else(|| {
        GradingMachineError("the conversation did not take place: grade again".into())
    })
}

/// Extends the partner's wall limit, because the partner is blocked for as long as the tested
/// program computes or sleeps.
fn partner_limits(program: &ResourceLimits, own: ResourceLimits) -> ResourceLimits {
    ResourceLimits { wall: own.wall + program.wall + program.cpu * 20, ..own }
}

fn converse_once(
    program: &mut InteractiveRunParticipant,
    partner: &mut InteractiveRunParticipant,
    is_pinned: bool,
) -> Result<ConversationOutcome, GradingMachineError> {
    let transcript = Mutex::new(ConversationTranscript::default());
    let has_ended = Mutex::new(false);
    let ((to_program, program_input), (to_partner, partner_input)) = (channel(), channel());
    let relay = |is_from_program: bool, to: &Sender<Vec<u8>>, message: &[u8]| {
        let is_over = *has_ended.lock().unwrap_or_else(PoisonError::into_inner);
        if !is_over {
            transcript.lock().unwrap_or_else(PoisonError::into_inner).add(is_from_program, message);
        }
        let _ = to.send(message.into());
    };
    // Records that one of the two programs has ended, and returns whether it was the first.
    let mark_ended =
        || !std::mem::replace(&mut *has_ended.lock().unwrap_or_else(PoisonError::into_inner), true);
    let (partner_done, partner_is_done) = channel::<()>();
    let (own, other) = std::thread::scope(|scope| {
        let other = scope.spawn(|| {
            let (to_program, _done) = (to_program, partner_done);
            let live = InteractiveStdio {
                input: partner_input,
                on_output: &|message| relay(false, &to_program, message),
            };
            let outcome = partner.sandbox.run_once(
                partner.program,
                partner.invocation,
                is_pinned,
                Some(live),
            );
            (outcome, mark_ended())
        });
        let live = InteractiveStdio {
            input: program_input,
            on_output: &|message| relay(true, &to_partner, message),
        };
        let own =
            program.sandbox.run_once(program.program, program.invocation, is_pinned, Some(live));
        if own.as_ref().is_ok_and(|outcome| outcome.ending != ProgramTermination::Exited(0)) {
            let _ = partner_is_done.recv_timeout(REJECTION_GRACE_PERIOD);
        }
        mark_ended();
        drop(to_partner);
        (own, other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    let transcript = transcript.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(ConversationOutcome {
        program: own?,
        partner: other.0?,
        partner_ended_first: other.1,
        transcript,
    })
}
