//! Boggle's dictionary, solver, round and generator, against plain versions with no trie.

use std::collections::BTreeSet;
use std::time::Duration;

use gradekit::puzzles::boggle::{
    Board, Dictionary, Find, MAX_CELLS, ROUND_TIME, Refusal, Round, Script, Solver, TooManyPaths,
    check, generate, solve, time_left, total, trace,
};
use gradekit::puzzles::grid::Cell;
use gradekit::puzzles::seeded::Size;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{rectangles, seeded};

/// The first way to go on from `path` that spells `rest`. Every cell is tried at every step.
fn plain_path(rows: &[Vec<&str>], rest: &str, path: Vec<Cell>) -> Option<Vec<Cell>> {
    if rest.is_empty() {
        return Some(path);
    }
    let cells = (0..rows.len()).flat_map(|row| (0..rows[0].len()).map(move |c| (row, c)));
    let touches = |a: Cell, b: Cell| a.0.abs_diff(b.0) <= 1 && a.1.abs_diff(b.1) <= 1;
    cells
        .filter(|cell| !path.contains(cell) && path.last().is_none_or(|&end| touches(end, *cell)))
        .find_map(|cell| {
            let rest = rest.strip_prefix(rows[cell.0][cell.1])?;
            plain_path(rows, rest, [&path[..], &[cell]].concat())
        })
}

/// Looks for each word by itself.
fn plain_solve(rows: &[Vec<&str>], words: &[String]) -> Vec<Find> {
    let find = |word: &String| {
        let points = [0, 0, 0, 1, 1, 2, 3, 5, 11][word.chars().count().min(8)];
        let path = plain_path(rows, word, Vec::new()).filter(|_| points > 0)?;
        Some(Find { word: word.clone(), points, path })
    };
    let mut finds = Vec::from_iter(BTreeSet::from_iter(words).into_iter().filter_map(find));
    finds.sort_by_key(|find| usize::MAX - find.points);
    finds
}

/// Boards of few letters, so that random words are often on them.
fn faces() -> impl Strategy<Value = Vec<Vec<&'static str>>> {
    rectangles(select(&["a", "a", "u", "ñ", "qu"][..]), 4, 4)
}

fn words() -> impl Strategy<Value = Vec<String>> {
    vec("(a|a|u|ñ|qu?){1,8}", 0..40)
}

fn board_of(rows: &[Vec<&str>]) -> Board {
    let text: String = rows.iter().map(|row| row.concat().replace("qu", "q") + "/").collect();
    text.parse::<Board>().unwrap().with_qu()
}

fn dictionary_of(entries: &[String]) -> Dictionary {
    entries.iter().map(String::as_str).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_dictionary_is_the_set_of_its_words(
        entries in vec("[azñя山'-]{0,3}", 0..60),
        others in vec("[abzñя山]{0,4}", 20),
    ) {
        let is_word = |entry: &&String| !entry.is_empty() && !entry.contains(['-', '\'']);
        let set = BTreeSet::from_iter(entries.iter().filter(is_word));
        let dictionary = dictionary_of(&entries);
        prop_assert_eq!(dictionary.len(), set.len());
        for word in entries.iter().chain(&others) {
            prop_assert_eq!(dictionary.contains(word), set.contains(word), "{}", word);
        }
    }

    #[test]
    fn the_solver_finds_what_a_plain_search_does(rows in faces(), words in words()) {
        let (board, dictionary) = (board_of(&rows), dictionary_of(&words));
        let expected = plain_solve(&rows, &words);
        let points: usize = expected.iter().map(|find| find.points).sum();
        prop_assert_eq!(total(&board, &dictionary)?, points);
        prop_assert_eq!(solve(&board, &dictionary)?, expected);
        for word in &words {
            prop_assert_eq!(trace(&board, word)?, plain_path(&rows, word, Vec::new()));
        }
    }

    #[test]
    fn a_solver_forgets_each_board_whatever_its_size(
        boards in vec(rectangles(select(&["a", "b", "u", "z", "ñ", "я", "qu"][..]), 7, 7), 1..4),
        words in vec("(a|b|u|z|ñ|я|qu?){1,6}", 0..60),
    ) {
        let dictionary = dictionary_of(&words);
        let mut solver = Solver::new(&dictionary);
        for rows in boards.iter().chain(&boards) {
            prop_assert_eq!(solver.solve(&board_of(rows))?, plain_solve(rows, &words));
        }
    }

    #[test]
    fn a_round_scores_each_word_once(rows in faces(), words in words(), played in 0..40_usize) {
        let dictionary = dictionary_of(&words);
        let mut round = Round::new(board_of(&rows), &dictionary)?;
        let played = &words[..played.min(words.len())];
        let earned: usize = [played, played].concat().iter()
            .filter_map(|word| Some(round.play(word, ROUND_TIME).ok()?.points))
            .sum();

        let (found, missed): (Vec<_>, Vec<_>) =
            plain_solve(&rows, &words).into_iter().partition(|find| played.contains(&find.word));
        prop_assert_eq!(earned, found.iter().map(|find| find.points).sum::<usize>());
        prop_assert_eq!(round.score(), earned);
        prop_assert!(round.missed().eq(&missed));
    }

    #[test]
    fn a_board_reads_back_as_it_is_written(rows in faces()) {
        let board = board_of(&rows);
        prop_assert_eq!(board.to_string().parse::<Board>()?.with_qu(), board);
    }

    #[test]
    fn any_script_is_answered_or_refused_at_one_of_its_lines(
        commands in vec("(play|trace|points|lookup|board|wait|roll) ([aQ/ñŒ\u{301}1-]{0,5}|\\PC)", 0..4),
    ) {
        let input = format!("1\naqa\nboard aq/añ\n{}", commands.join("\n"));
        match input.parse::<Script>() {
            Ok(script) => {
                let mut output = Vec::new();
                script.write_output(0, &mut output)?;
                prop_assert_eq!(check(&input, &String::from_utf8(output)?)?, Ok(()));
            }
            Err(error) => prop_assert!((4..4 + commands.len()).contains(&error.line)),
        }
    }

    #[test]
    fn generated_scripts_keep_to_the_statement(seed: u32, size in 1..=40_usize) {
        let input = generate(seed, Size::new(size)?);
        let plays = input.lines().filter(|line| line.starts_with("play ")).count();
        prop_assert!((size..=2 * size).contains(&plays));
        let is_allowed = |c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '/' | ' ' | '\n');
        prop_assert!(input.chars().all(is_allowed) && !input.contains("\nroll "));
        prop_assert!(input.parse::<Script>()?.replies.len() > plays);
    }
}

#[test]
fn thousands_of_paths_of_one_length_keep_their_order() {
    let rows =
        ["abba", "bbab", "aaba", "abaa"].map(|row| Vec::from_iter(row.split_inclusive(|_| true)));
    let spell = |number: u32| format!("{number:b}")[1..].replace('0', "a").replace('1', "b");
    let words = Vec::from_iter((2..1 << 10).map(spell));
    assert_eq!(solve(&board_of(&rows), &dictionary_of(&words)), Ok(plain_solve(&rows, &words)));
}

#[test]
fn a_search_ends_at_the_last_word_however_many_paths_are_left() {
    let board = "aaaaaaaa/".repeat(8).parse().unwrap();
    assert_eq!(trace(&board, &"a".repeat(30)).unwrap().map(|path| path.len()), Some(30));
}

#[test]
fn a_refusal_gives_the_first_reason_that_holds() {
    let dictionary = Dictionary::from_iter(["an", "ant", "nat", "anna"]);
    let mut round = Round::new("an/tx".parse().unwrap(), &dictionary).unwrap();
    let just_late = ROUND_TIME + Duration::from_nanos(1);
    for (word, elapsed, expected) in [
        ("ant", just_late, Err(Refusal::TooLate)),
        ("zz", just_late, Err(Refusal::TooLate)),
        ("an", ROUND_TIME, Err(Refusal::TooShort)),
        ("ññ", ROUND_TIME, Err(Refusal::TooShort)),
        ("zzz", ROUND_TIME, Err(Refusal::NotInDictionary)),
        ("anna", ROUND_TIME, Err(Refusal::NotOnBoard)),
        (" ÁNT ", ROUND_TIME, Ok(1)),
        ("ant", ROUND_TIME, Err(Refusal::AlreadyPlayed)),
    ] {
        assert_eq!(round.play(word, elapsed).map(|find| find.points), expected, "{word}");
    }
    assert_eq!(time_left(Duration::from_secs(61)), Duration::from_secs(119));
    assert_eq!(time_left(Duration::MAX), Duration::ZERO);
}

#[test]
fn a_letter_of_several_code_points_fills_one_cell_and_counts_once() {
    let finds = solve(&"किता/बम".parse().unwrap(), &Dictionary::from_iter(["किताब"])).unwrap();
    let path = vec![(0, 0), (0, 1), (1, 0)];
    assert_eq!(finds, [Find { word: "किताब".to_owned(), points: 1, path }]);
}

#[test]
fn a_word_may_fill_the_largest_board() {
    let word = format!("b{}", "a".repeat(MAX_CELLS - 1));
    let path = trace(&format!("{word}/").parse().unwrap(), &word).unwrap();
    assert_eq!(path.map(|path| path.len()), Some(MAX_CELLS));
    assert!(format!("{word}a/").parse::<Board>().is_err());
}

#[test]
fn only_a_board_larger_than_the_games_can_have_too_many_paths() {
    let absent = format!("{}b", "a".repeat(16));
    assert_eq!(trace(&"aaaa/".repeat(4).parse().unwrap(), &absent), Ok(None));
    assert_eq!(trace(&"aaaaa/".repeat(4).parse().unwrap(), &absent), Err(TooManyPaths));
}
