//! Bytecode from text.

use super::Bytes;
use crate::bytecode::{Binary, Op, Relation};

const BINARIES: [&str; 9] = ["+", "-", "*", "&", "|", "^", "<<", ">>>", ">>"];
const RELATIONS: [&str; 8] = ["==", "!=", "<", ">=", ">", "<=", "u<", "u>="];

/// Assembles `text`, or returns the word that it cannot take.
///
/// The first line names the locals, and the rest is in postfix order. A number or a local is pushed,
/// and `=x` sets a local. `there:` is a label, to which `!there` jumps, and `?there` if the value
/// that it pops is not zero. Then there are `load`, `store`, `call`, `return`, and C's operators.
pub fn assemble(text: &str) -> Result<Bytes, &str> {
    let (locals, body) = text.split_once('\n').ok_or(text)?;
    let local = |name: &str| locals.split_whitespace().position(|it| it == name)?.try_into().ok();
    let label = |name: &str| {
        let mut offset = 1;
        for word in body.split_whitespace() {
            match word.strip_suffix(':') {
                Some(label) if label == name => return Some(offset),
                Some(_) => {}
                None => offset += op(word, local, |_| Some(0))?.encode().count() as u16,
            }
        }
        None
    };
    let mut bytes =
        Bytes::from_array([locals.split_whitespace().count().try_into().map_err(|_| locals)?]);
    for word in body.split_whitespace().filter(|word| !word.ends_with(':')) {
        let mut encoding = op(word, local, label).ok_or(word)?.encode();
        encoding.try_for_each(|byte| bytes.push(byte)).map_err(|_| word)?;
    }
    Ok(bytes)
}

fn op(
    word: &str,
    local: impl Fn(&str) -> Option<u8>,
    label: impl Fn(&str) -> Option<u16>,
) -> Option<Op> {
    let among = |words: &[&str]| words.iter().position(|&known| known == word);
    let hex = || u32::from_str_radix(word.strip_prefix("0x")?, 16).ok();
    Some(match (word, word.split_at_checked(1)?) {
        ("load", _) => Op::Load,
        ("store", _) => Op::Store,
        ("call", _) => Op::Call,
        ("return", _) => Op::Return,
        _ if let Some(index) = among(&BINARIES) => Op::Binary(Binary::ALL[index]),
        _ if let Some(index) = among(&RELATIONS) => Op::Compare(Relation::ALL[index]),
        _ if let Some(number) = word.parse().ok().or(hex().map(u32::cast_signed)) => {
            Op::Const(number)
        }
        (_, ("=", name)) => Op::Set(local(name)?),
        (_, ("!", name)) => Op::Jump(label(name)?),
        (_, ("?", name)) => Op::JumpIf(label(name)?),
        _ => Op::Get(local(word)?),
    })
}
