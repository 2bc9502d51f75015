//! Translates checked MiniJava to Vapor.
//!
//! Word 0 of an object points to the method table of its class, and the fields follow. Word 0 of an
//! array is its length. The receiver is the first argument, and null is 0. Unless the translation is
//! plain, only methods that are overridden somewhere stand in the tables.

mod locals;
mod method;

use super::ast::ClassId;
use super::classes::Classes;
use crate::vapor::{Program, Segment, Symbol, Value};

/// The symbols are `Main`, the methods, and then the tables.
struct Layout<'a> {
    classes: &'a Classes<'a>,
    is_plain: bool,
    /// The place of each method in the tables, if it has one.
    slots: Vec<usize>,
    /// The methods in the table of each class.
    tables: Vec<Vec<usize>>,
}

impl Layout<'_> {
    fn function(method: usize) -> Symbol {
        Symbol(method as u32 + 1)
    }

    fn table(&self, class: ClassId) -> Symbol {
        Self::function(self.classes.methods.len() + class.0)
    }

    fn fill_tables(&mut self) {
        let mut methods = self.classes.methods.iter().enumerate().peekable();
        for (id, class) in (0..).map(ClassId).zip(&self.classes.all) {
            let mut table = class.parent.map_or_default(|parent| self.tables[parent.0].clone());
            while let Some((index, method)) = methods.next_if(|(_, method)| method.owner == id) {
                self.slots.push(if method.root == index {
                    table.len()
                } else {
                    self.slots[method.root]
                });
                if method.root != index {
                    table[self.slots[index]] = index;
                } else if self.is_plain || !method.overriders.is_empty() {
                    table.push(index);
                }
            }
            self.tables.push(table);
        }
    }
}

pub(super) fn lower(classes: &Classes<'_>, is_plain: bool) -> Program {
    let mut layout = Layout { classes, is_plain, slots: Vec::new(), tables: Vec::new() };
    layout.fill_tables();
    let mut program = Program { symbols: vec!["Main".to_owned()], ..Program::default() };
    program.functions.push(method::lower(&layout, classes.main, Symbol(0)));
    for (index, method) in classes.methods.iter().enumerate() {
        let class = classes.all[method.owner.0].syntax.name;
        program.symbols.push(format!("{}.{}", class.text, method.syntax.head.name.text));
        program.functions.push(method::lower(&layout, method.syntax, Layout::function(index)));
    }
    for ((id, class), table) in (0..).map(ClassId).zip(&classes.all).zip(&layout.tables) {
        program.symbols.push(format!("vmt_{}", class.syntax.name.text));
        let words = table.iter().map(|&method| Value::Symbol(Layout::function(method))).collect();
        program.segments.push(Segment { symbol: layout.table(id), is_constant: true, words });
    }
    program
}
