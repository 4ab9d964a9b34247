//! Decides the system calls that act on a process, such as `kill`. The target must be a process of
//! the same run.

use rustix::process::getpgid;

use super::call::{Answer, Call};
use crate::Refusal;
use crate::warden::sample::{Process, Sample, is_descendant, parent_of};

pub fn decide(call: &Call, most_processes: u64) -> Answer {
    // A process group can outlive its leader, as in a shell pipeline, so check its members too.
    let is_own_group = |group: i32| {
        let is_member = |process: &Process| {
            getpgid(Some(process.pid)).is_ok_and(|its| its.as_raw_pid() == group)
        };
        is_descendant(group) || Sample::take(most_processes).processes.iter().any(is_member)
    };
    let own = |target: i32, attempt: Refusal| match target {
        _ if is_descendant(target) => Answer::Continue,
        _ if target > 0 && parent_of(target).is_none() => Answer::Refuse(libc::ESRCH, None),
        _ => Answer::Refuse(libc::EPERM, Some(attempt)),
    };
    let (first, second) = (call.int(0), call.int(1));
    match call.number {
        libc::SYS_kill if first < -1 && is_own_group(first.wrapping_neg()) => Answer::Continue,
        libc::SYS_kill if first < -1 => own(first.wrapping_neg(), Refusal::SignalAnother),
        libc::SYS_kill | libc::SYS_tkill | libc::SYS_tgkill => own(first, Refusal::SignalAnother),
        libc::SYS_rt_sigqueueinfo | libc::SYS_rt_tgsigqueueinfo => {
            own(first, Refusal::SignalAnother)
        }
        libc::SYS_ptrace => own(second, Refusal::TraceAnother),
        // Deny new process groups once the run is over its process limit. Each group needs a
        // separate kill, so more groups would make a fork bomb harder to stop.
        libc::SYS_setsid | libc::SYS_setpgid
            if Sample::take(most_processes).threads > most_processes =>
        {
            Answer::Refuse(libc::EPERM, None)
        }
        libc::SYS_setsid => Answer::Continue,
        libc::SYS_setpgid if second == 0 || is_own_group(second) => Answer::Continue,
        libc::SYS_setpgid => own(second, Refusal::ControlAnother),
        libc::SYS_setpriority if first != libc::PRIO_PROCESS as i32 => {
            own(-1, Refusal::ControlAnother)
        }
        libc::SYS_setpriority if second == 0 => Answer::Continue,
        libc::SYS_setpriority => own(second, Refusal::ControlAnother),
        // Pretend to set `RLIMIT_LOCKS`. Linux does not enforce this limit, and its value must not
        // change because it identifies the sandbox's processes.
        libc::SYS_prlimit64 if second == libc::RLIMIT_LOCKS as i32 && call.args[2] != 0 => {
            Answer::Done
        }
        libc::SYS_prlimit64 => own(first, Refusal::ControlAnother),
        libc::SYS_sched_setaffinity | libc::SYS_sched_setscheduler => {
            own(first, Refusal::ControlAnother)
        }
        libc::SYS_sched_setparam | libc::SYS_sched_setattr => own(first, Refusal::ControlAnother),
        // These calls fail as if the kernel lacked them, which libraries handle well.
        libc::SYS_shmget | libc::SYS_semget | libc::SYS_msgget | libc::SYS_mq_open => {
            Answer::Refuse(libc::ENOSYS, Some(Refusal::Ipc))
        }
        libc::SYS_memfd_create => Answer::Refuse(libc::ENOSYS, Some(Refusal::MemoryFile)),
        libc::SYS_inotify_init1 => Answer::Refuse(libc::ENOSYS, Some(Refusal::WatchFiles)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_inotify_init => Answer::Refuse(libc::ENOSYS, Some(Refusal::WatchFiles)),
        _ => Answer::Refuse(libc::EPERM, None),
    }
}
