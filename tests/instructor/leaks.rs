//! No export shows a student anything of a hidden case, or of a checker's message for the instructor.

use std::io::{Cursor, Read};

use serde_json::json;

use crate::support::*;

/// The hidden case's name, input and answer, what the program wrote about it, and the checker's message.
const SECRETS: [&str; 5] = ["secret-name", "7654321", "5308642", "on-stderr", "for-the-instructor"];
/// These formats show failures, so with `--show-hidden` they must have every secret.
const WITH_FAILURES: [&str; 6] =
    ["junit", "markdown", "gradescope", "feedback", "moodle-feedback", "canvas-feedback"];

/// Each format that `export --help` lists, so that a new one is tested too.
fn formats(room: &Room) -> Vec<String> {
    let help = room.run("export --help").stdout;
    let items = help.lines().filter_map(|line| line.trim().strip_prefix("- ")?.split_once(':'));
    items.map(|(name, _)| name.to_owned()).collect()
}

/// The student's file in the LMS's download, and the LMS's sheet.
fn download_and_sheet(format: &str) -> (&'static str, &'static str) {
    match format.trim_end_matches("-feedback") {
        "canvas" => {
            ("bob_7_81_a.py", "Student,ID,Section,Lab (5)\nPoints Possible,,,10\nBob,7,A,\n")
        }
        "blackboard" => (
            "Lab_bob_attempt_2027-03-01-10-00-00_a.py",
            "Username,Lab [Total Pts: 10 Score] |5,Grading Notes,Notes Format,Feedback to Learner,Feedback Format\nbob,,,,,\n",
        ),
        "brightspace" => (
            "7-29 - Bob Roe - Mar 1, 2027 1000 AM/a.py",
            "Username,Last Name,First Name,Lab Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n#bob,Roe,Bob,,#\n",
        ),
        _ => (
            "Bob_7_assignsubmission_file/a.py",
            "Identifier,Full name,Grade,Maximum grade,Feedback comments\nParticipant 7,Bob,,10.00,\n",
        ),
    }
}

fn graded_room(format: &str) -> Room {
    let checked = json!({"cases": "small", "compare": {"checker": "check.py"}});
    let tests = json!({"checked": checked, "more": {"cases": "more", "hidden": true}});
    let room = Room::doubling_with(json!({"tests": tests}));
    room.case("more/secret-name", "7654321\n", "15308642\n").write(
        "course/check.py",
        "import sys\nopen(sys.argv[3] + 'judgemessage.txt', 'w').write('for-the-' + 'instructor')\nsys.exit(43)",
    );
    let (file, sheet) = download_and_sheet(format);
    let program = "import sys\nn = input()\nprint(n)\nif len(n) > 2: print('on-' + 'stderr', file=sys.stderr)";
    room.write(&format!("class/{file}"), program).write("sheet.csv", sheet);
    assert_eq!(room.grade("--roster sheet.csv --show-hidden").status, 0);
    room
}

/// The text of a file or a folder, with each zip or workbook unpacked.
fn text_of(room: &Room, name: &str) -> String {
    let mut all = Vec::new();
    for bytes in files_in(&room.path(name)).into_values() {
        let Ok(mut zip) = zip::ZipArchive::new(Cursor::new(&bytes)) else {
            all.extend(bytes);
            continue;
        };
        for index in 0..zip.len() {
            zip.by_index(index).unwrap().read_to_end(&mut all).unwrap();
        }
    }
    String::from_utf8_lossy(&all).into_owned()
}

#[test]
fn secrets_are_exported_only_when_asked_for() {
    let formats = formats(&Room::empty());
    assert!(formats.len() >= 12, "{formats:?}");
    for format in &formats {
        let room = graded_room(format);
        let export = |to: &str, flag: &str| {
            let run = room.run(&format!("export {format} out --template sheet.csv -o {to} {flag}"));
            assert_eq!(run.status, 0, "{format}: {run:#?}");
            text_of(&room, to) + &run.stdout + &run.stderr
        };
        let for_students = export("plain", "") + &text_of(&room, "out/feedback");
        let for_instructor = export("full", "--show-hidden");
        for secret in SECRETS {
            assert!(!for_students.contains(secret), "{format} has {secret}:\n{for_students}");
            let shows_failures = WITH_FAILURES.contains(&&**format);
            assert_eq!(for_instructor.contains(secret), shows_failures, "{format}: {secret}");
        }
    }
}
