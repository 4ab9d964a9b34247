//! Chooses which commit of a git clone to grade: HEAD, or the last on-time commit for each
//! exercise.

use std::fs;
use std::path::{Path, PathBuf};

use super::archive::RemainingUnpackLimits;
use super::git::{GitCommit, GitRepository};
use super::reader::{SubmissionReader, placeholder_folder};
use super::{RosterEntry, Submission, git};
use crate::languages::{File, FileKind};
use crate::listing::{self};
use crate::resolve::{GradeHoldReason, StudentProgramSearchResult};
use crate::text::{list, normalize_name, unix_line_ends};

const MAX_COMMITS: usize = 100_000;

fn lacks_work(submission: &Submission) -> bool {
    submission.works.iter().any(|work| matches!(work, StudentProgramSearchResult::Missing))
}

impl SubmissionReader<'_> {
    pub(super) fn read_commits(
        &self,
        submission: &mut Submission,
        clone: &File,
        repository: &GitRepository,
    ) -> Result<(), String> {
        let history = repository.history(self.at_deadline.map_or(1, |_| MAX_COMMITS))?;
        let exercises = &self.course.exercises;
        let chosen = exercises
            .iter()
            .map(|it| self.choose_commit(&history, &it.name, &submission.enrolment));
        let chosen: Vec<Option<usize>> = chosen.collect::<Result<_, _>>()?;
        if repository.is_shallow && chosen.contains(&None) {
            return Err(
                "the repository is a shallow clone with no commit before the deadline: run git fetch --unshallow".into()
            );
        }

        // Several exercises may be graded at the same commit, so extract its files only once.
        let mut distinct: Vec<usize> = chosen.iter().flatten().copied().collect();
        distinct.sort_unstable();
        distinct.dedup();
        let mut works = vec![StudentProgramSearchResult::Missing; exercises.len()];
        let mut sources = Vec::new();
        for &place in &distinct {
            let folder = self.new_folder()?;
            repository.unpack(&history[place], &folder)?;
            let files = File::list(&folder)?;
            sources.extend(files.iter().filter(|it| it.is_build_input()).map(|it| it.path.clone()));
            let uncommitted = (place == 0).then(|| self.uncommitted_names(clone, &files)).flatten();
            // Git does not track empty folders, so an empty folder in a commit is a submodule.
            let submodule = files
                .iter()
                .find(|file| file.kind == FileKind::EmptyFolder && file.path != Path::new(""));
            let submodule = submodule.map(|it| {
                format!(
                    "{} is a submodule, which is not fetched: grade a copy without .git",
                    it.path.display()
                )
            });
            let has_no_program = !files.iter().any(|file| file.kind.is_program());
            self.find_works(submission, clone, files, RemainingUnpackLimits::STUDENT)?;
            submission.works.resize(exercises.len(), StudentProgramSearchResult::Missing);
            // A submodule's files look uncommitted, but are committed in another repository.
            // Their dates are unknown here, so they cannot be checked against a deadline.
            let needs_submodule_dates =
                self.at_deadline.is_some() && submodule.is_some() && lacks_work(submission);
            if let Some(names) = &uncommitted
                && !needs_submodule_dates
            {
                self.add_uncommitted(submission, clone, names)?;
            }
            let may_be_on_other_branch =
                has_no_program && place == 0 && repository.has_other_branches();
            let other_branch_error = may_be_on_other_branch.then(|| {
                "HEAD has no program, and there are other branches: check out the one with the work".into()
            });
            if let Some(cause) = submodule.or(other_branch_error).filter(|_| lacks_work(submission))
            {
                return Err(cause);
            }
            for (exercise, work) in submission.works.drain(..).enumerate() {
                if chosen[exercise] == Some(place) {
                    works[exercise] = work;
                }
            }
        }
        for (exercise, _) in
            exercises.iter().zip(&chosen).filter(|(_, commit_index)| commit_index.is_none())
        {
            submission
                .notes
                .push(format!("has no commit before the deadline of {}", exercise.name));
        }
        // The oldest chosen commit dates the submission, because it is on time for every exercise
        // that has a chosen commit.
        if let Some(&oldest) = distinct.last() {
            submission.works = works;
            let (newest, row) = (&history[distinct[0]], &submission.enrolment);
            if let Some(hold) = self.newer_unmerged_work(repository, newest, &sources, row)? {
                submission.works.iter_mut().for_each(|work| work.add_doubt(hold.clone().into()));
            }
            submission.commits = chosen
                .iter()
                .map(|commit_index| commit_index.map(|place| (history[place].id.clone(), place)))
                .collect();
            if submission.enrolment.submitted.is_none() {
                let change =
                    repository.last_change(&history[oldest], self.documentation_patterns())?;
                submission.enrolment.submitted =
                    Some(change.unwrap_or(history[oldest].clone()).time);
                submission.is_timed_by_git = true;
                if repository.is_shallow && !self.course.deadlines.is_empty() {
                    let note = "the repository is a shallow clone, so the submission time may come from a later commit: run git fetch --unshallow";
                    submission.notes.push(note.into());
                }
            }
        }
        Ok(())
    }

    /// Returns glob patterns for documentation files, whose edits do not change a submission's
    /// date. Returns none if a test command mentions a README or a Markdown file.
    fn documentation_patterns(&self) -> &'static [&'static str] {
        let mut words = self
            .course
            .exercises
            .iter()
            .flat_map(|it| it.command_words())
            .map(|it| normalize_name(it));
        if words.any(|word| word.contains("readme") || word.contains(".md")) {
            &[]
        } else {
            &["readme", "readme.txt", "*.md", "license"]
        }
    }

    /// Adds the uncommitted programs in the clone's working tree as candidates to grade. With
    /// `--at-deadline`, it flags the work for review instead. `names` lists the changed files.
    fn add_uncommitted(
        &self,
        submission: &mut Submission,
        clone: &File,
        names: &str,
    ) -> Result<(), String> {
        let mut working = Submission::default();
        let files = listing::list(clone, &self.not_work)?;
        self.find_works(&mut working, clone, files, RemainingUnpackLimits::STUDENT)?;
        submission.version.include(&working.version);
        for (work, copy) in submission.works.iter_mut().zip(working.works) {
            let mut with_both = work.clone();
            with_both.add_copy(copy, |candidate| {
                candidate.name += super::NOT_COMMITTED;
                (candidate.is_uncommitted, candidate.may_be_newer) = (true, true);
            });
            if self.at_deadline.is_none() {
                *work = with_both;
            } else if with_both.candidates().iter().any(|it| it.is_uncommitted) {
                work.add_doubt(GradeHoldReason::Uncommitted { files: names.into() }.into());
            }
        }
        Ok(())
    }

    /// If the unpacked archive in `folder` holds a git clone, adds the programs at HEAD as
    /// candidates to grade.
    /// A clone then has the same candidates whether it arrives as a folder or as an archive.
    pub(super) fn add_committed_copy(&self, submission: &mut Submission, folder: &Path) {
        let works_at_head = || {
            let (_, objects) = git::find_clone(&File::at(folder, "clone".into()))?;
            let repository = GitRepository::open(&objects, self.new_folder().ok()?).ok()??;
            let copy = self.new_folder().ok()?;
            repository.unpack(repository.history(1).ok()?.first()?, &copy).ok()?;
            let mut committed = Submission::default();
            self.resolve(
                &mut committed,
                &placeholder_folder(&submission.student),
                &File::list(&copy).ok()?,
            );
            Some(committed.works)
        };
        // If git is missing or the repository is damaged, the unpacked files are still graded.
        let committed = works_at_head().unwrap_or_default();
        for (work, copy) in submission.works.iter_mut().zip(committed) {
            work.add_copy(copy, |candidate| candidate.name += " (last commit)");
        }
    }

    /// Returns a reason to hold the grade if an unmerged branch has work that is newer than the
    /// graded commit and would not be too late.
    fn newer_unmerged_work(
        &self,
        repository: &GitRepository,
        graded: &GitCommit,
        sources: &[PathBuf],
        row: &RosterEntry,
    ) -> Result<Option<GradeHoldReason>, String> {
        let counts = |commit: &GitCommit| {
            let mut exercises = self.course.exercises.iter();
            exercises.any(|it| {
                self.choose_commit(std::slice::from_ref(commit), &it.name, row) == Ok(Some(0))
            })
        };
        let names: Vec<&str> = self.course.exercises.iter().map(|it| &*it.name).collect();
        let newer = repository.unmerged_work(graded, sources, &names)?.into_iter().find(counts);
        Ok(newer.map(|commit| GradeHoldReason::NewerBranch { commit: commit.id }))
    }

    /// Returns the index in `history` of the commit to grade for an exercise, or `None` if no
    /// commit is on time. Index 0 is HEAD.
    fn choose_commit(
        &self,
        history: &[GitCommit],
        exercise: &str,
        row: &RosterEntry,
    ) -> Result<Option<usize>, String> {
        let Some(is_on_time) = self.at_deadline else { return Ok(Some(0)) };
        // If the roster says that the work was late, grade HEAD.
        // Commit dates can be forged, so they cannot prove that the work was on time.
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

    /// Returns the names of the source files in the working tree that are new or changed since
    /// HEAD.
    fn uncommitted_names(&self, clone: &File, committed: &[File]) -> Option<String> {
        let read = |file: &File| fs::read(&file.origin).ok().map(unix_line_ends);
        let mut changed = listing::list(clone, &self.not_work).ok()?;
        changed.retain(|file| {
            file.is_build_input()
                && !committed
                    .iter()
                    .any(|other| other.path == file.path && read(other) == read(file))
        });
        let names = list(changed.iter().map(|file| file.path.display()));
        (!changed.is_empty()).then_some(names)
    }
}
