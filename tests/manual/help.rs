//! `--help`, and completions.

use crate::support::*;

/// Each command that `--help` lists, at any depth, with its own help.
pub fn screens(room: &Room, command: &str) -> Vec<(String, String)> {
    let help = room.run(&format!("{command} --help")).stdout;
    let listed = help.split_once("Commands:\n").map_or("", |(_, rest)| rest);
    let names = listed.lines().map_while(|line| line.split_whitespace().next());
    let below = names
        .filter(|name| *name != "help")
        .flat_map(|it| screens(room, &format!("{command} {it}")));
    below.chain([(command.trim().to_owned(), help.clone())]).collect()
}

pub fn examples(help: &str) -> Vec<&str> {
    let lines = help.split_once("\nExample").map_or("", |(_, rest)| rest).lines().skip(1);
    let examples = lines.map_while(|line| line.strip_prefix("  "));
    examples.filter_map(|line| line.split("   ").next()).collect()
}

#[test]
fn each_command_has_an_example_of_itself() {
    let screens = screens(&Room::empty(), "");
    assert!(screens.len() > 25);
    for (command, help) in screens {
        let is_of_it = |example: &&str| example.contains(&format!("gradekit {command}"));
        assert!(examples(&help).iter().any(is_of_it), "{help}");
    }
}

#[test]
fn a_slip_is_followed_by_the_commands_examples() {
    Room::empty().run("start life c").assert_refused("gradekit start life --lang c");
}

#[test]
fn bash_completes_commands_and_options_but_no_hidden_ones() {
    let room = Room::empty();
    let script = r#"source <(gradekit completions bash)
        complete_it() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _gradekit gradekit "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}"; }
        complete_it gradekit g; complete_it gradekit grade --ro; complete_it gradekit export m; complete_it gradekit ''"#;
    let run = room.write("try.sh", script).finish(&mut room.script(room.path("try.sh")));
    assert!(
        run.stdout.starts_with("grade generate\n--roster\nmoodle moodle-feedback markdown\n"),
        "{run:?}"
    );
    assert!(
        run.stdout.contains("doctor")
            && !run.stdout.contains("judge")
            && !run.stdout.contains("__")
    );
}

#[test]
fn a_folder_that_is_gone_is_named_as_the_cause() {
    let room = Room::empty();
    room.write("try.sh", "mkdir gone; cd gone; rmdir ../gone; gradekit list");
    room.finish(&mut room.script(room.path("try.sh"))).assert_refused("go to a folder that exists");
}
