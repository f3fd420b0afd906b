//! What follows for a type from the definition of its class.

use std::sync::Arc;

use super::Unit;
use crate::check::cpp::copies;
use crate::scope::cpp::{Class, ClassTraits, Function, Traits};
use crate::scope::{Answer, Question};
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::types::{AddressSpace, Path, Type};

impl Unit<'_, '_> {
    pub fn class_is(&mut self, ty: Type, traits: ClassTraits, at: TokenIndex) -> Option<bool> {
        Some(self.complete_class(ty.as_class()?, at)?.is(traits))
    }

    pub fn is_aggregate(&mut self, ty: Type, at: TokenIndex) -> bool {
        let class = ty.as_class().and_then(|path| self.complete_class(path, at));
        ty.is_array() || class.is_some_and(|class| class.is(ClassTraits::AGGREGATE))
    }

    pub fn is_empty_class(&mut self, ty: Type, at: TokenIndex) -> bool {
        ty.as_class().and_then(|path| self.class(path, at)).is_some_and(|class| class.subobject_count() == 0)
    }

    /// Whether a value of this type is passed by its address, since it cannot be moved bit by bit.
    pub fn is_pinned(&mut self, ty: Type, at: TokenIndex) -> bool {
        let class = ty.as_class().and_then(|path| self.complete_class(path, at));
        class.is_some_and(|class| class.record.as_ref().is_some_and(|record| record.is_pinned))
    }

    /// The type that the tree has for a parameter.
    pub fn passed_type(&mut self, ty: Type, at: TokenIndex) -> Type {
        if self.is_pinned(ty, at) {
            Type::pointer(ty.bare().in_space(AddressSpace::Private))
        } else {
            ty.stored()
        }
    }

    /// Whether destroying it takes a call, or might not be allowed.
    pub fn needs_destruction(&mut self, ty: Type, at: TokenIndex) -> bool {
        let class = ty.innermost().as_class().and_then(|path| self.complete_class(path, at));
        class.is_some_and(|class| !class.is(ClassTraits::ENDS_BARE))
    }

    /// Whether value-initialization is known to do no more than zero-initialize it.
    pub fn starts_bare(&mut self, ty: Type, at: TokenIndex) -> bool {
        let class = ty.innermost().as_class().and_then(|path| self.complete_class(path, at));
        ty.as_reference().is_none() && class.is_none_or(|class| class.is(ClassTraits::STARTS_BARE))
    }

    /// Whether it is known to do no more than clear its bits.
    pub fn is_zero_by_default(&mut self, ty: Type, at: TokenIndex) -> bool {
        self.starts_bare(ty, at) && !self.holds_member_pointer(ty, at)
    }

    pub fn holds_member_pointer(&mut self, ty: Type, at: TokenIndex) -> bool {
        let class = ty.innermost().as_class().and_then(|path| self.class(path, at));
        ty.innermost().as_member_pointer().is_some()
            || class.is_some_and(|class| class.is(ClassTraits::HOLDS_MEMBER_POINTER))
    }

    pub fn is_trivially_copyable(&mut self, ty: Type, at: TokenIndex) -> bool {
        let assignments =
            ty.innermost().as_class().map(|class| self.special_members(class, sym::ASSIGN_OPERATOR, at));
        let is_own = |function: &Arc<Function>| {
            copies(function).is_some() && !function.is(Traits::DEFAULTED | Traits::DELETED)
        };
        ty.as_reference().is_none()
            && !self.is_pinned(ty.innermost(), at)
            && !assignments.iter().flatten().any(is_own)
    }

    pub fn has_default_initializer(&mut self, ty: Type, at: TokenIndex) -> bool {
        let class = ty.as_class().and_then(|path| self.class(path, at));
        class.is_some_and(|class| {
            !class.is_union() || class.data.iter().any(|member| member.initializer.is_some())
        })
    }

    /// The class or the one base that has all of its data members.
    pub fn holder_of_data(&mut self, path: Path, at: TokenIndex) -> Option<Arc<Class>> {
        let class = self.complete_class(path, at).filter(|class| !class.is_union())?;
        let inherited = class.bases.iter().filter_map(|base| self.holder_of_data(base.class, at));
        let mut holders: Vec<_> = inherited.filter(|holder| !holder.data.is_empty()).collect();
        match holders.len() {
            0 => Some(class),
            1 if class.data.is_empty() => holders.pop(),
            _ => None,
        }
    }

    /// As it is declared.
    pub fn declared_part(&mut self, whole: Type, index: u64, at: TokenIndex) -> Type {
        match whole.as_class().and_then(|path| self.class(path, at)) {
            Some(class) => class.subobject_type(index as u32),
            None => whole.as_array().map_or(Type::ERROR, |(element, _)| element),
        }
    }

    /// The conversion functions of a class, with those of its bases that it does not hide.
    pub fn conversion_functions(&mut self, path: Path, at: TokenIndex) -> Vec<Arc<Function>> {
        let Some(class) = self.class(path, at) else { return Vec::new() };
        let own = class.functions(sym::CONVERSION);
        let mut all = own.to_vec();
        for base in &class.bases {
            let is_visible = |inherited: &Arc<Function>| {
                own.iter().all(|function| function.signature().result != inherited.signature().result)
            };
            all.extend(self.conversion_functions(base.class, at).into_iter().filter(is_visible));
        }
        all
    }

    /// The constructors, `operator=`s or destructors of a class, those that it does not declare too.
    pub fn special_members(&mut self, path: Path, name: Symbol, at: TokenIndex) -> Vec<Arc<Function>> {
        let Some(class) = self.complete_class(path, at) else { return Vec::new() };
        self.with_implicit(class.functions(name).to_vec(), path, name, at)
    }

    pub fn with_implicit(
        &mut self,
        mut all: Vec<Arc<Function>>,
        path: Path,
        name: Symbol,
        at: TokenIndex,
    ) -> Vec<Arc<Function>> {
        if let Answer::Entity(implicit) = self.ask(Question::Implicit(path), at) {
            all.extend(implicit.functions().iter().filter(|function| function.name() == name).cloned());
        }
        all
    }
}
