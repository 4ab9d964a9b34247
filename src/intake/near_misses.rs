//! Finds students on the roster whose work may have been handed in under a slightly different name.

use std::collections::HashMap;

use super::assign::SubmissionFileListing;
use super::roster::{RosterEntry, letters_and_digits};
use crate::text::{normalize_name, plain_words};

/// Puts a student's grade on hold if they have no work but may own a submission that matches no
/// roster row. Otherwise the student would count as missing, and could get a zero.
pub fn hold_likely_owners(class: &mut [SubmissionFileListing], unlisted: &[usize]) {
    if unlisted.is_empty() {
        return;
    }
    let mut without_work: HashMap<String, Vec<usize>> = HashMap::new();
    for (place, raw) in class.iter().enumerate().filter(|(_, raw)| raw.entries.is_empty()) {
        for key in keys_of_student(&raw.enrolment) {
            without_work.entry(key).or_default().push(place);
        }
    }
    for &place in unlisted {
        let work = &class[place];
        let name = match work.entries.first().filter(|_| !work.is_upload) {
            Some(entry) => entry.name(),
            None => format!("the work of {}", work.enrolment.student),
        };
        let keys = keys_of_work(work);
        for &owner in keys.iter().filter_map(|key| without_work.get(key)).flatten() {
            let reason = format!(
                "no work was found, but {name} may belong to this student: if so, correct the roster, or move the work into a folder called {}",
                class[owner].enrolment.student
            );
            class[owner].hold_if_missing.get_or_insert(reason);
        }
    }
}

fn keys_of_student(row: &RosterEntry) -> Vec<String> {
    let before_the_at = row.email.iter().filter_map(|email| email.split('@').next());
    let ids =
        [&row.student].into_iter().chain(&row.logins).map(String::as_str).chain(before_the_at);
    let mut keys: Vec<String> = ids.map(id_key).collect();
    keys.extend(row.name.as_deref().map(|name| name_key(plain_words(name))));
    keys.extend(row.team.as_deref().map(letters_and_digits));
    keys.retain(|key| !key.is_empty());
    keys
}

fn keys_of_work(work: &SubmissionFileListing) -> Vec<String> {
    let id = &work.enrolment.student;
    let mut keys = vec![id_key(id)];
    keys.extend(work.enrolment.name.as_deref().map(|name| name_key(plain_words(name))));
    if !work.is_upload {
        // The student's id or name may be only part of the file name, as in `hw1-ana-final` or
        // `Ana Lopez lab 2`.
        let parts = id.split(['_', '-', ' ', '(', ')']).filter(|part| part.len() > 2);
        keys.extend(parts.map(id_key));
        let words = plain_words(id);
        keys.extend((2..=4).flat_map(|length| words.windows(length)).map(|it| name_key(it.into())));
    }
    keys
}

/// Normalizes a student id for comparison.
/// Leading zeros are removed, because spreadsheets drop them.
fn id_key(id: &str) -> String {
    normalize_name(id).trim_start_matches('0').into()
}

fn name_key(mut words: Vec<String>) -> String {
    words.sort_unstable();
    words.join(" ")
}
