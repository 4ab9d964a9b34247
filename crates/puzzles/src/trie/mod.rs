//! A set of keys stored as a tree, with one [`Letter`] on each edge.
//!
//! Nothing here recurses, so a key may be of any length. A query takes one binary search for each
//! of its letters, however many keys there are, and a listing also takes time in proportion to its
//! length. Memory grows with the number of different prefixes.
//!
//! The exercise drives a [`Trie`] with a [`Script`] of commands.

mod edges;
mod format;
mod generate;
mod script;

pub use generate::generate;
pub use script::{Action, Command, Script};

use super::letter::{Letter, letters};
use edges::Edges;

/// A set of keys that can be asked about prefixes.
///
/// ```
/// use gradekit_puzzles::trie::Trie;
///
/// let trie: Trie = ["solar", "año", "sol", "soñar"].into_iter().collect();
/// assert!(trie.contains("sol"));
/// assert!(trie.has_prefix("sola") && !trie.contains("sola"));
/// assert_eq!(trie.keys_with_prefix("so"), ["sol", "solar", "soñar"]);
/// assert_eq!(trie.letters_after("so").collect::<String>(), "lñ");
/// ```
#[derive(Clone, Debug)]
pub struct Trie {
    /// Nodes refer to each other by index, so that dropping a deep trie needs no recursion either.
    nodes: Vec<Node>,
    len: usize,
}

const ROOT: usize = 0;

#[derive(Clone, Debug, Default)]
struct Node {
    is_key: bool,
    edges: Edges,
}

impl Trie {
    /// Makes a trie with no keys.
    pub fn new() -> Self {
        Self { nodes: vec![Node::default()], len: 0 }
    }

    /// The number of keys.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no keys.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds `key`, and says whether it is new.
    pub fn insert(&mut self, key: &str) -> bool {
        let mut node = ROOT;
        for letter in letters(key) {
            let known = self.nodes[node].edges.get(&letter);
            node = known.unwrap_or_else(|| self.add_child(node, letter));
        }
        let is_new = !std::mem::replace(&mut self.nodes[node].is_key, true);
        self.len += usize::from(is_new);
        is_new
    }

    fn add_child(&mut self, parent: usize, letter: Letter) -> usize {
        let child = self.nodes.len();
        self.nodes.push(Node::default());
        self.nodes[parent].edges.add(letter, child);
        child
    }

    /// Whether `key` was inserted.
    pub fn contains(&self, key: &str) -> bool {
        self.sub_trie(key).is_some_and(SubTrie::is_key)
    }

    /// Whether some key begins with `prefix`. A key is a prefix of itself.
    pub fn has_prefix(&self, prefix: &str) -> bool {
        !self.is_empty() && self.sub_trie(prefix).is_some()
    }

    /// The keys that begin with `prefix`, in the order of their [`Letter`]s.
    pub fn keys_with_prefix(&self, prefix: &str) -> Vec<String> {
        let mut keys = Vec::new();
        let mut key: String = letters(prefix).iter().collect();
        // Each entry is a node to visit, the length of its parent's key, and the letter between.
        let mut pending = Vec::from_iter(self.sub_trie(prefix).map(|top| (top, key.len(), None)));
        while let Some((node, parent_length, letter)) = pending.pop() {
            key.truncate(parent_length);
            key.extend(letter.into_iter().flat_map(Letter::chars));
            if node.is_key() {
                keys.push(key.clone());
            }
            let last_first = node.children().rev();
            pending.extend(last_first.map(|(letter, child)| (child, key.len(), Some(letter))));
        }
        keys
    }

    /// The letters that follow `prefix` in some key, in order.
    pub fn letters_after(&self, prefix: &str) -> impl Iterator<Item = &Letter> + use<'_> {
        let children = self.sub_trie(prefix).into_iter().flat_map(SubTrie::children);
        children.map(|(letter, _)| letter)
    }

    /// The whole trie as a [`SubTrie`], from which to walk a letter at a time.
    #[inline]
    pub fn root(&self) -> SubTrie<'_> {
        self.node(ROOT)
    }

    fn sub_trie(&self, prefix: &str) -> Option<SubTrie<'_>> {
        letters(prefix).iter().try_fold(self.root(), SubTrie::child)
    }

    #[inline]
    fn node(&self, index: usize) -> SubTrie<'_> {
        SubTrie { trie: self, node: &self.nodes[index] }
    }
}

impl Default for Trie {
    fn default() -> Self {
        Self::new()
    }
}

impl<Key: AsRef<str>> FromIterator<Key> for Trie {
    fn from_iter<I: IntoIterator<Item = Key>>(keys: I) -> Self {
        let mut trie = Self::new();
        for key in keys {
            trie.insert(key.as_ref());
        }
        trie
    }
}

/// The part of a [`Trie`] that lies under a prefix.
///
/// ```
/// use gradekit_puzzles::{letter::letters, trie::Trie};
///
/// let trie: Trie = ["я"].into_iter().collect();
/// let letter = &letters("я")[0];
/// let under = trie.root().child(letter).unwrap();
/// assert!(under.is_key());
/// assert!(under.child(letter).is_none());
/// ```
#[derive(Clone, Copy, Debug)]
pub struct SubTrie<'a> {
    trie: &'a Trie,
    node: &'a Node,
}

impl<'a> SubTrie<'a> {
    /// Whether the prefix is itself a key.
    #[inline]
    pub fn is_key(self) -> bool {
        self.node.is_key
    }

    /// The sub-trie one letter further down, if some key goes on with `letter`.
    #[inline]
    pub fn child(self, letter: &Letter) -> Option<Self> {
        self.node.edges.get(letter).map(|child| self.trie.node(child))
    }

    /// Each letter that can come next, in order, with its sub-trie.
    pub fn children(self) -> impl DoubleEndedIterator<Item = (&'a Letter, Self)> {
        self.node.edges.iter().map(move |(letter, child)| (letter, self.trie.node(child)))
    }
}
