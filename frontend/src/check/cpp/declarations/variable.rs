//! Variables of namespaces, and static data members. Their values are computed while compiling, constructors
//! and all, since nothing runs before a kernel.

use std::sync::Arc;

use crate::check::cpp::{Checkpoint, Evaluation, Init, Qualifier, Templated};
use crate::check::tree::Latent;
use crate::check::{Checker, Declaration, Draft, Storage};
use crate::diagnostic::{Message, errors};
use crate::scope::cpp::{
    Frame, Implementation, KnownValue, LinkageName, Publication, Subject, Traits, Variable,
};
use crate::scope::{Answer, Entity, Question, check_variable_linkage, merged_type};
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::{Constant, ExprId, ExprKind, Object, is_immutable};
use crate::types::{AddressSpace, Path, PathSegment, Qualifiers, ReferenceKind, Type};

impl Checker<'_> {
    /// The initializer, if there is one, follows the declarator.
    pub fn declare_cpp_variable(
        &mut self,
        declaration: &Declaration,
        templated: Option<&Templated>,
        has_initializer: bool,
    ) {
        self.check_variable(declaration, has_initializer);
        let has_initializer = has_initializer && !self.scopes.is_in_block();
        let name = declaration.full_name.as_deref().expect("a variable has a name");
        let (at, storage, scope) = (name.at, declaration.storage, self.scopes.declaring(&self.env));
        let Some(owner) =
            name.qualifier.map_or(Some(scope.unwrap_or(self.env.frame.namespace)), Qualifier::path)
        else {
            return;
        };
        let frame =
            if name.qualifier.is_some() { self.env.frame.entering(owner) } else { self.env.frame.clone() };
        let mut fresh =
            self.variable_at(owner.child(PathSegment::Named(name.id)), declaration, frame, has_initializer);
        let mut implementation = fresh.implementation.take().map(Arc::unwrap_or_clone);
        if owner.is_namespace() && storage != Some(Storage::Extern) {
            fresh.ty.innermost().as_class().and_then(|class| self.unit().class(class, at));
        }
        let is_in_class = owner.is_type() && name.qualifier.is_none();
        if is_in_class && owner.is_local() {
            return self.log.reject(at, errors::static_member_in_local_class());
        }
        if is_in_class && !fresh.traits.contains(Traits::INLINE) {
            if has_initializer && !is_immutable(fresh.ty) {
                self.log.error(at, errors::static_member_initializer());
            }
            implementation = implementation.filter(|_| has_initializer);
            implementation.iter_mut().for_each(|implementation| implementation.traits |= Traits::INLINE);
        }
        let is_specialization = templated.is_some_and(|templated| !templated.is_replay);
        if (storage == Some(Storage::Extern) || is_specialization) && !has_initializer {
            if !is_specialization {
                fresh.ty = self.types().forbid_deduced(fresh.ty, at, "an `extern` declaration");
            }
            implementation = None;
        }
        let earlier = if name.arguments.is_some() {
            name.entity().cloned()
        } else {
            let in_block = if scope.is_none() { self.lookup().member_of(None, name.id, at) } else { None };
            in_block
                .filter(|own| matches!(own, Entity::Variable(_)))
                .or_else(|| self.lookup().member_of(Some(owner), name.id, at))
        };
        let variable = match earlier {
            Some(Entity::Variable(mut earlier)) if !is_in_class => {
                let ty = match merged_variable_type(name.id, &earlier, &fresh, storage) {
                    Ok(ty) => ty,
                    Err(problem) => {
                        self.log.error_about(at, problem, earlier.at, "first declared here");
                        return;
                    }
                };
                // A definition gives its type when that is asked for, but a declaration has to give it now.
                let gives_length = ty != earlier.ty && matches!(earlier.ty.as_array(), Some((_, None)));
                if gives_length && implementation.is_none() && name.qualifier.is_none() {
                    earlier = Arc::new(Variable { ty, ..Variable::clone(&earlier) });
                    self.set_member(scope, name.id, Entity::Variable(earlier.clone()), at);
                }
                if name.qualifier.is_none() && name.arguments.is_none() {
                    self.noting(|notes| notes.member(scope, name.id, &Entity::Variable(earlier.clone()), at));
                }
                if scope.is_none() {
                    self.declare(name.id, Entity::Variable(earlier.clone()), at);
                }
                // A constant that its class initializes needs no more.
                implementation.take_if(|_| earlier.implementation.is_some() && !has_initializer);
                implementation.iter_mut().for_each(|new| {
                    new.traits = (new.traits - Traits::INTERNAL) | (earlier.traits & Traits::INTERNAL);
                    new.alignment = new.alignment.max(earlier.alignment);
                });
                earlier
            }
            Some(other) if scope.is_none() && !other.is_scope() => {
                return self.log.reject(at, errors::extern_mismatch(name.id));
            }
            _ if name.qualifier.is_some() => {
                return self.log.reject(at, errors::no_static_member(owner, name.id));
            }
            _ => {
                let variable = Arc::new(Variable {
                    implementation: implementation.clone().filter(|_| is_in_class).map(Arc::new),
                    ..fresh
                });
                if !self.add_member(scope, name.id, Entity::Variable(variable.clone()), at) {
                    return;
                }
                variable
            }
        };
        match implementation {
            _ if templated.is_some_and(|templated| templated.is_instantiation) => {
                self.declarations.instantiate_explicitly(Subject::Variable(variable))
            }
            None if is_specialization && !has_initializer => {
                self.scopes.publish(Publication::Specialization(variable.path))
            }
            Some(implementation) => {
                let is_replay = templated.is_some_and(|templated| templated.is_replay);
                self.define(Subject::Variable(variable), implementation, is_replay, at);
            }
            None => {}
        }
    }

    /// A variable as one declaration describes it, taken for a definition.
    pub fn variable_at(
        &mut self,
        path: Path,
        declaration: &Declaration,
        frame: Frame,
        has_initializer: bool,
    ) -> Variable {
        let Declaration { at, storage, is_inline, attributes, .. } = *declaration;
        let (ty, owner) = (self.placed(declaration.object_type(), at), path.owner());
        let mut traits = declaration.traits;
        // C++17 6.5/3, and CWG 2387 for templates.
        let is_plain_constant =
            ty.qualifiers().contains(Qualifiers::CONST) && !is_inline && path.arguments().is_none();
        let is_hidden = storage == Some(Storage::Static) || (storage.is_none() && is_plain_constant);
        traits.set(Traits::INLINE, is_inline || (owner.is_type() && traits.contains(Traits::CONSTEXPR)));
        traits.set(Traits::INTERNAL, (is_hidden && !owner.is_type()) || owner.is_internal());
        traits.set(Traits::BINDINGS, !declaration.bindings.is_empty());
        traits.set(Traits::C_NAME, self.declarations.has_c_linkage && !owner.is_type() && !is_hidden);
        let implementation = Implementation {
            body: has_initializer.then_some(declaration.end),
            alignment: attributes.alignment,
            ..Implementation::new(frame, self.env.spot(at), ty, traits)
        };
        Variable {
            path,
            ty,
            traits,
            alignment: attributes.alignment,
            at: self.env.spot(at),
            cautions: attributes.cautions,
            implementation: Some(Arc::new(implementation)),
            linkage_name: LinkageName::default(),
        }
    }

    /// The type of a variable that outlives a call, with its address space.
    pub fn placed(&mut self, ty: Type, at: TokenIndex) -> Type {
        if ty.is_dependent() || ty.as_reference().is_some() {
            return ty;
        }
        let ty = if self.env.frame.is_templated { ty.without_incidental_space() } else { ty };
        let is_constant =
            self.dialect.program_scope_space().is_none() && ty.qualifiers().contains(Qualifiers::CONST);
        let ty = if is_constant { ty.or_in_space(AddressSpace::Constant) } else { ty };
        self.place_variable(&Declaration::of(ty, at), true).unwrap_or(Type::ERROR)
    }

    /// `alignof`, which for a variable is what it is declared with.
    pub fn cpp_alignment_of(&mut self, ty: Type, operand: Option<ExprId>, at: TokenIndex) -> ExprId {
        let operand = operand.map(|operand| match self.tree.latent(operand) {
            Some(Latent::Variable(place)) => place,
            _ => operand,
        });
        let Some(ExprKind::Global(name)) = operand.map(|operand| self.tree[operand].kind) else {
            return self.alignment_of(ty, operand, at);
        };
        let written = match self.effects.latest_use(name).map(|used| &used.subject) {
            Some(Subject::Variable(variable)) => variable.alignment,
            _ => None,
        };
        let natural = self.alignment_of(ty, None, at);
        let bits = self.tree.bits(natural).max(written);
        bits.map_or(natural, |bits| self.tree.constant(self.tree[natural].ty, bits, at))
    }

    pub fn stored_variable_type(&self, ty: Type) -> Type {
        let space = self.dialect.program_scope_space().unwrap_or(AddressSpace::Constant);
        if ty.as_reference().is_some() {
            ty.stored().qualified(Qualifiers::CONST).in_space(space)
        } else {
            ty
        }
    }

    /// The type and the value that an initializer gives a variable.
    pub fn define_program_variable(
        &mut self,
        subject: &Subject,
        implementation: &Implementation,
        mut init: Init,
        evaluation: Evaluation,
    ) -> (Type, Option<Constant>) {
        let (at, is_constexpr) = (implementation.at, implementation.traits.contains(Traits::CONSTEXPR));
        if let Some(known) = &implementation.value {
            return (implementation.ty, Some(self.value_of_static(subject, known, evaluation, at)));
        }
        let ty = match implementation.traits.contains(Traits::BINDINGS) {
            true => self.type_for_bindings(implementation.ty, &mut init),
            false => implementation.ty,
        };
        let ty = self.deduced_type(ty, &init, at);
        let ty = self.placed(ty, at);
        let (ty, value) = self.initial_value(ty, &init, at);
        let value = value.map(|value| self.variable_initializer(Checkpoint::default(), value, ty).value);
        // It never runs, but it has to be allowed.
        if ty.is_aggregate() {
            let object = self.stand_in(
                Type::reference(ty.bare().in_space(AddressSpace::Private), ReferenceKind::Lvalue),
                at,
            );
            self.destruction(object, at);
        }
        self.effects.uses.iter_mut().for_each(|used| used.is_needed = false);
        let object = Object::Global(subject.linkage_name(), self.stored_variable_type(ty));
        let run = |this: &mut Self, is_start_up| match value {
            Some(value) => this.run(value, Some(object), is_start_up),
            None => Ok(this.zero_constant(ty, at)),
        };
        let mut outcome = run(self, evaluation == Evaluation::StartUp);
        if evaluation == Evaluation::Final && !is_constexpr && !(outcome.is_ok() && is_immutable(ty)) {
            if let Some(value) = self.value_after_start_up(subject, at) {
                return (ty, Some(value));
            }
            // An instance has no place in the order of the others.
            outcome = outcome.or_else(|_| run(self, true));
            if let Some((changed, _)) = self.effects.changes.first() {
                let message = errors::template_initializer_side_effect(changed.path());
                self.log.error(at, message);
            }
        }
        let report = |failure| {
            if let Some(value) = value.filter(|_| is_constexpr || evaluation != Evaluation::Constant) {
                self.report_not_constant(value, &format!("the initializer of `{}`", subject.path()), failure);
            }
        };
        (ty, outcome.map_err(report).ok())
    }

    /// `None` unless the program's start initializes or changes the variable.
    fn value_after_start_up(&mut self, subject: &Subject, at: TokenIndex) -> Option<Constant> {
        let Answer::Body(body) = self.unit().ask(Question::StartUp(subject.clone()), at) else { return None };
        // Other units may use what it changes, even if this one does not.
        body.changes.iter().for_each(|(changed, _)| _ = self.note_use(changed.clone(), at));
        Some(self.adopt_value(&body.checked, at))
    }

    fn value_of_static(
        &mut self,
        subject: &Subject,
        known: &KnownValue,
        evaluation: Evaluation,
        at: TokenIndex,
    ) -> Constant {
        for (target, ty) in &known.targets {
            self.layout(*ty);
            self.note_use(target.clone(), at);
        }
        let may_change = matches!(subject, Subject::Variable(variable) if !is_immutable(variable.ty));
        let changed =
            (may_change && evaluation == Evaluation::Final).then(|| self.value_after_start_up(subject, at));
        changed.flatten().unwrap_or_else(|| known.value.clone())
    }

    /// What initializes a variable, and its type with an array's length filled in.
    pub fn initial_value(&mut self, ty: Type, init: &Init, at: TokenIndex) -> (Type, Option<ExprId>) {
        let value = self.initialize(ty, init, at);
        let completed =
            value.map(|value| self.tree[value].ty).filter(|_| matches!(ty.as_array(), Some((_, None))));
        let ty = completed.map_or(ty, |completed| completed.qualified_like(ty));
        if !ty.is_dependent() && self.require_layout(ty, at, "this variable").is_none() {
            return (Type::ERROR.qualified_like(ty), None);
        }
        let is_empty = ty
            .innermost()
            .as_class()
            .and_then(|path| self.unit().class(path, at))
            .is_some_and(|class| class.data.is_empty());
        if value.is_none() && is_immutable(ty) && !is_empty {
            self.log.error(at, errors::this_constant_uninitialized());
        }
        (ty, value)
    }

    /// A sampler's initializer as C would have it: one constant, in whatever brackets it is written.
    pub fn sampler_draft(&mut self, ty: Type, init: &Init) -> Option<Draft> {
        let (&value, excess) = init.operands().split_first()?;
        if let Some(&excess) = excess.first() {
            self.report_excess(ty, self.tree[excess].at);
        }
        let value = if let Some(&[only]) = self.tree.list_values(value).as_deref() { only } else { value };
        let value = self.folded_integer(value, "a sampler's initializer");
        Some(self.draft_of(value, ty))
    }
}

fn merged_variable_type(
    name: Symbol,
    earlier: &Variable,
    fresh: &Variable,
    storage: Option<Storage>,
) -> Result<Type, Message> {
    let ty = merged_type(name, earlier.ty, fresh.ty)?;
    // A constant is internal only if nothing has said otherwise, and a member has the linkage of its class.
    let is_stated = match storage {
        None => {
            !fresh.traits.contains(Traits::INTERNAL)
                && fresh.path.owner().is_namespace()
                && earlier.path.arguments().is_none()
        }
        Some(storage) => storage == Storage::Static,
    };
    check_variable_linkage(name, earlier.traits.linkage(), is_stated.then(|| fresh.traits.linkage()))?;
    Ok(ty)
}
