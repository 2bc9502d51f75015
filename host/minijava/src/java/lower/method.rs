//! Translates one method. A failed check branches to the end, so the usual path falls through.

use regtint_machine::HEAP_WORDS;

use super::Layout;
use super::locals::Locals;
use crate::java::ast::{ClassId, Expression, Form, Method, Operator, Place, Statement};
use crate::vapor::{
    Binary, Block, BlockId, Exit, Function, Inst, Memory, Region, Symbol, Value, Var,
};

pub(super) fn lower(layout: &Layout<'_>, method: &Method<'_>, symbol: Symbol) -> Function {
    let mut function = Function::new(symbol);
    function.variables.extend(method.variables.iter().map(|it| it.name.text.to_owned()));
    let this = function.variable("this");
    if method.result.is_some() {
        function.params = [this].into_iter().chain((0..method.arity as u32).map(Var)).collect();
    }
    let (entry, locals) =
        (function.add_block(Exit::Return(None)), Locals::new(method.variables.len(), method.arity));
    let mut lowerer =
        Lowerer { layout, function, this, order: vec![entry], failures: Vec::new(), locals };
    for statement in &method.body {
        lowerer.statement(statement);
        lowerer.locals.outermost = lowerer.order[lowerer.order.len() - 1];
    }
    let result = method.result.as_ref().map(|result| lowerer.value(result));
    lowerer.current().exit = Exit::Return(result);

    let Lowerer { mut function, mut order, failures, locals, .. } = lowerer;
    locals.clear_unassigned(&mut function);
    order.extend(failures.into_iter().map(|(_, block)| block));
    function.reorder(&order);
    function
}

struct Lowerer<'a> {
    layout: &'a Layout<'a>,
    function: Function,
    this: Var,
    /// The blocks so far. The last is being written.
    order: Vec<BlockId>,
    failures: Vec<(&'static str, BlockId)>,
    locals: Locals,
}

impl Lowerer<'_> {
    fn new_block(&mut self) -> BlockId {
        self.function.add_block(Exit::Return(None))
    }

    fn current(&mut self) -> &mut Block {
        &mut self.function[self.order[self.order.len() - 1]]
    }

    /// Ends the current block with `exit`, and begins `next`.
    fn end(&mut self, exit: Exit, next: BlockId) {
        self.current().exit = exit;
        self.order.push(next);
    }

    fn add(&mut self, inst: Inst) {
        self.current().insts.push(inst);
    }

    fn produce(&mut self, inst: impl FnOnce(Var) -> Inst) -> Value {
        let result = self.function.variable("t");
        self.add(inst(result));
        Value::Var(result)
    }

    fn compute(&mut self, binary: Binary, a: Value, b: Value) -> Value {
        self.produce(|to| Inst::Compute(to, binary, [a, b]))
    }

    fn load(&mut self, base: Value, word: usize, region: Region) -> Value {
        self.produce(|to| Inst::Load(to, Memory::At(base, 4 * word as i32, region)))
    }

    fn store(&mut self, base: Value, word: usize, region: Region, value: Value) {
        self.add(Inst::Store(Memory::At(base, 4 * word as i32, region), value));
    }

    /// Stops the program with `message` if `test` is zero.
    fn require(&mut self, test: Value, message: &'static str) {
        if !self.failures.iter().any(|&(known, _)| known == message) {
            self.failures.push((message, self.function.add_block(Exit::Error(message.to_owned()))));
        }
        let failure =
            self.failures.iter().find(|&&(known, _)| known == message).map(|&(_, block)| block);
        let next = self.new_block();
        self.end(Exit::Branch(test, [next, failure.unwrap_or(next)]), next);
    }

    fn require_object(&mut self, reference: Value) {
        if reference != Value::Var(self.this) {
            self.require(reference, "null pointer");
        }
    }

    /// Translates a statement that may not run. Returns the variables that it is first to assign.
    fn optional(&mut self, statement: &Statement<'_>) -> Vec<usize> {
        let mark = self.locals.mark();
        self.statement(statement);
        self.locals.undo(mark)
    }

    fn statement(&mut self, statement: &Statement<'_>) {
        match statement {
            Statement::Block(statements) => statements.iter().for_each(|it| self.statement(it)),
            Statement::Assign(name, value) => match (name.place.get(), self.value(value)) {
                (Place::Field(index), value) => {
                    self.store(Value::Var(self.this), 1 + index, Region::Field, value);
                }
                (Place::Variable(index), value) => {
                    let var = self.locals.write(index);
                    self.add(Inst::Copy(var, value));
                }
            },
            Statement::Store(parts) => {
                let [array, index, value] = parts.each_ref().map(|part| self.value(part));
                let element = self.element(array, index);
                self.store(element, 1, Region::Element, value);
            }
            Statement::If(condition, arms) => {
                let [then, otherwise, end] = [(); 3].map(|()| self.new_block());
                self.branch(condition, [then, otherwise], then);
                let mut first = self.optional(&arms[0]);
                self.end(Exit::Goto(end), otherwise);
                let second = self.optional(&arms[1]);
                self.end(Exit::Goto(end), end);
                first.sort_unstable();
                second
                    .into_iter()
                    .filter(|it| first.binary_search(it).is_ok())
                    .for_each(|it| _ = self.locals.write(it));
            }
            Statement::While(condition, body) => {
                let [test, start, end] = [(); 3].map(|()| self.new_block());
                self.end(Exit::Goto(test), test);
                self.branch(condition, [start, end], start);
                self.optional(body);
                if self.layout.is_plain {
                    self.end(Exit::Goto(test), end);
                } else {
                    // A second copy of the test saves a jump in each round.
                    self.branch(condition, [start, end], end);
                }
            }
            Statement::Print(value) => {
                let value = self.value(value);
                self.add(Inst::Print(value));
            }
        }
    }

    /// Goes to the first of `targets` if `condition` holds and else to the second, and begins `next`.
    fn branch(&mut self, condition: &Expression<'_>, [yes, no]: [BlockId; 2], next: BlockId) {
        match &condition.form {
            Form::Not(operand) => self.branch(operand, [no, yes], next),
            Form::Binary(Operator::And, operands) => {
                let second = self.new_block();
                self.branch(&operands[0], [second, no], second);
                self.branch(&operands[1], [yes, no], next);
            }
            _ => {
                let test = self.value(condition);
                self.end(Exit::Branch(test, [yes, no]), next);
            }
        }
    }

    fn value(&mut self, expression: &Expression<'_>) -> Value {
        match &expression.form {
            // Vapor has no literal for this.
            Form::Number(i32::MIN) => {
                self.compute(Binary::Sub, Value::Int(-i32::MAX), Value::Int(1))
            }
            Form::Number(number) => Value::Int(*number),
            Form::Boolean(truth) => Value::Int((*truth).into()),
            Form::This => Value::Var(self.this),
            Form::Name(name) => match name.place.get() {
                Place::Field(index) => self.load(Value::Var(self.this), 1 + index, Region::Field),
                Place::Variable(index) => Value::Var(self.locals.read(index)),
            },
            Form::Not(operand) => {
                let operand = self.value(operand);
                self.compute(Binary::Eq, operand, Value::Int(0))
            }
            Form::Binary(operator, operands) => self.binary(*operator, operands),
            Form::Length(array) => {
                let array = self.value(array);
                self.length(array)
            }
            Form::NewArray(length) => self.new_array(length),
            Form::New => {
                let class = self.layout.classes.class(expression.word).expect("it was checked");
                let size = Value::Int(4 * (1 + self.layout.classes.all[class.0].size as i32));
                let object = self.produce(|to| Inst::Allocate(to, size));
                if !self.layout.tables[class.0].is_empty() {
                    self.store(object, 0, Region::Header, Value::Symbol(self.layout.table(class)));
                }
                object
            }
            Form::Call(operands, class) => self.call(class.get(), expression.word.text, operands),
        }
    }

    fn binary(&mut self, operator: Operator, [left, right]: &[Expression<'_>; 2]) -> Value {
        let left = self.value(left);
        let binary = match operator {
            Operator::Less => Binary::LtS,
            Operator::Add => Binary::Add,
            Operator::Sub => Binary::Sub,
            Operator::Mul => Binary::MulS,
            Operator::Index => {
                let index = self.value(right);
                let element = self.element(left, index);
                return self.load(element, 1, Region::Element);
            }
            Operator::And => {
                let (result, [second, end]) =
                    (self.function.variable("t"), [(); 2].map(|()| self.new_block()));
                self.add(Inst::Copy(result, left));
                self.end(Exit::Branch(left, [second, end]), second);
                let right = self.value(right);
                self.add(Inst::Copy(result, right));
                self.end(Exit::Goto(end), end);
                return Value::Var(result);
            }
        };
        let right = self.value(right);
        self.compute(binary, left, right)
    }

    fn length(&mut self, array: Value) -> Value {
        self.require_object(array);
        self.load(array, 0, Region::Header)
    }

    /// The address of the word before an element. One unsigned comparison checks both bounds.
    fn element(&mut self, array: Value, index: Value) -> Value {
        let length = self.length(array);
        let is_inside = self.compute(Binary::Lt, index, length);
        self.require(is_inside, "array index out of bounds");
        let offset = self.compute(Binary::MulS, index, Value::Int(4));
        self.compute(Binary::Add, array, offset)
    }

    fn new_array(&mut self, length: &Expression<'_>) -> Value {
        let length = self.value(length);
        // The second check also keeps the size in bytes from overflowing.
        for (low, high, message) in [
            (Value::Int(-1), length, "negative array size"),
            (length, Value::Int(HEAP_WORDS as i32), "out of memory"),
        ] {
            let is_ordered = self.compute(Binary::LtS, low, high);
            self.require(is_ordered, message);
        }
        let bytes = self.compute(Binary::MulS, length, Value::Int(4));
        let size = self.compute(Binary::Add, bytes, Value::Int(4));
        let array = self.produce(|to| Inst::Allocate(to, size));
        self.store(array, 0, Region::Header, length);
        array
    }

    fn call(&mut self, class: ClassId, name: &str, operands: &[Expression<'_>]) -> Value {
        let arguments: Vec<_> = operands.iter().map(|operand| self.value(operand)).collect();
        self.require_object(arguments[0]);
        let method = self.layout.classes.method(class, name).expect("it was checked");
        let target = if self.layout.is_plain || self.layout.classes.is_overridden(class, method) {
            let table = self.load(arguments[0], 0, Region::Header);
            self.load(table, self.layout.slots[method], Region::Header)
        } else {
            Value::Symbol(Layout::function(method))
        };
        self.produce(|to| Inst::Call(Some(to), target, arguments))
    }
}
