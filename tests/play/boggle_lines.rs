//! Boggle with its input from a pipe.

use std::time::Duration;

use assert_cmd::Command;
use gradekit::play::boggle::play_lines;
use gradekit::puzzles::word_lists::Language;
use insta::assert_snapshot;

fn boggle(arguments: &[&str], input: impl Into<Vec<u8>>) -> (bool, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gradekit"));
    let output = command.args(["play", "boggle"]).args(arguments).write_stdin(input).output();
    let output = output.unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn every_entry_gets_the_time_left_until_one_is_late() {
    let entries =
        [("jeans", 5), ("", 61), ("\x1b[2J", 70), ("jeans", 180), ("ace", 181), ("can", 182)];
    let entries = entries.map(|(word, second)| (word.to_owned(), Duration::from_secs(second)));
    let mut out = Vec::new();
    play_lines(&Language::English, 7, entries, &mut out).unwrap();
    assert_snapshot!("transcript", String::from_utf8(out).unwrap());
}

#[test]
fn french_is_the_default_and_other_languages_can_be_chosen() {
    let input = "\u{feff}ânesse\r\ncien\r\njinns";
    for (language, scored) in
        [(&[][..], "ANESSE"), (&["--language", "es"], "CIEN"), (&["--language", "en"], "JINNS")]
    {
        let (succeeded, output) = boggle(&[language, &["--seed", "7"]].concat(), input);
        assert!(succeeded && output.contains(&format!("✓ {scored}")), "{output}");
    }
}

#[test]
fn the_farewell_names_a_seed_that_gives_the_same_game() {
    let (_, first) = boggle(&[], "");
    let seed = first.trim_end().trim_end_matches('.').rsplit(' ').next().unwrap();
    assert_eq!(boggle(&["--seed", seed], "").1, first);
}

#[test]
fn a_list_of_ones_own_replaces_the_language() {
    let folder = tempfile::tempdir().unwrap();
    let list = folder.path().join("list.txt");
    std::fs::write(&list, "Çnj\nsans-gêne\nSénés\n").unwrap();
    let (_, output) = boggle(&["--seed", "7", "--dictionary", list.to_str().unwrap()], "cas\n");
    assert!(output.contains("✗ CAS: not in the dictionary"), "{output}");
    assert!(output.contains("2 SENES: "), "{output}");
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    for (arguments, input, cause) in [
        (&["--language", "german"][..], vec![], "there is no word list for `german`"),
        (&["--dictionary", "absent.txt"], vec![], "absent.txt: cannot be read"),
        (&["--dictionary", "-"], vec![], "the dictionary cannot be standard input"),
        (&[], vec![b'a'; 2000], "<stdin>:1: this line is longer than 1024 bytes"),
        (&[], b"\n\xe9t\xe9\n".to_vec(), "<stdin>:2: this line is not UTF-8"),
    ] {
        let (succeeded, output) = boggle(arguments, input);
        assert!(!succeeded && output.contains(cause), "{output}");
    }
}
