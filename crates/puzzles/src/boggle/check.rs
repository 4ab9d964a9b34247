//! Checks a program's output for a Boggle script that asks for random dice rolls.
//!
//! A program with fair dice is rejected less than once in a million runs. The false-rejection
//! probabilities of the three checks (repeats, faces and positions) add up to less than 6e-7.

use std::collections::HashSet;

use super::dice::{CELLS, SIDE, each_has_a_die, parse_rolled_board};
use super::script::{Reply, Script};
use crate::input::{LineError, LineReader, quote};

/// With at least this many rolled boards, every letter must appear in every cell at least once.
const MANY_ROLLS: usize = 2000;

type RolledBoard = [u8; CELLS];

/// Checks that `output` is a correct answer to the Boggle script `input`. If it is not, the inner
/// error is a sentence that tells the program's author what is wrong.
///
/// Each rolled board must be possible with the dice, and the boards together must vary as fair
/// rolls do. Every other line must equal the script's expected reply.
///
/// ```
/// use gradekit_puzzles::boggle::check;
///
/// let board = "eedi/ereo/negb/tsae\n";
/// assert!(check("0\nroll 1\n", board)?.is_ok());
/// assert!(check("0\nroll 2\n", &board.repeat(2))?.is_err());
/// # Ok::<(), gradekit_puzzles::input::LineError>(())
/// ```
///
/// # Errors
///
/// Fails if `input` is not a valid script.
pub fn check(input: &str, output: &str) -> Result<Result<(), String>, LineError> {
    Ok(read_rolls(&input.parse()?, output).and_then(|rolls| {
        check_repeats(&rolls)?;
        if rolls.len() >= MANY_ROLLS {
            check_faces(&rolls)?;
            check_positions(&rolls)?;
        }
        Ok(())
    }))
}

/// Checks each output line against the script's expected reply, and returns the rolled boards.
fn read_rolls(script: &Script, output: &str) -> Result<Vec<RolledBoard>, String> {
    const A_BOARD: &str = "a board in lower case, written as abcd/efgh/ijkl/mnop";
    let mut reader = LineReader::new(output);
    let mut next_line =
        |wanted: &str| reader.next().ok_or_else(|| format!("The output ends before {wanted}."));
    let mismatch = |number, text, wanted: &str| {
        format!("Line {number} should be {wanted}, but it is {}.", quote(text))
    };

    let mut rolls = Vec::new();
    for reply in &script.replies {
        match *reply {
            Reply::Line(ref expected) => {
                let line = next_line(&quote(expected))?;
                if line.text != expected {
                    return Err(mismatch(line.number, line.text, &quote(expected)));
                }
            }
            Reply::Rolls(count) => {
                for _ in 0..count {
                    let line = next_line("its last board")?;
                    let roll = parse_rolled_board(line.text)
                        .ok_or_else(|| mismatch(line.number, line.text, A_BOARD))?;
                    if !each_has_a_die(&roll) {
                        return Err(format!(
                            "The dice cannot show {}, on line {}. Each die fills exactly one cell.",
                            line.text, line.number
                        ));
                    }
                    rolls.push(roll);
                }
            }
        }
    }
    match reader.next() {
        Some(extra) => Err(mismatch(extra.number, extra.text, "the end of the output")),
        None => Ok(rolls),
    }
}

/// Rejects the output if at least half of the rolled boards are copies of earlier ones.
///
/// Fair dice almost never fail this check. No die has a letter more than twice, so no board has a
/// probability above p = 3^-16. The probability that k >= n/2 of n rolls are repeats is then below
/// 2^n (np)^k <= (4np)^k, which is below 2e-7 for every n up to `MAX_ROLLS`.
fn check_repeats(rolls: &[RolledBoard]) -> Result<(), String> {
    let repeats = rolls.len() - HashSet::<&RolledBoard>::from_iter(rolls).len();
    if repeats > 0 && 2 * repeats >= rolls.len() {
        return Err(format!(
            "Of {} boards, {repeats} are copies of earlier ones. Roll afresh for each board, and \
             seed your random numbers only once.",
            rolls.len()
        ));
    }
    Ok(())
}

/// Rejects the output if the rolled boards show fewer than eight different sets of letters.
///
/// Fair dice almost never fail this check. Each of k, w, x, y, z, j and q is on only one face. A
/// roll shows none of these letters, or any given one alone, with a probability above 0.05. So 2000
/// rolls miss one of those eight outcomes with a probability below 8 × 0.95^2000.
fn check_faces(rolls: &[RolledBoard]) -> Result<(), String> {
    const FEWEST_SETS_OF_LETTERS: usize = 8;
    let mut sets = HashSet::new();
    for mut roll in rolls.iter().copied() {
        roll.sort_unstable();
        sets.insert(roll);
        if sets.len() == FEWEST_SETS_OF_LETTERS {
            return Ok(());
        }
    }
    Err(format!(
        "The faces do not vary: the same letters keep coming up in {} boards. Choose a random face \
         for each die separately.",
        rolls.len()
    ))
}

/// Rejects the output if some letter never appears in some cell of the rolled boards.
///
/// Every letter is on at least one of the 96 faces, so fair dice fail this check with a probability
/// below 26 × 16 × (95/96)^2000 < 4e-7.
fn check_positions(rolls: &[RolledBoard]) -> Result<(), String> {
    let count = rolls.len();
    for letter in b'a'..=b'z' {
        let appears_in = |cell: usize| rolls.iter().any(|roll| roll[cell] == letter);
        let Some(cell) = (0..CELLS).find(|&cell| !appears_in(cell)) else { continue };
        let (letter, row, column) = (char::from(letter), cell / SIDE + 1, cell % SIDE + 1);
        return Err(if (0..CELLS).any(appears_in) {
            format!(
                "The positions do not vary enough: in {count} boards, {letter} is never in row \
                 {row}, column {column}. Any die must be able to land on any cell."
            )
        } else {
            format!(
                "The faces do not vary enough: none of {count} boards has the letter {letter}. Any \
                 of a die's six faces must be able to come up."
            )
        });
    }
    Ok(())
}
