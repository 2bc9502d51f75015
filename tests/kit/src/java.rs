//! Random MiniJava programs that javac accepts too, and that end.
//!
//! All classes descend from one that declares every method, and a method only calls earlier ones.

use std::fmt::Write;

use fastrand::Rng;

/// Names that something downstream could take for its own.
const CLASSES: [&str; 5] = ["add", "Add", "vmt_add", "$t0", "L"];
const METHODS: [&str; 6] = ["syscall", "func", "j", "ret", "é$", "Main"];
const VARIABLES: [&str; 14] =
    ["t", "in", "call", "out", "a0", "if0", "$v0", "local", "error", "__", "L1", "ra", "x_", "x$"];
const NUMBERS: [&str; 8] =
    ["32767", "32768", "65535", "65536", "2147483647", "1073741824", "305419896", "010"];

/// The class whose `main` runs.
pub const MAIN: &str = "Start";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Type {
    Int,
    Boolean,
    Array,
    Object,
}

impl Type {
    fn name(self) -> &'static str {
        ["int", "boolean", "int[]", CLASSES[0]][self as usize]
    }
}

type Scope = Vec<(Type, String)>;

/// The program for this `seed`.
pub fn program(seed: u64) -> String {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        signatures: Vec::new(),
        scope: Vec::new(),
        callable: 0,
        calls: 0,
    };
    for _ in METHODS {
        let most = if writer.rng.u8(..4) == 0 { 9 } else { 3 };
        let signature = (0..writer.rng.usize(1..=most)).map(|_| writer.kind()).collect();
        writer.signatures.push(signature);
    }
    let mut text = format!("class {MAIN} {{ public static void main(String[] a) {{\n");
    for class in CLASSES {
        _ = writeln!(text, "System.out.println(new {class}().go());");
    }
    text += "} }\n";
    let mut scopes: Vec<Scope> = Vec::new();
    for (index, class) in CLASSES.into_iter().enumerate() {
        let parent = writer.rng.choice(0..index);
        writer.scope = parent.map_or_default(|parent| scopes[parent].clone());
        let extends = parent.map_or_default(|parent| format!(" extends {}", CLASSES[parent]));
        let fields = writer.declare(4, &[]);
        _ = writeln!(text, "class {class}{extends} {{\n{}", declarations(&fields, ";\n"));
        scopes.push(writer.scope.clone());
        for method in 0..=METHODS.len() {
            if index == 0 || writer.rng.u8(..4) == 0 {
                text += &writer.method(method, &fields);
                writer.scope.clone_from(&scopes[index]);
            }
        }
        text += "}\n";
    }
    text
}

fn declarations(variables: &Scope, end: &str) -> String {
    variables.iter().map(|(kind, name)| format!("{} {name}{end}", kind.name())).collect()
}

struct Writer {
    rng: Rng,
    /// For each method the type of its result, and then those of its parameters.
    signatures: Vec<Vec<Type>>,
    scope: Scope,
    /// How many methods may be called, and how many more calls may be written.
    callable: usize,
    calls: usize,
}

impl Writer {
    fn kind(&mut self) -> Type {
        [Type::Boolean, Type::Array, Type::Object]
            .get(self.rng.usize(..7))
            .copied()
            .unwrap_or(Type::Int)
    }

    /// Brings variables of these `kinds` into scope, and then up to `more`. They hide what is there.
    fn declare(&mut self, more: usize, kinds: &[Type]) -> Scope {
        let (mut names, count) =
            (VARIABLES.map(String::from), kinds.len() + self.rng.usize(..=more));
        self.rng.shuffle(&mut names);
        let named = names.into_iter().take(count).enumerate();
        let new: Scope = named
            .map(|(index, name)| (kinds.get(index).copied().unwrap_or_else(|| self.kind()), name))
            .collect();
        self.scope.retain(|(_, name)| !new.iter().any(|(_, other)| other == name));
        self.scope.extend(new.iter().cloned());
        new
    }

    /// The method with this index, or past them all `go`, which also sets up the `fields`.
    fn method(&mut self, index: usize, fields: &Scope) -> String {
        let signature = self.signatures.get(index).cloned().unwrap_or(vec![Type::Int]);
        let mut params = self.declare(if index < METHODS.len() { 8 } else { 0 }, &signature[1..]);
        let locals = params.split_off(signature.len() - 1);
        let (name, params) = (METHODS.get(index).unwrap_or(&"go"), declarations(&params, ", "));
        let mut text = format!(
            "public {} {name}({}) {{\nint i0; int i1; int i2;\n",
            signature[0].name(),
            params.trim_end_matches(", ")
        );
        text += &declarations(&locals, ";\n");
        let unset = if index < METHODS.len() { &locals } else { fields };
        self.scope.retain(|variable| !locals.contains(variable));
        (self.callable, self.calls) = (index, 4);
        for (kind, name) in unset {
            _ = writeln!(text, "{name} = {};", self.expression(*kind, 1));
        }
        self.scope.extend(locals);
        (0..self.rng.usize(..8)).for_each(|_| text += &self.statement(0));
        format!("{text}return {};\n}}\n", self.expression(signature[0], 3))
    }

    fn variable(&mut self, kind: Type) -> Option<String> {
        let choices: Vec<_> = self.scope.iter().filter(|it| it.0 == kind).collect();
        self.rng.choice(choices).map(|(_, name)| name.clone())
    }

    fn statement(&mut self, depth: usize) -> String {
        let kind = self.kind();
        match (
            self.rng.u8(..if depth < 3 { 12 } else { 9 }),
            self.variable(kind),
            self.variable(Type::Array),
        ) {
            (0..5, Some(name), _) => format!("{name} = {};\n", self.expression(kind, 3)),
            (5, _, Some(array)) => {
                format!("{array}[{}] = {};\n", self.index(), self.expression(Type::Int, 2))
            }
            (9..11, ..) => format!(
                "if ({}) {}else {}",
                self.expression(Type::Boolean, 2),
                self.statement(depth + 1),
                self.statement(depth + 1)
            ),
            (11, ..) => {
                let (i, rounds) = (format!("i{depth}"), self.rng.u8(..4));
                let body = [self.statement(depth + 1), self.statement(depth + 1)].concat();
                format!("{{ {i} = 0; while ({i} < {rounds}) {{\n{body}{i} = {i} + 1; }} }}\n")
            }
            _ => format!("System.out.println({});\n", self.expression(Type::Int, 3)),
        }
    }

    /// It is seldom out of bounds.
    fn index(&mut self) -> String {
        if self.rng.u8(..40) == 0 {
            self.expression(Type::Int, 1)
        } else {
            self.rng.u8(..3).to_string()
        }
    }

    /// An operand for a postfix operator. A variable is seldom chosen, as it may be null.
    fn receiver(&mut self, kind: Type, depth: u8) -> String {
        match (kind, self.rng.u8(..8)) {
            (_, 0..2) => format!("({})", self.expression(kind, depth)),
            (Type::Object, 2..6) => "this".to_owned(),
            _ => format!("({})", self.creation(kind)),
        }
    }

    fn creation(&mut self, kind: Type) -> String {
        match (kind, self.rng.u8(..100)) {
            (Type::Int, ..20) => NUMBERS[self.rng.usize(..NUMBERS.len())].to_owned(),
            (Type::Int, _) => self.rng.u8(..9).to_string(),
            (Type::Boolean, _) => self.rng.bool().to_string(),
            (Type::Array, 0) => "new int[0 - 1]".to_owned(),
            (Type::Array, _) => format!("new int[{}]", self.rng.u8(3..6)),
            (Type::Object, _) => format!("new {}()", CLASSES[self.rng.usize(..CLASSES.len())]),
        }
    }

    fn expression(&mut self, kind: Type, depth: u8) -> String {
        let callees: Vec<_> = (0..self.callable)
            .filter(|&it| self.signatures[it][0] == kind && self.calls > 0)
            .collect();
        let below = depth.saturating_sub(1);
        match (kind, if depth > 0 { self.rng.u8(..12) } else { 11 }, self.rng.choice(callees)) {
            (_, 0..3, Some(method)) => {
                self.calls -= 1;
                let (receiver, kinds) =
                    (self.receiver(Type::Object, below), self.signatures[method].clone());
                let arguments: Vec<_> =
                    kinds[1..].iter().map(|&kind| self.expression(kind, below)).collect();
                format!("{receiver}.{}({})", METHODS[method], arguments.join(", "))
            }
            (Type::Int, 3..8, _) => {
                let (left, sign, right) = (
                    self.expression(kind, below),
                    ["+", "-", "*"][self.rng.usize(..3)],
                    self.expression(kind, below),
                );
                if self.rng.bool() {
                    format!("{left} {sign} {right}")
                } else {
                    format!("({left} {sign} {right})")
                }
            }
            (Type::Int, 8, _) => format!("{}[{}]", self.receiver(Type::Array, below), self.index()),
            (Type::Int, 9, _) => format!("{}.length", self.receiver(Type::Array, below)),
            (Type::Boolean, 3..7, _) => format!(
                "({} < {})",
                self.expression(Type::Int, below),
                self.expression(Type::Int, below)
            ),
            (Type::Boolean, 7..9, _) => {
                format!("{} && {}", self.expression(kind, below), self.expression(kind, below))
            }
            (Type::Boolean, 9, _) => format!("!{}", self.expression(kind, below)),
            _ => self
                .variable(kind)
                .filter(|_| self.rng.u8(..4) > 0)
                .unwrap_or_else(|| self.creation(kind)),
        }
    }
}
