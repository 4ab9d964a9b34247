use crate::support::*;

#[test]
fn the_readme_command_grades_the_example_class_alike_with_any_number_of_jobs() {
    let grade = |more: &str| {
        let room = Room::empty();
        let mut command = room.command(&format!("grade examples/class {more} --out"));
        let run = room.finish(command.arg(room.path("out")).current_dir(repository("")));
        assert_eq!((run.status, &*run.stderr), (0, ""));
        (run, files_in(&room.path("out/snapshots")))
    };
    let (eight, all) = grade("--jobs 8");
    // Each compiler has its own words.
    insta::with_settings!({filters => [(r"(does-not-compile: \w+: ).*error.*", "$1[error]")]}, {
        insta::assert_snapshot!("example_class", eight.stdout);
    });
    let (one, some) = grade("--jobs 1 --student off-by-one --student right-c");
    assert!(
        all.len() == 40 && some.len() == 10 && some.iter().all(|(name, text)| all[name] == *text)
    );
    assert!(["off-by-one", "right-c"].iter().all(|it| one.score(it) == eight.score(it)));
}

#[test]
fn the_built_in_course_grades_a_folder_anywhere_with_no_roster() {
    let room = Room::empty();
    let life = std::fs::read(repository("examples/class/right-python/life.py")).unwrap();
    room.write("class/ana/life.py", life).write("class/bob/Life.py", "print(0)\n");
    let run = room.run("grade class --exercise life --out out");
    assert!(
        run.stdout.starts_with("Grading class as a class of 2 students, with the built-in course")
    );
    assert_eq!(run.score("ana"), Some(100.0));
    assert!(run.score("bob") < Some(10.0));
    assert!(!run.stdout.contains("Deadlines"), "the built-in course has none");
}

#[test]
fn a_bare_grade_says_what_to_type() {
    Room::empty().run("grade").assert_refused("gradekit grade examples/class");
}
