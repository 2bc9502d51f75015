//! Value numbering: folds constants, follows copies, and removes repeated work and checks.
//!
//! The blocks are taken once, dominators first. Each fact remembers the block where it was learnt,
//! and counts wherever that dominates, so nothing is ever undone. What a variable holds counts only
//! until paths meet, unless it is assigned once. The state of memory is such a variable too.

use foldhash::HashMap;
use regtint::function::cfg::Dominators;

use crate::vapor::{Binary, BlockId, Exit, Function, Inst, Memory, Region, Value, Var, flow};

/// What is known of a word: a constant, or a number in place of a variable.
type Number = Value;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Expression {
    Compute(Binary, [Number; 2]),
    /// An address, an offset, and the state of its region.
    Load(Number, i32, Option<Number>),
    /// Whether a word is other than zero.
    Truth(Number),
}

struct Numbering<'a> {
    dominators: Dominators<'a>,
    block: BlockId,
    /// For each block, the nearest at or above it where paths meet.
    merges: Vec<BlockId>,
    /// For each variable, and then for each region of memory: whether it changes, and what it has.
    is_changing: Vec<bool>,
    contents: Vec<Option<(Number, BlockId)>>,
    /// For each number, the variable that is read for it.
    holders: Vec<Option<Var>>,
    known: HashMap<Expression, (Number, BlockId)>,
}

const CHANGING: [Region; 3] = [Region::Unknown, Region::Field, Region::Element];

pub(super) fn number(function: &mut Function) {
    let mut scratch = Vec::new();
    let (cfg, dominators) = flow::analyse(function, &mut scratch);
    let mut assignments = vec![0; function.variables.len()];
    function
        .insts()
        .flat_map(Inst::results)
        .chain(&function.params)
        .for_each(|var| assignments[var.0 as usize] += 1);
    let is_changing: Vec<_> =
        assignments.iter().map(|&count| count != 1).chain(CHANGING.map(|_| true)).collect();
    let (block, merges, contents) =
        (BlockId(0), function.ids().collect(), vec![None; is_changing.len()]);
    let mut state = Numbering {
        dominators,
        block,
        merges,
        is_changing,
        contents,
        holders: Vec::new(),
        known: HashMap::default(),
    };
    function.params.iter().for_each(|&param| _ = state.assign_unknown(param));
    let has_sole_source = |id: BlockId| id.0 > 0 && cfg.predecessors(id.into()).nth(1).is_none();
    let mut truths = vec![None; function.blocks.len()];
    for id in cfg.order().iter().map(|&it| BlockId::from(it)) {
        state.block = id;
        if let Some(source) = cfg.predecessors(id.into()).next().filter(|_| has_sole_source(id)) {
            state.merges[id.0 as usize] = state.merges[source.index()];
            truths[id.0 as usize]
                .into_iter()
                .for_each(|(test, truth)| state.learn(Expression::Truth(test), truth));
        }
        function[id].insts.iter_mut().for_each(|inst| state.inst(inst));
        if let Exit::Goto(to) = function[id].exit {
            // A test whose outcome is known on this path is skipped.
            let outcome =
                state.outcome(&function[to].exit).filter(|_| function[to].insts.is_empty());
            function[id].exit = Exit::Goto(outcome.unwrap_or(to));
        }
        function[id].exit.values_mut().for_each(|value| _ = state.read(value));
        if let Some(to) = state.outcome(&function[id].exit) {
            function[id].exit = Exit::Goto(to);
        } else if let Exit::Branch(mut test, targets) = function[id].exit {
            let test = state.read(&mut test);
            targets
                .into_iter()
                .zip([1, 0])
                .for_each(|(to, truth)| truths[to.0 as usize] = Some((test, Value::Int(truth))));
        }
    }
}

impl Numbering<'_> {
    fn fresh(&mut self) -> Number {
        self.holders.push(None);
        Value::Var(Var(self.holders.len() as u32 - 1))
    }

    fn is_above(&self, block: BlockId) -> bool {
        self.dominators.dominates(block.into(), self.block.into())
    }

    fn contents(&self, var: Var) -> Option<Number> {
        let (number, block) = self.contents[var.0 as usize]?;
        let has_met = self.merges[block.0 as usize] != self.merges[self.block.0 as usize];
        (self.is_above(block) && !(has_met && self.is_changing[var.0 as usize])).then_some(number)
    }

    /// A constant or a variable that has `number` here.
    fn source(&self, number: Number) -> Option<Value> {
        let Value::Var(index) = number else { return Some(number) };
        self.holders[index.0 as usize]
            .filter(|&var| self.contents(var) == Some(number))
            .map(Value::Var)
    }

    fn assign(&mut self, var: Var, number: Number) {
        self.contents[var.0 as usize] = Some((number, self.block));
        if let Some(index) = number.var().filter(|_| self.source(number).is_none()) {
            self.holders[index.0 as usize] = Some(var);
        }
    }

    fn assign_unknown(&mut self, var: Var) -> Number {
        let number = self.fresh();
        self.assign(var, number);
        number
    }

    /// The number of `value`, which is replaced with the oldest source of that.
    fn read(&mut self, value: &mut Value) -> Number {
        let Value::Var(var) = *value else { return *value };
        let number = self.contents(var).unwrap_or_else(|| {
            // It is read before its one assignment, or on a path that misses that.
            self.is_changing[var.0 as usize] = true;
            self.assign_unknown(var)
        });
        *value = self.source(number).unwrap_or(*value);
        number
    }

    /// The variable that stands for the state of `region`, unless that never changes.
    fn state_of(&self, region: Region) -> Option<Var> {
        let index = CHANGING.iter().position(|&it| it == region)?;
        Some(Var((self.contents.len() - CHANGING.len() + index) as u32))
    }

    fn change(&mut self, region: Region) {
        self.state_of(region).map(|state| self.assign_unknown(state));
    }

    fn word(&mut self, base: Number, offset: i32, region: Region) -> Expression {
        Expression::Load(
            base,
            offset,
            self.state_of(region).map(|state| self.read(&mut Value::Var(state))),
        )
    }

    fn learn(&mut self, expression: Expression, number: Number) {
        self.known.insert(expression, (number, self.block));
    }

    fn recall(&self, expression: Expression) -> Option<Number> {
        use Value::Int;
        match expression {
            // Vapor has no literal for the least number.
            Expression::Compute(binary, [Int(a), Int(b)]) if binary.apply(a, b) != i32::MIN => {
                Some(Int(binary.apply(a, b)))
            }
            Expression::Compute(Binary::Add | Binary::Sub, [same, Int(0)])
            | Expression::Compute(Binary::Add, [Int(0), same]) => Some(same),
            Expression::Truth(Int(_) | Value::Symbol(_)) => {
                Some(Int((expression != Expression::Truth(Int(0))).into()))
            }
            _ => self
                .known
                .get(&expression)
                .filter(|&&(_, block)| self.is_above(block))
                .map(|&(number, _)| number),
        }
    }

    /// Where `exit` goes, if it is a branch whose test is known.
    fn outcome(&self, exit: &Exit) -> Option<BlockId> {
        let &Exit::Branch(test, targets) = exit else { return None };
        let test = test.var().map_or(Some(test), |var| self.contents(var))?;
        self.recall(Expression::Truth(test))
            .map(|truth| targets[usize::from(truth == Value::Int(0))])
    }

    fn inst(&mut self, inst: &mut Inst) {
        let mut numbers = [Value::Int(0); 2];
        let has_address = matches!(inst, Inst::Load(..) | Inst::Store(..) | Inst::Call(..));
        for (index, value) in inst.values_mut().enumerate() {
            let written = *value;
            numbers[index.min(1)] = self.read(value);
            // The grammar takes no number for an address.
            if index == 0 && has_address && matches!(value, Value::Int(_)) {
                *value = written;
            }
        }
        let (to, expression) = match *inst {
            Inst::Copy(to, _) => return self.assign(to, numbers[0]),
            Inst::Compute(to, binary, _) => (to, Expression::Compute(binary, numbers)),
            Inst::Load(to, Memory::At(_, offset, region)) => {
                (to, self.word(numbers[0], offset, region))
            }
            Inst::Store(Memory::At(_, offset, region), _) => {
                self.change(region);
                let word = self.word(numbers[0], offset, region);
                return self.learn(word, numbers[1]);
            }
            Inst::Allocate(to, size) => {
                let object = self.assign_unknown(to);
                if matches!(size, Value::Int(1..)) {
                    self.learn(Expression::Truth(object), Value::Int(1));
                }
                return;
            }
            Inst::Call(to, ..) => {
                to.map(|to| self.assign_unknown(to));
                return CHANGING.into_iter().for_each(|region| self.change(region));
            }
            _ => return,
        };
        let number = self.recall(expression).unwrap_or_else(|| {
            let number = self.fresh();
            self.learn(expression, number);
            number
        });
        if let Some(source) = self.source(number) {
            *inst = Inst::Copy(to, source);
        }
        self.assign(to, number);
    }
}
