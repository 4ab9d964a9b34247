//! The word search options that `gradekit generate` and `gradekit play` share.

use std::path::PathBuf;

use anyhow::bail;

use super::seed::RandomSeedOption;
use super::source::InputFileOption;
use crate::puzzles::word_lists::Language;
use crate::puzzles::wordsearch::Rules;
use crate::puzzles::wordsearch::puzzle::{Recipe, Word, read_words};

/// The number of random words to hide in a word search when the user gives none.
const DEFAULT_RANDOM_WORDS: usize = 10;

#[derive(clap::Args)]
pub struct PuzzleOptions {
    /// The words to hide in the grid, in any alphabet
    #[arg(value_name = "WORD")]
    listed: Vec<String>,
    /// Also hide the words in this file, which has one word on each line; `-` is standard input
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// Also hide this many random words from a word list [default: 10 if you give no other words]
    #[arg(long, value_name = "N")]
    random: Option<usize>,
    /// The language of the built-in list to pick random words from: english, french or spanish
    /// [default: english]
    #[arg(long, conflicts_with = "dictionary")]
    language: Option<Language>,
    /// A file with your own list to pick random words from, one word on each line
    #[arg(long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
    /// The number of rows and of columns in the square grid [default: a size that suits the words]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// Let words also run diagonally, so in eight directions instead of four
    #[arg(long)]
    diagonals: bool,
    /// Let words cross where they have the same letter
    #[arg(long)]
    overlap: bool,
    #[command(flatten)]
    pub seed: RandomSeedOption,
}

impl PuzzleOptions {
    /// Checks the word options of `gradekit generate wordsearch`. Fails if there are no words to
    /// hide, or if the user names a word list that no word would be picked from.
    pub fn check_words(&self) -> anyhow::Result<()> {
        let names_a_list = self.language.is_some() || self.dictionary.is_some();
        match (!self.listed.is_empty() || self.words.is_some(), names_a_list, self.random) {
            (false, false, None) => bail!(
                "there are no words to hide\n  help: list some, or use --words FILE or --random N"
            ),
            (true, true, None) => {
                bail!("no word would be drawn from the list\n  help: say how many: --random N")
            }
            _ => Ok(()),
        }
    }

    pub fn recipe(&self) -> anyhow::Result<Recipe> {
        let mut words: Vec<_> =
            self.listed.iter().map(|word| Word::new(word)).collect::<Result<_, _>>()?;
        if let Some(path) = &self.words {
            let source = InputFileOption::file(path);
            self.dictionary
                .iter()
                .try_for_each(|list| source.check_not_both_stdin(&InputFileOption::file(list)))?;
            words.extend(read_words(&source.text()?).map_err(|error| source.locate(error))?);
        }
        let dictionary = match &self.dictionary {
            Some(path) => InputFileOption::file(path).text()?,
            None => self.language.unwrap_or(Language::English).classroom_words().join("\n"),
        };
        Ok(Recipe {
            draws: self.random.unwrap_or(if words.is_empty() { DEFAULT_RANDOM_WORDS } else { 0 }),
            words,
            dictionary,
            dictionary_name: self
                .dictionary
                .as_ref()
                .map(|path| InputFileOption::file(path).name().to_string()),
            size: self.size,
            rules: Rules { diagonals: self.diagonals, overlap: self.overlap },
        })
    }
}
