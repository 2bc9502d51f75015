//! Symbolic words.
//!
//! Terms are hash-consed, so equal forms have one index, and operands precede their users. Each is
//! simplified in constant time as it is made: enough to see that two frame slots are different, and
//! that a constant has been moved around. Everything deeper is left to the proof.

use indexmap::IndexSet;
use regtint_machine::state::State;
use regtint_machine::{Alu, Domain, Register};

use crate::lanes::{self, Lanes};
use crate::{MAX_INSTRUCTIONS, Scratch};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(u32);

impl Term {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Constant(i32),
    /// An input. It holds its own index, which sets it apart.
    Variable(Term),
    Compute(Alu, Term, Term),
    /// As in [`Domain::choose`].
    Choose(Term, Term, Term),
}

impl Node {
    fn operands(self) -> impl Iterator<Item = Term> {
        let operands = match self {
            Self::Constant(_) | Self::Variable(_) => [None; 3],
            Self::Compute(_, a, b) => [Some(a), Some(b), None],
            Self::Choose(test, zero, other) => [test, zero, other].map(Some),
        };
        operands.into_iter().flatten()
    }
}

#[derive(Default)]
pub(crate) struct Terms {
    nodes: IndexSet<Node, foldhash::fast::FixedState>,
    /// Whether each is computed from the first `$sp`.
    on_stack: Vec<bool>,
    /// That `$sp`, and the words near it that other addresses do not reach.
    scratch: Option<(Term, Scratch)>,
}

impl Terms {
    /// A table, and a state that has a variable in each register.
    pub(crate) fn with_start(scratch: Option<Scratch>) -> (Self, State<Term>) {
        let mut terms = Self::default();
        let start = State::new(&mut terms, MAX_INSTRUCTIONS);
        let stack = start.registers[Register::SP.index()];
        terms.on_stack[stack.index()] = true;
        terms.scratch = scratch.map(|scratch| (stack, scratch));
        (terms, start)
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn node(&self, term: Term) -> Node {
        self.nodes[term.index()]
    }

    pub(crate) fn is_on_stack(&self, term: Term) -> bool {
        self.on_stack[term.index()]
    }

    /// Whether `address` is surely in the scratch area.
    pub(crate) fn is_scratch(&self, address: Term) -> bool {
        let (base, offset) = self.split(address);
        self.scratch
            .is_some_and(|(stack, it)| base == Some(stack) && it.offsets().contains(&offset))
    }

    /// `term` as a base, unless it is constant, plus an offset.
    pub(crate) fn split(&self, term: Term) -> (Option<Term>, i32) {
        match (self.known(term), self.with_constant(Alu::Add, term)) {
            (Some(number), _) => (None, number),
            (_, Some((base, offset))) => (Some(base), offset),
            _ => (Some(term), 0),
        }
    }

    /// The operands of `term`, if it applies `alu` to a constant on the right.
    fn with_constant(&self, alu: Alu, term: Term) -> Option<(Term, i32)> {
        match self.node(term) {
            Node::Compute(own, a, b) if own == alu => Some((a, self.known(b)?)),
            _ => None,
        }
    }

    /// The terms that `root` is made of, operands first. It passes over those that are `done`.
    pub(crate) fn cone(&self, root: Term, done: impl Fn(Term) -> bool) -> Vec<Term> {
        let (mut seen, mut pending) = (foldhash::HashSet::default(), vec![root]);
        while let Some(term) = pending.pop() {
            if !done(term) && seen.insert(term) {
                pending.extend(self.node(term).operands());
            }
        }
        let mut cone = Vec::from_iter(seen);
        cone.sort_unstable();
        cone
    }

    /// The value of every term, given those of the variables.
    pub(crate) fn evaluate<const N: usize>(
        &self,
        mut variable: impl FnMut(Term) -> Lanes<N>,
    ) -> Vec<Lanes<N>> {
        let mut values: Vec<Lanes<N>> = Vec::with_capacity(self.len());
        for &node in &self.nodes {
            values.push(match node {
                Node::Constant(number) => [number; N],
                Node::Variable(term) => variable(term),
                Node::Compute(alu, a, b) => {
                    lanes::apply(alu, &values[a.index()], &values[b.index()])
                }
                Node::Choose(test, zero, other) => std::array::from_fn(|lane| {
                    let chosen = if values[test.index()][lane] == 0 { zero } else { other };
                    values[chosen.index()][lane]
                }),
            });
        }
        values
    }

    fn intern(&mut self, node: Node) -> Term {
        let (index, is_new) = self.nodes.insert_full(node);
        if is_new {
            // A test chooses between addresses, and is no part of one.
            let tests = usize::from(matches!(node, Node::Choose(..)));
            self.on_stack.push(node.operands().skip(tests).any(|it| self.is_on_stack(it)));
        }
        Term(index as u32)
    }

    fn compute_with(&mut self, alu: Alu, a: Term, number: i32) -> Term {
        use Alu::*;
        match (alu, number, self.with_constant(alu, a)) {
            (Sub, ..) => self.compute_with(Add, a, number.wrapping_neg()),
            (ShiftLeft | ShiftRight | ShiftRightUnsigned, ..0 | 32.., _) => {
                self.compute_with(alu, a, number & 31)
            }
            (Add | Or | Xor | ShiftLeft | ShiftRight | ShiftRightUnsigned, 0, _)
            | (And, -1, _)
            | (Mul, 1, _) => a,
            (And | Mul | LessUnsigned, 0, _) | (Or, -1, _) => self.constant(number),
            (Add | And | Or | Xor | Mul, _, Some((inner, first))) => {
                self.compute_with(alu, inner, alu.apply(first, number))
            }
            _ => {
                let b = self.constant(number);
                self.intern(Node::Compute(alu, a, b))
            }
        }
    }
}

impl Domain for Terms {
    type Word = Term;
    const IS_SYMBOLIC: bool = true;

    fn constant(&mut self, number: i32) -> Term {
        self.intern(Node::Constant(number))
    }

    fn compute(&mut self, alu: Alu, a: Term, b: Term) -> Term {
        let ((base, offset), (other_base, other_offset)) = (self.split(a), self.split(b));
        match (alu, self.known(a), self.known(b)) {
            (_, Some(a), Some(b)) => self.constant(alu.apply(a, b)),
            (_, _, Some(number)) => self.compute_with(alu, a, number),
            (_, Some(number), _) if alu.commutes() => self.compute_with(alu, b, number),
            (Alu::Sub, ..) if base == other_base => {
                self.constant(offset.wrapping_sub(other_offset))
            }
            (Alu::And | Alu::Or, ..) if a == b => a,
            (Alu::Xor | Alu::Less | Alu::LessUnsigned, ..) if a == b => self.constant(0),
            _ if alu.commutes() => self.intern(Node::Compute(alu, a.min(b), a.max(b))),
            _ => self.intern(Node::Compute(alu, a, b)),
        }
    }

    fn choose(&mut self, test: Term, zero: Term, other: Term) -> Term {
        match self.known(test) {
            Some(0) => zero,
            None if zero != other => self.intern(Node::Choose(test, zero, other)),
            _ => other,
        }
    }

    fn fresh(&mut self) -> Term {
        self.intern(Node::Variable(Term(self.len() as u32)))
    }

    fn known(&self, term: Term) -> Option<i32> {
        if let Node::Constant(number) = self.node(term) { Some(number) } else { None }
    }

    fn same(&self, a: Term, b: Term) -> Option<bool> {
        let is_apart = |a, b| self.is_scratch(a) && !self.is_on_stack(b);
        if self.split(a).0 == self.split(b).0 {
            Some(a == b)
        } else {
            (is_apart(a, b) || is_apart(b, a)).then_some(false)
        }
    }
}
