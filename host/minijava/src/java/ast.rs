//! The syntax tree of MiniJava. The checker fills in its cells.

use std::cell::Cell;

use crate::tokens::Word;

pub(super) struct Class<'a> {
    pub(super) name: Word<'a>,
    pub(super) parent: Option<Word<'a>>,
    pub(super) fields: Vec<Declaration<'a>>,
    pub(super) methods: Vec<Method<'a>>,
}

/// A name with its type, which is `int`, `int[]`, `boolean` or the name of a class.
pub(super) struct Declaration<'a> {
    pub(super) kind: Word<'a>,
    pub(super) name: Word<'a>,
}

pub(super) struct Method<'a> {
    pub(super) head: Declaration<'a>,
    /// The parameters, and then the locals.
    pub(super) variables: Vec<Declaration<'a>>,
    pub(super) arity: usize,
    pub(super) body: Vec<Statement<'a>>,
    /// Only `main` has none.
    pub(super) result: Option<Expression<'a>>,
}

/// The first of the classes is the main one.
pub(super) struct Program<'a> {
    pub(super) main: Method<'a>,
    pub(super) classes: Vec<Class<'a>>,
}

pub(super) enum Statement<'a> {
    Block(Vec<Self>),
    Assign(Name<'a>, Expression<'a>),
    /// The array, the index and the value.
    Store(Box<[Expression<'a>; 3]>),
    If(Expression<'a>, Box<[Self; 2]>),
    While(Expression<'a>, Box<Self>),
    Print(Expression<'a>),
}

pub(super) struct Expression<'a> {
    /// What an error about it points to.
    pub(super) word: Word<'a>,
    pub(super) form: Form<'a>,
}

pub(super) enum Form<'a> {
    Number(i32),
    Boolean(bool),
    This,
    Name(Name<'a>),
    Not(Box<Expression<'a>>),
    Binary(Operator, Box<[Expression<'a>; 2]>),
    Length(Box<Expression<'a>>),
    NewArray(Box<Expression<'a>>),
    /// The word names the class.
    New,
    /// The word names the method. The receiver comes first, and the cell gets its class.
    Call(Vec<Expression<'a>>, Cell<ClassId>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    And,
    Less,
    Add,
    Sub,
    Mul,
    Index,
}

pub(super) struct Name<'a> {
    pub(super) word: Word<'a>,
    pub(super) place: Cell<Place>,
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    /// Its index among the method's variables.
    Variable(usize),
    /// Its index among the object's fields.
    Field(usize),
}

/// The number of a class, in an order where its descendants directly follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ClassId(pub(super) usize);
