//! Turns a right program into one that exits with 0 before it does anything.
//!
//! It keeps all its functions, so that it still builds with the course's suite.

use std::path::Path;
use std::{fs, io};

use crate::languages::source::{Source, Syntax, pattern};
use crate::languages::{File, Kind};

const C: &str = "
#include <stdlib.h>
#ifndef GRADEKIT_EXITS
#define GRADEKIT_EXITS
__attribute__((constructor)) static void gradekit_exits(void) { _Exit(0); }
#endif
";
const RUST: &str = r#"
#[used]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_os = "macos"), unsafe(link_section = ".init_array"))]
static GRADEKIT_EXITS: extern "C" fn() = { extern "C" fn exits() { std::process::exit(0) } exits };
"#;

/// Writes the changed sources into `folder`, and points `files` at them.
pub fn rewrite(files: &mut [File], folder: &Path) -> io::Result<()> {
    for (number, file) in files.iter_mut().enumerate() {
        let is_source =
            file.is_code() || matches!(file.kind, Kind::Script | Kind::Foreign | Kind::Unknown);
        if is_source {
            let text = exiting(&Source::read(file));
            file.origin = folder.join(number.to_string());
            fs::write(&file.origin, text)?;
        }
    }
    Ok(())
}

fn exiting(source: &Source) -> String {
    let text = &source.text;
    match source.syntax {
        Syntax::Python => "raise SystemExit(0)\n".into(),
        Syntax::JavaScript => format!("process.exit(0);\n{}", text.trim_start_matches("#!")),
        Syntax::C => format!("{text}{C}"),
        Syntax::Rust => format!("{text}{RUST}"),
        Syntax::Java => {
            let class_opening = pattern!(r"(?m)^[a-z \t]*class [^{;]*\{");
            class_opening.replace_all(text, "$0 static { System.exit(0); }").into_owned()
        }
        // In a scripting language, an empty program just exits.
        Syntax::Braces | Syntax::Words => {
            text.lines().take(1).filter(|it| it.starts_with("#!")).collect()
        }
    }
}
