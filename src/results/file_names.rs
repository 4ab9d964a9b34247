//! Chooses a file name for each student that is unique even on a case-insensitive file system.

use std::collections::{HashMap, HashSet};

use crate::text::{file_name, normalize_name};

/// Maps student ids to file names. Ids such as `Ana` and `ana` get a hash suffix to tell them
/// apart.
#[derive(Debug, Default)]
pub struct StudentFileNames {
    /// The student ids whose file name would collide with another student's on a case-insensitive
    /// file system.
    clashing: HashSet<String>,
}

impl StudentFileNames {
    /// Finds the student ids whose file names collide. Always pass the whole class, so that a
    /// student gets the same file name when only part of the class is graded.
    pub fn of<'a>(students: impl IntoIterator<Item = &'a String>) -> Self {
        let mut by_name: HashMap<String, HashSet<String>> = HashMap::new();
        for student in students {
            // Convert to upper case first, because ß and ss, or σ and ς, match only in upper case.
            let name = normalize_name(&file_name(student).to_uppercase());
            by_name.entry(name).or_default().insert(student.clone());
        }
        Self { clashing: by_name.into_values().filter(|ids| ids.len() > 1).flatten().collect() }
    }

    /// Returns the name of a student's folder.
    pub fn folder(&self, student: &str) -> String {
        let [plain, tagged] = Self::possible_folders(student);
        if self.clashing.contains(student) { tagged } else { plain }
    }

    /// Returns the file name of a student's HTML feedback page.
    pub fn page(&self, student: &str) -> String {
        self.folder(student) + ".html"
    }

    /// Returns both names that a student's folder can have: the plain name, and the name with a
    /// hash suffix that is used when two names collide.
    pub(super) fn possible_folders(student: &str) -> [String; 2] {
        let hash = blake3::hash(student.as_bytes()).to_hex();
        [file_name(student), format!("{}~{}", file_name(student), &hash[..8])]
    }
}
