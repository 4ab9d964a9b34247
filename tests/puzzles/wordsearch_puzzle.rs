//! Word searches for people, as a library: what the solver finds in them, and what is refused.

use std::collections::BTreeSet;

use gradekit::puzzles::grid::Cell;
use gradekit::puzzles::seeded::Random;
use gradekit::puzzles::wordsearch::Rules;
use gradekit::puzzles::wordsearch::puzzle::{Puzzle, Recipe, Word};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::{hits_of, seeded};

const ELEMENTS: &str = "hydrogen helium lithium beryllium boron carbon nitrogen oxygen fluorine \
    neon sodium magnesium aluminium silicon phosphorus sulfur chlorine argon potassium calcium \
    scandium titanium vanadium chromium manganese iron cobalt nickel copper zinc gallium germanium \
    arsenic selenium bromine krypton rubidium strontium yttrium zirconium niobium molybdenum \
    technetium ruthenium rhodium palladium silver cadmium indium tin antimony tellurium iodine \
    xenon caesium barium lanthanum cerium praseodymium neodymium promethium samarium europium \
    gadolinium terbium dysprosium holmium erbium thulium ytterbium lutetium hafnium tantalum \
    tungsten rhenium osmium iridium platinum gold mercury thallium lead bismuth polonium astatine \
    radon francium radium actinium thorium protactinium uranium neptunium plutonium americium \
    curium berkelium californium einsteinium fermium mendelevium nobelium lawrencium \
    rutherfordium dubnium seaborgium bohrium hassium meitnerium darmstadtium roentgenium \
    copernicium nihonium flerovium moscovium livermorium tennessine oganesson";

const ALL_RULES: [Rules; 4] = [
    Rules { diagonals: false, overlap: false },
    Rules { diagonals: true, overlap: false },
    Rules { diagonals: false, overlap: true },
    Rules { diagonals: true, overlap: true },
];

fn recipe(words: &str, size: Option<usize>, rules: Rules) -> Recipe {
    let words = words.split_whitespace().map(|word| Word::new(word).unwrap()).collect();
    Recipe { words, size, rules, ..Recipe::default() }
}

/// The puzzles for every set of rules and the first few seeds.
fn puzzles(words: &str, size: Option<usize>, seeds: u32) -> impl Iterator<Item = Puzzle> {
    let recipes = ALL_RULES.map(|rules| recipe(words, size, rules));
    recipes.into_iter().flat_map(move |recipe| {
        (0..seeds).map(move |seed| recipe.make(&mut Random::new(seed)).unwrap())
    })
}

/// What the solver finds in the puzzle's `soup` input, first letter first.
fn solved(puzzle: &Puzzle) -> BTreeSet<(String, Vec<Cell>)> {
    let hits = hits_of(&puzzle.soup_input().parse().unwrap()).into_iter();
    hits.map(|(word, stack)| (word, stack.into_iter().rev().collect())).collect()
}

/// Each word wherever a listed word holds it, forwards or backwards. That includes the word itself.
fn forced(puzzle: &Puzzle) -> BTreeSet<(String, Vec<Cell>)> {
    let mut forced = BTreeSet::new();
    for host in &puzzle.answers {
        let mut run: Vec<_> = host.word.to_string().chars().zip(host.cells.clone()).collect();
        for word in puzzle.answers.iter().map(|answer| answer.word.to_string()) {
            for _ in ["forwards", "backwards"] {
                for window in run.windows(word.chars().count()) {
                    let (text, cells): (String, Vec<Cell>) = window.iter().copied().unzip();
                    forced.extend((text == word).then_some((text, cells)));
                }
                run.reverse();
            }
        }
    }
    forced
}

fn assert_sound(puzzle: &Puzzle, words: &str) {
    let listed: BTreeSet<_> = words.split_whitespace().map(str::to_owned).collect();
    assert_eq!(listed, puzzle.answers.iter().map(|answer| answer.word.to_string()).collect());
    let found = solved(puzzle);
    for answer in &puzzle.answers {
        assert!(found.contains(&(answer.word.to_string(), answer.cells.clone())), "{answer:?}");
    }
    assert_eq!(found, forced(puzzle), "in\n{}", puzzle.grid);
}

proptest! {
    #![proptest_config(seeded())]

    /// Few letters and short words make repeats by chance as likely as they can be.
    #[test]
    fn words_are_where_the_key_says_and_nowhere_else(
        words in prop_oneof![
            vec("[abc]{1,5}", 1..9), vec("[a-zñé]{2,9}", 1..16),
            vec("[адкот]{2,6}", 1..9), vec("[山川月🌎]{1,4}", 1..6),
        ],
        size in prop::option::of(14..20_usize),
        rules in prop::sample::select(&ALL_RULES[..]),
        seed: u32,
    ) {
        let words = words.join(" ");
        let puzzle = recipe(&words, size, rules).make(&mut Random::new(seed)).unwrap();
        assert_sound(&puzzle, &words);
        prop_assert!(puzzle.repeated_by_chance().is_empty());

        let cells: Vec<_> = puzzle.answers.iter().flat_map(|answer| &answer.cells).collect();
        prop_assert!(rules.overlap || BTreeSet::from_iter(&cells).len() == cells.len());
        let mut steps = puzzle.answers.iter().flat_map(|answer| answer.cells.windows(2));
        prop_assert!(rules.diagonals || steps.all(|s| s[0].0 == s[1].0 || s[0].1 == s[1].1));
    }
}

#[test]
fn filler_never_spells_a_word_a_second_time() {
    for puzzle in puzzles("ab no on3 x", Some(30), 5) {
        assert_sound(&puzzle, "ab no on3 x");
    }
    let every_letter = String::from_iter(('a'..='z').flat_map(|letter| [letter, ' ']));
    puzzles(&every_letter, None, 1).for_each(|puzzle| assert_sound(&puzzle, &every_letter));
}

#[test]
fn a_word_inside_another_has_its_own_answer() {
    puzzles("icecream cream", None, 20).for_each(|puzzle| assert_sound(&puzzle, "icecream cream"));
}

#[test]
fn palindromes_are_hidden() {
    let words = "level ana reconocer devil lived";
    puzzles(words, None, 20).for_each(|puzzle| assert_sound(&puzzle, words));
}

#[test]
fn accents_stay_and_are_among_the_filler() {
    for (words, spelt, special) in [("an\u{303}o", "año", 'ñ'), ("AÑO", "AÑO", 'Ñ')] {
        for puzzle in puzzles(words, None, 20) {
            assert_sound(&puzzle, spelt);
            assert!(puzzle.grid.to_string().matches(special).count() > 1, "{}", puzzle.grid);
        }
    }
}

#[test]
fn filler_is_in_the_script_of_the_words() {
    let scripts =
        [("кот ёж", 'а'..='ё'), ("ήλιος", 'ά'..='ώ'), ("ねこ", 'ぁ'..='ゖ'), ("კატა", 'ა'..='ჿ')];
    for (words, script) in scripts {
        for puzzle in puzzles(words, Some(10), 3) {
            let used: BTreeSet<_> = puzzle.grid.to_string().replace('\n', "").chars().collect();
            assert!(used.len() > 9 && used.iter().all(|c| script.contains(c)), "{}", puzzle.grid);
        }
    }
}

#[test]
fn all_118_elements_fit_on_60_by_60() {
    for puzzle in puzzles(ELEMENTS, Some(60), 3) {
        assert_eq!((puzzle.answers.len(), puzzle.grid.width()), (118, 60));
        assert_sound(&puzzle, ELEMENTS);
    }
}

#[test]
fn four_words_fill_3_by_3_for_every_seed() {
    for words in ["sol mar yo a", "cat dog ox i", "abc def gh i"] {
        for puzzle in puzzles(words, Some(3), 100) {
            assert_eq!(puzzle.answers.len(), 4);
            assert!(solved(&puzzle).is_superset(&forced(&puzzle)));
            assert_eq!(puzzle.repeated_by_chance().is_empty(), solved(&puzzle) == forced(&puzzle));
        }
    }
}

#[test]
fn overlap_makes_words_cross_even_with_room_to_spare() {
    let recipe = recipe("planet rocket", Some(20), Rules { overlap: true, diagonals: false });
    let crossing = (0..20).filter(|&seed| {
        let answers = recipe.make(&mut Random::new(seed)).unwrap().answers;
        answers[0].cells.iter().any(|cell| answers[1].cells.contains(cell))
    });
    assert!(crossing.count() >= 10);
}

#[test]
fn letters_that_would_merge_are_spaced_in_the_soup_input() {
    let puzzle = recipe("🇪 🇸 🇫 🇷", Some(2), Rules::default()).make(&mut Random::new(1)).unwrap();
    assert_eq!(solved(&puzzle).len(), 4);
}
