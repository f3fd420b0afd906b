//! The warnings that need to know what a class is like. The tree has only its layout, so no lint can give them.

use super::copies;
use crate::check::tree::Category;
use crate::check::{Checker, Declaration};
use crate::diagnostic::{Note, warnings};
use crate::lex::CallCautions;
use crate::scope::cpp::{Class, ClassTraits, DataMember, Function, Traits};
use crate::syntax::{TokenIndex, sym};
use crate::tree::{Expr, ExprId, ExprKind, is_immutable};
use crate::types::{ReferenceKind, Type};

impl Checker<'_> {
    /// For a class that is no instance, at its closing brace.
    pub(super) fn warn_of_class(&mut self, class: &Class) {
        self.warn_of_inaccessible_bases(class);
        if !class.is_union() {
            self.warn_of_deleted_defaults(class);
        }
    }

    fn warn_of_inaccessible_bases(&mut self, class: &Class) {
        // Each pair is compared.
        const MOST_BASES: usize = 16;
        let at = class.at.token;
        if class.base_count as usize == class.bases.len() || class.bases.len() > MOST_BASES {
            return;
        }
        let bases = || class.bases.iter().map(|base| base.class.ty());
        for base in bases() {
            let has_it =
                |&other: &Type| other != base && self.unit().distance_to_base(other, base, at).is_some();
            if let Some(other) = bases().find(has_it) {
                self.log.warn(at, warnings::inaccessible_base(base, other));
            }
        }
    }

    fn warn_of_deleted_defaults(&mut self, class: &Class) {
        let is_fixed = |member: &&DataMember| {
            member.ty.as_reference().is_some()
                || (is_immutable(member.ty) && member.ty.innermost().as_class().is_none())
        };
        let fixed = class.data.iter().filter(is_fixed);
        let Some(first) = fixed.clone().next() else { return };
        let unset = fixed.clone().find(|member| member.initializer.is_none());
        let constructors =
            class.functions(sym::CONSTRUCTOR).iter().filter(|function| copies(function).is_none());
        let assignments = class.functions(sym::ASSIGN_OPERATOR).iter();
        let causes = constructors
            .map(|function| (function, unset))
            .chain(assignments.map(|function| (function, Some(first))));
        for (function, cause) in causes
            .filter(|(function, _)| function.is(Traits::DEFAULTED) && function.path.owner() == class.path)
        {
            if let Some(member) = cause.and_then(|member| member.name) {
                self.log.warn(function.at, warnings::defaulted_and_deleted(member)).help("write `= delete`");
            }
        }
    }

    /// C++17 15.3.2/1.
    pub(super) fn warn_of_needless_conversion(&mut self, function: &Function) {
        let (to, at) = (function.signature().result.referent().bare(), function.at);
        if self.env.open_class() != Some(function.home)
            || self.env.frame.is_templated
            || function.head.is_some()
        {
            return;
        }
        let bases = self.scopes.answerer().amend_class(function.home, |class| class.bases.clone());
        let has_it = |base: Type| base == to || self.unit().distance_to_base(base, to, at).is_some();
        if to.is_void() || to == function.home.ty() || bases.iter().map(|base| base.class.ty()).any(has_it) {
            self.log.warn(at, warnings::needless_conversion(to));
        }
    }

    /// For a use of a defaulted function (C++17 D.2).
    pub(super) fn warn_of_deprecated_copy(&mut self, function: &Function, at: TokenIndex) {
        let is_copy = |function: &Function| copies(function) == Some(ReferenceKind::Lvalue);
        if self.mode.is_unevaluated
            || self.mode.is_speculative
            || function.is(Traits::DELETED)
            || !is_copy(function)
        {
            return;
        }
        let (used, other) = match function.name() {
            sym::CONSTRUCTOR => ("copy constructor", sym::ASSIGN_OPERATOR),
            _ => ("copy assignment", sym::CONSTRUCTOR),
        };
        let Some(class) = self.unit().class(function.home, at).filter(|class| class.at == function.spot())
        else {
            return;
        };
        if let Some(declared) = class.functions(other).iter().find(|other| is_copy(other)) {
            let has_body = !declared.is(Traits::DEFAULTED | Traits::DELETED);
            let message =
                if has_body { warnings::deprecated_copy_provided } else { warnings::deprecated_copy };
            let note = Note::Elsewhere(self.env.spot(at), "it is used here".into());
            self.log
                .warn(declared.at, message(class.path.ty(), used))
                .note(note)
                .place_in(declared.spot().item);
        }
    }

    /// For the expression statement that begins at `start`.
    #[inline]
    pub fn warn_of_dropped_object(&mut self, value: ExprId, start: TokenIndex) {
        let Expr { kind, ty, at } = self.tree[value];
        if matches!(kind, ExprKind::Call(..) | ExprKind::Construct(..) | ExprKind::Object(_))
            && let Some(class) = ty.as_class().and_then(|path| self.unit().class(path, at))
            && class.cautions.contains(CallCautions::RESULT_IS_NEEDED)
        {
            self.log.warn(at, warnings::unused_object(ty.bare()));
        } else if ty.is_volatile() && self.is_left_unread(value) {
            self.log.warn(start, warnings::unused_volatile()).help("assign it to a variable");
        }
    }

    /// Whether a statement reads nothing of a `volatile` object, though it looks as if it were there to (8/12).
    fn is_left_unread(&self, object: ExprId) -> bool {
        use ExprKind::*;
        let Expr { kind, ty, at } = self.tree[object];
        let is_plain = |pointer: ExprId| {
            matches!(self.tree[pointer].kind, Local(_) | Global(_) | Member(..) | Convert(_) | AddressOf(_))
        };
        let is_operator = || {
            let token = self.item.tokens.get(at.0 as usize);
            token.is_some_and(|token| {
                matches!(token.symbol(), sym::STAR | sym::L_BRACKET | sym::DOT | sym::ARROW)
            })
        };
        match kind {
            Deref(pointer) if ty.as_class().is_none() => {
                is_plain(pointer) && self.tree.as_name(object).is_none() && !is_operator()
            }
            Deref(pointer) => is_plain(pointer),
            _ => ty.as_class().is_some() && matches!(kind, Local(_) | Global(_) | Static(_) | Member(..)),
        }
    }

    /// For the variable of a range-`for`.
    pub fn warn_of_copied_element(&mut self, variable: &Declaration, element: ExprId) {
        /// A line of a cache.
        const CHEAP_BYTES: u64 = 64;
        let ((ty, category), at) = (self.tree.classify(element), variable.at);
        let is_copy = category == Category::Lvalue
            && (variable.ty.bare() == ty.bare() || variable.ty.bare().is_deduced());
        let is_by_value = variable.ty.as_reference().is_none() && is_immutable(variable.ty);
        if !is_copy || !is_by_value || self.env.frame.is_templated || ty.as_class().is_none() {
            return;
        }
        let is_costly = self.unit().is_pinned(ty.bare(), at)
            || self.layout(ty).is_some_and(|layout| layout.size > CHEAP_BYTES);
        if let Some(name) = variable.name.filter(|_| is_costly) {
            self.log.warn(at, warnings::copied_element(name, ty.bare())).help("make it a reference");
        }
    }

    pub fn warn_of_offsetof(&mut self, ty: Type, at: TokenIndex) {
        let class = ty.as_class().and_then(|path| self.unit().complete_class(path, at));
        if class.is_some_and(|class| !class.is(ClassTraits::STANDARD_LAYOUT)) && !self.mode.is_unevaluated {
            self.log.warn(at, warnings::invalid_offsetof(ty.bare()));
        }
    }

    /// For the initializer of a `bool`. A cast, which has no name before its parenthesis, says that it is meant.
    pub(super) fn warn_of_null_as_bool(&mut self, null: ExprId) {
        let at = self.tree[null].at;
        let written = self.item.tokens.get((at.0 as usize).saturating_sub(3)..=at.0 as usize);
        if let Some([ty, _, _, null]) = written
            && (ty.symbol(), null.symbol()) == (sym::BOOL, sym::NULLPTR)
        {
            self.log.warn(at, warnings::null_as_bool());
        }
    }
}
