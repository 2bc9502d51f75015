//! Writes a function: with its constraints, or with its locations and edits.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter, Write};

use regtint::function::{
    Assignment, Block, Class, Constraint, Cost, Edit, Form, Inst, Location, Operand, Reg, RegSet,
    Role, Site, Value,
};

use super::parse::FORMS;
use super::{FunctionFile, Placement};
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

/// A line of a listing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Row {
    Label(Block),
    Edit(Site, Edit),
    Inst(Block, Inst),
}

impl FunctionFile {
    /// The lines of its blocks, with the edits of any `placement`.
    pub fn rows(&self, placement: Option<&Placement>) -> Vec<Row> {
        let edits = |site| {
            placement
                .into_iter()
                .flat_map(move |it| it.edits(site))
                .map(move |edit| Row::Edit(site, edit))
        };
        let mut rows: Vec<_> = edits(Site::Entry).collect();
        for (id, block) in (0..).map(Block::new).zip(&self.routine.blocks) {
            rows.push(Row::Label(id));
            for inst in block.insts.clone().map(Inst::new) {
                rows.extend(edits(Site::Before(inst)).chain([Row::Inst(id, inst)]));
            }
            rows.extend(
                (0..block.edges.len() as u32).flat_map(|index| edits(Site::Edge(id, index))),
            );
        }
        rows
    }
}

impl Listing<'_> {
    /// The text of `row`. If that is an edit, it says what is `moved`.
    pub fn line(&self, row: Row, moved: Option<Value>) -> String {
        let printer = Printer { file: self.file, placement: Some(self.placement) };
        fmt::from_fn(|f| printer.row(f, row, moved)).to_string()
    }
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
        self.file
            .rows(self.placement)
            .into_iter()
            .try_for_each(|row| self.row(f, row, None).and_then(|()| writeln!(f)))
    }

    fn row(&self, f: &mut Formatter<'_>, row: Row, moved: Option<Value>) -> fmt::Result {
        let blocks = &self.file.routine.blocks;
        match row {
            Row::Label(id) => {
                let block = &blocks[id.index()];
                let weight = block.weight.map_or_default(|weight| format!(" weight {weight}"));
                let is_lost = |it: &Placement| {
                    block.insts.clone().map(Inst::new).all(|inst| it.vanished(inst))
                };
                let is_lost = self.placement.is_some_and(is_lost)
                    && !self.file.routine.insts[block.insts.end as usize - 1].is_copy;
                write!(
                    f,
                    "{}{weight}:{}",
                    self.applied(id, &block.params),
                    if is_lost { "  # unreachable" } else { "" }
                )
            }
            Row::Edit(site, edit) => self.edit(f, site, edit, moved),
            Row::Inst(block, inst) => {
                let block = &blocks[block.index()];
                self.inst(
                    f,
                    inst,
                    if inst.number() + 1 == block.insts.end { &block.edges } else { &[] },
                )
            }
        }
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

    fn edit(
        &self,
        f: &mut Formatter<'_>,
        site: Site,
        edit: Edit,
        moved: Option<Value>,
    ) -> fmt::Result {
        let FunctionFile { routine, labels, .. } = self.file;
        let (verb, value) = match edit {
            Edit::Move { .. } => ("move", moved),
            Edit::Store { .. } => ("store", moved),
            Edit::Load { .. } | Edit::LoadHome { .. } => ("load", moved),
            Edit::Recompute { value, .. } => ("recompute", Some(value)),
        };
        let (value, source) = (
            value.map(|it| labels.value(it).into_owned()),
            edit.source().map(|it| labels.location(it)),
        );
        let what = value.into_iter().chain(source).collect::<Vec<_>>().join("@");
        write!(f, "  + {verb} {what} -> {}", labels.location(edit.target()))?;
        match site {
            Site::Before(_) => Ok(()),
            Site::Entry => f.write_str("  # on entering"),
            Site::Edge(from, index) => write!(
                f,
                "  # on the way to {}",
                labels.block(routine.blocks[from.index()].edges[index as usize].0)
            ),
        }
    }

    fn inst(&self, f: &mut Formatter<'_>, id: Inst, edges: &[(Block, Vec<Value>)]) -> fmt::Result {
        let inst = &self.file.routine.insts[id.index()];
        let (opcode, literals) = self.file.labels.spelling(id, inst.is_copy);
        let locations = self.placement.map(|placement| placement.locations[id.index()].as_deref());
        let (mut defs, mut uses) = (Vec::new(), Vec::new());
        let mut literals = literals.iter().peekable();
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
        f.write_str(opcode)?;
        if !uses.is_empty() {
            write!(f, " {}", commas(uses))?;
        }
        // Registers with names of their own form no ranges, and would fill the line.
        if !inst.clobbers.is_empty() && self.file.labels.registers.is_empty() {
            write!(f, " [clobbers {}]", registers(inst.clobbers))?;
        }
        if !edges.is_empty() {
            write!(f, " -> {}", commas(edges.iter().map(|(to, args)| self.applied(*to, args))))?;
        }
        Ok(())
    }

    /// One of `all` the operands of an instruction, with its `location` or else its constraint.
    fn operand(
        &self,
        operand: Operand,
        all: &[Operand],
        location: Option<Location>,
    ) -> Result<String, fmt::Error> {
        let mut text = operand.value().map_or_default(|it| self.file.labels.value(it)).into_owned();
        if let Some(location) = location {
            return Ok(format!("{text}@{}", self.file.labels.location(location)));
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
