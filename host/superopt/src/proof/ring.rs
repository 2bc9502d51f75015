//! Finds terms that are equal as polynomials modulo 2^32.
//!
//! Reordered sums and expanded products are hard for a SAT solver, and plain in this form. Any other
//! operation is an indeterminate, and so is a term that would outgrow a small bound. Hence the cost
//! for each term is constant.

use std::collections::BTreeMap;

use foldhash::HashMap;
use regtint_machine::{Alu, Domain};

use crate::term::{Node, Term, Terms};

const MAX_MONOMIALS: usize = 64;
const MAX_DEGREE: usize = 8;

/// From sorted factors to a coefficient that is not zero.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Polynomial(BTreeMap<Vec<Term>, i32>);

impl Polynomial {
    fn new(monomials: impl IntoIterator<Item = (Vec<Term>, i32)>) -> Self {
        let mut sum = BTreeMap::<_, i32>::new();
        for (factors, coefficient) in monomials {
            let total = sum.entry(factors).or_default();
            *total = total.wrapping_add(coefficient);
        }
        sum.retain(|_, coefficient| *coefficient != 0);
        Self(sum)
    }

    fn constant(number: i32) -> Self {
        Self::new([(Vec::new(), number)])
    }

    fn plus(self, other: Self) -> Self {
        Self::new(self.0.into_iter().chain(other.0))
    }

    fn times(&self, other: &Self) -> Self {
        Self::new(self.0.iter().flat_map(|(a, m)| {
            other.0.iter().map(move |(b, n)| {
                let mut factors = [&a[..], b].concat();
                factors.sort_unstable();
                (factors, m.wrapping_mul(*n))
            })
        }))
    }

    fn is_small(&self) -> bool {
        self.0.len() <= MAX_MONOMIALS && self.0.keys().all(|factors| factors.len() <= MAX_DEGREE)
    }
}

#[derive(Default)]
pub(super) struct Ring {
    forms: HashMap<Term, Polynomial>,
    earliest: HashMap<Polynomial, Term>,
}

impl Ring {
    /// The first term that was given with the polynomial of `term`.
    pub(super) fn earliest_equal(&mut self, terms: &mut Terms, term: Term) -> Term {
        let expanded = self.expand(terms, term).filter(Polynomial::is_small);
        let form = expanded.unwrap_or_else(|| self.form(terms, term));
        if form.0.keys().all(Vec::is_empty) {
            return terms.constant(form.0.values().sum());
        }
        self.forms.insert(term, form.clone());
        *self.earliest.entry(form).or_insert(term)
    }

    fn form(&self, terms: &Terms, term: Term) -> Polynomial {
        let known = self.forms.get(&term).cloned();
        let constant = || terms.known(term).map(Polynomial::constant);
        known.or_else(constant).unwrap_or_else(|| Polynomial::new([(vec![term], 1)]))
    }

    fn expand(&self, terms: &Terms, term: Term) -> Option<Polynomial> {
        let Node::Compute(alu, a, b) = terms.node(term) else { return None };
        let (form, minus_one) = (|term| self.form(terms, term), Polynomial::constant(-1));
        Some(match (alu, terms.known(b)) {
            (Alu::Add, _) => form(a).plus(form(b)),
            (Alu::Sub, _) => form(a).plus(form(b).times(&minus_one)),
            (Alu::Mul, _) => form(a).times(&form(b)),
            (Alu::ShiftLeft, Some(count)) => form(a).times(&Polynomial::constant(1 << count)),
            (Alu::Nor, Some(0)) | (Alu::Xor, Some(-1)) => form(a).times(&minus_one).plus(minus_one),
            _ => return None,
        })
    }
}
