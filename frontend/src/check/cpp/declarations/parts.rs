//! Structured bindings and anonymous unions in a namespace. Each is one hidden variable, with names for its parts.

use std::sync::Arc;

use crate::check::cpp::Name;
use crate::check::{Checker, Declaration, Storage};
use crate::diagnostic::errors;
use crate::scope::Entity;
use crate::scope::cpp::Variable;
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::ExprId;
use crate::types::Type;

impl Checker<'_> {
    /// `auto [a, b] = …;`
    pub fn declare_bindings(&mut self, declaration: &mut Declaration, has_initializer: bool) {
        let (names, at) = (declaration.bindings.clone(), declaration.at);
        let Some(variable) = self.declare_whole(declaration, names[0].0, has_initializer) else { return };
        let ty = self.unit().variable_type(&variable, at).referent();
        if self.tuple_size(ty, at).is_some() {
            return self.log.reject(at, errors::tuple_binding_at_namespace_scope());
        }
        let holder = ty.as_class().and_then(|class| self.unit().holder_of_data(class, at));
        if !self.has_parts(ty, None, holder.as_deref(), names.len(), at) {
            return;
        }
        for (index, (name, at)) in (0..).zip(names) {
            let route = match ty.as_class().zip(holder.as_ref()) {
                Some((class, holder)) => {
                    self.check_binding_access(holder, index as usize, name, at);
                    let bases =
                        (class != holder.path).then(|| self.unit().route(class, holder.path, true, at));
                    let bases = bases.flatten().into_iter().flatten().map(|(_, field)| field);
                    bases.chain([holder.bases.len() as u32 + index]).collect()
                }
                None => [index].into(),
            };
            self.declare(name, Entity::Part(variable.clone(), route), at);
        }
    }

    /// `static union { … };`
    pub fn declare_anonymous_union(&mut self, ty: Type, storage: Option<Storage>, at: TokenIndex) {
        if storage != Some(Storage::Static) && !self.env.frame.namespace.is_internal() {
            return self.log.reject(at, errors::anonymous_union_at_namespace_scope());
        }
        let members = self.anonymous_members(ty, at);
        let Some(&(first, _)) = members.first() else { return };
        let mut declaration = Declaration { storage, ..Declaration::of(ty, at) };
        let Some(variable) = self.declare_whole(&mut declaration, first, false) else { return };
        for (name, route) in members {
            self.declare(name, Entity::Part(variable.clone(), route), at);
        }
    }

    /// No other declaration in the namespace can have the name of its part, so that makes its own unique.
    fn declare_whole(
        &mut self,
        declaration: &mut Declaration,
        part: Symbol,
        has_initializer: bool,
    ) -> Option<Arc<Variable>> {
        let name = Symbol::intern(&format!("{part}.whole"));
        declaration.name = Some(name);
        declaration.full_name = Some(Box::new(Name::new(name, declaration.at, None)));
        self.declare_cpp_variable(declaration, None, has_initializer);
        match self.lookup().declared_in_namespace(name)? {
            Entity::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    pub fn use_part(&mut self, variable: &Arc<Variable>, route: &[u32], at: TokenIndex) -> ExprId {
        let whole = self.use_variable(variable, at);
        route.iter().fold(whole, |whole, &index| {
            if self.tree[whole].ty.as_class().is_some() {
                return self.data_member(whole, index, at);
            }
            let index = self.tree.constant(Type::INT, index.into(), at);
            self.builtin_subscript(whole, index, at)
        })
    }

    pub fn type_of_part(&mut self, variable: &Arc<Variable>, route: &[u32], at: TokenIndex) -> Type {
        let start = self.checkpoint();
        let part = self.use_part(variable, route, at);
        self.discard_since(start);
        self.tree[part].ty
    }
}
