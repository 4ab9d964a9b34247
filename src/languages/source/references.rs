//! The other files that a source names.

use std::path::Path;

use super::{Source, Syntax, pattern};
use crate::text::normalize_name;

/// A longer literal is a message or data.
const MAX_PATH_BYTES: usize = 200;

/// Python's standard library, and the packages that courses most often install.
const PYTHON_LIBRARIES: &str = include_str!("python-libraries.txt");

#[derive(Debug, Clone, PartialEq)]
pub struct Reference {
    /// As the source spells it. The dots between the parts of a module's name are slashes here.
    pub path: String,
    /// For a module, the extension that the language adds to find its file.
    pub extension: Option<&'static str>,
}

pub fn is_python_library(module: &str) -> bool {
    let package = module.split(['/', '.']).next().unwrap_or(module);
    PYTHON_LIBRARIES.split_whitespace().any(|known| known == package)
}

impl Reference {
    /// The path of the file that it leads to, with forward slashes.
    pub fn file(&self) -> String {
        let path = self.path.replace("\\\\", "/").replace('\\', "/");
        match self.extension {
            Some(extension) => format!("{path}.{extension}"),
            None => path,
        }
    }

    /// The last part of that path, in the form in which names are compared.
    pub fn normalized_name(&self) -> String {
        normalize_name(self.file().trim_end_matches('/').rsplit('/').next().unwrap_or_default())
    }

    /// Whether it leads to a file of this name, or into a folder of this name.
    pub fn names(&self, file: &Path) -> bool {
        let Some(name) = file.file_name().map(|name| normalize_name(&name.to_string_lossy()))
        else {
            return false;
        };
        self.file().split('/').any(|part| normalize_name(part) == name)
    }
}

impl Source {
    /// Its imports, and each text in it that could be a path.
    pub fn references(&self) -> Vec<Reference> {
        let module = |path: String, extension| Reference { path, extension: Some(extension) };
        let mut references = Vec::new();
        let mut paths: Vec<&str> = self.literals.iter().map(String::as_str).collect();
        match self.syntax {
            Syntax::Python => {
                references.extend(self.python_imports().into_iter().map(|it| module(it, "py")));
            }
            Syntax::Rust => {
                let declared =
                    pattern!(r"(?-u:\b)mod[ \t]+([^ \t;{\n]+);").captures_iter(&self.code);
                references.extend(declared.map(|found| module(found[1].into(), "rs")));
            }
            Syntax::Java => {
                let imported = pattern!(r"import[ \t]+(?:static[ \t]+)?([^;\n]+);");
                for found in imported.captures_iter(&self.code) {
                    references.push(module(found[1].replace('.', "/"), "java"));
                }
            }
            Syntax::JavaScript => {
                let local = paths.iter().filter(|path| path.starts_with('.'));
                references.extend(local.map(|path| module((*path).into(), "js")));
            }
            Syntax::C => paths.extend(self.system_includes()),
            Syntax::Words => {
                let ends_a_word = |it: char| it.is_whitespace() || "\"'`()[]<>=:;,|&*".contains(it);
                paths.extend(self.code.split(ends_a_word).map(|word| word.trim_end_matches('.')));
            }
            Syntax::Braces => {}
        }
        paths.retain(|path| (1..=MAX_PATH_BYTES).contains(&path.len()) && !path.contains('\n'));
        references.extend(paths.iter().map(|it| Reference { path: (*it).into(), extension: None }));
        references
    }

    /// Whether one of its `#include` lines has this path.
    pub fn includes(&self, path: &str) -> bool {
        let mut lines = self.text.lines().filter(|line| line.trim_start().starts_with('#'));
        self.syntax == Syntax::C
            && lines.any(|line| line.contains("include") && line.contains(path))
    }

    /// The names in its `#include <…>` lines.
    pub fn system_includes(&self) -> Vec<&str> {
        let includes = pattern!(r"#[ \t]*include[ \t]*<([^>\n]+)>").captures_iter(&self.code);
        includes.filter_map(|found| Some(found.get(1)?.as_str())).collect()
    }

    /// Each module that it may import. `from a import b` gives both `a` and `a/b`, and a relative
    /// import starts with `./`.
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
