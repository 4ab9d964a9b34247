//! Keeps a file open if something open needs it. Without the file, every student would fail.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::claims::{Precision, Way};
use super::mentions::{self, Lookup, Spelling};
use super::offers::{Key, Offer, files_in};
use super::uses::Uses;
use super::{Secrets, real_paths, words};
use crate::course::{Course, Exercise};
use crate::languages::source::{Source, Syntax};
use crate::languages::{File, Kind};
use crate::text::normalize_name;

/// Python and pytest read these for every file below them, without an import.
const READ_WITH_THE_FOLDER: [&str; 2] = ["__init__.py", "conftest.py"];

/// The files on offer that the hidden side claims and that nothing open needs.
pub fn secret_files(course: &Course, secrets: &Secrets, uses: &Uses) -> BTreeSet<PathBuf> {
    let mut search = Search { course, secrets, uses, claimed: HashSet::new() };
    for offer in uses.offers.iter().filter(|offer| !offer.is_hidden) {
        if uses.hidden_claim(&offer.file.origin).is_some() {
            search.claimed.insert(&offer.file.origin);
        }
    }
    // A file that turns out to be open may need others, also in another exercise.
    loop {
        let before = search.claimed.len();
        for place in 0..course.exercises.len() {
            search.open_what_is_needed(place);
        }
        if search.claimed.len() == before {
            break;
        }
    }
    search.claimed.into_iter().map(Path::to_owned).collect()
}

struct Search<'a> {
    course: &'a Course,
    secrets: &'a Secrets,
    uses: &'a Uses,
    /// The files that are secret so far.
    claimed: HashSet<&'a Path>,
}

impl<'a> Search<'a> {
    fn open_what_is_needed(&mut self, place: usize) {
        let (exercise, offers) = (&self.course.exercises[place], &self.uses.offers);
        let (mut claimed, mut open) = (Vec::new(), Vec::new());
        for (number, offer) in offers.iter().enumerate() {
            if offer.is_hidden || (offer.exercise != place && offer.key != Key::Readable) {
                continue;
            }
            if self.claimed.contains(&*offer.file.origin) {
                claimed.push(number);
            } else {
                open.push(offer);
            }
        }
        if claimed.is_empty() {
            return;
        }
        let mut needed = self.mentioned(exercise, &claimed, &open);
        needed.extend(
            claimed.iter().filter(|it| self.is_used_unnamed(exercise, &offers[**it], &open)),
        );
        for number in needed {
            self.claimed.remove(&*offers[number].file.origin);
        }
    }

    /// The claimed files that something open mentions.
    fn mentioned(&self, exercise: &Exercise, claimed: &[usize], open: &[&Offer]) -> Vec<usize> {
        let offers = &self.uses.offers;
        let lookup = self.lookup(exercise, claimed, open);
        let mut needed = Vec::new();
        for offer in open {
            let Some(source) = mentions::read(&offer.file) else { continue };
            for number in lookup.mentioned_in(&source, offers) {
                if self.is_needed_by(offer, &offers[number], exercise) {
                    needed.push(number);
                }
            }
        }
        // These tell what a student's program reads. That is never a suite, a case or a program.
        let is_data = |number: &usize| {
            let offer = &offers[*number];
            !self.secrets.is_a_program(&offer.file.origin)
                && !self.is_a_case(offer)
                && !offer.is_a_suite()
        };
        let mut sources: Vec<Source> =
            descriptions(exercise).iter().filter_map(mentions::read).collect();
        // A case's input may be the name of a file to read. Most courses need no case read for that.
        if claimed.iter().any(|number| is_data(number) && self.is_named(&offers[*number])) {
            sources.push(open_inputs(exercise));
        }
        for source in &sources {
            needed.extend(lookup.mentioned_in(source, offers).into_iter().filter(is_data));
        }
        needed
    }

    fn lookup(&self, exercise: &Exercise, claimed: &[usize], open: &[&Offer]) -> Lookup {
        let mut open_names: HashSet<String> =
            open.iter().map(|it| normalize_name(&it.file.name())).collect();
        for (_, case) in exercise.cases().filter(|(test, _)| !test.hidden) {
            let files = case.files.iter().chain(&case.writes);
            open_names.extend(files.map(|(name, _)| normalize_name(name)));
        }
        let mut lookup = Lookup::default();
        for &number in claimed {
            let offer = &self.uses.offers[number];
            let steps = self.uses.hidden.on(&offer.file.origin).map_or(0, |claim| claim.steps);
            let folder = offer.file.origin.ancestors().nth(steps).and_then(Path::file_name);
            let spelling = if !self.is_named(offer)
                || open_names.contains(&normalize_name(&offer.file.name()))
            {
                Spelling::Path
            } else if steps > 0 && !offer.is_a_suite() {
                Spelling::NameOrFolder(folder.unwrap_or_default().to_string_lossy().into_owned())
            } else {
                Spelling::Name
            };
            lookup.add(number, &offer.file, spelling);
        }
        lookup
    }

    /// Whether only a command's words make it secret. A key such as `cases` is a plainer sign.
    fn is_named(&self, offer: &Offer) -> bool {
        let path = &offer.file.origin;
        let way = self.uses.hidden.on(path).map(|claim: Precision| claim.way);
        matches!(way, Some(Way::Name | Way::Search))
            && !self.secrets.is_a_program(path)
            && self.uses.answers.on(path).is_none()
    }

    fn is_a_case(&self, offer: &Offer) -> bool {
        self.uses.answers.on(&offer.file.origin).is_some_and(|claim| claim.way == Way::Case)
    }

    fn is_needed_by(&self, by: &Offer, offer: &Offer, exercise: &Exercise) -> bool {
        // A note or a starter that says `1.in` only gives an example.
        if self.is_a_case(offer) {
            return by.file.kind.is_program() && !matches!(by.key, Key::Starter(_));
        }
        let is_a_program = self.secrets.is_a_program(&offer.file.origin);
        if is_a_program && offer.has_a_students_name(exercise) {
            return false;
        }
        if !is_a_program && !offer.is_a_suite() {
            return true;
        }
        // A README that speaks of a hidden suite does not run it.
        match by.file.kind {
            Kind::BuildFile(_) => !offer.is_provided() || is_a_program,
            kind => kind.is_program(),
        }
    }

    /// Whether the build or the language takes a file that nothing has to name.
    fn is_used_unnamed(&self, exercise: &Exercise, offer: &Offer, open: &[&Offer]) -> bool {
        let file = &offer.file;
        if !self.is_named(offer) {
            return false;
        }
        if READ_WITH_THE_FOLDER.contains(&&*file.name()) {
            let folder = file.origin.parent().unwrap_or(&file.origin);
            return open.iter().any(|other| other.file.origin.starts_with(folder));
        }
        let is_built = exercise.tests.iter().any(|test| test.entry.needs_the_program());
        if !offer.is_provided() || !is_built || offer.is_a_suite() {
            return false;
        }
        match file.kind {
            Kind::BuildFile(_) | Kind::Header => true,
            Kind::Source(_) if is_a_driver(file) => {
                let is_a_rival = |other: &&Offer| {
                    other.key == offer.key
                        && other.file.kind == file.kind
                        && is_a_driver(&other.file)
                };
                exercise.run.is_none() && !open.iter().any(is_a_rival)
                    || exercise.build.is_some() && !has_interpreted_language(file)
            }
            Kind::Source(language) => !language.is_interpreted,
            _ => false,
        }
    }
}

fn has_interpreted_language(file: &File) -> bool {
    matches!(file.kind, Kind::Source(language) if language.is_interpreted)
}

fn is_a_driver(file: &File) -> bool {
    !file.is_helper() && Source::read(file).can_start()
}

/// The statement, the reference, and the generator if it writes open inputs.
fn descriptions(exercise: &Exercise) -> Vec<File> {
    let has_open_inputs = exercise.tests.iter().any(|it| !it.hidden && it.generate.is_some());
    let generator = exercise.generator.iter().filter(|_| has_open_inputs);
    let programs = exercise.reference.iter().chain(generator).flat_map(real_paths);
    programs.chain(exercise.statement.clone()).flat_map(|path| files_in(&path)).collect()
}

/// The distinct words of the open cases' inputs, as one source.
fn open_inputs(exercise: &Exercise) -> Source {
    let open = exercise.tests.iter().filter(|test| !test.hidden);
    let words: Vec<String> = open.flat_map(words::in_inputs).collect();
    Source::parse(Syntax::Words, words.join("\n"))
}
