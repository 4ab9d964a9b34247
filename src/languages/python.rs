//! Runs Python programs. The build step only checks the main file's syntax, and the run command
//! sets `PYTHONPATH` so that imports resolve.

use std::path::{Path, PathBuf};

use super::recipe::{BuildAttempt, BuildAttemptsToTry, HowToStartProgram, words};
use super::source::{FileReference, LanguageScanningRules, pattern};
use super::sources::{BuildSources, argument};
use super::{
    BASE, BuildTool, File, Language, ParsedSourceFile, ToolSandboxRequirements, strip_path_suffix,
};
use crate::sandbox::GradingMachineError;

pub const PYTHON: Language = Language {
    key: "python",
    name: "Python",
    extensions: &["py"],
    is_interpreted: true,
    syntax: LanguageScanningRules::PYTHON,
    tools: &[BuildTool::PYTHON],
    out_of_memory_signs: &["MemoryError"],
    recipe: python,
    ..BASE
};

impl BuildTool {
    pub const PYTHON: &'static Self = &Self {
        names: &["python3", "python"],
        commands: &["python3", "python"],
        siblings: &["pytest"],
        package: "the package python3",
        system_files: &["/etc/python", "/etc/mime.types", "/etc/ssl/openssl.cnf"],
        locate,
    };
}

impl LanguageScanningRules {
    pub const PYTHON: &'static Self = &Self {
        name: "python",
        comments_and_literals: || {
            Some(pattern!(
                r#"(?s)#[^\n]*|""".*?"""|'''.*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#
            ))
        },
        imports: |source| {
            source
                .python_imports()
                .into_iter()
                .map(|it| FileReference::to_module(it, "py"))
                .collect()
        },
        can_start: |source| source.code.lines().any(is_python_action),
        input_signs: &["input(", "stdin", "argv"],
        test_frameworks: &["unittest", "pytest"],
        may_lose_input,
        exiting_at_once: |_| "raise SystemExit(0)\n".into(),
        ..*Self::BRACES
    };
}

/// The module names of Python's standard library, and of the packages that courses most often
/// install.
const PYTHON_LIBRARIES: &str = include_str!("source/python-libraries.txt");

const CHECK_SYNTAX: &str = "import sys
try: compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
except (SyntaxError, ValueError) as error: sys.excepthook(type(error), error.with_traceback(None), None); sys.exit(1)";

fn python(sources: &BuildSources) -> BuildAttemptsToTry {
    let entry = sources.entry()?;
    let source = ParsedSourceFile::read(entry);
    let first_line = source.text.lines().next().unwrap_or_default();
    if first_line.starts_with("#!") && first_line.contains("python2") {
        return Err(GradingMachineError(format!(
            "{} is Python 2, which gradekit does not run: give the exercise its own `run` command",
            entry.name()
        )));
    }
    let check = vec!["python3".into(), "-ISc".into(), CHECK_SYNTAX.into(), argument(entry)];
    Ok(vec![BuildAttempt::new(
        vec![check],
        HowToStartProgram::Command(command(sources, entry, &source)),
    )])
}

/// Returns the command that runs a Python program. IDEs resolve imports from the project's root,
/// but `python3 FILE` searches only the file's own folder. So the command adds the folders that the
/// imports need to `PYTHONPATH`.
fn command(sources: &BuildSources, entry: &File, source: &ParsedSourceFile) -> Vec<String> {
    let own_folder = entry.path.parent().unwrap_or(Path::new(""));
    let mut imports = source.references();
    imports.retain(|reference| reference.extension.is_some());
    let mut run = words("python3", [argument(entry)]);
    let mut roots: Vec<PathBuf> = Vec::new();
    let package = sources.folder.join(own_folder).file_name().map(|it| it.display().to_string());
    if let Some(package) = package.filter(|_| imports.iter().any(|it| it.path.starts_with("./"))) {
        run = words("python3 -m", [format!("{package}.{}", entry.stem())]);
        roots.push(own_folder.join(".."));
    }
    let folder = sources.folder;
    for part in sources.parts {
        let in_submission = resolve_parent_dirs(&folder.join(part));
        let module = in_submission.with_extension("");
        let module =
            if module.ends_with("__init__") { module.parent().unwrap_or(&module) } else { &module };
        for import in imports.iter().filter(|_| *part != entry.path) {
            let root = strip_path_suffix(module, import.path.as_ref())
                .filter(|root| folder.join(own_folder).starts_with(root));
            roots.extend(root.map(|root| crate::text::path_from(folder, &root)));
        }
    }
    roots.retain(|root| root != own_folder);
    roots.dedup();
    if roots.is_empty() {
        return run;
    }
    let roots: Vec<String> = roots.iter().map(|root| format!("./{}", root.display())).collect();
    [vec!["env".into(), format!("PYTHONPATH={}", roots.join(":"))], run].concat()
}

/// Resolves each `..` in a path without accessing the disk, so that `a/b/../c` becomes `a/c`.
fn resolve_parent_dirs(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path {
        if part == ".." {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}

fn locate(found: PathBuf, setup: &mut ToolSandboxRequirements) -> Option<PathBuf> {
    let script = "import sys, site; print(sys.executable, sys.prefix, sys.base_prefix, \
                  site.USER_BASE, site.ENABLE_USER_SITE and site.USER_SITE, *sys.path[1:], sep='\\n')";
    let mut lines = (setup.ask)(&found, &["-c", script])?;
    // Python's search path includes the folders of packages installed with `pip install -e`.
    let search_path = lines.split_off(5.min(lines.len()));
    setup.readable.extend(search_path.into_iter().filter(|it| it.is_absolute() && it.is_dir()));
    let [executable, prefix, base_prefix, user_base, user_site] = lines.try_into().ok()?;
    setup.prefixes.extend([prefix, base_prefix]);
    if user_site.is_absolute() && user_site.is_dir() {
        setup.set("PYTHONUSERBASE", user_base.to_string_lossy());
        setup.readable.push(user_site);
    }
    Some(executable)
}

fn may_lose_input(code: &str) -> bool {
    let has_any = |signs: &[&str]| signs.iter().any(|sign| code.contains(sign));
    has_any(&["os.read", "fdopen", "open(0", "TextIOWrapper", "subprocess", "os.system", "fileno"])
        || code.contains("stdin.buffer") && has_any(&["input(", "stdin.read"])
}

pub fn is_python_library(module: &str) -> bool {
    let package = module.split(['/', '.']).next().unwrap_or(module);
    PYTHON_LIBRARIES.split_whitespace().any(|known| known == package)
}

/// Returns whether a line of Python is a top-level statement that does real work, as opposed to a
/// definition, an import or a plain assignment.
fn is_python_action(line: &str) -> bool {
    const DEFINING: [&str; 6] = ["def", "async", "class", "import", "from", "pass"];
    if !line.starts_with(|first: char| first.is_alphabetic() || "_[(".contains(first)) {
        return false;
    }
    let first_word = line.split(|it: char| !it.is_alphanumeric() && it != '_').next();
    if first_word.is_some_and(|word| DEFINING.contains(&word)) {
        return false;
    }
    let is_assignment = pattern!(r"\A[a-zA-Z0-9_, ]+(:[^=;]+)?=[^=;]*\z").is_match(line);
    !is_assignment || ["input(", "print(", "main("].iter().any(|call| line.contains(call))
}

impl ParsedSourceFile {
    /// Returns the names of the functions and classes in a Python source file.
    pub fn python_names(&self) -> Vec<&str> {
        let declaration = pattern!(r"(?m)^[ \t]*(?:def|class)[ \t]+(\w+)");
        declaration.captures_iter(&self.code).map(|found| found.extract::<1>().1[0]).collect()
    }

    /// Returns the modules that a Python file may import, as paths. `from a import b` gives both
    /// `a` and `a/b`, and a relative import starts with `./`.
    fn python_imports(&self) -> Vec<String> {
        let statement = pattern!(
            r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+([^ \t\n]+)[ \t]+)?import[ \t]+(\([^)]*\)|[^;\n]+)"
        );
        let as_path = |module: &str| match module.trim_start_matches('.') {
            name if module.starts_with('.') => format!("./{}", name.replace('.', "/")),
            name => name.replace('.', "/"),
        };
        let mut modules = Vec::new();
        for found in statement.captures_iter(&self.code) {
            let items = found[2].trim_matches(['(', ')']).split(',');
            let names = items.filter_map(|item| item.split_whitespace().next());
            let Some(package) = found.get(1).map(|package| as_path(package.as_str())) else {
                modules.extend(names.map(as_path));
                continue;
            };
            let package = package.trim_end_matches('/');
            modules.extend((package != ".").then(|| package.to_owned()));
            modules.extend(names.map(|name| format!("{package}/{name}")));
        }
        let by_name = pattern!(r#"(?:import_module|__import__|importorskip)\(["']([^"'\n]+)["']"#);
        modules.extend(by_name.captures_iter(&self.text).map(|found| as_path(&found[1])));
        modules
    }
}
