//! One player's round on one board.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::board::Board;
use super::lexicon::Lexicon;
use super::search::{Find, TooManyPaths, solve};
use super::word::{SHORTEST_WORD, fold};
use crate::letter::letters;

/// How long a round lasts. A word entered at its very end is still in time.
pub const ROUND_TIME: Duration = Duration::from_secs(180);

/// What remains of a round that began `elapsed` ago.
pub fn time_left(elapsed: Duration) -> Duration {
    ROUND_TIME.saturating_sub(elapsed)
}

/// Why a word earns nothing. Where several reasons hold, the first of these is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// It came after [`ROUND_TIME`].
    #[error("too late")]
    TooLate,
    /// It has fewer than [`SHORTEST_WORD`] letters.
    #[error("too short")]
    TooShort,
    /// The dictionary lacks it.
    #[error("not in the dictionary")]
    NotInDictionary,
    /// No path spells it.
    #[error("not on the board")]
    NotOnBoard,
    /// It has scored in this round.
    #[error("already played")]
    AlreadyPlayed,
}

/// The words that a board holds, and which of them have been played.
///
/// The caller keeps the clock, and gives its reading with each word: a game passes
/// [`Instant::elapsed`](std::time::Instant::elapsed), and a test any time that it likes.
///
/// ```
/// use std::time::Duration;
/// use gradekit_puzzles::boggle::{Dictionary, Refusal, Round};
///
/// let dictionary = Dictionary::from_iter(["tea", "eat", "tee"]);
/// let mut round = Round::new("te/xa".parse()?, &dictionary)?;
/// let second = Duration::from_secs;
/// assert_eq!(round.play("TEA", second(5))?.path, [(0, 0), (0, 1), (1, 1)]);
/// assert_eq!(round.play("tee", second(9)), Err(Refusal::NotOnBoard));
/// assert_eq!(round.play("eat", second(181)), Err(Refusal::TooLate));
/// assert_eq!(round.score(), 1);
/// assert!(round.missed().map(|find| &find.word).eq(["eat"]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Round<'a> {
    board: Board,
    dictionary: &'a dyn Lexicon,
    finds: Vec<Find>,
    /// Where each word is among the finds.
    places: HashMap<String, usize>,
    played: HashSet<usize>,
    score: usize,
}

impl<'a> Round<'a> {
    /// Starts a round. The board is solved here, so that playing a word needs no search.
    ///
    /// # Errors
    ///
    /// When [`solve`] gives up, which it never does on a board of 4 × 4.
    pub fn new(board: Board, dictionary: &'a dyn Lexicon) -> Result<Self, TooManyPaths> {
        let finds = solve(&board, &dictionary.for_board(&board))?;
        let places = finds.iter().map(|find| find.word.clone()).zip(0..).collect();
        Ok(Self { board, dictionary, finds, places, played: HashSet::new(), score: 0 })
    }

    /// Plays what was `typed`, once [folded](fold), `elapsed` after the round began.
    ///
    /// # Errors
    ///
    /// When the word earns nothing. The round is then as it was.
    pub fn play(&mut self, typed: &str, elapsed: Duration) -> Result<&Find, Refusal> {
        let word = fold(typed.trim());
        if elapsed > ROUND_TIME {
            return Err(Refusal::TooLate);
        }
        if letters(&word).len() < SHORTEST_WORD {
            return Err(Refusal::TooShort);
        }
        if !self.dictionary.contains(&word) {
            return Err(Refusal::NotInDictionary);
        }
        let place = *self.places.get(&*word).ok_or(Refusal::NotOnBoard)?;
        if !self.played.insert(place) {
            return Err(Refusal::AlreadyPlayed);
        }
        self.score += self.finds[place].points;
        Ok(&self.finds[place])
    }

    /// The board in play.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The points earned so far.
    pub fn score(&self) -> usize {
        self.score
    }

    /// Every word on the board, played or not, the best first.
    pub fn finds(&self) -> &[Find] {
        &self.finds
    }

    /// The [missed](Self::missed) words that are fit to show.
    pub fn best_missed(&self) -> impl Iterator<Item = &Find> {
        self.missed().filter(|find| !self.dictionary.is_offensive(&find.word))
    }

    /// The board's words that have not been played, the best first.
    pub fn missed(&self) -> impl Iterator<Item = &Find> {
        let finds = self.finds.iter().enumerate();
        finds.filter(|(place, _)| !self.played.contains(place)).map(|(_, find)| find)
    }
}
