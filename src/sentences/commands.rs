//! The messages that the students' commands `list`, `start`, `check` and `pack` print, apart from
//! the test reports.

sentences! {
    exercise() = "exercise";
    points() = "points";
    progress() = "progress";
    next_deadline() = "next deadline";
    not_started() = "not started";
    not_checked() = "started, not checked yet";
    last_check(points: f64) = "{points:.2} at the last check";
    deadline_passed(date: &str) = "passed ({date})";
    in_zone(zone: &str) = "Times are in {zone}.";
    how_to_start(exercise: &str) = "To start one: gradekit start {exercise}";

    wrote(path: &str) = "Wrote {path}";
    kept(path: &str) = "Kept your {path}";
    after_start(statement: &str, exercise: &str) = "Read {statement}, write your program, and then: gradekit check {exercise}";
    no_statement(folder: &str, exercise: &str) = "Write your program in {folder}, and then: gradekit check {exercise}";
    lab_is_the_starter() = "This lab's files are the starter code: edit them, and then run gradekit check.";
    already_started(exercise: &str, file: &str) = "{exercise} is already started, in {file}\n  help: to start again, first move your work somewhere else";
    no_such_starter(exercise: &str, language: &str, offered: &str) = "{exercise} has no starter in {language}\n  help: there are starters in {offered}";
    cannot_write(path: &str, cause: &str) = "{path} cannot be written: {cause}\n  help: work in a folder of your own";

    unknown_exercise(name: &str, help: &str) = "there is no exercise `{name}`\n  help: {help}";
    unknown_test(name: &str, help: &str) = "there is no test `{name}`\n  help: {help}";
    unknown_case(name: &str, help: &str) = "there is no case `{name}`\n  help: {help}";
    test_is_hidden(name: &str) = "the cases of `{name}` are hidden\n  help: leave the case out to see the test's score";
    nothing_started(exercise: &str) = "there is no work in this folder\n  help: go to the folder with your work, or start an exercise, as with: gradekit start {exercise}";
    not_named(file: &str, example: &str, exercise: &str) = "{file} is not named after an exercise\n  help: rename it, as in {example}; or start again: gradekit start {exercise}";
    not_started_here(exercise: &str) = "there is no work for {exercise} in this folder\n  help: gradekit start {exercise}";
    changed_protected(files: &str) = "You have changed the instructor's {files}. Your copy will not be used, so put the original back.";
    working_in(folder: &str) = "In {folder}:";
    handout_below(folder: &str) = "This is the built-in course. Your instructor's is one folder down: cd {folder}";
    watching() = "Watching for changes. Ctrl-C stops.";

    lab_needs_a_name() = "this lab is handed in under your login\n  help: gradekit pack --name LOGIN";
    bad_name(name: &str) = "`{name}` cannot name an archive\n  help: use your login, with letters, digits, . _ - or @";
    not_our_archive(path: &str) = "{path} is there already, and gradekit did not make it\n  help: move it, or choose another --name";
    packed(path: &str, kilobytes: u64, files: &str) = "Wrote {path} ({kilobytes} KB), with {files}.";
    left_out(names: &str) = "Left out: {names}. To hand in a file, put it in an exercise's folder.";
    needs_more(points: f64) = "Do not hand it in yet: your work scores {points:.2} with the files that were left out. Move the files that your program needs into the exercise's folder, and pack again.";
    archive_score(points: &str, most: f64) = "This archive scores {points} of {most:.2}, before any lateness.";
    archive_not_graded() = "This archive could not be graded here.";
    not_packed() = "Nothing was packed.";
}
