//! `gradekit generate wordsearch`.

use std::process::Command;

use gradekit::puzzles::word_lists::Language;
use serde_json::Value;

use crate::support::{gradekit, stdout_of};

const SPANISH: &str = "año niño cigüeña corazón árbol";
const RUSSIAN: &str = "кошка ёжик медведь заяц";

fn generate(arguments: &str) -> assert_cmd::Command {
    let mut command = gradekit(&["generate", "wordsearch"]);
    command.args(arguments.split(' ').filter(|argument| !argument.is_empty()));
    command
}

fn words_in(command: &mut assert_cmd::Command) -> Vec<String> {
    let json: Value = serde_json::from_str(&stdout_of(command.args(["--format", "json"]))).unwrap();
    json["words"].as_object().unwrap().keys().cloned().collect()
}

#[test]
fn a_seed_always_gives_the_same_puzzle() {
    let formats = ["text", "json", "soup"].map(|format| {
        let arguments = format!("Sol año arc-en --size 6 --seed 7 --diagonals --format {format}");
        stdout_of(&mut generate(&arguments))
    });
    insta::assert_snapshot!("formats", formats.join("\n"));
}

#[test]
fn words_come_from_arguments_and_a_file_each_once() {
    let mut command = generate("sol --words -");
    command.write_stdin("\u{feff}SOL\r\n\r\n  Buenos  Aires \r\nan\u{303}o\r\naño");
    assert_eq!(words_in(&mut command), ["Buenos Aires", "año", "sol"]);
}

#[test]
fn random_words_come_from_the_chosen_list_and_fit_the_grid() {
    let spanish = Language::Spanish.classroom_words();
    let drawn = words_in(&mut generate("--random 4 --language es --size 7 --seed 1"));
    assert!(drawn.len() == 4 && drawn.iter().all(|word| spanish.contains(word)), "{drawn:?}");

    let mut own = generate("--random 2 --dictionary - --size 4");
    assert_eq!(words_in(own.write_stdin("a\nsol\nSOL\nelefante\nx,y\nmar\n")).len(), 2);
}

#[test]
fn nothing_is_dropped_and_every_refusal_says_why() {
    let crowded = String::from_iter(('a'..='q').map(|c| format!("{c}{c}{c}{c}{c}{c} ")));
    let many = "a\n".repeat(2001);
    let cases = [
        ("sol Elefante --size 4", ""),
        ("sol mar pez luz --size 3", ""),
        (&format!("{crowded} --size 10 --diagonals --overlap"), ""),
        ("", ""),
        ("sol --size 0", ""),
        ("sol --size 301", ""),
        ("sol,mar", ""),
        ("so\u{1b}[2Jl", ""),
        ("--words -", "sol\n\n--\n"),
        ("--words -", ""),
        ("--words -", &many),
        ("--random 2001", ""),
        ("--random 3 --dictionary -", "sol\nmar\n"),
    ];
    let errors = cases.map(|(arguments, input)| {
        let run = generate(arguments).args(["--seed", "1"]).write_stdin(input).assert();
        let errors = String::from_utf8_lossy(&run.get_output().stderr).into_owned();
        run.code(2).stdout("");
        format!("{arguments:?}\n{errors}")
    });
    insta::assert_snapshot!("refusals", errors.join("\n"));
}

#[test]
fn a_repeat_that_a_full_grid_forces_is_reported() {
    let run = generate("ab a b --size 2 --seed 1").assert().success();
    let errors = String::from_utf8_lossy(&run.get_output().stderr);
    assert!(errors.starts_with("warning: the grid is so full that it spells ab a second time"));
}

#[test]
fn the_page_keeps_every_script_and_treats_markup_as_text() {
    let page = stdout_of(&mut generate("ёжик <b>& --format html --title <i>Ñ</i>"));
    assert!(page.contains("<meta charset=\"utf-8\">") && page.contains(">ё</text>"));
    assert_eq!(page.matches("<bdi>ёжик</bdi>").count(), 2);
    assert_eq!(page.matches("<line ").count(), 2);
    assert!(page.contains("&lt;b&gt;&amp;") && page.contains("&lt;i&gt;Ñ&lt;/i&gt;"));
    assert!(!page.contains("<b>") && !page.contains("<i>"));
}

#[test]
#[ignore = "needs chromium, pdftotext and a font with Cyrillic letters"]
fn the_page_prints_on_one_sheet_and_its_key_on_a_second() {
    for (words, more) in [(SPANISH, ""), (RUSSIAN, "--size 40"), (SPANISH, "--random 150")] {
        let folder = tempfile::tempdir().unwrap();
        let page = folder.path().join("page.html");
        let html = stdout_of(&mut generate(&format!("{words} {more} --seed 1 --format html")));
        std::fs::write(&page, html).unwrap();
        let mut chromium = Command::new("chromium");
        chromium.args(["--headless", "--no-sandbox", "--disable-gpu", "--user-data-dir=profile"]);
        chromium.args(["--disable-background-networking", "--print-to-pdf=page.pdf"]);
        chromium.arg(format!("file://{}", page.display())).current_dir(&folder);
        assert!(chromium.output().unwrap().status.success());

        let mut reader = assert_cmd::Command::new("pdftotext");
        let text = stdout_of(reader.args(["page.pdf", "-"]).current_dir(&folder));
        let sheets: Vec<_> = text.split_terminator('\u{c}').collect();
        assert_eq!(Vec::from_iter(sheets.iter().map(|s| s.contains("Answer key"))), [false, true]);
        for word in words.split(' ') {
            assert!(sheets.iter().all(|sheet| sheet.contains(word)), "{word}");
        }
    }
}
