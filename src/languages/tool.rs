//! The compilers, interpreters and build tools that languages need. Each is defined in its
//! language's file.

use std::path::{Path, PathBuf};

use super::LANGUAGES;
use crate::sandbox::GradingMachineError;

/// The configuration files that a tool reads if it is linked with OpenSSL.
pub(super) const OPENSSL_SETTINGS: &[&str] =
    &["/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf", "/etc/crypto-policies"];

/// A compiler, interpreter or build tool that may be installed on the grading machine.
#[derive(Debug)]
pub struct BuildTool {
    /// The executable names to look for on the `PATH`, in order of preference.
    pub names: &'static [&'static str],
    /// The command names that resolve to this tool's executable, such as `python3` and `python`.
    pub commands: &'static [&'static str],
    /// Other programs that are installed in the same folder, such as `java` beside `javac`.
    pub siblings: &'static [&'static str],
    /// The name of what to install when the tool is missing. It completes the message "install …",
    /// as in "the package gcc".
    pub package: &'static str,
    /// The system files that the tool reads. Each entry is the start of a path, because a version
    /// often follows, as in `/etc/java-17`.
    pub system_files: &'static [&'static str],
    /// Resolves the file found on the `PATH`, which may be a version manager's shim, to the tool's
    /// real executable. Returns `None` if the tool does not work.
    pub locate: fn(PathBuf, &mut ToolSandboxRequirements) -> Option<PathBuf>,
}

/// Runs a program with arguments, and returns the lines that it prints.
pub type QueryToolForPathsFn<'a> = &'a dyn Fn(&Path, &[&str]) -> Option<Vec<PathBuf>>;

/// The files and environment variables that an installed tool needs in the sandbox.
/// [`BuildTool::locate`] fills them in.
pub struct ToolSandboxRequirements<'a> {
    pub ask: QueryToolForPathsFn<'a>,
    /// Finds a program on the `PATH`.
    pub on_path: fn(&str) -> Option<PathBuf>,
    /// Files and folders that the tool has to read.
    pub readable: Vec<PathBuf>,
    /// Installation folders, such as `/opt/conda`, whose `lib` and `bin` the tool has to read.
    pub prefixes: Vec<PathBuf>,
    pub variables: Vec<(&'static str, String)>,
}

impl ToolSandboxRequirements<'_> {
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
    /// The default values for the fields that a tool's definition omits.
    pub(super) const BASE: Self = Self {
        names: &[],
        commands: &[],
        siblings: &[],
        package: "",
        system_files: &[],
        locate: |found, _| Some(found),
    };

    /// Returns the tools of all supported languages, without duplicates.
    pub fn all() -> Vec<&'static Self> {
        let mut all = Vec::new();
        for &tool in LANGUAGES.iter().flat_map(|language| language.tools) {
            if !all.contains(&tool) {
                all.push(tool);
            }
        }
        all
    }

    /// Returns the error for a command that is not installed, with advice on what to install.
    pub fn missing(name: &str) -> GradingMachineError {
        let tool =
            Self::all().into_iter().find(|tool| tool.names.iter().take(2).any(|it| *it == name));
        let package =
            tool.map_or(format!("the package that has {name}"), |tool| tool.package.into());
        GradingMachineError(format!("`{name}` is not installed: install {package} and grade again"))
    }
}
