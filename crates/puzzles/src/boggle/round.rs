//! One player's round of Boggle: the time limit, the played words and the score.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::board::Board;
use super::lexicon::Lexicon;
use super::search::{Find, TooManyPaths, solve};
use super::word::{SHORTEST_WORD, fold};
use crate::letter::letters;

/// The time limit of a Boggle round. A word entered exactly at the limit still counts.
pub const ROUND_TIME: Duration = Duration::from_secs(180);

/// Returns the time left in a round that began `elapsed` ago.
pub fn time_left(elapsed: Duration) -> Duration {
    ROUND_TIME.saturating_sub(elapsed)
}

/// The reason why a played Boggle word earns no points. If several reasons apply, the one declared
/// first is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// The word was entered after the time limit, [`ROUND_TIME`].
    #[error("too late")]
    TooLate,
    /// The word has fewer than [`SHORTEST_WORD`] letters.
    #[error("too short")]
    TooShort,
    /// The word is not in the dictionary.
    #[error("not in the dictionary")]
    NotInDictionary,
    /// No path of adjacent cells on the board spells the word.
    #[error("not on the board")]
    NotOnBoard,
    /// The word has already scored in this round.
    #[error("already played")]
    AlreadyPlayed,
}

/// The state of one Boggle round: the words on the board, and which of them have been played.
///
/// A round never reads a clock. The caller passes the elapsed time with each word: a game uses
/// [`Instant::elapsed`](std::time::Instant::elapsed), and a test can use any value.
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
    /// Maps each word on the board to its index in `finds`.
    find_indexes: HashMap<String, usize>,
    played: HashSet<usize>,
    score: usize,
}

impl<'a> Round<'a> {
    /// Starts a round and finds all words on the board, so that playing a word needs no search.
    ///
    /// # Errors
    ///
    /// Fails if [`solve`] reaches its search limit, which never happens on a 4 × 4 board.
    pub fn new(board: Board, dictionary: &'a dyn Lexicon) -> Result<Self, TooManyPaths> {
        let finds = solve(&board, &dictionary.for_board(&board))?;
        let find_indexes = finds.iter().map(|find| find.word.clone()).zip(0..).collect();
        Ok(Self { board, dictionary, finds, find_indexes, played: HashSet::new(), score: 0 })
    }

    /// Plays the word `typed`, which the player entered `elapsed` after the round began. The word
    /// is normalized with [`fold`] first.
    ///
    /// # Errors
    ///
    /// Fails if the word earns no points. The round is then unchanged.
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
        let index = *self.find_indexes.get(&*word).ok_or(Refusal::NotOnBoard)?;
        if !self.played.insert(index) {
            return Err(Refusal::AlreadyPlayed);
        }
        self.score += self.finds[index].points;
        Ok(&self.finds[index])
    }

    /// Returns the board that this round is played on.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Returns the points that the player has earned so far.
    pub fn score(&self) -> usize {
        self.score
    }

    /// Returns every word on the board, played or not, with the highest-scoring first.
    pub fn finds(&self) -> &[Find] {
        &self.finds
    }

    /// Returns the words that the player [missed](Self::missed), leaving out offensive words.
    pub fn best_missed(&self) -> impl Iterator<Item = &Find> {
        self.missed().filter(|find| !self.dictionary.is_offensive(&find.word))
    }

    /// Returns the board's words that have not been played, with the highest-scoring first.
    pub fn missed(&self) -> impl Iterator<Item = &Find> {
        let finds = self.finds.iter().enumerate();
        finds.filter(|(index, _)| !self.played.contains(index)).map(|(_, find)| find)
    }
}
