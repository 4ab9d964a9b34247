//! The functions and classes that a source gives to the others.

use std::collections::HashSet;

use super::{ParsedSourceFile, SyntaxRules, pattern};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct CodeDefinition {
    /// The word by which another file uses it. For a C++ method, that is its class.
    pub name: String,
    /// Two files that define the same signature cannot be in one program.
    pub signature: String,
}

/// The text before a `{`, from the end of the statement before it.
pub struct CodeBlockHeader<'a> {
    pub text: &'a str,
    /// How many blocks are around it. A namespace is not counted.
    pub depth: usize,
}

impl ParsedSourceFile {
    pub fn block_heads(&self) -> Vec<CodeBlockHeader<'_>> {
        let mut heads = Vec::new();
        // For each open block, whether it counts towards the depth.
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

    pub fn definitions(&self) -> Vec<CodeDefinition> {
        (self.syntax.definitions)(self)
    }

    /// The names that it may need another file to define.
    pub fn names_used(&self) -> HashSet<&str> {
        if self.syntax != SyntaxRules::C {
            return self.words();
        }
        let used = pattern!(r"(?:class|struct)[ \t]+([a-zA-Z_0-9]+)|([a-zA-Z_0-9]+)[ \t]*\(");
        let found = used.captures_iter(&self.code);
        found.filter_map(|it| Some(it.get(1).or(it.get(2))?.as_str())).collect()
    }
}
