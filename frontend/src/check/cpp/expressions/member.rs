//! Names as expressions, and the members and bases of objects.

use std::sync::Arc;

use crate::check::cpp::{Found, Name, Qualifier};
use crate::check::scopes::{Meaning, NamedPlace};
use crate::check::tree::Category;
use crate::check::{Checker, Value};
use crate::diagnostic::{NameKind, Note, errors};
use crate::scope::Entity;
use crate::scope::cpp::{MAX_INSTANTIATION_DEPTH, Sort, Subject, Variable};
use crate::syntax::{TokenIndex, sym};
use crate::tree::{BinaryOp, Expr, ExprId, ExprKind, Initializer};
use crate::types::{AddressSpace, Path, Qualifiers, Type};

impl Checker<'_> {
    /// A name that is not called, alone or after `object.`.
    pub fn name_as_expression(&mut self, object: Option<ExprId>, name: &Name) -> ExprId {
        let (id, at) = (name.id, name.at);
        let Some(Found { named, membership }) = &name.found else {
            return self.report_unknown(name, NameKind::Value);
        };
        let entity = match named {
            &Meaning::Place(place) => return self.use_place(place, at),
            Meaning::Entity(entity) => entity,
            _ => return self.tree.error_node(at),
        };
        if let (&Entity::Field(owner, ref route), Some(membership)) = (entity, *membership) {
            let Some(object) = object.or_else(|| self.object_for_field(membership.naming, at)) else {
                return self.invalid(at, errors::member_needs_object(id));
            };
            let class = self.tree[object].ty.as_class();
            self.unit().check_access(membership, class, id, at);
            let object = self.base_part(object, membership.naming, true);
            let object = self.base_part(object, owner, false);
            return route.iter().fold(object, |whole, &field| self.data_member(whole, field, at));
        }
        self.unit().check_name_access(name);
        let value = match *entity {
            Entity::Constant(ty, bits) => self.tree.constant(ty.bare(), bits, at),
            Entity::ExternSampler(_) => self.invalid(at, errors::sampler_before_definition(id)),
            Entity::Address(ty, variable) => self.use_address(ty, variable, at),
            Entity::Variable(ref variable) => self.use_variable(variable, at),
            Entity::Static(ref variable, declared) => self.use_static(variable, declared, at),
            Entity::Part(ref variable, ref route) => self.use_part(variable, route, at),
            Entity::Dependent(Sort::Value, _) => self.tree.error_node(at),
            Entity::Uncaptured { declared, value: Some(ref value), .. } => {
                let ty = declared.or_in_space(AddressSpace::Private);
                self.layout(ty);
                let copy = self.temporary(ty, Initializer::Constant((**value).clone()), at);
                let address = self.address(copy);
                self.referent(address, false)
            }
            Entity::Uncaptured { declared, is_const, .. } if self.mode.is_unevaluated => {
                let ty = declared.referent().or_in_space(AddressSpace::Private);
                let ty = if is_const { ty.qualified(Qualifiers::CONST) } else { ty };
                let pointer = self.stand_in(Type::pointer(ty), at);
                self.referent(pointer, false)
            }
            Entity::Uncaptured { .. } => self.invalid(at, errors::not_captured(id)),
            Entity::Functions(_) if let Some(function) = self.function_operand(name, false) => function,
            Entity::Functions(_) | Entity::Builtin(_) => {
                self.log.error(at, errors::function_as_value(id));
                self.log.help("C++ for OpenCL has no function pointers; pass a lambda that calls it");
                self.tree.error_node(at)
            }
            Entity::Template(..) | Entity::Dependent(..) => {
                self.invalid(at, errors::template_needs_arguments(id))
            }
            Entity::Namespace(_) => self.invalid(at, errors::namespace_as_value(id)),
            _ => self.invalid(at, errors::type_as_value(id)),
        };
        match object.filter(|&object| !self.tree.has_no_effects(object)) {
            Some(object) => self.builtin_comma(object, value, at),
            None => value,
        }
    }

    /// `sizeof` and `decltype` can name a field with no object.
    fn object_for_field(&mut self, class: Path, at: TokenIndex) -> Option<ExprId> {
        self.implicit_object(class, at).inspect(|&object| self.note_odr_use(object)).or_else(|| {
            let pointer = Type::pointer(class.ty().in_space(self.dialect.default_pointee_space()));
            let pointer = self.mode.is_unevaluated.then(|| self.stand_in(pointer, at))?;
            Some(self.referent(pointer, false))
        })
    }

    /// `decltype(name)`, if the name is that of a variable or a constant.
    pub fn declared_type(&mut self, name: &Name) -> Option<Type> {
        Some(match &name.found.as_ref()?.named {
            Meaning::Place(place) => place.declared,
            &Meaning::Entity(
                Entity::Constant(ty, _)
                | Entity::Address(ty, _)
                | Entity::Static(_, ty)
                | Entity::Uncaptured { declared: ty, .. },
            ) => ty,
            Meaning::Entity(Entity::Variable(variable)) => self.unit().variable_type(variable, name.at),
            Meaning::Entity(Entity::Part(variable, route)) => self.type_of_part(variable, route, name.at),
            &Meaning::Entity(Entity::Field(class, ref route)) => {
                let (mut holder, mut ty) = (Some(class), None::<Type>);
                for &field in route.iter() {
                    holder = ty.map_or(holder, Type::as_class);
                    ty = Some(self.unit().class(holder?, name.at)?.subobject_type(field));
                }
                ty?
            }
            Meaning::Entity(Entity::Functions(functions)) if functions.len() == 1 => functions[0].ty,
            _ => return None,
        })
    }

    #[cold]
    pub fn report_unknown(&mut self, name: &Name, kind: NameKind) -> ExprId {
        let (id, at) = (name.id, name.at);
        match name.qualifier {
            None => {
                self.log.reported_names.remove(&id);
                self.report_undeclared(id, at, kind).expect("it is new").is_certain = true;
            }
            Some(Qualifier::Namespace(Path::ROOT)) => {
                self.log.reject(at, errors::not_in_global_namespace(id))
            }
            Some(Qualifier::Namespace(namespace)) => {
                self.log.reject(at, errors::not_in_namespace(namespace, id))
            }
            Some(qualifier @ Qualifier::Type(ty)) => {
                let class = qualifier.path().map(|path| self.unit().class(path, at));
                let incomplete = if matches!(class, Some(None)) { "the incomplete type " } else { "" };
                let class = class.flatten();
                let mut members: Vec<_> =
                    class.iter().flat_map(|class| class.members.keys().copied()).collect();
                members.sort_by_key(|member| member.text());
                let misspelt = self.log.misspelt(id, NameKind::Member, members.into_iter());
                self.log
                    .error(at, errors::no_member(incomplete, ty.bare(), id))
                    .note(Note::Label("unknown member"))
                    .note(misspelt);
            }
        }
        self.tree.error_node(at)
    }

    pub fn use_place(&mut self, place: NamedPlace, at: TokenIndex) -> ExprId {
        let expr = self.tree.repeated(place.expr, at);
        self.env.packs.is_open_ended |= place.declared.expanded().is_some();
        let Some(bits) = place.bits else {
            self.note_odr_use(expr);
            return expr;
        };
        self.note_constant_use(expr);
        self.tree.constant_in(expr, bits)
    }

    pub fn use_variable(&mut self, variable: &Arc<Variable>, at: TokenIndex) -> ExprId {
        let ty = self.unit().variable_type(variable, at);
        if ty.holds_error() {
            return self.tree.error_node(at);
        }
        let (bits, start) = (self.unit().known_bits(variable, ty, at), self.checkpoint());
        let name = self.note_use(Subject::Variable(variable.clone()), at);
        let stored = self.stored_variable_type(ty);
        if !self.mode.is_unevaluated {
            self.layout(stored);
        }
        let place = self.tree.node(ExprKind::Global(name), stored, at);
        match bits {
            _ if ty.as_reference().is_some() => self.referent(place, false),
            Some(bits) => {
                self.discard_since(start);
                self.tree.constant_in(place, bits)
            }
            None => place,
        }
    }

    /// A constant's variable turns out to be needed after all.
    pub(super) fn need_variable(&mut self, place: ExprId) {
        self.note_odr_use(place);
        let Expr { kind: ExprKind::Global(name), at, .. } = self.tree[place] else { return };
        if let Some(used) = self.effects.latest_use(name) {
            self.note_use(used.subject.clone(), at);
        }
    }

    pub fn this(&mut self, at: TokenIndex) -> ExprId {
        let Some(this) = self.this_pointer(at) else {
            return self.invalid(at, errors::misplaced_this());
        };
        self.note_odr_use(this);
        self.plain_value(this)
    }

    /// An unevaluated operand in a lambda has it even if it is not captured.
    pub(super) fn this_pointer(&mut self, at: TokenIndex) -> Option<ExprId> {
        match self.env.this {
            Some(this) => Some(self.tree.repeated(this, at)),
            None if self.mode.is_unevaluated => self.env.uncaptured_this().map(|ty| self.stand_in(ty, at)),
            None => None,
        }
    }

    /// The type of `this` in a method with no qualifiers.
    pub fn plain_this_type(&self, class: Path) -> Type {
        Type::pointer(class.ty().in_space(self.dialect.default_pointee_space()))
    }

    /// A default member initializer sees a plain `this` wherever its object is, if that can point there.
    pub fn this_of_initializer(&mut self, class: Path, this: ExprId) -> ExprId {
        let space = self.tree[this].ty.pointee().and_then(Type::space);
        if space.is_some_and(|space| self.dialect.default_pointee_space().encloses(space)) {
            self.tree.retype(this, self.plain_this_type(class))
        } else {
            this
        }
    }

    /// A base or a data member by its index, as it is stored: a reference is a pointer.
    pub fn subobject(&mut self, whole: ExprId, field: u32, at: TokenIndex) -> ExprId {
        self.declared_subobject(whole, field, at).0
    }

    /// The same, as a program sees it.
    pub fn data_member(&mut self, whole: ExprId, field: u32, at: TokenIndex) -> ExprId {
        let (part, declared) = self.declared_subobject(whole, field, at);
        if declared.as_reference().is_some() { self.referent(part, false) } else { part }
    }

    /// With the type that it is declared with.
    fn declared_subobject(&mut self, whole: ExprId, field: u32, at: TokenIndex) -> (ExprId, Type) {
        let whole = self.materialized(whole);
        let (whole_type, category) = self.tree.classify(whole);
        let Some(class) = whole_type.as_class().and_then(|path| self.unit().class(path, at)) else {
            return (self.tree.error_node(at), Type::ERROR);
        };
        if let Some(record) = &class.record {
            self.keep_record(record);
        }
        let is_mutable = class.data_member(field).is_some_and(|member| member.is_mutable);
        let inherited = if is_mutable { whole_type.without(Qualifiers::CONST) } else { whole_type };
        let declared = class.subobject_type(field);
        let part =
            self.tree.node(ExprKind::Member(whole, field), declared.stored().qualified_like(inherited), at);
        (self.tree.with_category(part, category == Category::Xvalue), declared)
    }

    /// The part of an object that is of a class, which may be all of it.
    pub fn base_part(&mut self, object: ExprId, base: Path, checks_access: bool) -> ExprId {
        let Expr { ty, at, .. } = self.tree[object];
        let Some(derived) = ty.as_class().filter(|&derived| derived != base) else { return object };
        match self.unit().route(derived, base, checks_access, at) {
            Some(route) => {
                route.into_iter().fold(object, |whole, (_, index)| self.subobject(whole, index, at))
            }
            None => self.tree.error_node(at),
        }
    }

    /// Converts between pointers to a class and to its base, in either direction. Null stays null.
    pub fn move_in_hierarchy(
        &mut self,
        pointer: ExprId,
        to: Type,
        may_be_null: bool,
        checks_access: bool,
    ) -> ExprId {
        let Expr { kind, ty, at } = self.tree[pointer];
        let (source, target) = (ty.pointee().unwrap_or(ty), to.pointee().unwrap_or(to));
        let Some((from, into)) = source.as_class().zip(target.as_class()).filter(|(from, into)| from != into)
        else {
            return self.tree.retype(pointer, to);
        };
        if may_be_null && !matches!(kind, ExprKind::AddressOf(_)) {
            let (saved, save) = self.evaluate_once(Value { id: pointer, ty: ty.bare() });
            let (test, null) = (self.condition(save), self.tree.constant(to, 0, at));
            let moved = self.move_in_hierarchy(saved, to, false, checks_access);
            return self.tree.node(ExprKind::Conditional(test, moved, null), to, at);
        }
        if !self.unit().routes(from, into, at).is_empty() {
            let object = self.referent(pointer, false);
            let base = self.base_part(object, into, checks_access);
            let address = self.address(base);
            return self.tree.retype(address, to);
        }
        let Some(route) = self.unit().route(into, from, checks_access, at) else {
            return self.tree.error_node(at);
        };
        if self.require_layout(target, at, "the derived object").is_none() {
            return self.tree.error_node(at);
        }
        let offset_of = |(class, index): (Path, u32)| {
            Some(self.record(class.ty().as_record()?)?.fields[index as usize].offset)
        };
        let offset = route.into_iter().filter_map(offset_of).sum();
        let bytes = Type::pointer(Type::CHAR.qualified_like(source));
        let (start, offset) = (self.tree.retype(pointer, bytes), self.tree.constant(Type::LONG, offset, at));
        let moved = self.tree.node(ExprKind::Offset(BinaryOp::Subtract, start, offset), bytes, at);
        self.tree.retype(moved, to)
    }

    /// What `->` leads to, through as many `operator->` as it takes.
    pub fn arrow(&mut self, mut operand: ExprId, at: TokenIndex) -> ExprId {
        let mut seen = Vec::new();
        while let Some(class) = self.tree[operand].ty.as_class() {
            if seen.contains(&class) || seen.len() > MAX_INSTANTIATION_DEPTH as usize {
                return self.invalid(at, errors::endless_arrow(seen[0]));
            }
            seen.push(class);
            let Some(next) = self.member_operator(sym::ARROW_OPERATOR, operand, &[], at) else { break };
            operand = next;
        }
        let pointer = self.value(operand);
        if !pointer.ty.is_pointer() {
            return self.invalid_for(&[pointer.ty], at, errors::arrow_needs_pointer(pointer.ty));
        }
        self.referent(pointer.id, false)
    }
}
