//! What `pack` shows: the archive, and its score.

use std::fmt::Write;

use super::{changed_protected, what_grading_adds};
use crate::judge::Verdict;
use crate::report::terminal::{Align, BOLD, columns, indented, paint, points, wrapped};
use crate::sentences::{commands, report as say};
use crate::student::Packed;
use crate::text::one_line;

pub fn pack_report(packed: &Packed) -> String {
    let (path, files, bytes, results) = match packed {
        Packed::Done { path, files, bytes, results } => (path, files, bytes, results),
        Packed::ChangedProtected(files) => {
            return format!(
                "{}{}\n",
                changed_protected(files).trim_start(),
                commands::not_packed()
            );
        }
    };
    let mut text = commands::packed(&path.to_string_lossy(), *files, bytes.div_ceil(1024)) + "\n\n";
    for submission in &results.submissions {
        let rows = submission.exercises.iter().zip(&results.course.exercises).map(
            |(exercise, outline)| {
                let first = exercise
                    .tests
                    .iter()
                    .flat_map(|test| &test.cases)
                    .next()
                    .map(|case| case.verdict);
                let remark = first
                    .filter(|verdict| *verdict >= Verdict::BuildFailed)
                    .map(|verdict| verdict.to_string());
                vec![
                    one_line(&exercise.name),
                    points(exercise.score),
                    say::of(outline.points),
                    remark.unwrap_or_default(),
                ]
            },
        );
        text += &indented(
            "  ",
            &columns(
                &rows.collect::<Vec<_>>(),
                &[Align::Left, Align::Right, Align::Left, Align::Left],
            )
            .join("\n"),
        );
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
    text + &what_grading_adds("", &results.course.exercises)
}
