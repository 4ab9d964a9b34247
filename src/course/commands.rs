//! What an exercise's own commands tell of the files that students hand in.

use std::path::Path;

use super::{CourseProgram, Exercise, FileOverlay, Test};
use crate::languages::File;
use crate::text::normalize_name;

impl FileOverlay {
    /// Whether it is for work in the language with this key.
    pub fn is_for(&self, language: Option<&str>) -> bool {
        self.language.is_none() || self.language.as_deref() == language
    }
}

impl Exercise {
    /// The words of the course's own `build` and `run` commands.
    pub fn command_words(&self) -> impl Iterator<Item = &String> + Clone {
        let tests = self.tests.iter().filter(|test| !test.entry.needs_the_program());
        self.build
            .iter()
            .chain(&self.run)
            .flatten()
            .chain(tests.filter_map(Test::command).flatten())
    }

    /// Whether those commands go into a folder of this name.
    pub fn enters(&self, folder: &Path) -> bool {
        let step = folder.file_name().map(|name| format!("cd {}", name.display()));
        step.is_some_and(|step| self.command_words().any(|word| word.contains(&step)))
    }

    /// The files of the submission that those commands seem to name.
    pub fn named_files(&self) -> impl Iterator<Item = &Path> {
        // The words of a shell's script count too.
        let words = self.command_words().flat_map(|word| word.split_whitespace());
        let words = words.filter(|word| {
            !word.starts_with(['-', '/'])
                && word.chars().all(|it| it.is_alphanumeric() || "._-/".contains(it))
        });
        let paths = words.map(|word| Path::new(word.trim_start_matches("./")));
        paths.filter(|path| path.extension().is_some() && !path.starts_with(".."))
    }

    /// Whether a source has the exercise's name, or is a starter's or the reference's and no test.
    pub fn is_to_be_written(&self, file: &Path) -> bool {
        let reference = self.reference.iter().flat_map(CourseProgram::paths);
        let mut places = self.starters.iter().map(|it| it.folder.clone()).chain(reference);
        normalize_name(&file.with_extension("").to_string_lossy()) == normalize_name(&self.name)
            || !File::named(file.to_owned()).is_a_test()
                && places.any(|place| place.join(file).is_file() || place.ends_with(file))
    }

    /// Whether this file is one that students write, or a command that names it is judged by more
    /// than its exit status.
    pub fn is_named_as_the_program(&self, file: &Path) -> bool {
        let name = file.to_string_lossy();
        let names_it = |words: &[String]| words.iter().any(|word| word.contains(&*name));
        let compares = |test: &&Test| !test.is_a_suite();
        let mut commands = self.tests.iter().filter(compares).filter_map(Test::command);
        self.is_to_be_written(file)
            || self.build.iter().chain(&self.run).any(|words| names_it(words))
            || commands.any(names_it)
    }
}
