//! Writes Vapor and Vapor-M that the course's tools read.

use std::fmt::{self, Display, Formatter};

use foldhash::{HashMap, HashSet};

use super::*;

/// Makes names that are valid in Vapor and in assembly, and that differ from each other.
#[derive(Default)]
pub(crate) struct Names {
    taken: HashSet<String>,
    /// The last suffix that each stem has had.
    suffixes: HashMap<String, u32>,
}

impl Names {
    pub(crate) fn unique(&mut self, wish: &str) -> String {
        const KEYWORDS: [&str; 12] =
            ["t", "call", "const", "func", "goto", "if", "if0", "in", "local", "out", "ret", "var"];
        let stem = wish.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "_");
        let mut name = stem.clone();
        while KEYWORDS.contains(&&*name) || !self.taken.insert(name.clone()) {
            let suffix = self.suffixes.entry(stem.clone()).or_default();
            *suffix += 1;
            name = format!("{stem}.{suffix}");
        }
        name
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut names = Names::default();
        let symbols: Vec<_> = self.symbols.iter().map(|name| names.unique(name)).collect();
        let mut printer =
            Printer { program: self, symbols, variables: Vec::new(), labels: Vec::new() };
        for segment in &self.segments {
            let kind = if segment.is_constant { "const" } else { "var" };
            writeln!(f, "{kind} {}", printer.symbols[segment.symbol.0 as usize])?;
            segment.words.iter().try_for_each(|&word| writeln!(f, "  {}", printer.value(word)))?;
            writeln!(f)?;
        }
        for (index, function) in self.functions.iter().enumerate() {
            f.write_str(if index > 0 { "\n" } else { "" })?;
            printer.name_parts(function, &mut names);
            printer.function(f, function)?;
        }
        Ok(())
    }
}

struct Printer<'a> {
    program: &'a Program,
    symbols: Vec<String>,
    variables: Vec<String>,
    /// For each block its label, if it needs one.
    labels: Vec<Option<String>>,
}

impl Printer<'_> {
    fn name_parts(&mut self, function: &Function, labels: &mut Names) {
        let (mut names, mut is_used) = (Names::default(), vec![false; function.variables.len()]);
        if !self.program.has_registers {
            let read = function.blocks.iter().flat_map(Block::values).filter_map(Value::var);
            let written = function.insts().flat_map(Inst::results).chain(&function.params).copied();
            read.chain(written).for_each(|var| is_used[var.0 as usize] = true);
        }
        let wishes = function.variables.iter().zip(is_used);
        self.variables = wishes
            .map(|(name, is_used)| if is_used { names.unique(name) } else { String::new() })
            .collect();
        let symbol =
            |block: &Block| block.symbol.map(|symbol| self.symbols[symbol.0 as usize].clone());
        self.labels = function.blocks.iter().map(symbol).collect();
        for (id, block) in function.ids().zip(&function.blocks) {
            let is_repeated = matches!(block.exit, Exit::Branch(_, [yes, no]) if yes == no);
            for target in block.exit.targets().filter(|target| target.0 != id.0 + 1 || is_repeated)
            {
                self.labels[target.0 as usize].get_or_insert_with(|| labels.unique("L"));
            }
        }
    }

    fn function(&self, f: &mut Formatter<'_>, function: &Function) -> fmt::Result {
        write!(f, "func {}", self.symbols[function.symbol.0 as usize])?;
        match function.frame {
            [inputs, outputs, locals] if self.program.has_registers => {
                writeln!(f, " [in {inputs}, out {outputs}, local {locals}]")?;
            }
            _ => writeln!(
                f,
                "{}",
                self.list(function.params.iter().map(|&param| Value::Var(param)))
            )?,
        }
        for (id, block) in function.ids().zip(&function.blocks) {
            self.labels[id.0 as usize].iter().try_for_each(|label| writeln!(f, "{label}:"))?;
            block.insts.iter().try_for_each(|inst| writeln!(f, "  {}", self.inst(inst)))?;
            self.exit(f, &block.exit, BlockId(id.0 + 1))?;
        }
        Ok(())
    }

    fn value(&self, value: Value) -> String {
        match value {
            Value::Var(var) if self.program.has_registers => var.register().to_string(),
            Value::Var(var) => self.variables[var.0 as usize].clone(),
            Value::Int(number) => number.to_string(),
            Value::Symbol(symbol) => format!(":{}", self.symbols[symbol.0 as usize]),
        }
    }

    fn list(&self, values: impl Iterator<Item = Value>) -> String {
        format!("({})", values.map(|value| self.value(value)).collect::<Vec<_>>().join(" "))
    }

    fn memory(&self, memory: Memory) -> String {
        match memory {
            Memory::At(base, 0, _) => format!("[{}]", self.value(base)),
            Memory::At(base, offset @ 1.., _) => format!("[{}+{offset}]", self.value(base)),
            Memory::At(base, offset, _) => {
                format!("[{} - {}]", self.value(base), offset.unsigned_abs())
            }
            Memory::Stack(area, index) => format!("{}[{index}]", Area::ALL[area as usize].1),
        }
    }

    fn inst(&self, inst: &Inst) -> String {
        let operands = || self.list(inst.values().copied());
        let right = match inst {
            Inst::Copy(_, value) => self.value(*value),
            Inst::Compute(_, binary, _) => format!("{binary:?}{}", operands()),
            Inst::Load(_, memory) => self.memory(*memory),
            Inst::Store(memory, value) => {
                format!("{} = {}", self.memory(*memory), self.value(*value))
            }
            Inst::Allocate(..) => format!("HeapAllocZ{}", operands()),
            Inst::Print(_) => format!("PrintIntS{}", operands()),
            Inst::Call(_, target, _) if self.program.has_registers => {
                format!("call {}", self.value(*target))
            }
            Inst::Call(_, target, arguments) => {
                format!("call {}{}", self.value(*target), self.list(arguments.iter().copied()))
            }
        };
        inst.results().fold(right, |right, &to| format!("{} = {right}", self.value(Value::Var(to))))
    }

    fn exit(&self, f: &mut Formatter<'_>, exit: &Exit, next: BlockId) -> fmt::Result {
        let label = |block: BlockId| self.labels[block.0 as usize].as_deref().unwrap_or_default();
        match *exit {
            Exit::Goto(to) if to == next => Ok(()),
            Exit::Goto(to) => writeln!(f, "  goto :{}", label(to)),
            Exit::Branch(test, [yes, no]) if yes == next => {
                writeln!(f, "  if0 {} goto :{}", self.value(test), label(no))
            }
            Exit::Branch(test, [yes, no]) => {
                writeln!(f, "  if {} goto :{}", self.value(test), label(yes))?;
                self.exit(f, &Exit::Goto(no), next)
            }
            Exit::Computed(target, _) => writeln!(f, "  goto {}", self.value(target)),
            Exit::Return(None) => writeln!(f, "  ret"),
            Exit::Return(Some(value)) => writeln!(f, "  ret {}", self.value(value)),
            Exit::Error(ref text) => {
                writeln!(f, "  Error(\"{}\")", text.replace('\\', r"\\").replace('"', "\\\""))
            }
        }
    }
}
