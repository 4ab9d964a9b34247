//! Formats the output of `gradekit pack`: the archive's contents and its score.

use std::fmt::Write;

use super::{changed_protected, grading_differences, painted_lines};
use crate::report::submission::program_choice_note;
use crate::report::terminal::{
    ALERT, BOLD, ColumnAlignment, columns, indented, paint, points, wrapped,
};
use crate::sentences::{commands, report as say};
use crate::student::PackCommandOutcome;
use crate::text::{list, one_line};

pub fn pack_report(packed: &PackCommandOutcome) -> String {
    let (path, files, left_out, score_with_omitted_files, bytes, results) = match packed {
        PackCommandOutcome::Done {
            path,
            files,
            left_out,
            score_with_omitted_files,
            bytes,
            results,
        } => (path, files, left_out, score_with_omitted_files, bytes, results),
        PackCommandOutcome::ChangedProtected(files) => {
            return format!(
                "{}{}\n",
                changed_protected(files).trim_start(),
                commands::not_packed()
            );
        }
    };
    let files = list(files.iter().map(|file| file.display()));
    let mut text =
        wrapped("", &commands::packed(&path.to_string_lossy(), bytes.div_ceil(1024), &files));
    text.extend((!left_out.is_empty()).then(|| wrapped("", &commands::left_out(&list(left_out)))));
    text.push('\n');
    for submission in &results.submissions {
        let mut rows = Vec::new();
        for (exercise, outline) in submission.exercises.iter().zip(&results.course.exercises) {
            let first_case = exercise.tests.iter().flat_map(|test| &test.cases).next();
            let remark = match first_case {
                Some(case) if !case.verdict.has_run() => case.verdict.to_string(),
                _ => String::new(),
            };
            let name = one_line(&exercise.name);
            rows.push(vec![name, points(exercise.score), say::of(outline.points), remark]);
        }
        let (left, right) = (ColumnAlignment::Left, ColumnAlignment::Right);
        text += &indented("  ", &columns(&rows, &[left, right, left, left]).join("\n"));
        let versions = submission.exercises.iter().filter_map(program_choice_note);
        text.extend(versions.map(|remark| wrapped("  ", &remark)));
        text.extend(
            submission
                .problems
                .iter()
                .map(|problem| format!("\n{}", wrapped("", &say::could_not_judge(problem)))),
        );
        let score = submission
            .score
            .map(|score| commands::archive_score(&points(Some(score)), results.course.scale));
        let _ =
            writeln!(text, "\n{}", paint(BOLD, score.unwrap_or_else(commands::archive_not_graded)));
    }
    text.extend(
        score_with_omitted_files
            .map(|it| painted_lines(ALERT, &wrapped("", &commands::needs_more(it)))),
    );
    text + &grading_differences("", &results.course.exercises)
}
