//! Random functions that are valid by construction, each with a random machine.

mod flow;
mod operands;

use fastrand::Rng;
use operands::Claims;
use regtint::function::cfg::Cfg;
use regtint::function::{Block, Class, Form, Home, Operand, Reg, RegSet, Value};
use regtint_formats::function::{FunctionFile, Instruction, Routine, Target};

/// What a function may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Only what regalloc2 has too. Its checker also needs each block to follow a predecessor.
    Regalloc2,
    /// Everything that this form allows.
    Full(Form),
}

impl Dialect {
    /// Every dialect.
    pub const ALL: [Self; 4] = [
        Self::Regalloc2,
        Self::Full(Form::Ssa),
        Self::Full(Form::Mutable),
        Self::Full(Form::Lenient),
    ];
}

/// The function for this `seed`.
pub fn function(seed: u64, dialect: Dialect) -> FunctionFile {
    let rng = &mut Rng::with_seed(seed);
    let form = if let Dialect::Full(form) = dialect { form } else { Form::Ssa };
    let classes = &Class::ALL[..rng.usize(1..=3)];
    let target = target(rng, classes);
    let routine = Routine { form, ..flow::skeleton(rng, form, dialect == Dialect::Regalloc2) };
    let (oddness, length) = (rng.u8(..90), 1 << rng.u8(..5));
    let allocatable = target.machine().allocatable();
    let mut writer =
        Writer { rng, dialect, classes, allocatable, oddness, length, routine, all: Vec::new() };
    writer.blocks();
    FunctionFile { target, routine: writer.routine, ..FunctionFile::default() }
}

/// A machine with 2 to 64 registers in each of `classes`, mostly few.
fn target(rng: &mut Rng, classes: &[Class]) -> Target {
    let mut target = Target { order: vec![RegSet::EMPTY; 2], ..Target::default() };
    for &class in classes {
        let most = 2 << rng.u8(..6);
        let mut numbers: Vec<u8> = (0..if rng.bool() { most } else { Reg::PER_CLASS }).collect();
        rng.shuffle(&mut numbers);
        for &number in &numbers[..rng.u8(2.max(most / 2)..=most).into()] {
            target.order[rng.usize(..2)].insert(Reg::new(class, number));
        }
        target.slot_sizes[class.index()] = 1 << rng.u8(..3);
    }
    target.callee_saved = if rng.bool() { target.order[1] } else { RegSet::EMPTY };
    target
}

/// Fills a skeleton of blocks with instructions.
struct Writer<'a> {
    rng: &'a mut Rng,
    dialect: Dialect,
    classes: &'a [Class],
    allocatable: RegSet,
    /// The percentage of operands with a constraint.
    oddness: u8,
    /// The most instructions in a block.
    length: usize,
    routine: Routine,
    all: Vec<Value>,
}

impl Writer<'_> {
    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    fn blocks(&mut self) {
        let count = self.routine.blocks.len();
        let edges = self.routine.blocks.iter().map(|block| block.edges.len()).sum();
        let mut scratch = vec![0; Cfg::scratch_len(count, edges)];
        let (cfg, dominators) =
            Cfg::with_dominators(&self.routine, &mut scratch).expect("it is well formed");
        let mut entering: Vec<Value> =
            self.classes.iter().map(|&class| self.fresh(class)).collect();
        let arguments = entering.clone();
        for _ in 0..if self.dialect == Dialect::Regalloc2 { 0 } else { self.rng.u32(..4) } {
            let home = (self.target(None), Home::new(self.routine.homes.len() as u32));
            if !entering.contains(&home.0) {
                entering.push(home.0);
                self.routine.homes.push(home);
            }
        }
        for block in (0..count).filter(|&block| block != cfg.order()[0].index()) {
            let most = if self.chance(10) { 12 } else { 3 };
            for _ in 0..self.rng.usize(..most) {
                let param = self.target(None);
                let params = &mut self.routine.blocks[block].params;
                params.extend((!params.contains(&param)).then_some(param));
            }
        }
        // What is sure to be defined where each block ends.
        let (mut defined, mut bodies) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        let unreachable =
            (0..count as u32).map(Block::new).filter(|&block| !cfg.is_reachable(block));
        for block in cfg.order().iter().copied().chain(unreachable) {
            let inherited =
                dominators.immediate(block).map_or(&entering, |it| &defined[it.index()]);
            let mut known = [&inherited[..], &self.routine.blocks[block.index()].params].concat();
            let edges = &self.routine.blocks[block.index()].edges;
            let is_bare = self.routine.form == Form::Ssa
                && edges.iter().any(|(to, _)| cfg.predecessors(*to).count() > 1);
            let body = &mut bodies[block.index()];
            if block == cfg.order()[0] {
                let operands = arguments.iter().map(|&value| Operand::write(value)).collect();
                body.push(Instruction { operands, ..Instruction::default() });
            }
            for _ in 0..self.rng.usize(..=self.length) {
                body.push(if self.chance(15) {
                    self.copy(&mut known)
                } else {
                    self.inst(&mut known)
                });
            }
            body.push(if is_bare { Instruction::default() } else { self.inst(&mut known) });
            self.pass_args(block, &known);
            defined[block.index()] = known;
        }
        self.lay_out(bodies);
    }

    fn pass_args(&mut self, block: Block, known: &[Value]) {
        for index in 0..self.routine.blocks[block.index()].edges.len() {
            let to = self.routine.blocks[block.index()].edges[index].0;
            let params = self.routine.blocks[to.index()].params.clone();
            let args = params.iter().map(|param| self.source(param.class(), known)).collect();
            self.routine.blocks[block.index()].edges[index].1 = args;
        }
    }

    /// Numbers the instructions, with the blocks in any order.
    fn lay_out(&mut self, bodies: Vec<Vec<Instruction>>) {
        let mut bodies: Vec<_> = bodies.into_iter().enumerate().collect();
        if self.dialect != Dialect::Regalloc2 && self.chance(30) {
            self.rng.shuffle(&mut bodies);
        }
        let has_weights = self.dialect != Dialect::Regalloc2 && self.chance(30);
        for (block, body) in bodies {
            let (start, block) = (self.routine.insts.len() as u32, &mut self.routine.blocks[block]);
            block.insts = start..start + body.len() as u32;
            block.weight =
                has_weights.then(|| u32::MAX >> self.rng.u8(..32).max(self.rng.u8(..32)));
            self.routine.insts.extend(body);
        }
    }

    fn fresh(&mut self, class: Class) -> Value {
        let value = Value::new(class, self.routine.value_count);
        self.routine.value_count += self.rng.u32(1..3);
        self.all.push(value);
        value
    }

    fn class(&mut self) -> Class {
        let index = self.rng.usize(..self.classes.len());
        self.classes[index.min(self.rng.usize(..=self.classes.len()))]
    }

    /// A value to write.
    fn target(&mut self, class: Option<Class>) -> Value {
        let class = class.unwrap_or_else(|| self.class());
        let old = self.all[self.rng.usize(..self.all.len())];
        let is_variable =
            self.routine.form != Form::Ssa && !self.routine.recomputable.contains(&old);
        if is_variable && old.class() == class && self.chance(80) { old } else { self.fresh(class) }
    }

    /// A value to read, which is often a recent one.
    fn source(&mut self, class: Class, known: &[Value]) -> Value {
        let is_reckless = self.routine.form == Form::Lenient && self.chance(15);
        let pool = if is_reckless { &self.all } else { known };
        let choices: Vec<_> = pool.iter().filter(|value| value.class() == class).collect();
        let recent = if self.rng.bool() { choices.len().saturating_sub(3) } else { 0 };
        *choices[self.rng.usize(recent..choices.len())]
    }

    fn copy(&mut self, known: &mut Vec<Value>) -> Instruction {
        let to = self.target(None);
        let operands = vec![Operand::write(to), Operand::read(self.source(to.class(), known))];
        known.push(to);
        Instruction { operands, is_copy: true, ..Instruction::default() }
    }

    fn inst(&mut self, known: &mut Vec<Value>) -> Instruction {
        let mut claims =
            Claims::new(self.allocatable, if self.rng.bool() { self.oddness } else { 0 });
        let (mut results, most) = (Vec::new(), if self.chance(5) { 24 } else { 4 });
        for _ in 0..self.rng.usize(..=most) {
            if self.chance(65) {
                let class = self.class();
                let value = self.source(class, known);
                claims.read(self.rng, value);
                continue;
            }
            let is_constant = self.dialect != Dialect::Regalloc2 && self.chance(15);
            let class = self.class();
            let value = if is_constant { self.fresh(class) } else { self.target(Some(class)) };
            if !results.contains(&value) && claims.write(self.rng, value) {
                results.push(value);
            }
            self.routine.recomputable.extend(is_constant.then_some(value));
        }
        known.extend(results);
        claims.finish(self.rng)
    }
}
