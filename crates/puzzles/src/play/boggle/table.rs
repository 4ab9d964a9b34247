//! The round state and messages that the full-screen and line-based Boggle games share.

use std::time::Duration;

use crate::boggle::{Find, Lexicon, Refusal, Round, rolls, time_left};
use crate::play::clock;
use gradekit_text::{count, one_line};

/// The maximum number of missed words to show at the end of a round.
const MISSED_SHOWN: usize = 12;

pub(super) struct SeededBoggleRound<'a> {
    pub lexicon: &'a dyn Lexicon,
    pub seed: u32,
    pub round: Round<'a>,
    /// The words that the player has found, most recent first.
    pub found: Vec<Find>,
}

impl<'a> SeededBoggleRound<'a> {
    pub fn new(lexicon: &'a dyn Lexicon, seed: u32) -> Self {
        let board = rolls(seed).next().expect("the rolls never end");
        let round = Round::new(board, lexicon).expect("a board of 4 × 4 can always be solved");
        Self { lexicon, seed, round, found: Vec::new() }
    }

    pub fn play(&mut self, typed: &str, elapsed: Duration) -> Result<&mut Find, Refusal> {
        self.found.insert(0, self.round.play(typed, elapsed)?.clone());
        Ok(&mut self.found[0])
    }

    pub fn best_missed(&self) -> Vec<Find> {
        self.round.best_missed().take(MISSED_SHOWN).cloned().collect()
    }

    /// Returns a summary of the player's score, such as `4 of 310 points, 3 of 152 words`.
    pub fn result(&self) -> String {
        let finds = self.round.finds();
        let points = count(finds.iter().map(|find| find.points).sum(), "point");
        let words = count(finds.len(), "word");
        format!("{} of {points}, {} of {words}", self.round.score(), self.found.len())
    }

    pub fn farewell(&self) -> String {
        format!("Boggle: {}. Replay it with --seed {}.", self.result(), self.seed)
    }
}

pub(super) fn accepted_message(find: &Find) -> String {
    format!("✓ {}: {}", find.word.to_uppercase(), count(find.points, "point"))
}

pub(super) fn refused_message(typed: &str, refusal: Refusal) -> String {
    format!("✗ {}: {refusal}", one_line(&typed.to_uppercase()))
}

/// Formats the time left as `2:05`. It rounds up, so that `0:00` appears only when time is up.
pub(super) fn countdown(elapsed: Duration) -> String {
    clock(time_left(elapsed) + Duration::from_nanos(999_999_999))
}
