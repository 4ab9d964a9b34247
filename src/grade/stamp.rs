//! Hashes the inputs of a shard (a separately graded part of a class), so that `gradekit merge` can
//! reject shards that were graded from different inputs.

use crate::digest::ContentHasher;
use crate::intake::{ClassSubmissions, StudentShardSelector};
use crate::languages::File;
use crate::results::ShardMergeMetadata;
use crate::run::CourseReadyForGrading;

impl CourseReadyForGrading {
    /// Returns the version and hashes that must match for separately graded parts of a class to be
    /// merged. They do not depend on the machine or on where the files are.
    pub fn stamp(
        &self,
        class: &ClassSubmissions,
        shard: StudentShardSelector,
    ) -> ShardMergeMetadata {
        let course = &self.course;
        let mut digest = ContentHasher::default();
        let own =
            course.own_paths().into_iter().flat_map(|path| File::list(&path).unwrap_or_default());
        let cases = course
            .exercises
            .iter()
            .flat_map(|exercise| &exercise.tests)
            .flat_map(|test| test.paths());
        for path in own.map(|file| file.origin).chain(cases) {
            let _ = digest.contents(&path);
        }
        let tests = course
            .exercises
            .iter()
            .flat_map(|it| it.tests.iter().map(|test| (&it.name, test.scoring)));
        let deadlines = &course.deadlines;
        let zone = deadlines.timezone.as_ref().map(|zone| zone.iana_name());
        let options = format!(
            "{} {zone:?} {:?} {:?}",
            course.scale,
            deadlines.late,
            tests.collect::<Vec<_>>()
        );
        ShardMergeMetadata {
            shard,
            gradekit: env!("CARGO_PKG_VERSION").into(),
            course: digest.bytes(options.as_bytes()).finish(),
            class: class.digest.clone(),
        }
    }
}
