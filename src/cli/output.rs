//! Standard output for commands that are often piped into others.

use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};

use anyhow::anyhow;

/// Gives `write` a buffered standard output. A reader that stops early, like `head`, is no error.
pub fn print(
    write: impl FnOnce(&mut BufWriter<StdoutLock>) -> io::Result<()>,
) -> anyhow::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.map_err(|cause| {
            anyhow!(
                "cannot write the output: {cause}\n  help: free some space, or send it elsewhere"
            )
        }),
    }
}

/// Prints a report, with its colours only where a terminal wants them.
pub fn show(report: &str) -> anyhow::Result<()> {
    let report = &inert(report);
    print(|out| match anstream::AutoStream::choice(&io::stdout()) {
        anstream::ColorChoice::Never => write!(out, "{}", anstream::adapter::strip_str(report)),
        _ => out.write_all(report.as_bytes()),
    })
}

/// GitHub and Azure obey `##[` and `##vso[` anywhere in a log's line. JSON reads the escape back.
pub fn inert(text: &str) -> String {
    text.replace("##[", "#\\u0023[").replace("##vso[", "#\\u0023vso[")
}
