//! The special member functions (C++17 15): which a class has without saying so, and what they do.

use std::sync::Arc;

use crate::check::Checker;
use crate::check::cpp::Call;
use crate::diagnostic::{Note, errors};
use crate::lex::CallCautions;
use crate::scope::cpp::{
    Class, ClassTraits, Function, Implementation, LinkageName, Overloads, Postponed, Subject, Traits,
    Visibility,
};
use crate::scope::{Inlining, KernelAttributes};
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::tree::{Expr, ExprId, ExprKind};
use crate::types::{FunctionName, Path, PathSegment, Qualifiers, Receiver, ReferenceKind, Signature, Type};

/// How a constructor or `operator=` takes its own class, if it is one that copies or moves. By value counts as a copy.
pub fn copies(function: &Function) -> Option<ReferenceKind> {
    let first = *function
        .signature()
        .parameters
        .first()
        .filter(|_| function.head.is_none() && function.required() <= 1)?;
    let is_own =
        first.referent().bare() == function.path.owner().ty() && function.home == function.path.owner();
    is_own.then(|| first.as_reference().map_or(ReferenceKind::Lvalue, |(_, kind)| kind))
}

impl Checker<'_> {
    pub fn implicit_members(&mut self, path: Path) -> Overloads {
        use ReferenceKind::{Lvalue, Rvalue};
        let Some(class) = self.unit().class(path, TokenIndex(0)) else { return Overloads::default() };
        let declares =
            |name, kind| class.functions(name).iter().any(|function| copies(function) == Some(kind));
        let (constructor, assignment) = (sym::CONSTRUCTOR, sym::ASSIGN_OPERATOR);
        let declares_move = declares(constructor, Rvalue) || declares(assignment, Rvalue);
        let declares_destructor = !class.functions(sym::DESTRUCTOR).is_empty();
        let moves = !(declares_move
            || declares(constructor, Lvalue)
            || declares(assignment, Lvalue)
            || declares_destructor);

        let object = path.ty().in_space(self.dialect.default_pointee_space());
        let [copied, assigned] = [constructor, assignment].map(|name| {
            let is_const = self.copies_parts_from_const(&class, name);
            Type::reference(if is_const { object.qualified(Qualifiers::CONST) } else { object }, Lvalue)
        });
        let moved = Type::reference(object, Rvalue);
        let is_lambda = path.is_closure();
        let members = [
            (constructor, None, class.functions(constructor).is_empty(), is_lambda),
            (constructor, Some(copied), !declares(constructor, Lvalue), declares_move),
            (constructor, Some(moved), moves, false),
            (assignment, Some(assigned), !declares(assignment, Lvalue), declares_move || is_lambda),
            (assignment, Some(moved), moves && !is_lambda, false),
            (sym::DESTRUCTOR, None, !declares_destructor, false),
        ];
        let implicit = members.into_iter().filter(|&(_, _, is_implicit, _)| is_implicit);
        implicit
            .map(|(name, parameter, _, is_deleted)| {
                implicit_member(&class, object, name, parameter, is_deleted)
            })
            .collect()
    }

    /// Whether each base and member has a constructor or `operator=` that copies a `const` object (15.8.1/7, 15.8.2/2).
    fn copies_parts_from_const(&mut self, class: &Class, name: Symbol) -> bool {
        let takes_const = |function: &Arc<Function>| {
            function.signature().parameters[0]
                .as_reference()
                .is_none_or(|(source, _)| source.qualifiers().contains(Qualifiers::CONST))
        };
        let mut parts = (0..class.subobject_count())
            .filter_map(|field| class.subobject_type(field).innermost().as_class());
        parts.all(|part| {
            let at = TokenIndex(0);
            if self.unit().class_is(part.ty(), ClassTraits::COPIES_BITS | ClassTraits::ASSIGNS_BITS, at)
                != Some(false)
            {
                return true;
            }
            let mut functions = self.unit().special_members(part, name, at);
            functions.retain(|function| copies(function) == Some(ReferenceKind::Lvalue));
            functions.is_empty() || functions.iter().any(takes_const)
        })
    }

    pub fn choose_special(
        &mut self,
        functions: &[Arc<Function>],
        object: Option<ExprId>,
        arguments: &[ExprId],
        ty: Type,
        at: TokenIndex,
    ) -> Option<Arc<Function>> {
        let what = || {
            functions
                .first()
                .map_or_else(|| format!("a member of `{ty}`"), |function| format!("`{}`", function.path))
        };
        let chosen = self.choose(functions, Call::new(object, arguments, at), &what)?;
        self.check_function_access(&chosen, None, None, at);
        Some(chosen)
    }

    /// Whether it is defaulted, and comes to no more than copying bits or doing nothing. Its call is then left out.
    pub fn is_trivial(&mut self, function: &Arc<Function>, at: TokenIndex) -> bool {
        // Even so, `noexcept` has to know of it.
        self.effects.calls.extend(function.noexcept_condition.is_some().then(|| function.clone()));
        if function.is(Traits::DEFAULTED) {
            self.warn_of_deprecated_copy(function, at);
        }
        function.is(Traits::DEFAULTED)
            && !function.is(Traits::DELETED)
            && self.unit().body(Subject::Function(function.clone()), at).is_some_and(|body| {
                let initializes = |expr: &Expr| matches!(expr.kind, ExprKind::Emplace(..));
                let is_default =
                    function.name() == sym::CONSTRUCTOR && function.signature().parameters.is_empty();
                let checked = &body.checked;
                !checked.has_errors()
                    && checked.uses.is_empty()
                    && !(is_default && checked.tree.exprs.iter().any(initializes))
            })
    }

    #[cold]
    pub fn report_deleted(&mut self, function: &Arc<Function>, at: TokenIndex) -> ExprId {
        let body = (!function.is(Traits::DELETED))
            .then(|| self.unit().body(Subject::Function(function.clone()), at))
            .flatten();
        let cause =
            body.and_then(|body| body.checked.diagnostics.iter().find(|found| found.is_error()).cloned());
        let note = match cause {
            Some(cause) => format!("it is deleted because {}", cause.message.text),
            None if function.is(Traits::DEFAULTED) => "its class has its own move, or is a lambda's".into(),
            None => "it is deleted here".into(),
        };
        let parameters: Vec<String> = function.signature().parameters.iter().map(Type::to_string).collect();
        let message = errors::deleted_function(function.path, &parameters.join(", "));
        self.log.error(at, message).note(Note::Elsewhere(function.spot(), note));
        self.tree.error_node(at)
    }

    /// A union does not know which member to construct or destroy, so none may need it (12.3).
    pub(super) fn require_trivial_variants(&mut self, union: &Class, name: Symbol, at: TokenIndex) {
        let is_chosen =
            name == sym::CONSTRUCTOR && union.data.iter().any(|member| member.initializer.is_some());
        for member in union.data.iter().filter(|member| !is_chosen && member.ty.as_reference().is_none()) {
            let needs_call = match name {
                sym::CONSTRUCTOR => self.default_initialize(member.ty, at).is_some(),
                _ => {
                    self.unit().is_pinned(member.ty.innermost(), at)
                        && self.unit().needs_destruction(member.ty, at)
                }
            };
            if needs_call {
                self.log.error(at, errors::union_member_not_trivial(member.ty));
            }
        }
    }

    /// The body of a defaulted function, apart from what every constructor or destructor does.
    pub(super) fn memberwise(
        &mut self,
        function: &Function,
        class: &Class,
        this: ExprId,
        source: ExprId,
        at: TokenIndex,
    ) -> Vec<ExprId> {
        let (is_move, is_assignment) =
            (copies(function) == Some(ReferenceKind::Rvalue), function.name() == sym::ASSIGN_OPERATOR);
        let object = self.referent(this, false);
        let source = self.tree.repeated(source, at);
        let source = self.tree.with_category(source, is_move);
        let mut effects = Vec::new();
        for field in 0..class.subobject_count() {
            let (to, from) = (self.subobject(object, field, at), self.subobject(source, field, at));
            let start = self.checkpoint();
            let effect = match class.subobject_type(field).as_reference() {
                Some(_) if is_assignment => self.invalid(at, errors::reference_member_assignment()),
                Some((_, ReferenceKind::Rvalue)) if !is_move => {
                    self.invalid(at, errors::rvalue_reference_copy())
                }
                _ => self.copy_part(to, from, is_assignment, at),
            };
            effects.push(self.full_expression(start, effect));
        }
        if class.is_union() {
            if !self.effects.uses.is_empty() {
                self.log.error(at, errors::union_member_copy());
            }
            let bits = self.plain_value(source);
            return vec![self.tree.emplace(object, bits, at)];
        }
        effects
    }

    pub fn copy_part(&mut self, to: ExprId, from: ExprId, is_assignment: bool, at: TokenIndex) -> ExprId {
        let ty = self.tree[to].ty;
        if ty.is_array() {
            let copy = |this: &mut Self, elements: &[ExprId]| {
                Some(this.copy_part(elements[0], elements[1], is_assignment, at))
            };
            return self.for_each_element(&[to, from], false, copy).unwrap_or_else(|| self.tree.nothing(at));
        }
        let effect = match ty.as_class() {
            _ if is_assignment => self.cpp_assign(sym::EQ, None, to, from, at),
            Some(_) => {
                let value = self.direct_initialize(ty.bare(), &[from], at);
                self.tree.emplace(to, value, at)
            }
            None => self.tree.emplace(to, from, at),
        };
        self.for_effect(effect)
    }

    /// Builds an object with the constructor of one of its bases, and the rest of it by default. The arguments
    /// come before any of it (15.6.3).
    pub fn inherited_construction(
        &mut self,
        this: ExprId,
        constructor: &Arc<Function>,
        arguments: &[ExprId],
        at: TokenIndex,
    ) -> ExprId {
        let passed = self.passed_arguments(constructor, None, arguments, at);
        let (saved, mut effects): (Vec<ExprId>, Vec<ExprId>) =
            passed.into_iter().map(|argument| self.saved_argument(argument)).unzip();
        effects.extend(self.spare_arguments(constructor, arguments, at));
        effects.push(self.construct_through_bases(this, constructor, &saved, at));
        self.tree.all_of(effects, at)
    }

    fn construct_through_bases(
        &mut self,
        this: ExprId,
        constructor: &Arc<Function>,
        passed: &[ExprId],
        at: TokenIndex,
    ) -> ExprId {
        let object = self.referent(this, false);
        if self.tree[object].ty.as_class() == Some(constructor.path.owner()) {
            return self.call_with_passed(constructor, &[&[this], passed].concat(), None, at);
        }
        let Some(class) = self.tree[object].ty.as_class().and_then(|path| self.unit().class(path, at)) else {
            return self.tree.error_node(at);
        };
        let route = self.unit().routes(class.path, constructor.path.owner(), at).into_iter().next();
        let Some(&(_, field)) = route.as_ref().and_then(|route| route.first()) else {
            return self.tree.error_node(at);
        };
        let base = self.subobject(object, field, at);
        let receiver = constructor.receiver.expect("a constructor has an object").ty;
        let value = self.build_in_place(self.tree[base].ty, receiver, at, |this, pointer| {
            this.construct_through_bases(pointer, constructor, passed, at)
        });
        let given = vec![(field, self.tree.emplace(base, value, at))];
        let owner = std::mem::replace(&mut self.declarations.owner, class.path);
        let effects = self.initialize_subobjects(&class, this, given, at);
        self.declarations.owner = owner;
        self.tree.all_of(effects, at)
    }
}

fn implicit_member(
    class: &Class,
    object: Type,
    name: Symbol,
    parameter: Option<Type>,
    is_deleted: bool,
) -> Arc<Function> {
    let result = if name == sym::ASSIGN_OPERATOR {
        Type::reference(object, ReferenceKind::Lvalue)
    } else {
        Type::VOID
    };
    let signature = Signature {
        result,
        parameters: parameter.into_iter().collect(),
        variadic: false,
        is_noexcept: false,
        object: Default::default(),
    };
    let ty = Type::function(signature.clone());
    let receiver = Some(Receiver { ty: object, reference: None });
    let mut traits = Traits::DEFAULTED | Traits::INLINE;
    traits.set(Traits::DELETED, is_deleted);
    Arc::new(Function {
        path: class.path.child(PathSegment::Function(FunctionName { name, ty, receiver, template: None })),
        ty,
        signature,
        receiver,
        traits,
        home: class.path,
        visibility: Visibility::Public,
        head: None,
        declaration: Postponed { frame: class.frame.clone(), start: class.at },
        at: class.at.token,
        defaults: Box::default(),
        parameters: None,
        has_one_type: false,
        noexcept_condition: None,
        toggled_deletions: Vec::new(),
        kernel: KernelAttributes::default(),
        inlining: Inlining::Unspecified,
        cautions: CallCautions::empty(),
        implementation: Some(Arc::new(Implementation::new(class.frame.clone(), class.at, ty, traits))),
        linkage_name: LinkageName::default(),
    })
}
