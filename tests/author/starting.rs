//! `course new`, and the tutorial.

use crate::support::*;

#[test]
fn a_new_course_is_sound_and_goes_over_nothing() {
    let room = Room::empty();
    room.write("lab/.git/HEAD", "")
        .run("course new lab")
        .assert_says("Next: gradekit course verify --course lab");
    let run = room.run("course verify --course lab");
    run.assert_says("generator gives the same input twice")
        .assert_says("sound, with 1 mistake caught");
    assert!(!run.stdout.contains("note") && room.path("lab/.schemas/TESTS.schema.json").exists());
    room.run("course new lab").assert_refused("lab: is not empty");
}

#[test]
fn the_built_in_course_is_written_out_to_adapt() {
    let room = Room::empty();
    room.run("course new mine --builtin");
    room.write("ana/life.py", room.read("mine/exercises/life/solution/life.py"));
    room.run("grade ana --course mine --out out").assert_scores(&[("ana", 20.0)]);
    assert!(room.read("mine/TESTS.json").contains("\".schemas/TESTS.schema.json\""));
}

#[test]
fn the_tutorials_commands_do_what_it_says() {
    let page = std::fs::read_to_string(repository("docs/authors.md")).unwrap();
    let blocks = page.split("```sh\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let room = Room::empty();
    room.write("tutorial.sh", format!("set -e\n{}", blocks.collect::<String>()));
    let run = room.finish(&mut room.script(room.path("tutorial.sh")));
    assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
    run.assert_says("Wrote mean/edges/cancels.out").assert_says("4.00 points are in hidden tests");
    run.assert_says("mean 6.00 of 10.00").assert_says("ana 10.00");
}

#[test]
fn the_reference_has_every_key_of_the_schemas() {
    let pages = ["reference", "import"]
        .map(|it| std::fs::read_to_string(repository(&format!("docs/{it}.md"))).unwrap())
        .concat();
    for name in ["TESTS", "DATES"] {
        let text =
            std::fs::read_to_string(repository(&format!("schemas/{name}.schema.json"))).unwrap();
        let mut pending = vec![serde_json::from_str::<serde_json::Value>(&text).unwrap()];
        while let Some(value) = pending.pop() {
            for key in value["properties"].as_object().into_iter().flat_map(|it| it.keys()) {
                let is_there = [format!("`{key}`"), format!("\"{key}\""), format!(".{key}`")]
                    .iter()
                    .any(|it| pages.contains(it));
                assert!(is_there, "{key} of {name}.json is not documented");
            }
            pending.extend(
                items(&value)
                    .chain(value.as_object().into_iter().flat_map(|it| it.values()))
                    .cloned(),
            );
        }
    }
}
