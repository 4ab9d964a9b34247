//! Inspects an exercise's `build` and `run` commands to find which files students must hand in.

use std::path::Path;

use super::{Exercise, InstructorFilesFolder, InstructorProgram, Test};
use crate::languages::File;
use crate::text::normalize_name;

impl InstructorFilesFolder {
    /// Whether these files apply to a submission in `language`, which is a key such as `cpp`.
    pub fn is_for(&self, language: Option<&str>) -> bool {
        self.language.is_none() || self.language.as_deref() == language
    }
}

impl Exercise {
    /// Returns the arguments of the exercise's `build` and `run` commands, and of each test command
    /// that does not use `{program}`.
    pub fn command_words(&self) -> impl Iterator<Item = &String> + Clone {
        let tests = self.tests.iter().filter(|test| !test.entry.needs_the_program());
        self.build
            .iter()
            .chain(&self.run)
            .flatten()
            .chain(tests.filter_map(Test::command).flatten())
    }

    /// Whether one of the exercise's commands runs `cd` into a folder with this folder's name.
    pub fn enters(&self, folder: &Path) -> bool {
        let step = folder.file_name().map(|name| format!("cd {}", name.display()));
        step.is_some_and(|step| self.command_words().any(|word| word.contains(&step)))
    }

    /// Returns the words in the exercise's commands that look like relative paths of files.
    pub fn named_files(&self) -> impl Iterator<Item = &Path> {
        // Split each argument at spaces, to also find the files in a script passed to `sh -c`.
        let words = self.command_words().flat_map(|word| word.split_whitespace());
        let words = words.filter(|word| {
            !word.starts_with(['-', '/'])
                && word.chars().all(|it| it.is_alphanumeric() || "._-/".contains(it))
        });
        let paths = words.map(|word| Path::new(word.trim_start_matches("./")));
        paths.filter(|path| path.extension().is_some() && !path.starts_with(".."))
    }

    /// Whether students are meant to write this file. That is so if the file has the exercise's
    /// name, or if it is in the starter code or reference solution and is not a test.
    pub fn is_written_by_students(&self, file: &Path) -> bool {
        let reference = self.reference.iter().flat_map(InstructorProgram::paths);
        let mut sources = self.starters.iter().map(|it| it.folder.clone()).chain(reference);
        normalize_name(&file.with_extension("").to_string_lossy()) == normalize_name(&self.name)
            || !File::named(file.to_owned()).is_a_test()
                && sources.any(|source| source.join(file).is_file() || source.ends_with(file))
    }

    /// Whether a file that a command names is the student's program and not a test suite. That is
    /// so if students are meant to write it, if the exercise's `build` or `run` names it, or if a
    /// test that compares output names it.
    pub fn is_named_as_the_program(&self, file: &Path) -> bool {
        let name = file.to_string_lossy();
        let names_the_file = |words: &[String]| words.iter().any(|word| word.contains(&*name));
        let compares = |test: &&Test| !test.is_a_suite();
        let mut commands = self.tests.iter().filter(compares).filter_map(Test::command);
        self.is_written_by_students(file)
            || self.build.iter().chain(&self.run).any(|words| names_the_file(words))
            || commands.any(names_the_file)
    }
}
