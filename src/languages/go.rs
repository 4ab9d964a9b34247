//! Go, as plain source files and as a module with a `go.mod`.

use std::fs;
use std::path::{Path, PathBuf};

use super::recipe::{BuildAttempt, BuildAttemptsToTry, EXECUTABLE, HowToStartProgram, words};
use super::source::{FunctionOrClassDefinition, LanguageScanningRules, pattern};
use super::sources::{BuildSources, argument};
use super::{BASE, BuildTool, File, Language, ParsedSourceFile, ToolSandboxRequirements};

pub const GO: Language = Language {
    key: "go",
    name: "Go",
    extensions: &["go"],
    built_by: &["go-module", "make"],
    syntax: SYNTAX,
    tools: &[COMPILER],
    error_signs: &[".go:"],
    out_of_memory_signs: &["runtime: out of memory", "runtime: cannot allocate memory"],
    smallest_program: "package main\n\nfunc main() {}\n",
    recipe: go,
    ..BASE
};

pub const GO_MODULE: Language = Language {
    key: "go-module",
    name: "Go module",
    build_files: &["go.mod"],
    tools: &[COMPILER],
    recipe: go,
    ..BASE
};

const COMPILER: &BuildTool = &BuildTool {
    names: &["go"],
    commands: &["go"],
    package: "the package golang-go",
    locate,
    ..BuildTool::BASE
};

const SYNTAX: &LanguageScanningRules = &LanguageScanningRules {
    name: "go",
    comments_and_literals: || {
        Some(pattern!(r#"(?s)//[^\n]*|/\*.*?\*/|`.*?`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"#))
    },
    definitions,
    can_start: |source| {
        package_of(source) == "main"
            && pattern!(r"(?m)^[ \t]*func[ \t]+main[ \t]*\(").is_match(&source.code)
    },
    input_signs: &["os.Stdin", "fmt.Scan", "os.Args"],
    // `fmt.Scan` has no buffer, but each `bufio` reader has its own.
    may_lose_input: |code| code.contains("bufio.New"),
    exiting_at_once: |source| {
        let package_line = pattern!(r"(?m)^package[ \t]+\w+");
        let text = package_line.replace(&source.text, "$0; import gradekitOS \"os\"");
        format!("{text}\nfunc init() {{ gradekitOS.Exit(0) }}\n")
    },
    ..*LanguageScanningRules::BRACES
};

/// What older compilers say about newer features, with the minor version of Go that has each.
const NEWER_FEATURES: [(&str, u32); 12] = [
    ("undefined: min", 21),
    ("undefined: max", 21),
    ("undefined: clear", 21),
    ("package slices is not in", 21),
    ("package maps is not in", 21),
    ("package cmp is not in", 21),
    ("cannot find package \"slices\"", 21),
    ("cannot find package \"maps\"", 21),
    ("cannot find package \"cmp\"", 21),
    ("cannot range over", 22),
    ("math/rand/v2", 22),
    ("Seq", 24),
];
/// What the compiler says when a program needs a package from the internet.
const NOT_DOWNLOADED: [&str; 5] = [
    "GOPROXY=off",
    "missing go.sum entry",
    "no required module provides package",
    "cannot find package \"github.com",
    "cannot find package \"golang.org",
];

fn locate(found: PathBuf, setup: &mut ToolSandboxRequirements) -> Option<PathBuf> {
    let root = (setup.ask)(&found, &["env", "GOROOT"])?.remove(0);
    // Debian keeps parts of the installation elsewhere, behind links.
    for entry in root.read_dir().ok()?.flatten() {
        setup.readable.extend(entry.path().canonicalize());
    }
    setup.set("GOROOT", root.to_string_lossy());
    // With `auto`, Go also builds a folder that has no go.mod.
    setup.set("GO111MODULE", "auto");
    setup.set("GOPROXY", "off");
    setup.set("GOTOOLCHAIN", "local");
    setup.set("GOMAXPROCS", "2");
    Some(root.join("bin/go"))
}

/// First tries the entry with the rest of its package. If that fails, tries only the files that the
/// entry needs, since the others may be drafts or another exercise.
fn go(sources: &BuildSources) -> BuildAttemptsToTry {
    let entry = sources.entry()?;
    let is_in_its_package = |file: &&File| {
        let source = ParsedSourceFile::read(file);
        file.path.parent() == entry.path.parent()
            && !file.stem().ends_with("_test")
            && package_of(&source) == "main"
            && !source.can_start()
    };
    let mut selections = vec![sources.sources_beside(entry), sources.needed_by(entry)];
    selections.iter_mut().for_each(|files| files.retain(is_in_its_package));
    selections.dedup_by_key(|files| files.len());

    let installed = sources.compiler.and_then(minor_version);
    let older_module = installed.and_then(|minor| module_for_older_go(sources, minor));
    // A program that calls C would need a C compiler too, and few students' programs do.
    let mut compile = format!(
        "env CGO_ENABLED=0 go build -buildmode=exe -buildvcs=false -trimpath -o {EXECUTABLE}"
    );
    if older_module.is_some() {
        compile += " -modfile={out}/go.mod";
    }
    let mut attempts = Vec::new();
    for others in selections {
        let files: Vec<String> = [entry].into_iter().chain(others).map(argument).collect();
        let quoted: Vec<String> = files.iter().map(|file| crate::text::shell_word(file)).collect();
        attempts.push(BuildAttempt {
            generated_files: Vec::from_iter(
                older_module.clone().map(|text| ("go.mod".into(), text)),
            ),
            machine_faults: machine_faults(sources, installed),
            doubt: loop_variable_doubt(sources, installed),
            repro_command: Some(format!("go run {}", quoted.join(" "))),
            ..BuildAttempt::new(
                vec![words(&compile, files)],
                HowToStartProgram::Command(vec![EXECUTABLE.into()]),
            )
        });
    }
    Ok(attempts)
}

/// Returns the 22 of an installed Go 1.22.
fn minor_version(compiler: &Path) -> Option<u32> {
    let version = fs::read_to_string(compiler.parent()?.with_file_name("VERSION")).ok()?;
    pattern!(r"^go1\.([0-9]+)").captures(&version)?[1].parse().ok()
}

/// `go mod init` writes the student's own version of Go into `go.mod`, and an older Go refuses that,
/// though it can build most programs. So this returns the file's text with the installed version.
fn module_for_older_go(sources: &BuildSources, installed: u32) -> Option<String> {
    let (text, wanted) = module_file(sources)?;
    let text = pattern!(r"(?m)^go[ \t].*").replace(&text, format!("go 1.{installed}"));
    (wanted >= installed)
        .then(|| pattern!(r"(?m)^toolchain[ \t].*").replace(&text, "").into_owned())
}

/// Returns the text of the program's `go.mod`, and the minor version of Go that it asks for.
fn module_file(sources: &BuildSources) -> Option<(String, u32)> {
    let file = sources.files.iter().find(|file| file.path == Path::new("go.mod"))?;
    let text = ParsedSourceFile::read(file).text;
    let minor = pattern!(r"(?m)^go[ \t]+1\.([0-9]+)").captures(&text)?[1].parse().ok()?;
    Some((text, minor))
}

/// Since Go 1.22, each turn of a loop has its own variable. An older Go builds the same program, but
/// a closure or pointer that keeps the variable then sees other values.
fn loop_variable_doubt(sources: &BuildSources, installed: Option<u32>) -> Option<String> {
    let is_too_old = installed? < 22 && module_file(sources).is_none_or(|(_, wanted)| wanted >= 22);
    let may_keep_the_variable = |file: &File| {
        let code = ParsedSourceFile::read(file).code;
        let loops = pattern!(r"(?-u:\b)for[ \t]+(\w+)(?:,[ \t]*(\w+))?[ \t]*:=");
        loops.captures_iter(&code).any(|found| {
            let rest = &code[found.get(0).map_or(0, |start| start.end())..];
            let body = rest.split("\n}").next().unwrap_or(rest);
            let mut names = found.iter().skip(1).flatten().map(|name| name.as_str());
            body.contains("func(") || names.any(|name| body.contains(&format!("&{name})")))
        })
    };
    let mut parts = sources.files.iter().filter(|file| sources.parts.contains(&file.path));
    (is_too_old && parts.any(may_keep_the_variable))
        .then(|| "its loops may need Go 1.22 or later: upgrade Go and grade again".into())
}

fn machine_faults(sources: &BuildSources, installed: Option<u32>) -> Vec<(&'static str, String)> {
    let not_downloaded =
        "it imports a Go package from the internet: run `go mod vendor` in the submission's folder";
    let mut faults = Vec::from(NOT_DOWNLOADED.map(|sign| (sign, not_downloaded.to_owned())));
    let has_own_package = |file: &File| {
        file.language() == Some(&GO) && package_of(&ParsedSourceFile::read(file)) != "main"
    };
    if module_file(sources).is_none() && sources.files.iter().any(has_own_package) {
        let cause =
            "it imports a package of its own, but has no go.mod: add one with `go mod init`";
        faults.extend(["cannot find package", " is not in "].map(|sign| (sign, cause.to_owned())));
    }
    for (sign, minor) in NEWER_FEATURES {
        if installed.is_some_and(|installed| installed < minor) {
            faults.push((
                sign,
                format!("it may need Go 1.{minor} or later: upgrade Go and grade again"),
            ));
        }
    }
    faults
}

fn package_of(source: &ParsedSourceFile) -> &str {
    let found = pattern!(r"(?m)^[ \t]*package[ \t]+(\w+)").captures(&source.code);
    found.map_or("main", |found| found.extract::<1>().1[0])
}

fn definitions(source: &ParsedSourceFile) -> Vec<FunctionOrClassDefinition> {
    let declaration = pattern!(
        r"(?m)^(?:func|type|var|const)[ \t]+(?:\([^)]*?(\w+)(?:\[[^\]]*\])?\)[ \t]*)?(\w+)"
    );
    let package = package_of(source);
    let mut definitions = Vec::new();
    for found in declaration.captures_iter(&source.code) {
        let (receiver, name) = (found.get(1).map_or("", |it| it.as_str()), &found[2]);
        // A package may have any number of these two.
        if !["init", "_"].contains(&name) {
            let signature = format!("{package}.{receiver}.{name}");
            definitions.push(FunctionOrClassDefinition { name: name.into(), signature });
        }
    }
    definitions
}
