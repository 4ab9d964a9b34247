//! An immutable, compact trie, for searches that make millions of lookups.
//!
//! A [`Trie`](super::trie::Trie) accepts new keys at any time, so each of its nodes owns a list of
//! edges. Here all keys are known in advance, so a node's children are adjacent in one array, and a
//! bit mask locates each child without a search. Nodes are stored in breadth-first order, which
//! keeps the short prefixes, where a search spends its time, together in the CPU cache.

use std::ops::Range;

/// The number that stands for a letter on a trie edge. Give the most common letters the labels
/// below [`QUICK_LABELS`], which are the fastest to look up.
pub(super) type EdgeLabel = u32;

/// Edge labels below this value have their own bit in a trie node's child mask, so they are found
/// in constant time. Larger labels need a binary search.
pub(super) const QUICK_LABELS: EdgeLabel = 30;

const IS_KEY: u32 = 1 << (QUICK_LABELS + 1);

/// Returns the bit that stands for `label` in a node's [child mask](PackedTrieNode::mask). All
/// labels from [`QUICK_LABELS`] up share one bit.
#[inline(always)]
pub(super) fn label_bit(label: EdgeLabel) -> u32 {
    1 << label.min(QUICK_LABELS)
}

/// Identifies a prefix of some key by the index of its trie node.
pub(super) type TrieNodeIndex = u32;

pub(super) const EMPTY_PREFIX: TrieNodeIndex = 0;

#[derive(Clone, Copy, Debug)]
pub(super) struct PackedTrieNode {
    /// A bit mask with the [`label_bit`] of each child set, plus `IS_KEY` if a key ends here.
    pub mask: u32,
    /// The index of the node's first child. The children are sorted by label, and end where the
    /// next node's children start.
    first_child: TrieNodeIndex,
}

impl PackedTrieNode {
    #[inline(always)]
    pub fn is_key(self) -> bool {
        self.mask & IS_KEY != 0
    }

    /// Returns the child for a [`label_bit`] whose label is below [`QUICK_LABELS`]. The result is
    /// meaningless unless the node's mask has that bit set.
    #[inline(always)]
    pub fn quick_child(self, bit: u32) -> TrieNodeIndex {
        self.first_child + (self.mask & (bit - 1)).count_ones()
    }
}

/// The keys from which a [`PackedTrie`] is built, numbered from 0 in the order they are pushed.
#[derive(Default)]
pub(super) struct TrieKeysToInsert {
    labels: Vec<EdgeLabel>,
    spans: Vec<Range<u32>>,
}

impl TrieKeysToInsert {
    pub fn push(&mut self, key: impl IntoIterator<Item = EdgeLabel>) {
        let start = to_u32(self.labels.len());
        self.labels.extend(key);
        self.spans.push(start..to_u32(self.labels.len()));
    }

    #[inline]
    fn label(&self, number: u32, depth: usize) -> Option<EdgeLabel> {
        let Range { start, end } = self.spans[number as usize];
        self.labels[start as usize..end as usize].get(depth).copied()
    }
}

/// A key that is being inserted while the trie is built, with its label at the current depth.
struct TrieKeyBeingInserted {
    number: u32,
    next: Option<EdgeLabel>,
}

fn to_u32(index: usize) -> u32 {
    index.try_into().expect("the keys have under four billion letters in all")
}

#[derive(Clone, Debug)]
pub(super) struct PackedTrie {
    nodes: Vec<PackedTrieNode>,
    /// The label of the edge into each node. Few lookups need it, so it is stored apart from
    /// `nodes` to keep them small.
    labels: Vec<EdgeLabel>,
}

impl PackedTrie {
    /// Builds the trie, and calls `placed` with each key's number and the node where the key ends.
    /// The calls are ordered by node, then by key number.
    pub fn new(keys: &TrieKeysToInsert, mut placed: impl FnMut(u32, TrieNodeIndex)) -> Self {
        let numbers = 0..to_u32(keys.spans.len());
        let mut entries =
            Vec::from_iter(numbers.map(|number| TrieKeyBeingInserted { number, next: None }));
        let (mut nodes, mut labels) = (Vec::new(), vec![0]);
        // `level` holds, for each trie node at this depth, the keys that start with its prefix.
        let (mut level, mut next_level, mut depth) = (vec![&mut entries[..]], Vec::new(), 0);
        while !level.is_empty() {
            for entries in level.drain(..) {
                entries.iter_mut().for_each(|entry| entry.next = keys.label(entry.number, depth));
                entries.sort_by_key(|entry| entry.next);
                let mut node = PackedTrieNode { mask: 0, first_child: to_u32(labels.len()) };
                for group in entries.chunk_by_mut(|one, other| one.next == other.next) {
                    if let Some(label) = group[0].next {
                        node.mask |= label_bit(label);
                        labels.push(label);
                        next_level.push(group);
                    } else {
                        node.mask |= IS_KEY;
                        group.iter().for_each(|entry| placed(entry.number, to_u32(nodes.len())));
                    }
                }
                nodes.push(node);
            }
            (level, next_level, depth) = (next_level, level, depth + 1);
        }
        Self { nodes, labels }
    }

    /// Returns the number of distinct keys in the trie.
    pub fn key_count(&self) -> usize {
        self.nodes.iter().filter(|node| node.is_key()).count()
    }

    /// Returns the number of trie nodes. Every [`TrieNodeIndex`] is below this number.
    pub fn prefix_count(&self) -> usize {
        self.nodes.len()
    }

    #[inline(always)]
    pub fn node(&self, prefix: TrieNodeIndex) -> PackedTrieNode {
        self.nodes[prefix as usize]
    }

    /// Walks down from `prefix` along `labels`. Returns `None` if no key continues that way.
    pub fn follow(
        &self,
        prefix: TrieNodeIndex,
        labels: impl IntoIterator<Item = EdgeLabel>,
    ) -> Option<TrieNodeIndex> {
        labels.into_iter().try_fold(prefix, |prefix, label| self.child(prefix, label))
    }

    /// Returns the child of the node `prefix` for `label`, or `None` if there is no such child.
    pub fn child(&self, prefix: TrieNodeIndex, label: EdgeLabel) -> Option<TrieNodeIndex> {
        let node = self.node(prefix);
        if node.mask & label_bit(label) == 0 {
            return None;
        }
        let first = node.quick_child(label_bit(label));
        if label < QUICK_LABELS {
            return Some(first);
        }
        // `prefix + 1` is a valid index, because a node with children is never the last node.
        let others = &self.labels[first as usize..self.node(prefix + 1).first_child as usize];
        Some(first + others.binary_search(&label).ok()? as TrieNodeIndex)
    }
}
