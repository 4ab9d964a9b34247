//! Fills the cells that no hidden word uses with random letters from the words' writing system.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use unicode_normalization::char::is_combining_mark;
use unicode_width::UnicodeWidthChar;

use crate::grid::{Cell, Grid};
use crate::letter::{Folding, Letter, letters};
use crate::seeded::Random;
use crate::wordsearch::board::FILLER;
use crate::wordsearch::strays::AccidentalWordDetector;
use crate::wordsearch::{Error, PlacedWord};

/// For each writing system: its range of code points, and the letters that its languages share.
const SCRIPTS: [(RangeInclusive<char>, &str); 14] = [
    ('0'..='9', "0123456789"),
    ('a'..='z', FILLER),
    ('ß'..='ʯ', FILLER),
    ('Ḁ'..='ỿ', FILLER),
    ('Ͱ'..='Ͽ', "αβγδεζηθικλμνξοπρστυφχψω"),
    ('Ѐ'..='ԯ', "абвгдежзклмнопрстуфхцчш"),
    ('א'..='ת', "אבגדהוזחטיכלמנסעפצקרשת"),
    ('ء'..='ۿ', "ابتثجحخدذرزسشصضطظعغفقلمنو"),
    ('ऄ'..='ॿ', "कखगघचछजझटठडढतथदधनपफबभमयरलवशसह"),
    ('ぁ'..='ゖ', "あいうえおかきくけこさしすせそたちつてとなにのはひまみもやよらりるわん"),
    ('ァ'..='ヺ', "アイウエオカキクケコサシスセソタチツテトナニノハヒマミモヤヨラリルワン"),
    ('一'..='\u{9fff}', "人大小中上下天日月山川水火木金土田力心手口目石花草白年生子女文本"),
    ('가'..='힣', "가나다라마바사아자차하고노도로모보소오조구누두루무부수우주기니리미시이지"),
    ('🌀'..='\u{1faff}', "🌎🌙🌵🌻🍀🍎🍋🍇🐟🐢🐝🐘🎈🎲🚀🚲"),
];

/// Builds a grid from the placed words, and fills the other cells with random letters that never
/// spell a listed word by accident.
pub fn fill(size: usize, words: &[PlacedWord], random: &mut Random) -> Result<Grid<Letter>, Error> {
    let spellings: Vec<_> = words.iter().map(|(word, _)| word.clone()).collect();
    let used: Vec<_> = spellings.iter().flat_map(|word| letters(word)).collect();
    let distinct: BTreeSet<_> = used.iter().collect();
    let alphabet: BTreeSet<_> = distinct.iter().flat_map(|letter| script_of(letter)).collect();
    // A one-letter word must not be used as filler, because the word would then appear twice.
    let one_letter_words: BTreeSet<_> = spellings
        .iter()
        .filter_map(|word| <[Letter; 1]>::try_from(letters(word)).ok())
        .flatten()
        .collect();
    let is_special =
        |&letter: &&Letter| !alphabet.contains(letter) && !one_letter_words.contains(letter);
    let special = distinct.iter().copied().filter(is_special).collect();
    let mut special: Vec<_> = random.shuffled(special).collect();
    let alphabet = Vec::from_iter(alphabet);
    // Fall back to other alphabets if no usual letter is safe, as when all 26 are listed as words.
    let foreign: Vec<_> = SCRIPTS.iter().flat_map(|(_, common)| letters(common)).collect();

    let mut board = PartlyFilledGrid {
        grid: Grid::from_fn(size, size, |_| None),
        stray_detector: AccidentalWordDetector::new(&spellings),
    };
    let cells = words.iter().flat_map(|(_, cells)| cells);
    cells.zip(&used).for_each(|(&cell, letter)| board.put(cell, letter));

    let empty = board.grid.cells().filter(|&cell| board.letter(cell).is_none()).collect();
    for cell in Vec::from_iter(random.shuffled(empty)) {
        // Use each unusual letter, such as `ñ`, once as filler, so it does not give its word away.
        if let Some(index) = special.iter().position(|letter| board.try_put(cell, letter)) {
            special.swap_remove(index);
            continue;
        }
        let usual = if alphabet.is_empty() || random.chance(50) { &used } else { &alphabet };
        let first_choice = random.pick(usual);
        let others =
            std::iter::once_with(|| Vec::from_iter(random.shuffled(alphabet.iter().collect())));
        let mut choices = std::iter::once(first_choice).chain(others.flatten()).chain(&foreign);
        choices.find(|letter| board.try_put(cell, letter)).ok_or(Error::NoLetters)?;
    }
    let letters = board.grid.rows().flatten().flatten().map(|&letter| letter.clone()).collect();
    Ok(Grid::from_values(size, size, letters))
}

struct PartlyFilledGrid<'a> {
    grid: Grid<Option<&'a Letter>>,
    stray_detector: AccidentalWordDetector,
}

impl<'a> PartlyFilledGrid<'a> {
    fn letter(&self, cell: Cell) -> Option<&'a Letter> {
        *self.grid.get(cell)?
    }

    fn put(&mut self, cell: Cell, letter: &'a Letter) {
        if let Some(place) = self.grid.get_mut(cell) {
            *place = Some(letter);
        }
    }

    /// Writes `letter` in `cell`, and returns true if no listed word then passes through the cell.
    fn try_put(&mut self, cell: Cell, letter: &'a Letter) -> bool {
        self.put(cell, letter);
        self.stray_detector.words_through(cell, |cell| self.letter(cell), &mut 0).is_empty()
    }
}

/// Returns the common letters of the writing system that `letter` belongs to. For a system not in
/// `SCRIPTS`, returns nearby code points, because Unicode keeps each system's letters together.
fn script_of(letter: &Letter) -> Vec<Letter> {
    const NEIGHBOURS: u32 = 16;
    let Some(first) = letter.chars().next() else { return Vec::new() };
    if let Some((_, common)) = SCRIPTS.iter().find(|(range, _)| range.contains(&first)) {
        return letters(common);
    }
    if !first.is_alphabetic() {
        return Vec::new();
    }
    let start = u32::from(first) / NEIGHBOURS * NEIGHBOURS;
    let near = (start..start + NEIGHBOURS).filter_map(char::from_u32);
    let near = near.filter(|&c| c.is_alphabetic() && !is_combining_mark(c) && c.width() > Some(0));
    near.flat_map(|c| letters(&c.to_string())).map(|near| Folding::Case.letter(&near)).collect()
}
