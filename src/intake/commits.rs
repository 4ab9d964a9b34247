//! Chooses the commit of a clone to grade: HEAD, or the last that is on time for each exercise.

use std::fs;
use std::path::{Path, PathBuf};

use super::archive::Allowance;
use super::files::{self, File, Kind};
use super::git::{Commit, Repository};
use super::reader::Reader;
use super::{Enrolment, Submission, Work};
use crate::text::{list, unix_line_ends};

const MOST_COMMITS: usize = 100_000;

impl Reader<'_> {
    pub(super) fn commits(
        &self,
        submission: &mut Submission,
        clone: &File,
        repository: &Repository,
    ) -> Result<(), String> {
        let history = repository.history(self.at_deadline.map_or(1, |_| MOST_COMMITS))?;
        let exercises = &self.course.exercises;
        let chosen =
            exercises.iter().map(|it| self.choose(&history, &it.name, &submission.enrolment));
        let chosen: Vec<Option<usize>> = chosen.collect::<Result<_, _>>()?;
        if repository.is_shallow && chosen.contains(&None) {
            return Err(
                "its history is cut short of the deadline: run git fetch --unshallow".into()
            );
        }
        let mut distinct: Vec<usize> = chosen.iter().flatten().copied().collect();
        distinct.sort_unstable();
        distinct.dedup();
        let mut works = vec![Work::Missing; exercises.len()];
        let mut sources = Vec::new();
        for &place in &distinct {
            let folder = self.new_folder()?;
            repository.unpack(&history[place], &folder)?;
            let files = File::list(&folder)?;
            sources.extend(
                files
                    .iter()
                    .filter(|it| it.rank() == 0 || it.kind == Kind::Header)
                    .map(|it| it.path.clone()),
            );
            let uncommitted = (place == 0).then(|| self.uncommitted(clone, &files)).flatten();
            // Git has no empty folders, so one stands for a submodule.
            let submodule = files
                .iter()
                .find(|file| file.kind == Kind::EmptyFolder && file.path != Path::new(""));
            let submodule = submodule.map(|it| {
                format!(
                    "{} is a submodule, which is not fetched: grade a copy without .git",
                    it.path.display()
                )
            });
            let is_bare = !files.iter().any(|file| file.kind.is_program());
            let elsewhere = match (is_bare, &uncommitted, repository.has_other_branches() && place == 0) {
                (true, Some(names), _) => Some(format!("nothing is committed of {names}: commit it, or grade a copy without .git")),
                (true, None, true) => Some("HEAD has no program, and there are other branches: check out the one with the work".into()),
                _ => None,
            };
            self.find_works(submission, clone, files, Allowance::STUDENT)?;
            let lacks_work =
                is_bare || submission.works.iter().any(|work| matches!(work, Work::Missing));
            if let Some(doubt) = submodule.or(elsewhere).filter(|_| lacks_work) {
                return Err(doubt);
            }
            submission.notes.extend(uncommitted.map(|names| {
                format!("HEAD was graded, without the uncommitted changes to {names}")
            }));
            let found = works.iter_mut().zip(submission.works.drain(..)).zip(&chosen);
            found
                .filter(|(_, own)| **own == Some(place))
                .for_each(|((work, found), _)| *work = found);
        }
        for (exercise, _) in exercises.iter().zip(&chosen).filter(|(_, own)| own.is_none()) {
            submission
                .notes
                .push(format!("has no commit before the deadline of {}", exercise.name));
        }
        // The oldest is on time for every exercise that has a commit.
        if let Some(&oldest) = distinct.last() {
            submission.works = works;
            submission.doubts.extend(self.newer_elsewhere(
                repository,
                &history[distinct[0]],
                &sources,
                &submission.enrolment,
            )?);
            submission.commits = chosen
                .iter()
                .map(|own| own.map(|place| (history[place].id.clone(), place)))
                .collect();
            if submission.enrolment.submitted.is_none() {
                submission.enrolment.submitted = Some(history[oldest].time.clone());
                submission.is_timed_by_git = true;
            }
        }
        Ok(())
    }

    /// Work on an unmerged branch, if it is newer than the graded commit and would count.
    fn newer_elsewhere(
        &self,
        repository: &Repository,
        graded: &Commit,
        sources: &[PathBuf],
        row: &Enrolment,
    ) -> Result<Option<String>, String> {
        let counts = |commit: &Commit| {
            let mut exercises = self.course.exercises.iter();
            exercises
                .any(|it| self.choose(std::slice::from_ref(commit), &it.name, row) == Ok(Some(0)))
        };
        let names: Vec<&str> = self.course.exercises.iter().map(|it| &*it.name).collect();
        let newer = repository.unmerged_work(graded, sources, &names)?.into_iter().find(counts);
        Ok(newer.map(|it| {
            format!(
                "commit {:.10}, on another branch, has newer work: check that branch out",
                it.id
            )
        }))
    }

    fn choose(
        &self,
        history: &[Commit],
        exercise: &str,
        row: &Enrolment,
    ) -> Result<Option<usize>, String> {
        let Some(is_on_time) = self.at_deadline else { return Ok(Some(0)) };
        // If the roster says that it came late, no commit's date proves otherwise.
        if row.submitted.is_some() && !is_on_time(&self.course.deadlines, exercise, row)? {
            return Ok(Some(0));
        }
        let mut row = row.clone();
        for (place, commit) in history.iter().enumerate() {
            row.submitted = Some(commit.time.clone());
            if is_on_time(&self.course.deadlines, exercise, &row)? {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }

    /// The names of the sources in the working folder that HEAD lacks or has otherwise.
    fn uncommitted(&self, clone: &File, committed: &[File]) -> Option<String> {
        let read = |file: &File| fs::read(&file.origin).ok().map(unix_line_ends);
        let mut changed = files::list(clone, &self.not_work).ok()?;
        changed.retain(|file| {
            (file.rank() == 0 || file.kind == Kind::Header)
                && !committed
                    .iter()
                    .any(|other| other.path == file.path && read(other) == read(file))
        });
        let names = list(changed.iter().map(|file| file.path.display()));
        (!changed.is_empty()).then_some(names)
    }
}
