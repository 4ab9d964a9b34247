//! Spawns a child process that makes a few setup system calls and then executes the program.

use std::io;

use rustix::process::Pid;

/// Runs `become_program` in a new process. The closure must call `execve`, or return the error that
/// prevented it.
///
/// # Safety
///
/// The closure may share the caller's memory, so it must do nothing but make system calls.
#[cfg(target_os = "linux")]
pub unsafe fn spawn(become_program: &dyn Fn() -> io::Error) -> io::Result<Pid> {
    struct ChildProcessStartArguments<'a> {
        become_program: &'a dyn Fn() -> io::Error,
        failure: Option<io::Error>,
    }
    extern "C" fn start(task: *mut libc::c_void) -> libc::c_int {
        // SAFETY: `task` points to the parent's local variable, and the parent thread is suspended
        // until this child process execs or exits.
        let task = unsafe { &mut *task.cast::<ChildProcessStartArguments>() };
        task.failure = Some((task.become_program)());
        127
    }
    let mut task = ChildProcessStartArguments { become_program, failure: None };
    let mut stack = [std::mem::MaybeUninit::<u128>::uninit(); 4096];
    // Sharing the parent's memory, as posix_spawn does, avoids copying page tables for every run.
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: `CLONE_VFORK` suspends this thread until the child no longer uses `stack` or `task`.
    let pid = unsafe {
        libc::clone(start, stack.as_mut_ptr_range().end.cast(), flags, (&raw mut task).cast())
    };
    let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?;
    match task.failure {
        Some(failure) => {
            rustix::process::waitpid(Some(pid), rustix::process::WaitOptions::empty())?;
            Err(failure)
        }
        None => Ok(pid),
    }
}

/// Runs `become_program` in a new process. The closure must call `execve`, or return the error that
/// prevented it.
///
/// # Safety
///
/// The closure runs between fork and exec, so it must do nothing but make system calls.
#[cfg(not(target_os = "linux"))]
pub unsafe fn spawn(become_program: &dyn Fn() -> io::Error) -> io::Result<Pid> {
    use std::os::unix::process::CommandExt;

    // SAFETY: `command` is the only holder of the reference, and is dropped before this returns.
    let become_program: &'static (dyn Fn() -> io::Error + Sync) =
        unsafe { std::mem::transmute(become_program) };
    // `Command` is used only to fork and to report the error. Its own exec is never reached.
    let mut command = std::process::Command::new("unused");
    // SAFETY: the caller guarantees that the closure is safe to run between fork and exec.
    unsafe { command.pre_exec(move || Err(become_program())) };
    Ok(Pid::from_child(&command.spawn()?))
}
