//! Functions on the heap: their text format, their allocations, and the listing of one.

mod heap;
mod labels;
mod parse;
mod placement;
mod print;
mod routine;
mod tokens;

pub use heap::{Failure, allocate, allocate_unchecked, check, cost, live_ins, validate};
pub use labels::{Labels, Spelling};
pub use parse::{read, recognizes};
pub use placement::Placement;
pub use print::{Listing, Row};
use regtint::function::{Block, Class, Constraint, RegSet};
pub use routine::{BasicBlock, Instruction, Routine, Target};

/// A function with its machine and its names. It prints as the text that [`read`] reads.
#[derive(Clone, Debug, Default)]
pub struct FunctionFile {
    /// The machine.
    pub target: Target,
    /// The function.
    pub routine: Routine,
    /// What its parts are called, and where they stand in the file.
    pub labels: Labels,
}

impl FunctionFile {
    /// The block with this name, or else this number.
    pub fn block_named(&self, name: &str) -> Option<Block> {
        let mut blocks = (0..self.routine.blocks.len() as u32).map(Block::new);
        let named = blocks.clone().find(|&block| self.labels.block(block) == name);
        named.or_else(|| blocks.nth(name.parse().ok()?))
    }

    /// Its machine with `count` registers of each class, or more if its constraints name more. Of
    /// the others, it keeps caller-saved and callee-saved ones in turn.
    pub fn with_registers(&self, count: u8) -> Target {
        let operands = self.routine.insts.iter().flat_map(|inst| &inst.operands);
        let fixed = operands.filter_map(|it| {
            if let Constraint::Fixed(reg) = it.constraint() { Some(reg) } else { None }
        });
        let mut kept: RegSet = fixed.collect();
        for class in Class::ALL {
            let (named, mut turns) = (kept.mask(class).count_ones() as usize, [0, 0]);
            let all = self.target.order.iter().flat_map(|group| group.minus(kept).iter());
            let mut others: Vec<_> = all.filter(|reg| reg.class() == class).collect();
            others.sort_by_cached_key(|&reg| {
                let turn = &mut turns[usize::from(self.target.callee_saved.contains(reg))];
                std::mem::replace(turn, *turn + 1)
            });
            others
                .into_iter()
                .take(usize::from(count).saturating_sub(named))
                .for_each(|reg| kept.insert(reg));
        }
        Target {
            order: self.target.order.iter().map(|&group| group & kept).collect(),
            ..self.target.clone()
        }
    }
}
