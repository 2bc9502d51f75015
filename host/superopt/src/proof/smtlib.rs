//! The question of equality, for another solver.

use regtint_machine::{Alu, Register};

use super::miter::Miter;
use crate::term::{Node, Term};
use crate::{Contract, Sequence};

/// An SMT-LIB script that is `unsat` exactly if the sequences are equal. `None` if it is too large.
pub fn smtlib(a: &Sequence, b: &Sequence, contract: Contract) -> Option<String> {
    let Miter { terms, start, differs, .. } = Miter::new(a, b, contract)?;
    let name =
        |term: Term| match (terms.node(term), start.registers.iter().position(|&it| it == term)) {
            (Node::Constant(number), _) => format!("#x{number:08x}"),
            (_, Some(number)) => Register::new(number as u8).to_string(),
            _ => format!("t{}", term.index()),
        };
    let lines = terms.cone(differs, |_| false).into_iter().filter_map(|term| {
        let body = match terms.node(term) {
            Node::Constant(_) => return None,
            Node::Variable(_) => {
                return Some(format!("(declare-const {} (_ BitVec 32))\n", name(term)));
            }
            Node::Compute(alu, a, b) => operation(alu, &name(a), &name(b)),
            Node::Choose(test, zero, other) => {
                format!("(ite (= {} #x00000000) {} {})", name(test), name(zero), name(other))
            }
        };
        Some(format!("(define-fun {} () (_ BitVec 32) {body})\n", name(term)))
    });
    Some(format!(
        "; unsat means that the sequences are equal\n(set-logic QF_BV)\n{}\
         (assert (distinct {} #x00000000))\n(check-sat)\n",
        lines.collect::<String>(),
        name(differs)
    ))
}

fn operation(alu: Alu, a: &str, b: &str) -> String {
    let name = match alu {
        Alu::Add => "bvadd",
        Alu::Sub => "bvsub",
        Alu::And => "bvand",
        Alu::Or => "bvor",
        Alu::Xor => "bvxor",
        Alu::Nor => "bvnor",
        Alu::Less => "bvslt",
        Alu::LessUnsigned => "bvult",
        Alu::ShiftLeft => "bvshl",
        Alu::ShiftRightUnsigned => "bvlshr",
        Alu::ShiftRight => "bvashr",
        Alu::Mul => "bvmul",
    };
    match alu {
        Alu::Less | Alu::LessUnsigned => format!("(ite ({name} {a} {b}) #x00000001 #x00000000)"),
        _ if alu.is_shift() => format!("({name} {a} (bvand {b} #x0000001f))"),
        _ => format!("({name} {a} {b})"),
    }
}
