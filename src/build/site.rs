//! The folder in which one build takes place: a copy of the sources, and what is made from them.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::environment::Environment;
use super::{BuildFailure, Builder, Built, Plan, log};
use crate::intake::Kind;
use crate::judge::{describe, what_was_stopped};
use crate::limits::Limits;
use crate::sandbox::{Ending, Fault, Folder, Invocation, Program, SCRATCH, Sandbox, Start};
use crate::sentences::endings as say;

const CARGO_HOME: &str = ".cargo-home";

pub struct Site {
    folder: Folder,
    /// Where in the copy of the submission the program is built and run.
    within: PathBuf,
    environment: Environment,
    limits: Limits,
}

impl Site {
    pub fn new(builder: &Builder, plan: &Plan) -> Result<Self, Fault> {
        let mut environment = plan.environment.clone();
        environment.readable.extend_from_slice(&builder.readable);
        let site = Self {
            folder: builder.host.workspace.folder()?,
            within: plan.folder.clone(),
            environment,
            limits: builder.limits,
        };
        fs::create_dir(site.out())?;
        fs::create_dir_all(site.sources())?;
        site.environment.furnish(&site.home().join(CARGO_HOME))?;
        // A test that runs Cargo needs a home that it can write, and so one in its copy of the files.
        let is_cargo = plan.files.iter().any(|file| file.name() == "Cargo.toml");
        if is_cargo && plan.environment.is_open_ended {
            site.environment.furnish(&site.home().join("src").join(CARGO_HOME))?;
        }
        // One date for all, so that Make does the same whatever order they were copied in.
        let copied = std::time::SystemTime::now() - std::time::Duration::from_secs(60);
        for file in &plan.files {
            let copy = site.sources().join(&file.path);
            if file.kind == Kind::EmptyFolder {
                fs::create_dir_all(copy)?;
                continue;
            }
            fs::create_dir_all(copy.parent().unwrap_or(&copy))?;
            let bytes = fs::read(&file.origin).map_err(|cause| {
                Fault(format!("{} cannot be read: {cause}", file.origin.display()))
            })?;
            // Windows saves sources with a byte-order mark, or as UTF-16, which compilers refuse.
            let is_marked = matches!(file.kind, Kind::Source(_) | Kind::Header)
                && encoding_rs::Encoding::for_bom(&bytes).is_some();
            let text = is_marked.then(|| encoding_rs::UTF_8.decode(&bytes).0);
            let mut copy = fs::File::create(copy)?;
            copy.write_all(text.as_ref().map_or(&bytes, |text| text.as_bytes()))?;
            copy.set_modified(copied)?;
            // Archives and other systems lose the permission to run, so contents decide it.
            let may_run = matches!(file.kind, Kind::Executable | Kind::Script | Kind::Foreign)
                || matches!(file.kind, Kind::Source(language) if language.is_interpreted);
            copy.set_permissions(Permissions::from_mode(if may_run { 0o755 } else { 0o644 }))?;
        }
        Ok(site)
    }

    pub fn home(&self) -> &Path {
        self.folder.path()
    }

    pub fn sources(&self) -> PathBuf {
        self.home().join("src").join(&self.within).components().collect()
    }

    pub fn out(&self) -> PathBuf {
        self.home().join("out")
    }

    pub fn into_folder(self) -> Folder {
        self.folder
    }

    /// Runs the steps until one fails, and then gives all that it printed.
    pub fn run_steps(
        &self,
        steps: &[Vec<String>],
        sandbox: &mut Sandbox,
    ) -> Result<Result<(), String>, Fault> {
        self.run_steps_with(&[], steps, sandbox)
    }

    /// The same, with these precompiled headers in reach.
    pub fn run_steps_with(
        &self,
        headers: &[PathBuf],
        steps: &[Vec<String>],
        sandbox: &mut Sandbox,
    ) -> Result<Result<(), String>, Fault> {
        for step in steps {
            let outcome = match self.started(step.clone(), Start::InPlace(self.sources()))? {
                Ok(mut program) => {
                    let folders = headers.iter().filter_map(|it| it.parent()).map(Path::to_owned);
                    Arc::make_mut(&mut program).readable.extend(folders);
                    sandbox.run(&program, Invocation::bare(self.limits))?
                }
                Err(BuildFailure(reason)) => return Ok(Err(reason)),
            };
            if outcome.ending == Ending::Exited(0) {
                continue;
            }
            let stopped = what_was_stopped(&outcome).map(|sentence| sentence + "\n");
            let printed = stopped.collect::<String>() + &String::from_utf8_lossy(&outcome.stdout);
            log::host_fault(&printed)?;
            return Ok(Err(match outcome.ending {
                Ending::Exited(_) if !printed.trim().is_empty() => printed,
                ending => format!("{}\n{printed}", say::the_build(&describe(ending, &self.limits))),
            }));
        }
        Ok(Ok(()))
    }

    /// A program that starts in a copy of the sources.
    pub fn program(&self, words: Vec<String>) -> Result<Built<Arc<Program>>, Fault> {
        self.started(
            words,
            Start::InCopy { files: self.home().join("src"), folder: self.within.clone() },
        )
    }

    pub fn started(&self, words: Vec<String>, start: Start) -> Result<Built<Arc<Program>>, Fault> {
        let places = [("{src}", self.sources()), ("{out}", self.out())];
        let expand = |word: &String| {
            places.iter().fold(word.clone(), |word, (name, path)| {
                word.replace(name, &path.to_string_lossy())
            })
        };
        let mut command: Vec<String> = words.iter().map(expand).collect();
        let mut readable = self.environment.readable.clone();
        let Some(first) = command.first_mut() else {
            return Ok(Err(BuildFailure("the #! line names no program".into())));
        };
        if !first.contains('/') {
            *first = self.environment.resolve(first, &mut readable)?;
        } else if !self.sources().join(&first).exists() {
            if first.starts_with('/') && !Path::new(first).starts_with(self.home()) {
                return Err(Fault(format!("`{first}` is not on this machine: install it")));
            }
            return Ok(Err(BuildFailure(say::nothing_to_run(&words[0]))));
        }
        let env = self.environment.variables(
            &if matches!(start, Start::InPlace(_)) { self.home() } else { Path::new(SCRATCH) }
                .join(CARGO_HOME),
        );
        let is_python_script = matches!(&words[..], [python, script, ..] if python == "python3" && script.ends_with(".py") && !script.starts_with('-'));
        Ok(Ok(Arc::new(Program {
            is_python_script,
            command,
            env,
            readable,
            is_courses: self.environment.is_courses,
            home: self.home().to_owned(),
            start,
        })))
    }
}
