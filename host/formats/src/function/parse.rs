//! Reads a function file, line by line.

use std::collections::HashMap;

use indexmap::IndexMap;
use regtint::function::{Block, Class, Constraint, Form, Home, Machine, Operand, Role, Value};

use super::labels::Spelling;
use super::tokens::{Parsed, Tokens, register};
use super::{BasicBlock, FunctionFile, Instruction};
use crate::text::excerpt;
use crate::{Diagnostic, Source};

pub(super) const FORMS: [(&str, Form); 3] =
    [("ssa", Form::Ssa), ("mutable", Form::Mutable), ("lenient", Form::Lenient)];

const DIRECTIVES: [&str; 9] = [
    "registers",
    "callee-saved",
    "slot-size",
    "form",
    "entry",
    "float",
    "vector",
    "recomputable",
    "home",
];

/// Whether `source` is named like a function file, or offers registers as only that does.
pub fn recognizes(source: &Source) -> bool {
    let offers = |line| {
        let mut tokens = Tokens::new(source, line);
        tokens.accept("registers") && tokens.registers().is_ok()
    };
    source.has_extension(&["fn"]) || source.lines().take(100).any(offers)
}

/// Reads a function and its machine. Whether the function is valid is for core to say.
pub fn read(source: &Source) -> Result<FunctionFile, Diagnostic> {
    let mut parser = Parser {
        source,
        file: FunctionFile::default(),
        values: IndexMap::default(),
        blocks: HashMap::new(),
        targets: Vec::new(),
        entry: None,
    };
    let lines = source.text().split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    for (number, line) in (1..).zip(lines) {
        let mut tokens = Tokens::new(source, line);
        if !tokens.rest().is_empty() {
            parser.line(&mut tokens, number)?;
            tokens.finish()?;
        }
    }
    parser.finish()
}

struct Parser<'a> {
    source: &'a Source,
    file: FunctionFile,
    values: IndexMap<&'a str, Class, foldhash::fast::RandomState>,
    blocks: HashMap<&'a str, Block>,
    /// The name of the target of each edge so far.
    targets: Vec<&'a str>,
    entry: Option<&'a str>,
}

impl<'a> Parser<'a> {
    fn line(&mut self, tokens: &mut Tokens<'a>, line: usize) -> Parsed<()> {
        if tokens.rest().ends_with(':') {
            self.label(tokens, line)
        } else if !self.file.routine.blocks.is_empty() {
            self.instruction(tokens, line)
        } else {
            let expected = "a setting such as `registers r0-r7`, or a label such as `start:`";
            let directive =
                tokens.read(expected, |word| DIRECTIVES.contains(&word).then_some(word))?;
            self.directive(directive, tokens)
        }
    }

    fn directive(&mut self, directive: &str, tokens: &mut Tokens<'a>) -> Parsed<()> {
        let FunctionFile { target, routine, .. } = &mut self.file;
        let class = |word: &str| Class::ALL.into_iter().find(|class| class.to_string() == word);
        match directive {
            "registers" => target.order.push(tokens.registers()?),
            "callee-saved" => target.callee_saved = target.callee_saved | tokens.registers()?,
            "slot-size" => {
                let class = tokens.read("`int`, `float` or `vector`", class)?;
                let is_size =
                    |size: &u32| size.is_power_of_two() && *size <= Machine::MAX_SLOT_SIZE;
                let size =
                    tokens.read("a power of two up to 256", |it| it.parse().ok().filter(is_size));
                target.slot_sizes[class.index()] = size?;
            }
            "form" => {
                let form = |word| FORMS.into_iter().find(|&(name, _)| name == word);
                routine.form = tokens.read("`ssa`, `mutable` or `lenient`", form)?.1;
            }
            "entry" => self.entry = Some(tokens.name()?),
            "recomputable" => {
                let values = tokens.list(|tokens| self.value(tokens))?;
                self.file.routine.recomputable.extend(values);
            }
            "home" => {
                let home = (self.value(tokens)?, Home::new(tokens.number()?));
                self.file.routine.homes.push(home);
            }
            _ => _ = tokens.list(|tokens| self.declare(tokens.name()?, class(directive)))?,
        }
        Ok(())
    }

    /// The value called `name`. It is an integer unless it is first mentioned with another `class`.
    fn declare(&mut self, name: &'a str, class: Option<Class>) -> Parsed<Value> {
        let entry = self.values.entry(name);
        let (number, known) = (entry.index() as u32, *entry.or_insert(class.unwrap_or(Class::Int)));
        if class.is_some_and(|class| class != known) {
            let error = self.source.error_on(name, format!("{} is {known} already", excerpt(name)));
            return Err(error.hint("give a value one class, before any other mention"));
        }
        Ok(Value::new(known, number))
    }

    fn value(&mut self, tokens: &mut Tokens<'a>) -> Parsed<Value> {
        self.declare(tokens.name()?, None)
    }

    /// The values in parentheses, if there are any.
    fn tuple(&mut self, tokens: &mut Tokens<'a>) -> Parsed<Vec<Value>> {
        if !tokens.accept("(") || tokens.accept(")") {
            return Ok(Vec::new());
        }
        let values = tokens.list(|tokens| self.value(tokens))?;
        tokens.expect(")").map(|()| values)
    }

    fn label(&mut self, tokens: &mut Tokens<'a>, line: usize) -> Parsed<()> {
        let (name, params) = (tokens.name()?, self.tuple(tokens)?);
        let weight = tokens.accept("weight").then(|| tokens.number()).transpose()?;
        let FunctionFile { routine, labels, .. } = &mut self.file;
        if self.blocks.insert(name, Block::new(routine.blocks.len() as u32)).is_some() {
            return Err(self.source.error_on(name, format!("{} labels two blocks", excerpt(name))));
        }
        let start = routine.insts.len() as u32;
        routine.blocks.push(BasicBlock { params, insts: start..start, edges: Vec::new(), weight });
        labels.blocks.push((name.into(), line));
        tokens.expect(":")
    }

    fn instruction(&mut self, tokens: &mut Tokens<'a>, line: usize) -> Parsed<()> {
        let (start, mut inst, mut literals) = (tokens.rest(), Instruction::default(), Vec::new());
        if start.contains('=') {
            let count = start.split('=').next().map_or(0, |defs| defs.split(',').count());
            inst.operands = tokens.list(|tokens| self.operand(tokens, Some(count)))?;
            tokens.expect("=")?;
        }
        let (defs, opcode) = (inst.operands.len(), tokens.name()?);
        if !["", "->", "["].contains(&tokens.peek()) {
            tokens.list(|tokens| {
                if tokens.at_literal() {
                    literals.push((inst.operands.len() - defs, tokens.take().into()));
                } else {
                    inst.operands.push(self.operand(tokens, None)?);
                }
                Ok(())
            })?;
        }
        self.check_reuses(start, &inst.operands, defs)?;
        if tokens.accept("[") {
            inst.clobbers = tokens.expect("clobbers").and_then(|()| tokens.registers())?;
            tokens.expect("]")?;
        }
        let edges = tokens.accept("->").then(|| tokens.list(|it| self.edge(it))).transpose()?;
        let FunctionFile { routine, labels, .. } = &mut self.file;
        let Some(block) = routine.blocks.last_mut().filter(|block| block.edges.is_empty()) else {
            let error = self.source.error_in(start, "this follows the branch that ends its block");
            return Err(error.hint("begin a new block with a label"));
        };
        (block.edges, block.insts.end) = (edges.unwrap_or_default(), block.insts.end + 1);
        routine.insts.push(Instruction { is_copy: opcode == "copy", ..inst });
        labels.insts.push(Spelling { opcode: opcode.into(), literals, line: Some(line) });
        Ok(())
    }

    /// Refuses the instruction at `start` if one of its `defs` reuses a use that it lacks.
    fn check_reuses(&self, start: &str, operands: &[Operand], defs: usize) -> Parsed<()> {
        let missing = operands.iter().find_map(|operand| match operand.constraint() {
            Constraint::Reuse(index) if usize::from(index) >= operands.len() => Some(index),
            _ => None,
        });
        let Some(number) = missing.map(|index| usize::from(index) - defs) else { return Ok(()) };
        let error = self.source.error_in(start, format!("there is no use for `reuse({number})`"));
        Err(error.hint("uses count from 0, and numbers among them are not counted"))
    }

    /// A use, or one of so many `defs`.
    fn operand(&mut self, tokens: &mut Tokens<'a>, defs: Option<usize>) -> Parsed<Operand> {
        if defs.is_none() && tokens.accept("@") {
            return tokens.read("a register", register).map(Operand::reserved);
        }
        let (role, timing) =
            if defs.is_some() { (Role::Def, "early") } else { (Role::Use, "late") };
        let mut operand = Operand::new(self.value(tokens)?, role, Constraint::Reg);
        while tokens.accept(":") {
            operand = match operand.constraint() {
                _ if tokens.accept(timing) => operand.throughout(),
                Constraint::Reg => operand.with(constraint(tokens, defs)?),
                _ => return Err(tokens.expected(&format!("`{timing}`, since it has a constraint"))),
            };
        }
        Ok(operand)
    }

    /// An edge whose target is filled in at the end.
    fn edge(&mut self, tokens: &mut Tokens<'a>) -> Parsed<(Block, Vec<Value>)> {
        self.targets.push(tokens.name()?);
        Ok((Block::new(0), self.tuple(tokens)?))
    }

    fn finish(mut self) -> Parsed<FunctionFile> {
        let FunctionFile { target, routine, labels } = &mut self.file;
        if routine.blocks.is_empty() {
            return Err(self.source.error("there is no block").hint("begin one with `start:`"));
        } else if target.order.is_empty() {
            let error = self.source.error("the machine has no registers");
            return Err(error.hint("begin the file with a line such as `registers r0-r7`"));
        }
        let find = |name| {
            let unknown =
                || self.source.error_on(name, format!("no block is labelled {}", excerpt(name)));
            self.blocks.get(name).copied().ok_or_else(unknown)
        };
        let edges = routine.blocks.iter_mut().flat_map(|block| &mut block.edges);
        for ((to, _), name) in edges.zip(self.targets) {
            *to = find(name)?;
        }
        routine.entry = self.entry.map(find).transpose()?.map_or(0, Block::number);
        routine.value_count = self.values.len() as u32;
        labels.values = self.values.into_keys().map(Box::from).collect();
        labels.file = self.source.name().to_owned();
        labels.function = std::path::Path::new(&labels.file)
            .file_stem()
            .unwrap_or_default()
            .display()
            .to_string();
        Ok(self.file)
    }
}

/// The constraint of a use, or of one of so many `defs`.
fn constraint(tokens: &mut Tokens<'_>, defs: Option<usize>) -> Parsed<Constraint> {
    if tokens.accept("<") {
        return tokens.number().map(Constraint::Limit);
    } else if let Some(defs) = defs.filter(|_| tokens.accept("reuse")) {
        let index = |word: &str| u8::try_from(defs + usize::from(word.parse::<u8>().ok()?)).ok();
        tokens.expect("(")?;
        let index = tokens.read("the number of a use among the first 256 operands", index)?;
        return tokens.expect(")").map(|()| Constraint::Reuse(index));
    }
    let own = if defs.is_some() { "`reuse(N)` or `early`" } else { "or `late`" };
    tokens.read(&format!("a register, `any`, `stack`, `<N`, {own}"), |word| match word {
        "any" => Some(Constraint::Any),
        "stack" => Some(Constraint::Stack),
        _ => register(word).map(Constraint::Fixed),
    })
}
