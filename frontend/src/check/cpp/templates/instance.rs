//! Instances of classes and functions, and the definitions that they get from their templates (C++17 17.7).

use std::sync::Arc;

use super::deduction::{Deducer, Deduction, Fit};
use super::template::distributed;
use crate::check::Checker;
use crate::check::cpp::overloads::partial_order::is_more_specialized;
use crate::check::cpp::{Call, Replayed, Reread};
use crate::diagnostic::Diagnostic;
use crate::scope::cpp::{
    Class, ClassTraits, Form, Frame, Function, Implementation, LinkageName, Subject, Template, Traits,
};
use crate::scope::{Answer, Question};
use crate::syntax::TokenIndex;
use crate::types::{Arguments, Path, PathSegment, Signature, Type};

/// Why a function template has no instance for a call.
pub(crate) enum DeductionFailure {
    Arguments(String),
    Deduction(usize),
    Conversion(usize),
    Substitution(Arc<Diagnostic>),
    Cycle,
}

impl std::fmt::Display for DeductionFailure {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            DeductionFailure::Arguments(problem) => f.write_str(problem),
            DeductionFailure::Deduction(position) => {
                write!(f, "its template arguments cannot be deduced from argument {}", position + 1)
            }
            DeductionFailure::Conversion(position) => write!(f, "argument {} does not convert", position + 1),
            DeductionFailure::Substitution(failure) => f.write_str(&failure.message.text),
            DeductionFailure::Cycle => f.write_str("its type depends on itself"),
        }
    }
}

impl Deducer<'_, '_> {
    fn specialize(
        &mut self,
        template: &Arc<Function>,
        deduction: &Deduction,
        at: TokenIndex,
    ) -> Result<Arc<Function>, DeductionFailure> {
        match self.unit.ask(Question::Specialize(template.clone(), deduction.arguments().collect()), at) {
            Answer::Entity(instance) => Ok(instance.functions()[0].clone()),
            Answer::Failure(failure) => Err(DeductionFailure::Substitution(failure)),
            _ => Err(DeductionFailure::Cycle),
        }
    }

    /// 17.8.2.3.
    pub fn instance_for_conversion(
        &mut self,
        template: &Arc<Function>,
        to: Type,
        at: TokenIndex,
    ) -> Option<Arc<Function>> {
        let (mut deduction, result) = (deduction_for(template, None).ok()?, template.signature().result);
        let wanted = if result.as_reference().is_some() && to.as_reference().is_some() {
            to.referent()
        } else {
            to.referent().bare()
        };
        deduction
            .unify(result.referent(), wanted, Fit::Loose)
            .then(|| self.specialize(template, &deduction, at).ok())?
    }

    /// The instance that an explicit specialization, an explicit instantiation or a friend declares (17.8.2.6).
    pub fn instance_for_declaration<'f>(
        &mut self,
        templates: impl Iterator<Item = &'f Arc<Function>>,
        declared: &Function,
        explicit: Option<Arguments>,
        at: TokenIndex,
    ) -> Option<Arc<Function>> {
        let mut fit = |template: &Arc<Function>| {
            let mut deduction = deduction_for(template, explicit).ok()?;
            let has_receiver = template.receiver.zip(declared.receiver).is_none_or(|(a, b)| a == b);
            let (pattern, actual) = (template.signature(), declared.signature());
            let fits = deduction.unify_types(&pattern.parameters, &actual.parameters)
                && (pattern.result.is_deduced()
                    || deduction.unify(pattern.result, actual.result, Fit::Exact));
            if !(has_receiver && fits) {
                return None;
            }
            // As in a call, the generic address space of a pointer or a reference becomes part of the argument.
            self.specialize(template, &deduction, at).ok().filter(|instance| instance.ty == declared.ty)
        };
        let instances: Vec<_> = templates.filter_map(&mut fit).collect();
        instances.into_iter().reduce(|best, other| {
            if is_more_specialized(other.path.primary(), best.path.primary()) { other } else { best }
        })
    }
}

impl Checker<'_> {
    pub fn instantiate_class(&mut self, path: Path) -> Option<Arc<Class>> {
        let program = self.scopes.answerer().program;
        if program.is_specialized(path) {
            return program.class(path);
        }
        let template = program.template(path.primary());
        let is_undefined = template
            .as_ref()
            .is_none_or(|template| template.primary.as_ref().is_none_or(|form| form.rest.is_none()));
        let mut class = program.class(path);
        if class.is_none() && is_undefined {
            self.scopes.answerer().note_miss(path.owner());
        }
        // A member template can have specializations outside its class too.
        let may_be_outside = match &class {
            Some(class) => class.is(ClassTraits::OPAQUE_ENUM),
            None => is_undefined || path.arguments().is_some(),
        };
        if may_be_outside && path.owner().is_in_instance() {
            drop(template);
            self.read_out_of_line(path);
            class = program.class(path);
            return class.or_else(|| self.instance_of(&*program.template(path.primary())?, path));
        }
        class.or_else(|| self.instance_of(&*template?, path))
    }

    fn instance_of(&mut self, template: &Template, path: Path) -> Option<Arc<Class>> {
        let (at, arguments) =
            (self.stand_at(template.at), path.arguments().unwrap_or_else(|| Arguments::of(&[])));
        // With its own parameters for arguments, a template shows what deduces them.
        let is_pattern = arguments.is_dependent();
        let (form, bindings) = if is_pattern {
            let is_meant = |form: &&Form| form.pattern.is_some_and(|(pattern, _)| pattern == arguments);
            let form = template.specializations.iter().find(is_meant).or(template.primary.as_ref())?;
            (form, form.head.patterns())
        } else {
            self.form_for(template, arguments, at)?
        };
        let (rest, frame) = (form.rest?, form.head.bind(&form.source.frame, &bindings.list()));
        let class = self.elsewhere(form.source.start, frame, at, |this| {
            this.env.level =
                if is_pattern { form.head.level.saturating_add(1) } else { path.is_pattern().into() };
            this.class_again(path, form.source.start.token, rest, path.arguments().map(|_| bindings))
        });
        if path.is_pattern() {
            self.log.keep_certain();
        }
        class
    }

    /// Reads the definitions outside a class template that have a member's name, for that member's class.
    pub(super) fn read_out_of_line(&mut self, member: Path) {
        let instances: Vec<Path> =
            member.owner().ancestors().filter(|path| path.arguments().is_some()).collect();
        let bindings = instances
            .iter()
            .rev()
            .filter_map(|&path| Some((path, self.unit().class(path, TokenIndex(0))?.bindings?)));
        let (classes, bindings): (Vec<Path>, Vec<Arguments>) = bindings.unzip();
        let Some((outermost, name)) = classes.first().zip(member.name()) else { return };
        for source in self.scopes.answerer().program.out_of_line(outermost.primary(), name) {
            let checkpoint = self.checkpoint();
            self.elsewhere(source.start, source.frame.clone(), TokenIndex(0), |this| {
                this.member_again(source.start.token, &bindings)
            });
            // It may be of another overload or specialization. What is wrong in a class is wrong wherever it is used.
            if !member.is_type() {
                self.roll_back(checkpoint);
            }
        }
    }

    pub fn find_implementation(&mut self, subject: &Subject) -> Option<Arc<Implementation>> {
        let (program, path) = (self.scopes.answerer().program, subject.path());
        let known = program.known_implementation(subject);
        if known.is_some() || program.is_specialized(path) || program.is_specialized(path.primary()) {
            return known;
        }
        self.read_out_of_line(path);
        program.known_implementation(subject)
    }

    pub fn instantiate_function(&mut self, template: &Function, deduced: Arguments) -> Option<Arc<Function>> {
        let (head, source) = (template.head.as_ref()?, &template.declaration);
        let at = self.stand_at(template.spot());
        let arguments = self.completed_arguments(head, &source.frame, deduced.list()[..].into(), at)?;
        let path = template.path.child(PathSegment::Instance(arguments));
        let mut traits = template.traits | Traits::INLINE;
        if template.toggled_deletions.contains(&path) {
            traits.toggle(Traits::DELETED);
        }
        let mut instance = Function {
            path,
            traits,
            toggled_deletions: Vec::new(),
            head: None,
            has_one_type: false,
            linkage_name: LinkageName::default(),
            ..template.clone()
        };
        if !template.has_one_type {
            self.substitute(&mut instance, head.bind(&source.frame, &arguments.list()), at)?;
        }
        Some(Arc::new(instance))
    }

    /// Reads the declaration of an instance in a frame that has its arguments. `None` if that gives it no type.
    fn substitute(&mut self, instance: &mut Function, frame: Frame, at: TokenIndex) -> Option<()> {
        let start = instance.declaration.start;
        let kind = if instance.is(Traits::LAMBDA) { Replayed::Lambda } else { Replayed::Function };
        self.elsewhere(start, frame.clone(), at, |this| {
            let declaration = this.declaration_again(start.token, kind)?;
            let suffix = declaration.function?;
            (instance.ty, instance.signature) = (declaration.ty, declaration.ty.as_function()?);
            instance.noexcept_condition = this.env.condition_of(&suffix, &frame);
            instance.defaults = this.env.defaults_of(&suffix, &frame);
            instance.parameters = Some(Box::new(suffix.into_list()));
            Some(())
        })?;
        let Signature { parameters, result, .. } = instance.signature();
        let is_dependent =
            parameters.iter().any(|ty| ty.is_dependent()) || (result.is_dependent() && !result.is_deduced());
        (!is_dependent).then_some(())
    }

    pub fn instance_for_call(
        &mut self,
        template: &Arc<Function>,
        call: Call,
    ) -> Result<Arc<Function>, DeductionFailure> {
        let Signature { parameters, variadic, .. } = template.signature();
        let is_required = |(ty, default): &(&Type, &Option<_>)| ty.expanded().is_none() && default.is_none();
        if call.arguments.len() < parameters.iter().zip(&template.defaults).filter(is_required).count() {
            return Err(DeductionFailure::Arguments("it needs more arguments".into()));
        }
        let mut deduction = deduction_for(template, call.template_arguments)?;
        self.deducer()
            .deduce_call(&mut deduction, parameters, *variadic, call.arguments)
            .map_err(DeductionFailure::Deduction)?;
        // Substitution can have errors of its own, so it comes after all that can be told without it (CWG 1391).
        let fixed =
            parameters.iter().take_while(|ty| ty.expanded().is_none()).zip(call.arguments).enumerate();
        for (position, (&parameter, &argument)) in fixed.filter(|(_, (ty, _))| !ty.is_dependent()) {
            self.sequence_to(argument, parameter, call.allows_user)
                .ok_or(DeductionFailure::Conversion(position))?;
        }
        self.deducer().specialize(template, &deduction, call.at)
    }
}

fn deduction_for(template: &Function, explicit: Option<Arguments>) -> Result<Deduction, DeductionFailure> {
    let mut deduction = Deduction::new(&template.path.function_name().template_parameters(), 0);
    if let Some((head, explicit)) = template.head.as_ref().zip(explicit) {
        deduction.give(&distributed(head, &explicit.list()).map_err(DeductionFailure::Arguments)?);
    }
    Ok(deduction)
}
