//! Matches each row of a downloaded grade sheet to a student in the grading results.

use std::collections::{HashMap, HashSet};

use crate::input::InputError;
use crate::intake::{CsvRow, Lms, RosterEntry, RosterSheet};
use crate::report::class::student_label;
use crate::results::{GradingResults, SubmissionResult};
use crate::text::{could_be_one_name, normalize_name};

/// Returns the graded student for each row of the grade sheet. Rows are matched by student id, or
/// else by an email or login that only one student has.
pub fn of_rows<'a>(
    sheet: &RosterSheet,
    rows: &[&CsvRow],
    results: &'a GradingResults,
) -> Result<Vec<Option<&'a SubmissionResult>>, InputError> {
    let identities: Vec<RosterEntry> = rows.iter().map(|row| sheet.identity(row)).collect();
    let ids: HashSet<&str> = identities.iter().map(|it| &*it.student).collect();
    let mut by_id: HashMap<&str, &SubmissionResult> = HashMap::new();
    let mut by_other_key: HashMap<String, Vec<&SubmissionResult>> = HashMap::new();
    for submission in &results.submissions {
        if ids.contains(&*submission.student) {
            by_id.insert(&submission.student, submission);
            continue;
        }
        let keys =
            [&submission.student].into_iter().chain(&submission.logins).chain(&submission.email);
        for key in keys {
            by_other_key.entry(normalize_name(key)).or_default().push(submission);
        }
    }

    let (mut owners, mut taken) = (Vec::new(), HashSet::new());
    for (row, identity) in rows.iter().zip(&identities) {
        let with_this_id = by_id.get(&*identity.student).copied();
        // A username is matched ignoring case. A numeric id must match the student's id exactly.
        let username = Some(&identity.student).filter(|id| !is_a_number(id));
        let keys = identity.logins.iter().chain(&identity.email).chain(username);
        let mut others =
            keys.filter_map(|key| by_other_key.get(&normalize_name(key))).flatten().copied();
        let owner = with_this_id.or_else(|| others.next());
        if let Some(owner) = owner {
            let has_per_assignment_ids = |lms: Lms| !lms.format().is_lasting_id(&owner.student);
            if with_this_id.is_none()
                && owner.lms == sheet.lms
                && sheet.lms.is_some_and(has_per_assignment_ids)
            {
                let cause = format!(
                    "{} has another number here, so this is another assignment's sheet",
                    student_label(owner)
                );
                return Err(sheet.error(
                    row,
                    cause,
                    "download the sheet of the assignment that was graded",
                ));
            }
            let is_ambiguous = match with_this_id {
                Some(_) => is_someone_else(identity, owner),
                None => others.any(|other| other.student != owner.student),
            };
            if is_ambiguous || !taken.insert(&owner.student) {
                let cause =
                    format!("this row may or may not be the student {}", student_label(owner));
                return Err(sheet.error(row, cause, "grade again with this sheet as a --roster"));
            }
        }
        owners.push(owner);
    }
    Ok(owners)
}

fn is_a_number(id: &str) -> bool {
    id.bytes().all(|byte| byte.is_ascii_digit())
}

/// Returns whether a grade sheet row is about a different person than the graded student with the
/// same id. That can happen if the id is a team number or a number that the instructor assigned.
fn is_someone_else(row: &RosterEntry, student: &SubmissionResult) -> bool {
    if let Some((listed, own)) = row.email.as_ref().zip(student.email.as_ref()) {
        return normalize_name(listed) != normalize_name(own);
    }
    let has_this_name =
        |listed: &String| student.name.as_ref().is_some_and(|own| could_be_one_name(own, listed));
    is_a_number(&row.student)
        && !student.is_from_lms
        && !row.name.as_ref().is_none_or(has_this_name)
}
