//! Writes a function: with its constraints, or with its locations and edits.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter, Write};

use regtint::function::cfg::Cfg;
use regtint::function::{
    Assignment, Block, Class, Constraint, Cost, Edit, Form, Inst, Location, Operand, Reg, RegSet,
    Role, Site, Value,
};

use super::parse::FORMS;
use super::{FunctionFile, Placement, Routine};
use crate::text::count;

impl Display for FunctionFile {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let printer = Printer { file: self, placement: None };
        printer.settings(f)?;
        writeln!(f)?;
        printer.blocks(f)
    }
}

/// An allocated function. It prints with a location for each operand, its edits, and its cost.
pub struct Listing<'a> {
    /// The function.
    pub file: &'a FunctionFile,
    /// Its allocation.
    pub placement: &'a Placement,
    /// What that adds.
    pub cost: Cost,
}

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { file, placement, cost } = self;
        Printer { file, placement: Some(placement) }.blocks(f)?;
        let always = [(cost.moves, "move"), (cost.stores, "store"), (cost.loads, "load")];
        let rare =
            [(cost.recomputations, "recomputation"), (cost.memory_operands, "memory operand")];
        let counts = always.into_iter().chain(rare.into_iter().filter(|&(number, _)| number > 0));
        writeln!(
            f,
            "\ncost {}: {}",
            cost.weighted,
            commas(counts.map(|(n, noun)| count(n, noun)))
        )?;
        let saved = placement.written & file.target.callee_saved;
        let [written, saved] = [placement.written, saved].map(registers);
        writeln!(f, "frame size {}; writes {written}; must save {saved}", placement.frame_size)
    }
}

fn commas(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// `set` as a list of ranges.
fn registers(set: RegSet) -> String {
    let regs: Vec<Reg> = set.iter().collect();
    let runs = regs.chunk_by(|a, b| a.class() == b.class() && a.number() + 1 == b.number());
    let runs = runs.map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => commas(run),
    });
    if set.is_empty() { "none".to_owned() } else { commas(runs) }
}

/// The blocks that no path leads to.
fn unreachable(routine: &Routine) -> BTreeSet<Block> {
    let edges = routine.blocks.iter().map(|block| block.edges.len()).sum();
    let mut scratch = vec![0; Cfg::scratch_len(routine.blocks.len(), edges)];
    let Ok(cfg) = Cfg::new(routine, &mut scratch) else { return BTreeSet::new() };
    (0..routine.blocks.len() as u32).map(Block::new).filter(|&it| !cfg.is_reachable(it)).collect()
}

struct Printer<'a> {
    file: &'a FunctionFile,
    placement: Option<&'a Placement>,
}

impl Printer<'_> {
    fn settings(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let FunctionFile { target, routine, labels } = self.file;
        let groups = target.order.iter().map(|&group| ("registers", group));
        for (directive, set) in groups.chain([("callee-saved", target.callee_saved)]) {
            if !set.is_empty() {
                writeln!(f, "{directive} {}", registers(set))?;
            }
        }
        for (class, size) in Class::ALL.into_iter().zip(target.slot_sizes).filter(|it| it.1 != 1) {
            writeln!(f, "slot-size {class} {size}")?;
        }
        for (name, _) in FORMS.iter().filter(|it| it.1 == routine.form && it.1 != Form::Ssa) {
            writeln!(f, "form {name}")?;
        }
        if routine.entry != 0 {
            writeln!(f, "entry {}", labels.block(Block::new(routine.entry)))?;
        }
        for class in [Class::Float, Class::Vector] {
            self.declaration(f, class, routine.values().filter(|value| value.class() == class))?;
        }
        self.declaration(f, "recomputable", routine.recomputable.iter().copied())?;
        let mut homes = routine.homes.iter();
        homes.try_for_each(|(value, home)| {
            writeln!(f, "home {} {}", labels.value(*value), home.number())
        })
    }

    /// Lists `values` by name, since reading them numbers them afresh.
    fn declaration(
        &self,
        f: &mut Formatter<'_>,
        directive: impl Display,
        values: impl Iterator<Item = Value>,
    ) -> fmt::Result {
        let names: BTreeSet<_> = values.map(|value| self.file.labels.value(value)).collect();
        if names.is_empty() { Ok(()) } else { writeln!(f, "{directive} {}", commas(names)) }
    }

    fn blocks(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.edits(f, Site::Entry, Some("on entering"))?;
        let unreachable =
            self.placement.map(|_| unreachable(&self.file.routine)).unwrap_or_default();
        for (id, block) in (0..).map(Block::new).zip(&self.file.routine.blocks) {
            let weight = block.weight.map(|weight| format!(" weight {weight}"));
            let comment = if unreachable.contains(&id) { "  # unreachable" } else { "" };
            writeln!(
                f,
                "{}{}:{comment}",
                self.applied(id, &block.params),
                weight.unwrap_or_default()
            )?;
            for inst in block.insts.clone().map(Inst::new) {
                self.edits(f, Site::Before(inst), None)?;
                let edges =
                    if inst.number() + 1 == block.insts.end { &block.edges[..] } else { &[] };
                self.inst(f, inst, edges)?;
            }
            for (index, (to, _)) in (0..).zip(&block.edges) {
                let heading = format!("on the way to {}", self.file.labels.block(*to));
                self.edits(f, Site::Edge(id, index), Some(&heading))?;
            }
        }
        Ok(())
    }

    /// The name of `block`, with its parameters or arguments.
    fn applied(&self, block: Block, values: &[Value]) -> String {
        let labels = &self.file.labels;
        match values {
            [] => labels.block(block).into_owned(),
            _ => format!(
                "{}({})",
                labels.block(block),
                commas(values.iter().map(|&it| labels.value(it)))
            ),
        }
    }

    fn edits(&self, f: &mut Formatter<'_>, site: Site, when: Option<&str>) -> fmt::Result {
        let comment = when.map(|when| format!("  # {when}")).unwrap_or_default();
        self.placement.iter().flat_map(|it| it.edits(site)).try_for_each(|edit| match edit {
            Edit::Recompute { value, to } => {
                writeln!(f, "  + recompute {} -> {to}{comment}", self.file.labels.value(value))
            }
            _ => writeln!(f, "  + {edit}{comment}"),
        })
    }

    fn inst(&self, f: &mut Formatter<'_>, id: Inst, edges: &[(Block, Vec<Value>)]) -> fmt::Result {
        let (inst, spelling) =
            (&self.file.routine.insts[id.index()], self.file.labels.insts.get(id.index()));
        let locations = self.placement.map(|placement| placement.locations[id.index()].as_deref());
        let (mut defs, mut uses) = (Vec::new(), Vec::new());
        let mut literals = spelling.iter().flat_map(|spelling| &spelling.literals).peekable();
        for (index, &operand) in inst.operands.iter().enumerate() {
            let location = locations.flatten().map(|locations| locations[index]);
            let text = self.operand(operand, &inst.operands, location)?;
            if operand.role().is_def() {
                defs.push(text);
                continue;
            }
            while let Some((_, literal)) = literals.next_if(|it| it.0 <= index - defs.len()) {
                uses.push(literal.to_string());
            }
            uses.push(text);
        }
        uses.extend(literals.map(|(_, literal)| literal.to_string()));

        f.write_str(if locations == Some(None) { "  - " } else { "    " })?;
        if !defs.is_empty() {
            write!(f, "{} = ", commas(defs))?;
        }
        f.write_str(spelling.map_or(if inst.is_copy { "copy" } else { "op" }, |it| &it.opcode))?;
        if !uses.is_empty() {
            write!(f, " {}", commas(uses))?;
        }
        if !inst.clobbers.is_empty() {
            write!(f, " [clobbers {}]", registers(inst.clobbers))?;
        }
        if !edges.is_empty() {
            write!(f, " -> {}", commas(edges.iter().map(|(to, args)| self.applied(*to, args))))?;
        }
        writeln!(f)
    }

    /// One of `all` the operands of an instruction, with its `location` or else its constraint.
    fn operand(
        &self,
        operand: Operand,
        all: &[Operand],
        location: Option<Location>,
    ) -> Result<String, fmt::Error> {
        let mut text =
            operand.value().map(|it| self.file.labels.value(it)).unwrap_or_default().into_owned();
        if let Some(location) = location {
            return Ok(format!("{text}@{location}"));
        }
        match operand.constraint() {
            Constraint::Reg => {}
            Constraint::Any => text += ":any",
            Constraint::Stack => text += ":stack",
            Constraint::Fixed(reg) => write!(text, ":{reg}")?,
            Constraint::Limit(limit) => write!(text, ":<{limit}")?,
            Constraint::Reserved(reg) => write!(text, "@{reg}")?,
            Constraint::Reuse(index) => {
                let defs = all.iter().take(index.into()).filter(|other| other.role().is_def());
                write!(text, ":reuse({})", usize::from(index) - defs.count())?;
            }
        }
        Ok(match operand.role() {
            Role::LateUse => text + ":late",
            Role::EarlyDef => text + ":early",
            Role::Use | Role::Def => text,
        })
    }
}
