//! `gradekit solve` as a user meets it.

use std::process::{Command, Stdio};

use crate::support::{gradekit, stdout_of};

const SOUP: &str = "2\nsol\naño\n3 4\nsolx\nxxxx\nxaño\n";
const SOUP_ANSWER: &str = "sol: [1,1] [1,2] [1,3]\naño: [3,2] [3,3] [3,4]\n";

fn solve(arguments: &[&str], input: impl Into<Vec<u8>>) -> assert_cmd::Command {
    let mut command = gradekit(&["solve"]);
    command.args(arguments).write_stdin(input);
    command
}

/// The message of a command that has to refuse its input.
fn refusal(command: &mut assert_cmd::Command) -> String {
    let refused = command.assert().code(2).stdout("");
    String::from_utf8_lossy(&refused.get_output().stderr).into_owned()
}

#[test]
fn how_the_file_was_saved_does_not_matter() {
    let life = ("life", "step 3 3 1\n110\n100\n000\n", "110\n110\n000\n");
    let trie = ("trie", "insert año\nkeys\nnext a\n", "insert año: new\nkeys: año\nnext a: ñ\n");
    for (exercise, input, answer) in [trie, ("soup", SOUP, SOUP_ANSWER), life] {
        let utf16 = format!("\u{feff}{input}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let saved: [Vec<u8>; 6] = [
            input.trim_end().into(),
            input.replace('\n', "\r\n").into(),
            input.replace('\n', "\r").into(),
            input.replace('\n', " \n").into(),
            format!("\u{feff}{input}\n\r\n").into(),
            utf16,
        ];
        for bytes in saved {
            solve(&[exercise, "-"], bytes).assert().success().stdout(answer).stderr("");
        }
    }
}

#[test]
fn a_trie_composes_its_keys_but_splits_a_text_as_it_was_written() {
    let input = "INSERT  e\u{301}\nhas\té\nhas É\nnext\nsplit e\u{301} y\n";
    let answer = [
        "insert e\u{301}: new",
        "has é: yes",
        "has É: no",
        "next: é",
        "split e\u{301} y: e=1 \u{301}=2  =1 y=1\n",
    ];
    solve(&["trie"], input).assert().success().stdout(answer.join("\n"));
}

#[test]
fn case_spaces_and_normal_form_do_not_hide_a_word() {
    let input = "2\nCafé\nla paz\n2 5\nC A F E\u{301} X\nL A P A Z\n";
    insta::assert_snapshot!(stdout_of(&mut solve(&["soup"], input)), @r"
    Café: [1,1] [1,2] [1,3] [1,4]
    la paz: [2,1] [2,2] [2,3] [2,4] [2,5]
    ");
}

#[test]
fn accents_are_folded_on_request_and_missing_words_are_listed() {
    let input = "4\npapá\npapa\naño\naño\n2 4\npapa\nanox\n";
    let cells = "[1,1] [1,2] [1,3] [1,4]";
    solve(&["soup"], input)
        .assert()
        .success()
        .stdout(format!("papa: {cells}\n"))
        .stderr("not found: papá\nnot found: año\n");
    solve(&["soup", "--fold-accents"], input)
        .assert()
        .success()
        .stdout(format!("papá: {cells}\npapa: {cells}\n"))
        .stderr("not found: año\n");
}

#[test]
fn the_grid_is_shown_with_dots_in_a_pipe_and_in_colour_when_forced() {
    let mut command = solve(&["soup", "--show"], "1\na🌎\n2 2\nax\nx🌎\n");
    assert_eq!(stdout_of(&mut command), "a🌎: [1,1] [2,2]\n\na  .\n.  🌎\n");

    let coloured = stdout_of(command.env("CLICOLOR_FORCE", "1"));
    assert!(coloured.contains("\x1b[32ma\x1b[0m  \x1b[2mx"), "{coloured:?}");
}

#[test]
fn malformed_input_gets_its_line_cause_and_next_step() {
    let long_word = format!("1\n{}\n1 1\na\n", "a".repeat(257));
    let inputs: [(&str, &[u8]); 21] = [
        ("trie", b""),
        ("trie", b"insert sol\n\nremove sol\n"),
        ("trie", b"keys\nhas\n"),
        ("trie", b"insert la paz\n"),
        ("soup", b""),
        ("soup", b"sol\n1 3\nsol\n"),
        ("soup", b"2\nsol\n1 3\nsol\n"),
        ("soup", b"1\nsol\nmar\n1 3\nsol\n"),
        ("soup", b"1\nsol\n2 3\nsol\n\nso\n"),
        ("soup", b"1\nsol\n2 3\nsol\n"),
        ("soup", b"1\nsol\n1 3\nsol\nmar\n"),
        ("soup", b"1\na\xf1o\n1 3\na\xf1o\n"),
        ("soup", long_word.as_bytes()),
        ("life", b""),
        ("life", b"step 1 3\n111\n"),
        ("life", b"step 1 3 -1\n111\n"),
        ("life", b"count 0 3\n"),
        ("life", b"count 99999999999999999999 3\n"),
        ("life", b"count 9000000 9000000\n1\n"),
        ("life", b"count 1 3\n1O1\n"),
        ("life", b"count 1 3\n1\x1b1\n"),
    ];
    let messages = inputs.map(|(exercise, input)| {
        let shown = input[..input.len().min(40)].escape_ascii();
        format!("{exercise} < \"{shown}\"\n{}", refusal(&mut solve(&[exercise], input)))
    });
    insta::assert_snapshot!("malformed", messages.join("\n"));
}

#[test]
fn a_faulty_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("short.txt"), "count 2 1\n1\n").unwrap();
    let too_large = std::fs::File::create(folder.path().join("large.txt")).unwrap();
    too_large.set_len((16 << 20) + 1).unwrap();

    for (file, expected) in [
        ("short.txt", "short.txt:3: the input ends before row 2 of 2"),
        ("large.txt", "large.txt: is larger than the limit of 16 MB"),
        ("absent.txt", "absent.txt: cannot be read"),
    ] {
        let message = refusal(gradekit(&["solve", "life", file]).current_dir(&folder));
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    // Each output is larger than a pipe holds, so a write fails whenever the pipe is closed.
    let rows = format!("{}\n", "1".repeat(400)).repeat(400);
    for (exercise, header) in [("soup", "1\n1\n400 400"), ("life", "count 400 400")] {
        let input = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&input, format!("{header}\n{rows}")).unwrap();
        let mut child = Command::new(env!("CARGO_BIN_EXE_gradekit"))
            .args(["solve", exercise])
            .arg(input.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        assert_cmd::assert::Assert::new(child.wait_with_output().unwrap()).success().stderr("");
    }
}
