//! The input format of the word-search exercise: one function call per line, in JSON.

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;

use serde::Deserialize;
use serde_json::from_str;
use serde_json::value::RawValue;

use super::json::OrderedWordMap;
use super::{Call, Error, Reply};
use crate::input::{InputLine, LineError, LineReader, quote};
use crate::seeded::Random;

/// The maximum number of function calls in one input.
pub const MAX_CALLS: usize = 100_000;

const CALL_EXAMPLE: &str =
    r#"write one call a line, such as {"call": "get_indexes", "args": ["sol", 5, true, false]}"#;

/// One input of the word-search exercise. [`str::parse`] reads it, and `Display` writes it.
///
/// ```
/// use gradekit_puzzles::{seeded::Random, wordsearch::Script};
///
/// let script: Script = r#"{"call": "create_soup", "args": [["sol"], 2]}"#.parse()?;
/// for reply in script.replies(&mut Random::new(7)) {
///     assert_eq!(reply?.to_string(), "null");
/// }
/// # Ok::<(), gradekit_puzzles::input::LineError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script {
    /// The script's function calls, as `(line number, call)` pairs.
    pub calls: Vec<(usize, Call)>,
}

impl Script {
    /// Lazily runs each call and yields its reply. Parsing validates the arguments, so for a parsed
    /// script the only possible error is a placement search that gave up.
    pub fn replies(&self, random: &mut Random) -> impl Iterator<Item = Result<Reply, LineError>> {
        self.calls.iter().map(|(line, call)| call.reply(random).map_err(|error| error.at(*line)))
    }
}

impl Error {
    pub(super) fn at(&self, line: usize) -> LineError {
        LineError { line, cause: self.to_string(), next_step: self.next_step() }
    }
}

impl FromStr for Script {
    type Err = LineError;

    fn from_str(text: &str) -> Result<Self, LineError> {
        let mut reader = LineReader::new(text);
        let first = reader.line("its first call", CALL_EXAMPLE)?;
        let mut calls = Vec::new();
        for line in std::iter::once(first).chain(reader) {
            if calls.len() == MAX_CALLS {
                let cause = format!("there are more than {MAX_CALLS} calls");
                return Err(line.error(cause, "split the input"));
            }
            let call = read_call(line)?;
            call.check_arguments().map_err(|error| error.at(line.number))?;
            if let Some(word) = repeated_key(&call) {
                let cause = format!("{} is in the map twice", quote(word));
                return Err(line.error(cause, "remove one of the two"));
            }
            calls.push((line.number, call));
        }
        Ok(Self { calls })
    }
}

impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.calls.iter().try_for_each(|(_, call)| writeln!(f, "{call}"))
    }
}

/// A function's name, example arguments for error messages, and a parser for its JSON arguments.
type FunctionSignature = (&'static str, &'static str, fn(&str) -> serde_json::Result<Call>);

const SIGNATURES: [FunctionSignature; 7] = [
    ("fill_soup_random", r#"[["a", "b"], 5]"#, |args| {
        from_str(args).map(|(letters, size)| Call::FillSoupRandom(letters, size))
    }),
    ("get_params", "[]", |args| from_str::<[(); 0]>(args).map(|_| Call::GetParams())),
    ("get_indexes", r#"["sol", 5, true, false]"#, |args| {
        from_str(args).map(|(word, size, horizontal, reverse)| {
            Call::GetIndexes(word, size, horizontal, reverse)
        })
    }),
    ("get_word_positions", r#"[0, 2, true, false, "sol"]"#, |args| {
        from_str(args).map(|(row, column, horizontal, reverse, word)| {
            Call::GetWordPositions(row, column, horizontal, reverse, word)
        })
    }),
    ("is_valid_position", "[[[0, 0], [0, 1]], [[2, 1]]]", |args| {
        from_str(args).map(|(cells, used)| Call::IsValidPosition(cells, used))
    }),
    ("create_soup", r#"[["sol", "mar"], 5]"#, |args| {
        from_str(args).map(|(words, size)| Call::CreateSoup(words, size))
    }),
    ("detect_words", r#"[{"yo": [[0, 0], [0, 1]]}, [[0, 1]]]"#, |args| {
        from_str(args).map(|(OrderedWordMap(words), selected)| Call::DetectWords(words, selected))
    }),
];

fn read_call(line: InputLine<'_>) -> Result<Call, LineError> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct UnparsedFunctionCall<'a> {
        call: String,
        #[serde(borrow)]
        args: &'a RawValue,
    }

    let UnparsedFunctionCall { call, args } = from_str(line.text).map_err(|error| {
        if error.is_data() {
            line.unexpected(r#"an object with just "call" and "args""#, CALL_EXAMPLE)
        } else if error.is_eof() {
            line.error("the line ends in the middle of its JSON", CALL_EXAMPLE)
        } else {
            line.error(format!("the JSON is broken at byte {}", error.column()), CALL_EXAMPLE)
        }
    })?;
    let (name, example, read) =
        SIGNATURES.into_iter().find(|(name, ..)| *name == call).ok_or_else(|| {
            let names = SIGNATURES.map(|(name, ..)| name).join(", ");
            line.error(format!("there is no function {}", quote(&call)), format!("use {names}"))
        })?;
    read(args.get()).map_err(|_| {
        line.error(
            format!("the arguments of {name} are not the ones that it takes"),
            format!("write them like {example}; a number is whole and not negative"),
        )
    })
}

fn repeated_key(call: &Call) -> Option<&String> {
    let Call::DetectWords(words, _) = call else { return None };
    let mut seen = HashSet::new();
    words.iter().map(|(word, _)| word).find(|&word| !seen.insert(word))
}
