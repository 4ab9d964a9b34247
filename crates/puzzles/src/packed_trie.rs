//! A trie that is built once and never changed, for searches that take millions of steps in it.
//!
//! A [`Trie`](super::trie::Trie) takes keys at any time, so each of its nodes owns a list of edges.
//! Here all the keys are known beforehand, so a node's children lie side by side in one array, and
//! a mask tells where each is without a search. The nodes lie level by level, which keeps the short
//! prefixes, where a search spends its time, together in the cache.

use std::ops::Range;

/// The number on an edge. Give the commonest letters the [quick](QUICK_LABELS) ones.
pub(super) type Label = u32;

/// The labels below this have a bit of their own in a node's mask. Others take a binary search.
pub(super) const QUICK_LABELS: Label = 30;

const IS_KEY: u32 = 1 << (QUICK_LABELS + 1);

/// The bit of a [mask](Node::mask) that stands for `label`. All that are not quick share one.
#[inline(always)]
pub(super) fn bit(label: Label) -> u32 {
    1 << label.min(QUICK_LABELS)
}

/// The start of some key, as the index of its node.
pub(super) type Prefix = u32;

pub(super) const EMPTY_PREFIX: Prefix = 0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    /// The [`bit`] of each child is set.
    pub mask: u32,
    /// The children start here, in order, and end where those of the next node start.
    first_child: Prefix,
}

impl Node {
    #[inline(always)]
    pub fn is_key(self) -> bool {
        self.mask & IS_KEY != 0
    }

    /// The child whose quick label has this [`bit`]. It means nothing unless the mask has the bit.
    #[inline(always)]
    pub fn quick_child(self, bit: u32) -> Prefix {
        self.first_child + (self.mask & (bit - 1)).count_ones()
    }
}

/// The keys for a [`PackedTrie`], numbered from 0 as they are pushed.
#[derive(Default)]
pub(super) struct Keys {
    labels: Vec<Label>,
    spans: Vec<Range<u32>>,
}

impl Keys {
    pub fn push(&mut self, key: impl IntoIterator<Item = Label>) {
        let start = narrow(self.labels.len());
        self.labels.extend(key);
        self.spans.push(start..narrow(self.labels.len()));
    }

    #[inline]
    fn label(&self, number: u32, depth: usize) -> Option<Label> {
        let Range { start, end } = self.spans[number as usize];
        self.labels[start as usize..end as usize].get(depth).copied()
    }
}

/// A key on its way down a trie that is being built.
struct Entry {
    number: u32,
    next: Option<Label>,
}

fn narrow(index: usize) -> u32 {
    index.try_into().expect("the keys have under four billion letters in all")
}

#[derive(Clone, Debug)]
pub(super) struct PackedTrie {
    nodes: Vec<Node>,
    /// The label that leads to each node. Few steps read it, so it is kept out of their way.
    labels: Vec<Label>,
}

impl PackedTrie {
    /// Calls `placed` with each key's number and node, in the order of nodes and then of numbers.
    pub fn new(keys: &Keys, mut placed: impl FnMut(u32, Prefix)) -> Self {
        let numbers = 0..narrow(keys.spans.len());
        let mut entries = Vec::from_iter(numbers.map(|number| Entry { number, next: None }));
        let (mut nodes, mut labels) = (Vec::new(), vec![0]);
        // For each node of a level, the keys that start with its prefix.
        let (mut level, mut next_level, mut depth) = (vec![&mut entries[..]], Vec::new(), 0);
        while !level.is_empty() {
            for entries in level.drain(..) {
                entries.iter_mut().for_each(|entry| entry.next = keys.label(entry.number, depth));
                entries.sort_by_key(|entry| entry.next);
                let mut node = Node { mask: 0, first_child: narrow(labels.len()) };
                for group in entries.chunk_by_mut(|one, other| one.next == other.next) {
                    if let Some(label) = group[0].next {
                        node.mask |= bit(label);
                        labels.push(label);
                        next_level.push(group);
                    } else {
                        node.mask |= IS_KEY;
                        group.iter().for_each(|entry| placed(entry.number, narrow(nodes.len())));
                    }
                }
                nodes.push(node);
            }
            (level, next_level, depth) = (next_level, level, depth + 1);
        }
        Self { nodes, labels }
    }

    /// The number of different keys.
    pub fn key_count(&self) -> usize {
        self.nodes.iter().filter(|node| node.is_key()).count()
    }

    /// Every [`Prefix`] is below this number.
    pub fn prefix_count(&self) -> usize {
        self.nodes.len()
    }

    #[inline(always)]
    pub fn node(&self, prefix: Prefix) -> Node {
        self.nodes[prefix as usize]
    }

    /// `prefix` followed by `labels`, if some key starts so.
    pub fn follow(
        &self,
        prefix: Prefix,
        labels: impl IntoIterator<Item = Label>,
    ) -> Option<Prefix> {
        labels.into_iter().try_fold(prefix, |prefix, label| self.child(prefix, label))
    }

    /// `prefix` followed by `label`, if some key starts so.
    pub fn child(&self, prefix: Prefix, label: Label) -> Option<Prefix> {
        let node = self.node(prefix);
        if node.mask & bit(label) == 0 {
            return None;
        }
        let first = node.quick_child(bit(label));
        if label < QUICK_LABELS {
            return Some(first);
        }
        // A node with children is never the last.
        let others = &self.labels[first as usize..self.node(prefix + 1).first_child as usize];
        Some(first + others.binary_search(&label).ok()? as Prefix)
    }
}
