//! Parses Vapor and Vapor-M, and checks their static rules.

use foldhash::HashMap;
use indexmap::IndexMap;
use logos::Logos;
use regtint_machine::Register;

use super::*;
use crate::tokens::{Parsed, Tokens, Word};
use crate::{Error, ErrorKind};

#[derive(Clone, Copy, PartialEq, Logos)]
#[logos(skip r"[ \t\x0c\x1a\u{a0}]+")]
#[logos(skip(r"//[^\r\n]*", allow_greedy = true))]
#[logos(skip r"/\*[^*]*\*+([^*/][^*]*\*+)*/")]
enum Kind {
    #[regex("[A-Za-z_][A-Za-z0-9_.]*")]
    Name,
    #[regex("[A-Za-z_][A-Za-z0-9_.]*:")]
    Label,
    #[regex(":[A-Za-z_][A-Za-z0-9_.]*")]
    Reference,
    #[regex(r"\$[A-Za-z0-9_.]+")]
    Register,
    #[regex("-?[0-9]+")]
    Number,
    #[regex(r#""([ !#-\[\]-~]|\\["\\])*""#)]
    Text,
    #[regex(r"[\r\n]")]
    Newline,
    #[regex(r"[-+=,()\[\]]")]
    Sign,
}

/// The most words in a stack array.
const MAX_AREA: u32 = 1 << 20;

/// Reads Vapor, or Vapor-M if it `has_registers`.
pub(crate) fn parse(text: &str, has_registers: bool) -> Parsed<Program> {
    let (tokens, program) = (Tokens::new(text)?, Program { has_registers, ..Program::default() });
    let (function, symbols, variables, blocks) = (
        Function::new(Program::MAIN),
        IndexMap::default(),
        HashMap::default(),
        IndexMap::default(),
    );
    let mut parser = Parser {
        tokens,
        program,
        symbols,
        function,
        variables,
        blocks,
        order: Vec::new(),
        open: None,
    };
    parser.symbols.insert("Main", Mentions::default());
    while parser.next_line() {
        match parser.tokens.peek() {
            "func" => parser.function()?,
            "const" | "var" => parser.segment()?,
            _ => return Err(parser.tokens.expected("`func`, `const` or `var`")),
        }
    }
    parser.finish()
}

/// What has been seen of a symbol.
#[derive(Default)]
struct Mentions<'a> {
    is_defined: bool,
    as_value: Option<Word<'a>>,
}

struct Parser<'a> {
    tokens: Tokens<'a, Kind>,
    program: Program,
    symbols: IndexMap<&'a str, Mentions<'a>, foldhash::fast::RandomState>,
    function: Function,
    variables: HashMap<&'a str, Var>,
    /// The labels that the function has mentioned, with the first mention of each.
    blocks: IndexMap<&'a str, (BlockId, Word<'a>), foldhash::fast::RandomState>,
    order: Vec<BlockId>,
    /// The block that has no exit yet.
    open: Option<BlockId>,
}

fn refuse<T>(word: Word<'_>, message: &str) -> Parsed<T> {
    Err(word.error(ErrorKind::Syntax, message))
}

impl<'a> Parser<'a> {
    /// Skips empty lines, and tells whether there is another.
    fn next_line(&mut self) -> bool {
        while self.tokens.kind_ahead(0) == Some(Kind::Newline) {
            self.tokens.take();
        }
        self.tokens.kind_ahead(0).is_some()
    }

    fn at_line_end(&self) -> bool {
        matches!(self.tokens.kind_ahead(0), None | Some(Kind::Newline))
    }

    fn end_line(&self) -> Parsed<()> {
        self.at_line_end().ok_or_else(|| self.tokens.expected("the end of the line"))
    }

    /// Whether a line follows that belongs to the same function or segment.
    fn continues(&mut self) -> bool {
        self.next_line()
            && !(["func", "const", "var"].contains(&self.tokens.peek())
                && self.tokens.ahead(1).text != "=")
    }

    fn symbol(&mut self, word: Word<'a>) -> (Symbol, &mut Mentions<'a>) {
        let entry = self.symbols.entry(word.text.trim_matches(':'));
        (Symbol(entry.index() as u32), entry.or_default())
    }

    fn define(&mut self, word: Word<'a>) -> Parsed<Symbol> {
        let (symbol, mentions) = self.symbol(word);
        if std::mem::replace(&mut mentions.is_defined, true) {
            refuse(word, "this label is defined twice")
        } else {
            Ok(symbol)
        }
    }

    fn segment(&mut self) -> Parsed<()> {
        let is_constant = self.tokens.take().text == "const";
        let name = self.tokens.take_kind(Kind::Name, "a name")?;
        let (symbol, mut words) = (self.define(name)?, Vec::new());
        while self.continues() {
            match self.tokens.kind_ahead(0) {
                Some(Kind::Number | Kind::Reference) => words.push(self.value()?),
                _ => return Err(self.tokens.expected("a number or a label")),
            }
        }
        self.program.segments.push(Segment { symbol, is_constant, words });
        Ok(())
    }

    fn function(&mut self) -> Parsed<()> {
        self.tokens.take();
        let name = self.tokens.take_kind(Kind::Name, "a name")?;
        (self.function, self.variables, self.blocks) =
            (Function::new(self.define(name)?), HashMap::default(), IndexMap::default());
        self.head(name)?;
        while self.continues() {
            self.line()?;
        }
        if self.open.is_some() || self.order.is_empty() {
            return refuse(name, "this function must end in `ret`, `goto` or `Error`");
        } else if let Some(&(_, word)) =
            self.blocks.values().find(|(block, _)| self.function[*block].symbol.is_none())
        {
            return refuse(word, "this is no label of this function");
        }
        self.function.reorder(&std::mem::take(&mut self.order));
        self.program
            .functions
            .push(std::mem::replace(&mut self.function, Function::new(Program::MAIN)));
        Ok(())
    }

    fn head(&mut self, name: Word<'a>) -> Parsed<()> {
        if self.tokens.accept("(") {
            while !self.tokens.accept(")") {
                let (word, param) = (self.tokens.ahead(0), self.variable()?);
                if param.0 as usize != self.function.params.len()
                    || name.text == "Main"
                    || self.program.has_registers
                {
                    return refuse(
                        word,
                        "this parameter is repeated, or belongs to a function that has none",
                    );
                }
                self.function.params.push(param);
            }
        }
        if self.program.has_registers && self.tokens.peek() == "[" {
            for (index, start) in ["[ in", ", out", ", local"].into_iter().enumerate() {
                self.tokens.expect(start)?;
                self.function.frame[index] = self.index(MAX_AREA + 1)?;
            }
            self.tokens.expect("]")?;
        }
        self.end_line()
    }

    fn block_named(&mut self, word: Word<'a>) -> BlockId {
        let new = || (self.function.add_block(Exit::Return(None)), word);
        self.blocks.entry(word.text.trim_matches(':')).or_insert_with(new).0
    }

    fn begin(&mut self, block: BlockId) -> BlockId {
        if let Some(previous) = self.open.replace(block) {
            self.function[previous].exit = Exit::Goto(block);
        }
        self.order.push(block);
        block
    }

    fn line(&mut self) -> Parsed<()> {
        if self.tokens.kind_ahead(0) == Some(Kind::Label) {
            let word = self.tokens.take();
            let (symbol, block) = (self.define(word)?, self.block_named(word));
            self.function[block].symbol = Some(symbol);
            self.begin(block);
            return Ok(());
        }
        let block = self.open.unwrap_or_else(|| {
            let block = self.function.add_block(Exit::Return(None));
            self.begin(block)
        });
        if ["if", "if0", "goto", "ret", "Error"].contains(&self.tokens.peek())
            && self.tokens.ahead(1).text != "="
        {
            self.open = None;
            self.function[block].exit = self.exit()?;
        } else {
            let inst = self.inst()?;
            self.function[block].insts.extend(inst);
        }
        self.end_line()
    }

    fn exit(&mut self) -> Parsed<Exit> {
        Ok(match self.tokens.take().text {
            "ret" if self.at_line_end() || self.program.has_registers => Exit::Return(None),
            "ret" => Exit::Return(Some(self.value()?)),
            "goto" if self.tokens.kind_ahead(0) == Some(Kind::Reference) => {
                Exit::Goto(self.target()?)
            }
            "goto" => Exit::Computed(Value::Var(self.variable()?), Vec::new()),
            "Error" => {
                self.tokens.expect("(")?;
                let quoted = self.tokens.take_kind(Kind::Text, "text in quotes")?.text;
                let parts: Vec<_> = quoted[1..quoted.len() - 1]
                    .split(r"\\")
                    .map(|it| it.replace('\\', ""))
                    .collect();
                self.tokens.expect(")").map(|()| Exit::Error(parts.join(r"\")))?
            }
            keyword => {
                let test = self.value()?;
                self.tokens.expect("goto")?;
                let (target, next) = (self.target()?, self.function.add_block(Exit::Return(None)));
                self.begin(next);
                Exit::Branch(test, if keyword == "if" { [target, next] } else { [next, target] })
            }
        })
    }

    fn target(&mut self) -> Parsed<BlockId> {
        self.tokens.take_kind(Kind::Reference, "a label").map(|word| self.block_named(word))
    }

    /// An instruction, unless it is a built-in that has no effect without a destination.
    fn inst(&mut self) -> Parsed<Option<Inst>> {
        if self.at_memory() {
            let memory = self.memory()?;
            self.tokens.expect("=")?;
            return Ok(Some(Inst::Store(memory, self.value()?)));
        }
        let to = (self.tokens.ahead(1).text == "=")
            .then(|| self.variable().inspect(|_| _ = self.tokens.take()))
            .transpose()?;
        let (word, after) = (self.tokens.ahead(0), self.tokens.kind_ahead(1));
        if word.text == "call" && !matches!(after, None | Some(Kind::Newline)) {
            self.tokens.take();
            let target = self.address()?;
            let arguments = if self.at_line_end() { Vec::new() } else { self.arguments()? };
            if self.program.has_registers && (to.is_some() || !arguments.is_empty()) {
                return refuse(word, "in Vapor-M a call has no arguments and no destination");
            }
            return Ok(Some(Inst::Call(to, target, arguments)));
        }
        match to {
            _ if self.tokens.ahead(1).text == "(" => self.built_in(to),
            Some(to) if self.at_memory() => Ok(Some(Inst::Load(to, self.memory()?))),
            Some(to) => Ok(Some(Inst::Copy(to, self.value()?))),
            None => Err(self.tokens.expected("an instruction")),
        }
    }

    fn built_in(&mut self, to: Option<Var>) -> Parsed<Option<Inst>> {
        let word = self.tokens.take();
        let binary = Binary::ALL.iter().find(|it| it.1 == word.text).map(|it| it.0);
        match (word.text, binary, &self.arguments()?[..]) {
            (_, Some(binary), &[a, b]) => Ok(to.map(|to| Inst::Compute(to, binary, [a, b]))),
            ("HeapAllocZ", _, &[size]) => Ok(to.map(|to| Inst::Allocate(to, size))),
            ("PrintIntS", _, &[value]) if to.is_none() => Ok(Some(Inst::Print(value))),
            _ => refuse(word, "there is no such built-in, or it has other operands"),
        }
    }

    fn arguments(&mut self) -> Parsed<Vec<Value>> {
        self.tokens.expect("(")?;
        std::iter::from_fn(|| (!self.tokens.accept(")")).then(|| self.value())).collect()
    }

    fn at_memory(&self) -> bool {
        self.tokens.peek() == "["
            || (self.program.has_registers && self.tokens.ahead(1).text == "[")
    }

    fn memory(&mut self) -> Parsed<Memory> {
        let memory = if let Some(&(area, _)) = Area::ALL.iter().find(|it| self.tokens.accept(it.1))
        {
            self.tokens.expect("[")?;
            Memory::Stack(area, self.index(self.function.frame[area as usize])?)
        } else {
            self.tokens.expect("[")?;
            let base = self.address()?;
            let sign = if self.tokens.accept("-") { -1 } else { 1 };
            let has_offset =
                self.tokens.accept("+") || sign < 0 || self.tokens.peek().starts_with('-');
            Memory::At(
                base,
                if has_offset { self.number()?.wrapping_mul(sign) } else { 0 },
                Region::Unknown,
            )
        };
        self.tokens.expect("]").map(|()| memory)
    }

    fn index(&mut self, bound: u32) -> Parsed<u32> {
        let word = self.tokens.take_kind(Kind::Number, "a number")?;
        let index = word.text.parse().ok().filter(|&index| index < bound);
        index.map_or_else(|| refuse(word, &format!("this must be below {bound}")), Ok)
    }

    fn number(&mut self) -> Parsed<i32> {
        let word = self.tokens.take_kind(Kind::Number, "a number")?;
        word.text.parse().or_else(|_| refuse(word, "this does not fit in 32 bits"))
    }

    fn value(&mut self) -> Parsed<Value> {
        if self.tokens.kind_ahead(0) == Some(Kind::Number) {
            self.number().map(Value::Int)
        } else {
            self.address()
        }
    }

    fn address(&mut self) -> Parsed<Value> {
        if self.tokens.kind_ahead(0) != Some(Kind::Reference) {
            return self.variable().map(Value::Var);
        }
        let word = self.tokens.take();
        let (symbol, mentions) = self.symbol(word);
        mentions.as_value.get_or_insert(word);
        Ok(Value::Symbol(symbol))
    }

    fn variable(&mut self) -> Parsed<Var> {
        if self.program.has_registers {
            let word = self.tokens.take_kind(Kind::Register, "a register")?;
            let register =
                Register::named(word.text).filter(|&it| (CALLER_SAVED | CALLEE_SAVED).contains(it));
            return register
                .map_or_else(|| refuse(word, "Vapor-M has no such register"), |it| Ok(it.into()));
        }
        let name = self.tokens.take_kind(Kind::Name, "a variable")?.text;
        Ok(*self.variables.entry(name).or_insert_with(|| self.function.variable(name)))
    }

    /// Checks the symbols, and leaves only those blocks named whose address is taken.
    fn finish(mut self) -> Parsed<Program> {
        if !self.program.functions.iter().any(|function| function.symbol == Program::MAIN) {
            return Err(Error {
                kind: ErrorKind::Syntax,
                span: None,
                message: "there is no function `Main`".into(),
            });
        } else if let Some(word) =
            self.symbols.values().find_map(|it| it.as_value.filter(|_| !it.is_defined))
        {
            return refuse(word, "this label is not defined");
        }
        for function in &mut self.program.functions {
            for block in &mut function.blocks {
                block.symbol = block
                    .symbol
                    .filter(|symbol| self.symbols[symbol.0 as usize].as_value.is_some());
            }
            function.gather_computed_gotos(self.program.has_registers);
        }
        Ok(Program {
            symbols: self.symbols.into_keys().map(String::from).collect(),
            ..self.program
        })
    }
}

impl Function {
    /// Gives each computed `goto` its targets. In Vapor they are also made to share one, whose
    /// targets have no other predecessor. Then no move need go on an edge that cannot be split.
    fn gather_computed_gotos(&mut self, has_registers: bool) {
        let mut targets: Vec<_> = self.ids().filter(|&id| self[id].symbol.is_some()).collect();
        let sources: Vec<_> =
            self.ids().filter(|&id| matches!(self[id].exit, Exit::Computed(..))).collect();
        if targets.is_empty() {
            return;
        }
        let shared = (!has_registers).then(|| {
            for target in &mut targets {
                let landing = self.add_block(Exit::Goto(*target));
                self[landing].symbol = self[std::mem::replace(target, landing)].symbol.take();
            }
            let address = self.variable("target");
            (address, self.add_block(Exit::Computed(Value::Var(address), targets.clone())))
        });
        for source in sources {
            let Block { insts, exit, .. } = &mut self[source];
            let Exit::Computed(value, own) = exit else { continue };
            match shared {
                Some((address, block)) => {
                    insts.push(Inst::Copy(address, *value));
                    *exit = Exit::Goto(block);
                }
                None => own.clone_from(&targets),
            }
        }
    }
}
