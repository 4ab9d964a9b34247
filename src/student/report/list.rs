//! Formats the output of `gradekit list`: the exercises, the student's progress and the deadlines.

use crate::report::terminal::{BOLD, ColumnAlignment, DIM, GOOD, MIXED, columns, paint};
use crate::sentences::commands;
use crate::student::ExerciseProgressList;
use crate::text::one_line;

pub fn list_report(listing: &ExerciseProgressList) -> String {
    let has_deadlines =
        listing.exercises.iter().any(|it| !it.upcoming.is_empty() || it.passed.is_some());
    let header = [commands::exercise(), commands::points(), commands::progress()]
        .into_iter()
        .chain(has_deadlines.then(commands::next_deadline));
    let mut rows = vec![header.map(|cell| paint(BOLD, cell)).collect()];
    for exercise in &listing.exercises {
        let progress = match (exercise.is_started, exercise.last_score) {
            (false, _) => paint(DIM, commands::not_started()),
            (true, None) => commands::not_checked(),
            (true, Some(score)) => paint(
                if score >= exercise.points { GOOD } else { MIXED },
                commands::last_check(score),
            ),
        };
        let upcoming = exercise.upcoming.iter().map(|(date, group)| {
            one_line(&format!("{date} {}", group.as_deref().unwrap_or_default()))
        });
        let mut deadlines =
            upcoming.chain(exercise.passed.as_deref().map(commands::deadline_passed));
        rows.push(vec![
            one_line(&exercise.name),
            format!("{:.2}", exercise.points),
            progress,
            deadlines.next().unwrap_or_default(),
        ]);
        rows.extend(
            deadlines.map(|later| vec![String::new(), String::new(), String::new(), later]),
        );
    }
    let table = columns(
        &rows,
        &[
            ColumnAlignment::Left,
            ColumnAlignment::Right,
            ColumnAlignment::Left,
            ColumnAlignment::Left,
        ],
    )
    .join("\n");
    let zone = listing.timezone.as_deref().filter(|_| has_deadlines).map(commands::in_zone);
    let next = listing
        .exercises
        .iter()
        .find(|it| !it.is_started)
        .map(|it| commands::how_to_start(&one_line(&it.name)));
    let remarks: String =
        zone.into_iter().chain(next).map(|remark| format!("\n{remark}")).collect();
    format!(
        "{}\n\n{table}\n{remarks}{}",
        paint(BOLD, one_line(&listing.title)),
        if remarks.is_empty() { "" } else { "\n" }
    )
}
