//! Resets the process state inherited from the instructor's shell (umask, signal handling and file
//! descriptors), so that sandboxed programs do not inherit it too.

use std::io;
use std::sync::atomic::AtomicBool;

/// A flag that signal handlers set and nothing reads. Signals are handled instead of ignored
/// because exec resets a handled signal to its default, while an ignored signal stays ignored.
static SIGNAL_RECEIVED: AtomicBool = AtomicBool::new(false);

pub fn normalise() -> io::Result<()> {
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    for signal in (1..32).filter(|&signal| signal != libc::SIGPIPE) {
        // SAFETY: the default action needs no handler, and no other thread is running yet.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    // Survive these signals. A user who kills all gradekit processes also kills the grader, and
    // this helper process must then clean up.
    for signal in [libc::SIGTERM, libc::SIGHUP, libc::SIGINT] {
        signal_hook::flag::register(signal, &SIGNAL_RECEIVED)?;
    }
    let open = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    for descriptor in open.filter_map(|entry| entry.file_name().to_str()?.parse::<i32>().ok()) {
        if descriptor > 2 {
            // SAFETY: setting close-on-exec leaves the file descriptor valid for its owner.
            unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) };
        }
    }
    // Disable address randomization, so that a program that reads invalid memory tends to print the
    // same output on every run.
    #[cfg(target_os = "linux")]
    // SAFETY: `personality` only changes how later programs are loaded, and a failure is harmless.
    unsafe {
        libc::personality(libc::ADDR_NO_RANDOMIZE as _)
    };
    Ok(())
}
