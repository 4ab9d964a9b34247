//! Fills in the instructor's own Moodle worksheet or Canvas gradebook, and changes nothing else.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use maud::html;
use num_traits::Signed;

use crate::exact::{self, Exact};
use crate::grade::{CourseOutline, Results, Status, SubmissionResult};
use crate::input::InputError;
use crate::intake::{Column, Layout, Row, Sheet};
use crate::report::class::known_as;
use crate::report::submission::{remarks, total};
use crate::report::terminal::points;
use crate::sentences::report as say;
use crate::text::{could_be_one_name, count, fold, list, one_line};

pub struct Filled {
    pub text: String,
    /// What was filled in, and what was not.
    pub remarks: Vec<String>,
}

pub fn lms_sheet(
    results: &Results,
    layout: Layout,
    template: &Path,
    assignment: Option<&str>,
    may_replace: bool,
) -> Result<Filled, InputError> {
    let sheet = Sheet::read(template)?;
    let (students, others) = sheet.rows();
    let no_sheet = |cause, help| InputError::new(template, cause, help);
    let (column, possible) = match layout {
        Layout::Canvas if sheet.layout == layout => {
            canvas_column(&sheet, &others, assignment, &results.course.title)
                .map(|(it, row)| (it, Some(row)))?
        }
        Layout::Canvas => {
            return Err(no_sheet("is not a Canvas gradebook", "use Grades > Export in Canvas"));
        }
        _ => {
            let help = "use Download grading worksheet, in an assignment that is graded by points";
            let has_points = sheet.layout == layout && sheet.place(Column::MaximumGrade).is_some();
            let column = sheet.place(Column::Grade).filter(|_| has_points);
            (
                column.ok_or_else(|| {
                    no_sheet("is not a Moodle worksheet with a maximum grade", help)
                })?,
                None,
            )
        }
    };
    let (mut cells, mut exported, mut blank, mut kept) =
        (Vec::new(), HashSet::new(), 0, Vec::new());
    let (mut replaced, mut by_hand, mut resubmitted) = (Vec::new(), Vec::new(), Vec::new());
    for (row, submission) in students.iter().zip(owners(&sheet, &students, results)?) {
        let Some(submission) = submission.filter(|it| it.score.is_some()) else {
            blank += 1;
            continue;
        };
        exported.insert(&submission.student);
        if row.cells.get(column).is_some_and(|cell| fold(cell) == "ex") {
            kept.push(known_as(submission));
            continue;
        }
        let (most_row, most_column) = match possible {
            Some(possible) => (possible, column),
            None => (*row, sheet.place(Column::MaximumGrade).unwrap_or(column)),
        };
        let written = most_row.cells.get(most_column).map_or("", String::as_str);
        let (most, mark) = maximum(written).ok_or_else(|| {
            let cause = format!("`{written}` is not a maximum grade");
            sheet.error(
                most_row,
                cause,
                "give the assignment points in the LMS, and download the sheet again",
            )
        })?;
        let mark = mark.unwrap_or(sheet.usual_decimal_mark());
        let score = submission.score_out_of(&most).ok_or_else(|| {
            no_sheet(
                "cannot be filled in from results without exact scores",
                "grade the class again",
            )
        })?;
        let old = |column: usize| row.cells.get(column).map_or("", String::as_str);
        let new = points(Some(score)).replace('.', mark);
        let feedback = sheet.place(Column::Feedback);
        let given = exact::parse(&old(column).replace(',', ".")).map(|it| exact::round(&it, &it));
        if !["", "-"].contains(&old(column)) && given != Some(score) {
            let change = format!("{} (from {} to {new})", known_as(submission), old(column));
            // A zero for what is missing here must not undo a grade that was given by hand.
            if submission.status == Status::Missing {
                kept.push(known_as(submission));
                continue;
            } else if may_replace || feedback.is_some_and(|it| tells_of(old(it), given, &most)) {
                replaced.push(change);
            } else {
                by_hand.push(change);
                continue;
            }
        }
        if submission.submitted.as_ref().is_some_and(|time| sheet.has_later_time(row, time)) {
            resubmitted.push(known_as(submission));
        }
        cells.push((*row, column, new));
        let grade = out_of(Some(score), &most);
        cells.extend(
            feedback.map(|it| (*row, it, comment(old(it), &results.course, submission, &grade))),
        );
    }
    let scored = results.submissions.iter().filter(|it| it.score.is_some());
    let left_out: Vec<String> =
        scored.filter(|it| !exported.contains(&it.student)).map(known_as).collect();
    if exported.is_empty() && !left_out.is_empty() {
        let help = "check that it is this assignment's, and grade with it as a --roster";
        return Err(no_sheet("has none of the students who were graded", help));
    }
    let filled = count(exported.len() - kept.len() - by_hand.len(), "grade");
    let mut remarks =
        vec![format!("Filled in {filled}, and left {} without one.", count(blank, "row"))];
    remarks.extend(
        (!kept.is_empty())
            .then(|| format!("Left excused, or with the grade that they had: {}.", list(kept))),
    );
    remarks.extend(
        (!replaced.is_empty()).then(|| format!("Replaced the grades of {}.", list(replaced))),
    );
    if !by_hand.is_empty() {
        remarks.push(format!("warning: these grades may have been given by hand, and were not changed: {}. To change them, add --replace.", list(by_hand)));
    }
    if !resubmitted.is_empty() {
        remarks.push(format!("warning: the sheet has a later submission time than was graded for {}. If they handed in again, download and grade that.", list(resubmitted)));
    }
    if !left_out.is_empty() {
        remarks.push(format!("warning: graded, but not on this sheet: {}.", list(left_out)));
    }
    Ok(Filled { text: sheet.filled(cells), remarks })
}

fn out_of(grade: Option<f64>, most: &Exact) -> String {
    say::points_of(&points(grade), exact::round(most, most))
}

/// Whether an earlier export's comment has this grade, which then is not the instructor's own.
fn tells_of(comment: &str, grade: Option<f64>, most: &Exact) -> bool {
    let ours = comment.split_once(&say::feedback_starts()).map_or("", |(_, ours)| ours);
    let opening = ours.split(['<', ':', '\n']).next().unwrap_or_default();
    opening.contains(&format!(" {}.", out_of(grade, most)))
}

/// Each row's student: by the LMS's number, else by an email or login that only one student has.
fn owners<'a>(
    sheet: &Sheet,
    rows: &[&Row],
    results: &'a Results,
) -> Result<Vec<Option<&'a SubmissionResult>>, InputError> {
    let by_id: HashMap<&str, _> = results.submissions.iter().map(|it| (&*it.student, it)).collect();
    let identities: Vec<_> = rows.iter().map(|row| sheet.identity(row)).collect();
    let numbers: HashSet<&str> = identities.iter().map(|it| &*it.student).collect();
    let mut by_other: HashMap<String, Vec<&SubmissionResult>> = HashMap::new();
    for submission in results.submissions.iter().filter(|it| !numbers.contains(&*it.student)) {
        let keys =
            [&submission.student].into_iter().chain(&submission.logins).chain(&submission.email);
        keys.for_each(|key| by_other.entry(fold(key)).or_default().push(submission));
    }
    let mut taken = HashSet::new();
    let owner = |(row, identity): (&&Row, &crate::intake::Enrolment)| {
        let keys = identity.logins.iter().chain(&identity.email);
        let mut found: Vec<_> =
            keys.filter_map(|key| by_other.get(&fold(key))).flatten().copied().collect();
        let by_number = by_id.get(&*identity.student).copied();
        found = by_number.map_or(found, |submission| vec![submission]);
        let Some(&first) = found.first() else { return Ok(None) };
        let emails = identity.email.as_deref().zip(first.email.as_deref());
        // A number that did not come from a sheet may be a team's, or the instructor's own.
        let is_named_alike =
            |name: &String| first.name.as_ref().is_some_and(|own| could_be_one_name(own, name));
        let is_another = by_number.is_some()
            && emails.map_or(
                !first.is_from_lms && !identity.name.as_ref().is_none_or(is_named_alike),
                |(a, b)| fold(a) != fold(b),
            );
        if is_another
            || found.iter().any(|it| it.student != first.student)
            || !taken.insert(&first.student)
        {
            let cause = format!("this row may or may not be the student {}", known_as(first));
            return Err(sheet.error(row, cause, "grade again with this sheet as a --roster"));
        }
        Ok(Some(first))
    };
    rows.iter().zip(&identities).map(owner).collect()
}

/// The place of the assignment's column, and the row with its points.
fn canvas_column<'a>(
    sheet: &Sheet,
    not_students: &[&'a Row],
    wanted: Option<&str>,
    title: &str,
) -> Result<(usize, &'a Row), InputError> {
    // An assignment's header is `Name (number)`.
    let parts = |header: &str| {
        let (name, number) = header.strip_suffix(')')?.rsplit_once('(')?;
        number.parse::<u64>().ok().map(|_| [header, name, number].map(fold))
    };
    let headers = &sheet.header().cells;
    let all: Vec<usize> =
        (0..headers.len()).filter(|place| parts(&headers[*place]).is_some()).collect();
    let is_wanted = |place: &&usize| {
        parts(&headers[**place]).is_some_and(|parts| parts.contains(&fold(wanted.unwrap_or(title))))
            || wanted.is_none() && all.len() == 1
    };
    let [&column] = all.iter().filter(is_wanted).collect::<Vec<_>>()[..] else {
        let known = list(all.iter().map(|place| format!("`{}`", headers[*place])));
        let help = match all.is_empty() {
            true => "make the assignment in Canvas, and export the gradebook again".into(),
            false => format!("give --assignment the name or number of one of {known}"),
        };
        return Err(sheet.error(
            sheet.header(),
            "it is not clear which assignment to fill in",
            &help,
        ));
    };
    let has_points =
        |row: &&&Row| row.cells.get(column).is_some_and(|cell| cell.contains(char::is_numeric));
    let possible = not_students.iter().rfind(has_points).ok_or_else(|| {
        sheet.error(
            sheet.header(),
            "there is no `Points Possible` row",
            "export the gradebook again",
        )
    })?;
    Ok((column, possible))
}

/// A maximum such as `10,00` or `1,000.00`, with its decimal mark if it has one. An LMS writes two
/// decimals, so `1,000` is not taken for 1.
fn maximum(written: &str) -> Option<(Exact, Option<&'static str>)> {
    let (units, decimals) = written.rsplit_once(['.', ',']).unwrap_or((written, ""));
    let mark = [".", ","].into_iter().find(|mark| written[units.len()..].starts_with(mark));
    let units = units.replace(['.', ',', ' ', '\u{a0}', '\u{202f}'], "");
    let most = exact::parse(&format!("{units}.{decimals}")).filter(Signed::is_positive)?;
    (decimals.len() != 3).then_some((most, mark))
}

/// Moodle shows the cell as HTML. What the instructor wrote in it stays, and an earlier export's
/// part is known by its words, since Moodle may drop the tags.
fn comment(
    old: &str,
    course: &CourseOutline,
    submission: &SubmissionResult,
    grade: &str,
) -> String {
    let total = match total(course, submission) {
        total if total == grade || submission.status == Status::Missing => total,
        total => say::here_that_is(&total, grade),
    };
    let mut lines = vec![format!("{} {total}.", say::feedback_starts())];
    for (exercise, outline) in submission.exercises.iter().zip(&course.exercises) {
        let tests = exercise.tests.iter().zip(&outline.tests);
        let short =
            tests.filter(|(test, outline)| !outline.bonus && test.score < Some(outline.points));
        let short: Vec<String> = short
            .map(|(test, it)| {
                format!("{} ({})", test.name, say::points_of(&points(test.score), it.points))
            })
            .collect();
        let unbuilt =
            exercise.cases().all(|case| case.verdict == crate::judge::Verdict::BuildFailed);
        let finding = match () {
            () if exercise.is_missing() => say::no_program() + ".",
            () if unbuilt => crate::sentences::endings::does_not_build() + ".",
            () if short.is_empty() => continue,
            () => say::lost_points_in(&list(short)),
        };
        lines.push(format!("{}: {finding}", exercise.name));
        lines.extend(exercise.mistakes.iter().map(|hint| say::known_mistake(hint)));
    }
    lines.extend(remarks(course, submission));
    lines.push(say::feedback_ends());
    let (before, earlier) = old.split_once(&say::feedback_starts()).unwrap_or((old, ""));
    let after = earlier.split_once(&say::feedback_ends()).map_or("", |(_, after)| after);
    let new = html! { @for line in &lines { p { (one_line(line)) } } }.into_string();
    format!("{}{new}{}", before.trim_end_matches("<p>"), after.trim_start_matches("</p>"))
}
