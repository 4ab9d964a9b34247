//! The reference solvers, each against a peer that does the same job on one core.
//!
//! - `LIFEALG` names the program of rokicki/lifealg, with `avx23` built in. It needs a `calloc`
//!   that aligns to 32 bytes, which glibc's does not.
//! - `BOGGLE_PEER` names a program around `Boggler<4, 4>` of danvk/hybrid-boggle. Run as
//!   `PEER WORDS BOARDS`, it reads boards of 16 letters and prints a total a line.
//! - `ENABLE2K` names that word list, with one word a line.

use std::env;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use gradekit::puzzles::boggle::rolls;
use gradekit::puzzles::grid::DIRECTIONS;
use gradekit::puzzles::word_lists::Language;
use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use super::{GRADEKIT, Row};
use crate::timing::medians;

const ROUNDS: usize = 9;

/// A random grid of 2048 × 2048, for 10,000 generations.
pub fn life(folder: &Path) -> Row {
    const SIDE: usize = 2048;
    const GENERATIONS: usize = 10_000;
    // The peer keeps its top and bottom rows dead, so ours is given those between them.
    const INSIDE: usize = SIDE - 2;
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut cell = || if random.next_u32() % 100 < 37 { '1' } else { '0' };
    let rows = Vec::from_iter((0..INSIDE).map(|_| String::from_iter((0..SIDE).map(|_| cell()))));
    let task = format!("step {INSIDE} {SIDE} {GENERATIONS}\n{}\n", rows.join("\n"));
    fs::write(folder.join("life.in"), task).unwrap();
    let ours = || run(folder, GRADEKIT, &["solve", "life", "life.in"], "ours");
    let job = format!("{SIDE} × {SIDE}, {GENERATIONS} generations");
    let Some(lifealg) = path_in("LIFEALG") else { return alone(&ours, &job, "LIFEALG") };

    let pattern = rows.join("$\n").replace('0', "b").replace('1', "o");
    fs::write(folder.join("life.rle"), format!("x = {SIDE}, y = {INSIDE}\n{pattern}!\n")).unwrap();
    // With one increment for the whole run, it counts the population only at the end.
    let options =
        format!("-w {SIDE} -h {SIDE} -m {GENERATIONS} -i {GENERATIONS} -f life.rle avx23");
    let peer = || run(folder, &lifealg, &Vec::from_iter(options.split(' ')), "peer");
    let [ours, peer] = medians(ROUNDS, [&ours, &peer]);

    let population = read(folder, "ours.out").matches('1').count();
    let report = read(folder, "peer.out");
    assert!(report.contains(&format!("Final pop is {population} ")), "{population}: {report}");
    Row { ours, peers: vec![("lifealg avx23", peer)], note: format!("{job}; populations agree") }
}

/// The totals of 50,000 rolled boards.
pub fn boggle(folder: &Path) -> Row {
    const BOARDS: usize = 50_000;
    let boards = rolls(1).take(BOARDS).map(|board| board.to_string().replace('/', "") + "\n");
    fs::write(folder.join("boards"), String::from_iter(boards)).unwrap();
    let (words, list) = english_words();
    fs::write(folder.join("words"), words.join("\n") + "\n").unwrap();
    let arguments = ["solve", "boggle", "--scores", "--qu", "--dictionary", "words", "boards"];
    let ours = || run(folder, GRADEKIT, &arguments, "ours");
    let job = format!("{BOARDS} rolled boards, {list}");
    let (Some(program), Some(_)) = (path_in("BOGGLE_PEER"), path_in("ENABLE2K")) else {
        return alone(&ours, &job, "BOGGLE_PEER and ENABLE2K");
    };

    let peer = || run(folder, &program, &["words", "boards"], "peer");
    let [ours, peer] = medians(ROUNDS, [&ours, &peer]);
    assert!(read(folder, "ours.out") == read(folder, "peer.out"), "the totals differ");
    Row { ours, peers: vec![("hybrid-boggle", peer)], note: format!("{job}; totals agree") }
}

/// 85,000 words in 1000 × 1000 random letters.
pub fn soup(folder: &Path) -> Row {
    const SIDE: usize = 1000;
    const WORDS: usize = 85_000;
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let (mut words, list) = english_words();
    while words.len() > WORDS {
        words.swap_remove(random.next_u32() as usize % words.len());
    }
    words.sort();
    let mut letter = || char::from(b'a' + (random.next_u32() % 26) as u8);
    let rows = Vec::from_iter((0..SIDE).map(|_| String::from_iter((0..SIDE).map(|_| letter()))));
    let task =
        format!("{}\n{}\n{SIDE} {SIDE}\n{}\n", words.len(), words.join("\n"), rows.join("\n"));
    fs::write(folder.join("soup.in"), task).unwrap();
    let ours = || run(folder, GRADEKIT, &["solve", "soup", "soup.in"], "ours");
    let job = format!("{SIDE} × {SIDE}, {} words of {list}", words.len());
    if path_in("ENABLE2K").is_none() {
        return alone(&ours, &job, "ENABLE2K");
    }

    let nfa = || aho_corasick_soup(folder, AhoCorasickKind::ContiguousNFA, "nfa");
    let dfa = || aho_corasick_soup(folder, AhoCorasickKind::DFA, "dfa");
    let [ours, nfa, dfa] = medians(ROUNDS, [&ours, &nfa, &dfa]);
    let printed = |name| ["out", "err"].map(|stream| read(folder, &format!("{name}.{stream}")));
    let expected = printed("ours");
    assert!(printed("nfa") == expected && printed("dfa") == expected, "the hits differ");
    let note = format!("{job}, {} hits; outputs agree", expected[0].lines().count());
    Row { ours, peers: vec![("aho-corasick NFA", nfa), ("aho-corasick DFA", dfa)], note }
}

/// Does what `solve soup` does, for distinct words of two or more letters from `a` to `z`.
/// It runs in this process, so it is spared a start.
fn aho_corasick_soup(folder: &Path, kind: AhoCorasickKind, name: &str) {
    let text = read(folder, "soup.in");
    let mut lines = text.lines();
    let count = lines.next().unwrap().parse().unwrap();
    let words = Vec::from_iter(lines.by_ref().take(count));
    let rows = Vec::from_iter(lines.skip(1).map(str::as_bytes));
    let automaton = AhoCorasick::builder().kind(Some(kind)).build(&words).unwrap();

    let [mut out, mut notes] =
        outputs(folder, name).map(|to| BufWriter::with_capacity(1 << 16, to));
    let mut found = vec![false; count];
    let row_texts = Vec::from_iter((1..=rows.len()).map(|row| format!(" [{row},")));
    let column_texts = Vec::from_iter((1..=rows[0].len()).map(|column| format!("{column}]")));
    for (row, mut hits) in hits_by_row(&automaton, &rows).into_iter().enumerate() {
        hits.sort_unstable();
        for hit in hits {
            let [column, way, length] = [48, 44, 32].map(|shift| (hit >> shift) as isize);
            let (word, (down, right)) = (hit as u32 as usize, DIRECTIONS[way as usize & 7]);
            found[word] = true;
            let mut put = |text: &str| out.write_all(text.as_bytes()).unwrap();
            put(words[word]);
            put(":");
            for step in 0..length & 0xfff {
                put(&row_texts[row.wrapping_add_signed(step * down)]);
                put(&column_texts[(column + step * right) as usize]);
            }
            put("\n");
        }
    }
    for (word, _) in words.iter().zip(found).filter(|(_, found)| !found) {
        writeln!(notes, "not found: {word}").unwrap();
    }
    out.flush().and(notes.flush()).unwrap();
}

/// The hits that start in each row. Each is its column, direction, length and word in one number,
/// which sorts quickly into the order of the output.
fn hits_by_row(automaton: &AhoCorasick, rows: &[&[u8]]) -> Vec<Vec<u64>> {
    let (height, width) = (rows.len() as isize, rows[0].len() as isize);
    let letter = |row: isize, column: isize| rows.get(row as usize)?.get(column as usize).copied();
    let sides = (0..height).flat_map(|row| [(row, 0), (row, width - 1)]);
    let ends = (1..width - 1).flat_map(|column| [(0, column), (height - 1, column)]);
    let border = Vec::from_iter(sides.chain(ends));

    let (mut hits, mut line) = (vec![Vec::new(); rows.len()], Vec::new());
    for ((down, right), way) in DIRECTIONS.into_iter().zip(0..) {
        let starts_a_line =
            |cell: &&(isize, isize)| letter(cell.0 - down, cell.1 - right).is_none();
        for &(row, column) in border.iter().filter(starts_a_line) {
            line.clear();
            line.extend((0..).map_while(|step| letter(row + step * down, column + step * right)));
            for hit in automaton.find_overlapping_iter(&line) {
                let (step, length) = (hit.start() as isize, hit.len() as u64);
                let place = ((column + step * right) as u64) << 48 | way << 44 | length << 32;
                hits[(row + step * down) as usize].push(place | hit.pattern().as_u64());
            }
        }
    }
    hits
}

/// ENABLE2K, or else the built-in list, and which of them it is.
fn english_words() -> (Vec<String>, &'static str) {
    match path_in("ENABLE2K") {
        Some(path) => {
            (fs::read_to_string(path).unwrap().lines().map(String::from).collect(), "ENABLE2K")
        }
        None => (Language::English.words_where(|_| true), "the built-in English list"),
    }
}

fn path_in(variable: &str) -> Option<PathBuf> {
    let path = env::var_os(variable)?;
    Some(fs::canonicalize(path).unwrap_or_else(|error| panic!("{variable}: {error}")))
}

fn alone(ours: &dyn Fn(), job: &str, variables: &str) -> Row {
    let [ours] = medians(ROUNDS, [ours]);
    Row { ours, peers: Vec::new(), note: format!("{job}; set {variables} to compare") }
}

/// Runs `program` in `folder`, where `NAME.out` and `NAME.err` take what it prints.
fn run(folder: &Path, program: impl AsRef<Path>, arguments: &[&str], name: &str) {
    let [out, err] = outputs(folder, name);
    let mut command = Command::new(program.as_ref());
    command.args(arguments).current_dir(folder).stdout(out).stderr(err);
    assert!(command.status().unwrap().success(), "{command:?} failed");
}

/// New files each time: a file system may rush to the disk what is written over an old one.
fn outputs(folder: &Path, name: &str) -> [File; 2] {
    ["out", "err"].map(|stream| {
        let path = folder.join(format!("{name}.{stream}"));
        fs::remove_file(&path).ok();
        File::create_new(path).unwrap()
    })
}

fn read(folder: &Path, file: &str) -> String {
    fs::read_to_string(folder.join(file)).unwrap()
}
