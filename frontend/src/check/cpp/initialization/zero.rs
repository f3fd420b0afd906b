//! Zero-initialization (C++17 11.6/6). It clears every bit but those of a pointer to a member, whose null is -1.

use crate::check::Checker;
use crate::check::cpp::null_member;
use crate::diagnostic::errors;
use crate::syntax::TokenIndex;
use crate::tree::{Constant, ExprId, ExprKind, Initializer};
use crate::types::{Type, TypeKind};

/// Of an object that holds pointers to members, since its constant spells out each of them.
const MOST_BYTES: u64 = 1 << 23;

impl Checker<'_> {
    pub fn zero_constant(&mut self, ty: Type, at: TokenIndex) -> Constant {
        if ty.is_dependent() || !self.unit().holds_member_pointer(ty, at) {
            return Constant::Zero;
        }
        if self.layout(ty).is_some_and(|layout| layout.size > MOST_BYTES) {
            self.log.error(at, errors::member_pointers_too_large(MOST_BYTES));
            return Constant::Zero;
        }
        if let Some((element, length)) = ty.as_array() {
            let element = self.zero_constant(element, at);
            return Constant::from_parts((0..length.unwrap_or(0)).map(|index| (index, element.clone())));
        }
        let Some(class) = ty.as_class().and_then(|path| self.unit().class(path, at)) else {
            return Constant::from_bits(null_member(ty));
        };
        // Of a union only the first member counts, and an unnamed bit-field is no member.
        let is_member = |&field: &u32| {
            class
                .data_member(field)
                .is_none_or(|member| member.name.is_some() || member.ty.as_class().is_some())
        };
        let fields = (0..class.subobject_count()).filter(is_member).take(if class.is_union() {
            1
        } else {
            usize::MAX
        });
        Constant::from_parts(
            fields.map(|field| (field.into(), self.zero_constant(class.subobject_type(field), at))),
        )
    }

    pub(super) fn zeroed(&mut self, ty: Type, at: TokenIndex) -> ExprId {
        match ty.kind() {
            TypeKind::Array(..) | TypeKind::Record(_) => {
                let zero = self.zero_constant(ty, at);
                let initializer = self.tree.add(Initializer::Constant(zero));
                self.tree.node(ExprKind::Object(initializer), ty.bare(), at)
            }
            TypeKind::Vector(..) | TypeKind::Opaque(_) => {
                let zero = self.tree.constant(Type::INT, 0, at);
                self.coerce(zero, ty)
            }
            TypeKind::Atomic(scalar) | TypeKind::AtomicPointer(_, scalar) => {
                self.tree.constant(Type::scalar(scalar), 0, at)
            }
            TypeKind::MemberPointer { .. } => self.tree.constant(ty.bare(), null_member(ty), at),
            _ => self.tree.constant(ty.bare(), 0, at),
        }
    }

    /// An object that is zero-initialized before `build` makes it through a pointer like `like`.
    pub fn zeroed_and_built(
        &mut self,
        ty: Type,
        like: Type,
        at: TokenIndex,
        build: impl FnOnce(&mut Self, ExprId) -> ExprId,
    ) -> ExprId {
        self.build_in_place(ty, like, at, |this, pointer| {
            let (object, zero) = (this.referent(pointer, false), this.zeroed(ty, at));
            let cleared = this.tree.emplace(object, zero, at);
            let built = build(this, pointer);
            this.tree.sequence(cleared, built)
        })
    }
}
