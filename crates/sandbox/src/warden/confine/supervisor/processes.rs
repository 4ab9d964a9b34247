//! Decides the system calls that act on a process, such as `kill`. The target must be a process of
//! the same run.

use rustix::process::getpgid;

use super::call::{PendingSyscall, SyscallResponse};
use crate::DeniedOperation;
use crate::warden::sample::{ProcessSample, ProcessTreeSample, is_descendant, parent_of};

pub fn decide(call: &PendingSyscall, max_processes: u64) -> SyscallResponse {
    // A process group can outlive its leader, as in a shell pipeline, so check its members too.
    let is_own_group = |group: i32| {
        let is_member = |process: &ProcessSample| {
            getpgid(Some(process.pid)).is_ok_and(|pgid| pgid.as_raw_pid() == group)
        };
        is_descendant(group)
            || ProcessTreeSample::take(max_processes).processes.iter().any(is_member)
    };
    let allow_if_own = |target: i32, attempt: DeniedOperation| match target {
        _ if is_descendant(target) => SyscallResponse::Continue,
        _ if target > 0 && parent_of(target).is_none() => {
            SyscallResponse::Refuse(libc::ESRCH, None)
        }
        _ => SyscallResponse::Refuse(libc::EPERM, Some(attempt)),
    };
    let (first, second) = (call.int(0), call.int(1));
    match call.number {
        libc::SYS_kill if first < -1 && is_own_group(first.wrapping_neg()) => {
            SyscallResponse::Continue
        }
        libc::SYS_kill if first < -1 => {
            allow_if_own(first.wrapping_neg(), DeniedOperation::SignalAnother)
        }
        libc::SYS_kill | libc::SYS_tkill | libc::SYS_tgkill => {
            allow_if_own(first, DeniedOperation::SignalAnother)
        }
        libc::SYS_rt_sigqueueinfo | libc::SYS_rt_tgsigqueueinfo => {
            allow_if_own(first, DeniedOperation::SignalAnother)
        }
        libc::SYS_ptrace => allow_if_own(second, DeniedOperation::TraceAnother),
        // Deny new process groups once the run is over its process limit. Each group needs a
        // separate kill, so more groups would make a fork bomb harder to stop.
        libc::SYS_setsid | libc::SYS_setpgid
            if ProcessTreeSample::take(max_processes).threads > max_processes =>
        {
            SyscallResponse::Refuse(libc::EPERM, None)
        }
        libc::SYS_setsid => SyscallResponse::Continue,
        libc::SYS_setpgid if second == 0 || is_own_group(second) => SyscallResponse::Continue,
        libc::SYS_setpgid => allow_if_own(second, DeniedOperation::ControlAnother),
        libc::SYS_setpriority if first != libc::PRIO_PROCESS as i32 => {
            allow_if_own(-1, DeniedOperation::ControlAnother)
        }
        libc::SYS_setpriority if second == 0 => SyscallResponse::Continue,
        libc::SYS_setpriority => allow_if_own(second, DeniedOperation::ControlAnother),
        // Pretend to set `RLIMIT_LOCKS`. Linux does not enforce this limit, and its value must not
        // change because it identifies the sandbox's processes.
        libc::SYS_prlimit64 if second == libc::RLIMIT_LOCKS as i32 && call.args[2] != 0 => {
            SyscallResponse::Done
        }
        libc::SYS_prlimit64 => allow_if_own(first, DeniedOperation::ControlAnother),
        libc::SYS_sched_setaffinity | libc::SYS_sched_setscheduler => {
            allow_if_own(first, DeniedOperation::ControlAnother)
        }
        libc::SYS_sched_setparam | libc::SYS_sched_setattr => {
            allow_if_own(first, DeniedOperation::ControlAnother)
        }
        // These calls fail as if the kernel lacked them, which libraries handle well.
        libc::SYS_shmget | libc::SYS_semget | libc::SYS_msgget | libc::SYS_mq_open => {
            SyscallResponse::Refuse(libc::ENOSYS, Some(DeniedOperation::Ipc))
        }
        libc::SYS_memfd_create => {
            SyscallResponse::Refuse(libc::ENOSYS, Some(DeniedOperation::MemoryFile))
        }
        libc::SYS_inotify_init1 => {
            SyscallResponse::Refuse(libc::ENOSYS, Some(DeniedOperation::WatchFiles))
        }
        #[cfg(target_arch = "x86_64")]
        libc::SYS_inotify_init => {
            SyscallResponse::Refuse(libc::ENOSYS, Some(DeniedOperation::WatchFiles))
        }
        _ => SyscallResponse::Refuse(libc::EPERM, None),
    }
}
