//! Checks that a Python test suite ran to its end.
//!
//! The student's code runs inside the suite's process, so calling `exit()` would look like a pass.
//! To detect that, `python3` and `pytest` are redirected to `guard.py`, which runs the suite and
//! logs when it starts and finishes.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::build_dir::BuildDir;
use crate::languages::BuildTool;
use crate::sandbox::{GradingMachineError, RunnableProgram, SCRATCH, Sandbox};
use crate::text::shell_word;

/// The name of the log file that `guard.py` writes in the working folder. The script appends a `+`
/// line when a test suite starts, and a `-` line when the suite finishes properly.
pub const LOG: &str = ".gradekit-suite";
const GUARDED_COMMANDS: [&str; 4] = ["python3", "python", "pytest", "py.test"];

fn name_of(command: &str) -> &str {
    command.rsplit('/').next().unwrap_or(command)
}

fn starts_python(command: &[String]) -> bool {
    let name = command.first().map_or("", |first| name_of(first));
    GUARDED_COMMANDS.contains(&name) || name.starts_with("python3.")
}

/// Returns whether every Python test suite that started during the last run of `command` also
/// finished properly.
pub fn has_ended(command: &[String], sandbox: &Sandbox) -> bool {
    let Some(log) = sandbox.read_output_file(LOG) else { return !starts_python(command) };
    let count = |mark: u8| log.iter().filter(|byte| **byte == mark).count();
    count(b'+') > 0 && count(b'+') == count(b'-')
}

/// Changes `program` to start Python through `guard.py`, which detects a test suite that exits
/// early. `number` gives each suite of a build its own folder.
pub fn guard(
    program: &mut RunnableProgram,
    build_dir: &BuildDir,
    number: usize,
    students_files: &[&Path],
) -> Result<(), GradingMachineError> {
    let Some(python) = build_dir.executable_of(BuildTool::PYTHON) else { return Ok(()) };
    let folder = build_dir.home().join(format!("guard-{number}"));
    fs::create_dir(&folder)?;
    fs::write(folder.join("guard.py"), include_str!("guard.py"))?;
    let own: Vec<_> = students_files.iter().map(|path| path.to_string_lossy()).collect();
    fs::write(folder.join("students-files"), own.join("\0"))?;
    for name in GUARDED_COMMANDS {
        let found = build_dir.find_command(name, &mut program.readable);
        if let Ok(real) = found {
            write_shim(&folder, name, real.as_ref(), python)?;
        }
    }
    if starts_python(&program.command) {
        let real = PathBuf::from(&program.command[0]);
        let shim = write_shim(&folder, name_of(&program.command[0]), &real, python)?;
        program.command[0] = shim.display().to_string();
    }
    for (_, path) in program.env.iter_mut().filter(|(name, _)| name == "PATH") {
        *path = format!("{}:{path}", folder.display());
    }
    let log = Path::new(SCRATCH).join(build_dir.within()).join(LOG);
    program.env.push(("GRADEKIT_SUITE_LOG".into(), log.display().to_string()));
    program.is_python_script = false;
    Ok(())
}

/// Writes a shell script that replaces the command `real` and starts `guard.py` instead.
fn write_shim(
    folder: &Path,
    name: &str,
    real: &Path,
    python: &Path,
) -> Result<PathBuf, GradingMachineError> {
    let (interpreter, module) = if name.starts_with("python") {
        (real.to_owned(), "")
    } else {
        (interpreter_of(real).unwrap_or(python.to_owned()), "-m pytest")
    };
    let [interpreter, guard] =
        [interpreter, folder.join("guard.py")].map(|it| shell_word(&it.to_string_lossy()));
    // Clear PYTHONPATH, so that a student's file cannot be imported instead of the test runner.
    // `guard.py` restores the import path after it has loaded the runner.
    let script = format!(
        "#!/bin/sh\nGRADEKIT_PYTHONPATH=$PYTHONPATH PYTHONPATH= exec {interpreter} {guard} {module} \"$@\"\n"
    );
    let shim = folder.join(name);
    fs::write(&shim, script)?;
    fs::set_permissions(&shim, PermissionsExt::from_mode(0o755))?;
    Ok(shim)
}

/// Returns the Python interpreter in a script's `#!` line.
fn interpreter_of(script: &Path) -> Option<PathBuf> {
    let text = fs::read_to_string(script).ok()?;
    let path = Path::new(text.lines().next()?.strip_prefix("#!")?.trim());
    (path.is_file() && name_of(path.to_str()?).starts_with("python")).then(|| path.to_owned())
}
