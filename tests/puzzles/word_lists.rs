//! The word lists in the binary.

use gradekit::puzzles::boggle::fold;
use gradekit::puzzles::word_lists::Language::{self, English, French, Spanish};

use crate::support::project_path;

#[test]
fn the_lists_take_under_three_megabytes() {
    let size = |language: Language| {
        let path = format!("crates/puzzles/words/{}.txt", language.to_string().to_lowercase());
        project_path(&path).metadata().unwrap().len()
    };
    assert!(Language::ALL.map(size).iter().sum::<u64>() < 3_000_000);
}

#[test]
fn a_language_is_read_from_its_code_or_name() {
    for (name, language) in [("fr", French), ("Español", Spanish), ("ENGLISH", English)] {
        assert_eq!(name.parse(), Ok(language));
        assert_eq!(language.to_string().parse(), Ok(language));
    }
    let error = "frnch".parse::<Language>().unwrap_err();
    assert_eq!(error.to_string(), "there is no word list for `frnch`; did you mean `french`?");
}

#[test]
fn french_has_plurals_and_conjugations() {
    for word in ["chevaux", "yeux", "belles", "mètres", "sommes", "irions", "pris", "COEURS"] {
        assert!(French.has_word(word), "{word}");
    }
    for word in ["", "aaa", "zzzz", "chevals", "arc-en-ciel", "kcal", "слово"] {
        assert!(!French.has_word(word), "{word}");
    }
}

#[test]
fn the_lists_are_sorted_as_the_look_up_expects() {
    for language in Language::ALL {
        let words = language.words_where(|_| true);
        assert!(words.iter().step_by(7).map(|word| fold(word)).is_sorted());
        for word in words.iter().step_by(509).chain(words.last()) {
            assert!(language.has_word(word), "{word}");
        }
    }
}

#[test]
fn classroom_words_are_headwords_with_their_accents() {
    for (language, headword, other) in
        [(French, "école", "écoles"), (Spanish, "niño", "nino"), (English, "school", "schools")]
    {
        let words = language.classroom_words();
        assert!(words.len() > 10_000);
        assert!(words.iter().all(|word| word.chars().all(char::is_lowercase)));
        assert!(words.contains(&headword.to_owned()) && !words.contains(&other.to_owned()));
    }
}

#[test]
fn obscenities_and_their_inflections_are_never_drawn() {
    for (language, obscenities) in [
        (French, ["merde", "putains", "emmerdions"]),
        (Spanish, ["mierda", "cabrón", "puta"]),
        (English, ["shit", "fucking", "bitches"]),
    ] {
        let drawn = language.classroom_words();
        for word in obscenities {
            assert!(language.is_offensive(word) && !drawn.contains(&word.to_owned()), "{word}");
        }
        assert!(!language.is_offensive("animal"));
    }
}
