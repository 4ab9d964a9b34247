//! Runs two programs in separate sandboxes, with the stdout of each connected to the stdin of the
//! other. The grader relays and records all the data, so neither program can block the other by not
//! reading.

use std::collections::VecDeque;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::link::Live;
use super::{Ending, Fault, Invocation, Outcome, Program, Resource, Sandbox, confirm};
use crate::limits::Limits;

const KEPT_BYTES: usize = 2000;
/// How long to wait for the interactor after the student's program fails. If the interactor rejects
/// an answer in that time, the rejection becomes the verdict.
const LAST_WORD: Duration = Duration::from_millis(100);
/// An estimate of how long the program waits for one message to be relayed on a slow machine.
const RELAY: Duration = Duration::from_millis(1);

pub struct Conversation {
    pub program: Outcome,
    pub partner: Outcome,
    /// Whether the partner program (the interactor) ended before it could have noticed that the
    /// tested program had ended.
    pub partner_ended_first: bool,
    pub transcript: Transcript,
}

/// The most recent messages that the two programs exchanged.
#[derive(Default)]
pub struct Transcript {
    /// Each entry is a flag and a message. The flag is true if the tested program sent the message,
    /// and false if its partner did.
    pub pieces: VecDeque<(bool, Vec<u8>)>,
    /// Whether older messages were dropped to keep the transcript short.
    pub is_cut: bool,
    bytes: usize,
    messages: u32,
}

impl Transcript {
    fn add(&mut self, is_programs: bool, said: &[u8]) {
        let kept = &said[..said.len().min(KEPT_BYTES)];
        self.pieces.push_back((is_programs, kept.into()));
        (self.bytes, self.messages) = (self.bytes + kept.len(), self.messages.saturating_add(1));
        while self.bytes > 2 * KEPT_BYTES {
            self.bytes -= self.pieces.pop_front().map_or(self.bytes, |(_, old)| old.len());
            self.is_cut = true;
        }
    }
}

/// One of the two programs in an interactive run, with its sandbox and its invocation.
pub struct Party<'a, 'host> {
    pub sandbox: &'a mut Sandbox<'host>,
    pub program: &'a Arc<Program>,
    pub invocation: Invocation<'a>,
}

/// Runs `program` interactively with `partner`. If `program` may have timed out because `partner`
/// was slow, the run is repeated with a longer wall limit.
pub fn converse(mut program: Party, mut partner: Party) -> Result<Conversation, Fault> {
    let (host, limits) = (program.sandbox.host, program.invocation.limits);
    let _pass = program.sandbox.pass(program.program, &program.invocation);
    let mut last = None;
    for patience in [1, 4, 16] {
        program.invocation.limits.wall = limits.wall * patience;
        partner.invocation.limits =
            waiting_for(&program.invocation.limits, partner.invocation.limits);
        confirm::confirmed(&host.turn, &limits, |is_pinned| {
            let talk = last.insert(once(&mut program, &mut partner, is_pinned)?);
            let is_decided =
                talk.partner_ended_first && talk.partner.ending == Ending::Exited(super::REJECTED);
            let ending = if is_decided { Ending::Exited(0) } else { talk.program.ending };
            Ok(Outcome { ending, stdout: Vec::new(), ..talk.program.clone() })
        })?;
        let was_kept_waiting = last.as_ref().is_some_and(|talk| {
            talk.program.ending == Ending::Exceeded(Resource::Wall)
                && !talk.partner_ended_first
                && talk.partner.cpu + RELAY * talk.transcript.messages
                    > program.invocation.limits.wall / 4
        });
        if !was_kept_waiting {
            break;
        }
    }
    last.ok_or_else(|| Fault("the conversation did not take place: grade again".into()))
}

/// Extends the partner's wall limit, because the partner is blocked for as long as the tested
/// program computes or sleeps.
fn waiting_for(program: &Limits, own: Limits) -> Limits {
    Limits { wall: own.wall + program.wall + program.cpu * 20, ..own }
}

fn once(program: &mut Party, partner: &mut Party, is_pinned: bool) -> Result<Conversation, Fault> {
    let transcript = Mutex::new(Transcript::default());
    let has_ended = Mutex::new(false);
    let ((to_program, program_hears), (to_partner, partner_hears)) = (channel(), channel());
    let relay = |is_programs: bool, to: &Sender<Vec<u8>>, said: &[u8]| {
        let is_over = *has_ended.lock().unwrap_or_else(PoisonError::into_inner);
        if !is_over {
            transcript.lock().unwrap_or_else(PoisonError::into_inner).add(is_programs, said);
        }
        let _ = to.send(said.into());
    };
    // Records that one of the two programs has ended, and returns whether it was the first.
    let end =
        || !std::mem::replace(&mut *has_ended.lock().unwrap_or_else(PoisonError::into_inner), true);
    let (partner_done, partner_is_done) = channel::<()>();
    let (own, other) = std::thread::scope(|scope| {
        let other = scope.spawn(|| {
            let (to_program, _done) = (to_program, partner_done);
            let live = Live { hears: partner_hears, says: &|said| relay(false, &to_program, said) };
            (
                partner.sandbox.run_once(
                    partner.program,
                    partner.invocation,
                    is_pinned,
                    Some(live),
                ),
                end(),
            )
        });
        let live = Live { hears: program_hears, says: &|said| relay(true, &to_partner, said) };
        let own =
            program.sandbox.run_once(program.program, program.invocation, is_pinned, Some(live));
        if own.as_ref().is_ok_and(|outcome| outcome.ending != Ending::Exited(0)) {
            let _ = partner_is_done.recv_timeout(LAST_WORD);
        }
        end();
        drop(to_partner);
        (own, other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    let transcript = transcript.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(Conversation { program: own?, partner: other.0?, partner_ended_first: other.1, transcript })
}
