//! Converts words and their cells to and from a JSON object, preserving the order of the keys.

use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serializer};

use super::PlacedWord;

/// The entries of a JSON object from words to their cells, in the order in which they were written.
pub struct OrderedWordMap(pub Vec<PlacedWord>);

pub fn as_object<S: Serializer>(words: &[PlacedWord], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(words.iter().map(|(word, cells)| (word, cells)))
}

impl<'de> Deserialize<'de> for OrderedWordMap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for OrderedWordMap {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object from words to their cells")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some(entry) = entries.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
