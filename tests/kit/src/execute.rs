//! Runs allocated code along one path, with a token for each result. It is too simple to be wrong
//! in the ways that the checker might be.

use std::collections::HashMap;

use fastrand::Rng;
use regtint::function::{
    Assignment, Block, Class, Edit, Function, Home, Inst, Location, Machine, Role, Site, Slot,
    Value,
};

const MOST_BLOCKS: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Token {
    Argument(Home),
    Constant(Value),
    Made(u32),
}

/// What the variables hold, and what the machine does.
pub struct State<'a> {
    machine: &'a Machine<'a>,
    values: HashMap<Value, Token>,
    /// A slot has an entry for each of its units.
    cells: HashMap<Location, Token>,
    made: u32,
}

/// Follows a random path, and tells `observe` of each instruction before it runs. Returns one that
/// misses a value, if any does.
pub fn run(
    function: &impl Function,
    machine: &Machine<'_>,
    assignment: &impl Assignment,
    rng: &mut Rng,
    mut observe: impl FnMut(Inst, &State<'_>),
) -> Result<(), Inst> {
    let mut state = State { machine, values: HashMap::new(), cells: HashMap::new(), made: 0 };
    state.values.extend(function.homes().map(|(value, home)| (value, Token::Argument(home))));
    state.edits(assignment.edits(Site::Entry));
    let mut block: Block = function.entry();
    for _ in 0..MOST_BLOCKS {
        for inst in function.insts(block).map(Inst::new) {
            state.edits(assignment.edits(Site::Before(inst)));
            observe(inst, &state);
            state.inst(function, inst, &assignment.locations(inst).collect::<Vec<_>>())?;
        }
        let successors: Vec<_> = function.successors(block).enumerate().collect();
        let Some((index, next)) = rng.choice(successors) else { break };
        state.assign(function.params(next).zip(function.args(block, index)));
        state.edits(assignment.edits(Site::Edge(block, index as u32)));
        block = next;
    }
    Ok(())
}

impl State<'_> {
    /// Whether `location` has `value`. Anything will do for one that is unassigned.
    pub fn holds(&self, location: Location, value: Value) -> bool {
        self.values
            .get(&value)
            .is_none_or(|&token| self.load(location, value.class()) == Some(token))
    }

    fn units(&self, location: Location, class: Class) -> Vec<Location> {
        let Location::Slot(slot) = location else { return vec![location] };
        let offsets = slot.number()..slot.number() + self.machine.slot_size(class);
        offsets.map(|offset| Location::Slot(Slot::new(offset))).collect()
    }

    fn load(&self, location: Location, class: Class) -> Option<Token> {
        if let Location::Home(home) = location {
            return Some(Token::Argument(home));
        }
        let first = self.cells.get(&location);
        first.copied().filter(|_| {
            self.units(location, class).iter().all(|unit| self.cells.get(unit) == first)
        })
    }

    fn store(&mut self, location: Location, class: Class, token: Option<Token>) {
        for unit in self.units(location, class) {
            self.cells.remove(&unit);
            self.cells.extend(token.map(|token| (unit, token)));
        }
    }

    fn assign(&mut self, pairs: impl Iterator<Item = (Value, Value)>) {
        let tokens: Vec<_> =
            pairs.map(|(to, from)| (to, self.values.get(&from).copied())).collect();
        for (to, token) in tokens {
            self.values.remove(&to);
            self.values.extend(token.map(|token| (to, token)));
        }
    }

    fn edits(&mut self, edits: impl Iterator<Item = Edit>) {
        for edit in edits {
            let token = match edit {
                Edit::Recompute { value, .. } => Some(Token::Constant(value)),
                _ => edit.source().and_then(|from| self.load(from, edit.class())),
            };
            self.store(edit.target(), edit.class(), token);
        }
    }

    fn inst(
        &mut self,
        function: &impl Function,
        inst: Inst,
        locations: &[Location],
    ) -> Result<(), Inst> {
        let with = |wanted: Role| {
            let operands =
                function.operands(inst).enumerate().filter(move |(_, it)| it.role() == wanted);
            operands.filter_map(|(index, operand)| Some((operand.value()?, index)))
        };
        if function.is_copy(inst) && locations.is_empty() {
            self.assign(with(Role::Def).zip(with(Role::Use)).map(|(to, from)| (to.0, from.0)));
            return Ok(());
        }
        let are_present =
            |state: &Self, role| with(role).all(|(value, at)| state.holds(locations[at], value));
        let mut is_right = are_present(self, Role::Use) && are_present(self, Role::LateUse);
        function
            .clobbers(inst)
            .iter()
            .for_each(|reg| self.store(Location::Reg(reg), reg.class(), None));
        let mut results = Vec::new();
        for (value, at) in with(Role::EarlyDef).chain(with(Role::Def)) {
            self.made += 1;
            let token = if function.is_recomputable(value) {
                Token::Constant(value)
            } else {
                Token::Made(self.made)
            };
            self.store(locations[at], value.class(), Some(token));
            results.push((value, token));
        }
        is_right &= are_present(self, Role::LateUse);
        self.values.extend(results);
        is_right.ok_or(inst)
    }
}
