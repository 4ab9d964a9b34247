//! Marks a shard with what it was graded from, so that only shards of one run can be merged.

use crate::digest::ContentHasher;
use crate::intake::{ClassShard, ClassSubmissions};
use crate::languages::File;
use crate::results::ShardStamp;
use crate::run::PreparedCourse;

impl PreparedCourse {
    /// What shards must have in common. Nothing in it depends on the machine or the folder.
    pub fn stamp(&self, class: &ClassSubmissions, shard: ClassShard) -> ShardStamp {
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
        ShardStamp {
            shard,
            gradekit: env!("CARGO_PKG_VERSION").into(),
            course: digest.bytes(options.as_bytes()).finish(),
            class: class.digest.clone(),
        }
    }
}
