//! Chooses among a submission's candidates by how they do on the open cases.
//!
//! It is a race. The candidate that can still earn the most runs its next case, and the first to
//! finish wins. So a rival runs only once the leader has failed a case, and only until it is beaten.
//! The result is the same as if all had run every open case.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::Arc;

use super::cache::CachedCaseRecords;
use super::case::WorkerSandboxes;
use super::doubts;
use super::exercise_run::GradingContext;
use super::program_run::{CaseIndex, ProgramRun};
use super::record::{ExerciseRecord, OpenTestsScore};
use crate::judge::Verdict;
use crate::resolve::{
    CandidateProgram, CandidatePrograms, ExerciseWork, GradeDoubt, GradeHoldReason,
};
use crate::sandbox::GraderFault;

/// How many cases show whether a program is meant for an exercise at all.
const QUICK_LOOK: usize = 3;

/// A candidate in the race.
struct CandidateTrial<'a> {
    candidate: &'a Arc<CandidateProgram>,
    /// `None` until it has led. A candidate that cannot be tried has a fault here.
    run: Option<Result<ProgramRun<'a>, GraderFault>>,
    open_cases_left: VecDeque<CaseIndex>,
    /// What it gets if it passes all of those.
    at_best: OpenTestsScore,
    /// It is for another exercise, or for none.
    is_ruled_out: bool,
}

pub struct CandidateSelector<'a> {
    context: &'a GradingContext<'a>,
    /// The submission's work for each exercise.
    works: &'a [ExerciseWork],
    place: usize,
    stored: CachedCaseRecords,
    runners: Vec<CandidateTrial<'a>>,
    winner: Option<usize>,
    /// What was found out in the race.
    doubts: Vec<GradeDoubt>,
    /// The results of the runs that are over.
    entries: CachedCaseRecords,
    has_new_entries: bool,
}

impl<'a> CandidateTrial<'a> {
    fn run(&self) -> Option<&ProgramRun<'a>> {
        self.run.as_ref()?.as_ref().ok()
    }

    fn update(&mut self) {
        self.at_best = match self.run() {
            Some(run) => run.record().open_result(run.exercise),
            None => OpenTestsScore::default(),
        };
    }

    fn keep_only_first_cases(&mut self, count: usize) {
        let Some(Ok(run)) = &self.run else { return };
        let open = run.exercise.tests.iter().enumerate().filter(|(_, test)| !test.hidden);
        let mut places = open.flat_map(|(t, test)| (0..test.cases.len()).map(move |c| (t, c)));
        if let Some(end) = places.nth(count) {
            self.open_cases_left.retain(|place| *place < end);
        }
    }

    fn passed_among_first(&self, count: usize) -> usize {
        let Some(run) = self.run() else { return 0 };
        let record = run.record();
        let open = record.cases(run.exercise).filter(|(test, ..)| !test.hidden).take(count);
        open.filter(|(.., case)| case.verdict == Verdict::Pass).count()
    }

    /// Runs open cases until one fails or none is left.
    fn advance(&mut self, sandboxes: &mut WorkerSandboxes) {
        let Some(Ok(run)) = &mut self.run else { return };
        if let Err(fault) = run.build(sandboxes) {
            self.run = Some(Err(fault));
            self.open_cases_left.clear();
            return self.update();
        }
        while let Some((test, case)) = self.open_cases_left.pop_front() {
            run.judge((test, case), sandboxes);
            if run.record().tests[test][case].verdict != Verdict::Pass {
                break;
            }
        }
        run.undo_forks(sandboxes);
        self.update();
    }
}

impl<'a> CandidateSelector<'a> {
    pub fn new(
        context: &'a GradingContext,
        works: &'a [ExerciseWork],
        place: usize,
        stored: CachedCaseRecords,
    ) -> Self {
        let perfect = OpenTestsScore::perfect(&context.prepared.course.exercises[place]);
        let runner = |candidate| CandidateTrial {
            candidate,
            run: None,
            open_cases_left: VecDeque::new(),
            at_best: perfect.clone(),
            is_ruled_out: false,
        };
        Self {
            context,
            works,
            place,
            stored,
            runners: works[place].candidates().iter().map(runner).collect(),
            winner: None,
            doubts: Vec::new(),
            entries: CachedCaseRecords::new(),
            has_new_entries: false,
        }
    }

    /// The run of the candidate to grade, or `None` if nothing was handed in for the exercise.
    pub fn choose(
        &mut self,
        sandboxes: &mut WorkerSandboxes,
    ) -> Result<Option<ProgramRun<'a>>, GradeHoldReason> {
        if let ExerciseWork::Held(hold) = &self.works[self.place] {
            return Err(hold.clone());
        }
        self.winner = match &self.runners[..] {
            [only] if !only.candidate.is_stray => Some(0),
            _ => self.race(sandboxes)?,
        };
        let Some(winner) = self.winner else { return Ok(None) };
        self.start(winner);
        Ok(self.runners[winner].run.take().transpose()?)
    }

    /// The one that was chosen.
    pub fn candidate(&self) -> Option<&'a Arc<CandidateProgram>> {
        self.winner.map(|winner| self.runners[winner].candidate)
    }

    fn race(&mut self, sandboxes: &mut WorkerSandboxes) -> Result<Option<usize>, GradeHoldReason> {
        while let Some(leader) = self.leader() {
            if self.runners[leader].run.is_none() {
                self.start(leader);
            } else if !self.runners[leader].open_cases_left.is_empty() {
                self.runners[leader].advance(sandboxes);
            } else if self.runners[leader].candidate.is_stray
                && !self.belongs_here(leader, sandboxes)?
            {
                self.runners[leader].is_ruled_out = true;
            } else {
                self.check_for_evidence(leader)?;
                return Ok(Some(leader));
            }
        }
        Ok(None)
    }

    /// Among equals, names decide: they put the candidates in order.
    fn leader(&self) -> Option<usize> {
        let running = self.runners.iter().enumerate().filter(|(_, it)| !it.is_ruled_out);
        running.min_by_key(|(_, runner)| Reverse(&runner.at_best)).map(|(number, _)| number)
    }

    fn start(&mut self, number: usize) {
        if self.runners[number].run.is_none() {
            self.runners[number] = self.runner(self.runners[number].candidate, self.place);
        }
    }

    fn runner(&self, candidate: &'a Arc<CandidateProgram>, place: usize) -> CandidateTrial<'a> {
        let exercise = &self.context.prepared.course.exercises[place];
        let plan = self.context.builder.plan(candidate, exercise);
        let run = plan.and_then(|plan| ProgramRun::new(self.context, place, plan, &self.stored));
        let left = run.iter().flat_map(ProgramRun::cases_left);
        let mut runner = CandidateTrial {
            candidate,
            open_cases_left: left.filter(|(test, _)| !exercise.tests[*test].hidden).collect(),
            run: Some(run),
            at_best: OpenTestsScore::default(),
            is_ruled_out: false,
        };
        runner.update();
        runner
    }

    /// With no open case, only names that clearly prefer one candidate can choose it.
    fn check_for_evidence(&self, winner: usize) -> Result<(), GradeHoldReason> {
        let has_open_cases = self.open_cases(self.place) > 0;
        let rivals: Vec<usize> = self.close_rivals(winner).collect();
        if has_open_cases || rivals.is_empty() {
            return Ok(());
        }
        Err(GradeHoldReason::NoEvidence { files: self.names([winner].into_iter().chain(rivals)) })
    }

    /// The candidates that names do not put clearly behind the winner.
    fn close_rivals(&self, winner: usize) -> impl Iterator<Item = usize> {
        let first = self.runners[winner].candidate;
        (winner + 1..self.runners.len()).filter(move |number| {
            let rival = self.runners[*number].candidate;
            !rival.is_stray && (rival.may_be_newer || rival.rank == first.rank)
        })
    }

    fn names(&self, numbers: impl Iterator<Item = usize>) -> Vec<String> {
        numbers.map(|number| self.runners[number].candidate.name.clone()).collect()
    }

    fn open_cases(&self, place: usize) -> usize {
        OpenTestsScore::perfect(&self.context.prepared.course.exercises[place]).passed
    }

    /// Whether a program that is named after no exercise is for this one. It is if it passes half
    /// of the open cases. If it passes fewer, it must do no better on another exercise.
    fn belongs_here(
        &mut self,
        number: usize,
        sandboxes: &mut WorkerSandboxes,
    ) -> Result<bool, GradeHoldReason> {
        let exercises = &self.context.prepared.course.exercises;
        let (file, exercise) = (&self.runners[number].candidate.name, &exercises[self.place].name);
        let (passed, cases) = (self.runners[number].at_best.passed, self.open_cases(self.place));
        if passed > 0 && passed * 2 >= cases {
            return Ok(true);
        }
        let mut equal = None;
        let here = self.place;
        for (other, work) in self.works.iter().enumerate().filter(|(it, _)| *it != here) {
            let Some(same) = work.candidates().iter().find(|it| it.name == *file) else { continue };
            let mut there = self.runner(same, other);
            // If it earns nothing here, a quick look at the other exercise will do.
            let looked_at = if passed == 0 { QUICK_LOOK } else { usize::MAX };
            there.keep_only_first_cases(looked_at);
            while !there.open_cases_left.is_empty() {
                there.advance(sandboxes);
            }
            self.keep_entries(there.run());
            let passed_there = there.passed_among_first(looked_at);
            match (passed_there * cases).cmp(&(passed * self.open_cases(other))) {
                _ if passed_there == 0 => {}
                std::cmp::Ordering::Less => {}
                std::cmp::Ordering::Equal if passed > 0 => {
                    equal = Some(exercises[other].name.clone())
                }
                _ => return Ok(false),
            }
        }
        let (file, exercise) = (file.clone(), exercise.clone());
        match equal {
            Some(other) => Err(GradeHoldReason::WhichExercise { file, exercise, other }),
            None if cases == 0 => Err(GradeHoldReason::NoOpenCase { file, exercise }),
            None => Ok(true),
        }
    }

    /// A rival that ties on the open cases lost only by its name. If that name is no worse, and the
    /// rival would score more, a person has to choose. Hidden cases never do.
    pub fn check_ties(&mut self, winners: &ExerciseRecord, sandboxes: &mut WorkerSandboxes) {
        let exercise = &self.context.prepared.course.exercises[self.place];
        let Some(winner) = self.winner else { return };
        let fails_hidden = |(test, _, case): (&crate::course::Test, _, &super::CaseRecord)| {
            test.hidden && !matches!(case.verdict, Verdict::Pass | Verdict::Missing)
        };
        if !winners.cases(exercise).any(fails_hidden) {
            return;
        }
        let rivals: Vec<usize> = match self.open_cases(self.place) {
            0 => (winner + 1..self.runners.len()).collect(),
            _ => self.close_rivals(winner).collect(),
        };
        let to_match = winners.open_result(exercise);
        for number in rivals {
            self.start(number);
            let rival = &mut self.runners[number];
            while rival.at_best == to_match && !rival.open_cases_left.is_empty() {
                rival.advance(sandboxes);
            }
            let Some(Ok(run)) = rival.run.as_mut().filter(|_| rival.at_best == to_match) else {
                continue;
            };
            for place in run.cases_left() {
                match run.build(sandboxes) {
                    Ok(_) => run.judge(place, sandboxes),
                    Err(fault) => run.record().tests[place.0][place.1] = fault.into(),
                }
            }
            run.undo_forks(sandboxes);
            let share = run.record().share(exercise);
            if share.is_none() || share > winners.share(exercise) {
                let files = self.names([winner, number].into_iter());
                self.doubts.push(GradeHoldReason::NoEvidence { files }.into());
            }
        }
    }

    fn keep_entries(&mut self, run: Option<&ProgramRun>) {
        self.has_new_entries |= run.is_some_and(ProgramRun::has_run_anything);
        self.entries.extend(run.map(ProgramRun::entries).unwrap_or_default());
    }

    /// The results of every run, for the cache. `None` if it has them all.
    pub fn new_entries(&mut self, winners: Option<&ProgramRun>) -> Option<CachedCaseRecords> {
        let runners = std::mem::take(&mut self.runners);
        for run in runners.iter().map(CandidateTrial::run).chain([winners]) {
            self.keep_entries(run);
        }
        self.runners = runners;
        self.has_new_entries.then(|| std::mem::take(&mut self.entries))
    }

    /// Writes into the winner's record which candidate it is, and each reason to doubt its score.
    pub fn sum_up(&mut self, record: &mut ExerciseRecord) {
        let exercise = &self.context.prepared.course.exercises[self.place];
        let ExerciseWork::Found(CandidatePrograms { too_many, doubts, .. }) =
            &self.works[self.place]
        else {
            return;
        };
        if let Some(candidate) = self.candidate() {
            record.doubts = doubts::about(exercise, candidate, record)
                .into_iter()
                .map(GradeDoubt::from)
                .collect();
            record.candidate = Some(Arc::clone(candidate));
        }
        for (_, rival) in self.runners.iter().enumerate().filter(|(it, _)| Some(*it) != self.winner)
        {
            let candidate = rival.candidate;
            let holds = match &rival.run {
                Some(Ok(run)) => doubts::about_a_rival(exercise, candidate, &run.record()),
                Some(Err(GraderFault(cause))) => {
                    vec![GradeHoldReason::NotTried {
                        file: candidate.name.clone(),
                        cause: cause.clone(),
                    }]
                }
                None => Vec::new(),
            };
            let is_weak = !candidate.is_named_as_the_work || candidate.rank.is_earlier_version;
            record.doubts.extend(holds.into_iter().map(|hold| GradeDoubt { hold, is_weak }));
            if !candidate.is_stray {
                record.others.push(candidate.name.clone());
            }
        }
        record.others.extend(too_many.iter().cloned());
        record.doubts.extend(doubts.iter().cloned().chain(self.doubts.drain(..)));
        if !too_many.is_empty() {
            let files = too_many.iter().take(3).cloned().collect();
            record.doubts.push(GradeHoldReason::TooManyCandidates { files }.into());
        }
    }
}
