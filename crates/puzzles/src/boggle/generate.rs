//! Generates random command scripts as test inputs for the Boggle exercise.

use super::board::Board;
use super::dice::{SIDE, roll};
use crate::grid::{Cell, DIRECTIONS};
use crate::seeded::{Random, Size};

const WORDS_PER_ROUND: usize = 12;
const LONGEST_WORD: usize = 9;

/// The longest generated `wait` command, in seconds. The value makes some rounds run out of time,
/// while most words are still played in time.
const MAX_WAIT_SECONDS: usize = 120;

/// Generates a Boggle script that plays `size` words, over as many rounds as needed. The script has
/// no `roll` command, so it has exactly one correct output.
///
/// The words are invented. Most can be traced on their round's board. Others could be traced only
/// by reusing a cell or wrapping around an edge. The same seed and size give the same script on
/// every platform and in every release.
///
/// ```
/// use gradekit_puzzles::boggle::{Script, generate};
/// use gradekit_puzzles::seeded::Size;
///
/// let script: Script = generate(7, Size::new(12)?).parse()?;
/// assert!(script.replies.len() > 12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn generate(seed: u32, size: Size) -> String {
    let mut builder = BoggleTestInputBuilder {
        random: Random::new(seed),
        entries: Vec::new(),
        commands: Vec::new(),
    };
    for played in (0..size.get()).step_by(WORDS_PER_ROUND) {
        builder.add_round(WORDS_PER_ROUND.min(size.get() - played));
    }
    let lines =
        [vec![builder.entries.len().to_string()], builder.entries, builder.commands].concat();
    lines.join("\n") + "\ncount\n"
}

struct BoggleTestInputBuilder {
    random: Random,
    entries: Vec<String>,
    commands: Vec<String>,
}

impl BoggleTestInputBuilder {
    fn add_round(&mut self, words: usize) {
        let board = roll(&mut self.random);
        self.commands.push(format!("board {board}"));
        for _ in 0..words {
            if self.random.chance(20) {
                self.commands.push(format!("wait {}", self.random.within(0..=MAX_WAIT_SECONDS)));
            }
            let word = self.choose_word(&board);
            if self.random.chance(50) {
                let question = self.random.pick(&["points", "lookup", "trace", "trace"]);
                self.commands.push(format!("{question} {word}"));
            }
            self.commands.push(format!("play {word}"));
            if self.random.chance(15) {
                self.commands.push(format!("play {word}"));
            }
        }
        self.commands.push("score".to_owned());
    }

    /// Invents a word for the script to play. Most such words are also added to the script's
    /// dictionary, some of them twice or with a hyphen inserted.
    fn choose_word(&mut self, board: &Board) -> String {
        let word = board.spell(&random_path(&mut self.random));
        match self.random.within(1..=10) {
            1 => {}
            2 => self.entries.push(format!("{}-{}", &word[..1], &word[1..])),
            3 => self.entries.extend([word.clone(), word.clone()]),
            _ => self.entries.push(word.clone()),
        }
        word
    }
}

/// Returns a random path of at least two board cells. Some paths break Boggle's rules on purpose,
/// by reusing a cell or wrapping around an edge.
fn random_path(random: &mut Random) -> Vec<Cell> {
    let (may_reuse_cell, may_wrap) = (random.chance(20), random.chance(15));
    let length = random.within(2..=LONGEST_WORD);
    let move_along = |place: usize, step: isize| {
        let moved = place as isize + step;
        let wrapped = moved.rem_euclid(SIDE as isize);
        (may_wrap || wrapped == moved).then_some(wrapped as usize)
    };

    let mut end = (random.within(0..=SIDE - 1), random.within(0..=SIDE - 1));
    let mut path = vec![end];
    while path.len() < length {
        let step = |&(down, right)| move_along(end.0, down).zip(move_along(end.1, right));
        let mut choices = Vec::from_iter(DIRECTIONS.iter().filter_map(step));
        choices.retain(|cell| may_reuse_cell || !path.contains(cell));
        if choices.is_empty() {
            break;
        }
        end = *random.pick(&choices);
        path.push(end);
    }
    path
}
