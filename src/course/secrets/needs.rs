//! Keeps a file open (not secret) if an open test or an open file needs it. Hiding such a file
//! would make every student fail.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::claims::{FileNameMatchRank, FileReferenceKind};
use super::mentions::{self, FileMentionLookupTable, FileMentionPattern};
use super::offers::{FileGivenToStudents, ProvidedFileConfigKey, files_in};
use super::uses::CourseFileReferences;
use super::{SecretCourseFiles, real_paths, words};
use crate::course::{Course, Exercise};
use crate::languages::source::{LanguageScanningRules, ParsedSourceFile};
use crate::languages::{File, FileKind};
use crate::text::normalize_name;

/// Python and pytest load these files automatically for all code in the same folder or below.
const AUTO_LOADED_FILES: [&str; 2] = ["__init__.py", "conftest.py"];

/// Returns the secret files: those that hidden tests claim and that no open test or file needs.
pub fn secret_files(
    course: &Course,
    secrets: &SecretCourseFiles,
    uses: &CourseFileReferences,
) -> BTreeSet<PathBuf> {
    let mut search = SecretFileExemptionFinder { course, secrets, uses, claimed: HashSet::new() };
    for offer in uses.offers.iter().filter(|offer| !offer.is_hidden) {
        if uses.hidden_claim(&offer.file.origin).is_some() {
            search.claimed.insert(&offer.file.origin);
        }
    }
    // Repeat until nothing changes. A file that becomes open may need further files, even in
    // another exercise.
    loop {
        let before = search.claimed.len();
        for exercise_index in 0..course.exercises.len() {
            search.open_what_is_needed(exercise_index);
        }
        if search.claimed.len() == before {
            break;
        }
    }
    search.claimed.into_iter().map(Path::to_owned).collect()
}

struct SecretFileExemptionFinder<'a> {
    course: &'a Course,
    secrets: &'a SecretCourseFiles,
    uses: &'a CourseFileReferences,
    /// The files that are still considered secret. The search removes those that prove to be
    /// needed.
    claimed: HashSet<&'a Path>,
}

impl<'a> SecretFileExemptionFinder<'a> {
    fn open_what_is_needed(&mut self, exercise_index: usize) {
        let (exercise, offers) = (&self.course.exercises[exercise_index], &self.uses.offers);
        let (mut claimed, mut open) = (Vec::new(), Vec::new());
        for (index, offer) in offers.iter().enumerate() {
            if offer.is_hidden
                || (offer.exercise != exercise_index
                    && offer.key != ProvidedFileConfigKey::Readable)
            {
                continue;
            }
            if self.claimed.contains(&*offer.file.origin) {
                claimed.push(index);
            } else {
                open.push(offer);
            }
        }
        if claimed.is_empty() {
            return;
        }
        let mut needed = self.mentioned(exercise, &claimed, &open);
        for &index in &claimed {
            if self.is_used_implicitly(exercise, &offers[index], &open) {
                needed.push(index);
            }
        }
        for index in needed {
            self.claimed.remove(&*offers[index].file.origin);
        }
    }

    /// Returns the possibly secret files that are mentioned by an open file, the statement, the
    /// reference solution, the generator or an open case's input.
    fn mentioned(
        &self,
        exercise: &Exercise,
        claimed: &[usize],
        open: &[&FileGivenToStudents],
    ) -> Vec<usize> {
        let offers = &self.uses.offers;
        let lookup = self.lookup(exercise, claimed, open);
        let mut needed = Vec::new();
        for offer in open {
            let Some(source) = mentions::read(&offer.file) else { continue };
            for index in lookup.mentioned_in(&source, offers) {
                if self.is_needed_by(offer, &offers[index], exercise) {
                    needed.push(index);
                }
            }
        }
        // The statement, the reference solution and open inputs show which data files a student's
        // program reads. A mention there never opens a test suite, a case or an instructor's
        // program.
        let is_data = |index: &usize| {
            let offer = &offers[*index];
            !self.secrets.is_a_program(&offer.file.origin)
                && !self.is_a_case(offer)
                && !offer.is_a_suite()
        };
        let mut sources: Vec<ParsedSourceFile> =
            files_describing_the_task(exercise).iter().filter_map(mentions::read).collect();
        // A case's input may contain the name of a file to read. Inputs are read only if that could
        // matter, which is rare.
        if claimed
            .iter()
            .any(|index| is_data(index) && self.is_claimed_only_by_command(&offers[*index]))
        {
            sources.push(open_inputs(exercise));
        }
        for source in &sources {
            needed.extend(lookup.mentioned_in(source, offers).into_iter().filter(is_data));
        }
        needed
    }

    /// Indexes the possibly secret files, and decides what counts as a mention of each.
    fn lookup(
        &self,
        exercise: &Exercise,
        claimed: &[usize],
        open: &[&FileGivenToStudents],
    ) -> FileMentionLookupTable {
        let mut open_names: HashSet<String> =
            open.iter().map(|it| normalize_name(&it.file.name())).collect();
        for (_, case) in exercise.cases().filter(|(test, _)| !test.hidden) {
            let files = case.files.iter().chain(&case.writes);
            open_names.extend(files.map(|(name, _)| normalize_name(name)));
        }
        let mut lookup = FileMentionLookupTable::default();
        for &index in claimed {
            let offer = &self.uses.offers[index];
            let steps = self.uses.hidden.on(&offer.file.origin).map_or(0, |claim| claim.steps);
            let folder = offer.file.origin.ancestors().nth(steps).and_then(Path::file_name);
            let required = if !self.is_claimed_only_by_command(offer)
                || open_names.contains(&normalize_name(&offer.file.name()))
            {
                FileMentionPattern::Path
            } else if steps > 0 && !offer.is_a_suite() {
                FileMentionPattern::NameOrFolder(
                    folder.unwrap_or_default().to_string_lossy().into_owned(),
                )
            } else {
                FileMentionPattern::Name
            };
            lookup.add(index, &offer.file, required);
        }
        lookup
    }

    /// Whether the file is secret only because a hidden test's command refers to it. That is weaker
    /// evidence than being listed under a key such as `cases`.
    fn is_claimed_only_by_command(&self, offer: &FileGivenToStudents) -> bool {
        let path = &offer.file.origin;
        let method = self.uses.hidden.on(path).map(|claim: FileNameMatchRank| claim.method);
        matches!(method, Some(FileReferenceKind::Name | FileReferenceKind::Search))
            && !self.secrets.is_a_program(path)
            && self.uses.answers.on(path).is_none()
    }

    fn is_a_case(&self, offer: &FileGivenToStudents) -> bool {
        self.uses
            .answers
            .on(&offer.file.origin)
            .is_some_and(|claim| claim.method == FileReferenceKind::Case)
    }

    /// Whether the open file `by`, which mentions the file `offer`, really needs that file.
    fn is_needed_by(
        &self,
        by: &FileGivenToStudents,
        offer: &FileGivenToStudents,
        exercise: &Exercise,
    ) -> bool {
        // When a text file or starter code mentions a case file such as `1.in`, it is only an
        // example.
        if self.is_a_case(offer) {
            return by.file.kind.is_program()
                && !matches!(by.key, ProvidedFileConfigKey::Starter(_));
        }
        let is_a_program = self.secrets.is_a_program(&offer.file.origin);
        if is_a_program && offer.has_a_students_name(exercise) {
            return false;
        }
        if !is_a_program && !offer.is_a_suite() {
            return true;
        }
        // A README that mentions a hidden test suite does not run it, so the suite stays secret.
        match by.file.kind {
            FileKind::BuildFile(_) => !offer.is_provided() || is_a_program,
            kind => kind.is_program(),
        }
    }

    /// Whether the build or the language uses a file implicitly, without any command naming it.
    /// Examples are a Makefile, a header and `__init__.py`.
    fn is_used_implicitly(
        &self,
        exercise: &Exercise,
        offer: &FileGivenToStudents,
        open: &[&FileGivenToStudents],
    ) -> bool {
        let file = &offer.file;
        if !self.is_claimed_only_by_command(offer) {
            return false;
        }
        if AUTO_LOADED_FILES.contains(&&*file.name()) {
            let folder = file.origin.parent().unwrap_or(&file.origin);
            return open.iter().any(|other| other.file.origin.starts_with(folder));
        }
        let is_built = exercise.tests.iter().any(|test| test.entry.needs_the_program());
        if !offer.is_provided() || !is_built || offer.is_a_suite() {
            return false;
        }
        match file.kind {
            FileKind::BuildFile(_) | FileKind::Header => true,
            FileKind::Source(_) if is_a_driver(file) => {
                let is_another_driver = |other: &&FileGivenToStudents| {
                    other.key == offer.key
                        && other.file.kind == file.kind
                        && is_a_driver(&other.file)
                };
                exercise.run.is_none() && !open.iter().any(is_another_driver)
                    || exercise.build.is_some() && !has_interpreted_language(file)
            }
            FileKind::Source(language) => !language.is_interpreted,
            _ => false,
        }
    }
}

fn has_interpreted_language(file: &File) -> bool {
    matches!(file.kind, FileKind::Source(language) if language.is_interpreted)
}

/// Whether a file is a driver: a source with an entry point that is not a test or a generator.
fn is_a_driver(file: &File) -> bool {
    !file.is_helper() && ParsedSourceFile::read(file).can_start()
}

/// Returns the files that show what a solution has to read: the statement, the reference solution,
/// and the generator if it writes inputs for open tests.
fn files_describing_the_task(exercise: &Exercise) -> Vec<File> {
    let has_open_inputs = exercise.tests.iter().any(|it| !it.hidden && it.generate.is_some());
    let generator = exercise.generator.iter().filter(|_| has_open_inputs);
    let programs = exercise.reference.iter().chain(generator).flat_map(real_paths);
    programs.chain(exercise.statement.clone()).flat_map(|path| files_in(&path)).collect()
}

/// Joins the words of all open cases' inputs into one text that can be searched for file names.
fn open_inputs(exercise: &Exercise) -> ParsedSourceFile {
    let open = exercise.tests.iter().filter(|test| !test.hidden);
    let words: Vec<String> = open.flat_map(words::in_inputs).collect();
    ParsedSourceFile::parse(LanguageScanningRules::WORDS, words.join("\n"))
}
