//! Declarations of functions: overloads, redeclarations, members, friends and specializations (C++17 11.3.5, 16.2).

use std::sync::Arc;

use crate::check::cpp::{Name, Qualifier, Templated, Wanted};
use crate::check::{Checker, Declaration, FunctionSuffix, Storage};
use crate::diagnostic::errors;
use crate::scope::cpp::{
    Function, Head, Implementation, ItemKey, LinkageName, Postponed, Publication, Spot, Subject,
    TemplateParameter, Traits, Visibility,
};
use crate::scope::{Entity, Linkage, Question};
use crate::syntax::{TokenIndex, sym};
use crate::tree::is_immutable;
use crate::types::{FunctionName, Path, PathSegment, Receiver};

/// What follows a function's declarator.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Nothing,
    /// The body is in `item`, whose tokens begin `shift` tokens into those of the declaration.
    Body {
        item: ItemKey,
        shift: u32,
        start: TokenIndex,
    },
    Default,
    Delete,
}

impl Checker<'_> {
    pub fn declare_cpp_function(
        &mut self,
        declaration: &Declaration,
        templated: Option<&Templated>,
        ending: Ending,
    ) {
        let name = declaration.full_name.as_deref().expect("a function has a name");
        let (at, is_friend) = (name.at, declaration.traits.contains(Traits::FRIEND));
        let scope = self.scopes.declaring(&self.env).filter(|_| !is_friend);
        let owner = match name.qualifier.map(Qualifier::path) {
            Some(Some(owner)) => owner,
            Some(None) => return,
            None => scope.unwrap_or(self.env.frame.namespace),
        };
        let mut fresh = self.function_in(owner, declaration, templated, ending);
        self.check_declaration(&fresh, declaration, ending);
        if name.id == sym::CONVERSION {
            self.warn_of_needless_conversion(&fresh);
        }
        let is_specialization =
            name.arguments.is_some() || templated.is_some_and(|t| t.own_head().is_none() && !t.is_replay);
        if scope.is_none() && !is_specialization && name.qualifier.is_none() {
            self.join_namespace_function(&mut fresh, is_friend);
        }
        let function = if is_specialization || name.qualifier.is_some() {
            let Some(function) = self.declared_before(&fresh, name, is_specialization) else { return };
            function
        } else if is_friend {
            let implementation = implementation_of(&fresh, declaration, ending).map(Arc::new);
            Arc::new(Function { implementation, ..fresh.clone() })
        } else {
            let Some(function) = self.add_overload(scope, fresh.clone(), declaration, ending) else { return };
            function
        };
        if declaration.attributes.linkage_name.is_some() && !self.env.frame.is_templated {
            self.check_label(declaration, Subject::Function(function.clone()).linkage_name());
        }
        self.noting(|notes| {
            notes.function(&function, &fresh, declaration, implementation_of(&fresh, declaration, ending))
        });
        if is_friend {
            self.befriend(function.path, at);
            if let Some(class) =
                self.env.open_class().filter(|_| name.qualifier.is_none() && !is_specialization)
            {
                self.scopes.answerer().amend_class(class, |class| {
                    let friends = class.friend_functions.entry(name.id).or_default();
                    *friends = friends.with(function.clone());
                });
            }
        }
        if templated.is_some_and(|templated| templated.is_instantiation) {
            return self.declarations.instantiate_explicitly(Subject::Function(function));
        }
        let specializes_member = name.qualifier.is_some()
            && owner.is_in_instance()
            && templated.is_some_and(|templated| !templated.is_replay);
        if (is_specialization || specializes_member) && !is_friend {
            if matches!(ending, Ending::Nothing | Ending::Delete) {
                self.scopes.publish(Publication::Specialization(function.path));
            }
            if function.is(Traits::DELETED) != (ending == Ending::Delete) {
                self.toggle_deletion(&function, at);
            }
        }
        if let Some(mut implementation) = implementation_of(&fresh, declaration, ending) {
            implementation.traits |= function.traits & (Traits::INTERNAL | Traits::KERNEL);
            implementation.traits |=
                if is_specialization { Traits::empty() } else { function.traits & Traits::INLINE };
            implementation.kernel = implementation.kernel.or(function.kernel);
            implementation.inlining = implementation.inlining.or(function.inlining);
            let is_replay = templated.is_some_and(|templated| templated.is_replay);
            self.define(Subject::Function(function), implementation, is_replay, at);
        }
    }

    /// Tells a scope about a specialization that differs from its template in being deleted.
    fn toggle_deletion(&mut self, specialization: &Function, at: TokenIndex) {
        let (path, home, name) = (specialization.path, specialization.path.owner(), specialization.name());
        let Some(Entity::Functions(overloads)) = self.lookup().member_of(Some(home), name, at) else {
            return;
        };
        let Some(declared) = overloads.iter().find(|other| other.path == path.primary()) else { return };
        let mut amended = Function::clone(declared);
        if declared.path == path {
            amended.traits.toggle(Traits::DELETED);
        } else {
            amended.toggled_deletions.push(path);
        }
        let overloads = Entity::Functions(overloads.replacing(declared, Some(Arc::new(amended))));
        if home.is_namespace() || self.scopes.answerer().is_open(home) {
            return self.set_member(Some(home), name, overloads, at);
        }
        let Some(mut class) = self.unit().class(home, at) else { return };
        Arc::make_mut(&mut class).members.entry(name).and_modify(|member| member.entity = overloads);
        self.scopes.answerer().program.forget(&Question::Class(home));
        self.scopes.publish(Publication::Class(class));
    }

    /// A function as one declaration describes it.
    pub fn function_in(
        &mut self,
        owner: Path,
        declaration: &Declaration,
        templated: Option<&Templated>,
        ending: Ending,
    ) -> Function {
        let Declaration { at, ty, storage, is_inline, is_kernel, attributes, .. } = *declaration;
        let (written, empty) = (declaration.full_name.as_deref(), FunctionSuffix::default());
        let (name, suffix) = (
            written.map_or(sym::CALL_OPERATOR, |name| name.id),
            declaration.function.as_deref().unwrap_or(&empty),
        );
        let is_static = storage == Some(Storage::Static)
            || name.text().starts_with("operator new")
            || name.text().starts_with("operator delete");
        let receiver = (owner.is_type() && !is_static).then(|| {
            let space = suffix.qualifiers.space.unwrap_or(self.dialect.default_pointee_space());
            Receiver {
                ty: owner.ty().qualified(suffix.qualifiers.qualifiers).in_space(space),
                reference: suffix.reference,
            }
        });
        let head = templated.and_then(Templated::own_head).cloned();
        let mut frame = templated
            .filter(|_| head.is_some())
            .map_or(&self.env.frame, |templated| &templated.frame)
            .clone();
        if written.is_some_and(|name| name.qualifier.is_some())
            && !declaration.traits.contains(Traits::FRIEND)
        {
            frame = frame.entering(owner);
        }
        let mut traits = (declaration.traits | suffix.traits) - Traits::FRIEND;
        let is_in_class = self.env.class.is_some() && ending != Ending::Nothing;
        traits.set(Traits::INLINE, is_inline || is_in_class || traits.contains(Traits::CONSTEXPR));
        traits.set(
            Traits::INTERNAL,
            (is_static && !owner.is_type() && storage.is_some()) || owner.is_internal(),
        );
        traits.set(Traits::KERNEL, is_kernel);
        traits.set(Traits::NOTHROW, attributes.nothrow);
        traits.set(
            Traits::C_NAME,
            is_kernel || (self.declarations.has_c_linkage && !owner.is_type() && head.is_none()),
        );
        traits.set(Traits::DELETED, ending == Ending::Delete);
        traits.set(Traits::DEFAULTED, ending == Ending::Default && self.env.class.is_some());
        let template = head.as_ref().map(|head| head.shape());
        Function {
            path: owner.child(PathSegment::Function(FunctionName { name, ty, receiver, template })),
            ty,
            signature: ty.as_function().expect("a function has a function type"),
            receiver,
            traits,
            home: owner,
            visibility: if owner.is_type() { self.env.visibility() } else { Visibility::Public },
            has_one_type: head.as_ref().is_some_and(|head| self.has_one_type(head, declaration, suffix)),
            head,
            parameters: None,
            defaults: self.env.defaults_of(suffix, &frame),
            noexcept_condition: self.env.condition_of(suffix, &frame),
            declaration: Postponed { frame, start: self.env.spot(declaration.start) },
            at,
            toggled_deletions: Vec::new(),
            kernel: attributes.kernel,
            inlining: attributes.inlining,
            cautions: attributes.cautions,
            implementation: None,
            linkage_name: LinkageName::new(attributes.linkage_name),
        }
    }

    /// Default arguments and a condition of `noexcept` are read later, and need the frame of an instance.
    fn has_one_type(&self, head: &Head, declaration: &Declaration, suffix: &FunctionSuffix) -> bool {
        let tokens =
            self.item.tokens.iter().take(declaration.end.0 as usize).skip(declaration.start.0 as usize);
        let is_named = |parameter: &TemplateParameter| {
            tokens.clone().any(|token| Some(token.symbol()) == parameter.name)
        };
        !declaration.traits.contains(Traits::LAMBDA)
            && !suffix.has_condition
            && suffix.defaults.iter().all(Option::is_none)
            && !declaration.ty.is_dependent()
            && !head.parameters.iter().any(is_named)
    }

    /// A friend, or a function that a block declares, is the one that its namespace has already, if there is one.
    fn join_namespace_function(&mut self, fresh: &mut Function, is_friend: bool) {
        let Some(Entity::Functions(outer)) = self.lookup().declared_in_namespace(fresh.name()) else {
            return;
        };
        let is_same = |other: &Arc<Function>| other.path.owner() == fresh.home && other.clashes_with(fresh);
        let Some(earlier) = outer.like(fresh).into_iter().find(is_same) else { return };
        if earlier.path == fresh.path {
            fresh.linkage_name = LinkageName::new(earlier.linkage_name.label);
            fresh.traits = if is_friend { fresh.traits } else { earlier.traits };
        } else if !is_friend && !has_errors(fresh) {
            self.log.error_about(
                fresh.at,
                errors::overloaded_on_result(fresh.path),
                earlier.spot(),
                "first declared here",
            );
        }
    }

    /// Adds a function to its scope, or merges it with its earlier declaration there.
    fn add_overload(
        &mut self,
        scope: Option<Path>,
        fresh: Function,
        declaration: &Declaration,
        ending: Ending,
    ) -> Option<Arc<Function>> {
        let (name, at) = (fresh.name(), fresh.at);
        let earlier = self.lookup().member_of(scope, name, at);
        let mut overloads = earlier.as_ref().and_then(Entity::overloads).cloned().unwrap_or_default();
        // A class's own member hides one that a using-declaration brought.
        for other in overloads.like(&fresh) {
            if fresh.home.is_type() && other.path.owner() != fresh.home && other.clashes_with(&fresh) {
                overloads = overloads.replacing(&other, None);
            }
        }
        let alike = overloads.like(&fresh);
        let has_reference =
            |function: &Function| function.receiver.map(|receiver| receiver.reference.is_some());
        let is_mixed = |other: &Arc<Function>| {
            has_reference(other).zip(has_reference(&fresh)).is_some_and(|(a, b)| a != b)
                && other.signature().parameters == fresh.signature().parameters
                && other.path.owner() == fresh.home
                && other.head == fresh.head
        };
        if alike.iter().any(is_mixed) {
            self.log.error(at, errors::mixed_reference_qualifiers());
        }
        let has_one_name = |other: &Function| other.is(Traits::C_NAME) && fresh.is(Traits::C_NAME);
        let same = alike.iter().find(|other| other.clashes_with(&fresh) || has_one_name(other));
        let function = match same {
            None if fresh.home.is_type() => Function {
                implementation: implementation_of(&fresh, declaration, ending).map(Arc::new),
                ..fresh
            },
            None => fresh,
            Some(earlier) => self.merged(earlier, fresh)?,
        };
        if function.head.is_none()
            && function.defaults.iter().skip_while(|default| default.is_none()).any(Option::is_none)
        {
            self.log.error(at, errors::missing_default_argument());
        }
        let function = Arc::new(function);
        let overloads = Entity::Functions(match same {
            Some(same) => overloads.replacing(same, Some(function.clone())),
            None => overloads.with(function.clone()),
        });
        match earlier {
            Some(Entity::Functions(_) | Entity::Builtin(_)) => self.set_member(scope, name, overloads, at),
            _ => self.add_member(scope, name, overloads, at).then_some(())?,
        }
        Some(function)
    }

    fn merged(&mut self, earlier: &Function, fresh: Function) -> Option<Function> {
        let redefines_default =
            earlier.defaults.iter().zip(&fresh.defaults).any(|(a, b)| a.is_some() && b.is_some());
        let problem = match () {
            _ if has_errors(&fresh) => return None,
            _ if fresh.home.is_type() => errors::member_redeclaration(fresh.path),
            _ if !earlier.clashes_with(&fresh) && fresh.is(Traits::KERNEL) => {
                errors::overloaded_kernel(fresh.path)
            }
            _ if !earlier.clashes_with(&fresh) => errors::overloaded_c_linkage(fresh.path),
            _ if earlier.ty != fresh.ty => errors::overloaded_on_result(fresh.path),
            _ if earlier.path != fresh.path => errors::using_declaration_conflict(fresh.path),
            _ if (earlier.traits ^ fresh.traits).contains(Traits::CONSTEXPR) => {
                errors::constexpr_mismatch(fresh.path)
            }
            _ if fresh.is(Traits::INTERNAL) && !earlier.is(Traits::INTERNAL) => {
                errors::static_after_external(fresh.path)
            }
            _ if (earlier.traits ^ fresh.traits).contains(Traits::NOEXCEPT) && fresh.head.is_none() => {
                errors::noexcept_mismatch(fresh.path)
            }
            _ if fresh.is(Traits::DELETED) => errors::late_deletion(fresh.path),
            _ if redefines_default => errors::duplicate_default_argument(fresh.path),
            _ if is_template_with_defaults(&fresh) => errors::late_template_default_argument(fresh.path),
            _ => {
                let defaults =
                    earlier.defaults.iter().zip(fresh.defaults).map(|(a, b)| a.clone().or(b)).collect();
                let head = earlier.head.as_ref().zip(fresh.head.as_ref()).map(|(a, b)| Arc::new(a.merged(b)));
                let traits = earlier.traits | fresh.traits;
                return Some(Function {
                    defaults,
                    head,
                    traits,
                    kernel: fresh.kernel.or(earlier.kernel),
                    inlining: fresh.inlining.or(earlier.inlining),
                    cautions: fresh.cautions | earlier.cautions,
                    linkage_name: LinkageName::new(earlier.linkage_name.label),
                    ..earlier.clone()
                });
            }
        };
        self.log.error_about(fresh.at, problem, earlier.spot(), "first declared here");
        None
    }

    /// The function, or the instance of a template, that a qualified name or a specialization is about.
    fn declared_before(
        &mut self,
        fresh: &Function,
        name: &Name,
        is_specialization: bool,
    ) -> Option<Arc<Function>> {
        let found = match (name.qualifier, fresh.home) {
            (None, home) if !home.is_type() => self
                .lookup()
                .unqualified(name.id, Wanted::NonMember, name.at)
                .and_then(|found| found.entity().cloned()),
            (_, home) if home.is_type() => self.lookup().member_of(Some(home), name.id, name.at),
            _ => name.entity().cloned(),
        };
        let functions = found.as_ref().and_then(Entity::overloads).cloned().unwrap_or_default();
        let is_same = |other: &&Arc<Function>| {
            other.ty == fresh.ty && other.clashes_with(fresh) && name.arguments.is_none()
        };
        // What is dependent is compared by its spelling, which may differ outside the class.
        let is_alike = |other: &&Arc<Function>| {
            let count = |function: &Function| {
                Some((function.head.as_ref()?.parameters.len(), function.signature().parameters.len()))
            };
            fresh.home.is_in_instance()
                && count(other).is_some()
                && count(other) == count(fresh)
                && other.receiver == fresh.receiver
        };
        let only_alike =
            || Some(functions.iter().filter(is_alike)).filter(|alike| alike.clone().count() == 1)?.next();
        let function =
            functions.like(fresh).iter().find(is_same).or_else(only_alike).cloned().or_else(|| {
                let templates = functions.iter().filter(|other| is_specialization && other.head.is_some());
                self.deducer().instance_for_declaration(templates, fresh, name.arguments, name.at)
            });
        let repeats_default = |function: &Arc<Function>| {
            function.defaults.iter().zip(&fresh.defaults).any(|(a, b)| a.is_some() && b.is_some())
        };
        if function.as_ref().is_some_and(repeats_default) {
            self.log.error(name.at, errors::duplicate_default_argument(fresh.path));
        } else if function.is_some() && is_template_with_defaults(fresh) {
            self.log.error(name.at, errors::late_template_default_argument(fresh.path));
        }
        if function.is_none() && !has_errors(fresh) {
            let kind = if is_specialization { "template" } else { "declaration" };
            self.log
                .error(name.at, errors::no_matching_declaration(&fresh.path.shown_alone(), kind, fresh.home));
        }
        function
    }

    /// Gives a function its body or a variable its initializer.
    pub(super) fn define(
        &mut self,
        subject: Subject,
        implementation: Implementation,
        is_replay: bool,
        at: TokenIndex,
    ) {
        let (path, linkage) = (subject.path(), implementation.traits.linkage());
        let is_template = implementation.head.is_some();
        if self.env.frame.classes().any(Path::is_pattern)
            || (is_replay && self.scopes.answerer().program.is_specialized(path))
        {
            return;
        }
        let is_on_demand =
            implementation.frame.is_templated || is_template || subject.traits().contains(Traits::DEFAULTED);
        let own = subject.own_implementation().map(Arc::as_ref);
        if own != Some(&implementation) || path.owner().is_namespace() {
            let earlier = self.scopes.answerer().program.implementation(path);
            let own = own.filter(|own| **own != implementation && !path.is_in_instance());
            match earlier.as_deref().or(own) {
                Some(_) if is_replay || self.declarations.definitions.is_none() => return,
                Some(earlier) => {
                    return self.report_redefinition(
                        path,
                        at,
                        Spot { item: earlier.item, token: earlier.at },
                    );
                }
                None => self.scopes.publish(Publication::Implementation(path, Arc::new(implementation))),
            }
        }
        match &mut self.declarations.definitions {
            Some(definitions) if is_template => definitions.push((subject, Linkage::Inline)),
            _ if is_on_demand => {}
            Some(definitions) => {
                definitions.push((subject.clone(), linkage));
                if matches!(&subject, Subject::Variable(variable) if is_immutable(variable.ty)) {
                    self.scopes.answerer().program.add_constant(subject, self.env.item);
                }
            }
            // The members of a local class are checked even if nothing calls them.
            None => _ = self.note_use(subject, at),
        }
    }
}

fn has_errors(function: &Function) -> bool {
    let signature = function.signature();
    function.head.is_none()
        && signature
            .parameters
            .iter()
            .chain([&signature.result])
            .any(|ty| ty.is_dependent() && !ty.is_deduced())
}

pub fn implementation_of(
    function: &Function,
    declaration: &Declaration,
    ending: Ending,
) -> Option<Implementation> {
    let bare = Implementation {
        head: function.head.clone(),
        kernel: function.kernel,
        inlining: function.inlining,
        ..Implementation::new(
            function.declaration.frame.clone(),
            function.spot(),
            function.ty,
            function.traits,
        )
    };
    match ending {
        Ending::Nothing | Ending::Delete => None,
        Ending::Default => Some(bare),
        Ending::Body { item, shift, start } => {
            let shifted = |token: TokenIndex| TokenIndex(token.0.saturating_sub(shift));
            let parameters = Some(shifted(declaration.function.as_ref()?.start));
            Some(Implementation { item, at: shifted(function.at), parameters, body: Some(start), ..bare })
        }
    }
}

fn is_template_with_defaults(function: &Function) -> bool {
    function.head.is_some() && function.defaults.iter().any(Option::is_some)
}
