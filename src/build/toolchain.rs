//! Finds the compilers and interpreters of this machine, once, behind any version manager's shim.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use super::environment::Environment;
use super::installed::{
    cargo_downloads, installation, parts_of, settings_of_other_languages, system_files,
};
use crate::digest::Digest;
use crate::languages::{File, Kind, Tool};
use crate::memo::Memo;
use crate::sandbox::{Fault, HEAP_MB, SCRATCH};

#[derive(Debug, Clone)]
pub struct Toolchain {
    pub tool: Tool,
    pub executable: PathBuf,
    readable: Vec<PathBuf>,
    pub(super) variables: Vec<(&'static str, String)>,
    pub(super) digest: Digest,
}

impl Toolchain {
    /// The first number with a point in what the tool says of its version.
    pub fn version(&self) -> String {
        let said = ask(&self.executable, &["--version"]).unwrap_or_default();
        let words =
            said.first().and_then(|line| line.to_str()).unwrap_or_default().split_whitespace();
        let mut numbers = words.map(|word| word.trim_start_matches('v'));
        let is_version = |word: &&str| {
            word.contains('.')
                && !word.ends_with(')')
                && word.starts_with(|first: char| first.is_ascii_digit())
        };
        numbers.find(is_version).unwrap_or("found").to_owned()
    }
}

#[derive(Debug, Default)]
pub struct Toolchains {
    found: [OnceLock<Result<Toolchain, Fault>>; Tool::ALL.len()],
    memo: Memo,
}

impl Toolchains {
    /// These remember what a shim answered, since asking one can take longer than a whole check.
    pub fn remembering(memo: Memo) -> Self {
        Self { memo, ..Self::default() }
    }

    pub fn get(&self, tool: Tool) -> Result<&Toolchain, Fault> {
        self.found[tool as usize]
            .get_or_init(|| find(tool, &self.memo))
            .as_ref()
            .map_err(Fault::clone)
    }

    /// An environment with the `needed` tools and, if it is open-ended, any other that is installed.
    pub(super) fn environment(
        &self,
        needed: &[Tool],
        is_open_ended: bool,
    ) -> Result<Environment, Fault> {
        let mut environment = Environment { is_open_ended, ..Environment::default() };
        for tool in Tool::ALL.into_iter().filter(|tool| is_open_ended || needed.contains(tool)) {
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

fn find(tool: Tool, memo: &Memo) -> Result<Toolchain, Fault> {
    let mut candidates = tool.names().iter().filter_map(|name| on_path(name));
    candidates
        .find_map(|found| inspect(tool, found, memo))
        .ok_or_else(|| Tool::missing(tool.names()[0]))
}

/// [`ask`], unless the answer is known and neither a version manager's settings nor any path in the
/// answer has changed since.
fn ask_once(executable: &Path, args: &[&str], memo: &Memo, name: &str) -> Option<Vec<PathBuf>> {
    const SETTINGS: [&str; 5] = [
        ".pyenv/version",
        ".rustup/settings.toml",
        ".tool-versions",
        ".config/mise/config.toml",
        ".volta/tools/user/platform.json",
    ];
    let mut key = Digest::default();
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
        lines.iter().fold(&mut Digest::default(), |digest, line| digest.stamp(line)).finish()
    };
    let known = memo
        .get(name, &key.finish())
        .filter(|(lines, stamps): &(Vec<PathBuf>, String)| stamped(lines) == *stamps);
    known.map(|(lines, _)| lines).or_else(|| {
        ask(executable, args)
            .inspect(|lines| memo.put(name, &key.finish(), &(lines, stamped(lines))))
    })
}

fn inspect(tool: Tool, found: PathBuf, memo: &Memo) -> Option<Toolchain> {
    let ask = |executable: &Path, args: &[&str]| ask_once(executable, args, memo, tool.names()[0]);
    let (mut readable, mut variables) = (Vec::new(), Vec::new());
    let mut set = |key, value: &str| variables.push((key, value.to_owned()));
    let executable = match tool {
        Tool::Python => {
            let script = "import sys, site; print(sys.executable, sys.prefix, sys.base_prefix, \
                          site.USER_BASE, site.ENABLE_USER_SITE and site.USER_SITE, *sys.path[1:], sep='\\n')";
            let mut said = ask(&found, &["-c", script])?;
            for packages in said.split_off(5.min(said.len())) {
                // Among them are the folders of packages that were installed to be edited.
                readable.extend(Some(packages).filter(|path| path.is_absolute() && path.is_dir()));
            }
            let [executable, prefix, base, user_base, user_site] = said.try_into().ok()?;
            readable.extend([prefix, base].iter().flat_map(|prefix| parts_of(prefix)));
            if user_site.is_absolute() && user_site.is_dir() {
                set("PYTHONUSERBASE", &user_base.to_string_lossy());
                readable.push(user_site);
            }
            executable
        }
        Tool::Rust => {
            readable.extend(cargo_downloads().map(|(download, _)| download));
            set("CARGO_NET_OFFLINE", "true");
            set("CARGO_BUILD_JOBS", "2");
            ask(&found, &["--print", "sysroot"])?[0].join("bin/rustc")
        }
        Tool::Java => {
            let options = format!(
                "-Xmx{HEAP_MB}m -Xms16m -XX:+UseSerialGC -XX:ActiveProcessorCount=2 -XX:-UsePerfData \
                 -Dfile.encoding=UTF-8 -Duser.language=en -Duser.country=US -Djava.io.tmpdir=\"{SCRATCH}\""
            );
            set("JAVA_TOOL_OPTIONS", &options);
            let home = env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin/javac"));
            let is_shim = found.parent().is_some_and(|folder| folder.ends_with("shims"));
            home.filter(|javac| is_shim && javac.is_absolute())
                .unwrap_or(found)
                .canonicalize()
                .ok()?
        }
        Tool::Node => {
            set("NODE_OPTIONS", &format!("--max-old-space-size={HEAP_MB}"));
            let is_system = found.canonicalize().ok()?.starts_with("/usr");
            if is_system { found } else { ask(&found, &["-p", "process.execPath"])?.remove(0) }
        }
        Tool::CMake => {
            set("CMAKE_GENERATOR", "Unix Makefiles");
            // pip installs a script that starts the real one from among Python's packages.
            let is_script = File::at(&found, "cmake".into()).kind == Kind::Script;
            let script = ["-c", "import cmake; print(cmake.CMAKE_BIN_DIR + '/cmake')"];
            let real = || ask(&on_path("python3")?, &script)?.pop();
            is_script.then(real).flatten().unwrap_or(found)
        }
        Tool::Cc | Tool::Cxx | Tool::Make => found,
    };
    readable.extend(installation(&executable));
    readable.extend(system_files(tool));
    let mut digest = Digest::default();
    for path in readable.iter().chain([&executable]) {
        digest.stamp(path);
    }
    Some(Toolchain { tool, executable, readable, variables, digest })
}
