//! Reads what build tools print: the first errors, and signs that the fault is the host's.

use crate::languages::source::ParsedSourceFile;
use crate::languages::{BuildTool, File, LANGUAGES};
use crate::sandbox::GraderFault;
use crate::text::start_of;

const LINES_SHOWN: usize = 20;
const LINE_BYTES: usize = 300;

/// The compiler's first errors, without the tools' own chatter.
pub fn first_errors(printed: &str) -> String {
    let is_chatter = |line: &str| {
        let line = line.trim_start();
        ["Picked up JAVA_TOOL_OPTIONS", "Compiling ", "-- ", "at "]
            .iter()
            .any(|start| line.starts_with(start))
            || (line.starts_with('[') && line.get(4..6) == Some("%]"))
            || (line.starts_with("make")
                && (line.contains("not remade") || line.contains("] Error ")))
    };
    let mut lines: Vec<&str> = printed.lines().filter(|line| !is_chatter(line)).collect();
    if lines.is_empty() {
        lines.extend(printed.lines());
    }
    // Python and Node name the error last, below the line that it is about.
    let first = lines.iter().position(|line| is_error(line)).unwrap_or(0);
    let start = if first <= 5 { 0 } else { first - 1 };
    let shown =
        lines[start..].iter().take(LINES_SHOWN).map(|line| start_of(line.as_bytes(), LINE_BYTES));
    let more = (lines.len() > start + LINES_SHOWN).then(|| "…".to_owned());
    // The names of temporary objects differ from run to run.
    let steady = |line: String| match line.split_once(".o:") {
        Some((before, after))
            if before
                .rsplit(' ')
                .next()
                .is_some_and(|name| name.len() == 8 && name.starts_with("cc")) =>
        {
            format!("{}program.o:{after}", &before[..before.len() - 8])
        }
        _ => line,
    };
    shown.map(steady).chain(more).collect::<Vec<_>>().join("\n").trim_end().to_owned()
}

/// Whether a compiler or linker refused something, as opposed to another command failing.
pub fn has_errors(printed: &str) -> bool {
    printed.lines().any(|line| is_error(line) && !line.contains("Error:"))
}

/// Whether a line of a build's output states an error.
pub fn is_error(line: &str) -> bool {
    ["error:", "error[", "Error:", "CMake Error", "undefined reference", "multiple definition"]
        .iter()
        .chain(LANGUAGES.iter().flat_map(|language| language.error_signs))
        .any(|sign| line.contains(sign))
}

/// Fails if a tool's output shows that this machine lacks something. Lines that only quote one of
/// the `sources` show nothing.
pub fn host_fault(printed: &str, sources: &[File]) -> Result<(), GraderFault> {
    if tools_fault(printed).is_ok() {
        return Ok(());
    }
    let code = sources.iter().filter(|file| file.is_code());
    let text: String = code.map(|file| ParsedSourceFile::read(file).text).collect();
    let is_quoted = |line: &&str| {
        // Compilers put the line's number and a bar before it.
        let quoted = line.split_once("| ").map_or(*line, |(_, quoted)| quoted);
        text.contains(quoted.trim()) || text.contains(line.trim())
    };
    tools_fault(&printed.lines().filter(|line| !is_quoted(line)).collect::<Vec<_>>().join("\n"))
}

fn tools_fault(printed: &str) -> Result<(), GraderFault> {
    const NOT_FETCHED: &str =
        "a Cargo dependency has not been downloaded: run `cargo fetch` in the submission's folder";
    missing_library(printed)?;
    missing_command(printed)?;
    let signs = [
        ("but --offline was specified", NOT_FETCHED),
        ("offline mode (--offline)", NOT_FETCHED),
        ("offline mode (via `--offline`)", NOT_FETCHED),
        ("or higher is required.  You are running", "it needs a newer CMake: upgrade cmake"),
        ("No CMAKE_CXX_COMPILER could be found", "there is no C++ compiler: install g++"),
        ("No CMAKE_C_COMPILER could be found", "there is no C compiler: install gcc"),
        ("is not supported by the following package", "it needs a newer Rust: run `rustup update`"),
    ];
    signs
        .iter()
        .find(|(sign, _)| printed.contains(sign))
        .map_or(Ok(()), |(_, fault)| Err(GraderFault((*fault).into())))
}

/// Fails if the loader lacks a library, or Python a test runner.
pub fn missing_library(printed: &str) -> Result<(), GraderFault> {
    const TEST_RUNNERS: [&str; 6] = ["pytest", "nose2", "coverage", "mypy", "flake8", "pylint"];
    for line in printed.lines() {
        let lacks_version = line.contains(": version `GLIBC") && line.contains("not found");
        if let Some((_, cause)) = line
            .split_once(": ")
            .filter(|_| lacks_version || line.contains("error while loading shared libraries"))
        {
            return Err(GraderFault(format!(
                "the executable needs a library that is not here ({cause}): ask for its sources"
            )));
        }
        if let Some((_, module)) =
            line.split_once(": No module named ").filter(|it| TEST_RUNNERS.contains(&it.1))
        {
            return Err(GraderFault(format!(
                "`{module}` is not installed: run `pip install {module}`"
            )));
        }
    }
    Ok(())
}

/// Fails if a shell or Make says that a command that it was to run is not installed.
fn missing_command(printed: &str) -> Result<(), GraderFault> {
    for line in printed.lines() {
        let from_make =
            line.strip_suffix(": No such file or directory").filter(|_| line.starts_with("make"));
        let said = from_make
            .or(line.strip_suffix(": not found"))
            .or(line.strip_suffix(": command not found"));
        let Some((teller, name)) = said.and_then(|said| said.rsplit_once(": ")) else { continue };
        let is_runner = teller.starts_with("make")
            || teller.split(':').next().is_some_and(|it| it.ends_with("sh"));
        // Programs from Windows call these with system(), and go on without them.
        let is_harmless =
            ["pause", "cls", "color", "chcp", "title"].contains(&&*name.to_lowercase());
        if is_runner && !is_harmless && !name.contains(['/', ' ', '.']) {
            return Err(BuildTool::missing(name));
        }
    }
    Ok(())
}
