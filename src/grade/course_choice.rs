//! Chooses the course that a command uses, and refuses to grade if that choice looks wrong.

use std::path::{Path, PathBuf};

use crate::course::{self, TESTS_FILE};
use crate::input::InputError;
use crate::intake::ClassSubmissions;
use crate::sandbox::{SharedSandboxState, TempFolder};

const NAME_THE_COURSE_HELP: &str = "say which course to grade with: --course DIR";

/// Returns the current working directory as a canonical path.
pub fn working_folder() -> Result<PathBuf, InputError> {
    let gone = |cause| InputError::new(".".as_ref(), cause, "go to a folder that exists, with cd");
    std::env::current_dir().and_then(|folder| folder.canonicalize()).map_err(gone)
}

/// The course that a command uses, and how it was chosen.
pub enum SelectedCourseLocation {
    /// The user named the course with `--course`.
    Named(PathBuf),
    /// The course was found in the current directory or one of its parents.
    Found(PathBuf),
    /// The built-in course, unpacked into `folder`. `_temporary` keeps a temporary folder from
    /// being deleted while the course is in use.
    BuiltIn { folder: PathBuf, _temporary: Option<TempFolder> },
}

impl SelectedCourseLocation {
    /// Chooses the course that the user named, or else the nearest one, or else the built-in one.
    /// If a `cache` folder is given, the built-in course is unpacked there for reuse.
    pub fn new(
        named: Option<PathBuf>,
        host: &SharedSandboxState,
        cache: Option<PathBuf>,
    ) -> anyhow::Result<Self> {
        if let Some(path) = named {
            let folder = path
                .parent()
                .filter(|_| path.ends_with(TESTS_FILE))
                .map(|parent| Path::new(".").join(parent));
            return Ok(Self::Named(folder.map_or(path, |folder| folder.components().collect())));
        }
        let here = working_folder()?;
        if let Some(folder) = course::nearest(&here) {
            return Ok(Self::Found(if folder == here { ".".into() } else { folder.to_owned() }));
        }
        if let Some(Ok(folder)) = cache.map(|cache| course::cached_builtin(&cache, &host.binary)) {
            return Ok(Self::BuiltIn { folder, _temporary: None });
        }
        let temporary = host.workspace.folder()?;
        course::write_builtin(temporary.path())?;
        Ok(Self::BuiltIn { folder: temporary.path().to_owned(), _temporary: Some(temporary) })
    }

    pub fn folder(&self) -> &Path {
        match self {
            Self::Named(folder) | Self::Found(folder) | Self::BuiltIn { folder, .. } => folder,
        }
    }

    pub fn describe(&self, title: &str) -> String {
        match self {
            Self::BuiltIn { .. } => format!("the built-in course \"{title}\""),
            _ => format!("the course \"{title}\" in {}", self.folder().join(TESTS_FILE).display()),
        }
    }

    /// Fails if the course was chosen automatically and a `TESTS.json` among the submissions makes
    /// that choice unsafe. The file could be a student's edited copy.
    pub fn check_not_a_student_copy(&self, graded: &Path) -> Result<(), InputError> {
        let inside = |graded: PathBuf| {
            self.folder().canonicalize().is_ok_and(|folder| folder.starts_with(graded))
        };
        let cause = match self {
            Self::Named(_) => return Ok(()),
            _ if graded.canonicalize().is_ok_and(inside) => {
                "contains the TESTS.json that was found, which may be a student's copy"
            }
            Self::BuiltIn { .. } if graded.join(TESTS_FILE).exists() => {
                "contains a TESTS.json, which may be a student's copy"
            }
            _ => return Ok(()),
        };
        Err(InputError::new(graded, cause, NAME_THE_COURSE_HELP))
    }

    /// Fails if the course was chosen automatically and most submissions seem to be for another
    /// course.
    pub fn check_matches_submissions(
        &self,
        class: &ClassSubmissions,
        graded: &Path,
        title: &str,
    ) -> Result<(), InputError> {
        let handed_in =
            || class.submissions.iter().filter(|submission| !submission.works.is_empty());
        let is_majority = |number: usize| number * 2 > handed_in().count();
        let cause = if matches!(self, Self::Named(_)) {
            return Ok(());
        } else if is_majority(
            handed_in().filter(|submission| submission.carries_other_course).count(),
        ) {
            "most of this work has a TESTS.json that differs from the one in"
        } else if is_majority(handed_in().filter(|submission| submission.matches_nothing).count()) {
            "most of this work is not named after an exercise of"
        } else {
            return Ok(());
        };
        let help = format!(
            "{NAME_THE_COURSE_HELP}; or, if all of it is for one exercise, --exercise NAME"
        );
        Err(InputError::new(graded, format!("{cause} {}", self.describe(title)), help))
    }
}
