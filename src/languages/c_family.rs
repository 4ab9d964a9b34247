//! Builds C and C++ programs that have no build file, and chooses which source files to compile.

use std::path::Path;

use super::recipe::{BuildAttempt, BuildAttemptsToTry, EXECUTABLE, HowToStartProgram, words};
use super::source::{FileReference, FunctionOrClassDefinition, LanguageScanningRules, pattern};
use super::sources::{BuildSources, argument};
use super::{BASE, BuildTool, File, FileKind, Language, ParsedSourceFile};

pub const C: Language = Language {
    key: "c",
    name: "C",
    extensions: &["c"],
    built_by: &["cmake", "make"],
    syntax: LanguageScanningRules::C,
    tools: &[BuildTool::CC],
    out_of_memory_signs: &[
        "Cannot allocate memory",
        "AddressSanitizer: out of memory",
        "AddressSanitizer: requested allocation size",
    ],
    smallest_program: "#include <stdio.h>\nint main(void) { return 0; }\n",
    recipe: c,
    ..BASE
};

pub const CPP: Language = Language {
    key: "cpp",
    name: "C++",
    extensions: &["cpp", "cc", "cxx", "c++"],
    built_by: &["cmake", "make"],
    syntax: LanguageScanningRules::C,
    tools: &[BuildTool::CXX],
    out_of_memory_signs: &["std::bad_alloc"],
    smallest_program: "#include <cstdio>\nint main() {}\n",
    recipe: cpp,
    ..BASE
};

impl BuildTool {
    pub const CC: &'static Self = &Self {
        names: &["cc", "gcc", "clang"],
        commands: &["cc"],
        package: "the package gcc",
        system_files: &["/usr/include", "/usr/local/include", "/etc/ld.so.conf"],
        ..Self::BASE
    };

    const CXX: &'static Self = &Self {
        names: &["c++", "g++", "clang++"],
        commands: &["c++"],
        package: "the package g++",
        ..*Self::CC
    };
}

impl LanguageScanningRules {
    /// The rules for scanning C and C++ source files and headers.
    pub const C: &'static Self = &Self {
        name: "c",
        imports: |source| {
            source.system_includes().into_iter().filter_map(FileReference::to_path).collect()
        },
        definitions: |source| {
            let outermost = source.block_heads().into_iter().filter(|head| head.depth == 0);
            outermost.filter_map(|head| parse_function(head.text)).collect()
        },
        input_signs: &["scanf", "getchar", "gets(", "cin"],
        test_frameworks: &["gtest/", "catch2/"],
        may_lose_input,
        exiting_at_once: |source| format!("{}{EXIT_AT_START}", source.text),
        ..*Self::BRACES
    };
}

/// Code that makes a C or C++ program exit before its `main`.
const EXIT_AT_START: &str = "
#include <stdlib.h>
#ifndef GRADEKIT_EXITS
#define GRADEKIT_EXITS
__attribute__((constructor)) static void gradekit_exits(void) { _Exit(0); }
#endif
";

/// The compiler flags for C and C++. `-fsigned-char` and `-ffp-contract=off` make arithmetic give
/// the same results on x86 and Arm.
const FLAGS: &str = "-O2 -w -pipe -pthread -fsigned-char -ffp-contract=off";

fn c(sources: &BuildSources) -> BuildAttemptsToTry {
    // Newer C compilers turn these warnings into errors. Allow them, so that a grade does not
    // depend on the compiler's version.
    let lenient = "-Wno-error=implicit-function-declaration -Wno-error=implicit-int \
                   -Wno-error=int-conversion -Wno-error=incompatible-pointer-types";
    let mut all = attempts(sources, &["c"], &format!("cc -std=gnu17 {lenient}"), |_| "c")?;
    // A `.c` file may contain C++, since `g++ main.c` accepts that. If the file includes a C++
    // header, such as `<vector>`, also try to compile it as C++.
    let entry = ParsedSourceFile::read(sources.entry()?);
    if entry.system_includes().iter().any(|name| !name.contains('.') || name.contains("c++")) {
        all.extend(cpp(sources)?.into_iter().take(1));
    }
    Ok(all)
}

/// Returns the ways to build a C++ program. Any `.c` files are first compiled as C++, as
/// `c++ *.c *.cpp` would do, and then as C if that fails.
fn cpp(sources: &BuildSources) -> BuildAttemptsToTry {
    let mut all = attempts(sources, &["cpp", "c"], "c++ -std=gnu++20", |_| "c++")?;
    if sources.files.iter().any(|file| file.is_in_program_folder() && is_c(file)) {
        let language_of = |file: &File| if is_c(file) { "c" } else { "c++" };
        all.extend(attempts(sources, &["cpp", "c"], "c++", language_of)?);
    }
    Ok(all)
}

fn is_c(file: &File) -> bool {
    file.language().is_some_and(|language| language.key == "c")
}

/// Returns up to two ways to compile a program. The first uses the main file and every source file
/// that has no `main`. The second uses only the files that the main file needs, since the others
/// may be unfinished or belong to another exercise.
fn attempts(
    sources: &BuildSources,
    languages: &[&str],
    compiler: &str,
    compile_as: fn(&File) -> &'static str,
) -> BuildAttemptsToTry {
    let entry = sources.entry()?;
    let mut needed = sources.needed_by(entry);
    let mut beside = sources.sources_beside(entry);
    if !(needed.is_empty() && beside.is_empty()) {
        let includers: Vec<ParsedSourceFile> =
            needed.iter().chain([&entry]).map(|it| ParsedSourceFile::read(it)).collect();
        let is_separate_unit = |file: &&File| {
            let is_included = |it: &ParsedSourceFile| {
                it.references().iter().any(|to| to.names(&file.path) && it.includes(&to.path))
            };
            file.language().is_some_and(|language| languages.contains(&language.key))
                && !includers.iter().any(is_included)
                && !ParsedSourceFile::read(file).can_start()
        };
        needed.retain(is_separate_unit);
        beside
            .retain(|file| needed.iter().all(|it| it.path != file.path) && is_separate_unit(file));
    }
    let mut selections = vec![[needed.clone(), beside].concat(), needed];
    selections.dedup_by(|a, b| a.iter().map(|file| &file.path).eq(b.iter().map(|file| &file.path)));
    let mut folders: Vec<&Path> = sources
        .files
        .iter()
        .filter(|file| file.kind == FileKind::Header)
        .filter_map(|file| file.path.parent())
        .collect();
    folders.sort_by_key(|folder| (folder.starts_with(".."), folder.components().count(), *folder));
    folders.dedup();
    let search = folders.iter().map(|folder| format!("-idirafter./{}", folder.display()));
    let attempts = selections.into_iter().map(|others| {
        let single_cpp_compilation = (others.is_empty() && compile_as(entry) == "c++")
            .then(|| (words(&format!("{compiler} {FLAGS}"), []), entry.origin.clone()));
        let arguments = [entry]
            .into_iter()
            .chain(others)
            .flat_map(|file| [format!("-x{}", compile_as(file)), argument(file)]);
        let compile = words(
            &format!("{compiler} {FLAGS} -o {EXECUTABLE}"),
            search.clone().chain(arguments).chain(["-lm".into()]),
        );
        BuildAttempt {
            single_cpp_compilation,
            ..BuildAttempt::new(vec![compile], HowToStartProgram::Command(vec![EXECUTABLE.into()]))
        }
    });
    Ok(attempts.collect())
}

fn may_lose_input(code: &str) -> bool {
    let has_any = |signs: &[&str]| signs.iter().any(|sign| code.contains(sign));
    let mixes_streams = code.contains("sync_with_stdio") && has_any(&["scanf", "getchar", "gets("]);
    let bypasses_the_buffer =
        pattern!(r"(?-u:\b)read[ ]*\(|(?:fflush|rewind|fseek|setv?buf)[ ]*\([ ]*stdin");
    mixes_streams
        || bypasses_the_buffer.is_match(code)
        || has_any(&["fpurge", "fdopen", "fork(", "freopen", ".sync()", "in_avail"])
}

/// Parses a C or C++ function definition from the text before its `{`. Returns `None` if the text
/// is not a function, or the function is `static`, `inline` or a template.
fn parse_function(head: &str) -> Option<FunctionOrClassDefinition> {
    let lines = head.lines().filter(|line| !line.trim_start().starts_with('#'));
    let head = lines.collect::<Vec<_>>().join(" ");
    let (before, parameters) = head.split_once('(')?;
    let words: Vec<&str> =
        before.split([' ', '\t', '*', '&']).filter(|it| !it.is_empty()).collect();
    let is_private =
        |word: &&str| ["static", "inline"].contains(word) || word.starts_with("template");
    if words.iter().any(is_private) || before.contains('=') {
        return None;
    }
    let full_name = *words.last()?;
    let name = full_name.rsplit("::").nth(1).unwrap_or(full_name);
    // Two versions of a function may name their parameters differently, so the signature has only
    // the parameter types.
    let types = parameters.split(')').next()?.split(',').map(|parameter| {
        let parameter = parameter.trim().trim_end_matches("[]");
        let without_name = parameter.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_');
        without_name.split_whitespace().collect::<String>()
    });
    let signature = match full_name {
        "main" => "main".into(),
        _ => format!("{full_name}({})", types.collect::<Vec<_>>().join(",")),
    };
    Some(FunctionOrClassDefinition { name: name.into(), signature })
}
