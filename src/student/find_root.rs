//! The folder that a command is about, when it is given in a folder inside that one.

use std::path::{Path, PathBuf};

use super::StudentSession;
use crate::course::TESTS_FILE;
use crate::listing::PUBLISHED_MARK;
use crate::memo::StudentCache;
use crate::text::normalize_name;

impl StudentSession {
    /// The place of the exercise whose own folder this is.
    pub(super) fn exercise_of(&self, folder: &Path) -> Option<usize> {
        let name = normalize_name(&folder.file_name()?.to_string_lossy());
        let place = self.course.exercises.iter().position(|it| normalize_name(&it.name) == name);
        place.filter(|_| !self.course.root.starts_with(folder))
    }

    /// The folder above, if this is one exercise's and the course or another exercise is there.
    fn above(&self) -> Option<PathBuf> {
        let (own, above) = (self.exercise_of(&self.folder)?, self.folder.parent()?);
        let mut beside = above.read_dir().ok()?.flatten();
        let has_another = beside.any(|it| self.exercise_of(&it.path()).is_some_and(|it| it != own));
        (has_another || above == self.course.root).then(|| above.to_owned())
    }

    /// Goes up from a part of an exercise, such as `life/src`, to the exercise's own folder.
    pub fn go_to_the_exercise(&mut self) {
        let above = self.folder.ancestors().take(4).find(|it| self.exercise_of(it).is_some());
        if let Some(above) = above.filter(|it| *it != self.folder).map(Path::to_owned)
            && self.work().is_ok_and(|work| self.started(&work).is_empty())
        {
            self.folder = above;
        }
        // What one check found holds wherever the next is run.
        self.grader.memo = StudentCache::of(&self.above().unwrap_or(self.folder.clone()));
    }

    /// Goes up to the folder that has all of the student's exercises.
    pub fn go_to_all_the_work(&mut self) {
        self.go_to_the_exercise();
        self.folder = self.above().unwrap_or(self.folder.clone());
    }

    /// Goes up out of one exercise's folder, if `name` is another.
    pub fn go_to_start(&mut self, name: &str) {
        let own = self.exercise_of(&self.folder);
        if own.is_some() && own != self.exercise_of(&self.folder.join(name)) {
            self.folder.pop();
        }
    }
}

/// A course that was handed out, one folder down from here.
pub fn handout_in(folder: &Path) -> Option<PathBuf> {
    let is_published = |it: &PathBuf| {
        it.join(TESTS_FILE).exists()
            && it.join(crate::listing::HANDOUT_FILES).join(PUBLISHED_MARK).exists()
    };
    folder.read_dir().ok()?.flatten().map(|entry| entry.path()).filter(is_published).min()
}
