//! Sorts the files of a GitHub Classroom template repository into the statement, the test files and
//! the starter code.

use std::path::Path;

use crate::author::import::ImportedCourse;
use crate::build::PYTEST_SETTINGS;
use crate::course::shapes::StringOrCollection;
use crate::input::InputError;
use crate::languages::{File, FileKind};
use crate::text::{list, normalize_name};

pub fn copy(repository: &Path, import: &mut ImportedCourse) -> Result<(), InputError> {
    let files =
        File::list(repository).map_err(|cause| InputError::unreadable(repository, cause))?;
    let is_wanted = |it: &File| {
        !it.name().starts_with('.')
            && !matches!(it.kind, FileKind::EmptyFolder | FileKind::Product | FileKind::Executable)
    };
    let mut tests = Vec::new();
    for file in files.into_iter().filter(is_wanted) {
        let path = file.path.display().to_string();
        if normalize_name(&path) == "readme.md" {
            import.exercise.statement = Some(import.copy(&file.origin, "README.md"));
        } else if is_a_test(&file) || PYTEST_SETTINGS.contains(&&*file.name()) {
            import.copy(&file.origin, &format!("provided/{path}"));
            import.exercise.provided = Some(StringOrCollection::Text("provided".into()));
            tests.push(path);
        } else {
            import.copy(&file.origin, &format!("starter/{path}"));
            import.exercise.starters = Some(StringOrCollection::Text("starter".into()));
        }
    }
    if !tests.is_empty() {
        import.remark(format!("Your test files are in provided/, and replace a student's copies: {}. Move any that students are to write into starter/.", list(tests)));
    }
    if import.exercise.starters.is_some() {
        import.remark("The other files are in starter/, which students get: check that starter/ contains no solution. Move any that they must not change, such as a Makefile, into provided/.");
    }
    Ok(())
}

/// Whether a file is a test. A name such as `TestScores.java` could be an exercise about grades, so
/// a top-level source with such a name must also contain a word such as `assert`.
fn is_a_test(file: &File) -> bool {
    let text = || {
        normalize_name(&String::from_utf8_lossy(&std::fs::read(&file.origin).unwrap_or_default()))
    };
    let is_in_doubt = matches!(file.kind, FileKind::Source(_))
        && !normalize_name(&file.stem()).contains("test_")
        && !normalize_name(&file.stem()).contains("_test")
        && file.path.iter().count() == 1;
    file.is_a_test()
        && (!is_in_doubt || ["assert", "expect", "unit"].iter().any(|it| text().contains(it)))
}
