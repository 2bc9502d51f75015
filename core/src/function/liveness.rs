//! Finds the values that are live into each block, and each value's next and last uses.
//!
//! One backward pass over the block order does all of it, and ignores the edges that close loops.
//! In SSA form those add only one thing: a value from outside a loop that is live at its header is
//! live all through it. Values are numbered by definition, so "from outside" is a comparison with
//! the loop's [`floor`](Program::floor), and the sets need not say it. An irreducible function has
//! other backward edges too, and repeats the pass until nothing changes. Each round takes a value
//! across one of those, so a long chain of them costs quadratic time.
//!
//! A set is a list of its non-zero words. So a round's time and room follow what is live, not the
//! number of blocks times that of values.

use bytemuck::{Pod, Zeroable};

use super::operand::flags::LAST;
use super::program::{Op, OpId, Program};
use super::room::{Map, Pile, Room, Span, private_index};
use super::values::{Val, Values};
use super::{Block, Error};

/// The same on every target, so that the room needed is too.
type Word = u32;

private_index! {
    /// A [`Chunk`] of some block's set.
    ChunkId
}

/// A word of a set of values.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Chunk {
    pub(super) index: u32,
    pub(super) bits: Word,
}

impl Chunk {
    /// The chunk that has only `value`.
    #[inline(always)]
    pub(super) fn of(value: Val) -> Self {
        Self { index: value.0 / Word::BITS, bits: 1 << (value.0 % Word::BITS) }
    }

    /// The chunk of `bound`, with all the values in it that are lower.
    #[inline(always)]
    fn up_to(bound: Val) -> Self {
        let chunk = Self::of(bound);
        Self { bits: chunk.bits - 1, ..chunk }
    }

    /// Chunks compare by this as their highest members do.
    #[inline(always)]
    fn key(self) -> u64 {
        u64::from(self.index) << Word::BITS | u64::from(self.bits)
    }

    /// Its members that are below `bound`.
    #[inline(always)]
    pub(super) fn below(self, bound: Val) -> Self {
        let bound = Self::up_to(bound);
        let edge = if self.index == bound.index { bound.bits } else { 0 };
        Self { bits: self.bits & if self.index < bound.index { !0 } else { edge }, ..self }
    }

    /// Its members from `bound` on.
    #[inline(always)]
    pub(super) fn from(self, bound: Val) -> Self {
        Self { bits: self.bits ^ self.below(bound).bits, ..self }
    }

    #[inline(always)]
    pub(super) fn members(mut self) -> impl Iterator<Item = Val> {
        core::iter::from_fn(move || {
            let lowest = Val(self.index * Word::BITS + self.bits.trailing_zeros());
            let bits = self.bits;
            self.bits &= bits.wrapping_sub(1);
            (bits != 0).then_some(lowest)
        })
    }
}

/// A set of values with a word for each chunk.
pub(super) struct Dense<'s>(&'s mut Map<usize, Word>);

impl<'s> Dense<'s> {
    pub(super) fn new(values: usize, room: &mut Room<'s>) -> Result<Self, Error> {
        room.zeroed(values.div_ceil(Word::BITS as usize)).map(Self)
    }

    #[inline(always)]
    pub(super) fn word(&mut self, index: u32) -> &mut Word {
        &mut self.0[index as usize]
    }

    #[inline(always)]
    pub(super) fn contains(&self, value: Val) -> bool {
        let chunk = Chunk::of(value);
        self.0[chunk.index as usize] & chunk.bits != 0
    }
}

/// This value is live into this block, along a path that passes no definition of it.
pub(super) struct Undefined(pub(super) Val, pub(super) Block);

/// The live-in sets, and what is known of each value.
pub(super) struct Liveness<'s> {
    pub(super) values: &'s mut Values,
    pub(super) sets: LiveSets<'s>,
}

/// The values that are live into each block, other than only by way of a loop around it.
pub(super) struct LiveSets<'s> {
    spans: &'s mut Map<Block, Span<ChunkId>>,
    chunks: &'s mut Map<ChunkId, Chunk>,
    /// The set of the block in focus, for quick answers.
    focused: Dense<'s>,
    focus: Span<ChunkId>,
}

impl<'s> Liveness<'s> {
    /// Analyses `program`, and fills in its `values`.
    #[inline(never)]
    pub(super) fn new(
        program: &mut Program<'_>,
        values: &'s mut Values,
        room: &mut Room<'s>,
    ) -> Result<Result<Self, Undefined>, Error> {
        let (spans, live) = (room.zeroed(program.cfg.len())?, Dense::new(values.len(), room)?);
        let touched = room.keep(live.0.len())?;
        let mut pass = Pass { values, spans, live, touched, touched_len: 0, chunks: room.pile() };
        loop {
            match pass.run(program)? {
                Err(undefined) => return Ok(Err(undefined)),
                Ok(changed) if changed && program.cfg.is_irreducible() => {}
                Ok(_) => break,
            }
        }
        let Pass { values, spans, live: focused, chunks, .. } = pass;
        let chunks = chunks.len();
        let sets = LiveSets { spans, chunks: room.keep(chunks)?, focused, focus: Span::zeroed() };
        Ok(Ok(Self { values, sets }))
    }
}

impl LiveSets<'_> {
    #[inline(always)]
    pub(super) fn of(&self, block: Block) -> &[Chunk] {
        &self.chunks[self.spans[block]]
    }

    #[inline]
    pub(super) fn members(&self, block: Block) -> impl Iterator<Item = Val> {
        self.of(block).iter().flat_map(|chunk| chunk.members())
    }

    /// Makes [`LiveSets::in_focus`] answer for `block`.
    #[inline]
    pub(super) fn focus(&mut self, block: Block) {
        let old = core::mem::replace(&mut self.focus, self.spans[block]);
        self.chunks[old].iter().for_each(|chunk| *self.focused.word(chunk.index) = 0);
        self.chunks[self.focus]
            .iter()
            .for_each(|chunk| *self.focused.word(chunk.index) = chunk.bits);
    }

    #[inline(always)]
    pub(super) fn in_focus(&self, value: Val) -> bool {
        self.focused.contains(value)
    }
}

struct Pass<'s, 'r> {
    values: &'s mut Values,
    spans: &'s mut Map<Block, Span<ChunkId>>,
    /// The values that are live out of the current block, or used later in it.
    live: Dense<'s>,
    /// The words of `live` that are not zero.
    touched: &'s mut Map<usize, u32>,
    touched_len: usize,
    chunks: Pile<'r, ChunkId, Chunk>,
}

impl Pass<'_, '_> {
    /// Visits every block, and tells whether some set grew.
    #[inline(always)]
    fn run(&mut self, program: &mut Program<'_>) -> Result<Result<bool, Undefined>, Error> {
        self.values.as_mut_slice().iter_mut().for_each(|info| info.next_use = OpId::NEVER);
        let (cfg, mut changed, mut later) = (&program.cfg, false, Val(self.values.len() as u32));
        for &block in cfg.order().iter().rev() {
            let (body, edges) = (&program.bodies[block], cfg.edges_from(block));
            if body.ops.is_empty() && edges.len() == 1 && !cfg.is_irreducible() {
                // Whatever is undefined here is so in the predecessors too.
                self.spans[block] = self.spans[cfg.edges[edges.start()].to];
                continue;
            }
            for edge in &cfg.edges[edges] {
                if cfg.is_irreducible() && cfg.closes_loop(edge) {
                    // A repeated pass would find the header's set, and need a round for each loop.
                    continue;
                }
                if let Err(value) = self.gather(edge.to, later) {
                    return Ok(Err(Undefined(value, edge.to)));
                }
            }
            let floor = program.floor(cfg.loop_header(block));
            let mut id = body.ops.end();
            for op in program.ops[body.ops].iter_mut().rev() {
                id.0 -= 1;
                self.visit(id, op, floor);
            }
            *self.live.word(0) &= !Chunk::of(Val::NONE).bits;
            later = body.first_value;
            changed |= cfg.is_irreducible() && self.update(block, later);
            changed |= self.flush(block, later)?;
        }
        Ok(Ok(changed))
    }

    /// Adds what `successor` needs, unless that includes a value from `later` on, which is not yet
    /// defined. Along a backward edge the set is still empty, unless the pass is being repeated.
    #[inline(always)]
    fn gather(&mut self, successor: Block, later: Val) -> Result<(), Val> {
        for chunk in self.spans[successor].iter() {
            let chunk = self.chunks[chunk];
            if chunk.key() > Chunk::up_to(later).key() {
                return Err(chunk.from(later).members().next().unwrap_or(later));
            }
            self.add(chunk);
        }
        Ok(())
    }

    /// Makes the members of `chunk` live, and returns those that were so already.
    #[inline(always)]
    fn add(&mut self, chunk: Chunk) -> Word {
        let word = self.live.word(chunk.index);
        let old = core::mem::replace(word, *word | chunk.bits);
        if old == 0 {
            self.touched[self.touched_len] = chunk.index;
            self.touched_len += 1;
        }
        old & chunk.bits
    }

    #[inline(always)]
    fn visit(&mut self, id: OpId, op: &mut Op, floor: Val) {
        let is_last = (self.add(Chunk::of(op.value)) == 0) & (op.value >= floor);
        op.flags = op.flags & !LAST | if is_last { LAST } else { 0 };
        let info = &mut self.values[op.value];
        op.next_use = core::mem::replace(&mut info.next_use, id);
        (info.end, info.class) = (info.end.max(id), op.class);
    }

    /// Brings an earlier round's set of `block` up to date in place, if it needs no new words.
    /// Tells whether it grew.
    #[cold]
    fn update(&mut self, block: Block, first: Val) -> bool {
        let (mut grew, mut words) = (false, 0);
        let mut current = |index| Chunk { index, bits: *self.live.word(index) }.below(first);
        for chunk in &mut self.chunks[self.spans[block]] {
            grew |= core::mem::replace(chunk, current(chunk.index)).bits != chunk.bits;
        }
        let touched = &self.touched.as_slice()[..self.touched_len];
        touched.iter().for_each(|&index| words += usize::from(current(index).bits != 0));
        if words == self.spans[block].len() {
            touched.iter().for_each(|&index| *self.live.word(index) = 0);
        }
        grew
    }

    /// Stores what is live and below `first` as the set of `block`, if there is any.
    #[inline(always)]
    fn flush(&mut self, block: Block, first: Val) -> Result<bool, Error> {
        let start = self.chunks.end();
        for &index in &self.touched.as_slice()[..core::mem::take(&mut self.touched_len)] {
            let chunk = Chunk { index, bits: core::mem::take(self.live.word(index)) }.below(first);
            if chunk.bits != 0 {
                self.chunks.push(chunk)?;
            }
        }
        let span = Span::new(start, self.chunks.end());
        if !span.is_empty() {
            self.spans[block] = span;
        }
        Ok(!span.is_empty())
    }
}
