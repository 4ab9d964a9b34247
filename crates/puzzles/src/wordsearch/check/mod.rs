//! Checks a program's replies to calls of the seven word-search functions, three of them random.

mod chance;
mod soup;

use serde::de::DeserializeOwned;
use serde_json::{Value, from_str};

use super::call::single_letters;
use super::json::OrderedWordMap;
use super::{Call, Error, Reply, Script};
use crate::grid::Grid;
use crate::input::{LineError, LineReader, quote};
use crate::letter::Letter;
use crate::seeded::Random;
use chance::RandomnessCheckHistory;

/// Checks that `output` has a correct reply for each function call in `input`. If not, the inner
/// error is a sentence that says what is wrong.
///
/// Random replies must follow the rules, and must also vary when there are enough of them to tell.
/// Correct replies are rejected with a probability below one in ten million.
///
/// ```
/// use gradekit_puzzles::wordsearch::check;
///
/// let call = "{\"call\": \"get_params\", \"args\": []}\n";
/// assert!(check(call, "[true, false]\n")?.is_ok());
/// assert!(check(&call.repeat(120), &"[true, false]\n".repeat(120))?.is_err());
/// # Ok::<(), gradekit_puzzles::input::LineError>(())
/// ```
///
/// # Errors
///
/// Fails if `input` is malformed. Also fails if a reply claims that the words cannot fit, and the
/// reference search gives up before it can confirm or refute that.
pub fn check(input: &str, output: &str) -> Result<Result<(), String>, LineError> {
    let script: Script = input.parse()?;
    let mut replies = LineReader::new(output);
    let mut history = RandomnessCheckHistory::default();
    for (line, call) in &script.calls {
        let Some(reply) = replies.next() else {
            return Ok(Err(format!("the call on line {line} got no reply")));
        };
        match check_reply(call, reply.text, &mut history) {
            Ok(()) => {}
            Err(WrongAnswerOrReferenceError::WrongReply(why)) => {
                return Ok(Err(format!("the call on line {line}: {why}")));
            }
            Err(WrongAnswerOrReferenceError::ReferenceFailed(error)) => return Err(error.at(*line)),
        }
    }
    Ok(match replies.next() {
        Some(extra) => Err(format!("{} follows the last call's reply", quote(extra.text))),
        None => history.check_variety(),
    })
}

enum WrongAnswerOrReferenceError {
    WrongReply(String),
    ReferenceFailed(Error),
}

impl From<String> for WrongAnswerOrReferenceError {
    fn from(why: String) -> Self {
        Self::WrongReply(why)
    }
}

fn check_reply(
    call: &Call,
    reply: &str,
    history: &mut RandomnessCheckHistory,
) -> Result<(), WrongAnswerOrReferenceError> {
    // The seed is arbitrary, because the reference solution is used only for non-random results.
    let reference =
        || call.reply(&mut Random::new(0)).map_err(WrongAnswerOrReferenceError::ReferenceFailed);
    match call {
        Call::GetParams() => history.add_params(read(reply, "a pair of booleans")?),
        Call::FillSoupRandom(available, size) => {
            let available =
                single_letters(available).map_err(WrongAnswerOrReferenceError::ReferenceFailed)?;
            let board = square(read(reply, "a list of rows, each a list of letters")?, *size)?;
            soup::check_drawn_from(board.rows().flatten(), &available, "an available letter")?;
            history.add_board(available, board)?;
        }
        Call::CreateSoup(..) if reply == "null" => {
            if reference()? != Reply::NoRoom {
                return Err("the words do fit, but the reply says they cannot".to_owned().into());
            }
        }
        Call::CreateSoup(listed, size) => {
            let (rows, OrderedWordMap(words)) =
                read(reply, "a pair of a board and a map from each word to its cells")?;
            let board = square(rows, *size)?;
            let filler = soup::check_soup(listed, &board, &words)?;
            chance::check_filler(&filler)?;
            history.add_soup(*size, &words);
        }
        _ => {
            let right = reference()?.to_string();
            if from_str::<Value>(reply).ok() != from_str(&right).ok() {
                return Err(format!("expected {}, found {}", quote(&right), quote(reply)).into());
            }
        }
    }
    Ok(())
}

fn read<T: DeserializeOwned>(reply: &str, wanted: &str) -> Result<T, String> {
    from_str(reply).map_err(|_| format!("expected {wanted}, found {}", quote(reply)))
}

fn square(rows: Vec<Vec<String>>, size: usize) -> Result<Grid<Letter>, String> {
    if rows.len() != size {
        return Err(format!("the board has a height of {}, not {size}", rows.len()));
    }
    if let Some(row) = rows.iter().position(|row| row.len() != size) {
        return Err(format!("row {row} has a width of {}, not {size}", rows[row].len()));
    }
    let letters =
        single_letters(&rows.concat()).map_err(|error| format!("in the board, {error}"))?;
    Ok(Grid::from_values(size, size, letters))
}
