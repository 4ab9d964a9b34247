//! Combines partial results into one set: either the shards of a class that was graded in parts, or
//! a few regraded students with the rest of their class.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{CourseOutline, CourseWeights, GradingResults, ResultsFolder, ShardMergeMetadata};
use crate::input::InputError;
use crate::intake::{StudentShardSelector, class_order};
use crate::sandbox::SandboxProtections;
use crate::text::list;

/// Reads the results of each shard (a separately graded part of a class) from its folder. Fails if
/// a shard is missing, is given twice, or was graded from different inputs than the others.
pub fn read_shards(folders: &[PathBuf]) -> Result<Vec<(&Path, GradingResults)>, InputError> {
    let mut shards: Vec<(&Path, GradingResults)> = Vec::new();
    let mut seen: HashMap<usize, &Path> = HashMap::new();
    let mut first: Option<(&Path, ShardMergeMetadata)> = None;
    for folder in folders {
        let results = ResultsFolder::results_in(folder)?;
        let folder = ResultsFolder::folder_named(folder);
        let Some(stamp) = results.shard.clone() else {
            let help = "give only folders that were graded with --shard";
            return Err(InputError::new(folder, "is not a shard", help));
        };
        let (other, first_stamp) = first.get_or_insert((folder, stamp.clone()));
        let differences = [
            (stamp.shard.count != first_stamp.shard.count, "number of shards"),
            (stamp.gradekit != first_stamp.gradekit, "version of gradekit"),
            (stamp.course != first_stamp.course, "course or options"),
            (stamp.class != first_stamp.class, "class or roster"),
        ];
        if let Some((_, what)) = differences.iter().find(|(differs, _)| *differs) {
            let cause = format!("was graded with a different {what} from {}", other.display());
            return Err(InputError::new(
                folder,
                cause,
                "grade every shard with the same files and options",
            ));
        }
        if let Some(other) = seen.insert(stamp.shard.number, folder) {
            let cause = format!("is shard {}, the same shard as {}", stamp.shard, other.display());
            return Err(InputError::new(folder, cause, "give each shard once"));
        }
        shards.push((folder, results));
    }
    if let Some((folder, ShardMergeMetadata { shard: StudentShardSelector { count, .. }, .. })) =
        first
        && seen.len() < count
    {
        let missing = (1..=count).filter(|number| !seen.contains_key(number));
        let cause = format!(
            "is one of {count} shards; missing: {}",
            list(missing.map(|number| StudentShardSelector { number, count }))
        );
        return Err(InputError::new(
            folder,
            cause,
            "grade those with --shard, and give their folders too",
        ));
    }
    Ok(shards)
}

impl GradingResults {
    /// Adds the students of `others` to these results. A student who is in both keeps the result
    /// from `self`.
    pub fn merged_with(mut self, others: impl IntoIterator<Item = Self>) -> Self {
        for other in others {
            self.protections = common_protections(self.protections, other.protections);
            self.submissions.extend(other.submissions);
        }
        self.submissions.sort_by(|a, b| class_order(&a.student, &b.student));
        self.submissions.dedup_by(|later, first| later.student == first.student);
        Self { shard: None, ..self }
    }
}

/// Returns only the sandbox protections that both grading runs had.
fn common_protections(a: SandboxProtections, b: SandboxProtections) -> SandboxProtections {
    SandboxProtections {
        landlock: a.landlock.min(b.landlock),
        seccomp: a.seccomp && b.seccomp,
        namespaces: a.namespaces && b.namespaces,
        cgroups: a.cgroups && b.cgroups,
    }
}

impl ResultsFolder {
    /// Checks that a few students can be regraded into this results folder. Fails if the rest of
    /// the class was graded with different options, tests or weights.
    pub fn check_can_regrade(
        &self,
        course: &CourseOutline,
        weights: &CourseWeights,
        options: &[String],
    ) -> Result<(), InputError> {
        let points = |course: &CourseOutline| {
            let mut course = course.clone();
            for test in course.exercises.iter_mut().flat_map(|exercise| &mut exercise.tests) {
                test.hint = None;
            }
            (course.scale, course.exercises)
        };
        let mut earlier = self.previous.iter().flat_map(|previous| &previous.options);
        // Compare rosters by count and not by name, because a roster that is downloaded again gets
        // a new file name.
        let rosters = |all: &[String]| all.iter().filter(|it| it.starts_with("--roster")).count();
        let has_enough_rosters =
            self.previous.iter().all(|it| rosters(&it.options) <= rosters(options));
        let is_kept =
            |it: &String| options.contains(it) || has_enough_rosters && it.starts_with("--roster");
        if let Some(dropped) = earlier.find(|option| !is_kept(option)) {
            return Err(InputError::new(
                self.folder(),
                format!("was graded with {dropped}"),
                "give the same option again, or grade everyone",
            ));
        }
        // Results that were upgraded from file format 1 have no exact weights to compare.
        let has_other_weights = |previous: &GradingResults| {
            !previous.weights.exercises.is_empty() && previous.weights != *weights
        };
        let cause = match &self.previous {
            Some(previous) if previous.shard.is_some() => "contains a shard",
            Some(previous)
                if points(&previous.course) != points(course) || has_other_weights(previous) =>
            {
                "contains results for other tests or weights"
            }
            _ => return Ok(()),
        };
        let help = "grade everyone, which runs only what changed; or give another --out";
        Err(InputError::new(self.folder(), cause, help))
    }
}
