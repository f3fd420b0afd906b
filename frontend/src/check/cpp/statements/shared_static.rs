//! The `static` and `constant` variables of a function that other definitions name: its lambdas, the members of its
//! local classes, the instances that have one for an argument, and the initializers that may change one.
//!
//! A static belongs to its function's tree, which no other definition can refer to. So one that is wanted elsewhere
//! becomes a variable at file scope, with the value that the function has worked out.

use std::sync::Arc;

use crate::check::Checker;
use crate::check::scopes::NamedPlace;
use crate::mangle;
use crate::scope::Entity;
use crate::scope::cpp::{
    Frame, Implementation, KnownValue, LinkageName, Publication, Subject, Traits, Use, Variable,
};
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::{ExprId, ExprKind, Object, Static, StaticId};
use crate::types::{AddressSpace, PathSegment, Qualifiers, Type};

impl Checker<'_> {
    /// What a name stands for in another definition, if it is that of a static which can be shared.
    pub fn static_entity(&mut self, place: NamedPlace) -> Option<Entity> {
        let stored = match self.tree[place.expr].kind {
            ExprKind::Deref(pointer) if place.declared.as_reference().is_some() => pointer,
            _ => place.expr,
        };
        let ExprKind::Static(id) = self.tree[stored].kind else { return None };
        Some(Entity::Static(self.shared_static(id)?, place.declared))
    }

    /// `None` for a sampler, for one in local memory or with no value yet, and where no code comes of the function.
    pub fn shared_static(&mut self, id: StaticId) -> Option<Arc<Variable>> {
        if let Some(name) = self.tree[id].variable {
            let Subject::Variable(variable) = &self.effects.latest_use(name)?.subject else { return None };
            return Some(variable.clone());
        }
        let Static { name, ty, alignment, at, .. } = self.tree[id];
        let is_open = self.function.open_statics.contains(&id);
        if is_open || self.env.level > 0 || self.is_indexing() || ty.holds_error() || ty.as_opaque().is_some()
        {
            return None;
        }
        self.function.open_statics.push(id);
        let value = self.value_outside_tree(id);
        self.function.open_statics.pop();

        let is_namesake =
            |other: &&Static| other.name == name && other.ty.space() != Some(AddressSpace::Local);
        let ordinal = self.tree.nodes.statics[..id.0 as usize].iter().filter(is_namesake).count() as u32;
        // Other units know it by the name that it would have had in its function.
        let label = (self.scopes.function().filter(|_| name.is_some()))
            .map(|function| mangle::static_name(function.linkage_name, name, ordinal));
        let tokens = self.item.fingerprint.to_bits() as u64;
        let scope = self.declarations.owner.child(PathSegment::Local { tokens, ordinal });
        let (name, spot) = (name.unwrap_or_else(|| Symbol::intern("__pointee")), self.env.spot(at));
        let implementation = Implementation {
            alignment: Some(alignment),
            value: Some(Arc::new(value?)),
            ..Implementation::new(Frame::of(self.env.frame.namespace), spot, ty, Traits::INLINE)
        };
        let variable = Arc::new(Variable {
            path: scope.child(PathSegment::Named(name)),
            ty,
            traits: Traits::INLINE,
            alignment: Some(alignment),
            cautions: Default::default(),
            at: spot,
            implementation: Some(Arc::new(implementation)),
            linkage_name: LinkageName::new(label),
        });
        // A template's argument has only the path.
        self.scopes.publish(Publication::Name(scope, name, spot.item, Entity::Variable(variable.clone())));
        let subject = Subject::Variable(variable.clone());
        let linkage_name = subject.linkage_name();
        self.tree[id].variable = Some(linkage_name);
        self.effects.shared_statics.push(Use { linkage_name, at, is_needed: true, subject });
        Some(variable)
    }

    /// The statics that it points to are shared too.
    fn value_outside_tree(&mut self, id: StaticId) -> Option<KnownValue> {
        let mut targets = Vec::new();
        let value = self.tree[id].value.clone()?.with_objects(&mut |object| {
            if let Object::Static(target) = object {
                self.shared_static(target)?;
            }
            let object @ Object::Global(name, ty) = self.tree.nodes.resolved(object) else { return None };
            targets.push((self.effects.latest_use(name)?.subject.clone(), ty));
            Some(object)
        })?;
        Some(KnownValue { value, targets })
    }

    pub fn use_static(&mut self, variable: &Arc<Variable>, declared: Type, at: TokenIndex) -> ExprId {
        let stored = self.use_variable(variable, at);
        if declared.as_reference().is_some() {
            return self.referent(stored, false);
        }
        // One that is initialized at run time is stored as writable.
        if !declared.qualifiers().contains(Qualifiers::CONST)
            || variable.ty.qualifiers().contains(Qualifiers::CONST)
        {
            return stored;
        }
        let address = self.address(stored);
        let address = self.tree.retype(address, Type::pointer(declared));
        self.referent(address, false)
    }
}
