//! Turns bytecode into three-address code, by running its operand stack at compile time.
//!
//! Locals and numbers are only noted on the stack, and become operands of whatever pops them. A
//! result goes to the variable of its place on the stack. Each large number is defined once, on
//! entry, as a constant: the allocator keeps it in a register where that pays.

use heapless::Vec;

use crate::bytecode::{Binary, MAX_DEPTH, Op, Program, Relation};
use crate::ir::{IN_REGISTERS, Instruction, Ir, MAX_BLOCKS, Right, Variable};
use crate::{ARGUMENTS, Environment, Error};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Item {
    Variable(Variable),
    Number(i32),
}

impl Ir {
    /// Replaces the contents with those of `program`.
    #[inline(never)]
    pub fn translate(
        &mut self,
        program: &Program<'_>,
        environment: Environment,
    ) -> Result<(), Error> {
        self.insts.clear();
        self.blocks.clear();
        self.constants.clear();
        self.first_constant = (program.locals() + MAX_DEPTH) as u8;
        let (locals, array) =
            (program.locals() as u8, environment.array.expose_provenance() as i32);
        let starts = &block_starts(program)?;
        let mut translator = Translator { ir: self, starts, stack: Vec::new(), locals, array };
        translator.begin_block()?;
        let mut is_open = false;
        for (offset, op) in program.ops() {
            let next = translator.ir.blocks.len();
            if starts.get(next - 1) == Some(&(offset as u16)) {
                if is_open {
                    translator.add(Instruction::Jump(next as u8))?;
                }
                translator.begin_block()?;
            }
            translator.op(op)?;
            is_open = !op.is_branch();
        }
        translator.entry_block()
    }
}

/// The offsets at which blocks 1, 2 and so on begin.
fn block_starts(program: &Program<'_>) -> Result<Vec<u16, MAX_BLOCKS>, Error> {
    let (mut starts, mut follows_branch) = (Vec::new(), true);
    for (offset, op) in program.ops() {
        for start in follows_branch.then_some(offset).into_iter().chain(op.target()) {
            if let Err(place) = starts.binary_search(&(start as u16)) {
                starts.insert(place, start as u16).map_err(|_| Error::TooLarge)?;
            }
        }
        follows_branch = op.is_branch();
    }
    Ok(starts)
}

struct Translator<'a> {
    ir: &'a mut Ir,
    starts: &'a [u16],
    stack: Vec<Item, MAX_DEPTH>,
    locals: u8,
    /// The address of the array.
    array: i32,
}

impl Translator<'_> {
    fn op(&mut self, op: Op) -> Result<(), Error> {
        match op {
            Op::Const(number) => self.push(Item::Number(number)),
            Op::Get(local) => self.push(Item::Variable(Variable(local))),
            Op::Set(local) => self.set(Variable(local)),
            Op::Jump(target) => self.add(Instruction::Jump(self.block_at(target))),
            Op::JumpIf(target) => {
                let relation = self.condition()?;
                self.add(Instruction::Branch(relation, self.block_at(target)))
            }
            Op::Load => {
                let (index, array) = (self.pop_variable()?, self.constant(self.array)?);
                self.produce(|to| Instruction::Load(to, array, index))
            }
            Op::Store => {
                let (value, index) = (self.pop_variable()?, self.pop_variable()?);
                let array = self.constant(self.array)?;
                self.add(Instruction::Store(value, array, index))
            }
            Op::Call => self.call(),
            Op::Return => {
                self.pop_variable().and_then(|result| self.add(Instruction::Return(result)))
            }
            Op::Binary(binary) => {
                let right = if binary == Binary::Mul {
                    Right::Variable(self.pop_variable()?)
                } else {
                    self.pop_right()?
                };
                let left = self.pop_variable()?;
                self.produce(|to| Instruction::Binary(to, binary, left, right))
            }
            Op::Compare(relation) => {
                let (right, left) = (self.pop_right()?, self.pop_variable()?);
                self.add(Instruction::Compare(left, right))?;
                self.produce(|to| Instruction::Test(to, relation))
            }
        }
    }

    fn set(&mut self, local: Variable) -> Result<(), Error> {
        let item = self.pop();
        // Whatever still waits to read the local must get its old value.
        for depth in 0..self.stack.len() {
            if self.stack[depth] == Item::Variable(local) {
                let saved = self.temporary(depth);
                self.stack[depth] = Item::Variable(saved);
                self.add(Instruction::Copy(saved, local))?;
            }
        }
        if let Some(
            Instruction::Binary(to, ..) | Instruction::Load(to, ..) | Instruction::Call(to, _),
        ) = self.maker_of(item)
        {
            *to = local;
            return Ok(());
        }
        let inst = match self.right(item)? {
            Right::Variable(from) => Instruction::Copy(local, from),
            Right::Small(number) => Instruction::Small(local, number),
        };
        self.add(inst)
    }

    /// Pops a condition, and leaves it in the flags.
    fn condition(&mut self) -> Result<Relation, Error> {
        let item = self.pop();
        if let Some(&mut Instruction::Test(_, relation)) = self.maker_of(item) {
            self.ir.insts.pop();
            self.ir.blocks.last_mut().expect("a block has begun").end -= 1;
            return Ok(relation);
        }
        let value = self.variable(item)?;
        self.add(Instruction::Compare(value, Right::Small(0))).map(|()| Relation::NotEqual)
    }

    /// The latest instruction, if it made `item`, which has just been popped.
    fn maker_of(&mut self, item: Item) -> Option<&mut Instruction> {
        use Instruction::{Binary, Call, Load, Test};
        let own = self.temporary(self.stack.len());
        let last = self.ir.insts.last_mut().filter(|_| item == Item::Variable(own))?;
        matches!(*last, Binary(to, ..) | Load(to, ..) | Call(to, _) | Test(to, _) if to == own)
            .then_some(last)
    }

    fn call(&mut self) -> Result<(), Error> {
        for word in (0..(ARGUMENTS - IN_REGISTERS) as u8).rev() {
            let argument = self.pop_variable()?;
            self.add(Instruction::Pass(argument, word))?;
        }
        let mut arguments = [Variable(0); IN_REGISTERS];
        for argument in arguments.iter_mut().rev() {
            *argument = self.pop_variable()?;
        }
        self.produce(|to| Instruction::Call(to, arguments))
    }

    /// Fills block 0, now that the constants are known.
    fn entry_block(&mut self) -> Result<(), Error> {
        let (zero, start) = (self.constant(0)?, self.ir.insts.len() as u16);
        let constants = (self.ir.first_constant..).take(self.ir.constants.len());
        let constants = constants.map(|number| Instruction::Constant(Variable(number)));
        let locals = (ARGUMENTS as u8..self.locals).map(|it| Instruction::Copy(Variable(it), zero));
        let all = [Instruction::Arguments].into_iter().chain(constants).chain(locals);
        for inst in all.chain([Instruction::Jump(1)]) {
            self.ir.insts.push(inst).map_err(|_| Error::TooLarge)?;
        }
        self.ir.blocks[0] = start..self.ir.insts.len() as u16;
        Ok(())
    }

    fn begin_block(&mut self) -> Result<(), Error> {
        let start = self.ir.insts.len() as u16;
        self.ir.blocks.push(start..start).map_err(|_| Error::TooLarge)
    }

    fn block_at(&self, offset: u16) -> u8 {
        self.starts.partition_point(|&start| start <= offset) as u8
    }

    fn add(&mut self, inst: Instruction) -> Result<(), Error> {
        self.ir.blocks.last_mut().expect("a block has begun").end += 1;
        self.ir.insts.push(inst).map_err(|_| Error::TooLarge)
    }

    /// Adds an instruction, and pushes its result.
    fn produce(&mut self, inst: impl FnOnce(Variable) -> Instruction) -> Result<(), Error> {
        let result = self.temporary(self.stack.len());
        self.add(inst(result))?;
        self.push(Item::Variable(result))
    }

    fn temporary(&self, depth: usize) -> Variable {
        Variable(self.locals + depth as u8)
    }

    fn constant(&mut self, number: i32) -> Result<Variable, Error> {
        let constants = &mut self.ir.constants;
        let index = constants.iter().position(|&it| it == number).unwrap_or(constants.len());
        if index == constants.len() {
            constants.push(number).map_err(|_| Error::TooLarge)?;
        }
        Ok(Variable(self.ir.first_constant + index as u8))
    }

    fn variable(&mut self, item: Item) -> Result<Variable, Error> {
        match item {
            Item::Variable(variable) => Ok(variable),
            Item::Number(number) => self.constant(number),
        }
    }

    fn right(&mut self, item: Item) -> Result<Right, Error> {
        match item {
            Item::Number(number @ 0..=255) => Ok(Right::Small(number as u8)),
            _ => self.variable(item).map(Right::Variable),
        }
    }

    fn push(&mut self, item: Item) -> Result<(), Error> {
        self.stack.push(item).map_err(|_| Error::TooLarge)
    }

    fn pop(&mut self) -> Item {
        self.stack.pop().expect("the program was validated")
    }

    fn pop_variable(&mut self) -> Result<Variable, Error> {
        let item = self.pop();
        self.variable(item)
    }

    fn pop_right(&mut self) -> Result<Right, Error> {
        let item = self.pop();
        self.right(item)
    }
}
