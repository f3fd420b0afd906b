//! What an identifier means: the enclosing blocks are asked first, then the file scope, then the builtins.

use std::rc::Rc;

use super::{Context, Scopes};
use crate::builtins::{self, Argument, Builtin, BuiltinFunction, Resolution};
use crate::check::cpp::Answerer;
use crate::diagnostic::NameKind;
use crate::scope::{Answer, Entity, Question};
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::{ExprId, LocalId, StaticId};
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
    Place(NamedPlace),
    /// A pack of parameters.
    Places(Rc<[NamedPlace]>),
    Undeclared,
}

/// A variable of the function that is being checked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NamedPlace {
    /// It has no side effects, so every use can share it.
    pub expr: ExprId,
    /// What `decltype` gives.
    pub declared: Type,
    /// The value of a scalar constant.
    pub bits: Option<u64>,
}

/// What a name means outside the blocks.
pub(super) struct OuterName {
    meaning: Meaning,
    /// Whether the program declares it, and so hides any builtin.
    is_declared: bool,
}

impl Meaning {
    pub fn may_be(&self, kind: NameKind) -> bool {
        if let Meaning::Entity(entity) = self { entity.may_be(kind) } else { kind == NameKind::Value }
    }

    pub fn is_pack(&self) -> bool {
        matches!(self, Meaning::Entity(Entity::Pack(..)) | Meaning::Places(_))
    }

    pub fn is_function(&self) -> bool {
        matches!(self, Meaning::Entity(entity) if entity.is_function())
    }
}

impl NamedPlace {
    pub fn new(expr: ExprId, declared: Type) -> Self {
        Self { expr, declared, bits: None }
    }
}

impl Scopes<'_> {
    #[inline]
    pub fn meaning(&mut self, name: Symbol) -> Meaning {
        match self.names.get(name) {
            Some(&Meaning::Local(local)) => Meaning::Local(local),
            Some(meaning) => meaning.clone(),
            None => self.outer_meaning(name),
        }
    }

    pub fn outer_meaning(&mut self, name: Symbol) -> Meaning {
        if let Context::Head(builder) = &self.context
            && let Some(entity) = builder.view().name(name)
        {
            return Meaning::Entity(entity.clone());
        }
        if let Some(known) = self.outer_names.get(&name) {
            return known.meaning.clone();
        }
        let in_body = matches!(self.context, Context::Body(..));
        let answer = if in_body { self.ask(Question::Identifier(name)) } else { Answer::No };
        let declared = if let Answer::Entity(entity) = answer { Some(entity) } else { None };
        let is_declared = declared.is_some();
        let entity = declared.or_else(|| Entity::of_builtin(builtins::lookup(name, &self.dialect)?));
        let meaning = entity.map_or(Meaning::Undeclared, Meaning::Entity);
        self.outer_names.insert(name, OuterName { meaning: meaning.clone(), is_declared });
        meaning
    }

    /// What the program declares under a name at file scope in C.
    pub fn file_entity(&mut self, name: Symbol) -> Option<Entity> {
        match &self.context {
            Context::Cpp(..) => None,
            Context::Head(builder) => builder.view().name(name).cloned(),
            Context::Body(..) => match self.outer_meaning(name) {
                Meaning::Entity(entity) if self.outer_names[&name].is_declared => Some(entity),
                _ => None,
            },
        }
    }

    #[inline]
    pub fn typedef(&mut self, name: Symbol) -> Option<Type> {
        if let Meaning::Entity(Entity::Type(ty)) = self.meaning(name) { Some(ty) } else { None }
    }

    /// The builtin function that has the name of one of the program's. It is asked for at every call.
    pub fn builtin_namesake(&mut self, name: Symbol) -> Option<BuiltinFunction> {
        *self.builtin_namesakes.entry(name).or_insert_with(|| match builtins::lookup(name, &self.dialect)? {
            Builtin::Function(function) => Some(function),
            _ => None,
        })
    }

    pub fn resolve_builtin(&self, function: BuiltinFunction, arguments: &[Argument]) -> Resolution {
        match self.context {
            Context::Body(_, host) | Context::Cpp(&Answerer { host: Some(host), .. }, _) => {
                host.builtin(function, arguments)
            }
            Context::Head(_) | Context::Cpp(..) => builtins::resolve(function, arguments, &self.dialect),
        }
    }

    pub fn retype_enumerator(&mut self, name: Symbol, entity: Entity, at: TokenIndex) {
        match self.depth() {
            0 => self.builder().retype_enumerator(name, entity, at),
            _ => self.names.bind(name, Meaning::Entity(entity), at),
        }
    }
}
