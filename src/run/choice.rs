//! Selects which program to grade when a submission has several candidates, such as `sort.py` and
//! `sort_v2.py`. The one that scores best on the visible (not hidden) tests is selected.
//!
//! To save time, only the candidate with the highest score still possible runs its next test case.
//! The first to finish all cases while in the lead is selected. The result is the same as if every
//! candidate had run every visible case.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::Arc;

use super::cache::CaseResultsByTestHash;
use super::case::WorkerSandboxes;
use super::doubts;
use super::exercise_run::GradingContext;
use super::program_run::{ProgramTestingProgress, TestAndCaseIndexes};
use super::record::{UnscoredExerciseResult, VisibleTestsScore};
use crate::judge::Verdict;
use crate::resolve::{
    CandidateProgram, CandidatePrograms, GradeHoldIfPointsLost, GradeHoldReason,
    StudentProgramSearchResult,
};
use crate::sandbox::GradingMachineError;

/// The number of test cases to run for a quick check of whether a program solves a given exercise.
const QUICK_CHECK_CASES: usize = 3;

/// One of the student's programs that might be selected for grading, with its test results so far.
struct CandidateProgramEvaluation<'a> {
    candidate: &'a Arc<CandidateProgram>,
    /// The program's results so far, or the error that prevented testing it. It is `None` until the
    /// program is first tried.
    run: Option<Result<ProgramTestingProgress<'a>, GradingMachineError>>,
    visible_cases_left: VecDeque<TestAndCaseIndexes>,
    /// The score that the program gets if it passes all its remaining visible test cases.
    best_possible_score: VisibleTestsScore,
    /// Whether the program was found not to be a solution to this exercise.
    is_ruled_out: bool,
}

/// Selects which of a student's programs to grade for one exercise.
pub struct CandidateProgramSelector<'a> {
    context: &'a GradingContext<'a>,
    /// The files that the student submitted for each exercise, in the course's order.
    works: &'a [StudentProgramSearchResult],
    exercise_index: usize,
    cached: CaseResultsByTestHash,
    trials: Vec<CandidateProgramEvaluation<'a>>,
    winner: Option<usize>,
    /// Reasons for the instructor to review the score, found while comparing the student's
    /// programs.
    doubts: Vec<GradeHoldIfPointsLost>,
    /// The results of finished runs, which will be written to the cache.
    entries: CaseResultsByTestHash,
    has_new_entries: bool,
}

impl<'a> CandidateProgramEvaluation<'a> {
    fn run(&self) -> Option<&ProgramTestingProgress<'a>> {
        self.run.as_ref()?.as_ref().ok()
    }

    fn update_best_possible_score(&mut self) {
        self.best_possible_score = match self.run() {
            Some(run) => run.record().best_visible_score(run.exercise),
            None => VisibleTestsScore::default(),
        };
    }

    fn keep_only_first_cases(&mut self, count: usize) {
        let Some(Ok(run)) = &self.run else { return };
        let visible = run.exercise.tests.iter().enumerate().filter(|(_, test)| !test.hidden);
        let mut cases = visible.flat_map(|(t, test)| (0..test.cases.len()).map(move |c| (t, c)));
        if let Some(end) = cases.nth(count) {
            self.visible_cases_left.retain(|case| *case < end);
        }
    }

    fn passed_among_first(&self, count: usize) -> usize {
        let Some(run) = self.run() else { return 0 };
        let record = run.record();
        let visible = record.cases(run.exercise).filter(|(test, ..)| !test.hidden).take(count);
        visible.filter(|(.., case)| case.verdict == Verdict::Pass).count()
    }

    /// Runs the program's visible test cases until one fails or none is left.
    fn advance(&mut self, sandboxes: &mut WorkerSandboxes) {
        let Some(Ok(run)) = &mut self.run else { return };
        if let Err(fault) = run.build(sandboxes) {
            self.run = Some(Err(fault));
            self.visible_cases_left.clear();
            return self.update_best_possible_score();
        }
        while let Some((test, case)) = self.visible_cases_left.pop_front() {
            run.judge((test, case), sandboxes);
            if run.record().tests[test][case].verdict != Verdict::Pass {
                break;
            }
        }
        run.rerun_if_forking_mattered(sandboxes);
        self.update_best_possible_score();
    }
}

impl<'a> CandidateProgramSelector<'a> {
    pub fn new(
        context: &'a GradingContext,
        works: &'a [StudentProgramSearchResult],
        exercise_index: usize,
        cached: CaseResultsByTestHash,
    ) -> Self {
        let perfect =
            VisibleTestsScore::perfect(&context.prepared.course.exercises[exercise_index]);
        let trial = |candidate| CandidateProgramEvaluation {
            candidate,
            run: None,
            visible_cases_left: VecDeque::new(),
            best_possible_score: perfect.clone(),
            is_ruled_out: false,
        };
        Self {
            context,
            works,
            exercise_index,
            cached,
            trials: works[exercise_index].candidates().iter().map(trial).collect(),
            winner: None,
            doubts: Vec::new(),
            entries: CaseResultsByTestHash::new(),
            has_new_entries: false,
        }
    }

    /// Selects the program to grade, and returns its results so far. Returns `None` if the student
    /// submitted nothing for the exercise.
    pub fn choose(
        &mut self,
        sandboxes: &mut WorkerSandboxes,
    ) -> Result<Option<ProgramTestingProgress<'a>>, GradeHoldReason> {
        if let StudentProgramSearchResult::Held(hold) = &self.works[self.exercise_index] {
            return Err(hold.clone());
        }
        self.winner = match &self.trials[..] {
            [only] if !only.candidate.matches_no_exercise => Some(0),
            _ => self.find_best(sandboxes)?,
        };
        let Some(winner) = self.winner else { return Ok(None) };
        self.start(winner);
        Ok(self.trials[winner].run.take().transpose()?)
    }

    /// Returns the program that was selected for grading.
    pub fn candidate(&self) -> Option<&'a Arc<CandidateProgram>> {
        self.winner.map(|winner| self.trials[winner].candidate)
    }

    /// Runs test cases until the best program is known, and returns that program's index.
    fn find_best(
        &mut self,
        sandboxes: &mut WorkerSandboxes,
    ) -> Result<Option<usize>, GradeHoldReason> {
        while let Some(leader) = self.leader() {
            if self.trials[leader].run.is_none() {
                self.start(leader);
            } else if !self.trials[leader].visible_cases_left.is_empty() {
                self.trials[leader].advance(sandboxes);
            } else if self.trials[leader].candidate.matches_no_exercise
                && !self.solves_this_exercise(leader, sandboxes)?
            {
                self.trials[leader].is_ruled_out = true;
            } else {
                self.check_choice_is_justified(leader)?;
                return Ok(Some(leader));
            }
        }
        Ok(None)
    }

    /// Returns the index of the program with the highest score still possible. A tie goes to the
    /// earlier program in the list, which is sorted by how well each file name fits the exercise.
    fn leader(&self) -> Option<usize> {
        let running = self.trials.iter().enumerate().filter(|(_, it)| !it.is_ruled_out);
        running.min_by_key(|(_, trial)| Reverse(&trial.best_possible_score)).map(|(index, _)| index)
    }

    fn start(&mut self, index: usize) {
        if self.trials[index].run.is_none() {
            self.trials[index] = self.new_trial(self.trials[index].candidate, self.exercise_index);
        }
    }

    fn new_trial(
        &self,
        candidate: &'a Arc<CandidateProgram>,
        exercise_index: usize,
    ) -> CandidateProgramEvaluation<'a> {
        let exercise = &self.context.prepared.course.exercises[exercise_index];
        let plan = self.context.builder.plan(candidate, exercise);
        let run = plan.and_then(|plan| {
            ProgramTestingProgress::new(self.context, exercise_index, plan, &self.cached)
        });
        let left = run.iter().flat_map(ProgramTestingProgress::cases_left);
        let mut trial = CandidateProgramEvaluation {
            candidate,
            visible_cases_left: left.filter(|(test, _)| !exercise.tests[*test].hidden).collect(),
            run: Some(run),
            best_possible_score: VisibleTestsScore::default(),
            is_ruled_out: false,
        };
        trial.update_best_possible_score();
        trial
    }

    /// Fails if there is no basis for choosing between the student's programs: the exercise has no
    /// visible test case, and the file names do not clearly favour one program.
    fn check_choice_is_justified(&self, winner: usize) -> Result<(), GradeHoldReason> {
        let has_visible_cases = self.visible_case_count(self.exercise_index) > 0;
        let rivals: Vec<usize> = self.close_rivals(winner).collect();
        if has_visible_cases || rivals.is_empty() {
            return Ok(());
        }
        Err(GradeHoldReason::NoEvidence { files: self.names([winner].into_iter().chain(rivals)) })
    }

    /// Returns the indexes of the programs whose file names make them as likely to be the final
    /// version as the selected program.
    fn close_rivals(&self, winner: usize) -> impl Iterator<Item = usize> {
        let first = self.trials[winner].candidate;
        (winner + 1..self.trials.len()).filter(move |index| {
            let rival = self.trials[*index].candidate;
            !rival.matches_no_exercise && (rival.may_be_newer || rival.rank == first.rank)
        })
    }

    fn names(&self, indexes: impl Iterator<Item = usize>) -> Vec<String> {
        indexes.map(|index| self.trials[index].candidate.name.clone()).collect()
    }

    fn visible_case_count(&self, exercise_index: usize) -> usize {
        VisibleTestsScore::perfect(&self.context.prepared.course.exercises[exercise_index]).passed
    }

    /// Returns whether a program whose name matches no exercise is a solution to this exercise. It
    /// counts as one if it passes at least half of the visible test cases, or if it does no better
    /// on any other exercise.
    fn solves_this_exercise(
        &mut self,
        index: usize,
        sandboxes: &mut WorkerSandboxes,
    ) -> Result<bool, GradeHoldReason> {
        let exercises = &self.context.prepared.course.exercises;
        let (file, exercise) =
            (&self.trials[index].candidate.name, &exercises[self.exercise_index].name);
        let (passed, cases) = (
            self.trials[index].best_possible_score.passed,
            self.visible_case_count(self.exercise_index),
        );
        if passed > 0 && passed * 2 >= cases {
            return Ok(true);
        }
        let mut tied_exercise = None;
        let here = self.exercise_index;
        for (other, work) in self.works.iter().enumerate().filter(|(it, _)| *it != here) {
            let Some(same) = work.candidates().iter().find(|it| it.name == *file) else { continue };
            let mut other_trial = self.new_trial(same, other);
            // If the program passes nothing in this exercise, a few test cases of the other
            // exercise are enough to decide.
            let case_limit = if passed == 0 { QUICK_CHECK_CASES } else { usize::MAX };
            other_trial.keep_only_first_cases(case_limit);
            while !other_trial.visible_cases_left.is_empty() {
                other_trial.advance(sandboxes);
            }
            self.keep_entries(other_trial.run());
            let passed_in_other = other_trial.passed_among_first(case_limit);
            match (passed_in_other * cases).cmp(&(passed * self.visible_case_count(other))) {
                _ if passed_in_other == 0 => {}
                std::cmp::Ordering::Less => {}
                std::cmp::Ordering::Equal if passed > 0 => {
                    tied_exercise = Some(exercises[other].name.clone())
                }
                _ => return Ok(false),
            }
        }
        let (file, exercise) = (file.clone(), exercise.clone());
        match tied_exercise {
            Some(other) => Err(GradeHoldReason::WhichExercise { file, exercise, other }),
            None if cases == 0 => Err(GradeHoldReason::NoOpenCase { file, exercise }),
            None => Ok(true),
        }
    }

    /// Flags the score for review if another of the student's programs ties on the visible tests,
    /// has an equally likely file name, and scores higher with the hidden tests. The instructor
    /// must then choose, because hidden tests are never used to select a program.
    pub fn check_ties(
        &mut self,
        selected: &UnscoredExerciseResult,
        sandboxes: &mut WorkerSandboxes,
    ) {
        let exercise = &self.context.prepared.course.exercises[self.exercise_index];
        let Some(winner) = self.winner else { return };
        let fails_hidden =
            |(test, _, case): (&crate::course::Test, _, &super::UnscoredCaseResult)| {
                test.hidden && !matches!(case.verdict, Verdict::Pass | Verdict::Missing)
            };
        if !selected.cases(exercise).any(fails_hidden) {
            return;
        }
        let rivals: Vec<usize> = match self.visible_case_count(self.exercise_index) {
            0 => (winner + 1..self.trials.len()).collect(),
            _ => self.close_rivals(winner).collect(),
        };
        let to_match = selected.best_visible_score(exercise);
        for index in rivals {
            self.start(index);
            let rival = &mut self.trials[index];
            while rival.best_possible_score == to_match && !rival.visible_cases_left.is_empty() {
                rival.advance(sandboxes);
            }
            let Some(Ok(run)) =
                rival.run.as_mut().filter(|_| rival.best_possible_score == to_match)
            else {
                continue;
            };
            for (test, case) in run.cases_left() {
                match run.build(sandboxes) {
                    Ok(_) => run.judge((test, case), sandboxes),
                    Err(fault) => run.record().tests[test][case] = fault.into(),
                }
            }
            run.rerun_if_forking_mattered(sandboxes);
            let share = run.record().share(exercise);
            if share.is_none() || share > selected.share(exercise) {
                let files = self.names([winner, index].into_iter());
                self.doubts.push(GradeHoldReason::NoEvidence { files }.into());
            }
        }
    }

    fn keep_entries(&mut self, run: Option<&ProgramTestingProgress>) {
        self.has_new_entries |= run.is_some_and(ProgramTestingProgress::has_run_anything);
        self.entries.extend(run.map(ProgramTestingProgress::cache_entries).unwrap_or_default());
    }

    /// Returns the results of all the programs that were tried, to be cached. Returns `None` if
    /// nothing new was run.
    pub fn new_entries(
        &mut self,
        selected: Option<&ProgramTestingProgress>,
    ) -> Option<CaseResultsByTestHash> {
        let trials = std::mem::take(&mut self.trials);
        for run in trials.iter().map(CandidateProgramEvaluation::run).chain([selected]) {
            self.keep_entries(run);
        }
        self.trials = trials;
        self.has_new_entries.then(|| std::mem::take(&mut self.entries))
    }

    /// Completes `record` with the selected program, the names of the other programs, and every
    /// reason for the instructor to review the score.
    pub fn complete_record(&mut self, record: &mut UnscoredExerciseResult) {
        let exercise = &self.context.prepared.course.exercises[self.exercise_index];
        let StudentProgramSearchResult::Found(CandidatePrograms {
            names_over_limit, doubts, ..
        }) = &self.works[self.exercise_index]
        else {
            return;
        };
        if let Some(candidate) = self.candidate() {
            let holds = doubts::of_program(exercise, candidate, record);
            record.doubts.extend(holds.into_iter().map(GradeHoldIfPointsLost::from));
            record.candidate = Some(Arc::clone(candidate));
        }
        for (_, rival) in self.trials.iter().enumerate().filter(|(it, _)| Some(*it) != self.winner)
        {
            let candidate = rival.candidate;
            let holds = match &rival.run {
                Some(Ok(run)) => doubts::of_unselected_program(exercise, candidate, &run.record()),
                Some(Err(GradingMachineError(cause))) => {
                    vec![GradeHoldReason::NotTried {
                        file: candidate.name.clone(),
                        cause: cause.clone(),
                    }]
                }
                None => Vec::new(),
            };
            let is_weak = !candidate.is_named_as_the_work || candidate.rank.is_earlier_version;
            record
                .doubts
                .extend(holds.into_iter().map(|hold| GradeHoldIfPointsLost { hold, is_weak }));
            if !candidate.matches_no_exercise {
                record.others.push(candidate.name.clone());
            }
        }
        record.others.extend(names_over_limit.iter().cloned());
        record.doubts.extend(doubts.iter().cloned().chain(self.doubts.drain(..)));
        if !names_over_limit.is_empty() {
            let files = names_over_limit.iter().take(3).cloned().collect();
            record.doubts.push(GradeHoldReason::TooManyCandidates { files }.into());
        }
    }
}
