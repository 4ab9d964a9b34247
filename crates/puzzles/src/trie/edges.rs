//! The edges that leave one node.

use std::collections::BTreeMap;

use crate::letter::Letter;

/// More than an alphabet has, and few enough to shift along at each insertion.
const MOST_IN_A_LIST: usize = 256;

/// Each letter that can come next, in order, with the index of the node that it leads to.
///
/// A sorted list is smaller and quicker to search, but filling one takes quadratic time, so a node
/// with very many edges keeps them in a map.
#[derive(Clone, Debug)]
pub(super) enum Edges {
    List(Vec<(Letter, usize)>),
    Map(BTreeMap<Letter, usize>),
}

impl Default for Edges {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

impl Edges {
    #[inline]
    pub fn get(&self, letter: &Letter) -> Option<usize> {
        match self {
            Self::List(list) => {
                let place = list.binary_search_by(|(label, _)| label.cmp(letter)).ok()?;
                Some(list[place].1)
            }
            Self::Map(map) => map.get(letter).copied(),
        }
    }

    /// Adds the edge for a `letter` that has none yet.
    pub fn add(&mut self, letter: Letter, child: usize) {
        match self {
            // Most nodes never get a second child, and a growing `Vec` would make room for four.
            Self::List(list) if list.is_empty() => *list = vec![(letter, child)],
            Self::List(list) if list.len() < MOST_IN_A_LIST => {
                list.insert(list.partition_point(|(label, _)| *label < letter), (letter, child));
            }
            Self::List(list) => {
                *self = Self::Map(list.drain(..).chain([(letter, child)]).collect());
            }
            Self::Map(map) => {
                map.insert(letter, child);
            }
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&Letter, usize)> {
        let (list, map) = match self {
            Self::List(list) => (list.as_slice(), None),
            Self::Map(map) => (&[][..], Some(map)),
        };
        let listed = list.iter().map(|(letter, child)| (letter, *child));
        listed.chain(map.into_iter().flatten().map(|(letter, child)| (letter, *child)))
    }
}
