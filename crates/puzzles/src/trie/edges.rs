//! Stores the edges from one trie node to its children.

use std::collections::BTreeMap;

use crate::letter::Letter;

/// A node with more edges than this switches from a sorted list to a map. The limit is larger than
/// an alphabet, yet small enough that inserting into the list is cheap.
const MAX_LIST_EDGES: usize = 256;

/// An ordered mapping from each next letter of a trie node to the index of the child node.
///
/// A sorted list is smaller and faster to search, but takes quadratic time to fill. So a node with
/// very many edges uses a map instead.
#[derive(Clone, Debug)]
pub(super) enum ChildEdges {
    List(Vec<(Letter, usize)>),
    Map(BTreeMap<Letter, usize>),
}

impl Default for ChildEdges {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

impl ChildEdges {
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

    /// Adds an edge from this node to `child`. The node must not have an edge for `letter` yet.
    pub fn add(&mut self, letter: Letter, child: usize) {
        match self {
            // Allocate exactly one slot: most nodes have one child, and `push` would reserve four.
            Self::List(list) if list.is_empty() => *list = vec![(letter, child)],
            Self::List(list) if list.len() < MAX_LIST_EDGES => {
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
