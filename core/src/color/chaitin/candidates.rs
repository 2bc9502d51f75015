//! The choice of what to spill: the remaining vertex with the least price per unit of pressure.
//!
//! **Method.** A binary heap that is mended lazily. Pressure only falls, so an entry can only be
//! too cheap, and need be looked at again only when it comes to the top.
//!
//! **Cost.** O(V) to build, and O(log V) for each entry that reaches the top.

use bytemuck::{Pod, Zeroable};

use crate::color::constraints::Price;
use crate::color::peel::Peeler;
use crate::index::Vertex;
use crate::scratch::{self, Arena};
use crate::table::Table;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    /// As it was when the entry was last put in place.
    pressure: u32,
    vertex: Vertex,
    padding: u16,
}

pub(super) struct Candidates<'a> {
    heap: Table<'a, usize, Entry>,
    len: usize,
    price: &'a dyn Fn(Vertex) -> Price,
}

impl<'a> Candidates<'a> {
    pub(super) const fn room(vertices: usize) -> usize {
        scratch::room::<Entry>(vertices)
    }

    pub(super) fn new(
        peeler: &Peeler<'_>,
        price: &'a dyn Fn(Vertex) -> Price,
        arena: &mut Arena<'a>,
    ) -> Self {
        let len = peeler.remaining.iter().count();
        let mut this = Self { heap: Table::new(arena.dirty(len)), len, price };
        for (place, vertex) in peeler.remaining.iter().enumerate() {
            this.heap[place] = Entry { pressure: peeler.pressure[vertex], vertex, padding: 0 };
        }
        (0..len / 2).rev().for_each(|place| this.sink(place));
        this
    }

    pub(super) fn cheapest(&mut self, peeler: &Peeler<'_>) -> Option<Vertex> {
        while self.len > 0 {
            let Entry { pressure, vertex, .. } = self.heap[0];
            if !peeler.remaining.contains(vertex) {
                self.len -= 1;
                self.heap[0] = self.heap[self.len];
            } else if pressure == peeler.pressure[vertex] {
                return Some(vertex);
            } else {
                self.heap[0].pressure = peeler.pressure[vertex];
            }
            self.sink(0);
        }
        None
    }

    fn sink(&mut self, mut place: usize) {
        while 2 * place + 1 < self.len {
            let (left, right) = (2 * place + 1, (2 * place + 2).min(self.len - 1));
            let child = if self.is_cheaper(right, left) { right } else { left };
            if !self.is_cheaper(child, place) {
                return;
            }
            (self.heap[place], self.heap[child]) = (self.heap[child], self.heap[place]);
            place = child;
        }
    }

    fn is_cheaper(&self, a: usize, b: usize) -> bool {
        // The cap keeps the products from overflowing.
        let scaled = |of: Entry, by: Entry| {
            ((self.price)(of.vertex).min(1 << 46) * u64::from(by.pressure.max(1)), of.vertex)
        };
        scaled(self.heap[a], self.heap[b]) < scaled(self.heap[b], self.heap[a])
    }
}
