//! The French, Spanish and English word lists. `words/README.md` gives their sources and format.
//!
//! The lists are embedded in the binary and decoded on demand, so there is no loading step.

use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use super::boggle::fold;
use gradekit_text::{one_line, suggest};

/// A language that has a built-in word list.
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
    /// The French word list, which includes plurals and conjugations.
    French,
    /// The Spanish word list, which has dictionary headwords only, with no inflected forms.
    Spanish,
    /// The English word list, which uses American spelling and includes inflected forms.
    English,
}

/// How a word list classifies a word: ordinary, suitable for classroom puzzles, or offensive.
#[derive(Clone, Copy, PartialEq, Eq)]
enum WordClassroomSuitability {
    Plain,
    Classroom,
    Offensive,
}

impl Language {
    /// All the languages that have a built-in word list.
    pub const ALL: [Self; 3] = [Self::French, Self::Spanish, Self::English];

    /// Returns the words that suit random classroom puzzles: headwords of 4 to 10 letters. They are
    /// in alphabetical order and in lower case, with their accents.
    pub fn classroom_words(self) -> Vec<String> {
        self.select(|_, category| category == WordClassroomSuitability::Classroom)
    }

    /// Returns the words that `keep` accepts, in alphabetical order. Offensive words are included.
    pub fn words_where(self, mut keep: impl FnMut(&str) -> bool) -> Vec<String> {
        self.select(|word, _| keep(word))
    }

    /// Returns whether the word list contains `word`, ignoring case and accents.
    pub fn has_word(self, word: &str) -> bool {
        !self.categories_of(word).is_empty()
    }

    /// Returns whether the list marks `word` as an obscenity or a slur, ignoring case and accents.
    pub fn is_offensive(self, word: &str) -> bool {
        self.categories_of(word).contains(&WordClassroomSuitability::Offensive)
    }

    fn select(self, mut keep: impl FnMut(&str, WordClassroomSuitability) -> bool) -> Vec<String> {
        let mut kept = Vec::new();
        decode(self.text(), |word, category| {
            if keep(word, category) {
                kept.push(word.to_owned());
            }
        });
        kept
    }

    /// Returns the categories of the entries that match `word`, ignoring case and accents. Such
    /// entries are either all offensive or all not, so reading one block of the list is enough.
    fn categories_of(self, word: &str) -> Vec<WordClassroomSuitability> {
        let word = fold(word);
        let blocks = self.blocks();
        let after = blocks.partition_point(|block| fold(first_word(block)) <= word);
        let mut categories = Vec::new();
        decode(blocks[after.saturating_sub(1)], |entry, category| {
            if fold(entry) == word {
                categories.push(category);
            }
        });
        categories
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

/// Decodes a prefix-compressed word list, and calls `visit` for each word. Each line has a capital
/// for the number of bytes shared with the previous word (`A` is 0), the rest of the word, and an
/// optional `*` (classroom) or `!` (offensive).
fn decode(lines: &str, mut visit: impl FnMut(&str, WordClassroomSuitability)) {
    let (mut word, mut category) = (String::new(), WordClassroomSuitability::Plain);
    for c in lines.chars() {
        match c {
            'A'..='Z' => {
                if !word.is_empty() {
                    visit(&word, std::mem::replace(&mut category, WordClassroomSuitability::Plain));
                }
                word.truncate(c as usize - 'A' as usize);
            }
            '*' => category = WordClassroomSuitability::Classroom,
            '!' => category = WordClassroomSuitability::Offensive,
            '\n' => {}
            letter => word.push(letter),
        }
    }
    visit(&word, category);
}

fn first_word(block: &str) -> &str {
    block[1..].split(['\n', '*', '!']).next().unwrap_or_default()
}

/// The error for a language name that matches no built-in word list.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no word list for `{}`; {}", one_line(.0), suggest(.0, &["french", "spanish", "english"]))]
pub struct UnknownLanguage(String);

/// Parses a language from its code, English name or native name: `fr`, `French` or `français`.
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
