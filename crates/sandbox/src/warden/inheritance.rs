//! Undoes what the instructor's shell may have handed down, which programs would inherit in turn.

use std::io;
use std::sync::atomic::AtomicBool;

/// A signal with a handler, unlike an ignored one, is back to normal in the programs that we start.
static UNHEEDED: AtomicBool = AtomicBool::new(false);

pub fn normalise() -> io::Result<()> {
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    for signal in (1..32).filter(|&signal| signal != libc::SIGPIPE) {
        // SAFETY: the default action needs no handler, and no other thread is running yet.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    // Whoever stops every gradekit stops the grader, and the warden then has work to do.
    for signal in [libc::SIGTERM, libc::SIGHUP, libc::SIGINT] {
        signal_hook::flag::register(signal, &UNHEEDED)?;
    }
    let open = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    for descriptor in open.filter_map(|entry| entry.file_name().to_str()?.parse::<i32>().ok()) {
        if descriptor > 2 {
            // SAFETY: setting this flag leaves the descriptor valid for whoever owns it.
            unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) };
        }
    }
    // With fixed addresses, a program that reads stray memory tends to print the same each time.
    #[cfg(target_os = "linux")]
    // SAFETY: it only changes how later programs are loaded, and may fail without harm.
    unsafe {
        libc::personality(libc::ADDR_NO_RANDOMIZE as _)
    };
    Ok(())
}
