//! Rewrites a correct solution so that it exits with status 0 as soon as it starts. Such a program
//! shows whether an early exit can fool a course's tests.
//!
//! Compiled programs keep their functions, so that they still build with the course's test suite.

use std::path::Path;
use std::{fs, io};

use crate::languages::source::{LanguageScanningRules, ParsedSourceFile};
use crate::languages::{File, FileKind};

/// Writes a version of each source file that exits at once into `folder`, and updates `files` to
/// refer to the new versions.
pub fn rewrite(files: &mut [File], folder: &Path) -> io::Result<()> {
    for (number, file) in files.iter_mut().enumerate() {
        let is_source = file.is_code()
            || matches!(file.kind, FileKind::Script | FileKind::Foreign | FileKind::Unknown);
        if is_source {
            let text =
                (LanguageScanningRules::of(file).exiting_at_once)(&ParsedSourceFile::read(file));
            file.origin = folder.join(number.to_string());
            fs::write(&file.origin, text)?;
        }
    }
    Ok(())
}
