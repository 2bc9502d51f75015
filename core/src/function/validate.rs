//! Explains why a function is refused.
//!
//! The allocator notices every fault, but only says what costs it nothing to know. Here the
//! function is searched again, for the other half of the story.

use core::fmt;

use super::cfg::Cfg;
use super::machine::below;
use super::{
    Block, Class, Constraint, Error, Form, Function, Inst, Machine, Operand, Position, Reg, Role,
    Value, linear_scan,
};

/// What lies behind an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Cause {
    /// Nothing in reachable code defines the value.
    #[error("nothing defines it")]
    NeverDefined,
    /// The value is defined here, but not on every path.
    #[error("a path gets there without passing its definition at {0}")]
    NotOnEveryPath(Position),
    /// The value is defined here as well.
    #[error("it is also defined at {0}")]
    AlsoDefined(Position),
    /// The value has this class here.
    #[error("it is {0} at {1}")]
    OtherClass(Class, Position),
    /// An edge has so many arguments for so many parameters.
    #[error("it passes {0} for {1}")]
    ArgumentCount(u32, u32),
    /// This argument is not of the class of this parameter.
    #[error("{0} and {1} differ in class")]
    ArgumentClass(Value, Value),
    /// The edge's target has several predecessors, and this branch leaves no place for moves.
    #[error(
        "its target has other predecessors, and {0} has other successors, operands or clobbers"
    )]
    BusyBranch(Inst),
    /// A fixed register is not allocatable, or not of its value's class.
    #[error("{0} is not an allocatable register of its class")]
    NotAllocatable(Reg),
    /// A register that is named as reserved is allocatable.
    #[error("{0} is allocatable, and so is not reserved")]
    Allocatable(Reg),
    /// An operand cannot reuse the one with this index.
    #[error(
        "only a def can reuse operand {0}, if that is an early use of its class in a register, and no other def does"
    )]
    NotReusable(u8),
    /// The operands with these indices need this register at the same moment.
    #[error("operands {0} and {1} both need {2}")]
    SameRegister(u16, u16, Reg),
    /// The operand with this index needs this register while it is clobbered.
    #[error("operand {0} needs {1}, which is also clobbered")]
    Clobbered(u16, Reg),
    /// At one moment, more registers of a class are needed than are there.
    #[error(
        "it needs {needed} {class} {} at once, and can have {available}",
        if *.needed == 1 { "register" } else { "registers" }
    )]
    Crowded {
        /// The class.
        class: Class,
        /// The registers that operands need.
        needed: u16,
        /// Those that limits and clobbers leave them.
        available: u16,
    },
}

/// An [`Error`] at its exact place, with its cause if there is more to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Diagnosis {
    /// What is wrong.
    pub error: Error,
    /// Why.
    pub cause: Option<Cause>,
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)?;
        self.cause.map_or(Ok(()), |cause| write!(f, ": {cause}"))
    }
}

impl core::error::Error for Diagnosis {}

/// Tells whether `function` can be allocated, and in detail why not. The buffer must be as large as
/// for a strategy.
pub fn validate(
    function: &impl Function,
    machine: &Machine<'_>,
    scratch: &mut [u64],
) -> Result<(), Diagnosis> {
    let Err(error) = linear_scan(function, machine, scratch) else { return Ok(()) };
    let cause = match error {
        Error::Undefined(value, position) => {
            let explained = undefined(function, value, position, scratch);
            return Err(explained.unwrap_or_else(|error| Diagnosis { error, cause: None }));
        }
        Error::Redefined(value, position) => {
            let mut others = mentions(function, value).filter(|it| it.is_def && it.at != position);
            Some(Cause::AlsoDefined(others.next().map_or(position, |other| other.at)))
        }
        Error::BadValue(value, _) => {
            let other = mentions(function, value).find(|other| other.class != value.class());
            other.map(|other| Cause::OtherClass(other.class, other.at))
        }
        Error::CriticalEdge(from, _) => terminator(function, from).map(Cause::BusyBranch),
        Error::ArgumentMismatch(from, to) => mismatch(function, from, to),
        Error::BadConstraint(inst, index) => {
            function.operands(inst).nth(index.into()).and_then(bad_constraint)
        }
        Error::Unsatisfied(inst) => {
            collision(function, inst).or_else(|| crowding(function, machine, inst))
        }
        _ => None,
    };
    Err(Diagnosis { error, cause })
}

/// An occurrence of a value.
#[derive(Clone, Copy)]
struct Mention {
    block: Block,
    at: Position,
    /// Grows along the block.
    time: u64,
    class: Class,
    is_def: bool,
}

fn terminator(function: &impl Function, block: Block) -> Option<Inst> {
    function.insts(block).next_back().filter(|&last| last < function.inst_count()).map(Inst::new)
}

/// Every mention of the value with the number of `value`.
fn mentions(function: &impl Function, value: Value) -> impl Iterator<Item = Mention> {
    let whole = (0..function.block_count()).map(Block::new);
    let blocks = whole.filter_map(|block| Some((block, terminator(function, block)?)));
    blocks.flat_map(move |(block, branch)| {
        let homes = (block == function.entry()).then(|| function.homes().map(|(value, _)| value));
        let params = function.params(block).chain(homes.into_iter().flatten());
        let params = params.map(move |param| (param, Position::Block(block), 0, true));
        let operands = function.insts(block).map(Inst::new).flat_map(move |inst| {
            function.operands(inst).filter_map(move |operand| {
                let is_def = operand.role().is_def();
                let time = 2 * u64::from(inst.number()) + 1 + u64::from(is_def);
                Some((operand.value()?, Position::Inst(inst), time, is_def))
            })
        });
        let edges = function.successors(block).enumerate();
        let args = edges.flat_map(move |(index, _)| function.args(block, index));
        let args = args.map(move |arg| (arg, Position::Inst(branch), u64::MAX, false));
        params.chain(operands).chain(args).filter_map(move |(other, at, time, is_def)| {
            let class = other.class();
            (other.number() == value.number()).then_some(Mention { block, at, time, class, is_def })
        })
    })
}

/// Finds the read of `value` that the allocator saw at `position`, and a definition that it misses.
fn undefined(
    function: &impl Function,
    value: Value,
    position: Position,
    scratch: &mut [u64],
) -> Result<Diagnosis, Error> {
    let (cfg, dominators) = Cfg::with_dominators(function, scratch)?;
    let reachable = || mentions(function, value).filter(|it| cfg.is_reachable(it.block));
    let def = reachable().find(|mention| mention.is_def);
    let is_exposed = |read: &Mention| match def {
        _ if function.form() != Form::Ssa => position == Position::Block(read.block),
        Some(def) if def.block == read.block => def.time > read.time,
        Some(def) => !dominators.dominates(def.block, read.block),
        None => true,
    };
    let read = reachable().filter(|mention| !mention.is_def).find(is_exposed);
    let cause = def.map_or(Cause::NeverDefined, |def| Cause::NotOnEveryPath(def.at));
    let error = Error::Undefined(value, read.map_or(position, |read| read.at));
    Ok(Diagnosis { error, cause: Some(cause) })
}

fn mismatch(function: &impl Function, from: Block, to: Block) -> Option<Cause> {
    let mut edges = function.successors(from).enumerate().filter(|&(_, other)| other == to);
    edges.find_map(|(index, _)| {
        let (args, params) = (function.args(from, index).count(), function.params(to).count());
        let mut pairs = function.args(from, index).zip(function.params(to));
        let differing = pairs.find(|(arg, param)| arg.class() != param.class());
        let by_class = differing.map(|(arg, param)| Cause::ArgumentClass(arg, param));
        (args != params).then_some(Cause::ArgumentCount(args as u32, params as u32)).or(by_class)
    })
}

fn bad_constraint(operand: Operand) -> Option<Cause> {
    match operand.constraint() {
        Constraint::Fixed(reg) => Some(Cause::NotAllocatable(reg)),
        Constraint::Reserved(reg) => Some(Cause::Allocatable(reg)),
        Constraint::Reuse(index) => Some(Cause::NotReusable(index)),
        _ => None,
    }
}

/// The early and the late moment of an instruction, each by the role that does without it.
const MOMENTS: [Role; 2] = [Role::Def, Role::Use];

/// The operands of `inst` that need a location at a moment, with their indices. A def that reuses
/// an operand has that one's constraint, and stands for it when late.
fn present(
    function: &impl Function,
    inst: Inst,
    absent: Role,
) -> impl Iterator<Item = (u16, Operand)> {
    let all = (0..=u16::MAX).zip(function.operands(inst));
    all.filter(move |(_, operand)| operand.role() != absent).filter_map(move |(index, operand)| {
        let Constraint::Reuse(input) = operand.constraint() else { return Some((index, operand)) };
        let input = function.operands(inst).nth(input.into()).filter(|_| absent == Role::Use)?;
        let is_free = input.constraint() == Constraint::Any;
        Some((index, operand.with(if is_free { Constraint::Reg } else { input.constraint() })))
    })
}

/// Whether two operands can be in one register.
fn can_share(a: Operand, b: Operand) -> bool {
    !a.role().is_def() && !b.role().is_def() && a.value() == b.value()
}

fn collision(function: &impl Function, inst: Inst) -> Option<Cause> {
    MOMENTS.into_iter().find_map(|absent| {
        present(function, inst, absent).find_map(|(index, operand)| {
            let Constraint::Fixed(reg) = operand.constraint() else { return None };
            if absent == Role::Use && function.clobbers(inst).contains(reg) {
                return Some(Cause::Clobbered(index, reg));
            }
            let mut earlier =
                present(function, inst, absent).take_while(|&(other, _)| other < index);
            let (first, other) = earlier.find(|(_, it)| it.constraint() == operand.constraint())?;
            (!can_share(operand, other)).then_some(Cause::SameRegister(first, index, reg))
        })
    })
}

fn crowding(function: &impl Function, machine: &Machine<'_>, inst: Inst) -> Option<Cause> {
    let cases = Class::ALL.into_iter().flat_map(|class| MOMENTS.map(|absent| (class, absent)));
    let mut cases =
        cases.flat_map(|case| (0..=Reg::PER_CLASS).rev().map(move |limit| (case, limit)));
    cases.find_map(|((class, absent), limit)| {
        let clobbers = if absent == Role::Use { function.clobbers(inst).mask(class) } else { 0 };
        let available = (machine.allocatable().mask(class) & !clobbers & below(limit)).count_ones();
        let is_confined = |operand: &Operand| match operand.constraint() {
            Constraint::Reg => limit == Reg::PER_CLASS,
            Constraint::Limit(own) => own <= limit,
            Constraint::Fixed(reg) => reg.number() < limit,
            _ => false,
        };
        // More than this cannot be served, and are not worth counting.
        let mut needing = heapless::Vec::<Operand, { Reg::PER_CLASS as usize + 1 }>::new();
        for (_, operand) in present(function, inst, absent).filter(|(_, it)| is_confined(it)) {
            if operand.value.class() == class && !needing.iter().any(|&it| can_share(it, operand)) {
                _ = needing.push(operand);
            }
        }
        let (needed, available) = (needing.len() as u16, available as u16);
        (needed > available).then_some(Cause::Crowded { class, needed, available })
    })
}
