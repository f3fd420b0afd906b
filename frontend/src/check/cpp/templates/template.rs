//! Templates of classes, aliases and variables: their declarations, and what they give for some arguments.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::deduction::{ArgumentList, Deduction, HOLE};
use crate::check::Checker;
use crate::check::cpp::{Name, Qualifier, Replayed, Reread, Templated};
use crate::diagnostic::{Message, Note, errors};
use crate::scope::Entity;
use crate::scope::cpp::{
    Form, Frame, Function, Head, OutOfLine, Postponed, Product, Publication, Sort, Spot, Subject, Template,
    TemplateParameter, Traits,
};
use crate::syntax::{Symbol, TokenIndex};
use crate::types::{Arguments, Path, PathSegment, Pattern, RecordKind, RecordName, TemplateArgument, Type};

/// Puts arguments as they are written with their parameters: a pack takes all that are left.
pub(super) fn distributed(head: &Head, written: &[TemplateArgument]) -> Result<ArgumentList, String> {
    let mut rest = written;
    let mut take = |parameter: &TemplateParameter| match (parameter.is_pack, rest) {
        (_, []) => HOLE,
        (true, _) => {
            let count = parameter.length.map_or(rest.len(), |length| length.min(rest.len()));
            TemplateArgument::Pack(Arguments::of(rest.split_off(..count).unwrap_or_default()))
        }
        (false, _) => *rest.split_off_first().expect("one is left"),
    };
    let arguments = head.parameters.iter().map(&mut take).collect();
    if rest.is_empty() {
        Ok(arguments)
    } else {
        Err(format!("it takes at most {} template arguments", head.parameters.len()))
    }
}

/// The class that some arguments name, if they need no default and no conversion. That takes no checker.
pub(in crate::check::cpp) fn plain_instance(template: &Template, written: Arguments) -> Option<Path> {
    if template.product != Product::Class {
        return None;
    }
    let arguments = distributed(&template.head, &written.list()).ok()?;
    let mut pairs = template.head.parameters.iter().zip(&arguments);
    let are_plain = pairs.all(|(parameter, &argument)| parameter.takes_as_it_is(argument));
    are_plain.then(|| template.path.child(PathSegment::Instance(Arguments::of(&arguments))))
}

impl Checker<'_> {
    /// Declares a template, or a specialization if the name has arguments. `source` is where its [`Form`] begins,
    /// and `rest` is there if this defines it. A class has its `kind`.
    pub fn declare_template(
        &mut self,
        product: Product,
        kind: RecordKind,
        name: &Name,
        templated: &Templated,
        source: TokenIndex,
        rest: Option<TokenIndex>,
    ) {
        let (id, at) = (name.id, name.at);
        let Some(scope) = self.scopes.declaring(&self.env).filter(|scope| !scope.is_local()) else {
            return self.log.reject(at, errors::template_in_function());
        };
        let owner = name.qualifier.and_then(Qualifier::path);
        let frame = owner.map_or(templated.frame.clone(), |owner| templated.frame.entering(owner));
        let earlier = match name.arguments.is_some() || owner.is_some() {
            true => name.entity().cloned(),
            false => self.lookup().member_of(Some(scope), id, at),
        };
        let path = match earlier {
            Some(Entity::Template(path, same)) if same == product => path,
            _ if name.arguments.is_some() || owner.is_some() => {
                return self.log.reject(at, errors::template_kind_mismatch(id));
            }
            _ => {
                let path = scope.child(if product == Product::Class {
                    PathSegment::Type(kind, RecordName::Tag(id))
                } else {
                    PathSegment::Named(id)
                });
                if !self.add_member(Some(scope), id, Entity::Template(path, product), at) {
                    return;
                }
                path
            }
        };
        let head = templated.head.clone();
        self.noting(|notes| notes.template(path, product, &head, name));
        let pattern = name
            .arguments
            .map(|written| (self.specialized_arguments(path, written, at), TokenIndex(at.0 + 1)));
        let form = Form {
            head: head.clone(),
            pattern,
            source: Postponed { frame: frame.clone(), start: self.env.spot(source) },
            rest,
            is_for_one_instance: owner.is_some() && path.is_in_instance() && !templated.is_replay,
        };
        let fresh = Template {
            path,
            product,
            head,
            frame,
            at: self.env.spot(at),
            primary: None,
            specializations: Vec::new(),
            explicit: Default::default(),
            guides: Vec::new(),
        };
        if product == Product::Class && rest.is_some() {
            self.check_later(
                path.child(PathSegment::Instance(
                    pattern.map_or_else(|| form.head.patterns(), |(pattern, _)| pattern),
                )),
                at,
            );
        }
        let mut problem = None;
        self.scopes
            .answerer()
            .program
            .amend_template(fresh, |template| problem = add_form(id, template, form).err());
        if let Some(problem) = problem {
            self.log.error(at, problem);
        }
    }

    /// The arguments of a specialization, with the defaults of its template.
    fn specialized_arguments(&mut self, path: Path, written: Arguments, at: TokenIndex) -> Arguments {
        self.unit()
            .template(path, at)
            .and_then(|template| self.checked_arguments(&template, written, at))
            .unwrap_or(written)
    }

    /// A class inside an instance, which is made only if it is needed.
    pub fn postpone_class(&mut self, path: Path, source: TokenIndex, rest: TokenIndex, at: TokenIndex) {
        let (head, frame) = (Arc::<Head>::default(), self.env.frame.clone());
        let form = Form {
            head: head.clone(),
            pattern: None,
            source: Postponed { frame: frame.clone(), start: self.env.spot(source) },
            rest: Some(rest),
            is_for_one_instance: false,
        };
        let (specializations, guides) = (Vec::new(), Vec::new());
        let template = Template {
            path,
            product: Product::Class,
            head,
            frame,
            at: self.env.spot(at),
            primary: Some(form),
            specializations,
            explicit: Default::default(),
            guides,
        };
        self.scopes.answerer().program.amend_template(template, |_| {});
    }

    /// The definition of a member of a class template, outside the class.
    pub fn postpone_member(
        &mut self,
        mut class: Type,
        name: Symbol,
        templated: Option<&Templated>,
        at: TokenIndex,
    ) {
        while let Some(Pattern::Member(outer, _)) = class.as_pattern() {
            class = outer;
        }
        match (class.as_pattern(), templated) {
            (Some(Pattern::Instance(template, _)), Some(templated)) => {
                let source =
                    Postponed { frame: templated.outermost.clone(), start: self.env.spot(templated.start) };
                self.scopes.publish(Publication::OutOfLine(OutOfLine { template, name, source }));
            }
            _ if class.is_error() => {}
            _ => self.log.reject(at, errors::not_a_member_template(class, name)),
        }
    }

    pub fn apply_template(&mut self, path: Path, written: Arguments) -> Option<Entity> {
        // A member template of variables can have its definition and its specializations outside its class.
        if path.is_in_instance() && !path.is_type() {
            self.read_out_of_line(path);
        }
        let template = self.unit().template(path, TokenIndex(0))?;
        let at = self.stand_at(template.at);
        let unknown = || Type::unknown(&format!("{path}<{written}>"));
        let arguments = self.checked_arguments(&template, written, at);
        let instance = |arguments| path.child(PathSegment::Instance(arguments));
        Some(match (template.product, arguments) {
            _ if self.log.has_errors() => return None,
            (Product::Class, Some(arguments)) if !arguments.is_dependent() => {
                Entity::Type(instance(arguments).ty())
            }
            (Product::Class, _) => {
                Entity::Type(Type::pattern(Pattern::Instance(path, arguments.unwrap_or(written))))
            }
            (Product::Alias, None) => Entity::Type(unknown()),
            (Product::Alias, Some(arguments)) => {
                let Form { head, source, .. } = template.primary.as_ref()?;
                let frame = head.bind(&source.frame, &arguments.list());
                Entity::Type(self.aliased_type(Postponed { frame, start: source.start }, at))
            }
            (Product::Variable, Some(arguments)) if !arguments.is_dependent() => {
                let (form, bindings) = self.form_for(&template, arguments, at)?;
                let frame = form.head.bind(&form.source.frame, &bindings.list());
                Entity::Variable(Arc::new(self.elsewhere(form.source.start, frame.clone(), at, |this| {
                    let declaration = this.declaration_again(form.source.start.token, Replayed::Variable)?;
                    Some(this.variable_at(instance(arguments), &declaration, frame, form.rest.is_some()))
                })?))
            }
            (Product::Variable, _) => Entity::Dependent(Sort::Value, unknown()),
        })
    }

    /// Makes a declaration the place of the questions that this checker asks on its behalf.
    pub fn stand_at(&mut self, declaration: Spot) -> TokenIndex {
        (self.item, self.env.item) = (self.scopes.answerer().item(declaration), declaration.item);
        declaration.token
    }

    /// One for each parameter. `None` if they are wrong, or if an expansion hides which is which.
    fn checked_arguments(
        &mut self,
        template: &Template,
        written: Arguments,
        at: TokenIndex,
    ) -> Option<Arguments> {
        let fixed = template.head.parameters.iter().take_while(|parameter| !parameter.is_pack).count();
        if written.is_dependent() && written.iter().take(fixed).any(|argument| argument.expanded().is_some())
        {
            return None;
        }
        let given = distributed(&template.head, &written.list())
            .map_err(|problem| {
                self.log.reject(at, errors::too_many_template_arguments(template.path, &problem))
            })
            .ok()?;
        self.completed_arguments(&template.head, &template.frame, given, at)
    }

    /// Fills the holes with default arguments, and converts each argument for its parameter.
    pub(super) fn completed_arguments(
        &mut self,
        head: &Head,
        frame: &Frame,
        mut arguments: ArgumentList,
        at: TokenIndex,
    ) -> Option<Arguments> {
        for (index, parameter) in head.parameters.iter().enumerate() {
            let name = || parameter.name.map_or(format!("number {}", index + 1), |name| format!("`{name}`"));
            let argument = match (arguments[index], &parameter.default) {
                (HOLE, _) if parameter.is_pack => TemplateArgument::Pack(Arguments::of(&[])),
                (HOLE, Some(default)) => {
                    let frame = default.head.as_deref().unwrap_or(head).bind(frame, &arguments[..index]);
                    let source = Postponed { frame, start: default.start };
                    self.default_template_argument(source, parameter.ty.as_reference().is_some(), at)?
                }
                (HOLE, None) => {
                    self.log.error(at, errors::missing_template_argument(&name()));
                    return None;
                }
                (given, _) => given,
            };
            arguments[index] = argument;
            if parameter.takes_as_it_is(argument) {
                continue;
            }
            let type_of = |this: &mut Self, element| {
                if !parameter.ty.is_dependent() || parameter.ty.is_deduced() {
                    return parameter.ty;
                }
                let source =
                    Postponed { frame: head.bind(frame, &arguments[..index]), start: parameter.start };
                this.template_parameter_type(source, element, at)
            };
            let types: SmallVec<[Type; 1]> = match (parameter.length, argument) {
                (Some(length), TemplateArgument::Pack(pack)) if !argument.is_dependent() => {
                    if pack.len() != length {
                        self.log.error(at, errors::pack_length_mismatch(pack.len(), length));
                        return None;
                    }
                    (0..length).map(|element| type_of(self, Some(element))).collect()
                }
                _ => smallvec![type_of(self, None)],
            };
            let mut fit = |(argument, &ty): (TemplateArgument, &Type)| match (parameter.sort, argument) {
                (Sort::Value, TemplateArgument::Value(from, bits)) => {
                    self.converted_argument(from, bits, ty, at)
                }
                (Sort::Type, TemplateArgument::Type(ty)) => {
                    self.types().may_derive(ty, at).then_some(argument)
                }
                (Sort::Template, TemplateArgument::Template(_)) => Some(argument),
                (Sort::Value, TemplateArgument::Address(from, variable)) => {
                    self.converted_address(from, variable, ty, at)
                }

                (Sort::Template, TemplateArgument::Type(ty))
                    if let Some(class) = ty.as_class().filter(|class| class.arguments().is_some()) =>
                {
                    Some(TemplateArgument::Template(class.primary()))
                }
                _ if argument.is_dependent() => Some(argument),
                (sort, _) => {
                    let wanted = ["a type", "a value", "a template"][sort as usize];
                    self.log.error(at, errors::template_argument_kind(&name(), wanted, argument));
                    None
                }
            };
            arguments[index] = match argument {
                TemplateArgument::Pack(pack) => TemplateArgument::Pack(
                    pack.iter().zip(types.iter().cycle()).map(fit).collect::<Option<_>>()?,
                ),
                single => fit((single, &types[0]))?,
            };
        }
        Some(Arguments::of(&arguments))
    }

    /// The most specialized form that fits some arguments, with the arguments of its own head (17.5.5.1).
    pub(super) fn form_for<'t>(
        &mut self,
        template: &'t Template,
        arguments: Arguments,
        at: TokenIndex,
    ) -> Option<(&'t Form, Arguments)> {
        if template.specializations.is_empty() && !template.explicit.contains_key(&arguments) {
            return Some((template.primary.as_ref()?, arguments));
        }
        let fitting: SmallVec<[_; 2]> = template
            .specializations
            .iter()
            .chain(template.explicit.get(&arguments))
            .filter_map(|form| Some((form, self.bindings_for(template, form, arguments, at)?)))
            .collect();
        let covers = |general: &Form, special: &Form| {
            let patterns = general.pattern.zip(special.pattern);
            patterns.is_some_and(|((general_pattern, _), (special, _))| {
                Deduction::new(&general.head.shape().list(), 0).unify_lists(general_pattern, special)
            })
        };
        let is_best = |(form, _): &&(&Form, Arguments)| {
            let is_full = form.head.parameters.is_empty();
            is_full
                || fitting.iter().all(|(other, _)| {
                    std::ptr::eq(*form, *other) || (covers(other, form) && !covers(form, other))
                })
        };
        match fitting.iter().find(is_best) {
            Some(&best) => Some(best),
            None if fitting.is_empty() => Some((template.primary.as_ref()?, arguments)),
            None => {
                let notes = fitting
                    .iter()
                    .map(|(form, _)| Note::Elsewhere(form.source.start, "this one fits".into()))
                    .collect();
                self.log.error(at, errors::ambiguous_specialization(template.path, arguments)).notes = notes;
                None
            }
        }
    }

    fn bindings_for(
        &mut self,
        template: &Template,
        form: &Form,
        arguments: Arguments,
        at: TokenIndex,
    ) -> Option<Arguments> {
        let (pattern, list) = form.pattern?;
        let mut deduction = Deduction::new(&form.head.shape().list(), 0);
        deduction.unify_lists(pattern, arguments).then_some(())?;
        let (checkpoint, was_substituting) =
            (self.checkpoint(), std::mem::replace(&mut self.mode.is_substituting, true));
        let bindings = self
            .completed_arguments(&form.head, &form.source.frame, deduction.arguments().collect(), at)
            .filter(|bindings| {
                let frame = form.head.bind(&form.source.frame, &bindings.list());
                let list = Postponed { frame, start: form.source.start.with(list) };
                let written = self.template_arguments_again(list, &template.head, at);
                written.and_then(|written| self.checked_arguments(template, written, at)) == Some(arguments)
            });
        self.mode.is_substituting = was_substituting;
        let fails = self.log.has_errors_since(checkpoint.diagnostics);
        self.roll_back(checkpoint);
        bindings.filter(|_| !fails)
    }

    /// `template struct A<int>;` exports each member that has a definition.
    pub fn instantiate_members(&mut self, path: Path, at: TokenIndex) {
        let Some(class) =
            self.require_layout(path.ty(), at, "this instance").and_then(|_| self.unit().class(path, at))
        else {
            return;
        };
        let mut members: Vec<_> = class.members.iter().collect();
        members.sort_by_key(|(name, _)| name.text());
        for (_, member) in members {
            let is_plain = |function: &&Arc<Function>| {
                function.head.is_none() && function.path.owner() == path && !function.is(Traits::DEFAULTED)
            };
            let functions = member.entity.functions().iter().filter(is_plain).cloned().map(Subject::Function);
            let variable = if let Entity::Variable(variable) = &member.entity {
                Some(Subject::Variable(variable.clone()))
            } else {
                None
            };
            functions.chain(variable).for_each(|subject| self.declarations.instantiate_explicitly(subject));
        }
    }
}

/// Adding the same form again changes nothing, since a class may be instantiated more than once.
fn add_form(id: Symbol, template: &mut Template, form: Form) -> Result<(), Message> {
    let has_parameters = !form.head.parameters.is_empty();
    let is_explicit = |pattern: Arguments| !has_parameters && !pattern.is_dependent();
    let earlier = match form.pattern {
        None if form.head.shape() != template.head.shape() => {
            return Err(errors::template_parameters_mismatch(id));
        }
        None => {
            template.head = Arc::new(template.head.merged(&form.head));
            template.primary.as_mut()
        }
        Some((pattern, _)) if is_explicit(pattern) => template.explicit.get_mut(&pattern),
        Some((pattern, _)) => {
            let is_same = |other: &&mut Form| other.pattern.is_some_and(|(other, _)| other == pattern);
            // Patterns can differ in what an alias has dropped, and then only their places tell them apart.
            let has_one_spelling = form.head.parameters.is_empty() || form.rest.is_none();
            template.specializations.iter_mut().filter(is_same).find(|other| {
                has_one_spelling || other.rest.is_none() || other.source.start == form.source.start
            })
        }
    };
    match earlier {
        Some(earlier)
            if earlier.source.start == form.source.start
                || (form.rest.is_none() && template.product == Product::Class) => {}
        Some(earlier) if earlier.is_for_one_instance != form.is_for_one_instance => {
            if form.is_for_one_instance {
                *earlier = form;
            }
        }
        Some(earlier) if earlier.rest.is_some() => return Err(errors::redefinition(id)),
        Some(earlier) => *earlier = form,
        None if let Some((pattern, _)) = form.pattern.filter(|&(pattern, _)| is_explicit(pattern)) => {
            template.explicit.insert(pattern, form);
        }
        None if form.pattern.is_some() => template.specializations.push(form),
        None => template.primary = Some(form),
    }
    Ok(())
}
