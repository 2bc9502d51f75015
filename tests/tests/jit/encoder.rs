//! The encoder against GNU's assembler.

use std::fmt::Write;
use std::process::Command;

use object::{Object, ObjectSection};
use regtint_jit::bytecode::{Binary, Relation};
use regtint_jit::thumb::{Access, Assembler};

const REGISTERS: [u16; 6] = [0, 3, 5, 7, 8, 11];
const MNEMONICS: [&str; 9] = ["add", "sub", "mul", "and", "orr", "eor", "lsl", "lsr", "asr"];
const CONDITIONS: [&str; 8] = ["eq", "ne", "lt", "ge", "gt", "le", "lo", "hs"];

/// Lines of assembly, each with what the encoder made for it.
#[derive(Default)]
struct Cases(Vec<(String, Vec<u16>)>);

impl Cases {
    fn add(&mut self, text: impl Into<String>, encode: impl FnOnce(&mut Assembler<'_>)) {
        let mut buffer = vec![0; 1 << 16];
        let mut asm = Assembler::new(&mut buffer);
        encode(&mut asm);
        self.0.push((text.into(), asm.finish().unwrap().to_vec()));
    }

    /// `$` in `text` becomes `s` if the encoding has 16 bits, since those set the flags.
    fn add_either(&mut self, text: &str, encode: impl FnOnce(&mut Assembler<'_>)) {
        self.add("", encode);
        let (line, code) = self.0.last_mut().unwrap();
        *line = text.replace('$', if code.len() == 1 { "s" } else { "" });
    }

    fn assert_agreed(self) {
        let folder = tempfile::tempdir().unwrap();
        let mut source = String::from(".syntax unified\n.cpu cortex-m4\n.thumb\n");
        self.0.iter().for_each(|(line, _)| writeln!(source, "{line}").unwrap());
        std::fs::write(folder.path().join("cases.s"), source).unwrap();
        let mut gas = Command::new("arm-none-eabi-as");
        assert!(
            gas.args(["cases.s", "-o", "cases.o"]).current_dir(&folder).status().unwrap().success()
        );
        let elf = std::fs::read(folder.path().join("cases.o")).unwrap();
        let file = object::File::parse(elf.as_slice()).unwrap();
        let (text, _) = file.section_by_name(".text").unwrap().data().unwrap().as_chunks();
        let mut theirs = text.iter().map(|&half| u16::from_le_bytes(half));
        for (line, ours) in self.0 {
            assert_eq!(ours, theirs.by_ref().take(ours.len()).collect::<Vec<_>>(), "{line}");
        }
    }
}

fn pairs() -> impl Iterator<Item = (u16, u16)> {
    REGISTERS.into_iter().flat_map(|a| REGISTERS.map(|b| (a, b)))
}

#[test]
#[ignore = "needs arm-none-eabi-as"]
fn arithmetic() {
    let mut cases = Cases::default();
    for ((binary, name), (d, n)) in
        Binary::ALL.into_iter().zip(MNEMONICS).flat_map(|op| pairs().map(move |it| (op, it)))
    {
        let is_shift = matches!(name, "lsl" | "lsr" | "asr");
        for m in REGISTERS {
            let text = match name {
                _ if is_shift => format!("and ip, r{m}, #31; {name}.w r{d}, r{n}, ip"),
                "add" if d.max(n).max(m) > 7 => format!("add.w r{d}, r{n}, r{m}"),
                _ => format!("{name}$ r{d}, r{n}, r{m}"),
            };
            cases.add_either(&text, |asm| asm.binary(binary, d, n, m));
        }
        for number in [0, 1, 7, 8, 31, 32, 255] {
            let text = match (is_shift, number % 32) {
                (true, 0) => format!("mov r{d}, r{n}"),
                (true, shift) => format!("{name}$ r{d}, r{n}, #{shift}"),
                _ if binary == Binary::Mul => format!("movw ip, #{number}; mul r{d}, r{n}, ip"),
                _ => format!("{name}$ r{d}, r{n}, #{number}"),
            };
            cases.add_either(&text, |asm| asm.binary_small(binary, d, n, number));
        }
    }
    let low_sum = cases.0.iter().find(|(line, _)| line.contains(" r0, r3, r5")).unwrap();
    assert_eq!(low_sum.0, "adds r0, r3, r5");
    cases.assert_agreed();
}

#[test]
#[ignore = "needs arm-none-eabi-as"]
fn moves_comparisons_and_memory() {
    let mut cases = Cases::default();
    for (a, b) in pairs() {
        cases.add(format!("mov r{a}, r{b}"), |asm| asm.mov(a, b));
        cases.add(format!("cmp r{a}, r{b}"), |asm| asm.compare(a, b));
        cases
            .add(format!("ldr r{a}, [r{b}, r9, lsl #2]"), |asm| asm.element(Access::Load, a, b, 9));
        cases.add(format!("str r9, [r{a}, r{b}, lsl #2]"), |asm| {
            asm.element(Access::Store, 9, a, b);
        });
    }
    for r in REGISTERS {
        cases.add(format!("movw r{r}, #0xa9c3"), |asm| asm.constant(r, 0xa9c3));
        cases
            .add(format!("movw r{r}, #0x563c; movt r{r}, #0xffff"), |asm| asm.constant(r, !0xa9c3));
        cases.add(format!("cmp r{r}, #255"), |asm| asm.compare_with(r, 255));
        cases.add(format!("movw ip, #256; cmp r{r}, ip"), |asm| asm.compare_with(r, 256));
        for (access, name) in [(Access::Load, "ldr"), (Access::Store, "str")] {
            for word in [0, 255, 256, 1023] {
                cases.add(format!("{name} r{r}, [sp, #{}]", 4 * word), |asm| {
                    asm.stack(access, r, word);
                });
            }
            cases.add(format!("movw ip, #1024; {name} r{r}, [sp, ip, lsl #2]"), |asm| {
                asm.stack(access, r, 1024);
            });
        }
        for relation in Relation::ALL {
            let (mov, [yes, no]) = (
                if r < 8 { "mov" } else { "movw" },
                [relation, relation.opposite()].map(|it| CONDITIONS[it as usize]),
            );
            cases.add(format!("ite {yes}; {mov}{yes} r{r}, #1; {mov}{no} r{r}, #0"), |asm| {
                asm.test(r, relation);
            });
        }
    }
    cases.assert_agreed();
}

#[test]
#[ignore = "needs arm-none-eabi-as"]
fn frames_calls_and_branches() {
    let mut cases = Cases::default();
    cases.add("push {lr}", |asm| asm.enter(0, 0));
    cases.add("push {r4, r7, lr}; sub sp, #508", |asm| asm.enter(0x90, 127));
    cases.add("add sp, #508; pop {r4, r7, pc}", |asm| asm.leave(0x90, 127));
    cases.add("push {r5, r11, lr}; movw ip, #512; sub.w sp, sp, ip", |asm| asm.enter(0x820, 128));
    cases.add("movw ip, #512; add.w sp, sp, ip; pop {r5, r11, pc}", |asm| asm.leave(0x820, 128));
    cases.add("movw ip, #0x1235; movt ip, #0x800; blx ip", |asm| asm.call(0x0800_1235));
    for (relation, name) in Relation::ALL.map(Some).into_iter().zip(CONDITIONS).chain([(None, "")])
    {
        for gap in [1, 126, 127, 1022, 1023, 40_000] {
            let filler = format!(".fill {gap}, 2, 0x4600");
            let fill = |asm: &mut Assembler<'_>| (0..gap).for_each(|_| asm.mov(0, 0));
            cases.add(format!("1: {filler}; b{name} 1b"), |asm| {
                fill(asm);
                asm.branch_back(relation, 0);
            });
            cases.add(format!("b{name}.w 1f; {filler}; 1:"), |asm| {
                let branch = asm.branch_ahead();
                fill(asm);
                asm.patch(branch, relation);
            });
        }
    }
    cases.assert_agreed();
}
