//! Builds a lab with shortcuts. CMake and Make still run for each student, on that student's files.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::build::build_dir::BuildDir;
use crate::build::{BuildPlan, ProgramBuilder};
use crate::languages::{CONFIGURE, MAKE_IN_OUT, words};
use crate::sandbox::{GraderFault, Sandbox};
use crate::text::shell_word;

const CACHE: &str = "CMakeCache.txt";
const LAUNCHER: &str = "compile.sh";
const AS_IT_IS: &str = "exec \"$@\"\n";

/// What CMake found out about this machine's tools, as files of a build folder.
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

#[derive(Deserialize)]
struct CompileCommandEntry {
    directory: PathBuf,
    command: String,
    file: PathBuf,
}

impl ProgramBuilder<'_> {
    /// The folder of a build that went well. Any other is done again plainly, for its messages.
    pub(super) fn make_lab_quickly(
        &self,
        plan: &BuildPlan,
        sandbox: &mut Sandbox,
    ) -> Result<Option<BuildDir>, GraderFault> {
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
        let launched = format!("-DCMAKE_CXX_COMPILER_LAUNCHER=sh;{}", launcher.display());
        let configure = words(&format!("{CONFIGURE} {options}"), [launched]);
        if build_dir.run_steps(&[configure], sandbox)?.is_err() {
            return Ok(None);
        }
        let listed = fs::read(build_dir.out().join("compile_commands.json")).unwrap_or_default();
        let listed: Vec<CompileCommandEntry> = serde_json::from_slice(&listed).unwrap_or_default();
        let mut alike: BTreeMap<_, Vec<&str>> = BTreeMap::new();
        for CompileCommandEntry { directory, command, file } in &listed {
            let Some((compiler, rest)) = command.split_once(" -o ") else { continue };
            alike.entry((compiler, file, directory)).or_default().extend(rest.split(" -c ").next());
        }
        let (mut branches, mut headers) = (String::new(), Vec::new());
        for ((compiler, file, _), objects) in alike {
            let is_cpp = file.extension().is_some_and(|it| it != "c")
                && file.starts_with(build_dir.sources());
            let compiler = for_any_student(compiler, build_dir.home()).filter(|_| is_cpp);
            let header = compiler.and_then(|it| self.precompiled(&it, file, plan, sandbox));
            for object in &objects {
                let twins = objects.iter().filter(|twin| shortcuts.objects && *twin != object);
                branches += &branch(file, object, twins.copied(), header.as_deref());
            }
            headers.extend(header);
        }
        write!(script, "case \"$*\" in\n{branches}esac\n{AS_IT_IS}")?;
        let made = build_dir.run_steps_with(&headers, &[words(MAKE_IN_OUT, [])], sandbox)?;
        // A test may build again, when the headers are out of its reach.
        script.set_len(0).and_then(|()| script.write_all_at(AS_IT_IS.as_bytes(), 0))?;
        Ok(made.is_ok().then_some(build_dir))
    }
}

/// The launcher's lines for one object: a copy of a twin that is made already, or a compilation.
fn branch<'a>(
    source: &Path,
    object: &str,
    twins: impl Iterator<Item = &'a str>,
    header: Option<&Path>,
) -> String {
    let ending = shell_word(&format!(" -o {object} -c {}", source.display()));
    let copies = twins
        .map(shell_word)
        .map(|twin| format!("[ -f {twin} ] && exec cp {twin} {}\n", shell_word(object)));
    let include =
        header.map(|it| format!("exec \"$@\" -include {}\n", shell_word(&it.to_string_lossy())));
    format!("*{ending})\n{};;\n", String::from_iter(copies.chain(include)))
}

/// The compiler with its options, if none but the places for headers depends on the student.
fn for_any_student(compiler: &str, home: &Path) -> Option<Vec<String>> {
    let is_own = |word: &str| word.contains(&*home.to_string_lossy());
    let words =
        compiler.split_whitespace().filter(|word| !(word.starts_with("-I") && is_own(word)));
    let is_plain = |word: &str| {
        shell_word(word) == word && !is_own(word) && !["-include", "-imacros"].contains(&word)
    };
    words.map(|word| is_plain(word).then(|| word.into())).collect()
}
