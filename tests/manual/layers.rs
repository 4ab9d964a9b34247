//! Keeps the imports between the modules of `src/` going one way.

use std::fs;
use std::path::Path;

use regex::Regex;
use walkdir::WalkDir;

/// A module may import only those that come before it.
const LAYERS: &[&str] = &[
    "digest",
    "exact",
    "input",
    "memo",
    "sentences",
    "languages",
    "listing",
    "course",
    "resolve",
    "intake",
    "build",
    "judge",
    "results",
    "run",
    "score",
    "report",
    "grade",
    "author",
    "student",
    "cli",
    "schemas",
    "fuzz",
    "lib",
    "main",
];

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| *layer == module)
}

/// The top-level modules that a source names, as in `crate::run::Cache` or `crate::{run, score}`.
fn imported_modules(source: &str) -> Vec<&str> {
    let import = Regex::new(r"crate::(\w+|\{[^;]*;)").unwrap();
    let start_of_a_path = Regex::new(r"(?:^|[{,]\s*)(\w+)").unwrap();
    let mut modules = Vec::new();
    for (_, [paths]) in import.captures_iter(source).map(|found| found.extract()) {
        modules.extend(start_of_a_path.captures_iter(paths).map(|it| it.extract::<1>().1[0]));
    }
    modules
}

#[test]
fn each_spelling_of_an_import_is_seen() {
    let source = "use crate::run::Cache;\nuse crate::{report, student};\ncrate::cli::main();";
    assert_eq!(imported_modules(source), ["run", "report", "student", "cli"]);
}

#[test]
fn no_module_imports_a_later_one() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut upward = Vec::new();
    for entry in WalkDir::new(&src) {
        let path = entry.unwrap().into_path();
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let inside = path.strip_prefix(&src).unwrap();
        let top = Path::new(inside.iter().next().unwrap()).file_stem().unwrap().to_str().unwrap();
        let own_layer = layer_of(top).unwrap_or_else(|| panic!("add `{top}` to LAYERS"));
        for module in imported_modules(&fs::read_to_string(&path).unwrap()) {
            if layer_of(module).is_some_and(|layer| layer > own_layer) {
                upward.push(format!("src/{} imports `{module}`", inside.display()));
            }
        }
    }
    assert!(upward.is_empty(), "move what both need to an earlier module:\n{}", upward.join("\n"));
}
