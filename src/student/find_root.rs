//! Finds the top folder of a student's work when they run a command from a subfolder.

use std::path::{Path, PathBuf};

use super::StudentCommandContext;
use crate::course::TESTS_FILE;
use crate::listing::PUBLISHED_MARK;
use crate::memo::StudentFolderDiskCache;
use crate::text::normalize_name;

impl StudentCommandContext {
    /// Returns the index of the exercise that `folder` is named after. A folder that contains the
    /// course itself does not count.
    pub(super) fn exercise_of(&self, folder: &Path) -> Option<usize> {
        let name = normalize_name(&folder.file_name()?.to_string_lossy());
        let index = self.course.exercises.iter().position(|it| normalize_name(&it.name) == name);
        index.filter(|_| !self.course.root.starts_with(folder))
    }

    /// Returns the parent of the current exercise's folder, if that parent is the course's folder
    /// or contains another exercise.
    fn parent_work_folder(&self) -> Option<PathBuf> {
        let (own, above) = (self.exercise_of(&self.folder)?, self.folder.parent()?);
        let mut beside = above.read_dir().ok()?.flatten();
        let has_another = beside.any(|it| self.exercise_of(&it.path()).is_some_and(|it| it != own));
        (has_another || above == self.course.root).then(|| above.to_owned())
    }

    /// Moves the session up from a subfolder such as `life/src` to the exercise's folder, unless
    /// the subfolder itself contains work.
    pub fn move_to_exercise_folder(&mut self) {
        let above = self.folder.ancestors().take(4).find(|it| self.exercise_of(it).is_some());
        if let Some(above) = above.filter(|it| *it != self.folder).map(Path::to_owned)
            && self.work().is_ok_and(|work| self.started(&work).is_empty())
        {
            self.folder = above;
        }
        // Use the same cache whether the student runs `check` in an exercise's folder or in its
        // parent.
        self.grader.memo =
            StudentFolderDiskCache::of(&self.parent_work_folder().unwrap_or(self.folder.clone()));
    }

    /// Moves the session up to the folder that contains all of the student's exercises.
    pub fn move_to_work_root(&mut self) {
        self.move_to_exercise_folder();
        self.folder = self.parent_work_folder().unwrap_or(self.folder.clone());
    }

    /// Moves the session out of one exercise's folder before starting the different exercise
    /// `name`, so that the two folders end up side by side.
    pub fn leave_other_exercise_folder(&mut self, name: &str) {
        let own = self.exercise_of(&self.folder);
        if own.is_some() && own != self.exercise_of(&self.folder.join(name)) {
            self.folder.pop();
        }
    }
}

/// Finds a direct subfolder of `folder` that is a course published for students.
pub fn handout_in(folder: &Path) -> Option<PathBuf> {
    let is_published = |it: &PathBuf| {
        it.join(TESTS_FILE).exists()
            && it.join(crate::listing::HANDOUT_FILES).join(PUBLISHED_MARK).exists()
    };
    folder.read_dir().ok()?.flatten().map(|entry| entry.path()).filter(is_published).min()
}
