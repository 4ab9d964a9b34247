//! The fixed environment variables and tools that builds and programs get, so that results do not
//! depend on the instructor's shell.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, io};

use super::installed::installation_paths;
use super::toolchain::{Toolchain, on_path};
use crate::digest::ContentHasher;
use crate::languages::{BuildTool, cargo_downloads};
use crate::sandbox::{GradingMachineError, SCRATCH};

const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
const LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };

/// The tools and readable paths that a build and its program get. Nothing else is inherited from
/// the instructor's environment.
#[derive(Debug, Clone, Default)]
pub struct BuildEnvironment {
    pub toolchains: Vec<Toolchain>,
    pub readable: Vec<PathBuf>,
    /// Whether the commands may start any installed tool, as a Makefile or a script may.
    pub may_run_any_tool: bool,
    /// Whether the program is one of the instructor's commands, which may read the course's files.
    pub is_trusted: bool,
    /// The scripts and data files that an instructor's command uses. A change to any of them
    /// invalidates cached results.
    pub depends_on: BTreeSet<PathBuf>,
}

impl BuildEnvironment {
    pub fn hash_into(&self, digest: &mut ContentHasher) {
        for toolchain in &self.toolchains {
            digest.add(&toolchain.digest);
        }
        for file in &self.depends_on {
            digest.stamp(file);
        }
    }

    fn path(&self) -> Vec<&Path> {
        let system = SYSTEM_PATH.map(Path::new);
        let own = self.toolchains.iter().filter_map(|toolchain| toolchain.executable.parent());
        own.filter(|folder| !system.contains(folder)).chain(system).collect()
    }

    fn has(&self, tool: &BuildTool) -> bool {
        self.toolchains.iter().any(|toolchain| toolchain.tool == tool)
    }

    pub fn variables(&self, cargo_home: &Path) -> Vec<(String, String)> {
        let path = env::join_paths(self.path()).unwrap_or_default();
        let fixed = [
            ("PATH", &*path.to_string_lossy()),
            ("HOME", SCRATCH),
            ("TMPDIR", SCRATCH),
            ("LANG", LOCALE),
            ("LC_ALL", LOCALE),
            ("TZ", "UTC"),
            ("NO_COLOR", "1"),
            ("PYTHONHASHSEED", "0"),
            ("PYTHONUTF8", "1"),
            ("PYTHONDONTWRITEBYTECODE", "1"),
            // Set fixed thread counts. Otherwise libraries size their thread pools by the machine's
            // number of CPUs.
            ("PYTHON_CPU_COUNT", "2"),
            ("OMP_NUM_THREADS", "2"),
            ("OPENBLAS_NUM_THREADS", "1"),
        ]
        .map(|(key, value)| (key, value.to_owned()));
        let cargo_home =
            self.has(BuildTool::RUSTC).then(|| ("CARGO_HOME", cargo_home.display().to_string()));
        let own = self.toolchains.iter().flat_map(|toolchain| toolchain.variables.iter().cloned());
        fixed
            .into_iter()
            .chain(own)
            .chain(cargo_home)
            .map(|(key, value)| (key.to_owned(), value))
            .collect()
    }

    /// Creates a `CARGO_HOME` that links to the instructor's downloaded crates, but not to their
    /// credentials.
    pub fn link_cargo_downloads(&self, cargo_home: &Path) -> io::Result<()> {
        for (download, name) in cargo_downloads().filter(|_| self.has(BuildTool::RUSTC)) {
            let link = cargo_home.join(name);
            std::fs::create_dir_all(link.parent().unwrap_or(cargo_home))?;
            std::os::unix::fs::symlink(download, link)?;
        }
        Ok(())
    }

    /// Returns the full path of a command. If the command is not part of a known toolchain, its
    /// installation folders are added to `readable`.
    pub fn resolve(
        &self,
        name: &str,
        readable: &mut Vec<PathBuf>,
    ) -> Result<String, GradingMachineError> {
        let in_toolchain = |Toolchain { tool, executable, .. }: &Toolchain| {
            if tool.commands.contains(&name) {
                return Some(executable.clone());
            }
            Some(executable.with_file_name(name))
                .filter(|it| tool.siblings.contains(&name) && it.exists())
        };
        let system = || which::which_in(name, env::join_paths(self.path()).ok(), "/").ok();
        let found = self.toolchains.iter().find_map(in_toolchain).or_else(|| {
            let found = on_path(name).or_else(system)?;
            readable.extend(installation_paths(&found));
            Some(found)
        });
        found
            .map(|path| path.to_string_lossy().into_owned())
            .ok_or_else(|| BuildTool::missing(name))
    }
}
