//! Builds the seccomp filter, which decides which system calls fail and which are sent to the
//! supervisor thread for a decision.
//!
//! A call that is waiting for the supervisor fails with `EINTR` if a signal arrives first. For that
//! reason few calls are sent there, and never `fork` or a plain `open`. A run in which a call was
//! interrupted is repeated.
//!
//! The filter is assembled by hand because the seccompiler crate cannot send calls to a supervisor.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use libc::*;

use self::SeccompAction::{Allow, Ask, Fail, Pretend};
use self::SeccompCondition::{AnyBit, AtLeast, Is};
use super::checked;

/// A random token. A `kill` or `setpgid` call with this token as its sixth argument bypasses the
/// seccomp supervisor. Only the helper process knows the token, because sandboxed programs can read
/// neither the filter nor the helper's memory.
static BYPASS_TOKEN: AtomicU64 = AtomicU64::new(0);

/// System calls that bypass the seccomp supervisor, because the helper process makes them for every
/// run or cannot afford a delay.
pub mod unsupervised {
    use super::*;

    fn call(number: c_long, first: i32, second: i32) -> io::Result<()> {
        // SAFETY: this function is used only for `kill` and `setpgid`, which take only integers.
        checked(unsafe { syscall(number, first, second, 0, 0, 0, BYPASS_TOKEN.load(Relaxed)) })
            .map(drop)
    }

    /// Sends `SIGKILL` to a process, or to a process group if `target` is negative.
    pub fn kill(target: i32) {
        let _ = call(SYS_kill, target, SIGKILL);
    }

    /// Makes `process` the leader of a new process group. Pass 0 for the calling process.
    pub fn new_process_group(process: i32) -> io::Result<()> {
        call(SYS_setpgid, process, 0)
    }
}

#[derive(Clone, Copy)]
enum SeccompAction {
    Allow,
    /// The system call is sent to the supervisor thread, which decides what happens.
    Ask,
    Fail(i32),
    /// The system call returns success but does nothing.
    Pretend,
}

/// A test on a 32-bit word of the system call's data. The first field is the word's offset, which
/// [`low`] and [`high`] compute for the two halves of an argument.
#[derive(Clone, Copy)]
enum SeccompCondition {
    Is(u32, i32),
    AnyBit(u32, i32),
    AtLeast(u32, i32),
}

const fn low(argument: u32) -> u32 {
    16 + 8 * argument
}

const fn high(argument: u32) -> u32 {
    low(argument) + 4
}

/// A seccomp rule: the system calls it covers, the conditions that must all hold, and the action.
/// The first matching rule applies, and a call that matches no rule is allowed.
type SeccompRule = (&'static [c_long], &'static [SeccompCondition], SeccompAction);

const NEW_NAMESPACE: i32 = CLONE_NEWUSER
    | CLONE_NEWNS
    | CLONE_NEWPID
    | CLONE_NEWNET
    | CLONE_NEWIPC
    | CLONE_NEWUTS
    | CLONE_NEWCGROUP;
const F_SETOWN_EX: i32 = 15;
const IOPRIO_WHO_PROCESS: i32 = 1;
const GB: i32 = 1 << 30;

#[rustfmt::skip]
const RULES: &[SeccompRule] = &[
    // Report writable mappings of 1 GB or more, because the program may crash if one fails. A
    // mapping with `MAP_NORESERVE` only reserves address space, so it is not reported.
    (&[SYS_mmap], &[AnyBit(low(3), MAP_NORESERVE)], Allow),
    (&[SYS_mmap], &[AnyBit(low(2), PROT_WRITE), AtLeast(low(1), GB)], Ask),
    (&[SYS_mmap], &[AnyBit(low(2), PROT_WRITE), AtLeast(high(1), 1)], Ask),

    // These rules cover the file operations that Landlock does not control, and the calls with
    // which the C library uses /tmp and /dev/shm.
    (&[SYS_openat], &[AnyBit(low(2), O_RDWR), AnyBit(low(2), O_EXCL | O_NOFOLLOW)], Ask),
    (&[SYS_unlinkat], &[Is(low(0), AT_FDCWD)], Ask),
    (&[SYS_fchmod, SYS_fchmodat, SYS_utimensat, SYS_linkat], &[], Ask),
    (&[SYS_fchown, SYS_fchownat, SYS_sync, SYS_syncfs], &[], Pretend),
    (&[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr], &[], Fail(EOPNOTSUPP)),
    // `fallocate` could fill the disk between two usage samples. When it fails, the C library falls
    // back to writing zeros.
    (&[SYS_fallocate], &[], Fail(EOPNOTSUPP)),
    (&[SYS_ioctl], &[Is(low(1), FIONREAD as i32)], Allow),
    (&[SYS_ioctl], &[Is(low(1), FIONBIO as i32)], Allow),
    (&[SYS_ioctl], &[Is(low(1), FIOCLEX as i32)], Allow),
    (&[SYS_ioctl], &[Is(low(1), FIONCLEX as i32)], Allow),
    (&[SYS_ioctl], &[], Fail(ENOTTY)),
    // `F_SETOWN` and `F_SETOWN_EX` can direct a signal at any process. A lease (`F_SETLEASE`)
    // blocks other processes that open the file.
    (&[SYS_fcntl], &[Is(low(1), F_SETOWN)], Fail(EPERM)),
    (&[SYS_fcntl], &[Is(low(1), F_SETOWN_EX)], Fail(EPERM)),
    (&[SYS_fcntl], &[Is(low(1), F_SETLEASE)], Fail(EPERM)),

    // Unix stream sockets may be created freely. Datagram sockets may not, because they can send to
    // any address without connecting.
    (&[SYS_socket, SYS_socketpair], &[AnyBit(low(1), SOCK_DGRAM)], Ask),
    (&[SYS_socket, SYS_socketpair], &[Is(low(0), AF_UNIX)], Allow),
    (&[SYS_socket, SYS_socketpair, SYS_connect, SYS_bind, SYS_listen], &[], Ask),

    // These rules cover calls that act on other processes. A pid of 0 means the caller itself, or
    // its own process group.
    (&[SYS_prlimit64], &[Is(low(1), RLIMIT_LOCKS as i32), AtLeast(low(2), 1)], Ask),
    (&[SYS_prlimit64], &[Is(low(1), RLIMIT_LOCKS as i32), AtLeast(high(2), 1)], Ask),
    (&[SYS_setrlimit], &[Is(low(0), RLIMIT_LOCKS as i32)], Pretend),
    (&[SYS_kill, SYS_prlimit64, SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr], &[Is(low(0), 0)], Allow),
    (&[SYS_prlimit64, SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr], &[], Ask),
    (SIGNALLING, &[], Ask),
    (&[SYS_setsid, SYS_setpgid, SYS_setpriority], &[], Ask),
    (&[SYS_ioprio_set], &[Is(low(0), IOPRIO_WHO_PROCESS), Is(low(1), 0)], Allow),
    // The supervisor checks ptrace attaches, because LeakSanitizer must attach to its own process.
    // The remaining ptrace requests work only after an attach.
    (&[SYS_ptrace], &[Is(low(0), PTRACE_ATTACH as i32)], Ask),
    (&[SYS_ptrace], &[Is(low(0), PTRACE_SEIZE as i32)], Ask),
    (&[SYS_ptrace], &[Is(low(0), PTRACE_TRACEME as i32)], Fail(EPERM)),

    // Block the calls with which a program could hide from monitoring or override the sandbox.
    (&[SYS_prctl], &[Is(low(0), PR_SET_DUMPABLE), Is(low(1), 0)], Pretend),
    (&[SYS_seccomp], &[AnyBit(low(1), SECCOMP_FILTER_FLAG_NEW_LISTENER as i32)], Fail(EPERM)),
    (&[SYS_clone], &[AnyBit(low(0), NEW_NAMESPACE)], Fail(EPERM)),
    (&[SYS_unshare, SYS_setns, SYS_ioprio_set, SYS_syslog], &[], Fail(EPERM)),

    // These calls always fail. They go to the supervisor so that it can record the attempt.
    (&[SYS_shmget, SYS_semget, SYS_msgget, SYS_mq_open, SYS_memfd_create, SYS_inotify_init1], &[], Ask),

    // These calls fail as if the kernel lacked them, which libraries handle well. They could bypass
    // the rules above, reach other processes, or create objects that outlive the run or escape its
    // limits.
    (&[
        SYS_clone3, SYS_io_uring_setup, SYS_io_uring_enter, SYS_io_uring_register, SYS_bpf,
        SYS_perf_event_open, SYS_userfaultfd, SYS_process_vm_readv, SYS_process_vm_writev,
        SYS_pidfd_getfd, SYS_pidfd_send_signal, SYS_process_madvise, SYS_process_mrelease, SYS_kcmp,
        SYS_move_pages, SYS_migrate_pages, SYS_keyctl, SYS_add_key, SYS_request_key,
        SYS_shmat, SYS_shmctl, SYS_semop, SYS_semtimedop, SYS_semctl,
        SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_mq_unlink,
        SYS_memfd_secret, SYS_inotify_add_watch, SYS_fanotify_init,
    ], &[], Fail(ENOSYS)),
];

const SIGNALLING: &[c_long] =
    &[SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];

/// Rules that let most signals skip the supervisor, used when the kernel itself keeps signals
/// inside the run. Pids 1 and -1 are still checked, because the helper process is visible as pid 1
/// in the namespace.
const UNSUPERVISED_SIGNAL_RULES: &[SeccompRule] = &[
    (SIGNALLING, &[Is(low(0), 1)], Ask),
    (SIGNALLING, &[Is(low(0), -1)], Ask),
    (SIGNALLING, &[], Allow),
];

/// Seccomp rules for legacy system calls that only x86 has, such as `open` and `chmod`.
#[cfg(target_arch = "x86_64")]
const LEGACY_RULES: &[SeccompRule] = &[
    (&[SYS_open], &[AnyBit(low(1), O_RDWR), AnyBit(low(1), O_EXCL | O_NOFOLLOW)], Ask),
    (&[SYS_chmod, SYS_link, SYS_unlink, SYS_inotify_init], &[], Ask),
    (&[SYS_chown, SYS_lchown], &[], Pretend),
    (&[SYS_utime, SYS_utimes, SYS_futimesat], &[], Fail(ENOSYS)),
];
#[cfg(not(target_arch = "x86_64"))]
const LEGACY_RULES: &[SeccompRule] = &[];

/// Extra rules for audit mode, which send every call that opens or creates a file to the
/// supervisor.
const AUDIT_RULES: &[SeccompRule] = &[
    (&[SYS_openat, SYS_mkdirat, SYS_mknodat, SYS_renameat2, SYS_execve], &[], Ask),
    #[cfg(target_arch = "x86_64")]
    (&[SYS_open, SYS_creat, SYS_mkdir, SYS_rename], &[], Ask),
];

/// The highest system call number that the rules were written for. Higher numbers, including all
/// x32 calls, fail with `ENOSYS`.
const NEWEST_CALL: u32 = 450;

const ARCHITECTURE: Option<u32> = match () {
    () if cfg!(target_arch = "x86_64") => Some(0xc000_003e),
    () if cfg!(target_arch = "aarch64") => Some(0xc000_00b7),
    () => None,
};

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

/// The byte offsets of the system call number and of the architecture in `seccomp_data`.
const NUMBER_OFFSET: u32 = 0;
const ARCH_OFFSET: u32 = 4;

/// Builds BPF instructions that return `result` if all the tests hold, and otherwise fall through
/// to the next instruction.
fn clause(tests: &[SeccompCondition], result: u32) -> Vec<sock_filter> {
    let checks = tests.iter().enumerate().flat_map(|(place, test)| {
        let (at, comparison, value) = match *test {
            Is(at, value) => (at, BPF_JEQ, value),
            AnyBit(at, bits) => (at, BPF_JSET, bits),
            AtLeast(at, least) => (at, BPF_JGE, least),
        };
        let past_the_end = (2 * (tests.len() - place) - 1) as u8;
        let jump = sock_filter {
            jf: past_the_end,
            ..statement(BPF_JMP | comparison | BPF_K, value as u32)
        };
        [statement(BPF_LD | BPF_W | BPF_ABS, at), jump]
    });
    checks.chain([statement(BPF_RET | BPF_K, result)]).collect()
}

fn assemble(
    architecture: u32,
    bypass_token: u64,
    kernel_guards_signals: bool,
    is_audit: bool,
) -> Vec<sock_filter> {
    let fail = |errno: i32| SECCOMP_RET_ERRNO | errno as u32;
    let mut program = vec![
        statement(BPF_LD | BPF_W | BPF_ABS, ARCH_OFFSET),
        sock_filter { jt: 1, ..statement(BPF_JMP | BPF_JEQ | BPF_K, architecture) },
        statement(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
    ];
    program.extend(clause(&[AtLeast(NUMBER_OFFSET, NEWEST_CALL as i32 + 1)], fail(ENOSYS)));
    let has_token = [Is(low(5), bypass_token as i32), Is(high(5), (bypass_token >> 32) as i32)];
    let bypass_rules = [(&[SYS_kill, SYS_setpgid][..], &has_token[..], Allow)];
    for (calls, tests, action) in bypass_rules
        .iter()
        .chain(UNSUPERVISED_SIGNAL_RULES.iter().filter(|_| kernel_guards_signals))
        .chain(AUDIT_RULES.iter().filter(|_| is_audit))
        .chain(RULES)
        .chain(LEGACY_RULES)
    {
        let result = match *action {
            Allow => SECCOMP_RET_ALLOW,
            Ask => SECCOMP_RET_USER_NOTIF,
            Fail(errno) => fail(errno),
            Pretend => fail(0),
        };
        for &call in *calls {
            program.extend(clause(&[&[Is(NUMBER_OFFSET, call as i32)], *tests].concat(), result));
        }
    }
    program.extend(clause(&[], SECCOMP_RET_ALLOW));
    program
}

/// Installs the seccomp filter on the calling thread and everything that it starts. Returns the
/// file descriptor on which the supervisor receives their system calls.
pub fn install(kernel_guards_signals: bool, is_audit: bool) -> io::Result<OwnedFd> {
    let architecture =
        ARCHITECTURE.ok_or_else(|| io::Error::other("there is no filter for this processor"))?;
    BYPASS_TOKEN.store(crate::secret::random().map(u64::from_le_bytes)?, Relaxed);
    let mut program =
        assemble(architecture, BYPASS_TOKEN.load(Relaxed), kernel_guards_signals, is_audit);
    let program = sock_fprog { len: program.len() as u16, filter: program.as_mut_ptr() };
    let install = |flags: c_ulong| {
        let flags = flags | SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        // SAFETY: `program` and the instructions that it points to outlive the call.
        checked(unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) })
    };
    let listener = install(SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV).or_else(|_| install(0))?;
    // SAFETY: the kernel has just opened this file descriptor, so nothing else owns it.
    Ok(unsafe { OwnedFd::from_raw_fd(listener as i32) })
}
