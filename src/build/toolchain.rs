//! Finds the compilers and interpreters of this machine, once, behind any version manager's shim.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use super::environment::BuildEnvironment;
use super::installed::{installation, parts_of, settings_of_other_languages, starting_with};
use crate::digest::ContentHasher;
use crate::languages::{BuildTool, ToolSetup};
use crate::memo::StudentCache;
use crate::sandbox::GraderFault;

#[derive(Debug, Clone)]
pub struct Toolchain {
    pub tool: &'static BuildTool,
    pub executable: PathBuf,
    readable: Vec<PathBuf>,
    pub(super) variables: Vec<(&'static str, String)>,
    pub(super) digest: ContentHasher,
}

impl Toolchain {
    /// The first number with a point in what the tool says of its version.
    pub fn version(&self) -> String {
        let said =
            ask(&self.executable, &["--version"]).or_else(|| ask(&self.executable, &["version"]));
        let said = said.unwrap_or_default();
        let words =
            said.first().and_then(|line| line.to_str()).unwrap_or_default().split_whitespace();
        let mut numbers = words.map(|word| word.trim_start_matches(char::is_alphabetic));
        let is_version = |word: &&str| {
            word.contains('.')
                && !word.ends_with(')')
                && word.starts_with(|first: char| first.is_ascii_digit())
        };
        numbers.find(is_version).unwrap_or("found").to_owned()
    }
}

/// The tools on this machine. Each is looked for the first time that it is needed.
#[derive(Debug)]
pub struct InstalledToolchains {
    found: Vec<(&'static BuildTool, OnceLock<Result<Toolchain, GraderFault>>)>,
    memo: StudentCache,
}

impl Default for InstalledToolchains {
    fn default() -> Self {
        let found = BuildTool::all().into_iter().map(|tool| (tool, OnceLock::new())).collect();
        Self { found, memo: StudentCache::default() }
    }
}

impl InstalledToolchains {
    /// These remember what a shim answered, since asking one can take longer than a whole check.
    pub fn remembering(memo: StudentCache) -> Self {
        Self { memo, ..Self::default() }
    }

    pub fn get(&self, tool: &BuildTool) -> Result<&Toolchain, GraderFault> {
        let known = self.found.iter().find(|(known, _)| *known == tool);
        let (tool, found) = known.expect("each tool belongs to a language");
        found.get_or_init(|| find(tool, &self.memo)).as_ref().map_err(GraderFault::clone)
    }

    /// An environment with the `needed` tools and, if it is open-ended, any other that is installed.
    pub(super) fn environment(
        &self,
        needed: &[&BuildTool],
        is_open_ended: bool,
    ) -> Result<BuildEnvironment, GraderFault> {
        let mut environment = BuildEnvironment { is_open_ended, ..BuildEnvironment::default() };
        for tool in
            BuildTool::all().into_iter().filter(|tool| is_open_ended || needed.contains(tool))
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
        if is_open_ended {
            environment.readable.extend_from_slice(settings_of_other_languages());
        }
        Ok(environment)
    }
}

/// Looks in the instructor's `PATH`, but not in a relative part of it, which may be a student's.
pub fn on_path(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let absolute: OsString =
        env::join_paths(env::split_paths(&path).filter(|it| it.is_absolute())).ok()?;
    // A compiler cache would carry one student's build into another's.
    let is_cache = |path: &PathBuf| path.canonicalize().is_ok_and(|real| real.ends_with("ccache"));
    which::which_in_all(name, Some(absolute), "/").ok()?.find(|path| !is_cache(path))
}

/// The lines that a tool prints about itself. It is asked in `/`, since a version manager obeys
/// files in the working folder, and that may be a student's.
fn ask(executable: &Path, args: &[&str]) -> Option<Vec<PathBuf>> {
    let answer = Command::new(executable)
        .args(args)
        .current_dir("/")
        .env_remove("PYTHONPATH")
        .stdin(Stdio::null())
        .output()
        .ok()?;
    let lines: Vec<PathBuf> =
        String::from_utf8_lossy(&answer.stdout).lines().map(PathBuf::from).collect();
    (answer.status.success() && !lines.is_empty()).then_some(lines)
}

fn find(tool: &'static BuildTool, memo: &StudentCache) -> Result<Toolchain, GraderFault> {
    let mut candidates = tool.names.iter().filter_map(|name| on_path(name));
    candidates
        .find_map(|found| inspect(tool, found, memo))
        .ok_or_else(|| BuildTool::missing(tool.names[0]))
}

/// [`ask`], unless the answer is known and neither a version manager's settings nor any path in the
/// answer has changed since.
fn ask_once(
    executable: &Path,
    args: &[&str],
    memo: &StudentCache,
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
    let stamped = |lines: &[PathBuf]| {
        lines.iter().fold(&mut ContentHasher::default(), |digest, line| digest.stamp(line)).finish()
    };
    let known = memo
        .get(name, &key.finish())
        .filter(|(lines, stamps): &(Vec<PathBuf>, String)| stamped(lines) == *stamps);
    known.map(|(lines, _)| lines).or_else(|| {
        ask(executable, args)
            .inspect(|lines| memo.put(name, &key.finish(), &(lines, stamped(lines))))
    })
}

/// Returns `None` if the file that was found on the `PATH` is not a working tool.
fn inspect(tool: &'static BuildTool, found: PathBuf, memo: &StudentCache) -> Option<Toolchain> {
    let mut setup = ToolSetup {
        ask: &|executable, args| ask_once(executable, args, memo, tool.names[0]),
        on_path,
        readable: Vec::new(),
        prefixes: Vec::new(),
        variables: Vec::new(),
    };
    let executable = (tool.locate)(found, &mut setup)?;
    let ToolSetup { mut readable, prefixes, variables, .. } = setup;
    readable.extend(prefixes.iter().flat_map(|prefix| parts_of(prefix)));
    readable.extend(installation(&executable));
    readable.extend(starting_with(tool.system_files));
    let mut digest = ContentHasher::default();
    for path in readable.iter().chain([&executable]) {
        digest.stamp(path);
    }
    Some(Toolchain { tool, executable, readable, variables, digest })
}
