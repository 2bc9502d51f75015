//! Writes the code: for each instruction its edits, and then itself with its registers.
//!
//! The code is an AAPCS function of six arguments. It returns the result in `r0`, and in `r1`
//! whether an index was out of bounds. From the stack pointer up, its frame has the arguments of
//! calls, any padding, the slots, and the saved registers.

use heapless::Vec;
use regtint::function::{Assignment, Block, Edit, Function, Inst, RegSet, Site, Value};

use crate::bytecode::Relation;
use crate::ir::{IN_REGISTERS, Instruction, Ir, MAX_BLOCKS, Right};
use crate::thumb::{Access, Assembler, Register};
use crate::{ARGUMENTS, CALLEE_SAVED, Environment, Error};

/// A compiled program.
#[derive(Clone, Copy, Debug)]
pub struct Code<'a> {
    /// Its instructions.
    pub halfwords: &'a [u16],
    /// Where among them it begins.
    pub entry: usize,
}

#[cfg(target_arch = "arm")]
impl Code<'_> {
    /// The code as a function, ready to be called.
    ///
    /// # Safety
    ///
    /// The buffer must be executable, and unchanged for as long as the function is used. During a
    /// call, nothing else may use the array of its environment. A chip with caches must have cleaned
    /// the one for data and invalidated the one for instructions; a Cortex-M4 has neither.
    pub unsafe fn function(self) -> extern "C" fn(i32, i32, i32, i32, i32, i32) -> u64 {
        // SAFETY: the barriers finish the writes and then discard what was fetched before. The
        // lowest bit of the address says Thumb.
        unsafe {
            core::arch::asm!("dsb", "isb", options(nostack, preserves_flags));
            core::mem::transmute(
                self.halfwords[self.entry..].as_ptr().map_addr(|address| address | 1),
            )
        }
    }
}

/// Writes `ir` into `buffer`, as `assignment` places it. That writes the registers in `written`.
#[inline(never)]
pub fn emit<'c>(
    ir: &Ir,
    assignment: &impl Assignment,
    written: RegSet,
    environment: Environment,
    padding: u16,
    buffer: &'c mut [u16],
) -> Result<Code<'c>, Error> {
    let frame = Frame::new(ir, written, u32::from(padding), assignment.frame_size());
    let (asm, starts, pending) = (Assembler::new(buffer), Vec::new(), Vec::new());
    let mut emitter = Emitter { ir, assignment, environment, frame, asm, starts, pending };
    // The way out for a bad index comes first, so that every branch to it knows where it is.
    emitter.leave(true);
    let entry = emitter.asm.position();
    emitter.asm.enter(frame.saved, frame.size);
    emitter.edits(Site::Entry);
    (0..ir.block_count()).for_each(|block| emitter.block(Block::new(block)));
    let halfwords = emitter.asm.finish().filter(|code| code.len() <= u16::MAX.into());
    Ok(Code { halfwords: halfwords.ok_or(Error::TooLarge)?, entry })
}

/// The layout of the stack, in words.
#[derive(Clone, Copy)]
struct Frame {
    /// The mask of the callee-saved registers in use.
    saved: u16,
    /// What lies below those.
    size: u32,
    first_slot: u32,
    first_home: u32,
}

impl Frame {
    fn new(ir: &Ir, written: RegSet, padding: u32, slots: u32) -> Self {
        let calls = ir.insts.iter().any(|inst| matches!(inst, Instruction::Call(..)));
        let first_slot = padding + if calls { (ARGUMENTS - IN_REGISTERS) as u32 } else { 0 };
        let saved =
            (written & CALLEE_SAVED).iter().fold(0_u16, |mask, reg| mask | 1 << reg.number());
        let pushed = saved.count_ones() + 1;
        // The AAPCS keeps the stack aligned to eight bytes.
        let first_home = (first_slot + slots + pushed).next_multiple_of(2);
        Self { saved, size: first_home - pushed, first_slot, first_home }
    }
}

struct Emitter<'a, 'c, A> {
    ir: &'a Ir,
    assignment: &'a A,
    environment: Environment,
    frame: Frame,
    asm: Assembler<'c>,
    /// The position of each block so far.
    starts: Vec<u16, MAX_BLOCKS>,
    /// The branches that wait for a later block: their position, condition and target.
    pending: Vec<(u16, Option<Relation>, u8), MAX_BLOCKS>,
}

impl<A: Assignment> Emitter<'_, '_, A> {
    fn block(&mut self, block: Block) {
        self.starts.push(self.asm.position() as u16).expect("there is room for every block");
        for &(position, relation, _) in
            self.pending.iter().filter(|it| block.index() == it.2.into())
        {
            self.asm.patch(position.into(), relation);
        }
        for inst in self.ir.insts(block).map(Inst::new) {
            self.edits(Site::Before(inst));
            if !self.assignment.vanished(inst) {
                self.inst(block, inst);
            }
        }
    }

    /// Edits keep the flags, since they may fall between a comparison and what reads it.
    fn edits(&mut self, site: Site) {
        let Frame { first_slot, first_home, .. } = self.frame;
        let r = |reg: regtint::function::Reg| Register::from(reg.number());
        for edit in self.assignment.edits(site) {
            match edit {
                Edit::Move { from, to } => self.asm.mov(r(to), r(from)),
                Edit::Store { from, to } => {
                    self.asm.stack(Access::Store, r(from), first_slot + to.number())
                }
                Edit::Load { from, to } => {
                    self.asm.stack(Access::Load, r(to), first_slot + from.number())
                }
                Edit::LoadHome { from, to } => {
                    self.asm.stack(Access::Load, r(to), first_home + from.number())
                }
                Edit::Recompute { value, to } => self.asm.constant(r(to), self.ir.constant(value)),
            }
        }
    }

    fn inst(&mut self, block: Block, inst: Inst) {
        let mut registers = self.assignment.locations(inst).filter_map(|location| location.reg());
        let [a, b, c] = [(); 3].map(|()| registers.next().map_or(0, |reg| reg.number().into()));
        let asm = &mut self.asm;
        match self.ir.insts[inst.index()] {
            Instruction::Arguments => {}
            Instruction::Constant(to) => asm.constant(a, self.ir.constant(Value::int(to.0.into()))),
            Instruction::Small(_, number) => asm.small(a, number),
            Instruction::Copy(..) if a == b => {}
            Instruction::Copy(..) => asm.mov(a, b),
            Instruction::Binary(_, binary, _, Right::Variable(_)) => asm.binary(binary, a, b, c),
            Instruction::Binary(_, binary, _, Right::Small(n)) => asm.binary_small(binary, a, b, n),
            Instruction::Compare(_, Right::Variable(_)) => asm.compare(a, b),
            Instruction::Compare(_, Right::Small(number)) => asm.compare_with(a, number.into()),
            Instruction::Test(_, relation) => asm.test(a, relation),
            Instruction::Load(..) => self.element(Access::Load, a, b, c),
            Instruction::Store(..) => self.element(Access::Store, a, b, c),
            Instruction::Pass(_, word) => asm.stack(Access::Store, a, word.into()),
            Instruction::Call(..) => asm.call(self.environment.host as usize as i32),
            Instruction::Jump(target) => self.follow(Site::Edge(block, 0), target),
            Instruction::Branch(relation, target) => self.branch(block, relation, target),
            Instruction::Return(_) => self.leave(false),
        }
    }

    fn element(&mut self, access: Access, value: Register, array: Register, index: Register) {
        self.asm.compare_with(index, self.environment.array.len() as u32);
        self.asm.branch_back(Some(Relation::AtLeastUnsigned), 0);
        self.asm.element(access, value, array, index);
    }

    fn leave(&mut self, is_out_of_bounds: bool) {
        self.asm.small(1, is_out_of_bounds.into());
        self.asm.leave(self.frame.saved, self.frame.size);
    }

    /// Edits on the taken edge need a stretch of their own, which the other edge skips.
    fn branch(&mut self, block: Block, relation: Relation, target: u8) {
        let (not_taken, taken) = (Site::Edge(block, 0), Site::Edge(block, 1));
        if self.assignment.edits(taken).next().is_none() {
            self.go_to(Some(relation), target);
        } else {
            let skip = self.asm.branch_ahead();
            self.edits(taken);
            self.go_to(None, target);
            self.asm.patch(skip, Some(relation.opposite()));
        }
        self.edits(not_taken);
    }

    /// Takes the only edge of the current block.
    fn follow(&mut self, edge: Site, target: u8) {
        self.edits(edge);
        if usize::from(target) != self.starts.len() {
            self.go_to(None, target);
        }
    }

    fn go_to(&mut self, relation: Option<Relation>, target: u8) {
        match self.starts.get(usize::from(target)) {
            Some(&start) => self.asm.branch_back(relation, start.into()),
            None => {
                let waiting = (self.asm.branch_ahead() as u16, relation, target);
                self.pending.push(waiting).expect("a block has one such branch at most");
            }
        }
    }
}
