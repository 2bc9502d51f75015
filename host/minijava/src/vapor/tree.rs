//! The syntax tree.

use std::ops::{Index, IndexMut};

/// A variable of a function, or a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Var(pub(crate) u32);

/// The name of a function, a segment, or a block whose address is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Symbol(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BlockId(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    Var(Var),
    Int(i32),
    Symbol(Symbol),
}

impl Value {
    pub(crate) fn var(self) -> Option<Var> {
        if let Self::Var(var) = self { Some(var) } else { None }
    }
}

/// A built-in with two operands. It prints as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Binary {
    Add,
    Sub,
    MulS,
    Eq,
    Lt,
    LtS,
}

impl Binary {
    pub(crate) const ALL: [(Self, &str); 6] = [
        (Self::Add, "Add"),
        (Self::Sub, "Sub"),
        (Self::MulS, "MulS"),
        (Self::Eq, "Eq"),
        (Self::Lt, "Lt"),
        (Self::LtS, "LtS"),
    ];

    /// The operation of MIPS that does it. `Eq` has none.
    pub(crate) fn alu(self) -> Option<regtint_machine::Alu> {
        use regtint_machine::Alu::*;
        [Some(Add), Some(Sub), Some(Mul), None, Some(LessUnsigned), Some(Less)][self as usize]
    }

    pub(crate) fn apply(self, a: i32, b: i32) -> i32 {
        self.alu().map_or((a == b).into(), |alu| alu.apply(a, b))
    }
}

/// What the translation from MiniJava knows of a word. Words of different regions never coincide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Region {
    /// Every word of a program that was read as Vapor.
    Unknown,
    Field,
    Element,
    /// A length, a pointer to a method table, or an entry of one. It is written once, first of all.
    Header,
}

/// The stack arrays of Vapor-M.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Area {
    In,
    Out,
    Local,
}

impl Area {
    pub(crate) const ALL: [(Self, &str); 3] =
        [(Self::In, "in"), (Self::Out, "out"), (Self::Local, "local")];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Memory {
    /// An address and an offset in bytes.
    At(Value, i32, Region),
    Stack(Area, u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Inst {
    Copy(Var, Value),
    Compute(Var, Binary, [Value; 2]),
    Load(Var, Memory),
    Store(Memory, Value),
    Allocate(Var, Value),
    Print(Value),
    Call(Option<Var>, Value, Vec<Value>),
}

/// Defines an accessor twice: for shared and for mutable references.
macro_rules! both {
    ($(#[$doc:meta])* fn $name:ident / $name_mut:ident($this:ident) -> $item:ty $body:block) => {
        $(#[$doc])*
        pub(crate) fn $name(&$this) -> impl Iterator<Item = &$item> $body

        pub(crate) fn $name_mut(&mut $this) -> impl Iterator<Item = &mut $item> $body
    };
}

impl Inst {
    both! {
        /// What it reads.
        fn values / values_mut(self) -> Value {
            let (few, many) = match self {
                Self::Compute(_, _, [a, b]) | Self::Store(Memory::At(a, ..), b) => ([Some(a), Some(b)], None),
                Self::Copy(_, a) | Self::Load(_, Memory::At(a, ..)) | Self::Store(_, a) | Self::Allocate(_, a) | Self::Print(a) => ([Some(a), None], None),
                Self::Call(_, target, arguments) => ([Some(target), None], Some(arguments)),
                Self::Load(..) => ([None, None], None),
            };
            few.into_iter().flatten().chain(many.into_iter().flatten())
        }
    }

    both! {
        /// What it assigns, which is one variable at most.
        fn results / results_mut(self) -> Var {
            match self {
                Self::Copy(to, _) | Self::Compute(to, ..) | Self::Load(to, _) | Self::Allocate(to, _) | Self::Call(Some(to), ..) => Some(to),
                _ => None,
            }
            .into_iter()
        }
    }

    /// Whether it does nothing but make its result.
    pub(crate) fn is_pure(&self) -> bool {
        matches!(self, Self::Copy(..) | Self::Compute(..) | Self::Load(..))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Goto(BlockId),
    /// To the first block unless the value is 0, and else to the second.
    Branch(Value, [BlockId; 2]),
    /// To the one of these blocks whose address the value is.
    Computed(Value, Vec<BlockId>),
    Return(Option<Value>),
    Error(String),
}

impl Exit {
    both! {
        /// What it reads, which is one value at most.
        fn values / values_mut(self) -> Value {
            match self {
                Self::Branch(value, _) | Self::Computed(value, _) | Self::Return(Some(value)) => Some(value),
                _ => None,
            }
            .into_iter()
        }
    }

    both! {
        /// Where it may go.
        fn targets / targets_mut(self) -> BlockId {
            let (few, many) = match self {
                Self::Goto(to) => ([Some(to), None], None),
                Self::Branch(_, [yes, no]) => ([Some(yes), Some(no)], None),
                Self::Computed(_, targets) => ([None, None], Some(targets)),
                _ => ([None, None], None),
            };
            few.into_iter().flatten().chain(many.into_iter().flatten())
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Block {
    /// Its name, if its address is taken.
    pub(crate) symbol: Option<Symbol>,
    pub(crate) insts: Vec<Inst>,
    pub(crate) exit: Exit,
}

impl Block {
    pub(crate) fn values(&self) -> impl Iterator<Item = Value> {
        self.insts.iter().flat_map(Inst::values).chain(self.exit.values()).copied()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Function {
    pub(crate) symbol: Symbol,
    pub(crate) params: Vec<Var>,
    /// What each variable is called. The printer tells equal names apart.
    pub(crate) variables: Vec<String>,
    /// The size of each [`Area`].
    pub(crate) frame: [u32; 3],
    pub(crate) blocks: Vec<Block>,
}

impl Function {
    pub(crate) fn new(symbol: Symbol) -> Self {
        Self {
            symbol,
            params: Vec::new(),
            variables: Vec::new(),
            frame: [0; 3],
            blocks: Vec::new(),
        }
    }

    pub(crate) fn variable(&mut self, name: &str) -> Var {
        self.variables.push(name.to_owned());
        Var(self.variables.len() as u32 - 1)
    }

    pub(crate) fn add_block(&mut self, exit: Exit) -> BlockId {
        self.blocks.push(Block { symbol: None, insts: Vec::new(), exit });
        BlockId(self.blocks.len() as u32 - 1)
    }

    pub(crate) fn ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<> {
        (0..self.blocks.len() as u32).map(BlockId)
    }

    pub(crate) fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.iter().flat_map(|block| &block.insts)
    }

    /// Keeps the blocks in `order`, which lead to no others.
    pub(crate) fn reorder(&mut self, order: &[BlockId]) {
        let mut renamed = vec![BlockId(0); self.blocks.len()];
        (0..).map(BlockId).zip(order).for_each(|(new, old)| renamed[old.0 as usize] = new);
        let mut blocks: Vec<_> = self.blocks.drain(..).map(Some).collect();
        self.blocks.extend(order.iter().filter_map(|old| blocks[old.0 as usize].take()));
        let targets = self.blocks.iter_mut().flat_map(|block| block.exit.targets_mut());
        targets.for_each(|target| *target = renamed[target.0 as usize]);
    }
}

impl Index<BlockId> for Function {
    type Output = Block;

    fn index(&self, id: BlockId) -> &Block {
        &self.blocks[id.0 as usize]
    }
}

impl IndexMut<BlockId> for Function {
    fn index_mut(&mut self, id: BlockId) -> &mut Block {
        &mut self.blocks[id.0 as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Segment {
    pub(crate) symbol: Symbol,
    pub(crate) is_constant: bool,
    pub(crate) words: Vec<Value>,
}

/// A program in Vapor or Vapor-M.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    /// Whether it is Vapor-M.
    pub(crate) has_registers: bool,
    /// What each symbol is called. The first is `Main`.
    pub(crate) symbols: Vec<String>,
    pub(crate) segments: Vec<Segment>,
    pub(crate) functions: Vec<Function>,
}

impl Program {
    pub(crate) const MAIN: Symbol = Symbol(0);

    /// For each symbol, the index of the function that it names, if it names one.
    pub(crate) fn function_indices(&self) -> Vec<Option<usize>> {
        let mut indices = vec![None; self.symbols.len()];
        self.functions
            .iter()
            .enumerate()
            .for_each(|(index, it)| indices[it.symbol.0 as usize] = Some(index));
        indices
    }

    /// Each function, and whether it may be called. `Main` is usually not.
    pub(crate) fn with_callers(&self) -> impl Iterator<Item = (&Function, bool)> {
        let is_main_called = self.mentions()[0] > 0;
        self.functions.iter().map(move |it| (it, is_main_called || it.symbol != Self::MAIN))
    }

    /// For each symbol, how often code and data mention it.
    pub(crate) fn mentions(&self) -> Vec<usize> {
        let code =
            self.functions.iter().flat_map(|function| &function.blocks).flat_map(Block::values);
        let mut counts = vec![0; self.symbols.len()];
        for value in code.chain(self.segments.iter().flat_map(|segment| &segment.words).copied()) {
            if let Value::Symbol(symbol) = value {
                counts[symbol.0 as usize] += 1;
            }
        }
        counts
    }
}
