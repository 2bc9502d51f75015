//! Builds and colours the interference graph of one class.
//!
//! In SSA form two values interfere exactly if one is live where the other is defined, so one walk
//! over the blocks finds all edges. The first vertices are the registers themselves, pinned. A value
//! interferes with those that are clobbered or fixed while it lives, and has a move to those that its
//! own operands are fixed to.

use bytemuck::{Pod, Zeroable};

use super::MAX_COLORED_VALUES;
use crate::color::{self, Constraints, Move, Problem, SpillCost, Strategy};
use crate::function::liveness::LiveSets;
use crate::function::machine::{Mask, members};
use crate::function::operand::Turn;
use crate::function::operand::flags::{DEF, EARLY, LAST};
use crate::function::pipeline::Job;
use crate::function::program::{Op, Program, Shape};
use crate::function::room::{Map, Pile, Room};
use crate::function::values::{Place, Val};
use crate::function::{Block, Class, Error, Inst, Reg, RegSet};
use crate::graph::{Graph, GraphIn, storage_len};
use crate::index::{Idx, Register, Vertex};

const REGISTERS: usize = Reg::PER_CLASS as usize;

/// What is known of a vertex.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Node {
    /// The registers that it interferes with.
    denied: Mask,
    value: Val,
    /// It is live in all blocks up to this rank, by way of a loop.
    carried_until: u32,
}

/// Sets the `colors` of the values of `class`.
pub(super) fn color(
    job: &Job<'_, '_>,
    room: &mut Room<'_>,
    class: Class,
    colors: &mut Map<Val, Place>,
) -> Result<(), Error> {
    let Job { machine, clobbers, program, liveness } = job;
    let infos = (0..).map(Val).zip(liveness.values.as_slice()).skip(1);
    let values = infos.filter(|(_, info)| info.class() == class).map(|(value, _)| value);
    let order = Order::new(machine.order(), class);
    let (count, first) = (values.clone().count(), order.regs.len());
    if count > MAX_COLORED_VALUES {
        return Err(Error::TooManyValues);
    } else if count == 0 || first == 0 {
        return Ok(());
    }
    let len = first + count;
    let (vertices, nodes): (&mut Map<Val, Vertex>, &mut Map<Vertex, Node>) =
        (room.keep(colors.len())?, room.zeroed(len)?);
    for (vertex, value) in (first..).map(Vertex::from_index).zip(values) {
        (vertices[value], nodes[vertex].value) = (vertex, value);
    }
    let mut graph = GraphIn::with_storage(room.keep::<usize, _>(storage_len(len))?.as_mut_slice());
    (0..len).try_for_each(|_| graph.new_vertex().map(drop)).map_err(|_| Error::TooManyValues)?;

    let (weights, live) = (room.zeroed(len)?, room.keep(count)?);
    let (graph, moves) = (&mut *graph, room.pile());
    let mut walk = Walk {
        class,
        order: &order,
        program,
        vertices,
        nodes,
        weights,
        graph,
        moves,
        live,
        len: 0,
        carried: 0,
    };
    for (rank, &block) in (0..).zip(program.cfg.order()) {
        walk.begin(rank, block, &liveness.sets, |value| liveness.values[value].class());
        walk.block(block, *clobbers)?;
    }
    let (weights, moves) = walk.finish();
    let moves = room.keep::<usize, Move>(moves)?.as_slice();
    let costs = SpillCost::finite(weights, room.keep::<usize, _>(len)?.as_mut_slice());

    let pins: [_; REGISTERS] = core::array::from_fn(|index| Some(Register::from_index(index)));
    let constraints = Constraints { pins: &pins[..first], spill: true, costs, moves, allowed: &[] };
    let problem = Problem::new(graph, first as u16).with_constraints(&constraints);
    let scratch = room.keep::<usize, _>(Strategy::Chaitin.scratch_len(len, first))?.as_mut_slice();
    let coloring = color::chaitin(&problem, scratch).map_err(|_| Error::TooManyValues)?;
    for vertex in (first..len).map(Vertex::from_index) {
        let reg = coloring.register(vertex).map(|register| order.regs[register.index()]);
        colors[nodes[vertex].value] = reg.map_or(Place::MEMORY, Place::from);
    }
    Ok(())
}

/// The registers of a class in the allocation order, which is that of their vertices.
struct Order {
    regs: heapless::Vec<Reg, REGISTERS>,
    /// By the number of the register.
    positions: [u8; REGISTERS],
    mask: Mask,
}

impl Order {
    fn new(groups: &[RegSet], class: Class) -> Self {
        let mut order = Self { regs: heapless::Vec::new(), positions: [0; _], mask: 0 };
        for group in groups {
            for reg in members(class, group.mask(class) & !order.mask) {
                order.positions[usize::from(reg.number())] = order.regs.len() as u8;
                order.mask |= reg.bit();
                _ = order.regs.push(reg);
            }
        }
        order
    }

    fn vertex(&self, reg: Reg) -> Vertex {
        Vertex::new(self.positions[usize::from(reg.number())].into())
    }
}

struct Walk<'a, 'w> {
    class: Class,
    order: &'a Order,
    program: &'a Program<'a>,
    vertices: &'a Map<Val, Vertex>,
    nodes: &'a mut Map<Vertex, Node>,
    /// The weight of each value's operands.
    weights: &'w mut Map<Vertex, u32>,
    graph: &'a mut Graph,
    moves: Pile<'a, usize, Move>,
    /// The first `len` are live. The first `carried` of them stay so to the end of some loop.
    live: &'a mut Map<usize, Vertex>,
    len: usize,
    carried: usize,
}

impl<'w> Walk<'_, 'w> {
    /// Lists what is live into `block`, which has this `rank`.
    fn begin(
        &mut self,
        rank: u32,
        block: Block,
        sets: &LiveSets<'_>,
        class: impl Fn(Val) -> Class,
    ) {
        let carried = &self.live.as_slice()[..self.carried];
        self.carried = carried.partition_point(|&vertex| self.nodes[vertex].carried_until > rank);
        self.len = self.carried;
        let loop_end = rank + self.program.cfg.loop_blocks(block).len() as u32;
        for value in sets.members(block).filter(|&value| class(value) == self.class) {
            let vertex = self.vertices[value];
            if self.nodes[vertex].carried_until <= rank {
                (self.nodes[vertex].carried_until, self.live[self.len]) = (loop_end, vertex);
                self.len += 1;
            }
        }
        if loop_end > rank {
            self.carried = self.len;
        }
    }

    fn block(&mut self, block: Block, clobbers: &dyn Fn(Inst) -> RegSet) -> Result<(), Error> {
        let (program, body) = (self.program, &self.program.bodies[block]);
        for param in self.own(&program.ops[body.params()]).filter(|param| !param.is(LAST)) {
            self.define(param);
        }
        for inst in body.insts.iter() {
            let step = program.steps[inst];
            let clobbers =
                if step.shape == Shape::CLOBBERING { clobbers(inst) } else { RegSet::EMPTY };
            self.inst(&program.ops[step.ops()], clobbers.mask(self.class), body.weight)?;
        }
        for edge in program.cfg.edges_from(block).iter() {
            let target = &program.bodies[program.cfg.edges[edge].to];
            for (param, arg) in
                program.ops[target.params()].iter().zip(&program.ops[program.args[edge]])
            {
                if param.class() == self.class && !param.is(LAST) {
                    self.attract(param, self.vertices[arg.value], body.weight.min(target.weight))?;
                }
            }
        }
        Ok(())
    }

    fn inst(&mut self, ops: &[Op], mut taken: Mask, weight: u32) -> Result<(), Error> {
        for op in self.own(ops) {
            let total = &mut self.weights[self.vertices[op.value]];
            *total = total.saturating_add(weight);
            if op.turn == Turn::REUSE {
                self.attract(op, self.vertices[ops[usize::from(op.place.0)].value], weight)?;
            } else if let Some(reg) = op.place.reg().filter(|_| op.turn == Turn::FIXED) {
                taken |= reg.bit();
                self.attract(op, self.order.vertex(reg), weight)?;
            }
        }
        let is_early = |def: &&Op| def.is(EARLY) && def.turn != Turn::REUSE;
        let defs = self.own(ops).filter(|op| op.is(DEF));
        defs.clone().filter(is_early).for_each(|def| self.define(def));
        self.own(ops).filter(|op| op.is(LAST) && !op.is(DEF)).for_each(|op| self.retire(op));
        if taken != 0 {
            self.live.as_slice()[..self.len].iter().for_each(|&it| self.nodes[it].denied |= taken);
        }
        defs.clone().filter(|def| !is_early(def)).for_each(|def| self.define(def));
        defs.filter(|def| def.is(LAST)).for_each(|def| self.retire(def));
        Ok(())
    }

    /// Those of `ops` that have a vertex.
    fn own<'o>(&self, ops: &'o [Op]) -> impl Iterator<Item = &'o Op> + Clone + use<'o> {
        let class = self.class;
        ops.iter().filter(move |op| op.class() == class && op.value != Val::NONE)
    }

    fn define(&mut self, def: &Op) {
        let vertex = self.vertices[def.value];
        for &other in &self.live.as_slice()[..self.len] {
            _ = self.graph.add_edge(vertex, other);
        }
        self.live[self.len] = vertex;
        self.len += 1;
    }

    fn retire(&mut self, op: &Op) {
        let (vertex, live) = (self.vertices[op.value], &self.live.as_slice()[..self.len]);
        if let Some(index) = live.iter().rposition(|&other| other == vertex) {
            self.len -= 1;
            self.live[index] = self.live[self.len];
        }
    }

    fn attract(&mut self, op: &Op, other: Vertex, weight: u32) -> Result<(), Error> {
        self.moves.push(Move { ends: [self.vertices[op.value], other], weight }).map(drop)
    }

    /// Adds the edges to registers. Returns the weights, and the number of moves.
    fn finish(self) -> (&'w [u32], usize) {
        for (vertex, node) in (0..).map(Vertex::from_index).zip(self.nodes.as_slice()) {
            for reg in members(self.class, node.denied & self.order.mask) {
                _ = self.graph.add_edge(vertex, self.order.vertex(reg));
            }
        }
        (self.weights.as_slice(), self.moves.len())
    }
}
