//! Converts regalloc2's registers and operands.
//!
//! Apart from its value, an operand is one of about 1,300. Looking that up costs a third of what
//! decoding it does, and the allocator does little else for most operands.

use std::sync::LazyLock;

use regalloc2::{self as ra, OperandConstraint, OperandKind, OperandPos, PReg, RegClass, VReg};
use regtint::function::{Class, Constraint, Operand, Reg, Role, Value};

pub(crate) const CLASSES: [RegClass; 3] = [RegClass::Int, RegClass::Float, RegClass::Vector];

#[inline(always)]
pub(crate) fn class(class: RegClass) -> Class {
    match class {
        RegClass::Int => Class::Int,
        RegClass::Float => Class::Float,
        RegClass::Vector => Class::Vector,
    }
}

#[inline(always)]
pub(crate) fn reg(preg: PReg) -> Reg {
    Reg::new(class(preg.class()), preg.hw_enc() as u8)
}

#[inline(always)]
pub(crate) fn value(vreg: VReg) -> Value {
    Value::new(class(vreg.class()), vreg.vreg() as u32)
}

#[cold]
fn decode(operand: ra::Operand) -> Operand {
    let role = match (operand.kind(), operand.pos()) {
        (OperandKind::Use, OperandPos::Early) => Role::Use,
        (OperandKind::Use, OperandPos::Late) => Role::LateUse,
        (OperandKind::Def, OperandPos::Late) => Role::Def,
        (OperandKind::Def, OperandPos::Early) => Role::EarlyDef,
    };
    let constraint = match operand.constraint() {
        OperandConstraint::Reg => Constraint::Reg,
        OperandConstraint::Any => Constraint::Any,
        OperandConstraint::Stack => Constraint::Stack,
        OperandConstraint::FixedReg(preg) if operand.as_fixed_nonallocatable().is_some() => {
            return Operand::reserved(reg(preg));
        }
        OperandConstraint::FixedReg(preg) => Constraint::Fixed(reg(preg)),
        OperandConstraint::Reuse(index) => Constraint::Reuse(index as u8),
        OperandConstraint::Limit(limit) => Constraint::Limit(limit.try_into().unwrap_or(u8::MAX)),
    };
    Operand::new(value(operand.vreg()), role, constraint)
}

/// Every operand on `vreg`.
fn every_operand(vreg: VReg) -> impl Iterator<Item = ra::Operand> {
    let fixed =
        (0..=PReg::MAX).map(move |n| OperandConstraint::FixedReg(PReg::new(n, vreg.class())));
    let constraints = [OperandConstraint::Any, OperandConstraint::Reg, OperandConstraint::Stack]
        .into_iter()
        .chain(fixed)
        .chain((0..32).map(OperandConstraint::Reuse))
        .chain((0..=PReg::MAX_BITS).map(|bits| OperandConstraint::Limit(1 << bits)));
    constraints.flat_map(move |constraint| {
        let moments = move |kind| {
            [OperandPos::Early, OperandPos::Late]
                .map(|pos| ra::Operand::new(vreg, constraint, kind, pos))
        };
        [OperandKind::Use, OperandKind::Def].into_iter().flat_map(moments)
    })
}

/// Each kind of operand, by the bits above the number of its value.
pub(crate) struct Table([Operand; 1 << 11]);

pub(crate) static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = [Operand::read(Value::int(0)); _];
    for operand in CLASSES.into_iter().flat_map(|class| every_operand(VReg::new(0, class))) {
        table[Table::key(operand)] = decode(operand);
    }
    Table(table)
});

impl Table {
    #[inline(always)]
    fn key(operand: ra::Operand) -> usize {
        (operand.bits() >> u32::BITS) as usize % (1 << 11)
    }

    #[inline(always)]
    pub(crate) fn convert(&self, operand: ra::Operand) -> Operand {
        let number = operand.bits() as u32;
        if number < VReg::MAX as u32 {
            self.0[Self::key(operand)].renumbered(number)
        } else {
            decode(operand)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The table relies on the layout of an operand's bits.
    #[test]
    fn the_table_agrees_with_the_accessors() {
        for (class, number) in
            CLASSES.into_iter().flat_map(|c| [0, 77, VReg::MAX - 1, VReg::MAX].map(|n| (c, n)))
        {
            for operand in every_operand(VReg::new(number, class)) {
                assert_eq!(TABLE.convert(operand), decode(operand), "{operand}");
            }
        }
    }
}
