//! Converts another grader's files into a gradekit course. Anything that cannot be converted
//! exactly is reported to the user in a remark.

mod classroom;
mod folder;
mod kattis;
mod vpl;
mod yaml;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::new::{check_empty, schema_path, write_schemas};
use crate::course::schema::{CourseJson, ExerciseJson, TestJson};
use crate::course::shapes::OrderedMap;
use crate::course::{self, MissingExpectedOutputPolicy, TESTS_FILE};
use crate::input::{InputError, write_file};
use crate::text::{normalize_name, one_line};

pub const REMARKS_FILE: &str = "IMPORTED.md";
const MAX_TESTS: usize = 1000;

fn check_test_count(tests: usize, source: &Path) -> Result<(), InputError> {
    let cause = format!("has over {MAX_TESTS} tests");
    if tests > MAX_TESTS { Err(InputError::new(source, cause, "split it")) } else { Ok(()) }
}

/// A course that is being converted from another grader's format, with remarks on what differs.
#[derive(Default)]
pub struct ImportedCourse {
    /// The detected format of the source, such as "Moodle VPL".
    pub kind: &'static str,
    pub tests: usize,
    pub remarks: Vec<String>,
    /// Whether a test or case could not be imported, so that scores will differ from the original.
    pub is_incomplete: bool,
    /// The remarks made so far, kept to avoid repeating one.
    seen_remarks: HashSet<String>,
    /// The normalized names of the tests added so far, kept to make each name unique.
    test_names: HashSet<String>,
    course: CourseJson,
    exercise: ExerciseJson,
    /// The files to copy, as pairs of source path and destination path within the new course.
    copies: Vec<(PathBuf, PathBuf)>,
    constants: kattis::KattisProblemConstants,
    /// The destination paths whose files get their Kattis `{{NAME}}` constants replaced when
    /// copied.
    with_constants: Vec<PathBuf>,
}

impl ImportedCourse {
    fn remark(&mut self, remark: impl Into<String>) {
        let remark = remark.into();
        if self.remarks.len() < 2 * MAX_TESTS && self.seen_remarks.insert(remark.clone()) {
            self.remarks.push(remark);
        }
    }

    /// Records that part of the source could not be imported, and why.
    fn leave_out(&mut self, what: &str, why: impl std::fmt::Display) {
        self.is_incomplete = true;
        self.remarks.push(format!("Left out {what}: {why}."));
    }

    /// Adds a test named `wanted`. The name is adjusted if it is empty, invalid or already taken.
    fn add_test(&mut self, wanted: &str, test: TestJson) {
        let tests = &mut self.exercise.tests.0;
        let name = one_line(wanted.trim()).replace('/', "-");
        let name = if name.is_empty() { format!("case {}", tests.len() + 1) } else { name };
        let mut names =
            [name.clone()].into_iter().chain((2..).map(|number| format!("{name} ({number})")));
        let free = names.find(|name| self.test_names.insert(normalize_name(name)));
        tests.push((free.unwrap_or_default(), test));
    }

    /// Schedules a file or a whole folder to be copied to the path `to` in the new course. Returns
    /// `to`.
    fn copy(&mut self, from: &Path, to: &str) -> String {
        for (inside, file) in files_in(from) {
            self.copies.push((file, Path::new(to).join(inside).components().collect()));
        }
        to.into()
    }

    fn copy_with_constants(&mut self, from: &Path, to: &str) -> String {
        self.with_constants.push(to.into());
        self.copy(from, to)
    }
}

/// Lists the files under `folder` recursively, skipping names that start with a dot. Returns pairs
/// of relative path and full path.
fn files_in(folder: &Path) -> Vec<(PathBuf, PathBuf)> {
    let is_visible = |it: &walkdir::DirEntry| {
        it.depth() == 0 || !it.file_name().to_string_lossy().starts_with('.')
    };
    let walk = walkdir::WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_visible);
    let files =
        walk.flatten().filter(|it| it.file_type().is_file()).map(walkdir::DirEntry::into_path);
    files.filter_map(|file| Some((file.strip_prefix(folder).ok()?.to_owned(), file))).collect()
}

pub fn import(source: &Path, to: &Path) -> Result<ImportedCourse, InputError> {
    check_empty(to)?;
    let canonical = source.canonicalize().map_err(|cause| InputError::unreadable(source, cause))?;
    let inside = |name: &str| Some(source.join(name)).filter(|path| path.exists());
    let is_file = |extension: &str| {
        canonical.is_file() && canonical.extension().is_some_and(|it| it == extension)
    };
    let mut import = if let Some(tests) = classroom::tests_in(&canonical) {
        classroom::read(&tests)?
    } else if is_file("cases") || inside("vpl_evaluate.cases").is_some() {
        vpl::read(inside("vpl_evaluate.cases").as_deref().unwrap_or(source))?
    } else if inside("problem.yaml").or(inside("data/secret")).is_some() {
        kattis::read(source)?
    } else if canonical.is_dir() {
        folder::read(source)?
    } else {
        let help = "give an unpacked Kattis package, a Classroom repository, vpl_evaluate.cases, or a folder of inputs and outputs";
        return Err(InputError::new(source, "is not in a format that gradekit can import", help));
    };
    import.tests = import.exercise.tests.0.len();
    if import.exercise.tests.0.iter().all(|(_, test)| test.weight == Some(0.0)) {
        let cause = format!("has no test that can be carried over\n{}", import.remarks.join("\n"));
        return Err(InputError::new(
            source,
            cause.trim_end(),
            "create a new course instead: gradekit course new DIR",
        ));
    }

    // Name the exercise after the source's folder, skipping GitHub's configuration folders.
    let folders =
        canonical.ancestors().skip(canonical.is_file().into()).filter_map(Path::file_name);
    let mut names = folders
        .map(|name| name.to_string_lossy())
        .filter(|name| !["classroom", "workflows", ".github"].contains(&&**name));
    let name = one_line(&names.next().unwrap_or("exercise".into()));
    import.course.schema = Some(schema_path());
    import.course.exercises = OrderedMap(vec![(name, std::mem::take(&mut import.exercise))]);

    write_course(&import, to)?;
    course::read(to, MissingExpectedOutputPolicy::Required).map(|_| import)
}

/// Writes the copied files, `TESTS.json`, the schemas and the remarks into the folder `to`.
fn write_course(import: &ImportedCourse, to: &Path) -> Result<(), InputError> {
    for (from, inside) in &import.copies {
        let mut bytes = fs::read(from).map_err(|cause| InputError::unreadable(from, cause))?;
        if import.with_constants.iter().any(|path| inside.starts_with(path)) {
            bytes = import.constants.fill_in_bytes(&bytes);
        }
        write_file(&to.join(inside), &bytes)?;
    }
    write_file(&to.join(TESTS_FILE), import.course.to_text().as_bytes())?;
    write_schemas(to)?;
    if !import.remarks.is_empty() {
        let remarks: String =
            import.remarks.iter().map(|remark| format!("- {}\n", one_line(remark))).collect();
        write_file(
            &to.join(REMARKS_FILE),
            format!("# What differs from {}\n\n{remarks}", import.kind).as_bytes(),
        )?;
    }
    Ok(())
}
