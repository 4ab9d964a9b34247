//! The clean, fixed environment that builds and programs run in.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, io};

use super::installed::installation;
use super::toolchain::{Toolchain, on_path};
use crate::digest::ContentHasher;
use crate::languages::{BuildTool, cargo_downloads};
use crate::sandbox::{GraderFault, SCRATCH};

const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
const LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };

/// The tools that a build and its program get. Nothing else of the instructor's environment passes.
#[derive(Debug, Clone, Default)]
pub struct BuildEnvironment {
    pub toolchains: Vec<Toolchain>,
    pub readable: Vec<PathBuf>,
    /// Its commands may start any tool.
    pub is_open_ended: bool,
    /// The program is the instructor's command, which may read the course.
    pub is_trusted: bool,
    /// The files that such a command is made of.
    pub depends_on: BTreeSet<PathBuf>,
}

impl BuildEnvironment {
    pub fn add_to(&self, digest: &mut ContentHasher) {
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
            // Libraries size their thread pools by the machine unless told otherwise.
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

    /// Makes a Cargo home with the instructor's downloads but not their credentials.
    pub fn link_cargo_downloads(&self, cargo_home: &Path) -> io::Result<()> {
        for (download, name) in cargo_downloads().filter(|_| self.has(BuildTool::RUSTC)) {
            let link = cargo_home.join(name);
            std::fs::create_dir_all(link.parent().unwrap_or(cargo_home))?;
            std::os::unix::fs::symlink(download, link)?;
        }
        Ok(())
    }

    /// The full path of a command. One from outside the toolchains adds its files to `readable`.
    pub fn resolve(&self, name: &str, readable: &mut Vec<PathBuf>) -> Result<String, GraderFault> {
        let beside = |Toolchain { tool, executable, .. }: &Toolchain| {
            if tool.commands.contains(&name) {
                return Some(executable.clone());
            }
            Some(executable.with_file_name(name))
                .filter(|it| tool.siblings.contains(&name) && it.exists())
        };
        let system = || which::which_in(name, env::join_paths(self.path()).ok(), "/").ok();
        let found = self.toolchains.iter().find_map(beside).or_else(|| {
            let found = on_path(name).or_else(system)?;
            readable.extend(installation(&found));
            Some(found)
        });
        found
            .map(|path| path.to_string_lossy().into_owned())
            .ok_or_else(|| BuildTool::missing(name))
    }
}
