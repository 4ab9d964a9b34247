//! A trie: a set of strings stored as a tree, with one [`Letter`] on each edge.
//!
//! No trie operation recurses, so a key may have any length. A query takes one binary search per
//! letter, regardless of the number of keys. Listing keys also takes time in proportion to the
//! output. Memory use grows with the number of distinct prefixes.
//!
//! The exercise's input is a [`Script`] of commands that run on a [`Trie`].

mod edges;
mod format;
mod generate;
mod script;

pub use generate::generate;
pub use script::{Action, Command, Script};

use super::letter::{Letter, letters};
use edges::ChildEdges;

/// A set of strings, called keys, that supports prefix queries.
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
    /// All nodes of the trie. They link by index, so that dropping a deep trie does not recurse.
    nodes: Vec<TrieNode>,
    len: usize,
}

const ROOT: usize = 0;

#[derive(Clone, Debug, Default)]
struct TrieNode {
    is_key: bool,
    edges: ChildEdges,
}

impl Trie {
    /// Creates an empty trie.
    pub fn new() -> Self {
        Self { nodes: vec![TrieNode::default()], len: 0 }
    }

    /// Returns the number of keys in the trie.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Returns whether the trie has no keys.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds `key` to the trie, and returns whether it was absent before.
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
        self.nodes.push(TrieNode::default());
        self.nodes[parent].edges.add(letter, child);
        child
    }

    /// Returns whether `key` has been inserted into the trie.
    pub fn contains(&self, key: &str) -> bool {
        self.sub_trie(key).is_some_and(SubTrie::is_key)
    }

    /// Returns whether some key begins with `prefix`. A key counts as a prefix of itself.
    pub fn has_prefix(&self, prefix: &str) -> bool {
        !self.is_empty() && self.sub_trie(prefix).is_some()
    }

    /// Returns the keys that begin with `prefix`, sorted by their [`Letter`]s.
    pub fn keys_with_prefix(&self, prefix: &str) -> Vec<String> {
        let mut keys = Vec::new();
        let mut key: String = letters(prefix).iter().collect();
        // Each stack entry is (node to visit, byte length of its parent's key, letter on its edge).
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

    /// Iterates, in sorted order, over the letters that directly follow `prefix` in some key.
    pub fn letters_after(&self, prefix: &str) -> impl Iterator<Item = &Letter> + use<'_> {
        let children = self.sub_trie(prefix).into_iter().flat_map(SubTrie::children);
        children.map(|(letter, _)| letter)
    }

    /// Returns the trie's root as a [`SubTrie`], for walking down one letter at a time.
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

/// A view of one node of a [`Trie`] and everything below it, which is all keys with one prefix.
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
    node: &'a TrieNode,
}

impl<'a> SubTrie<'a> {
    /// Returns whether the prefix that leads to this node is itself a complete key.
    #[inline]
    pub fn is_key(self) -> bool {
        self.node.is_key
    }

    /// Returns the sub-trie below the edge `letter`, or `None` if no key continues with it.
    #[inline]
    pub fn child(self, letter: &Letter) -> Option<Self> {
        self.node.edges.get(letter).map(|child| self.trie.node(child))
    }

    /// Iterates over this node's children in letter order, as `(letter, sub-trie)` pairs.
    pub fn children(self) -> impl DoubleEndedIterator<Item = (&'a Letter, Self)> {
        self.node.edges.iter().map(move |(letter, child)| (letter, self.trie.node(child)))
    }
}
