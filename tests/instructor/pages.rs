//! `report.html` and `feedback/`.

use std::process::Command;

use serde_json::json;

use crate::support::*;

const HOSTILE: [&str; 4] =
    ["<script>alert(1)</script>", "=1+1", "../x", "\"><img src=x onerror=alert(2)>"];

fn graded_room() -> Room {
    let mistakes = json!({"adds.py": "You add, where you should multiply."});
    let room = Room::doubling_with(json!({"mistakes": mistakes}));
    room.case("small/3", "5\n", "10\n")
        .write("course/adds.py", WRONG_PY)
        .run("course bless --course course");
    room.write("class/ana.py", RIGHT_PY).write("class/bob.py", WRONG_PY);
    room.write("class/copy.py", WRONG_PY.replace('\n', "\r\n")).write("class/damaged.zip", "PK");
    room.write("class/eva.c", RIGHT_C.replace("2 * n", "2 + n"));
    let printed = json!(format!("</script><!--{}", HOSTILE.join(" ")));
    room.write("class/<b onclick=alert(3)>.py", format!("print({printed})"));
    let rows = HOSTILE.map(|text| format!("\"{0}\",\"{0}\",\"{0}\"\n", text.replace('"', "\"\"")));
    room.write(
        "class/roster.csv",
        format!("student,name,note\nana,Ana Muñoz,\nbob,,\ncopy,,\neva,,\n{}", rows.concat()),
    );
    room.grade("");
    room
}

#[test]
fn feedback_has_a_page_for_each_student_with_their_work_alone() {
    let room = graded_room();
    let pages = files_in(&room.path("out/feedback"));
    assert_eq!(pages.len(), 10);
    assert!(
        pages.contains_key(std::path::Path::new("%2E.%2Fx.html"))
            && !room.path("out/x.html").exists()
    );
    let bob = room.read("out/feedback/bob.html");
    assert!(
        bob.contains("You add, where you should multiply.") && bob.contains("<mark>2</mark>3"),
        "{bob}"
    );
    assert!(!["Muñoz", "copy", "eva", "alert"].iter().any(|other| bob.contains(other)), "{bob}");
    for page in pages.into_values().map(|page| String::from_utf8(page).unwrap()) {
        assert!(!["<script", "<img", "<b onclick"].iter().any(|tag| page.contains(tag)), "{page}");
    }
}

#[test]
#[ignore = "needs Chromium, and Playwright in target/tools as .ci/run installs it"]
fn the_report_works_in_a_browser() {
    let room = graded_room();
    let mut python = Command::new(repository("target/tools/bin/python"));
    let output = python
        .arg(repository("tests/instructor/drive_report.py"))
        .arg(room.path("out"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
