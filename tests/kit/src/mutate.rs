//! Small random changes, which mostly break a function or its allocation.

use fastrand::Rng;
use regtint::function::{
    Block, Class, Constraint, Edit, Form, Home, Location, Operand, Reg, Role, Slot, Value,
};
use regtint_formats::function::{Placement, Routine};

/// Changes one thing about `routine`, unless it lacks what was chosen to change.
pub fn function(rng: &mut Rng, routine: &mut Routine) -> Option<()> {
    let class = Class::ALL[rng.usize(..3) * rng.usize(..2)];
    let values: Vec<_> = routine.values().collect();
    let stray = Value::new(class, rng.u32(..=routine.value_count));
    let value = rng.choice(values).filter(|_| rng.u8(..4) > 0).unwrap_or(stray);
    let (reg, small) = (Reg::new(class, rng.u8(..8)), rng.u8(..5));
    let to = Block::new(rng.u32(..=routine.blocks.len() as u32));
    let inst_count = routine.insts.len() as u32;
    let (block, inst) = (rng.choice(&mut routine.blocks)?, rng.choice(&mut routine.insts)?);
    let role = [Role::Use, Role::LateUse, Role::Def, Role::EarlyDef][rng.usize(..4)];
    let constraint = [
        Constraint::Reg,
        Constraint::Any,
        Constraint::Stack,
        Constraint::Fixed(reg),
        Constraint::Reuse(small),
        Constraint::Limit(small),
        Constraint::Reserved(reg),
    ][rng.usize(..7)];
    match rng.u8(..20) {
        0..3 => inst.operands.push(Operand::new(value, role, constraint)),
        3..6 => rng
            .choice(&mut inst.operands)
            .map(|it| *it = Operand::new(value, it.role(), it.constraint()))?,
        6 => rng.choice(&mut inst.operands).map(|it| *it = it.with(constraint))?,
        7 => _ = inst.operands.pop()?,
        8 => inst.clobbers.insert(reg),
        9 => inst.is_copy = true,
        10 => block.edges.push((to, Vec::new())),
        11 => rng.choice(&mut block.edges)?.0 = to,
        12 => _ = block.edges.pop()?,
        13 => rng.choice(&mut block.edges)?.1.push(value),
        14 => _ = rng.choice(&mut block.edges)?.1.pop()?,
        15 => block.params.push(value),
        16 => {
            *[&mut block.insts.start, &mut block.insts.end][rng.usize(..2)] =
                rng.u32(..inst_count + 2);
        }
        17 => routine.form = [Form::Ssa, Form::Mutable, Form::Lenient][rng.usize(..3)],
        18 if rng.bool() => routine.entry = to.number(),
        18 => routine.homes.push((value, Home::new(small.into()))),
        _ => _ = routine.recomputable.insert(value),
    }
    Some(())
}

/// Changes one location or edit of `placement`, unless it lacks what was chosen to change.
pub fn placement(rng: &mut Rng, placement: &mut Placement) -> Option<()> {
    let (regs, slot): (Vec<_>, _) =
        (placement.written.iter().collect(), rng.u32(..=placement.frame_size));
    let (reg, slot) = (rng.choice(regs)?, Slot::new(slot));
    if rng.u8(..3) == 0 {
        let locations = rng.choice(&mut placement.locations)?.as_mut()?;
        let location = rng.choice(locations)?;
        *location = if rng.u8(..4) > 0 { Location::Reg(reg) } else { Location::Slot(slot) };
        return Some(());
    }
    let edits = rng.choice(placement.edits.values_mut())?;
    let index = rng.choice(0..edits.len())?;
    match (rng.u8(..4), &mut edits[index]) {
        (0, _) => _ = edits.remove(index),
        (1, _) => edits.swap(index, index.saturating_sub(1)),
        (2, Edit::Store { to: place, .. } | Edit::Load { from: place, .. }) => *place = slot,
        (2, Edit::Move { from, .. }) | (_, Edit::Store { from, .. }) => *from = reg,
        (
            _,
            Edit::Move { to, .. }
            | Edit::Load { to, .. }
            | Edit::LoadHome { to, .. }
            | Edit::Recompute { to, .. },
        ) => *to = reg,
    }
    Some(())
}
