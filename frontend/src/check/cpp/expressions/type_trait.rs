//! The traits that clang has built in, from which kernel libraries make their own `type_traits`.

use std::sync::Arc;

use crate::builtins::TypeTrait;
use crate::check::Checker;
use crate::check::cpp::copies;
use crate::diagnostic::errors;
use crate::scope::cpp::{ClassTraits, Function, Traits};
use crate::syntax::{TokenIndex, sym};
use crate::tree::ExprId;
use crate::types::{Qualifiers, ReferenceKind, Scalar, Type, TypeKind};

/// Whether a trait holds for some types. It is given as many as it takes.
struct Rule {
    /// `None` for one type or more.
    operands: Option<usize>,
    holds: fn(&mut Checker, &[Type], TokenIndex) -> bool,
}

impl Rule {
    fn of(type_trait: TypeTrait) -> Self {
        use TypeTrait::*;
        let of = |operands, holds| Rule { operands, holds };
        let (one, two) = (Some(1), Some(2));
        match type_trait {
            Same => of(two, |_, types, _| types[0].canonical() == types[1].canonical()),
            BaseOf => of(two, |checker, types, at| {
                types[0].as_class().is_some()
                    && checker.unit().distance_to_base(types[1], types[0], at).is_some()
            }),
            Convertible => of(two, |checker, types, at| {
                let from = checker.declval(types[0], at);
                (types[0].is_void() && types[1].is_void())
                    || checker.is_possible(|checker| checker.copy_initialize(types[1], from))
            }),
            Constructible => of(None, |checker, types, at| {
                checker.is_possible(|checker| checker.construct_from(types, at))
            }),
            Assignable => {
                of(two, |checker, types, at| checker.is_possible(|checker| checker.assign_from(types, at)))
            }
            Class => of(one, |_, types, _| types[0].as_class().is_some_and(|class| !class.is_union())),
            Union => of(one, |_, types, _| types[0].as_class().is_some_and(|class| class.is_union())),
            Enum => of(one, |_, types, _| types[0].as_enum().is_some()),
            Empty => of(one, |checker, types, at| {
                checker.unit().class_is(types[0], ClassTraits::EMPTY, at) == Some(true)
            }),
            Final => of(one, |checker, types, at| {
                checker.unit().class_is(types[0], ClassTraits::FINAL, at) == Some(true)
            }),
            StandardLayout => of(one, |checker, types, at| checker.has_standard_layout(types[0], at)),
            Aggregate => of(one, |checker, types, at| {
                types[0].is_vector() || checker.unit().is_aggregate(types[0], at)
            }),
            Pod => of(one, |checker, types, at| {
                checker.is_trivial_type(types[0], at) && checker.has_standard_layout(types[0], at)
            }),
            Trivial => of(one, |checker, types, at| checker.is_trivial_type(types[0], at)),
            TriviallyCopyable => of(one, |checker, types, at| {
                is_object(types[0]) && checker.unit().is_trivially_copyable(types[0], at)
            }),
            TriviallyDestructible => of(one, |checker, types, at| {
                checker.is_destructible(types[0], at)
                    && checker.calls_nothing(|checker| checker.destroy_one(types[0], at))
            }),
            HasTrivialDestructor => {
                of(one, |checker, types, at| !checker.unit().needs_destruction(types[0], at))
            }
            Destructible => of(one, |checker, types, at| checker.is_destructible(types[0], at)),
            HasUniqueBits => of(one, |checker, types, at| checker.has_unique_bits(types[0].innermost(), at)),
            HasTrivialConstructor => of(one, |checker, types, at| checker.unit().starts_bare(types[0], at)),
            Literal => of(one, |checker, types, at| checker.is_literal(types[0], at)),
            NothrowConstructible => of(None, |checker, types, at| {
                checker.throws_nothing(at, |checker| checker.construct_from(types, at))
            }),
            NothrowAssignable => of(two, |checker, types, at| {
                checker.throws_nothing(at, |checker| checker.assign_from(types, at))
            }),
            NothrowDestructible => of(one, |checker, types, at| {
                checker.is_destructible(types[0], at)
                    && checker.throws_nothing(at, |checker| checker.destroy_one(types[0], at))
            }),
            TriviallyConstructible => of(None, |checker, types, at| {
                checker.calls_nothing(|checker| checker.construct_from(types, at))
            }),
            TriviallyAssignable => {
                of(two, |checker, types, at| checker.calls_nothing(|checker| checker.assign_from(types, at)))
            }
            Integral => of(one, |_, types, _| types[0].is_integer()),
            FloatingPoint => {
                of(one, |_, types, _| types[0].as_scalar().is_some_and(|scalar| scalar.is_float()))
            }
            Arithmetic => of(one, |_, types, _| types[0].as_scalar().is_some()),
            Pointer => of(one, |_, types, _| types[0].is_pointer()),
            Reference => of(one, |_, types, _| types[0].as_reference().is_some()),
            Array => of(one, |_, types, _| types[0].is_array()),
            Void => of(one, |_, types, _| types[0].is_void()),
            Function => of(one, |_, types, _| types[0].as_function().is_some()),
            Const => of(one, |_, types, _| types[0].qualifiers().contains(Qualifiers::CONST)),
            Volatile => of(one, |_, types, _| types[0].is_volatile()),
            LvalueReference => {
                of(one, |_, types, _| matches!(types[0].as_reference(), Some((_, ReferenceKind::Lvalue))))
            }
            RvalueReference => {
                of(one, |_, types, _| matches!(types[0].as_reference(), Some((_, ReferenceKind::Rvalue))))
            }
            MemberPointer => of(one, |_, types, _| types[0].as_member_pointer().is_some()),
            MemberFunctionPointer => of(one, |_, types, _| {
                types[0].as_member_pointer().is_some_and(|(_, member)| member.as_function().is_some())
            }),
            MemberObjectPointer => of(one, |_, types, _| {
                types[0].as_member_pointer().is_some_and(|(_, member)| member.as_function().is_none())
            }),
            Signed => of(one, |_, types, _| types[0].as_scalar().is_some_and(is_signed)),
            Unsigned => of(one, |_, types, _| types[0].as_scalar().is_some_and(|scalar| !is_signed(scalar))),
            Fundamental => of(one, |_, types, _| is_fundamental(types[0])),
            Compound => of(one, |_, types, _| is_compound(types[0])),
            Scalar => {
                of(one, |_, types, _| types[0].underlying().as_scalar().is_some() || types[0].is_pointer())
            }
            Object => of(one, |_, types, _| is_object(types[0])),
            Abstract | Polymorphic | HasVirtualDestructor => of(one, |_, _, _| false),
        }
    }
}

fn is_signed(scalar: Scalar) -> bool {
    scalar.is_float() || scalar.is_signed_integer()
}

fn is_fundamental(ty: Type) -> bool {
    ty.as_scalar().is_some() || ty.is_void() || ty.is_null_pointer()
}

/// As in clang, OpenCL's own types are neither this nor fundamental.
fn is_compound(ty: Type) -> bool {
    !is_fundamental(ty)
        && !matches!(
            ty.kind(),
            TypeKind::Vector(..) | TypeKind::Atomic(_) | TypeKind::AtomicPointer(..) | TypeKind::Opaque(_)
        )
}

fn is_object(ty: Type) -> bool {
    !matches!(ty.kind(), TypeKind::Void | TypeKind::Function(_) | TypeKind::Reference(..))
}

impl Checker<'_> {
    pub fn type_trait(&mut self, type_trait: TypeTrait, types: &[Type], at: TokenIndex) -> ExprId {
        let Rule { operands, holds } = Rule::of(type_trait);
        if types.iter().any(|ty| ty.is_dependent()) {
            return self.tree.error_node(at);
        }
        if types.is_empty() || operands.is_some_and(|count| count != types.len()) {
            return self.invalid(at, errors::trait_operand_count(types.len()));
        }
        let holds = holds(self, types, at);
        self.tree.constant(Type::BOOL, holds.into(), at)
    }

    fn calls_nothing(&mut self, attempt: impl FnOnce(&mut Self) -> ExprId) -> bool {
        let (uses, mut is_trivial) = (self.effects.uses.len(), false);
        self.is_possible(|this| {
            attempt(this);
            is_trivial = this.effects.uses.len() == uses;
        }) && is_trivial
    }

    fn throws_nothing(&mut self, at: TokenIndex, attempt: impl FnOnce(&mut Self) -> ExprId) -> bool {
        let (start, mut is_noexcept) = (self.checkpoint(), false);
        self.is_possible(|this| {
            attempt(this);
            is_noexcept = this.are_noexcept_since(start, at) == Some(true);
        }) && is_noexcept
    }

    fn has_standard_layout(&mut self, ty: Type, at: TokenIndex) -> bool {
        is_object(ty) && self.unit().class_is(ty.innermost(), ClassTraits::STANDARD_LAYOUT, at) != Some(false)
    }

    fn is_trivial_type(&mut self, ty: Type, at: TokenIndex) -> bool {
        is_object(ty)
            && self.unit().class_is(ty.innermost(), ClassTraits::STARTS_BARE, at) != Some(false)
            && self.unit().is_trivially_copyable(ty, at)
    }

    /// The first type, made of the others.
    fn construct_from(&mut self, types: &[Type], at: TokenIndex) -> ExprId {
        let ty = types[0];
        if ty.as_reference().is_none() && self.require_layout(ty, at, "this object").is_none() {
            return self.tree.error_node(at);
        }
        let arguments: Vec<ExprId> = types[1..].iter().map(|&ty| self.declval(ty, at)).collect();
        let value = self.direct_initialize(ty, &arguments, at);
        self.destroy_one(ty, at);
        value
    }

    fn assign_from(&mut self, types: &[Type], at: TokenIndex) -> ExprId {
        let (to, from) = (self.declval(types[0], at), self.declval(types[1], at));
        self.cpp_assign(sym::EQ, None, to, from, at)
    }

    fn destroy_one(&mut self, ty: Type, at: TokenIndex) -> ExprId {
        let Some(class) = ty.innermost().as_class() else { return self.tree.nothing(at) };
        let object = self.declval(class.ty(), at);
        self.destruction(object, at).unwrap_or_else(|| self.tree.nothing(at))
    }

    fn is_destructible(&mut self, ty: Type, at: TokenIndex) -> bool {
        let has_size = is_object(ty) && !matches!(ty.as_array(), Some((_, None)));
        ty.as_reference().is_some() || (has_size && self.is_possible(|this| this.destroy_one(ty, at)))
    }

    /// C++17 6.9/10, but for the types of its members.
    fn is_literal(&mut self, ty: Type, at: TokenIndex) -> bool {
        let Some(class) = ty.innermost().as_class() else { return ty.as_function().is_none() };
        let constructors = self.unit().special_members(class, sym::CONSTRUCTOR, at);
        let makes_constant = |constructor: &Arc<Function>| {
            constructor.is(Traits::CONSTEXPR | Traits::DEFAULTED) && copies(constructor).is_none()
        };
        !self.unit().needs_destruction(ty, at)
            && (self.unit().is_aggregate(class.ty(), at) || constructors.iter().any(makes_constant))
    }

    /// Whether objects with equal values have equal bytes, which padding and floating numbers prevent.
    fn has_unique_bits(&mut self, ty: Type, at: TokenIndex) -> bool {
        let Some(id) = ty.innermost().as_record() else {
            let ty = ty.innermost();
            return (ty.underlying().is_integer() && !ty.is_null_pointer()) || ty.is_pointer();
        };
        let is_plain =
            self.require_layout(ty, at, "the operand").is_some() && self.unit().is_trivially_copyable(ty, at);
        let Some(record) = self.record(id).cloned().filter(|_| is_plain) else { return false };
        let mut widths = Vec::new();
        for field in record.fields.iter() {
            if field.name.is_none() && self.unit().class_is(field.ty, ClassTraits::EMPTY, at) == Some(true) {
                continue;
            }
            if !self.has_unique_bits(field.ty, at) {
                return false;
            }
            let whole = self.layout(field.ty).map_or(0, |layout| 8 * layout.size);
            widths.push(field.bits.map_or(whole, |bits| bits.width.into()));
        }
        let is_union = ty.innermost().as_class().is_some_and(|class| class.is_union());
        let filled = if is_union { widths.into_iter().min().unwrap_or(0) } else { widths.into_iter().sum() };
        filled == 8 * record.layout.size
    }

    /// `__builtin_bit_cast(to, operand)`
    pub fn bit_cast(&mut self, to: Type, operand: ExprId, at: TokenIndex) -> ExprId {
        if to.is_dependent() || self.tree.is_dependent(operand) {
            return self.tree.error_node(at);
        }
        let (from, to) = (self.tree[operand].ty.bare(), to.bare());
        let [from_size, to_size] =
            [from, to].map(|ty| self.require_layout(ty, at, "the operand").map(|layout| layout.size));
        let is_plain = |ty: Type| ty.as_opaque().is_none() && self.unit().is_trivially_copyable(ty, at);
        if from_size != to_size || to.is_array() || ![from, to].into_iter().all(is_plain) {
            return self.invalid(at, errors::bit_cast_operands(from, to));
        }
        if [from, to]
            .iter()
            .all(|ty| ty.underlying().shape().is_some_and(|(element, _)| element != Scalar::Bool))
        {
            let value = self.plain_value(operand);
            let number = self.tree.retype(value, from.underlying());
            let cast = self.reinterpret(number, to.underlying(), at);
            return self.tree.retype(cast, to);
        }
        // Copying bytes is no volatile access, and some places, such as a vector's lanes, have no address.
        let is_read_first = !from.is_array() && (self.tree[operand].ty.is_volatile() || !from.is_aggregate());
        let operand = if is_read_first { self.plain_value(operand) } else { operand };
        let copy = self.add_local(None, to, at);
        let copy = self.tree.local_place(copy, at);
        let arguments = [self.address(copy), self.address(operand), self.size_of(to, at)];
        let (copying, value) =
            (self.call_builtin_named("__builtin_memcpy", &arguments, at), self.plain_value(copy));
        self.tree.sequence(copying, value)
    }

    /// `std::declval<T>()`.
    fn declval(&mut self, ty: Type, at: TokenIndex) -> ExprId {
        let reference =
            if ty.is_void() { ty } else { self.types().reference_to(ty, ReferenceKind::Rvalue, at) };
        self.stand_in(reference, at)
    }
}
