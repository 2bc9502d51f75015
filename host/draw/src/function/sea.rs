//! The sea of nodes, after the Rhizome compiler: only what has an effect or branches is on the
//! control chain, and pure computations float.
//!
//! Where paths meet, each live value first gets a phi. Those with one real input are then dropped.

use foldhash::HashMap;
use regtint::function::{Assignment, Block, Function, Inst, Location, Value};

use super::{Holding, Study};
use crate::diagram::{Diagram, Edge, Flow, Form, Line, Node};

/// Opcodes that begin so have an effect, as has whatever clobbers or defines nothing.
const EFFECTS: [&str; 4] = ["load", "store", "call", "alloc"];
const COMMUTATIVE: [&str; 7] = ["add", "mul", "muls", "eq", "and", "or", "xor"];

/// The label of successor `index` among so many.
pub(super) fn arm(index: usize, count: usize) -> String {
    match count {
        1 => String::new(),
        2 => (index == 0).to_string(),
        _ => index.to_string(),
    }
}

/// What a block ends with: the last node of the control chain, and the node of each value.
#[derive(Clone, Default)]
struct Exit {
    control: usize,
    /// The label that the next control edge gets.
    arm: String,
    values: HashMap<Value, usize>,
}

struct Sea<'a> {
    study: &'a Study,
    diagram: Diagram,
    now: Exit,
    block: Block,
    exits: Vec<Exit>,
    /// For each block the edges to it, by their source and their index there.
    sources: Vec<Vec<(Block, usize)>>,
    /// Each merge, and each phi with its value.
    merges: Vec<(usize, Option<Value>)>,
}

impl Study {
    /// The sea of nodes.
    pub fn sea_of_nodes(&self) -> Diagram {
        let routine = &self.file.routine;
        let mut sources = vec![Vec::new(); routine.blocks.len()];
        for &block in &self.order {
            routine
                .successors(block)
                .enumerate()
                .for_each(|(index, to)| sources[to.index()].push((block, index)));
        }
        let (diagram, exits) = (Diagram::new(&self.file), vec![Exit::default(); sources.len()]);
        let mut sea = Sea {
            study: self,
            diagram,
            now: Exit::default(),
            block: routine.entry(),
            exits,
            sources,
            merges: Vec::new(),
        };
        let start = sea.start();
        for &block in &self.order {
            sea.enter(block);
            routine.insts(block).map(Inst::new).for_each(|inst| sea.inst(inst));
            sea.exits[block.index()] = std::mem::take(&mut sea.now);
        }
        sea.join(&start)
    }
}

impl Sea<'_> {
    fn node(&mut self, text: String, holding: Option<Holding>) -> usize {
        let (study, location) = (self.study, holding.and_then(|(_, location)| location));
        let line = Line {
            text,
            value: holding.map(|(value, _)| study.vertex(value)),
            others: Vec::new(),
            is_edit: false,
        };
        let place = location.map(|it| (study.file.labels.location(it), study.color(location)));
        self.diagram.nodes.push(Node {
            form: Form::Oval,
            block: self.block,
            lines: vec![line],
            place,
        });
        self.now.values.extend(holding.map(|(value, _)| (value, self.diagram.nodes.len() - 1)));
        self.diagram.nodes.len() - 1
    }

    fn edge(&mut self, from: usize, to: usize, flow: Flow, label: String) {
        self.diagram.edges.push(Edge { from, to, flow, label });
    }

    fn start(&mut self) -> Exit {
        self.node("start".into(), None);
        for (value, home) in self.study.file.routine.homes() {
            self.node(
                format!("home({})", home.number()),
                Some((value, Some(Location::Home(home)))),
            );
        }
        self.now.clone()
    }

    /// How the edge with this `index` leaves `from`, as far as `values` go.
    fn arriving(&self, (from, index): (Block, usize), values: impl Iterator<Item = Value>) -> Exit {
        let (routine, exit) = (&self.study.file.routine, &self.exits[from.index()]);
        let (to, args) = &routine.blocks[from.index()].edges[index];
        let passed =
            |value| routine.params(*to).position(|it| it == value).map_or(value, |at| args[at]);
        let values =
            values.filter_map(|value| Some((value, *exit.values.get(&passed(value))?))).collect();
        Exit {
            control: exit.control,
            arm: exit.arm.clone() + &arm(index, routine.successors(from).count()),
            values,
        }
    }

    fn enter(&mut self, block: Block) {
        self.block = block;
        let mut live = self.study.live_ins[block.index()].clone();
        live.sort_by_key(|&(value, location)| {
            (value, location.is_none_or(|it| it.reg().is_none()))
        });
        live.dedup_by_key(|&mut (value, _)| value);
        match (&self.sources[block.index()][..], block == self.study.file.routine.entry()) {
            ([], _) => {}
            (&[source], false) => {
                self.now = self.arriving(source, live.iter().map(|&(value, _)| value));
            }
            _ => {
                let merge = self.node("merge".into(), None);
                (self.now.control, self.now.arm) = (merge, String::new());
                self.merges.push((merge, None));
                for holding in live {
                    let phi = self.node("phi".into(), Some(holding));
                    self.merges.push((phi, Some(holding.0)));
                    self.edge(merge, phi, Flow::Phi, String::new());
                }
            }
        }
    }

    fn inst(&mut self, inst: Inst) {
        let (study, routine) = (self.study, &self.study.file.routine);
        let (opcode, literals) = study.file.labels.spelling(inst, routine.is_copy(inst));
        let locations: Vec<_> = study.placement.locations(inst).collect();
        let placed = routine.operands(inst).enumerate().filter_map(|(at, it)| {
            Some((it.role().is_def(), (it.value()?, locations.get(at).copied())))
        });
        let (defs, uses): (Vec<_>, Vec<_>) = placed.partition(|&(is_def, _)| is_def);
        let inputs: Vec<_> =
            uses.iter().map(|(_, (value, _))| self.now.values.get(value).copied()).collect();
        let (insts, exits) = (routine.insts(self.block), routine.successors(self.block).count());
        let is_last = inst.number() + 1 == insts.end;
        if study.placement.vanished(inst) {
            return self.now.values.extend(
                defs.iter().zip(inputs).filter_map(|((_, def), input)| Some((def.0, input?))),
            );
        } else if self.block == routine.entry()
            && inst.number() == insts.start
            && uses.is_empty()
            && literals.is_empty()
            && !is_last
        {
            return defs
                .iter()
                .enumerate()
                .for_each(|(at, &(_, def))| _ = self.node(format!("arg({at})"), Some(def)));
        } else if is_last && exits == 1 && routine.insts[inst.index()] == Default::default() {
            return;
        }
        let is_finish = is_last && exits == 0 && !opcode.starts_with("error");
        let result = defs.first().map(|&(_, def)| def).filter(|_| defs.len() == 1);
        let node =
            self.operation(if is_finish { "finish" } else { opcode }, literals, inputs, result);
        if is_last
            || defs.is_empty()
            || !routine.clobbers(inst).is_empty()
            || EFFECTS.iter().any(|it| opcode.starts_with(it))
        {
            let (previous, arm) =
                (std::mem::replace(&mut self.now.control, node), std::mem::take(&mut self.now.arm));
            self.edge(previous, node, Flow::Control, arm);
        }
        for (index, &(_, def)) in defs.iter().enumerate().filter(|_| defs.len() > 1) {
            let result = self.node(format!("result({index})"), Some(def));
            self.edge(node, result, Flow::Data, String::new());
        }
    }

    /// Adds a node with its data edges. A literal is an input too, unless it belongs to the name.
    fn operation(
        &mut self,
        opcode: &str,
        literals: &[(usize, Box<str>)],
        mut inputs: Vec<Option<usize>>,
        result: Option<Holding>,
    ) -> usize {
        let mut label = opcode.to_owned();
        for (before, literal) in literals.iter().rev() {
            if opcode == "const" || (opcode == "call" && literal.starts_with(char::is_alphabetic)) {
                label += &format!("({literal})");
            } else {
                inputs.insert(
                    inputs.len().min(*before),
                    Some(self.node(format!("const({literal})"), None)),
                );
            }
        }
        let (node, has_ports) = (
            self.node(label, result),
            inputs.len() > 1 && !COMMUTATIVE.contains(&&*opcode.to_lowercase()),
        );
        for (index, from) in
            inputs.into_iter().enumerate().filter_map(|(index, from)| Some((index, from?)))
        {
            self.edge(
                from,
                node,
                Flow::Data,
                if has_ports { format!("arg({index})") } else { String::new() },
            );
        }
        node
    }

    /// Connects the merges and phis, and drops the phis that are not needed.
    fn join(mut self, start: &Exit) -> Diagram {
        let mut phis = Vec::new();
        for (node, value) in std::mem::take(&mut self.merges) {
            let block = self.diagram.nodes[node].block;
            let entering = (block == self.study.file.routine.entry()).then(|| start.clone());
            let sources = self.sources[block.index()]
                .iter()
                .map(|&source| self.arriving(source, value.into_iter()));
            let exits: Vec<_> = entering.into_iter().chain(sources).collect();
            match value {
                Some(value) => phis.push((
                    node,
                    exits.iter().map(|exit| exit.values.get(&value).copied()).collect::<Vec<_>>(),
                )),
                None => exits.into_iter().enumerate().for_each(|(index, exit)| {
                    self.edge(
                        exit.control,
                        node,
                        Flow::Control,
                        format!("{} {index}", exit.arm).trim().to_owned(),
                    );
                }),
            }
        }
        let stand_ins = stand_ins(self.diagram.nodes.len(), &phis);
        for (phi, inputs) in phis {
            let inputs =
                inputs.into_iter().enumerate().filter_map(|(index, input)| Some((index, input?)));
            inputs.for_each(|(index, from)| self.edge(from, phi, Flow::Data, index.to_string()));
        }
        self.diagram.edges.iter_mut().for_each(|edge| edge.from = stand_ins[edge.from]);
        self.diagram.retain(|node| stand_ins[node] == node);
        self.diagram
    }
}

/// For each node itself, or for a phi with one real input, that.
fn stand_ins(count: usize, phis: &[(usize, Vec<Option<usize>>)]) -> Vec<usize> {
    let mut stand_ins: Vec<_> = (0..count).collect();
    let resolve = |stand_ins: &[usize], node: usize| {
        std::iter::successors(Some(node), |&it| Some(stand_ins[it]).filter(|&next| next != it))
            .last()
            .unwrap_or(node)
    };
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (phi, inputs) in phis {
            let mut others =
                inputs.iter().flatten().map(|&it| resolve(&stand_ins, it)).filter(|it| it != phi);
            if let Some(only) = others
                .next()
                .filter(|&first| stand_ins[*phi] == *phi && others.all(|it| it == first))
            {
                (stand_ins[*phi], has_changed) = (only, true);
            }
        }
    }
    (0..count).map(|node| resolve(&stand_ins, node)).collect()
}
