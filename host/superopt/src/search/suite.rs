//! The tests that a candidate must pass before a proof is tried.

use regtint_machine::state::{Refusal, State, World};
use regtint_machine::{Alu, Numbers, Register};

use crate::lanes::{self, Lanes, TESTS};
use crate::plan::{Plan, Step, Value};
use crate::{Contract, Input, Sequence};

/// A test for each lane. The specification has run on each, and is the reference for candidates.
pub(super) struct Suite {
    /// The contents of each register at the start, and at the end.
    before: Vec<Lanes>,
    after: Vec<Lanes>,
    /// They are limited by the reference.
    pub(super) starts: Vec<World<i32>>,
    /// They are without the scratch area.
    pub(super) ends: Vec<World<i32>>,
    has_effects: bool,
}

/// What a plan does on the tests. It keeps its buffers from one run to the next.
#[derive(Default)]
pub(super) struct Trace {
    /// The value of each needed step.
    pub(super) values: Vec<Lanes>,
    pub(super) is_needed: Vec<bool>,
    worlds: Vec<World<i32>>,
}

impl Suite {
    pub(super) fn new(code: &Sequence, contract: Contract, inputs: &[Input; TESTS]) -> Self {
        let starts = inputs.each_ref().map(Input::start);
        let mut ends = starts.each_ref().map(|start| code.run(&mut { Numbers::ZEROS }, start));
        let limited = starts.iter().zip(&ends).map(|(start, end)| start.clone_against(end).world);
        let limited = limited.collect();
        for (State { world, .. }, input) in ends.iter_mut().zip(inputs) {
            let stack = input.registers[Register::SP.index()];
            for (address, _) in Vec::from_iter(world.memory.updates()) {
                if contract.is_scratch(address.wrapping_sub(stack)) {
                    world.memory.delete(address);
                }
            }
        }
        let by_register = |states: &[State<i32>; TESTS]| {
            (0..32).map(|index| states.each_ref().map(|it| it.registers[index])).collect()
        };
        let is_changed = |end: &State<i32>| end.world.cost(&Numbers::ZEROS, &starts[0].world) > 0;
        let is_written = |end: &State<i32>| end.world.memory.updates().next().is_some();
        Self {
            before: by_register(&starts),
            after: by_register(&ends),
            starts: limited,
            has_effects: ends.iter().any(|end| is_written(end) || is_changed(end)),
            ends: ends.map(|end| end.world).into(),
        }
    }

    /// Runs the steps that `plan` needs.
    pub(super) fn run(&self, plan: &Plan, trace: &mut Trace) -> Result<(), Refusal> {
        plan.mark_needed(&mut trace.is_needed);
        trace.values.resize(plan.steps.len(), [0; TESTS]);
        trace.worlds.clear();
        for (value, step) in plan.iter().filter(|(value, _)| trace.is_needed[value.index()]) {
            let of = |operand: Value| &trace.values[operand.index()];
            trace.values[value.index()] = match step {
                Step::Input(register) => self.before[register.index()],
                Step::Compute(alu, a, b) => lanes::apply(alu, of(a), of(b)),
                Step::Immediate(alu, a, number) => lanes::apply(alu, of(a), &[number; TESTS]),
                _ => {
                    if trace.worlds.is_empty() {
                        trace.worlds.clone_from(&self.starts);
                    }
                    access(step, &trace.values, &mut trace.worlds)?
                }
            };
        }
        Ok(())
    }

    /// The wrong bits that `plan` leaves in all tests together, unless it is refused.
    pub(super) fn errors(&self, plan: &Plan, trace: &mut Trace) -> Result<u32, Refusal> {
        self.run(plan, trace)?;
        let in_register = |&(register, value): &(Register, Value)| -> u32 {
            let wrong =
                lanes::apply(Alu::Xor, &trace.values[value.index()], &self.after[register.index()]);
            wrong.iter().map(|bits| bits.count_ones()).sum()
        };
        let in_world = |(world, end): (&World<i32>, &World<i32>)| {
            let missing = world.memory.available(&end.memory).count() as u32;
            world.cost(&Numbers::ZEROS, end) + missing + u32::from(!world.keeps_pace_with(end))
        };
        let worlds = if trace.worlds.is_empty() { &self.starts } else { &trace.worlds };
        let compared = worlds.iter().zip(&self.ends).take_while(|_| self.has_effects);
        Ok(plan.outputs.iter().map(in_register).chain(compared.map(in_world)).sum())
    }
}

/// The address that a load or a store has in each test.
pub(super) fn addresses(values: &[Lanes], base: Value, offset: i16) -> Lanes {
    lanes::apply(Alu::Add, &values[base.index()], &[offset.into(); TESTS])
}

fn access(step: Step, values: &[Lanes], worlds: &mut [World<i32>]) -> Result<Lanes, Refusal> {
    let (numbers, mut results) = (&mut { Numbers::ZEROS }, [0; TESTS]);
    let addresses = match step {
        Step::Load(base, offset) | Step::Store(base, offset, _) => addresses(values, base, offset),
        _ => [0; TESTS],
    };
    for (lane, world) in worlds.iter_mut().enumerate() {
        match step {
            Step::Store(.., word) => {
                world.memory.store(numbers, addresses[lane], values[word.index()][lane])?;
            }
            Step::Print(word) => world.print(numbers, values[word.index()][lane])?,
            Step::Read => results[lane] = world.input.pop(numbers)?,
            _ => results[lane] = world.memory.load(numbers, addresses[lane])?,
        }
    }
    Ok(results)
}
