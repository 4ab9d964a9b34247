//! Finds which programs in a student's submission could be the solution to each exercise.
//!
//! Each such program is a "candidate". This module runs nothing: it only sorts the candidates by
//! their file names. `run/choice.rs` then tries them on the tests that students can see, and the
//! best one is graded. If a file looks like a solution but cannot be run, the result is a
//! [`GradeHoldReason`], and the grade waits for the instructor.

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
mod working_folder;

use std::sync::Arc;

pub use self::candidate::{CandidateProgram, ProgramLaunchMethod};
use self::expected::ExpectedSubmissionFiles;
pub use self::hold::{
    GradeHoldIfPointsLost, GradeHoldReason, UnknownLatePenaltyReason, how_less_late,
};
use self::names::FileNameMatch;
use self::search::StudentProgramSearchInputs;
use crate::course::{Course, Exercise};
use crate::languages::{File, FileDependencyGraph};
use crate::text::parent;

/// The maximum number of a student's programs that are tried for one exercise. Each one costs a
/// build and some test runs, and gives the student one more chance to pass.
pub const MAX_CANDIDATES: usize = 12;

/// The result of searching one submission for its solution to one exercise.
#[derive(Debug, Clone)]
pub enum StudentProgramSearchResult {
    Found(CandidatePrograms),
    /// No program was handed in.
    Missing,
    /// No program can be run, but some file may be the solution, so the instructor must decide.
    Held(GradeHoldReason),
}

/// The programs in a submission that could be the solution to one exercise.
#[derive(Debug, Clone)]
pub struct CandidatePrograms {
    /// The programs to try, with the most likely solution first. This list is never empty.
    pub to_try: Vec<Arc<CandidateProgram>>,
    /// The names of the programs that are not tried, because [`MAX_CANDIDATES`] was reached.
    pub names_over_limit: Vec<String>,
    /// One entry for each file that looks like a solution but that gradekit cannot run.
    pub doubts: Vec<GradeHoldIfPointsLost>,
}

impl StudentProgramSearchResult {
    pub fn candidates(&self) -> &[Arc<CandidateProgram>] {
        match self {
            Self::Found(found) => &found.to_try,
            Self::Missing | Self::Held(_) => &[],
        }
    }

    /// Whether the student has started this exercise, judging by the names of their files.
    pub fn is_started(&self) -> bool {
        match self {
            Self::Found(found) => {
                found.to_try.iter().any(|candidate| !candidate.matches_no_exercise)
            }
            Self::Missing
            | Self::Held(
                GradeHoldReason::MayBeTheWork { .. } | GradeHoldReason::NotTheLab { .. },
            ) => false,
            Self::Held(_) => true,
        }
    }

    /// Whether two copies of a submission contain the same programs for this exercise.
    pub fn has_same_programs(&self, other: &Self) -> bool {
        let programs = |work: &Self| -> Vec<_> {
            work.candidates().iter().map(|candidate| candidate.fingerprint()).collect()
        };
        std::mem::discriminant(self) == std::mem::discriminant(other)
            && programs(self) == programs(other)
    }

    /// Adds the programs from another copy of the submission, such as an archive inside it. A
    /// program that is in both copies is tried once. `mark` is called on each added program, so
    /// that the caller can record where the program came from.
    pub fn add_copy(
        &mut self,
        copy: StudentProgramSearchResult,
        mark: impl Fn(&mut CandidateProgram),
    ) {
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
                found.names_over_limit.push(candidate.name);
            }
        }
        drop_abandoned_starters(&mut found.to_try);
        found.to_try.sort_by_key(|candidate| candidate.matches_no_exercise);
        for doubt in copy.doubts {
            if !found.doubts.contains(&doubt) {
                found.doubts.push(doubt);
            }
        }
        *self = Self::Found(found);
    }

    /// Records a reason why the instructor may have to review this exercise's grade.
    pub fn add_doubt(&mut self, doubt: GradeHoldIfPointsLost) {
        match self {
            Self::Found(found) => found.doubts.push(doubt),
            Self::Missing => *self = Self::Held(doubt.hold),
            Self::Held(_) => {}
        }
    }
}

/// Removes unmodified starter code from the list, if the student also wrote a program of their own
/// for the exercise.
fn drop_abandoned_starters(candidates: &mut Vec<Arc<CandidateProgram>>) {
    if candidates.iter().any(|it| !it.is_untouched_starter && !it.matches_no_exercise) {
        candidates.retain(|candidate| !candidate.is_untouched_starter);
    }
}

/// How a submission was packaged. This decides what the names of its files and folder mean.
#[derive(Debug, Clone, Copy, Default)]
pub struct SubmissionFolderLayout<'a> {
    /// Whether the submission is a single file that is named after the student, such as `ada.py`.
    pub is_lone_file: bool,
    /// The name of the submission's top folder, if that name could be the name of an exercise.
    pub folder_name: Option<&'a str>,
}

/// Searches submissions for the programs that could solve each exercise of a course.
pub struct CandidateProgramFinder<'a> {
    /// The exercises being graded, followed by the course's other exercises.
    exercises: Vec<ExpectedSubmissionFiles<'a>>,
    /// How many entries at the start of `exercises` are being graded.
    graded: usize,
}

impl<'a> CandidateProgramFinder<'a> {
    pub fn new(course: &'a Course) -> Self {
        let exercises = course.exercises.iter().chain(&course.ungraded_exercises);
        Self {
            exercises: exercises.map(ExpectedSubmissionFiles::new).collect(),
            graded: course.exercises.len(),
        }
    }

    /// Searches a submission's files, and returns one result for each exercise being graded.
    pub fn resolve(
        &self,
        files: &[File],
        packaging: SubmissionFolderLayout,
    ) -> Vec<StudentProgramSearchResult> {
        let graph = FileDependencyGraph::new(files);
        let mut works = Vec::new();
        for index in 0..self.graded {
            let mut name_matches = names::name_matches(&graph, &self.exercises, index, packaging);
            // If only one exercise is graded, and no file is named after another exercise, assume
            // that every file belongs to the graded one.
            let is_only_exercise =
                self.graded == 1 && !name_matches.contains(&FileNameMatch::OtherExercise);
            if is_only_exercise {
                name_matches.iter_mut().for_each(FileNameMatch::assign_to_this_exercise);
            }
            let requirements = &self.exercises[index];
            let search = StudentProgramSearchInputs {
                graph: &graph,
                requirements,
                name_matches,
                is_only_exercise,
                packaging,
            };
            works.push(search.run());
        }
        works
    }

    /// Whether any of the files is named after an exercise that is not being graded in this run.
    pub fn has_other_work(&self, files: &[File]) -> bool {
        let graph = FileDependencyGraph::new(files);
        (self.graded..self.exercises.len()).any(|index| {
            let name_matches = names::name_matches(
                &graph,
                &self.exercises,
                index,
                SubmissionFolderLayout::default(),
            );
            name_matches.iter().any(|name_match| name_match.is_for_this_exercise())
        })
    }
}

/// Finds the program among files that the instructor wrote, such as a reference solution or a
/// checker. If the files contain several programs, returns the most likely one.
pub fn course_program(
    files: &[File],
    is_lone_file: bool,
    exercise: &Exercise,
) -> Result<Arc<CandidateProgram>, GradeHoldReason> {
    let exercises = vec![ExpectedSubmissionFiles::new(exercise)];
    let packaging = SubmissionFolderLayout { is_lone_file, folder_name: None };
    match (CandidateProgramFinder { exercises, graded: 1 }).resolve(files, packaging).remove(0) {
        StudentProgramSearchResult::Found(mut found) => Ok(found.to_try.remove(0)),
        StudentProgramSearchResult::Held(hold) => Err(hold),
        StudentProgramSearchResult::Missing => Err(GradeHoldReason::NoProgram),
    }
}
