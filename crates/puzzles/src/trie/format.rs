//! The input format of the trie exercise: one command per line.

use std::fmt;
use std::str::FromStr;

use super::{Action, Command, Script};
use crate::input::{InputLine, LineError, LineReader, quote};

impl Action {
    const ALL: [Self; 6] =
        [Self::Insert, Self::Has, Self::Prefix, Self::Keys, Self::Next, Self::Split];

    fn name(self) -> &'static str {
        match self {
            Self::Insert => "insert",
            Self::Has => "has",
            Self::Prefix => "prefix",
            Self::Keys => "keys",
            Self::Next => "next",
            Self::Split => "split",
        }
    }

    /// Returns whether the command's argument may be omitted, in order to query the whole trie.
    pub(super) fn argument_is_optional(self) -> bool {
        matches!(self, Self::Keys | Self::Next)
    }
}

impl FromStr for Script {
    type Err = LineError;

    fn from_str(text: &str) -> Result<Self, LineError> {
        let mut reader = LineReader::new(text);
        let first = reader.line("the first command", "start with a line such as `insert sol`")?;
        let lines = std::iter::once(first).chain(reader);
        Ok(Self { commands: lines.map(read_command).collect::<Result<_, _>>()? })
    }
}

fn read_command(line: InputLine<'_>) -> Result<Command, LineError> {
    let (name, rest) = line.text.split_once(char::is_whitespace).unwrap_or((line.text, ""));
    let argument = rest.trim_start();
    let is_named = |action: &Action| name.eq_ignore_ascii_case(action.name());
    let action = Action::ALL.into_iter().find(is_named).ok_or_else(|| {
        let names = Action::ALL.map(Action::name).join(", ");
        line.unexpected("a command", format!("start the line with one of: {names}"))
    })?;

    if argument.is_empty() && !action.argument_is_optional() {
        let cause = format!("nothing follows `{name}`");
        return Err(line.error(cause, format!("add a word, as in `{name} sol`")));
    }
    // Answers separate keys with spaces, so a key that contains a space would look like two keys.
    if action != Action::Split && argument.contains(char::is_whitespace) {
        let cause = format!("`{name}` takes one word, found {}", quote(argument));
        return Err(line.error(cause, "remove the spaces, or write a command for each word"));
    }
    Ok(Command { action, argument: argument.to_owned() })
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gap = if self.argument.is_empty() { "" } else { " " };
        write!(f, "{}{gap}{}", self.action.name(), self.argument)
    }
}

impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.commands.iter().try_for_each(|command| writeln!(f, "{command}"))
    }
}
