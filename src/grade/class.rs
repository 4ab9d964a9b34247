//! Runs every submission of a class on every exercise, and collects the data needed for scoring.
//! Work that a team shares is run only once.

use std::collections::HashMap;
use std::sync::Mutex;

use crate::input::InputError;
use crate::intake::{ClassSubmissions, Submission, class_order};
use crate::results::{GradingResults, SubmissionResult};
use crate::run::own_files::HandoutFileHashes;
use crate::run::parallel::lock;
use crate::run::record::UnscoredExerciseResult;
use crate::run::{
    CaseResultCache, CourseReadyForGrading, Grader, GradingEvent, ProgressCallback, schedule,
    snapshot,
};
use crate::run::{GradingContext, GradingTask, ProgramToGrade};
use crate::score::{SubmissionResultBuilder, outline_of, weights_of};

/// A submission that is still being graded. Once all its exercises have run, `results` gets an
/// entry for each student who shares the submission.
struct SubmissionBeingGraded {
    exercises: Vec<Option<UnscoredExerciseResult>>,
    results: Vec<SubmissionResult>,
}

impl Grader {
    /// Runs the class's programs and returns their results, without scores. Each program's output
    /// snapshot is saved as soon as its exercise finishes.
    pub fn collect_evidence(
        &self,
        prepared: &CourseReadyForGrading,
        class: &ClassSubmissions,
        cache: &CaseResultCache,
        on_event: ProgressCallback,
    ) -> Result<GradingResults, InputError> {
        let collector = SubmissionResultBuilder::new(&prepared.course, class.knows_times);
        let handed_out: Vec<HandoutFileHashes> =
            prepared.course.exercises.iter().map(HandoutFileHashes::of).collect();
        let (mut team_of_task, mut tasks, mut pending) = (Vec::new(), Vec::new(), Vec::new());
        let teams = teams_of(class);
        for (team_index, team) in teams.iter().enumerate() {
            let submission = team[0];
            for exercise in 0..submission.works.len() {
                team_of_task.push(team_index);
                tasks.push(GradingTask {
                    exercise,
                    only_test: None,
                    may_give_up: false,
                    subject: ProgramToGrade::Work {
                        student: &submission.student,
                        works: &submission.works,
                        cache,
                    },
                });
            }
            let missing = team.iter().filter(|member| member.works.is_empty());
            pending.push(Mutex::new(SubmissionBeingGraded {
                exercises: submission.works.iter().map(|_| None).collect(),
                results: missing.map(|member| collector.collect(member, Vec::new())).collect(),
            }));
        }
        let context = GradingContext {
            builder: &self.builder(&prepared.course),
            prepared,
            keeps_builds: false,
        };
        schedule::run(self, &context, &tasks, on_event, &|task, mut record| {
            let (team, exercise_index) = (&teams[team_of_task[task]], tasks[task].exercise);
            let (submission, exercise) = (team[0], &prepared.course.exercises[exercise_index]);
            // If no program could be chosen for the exercise, save the sources of the likeliest
            // one.
            let likeliest = submission.works[exercise_index]
                .candidates()
                .first()
                .filter(|it| !it.matches_no_exercise);
            if let Some(candidate) = record.candidate.as_ref().or(likeliest) {
                record.files = handed_out[exercise_index].store_student_sources(
                    candidate,
                    exercise,
                    cache.store,
                )?;
            }
            let text = snapshot::text(exercise, &record);
            for member in team {
                record.snapshot =
                    cache.store.write_snapshot(&member.student, &exercise.name, &text)?;
            }
            let mut pending = lock(&pending[team_of_task[task]]);
            pending.exercises[exercise_index] = Some(record);
            if pending.exercises.iter().all(Option::is_some) {
                let records: Vec<UnscoredExerciseResult> =
                    pending.exercises.drain(..).flatten().collect();
                for (member, records) in team.iter().zip(std::iter::repeat_n(records, team.len())) {
                    pending.results.push(collector.collect(member, records));
                    on_event(GradingEvent::Finished { student: &member.student });
                }
            }
            Ok(())
        })?;
        let mut submissions: Vec<SubmissionResult> =
            pending.iter().flat_map(|pending| std::mem::take(&mut lock(pending).results)).collect();
        submissions.sort_by(|a, b| class_order(&a.student, &b.student));
        Ok(GradingResults {
            version: GradingResults::VERSION,
            course: outline_of(&prepared.course),
            weights: weights_of(&prepared.course),
            decided_but_absent: Vec::new(),
            protections: self.host.protections(),
            notes: [class.notes.clone(), Vec::from_iter(collector.note())].concat(),
            options: Vec::new(),
            shard: None,
            submissions,
        })
    }
}

/// Groups the students who share one submission. The first in each group is the one whose files are
/// run.
fn teams_of(class: &ClassSubmissions) -> Vec<Vec<&Submission>> {
    let mut teams: Vec<Vec<&Submission>> = Vec::new();
    let mut team_indexes = HashMap::new();
    for submission in &class.submissions {
        let first = submission.shares_work_with.as_ref().unwrap_or(&submission.student);
        let team_index = *team_indexes.entry(first).or_insert(teams.len());
        if team_index == teams.len() {
            teams.push(Vec::new());
        }
        teams[team_index].push(submission);
    }
    teams
}
