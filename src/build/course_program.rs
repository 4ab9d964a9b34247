//! Builds the instructor's own programs, such as reference solutions, input generators and output
//! checkers.

use std::fs;
use std::path::Path;

use super::{BuildFailure, BuildPlan, FinishedBuild, ProgramBuilder, exiting};
use crate::course::{Exercise, InstructorProgram, apply_diff};
use crate::languages::File;
use crate::resolve;
use crate::sandbox::{GradingMachineError, Sandbox};

impl ProgramBuilder<'_> {
    /// Plans the build of an instructor's program. A reference solution, starter code or
    /// deliberately wrong solution is built like a submission to `exercise`. For an input generator
    /// or output checker, `exercise` is `None`.
    pub fn plan_course_program(
        &self,
        program: &InstructorProgram,
        exercise: Option<&Exercise>,
    ) -> Result<BuildPlan, GradingMachineError> {
        let (path, diff) = match program {
            InstructorProgram::Command(words) => {
                return Ok(BuildPlan::of_command(
                    words,
                    exercise,
                    &self.host.binary,
                    self.toolchains,
                ));
            }
            InstructorProgram::Source(path) | InstructorProgram::Exiting(path) => (path, None),
            InstructorProgram::Diff { diff, base, within } => (within, Some((diff, base))),
        };
        let mut files = File::list(path).map_err(GradingMachineError)?;
        let mut patched = None;
        if let Some((diff, base)) = diff {
            let folder = patched.insert(self.host.workspace.folder()?);
            let copy = folder.path().join(base.file_name().unwrap_or_default());
            fs::write(
                &copy,
                apply_diff(diff, base).map_err(|error| GradingMachineError(error.to_string()))?,
            )?;
            files
                .iter_mut()
                .filter(|file| file.origin == *base)
                .for_each(|file| file.origin.clone_from(&copy));
        }
        if matches!(program, InstructorProgram::Exiting(_)) {
            let folder = patched.insert(self.host.workspace.folder()?);
            exiting::rewrite(&mut files, folder.path())?;
        }
        let is_lone_file = exercise.is_some() && path.is_file();
        let placeholder = placeholder_exercise(path);
        let exercise = exercise.unwrap_or(&placeholder);
        let candidate = resolve::course_program(&files, is_lone_file, exercise)?;
        Ok(BuildPlan { _patched: patched, ..self.plan(&candidate, exercise)? })
    }

    /// Builds one of the instructor's programs. A build failure is reported as an error in the
    /// course, not as a student's error.
    pub fn course_program(
        &self,
        program: &InstructorProgram,
        exercise: Option<&Exercise>,
        sandbox: &mut Sandbox,
    ) -> Result<FinishedBuild, GradingMachineError> {
        let plan = self.plan_course_program(program, exercise)?;
        let build = self.build(&plan, sandbox)?;
        match plan.entries.iter().find_map(|entry| build.program(entry).err()) {
            None => Ok(build),
            Some(BuildFailure(log)) => {
                Err(GradingMachineError(format!("it does not build:\n{log}")))
            }
        }
    }
}

/// Returns a placeholder exercise for building an output checker or input generator, which belongs
/// to no real exercise.
fn placeholder_exercise(path: &Path) -> Exercise {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let mut exercise = Exercise { name, ..Exercise::default() };
    // A validator in the Kattis problem format may have its own `build` and `run` scripts. They
    // need `chmod`, because copying may have dropped the executable bit.
    let has_build = path.join("build").is_file();
    if has_build || path.join("run").is_file() {
        let build =
            if has_build { "chmod +x build && ./build && chmod +x run" } else { "chmod +x run" };
        exercise.build = Some(vec!["sh".into(), "-c".into(), build.into()]);
        exercise.run = Some(vec!["./run".into()]);
    }
    exercise
}
