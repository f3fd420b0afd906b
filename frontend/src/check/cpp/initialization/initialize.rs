//! Initialization (C++17 11.6). Each rule gives a prvalue of the type as it is stored, which lowering builds
//! right in the object. If the type has an address space, that chooses among constructors.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::check::Checker;
use crate::check::cpp::{Call, binds_rvalues, covers};
use crate::check::tree::Category;
use crate::diagnostic::errors;
use crate::scope::cpp::{ClassTraits, Function, Traits};
use crate::syntax::{TokenIndex, sym};
use crate::tree::{Expr, ExprId, ExprKind};
use crate::types::{AddressSpace, Path, Qualifiers, Type, TypeKind};

/// An initializer, as it is written.
pub(crate) enum Init {
    Default,
    /// `= value`, where the value may be a list.
    Copy(ExprId),
    /// `(arguments)`
    Direct(SmallVec<[ExprId; 8]>),
    /// `{…}`
    List(ExprId),
}

impl Init {
    pub fn operands(&self) -> &[ExprId] {
        match self {
            Init::Default => &[],
            Init::Copy(only) | Init::List(only) => std::slice::from_ref(only),
            Init::Direct(arguments) => arguments,
        }
    }
}

impl Checker<'_> {
    /// `None` if the object is left as it is.
    pub fn initialize(&mut self, ty: Type, init: &Init, at: TokenIndex) -> Option<ExprId> {
        if ty.is_dependent() || self.tree.any_dependent(init.operands()) {
            return Some(self.tree.error_node(at));
        }
        Some(match *init {
            Init::Default => return self.default_initialize(ty, at),
            Init::Copy(value) => self.copy_initialize(ty, value),
            Init::Direct(ref arguments) => self.direct_initialize(ty, arguments, at),
            Init::List(list) => self.list_initialize(ty, list, true),
        })
    }

    pub fn copy_initialize(&mut self, to: Type, id: ExprId) -> ExprId {
        self.convert_implicitly(to, id, false)
    }

    pub fn direct_initialize(&mut self, to: Type, arguments: &[ExprId], at: TokenIndex) -> ExprId {
        match (arguments, to.as_class()) {
            ([], _) => self.value_initialize(to, at),
            (_, Some(class)) => self.construct_class(to, class, arguments, true, at),
            (&[only], None) if self.tree[only].ty.is_null_pointer() && to.bare() == Type::BOOL => {
                self.warn_of_null_as_bool(only);
                self.tree.zero_for(only, Type::BOOL)
            }
            (&[only], None) => self.convert_implicitly(to, only, true),
            (_, None) if to.is_vector() => {
                let parts: SmallVec<[ExprId; 16]> =
                    arguments.iter().map(|&part| self.builtin_operand(part)).collect();
                self.vector_of(to.unqualified(), &parts, at)
            }
            _ => self.invalid(at, errors::scalar_initializer_count(to.bare(), arguments.len())),
        }
    }

    fn convert_implicitly(&mut self, to: Type, id: ExprId, is_direct: bool) -> ExprId {
        let Expr { ty: from, at, .. } = self.tree[id];
        if self.tree.is_list(id) {
            return self.list_initialize(to, id, false);
        }
        if from.bare() == to.bare() && to.shape().is_some() {
            return self.value(id).id;
        }
        if from.holds_error() || to.is_dependent() {
            return self.tree.error_node(at);
        }
        let target = to.referent();
        let is_related = self.unit().distance_to_base(from, target, at).is_some();
        if !is_related && (from.as_class().is_some() || target.as_class().is_some()) {
            return self.convert_by_user(to, id, is_direct);
        }
        match to.kind() {
            TypeKind::Reference(..) => self.bind_reference(to, id, is_related),
            TypeKind::Record(_) if let Some(class) = to.as_class() => {
                self.construct_class(to, class, &[id], false, at)
            }
            TypeKind::Array(..) if from.bare() == to.bare() && from.space().is_none() => id,
            TypeKind::Array(..) => {
                if let Some(((_, Some(room)), (_, Some(length)))) = to.as_array().zip(from.as_array())
                    && length > room
                    && self.tree.initializes_whole(id, to)
                {
                    return self.invalid(at, errors::string_too_long(to.bare()));
                }
                let draft = self.draft_of(id, to);
                self.object_of(to, draft, at)
            }
            TypeKind::AtomicPointer(pointer, storage) => {
                let pointer = self.copy_initialize(pointer, id);
                self.cast(Type::scalar(storage), pointer, at)
            }
            TypeKind::Atomic(scalar) => self.copy_initialize(Type::scalar(scalar), id),
            _ => self.convert_by_standard(to.bare(), id),
        }
    }

    fn convert_by_standard(&mut self, to: Type, id: ExprId) -> ExprId {
        let id = self.loaded(id);
        let from = self.tree.decayed_type(id);
        if self.standard_sequence(id, to).is_none() {
            return self.report_no_conversion(to, id);
        }
        let value = self.plain_value(id);
        match to.kind() {
            _ if from == to => value,
            TypeKind::Pointer(_) if from.is_pointer() => self.move_in_hierarchy(value, to, true, true),
            TypeKind::MemberPointer { .. } if from.as_member_pointer().is_some() => {
                self.move_member_pointer(value, to, true)
            }
            TypeKind::MemberPointer { .. } => {
                let null = self.zeroed(to, self.tree[id].at);
                if self.tree.bits(id).is_some() { null } else { self.tree.sequence(id, null) }
            }
            TypeKind::Pointer(_) | TypeKind::NullPointer(_) => self.tree.zero_for(id, to),
            _ if from.as_member_pointer().is_some() => {
                let number = self.member_number(value);
                self.is_not_null_member(number)
            }
            _ => {
                let number = self.tree.retype(value, from.underlying());
                let converted = self.coerce(number, to);
                self.tree.retype(converted, to)
            }
        }
    }

    #[cold]
    fn report_no_conversion(&mut self, to: Type, id: ExprId) -> ExprId {
        let (from, at) = (self.tree.decayed_type(id), self.tree[id].at);
        let message = match from.pointee().zip(to.pointee()) {
            Some((source, target)) if !covers(source.without(Qualifiers::all()), target) => {
                errors::address_space_mismatch(to.bare(), from)
            }
            Some((source, target)) if !covers(source, target) => errors::qualifier_mismatch(to.bare(), from),
            _ => errors::type_mismatch(to.bare(), from),
        };
        self.no_conversion(from, to, at, message)
    }

    /// Gives the pointer.
    fn bind_reference(&mut self, to: Type, id: ExprId, is_related: bool) -> ExprId {
        let (referent, (from, category), at) = (to.referent(), self.tree.classify(id), self.tree[id].at);
        if self.sequence_to(id, to, false).is_none() {
            let what = match category {
                _ if is_related && !covers(from, referent) => format!("`{from}`"),
                Category::Lvalue => format!("an lvalue of `{}`", from.without_incidental_space()),
                _ => format!("an rvalue of `{}`", from.without_incidental_space()),
            };
            return self.invalid(at, errors::reference_binding(to, &what));
        }
        let object = match referent.as_class() {
            Some(class) => self.base_part(id, class, true),
            // A bit-field has no address, so a reference that can take a copy does (11.6.3/5).
            None if is_related && !(binds_rvalues(referent) && self.may_be_bit_field(id)) => id,
            None => {
                let converted = self.convert_by_standard(referent.bare(), id);
                self.plain_value(converted)
            }
        };
        let address = self.address(object);
        self.tree.retype(address, to.stored())
    }

    fn convert_by_user(&mut self, to: Type, id: ExprId, is_direct: bool) -> ExprId {
        let at = self.tree[id].at;
        let candidates = self.conversion_candidates(id, to, is_direct);
        let function = match self.best_of(&candidates).map(|best| best.function.clone()) {
            Ok(Some(function)) => function,
            _ if candidates.is_empty() => return self.report_no_conversion(to, id),
            _ => {
                let message = errors::ambiguous_conversion(
                    &self.tree.describe_argument(id),
                    to.without_incidental_space(),
                );
                return self.invalid(at, message);
            }
        };
        let converted = if function.name() == sym::CONSTRUCTOR {
            self.check_function_access(&function, None, None, at);
            self.call_constructor(to.referent(), &function, &[id], at)
        } else {
            self.check_function_access(&function, None, Some(id), at);
            self.call_chosen(&function, Some(id), &[], at)
        };
        self.convert_implicitly(to, converted, false)
    }

    /// Chooses a constructor and calls it, unless the copy is elided or trivial.
    fn construct_class(
        &mut self,
        to: Type,
        path: Path,
        arguments: &[ExprId],
        is_direct: bool,
        at: TokenIndex,
    ) -> ExprId {
        let Some(class) = self.unit().complete_class(path, at) else {
            return self.invalid(at, errors::incomplete_object(path));
        };
        self.layout(to);
        if let &[only] = arguments
            && self.tree[only].ty.bare() == to.bare()
            && (self.tree.classify(only).1 == Category::Prvalue || class.is(ClassTraits::COPIES_BITS))
        {
            return self.plain_value(only);
        }
        let mut constructors = self.lookup().constructors(to, arguments, at);
        constructors.retain(|constructor| is_direct || !constructor.is(Traits::EXPLICIT));
        match self.choose_constructor(&constructors, to, arguments, at) {
            Some(constructor) => self.call_constructor(to, &constructor, arguments, at),
            None => self.tree.error_node(at),
        }
    }

    pub(super) fn choose_constructor(
        &mut self,
        constructors: &[Arc<Function>],
        to: Type,
        arguments: &[ExprId],
        at: TokenIndex,
    ) -> Option<Arc<Function>> {
        let class = to.bare();
        let call = Call::new(None, arguments, at);
        let mut candidates = self.candidates(constructors, call);
        // The constructors for the object's own address space come before the generic ones.
        let space = to.space().unwrap_or(AddressSpace::Private);
        let is_exact = |function: &Option<Arc<Function>>| {
            function
                .as_ref()
                .and_then(|function| function.receiver)
                .is_some_and(|receiver| receiver.ty.space() == Some(space))
        };
        if candidates.iter().any(|candidate| is_exact(&candidate.function)) {
            candidates.retain(|candidate| is_exact(&candidate.function));
        }
        let Ok(best) = self.best_of(&candidates) else {
            self.report_no_best(constructors, &candidates, call, &format!("the constructor of `{class}`"));
            return None;
        };
        let chosen = best.function.clone()?;
        self.check_function_access(&chosen, None, None, at);
        Some(chosen)
    }

    pub(super) fn call_constructor(
        &mut self,
        to: Type,
        constructor: &Arc<Function>,
        arguments: &[ExprId],
        at: TokenIndex,
    ) -> ExprId {
        let ty = to.bare();
        if self.require_layout(ty, at, "this object").is_none() {
            return self.tree.error_node(at);
        }
        let receiver = constructor.receiver.expect("a constructor has an object").ty;
        if receiver.bare() != ty {
            return self.build_in_place(ty, receiver, at, |this, pointer| {
                this.inherited_construction(pointer, constructor, arguments, at)
            });
        }
        if !self.is_trivial(constructor, at) {
            return self.build_in_place(ty, receiver, at, |this, pointer| {
                this.call_with_this(constructor, Some(pointer), None, arguments, at)
            });
        }
        let Some(&source) = arguments.first() else { return self.zeroed(ty, at) };
        let source = self.copy_initialize(constructor.signature().parameters[0], source);
        let source = self.referent(source, false);
        self.plain_value(source)
    }

    /// A value that `build` makes through a pointer to it, into the address space of `like`.
    pub fn build_in_place(
        &mut self,
        ty: Type,
        like: Type,
        at: TokenIndex,
        build: impl FnOnce(&mut Self, ExprId) -> ExprId,
    ) -> ExprId {
        let space = like.space().unwrap_or(self.dialect.default_pointee_space());
        let local = self.add_local(None, Type::pointer(ty.bare().in_space(space)), at);
        let pointer = self.tree.local_place(local, at);
        let building = build(self, pointer);
        self.tree.node(ExprKind::Construct(local, building), ty.bare(), at)
    }

    pub fn default_initialize(&mut self, ty: Type, at: TokenIndex) -> Option<ExprId> {
        if ty.as_reference().is_some() {
            return Some(self.invalid(at, errors::uninitialized_reference()));
        }
        let class = self.unit().complete_class(ty.innermost().as_class()?, at)?;
        if class.is(ClassTraits::STARTS_BARE) {
            return None;
        }
        let constructors = self.lookup().constructors(ty.innermost(), &[], at);
        let Some(constructor) = self.choose_constructor(&constructors, ty.innermost(), &[], at) else {
            return Some(self.tree.error_node(at));
        };
        if self.is_trivial(&constructor, at) {
            return None;
        }
        Some(
            self.each_element(ty, at, &|this, element| this.call_constructor(element, &constructor, &[], at)),
        )
    }

    /// An object, or an array of any rank, in which `make` initializes each element.
    pub(super) fn each_element(
        &mut self,
        ty: Type,
        at: TokenIndex,
        make: &dyn Fn(&mut Self, Type) -> ExprId,
    ) -> ExprId {
        let Some((element, _)) = ty.as_array() else { return make(self, ty) };
        self.build_in_place(ty, Type::VOID, at, |this, pointer| {
            let array = this.referent(pointer, false);
            let filled = this.for_each_element(&[array], false, |this, places| {
                let value = this.each_element(element, at, make);
                Some(this.tree.emplace(places[0], value, at))
            });
            filled.unwrap_or_else(|| this.tree.nothing(at))
        })
    }

    pub fn value_initialize(&mut self, ty: Type, at: TokenIndex) -> ExprId {
        if ty.as_reference().is_some() {
            return self.invalid(at, errors::uninitialized_reference());
        }
        if ty.is_aggregate() && self.require_layout(ty, at, "this object").is_none() {
            return self.tree.error_node(at);
        }
        if self.unit().starts_bare(ty, at) {
            return self.zeroed(ty, at);
        }
        let constructors = self.lookup().constructors(ty.innermost(), &[], at);
        let Some(constructor) = self.choose_constructor(&constructors, ty.innermost(), &[], at) else {
            return self.tree.error_node(at);
        };
        if self.is_trivial(&constructor, at) {
            return self.zeroed(ty, at);
        }
        self.each_element(ty, at, &|this, element| match constructor.is(Traits::DEFAULTED) {
            false => this.call_constructor(element, &constructor, &[], at),
            true => {
                let like = constructor.receiver.map_or(element, |receiver| receiver.ty);
                this.zeroed_and_built(element, like, at, |this, pointer| {
                    this.call_with_this(&constructor, Some(pointer), None, &[], at)
                })
            }
        })
    }
}
