//! Reads Gradescope's "Export Submissions" download for a programming assignment.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

use yaml_rust2::parser::{Event, Parser};

use super::{LmsDownload, LmsDownloadParserInputs, LmsFormat, LmsSubmission, Submitter};
use crate::input::InputError;
use crate::intake::roster::{LmsSubmissionStatus, Roster};
use crate::text::decode;

const METADATA: &str = "submission_metadata.yml";
/// The size limit of Gradescope's metadata file.
/// The limit is high because the file holds the autograder's output for every attempt.
const MAX_MB: u64 = 512;
const DOWNLOAD_AGAIN: &str = "export the submissions from Gradescope again";

pub struct GradescopeLmsFormat;

impl LmsFormat for GradescopeLmsFormat {
    fn read_download(&self, folder: LmsDownloadParserInputs) -> Result<LmsDownload, InputError> {
        let mut download = LmsDownload::default();
        let Some(metadata) = folder.entries.iter().find(|entry| entry.name() == METADATA) else {
            return Ok(download);
        };
        download.claimed.insert(metadata.path.clone());
        let entries: HashMap<String, _> = folder.entries.iter().map(|it| (it.name(), it)).collect();
        for (name, record) in read_metadata(&metadata.origin)? {
            let mut hand_in = LmsSubmission::default();
            if let Some(entry) = entries.get(&name) {
                download.claimed.insert(entry.path.clone());
                hand_in.add(entry, &name);
            }
            let submitted = record.created_at.parse().map_err(|cause| {
                let cause = format!("the time `{}` of {name} {cause}", record.created_at);
                InputError::new(METADATA.as_ref(), cause, DOWNLOAD_AGAIN)
            })?;
            hand_in.submitted = Some(submitted);
            hand_in.facts.status = Some(LmsSubmissionStatus::Submitted);
            hand_in.facts.team = (record.submitters.len() > 1).then(|| name.clone());
            for submitter in record.submitters {
                hand_in.owners.push(with_id(submitter, &name, folder.roster));
            }
            if hand_in.owners.is_empty() {
                hand_in.owners.push(Submitter::named(&name, None));
            }
            download.hand_ins.push(hand_in);
        }
        if download.hand_ins.is_empty() {
            return Err(InputError::new(METADATA.as_ref(), "lists no submission", DOWNLOAD_AGAIN));
        }
        let owners = download.hand_ins.iter().flat_map(|hand_in| &hand_in.owners);
        let unmatched = owners.filter(|owner| folder.roster.with_id(&owner.id).is_none());
        let unmatched: Vec<String> = unmatched.map(|owner| owner.id.clone()).collect();
        let next_step = "give the roster the emails that Gradescope has";
        download.hold_for_unmatched(folder.roster, &unmatched, next_step);
        Ok(download)
    }
}

/// Sets a submitter's id to the id of their roster row.
/// Without a row, it uses their email, student number or name, or else the submission's name.
fn with_id(person: Submitter, submission: &str, roster: &Roster) -> Submitter {
    let keys = || person.email.iter().chain(&person.logins);
    let listed = keys().find_map(|key| roster.find(key)).map(|row| &row.student);
    let id = listed.or(keys().next()).or(person.name.as_ref());
    Submitter { id: id.map_or(submission.into(), String::clone), ..person }
}

/// The submitters and the time of one submission, as listed in Gradescope's metadata file.
#[derive(Default)]
struct SubmissionMetadata {
    submitters: Vec<Submitter>,
    created_at: String,
}

/// A YAML mapping or list that the parser has entered and not yet left.
struct YamlNestingLevel {
    is_mapping: bool,
    /// The mapping key whose value the YAML parser is reading.
    key: Option<String>,
}

/// Reads the submitters and time of each submission from Gradescope's metadata file. The YAML is
/// parsed as a stream, because loading the whole document would take many times its size in memory.
fn read_metadata(path: &Path) -> Result<BTreeMap<String, SubmissionMetadata>, InputError> {
    let error = |cause: String| InputError::new(METADATA.as_ref(), cause, DOWNLOAD_AGAIN);
    if path.metadata().is_ok_and(|file| file.len() > MAX_MB << 20) {
        return Err(error(format!("is larger than the limit of {MAX_MB} MB")));
    }
    let bytes = fs::read(path).map_err(|cause| InputError::unreadable(path, cause))?;
    let text = decode(&bytes).text;
    let mut parser = Parser::new_from_str(&text);
    let mut records: BTreeMap<String, SubmissionMetadata> = BTreeMap::new();
    let mut levels: Vec<YamlNestingLevel> = Vec::new();
    let mut anchored: HashMap<usize, String> = HashMap::new();
    loop {
        let (event, _) = parser.next_token().map_err(|it| error(format!("is not YAML: {it}")))?;
        let value = match event {
            Event::StreamEnd => return Ok(records),
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                if let [Some(name), Some(":submitters"), None] = keys(&levels)[..] {
                    records.entry(name.into()).or_default().submitters.push(Submitter::default());
                }
                let is_mapping = matches!(event, Event::MappingStart(..));
                levels.push(YamlNestingLevel { is_mapping, key: None });
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => {
                levels.pop();
                levels.last_mut().map(|level| level.key.take());
                continue;
            }
            Event::Scalar(value, _, anchor, _) => {
                anchored.extend((anchor != 0).then(|| (anchor, value.clone())));
                value
            }
            Event::Alias(anchor) => anchored.get(&anchor).cloned().unwrap_or_default(),
            _ => continue,
        };
        match levels.last_mut() {
            Some(YamlNestingLevel { is_mapping: true, key: key @ None }) => *key = Some(value),
            _ => {
                record_value(&mut records, &keys(&levels), value);
                levels.last_mut().map(|level| level.key.take());
            }
        }
    }
}

/// Returns the YAML keys that lead to the current value.
/// Five levels are enough, because no value that gradekit needs is deeper than four.
fn keys(levels: &[YamlNestingLevel]) -> Vec<Option<&str>> {
    levels.iter().take(5).map(|level| level.key.as_deref()).collect()
}

fn record_value(
    records: &mut BTreeMap<String, SubmissionMetadata>,
    keys: &[Option<&str>],
    value: String,
) {
    match *keys {
        _ if value.is_empty() || value == "~" => {}
        [Some(name), Some(":created_at")] => {
            records.entry(name.into()).or_default().created_at = value;
        }
        [Some(name), Some(":submitters"), None, Some(field)] => {
            let person = records.get_mut(name).and_then(|record| record.submitters.last_mut());
            match (person, field) {
                (Some(person), ":name") => person.name = Some(value),
                (Some(person), ":email") => person.email = Some(value),
                (Some(person), ":sid") => person.logins.push(value),
                _ => {}
            }
        }
        _ => {}
    }
}
