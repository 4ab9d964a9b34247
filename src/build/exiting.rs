//! Turns a right program into one that exits with 0 before it does anything.
//!
//! It keeps all its functions, so that it still builds with the course's suite.

use std::path::Path;
use std::{fs, io};

use crate::languages::source::{ParsedSourceFile, SyntaxRules};
use crate::languages::{File, FileKind};

/// Writes the changed sources into `folder`, and points `files` at them.
pub fn rewrite(files: &mut [File], folder: &Path) -> io::Result<()> {
    for (number, file) in files.iter_mut().enumerate() {
        let is_source = file.is_code()
            || matches!(file.kind, FileKind::Script | FileKind::Foreign | FileKind::Unknown);
        if is_source {
            let text = (SyntaxRules::of(file).exiting_at_once)(&ParsedSourceFile::read(file));
            file.origin = folder.join(number.to_string());
            fs::write(&file.origin, text)?;
        }
    }
    Ok(())
}
