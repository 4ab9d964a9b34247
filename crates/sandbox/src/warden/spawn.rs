//! Starts a process that runs a few system calls before it becomes the program.

use std::io;

use rustix::process::Pid;

/// Runs `become_program` in a new process. It ends in `execve`, or returns why it could not.
///
/// # Safety
///
/// The closure may share the caller's memory, so it must do nothing but make system calls.
#[cfg(target_os = "linux")]
pub unsafe fn spawn(become_program: &dyn Fn() -> io::Error) -> io::Result<Pid> {
    struct Task<'a> {
        become_program: &'a dyn Fn() -> io::Error,
        failure: Option<io::Error>,
    }
    extern "C" fn start(task: *mut libc::c_void) -> libc::c_int {
        // SAFETY: `task` is the one below, whose owner is suspended until this process ends.
        let task = unsafe { &mut *task.cast::<Task>() };
        task.failure = Some((task.become_program)());
        127
    }
    let mut task = Task { become_program, failure: None };
    let mut stack = [std::mem::MaybeUninit::<u128>::uninit(); 4096];
    // Borrowing our memory, as posix_spawn does, saves copying page tables for every case.
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: this thread is suspended until the child has left `stack` and `task` for good.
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

/// Runs `become_program` in a new process. It ends in `execve`, or returns why it could not.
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
    // The standard library forks and reports the error; its own exec is never reached.
    let mut command = std::process::Command::new("unused");
    // SAFETY: the caller promises that the closure is fit for this.
    unsafe { command.pre_exec(move || Err(become_program())) };
    Ok(Pid::from_child(&command.spawn()?))
}
