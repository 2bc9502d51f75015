//! MiniJava's types and meaning.

use regtint_minijava::{Code, ErrorKind, Options, Stage};
use regtint_testkit::java;

use crate::{PLAIN, assert_prints, every_setting, output};

/// A program that prints what `A.f` returns.
fn with_classes(classes: &str) -> String {
    format!(
        "class M {{ public static void main(String[] args) {{ System.out.println(new A().f()); }} }} {classes}"
    )
}

fn with_body(body: &str) -> String {
    with_classes(&format!(
        "class A {{ A next; int[] none; public int say(int n) {{ System.out.println(n); return n; }} public int f() {{ {body} }} }}"
    ))
}

#[test]
fn java_decides_the_meaning() {
    for (body, expected) in [
        ("return 10 - 2 - 3 + 2 * 3 * 010;", "53"),
        ("int r; if (!true && false) r = 1; else r = 2; return r;", "2"),
        ("return 2147483647 + 1;", "-2147483648"),
        ("return 65536 * 65536 + 2147483648 - 1;", "2147483647"),
        ("int unset; return unset;", "0"),
        ("int length; length = new int[7].length; return length;", "7"),
        ("boolean b; b = false && this.say(1) < 2; return this.say(2) - this.say(3);", "2 3 -1"),
        ("return next.say(this.say(1));", "1 null_pointer"),
        ("none[this.say(1)] = this.say(2); return 0;", "1 2 null_pointer"),
        ("int[] a; a = new int[2]; a[2] = this.say(1); return 0;", "1 array_index_out_of_bounds"),
        ("return (new int[2])[0 - 1];", "array_index_out_of_bounds"),
        ("return new int[0 - 1].length;", "negative_array_size"),
        ("return new int[1073741824].length;", "out_of_memory"),
    ] {
        let expected = expected.replace(' ', "\n").replace('_', " ") + "\n";
        every_setting().for_each(|options| {
            _ = assert_prints(&with_body(body), Stage::Java, options, &expected);
        });
    }
}

#[test]
fn fields_hide_and_methods_override() {
    let text = with_classes(
        "class C extends B { public int g() { return 100; } }
         class B extends A { boolean x; public int set() { x = true; return this.g(); } }
         class A { int x; public int g() { return x + 1; } public A make() { return new C(); }
                   public int f() { return new B().set() + this.make().g(); } }",
    );
    every_setting().for_each(|options| _ = assert_prints(&text, Stage::Java, options, "101\n"));
}

#[test]
fn each_type_error_points_at_its_cause() {
    let f = "public int f() { return 0; }";
    for (text, culprit, message) in [
        (with_body("return true;"), "true", "expected `int`, found `boolean`"),
        (with_body("System.out.println(next); return 0;"), "next", "expected `int`, found `A`"),
        (with_body("return next.length;"), "next", "expected `int[]`"),
        (with_body("return this.say();"), "say", "takes 1 argument, not 0"),
        (with_body("return none.say(1);"), "say", "is no method of `int[]`"),
        (with_body("int a; boolean a; return 0;"), "a", "declared twice"),
        (with_body("String s; return 0;"), "String", "is no class"),
        (with_body("return null;"), "null", "is not declared"),
        (with_classes(&format!("class A {{ {f} {f} }}")), "f", "declared twice"),
        (with_classes(&format!("class A {{ {f} }} class M {{}}")), "M", "declared twice"),
        (
            with_classes(&format!("class A extends B {{ {f} }} class B extends A {{}}")),
            "A",
            "cycle",
        ),
        (with_classes(&format!("class A extends Z {{ {f} }}")), "Z", "is no class"),
        (
            with_classes(&format!(
                "class A extends B {{ {f} }} class B {{ public int f(int n) {{ return n; }} }}"
            )),
            "f",
            "other types",
        ),
        (
            with_classes("class A { public B f() { return this; } } class B extends A {}")
                .replace(".f()", ".f().g()"),
            "g",
            "is no method of `B`",
        ),
        (with_classes("").replace("new A()", "this"), "this", "does not exist"),
        (with_classes("").replace("new A().f()", "args.length"), "args", "is not declared"),
    ] {
        let error = Code::read(&text, Stage::Java, PLAIN).unwrap_err();
        assert_eq!(
            (error.kind, &text[error.span.clone().unwrap()]),
            (ErrorKind::Type, culprit),
            "{error}"
        );
        assert!(error.message.contains(message), "{error}");
    }
}

#[test]
fn deep_nesting_is_compiled_or_refused() {
    for (open, close) in [("(", ")"), ("1 + ", ""), ("this.say(", ")")] {
        let nest =
            |depth| with_body(&format!("return {}1{};", open.repeat(depth), close.repeat(depth)));
        assert!(Code::read(&nest(2000), Stage::Java, Options::default()).is_ok());
        assert_eq!(
            Code::read(&nest(20_000), Stage::Java, PLAIN).unwrap_err().kind,
            ErrorKind::Limit
        );
    }
    let blocks =
        |depth| with_body(&format!("{}{} return 0;", "{".repeat(depth), "}".repeat(depth)));
    assert!(Code::read(&blocks(4990), Stage::Java, PLAIN).is_ok());
    assert_eq!(Code::read(&blocks(5001), Stage::Java, PLAIN).unwrap_err().kind, ErrorKind::Limit);
}

#[test]
fn endless_recursion_and_allocation_end_in_a_message() {
    for (body, message) in [
        ("return this.f() + 1;", "stack overflows"),
        ("while (true) none = new int[3000000]; return 0;", "out of memory"),
    ] {
        let mut code = Code::read(&with_body(body), Stage::Java, PLAIN).unwrap();
        for stage in [Stage::Vapor, Stage::VaporM, Stage::Mips] {
            code = code.lower_to(stage, PLAIN).unwrap();
            assert!(output(&code).contains(message), "{stage:?}");
        }
    }
}

#[test]
fn random_programs_print_the_same_however_they_are_compiled() {
    for (seed, options) in (0..70).zip(every_setting().cycle()) {
        let text = java::program(seed);
        assert_prints(
            &text,
            Stage::Java,
            options,
            &output(&Code::read(&text, Stage::Java, PLAIN).unwrap()),
        );
    }
}
