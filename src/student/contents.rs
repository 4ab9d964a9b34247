//! Chooses which of a student's files go into the archive to hand in. The student may work in their
//! home folder, so unrelated files must be left out.

use crate::course::Course;
use crate::intake::StudentWorkFolder;
use crate::languages::source::ParsedSourceFile;
use crate::languages::{File, FileKind, SubmittedFilePriority};
use crate::resolve::{CandidateProgram, StudentProgramSearchResult};
use crate::text::normalize_name;

/// The name prefixes of documents that are handed in along with the code, such as `README.md`.
const DOCUMENT_PREFIXES: [&str; 3] = ["readme", "authors", "report"];

/// Splits the student's files into those to pack and those to leave out. The packed files are the
/// programs, their documents, and every file that the code mentions.
pub fn choose(work: StudentWorkFolder, course: &Course) -> (Vec<File>, Vec<File>) {
    let found = work.submission.works.iter().flat_map(StudentProgramSearchResult::candidates);
    let found: Vec<&CandidateProgram> = found.map(|it| &**it).collect();
    let is_a_project =
        work.files.iter().any(|it| depth(it) == 1 && matches!(it.kind, FileKind::BuildFile(_)))
            || course
                .exercises
                .iter()
                .any(|it| it.protected.is_some() || it.command_words().next().is_some());
    let is_work = |file: &File, candidate: &CandidateProgram| {
        let is_a_part = || {
            candidate
                .parts
                .iter()
                .filter_map(|it| candidate.file(it))
                .any(|it| it.origin == file.origin)
        };
        // A program in a subfolder that is named after no exercise is probably not for this course.
        if candidate.matches_no_exercise && depth(file) > 1 {
            return false;
        }
        if !candidate.folder.as_os_str().is_empty() {
            return file.path.starts_with(&candidate.folder);
        }
        is_a_project || is_code(file) && depth(file) == 1 || is_a_part()
    };
    let is_a_document = |file: &File| {
        let names = course
            .exercises
            .iter()
            .map(|it| normalize_name(&it.name))
            .chain(DOCUMENT_PREFIXES.map(String::from));
        depth(file) == 1
            && matches!(file.kind, FileKind::Report | FileKind::Document)
            && names.into_iter().any(|name| normalize_name(&file.name()).starts_with(&name))
    };
    let (mut chosen, mut rest): (Vec<File>, Vec<File>) = (work.files.iter().cloned())
        .partition(|file| is_a_document(file) || found.iter().any(|it| is_work(file, it)));
    // Add the files that the chosen code mentions, and repeat until no more are added.
    let mut scanned = 0;
    while scanned < chosen.len() {
        let code =
            chosen[scanned..].iter().filter(|it| is_code(it) && it.kind != FileKind::Executable);
        let sources: Vec<ParsedSourceFile> = code.map(ParsedSourceFile::read).collect();
        let mentions = |path: &str| sources.iter().any(|source| source.mentions(path.as_ref()));
        scanned = chosen.len();
        chosen.extend(rest.extract_if(.., |file| match file.kind {
            _ if depth(file) > 1 && mentions(&top_level_name(file)) => true,
            FileKind::Source(_) => depth(file) < 3 && mentions(&file.name()),
            _ => file.kind != FileKind::EmptyFolder && mentions(&file.name()),
        }));
    }
    chosen.sort_by(|a, b| a.path.cmp(&b.path));
    rest.retain(|it| {
        !matches!(it.kind, FileKind::Product | FileKind::Executable | FileKind::EmptyFolder)
    });
    (chosen, rest)
}

/// Returns the first component of a file's path, such as `life` for `life/src/main.c`.
pub fn top_level_name(file: &File) -> String {
    file.path.iter().next().unwrap_or_default().display().to_string()
}

fn depth(file: &File) -> usize {
    file.path.iter().count()
}

fn is_code(file: &File) -> bool {
    file.rank() < SubmittedFilePriority::CannotRun || file.kind == FileKind::Header
}
