//! Exports other than the LMSs' sheets.

use calamine::{Data, Reader};
use serde_json::{Value, json};

use crate::support::*;

fn graded_room() -> Room {
    let tests = json!({"small": {"cases": "small", "hint": "Multiply."}, "more": {"cases": "more", "hidden": true}});
    let room = Room::doubling_with(json!({"tests": tests, "starters": {"python": "starter"}}));
    room.case("more/secret-name", "7654321\n", "15308642\n")
        .write("course/starter/given.py", "# given\n");
    room.write("class/ana/double.py", RIGHT_PY).write("class/ana/given.py", "# given\r\n");
    room.write("class/bob.py", "n = input()\nprint(4 if n == '2' else '```\\n<b>&\\ufffe' + n)");
    room.write("class/=1+1.rar", "Rar!")
        .write("class/roster.csv", "student,name\nana,\nbob,\neva,\n=1+1,<i>|*x*\n");
    room.grade("");
    room
}

#[test]
fn junit_markdown_and_gradescope() {
    let room = graded_room();
    insta::assert_snapshot!("junit", room.run("export junit out").stdout);
    insta::assert_snapshot!("class_markdown", room.run("export markdown out").stdout);
    insta::assert_snapshot!(
        "student_markdown",
        room.run("export markdown out --student bob").stdout
    );
    insta::assert_snapshot!("gradescope", room.run("export gradescope out --student bob").stdout);
    room.run("export gradescope out").assert_refused("--student ID");
    let ungraded = room.run("export gradescope out --student =1+1");
    let results: Value = serde_json::from_str(&ungraded.stdout).unwrap();
    assert_eq!((ungraded.status, &results["score"]), (3, &Value::Null));
}

#[test]
fn a_workbook_has_numbers_blanks_and_no_formula() {
    let room = graded_room();
    room.run("export xlsx out --output grades.xlsx");
    let mut workbook: calamine::Xlsx<_> =
        calamine::open_workbook(room.path("grades.xlsx")).unwrap();
    assert!(workbook.worksheet_formula("Grades").unwrap().is_empty());
    let sheet = workbook.worksheet_range("Grades").unwrap();
    let rows: Vec<_> =
        sheet.rows().skip(1).map(|row| (row[0].to_string(), row[5].clone())).collect();
    let expected = [("ana", Data::Float(10.0)), ("bob", Data::Float(2.5)), ("eva", Data::Empty)];
    assert_eq!(rows[0], ("=1+1".into(), Data::Empty));
    assert_eq!(rows[1..], expected.map(|(id, score)| (id.to_owned(), score)));
}

#[test]
fn sources_are_each_students_own_and_need_only_the_results() {
    let room = graded_room();
    std::fs::remove_dir_all(room.path("class")).unwrap();
    room.run("export sources out --output tree");
    let paths: Vec<_> = files_in(&room.path("tree")).into_keys().collect();
    assert_eq!(paths, ["double/ana/double.py", "double/bob/bob.py"].map(std::path::PathBuf::from));
    room.run("export sources out --output tree").assert_refused("is not empty");
}

#[test]
fn a_late_day_across_the_long_night_is_one_in_every_report() {
    let room = Room::doubling();
    let dates = json!({"timezone": "America/New_York", "due": "2017-11-04T20:00", "late": {"percent_per_day": 10}});
    room.write("course/DATES.json", dates.to_string()).write("class/ana.py", RIGHT_PY);
    room.write("class/roster.csv", "student,submitted\nana,2017-11-05 19:30\n")
        .grade("")
        .assert_says("ana 9.00 1d");
    assert!(room.read("out/grades.csv").contains("graded,9.00,10.00,1,"));
    let exported = |format| room.run(&format!("export {format} out")).stdout.replace('\\', "");
    let pages = ["report.html", "feedback/ana.html"].map(|page| room.read(&format!("out/{page}")));
    for report in pages.into_iter().chain(["markdown", "gradescope"].map(exported)) {
        assert!(report.contains("Days late: 1, which costs 10% of what it earned."), "{report}");
    }
}

#[test]
fn a_fault_in_a_hidden_case_does_not_quote_it() {
    let tests =
        json!({"more": {"cases": "more", "hidden": true, "compare": {"checker": "check.py"}}});
    let room = Room::doubling_with(json!({"tests": tests}));
    room.case("more/1", "7654321\n", "")
        .write("course/check.py", "import sys\nsys.exit(open(sys.argv[1]).read())");
    room.write("class/sly.py", "__import__('m' + input())");
    let run = room.write("class/ana.py", RIGHT_PY).grade("");
    run.assert_not_graded("ana", "report.html has the cause");
    assert!(!(run.stdout + &room.read("out/feedback/ana.html")).contains("7654321"));
    assert!(room.read("out/report.html").contains("7654321"));
}
