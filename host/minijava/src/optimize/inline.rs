//! Replaces calls with the bodies of their functions.

use crate::vapor::{BlockId, Exit, Function, Inst, Symbol, Value, Var};

/// The size up to which a function is inlined anywhere, and where it is mentioned once.
const SMALL: usize = 16;
const UNSHARED: usize = 200;

pub(super) fn is_worthwhile(function: &Function, mentions: usize) -> bool {
    function.insts().count() + function.blocks.len() <= if mentions == 1 { UNSHARED } else { SMALL }
}

/// Inlines each call for which `callee` has a function. What that brings in is left as it is.
pub(super) fn expand<'a>(function: &mut Function, callee: impl Fn(Symbol) -> Option<&'a Function>) {
    let mut order = Vec::new();
    for mut id in function.ids() {
        order.push(id);
        for inst in std::mem::take(&mut function[id].insts) {
            match inst {
                Inst::Call(result, Value::Symbol(symbol), ref arguments)
                    if let Some(callee) =
                        callee(symbol).filter(|it| it.params.len() == arguments.len()) =>
                {
                    let first = function.blocks.len() as u32;
                    id = splice(function, id, callee, arguments, result);
                    order.extend((first..=id.0).map(BlockId));
                }
                _ => function[id].insts.push(inst),
            }
        }
    }
    function.reorder(&order);
}

/// Puts a copy of `callee` between `block` and its exit. Returns the block that now has that exit.
fn splice(
    function: &mut Function,
    block: BlockId,
    callee: &Function,
    arguments: &[Value],
    result: Option<Var>,
) -> BlockId {
    let first = function.blocks.len() as u32;
    let after = BlockId(first + callee.blocks.len() as u32);
    let mut renamed = foldhash::HashMap::default();
    let mut rename = |var: &mut Var, function: &mut Function| {
        *var = *renamed
            .entry(*var)
            .or_insert_with(|| function.variable(&callee.variables[var.0 as usize]));
    };
    for (mut param, &argument) in callee.params.iter().copied().zip(arguments) {
        rename(&mut param, function);
        function[block].insts.push(Inst::Copy(param, argument));
    }
    for mut copy in callee.blocks.iter().cloned() {
        copy.insts.iter_mut().flat_map(Inst::results_mut).for_each(|var| rename(var, function));
        for value in copy.insts.iter_mut().flat_map(Inst::values_mut).chain(copy.exit.values_mut())
        {
            if let Value::Var(var) = value {
                rename(var, function);
            }
        }
        copy.exit.targets_mut().for_each(|target| target.0 += first);
        if let Exit::Return(value) = copy.exit {
            copy.insts.extend(result.zip(value).map(|(to, value)| Inst::Copy(to, value)));
            copy.exit = Exit::Goto(after);
        }
        function.blocks.push(copy);
    }
    let exit = std::mem::replace(&mut function[block].exit, Exit::Goto(BlockId(first)));
    function.add_block(exit)
}
