//! The seccomp filter: which system calls fail, and which go to the supervisor.
//!
//! A call that waits for the supervisor fails with `EINTR` if a signal comes first. So few calls
//! go there, and never `fork` or a plain `open`; and a run in which that happens is repeated. The filter is assembled here because the
//! seccompiler crate cannot send calls to a supervisor.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use libc::*;

use self::Action::{Allow, Ask, Fail, Pretend};
use self::Condition::{AnyBit, AtLeast, Is};
use super::checked;

/// A call with this as its sixth argument skips the supervisor. Only the warden knows it: no
/// program can read the filter, or the warden's memory.
static PASS: AtomicU64 = AtomicU64::new(0);

/// The calls that the warden itself makes for every run, or must make without delay.
pub mod unsupervised {
    use super::*;

    fn call(number: c_long, first: i32, second: i32) -> io::Result<()> {
        // SAFETY: both callers' calls take only numbers.
        checked(unsafe { syscall(number, first, second, 0, 0, 0, PASS.load(Relaxed)) }).map(drop)
    }

    /// Kills a process or, given a negative number, a group.
    pub fn kill(target: i32) {
        let _ = call(SYS_kill, target, SIGKILL);
    }

    /// 0 is the caller.
    pub fn start_group_of(process: i32) -> io::Result<()> {
        call(SYS_setpgid, process, 0)
    }
}

#[derive(Clone, Copy)]
enum Action {
    Allow,
    Ask,
    Fail(i32),
    /// Succeeds without doing anything.
    Pretend,
}

/// A test on half an argument, given by [`low`] or [`high`].
#[derive(Clone, Copy)]
enum Condition {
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

/// The first rule whose call and tests match decides. With none, the call is allowed.
type Rule = (&'static [c_long], &'static [Condition], Action);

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
const RULES: &[Rule] = &[
    // A failed allocation, which the program may die of. Reserved address space is no allocation.
    (&[SYS_mmap], &[AnyBit(low(3), MAP_NORESERVE)], Allow),
    (&[SYS_mmap], &[AnyBit(low(2), PROT_WRITE), AtLeast(low(1), GB)], Ask),
    (&[SYS_mmap], &[AnyBit(low(2), PROT_WRITE), AtLeast(high(1), 1)], Ask),

    // Files: what Landlock does not cover, and how the C library uses /tmp and /dev/shm.
    (&[SYS_openat], &[AnyBit(low(2), O_RDWR), AnyBit(low(2), O_EXCL | O_NOFOLLOW)], Ask),
    (&[SYS_unlinkat], &[Is(low(0), AT_FDCWD)], Ask),
    (&[SYS_fchmod, SYS_fchmodat, SYS_utimensat, SYS_linkat], &[], Ask),
    (&[SYS_fchown, SYS_fchownat, SYS_sync, SYS_syncfs], &[], Pretend),
    (&[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr], &[], Fail(EOPNOTSUPP)),
    // It could fill the disk between two looks. The C library then writes zeros instead.
    (&[SYS_fallocate], &[], Fail(EOPNOTSUPP)),
    (&[SYS_ioctl], &[Is(low(1), FIONREAD as i32)], Allow),
    (&[SYS_ioctl], &[Is(low(1), FIONBIO as i32)], Allow),
    (&[SYS_ioctl], &[Is(low(1), FIOCLEX as i32)], Allow),
    (&[SYS_ioctl], &[Is(low(1), FIONCLEX as i32)], Allow),
    (&[SYS_ioctl], &[], Fail(ENOTTY)),
    // The first two have a signal sent to any process; a lease holds up others who open the file.
    (&[SYS_fcntl], &[Is(low(1), F_SETOWN)], Fail(EPERM)),
    (&[SYS_fcntl], &[Is(low(1), F_SETOWN_EX)], Fail(EPERM)),
    (&[SYS_fcntl], &[Is(low(1), F_SETLEASE)], Fail(EPERM)),

    // Sockets. A datagram socket can send to any address without connecting.
    (&[SYS_socket, SYS_socketpair], &[AnyBit(low(1), SOCK_DGRAM)], Ask),
    (&[SYS_socket, SYS_socketpair], &[Is(low(0), AF_UNIX)], Allow),
    (&[SYS_socket, SYS_socketpair, SYS_connect, SYS_bind, SYS_listen], &[], Ask),

    // Other processes. 0 is the caller itself, or its own group.
    (&[SYS_prlimit64], &[Is(low(1), RLIMIT_LOCKS as i32), AtLeast(low(2), 1)], Ask),
    (&[SYS_prlimit64], &[Is(low(1), RLIMIT_LOCKS as i32), AtLeast(high(2), 1)], Ask),
    (&[SYS_setrlimit], &[Is(low(0), RLIMIT_LOCKS as i32)], Pretend),
    (&[SYS_kill, SYS_prlimit64, SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr], &[Is(low(0), 0)], Allow),
    (&[SYS_prlimit64, SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr], &[], Ask),
    (SIGNALLING, &[], Ask),
    (&[SYS_setsid, SYS_setpgid, SYS_setpriority], &[], Ask),
    (&[SYS_ioprio_set], &[Is(low(0), IOPRIO_WHO_PROCESS), Is(low(1), 0)], Allow),
    // LeakSanitizer attaches to its own process; every other request needs that first.
    (&[SYS_ptrace], &[Is(low(0), PTRACE_ATTACH as i32)], Ask),
    (&[SYS_ptrace], &[Is(low(0), PTRACE_SEIZE as i32)], Ask),
    (&[SYS_ptrace], &[Is(low(0), PTRACE_TRACEME as i32)], Fail(EPERM)),

    // Ways to hide from the warden, or to overrule it.
    (&[SYS_prctl], &[Is(low(0), PR_SET_DUMPABLE), Is(low(1), 0)], Pretend),
    (&[SYS_seccomp], &[AnyBit(low(1), SECCOMP_FILTER_FLAG_NEW_LISTENER as i32)], Fail(EPERM)),
    (&[SYS_clone], &[AnyBit(low(0), NEW_NAMESPACE)], Fail(EPERM)),
    (&[SYS_unshare, SYS_setns, SYS_ioprio_set, SYS_syslog], &[], Fail(EPERM)),

    // The supervisor refuses these, and so can tell that they were tried.
    (&[SYS_shmget, SYS_semget, SYS_msgget, SYS_mq_open, SYS_memfd_create, SYS_inotify_init1], &[], Ask),

    // As if the kernel had none of these, which libraries take in their stride. They bypass the
    // rules above, reach other processes, or make things that outlive the run or escape its limits.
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

/// These come first where the kernel itself keeps signals inside the run. A namespace still shows
/// the warden, as process 1.
const FREE_SIGNALS: &[Rule] = &[
    (SIGNALLING, &[Is(low(0), 1)], Ask),
    (SIGNALLING, &[Is(low(0), -1)], Ask),
    (SIGNALLING, &[], Allow),
];

/// The older forms of the calls above, which only x86 has.
#[cfg(target_arch = "x86_64")]
const OLDER_RULES: &[Rule] = &[
    (&[SYS_open], &[AnyBit(low(1), O_RDWR), AnyBit(low(1), O_EXCL | O_NOFOLLOW)], Ask),
    (&[SYS_chmod, SYS_link, SYS_unlink, SYS_inotify_init], &[], Ask),
    (&[SYS_chown, SYS_lchown], &[], Pretend),
    (&[SYS_utime, SYS_utimes, SYS_futimesat], &[], Fail(ENOSYS)),
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_RULES: &[Rule] = &[];

/// In an audit, the supervisor sees each call that opens or makes a file.
const AUDIT_RULES: &[Rule] = &[
    (&[SYS_openat, SYS_mkdirat, SYS_mknodat, SYS_renameat2, SYS_execve], &[], Ask),
    #[cfg(target_arch = "x86_64")]
    (&[SYS_open, SYS_creat, SYS_mkdir, SYS_rename], &[], Ask),
];

/// The last call that the rules have considered. Newer ones, and x32's, do not exist for programs.
const NEWEST_CALL: u32 = 450;

const ARCHITECTURE: Option<u32> = match () {
    () if cfg!(target_arch = "x86_64") => Some(0xc000_003e),
    () if cfg!(target_arch = "aarch64") => Some(0xc000_00b7),
    () => None,
};

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

/// Where the call's number and architecture are, beside its arguments.
const NUMBER: u32 = 0;
const ARCH: u32 = 4;

/// Returns `result` if all the tests hold, and otherwise goes on.
fn clause(tests: &[Condition], result: u32) -> Vec<sock_filter> {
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
    pass: u64,
    kernel_guards_signals: bool,
    is_audit: bool,
) -> Vec<sock_filter> {
    let fail = |errno: i32| SECCOMP_RET_ERRNO | errno as u32;
    let mut program = vec![
        statement(BPF_LD | BPF_W | BPF_ABS, ARCH),
        sock_filter { jt: 1, ..statement(BPF_JMP | BPF_JEQ | BPF_K, architecture) },
        statement(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
    ];
    program.extend(clause(&[AtLeast(NUMBER, NEWEST_CALL as i32 + 1)], fail(ENOSYS)));
    let has_pass = [Is(low(5), pass as i32), Is(high(5), (pass >> 32) as i32)];
    let passes = [(&[SYS_kill, SYS_setpgid][..], &has_pass[..], Allow)];
    for (calls, tests, action) in passes
        .iter()
        .chain(FREE_SIGNALS.iter().filter(|_| kernel_guards_signals))
        .chain(AUDIT_RULES.iter().filter(|_| is_audit))
        .chain(RULES)
        .chain(OLDER_RULES)
    {
        let result = match *action {
            Allow => SECCOMP_RET_ALLOW,
            Ask => SECCOMP_RET_USER_NOTIF,
            Fail(errno) => fail(errno),
            Pretend => fail(0),
        };
        for &call in *calls {
            program.extend(clause(&[&[Is(NUMBER, call as i32)], *tests].concat(), result));
        }
    }
    program.extend(clause(&[], SECCOMP_RET_ALLOW));
    program
}

/// Filters the calling thread and all that it starts. Returns where their questions arrive.
pub fn install(kernel_guards_signals: bool, is_audit: bool) -> io::Result<OwnedFd> {
    let architecture =
        ARCHITECTURE.ok_or_else(|| io::Error::other("there is no filter for this processor"))?;
    PASS.store(crate::secret::random().map(u64::from_le_bytes)?, Relaxed);
    let mut program = assemble(architecture, PASS.load(Relaxed), kernel_guards_signals, is_audit);
    let program = sock_fprog { len: program.len() as u16, filter: program.as_mut_ptr() };
    let install = |flags: c_ulong| {
        let flags = flags | SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        // SAFETY: `program` and the instructions that it points to outlive the call.
        checked(unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) })
    };
    let listener = install(SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV).or_else(|_| install(0))?;
    // SAFETY: the kernel has just opened this descriptor for us.
    Ok(unsafe { OwnedFd::from_raw_fd(listener as i32) })
}
