//! Maps the caller's values to the allocator's, while the blocks are loaded in order.

use bytemuck::{Pod, Zeroable};

use crate::function::room::Map;
use crate::function::values::Val;
use crate::function::{Block, Class, Error, Position, Value};

/// An SSA value with its class, or nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Name(u32);

impl Name {
    /// `value`, in the class of the caller's `original`.
    #[inline(always)]
    pub(super) fn new(value: Val, original: Value) -> Self {
        Self(value.0 << 2 | u32::from(original.class_bits()))
    }

    /// `value`, in the same class.
    #[inline(always)]
    pub(super) fn with(self, value: Val) -> Self {
        Self(value.0 << 2 | self.0 & 3)
    }

    #[inline(always)]
    pub(super) fn value(self) -> Val {
        Val(self.0 >> 2)
    }

    #[inline(always)]
    pub(super) fn class(self) -> Class {
        Class::from_bits(self.0 as u8 & 3)
    }

    /// What a use of `value` reads, if this is of its class and was defined before `present`.
    #[inline(always)]
    pub(super) fn read(self, value: Value, present: Val) -> Result<Val, Fault> {
        if self.value().0.wrapping_sub(1) >= present.0 - 1 {
            Err(Fault::Undefined)
        } else if self.0 as u8 & 3 != value.class_bits() {
            Err(Fault::BadValue)
        } else {
            Ok(self.value())
        }
    }
}

/// What is wrong with a mention of a value.
#[derive(Clone, Copy)]
pub(super) enum Fault {
    BadValue,
    Undefined,
    Redefined,
}

impl Fault {
    #[cold]
    pub(super) fn of(self, value: Value, position: Position) -> Error {
        match self {
            Self::BadValue => Error::BadValue(value, position),
            Self::Undefined => Error::Undefined(value, position),
            Self::Redefined => Error::Redefined(value, position),
        }
    }
}

/// The current meaning of each of the caller's values.
pub(super) trait Names {
    /// Whether values are variables, and control flow is free.
    const MUTABLE: bool;

    /// What a use of `value` reads. The instruction's own defs, from `present` on, do not count.
    fn read(&self, value: Value, present: Val) -> Result<Val, Fault>;

    /// Makes `value` mean `new`. The instruction's own defs begin at `present`.
    fn write(&mut self, value: Value, new: Val, present: Val) -> Result<(), Fault>;

    /// Begins `block`, and gets each parameter that a variable needs there from `param`.
    fn enter(
        &mut self,
        _block: Block,
        _param: impl FnMut(Class) -> Result<Val, Error>,
    ) -> Result<(), Error> {
        Ok(())
    }

    /// Follows an edge to `block`, and tells `arg` the argument for each such parameter.
    fn pass(
        &mut self,
        _block: Block,
        _arg: impl FnMut(Name) -> Result<(), Error>,
    ) -> Result<(), Error> {
        Ok(())
    }
}

/// The names of a function in SSA form: each is given once.
pub(super) struct Ssa<'s>(pub(super) &'s mut Map<usize, Name>);

impl Ssa<'_> {
    /// The caller's name for `value`.
    #[cold]
    pub(super) fn original(&self, value: Val) -> Value {
        let mut names = (0..).zip(self.0.as_slice());
        let found = names.find(|(_, name)| name.value() == value);
        found.map_or(Value::int(0), |(number, name)| Value::new(name.class(), number))
    }
}

impl Names for Ssa<'_> {
    const MUTABLE: bool = false;

    #[inline(always)]
    fn read(&self, value: Value, present: Val) -> Result<Val, Fault> {
        let name = self.0.as_slice().get(value.index()).ok_or(Fault::BadValue)?;
        name.read(value, present)
    }

    #[inline(always)]
    fn write(&mut self, value: Value, new: Val, _: Val) -> Result<(), Fault> {
        let name = self.0.as_mut_slice().get_mut(value.index()).ok_or(Fault::BadValue)?;
        match core::mem::replace(name, Name::new(new, value)).value() {
            Val::NONE => Ok(()),
            _ => Err(Fault::Redefined),
        }
    }
}
