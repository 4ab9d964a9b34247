//! The soup solver, against a search with no trie.

use std::collections::BTreeSet;

use gradekit::puzzles::grid::{Grid, UnevenRow};
use gradekit::puzzles::letter::{Folding, letters};
use gradekit::puzzles::soup::{Hit, HitWriter, Solver, Soup, format_hit};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{hits_of, rectangles, seeded};

/// The cells of `word`, if it lies this way from `start`.
fn cells_of(
    word: &str,
    rows: &[Vec<char>],
    start: (usize, usize),
    (down, right): (isize, isize),
) -> Option<Vec<(usize, usize)>> {
    let cell_for = |(letter, index): (char, isize)| {
        let row = start.0.checked_add_signed(index * down)?;
        let column = start.1.checked_add_signed(index * right)?;
        (*rows.get(row)?.get(column)? == letter).then_some((row, column))
    };
    word.chars().zip(0..).map(cell_for).collect()
}

/// Tries every word in every direction from every cell, and then sorts.
fn plain_search(words: &[String], rows: &[Vec<char>]) -> Vec<Hit> {
    let mut found = BTreeSet::new();
    for start in (0..rows.len()).flat_map(|row| (0..rows[0].len()).map(move |c| (row, c))) {
        for direction in (0..9).map(|square| (square / 3 - 1, square % 3 - 1)) {
            for word in words {
                let is_single = word.chars().count() == 1;
                if is_single == (direction == (0, 0))
                    && let Some(mut cells) = cells_of(word, rows, start, direction)
                {
                    cells.reverse();
                    found.insert((start, !is_single, direction, word.len(), (word.clone(), cells)));
                }
            }
        }
    }
    found.into_iter().map(|(.., hit)| hit).collect()
}

fn soup_of(words: &[impl ToString], rows: &[Vec<char>]) -> Soup {
    let grid = Grid::from_rows(rows.iter().map(|row| letters(&String::from_iter(row)))).unwrap();
    Soup { words: words.iter().map(ToString::to_string).collect(), grid }
}

/// Checks the hits, and that the quick ways to read a soup and to print its hits change nothing.
fn assert_finds_what_a_plain_search_finds(words: &[String], rows: &[Vec<char>]) {
    let (soup, expected) = (soup_of(words, rows), plain_search(words, rows));
    assert_eq!(hits_of(&soup), expected);

    let text = soup.to_string();
    let solver = Solver::parse(&text, Folding::Case).unwrap();
    assert_eq!(Vec::from_iter(soup.grid.cells().flat_map(|cell| solver.scan_cell(cell))), expected);
    let (mut writer, mut written) = (HitWriter::new(&solver), Vec::new());
    solver.occurrences().for_each(|occurrence| writer.write(occurrence, &mut written).unwrap());
    writer.finish(&mut written).unwrap();
    let lines = expected.iter().map(|hit| format_hit(hit) + "\n");
    assert_eq!(String::from_utf8(written).unwrap(), String::from_iter(lines));
    assert_eq!(text.parse(), Ok(soup));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn finds_what_a_plain_search_finds(
        words in vec("[añ🌎]{1,4}", 0..12),
        rows in rectangles(select(&['a', 'ñ', '🌎'][..]), 6, 6),
    ) {
        assert_finds_what_a_plain_search_finds(&words, &rows);
    }

    #[test]
    fn an_alphabet_may_be_large(
        words in vec("[a-zа-я]{1,2}", 0..60),
        rows in rectangles(select(Vec::from_iter(('a'..='z').chain('а'..='я'))), 12, 12),
    ) {
        let read_off = rows.iter().map(String::from_iter);
        assert_finds_what_a_plain_search_finds(&Vec::from_iter(read_off.chain(words)), &rows);
    }

    #[test]
    fn any_text_is_solved_or_refused_at_one_of_its_lines(
        text in "[0-2]\n(\\PC{0,2}\n){0,2}[0-2] [0-2]\n(\\PC{0,2}\r?\n){0,3}",
    ) {
        match text.parse::<Soup>() {
            Ok(soup) => prop_assert!(hits_of(&soup).iter().all(|hit| soup.words.contains(&hit.0))),
            Err(error) => prop_assert!((1..=text.lines().count() + 1).contains(&error.line)),
        }
    }
}

#[test]
fn words_cross_the_pieces_that_a_long_row_is_scanned_in() {
    let lengths = [1, 2, 14, 15, 16, 17, 40].map(|length| "a".repeat(length));
    let words = Vec::from_iter(lengths.into_iter().chain(["ab", "aba"].map(String::from)));
    for width in [255, 256, 257, 513] {
        let row = |gap: usize| (1..=width).map(|c| if c % gap == 0 { 'b' } else { 'a' }).collect();
        assert_finds_what_a_plain_search_finds(&words, &[row(3), row(50), row(7)]);
    }
}

#[test]
fn spellings_of_one_word_come_in_the_order_of_the_list() {
    let soup = soup_of(&["Pá", "a", "pa", "p a", "Pá", "PA"], &[vec!['P', 'a']]);
    let found = |folding| Vec::from_iter(Solver::new(&soup, folding).hits().map(|hit| hit.0));
    assert_eq!(found(Folding::Case), ["pa", "p a", "PA", "a"]);
    assert_eq!(found(Folding::CaseAndAccents), ["Pá", "pa", "p a", "PA", "a"]);
}

#[test]
fn a_very_long_word_does_not_overflow_the_stack() {
    let word = "a".repeat(200_000);
    let soup = soup_of(&[&word], &[word.chars().collect()]);
    let hits = Solver::new(&soup, Folding::Case).scan_cell((0, 0));
    assert_eq!(hits.len(), 1);
    assert_eq!(hits[0].1.len(), word.len());
}

#[test]
fn an_empty_word_and_a_cell_outside_give_no_hits() {
    let soup = soup_of(&["", "b"], &[vec!['a', 'b']]);
    let solver = Solver::new(&soup, Folding::Case);
    for start in [(0, 0), (0, 2), (1, 0), (usize::MAX, usize::MAX)] {
        assert_eq!(solver.scan_cell(start), []);
    }
}

#[test]
fn uneven_rows_make_no_grid() {
    assert_eq!(Grid::from_rows(["ab", "ab", "a"].map(letters)), Err(UnevenRow(2)));
}
