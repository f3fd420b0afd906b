//! The variables that a statement declares without their own declarators: structured bindings (C++17 11.5),
//! the members of an anonymous union, and those behind a range-`for` (9.5.4).

use std::sync::Arc;

use super::local::PendingLocal;
use crate::check::cpp::{Init, Membership, Name, Qualifier, Wanted};
use crate::check::scopes::{Meaning, NamedPlace};
use crate::check::tree::Category;
use crate::check::{Checker, Declaration, Infix, Storage};
use crate::diagnostic::errors;
use crate::scope::Entity;
use crate::scope::cpp::Class;
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::tree::{BinaryOp, Comparison, ExprId, ExprKind, StmtId};
use crate::types::{Arguments, Path, Pattern, ReferenceKind, TemplateArgument, Type};

/// The parts of a loop over a range.
pub(crate) struct Iteration {
    pub condition: ExprId,
    pub step: ExprId,
    iterator: NamedPlace,
}

fn auto() -> Type {
    Type::pattern(Pattern::Auto)
}

impl Checker<'_> {
    /// Declares the names for the parts of `whole`, which is the hidden variable of their declaration.
    pub fn bind_parts(&mut self, declaration: &Declaration, whole: NamedPlace, statements: &mut Vec<StmtId>) {
        let (names, at, ty) = (&declaration.bindings, declaration.at, self.tree[whole.expr].ty);
        let tuple_size = self.tuple_size(ty, at);
        let holder = ty.as_class().and_then(|class| self.unit().holder_of_data(class, at));
        if !self.has_parts(ty, tuple_size, holder.as_deref(), names.len(), at) {
            let expr = self.tree.error_node(at);
            let place = Meaning::Place(NamedPlace::new(expr, Type::ERROR));
            return names.iter().for_each(|&(name, at)| self.declare_local(name, place.clone(), at));
        }
        for (index, &(name, at)) in (0..).zip(names) {
            let object = self.use_place(whole, at);
            let expr = match &holder {
                _ if tuple_size.is_some() => {
                    let pending = self.hidden_local(None, Type::reference(auto(), ReferenceKind::Rvalue), at);
                    let is_lvalue = matches!(whole.declared.as_reference(), Some((_, ReferenceKind::Lvalue)));
                    let object = self.tree.with_category(object, !is_lvalue);
                    let element = self.get(object, index, at);
                    self.end_local(pending, &Init::Copy(element), statements).expr
                }
                Some(holder) => {
                    self.check_binding_access(holder, index as usize, name, at);
                    let object = self.base_part(object, holder.path, true);
                    self.data_member(object, holder.bases.len() as u32 + index as u32, at)
                }
                None => {
                    let index = self.tree.constant(Type::INT, index, at);
                    self.builtin_subscript(object, index, at)
                }
            };
            self.declare_local(
                name,
                Meaning::Place(NamedPlace::new(expr, self.tree[expr].ty.without_space())),
                at,
            );
        }
    }

    /// Whether a type comes apart into as many parts as are named. `holder` is the class that has its data.
    pub fn has_parts(
        &mut self,
        ty: Type,
        tuple_size: Option<u64>,
        holder: Option<&Class>,
        named: usize,
        at: TokenIndex,
    ) -> bool {
        let count = match (tuple_size, ty.as_array(), ty.shape(), holder) {
            (Some(count), ..) | (_, Some((_, Some(count))), ..) => Some(count),
            (.., Some((_, lanes @ 2..)), _) => Some(lanes.into()),
            (.., Some(holder)) => Some(holder.data.len() as u64),
            _ => None,
        };
        let message = match count {
            Some(count) if count == named as u64 => return true,
            Some(count) => errors::binding_count(ty.bare(), count, named),
            None => errors::not_decomposable(ty.bare()),
        };
        self.log.error_for(&[ty], at, message);
        false
    }

    pub fn check_binding_access(&mut self, holder: &Class, index: usize, name: Symbol, at: TokenIndex) {
        let (declaring, member) = (holder.path, holder.data[index]);
        let membership = Membership { naming: declaring, declaring, visibility: member.visibility };
        self.unit().check_access(membership, None, member.name.unwrap_or(name), at);
    }

    /// `std::tuple_size<T>::value`, where the program has written that itself.
    pub fn tuple_size(&mut self, ty: Type, at: TokenIndex) -> Option<u64> {
        ty.as_class()?;
        let Entity::Namespace(std) = self.lookup().declared_in(Path::ROOT, sym::STD, None)? else {
            return None;
        };
        let Entity::Template(template, _) =
            self.lookup().declared_in(std, Symbol::intern("tuple_size"), None)?
        else {
            return None;
        };
        let Entity::Type(size) =
            self.unit().applied(template, [TemplateArgument::Type(ty.bare())].into_iter().collect(), at)
        else {
            return None;
        };
        let id = Symbol::intern("value");
        let found = self.lookup().qualified(Qualifier::Type(size), id, Wanted::Anything, at)?;
        let value = self.name_as_expression(None, &Name::new(id, at, Some(found)));
        u64::try_from(self.require_integer(value, "`tuple_size`")?).ok()
    }

    fn get(&mut self, object: ExprId, index: u64, at: TokenIndex) -> ExprId {
        let arguments: Arguments =
            [TemplateArgument::Value(self.dialect.size_type().bare(), index)].into_iter().collect();
        self.call_member_or_free(object, Symbol::intern("get"), Some(arguments), at)
    }

    /// `object.name()` if its class has the name, and otherwise `name(object)` by argument-dependent lookup.
    fn call_member_or_free(
        &mut self,
        object: ExprId,
        id: Symbol,
        arguments: Option<Arguments>,
        at: TokenIndex,
    ) -> ExprId {
        let class = Qualifier::Type(self.tree[object].ty);
        let found = self.lookup().qualified(class, id, Wanted::Anything, at);
        let name = Name { arguments, ..Name::new(id, at, found) };
        match name.found {
            Some(_) => self.call_named(Some(object), &name, &[], false),
            None => self.call_named(None, &name, &[object], true),
        }
    }

    /// `union { … };` in a block.
    pub fn bind_anonymous(
        &mut self,
        ty: Type,
        storage: Option<Storage>,
        at: TokenIndex,
        statements: &mut Vec<StmtId>,
    ) {
        let pending = self.hidden_local(None, ty, at).with_storage(storage);
        let whole = self.end_local(pending, &Init::Default, statements).expr;
        for (name, route) in self.anonymous_members(ty, at) {
            let expr = route.iter().fold(whole, |whole, &field| self.data_member(whole, field, at));
            self.declare_local(name, Meaning::Place(NamedPlace::new(expr, self.tree[expr].ty)), at);
        }
    }

    /// The data members of an anonymous union by their names, with the fields that lead to each.
    pub fn anonymous_members(&mut self, ty: Type, at: TokenIndex) -> Vec<(Symbol, Arc<[u32]>)> {
        let class = ty.as_class().and_then(|path| self.unit().class(path, at));
        let mut members = Vec::new();
        for (&name, member) in class.iter().flat_map(|class| &class.members) {
            if let Entity::Field(_, route) = &member.entity {
                members.push((name, route.clone()));
            }
        }
        members.sort_by_key(|(name, _)| name.text());
        members
    }

    /// `auto &&range = …;`, which is to be ended with the range.
    pub fn begin_range(&self, at: TokenIndex) -> PendingLocal {
        self.hidden_local(None, Type::reference(auto(), ReferenceKind::Rvalue), at)
    }

    pub fn iterate(&mut self, range: NamedPlace, at: TokenIndex, statements: &mut Vec<StmtId>) -> Iteration {
        let ty = self.tree[range.expr].ty;
        if ty.as_class().is_none() && !matches!(ty.as_array(), Some((_, Some(_)))) {
            let error = self.invalid_for(&[ty], at, errors::not_a_range(ty.bare()));
            return Iteration {
                condition: error,
                step: error,
                iterator: NamedPlace::new(error, Type::ERROR),
            };
        }
        let [iterator, end] = [sym::BEGIN, sym::END].map(|name| {
            let (pending, object) = (self.hidden_local(None, auto(), at), self.use_place(range, at));
            let bound = match ty.as_array() {
                Some((_, length)) => {
                    let count =
                        self.tree.constant(Type::LONG, length.filter(|_| name == sym::END).unwrap_or(0), at);
                    self.infix(Infix::Arithmetic(BinaryOp::Add), object, count, at)
                }
                None => self.call_member_or_free(object, name, None, at),
            };
            self.end_local(pending, &Init::Copy(bound), statements)
        });
        let start = self.checkpoint();
        let (current, end) = (self.use_place(iterator, at), self.use_place(end, at));
        let differs = self.cpp_infix(sym::NE, Infix::Compare(Comparison::NotEqual), current, end, at);
        let condition = self.cpp_condition(differs);
        let condition = self.full_expression(start, condition);
        let step = self.cpp_prefix(sym::PLUS_PLUS, current, at);
        let step = self.for_effect(step);
        Iteration { condition, step: self.full_expression(start, step), iterator }
    }

    pub fn current_element(&mut self, iteration: &Iteration, at: TokenIndex) -> ExprId {
        let iterator = self.use_place(iteration.iterator, at);
        self.cpp_prefix(sym::STAR, iterator, at)
    }

    /// `auto [a, b] = array` copies the array, which no other initializer does.
    pub fn copy_of_array(&mut self, array: ExprId) -> ExprId {
        let ((ty, category), at) = (self.tree.classify(array), self.tree[array].at);
        if !ty.is_array() || category == Category::Prvalue {
            return array;
        }
        if ty.innermost().as_class().is_none() {
            return self.tree.node(ExprKind::Convert(array), ty.bare(), at);
        }
        self.build_in_place(ty, Type::VOID, at, |this, pointer| {
            let ((from, save), to) = (this.pin_down(array), this.referent(pointer, false));
            let copy = this.copy_part(to, from, false, at);
            this.tree.all_of([save, copy], at)
        })
    }
}
