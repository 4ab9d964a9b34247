//! What a language's recipe is given: the files to build, and which one starts the program.

use std::path::{Path, PathBuf};

use super::{File, FileGraph};
use crate::sandbox::GraderFault;

pub struct BuildSources<'a> {
    pub files: &'a [File],
    /// The paths in `files` that are the course's.
    pub provided: &'a [PathBuf],
    /// The program's folder inside the submission. The other paths here start from it.
    pub folder: &'a Path,
    pub entry: Option<&'a Path>,
    /// The paths in `files` that the program is made of.
    pub parts: &'a [PathBuf],
    /// Other versions of those parts, which must not be compiled with them.
    pub rivals: &'a [PathBuf],
    /// The class to start, where the entry has more than one with a `main`.
    pub main_class: Option<&'a str>,
    /// The executable of the language's first tool, if it is installed.
    pub compiler: Option<&'a Path>,
}

impl<'a> BuildSources<'a> {
    /// The file that starts the program.
    pub fn entry(&self) -> Result<&'a File, GraderFault> {
        let entry = self.files.iter().find(|it| Some(&*it.path) == self.entry);
        entry.ok_or_else(|| {
            GraderFault(
                "the course's files replace the one that starts it: rename that file".into(),
            )
        })
    }

    /// The files that may be compiled with the entry, which leaves out other versions of its parts.
    fn usable(&self) -> impl Iterator<Item = &File> {
        let is_rival =
            |file: &File| self.rivals.contains(&file.path) && !self.provided.contains(&file.path);
        self.files.iter().filter(move |file| !is_rival(file))
    }

    /// The sources in the program's folder that can be linked with `entry`.
    pub fn sources_beside(&self, entry: &File) -> Vec<&File> {
        let links = |file: &File| {
            file.language().zip(entry.language()).is_some_and(|(a, b)| a.links_with(b))
        };
        self.usable().filter(|it| it.is_inside() && it.path != entry.path && links(it)).collect()
    }

    /// The sources and headers that `entry` leads to, wherever they are in the submission.
    pub fn needed_by(&self, entry: &File) -> Vec<&File> {
        let code: Vec<&File> = self.usable().filter(|file| file.is_code()).collect();
        let Some(start) = code.iter().position(|file| file.path == entry.path) else {
            return Vec::new();
        };
        if code.len() == 1 {
            return Vec::new();
        }
        let graph = FileGraph::new(&code.iter().copied().cloned().collect::<Vec<_>>());
        graph.parts(&[start])[1..].iter().map(|place| code[*place]).collect()
    }
}

/// A path as an argument that no program takes for an option or a file of options.
pub fn argument(file: &File) -> String {
    let path = file.path.to_string_lossy();
    if path.starts_with(['-', '@']) { format!("./{path}") } else { path.into_owned() }
}
