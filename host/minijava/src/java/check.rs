//! Checks the bodies of the methods, and notes what each name and call refers to.

use foldhash::HashMap;
use regtint_formats::text::count;

use super::ast::{ClassId, Expression, Form, Method, Name, Operator, Place, Statement};
use super::classes::{Classes, Type, declare, type_error};
use crate::ErrorKind;
use crate::tokens::Parsed;

pub(super) fn check(classes: &Classes<'_>) -> Parsed<()> {
    method(classes, classes.main, None)?;
    classes.methods.iter().try_for_each(|it| method(classes, it.syntax, Some(it.owner)))
}

fn method(classes: &Classes<'_>, method: &Method<'_>, this: Option<ClassId>) -> Parsed<()> {
    let mut scope = Scope { classes, this, variables: HashMap::default() };
    for (index, variable) in method.variables.iter().enumerate() {
        declare(&mut scope.variables, variable.name, (index, classes.type_of(variable)?))?;
    }
    method.body.iter().try_for_each(|statement| scope.statement(statement))?;
    method.result.iter().try_for_each(|result| scope.expect(result, classes.type_of(&method.head)?))
}

struct Scope<'a> {
    classes: &'a Classes<'a>,
    this: Option<ClassId>,
    variables: HashMap<&'a str, (usize, Type)>,
}

impl Scope<'_> {
    fn statement(&self, statement: &Statement<'_>) -> Parsed<()> {
        match statement {
            Statement::Block(statements) => statements.iter().try_for_each(|it| self.statement(it)),
            Statement::Assign(name, value) => self.expect(value, self.resolve(name)?),
            Statement::Store(parts) => {
                self.expect_each(&**parts, &[Type::Array, Type::Int, Type::Int])
            }
            Statement::If(condition, arms) => {
                self.expect(condition, Type::Boolean)?;
                arms.iter().try_for_each(|arm| self.statement(arm))
            }
            Statement::While(condition, body) => {
                self.expect(condition, Type::Boolean).and_then(|()| self.statement(body))
            }
            Statement::Print(value) => self.expect(value, Type::Int),
        }
    }

    fn resolve(&self, name: &Name<'_>) -> Parsed<Type> {
        let variable =
            self.variables.get(name.word.text).map(|&(index, kind)| (Place::Variable(index), kind));
        let field = || {
            self.classes
                .field(self.this?, name.word.text)
                .map(|(index, kind)| (Place::Field(index), kind))
        };
        let Some((place, kind)) = variable.or_else(field) else {
            return type_error(name.word, "is not declared");
        };
        name.place.set(place);
        Ok(kind)
    }

    fn expect(&self, expression: &Expression<'_>, wanted: Type) -> Parsed<()> {
        let kind = self.type_of(expression)?;
        if self.classes.is_subtype(kind, wanted) {
            return Ok(());
        }
        let [kind, wanted] = [kind, wanted].map(|it| self.classes.name(it));
        Err(expression.word.error(ErrorKind::Type, format!("expected `{wanted}`, found `{kind}`")))
    }

    fn expect_each(&self, expressions: &[Expression<'_>], wanted: &[Type]) -> Parsed<()> {
        expressions
            .iter()
            .zip(wanted)
            .try_for_each(|(expression, &wanted)| self.expect(expression, wanted))
    }

    fn type_of(&self, Expression { word, form }: &Expression<'_>) -> Parsed<Type> {
        use Type::{Array, Boolean, Int, Object};
        match form {
            Form::Number(_) => Ok(Int),
            Form::Boolean(_) => Ok(Boolean),
            Form::This => self
                .this
                .map_or_else(|| type_error(*word, "does not exist in `main`"), |id| Ok(Object(id))),
            Form::Name(name) => self.resolve(name),
            Form::Not(operand) => self.expect(operand, Boolean).map(|()| Boolean),
            Form::Length(array) => self.expect(array, Array).map(|()| Int),
            Form::NewArray(length) => self.expect(length, Int).map(|()| Array),
            Form::New => self.classes.class(*word).map(Object),
            Form::Binary(operator, operands) => {
                let (wanted, result) = match operator {
                    Operator::And => ([Boolean; 2], Boolean),
                    Operator::Less => ([Int; 2], Boolean),
                    Operator::Index => ([Array, Int], Int),
                    Operator::Add | Operator::Sub | Operator::Mul => ([Int; 2], Int),
                };
                self.expect_each(&**operands, &wanted).map(|()| result)
            }
            Form::Call(operands, class) => {
                let (receiver, arguments) = (self.type_of(&operands[0])?, &operands[1..]);
                let found = if let Object(id) = receiver {
                    self.classes.method(id, word.text).zip(Some(id))
                } else {
                    None
                };
                let Some((method, id)) = found else {
                    return type_error(
                        *word,
                        &format!("is no method of `{}`", self.classes.name(receiver)),
                    );
                };
                let types = &self.classes.methods[method].types;
                if arguments.len() + 1 != types.len() {
                    return type_error(
                        *word,
                        &format!(
                            "takes {}, not {}",
                            count(types.len() - 1, "argument"),
                            arguments.len()
                        ),
                    );
                }
                class.set(id);
                self.expect_each(arguments, types).map(|()| types[arguments.len()])
            }
        }
    }
}
