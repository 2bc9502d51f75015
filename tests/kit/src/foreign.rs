//! Our functions in regalloc2's terms, for its checker and its allocators.

use regalloc2::{
    self as ra, OperandConstraint, OperandKind, OperandPos, PReg, PRegSet, RegClass, VReg,
};
use regtint::function::{Class, Constraint, Operand, Reg, RegSet, Role, Value};
use regtint_formats::function::FunctionFile;

/// A function in SSA form, with limits that are powers of two, and no homes or constants.
#[derive(Clone)]
pub struct Foreign {
    /// Its machine.
    pub env: ra::MachineEnv,
    /// What `debug_value_labels` returns.
    pub labels: Vec<(VReg, ra::Inst, ra::Inst, u32)>,
    /// What `multi_spillslot_named_by_last_slot` returns.
    pub names_last_slot: bool,
    /// The blocks for which `is_block_cold` holds.
    pub cold: Vec<usize>,
    entry: ra::Block,
    blocks: Vec<Block>,
    insts: Vec<Inst>,
    vregs: usize,
    slot_sizes: [u32; 3],
}

#[derive(Clone)]
struct Block {
    insts: ra::InstRange,
    params: Vec<VReg>,
    predecessors: Vec<ra::Block>,
    successors: Vec<ra::Block>,
    args: Vec<Vec<VReg>>,
}

#[derive(Clone)]
struct Inst {
    operands: Vec<ra::Operand>,
    clobbers: PRegSet,
    /// If it ends its block, the number of successors.
    exits: Option<usize>,
}

fn class(class: Class) -> RegClass {
    [RegClass::Int, RegClass::Float, RegClass::Vector][class.index()]
}

fn preg(reg: Reg) -> PReg {
    PReg::new(reg.number().into(), class(reg.class()))
}

fn pregs(set: RegSet) -> PRegSet {
    set.iter().map(preg).fold(PRegSet::empty(), PRegSet::with)
}

/// `value` as regalloc2 has it.
pub fn vreg(value: Value) -> VReg {
    VReg::new(value.index(), class(value.class()))
}

fn operand(operand: Operand) -> ra::Operand {
    let constraint = match operand.constraint() {
        Constraint::Reg => OperandConstraint::Reg,
        Constraint::Any => OperandConstraint::Any,
        Constraint::Stack => OperandConstraint::Stack,
        Constraint::Fixed(reg) => OperandConstraint::FixedReg(preg(reg)),
        Constraint::Reuse(index) => OperandConstraint::Reuse(index.into()),
        Constraint::Limit(limit) => OperandConstraint::Limit(limit.into()),
        Constraint::Reserved(reg) => return ra::Operand::fixed_nonallocatable(preg(reg)),
    };
    let (kind, pos) = match operand.role() {
        Role::Use => (OperandKind::Use, OperandPos::Early),
        Role::LateUse => (OperandKind::Use, OperandPos::Late),
        Role::Def => (OperandKind::Def, OperandPos::Late),
        Role::EarlyDef => (OperandKind::Def, OperandPos::Early),
    };
    ra::Operand::new(vreg(operand.value().expect("it is not reserved")), constraint, kind, pos)
}

impl Foreign {
    /// Translates `file`. Its first group of registers is the preferred one.
    pub fn new(FunctionFile { target, routine, .. }: &FunctionFile) -> Self {
        let vregs = |values: &Vec<Value>| values.iter().copied().map(vreg).collect();
        let blocks = routine.blocks.iter().map(|block| Block {
            insts: ra::InstRange::new(ra::Inst(block.insts.start), ra::Inst(block.insts.end)),
            params: vregs(&block.params),
            predecessors: Vec::new(),
            successors: block.edges.iter().map(|(to, _)| ra::Block(to.number())).collect(),
            args: block.edges.iter().map(|(_, args)| vregs(args)).collect(),
        });
        let insts = routine.insts.iter().map(|inst| Inst {
            operands: inst.operands.iter().copied().map(operand).collect(),
            clobbers: pregs(inst.clobbers),
            exits: None,
        });
        let (mut blocks, mut insts): (Vec<_>, Vec<_>) = (blocks.collect(), insts.collect());
        for (from, block) in (0..).map(ra::Block).zip(&routine.blocks) {
            insts[block.insts.end as usize - 1].exits = Some(block.edges.len());
            block.edges.iter().for_each(|(to, _)| blocks[to.index()].predecessors.push(from));
        }
        let by_class =
            |set: RegSet| Class::ALL.map(|it| pregs(RegSet::from_mask(it, set.mask(it))));
        let env = ra::MachineEnv {
            preferred_regs_by_class: by_class(target.order[0]),
            non_preferred_regs_by_class: by_class(
                target.machine().allocatable().minus(target.order[0]),
            ),
            scratch_by_class: [None; 3],
            fixed_stack_slots: Vec::new(),
        };
        Self {
            env,
            labels: Vec::new(),
            names_last_slot: false,
            cold: Vec::new(),
            entry: ra::Block(routine.entry),
            blocks,
            insts,
            vregs: routine.value_count as usize,
            slot_sizes: target.slot_sizes,
        }
    }
}

impl ra::Function for Foreign {
    fn num_insts(&self) -> usize {
        self.insts.len()
    }

    fn num_blocks(&self) -> usize {
        self.blocks.len()
    }

    fn entry_block(&self) -> ra::Block {
        self.entry
    }

    fn block_insns(&self, block: ra::Block) -> ra::InstRange {
        self.blocks[block.index()].insts
    }

    fn block_succs(&self, block: ra::Block) -> &[ra::Block] {
        &self.blocks[block.index()].successors
    }

    fn block_preds(&self, block: ra::Block) -> &[ra::Block] {
        &self.blocks[block.index()].predecessors
    }

    fn block_params(&self, block: ra::Block) -> &[VReg] {
        &self.blocks[block.index()].params
    }

    fn is_ret(&self, inst: ra::Inst) -> bool {
        self.insts[inst.index()].exits == Some(0)
    }

    fn is_branch(&self, inst: ra::Inst) -> bool {
        self.insts[inst.index()].exits > Some(0)
    }

    fn branch_blockparams(&self, block: ra::Block, _: ra::Inst, successor: usize) -> &[VReg] {
        &self.blocks[block.index()].args[successor]
    }

    fn inst_operands(&self, inst: ra::Inst) -> &[ra::Operand] {
        &self.insts[inst.index()].operands
    }

    fn inst_clobbers(&self, inst: ra::Inst) -> PRegSet {
        self.insts[inst.index()].clobbers
    }

    fn num_vregs(&self) -> usize {
        self.vregs
    }

    fn debug_value_labels(&self) -> &[(VReg, ra::Inst, ra::Inst, u32)] {
        &self.labels
    }

    fn spillslot_size(&self, class: RegClass) -> usize {
        self.slot_sizes[class as usize] as usize
    }

    fn multi_spillslot_named_by_last_slot(&self) -> bool {
        self.names_last_slot
    }

    fn allow_multiple_vreg_defs(&self) -> bool {
        true
    }

    fn is_block_cold(&self, block: ra::Block) -> bool {
        self.cold.contains(&block.index())
    }
}

/// The verdict of regalloc2's checker on `output`.
pub fn check(
    function: &impl ra::Function,
    env: &ra::MachineEnv,
    output: &ra::Output,
) -> Result<(), String> {
    let mut checker = ra::checker::Checker::new(function, env);
    checker.prepare(output);
    checker.run().map_err(|errors| format!("{errors:?}"))
}
