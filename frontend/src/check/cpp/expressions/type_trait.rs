//! The traits that clang has built in, from which kernel libraries make their own `type_traits`.

use crate::check::Checker;
use crate::diagnostic::errors;
use crate::scope::cpp::ClassTraits;
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::tree::ExprId;
use crate::types::{ReferenceKind, Type};

/// Whether it holds for some types. It is given as many as it takes.
#[derive(Clone, Copy)]
pub(crate) struct TypeTrait {
    /// `None` for one type or more.
    operands: Option<usize>,
    holds: fn(&mut Checker, &[Type], TokenIndex) -> bool,
}

impl TypeTrait {
    pub fn named(name: Symbol) -> Option<Self> {
        let of = |operands, holds| Some(TypeTrait { operands, holds });
        let (one, two) = (Some(1), Some(2));
        match name.text().strip_prefix("__is_")? {
            "same" | "same_as" => of(two, |_, types, _| types[0].canonical() == types[1].canonical()),
            "base_of" => of(two, |checker, types, at| {
                types[0].as_class().is_some()
                    && checker.unit().distance_to_base(types[1], types[0], at).is_some()
            }),
            "convertible" | "convertible_to" => of(two, |checker, types, at| {
                let from = checker.declval(types[0], at);
                (types[0].is_void() && types[1].is_void())
                    || checker.is_possible(|checker| checker.copy_initialize(types[1], from))
            }),
            "constructible" => of(None, |checker, types, at| {
                let arguments: Vec<ExprId> = types[1..].iter().map(|&ty| checker.declval(ty, at)).collect();
                checker.is_possible(|checker| checker.direct_initialize(types[0], &arguments, at))
            }),
            "assignable" => of(two, |checker, types, at| {
                let (to, from) = (checker.declval(types[0], at), checker.declval(types[1], at));
                checker.is_possible(|checker| checker.cpp_assign(sym::EQ, None, to, from, at))
            }),
            "class" => of(one, |_, types, _| types[0].as_class().is_some_and(|class| !class.is_union())),
            "union" => of(one, |_, types, _| types[0].as_class().is_some_and(|class| class.is_union())),
            "enum" => of(one, |_, types, _| types[0].as_enum().is_some()),
            "empty" => of(one, |checker, types, at| {
                checker.unit().class_is(types[0], ClassTraits::EMPTY, at) == Some(true)
            }),
            "final" => of(one, |checker, types, at| {
                checker.unit().class_is(types[0], ClassTraits::FINAL, at) == Some(true)
            }),
            "standard_layout" => of(one, |checker, types, at| {
                checker.unit().class_is(types[0].innermost(), ClassTraits::STANDARD_LAYOUT, at) != Some(false)
            }),
            "aggregate" => of(one, |checker, types, at| checker.unit().is_aggregate(types[0], at)),
            "pod" | "trivial" => of(one, |checker, types, at| {
                checker.unit().class_is(types[0].innermost(), ClassTraits::STARTS_BARE, at) != Some(false)
                    && checker.unit().is_trivially_copyable(types[0], at)
            }),
            "trivially_copyable" => {
                of(one, |checker, types, at| checker.unit().is_trivially_copyable(types[0], at))
            }
            "trivially_destructible" => {
                of(one, |checker, types, at| !checker.unit().needs_destruction(types[0], at))
            }
            "trivially_constructible" => of(None, |checker, types, at| {
                let arguments: Vec<ExprId> = types[1..].iter().map(|&ty| checker.declval(ty, at)).collect();
                checker.calls_nothing(|checker| checker.direct_initialize(types[0], &arguments, at))
            }),
            "trivially_assignable" => of(two, |checker, types, at| {
                let (to, from) = (checker.declval(types[0], at), checker.declval(types[1], at));
                checker.calls_nothing(|checker| checker.cpp_assign(sym::EQ, None, to, from, at))
            }),
            "integral" => of(one, |_, types, _| types[0].is_integer()),
            "floating_point" => {
                of(one, |_, types, _| types[0].as_scalar().is_some_and(|scalar| scalar.is_float()))
            }
            "arithmetic" => of(one, |_, types, _| types[0].as_scalar().is_some()),
            "pointer" => of(one, |_, types, _| types[0].is_pointer()),
            "reference" => of(one, |_, types, _| types[0].as_reference().is_some()),
            "array" => of(one, |_, types, _| types[0].is_array()),
            "void" => of(one, |_, types, _| types[0].is_void()),
            "abstract" | "polymorphic" => of(one, |_, _, _| false),
            _ => None,
        }
    }
}

impl Checker<'_> {
    pub fn type_trait(
        &mut self,
        TypeTrait { operands, holds }: TypeTrait,
        types: &[Type],
        at: TokenIndex,
    ) -> ExprId {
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

    /// `std::declval<T>()`.
    fn declval(&mut self, ty: Type, at: TokenIndex) -> ExprId {
        let reference =
            if ty.is_void() { ty } else { self.types().reference_to(ty, ReferenceKind::Rvalue, at) };
        self.stand_in(reference, at)
    }
}
