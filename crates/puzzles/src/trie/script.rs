//! The exercise: commands that drive a [`Trie`], and their answers.

use super::Trie;
use crate::letter::{Letter, utf8_characters};

/// One input of the exercise. [`str::parse`] reads its format, and `Display` writes it.
///
/// ```
/// use gradekit_puzzles::trie::Script;
///
/// let script: Script = "insert año\nhas a\nnext a\nsplit ñu\n".parse()?;
/// assert_eq!(
///     Vec::from_iter(script.answers()),
///     ["insert año: new", "has a: no", "next a: ñ", "split ñu: ñ=2 u=1"],
/// );
/// # Ok::<(), gradekit_puzzles::input::LineError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script {
    /// The commands, in the order in which they run.
    pub commands: Vec<Command>,
}

/// One line of a [`Script`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    /// What to do.
    pub action: Action,
    /// The key, prefix or text to do it with.
    pub argument: String,
}

/// What a [`Command`] does with its argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Adds a key, and answers `new` or `old`.
    Insert,
    /// Asks whether it is a key: `yes` or `no`.
    Has,
    /// Asks whether some key begins with it: `yes` or `no`.
    Prefix,
    /// Lists the keys that begin with it.
    Keys,
    /// Lists the letters that follow it in some key.
    Next,
    /// Lists its UTF-8 characters as they were written, each as `CHARACTER=BYTES`.
    Split,
}

impl Script {
    /// Runs the commands on an empty trie, and gives a line for each: the command, a colon, and
    /// each part of its answer after a space.
    ///
    /// The lines are made one at a time, because together they can be far longer than the script.
    pub fn answers(&self) -> impl Iterator<Item = String> {
        let mut trie = Trie::new();
        self.commands.iter().map(move |command| {
            let parts = command.run(&mut trie);
            parts.iter().fold(format!("{command}:"), |line, part| line + " " + part)
        })
    }
}

impl Command {
    /// Runs the command on `trie`, and gives the parts of its answer.
    pub fn run(&self, trie: &mut Trie) -> Vec<String> {
        let argument = self.argument.as_str();
        let word = |word: &str| vec![word.to_owned()];
        let yes_or_no = |is_so| word(if is_so { "yes" } else { "no" });
        match self.action {
            Action::Insert => word(if trie.insert(argument) { "new" } else { "old" }),
            Action::Has => yes_or_no(trie.contains(argument)),
            Action::Prefix => yes_or_no(trie.has_prefix(argument)),
            Action::Keys => trie.keys_with_prefix(argument),
            Action::Next => trie.letters_after(argument).map(Letter::to_string).collect(),
            Action::Split => utf8_characters(argument)
                .map(|character| format!("{character}={}", character.len()))
                .collect(),
        }
    }
}
