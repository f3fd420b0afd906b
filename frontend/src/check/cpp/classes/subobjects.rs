//! What constructors, destructors and defaulted members do to a class's bases and fields (C++17 15.6.2, 15.8).

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::special::copies;
use crate::check::Checker;
use crate::check::cpp::{Checkpoint, Init, Name, Reread};
use crate::diagnostic::{errors, warnings};
use crate::scope::cpp::{Class, Function, ParameterList};
use crate::scope::{Entity, Parameter};
use crate::syntax::{TokenIndex, sym};
use crate::tree::{ExprId, LocalId, StmtId, StmtKind};
use crate::types::{Qualifiers, Type};

/// What a constructor's initializer is for.
pub(crate) enum Subobject {
    /// The fields that lead to it.
    Part(Arc<[u32]>),
    /// The constructor delegates to another.
    Whole,
}

impl Checker<'_> {
    /// What a name in a constructor's list of initializers stands for.
    pub fn initialized_subobject(&mut self, class: &Class, name: &Name) -> Option<Subobject> {
        let own = name.qualifier.is_none().then(|| class.members.get(&name.id)).flatten();
        if let Some(Entity::Field(_, route)) = own.map(|member| &member.entity) {
            self.noting(|notes| notes.initialized(class.path, name));
            return Some(Subobject::Part(route.clone()));
        }
        let ty = name.as_type().map(Type::bare);
        let base = class.bases.iter().position(|base| Some(base.class.ty()) == ty);
        let part = base
            .map(|base| Subobject::Part([base as u32].into()))
            .or((ty == Some(class.path.ty())).then_some(Subobject::Whole));
        if part.is_none() && !ty.is_some_and(Type::is_dependent) {
            self.log.error(name.at, errors::unknown_member_initializer(name.id, class.path));
        }
        part
    }

    /// One of a constructor's initializers, as a full-expression.
    pub fn initialize_subobject(
        &mut self,
        part: &Subobject,
        init: &Init,
        start: Checkpoint,
        at: TokenIndex,
    ) -> ExprId {
        let this = self.this(at);
        let mut place = self.referent(this, false);
        let mut ty = self.tree[place].ty;
        for &field in if let Subobject::Part(route) = part { &route[..] } else { &[] } {
            ty = ty
                .as_class()
                .and_then(|path| self.unit().class(path, at))
                .map_or(Type::ERROR, |class| class.subobject_type(field));
            place = self.subobject(place, field, at);
        }
        let value = self
            .initialize(self.subobject_type(ty, place), init, at)
            .unwrap_or_else(|| self.tree.error_node(at));
        if ty.as_reference().is_some() && self.tree.is_temporary_address(value) {
            self.log.error(at, errors::dangling_member_reference());
        }
        let built = self.tree.emplace(place, value, at);
        self.full_expression(start, built)
    }

    /// The type to initialize a subobject as, so that a constructor for its address space is chosen.
    fn subobject_type(&self, declared: Type, place: ExprId) -> Type {
        if declared.as_reference().is_some() {
            declared
        } else {
            declared.qualified_like(self.tree[place].ty)
        }
    }

    /// All that a constructor does before its body, given the initializers that it has.
    pub fn ordered_initializers(
        &mut self,
        class: &Class,
        written: Vec<(ExprId, Subobject, TokenIndex)>,
        at: TokenIndex,
    ) -> Vec<ExprId> {
        let (mut given, mut seen, count) = (Vec::new(), FxHashSet::default(), written.len());
        for (effect, part, at) in written {
            let problem = match part {
                Subobject::Whole if count == 1 => return vec![effect],
                Subobject::Whole => errors::delegation_with_initializers(),
                Subobject::Part(route) if !seen.insert(route.clone()) => {
                    errors::duplicate_member_initializer()
                }
                Subobject::Part(route)
                    if class.is_union() && given.iter().any(|&(other, _)| other != route[0]) =>
                {
                    errors::union_member_initializers()
                }
                Subobject::Part(route) => {
                    if given.last().is_some_and(|&(previous, _)| previous > route[0]) {
                        self.log.warn(at, warnings::reordered_initializer());
                    }
                    given.push((route[0], effect));
                    continue;
                }
            };
            self.log.error(at, problem);
        }
        let this = self.this(at);
        self.initialize_subobjects(class, this, given, at)
    }

    /// Initializes each subobject in the order of their declarations (15.6.2). `given` has the constructor's
    /// own initializers, by field.
    pub(super) fn initialize_subobjects(
        &mut self,
        class: &Class,
        this: ExprId,
        mut given: Vec<(u32, ExprId)>,
        at: TokenIndex,
    ) -> Vec<ExprId> {
        given.sort_by_key(|&(field, _)| field);
        let has_active_member = class.is_union() && !given.is_empty();
        let (mut given, mut effects) = (given.into_iter().peekable(), Vec::new());
        for field in 0..class.subobject_count() {
            let written = effects.len();
            effects.extend(
                std::iter::from_fn(|| given.next_if(|&(other, _)| other == field)).map(|(_, effect)| effect),
            );
            if effects.len() > written || has_active_member {
                continue;
            }
            let (start, object) = (self.checkpoint(), self.referent(this, false));
            let (place, ty) = (self.subobject(object, field, at), class.subobject_type(field));
            let value = match class.data_member(field) {
                Some(&member) if member.initializer.is_some() => {
                    Some(self.default_member_initializer(class, member, this, at))
                }
                _ if class.is_union() => None,
                // The members of an anonymous union are left alone by a constructor that the program writes.
                Some(member)
                    if member.name.is_none()
                        && !self.function.is_defaulted
                        && !self.unit().has_default_initializer(ty, at) =>
                {
                    None
                }
                member => {
                    let is_reference = ty.as_reference().is_some();
                    let value = if is_reference {
                        None
                    } else {
                        self.default_initialize(self.subobject_type(ty, place), at)
                    };
                    let is_const =
                        ty.qualifiers().contains(Qualifiers::CONST) && ty.innermost().as_class().is_none();
                    if let Some(name) = member
                        .and_then(|member| member.name)
                        .filter(|_| value.is_none() && (is_const || is_reference))
                    {
                        self.log.error(at, errors::uninitialized_member(name));
                    }
                    value
                }
            };
            let built = value.map(|value| self.tree.emplace(place, value, at));
            effects.extend(built.map(|built| self.full_expression(start, built)));
        }
        effects
    }

    /// What a destructor does after its body, as statements to go before that.
    pub fn destroy_subobjects(&mut self, at: TokenIndex) -> Vec<StmtId> {
        let (Some(class), this) =
            (self.unit().own_class(at).filter(|class| !class.is_union()), self.this(at))
        else {
            return Vec::new();
        };
        let object = self.referent(this, false);
        let mut statements = vec![];
        for field in (0..class.subobject_count())
            .filter(|&field| class.data_member(field).is_none_or(|member| member.name.is_some()))
        {
            let part = self.subobject(object, field, at);
            statements.extend(
                self.destruction(part, at)
                    .map(|destruction| self.tree.statement(StmtKind::Defer(destruction), at)),
            );
        }
        statements
    }

    /// The statements of a function that is `= default`.
    pub fn defaulted_body(&mut self, function: &Function, at: TokenIndex) -> Vec<StmtId> {
        let types = &function.signature().parameters;
        let parameters = types.iter().map(|&ty| Parameter { name: None, ty, at });
        self.begin_cpp_function(
            function,
            &ParameterList { parameters: parameters.collect(), packs: Vec::new() },
            at,
        );
        let (Some(class), this) = (self.unit().own_class(at), self.this(at)) else { return Vec::new() };
        if class.is_union() && copies(function).is_none() {
            self.require_trivial_variants(&class, function.name(), at);
        }
        let effects = match function.name() {
            sym::DESTRUCTOR => return self.destroy_subobjects(at),
            _ if copies(function).is_some() => {
                let pointer = self.tree.local_place(LocalId(1), at);
                let source = self.referent(pointer, false);
                self.memberwise(function, &class, this, source, at)
            }
            _ => self.initialize_subobjects(&class, this, Vec::new(), at),
        };
        let mut statements: Vec<StmtId> =
            effects.into_iter().map(|effect| self.tree.statement(StmtKind::Expr(effect), at)).collect();
        if function.name() == sym::ASSIGN_OPERATOR {
            let object = self.referent(this, false);
            statements.push(self.cpp_return(Some(object), self.checkpoint(), at));
        }
        statements
    }
}
