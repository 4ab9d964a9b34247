//! Parses and runs the Boggle exercise's input: a dictionary, then one command per line.

use std::fmt::Display;
use std::io::{self, Write};
use std::str::FromStr;
use std::time::Duration;

use super::board::Board;
use super::dice::rolls;
use super::dictionary::Dictionary;
use super::round::{Round, time_left};
use super::search::trace;
use super::word::{fold, points};
use crate::input::{InputLine, LineError, LineReader, quote};
use crate::letter::letters;

/// The maximum total number of random boards that one script may ask for.
pub const MAX_ROLLS: usize = 100_000;

/// The maximum number of seconds that one `wait` command may advance the game clock.
pub const MAX_WAIT_SECONDS: usize = 1_000_000;

const COMMANDS: &str = "`points WORD`, `lookup WORD`, `count`, `board ROWS`, `play WORD`, `score`, \
                        `wait SECONDS`, `trace WORD` or `roll COUNT`";

/// A Boggle command script that has been parsed and run. Only its random boards are not rolled yet.
///
/// ```
/// use gradekit_puzzles::boggle::Script;
///
/// let script: Script = "1\ntea\nboard teax/xxxx/xxxx/xxxx\nplay tea\nplay ate\n".parse()?;
/// let mut output = Vec::new();
/// script.write_output(0, &mut output)?;
/// assert_eq!(output, b"tea: 1\nate: not in the dictionary\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script {
    /// The output of the script's commands, in order.
    pub replies: Vec<Reply>,
}

/// The output of one command of a Boggle script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// The command prints exactly this line.
    Line(String),
    /// The command prints this many random boards, one per line.
    Rolls(usize),
}

impl Script {
    /// Writes the script's output to `out`, using `seed` to roll the random boards.
    ///
    /// # Errors
    ///
    /// Fails if writing to `out` fails.
    pub fn write_output(&self, seed: u32, out: &mut impl Write) -> io::Result<()> {
        let mut boards = rolls(seed);
        self.replies.iter().try_for_each(|reply| match *reply {
            Reply::Line(ref line) => writeln!(out, "{line}"),
            Reply::Rolls(count) => {
                boards.by_ref().take(count).try_for_each(|board| writeln!(out, "{board}"))
            }
        })
    }
}

impl FromStr for Script {
    type Err = LineError;

    fn from_str(text: &str) -> Result<Self, LineError> {
        let mut reader = LineReader::new(text);
        let dictionary = read_dictionary(&mut reader)?;
        let mut interpreter = ScriptInterpreter {
            dictionary: &dictionary,
            round: None,
            clock: Duration::ZERO,
            rolled: 0,
        };
        let mut replies = Vec::new();
        for line in reader {
            replies.extend(interpreter.run_command(line)?);
        }
        Ok(Self { replies })
    }
}

fn read_dictionary(reader: &mut LineReader<'_>) -> Result<Dictionary, LineError> {
    let first = reader.line("the number of entries", "start with that number, such as `2`")?;
    let count = first.count(first.text, "entries", 0..=u32::MAX as usize)?;
    let recount = format!("check that line {} gives the number of entries listed", first.number);
    let read_entry = |number| {
        let line = reader.line(format_args!("entry {number} of {count}"), &recount)?;
        if line.text.contains(char::is_whitespace) {
            return Err(line.unexpected(&format!("entry {number} of {count}"), &recount));
        }
        Ok(line.text)
    };
    (1..=count).map(read_entry).collect()
}

/// Runs the commands of a Boggle script, and holds the game state between commands.
struct ScriptInterpreter<'a> {
    dictionary: &'a Dictionary,
    round: Option<Round<'a>>,
    clock: Duration,
    rolled: usize,
}

impl<'a> ScriptInterpreter<'a> {
    fn run_command(&mut self, line: InputLine<'_>) -> Result<Option<Reply>, LineError> {
        let lower_case = line.text.to_ascii_lowercase();
        let fields = Vec::from_iter(lower_case.split_whitespace());
        Ok(Some(match fields[..] {
            ["points", word] => reply(word, points(letters(&fold(word)).len())),
            ["lookup", word] => reply(word, yes_or_no(self.dictionary.contains(word))),
            ["count"] => reply("count", self.dictionary.len()),
            ["board", ref rows @ ..] => {
                let round = Round::new(Board::read(line, &rows.concat())?, self.dictionary);
                self.round = Some(round.map_err(|fault| fault.on_line(line.number))?);
                self.clock = Duration::ZERO;
                return Ok(None);
            }
            ["play", word] => {
                let elapsed = self.clock;
                match self.round(line)?.play(word, elapsed) {
                    Ok(find) => reply(word, find.points),
                    Err(refusal) => reply(word, refusal),
                }
            }
            ["score"] => reply("score", self.round(line)?.score()),
            ["wait", seconds] => {
                self.round(line)?;
                let seconds = line.count(seconds, "seconds", 0..=MAX_WAIT_SECONDS)?;
                self.clock = self.clock.saturating_add(Duration::from_secs(seconds as u64));
                reply("time left", time_left(self.clock).as_secs())
            }
            ["trace", word] => {
                let path = trace(self.round(line)?.board(), word);
                reply(word, yes_or_no(path.map_err(|fault| fault.on_line(line.number))?.is_some()))
            }
            ["roll", count] => self.roll(line, count)?,
            _ => {
                let next_step = format!("check the number of entries, or write {COMMANDS}");
                return Err(line.unexpected("a command", next_step));
            }
        }))
    }

    /// Returns the current round, or an error for `line` if no `board` command has started one.
    fn round(&mut self, line: InputLine<'_>) -> Result<&mut Round<'a>, LineError> {
        self.round.as_mut().ok_or_else(|| {
            let cause = format!("{} comes before any board", quote(line.text));
            line.error(cause, "start a round first, as in `board abcd/efgh/ijkl/mnop`")
        })
    }

    fn roll(&mut self, line: InputLine<'_>, count: &str) -> Result<Reply, LineError> {
        let count = line.count(count, "boards", 1..=MAX_ROLLS)?;
        self.rolled += count;
        if self.rolled > MAX_ROLLS {
            let cause = format!("the script rolls over {MAX_ROLLS} boards in all");
            return Err(line.error(cause, "roll fewer"));
        }
        Ok(Reply::Rolls(count))
    }
}

fn reply(subject: &str, answer: impl Display) -> Reply {
    Reply::Line(format!("{subject}: {answer}"))
}

fn yes_or_no(answer: bool) -> &'static str {
    if answer { "yes" } else { "no" }
}
