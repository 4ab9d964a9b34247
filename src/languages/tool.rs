//! The compilers, interpreters and build tools that languages need. Each is defined in its
//! language's file.

use std::path::{Path, PathBuf};

use super::LANGUAGES;
use crate::sandbox::GraderFault;

/// The settings files that a tool reads if it is linked with OpenSSL.
pub(super) const OPENSSL_SETTINGS: &[&str] =
    &["/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf", "/etc/crypto-policies"];

/// A compiler, interpreter or build tool that may be installed on the grading machine.
#[derive(Debug)]
pub struct BuildTool {
    /// The names to look for on the `PATH`, in order.
    pub names: &'static [&'static str],
    /// The words in a command that stand for the executable which was found.
    pub commands: &'static [&'static str],
    /// Other programs that are installed in the same folder, such as `java` beside `javac`.
    pub siblings: &'static [&'static str],
    /// What to install to get the tool, in words that follow "install".
    pub package: &'static str,
    /// The system files that the tool reads. Each entry is the start of a path, because a version
    /// often follows, as in `/etc/java-17`.
    pub system_files: &'static [&'static str],
    /// Takes the file that was found on the `PATH`, which may be a version manager's shim, and
    /// returns the real executable. It returns `None` if the tool does not work.
    pub locate: fn(PathBuf, &mut ToolSetup) -> Option<PathBuf>,
}

/// Runs a program with arguments, and returns the lines that it prints.
pub type RunAndReadLinesFn<'a> = &'a dyn Fn(&Path, &[&str]) -> Option<Vec<PathBuf>>;

/// What an installed tool needs in order to run in the sandbox. [`BuildTool::locate`] fills it in.
pub struct ToolSetup<'a> {
    pub ask: RunAndReadLinesFn<'a>,
    /// Finds a program on the `PATH`.
    pub on_path: fn(&str) -> Option<PathBuf>,
    /// Files and folders that the tool has to read.
    pub readable: Vec<PathBuf>,
    /// Installation folders, such as `/opt/conda`, whose `lib` and `bin` the tool has to read.
    pub prefixes: Vec<PathBuf>,
    pub variables: Vec<(&'static str, String)>,
}

impl ToolSetup<'_> {
    pub fn set(&mut self, variable: &'static str, value: impl Into<String>) {
        self.variables.push((variable, value.into()));
    }
}

impl PartialEq for BuildTool {
    fn eq(&self, other: &Self) -> bool {
        self.names == other.names
    }
}

impl BuildTool {
    /// The values that a tool gets for the fields that it leaves out.
    pub(super) const BASE: Self = Self {
        names: &[],
        commands: &[],
        siblings: &[],
        package: "",
        system_files: &[],
        locate: |found, _| Some(found),
    };

    /// Returns each tool of every language once.
    pub fn all() -> Vec<&'static Self> {
        let mut all = Vec::new();
        for &tool in LANGUAGES.iter().flat_map(|language| language.tools) {
            if !all.contains(&tool) {
                all.push(tool);
            }
        }
        all
    }

    /// Returns the fault for a command that is not installed.
    pub fn missing(name: &str) -> GraderFault {
        let tool =
            Self::all().into_iter().find(|tool| tool.names.iter().take(2).any(|it| *it == name));
        let package =
            tool.map_or(format!("the package that has {name}"), |tool| tool.package.into());
        GraderFault(format!("`{name}` is not installed: install {package} and grade again"))
    }
}
