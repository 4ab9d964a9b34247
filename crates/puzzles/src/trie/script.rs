//! The commands of the trie exercise, and the answers that they print when run on a [`Trie`].

use super::Trie;
use crate::letter::{Letter, utf8_characters};

/// One input of the trie exercise. [`str::parse`] reads it, and `Display` writes it.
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
    /// The script's commands, in the order in which they run.
    pub commands: Vec<Command>,
}

/// One line of a trie [`Script`], such as `insert sol`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    /// The operation that the command performs.
    pub action: Action,
    /// The key, prefix or text that the command operates on.
    pub argument: String,
}

/// The operation that a trie [`Command`] performs on its argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Inserts the argument as a key. Answers `new`, or `old` if the trie already had it.
    Insert,
    /// Answers `yes` if the argument is a key in the trie, and `no` otherwise.
    Has,
    /// Answers `yes` if some key begins with the argument, and `no` otherwise.
    Prefix,
    /// Lists the keys that begin with the argument.
    Keys,
    /// Lists the letters that directly follow the argument in some key.
    Next,
    /// Lists the argument's UTF-8 characters, unnormalized, with their byte lengths, as in `ñ=2`.
    Split,
}

impl Script {
    /// Runs the commands on an empty trie, and yields one output line per command. A line is the
    /// command, a colon and the space-separated answer, as in `has a: no`.
    ///
    /// The lines are produced lazily, because the output can be far longer than the script.
    pub fn answers(&self) -> impl Iterator<Item = String> {
        let mut trie = Trie::new();
        self.commands.iter().map(move |command| {
            let parts = command.run(&mut trie);
            parts.iter().fold(format!("{command}:"), |line, part| line + " " + part)
        })
    }
}

impl Command {
    /// Runs the command on `trie`, and returns the items of its answer, such as the matching keys.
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
