//! Generates random command scripts as test inputs for the trie exercise.

use super::{Action, Command, Script};
use crate::letter::Letter;
use crate::seeded::{Random, Size};

const QUESTIONS: [Action; 5] =
    [Action::Has, Action::Prefix, Action::Keys, Action::Next, Action::Split];

const INSERT_PERCENT: usize = 30;
const WHOLE_KEY_PERCENT: usize = 35;
const LONGER_KEY_PERCENT: usize = 75;
const LONGER_QUESTION_PERCENT: usize = 20;
const MOST_ADDED_LETTERS: usize = 3;
const LONGEST_ARGUMENT: usize = 12;

/// Generates a trie script of `size` commands. The first command always inserts a key.
///
/// The same seed and size give the same script on every platform and in every release.
///
/// ```
/// use gradekit_puzzles::{seeded::Size, trie::generate};
///
/// assert_eq!(generate(7, Size::new(12)?).commands.len(), 12);
/// # Ok::<(), gradekit_puzzles::seeded::BadSize>(())
/// ```
pub fn generate(seed: u32, size: Size) -> Script {
    let mut random = Random::new(seed);
    let alphabet = random.alphabet();
    let mut keys = Vec::new();
    let mut commands = Vec::new();
    for _ in 0..size.get() {
        let inserts = keys.is_empty() || random.chance(INSERT_PERCENT);
        let action = if inserts { Action::Insert } else { *random.pick(&QUESTIONS) };

        let mut argument = random_key_prefix(&keys, &mut random);
        let longer_percent = if inserts { LONGER_KEY_PERCENT } else { LONGER_QUESTION_PERCENT };
        if random.chance(longer_percent) || (argument.is_empty() && !action.argument_is_optional())
        {
            let added = random.within(1..=MOST_ADDED_LETTERS);
            argument.extend((0..added).map(|_| random.pick(&alphabet).clone()));
            argument.truncate(LONGEST_ARGUMENT);
        }

        commands.push(Command { action, argument: argument.iter().collect() });
        if inserts {
            keys.push(argument);
        }
    }
    Script { commands }
}

/// Returns a random prefix, possibly empty or complete, of an already inserted key. Fully random
/// words would almost never share a prefix.
fn random_key_prefix(keys: &[Vec<Letter>], random: &mut Random) -> Vec<Letter> {
    if keys.is_empty() {
        return Vec::new();
    }
    let mut start = random.pick(keys).clone();
    if !random.chance(WHOLE_KEY_PERCENT) {
        start.truncate(random.within(0..=start.len() - 1));
    }
    start
}
