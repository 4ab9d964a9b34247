//! Finds the installed compilers and interpreters, and caches the results. If the `PATH` has a shim
//! from a version manager such as pyenv, finds the real executable behind it.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use super::environment::BuildEnvironment;
use super::installed::{
    folders_in_prefix, installation_paths, paths_with_prefixes, settings_of_other_languages,
};
use crate::digest::ContentHasher;
use crate::languages::{BuildTool, ToolSandboxRequirements};
use crate::memo::StudentFolderDiskCache;
use crate::sandbox::GradingMachineError;

/// An installed compiler, interpreter or build tool, with the files and environment variables that
/// it needs.
#[derive(Debug, Clone)]
pub struct Toolchain {
    pub tool: &'static BuildTool,
    pub executable: PathBuf,
    readable: Vec<PathBuf>,
    pub(super) variables: Vec<(&'static str, String)>,
    pub(super) digest: ContentHasher,
}

impl Toolchain {
    /// Returns the tool's version number, such as `3.11.2`, parsed from its `--version` output.
    /// Returns `found` if the output has no version number.
    pub fn version(&self) -> String {
        let output = query_tool(&self.executable, &["--version"])
            .or_else(|| query_tool(&self.executable, &["version"]));
        let output = output.unwrap_or_default();
        let words =
            output.first().and_then(|line| line.to_str()).unwrap_or_default().split_whitespace();
        let mut numbers = words.map(|word| word.trim_start_matches(char::is_alphabetic));
        let is_version = |word: &&str| {
            word.contains('.')
                && !word.ends_with(')')
                && word.starts_with(|first: char| first.is_ascii_digit())
        };
        numbers.find(is_version).unwrap_or("found").to_owned()
    }
}

/// The compilers, interpreters and build tools that are installed. Each tool is located the first
/// time that it is needed.
#[derive(Debug)]
pub struct InstalledToolchains {
    found: Vec<(&'static BuildTool, OnceLock<Result<Toolchain, GradingMachineError>>)>,
    memo: StudentFolderDiskCache,
}

impl Default for InstalledToolchains {
    fn default() -> Self {
        let found = BuildTool::all().into_iter().map(|tool| (tool, OnceLock::new())).collect();
        Self { found, memo: StudentFolderDiskCache::default() }
    }
}

impl InstalledToolchains {
    /// Creates a set of toolchains that caches tool locations on disk. Querying a version manager
    /// such as pyenv can take longer than checking the student's program.
    pub fn with_cache(memo: StudentFolderDiskCache) -> Self {
        Self { memo, ..Self::default() }
    }

    pub fn get(&self, tool: &BuildTool) -> Result<&Toolchain, GradingMachineError> {
        let known = self.found.iter().find(|(known, _)| *known == tool);
        let (tool, found) = known.expect("each tool belongs to a language");
        found.get_or_init(|| find(tool, &self.memo)).as_ref().map_err(GradingMachineError::clone)
    }

    /// Returns a build environment with the `needed` tools, and fails if one is missing. With
    /// `may_run_any_tool`, the environment also has every other known tool that is installed.
    pub(super) fn environment(
        &self,
        needed: &[&BuildTool],
        may_run_any_tool: bool,
    ) -> Result<BuildEnvironment, GradingMachineError> {
        let mut environment = BuildEnvironment { may_run_any_tool, ..BuildEnvironment::default() };
        for tool in
            BuildTool::all().into_iter().filter(|tool| may_run_any_tool || needed.contains(tool))
        {
            match self.get(tool) {
                Ok(found) => {
                    environment.readable.extend_from_slice(&found.readable);
                    environment.toolchains.push(found.clone());
                }
                Err(fault) if needed.contains(&tool) => return Err(fault),
                Err(_) => {}
            }
        }
        if may_run_any_tool {
            environment.readable.extend_from_slice(settings_of_other_languages());
        }
        Ok(environment)
    }
}

/// Finds a program on the `PATH`. Relative entries such as `.` are skipped, because they may lead
/// to a student's files.
pub fn on_path(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let absolute: OsString =
        env::join_paths(env::split_paths(&path).filter(|it| it.is_absolute())).ok()?;
    // Skip ccache, because a shared compiler cache could leak one student's build into another's.
    let is_cache = |path: &PathBuf| path.canonicalize().is_ok_and(|real| real.ends_with("ccache"));
    which::which_in_all(name, Some(absolute), "/").ok()?.find(|path| !is_cache(path))
}

/// Runs a tool and returns the lines of its stdout, or `None` if it fails or prints nothing. The
/// tool runs in `/`, because version managers obey configuration files in the working directory,
/// which may be a student's.
fn query_tool(executable: &Path, args: &[&str]) -> Option<Vec<PathBuf>> {
    let output = Command::new(executable)
        .args(args)
        .current_dir("/")
        .env_remove("PYTHONPATH")
        .stdin(Stdio::null())
        .output()
        .ok()?;
    let lines: Vec<PathBuf> =
        String::from_utf8_lossy(&output.stdout).lines().map(PathBuf::from).collect();
    (output.status.success() && !lines.is_empty()).then_some(lines)
}

fn find(
    tool: &'static BuildTool,
    memo: &StudentFolderDiskCache,
) -> Result<Toolchain, GradingMachineError> {
    let mut candidates = tool.names.iter().filter_map(|name| on_path(name));
    candidates
        .find_map(|found| inspect(tool, found, memo))
        .ok_or_else(|| BuildTool::missing(tool.names[0]))
}

/// Runs a tool like [`query_tool`], and caches the output on disk. The cache is invalidated when a
/// version manager's settings change, or when any path in the output changes.
fn query_tool_cached(
    executable: &Path,
    args: &[&str],
    memo: &StudentFolderDiskCache,
    name: &str,
) -> Option<Vec<PathBuf>> {
    const SETTINGS: [&str; 5] = [
        ".pyenv/version",
        ".rustup/settings.toml",
        ".tool-versions",
        ".config/mise/config.toml",
        ".volta/tools/user/platform.json",
    ];
    let mut key = ContentHasher::default();
    key.stamp(executable).value(&args);
    for (variable, value) in env::vars_os().filter(|(name, _)| {
        ["PATH", "ENV", "VERSION", "TOOLCHAIN", "HOME"]
            .iter()
            .any(|part| name.to_string_lossy().contains(part))
    }) {
        key.bytes(variable.as_encoded_bytes()).bytes(value.as_encoded_bytes());
    }
    for file in SETTINGS {
        key.stamp(&env::home_dir().unwrap_or_default().join(file));
    }
    let hash_timestamps = |lines: &[PathBuf]| {
        lines.iter().fold(&mut ContentHasher::default(), |digest, line| digest.stamp(line)).finish()
    };
    let known = memo
        .get(name, &key.finish())
        .filter(|(lines, stamps): &(Vec<PathBuf>, String)| hash_timestamps(lines) == *stamps);
    known.map(|(lines, _)| lines).or_else(|| {
        query_tool(executable, args)
            .inspect(|lines| memo.put(name, &key.finish(), &(lines, hash_timestamps(lines))))
    })
}

/// Works out the real executable, files and environment variables of a tool that was found on the
/// `PATH`. Returns `None` if the tool does not work.
fn inspect(
    tool: &'static BuildTool,
    found: PathBuf,
    memo: &StudentFolderDiskCache,
) -> Option<Toolchain> {
    let mut setup = ToolSandboxRequirements {
        ask: &|executable, args| query_tool_cached(executable, args, memo, tool.names[0]),
        on_path,
        readable: Vec::new(),
        prefixes: Vec::new(),
        variables: Vec::new(),
    };
    let executable = (tool.locate)(found, &mut setup)?;
    let ToolSandboxRequirements { mut readable, prefixes, variables, .. } = setup;
    readable.extend(prefixes.iter().flat_map(|prefix| folders_in_prefix(prefix)));
    readable.extend(installation_paths(&executable));
    readable.extend(paths_with_prefixes(tool.system_files));
    let mut digest = ContentHasher::default();
    for path in readable.iter().chain([&executable]) {
        digest.stamp(path);
    }
    Some(Toolchain { tool, executable, readable, variables, digest })
}
