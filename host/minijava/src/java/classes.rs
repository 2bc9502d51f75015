//! The class hierarchy, with the members that each class has.

use foldhash::HashMap;
use regtint_formats::text::excerpt;

use super::ast::{self, ClassId, Declaration, Method};
use crate::ErrorKind;
use crate::tokens::{Parsed, Word};

/// The most ancestors of a class. Finding a member takes a step for each.
const MAX_ANCESTORS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    Int,
    Boolean,
    Array,
    Object(ClassId),
}

pub(super) struct Class<'a> {
    pub(super) syntax: &'a ast::Class<'a>,
    pub(super) parent: Option<ClassId>,
    /// The class that follows its last descendant.
    end: ClassId,
    /// The number of its fields, inherited ones included.
    pub(super) size: usize,
    fields: HashMap<&'a str, (usize, Type)>,
    /// Its own, as indices into [`Classes::methods`].
    pub(super) methods: HashMap<&'a str, usize>,
}

pub(super) struct Signature<'a> {
    pub(super) syntax: &'a Method<'a>,
    pub(super) owner: ClassId,
    /// The parameters' types, and then the result's.
    pub(super) types: Vec<Type>,
    /// The topmost method that it overrides, or else itself.
    pub(super) root: usize,
    /// For a root, the classes that override it, ascending.
    pub(super) overriders: Vec<ClassId>,
}

pub(super) struct Classes<'a> {
    pub(super) main: &'a Method<'a>,
    pub(super) all: Vec<Class<'a>>,
    /// In the order of their classes.
    pub(super) methods: Vec<Signature<'a>>,
    ids: HashMap<&'a str, ClassId>,
}

pub(super) fn type_error<T>(word: Word<'_>, problem: &str) -> Parsed<T> {
    Err(word.error(ErrorKind::Type, format!("{} {problem}", excerpt(word.text))))
}

/// Adds `name` to a scope that must not have it yet.
pub(super) fn declare<'a, T>(
    scope: &mut HashMap<&'a str, T>,
    name: Word<'a>,
    meaning: T,
) -> Parsed<()> {
    scope.insert(name.text, meaning).map_or(Ok(()), |_| type_error(name, "is declared twice"))
}

impl<'a> Classes<'a> {
    pub(super) fn new(program: &'a ast::Program<'a>) -> Parsed<Self> {
        let mut classes = Self {
            main: &program.main,
            all: Vec::new(),
            methods: Vec::new(),
            ids: HashMap::default(),
        };
        classes.number(&program.classes)?;
        for id in (0..classes.all.len()).map(ClassId) {
            classes.add_fields(id)?;
            classes.all[id.0]
                .syntax
                .methods
                .iter()
                .try_for_each(|method| classes.add_method(id, method))?;
        }
        Ok(classes)
    }

    /// Walks down from the classes without a parent. Those that it misses lie on or below a cycle.
    fn number(&mut self, declared: &'a [ast::Class<'a>]) -> Parsed<()> {
        let mut children: HashMap<_, Vec<_>> = HashMap::default();
        declared.iter().try_for_each(|class| declare(&mut children, class.name, Vec::new()))?;
        let mut stack = Vec::new();
        for class in declared.iter().rev() {
            match class.parent.map(|parent| (parent, children.get_mut(parent.text))) {
                Some((_, Some(siblings))) => siblings.push(class),
                Some((parent, None)) => return type_error(parent, "is no class"),
                None => stack.push((class, None, 0)),
            }
        }
        while let Some((syntax, parent, depth)) = stack.pop() {
            if depth > MAX_ANCESTORS {
                return Err(syntax.name.error(
                    ErrorKind::Limit,
                    format!("this has more than {MAX_ANCESTORS} ancestors"),
                ));
            }
            let (id, fields, methods) =
                (ClassId(self.all.len()), HashMap::default(), HashMap::default());
            self.all.push(Class {
                syntax,
                parent,
                end: ClassId(id.0 + 1),
                size: 0,
                fields,
                methods,
            });
            self.ids.insert(syntax.name.text, id);
            stack.extend(
                children[syntax.name.text].iter().map(|&child| (child, Some(id), depth + 1)),
            );
        }
        for id in (0..self.all.len()).rev() {
            if let Class { parent: Some(parent), end, .. } = self.all[id] {
                self.all[parent.0].end = self.all[parent.0].end.max(end);
            }
        }
        let missed = declared.iter().find(|class| !self.ids.contains_key(class.name.text));
        missed.map_or(Ok(()), |class| type_error(class.name, "inherits in a cycle"))
    }

    fn add_fields(&mut self, id: ClassId) -> Parsed<()> {
        let Class { syntax, parent, .. } = self.all[id.0];
        let first = parent.map_or(0, |parent| self.all[parent.0].size);
        for (index, field) in (first..).zip(&syntax.fields) {
            let kind = self.type_of(field)?;
            declare(&mut self.all[id.0].fields, field.name, (index, kind))?;
        }
        self.all[id.0].size = first + syntax.fields.len();
        Ok(())
    }

    fn add_method(&mut self, owner: ClassId, syntax: &'a Method<'a>) -> Parsed<()> {
        let (name, index) = (syntax.head.name, self.methods.len());
        let declarations = syntax.variables[..syntax.arity].iter().chain([&syntax.head]);
        let types = declarations.map(|it| self.type_of(it)).collect::<Parsed<Vec<_>>>()?;
        let inherited = self.method(owner, name.text);
        declare(&mut self.all[owner.0].methods, name, index)?;
        let root = inherited.map_or(index, |inherited| self.methods[inherited].root);
        if root != index {
            if self.methods[root].types != types {
                return type_error(name, "overrides a method with other types");
            }
            self.methods[root].overriders.push(owner);
        }
        self.methods.push(Signature { syntax, owner, types, root, overriders: Vec::new() });
        Ok(())
    }

    pub(super) fn class(&self, name: Word<'_>) -> Parsed<ClassId> {
        self.ids.get(name.text).map_or_else(|| type_error(name, "is no class"), |&id| Ok(id))
    }

    pub(super) fn type_of(&self, declaration: &Declaration<'_>) -> Parsed<Type> {
        match declaration.kind.text {
            "int" => Ok(Type::Int),
            "boolean" => Ok(Type::Boolean),
            "int[]" => Ok(Type::Array),
            _ => self.class(declaration.kind).map(Type::Object),
        }
    }

    pub(super) fn name(&self, kind: Type) -> &'a str {
        match kind {
            Type::Int => "int",
            Type::Boolean => "boolean",
            Type::Array => "int[]",
            Type::Object(id) => self.all[id.0].syntax.name.text,
        }
    }

    /// The class `id` and its ancestors.
    fn lineage(&self, id: ClassId) -> impl Iterator<Item = &Class<'a>> {
        std::iter::successors(Some(&self.all[id.0]), |class| Some(&self.all[class.parent?.0]))
    }

    pub(super) fn field(&self, id: ClassId, name: &str) -> Option<(usize, Type)> {
        self.lineage(id).find_map(|class| class.fields.get(name).copied())
    }

    pub(super) fn method(&self, id: ClassId, name: &str) -> Option<usize> {
        self.lineage(id).find_map(|class| class.methods.get(name).copied())
    }

    pub(super) fn is_subtype(&self, kind: Type, wanted: Type) -> bool {
        match (kind, wanted) {
            (Type::Object(id), Type::Object(ancestor)) => {
                (ancestor..self.all[ancestor.0].end).contains(&id)
            }
            _ => kind == wanted,
        }
    }

    /// Whether a descendant of the class `id` overrides `method`.
    pub(super) fn is_overridden(&self, id: ClassId, method: usize) -> bool {
        let overriders = &self.methods[self.methods[method].root].overriders;
        let next = overriders.get(overriders.partition_point(|&other| other <= id));
        next.is_some_and(|&other| other < self.all[id.0].end)
    }
}
