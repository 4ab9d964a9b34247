//! Turns a submission into the programs that it may mean for each exercise, or into a [`GradeHoldReason`].
//!
//! Nothing runs here. Names only put the candidates in order: `run/choice.rs` tries them on the
//! open cases, and the best one is graded.

mod called;
mod candidate;
mod expected;
mod hold;
mod lab;
mod names;
mod search;
mod standalone;
#[cfg(test)]
mod tests;
mod untried;

use std::sync::Arc;

pub use self::candidate::{CandidateProgram, ProgramStart};
use self::expected::ExerciseRequirements;
pub use self::hold::{GradeDoubt, GradeHoldReason, UnknownLateness, how_less_late};
use self::names::FileNameMatch;
use self::search::CandidateSearch;
use crate::course::{Course, Exercise};
use crate::languages::{File, FileGraph};
use crate::text::parent;

/// Each candidate costs a build and some runs, and gives the student one more try.
pub const MAX_CANDIDATES: usize = 12;

/// What a submission has for one exercise.
#[derive(Debug, Clone)]
pub enum ExerciseWork {
    Found(CandidatePrograms),
    /// No program was handed in.
    Missing,
    /// There is nothing to try, but something that may be the work.
    Held(GradeHoldReason),
}

#[derive(Debug, Clone)]
pub struct CandidatePrograms {
    /// The likeliest comes first. It is never empty.
    pub to_try: Vec<Arc<CandidateProgram>>,
    /// The names of those past [`MAX_CANDIDATES`].
    pub too_many: Vec<String>,
    /// Files that look like the work, and that cannot be tried.
    pub doubts: Vec<GradeDoubt>,
}

impl ExerciseWork {
    pub fn candidates(&self) -> &[Arc<CandidateProgram>] {
        match self {
            Self::Found(found) => &found.to_try,
            Self::Missing | Self::Held(_) => &[],
        }
    }

    /// Whether the names show that something in the submission is meant for this exercise.
    pub fn is_started(&self) -> bool {
        match self {
            Self::Found(found) => found.to_try.iter().any(|candidate| !candidate.is_stray),
            Self::Missing
            | Self::Held(
                GradeHoldReason::MayBeTheWork { .. } | GradeHoldReason::NotTheLab { .. },
            ) => false,
            Self::Held(_) => true,
        }
    }

    /// Whether another copy of the submission has just these programs.
    pub fn has_same_programs(&self, other: &Self) -> bool {
        let programs = |work: &Self| -> Vec<_> {
            work.candidates().iter().map(|candidate| candidate.fingerprint()).collect()
        };
        std::mem::discriminant(self) == std::mem::discriminant(other)
            && programs(self) == programs(other)
    }

    /// Adds the programs of another copy of the submission, such as an archive inside it. `mark`
    /// says where each one is from. A program that is in both copies is tried once.
    pub fn add_copy(&mut self, copy: ExerciseWork, mark: impl Fn(&mut CandidateProgram)) {
        let Self::Found(copy) = copy else {
            if matches!(self, Self::Missing) {
                *self = copy;
            }
            return;
        };
        let mut found = match std::mem::replace(self, Self::Missing) {
            Self::Found(found) => found,
            Self::Missing | Self::Held(_) => {
                CandidatePrograms { to_try: Vec::new(), ..copy.clone() }
            }
        };
        let known: Vec<_> = found.to_try.iter().map(|candidate| candidate.fingerprint()).collect();
        for candidate in copy.to_try.iter().filter(|it| !known.contains(&it.fingerprint())) {
            let mut candidate = CandidateProgram::clone(candidate);
            mark(&mut candidate);
            if found.to_try.len() < MAX_CANDIDATES {
                found.to_try.push(Arc::new(candidate));
            } else {
                found.too_many.push(candidate.name);
            }
        }
        drop_abandoned_starters(&mut found.to_try);
        found.to_try.sort_by_key(|candidate| candidate.is_stray);
        for doubt in copy.doubts {
            if !found.doubts.contains(&doubt) {
                found.doubts.push(doubt);
            }
        }
        *self = Self::Found(found);
    }

    pub fn add_doubt(&mut self, doubt: GradeDoubt) {
        match self {
            Self::Found(found) => found.doubts.push(doubt),
            Self::Missing => *self = Self::Held(doubt.hold),
            Self::Held(_) => {}
        }
    }
}

/// An untouched starter is no rival to a program that the student wrote for the same exercise.
fn drop_abandoned_starters(candidates: &mut Vec<Arc<CandidateProgram>>) {
    if candidates.iter().any(|it| !it.is_untouched_starter && !it.is_stray) {
        candidates.retain(|candidate| !candidate.is_untouched_starter);
    }
}

/// How a submission was handed in, where that tells something about its files' names.
#[derive(Debug, Clone, Copy, Default)]
pub struct SubmissionPackaging<'a> {
    /// It is one file, whose name is the student's id.
    pub is_lone_file: bool,
    /// The name of its own folder, where that may be an exercise's.
    pub folder_name: Option<&'a str>,
}

pub struct CandidateFinder<'a> {
    /// The exercises that are graded, and then those that are set aside.
    exercises: Vec<ExerciseRequirements<'a>>,
    graded: usize,
}

impl<'a> CandidateFinder<'a> {
    pub fn new(course: &'a Course) -> Self {
        let exercises = course.exercises.iter().chain(&course.set_aside);
        Self {
            exercises: exercises.map(ExerciseRequirements::new).collect(),
            graded: course.exercises.len(),
        }
    }

    /// The work for each exercise that is graded.
    pub fn resolve(&self, files: &[File], wrapping: SubmissionPackaging) -> Vec<ExerciseWork> {
        let graph = FileGraph::new(files);
        let mut works = Vec::new();
        for place in 0..self.graded {
            let mut namings = names::namings(&graph, &self.exercises, place, wrapping);
            // With one exercise to grade, and no sign of another, all of it is for that one.
            let is_only_exercise =
                self.graded == 1 && !namings.contains(&FileNameMatch::OtherExercise);
            if is_only_exercise {
                namings.iter_mut().for_each(FileNameMatch::claim);
            }
            let expectations = &self.exercises[place];
            let search = CandidateSearch {
                graph: &graph,
                expectations,
                namings,
                is_only_exercise,
                wrapping,
            };
            works.push(search.work());
        }
        works
    }

    /// Whether any of the files is named after an exercise that is set aside.
    pub fn has_other_work(&self, files: &[File]) -> bool {
        let graph = FileGraph::new(files);
        (self.graded..self.exercises.len()).any(|place| {
            let namings =
                names::namings(&graph, &self.exercises, place, SubmissionPackaging::default());
            namings.iter().any(|naming| naming.is_for_this_exercise())
        })
    }
}

/// The likeliest program among the files of a reference, starter, mistake, checker or generator.
pub fn course_program(
    files: &[File],
    is_lone_file: bool,
    exercise: &Exercise,
) -> Result<Arc<CandidateProgram>, GradeHoldReason> {
    let exercises = vec![ExerciseRequirements::new(exercise)];
    let wrapping = SubmissionPackaging { is_lone_file, folder_name: None };
    match (CandidateFinder { exercises, graded: 1 }).resolve(files, wrapping).remove(0) {
        ExerciseWork::Found(mut found) => Ok(found.to_try.remove(0)),
        ExerciseWork::Held(hold) => Err(hold),
        ExerciseWork::Missing => Err(GradeHoldReason::NoProgram),
    }
}
