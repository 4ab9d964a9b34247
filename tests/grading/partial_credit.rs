//! Checkers that give a case a part of its credit.

use serde_json::json;

use crate::support::*;

/// The checker gives the credit that the program prints. The two cases' inputs are 2 and 21.
fn room() -> Room {
    let room = Room::doubling_with(json!({"compare": {"checker": "check.py"}}));
    let checker =
        "import sys\nopen(sys.argv[3] + 'score_multiplier.txt', 'w').write(input())\nsys.exit(42)";
    room.write("course/check.py", checker);
    room
}

#[test]
fn a_case_earns_the_part_that_its_checker_gives() {
    let room = room();
    room.write("class/part.py", "print(0.5 if input() == '2' else '2.5e-1')");
    room.write("class/all.py", "print(0.9999999999999999)").write("class/none.py", "print(0)");
    room.write("class/mixed.py", "print(1 if input() == '2' else 0.2)");
    // The second run reads the credits from the cache.
    for _ in 0..2 {
        let run = room.grade("");
        run.assert_scores(&[("part", 3.75), ("all", 10.0), ("none", 0.0), ("mixed", 6.0)]);
        assert_eq!(run.cases("part")[1]["credit"], "1/4");
    }
    room.grade("--score all").assert_scores(&[("part", 2.5), ("all", 10.0), ("mixed", 2.0)]);
    room.grade("--score all --student part").assert_says("The output is only partly right.");
}

#[test]
fn a_credit_outside_0_to_1_is_the_checkers_fault() {
    let run = room().write("class/ana.py", "print(50)").grade("");
    run.assert_not_graded("ana", "must write a number from 0 to 1");
}

#[test]
fn the_documented_checker_gives_credit_for_each_right_line() {
    let manual = std::fs::read_to_string(repository("docs/reference.md")).unwrap();
    let mut blocks = manual.split("```python\n").filter_map(|rest| rest.split("```").next());
    let checker = blocks.find(|block| block.starts_with("import") && block.contains("score_mult"));
    let room = room();
    room.write("course/check.py", checker.unwrap()).write("class/ana.py", "print('a\\nx\\nc\\nd')");
    room.case("small/1", "", "a\nb\nc\nd\n").case("small/2", "", "a\nx\nc\nd\n");
    room.grade("").assert_scores(&[("ana", 8.75)]);
}
