//! Runs the commands of each page and each `--help`, among the files that they speak of.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::symlink;

use crate::help;
use crate::support::archives::zip_of;
use crate::support::*;

/// The commands that are not run here, by how they start or a part of them.
const ELSEWHERE: [&str; 12] = [
    // They build, test, install or pack gradekit itself.
    "cargo ",
    "bash .ci/",
    "gradekit-Linux-x86_64",
    // They make the word lists from packages.
    "apt-get ",
    // Other tests run these.
    "grade examples/class",
    "--watch",
    // These need Slurm, or take most of a minute; `.ci/run` has the second.
    "ci/slurm.sh",
    "`gradekit course verify`",
    // These are named in passing, or stand for many.
    "`gradekit judge`",
    "`gradekit __warden`",
    "`gradekit course import`",
    "`gradekit merge`",
];

/// What the words in capitals stand for.
const PLACEHOLDERS: [(&str, &str); 7] = [
    ("LOGIN", "ana"),
    ("grade PATH", "grade handed-in --course lab1"),
    ("FORMAT [RESULTS_DIR] [--output FILE]", "junit"),
    ("SOURCE", "lab1-template"),
    ("EXERCISE SEED SIZE", "life 1 5"),
    ("new DIR", "new mine"),
    ("--course DIR", "--course .written"),
];

const WORKSHEET: &str = "Identifier,Full name,Email address,Grade,Maximum Grade\n\
    Participant 1,Ana,ana@example.edu,,10.00\nParticipant 2,Bob,bob@example.edu,,10.00\n";
const GRADEBOOK: &str =
    "Student,ID,Section,Lab 1 (5)\nPoints Possible,,,10.00\nAna,1,A,\nBob,2,A,\n";

fn furnished() -> Room {
    let room = Room::doubling();
    fs::rename(room.path("course"), room.path("lab1")).unwrap();
    // In a hidden folder, `pack` does not try these as the built-in exercises.
    room.write(".class/ana.py", RIGHT_PY).write(".class/bob.py", WRONG_PY);
    symlink(".class", room.path("class")).unwrap();
    symlink("class", room.path("handed-in")).unwrap();
    symlink("lab1", room.path("handout")).unwrap();
    let moodle = ["Ana_1_assignsubmission_file/a.py", "Bob_2_assignsubmission_file/a.py"];
    room.write("moodle.zip", zip_of(&moodle.map(|name| (name, RIGHT_PY))));
    room.write(
        "submissions.zip",
        zip_of(&[("ana_1_11_a.py", RIGHT_PY), ("bob_2_12_a.py", RIGHT_PY)]),
    );
    room.write("worksheet.csv", WORKSHEET).write("gradebook.csv", GRADEBOOK);
    furnish_other_systems(&room);
    let mut groups = rust_xlsxwriter::Workbook::new();
    groups
        .add_worksheet()
        .write_row_matrix(0, 0, [["email", "group"], ["ana@example.edu", "A"]])
        .unwrap();
    room.write("groups.xlsx", groups.save_to_buffer().unwrap());
    room.write("groups.csv", "email,group\nana@example.edu,A\n").write("words.txt", "pears\nsea\n");
    room.write("gun.rle", "x = 3, y = 1\n3o!\n");
    room.write(
        "lab1-template/.github/classroom/autograding.json",
        r#"{"tests": [{"run": "true"}]}"#,
    );
    let soup = "exercises/soup/cases/directions/all-eight.in";
    room.write(soup, fs::read(repository(soup)).unwrap());
    room
}

fn furnish_other_systems(room: &Room) {
    let attempt = "Lab 1_ana_attempt_2027-03-01-10-00-00_a.py";
    room.write("blackboard.zip", zip_of(&[(attempt, RIGHT_PY)]));
    room.write("grade-center.csv", "Username,Lab 1 [Total Pts: 10 Score] |5\nana,\n");
    let folder = "7-29 - Ana Doe - Mar 1, 2027 1000 AM/a.py";
    room.write("brightspace.zip", zip_of(&[(folder, RIGHT_PY)]));
    let header = "Username,Last Name,First Name,Lab 1 Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator";
    room.write("grades-export.csv", format!("{header}\n#ana,Doe,Ana,,#\n"));
    let metadata = "submission_1:\n  :created_at: 2027-03-01 10:00:00 Z\n";
    let export = [("submission_metadata.yml", metadata), ("submission_1/a.py", RIGHT_PY)];
    room.write("gradescope.zip", zip_of(&export));
    for work in ["lab1-work", "lab2-work"] {
        symlink("class", room.path(work)).unwrap();
    }
}

/// What has to have been done before a command, which its page takes for granted.
fn groundwork(command: &str) -> &'static str {
    let has = |part| command.contains(part);
    match () {
        () if has("new lab1") || has("--out lab1") => "mv lab1 \"$(mktemp -d)\"",
        () if has("--earlier") => {
            "cp -r lab1 lab2; echo '{\"late\": {\"free_days\": 3}}' > lab2/DATES.json"
        }
        () if has("course publish") => "rm handout",
        () if has("--course .written") => {
            "gradekit course new .written --builtin; gradekit start life"
        }
        () if has("course verify") => "rm -r lab1; gradekit course new lab1",
        () if has("gradekit check") || has("gradekit pack") => {
            "[ -e life ] || gradekit start life --lang c"
        }
        () if has("gradekit start") => "rm -rf life",
        () if has("gradekit decide") => {
            "rm -rf gradekit-results; gradekit grade class --course lab1"
        }
        () if has("gradekit export") => {
            "[ -e gradekit-results ] || gradekit grade moodle.zip --course lab1 --roster worksheet.csv"
        }
        // A page's examples grade different classes, and one class's results never replace another's.
        () if has("gradekit grade") && !has("--student") => "rm -rf gradekit-results",
        () if has("gradekit merge") => {
            "[ -e shards ] || gradekit grade class --course lab1 --shard 1/1 --out shards/1"
        }
        () if has("config.fish") => "mkdir -p ~/.config/fish",
        () => "",
    }
}

/// Runs them in order in one folder, and gives how many.
fn run_all<'a>(source: &str, commands: impl Iterator<Item = &'a str>) -> usize {
    let is_run = |it: &&str| !ELSEWHERE.iter().any(|part| it.contains(part));
    let commands: Vec<&str> = commands.filter(is_run).collect();
    let room = furnished();
    for command in &commands {
        let command = PLACEHOLDERS
            .iter()
            .fold(command.trim_matches('`').to_owned(), |it, (name, word)| it.replace(name, word));
        let script =
            format!("set -o pipefail\n{{ :\n{}\n}} >/dev/null\n{command}", groundwork(&command));
        let mut script = room.write("command.sh", script).script(room.path("command.sh"));
        // A shell's settings are written to, and a toolchain may need the real home.
        script.envs(command.contains('~').then(|| ("HOME", room.path(""))));
        let run = room.finish(&mut script);
        let is_starter_checked = run.status == 1 && command.contains("gradekit check");
        // A game has read its options and files by the time that it asks for a terminal.
        let is_game = command.contains("gradekit play") && run.stderr.contains("terminal");
        assert!(run.status == 0 || is_starter_checked || is_game, "{source}: {command}\n{run:#?}");
    }
    commands.len()
}

/// The lines of its shell blocks, and then the commands in its text.
fn commands_of(page: &str) -> Vec<&str> {
    let blocks = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    let lines = blocks.flat_map(str::lines).map(str::trim).filter(|line| !line.is_empty());
    let mut seen = BTreeSet::new();
    let starts = page.match_indices("`gradekit ").chain(page.match_indices("`GRADEKIT_SANDBOX"));
    let quoted = starts.filter_map(|(at, _)| Some(&page[at..at + 2 + page[at + 1..].find('`')?]));
    lines.chain(quoted.filter(|it| !it.contains("snapshot 1") && seen.insert(*it))).collect()
}

#[test]
fn the_commands_of_each_page_work() {
    let pages = repository("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.is_file()).chain([repository("README.md")]);
    let run = pages.map(|path| {
        let page = fs::read_to_string(&path).unwrap();
        // The tutorial is one script, with a test of its own.
        let rest = page.split_once("**Grade it,**").and_then(|(_, it)| it.split_once("```\n\n"));
        run_all(&path.display().to_string(), commands_of(rest.map_or(&page, |it| it.1)).into_iter())
    });
    assert!(run.sum::<usize>() > 50);
}

#[test]
fn the_examples_of_each_help_work() {
    let screens = help::screens(&Room::empty(), "");
    let mut seen = BTreeSet::new();
    let run = screens.iter().map(|(command, help)| {
        run_all(command, help::examples(help).into_iter().filter(|it| seen.insert(*it)))
    });
    assert!(run.sum::<usize>() > 30);
}

#[test]
fn each_link_leads_somewhere() {
    let pages = repository("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for path in pages.filter(|it| it.is_file()).chain(["README.md", "CHANGELOG.md"].map(repository))
    {
        let page = fs::read_to_string(&path).unwrap();
        let links = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let text = fs::read_to_string(&target).unwrap_or_default().to_lowercase();
            let anchor = |line: &str| {
                line.trim_start_matches(['#', ' '])
                    .replace(['.', '\'', ':', ','], "")
                    .replace(' ', "-")
            };
            let has_heading =
                text.lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            assert!(
                target.exists() && (heading.is_empty() || has_heading),
                "{}: {link}",
                path.display()
            );
        }
    }
}
