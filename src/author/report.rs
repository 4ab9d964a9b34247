//! Formats the results of the `gradekit course` subcommands for the terminal.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use similar::TextDiff;

use super::{
    CoursePublishReport, CourseVerificationFinding, CourseVerificationReport,
    CourseVerificationStatus, ExpectedOutputChange, ExpectedOutputUpdate, ImportedCourse,
    REMARKS_FILE,
};
use crate::course::MISTAKES_FILE;
use crate::report::terminal::{
    BAD, BOLD, ColumnAlignment, DIM, GOOD, MIXED, PLAIN, columns, indented, paint, wrapped,
};
use crate::text::{count, list, one_line, printable, start_of};

const DIFF_LINES: usize = 40;

pub fn output_update_report(update: &ExpectedOutputUpdate, accepted: bool) -> String {
    let mut text: String = update
        .written
        .iter()
        .map(|path| format!("Wrote {}\n", one_line(&path.to_string_lossy())))
        .collect();
    text.extend(update.revisions.iter().map(diff));
    let outputs = count(update.revisions.len(), "expected output");
    let _ = match (update.revisions.is_empty(), accepted) {
        (true, _) => writeln!(text, "Every expected output agrees with its reference."),
        (false, true) => writeln!(text, "Rewrote {outputs}."),
        (false, false) => writeln!(
            text,
            "{outputs} would change. If the reference is right, run this again with --accept."
        ),
    };
    text.extend(update.recorded.map(|mistakes| {
        format!("Recorded the output of {} in {MISTAKES_FILE}.\n", count(mistakes, "mistake"))
    }));
    text
}

fn diff(revision: &ExpectedOutputChange) -> String {
    let [old, new] = [&revision.old, &revision.new].map(|bytes| printable(bytes));
    let diff = TextDiff::configure()
        .timeout(Duration::from_secs(1))
        .diff_lines(&old, &new)
        .unified_diff()
        .context_radius(2)
        .to_string();
    let mut text = paint(BOLD, one_line(&revision.path.to_string_lossy())) + "\n";
    for line in diff.lines().take(DIFF_LINES) {
        let style = [("-", BAD), ("+", GOOD), ("@", DIM)]
            .iter()
            .find(|(mark, _)| line.starts_with(mark))
            .map_or(PLAIN, |it| it.1);
        let _ = writeln!(text, "  {}", paint(style, start_of(line.as_bytes(), 200)));
    }
    if let more @ 1.. = diff.lines().count().saturating_sub(DIFF_LINES) {
        let _ = writeln!(text, "  … and {}", count(more, "more line"));
    }
    text + "\n"
}

pub fn verification_report(verification: &CourseVerificationReport) -> String {
    let mut text = String::new();
    let sections = verification.exercises.iter().map(|(name, checks)| (&**name, checks));
    for (heading, checks) in sections.chain([("The course", &verification.course)]) {
        let _ = writeln!(text, "{}", paint(BOLD, one_line(heading)));
        let lines =
            columns(&checks.iter().map(row).collect::<Vec<_>>(), &[ColumnAlignment::Left; 3]);
        for (line, check) in lines.iter().zip(checks) {
            let rest = check.finding.split_once('\n').map_or("", |(_, rest)| rest);
            let _ =
                write!(text, "  {line}\n{}", indented("        │ ", &printable(rest.as_bytes())));
        }
        text.push('\n');
    }
    let caught = verification.checks().filter(|check| !check.catches.is_empty()).count();
    match verification
        .checks()
        .filter(|check| check.standing == CourseVerificationStatus::Failed)
        .count()
    {
        0 => text + &format!("The course is sound, with {} caught.\n", count(caught, "mistake")),
        failed => text + &paint(BAD, format!("{} failed.", count(failed, "check"))) + "\n",
    }
}

fn row(check: &CourseVerificationFinding) -> Vec<String> {
    let standing = match check.standing {
        CourseVerificationStatus::Good => paint(GOOD, "ok"),
        CourseVerificationStatus::Note => paint(MIXED, "note"),
        CourseVerificationStatus::Failed => paint(BAD, "FAIL"),
    };
    let catches: Vec<String> = match &check.catches[..] {
        [only] if only.cases.len() == 1 => vec![format!("{}/{} alone", only.test, only.cases[0])],
        catches => {
            catches.iter().map(|catch| format!("{} {}", catch.test, catch.cases.len())).collect()
        }
    };
    let caught_by =
        if catches.is_empty() { String::new() } else { format!("; fails {}", catches.join(", ")) };
    vec![
        standing,
        one_line(&check.subject),
        one_line(&format!("{}{caught_by}", check.finding.lines().next().unwrap_or_default())),
    ]
}

pub fn publication_report(publication: &CoursePublishReport, folder: &Path) -> String {
    let rows = publication.course.exercises.iter().map(|it| {
        let hidden = format!("{:.2} of {:.2} points hidden", it.hidden_points, it.points);
        vec![one_line(&it.name), count(it.tests.len(), "open test"), hidden]
    });
    let table =
        indented("  ", &columns(&rows.collect::<Vec<_>>(), &[ColumnAlignment::Left; 3]).join("\n"));
    let left_out = list(publication.left_out.iter().map(|path| path.display()));
    let left_out = (!left_out.is_empty())
        .then(|| one_line(&format!("Left out as secret: {left_out}.")) + "\n");
    let opening = one_line(&format!("Wrote the students' copy in {}", folder.display()));
    let remarks: String = publication.remarks.iter().map(|it| wrapped("", &one_line(it))).collect();
    format!(
        "{opening}\n{table}{}{remarks}Give the copy to your students. Grade with your original course folder.\n",
        left_out.unwrap_or_default()
    )
}

pub fn import_report(import: &ImportedCourse, folder: &Path) -> String {
    let (tests, folder) = (count(import.tests, "test"), one_line(&folder.to_string_lossy()));
    let mut text = format!("Imported {} as {tests} in {folder}\n", import.kind);
    if !import.remarks.is_empty() {
        let _ = writeln!(
            text,
            "\n{}",
            paint(BOLD, format!("What differs, as {REMARKS_FILE} also says"))
        );
    }
    for remark in &import.remarks {
        text += &wrapped("    ", &one_line(remark)).replacen("    ", "  - ", 1);
    }
    text
}
