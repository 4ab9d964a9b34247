//! Helpers for writing to stdout, which may be a terminal, a pipe or a CI log.

use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};

use anyhow::anyhow;

/// Calls `write` with a buffered stdout. A broken pipe, as in `gradekit ... | head`, is not an
/// error.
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

/// Prints a report to stdout, and strips its colours if stdout should not have any.
pub fn show(report: &str) -> anyhow::Result<()> {
    let report = &escape_ci_commands(report);
    print(|out| match anstream::AutoStream::choice(&io::stdout()) {
        anstream::ColorChoice::Never => write!(out, "{}", anstream::adapter::strip_str(report)),
        _ => out.write_all(report.as_bytes()),
    })
}

/// Escapes `##[` and `##vso[`, which GitHub Actions and Azure Pipelines treat as commands anywhere
/// in a log line. The escape is valid in a JSON string, so JSON output keeps its meaning.
pub fn escape_ci_commands(text: &str) -> String {
    text.replace("##[", "#\\u0023[").replace("##vso[", "#\\u0023vso[")
}
