//! What an identifier means: the enclosing blocks are asked first, then the file scope, then the builtins.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::closure::Capturable;
use super::cpp::Place;
use super::{Checker, Context};
use crate::builtins::{self, Builtin};
use crate::diagnostic::{NameKind, Note, errors};
use crate::index::Usage;
use crate::scope::{Answer, Entity, Question, Tag};
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::{ExprId, ExprKind, LocalId, StaticId};
use crate::types::Type;

/// What a name is where it stands. Beside the entities, it can be a variable of the function that is being checked.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Meaning {
    Entity(Entity),
    Local(LocalId),
    Static(StaticId),
    /// A block variable in a function, which only names its block. Other blocks may use it only if it is `static`.
    Block {
        block: ExprId,
        is_static: bool,
    },
    /// A variable of C++, which may be a reference, a capture or a part of another object.
    Place(Place),
    /// A pack of parameters.
    Places(Rc<[Place]>),
    Undeclared,
}

/// What a name means outside the blocks.
pub(super) struct OuterName {
    meaning: Meaning,
    /// Whether the program declares it, and so hides any builtin.
    is_declared: bool,
}

impl Meaning {
    fn may_be(&self, kind: NameKind) -> bool {
        if let Meaning::Entity(entity) = self { entity.may_be(kind) } else { kind == NameKind::Value }
    }

    pub fn is_function(&self) -> bool {
        matches!(self, Meaning::Entity(entity) if entity.is_function())
    }
}

/// The declarations of the open blocks, for one name space.
pub(super) struct Blocks<T> {
    bindings: Vec<Binding<T>>,
    innermost: FxHashMap<Symbol, u32>,
    /// Where the bindings of each open block begin.
    starts: Vec<usize>,
}

pub(super) struct Binding<T> {
    name: Symbol,
    pub meaning: T,
    pub at: TokenIndex,
    shadowed: Option<u32>,
}

impl<T> Default for Blocks<T> {
    fn default() -> Self {
        Self { bindings: Vec::new(), innermost: FxHashMap::default(), starts: Vec::new() }
    }
}

impl<T> Blocks<T> {
    pub fn depth(&self) -> usize {
        self.starts.len()
    }

    pub fn open(&mut self) {
        self.starts.push(self.bindings.len());
    }

    pub fn close(&mut self) {
        let start = self.starts.pop().expect("an open block");
        for binding in self.bindings.drain(start..).rev() {
            match binding.shadowed {
                Some(outer) => self.innermost.insert(binding.name, outer),
                None => self.innermost.remove(&binding.name),
            };
        }
    }

    #[inline]
    pub fn get(&self, name: Symbol) -> Option<&T> {
        self.innermost.get(&name).map(|&index| &self.bindings[index as usize].meaning)
    }

    /// Where the innermost declaration of a name is.
    pub fn declaration(&self, name: Symbol) -> Option<TokenIndex> {
        self.innermost.get(&name).map(|&index| self.bindings[index as usize].at)
    }

    pub fn latest_before(&self, token: TokenIndex) -> Option<TokenIndex> {
        self.bindings.iter().rev().map(|binding| binding.at).find(|&at| at < token)
    }

    pub fn in_current_block(&self, name: Symbol) -> Option<&Binding<T>> {
        let index = *self.innermost.get(&name)? as usize;
        (index >= *self.starts.last()?).then(|| &self.bindings[index])
    }

    /// The innermost binding of a name, if it is in the block of this depth or in one within it.
    pub fn since_depth(&self, name: Symbol, depth: usize) -> Option<&Binding<T>> {
        let index = *self.innermost.get(&name)? as usize;
        (index >= *self.starts.get(depth.checked_sub(1)?)?).then(|| &self.bindings[index])
    }

    pub fn bind(&mut self, name: Symbol, meaning: T, at: TokenIndex) {
        let shadowed = self.innermost.insert(name, self.bindings.len() as u32);
        self.bindings.push(Binding { name, meaning, at, shadowed });
    }
}

impl Checker<'_> {
    pub fn open_block(&mut self) {
        self.names.open();
        self.tags.open();
    }

    pub fn close_block(&mut self) {
        self.names.close();
        self.tags.close();
    }

    /// A parameter list has names of its own. In C its tags join the scope around it, which the standard does not
    /// ask for, but which is what whoever writes `void f(struct later *);` means.
    pub fn open_parameter_list(&mut self) {
        if self.is_cpp() { self.open_block() } else { self.names.open() }
    }

    pub fn close_parameter_list(&mut self) {
        if self.is_cpp() { self.close_block() } else { self.names.close() }
    }

    pub fn block_depth(&self) -> usize {
        self.names.depth()
    }

    pub fn is_in_block(&self) -> bool {
        self.names.depth() > 0
    }

    #[inline]
    pub fn meaning(&mut self, name: Symbol) -> Meaning {
        match self.names.get(name) {
            Some(meaning) => meaning.clone(),
            None => self.outer_meaning(name),
        }
    }

    pub(super) fn outer_meaning(&mut self, name: Symbol) -> Meaning {
        if let Context::Head(builder) = &self.context
            && let Some(entity) = builder.view().name(name)
        {
            return Meaning::Entity(entity.clone());
        }
        if let Some(known) = self.outer_names.get(&name) {
            return known.meaning.clone();
        }
        let in_body = matches!(self.context, Context::Body(..));
        let answer = if in_body { self.ask(Question::Identifier(name), TokenIndex(0)) } else { Answer::No };
        let declared = if let Answer::Entity(entity) = answer { Some(entity) } else { None };
        let is_declared = declared.is_some();
        let entity = declared.or_else(|| Entity::of_builtin(builtins::lookup(name, &self.dialect)?));
        let meaning = entity.map_or(Meaning::Undeclared, Meaning::Entity);
        self.outer_names.insert(name, OuterName { meaning: meaning.clone(), is_declared });
        meaning
    }

    /// What the program declares under a name at file scope in C.
    pub(super) fn file_entity(&mut self, name: Symbol) -> Option<Entity> {
        match &self.context {
            Context::Cpp(_) => None,
            Context::Head(builder) => builder.view().name(name).cloned(),
            Context::Body(..) => match self.outer_meaning(name) {
                Meaning::Entity(entity) if self.outer_names[&name].is_declared => Some(entity),
                _ => None,
            },
        }
    }

    pub(super) fn visible_tag(&mut self, name: Symbol) -> Option<Tag> {
        let in_block = self.tags.get(name).copied();
        if in_block.is_some() || self.is_cpp() {
            return in_block;
        }
        if let Answer::Tag(tag) = self.ask(Question::Tag(name), TokenIndex(0)) { Some(tag) } else { None }
    }

    #[inline]
    pub fn typedef(&mut self, name: Symbol) -> Option<Type> {
        if let Meaning::Entity(Entity::Type(ty)) = self.meaning(name) { Some(ty) } else { None }
    }

    /// Declares a name in the current block, which must not have it yet. Typedefs and `extern` declarations
    /// may be repeated.
    pub(super) fn bind(&mut self, name: Symbol, meaning: Meaning, at: TokenIndex) {
        if let Some(earlier) = self.names.in_current_block(name) {
            let problem = match (&earlier.meaning, &meaning) {
                (Meaning::Entity(earlier), Meaning::Entity(new)) => {
                    earlier.redeclared_as(new, name, self.dialect.language).err()
                }
                _ => Some(errors::redeclaration(name)),
            };
            if let Some(problem) = problem {
                let note = Note::At(earlier.at, "first declared here");
                self.error(at, problem).note(note);
            }
        }
        self.names.bind(name, meaning, at);
        self.note_name(name, at, Usage::Definition);
    }

    /// Declares a typedef or a named constant in the current scope, be it a block or the file.
    pub(super) fn declare_name(&mut self, name: Symbol, entity: Entity, at: TokenIndex) {
        match &mut self.context {
            Context::Cpp(_) => self.declare(name, entity, at),
            Context::Head(builder) if self.names.depth() == 0 => {
                self.diagnostics.extend(builder.declare_name(name, entity, at).err());
                self.note_name(name, at, Usage::Definition);
            }
            _ => self.bind(name, Meaning::Entity(entity), at),
        }
    }

    /// An identifier that stands as an expression.
    #[inline]
    pub fn name_expression(&mut self, name: Symbol, meaning: Meaning, at: TokenIndex) -> ExprId {
        match meaning {
            Meaning::Local(local) if !self.closures.is_empty() => self.capture(Capturable::Local(local), at),
            Meaning::Static(id) if !self.closures.is_empty() => self.capture(Capturable::Static(id), at),
            Meaning::Block { block, is_static } => self.named_block(name, block, is_static, at),
            Meaning::Local(local) => self.node(ExprKind::Local(local), self.tree[local].ty, at),
            Meaning::Static(id) => self.node(ExprKind::Static(id), self.tree[id].ty, at),
            Meaning::Entity(Entity::Constant(ty, bits)) => self.constant(ty, bits, at),
            Meaning::Entity(Entity::ExternSampler(_)) => {
                self.invalid(at, errors::sampler_before_definition(name))
            }
            Meaning::Entity(Entity::CVariable(variable)) => {
                self.layout(variable.ty);
                self.node(ExprKind::Global(name), variable.ty, at)
            }
            Meaning::Entity(Entity::Type(_)) => self.invalid(at, errors::type_as_value(name)),
            Meaning::Entity(entity) if entity.is_function() => {
                self.error(at, errors::function_as_value(name));
                self.help(self.dialect.lacks("function pointers"));
                self.error_node(at)
            }
            _ => {
                self.report_undeclared(name, at, NameKind::Value);
                self.error_node(at)
            }
        }
    }

    /// Reports a name once in each item.
    #[cold]
    pub fn report_undeclared(&mut self, name: Symbol, at: TokenIndex, kind: NameKind) {
        if !self.reported_names.insert(name) {
            return;
        }
        let note = match builtins::lookup(name, &self.dialect) {
            Some(Builtin::Unavailable(reason)) => Note::Help(reason),
            _ => {
                let fitting = self.names.bindings.iter().filter(|binding| binding.meaning.may_be(kind));
                self.misspelt(name, kind, fitting.map(|binding| binding.name))
            }
        };
        let problem = match kind {
            NameKind::Function => errors::undeclared_function(name),
            NameKind::Type => errors::unknown_type(name),
            NameKind::Value | NameKind::Member => errors::undeclared_identifier(name),
        };
        self.error(at, problem).notes =
            vec![Note::Undeclared(name), Note::Label("not found in this scope"), note];
    }

    pub(super) fn misspelt(&self, name: Symbol, kind: NameKind, known: impl Iterator<Item = Symbol>) -> Note {
        // Later diagnostics are not shown, and a list for each would take quadratic time.
        const MOST_LISTS: usize = 64;
        let known_here = if self.diagnostics.len() < MOST_LISTS { known.collect() } else { Box::default() };
        Note::Misspelt { name, kind, known_here }
    }
}
