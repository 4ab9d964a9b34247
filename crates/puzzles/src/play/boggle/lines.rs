//! Line-based Boggle for piped input: it reads one word per line and prints one reply per line.

use std::io::{self, Write};
use std::time::Duration;

use super::table::{SeededBoggleRound, accepted_message, countdown, refused_message};
use crate::boggle::{Find, Lexicon, ROUND_TIME};
use crate::grid::format_path;

/// Plays one line-based round of Boggle. Each entry is a word and its time since the start, and is
/// answered before the next is read. The round ends when the entries run out or one is too late.
pub fn play_lines(
    lexicon: &dyn Lexicon,
    seed: u32,
    entries: impl IntoIterator<Item = (String, Duration)>,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut table = SeededBoggleRound::new(lexicon, seed);
    for row in table.round.board().grid().rows() {
        let letters = Vec::from_iter(row.iter().map(|letter| letter.to_string().to_uppercase()));
        writeln!(out, "{}", letters.join(" "))?;
    }
    writeln!(out, "\n{} left  Enter one word a line.", countdown(Duration::ZERO))?;
    out.flush()?;

    for (entry, elapsed) in entries {
        write!(out, "{} left", countdown(elapsed))?;
        match entry.trim() {
            "" => writeln!(out)?,
            typed => match table.play(typed, elapsed) {
                Ok(find) => {
                    writeln!(out, "  {}", with_path(accepted_message(find) + ", path", find))?
                }
                Err(refusal) => writeln!(out, "  {}", refused_message(typed, refusal))?,
            },
        }
        out.flush()?;
        if elapsed > ROUND_TIME {
            break;
        }
    }

    let missed = table.best_missed();
    if !missed.is_empty() {
        writeln!(out, "\nBest words missed:")?;
    }
    for find in &missed {
        writeln!(out, "{:4} {}", find.points, with_path(find.word.to_uppercase(), find))?;
    }
    writeln!(out, "\n{}", table.farewell())
}

fn with_path(label: String, find: &Find) -> String {
    format_path(&label, &find.path)
}
