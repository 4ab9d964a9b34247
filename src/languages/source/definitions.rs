//! The functions and classes that a source gives to the others.

use std::collections::HashSet;

use super::{Source, Syntax, pattern};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Definition {
    /// The word by which another file uses it. For a C++ method, that is its class.
    pub name: String,
    /// Two files that define the same signature cannot be in one program.
    pub signature: String,
}

#[derive(Debug, Clone)]
pub struct JavaClass {
    /// As `java` wants it, such as `Outer$Inner`, but without the package.
    pub name: String,
    pub is_public: bool,
    pub has_main: bool,
}

/// The text before a `{`, from the end of the statement before it.
struct BlockHead<'a> {
    text: &'a str,
    /// How many blocks are around it. A namespace is not counted.
    depth: usize,
}

impl Source {
    fn block_heads(&self) -> Vec<BlockHead<'_>> {
        let mut heads = Vec::new();
        // For each open block, whether it counts towards the depth.
        let mut open: Vec<bool> = Vec::new();
        let mut depth = 0;
        for piece in self.code.split_inclusive(['{', '}', ';']) {
            if let Some(text) = piece.strip_suffix('{') {
                let last_line = text.trim_end().rsplit('\n').next().unwrap_or_default().trim();
                let is_namespace =
                    last_line.starts_with("namespace ") || last_line == "extern \"\"";
                heads.push(BlockHead { text, depth });
                open.push(!is_namespace);
                depth += usize::from(!is_namespace);
            } else if piece.ends_with('}') && open.pop() == Some(true) {
                depth -= 1;
            }
        }
        heads
    }

    /// The names of a Python source's functions and classes.
    pub fn python_names(&self) -> Vec<&str> {
        let declaration = pattern!(r"(?m)^[ \t]*(?:def|class)[ \t]+(\w+)");
        declaration.captures_iter(&self.code).map(|found| found.extract::<1>().1[0]).collect()
    }

    /// Its classes, in the order in which they are written.
    pub fn java_classes(&self) -> Vec<JavaClass> {
        let declaration =
            pattern!(r"(?:^|[ \t\n])(?:class|interface|enum|record)[ \t\n]+([^ \t\n<(]+)");
        let main = pattern!(r"void[ \t\n]+main[ \t\n]*\(");
        let mut classes: Vec<JavaClass> = Vec::new();
        // The depth of each class that is still open, with its place in `classes`.
        let mut around: Vec<(usize, usize)> = Vec::new();
        for head in self.block_heads() {
            around.retain(|(depth, _)| *depth < head.depth);
            let outer = around.last().map(|(_, place)| *place);
            if let Some(found) = declaration.captures(head.text) {
                let name = match outer {
                    Some(outer) => format!("{}${}", classes[outer].name, &found[1]),
                    None => found[1].to_owned(),
                };
                let is_public = head.text.split_whitespace().any(|word| word == "public");
                around.push((head.depth, classes.len()));
                classes.push(JavaClass { name, is_public, has_main: false });
            } else if let Some(outer) = outer.filter(|_| main.is_match(head.text)) {
                classes[outer].has_main = true;
            }
        }
        classes
    }

    pub fn java_package(&self) -> Option<String> {
        let name = self.code.split(';').next()?.trim().strip_prefix("package")?;
        Some(name.split_whitespace().collect())
    }

    /// The class after which javac wants the file to be named.
    pub fn public_class(&self) -> Option<String> {
        let mut classes = self.java_classes().into_iter();
        classes.find(|class| class.is_public && !class.name.contains('$')).map(|class| class.name)
    }

    pub fn definitions(&self) -> Vec<Definition> {
        match self.syntax {
            Syntax::Java => {
                let package = self.java_package().unwrap_or_default();
                let outermost = self.java_classes().into_iter().filter(|it| !it.name.contains('$'));
                let define =
                    |name: String| Definition { signature: format!("{package}.{name}"), name };
                outermost.map(|class| define(class.name)).collect()
            }
            Syntax::C | Syntax::Braces => {
                let outermost = self.block_heads().into_iter().filter(|head| head.depth == 0);
                outermost.filter_map(|head| function(head.text)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The names that it may need another file to define.
    pub fn names_used(&self) -> HashSet<&str> {
        if self.syntax != Syntax::C {
            return self.words();
        }
        let used = pattern!(r"(?:class|struct)[ \t]+([a-zA-Z_0-9]+)|([a-zA-Z_0-9]+)[ \t]*\(");
        let found = used.captures_iter(&self.code);
        found.filter_map(|it| Some(it.get(1).or(it.get(2))?.as_str())).collect()
    }
}

/// The function whose body follows `head`, unless it is private to its file.
fn function(head: &str) -> Option<Definition> {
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
    // Versions of a function may name their parameters differently, so only the types count.
    let types = parameters.split(')').next()?.split(',').map(|parameter| {
        let parameter = parameter.trim().trim_end_matches("[]");
        let without_name = parameter.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_');
        without_name.split_whitespace().collect::<String>()
    });
    let signature = match full_name {
        "main" => "main".into(),
        _ => format!("{full_name}({})", types.collect::<Vec<_>>().join(",")),
    };
    Some(Definition { name: name.into(), signature })
}
