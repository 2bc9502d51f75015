//! Whole functions: a location for each operand, and the moves, stores and loads to insert.
//!
//! Describe the target as a [`Machine`]. Implement [`Function`] over your IR, or fill a
//! [`Builder`]. Pass both, with a scratch buffer, to a strategy:
//!
//! | strategy | use it for |
//! |---|---|
//! | [`greedy()`] | the fewest moves and spills |
//! | [`linear_scan()`] | the least time and flash |
//! | [`coloring()`] | comparing with the textbook: Chaitin's allocator on an interference graph |
//!
//! ```
//! use regtint::function::{Builder, Class, Inst, Machine, Operand, Reg, RegSet, Site, Value};
//!
//! const MACHINE: Machine = Machine::new(&[RegSet::range(Class::Int, 0..4)]);
//! let ([a, b, sum], [r0, r1]) = ([0, 1, 2].map(Value::int), [0, 1].map(Reg::int));
//!
//! let mut function = Builder::<1, 3, 8>::new();
//! function.inst(&[Operand::write(a).fixed(r0), Operand::write(b).fixed(r1)])?;
//! let add = function.inst(&[Operand::write(sum), Operand::read(a), Operand::read(b)])?;
//! function.inst(&[Operand::read(sum).fixed(r1)])?;
//!
//! let mut scratch = [0; regtint::function::scratch_estimate(1, 3, 3)];
//! let allocation = regtint::function::greedy(&function, &MACHINE, &mut scratch)?;
//! assert!(allocation.locations(add).map(|at| at.reg()).eq([r1, r0, r1].map(Some)));
//! assert!((0..3).all(|inst| allocation.edits(Site::Before(Inst::new(inst))).count() == 0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The [`Allocation`] borrows from the buffer, whose old contents never matter. A strategy that is
//! never called is not linked. [`check()`] proves an allocation right, [`cost()`] weighs it, and
//! [`validate()`] explains why a function is refused.
//!
//! # Limits
//!
//! A function has at most 8,388,607 each of blocks, instructions and definitions, and an
//! instruction at most 65,535 operands. Register pairs and overlapping registers are not modelled:
//! a 64-bit value on a 32-bit chip is two values.

pub mod cfg;

mod allocation;
mod builder;
mod check;
mod coloring;
mod cost;
mod emit;
mod error;
mod greedy;
mod linear_scan;
mod liveness;
mod machine;
mod model;
mod moves;
mod operand;
mod pipeline;
mod program;
mod room;
mod scan;
mod slots;
mod strategy;
mod validate;
mod values;
mod webs;

pub use allocation::{Allocation, Assignment, Edit, Location, Site, Slot};
pub use builder::{Builder, Full};
pub use check::{Checked, Violation, check};
pub use coloring::{MAX_COLORED_VALUES, coloring};
pub use cost::{Cost, cost};
pub use error::{Error, Position};
pub use greedy::greedy;
pub use linear_scan::linear_scan;
pub use machine::{Class, Machine, Reg, RegSet};
pub use model::{Block, Form, Function, Home, Inst, Value, loop_weight};
pub use operand::{Constraint, Operand, Role};
pub use strategy::{Strategy, UnknownStrategy, scratch_estimate};
pub use validate::{Cause, Diagnosis, validate};
