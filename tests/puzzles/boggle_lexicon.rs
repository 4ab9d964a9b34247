//! Rounds that are played with a built-in list.

use std::time::Duration;

use gradekit::puzzles::boggle::{Dictionary, Refusal, Round, rolls, solve};
use gradekit::puzzles::word_lists::Language;

#[test]
fn a_round_has_the_words_that_the_whole_list_gives() {
    for language in Language::ALL {
        let words = language.words_where(|_| true);
        let whole = Dictionary::from_iter(words.iter().map(String::as_str));
        for board in rolls(1).take(8).chain(["coea/ñurs/oite/snal".parse().unwrap()]) {
            let expected = solve(&board, &whole).unwrap();
            assert_eq!(Round::new(board, &language).unwrap().finds(), expected);
        }
    }
}

#[test]
fn a_word_with_other_letters_is_still_in_the_dictionary() {
    let mut round = Round::new("te/xa".parse().unwrap(), &Language::English).unwrap();
    assert_eq!(round.play("zebra", Duration::ZERO), Err(Refusal::NotOnBoard));
    assert_eq!(round.play("zebru", Duration::ZERO), Err(Refusal::NotInDictionary));
}

#[test]
fn an_obscenity_scores_but_is_never_shown_as_missed() {
    let own = Dictionary::from_iter(["shit", "this"]);
    let board = || "sh/ti".parse().unwrap();
    for round in [Round::new(board(), &Language::English), Round::new(board(), &own)] {
        let mut round = round.unwrap();
        let shown = Vec::from_iter(round.best_missed().map(|find| find.word.as_str()));
        assert!(shown.contains(&"this") && !shown.contains(&"shit"));
        assert_eq!(round.play("shit", Duration::ZERO).unwrap().points, 1);
    }
}
