//! Pictures of a function and its allocation.
//!
//! A [`Study`] says where each value is on each line. From it come the interference graph, the
//! listing with its live ranges, and two [`Diagram`](crate::diagram::Diagram)s.

mod blocks;
mod sea;
mod trace;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use regtint::function::{Block, Cost, Function, Location, Reg, Strategy, Value};
use regtint::{Register, Vertex};
use regtint_formats::function::{self as heap, FunctionFile, Listing, Placement, Row, Target};
use regtint_formats::{Diagnostic, Instance, Sketch};

/// A value and where it is. A constant that will be made again is nowhere.
type Holding = (Value, Option<Location>);

/// Where a value is for a while. It counts half rows: `2 * n + 1` is the middle of row `n`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stay {
    pub(crate) value: Value,
    pub(crate) location: Option<Location>,
    pub(crate) span: Range<usize>,
}

/// An allocated function, and where each of its values is at each point.
#[derive(Clone, Debug)]
pub struct Study {
    /// The function.
    pub file: Arc<FunctionFile>,
    /// Its allocation.
    pub placement: Placement,
    /// What that adds.
    pub cost: Cost,
    pub(crate) rows: Vec<Row>,
    pub(crate) stays: Vec<Stay>,
    /// The value that the edit in a row moves.
    moved: BTreeMap<usize, Value>,
    /// The reachable blocks, dominators first.
    order: Vec<Block>,
    /// What is live into each block, ascending.
    live_ins: Vec<Vec<Holding>>,
    interferences: Vec<(Value, Value)>,
    /// The values that occur, ascending. Their places here are their vertices.
    pub(crate) values: Vec<Value>,
    /// The machine's registers. Their places here choose their colours.
    registers: Vec<Reg>,
}

impl Study {
    /// Allocates `file` for `target`, which is its own machine or a part of that.
    pub fn new(
        file: Arc<FunctionFile>,
        target: &Target,
        strategy: Strategy,
    ) -> Result<Self, Diagnostic> {
        let (routine, machine) = (&file.routine, &target.machine());
        let refused = |failure: heap::Failure| file.labels.error(failure.position(), failure);
        let placement = heap::allocate_unchecked(routine, machine, strategy).map_err(refused)?;
        let mut live_ins = vec![Vec::new(); routine.block_count() as usize];
        let found =
            heap::live_ins(routine, machine, &placement).map_err(|it| refused(it.into()))?;
        found
            .into_iter()
            .for_each(|(block, value, location)| live_ins[block.index()].push((value, location)));
        live_ins.iter_mut().for_each(|holdings| holdings.sort_unstable());
        let mut values: Vec<_> = routine.values().collect();
        values.sort_unstable();
        values.dedup();
        if values.len() > u16::MAX.into() {
            return Err(file
                .labels
                .error(None, "a function with more than 65,535 values cannot be drawn"));
        }
        let mut study = Self {
            cost: heap::cost(routine, &placement)
                .map_err(|error| file.labels.error(None, error))?,
            rows: file.rows(Some(&placement)),
            order: routine.order(),
            registers: file.target.machine().allocatable().iter().collect(),
            stays: Vec::new(),
            moved: BTreeMap::new(),
            interferences: Vec::new(),
            file,
            placement,
            live_ins,
            values,
        };
        trace::trace(&mut study);
        Ok(study)
    }

    /// The text of row `index`. An edit names its value.
    pub(crate) fn text(&self, index: usize) -> String {
        let listing = Listing { file: &self.file, placement: &self.placement, cost: self.cost };
        listing.line(self.rows[index], self.moved.get(&index).copied())
    }

    /// The value that row `index` moves, or else the first that it defines.
    pub(crate) fn subject(&self, index: usize) -> Option<Vertex> {
        let value = match self.rows[index] {
            Row::Inst(_, inst) => {
                self.file.routine.operands(inst).find(|it| it.role().is_def())?.value()
            }
            _ => self.moved.get(&index).copied(),
        };
        value.map(|value| self.vertex(value))
    }

    /// The parameters or operands of row `index`, and whether each is defined there.
    pub(crate) fn mentions(&self, index: usize) -> Vec<(Vertex, bool)> {
        let routine = &self.file.routine;
        match self.rows[index] {
            Row::Label(block) => routine.params(block).map(|it| (self.vertex(it), true)).collect(),
            Row::Inst(_, inst) => routine
                .operands(inst)
                .filter_map(|it| Some((self.vertex(it.value()?), it.role().is_def())))
                .collect(),
            Row::Edit(..) => Vec::new(),
        }
    }

    pub(crate) fn vertex(&self, value: Value) -> Vertex {
        Vertex::new(self.values.partition_point(|&other| other < value) as u16)
    }

    /// `location` as the pictures of graphs know it.
    pub(crate) fn color(&self, location: Option<Location>) -> regtint::Location {
        let place = location
            .and_then(Location::reg)
            .and_then(|reg| self.registers.binary_search(&reg).ok());
        place.map_or(regtint::Location::Memory, |place| {
            regtint::Location::Register(Register::new(place as u16))
        })
    }

    /// The interference graph of the values. It is the same for every allocation.
    pub fn interference(&self) -> Sketch {
        let mut sketch = Sketch::default();
        for &value in &self.values {
            // A name that the graph level would refuse, or confuse with another, gives way to a number.
            let names = [self.file.labels.value(value), format!("#{}", value.number()).into()];
            let count = sketch.names.len();
            _ = names
                .iter()
                .find(|name| sketch.names.intern(name).is_ok_and(|it| it.index() == count));
        }
        sketch.edges =
            self.interferences.iter().map(|&(a, b)| (self.vertex(a), self.vertex(b))).collect();
        sketch.annotations.first_register = 0;
        sketch.annotations.register_names =
            self.registers.iter().map(|&reg| self.file.labels.register(reg)).collect();
        sketch
    }

    /// The interference graphs of `studies` as one, with the [locations](Self::locations). If there
    /// are several, each name begins with that of its function.
    pub fn joint_interference(
        studies: &[Self],
    ) -> Result<(Instance, Vec<regtint::Location>), Diagnostic> {
        let (mut joint, mut locations) = (Sketch::default(), Vec::new());
        for study in studies {
            let (sketch, labels, first) =
                (study.interference(), &study.file.labels, joint.names.len() as u16);
            let prefix =
                if studies.len() > 1 { format!("{}: ", labels.function) } else { String::new() };
            for (_, name) in sketch.names.iter() {
                joint
                    .names
                    .intern(&format!("{prefix}{name}"))
                    .map_err(|error| labels.error(None, error))?;
            }
            let moved = |vertex: Vertex| Vertex::new(first + vertex.number());
            joint.edges.extend(sketch.edges.iter().map(|&(a, b)| (moved(a), moved(b))));
            joint.annotations = sketch.annotations;
            locations.extend(study.locations());
        }
        Ok((joint.build(), locations))
    }

    /// For each value, the location in which it spends the most rows. Of a register and memory at
    /// once, the register counts.
    pub fn locations(&self) -> Vec<regtint::Location> {
        let mut lengths = BTreeMap::new();
        for stay in &self.stays {
            *lengths.entry((self.vertex(stay.value), self.color(stay.location))).or_insert(0) +=
                stay.span.len();
        }
        let mut longest = vec![(0, regtint::Location::Memory); self.values.len()];
        for ((vertex, location), length) in lengths {
            if length > longest[vertex.index()].0 {
                longest[vertex.index()] = (length, location);
            }
        }
        longest.into_iter().map(|(_, location)| location).collect()
    }
}
