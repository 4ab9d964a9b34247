//! The names of students' files, which differ even on a disk that ignores letter case.

use std::collections::{HashMap, HashSet};

use crate::text::{file_name, normalize_name};

#[derive(Debug, Default)]
pub struct StudentFileNames {
    /// The ids whose plain name such a disk takes for another student's.
    clashing: HashSet<String>,
}

impl StudentFileNames {
    /// Give the whole class, so that a shard or one student gets the names that a full run gives.
    pub fn of<'a>(students: impl IntoIterator<Item = &'a String>) -> Self {
        let mut by_name: HashMap<String, HashSet<String>> = HashMap::new();
        for student in students {
            // Capitals first, since ß and ss, or σ and ς, are the same only as capitals.
            let name = normalize_name(&file_name(student).to_uppercase());
            by_name.entry(name).or_default().insert(student.clone());
        }
        Self { clashing: by_name.into_values().filter(|ids| ids.len() > 1).flatten().collect() }
    }

    /// The name of a student's folder.
    pub fn folder(&self, student: &str) -> String {
        let [plain, tagged] = Self::possible(student);
        if self.clashing.contains(student) { tagged } else { plain }
    }

    /// The name of a student's feedback page.
    pub fn page(&self, student: &str) -> String {
        self.folder(student) + ".html"
    }

    /// A student's folder without a clash, and with one.
    pub(super) fn possible(student: &str) -> [String; 2] {
        let hash = blake3::hash(student.as_bytes()).to_hex();
        [file_name(student), format!("{}~{}", file_name(student), &hash[..8])]
    }
}
