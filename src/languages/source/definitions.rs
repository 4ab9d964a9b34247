//! Finds the functions and classes that a source file defines for other files to use.

use std::collections::HashSet;

use super::{LanguageScanningRules, ParsedSourceFile, pattern};

/// A function or class that a source file defines.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct FunctionOrClassDefinition {
    /// The identifier that other files use to refer to this definition. For a C++ method, it is the
    /// name of the class.
    pub name: String,
    /// Identifies the definition, as in `add(int,int)`. Two files that define the same signature
    /// cannot be linked into one program.
    pub signature: String,
}

/// The code that introduces a block, such as `int main()`. It runs from the end of the previous
/// statement to the `{`.
pub struct CodeBlockHeader<'a> {
    pub text: &'a str,
    /// The number of blocks that enclose this block, not counting namespaces.
    pub depth: usize,
}

impl ParsedSourceFile {
    pub fn block_heads(&self) -> Vec<CodeBlockHeader<'_>> {
        let mut heads = Vec::new();
        // This stack has an entry for each open brace. The entry is false for a namespace, which
        // does not add to the nesting depth.
        let mut open: Vec<bool> = Vec::new();
        let mut depth = 0;
        for piece in self.code.split_inclusive(['{', '}', ';']) {
            if let Some(text) = piece.strip_suffix('{') {
                let last_line = text.trim_end().rsplit('\n').next().unwrap_or_default().trim();
                let is_namespace =
                    last_line.starts_with("namespace ") || last_line == "extern \"\"";
                heads.push(CodeBlockHeader { text, depth });
                open.push(!is_namespace);
                depth += usize::from(!is_namespace);
            } else if piece.ends_with('}') && open.pop() == Some(true) {
                depth -= 1;
            }
        }
        heads
    }

    pub fn definitions(&self) -> Vec<FunctionOrClassDefinition> {
        (self.syntax.definitions)(self)
    }

    /// Returns the identifiers that this file uses and that another file may define.
    pub fn names_used(&self) -> HashSet<&str> {
        if self.syntax != LanguageScanningRules::C {
            return self.words();
        }
        let used = pattern!(r"(?:class|struct)[ \t]+([a-zA-Z_0-9]+)|([a-zA-Z_0-9]+)[ \t]*\(");
        let found = used.captures_iter(&self.code);
        found.filter_map(|it| Some(it.get(1).or(it.get(2))?.as_str())).collect()
    }
}
