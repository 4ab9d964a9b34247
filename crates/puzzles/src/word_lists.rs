//! The French, Spanish and English word lists. `words/README.md` gives their sources and format.
//!
//! A list is read where it lies in the binary, a block at a time, so there is nothing to load.

use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use super::boggle::fold;
use gradekit_text::{one_line, suggest};

/// A language that has a word list in the binary.
///
/// ```
/// use gradekit_puzzles::word_lists::Language;
///
/// let language: Language = "fr".parse()?;
/// assert_eq!(language.to_string(), "French");
/// assert!(language.has_word("CHANTERIONS") && language.has_word("ete"));
/// # Ok::<(), gradekit_puzzles::word_lists::UnknownLanguage>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// With plurals and conjugations.
    French,
    /// Headwords only.
    Spanish,
    /// American spelling, with inflections.
    English,
}

/// What a list says of a word.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Plain,
    Classroom,
    Offensive,
}

impl Language {
    /// Every language.
    pub const ALL: [Self; 3] = [Self::French, Self::Spanish, Self::English];

    /// The headwords of 4 to 10 letters that may be drawn at random, in alphabetical order.
    /// They are in lower case, with their accents.
    pub fn classroom_words(self) -> Vec<String> {
        self.select(|_, mark| mark == Mark::Classroom)
    }

    /// The words that `keep` accepts, in alphabetical order. Offensive ones are among them.
    pub fn words_where(self, mut keep: impl FnMut(&str) -> bool) -> Vec<String> {
        self.select(|word, _| keep(word))
    }

    /// Whether the list has `word`, whatever its case and accents.
    pub fn has_word(self, word: &str) -> bool {
        !self.marks_of(word).is_empty()
    }

    /// Whether the list has `word` as an obscenity or a slur, whatever its case and accents.
    pub fn is_offensive(self, word: &str) -> bool {
        self.marks_of(word).contains(&Mark::Offensive)
    }

    fn select(self, mut keep: impl FnMut(&str, Mark) -> bool) -> Vec<String> {
        let mut kept = Vec::new();
        decode(self.text(), |word, mark| {
            if keep(word, mark) {
                kept.push(word.to_owned());
            }
        });
        kept
    }

    /// Spellings that fold alike are all offensive or none is, so one block is enough to read.
    fn marks_of(self, word: &str) -> Vec<Mark> {
        let word = fold(word);
        let blocks = self.blocks();
        let after = blocks.partition_point(|block| fold(first_word(block)) <= word);
        let mut marks = Vec::new();
        decode(blocks[after.saturating_sub(1)], |entry, mark| {
            if fold(entry) == word {
                marks.push(mark);
            }
        });
        marks
    }

    fn blocks(self) -> &'static [&'static str] {
        static BLOCKS: [OnceLock<Vec<&str>>; 3] = [const { OnceLock::new() }; 3];
        BLOCKS[self as usize].get_or_init(|| self.text().split("\n\n").collect())
    }

    fn text(self) -> &'static str {
        match self {
            Self::French => include_str!("../words/french.txt"),
            Self::Spanish => include_str!("../words/spanish.txt"),
            Self::English => include_str!("../words/english.txt"),
        }
    }
}

/// Each line is the number of bytes kept from the word before (`A` is 0), the rest, and a mark.
fn decode(lines: &str, mut visit: impl FnMut(&str, Mark)) {
    let (mut word, mut mark) = (String::new(), Mark::Plain);
    for c in lines.chars() {
        match c {
            'A'..='Z' => {
                if !word.is_empty() {
                    visit(&word, std::mem::replace(&mut mark, Mark::Plain));
                }
                word.truncate(c as usize - 'A' as usize);
            }
            '*' => mark = Mark::Classroom,
            '!' => mark = Mark::Offensive,
            '\n' => {}
            letter => word.push(letter),
        }
    }
    visit(&word, mark);
}

fn first_word(block: &str) -> &str {
    block[1..].split(['\n', '*', '!']).next().unwrap_or_default()
}

/// A name that is no [`Language`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no word list for `{}`; {}", one_line(.0), suggest(.0, &["french", "spanish", "english"]))]
pub struct UnknownLanguage(String);

/// Reads a language's code, or its name in English or in itself.
impl FromStr for Language {
    type Err = UnknownLanguage;

    fn from_str(name: &str) -> Result<Self, UnknownLanguage> {
        match &*fold(name.trim()) {
            "fr" | "french" | "francais" => Ok(Self::French),
            "es" | "spanish" | "español" => Ok(Self::Spanish),
            "en" | "english" => Ok(Self::English),
            _ => Err(UnknownLanguage(name.to_owned())),
        }
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::French => "French",
            Self::Spanish => "Spanish",
            Self::English => "English",
        })
    }
}
