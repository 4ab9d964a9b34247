//! What the sandbox reports about a run, in words.

use std::path::Path;

use super::endings as say;
use crate::limits::{Limits, MB};
use crate::sandbox::{Ending, Refusal, Resource};
use crate::text::one_line;

/// The ending in words that follow "the program".
pub fn describe_ending(ending: Ending, limits: &Limits) -> String {
    let megabytes = |bytes: u64| (bytes as f64 / MB as f64 * 1000.0).round() / 1000.0;
    match ending {
        Ending::Exited(status) => say::exited(status),
        Ending::Signalled(signal) => say::ended_by(
            &signal_hook::low_level::signal_name(signal)
                .map_or_else(|| say::unknown_signal(signal), Into::into),
        ),
        Ending::Exceeded(Resource::Cpu) => say::used_cpu(limits.cpu.as_secs_f64()),
        Ending::Exceeded(Resource::Wall) => say::waited(limits.wall.as_secs_f64()),
        Ending::Exceeded(Resource::Memory) => say::used_memory(megabytes(limits.memory_bytes)),
        Ending::Exceeded(Resource::Output) => say::printed_too_much(megabytes(limits.output_bytes)),
        Ending::Exceeded(Resource::Processes) => say::started_too_many(limits.processes),
        Ending::Exceeded(Resource::Scratch) => {
            say::wrote_too_much(megabytes(limits.scratch_bytes), limits.scratch_files)
        }
    }
}

/// In words that follow "it tried to".
pub fn describe_refusal(refusal: &Refusal) -> String {
    let shown = |path: &Path| one_line(&path.to_string_lossy());
    match refusal {
        Refusal::Read(path) => say::read_outside(&shown(path)),
        Refusal::Write(path) => say::write_outside(&shown(path)),
        Refusal::Network => say::use_the_network(),
        Refusal::OutsideSocket => say::use_a_socket(),
        Refusal::Ipc => say::use_ipc(),
        Refusal::MemoryFile => say::use_a_memory_file(),
        Refusal::WatchFiles => say::watch_files(),
        Refusal::ChangePermissions => say::change_permissions(),
        Refusal::ChangeDate => say::change_date(),
        Refusal::SignalAnother => say::signal_another(),
        Refusal::TraceAnother => say::trace_another(),
        Refusal::ControlAnother => say::control_another(),
    }
}
