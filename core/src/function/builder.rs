//! A function in fixed arrays, for those who have no IR of their own.

use core::ops::Range;

use heapless::Vec;

use super::{Block, Class, Form, Function, Home, Inst, Operand, RegSet, Value, loop_weight};

/// A [`Builder`] has no room for what was to be added, and is unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[error("the builder is full")]
pub struct Full;

/// Something that was said about the latest block or instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Entry {
    Operand(Operand),
    /// The halves of a mask, since a `u64` would make every entry larger.
    Clobbers(Class, [u32; 2]),
    Copy,
    Param(Value),
    Weight(u32),
    Edge(Block),
    Arg(Value),
    Home(Value, Home),
}

#[derive(Clone, Copy, Debug)]
struct Start {
    inst: u32,
    entry: u32,
}

/// A [`Function`] that is written down block by block. The first block is the entry.
///
/// Each operand, parameter, argument, edge, weight and home takes one of the `ENTRIES`. So do a
/// copy, and each class that a call clobbers. The [module](super) has an example.
#[derive(Clone, Debug)]
pub struct Builder<const BLOCKS: usize, const INSTS: usize, const ENTRIES: usize> {
    form: Form,
    blocks: Vec<Start, BLOCKS>,
    /// The first entry of each.
    insts: Vec<u32, INSTS>,
    entries: Vec<Entry, ENTRIES>,
    /// Ascending.
    constants: Vec<Value, INSTS>,
    value_count: u32,
}

impl<const BLOCKS: usize, const INSTS: usize, const ENTRIES: usize>
    Builder<BLOCKS, INSTS, ENTRIES>
{
    /// An empty function in SSA form.
    pub const fn new() -> Self {
        Self::with_form(Form::Ssa)
    }

    /// An empty function that keeps the rules of `form`.
    pub const fn with_form(form: Form) -> Self {
        Self {
            form,
            blocks: Vec::new(),
            insts: Vec::new(),
            entries: Vec::new(),
            constants: Vec::new(),
            value_count: 0,
        }
    }

    /// Begins the next block. They are numbered from 0, and the first begins by itself.
    pub fn block(&mut self, params: &[Value]) -> Result<Block, Full> {
        let start = Start { inst: self.insts.len() as u32, entry: self.entries.len() as u32 };
        self.blocks.push(start).map_err(|_| Full)?;
        let added = self.extend(params.iter().map(|&param| Entry::Param(param)));
        added.inspect_err(|_| _ = self.blocks.pop())?;
        Ok(Block::new(self.blocks.len() as u32 - 1))
    }

    /// Says how often the current block runs, instead of the guess from its loop depth.
    pub fn set_weight(&mut self, weight: u32) -> Result<(), Full> {
        self.extend([Entry::Weight(weight)].into_iter())
    }

    /// Adds an instruction. The last of a block is its branch or return.
    pub fn inst(&mut self, operands: &[Operand]) -> Result<Inst, Full> {
        self.call(operands, RegSet::EMPTY)
    }

    /// Adds an instruction that destroys `clobbers`.
    pub fn call(&mut self, operands: &[Operand], clobbers: RegSet) -> Result<Inst, Full> {
        let classes = Class::ALL.into_iter().filter(|&class| clobbers.mask(class) != 0);
        let halves = |class| bytemuck::must_cast(clobbers.mask(class));
        self.add_inst(operands, classes.map(|class| Entry::Clobbers(class, halves(class))))
    }

    /// Adds a [copy](Function::is_copy).
    pub fn copy(&mut self, to: Value, from: Value) -> Result<Inst, Full> {
        self.add_inst(&[Operand::write(to), Operand::read(from)], [Entry::Copy].into_iter())
    }

    /// Adds an instruction that makes a [recomputable](Function::is_recomputable) value.
    pub fn constant(&mut self, value: Value) -> Result<Inst, Full> {
        let inst = self.inst(&[Operand::write(value)])?;
        let place = self.constants.partition_point(|&other| other < value);
        self.constants.insert(place, value).map_err(|_| Full)?;
        Ok(inst)
    }

    /// Adds a successor to the current block, which passes it `args`. It need not exist yet.
    pub fn edge(&mut self, to: Block, args: &[Value]) -> Result<(), Full> {
        self.extend([Entry::Edge(to)].into_iter().chain(args.iter().map(|&arg| Entry::Arg(arg))))
    }

    /// Says that `value` [arrives](Function::homes) in the caller's frame.
    pub fn home(&mut self, value: Value, home: Home) -> Result<(), Full> {
        self.extend([Entry::Home(value, home)].into_iter())
    }

    fn add_inst(
        &mut self,
        operands: &[Operand],
        more: impl Iterator<Item = Entry> + Clone,
    ) -> Result<Inst, Full> {
        let start = self.entries.len() as u32;
        if self.insts.is_full() || BLOCKS == 0 {
            return Err(Full);
        }
        self.extend(operands.iter().map(|&operand| Entry::Operand(operand)).chain(more))?;
        if self.blocks.is_empty() {
            self.blocks.push(Start { inst: 0, entry: 0 }).map_err(|_| Full)?;
        }
        self.insts.push(start).map_err(|_| Full)?;
        Ok(Inst::new(self.insts.len() as u32 - 1))
    }

    fn extend(&mut self, entries: impl Iterator<Item = Entry> + Clone) -> Result<(), Full> {
        if entries.clone().count() > ENTRIES - self.entries.len() {
            return Err(Full);
        }
        for entry in entries {
            let value = match entry {
                Entry::Operand(operand) => operand.value(),
                Entry::Param(value) | Entry::Arg(value) | Entry::Home(value, _) => Some(value),
                _ => None,
            };
            self.value_count = self.value_count.max(value.map_or(0, |value| value.number() + 1));
            self.entries.push(entry).map_err(|_| Full)?;
        }
        Ok(())
    }

    fn between(&self, start: Option<u32>, end: Option<u32>) -> &[Entry] {
        let [start, end] = [start, end].map(|at| at.map_or(self.entries.len(), |at| at as usize));
        &self.entries[start..end]
    }

    fn of_block(&self, block: Block) -> &[Entry] {
        let start = |index: usize| self.blocks.get(index).map(|start| start.entry);
        self.between(start(block.index()), start(block.index() + 1))
    }

    fn of_inst(&self, inst: Inst) -> &[Entry] {
        let start = |index: usize| self.insts.get(index).copied();
        self.between(start(inst.index()), start(inst.index() + 1))
    }
}

impl<const BLOCKS: usize, const INSTS: usize, const ENTRIES: usize> Default
    for Builder<BLOCKS, INSTS, ENTRIES>
{
    fn default() -> Self {
        Self::new()
    }
}

/// The payloads of those `$entries` that match `$pattern`.
macro_rules! select {
    ($entries:expr, $pattern:pat => $payload:expr) => {
        $entries
            .iter()
            .filter_map(|&entry| if let $pattern = entry { Some($payload) } else { None })
    };
}

impl<const BLOCKS: usize, const INSTS: usize, const ENTRIES: usize> Function
    for Builder<BLOCKS, INSTS, ENTRIES>
{
    fn block_count(&self) -> u32 {
        self.blocks.len() as u32
    }

    fn inst_count(&self) -> u32 {
        self.insts.len() as u32
    }

    fn value_count(&self) -> u32 {
        self.value_count
    }

    fn insts(&self, block: Block) -> Range<u32> {
        let start = |index: usize| self.blocks.get(index).map_or(self.inst_count(), |at| at.inst);
        start(block.index())..start(block.index() + 1)
    }

    fn successors(&self, block: Block) -> impl Iterator<Item = Block> {
        select!(self.of_block(block), Entry::Edge(to) => to)
    }

    fn operands(&self, inst: Inst) -> impl Iterator<Item = Operand> {
        select!(self.of_inst(inst), Entry::Operand(operand) => operand)
    }

    fn clobbers(&self, inst: Inst) -> RegSet {
        select!(self.of_inst(inst), Entry::Clobbers(class, halves) => (class, halves))
            .map(|(class, halves)| RegSet::from_mask(class, bytemuck::must_cast(halves)))
            .fold(RegSet::EMPTY, RegSet::union)
    }

    fn params(&self, block: Block) -> impl Iterator<Item = Value> {
        select!(self.of_block(block), Entry::Param(param) => param)
    }

    fn args(&self, block: Block, successor: usize) -> impl Iterator<Item = Value> {
        let mut parts = self.of_block(block).split(|entry| matches!(entry, Entry::Edge(_)));
        select!(parts.nth(successor + 1).unwrap_or_default(), Entry::Arg(arg) => arg)
    }

    fn weight(&self, block: Block, depth: u32) -> u32 {
        let given = select!(self.of_block(block), Entry::Weight(weight) => weight).next_back();
        given.unwrap_or(loop_weight(depth))
    }

    fn form(&self) -> Form {
        self.form
    }

    fn is_copy(&self, inst: Inst) -> bool {
        self.of_inst(inst).contains(&Entry::Copy)
    }

    fn is_recomputable(&self, value: Value) -> bool {
        self.constants.binary_search(&value).is_ok()
    }

    fn homes(&self) -> impl Iterator<Item = (Value, Home)> {
        select!(self.entries, Entry::Home(value, home) => (value, home))
    }
}
