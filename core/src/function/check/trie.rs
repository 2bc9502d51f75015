//! Many small maps in one growing list.
//!
//! Each is a binary trie over the bits of its keys' hashes, with an entry in every node. It never
//! moves or rehashes anything, takes one node for each entry, and finds one in logarithmic time.

use bytemuck::{Pod, Zeroable};

use super::symbol::Symbol;
use crate::function::Error;
use crate::function::room::{Link, Pile};

/// A map. All zeros is the empty one.
pub(super) type Root = Link<usize>;

type Key = [Symbol; 2];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Node {
    pub(super) item: u64,
    pub(super) key: Key,
    children: [Root; 2],
}

pub(super) struct Tries<'a>(pub(super) Pile<'a, usize, Node>);

impl Tries<'_> {
    /// The node with `key`, or else the parent and the side that it would have.
    #[inline]
    fn find(&self, root: Root, key: Key) -> Result<usize, Option<(usize, usize)>> {
        const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
        let mix = |hash: u64, word: u64| (hash ^ word).rotate_left(29).wrapping_mul(GOLDEN);
        let mut hash = key.map(bytemuck::must_cast).into_iter().fold(0, mix);
        let (mut next, mut parent) = (root, None);
        while let Some(index) = next.get() {
            let (node, side) = (&self.0[index], (hash >> 63) as usize);
            if node.key == key {
                return Ok(index);
            }
            (next, parent, hash) = (node.children[side], Some((index, side)), hash.rotate_left(1));
        }
        Err(parent)
    }

    /// Adds `key` with `item`, unless the map has that key. Returns its node.
    #[inline]
    pub(super) fn insert(&mut self, root: &mut Root, key: Key, item: u64) -> Result<usize, Error> {
        self.find(*root, key).or_else(|parent| {
            let index = self.0.push(Node { item, key, children: [Link::NONE; 2] })?;
            *parent.map_or(root, |(parent, side)| &mut self.0[parent].children[side]) =
                Link::to(index);
            Ok(index)
        })
    }

    /// The item that the map has for `name` alone.
    #[inline]
    pub(super) fn get(&self, root: Root, name: Symbol) -> Option<u64> {
        self.find(root, [name, Symbol::NONE]).ok().map(|index| self.0[index].item)
    }

    /// What `name` stands for after the code with this `summary`.
    pub(super) fn meaning(&self, summary: Root, name: Symbol) -> Symbol {
        self.get(summary, name).map_or(name, bytemuck::must_cast)
    }

    /// Makes `name` stand for `meaning` in `summary`.
    pub(super) fn assign(
        &mut self,
        summary: &mut Root,
        name: Symbol,
        meaning: Symbol,
    ) -> Result<(), Error> {
        let index = self.insert(summary, [name, Symbol::NONE], 0)?;
        self.0[index].item = bytemuck::must_cast(meaning);
        Ok(())
    }
}
