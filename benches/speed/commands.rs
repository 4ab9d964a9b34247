//! Every other command, on an input and on one ten times as large.

use serde_json::json;

use crate::classes::with_cases;
use crate::succeed;
use crate::support::{RIGHT_C, Room};
use crate::timing::medians;

/// What each row's size counts at scale 1, the folder that it runs in, and its arguments. `NEW` is
/// a path that does not exist yet.
const COMMANDS: [(&str, &str, &str); 25] = [
    ("200 students", "", "grade class --course small --out NEW"),
    ("200 students", "", "export moodle moodle --template sheet.csv"),
    ("200 students", "", "export canvas out --template canvas.csv"),
    ("200 students", "", "export junit out"),
    ("200 students", "", "export markdown out"),
    ("200 students", "", "export xlsx out --output NEW"),
    ("200 students", "", "export sources out --output NEW"),
    ("200 students", "", "export feedback out --output NEW"),
    ("200 students", "", "export gradescope out --student s7"),
    ("200 students", "", "merge part1 part2 --out NEW"),
    ("200 cases", "", "course verify --course course"),
    ("200 cases", "", "course bless --course course"),
    ("200 cases", "", "course publish NEW --course course"),
    ("200 cases", "", "course import course/small --out NEW"),
    ("200 cases", "work", "list --course ../course"),
    ("200 cases", "NEW", "start double --course ../course"),
    ("200 cases", "work", "check --course ../course"),
    ("200 cases", "work", "pack --course ../course"),
    ("200 commands", "", "generate input trie 1 COMMANDS"),
    ("200 rows", "", "solve life life.in"),
    ("200 rows", "", "solve soup soup.in"),
    ("10,000 commands", "", "solve trie trie.in"),
    ("200 commands", "", "solve boggle boggle.in"),
    ("200 commands", "", "solve wordsearch wordsearch.in"),
    ("20 words", "", "generate wordsearch --seed 1 --overlap --random WORDS"),
];

fn workload(scale: usize) -> Room {
    let room = with_cases(200 * scale);
    let tests = json!({"small": {"cases": "small"}});
    let exercise = json!({"reference": "right.c", "starters": "starter", "tests": tests});
    room.tests(json!({"exercises": {"double": exercise}}));
    room.write("course/right.c", RIGHT_C).write("course/starter/double.c", "int main(void) {}");
    room.write("work/double.c", RIGHT_C);
    let tests =
        json!({"small": {"cases": [{"input": "2", "output": "4"}, {"input": "3", "output": "6"}]}});
    room.write("small/TESTS.json", json!({"exercises": {"double": {"tests": tests}}}).to_string());
    let mut sheet = String::from(
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Feedback comments\n",
    );
    let mut canvas =
        String::from("Student,ID,SIS Login ID,Section,double (1)\nPoints Possible,,,,100\n");
    for student in 0..200 * scale {
        let script = format!("#!/bin/sh\nread n; echo $((n * {})) # {student}\n", 2 + student % 3);
        room.write(&format!("class/s{student}/double"), &script);
        room.write(
            &format!("download/Name {student}_{student}_assignsubmission_file_/double"),
            script,
        );
        sheet += &format!(
            "Participant {student},Name {student},s{student}@example.org,Submitted,,100,\n"
        );
        canvas += &format!("Name {student},{student},s{student},A,\n");
    }
    room.write("sheet.csv", sheet).write("canvas.csv", canvas);
    for more in [
        "class --out out --roster canvas.csv",
        "download --out moodle --roster sheet.csv",
        "class --out part1 --shard 1/2",
        "class --out part2 --shard 2/2",
    ] {
        succeed(&mut room.command(&format!("grade --course small {more}")));
    }
    for exercise in ["boggle", "wordsearch"] {
        let input = room.command(&format!("generate input {exercise} 1 {}", 200 * scale)).output();
        room.write(&format!("{exercise}.in"), input.unwrap().stdout);
    }
    let rows = |piece: &str| (piece.repeat(250) + "\n").repeat(200 * scale);
    room.write("life.in", format!("step {} 1000 1000\n{}", 200 * scale, rows("0110")));
    room.write("soup.in", format!("2\nstop\npot\n{} 1000\n{}", 200 * scale, rows("stop")));
    let commands = (0..10_000 * scale).map(|number| format!("insert w{}\n", number * 7919));
    room.write("trie.in", String::from_iter(commands));
    room
}

pub fn report() {
    let rooms = [1, 10].map(|scale| (workload(scale), scale));
    println!("commands: milliseconds at the size shown, and at ten times that");
    for (size, folder, args) in COMMANDS {
        let run = |(room, scale): &(Room, usize)| {
            let new = tempfile::tempdir_in(room.path("")).unwrap().keep();
            let args = args
                .replace("NEW", &new.join("new").to_string_lossy())
                .replace("COMMANDS", &(200 * scale).to_string())
                .replace("WORDS", &(20 * scale).to_string());
            let folder = if folder == "NEW" { new } else { room.path(folder) };
            succeed(room.command(&args).current_dir(folder));
        };
        let [small, large] = medians(3, [&|| run(&rooms[0]), &|| run(&rooms[1])]);
        println!(
            "  {args:54} {size:16} {:6.0} {:6.0} {:5.1}x",
            small * 1e3,
            large * 1e3,
            large / small
        );
    }
}
