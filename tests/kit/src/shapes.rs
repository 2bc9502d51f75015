//! Functions of any size, in the shapes that tend to make an allocator quadratic.

use std::fmt::Write;

use regtint_formats::Source;
use regtint_formats::function::{FunctionFile, read};

/// A name, and what makes about so many instructions of that shape.
pub type Shape = (&'static str, fn(usize) -> FunctionFile);

/// Every shape.
pub const ALL: [Shape; 6] = [
    ("one block", one_block),
    ("a chain of diamonds", diamonds),
    ("nested loops", nested_loops),
    ("block parameters", parameters),
    ("call results", call_results),
    ("a switch", switch),
];

const MACHINE: &str = "registers r0-r8\nregisters r9-r13\ncallee-saved r9-r13\n";

fn parse(body: &str) -> FunctionFile {
    let text = format!("{MACHINE}start:\n a:r0 = arguments\n{body}");
    read(&Source::new("shape", text)).expect("it is well formed")
}

fn join(numbers: impl Iterator<Item = usize>, item: impl Fn(usize) -> String) -> String {
    numbers.map(item).collect::<Vec<_>>().join(", ")
}

/// Writes `count` instructions that make `{name}0` and on, each from the last and an older one.
fn chain(text: &mut String, name: &str, seed: &str, count: usize, reach: usize) {
    _ = writeln!(text, "{name}0 = op {seed}");
    for index in 1..count {
        let (last, older) = (index - 1, index.saturating_sub(1 + index * 7919 % reach));
        _ = match index % 50 {
            0 => writeln!(text, "{name}{index}:r0 = call {name}{last}:r1 [clobbers r1-r8]"),
            _ => writeln!(text, "{name}{index} = op {name}{last}, {name}{older}"),
        };
    }
}

/// A tenth of all values are live at once.
fn one_block(insts: usize) -> FunctionFile {
    let mut text = String::new();
    chain(&mut text, "v", "a", insts, insts / 4);
    parse(&(text + "return"))
}

/// A block for each four instructions, and values that cross a few.
fn diamonds(insts: usize) -> FunctionFile {
    let mut text = String::from("jump -> top0(a)\n");
    for this in 0..insts / 12 {
        let (next, older) = (this + 1, this.saturating_sub(3));
        _ = writeln!(
            text,
            "top{this}(p{this}):\n x{this} = op p{this}\n test x{this}, x{older} -> l{this}, r{this}"
        );
        for side in ["l", "r"] {
            _ = writeln!(text, "{side}{this}:");
            chain(&mut text, &format!("{side}{this}_"), &format!("x{this}"), 4, 2);
            _ = writeln!(text, "jump -> top{next}({side}{this}_3)");
        }
    }
    parse(&format!("{text}top{}(result):\n return result, a", insts / 12))
}

/// A loop for each hundred instructions, each with its own counter.
fn nested_loops(insts: usize) -> FunctionFile {
    let (mut text, depth) = (String::new(), insts / 100);
    for level in 0..depth {
        _ = writeln!(text, "jump -> head{level}(a)\nhead{level}(i{level}):");
        chain(&mut text, &format!("v{level}_"), &format!("i{level}"), 96, 20);
    }
    for level in (0..depth).rev() {
        _ = writeln!(text, "n{level} = op i{level}\n test n{level} -> again{level}, exit{level}");
        _ = writeln!(text, "again{level}:\n jump -> head{level}(n{level})\nexit{level}:");
    }
    parse(&(text + "return"))
}

/// A loop with a parameter for each hundred instructions, which it rotates.
fn parameters(insts: usize) -> FunctionFile {
    let count = insts / 100;
    let [args, params] = [join(0..count, |_| "a".into()), join(0..count, |n| format!("p{n}"))];
    let mut text = format!("jump -> head({args})\nhead({params}):\n");
    (0..count).for_each(|n| chain(&mut text, &format!("v{n}_"), &format!("p{n}"), 100, 10));
    let next = |n: usize| {
        if n.is_multiple_of(2) { format!("v{n}_99") } else { format!("p{}", (n + 2) % count) }
    };
    parse(&format!(
        "{text}test a -> again, exit\nagain:\n jump -> head({})\nexit:\n return",
        join(0..count, next)
    ))
}

/// A hundred calls, each with a result for each hundred instructions.
fn call_results(insts: usize) -> FunctionFile {
    let (mut text, count) = (String::new(), insts / 100);
    for call in 0..100 {
        let results = join(0..count, |n| format!("v{call}_{n}:any"));
        _ = writeln!(text, "{results} = call a:r0 [clobbers r0-r8]");
        (0..count).for_each(|n| _ = writeln!(text, "op v{call}_{n}"));
    }
    parse(&(text + "return"))
}

/// An interpreter's loop, with a case for each ten instructions.
fn switch(insts: usize) -> FunctionFile {
    let cases = join(0..insts / 10, |n| format!("case{n}"));
    let mut text = format!("jump -> head(a, a)\nhead(x, y):\n switch x -> exit, {cases}\n");
    for case in 0..insts / 10 {
        _ = writeln!(text, "case{case}:");
        chain(&mut text, &format!("v{case}_"), "y", 9, 4);
        _ = writeln!(text, "jump -> head(v{case}_8, x)");
    }
    parse(&(text + "exit:\n return a"))
}
