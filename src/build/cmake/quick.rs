//! Speeds up builds of CMake assignments by reusing CMake's compiler detection, precompiled headers
//! and identical object files. CMake and Make still run on each student's own files.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::build::build_dir::BuildDir;
use crate::build::{BuildPlan, ProgramBuilder};
use crate::languages::{CMAKE_BUILD_COMMAND, CMAKE_CONFIGURE_COMMAND, words};
use crate::sandbox::{GradingMachineError, Sandbox};
use crate::text::shell_word;

const CACHE: &str = "CMakeCache.txt";
const LAUNCHER: &str = "compile.sh";
const RUN_UNCHANGED: &str = "exec \"$@\"\n";

/// Returns the files in which CMake recorded the compilers and tools that it detected, each as a
/// path and its text. Copying them into a new build folder lets CMake skip the detection.
pub fn probes(build_dir: &BuildDir) -> Vec<(PathBuf, String)> {
    let home = build_dir.home().to_string_lossy();
    let is_about_tools = |line: &&str| {
        ["CMAKE_", "_CMAKE_", "_Python"].iter().any(|start| line.starts_with(start))
            && [":FILEPATH=", ":INTERNAL="].iter().any(|kind| line.contains(kind))
            && !line.contains(&*home)
    };
    let cache = fs::read_to_string(build_dir.out().join(CACHE)).unwrap_or_default();
    let cache = cache.lines().filter(is_about_tools).flat_map(|line| [line, "\n"]).collect();
    let files = walkdir::WalkDir::new(build_dir.out().join("CMakeFiles")).min_depth(2).max_depth(2);
    let results = files.into_iter().flatten().filter_map(|file| {
        let name = file.file_name().to_str()?;
        let is_result = name == "CMakeSystem.cmake" || name.ends_with("Compiler.cmake");
        let text = fs::read_to_string(Some(file.path()).filter(|_| is_result)?).ok()?;
        Some((file.path().strip_prefix(build_dir.out()).ok()?.to_owned(), text))
    });
    let probes: Vec<(PathBuf, String)> = results.chain([(CACHE.into(), cache)]).collect();
    if probes.iter().any(|(_, text)| text.contains(&*home)) { Vec::new() } else { probes }
}

/// One entry of the `compile_commands.json` file that CMake writes.
#[derive(Deserialize)]
struct CompileCommandEntry {
    directory: PathBuf,
    command: String,
    file: PathBuf,
}

impl ProgramBuilder<'_> {
    /// Builds a CMake project with the speed-ups, and returns the build directory. Returns `None`
    /// if they do not apply or the build fails. The caller then builds normally, so that the
    /// student sees ordinary error messages.
    pub(super) fn make_lab_quickly(
        &self,
        plan: &BuildPlan,
        sandbox: &mut Sandbox,
    ) -> Result<Option<BuildDir>, GradingMachineError> {
        let shortcuts = self.host.shortcuts;
        let Some(probes) = plan
            .probes
            .as_ref()
            .filter(|_| shortcuts.probes || shortcuts.headers || shortcuts.objects)
        else {
            return Ok(None);
        };
        let build_dir = BuildDir::new(self, plan)?;
        for (name, text) in probes.iter().filter(|_| shortcuts.probes) {
            let path = build_dir.out().join(name);
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            fs::write(path, text)?;
        }
        let launcher = build_dir.home().join(LAUNCHER);
        let mut script = fs::File::create_new(&launcher)?;
        let options = "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF";
        let launcher_option = format!("-DCMAKE_CXX_COMPILER_LAUNCHER=sh;{}", launcher.display());
        let configure = words(&format!("{CMAKE_CONFIGURE_COMMAND} {options}"), [launcher_option]);
        if build_dir.run_steps(&[configure], sandbox)?.is_err() {
            return Ok(None);
        }
        let listed = fs::read(build_dir.out().join("compile_commands.json")).unwrap_or_default();
        let listed: Vec<CompileCommandEntry> = serde_json::from_slice(&listed).unwrap_or_default();
        let mut objects_by_compilation: BTreeMap<_, Vec<&str>> = BTreeMap::new();
        for CompileCommandEntry { directory, command, file } in &listed {
            let Some((compiler, rest)) = command.split_once(" -o ") else { continue };
            objects_by_compilation
                .entry((compiler, file, directory))
                .or_default()
                .extend(rest.split(" -c ").next());
        }
        let (mut branches, mut headers) = (String::new(), Vec::new());
        for ((compiler, file, _), objects) in objects_by_compilation {
            let is_cpp = file.extension().is_some_and(|it| it != "c")
                && file.starts_with(build_dir.sources());
            let compiler =
                shareable_compiler_command(compiler, build_dir.home()).filter(|_| is_cpp);
            let header =
                compiler.and_then(|it| self.precompiled_header_for(&it, file, plan, sandbox));
            for object in &objects {
                let identical_objects =
                    objects.iter().filter(|other| shortcuts.objects && *other != object);
                branches +=
                    &launcher_branch(file, object, identical_objects.copied(), header.as_deref());
            }
            headers.extend(header);
        }
        write!(script, "case \"$*\" in\n{branches}esac\n{RUN_UNCHANGED}")?;
        let made = build_dir.run_steps_with_headers(
            &headers,
            &[words(CMAKE_BUILD_COMMAND, [])],
            sandbox,
        )?;
        // Reset the compiler launcher to run the compiler unchanged. A test may rebuild the
        // project, and tests cannot read the precompiled headers.
        script.set_len(0).and_then(|()| script.write_all_at(RUN_UNCHANGED.as_bytes(), 0))?;
        Ok(made.is_ok().then_some(build_dir))
    }
}

/// Returns the branch of the compiler launcher's shell `case` for one object file. The branch
/// copies an identical object file if one is already built, and otherwise runs the compiler.
fn launcher_branch<'a>(
    source: &Path,
    object: &str,
    identical_objects: impl Iterator<Item = &'a str>,
    header: Option<&Path>,
) -> String {
    let ending = shell_word(&format!(" -o {object} -c {}", source.display()));
    let copies = identical_objects
        .map(shell_word)
        .map(|other| format!("[ -f {other} ] && exec cp {other} {}\n", shell_word(object)));
    let include =
        header.map(|it| format!("exec \"$@\" -include {}\n", shell_word(&it.to_string_lossy())));
    format!("*{ending})\n{};;\n", String::from_iter(copies.chain(include)))
}

/// Returns the compiler command without the student's `-I` folders, so that all students can share
/// a precompiled header. Returns `None` if another option depends on the student's files or needs
/// shell quoting.
fn shareable_compiler_command(compiler: &str, home: &Path) -> Option<Vec<String>> {
    let is_in_build_dir = |word: &str| word.contains(&*home.to_string_lossy());
    let words = compiler
        .split_whitespace()
        .filter(|word| !(word.starts_with("-I") && is_in_build_dir(word)));
    let is_plain = |word: &str| {
        shell_word(word) == word
            && !is_in_build_dir(word)
            && !["-include", "-imacros"].contains(&word)
    };
    words.map(|word| is_plain(word).then(|| word.into())).collect()
}
