//! Parses MiniJava by recursive descent, with Java's precedence.

use std::cell::Cell;

use logos::Logos;

use super::MAX_NESTING;
use super::ast::*;
use crate::ErrorKind;
use crate::tokens::{Parsed, Tokens, Word};

#[derive(Clone, Copy, PartialEq, Logos)]
#[logos(skip r"[\s\x1a]+")]
#[logos(skip(r"//[^\r\n]*", allow_greedy = true))]
#[logos(skip r"/\*[^*]*\*+([^*/][^*]*\*+)*/")]
enum Kind {
    #[regex(r"[\p{XID_Start}_$][\p{XID_Continue}$]*")]
    Name,
    #[regex("[0-9]+")]
    Number,
    #[regex(
        "boolean|class|else|extends|false|if|int|interface|new|public|return|static|this|true|void|while",
        priority = 9
    )]
    #[regex(r"&&|[-+*<!=.,;(){}\[\]]")]
    Sign,
}

/// The binary operators, with their precedence.
const OPERATORS: [(&str, Operator, u8); 5] = [
    ("&&", Operator::And, 1),
    ("<", Operator::Less, 2),
    ("+", Operator::Add, 3),
    ("-", Operator::Sub, 3),
    ("*", Operator::Mul, 4),
];

pub(super) fn parse(text: &str) -> Parsed<Program<'_>> {
    let mut parser = Parser { tokens: Tokens::new(text)?, depth: 0 };
    parser.tokens.expect("class")?;
    let name = parser.name()?;
    parser.tokens.expect("{ public static void main ( String [ ]")?;
    parser.name()?;
    parser.tokens.expect(")")?;
    let main = parser.body(Declaration { kind: name, name }, Vec::new(), false)?;
    parser.tokens.expect("}")?;
    let mut classes = vec![Class { name, parent: None, fields: Vec::new(), methods: Vec::new() }];
    while !parser.tokens.peek().is_empty() {
        classes.push(parser.class()?);
    }
    Ok(Program { main, classes })
}

struct Parser<'a> {
    tokens: Tokens<'a, Kind>,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn name(&mut self) -> Parsed<Word<'a>> {
        self.tokens.take_kind(Kind::Name, "a name")
    }

    fn class(&mut self) -> Parsed<Class<'a>> {
        self.tokens.expect("class")?;
        let (name, parent) =
            (self.name()?, self.tokens.accept("extends").then(|| self.name()).transpose()?);
        self.tokens.expect("{")?;
        let (fields, mut methods) = (self.declarations()?, Vec::new());
        while !self.tokens.accept("}") {
            self.tokens.expect("public")?;
            let (head, parameters) = (self.declaration()?, self.list(Self::declaration)?);
            methods.push(self.body(head, parameters, true)?);
        }
        Ok(Class { name, parent, fields, methods })
    }

    /// Items in parentheses, with commas between them.
    fn list<T>(&mut self, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.tokens.expect("(")?;
        let mut items = Vec::new();
        while !self.tokens.accept(")") {
            if !items.is_empty() && !self.tokens.accept(",") {
                return Err(self.tokens.expected("`,` or `)`"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn declaration(&mut self) -> Parsed<Declaration<'a>> {
        let mut kind = match self.tokens.peek() {
            "int" | "boolean" => self.tokens.take(),
            _ => self.tokens.take_kind(Kind::Name, "a type")?,
        };
        if kind.text == "int" && self.tokens.accept("[") {
            self.tokens.expect("]")?;
            kind.text = "int[]";
        }
        Ok(Declaration { kind, name: self.name()? })
    }

    fn declarations(&mut self) -> Parsed<Vec<Declaration<'a>>> {
        let mut declarations = Vec::new();
        while matches!(self.tokens.peek(), "int" | "boolean")
            || [0, 1].map(|n| self.tokens.kind_ahead(n)) == [Some(Kind::Name); 2]
        {
            declarations.push(self.declaration()?);
            self.tokens.expect(";")?;
        }
        Ok(declarations)
    }

    fn body(
        &mut self,
        head: Declaration<'a>,
        mut variables: Vec<Declaration<'a>>,
        returns: bool,
    ) -> Parsed<Method<'a>> {
        self.tokens.expect("{")?;
        let arity = variables.len();
        variables.extend(self.declarations()?);
        let body = self.statements_until(if returns { "return" } else { "}" })?;
        let result = returns.then(|| self.expression_then("; }")).transpose()?;
        Ok(Method { head, variables, arity, body, result })
    }

    fn statements_until(&mut self, end: &str) -> Parsed<Vec<Statement<'a>>> {
        let mut statements = Vec::new();
        while !self.tokens.accept(end) {
            if self.tokens.kind_ahead(0) != Some(Kind::Name)
                && !["{", "if", "while"].contains(&self.tokens.peek())
            {
                return Err(self.tokens.expected(&format!("a statement or `{end}`")));
            }
            statements.push(self.nested(Self::statement)?);
        }
        Ok(statements)
    }

    fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        let message = || format!("this is nested more than {MAX_NESTING} deep");
        if self.depth > MAX_NESTING {
            Err(self.tokens.ahead(0).error(ErrorKind::Limit, message()))
        } else {
            Ok(())
        }
    }

    fn nested<T>(&mut self, part: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        let parsed = self.deepen().and_then(|()| part(self));
        self.depth = depth;
        parsed
    }

    fn statement(&mut self) -> Parsed<Statement<'a>> {
        if self.tokens.accept("{") {
            return self.statements_until("}").map(Statement::Block);
        } else if self.tokens.accept("if") {
            let (condition, then) = (self.parenthesized()?, self.nested(Self::statement)?);
            self.tokens.expect("else")?;
            return Ok(Statement::If(condition, Box::new([then, self.nested(Self::statement)?])));
        } else if self.tokens.accept("while") {
            return Ok(Statement::While(
                self.parenthesized()?,
                Box::new(self.nested(Self::statement)?),
            ));
        }
        let word = self.tokens.take_kind(Kind::Name, "a statement")?;
        if word.text == "System" && self.tokens.peek() == "." {
            self.tokens.expect(". out . println (")?;
            self.expression_then(") ;").map(Statement::Print)
        } else if self.tokens.accept("[") {
            let (array, index) =
                (Expression { word, form: Form::Name(name(word)) }, self.expression_then("] =")?);
            Ok(Statement::Store(Box::new([array, index, self.expression_then(";")?])))
        } else {
            self.tokens.expect("=")?;
            Ok(Statement::Assign(name(word), self.expression_then(";")?))
        }
    }

    fn parenthesized(&mut self) -> Parsed<Expression<'a>> {
        self.tokens.expect("(")?;
        self.expression_then(")")
    }

    fn expression_then(&mut self, end: &str) -> Parsed<Expression<'a>> {
        let expression = self.expression()?;
        self.tokens.expect(end).map(|()| expression)
    }

    fn expression(&mut self) -> Parsed<Expression<'a>> {
        self.nested(|parser| parser.binary(0))
    }

    /// An expression whose operators bind tighter than `floor`.
    fn binary(&mut self, floor: u8) -> Parsed<Expression<'a>> {
        let mut left = self.unary()?;
        while let Some(&(_, operator, level)) =
            OPERATORS.iter().find(|it| it.0 == self.tokens.peek() && it.2 > floor)
        {
            let (word, right) = (self.tokens.take(), self.nested(|parser| parser.binary(level))?);
            left = Expression { word, form: Form::Binary(operator, Box::new([left, right])) };
            self.deepen()?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<Expression<'a>> {
        if self.tokens.peek() == "!" {
            return Ok(Expression {
                word: self.tokens.take(),
                form: Form::Not(Box::new(self.nested(Self::unary)?)),
            });
        }
        let mut left = self.atom()?;
        while let "[" | "." = self.tokens.peek() {
            let sign = self.tokens.take();
            let word = if sign.text == "." { self.name()? } else { sign };
            let form = match word.text {
                "[" => Form::Binary(Operator::Index, Box::new([left, self.expression_then("]")?])),
                "length" if self.tokens.peek() != "(" => Form::Length(Box::new(left)),
                _ => Form::Call(
                    [left].into_iter().chain(self.list(Self::expression)?).collect(),
                    Cell::new(ClassId(0)),
                ),
            };
            left = Expression { word, form };
            self.deepen()?;
        }
        Ok(left)
    }

    fn atom(&mut self) -> Parsed<Expression<'a>> {
        let (kind, mut word) = (self.tokens.kind_ahead(0), self.tokens.ahead(0));
        let form = match word.text {
            "(" => return self.parenthesized(),
            "new" if self.tokens.ahead(1).text == "int" => {
                self.tokens.expect("new int [")?;
                return Ok(Expression {
                    word,
                    form: Form::NewArray(Box::new(self.expression_then("]")?)),
                });
            }
            "new" => {
                self.tokens.take();
                word = self.name()?;
                return self.tokens.expect("( )").map(|()| Expression { word, form: Form::New });
            }
            "true" | "false" => Form::Boolean(word.text == "true"),
            "this" => Form::This,
            _ if kind == Some(Kind::Name) => Form::Name(name(word)),
            _ if kind == Some(Kind::Number) => Form::Number(number(word)?),
            _ => return Err(self.tokens.expected("an expression")),
        };
        self.tokens.take();
        Ok(Expression { word, form })
    }
}

fn name(word: Word<'_>) -> Name<'_> {
    Name { word, place: Cell::new(Place::Variable(0)) }
}

/// The typing rules set no range, so a literal wraps around. As in Java, a leading zero says octal.
fn number(word: Word<'_>) -> Parsed<i32> {
    let radix = if word.text.starts_with('0') { 8 } else { 10 };
    let append = |number: u32, digit: char| {
        Some(number.wrapping_mul(radix).wrapping_add(digit.to_digit(radix)?))
    };
    let number = word.text.chars().try_fold(0, append).map(u32::cast_signed);
    number.ok_or_else(|| word.error(ErrorKind::Syntax, "a number with a leading zero is octal"))
}
