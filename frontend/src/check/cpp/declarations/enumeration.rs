//! Enums (C++17 10.2), which are types of their own and scopes for their enumerators.

use std::sync::Arc;

use crate::check::Checker;
use crate::check::cpp::{Name, Wanted};
use crate::check::enumeration::enum_integer;
use crate::diagnostic::{NameKind, errors};
use crate::scope::Entity;
use crate::scope::cpp::{Class, ClassTraits, Frame, Layer, Publication, Sort};
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::ExprId;
use crate::types::{Path, PathSegment, RecordKind, RecordName, Scalar, Type};

/// An enum between its braces.
pub(crate) struct OpenEnum {
    path: Path,
    tag: Option<Symbol>,
    at: TokenIndex,
    fixed: Option<Scalar>,
    is_scoped: bool,
    outer: Frame,
    /// `None` for a value that is dependent or wrong.
    enumerators: Vec<(Symbol, TokenIndex, Option<i128>)>,
}

impl Checker<'_> {
    /// `enum name` as a type.
    pub fn elaborated_enum(&mut self, name: &Name) -> Type {
        if name.qualifier.is_none() {
            self.note_identifier(name.id, name.at, Wanted::Scope);
        }
        let found = if name.qualifier.is_some() {
            name.found.clone()
        } else {
            self.lookup().unqualified(name.id, Wanted::Scope, name.at)
        };
        match found.as_ref().and_then(|found| found.entity()) {
            Some(&(Entity::Type(ty) | Entity::Dependent(_, ty)))
                if ty.as_enum().is_some() || ty.is_dependent() =>
            {
                return ty;
            }
            Some(_) => self.log.reject(name.at, errors::not_an_enum(name.id)),
            None => _ = self.report_unknown(name, NameKind::Type),
        }
        Type::ERROR
    }

    /// `label` is the first declarator of an enum that has no name.
    pub fn begin_enum(
        &mut self,
        name: Option<&Name>,
        label: Option<Symbol>,
        written: Option<Type>,
        is_scoped: bool,
        at: TokenIndex,
    ) -> OpenEnum {
        let fixed = written.map(|ty| {
            ty.as_scalar().filter(|scalar| scalar.is_integer()).unwrap_or_else(|| {
                self.log.error_for(&[ty], at, errors::enum_base_type(ty));
                Scalar::Long
            })
        });
        let fixed = fixed.or(is_scoped.then_some(Scalar::Int));
        let scope = self.scopes.declaring(&self.env);
        let earlier = name.and_then(|name| match name.qualifier {
            Some(_) => name.entity().cloned(),
            None => self.lookup().member_of(scope, name.id, at),
        });
        let earlier =
            earlier.and_then(|entity| if let Entity::Type(ty) = entity { ty.as_enum() } else { None });
        let tag = name.map(|name| name.id);
        let path = earlier.unwrap_or_else(|| {
            self.new_type(RecordKind::Struct, tag.map(RecordName::Tag).or(label.map(RecordName::Declarator)))
        });
        let tag = tag.filter(|_| name.is_some_and(|name| name.qualifier.is_none()));
        if let Some((tag, fixed)) = tag.zip(fixed) {
            self.declare(tag, Entity::Type(Type::enumeration(path, fixed)), at);
        }
        let mut traits = ClassTraits::ENUM;
        traits.set(ClassTraits::SCOPED_ENUM, is_scoped);
        traits.set(ClassTraits::FIXED_ENUM, fixed.is_some());
        traits.set(ClassTraits::TWIN_ENUM, written.is_some_and(Type::is_twin));
        let outer = self.env.frame.clone();
        let path =
            if self.scopes.answerer().is_open(path) { self.new_type(RecordKind::Struct, None) } else { path };
        self.env.frame = outer.with(Layer::Class(path));
        self.scopes
            .answerer()
            .open_class(Class { traits, ..Class::new(path, self.env.spot(at), self.env.frame.clone()) });
        OpenEnum { path, tag, at, fixed, is_scoped, outer, enumerators: Vec::new() }
    }

    /// Where the enumerators of an enum that is not scoped are declared too.
    fn scope_around(&self, path: Path) -> Option<Path> {
        let is_direct = !matches!(path.parent().segment(), PathSegment::Local { .. });
        if is_direct { Some(path.parent()) } else { self.scopes.declaring(&self.env) }
    }

    /// Until the closing brace, an enumerator is an integer of its initializer's type.
    pub fn add_cpp_enumerator(
        &mut self,
        open: &mut OpenEnum,
        name: Symbol,
        written: Option<ExprId>,
        at: TokenIndex,
    ) {
        let value = match written {
            Some(value) => self.require_integer(value, "an enumerator's value"),
            None => open.enumerators.last().map_or(Some(0), |(.., last)| last.map(|last| last + 1)),
        };
        let own = written.and_then(|value| self.tree[value].ty.underlying().as_scalar());
        let own = own.filter(|scalar| !scalar.is_float());
        let mut candidates = own.into_iter().chain([Scalar::Int, Scalar::UInt, Scalar::Long, Scalar::ULong]);
        let scalar = value.and_then(|value| match open.fixed {
            Some(fixed) => fixed.holds(value).then_some(fixed),
            None => candidates.find(|&scalar| scalar.holds(value)),
        });
        if value.is_some() && scalar.is_none() {
            self.log.error(at, errors::enumerator_range(name, "the enum's type"));
        }
        let entity = enumerator(scalar.map(Type::scalar), value);
        if self.add_member(Some(open.path), name, entity.clone(), at) && !open.is_scoped {
            self.add_member(self.scope_around(open.path), name, entity, at);
        }
        open.enumerators.push((name, at, value));
    }

    pub fn end_enum_of_cpp(&mut self, open: OpenEnum, has_body: bool, is_packed: bool) -> Type {
        use Scalar::*;
        let OpenEnum { path, tag, at, fixed, is_scoped, outer, enumerators } = open;
        let known = enumerators.iter().filter_map(|&(name, at, value)| Some((name, at, value?)));
        let as_promoted = [UChar, Char, UShort, Short, Int, UInt, Long, ULong];
        let integer = fixed.unwrap_or_else(|| enum_integer(as_promoted, is_packed, known, &mut self.log));
        let ty = Type::enumeration(path, integer);
        for (name, at, value) in enumerators {
            self.set_member(Some(path), name, enumerator(Some(ty), value), at);
            if !is_scoped {
                self.set_member(self.scope_around(path), name, enumerator(Some(ty), value), at);
            }
        }
        self.env.frame = outer;
        if !has_body && self.scopes.answerer().is_open(path.parent()) {
            self.scopes
                .answerer()
                .amend_class(path.parent(), |class| class.traits |= ClassTraits::HAS_OPAQUE_ENUM);
        }
        let mut scope = self.scopes.answerer().close_class(path);
        scope.traits.set(ClassTraits::OPAQUE_ENUM, !has_body);
        match self.scopes.answerer().program.class(path).filter(|earlier| earlier.at != scope.at) {
            Some(_) if !has_body => {}
            Some(earlier) if !earlier.is(ClassTraits::OPAQUE_ENUM) && !self.scopes.is_recording() => {
                self.report_redefinition(path, at, earlier.at)
            }
            // What saw the first declaration goes on seeing the enum.
            Some(earlier) => {
                self.scopes.publish(Publication::Class(Arc::new(Class { at: earlier.at, ..scope })))
            }
            None => self.scopes.publish(Publication::Class(Arc::new(scope))),
        }
        if let Some(tag) = tag.filter(|_| fixed.is_none()) {
            self.declare(tag, Entity::Type(ty), at);
        }
        ty
    }
}

fn enumerator(ty: Option<Type>, value: Option<i128>) -> Entity {
    let known = ty
        .zip(value)
        .and_then(|(ty, value)| Some(Entity::Constant(ty, ty.underlying().as_scalar()?.wrap(value))));
    known.unwrap_or(Entity::Dependent(Sort::Value, Type::ERROR))
}
