//! Parses the output of build tools, to extract the first errors and to detect problems with the
//! grading machine.

use crate::languages::source::ParsedSourceFile;
use crate::languages::{BuildTool, File, LANGUAGES};
use crate::sandbox::GradingMachineError;
use crate::text::start_of;

const LINES_SHOWN: usize = 20;
const LINE_BYTES: usize = 300;

/// Returns the first error messages in a build's output, without progress messages and other noise.
pub fn first_errors(printed: &str) -> String {
    let is_noise = |line: &str| {
        let line = line.trim_start();
        ["Picked up JAVA_TOOL_OPTIONS", "Compiling ", "-- ", "at "]
            .iter()
            .any(|start| line.starts_with(start))
            || (line.starts_with('[') && line.get(4..6) == Some("%]"))
            || (line.starts_with("make")
                && (line.contains("not remade") || line.contains("] Error ")))
    };
    let mut lines: Vec<&str> = printed.lines().filter(|line| !is_noise(line)).collect();
    if lines.is_empty() {
        lines.extend(printed.lines());
    }
    // Python and Node print the offending line above the error message, so keep the lines just
    // before the first error.
    let first = lines.iter().position(|line| is_error(line)).unwrap_or(0);
    let start = if first <= 5 { 0 } else { first - 1 };
    let shown =
        lines[start..].iter().take(LINES_SHOWN).map(|line| start_of(line.as_bytes(), LINE_BYTES));
    let more = (lines.len() > start + LINES_SHOWN).then(|| "…".to_owned());
    shown
        .map(without_temporary_name)
        // A generated file in `out` may name a student's file by this path.
        .map(|line| line.replace("out/../src/", ""))
        .chain(more)
        .collect::<Vec<_>>()
        .join("\n")
        .trim_end()
        .to_owned()
}

/// Replaces the random name of a compiler's temporary object file, such as `ccAb12Cd.o`, with
/// `program.o`, so that error messages are the same on every run.
fn without_temporary_name(line: String) -> String {
    let Some((before, after)) = line.split_once(".o:") else { return line };
    let name = before.rsplit(' ').next().unwrap_or_default();
    if name.len() == 8 && name.starts_with("cc") {
        format!("{}program.o:{after}", &before[..before.len() - name.len()])
    } else {
        line
    }
}

/// Returns whether a build's output has a compiler or linker error, as opposed to a failure of some
/// other command.
pub fn has_errors(printed: &str) -> bool {
    printed.lines().any(|line| is_error(line) && !line.contains("Error:"))
}

/// Returns whether a line of a build's output reports an error.
pub fn is_error(line: &str) -> bool {
    ["error:", "error[", "Error:", "CMake Error", "undefined reference", "multiple definition"]
        .iter()
        .chain(LANGUAGES.iter().flat_map(|language| language.error_signs))
        .any(|sign| line.contains(sign))
}

/// Returns an error if a tool's output shows that the grading machine lacks a program or library.
/// Lines that only quote the student's source code are ignored.
pub fn check_for_host_fault(printed: &str, sources: &[File]) -> Result<(), GradingMachineError> {
    if check_for_missing_tools(printed).is_ok() {
        return Ok(());
    }
    let code = sources.iter().filter(|file| file.is_code());
    let text: String = code.map(|file| ParsedSourceFile::read(file).text).collect();
    let is_quoted = |line: &&str| {
        // Compilers quote source code after a line number and a bar, as in `12 | int x;`.
        let quoted = line.split_once("| ").map_or(*line, |(_, quoted)| quoted);
        text.contains(quoted.trim()) || text.contains(line.trim())
    };
    check_for_missing_tools(
        &printed.lines().filter(|line| !is_quoted(line)).collect::<Vec<_>>().join("\n"),
    )
}

fn check_for_missing_tools(printed: &str) -> Result<(), GradingMachineError> {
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
        .map_or(Ok(()), |(_, fault)| Err(GradingMachineError((*fault).into())))
}

/// Returns an error if the output shows that a shared library or a Python test runner is not
/// installed.
pub fn missing_library(printed: &str) -> Result<(), GradingMachineError> {
    const TEST_RUNNERS: [&str; 6] = ["pytest", "nose2", "coverage", "mypy", "flake8", "pylint"];
    for line in printed.lines() {
        let lacks_version = line.contains(": version `GLIBC") && line.contains("not found");
        if let Some((_, cause)) = line
            .split_once(": ")
            .filter(|_| lacks_version || line.contains("error while loading shared libraries"))
        {
            return Err(GradingMachineError(format!(
                "the executable needs a library that is not here ({cause}): ask for its sources"
            )));
        }
        if let Some((_, module)) = line
            .split_once(": No module named ")
            .filter(|(_, module)| TEST_RUNNERS.contains(module))
        {
            return Err(GradingMachineError(format!(
                "`{module}` is not installed: run `pip install {module}`"
            )));
        }
    }
    Ok(())
}

/// Returns an error if a shell or Make reports that a command is not installed.
fn missing_command(printed: &str) -> Result<(), GradingMachineError> {
    for line in printed.lines() {
        let from_make =
            line.strip_suffix(": No such file or directory").filter(|_| line.starts_with("make"));
        let message = from_make
            .or(line.strip_suffix(": not found"))
            .or(line.strip_suffix(": command not found"));
        let Some((reporter, name)) = message.and_then(|message| message.rsplit_once(": ")) else {
            continue;
        };
        let is_runner = reporter.starts_with("make")
            || reporter.split(':').next().is_some_and(|it| it.ends_with("sh"));
        // Programs written on Windows often call commands such as `system("pause")`, and still work
        // when the command is missing.
        let is_harmless =
            ["pause", "cls", "color", "chcp", "title"].contains(&&*name.to_lowercase());
        if is_runner && !is_harmless && !name.contains(['/', ' ', '.']) {
            return Err(BuildTool::missing(name));
        }
    }
    Ok(())
}
