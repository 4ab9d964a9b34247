//! A program that belongs to no exercise may be the misnamed work for one that seems missing.

use std::fs;

use super::files::{File, Kind};
use super::locate::{Work, is_named_after};
use crate::course::Course;

/// Makes missing work unclear if `files` hold a program that nothing accounts for.
pub fn doubt_missing(works: &mut [Work], files: &[File], course: &Course) {
    if !works.iter().any(|work| matches!(work, Work::Missing)) {
        return;
    }
    let found = works.iter().filter_map(|work| match work {
        Work::Found(sources) => Some(sources),
        _ => None,
    });
    let claimed: Vec<&File> = found.flat_map(|sources| sources.own_files()).collect();
    let exercises = || course.exercises.iter().chain(&course.set_aside);
    let is_given = |file: &File| {
        let mut overlays = exercises().flat_map(|it| it.starters.iter().chain(&it.provided));
        overlays.any(|overlay| overlay.folder.join(file.name()).exists())
    };
    let code = claimed.iter().filter(|file| file.rank() == 0 || file.kind == Kind::Header);
    let code: String = code.filter_map(|file| fs::read_to_string(&file.origin).ok()).collect();
    let is_used = |file: &File| {
        code.split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter))
            .any(|word| word == file.stem())
    };
    // Such as life_old.py.
    let is_a_version = |file: &File| {
        claimed.iter().any(|own| file.stem().starts_with(&format!("{}_", own.stem())))
    };
    let stray = files.iter().find(|file| {
        (matches!(file.kind, Kind::Source(_) | Kind::Foreign) || file.is_source_saved_as_text())
            && !claimed.iter().any(|own| own.origin == file.origin)
            && !exercises().any(|exercise| is_named_after(file, exercise))
            && !(file.is_helper() || is_given(file) || is_used(file) || is_a_version(file))
    });
    let Some(stray) = stray else { return };
    for (work, exercise) in works.iter_mut().zip(&course.exercises) {
        if matches!(work, Work::Missing) {
            *work = super::locate::may_be(stray, exercise);
        }
    }
}
