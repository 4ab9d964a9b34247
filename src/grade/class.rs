//! Grades a class: a task for each submission and exercise, and a score once all of them are in.

use std::sync::Mutex;

use super::own_files::Given;
use super::parallel::lock;
use super::piece::{Context, Subject, Task};
use super::record::ExerciseRecord;
use super::score::Scorer;
use super::{
    Cache, Event, Grader, OnEvent, Prepared, Results, SubmissionResult, schedule, snapshot,
};
use crate::input::InputError;
use crate::intake::Class;

struct Pending {
    exercises: Vec<Option<ExerciseRecord>>,
    result: Option<SubmissionResult>,
}

impl Prepared {
    pub fn outline(&self) -> super::CourseOutline {
        Scorer::new(&self.course, false).outline()
    }
}

impl Grader {
    /// Grades everyone. Each exercise's results and snapshot are stored as soon as they are known.
    pub fn grade(
        &self,
        prepared: &Prepared,
        class: &Class,
        cache: &Cache,
        on_event: OnEvent,
    ) -> Result<Results, InputError> {
        let scorer = Scorer::new(&prepared.course, class.knows_times);
        let given: Vec<Given> = prepared.course.exercises.iter().map(Given::of).collect();
        let (mut owners, mut tasks, mut pending) = (Vec::new(), Vec::new(), Vec::new());
        for (place, submission) in class.submissions.iter().enumerate() {
            for exercise in 0..submission.works.len() {
                owners.push(place);
                tasks.push(Task {
                    exercise,
                    only_test: None,
                    may_give_up: false,
                    subject: Subject::Work {
                        student: &submission.student,
                        works: &submission.works,
                        cache,
                    },
                });
            }
            pending.push(Mutex::new(Pending {
                exercises: submission.works.iter().map(|_| None).collect(),
                result: submission.works.is_empty().then(|| scorer.score(submission, Vec::new())),
            }));
        }
        let context =
            Context { builder: &self.builder(&prepared.course), prepared, keeps_builds: false };
        schedule::run(self, &context, &tasks, on_event, &|task, mut record| {
            let (submission, exercise) = (
                &class.submissions[owners[task]],
                &prepared.course.exercises[tasks[task].exercise],
            );
            let place = tasks[task].exercise;
            // A held exercise has no chosen program, and its likeliest one is kept.
            let likeliest = submission.works[place].candidates().first().filter(|it| !it.is_stray);
            if let Some(candidate) = record.candidate.as_ref().or(likeliest) {
                record.files = given[place].store_the_rest(candidate, exercise, cache.store)?;
            }
            record.snapshot = cache.store.write_snapshot(
                &submission.student,
                &exercise.name,
                &snapshot::text(exercise, &record),
            )?;
            let mut pending = lock(&pending[owners[task]]);
            pending.exercises[place] = Some(record);
            if pending.exercises.iter().all(Option::is_some) {
                let result =
                    scorer.score(submission, pending.exercises.drain(..).flatten().collect());
                on_event(Event::Finished(&result));
                pending.result = Some(result);
            }
            Ok(())
        })?;
        let submissions: Vec<_> =
            pending.iter().filter_map(|pending| lock(pending).result.take()).collect();
        Ok(Results {
            version: Results::VERSION,
            course: scorer.outline(),
            protections: self.host.protections(),
            notes: [class.notes.clone(), Vec::from_iter(scorer.note())].concat(),
            options: Vec::new(),
            shard: None,
            submissions,
        })
    }
}
