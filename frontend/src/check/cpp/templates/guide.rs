//! Class template argument deduction (C++17 16.3.1.8).

use std::cmp::Ordering;
use std::sync::Arc;

use super::deduction::Deduction;
use crate::check::cpp::initialization::initializer_list::takes_list;
use crate::check::cpp::{Call, Candidate, Ending, Init, OrderedTemplate, Templated};
use crate::check::{Checker, Declaration};
use crate::diagnostic::errors;
use crate::scope::cpp::{Template, Traits};
use crate::scope::{Answer, Entity, Question};
use crate::syntax::{TokenIndex, sym};
use crate::tree::ExprId;
use crate::types::{Arguments, Path, PathSegment, TemplateArgument, Type};

impl Checker<'_> {
    /// `Name(parameters) -> Name<arguments>;`
    pub fn declare_guide(&mut self, path: Path, declaration: &Declaration, templated: Option<&Templated>) {
        let at = declaration.at;
        let guide = Arc::new(self.function_in(path.namespace(), declaration, templated, Ending::Nothing));
        let Some(template) = self.unit().template(path, at).filter(|_| !guide.signature().result.is_void())
        else {
            return self.log.reject(at, errors::malformed_deduction_guide());
        };
        self.scopes.answerer().program.amend_template(Template::clone(&template), |template| {
            if !template.guides.contains(&guide) {
                template.guides.push(guide);
            }
        });
    }

    pub(super) fn deduce_class(&mut self, path: Path, init: &Init, at: TokenIndex) -> Type {
        let arguments = match *init {
            Init::List(only) | Init::Copy(only) => self.tree.list_values(only).unwrap_or(vec![only]),
            _ => init.operands().to_vec(),
        };
        if let [only] = arguments[..]
            && let Some(same) = self.tree[only].ty.as_class().filter(|class| class.primary() == path)
        {
            return same.ty();
        }
        let Some(template) = self.unit().template(path, at) else { return Type::ERROR };
        let is_direct = !matches!(init, Init::Copy(_));
        // What takes the whole list comes first, as it does in the initialization.
        let list = match *init {
            Init::List(only) | Init::Copy(only) if self.tree.is_list(only) && !arguments.is_empty() => {
                Some(only)
            }
            _ => None,
        };
        let by_list = list
            .filter(|_| self.may_deduce_from_list(&template, at))
            .and_then(|list| self.best_deduction(&template, &[list], is_direct, at));
        by_list.or_else(|| self.best_deduction(&template, &arguments, is_direct, at)).unwrap_or_else(|| {
            let types: Vec<String> =
                arguments.iter().map(|&argument| self.tree.describe_argument(argument)).collect();
            self.log.invalid_type(at, errors::class_arguments_not_deduced(path, &types.join(", ")))
        })
    }

    fn may_deduce_from_list(&mut self, template: &Template, at: TokenIndex) -> bool {
        let class =
            self.unit().class(template.path.child(PathSegment::Instance(template.head.patterns())), at);
        let constructors = class.iter().flat_map(|class| class.functions(sym::CONSTRUCTOR));
        constructors.chain(&template.guides).any(|function| takes_list(function))
    }

    fn best_deduction(
        &mut self,
        template: &Template,
        arguments: &[ExprId],
        is_direct: bool,
        at: TokenIndex,
    ) -> Option<Type> {
        let guides: Vec<_> = template
            .guides
            .iter()
            .filter(|guide| is_direct || !guide.is(Traits::EXPLICIT))
            .cloned()
            .collect();
        let candidates = self.candidates(&guides, Call::new(None, arguments, at));
        let found = self.deduce_from_constructors(template, arguments, at);
        // A guide wins unless a constructor takes the arguments better.
        if let Ok(best) = self.best_of(&candidates)
            && let Some(guide) = &best.function
            && found.iter().all(|(.., rival)| rival.compare_conversions(best) != Some(Ordering::Less))
        {
            return Some(guide.signature().result);
        }
        let is_best = |(ty, own, _): &&(Type, OrderedTemplate, Candidate)| {
            found.iter().all(|(other, rival, _)| other == ty || own.is_more_specialized_than(rival))
        };
        found.iter().find(is_best).map(|&(ty, ..)| ty)
    }

    /// The class that each constructor deduces, if it can then be called.
    fn deduce_from_constructors(
        &mut self,
        template: &Template,
        arguments: &[ExprId],
        at: TokenIndex,
    ) -> Vec<(Type, OrderedTemplate, Candidate)> {
        let (shape, pattern) =
            (template.head.shape(), template.path.child(PathSegment::Instance(template.head.patterns())));
        let class = self.unit().class(pattern, at);
        let constructors = class.as_ref().map_or(&[][..], |class| class.functions(sym::CONSTRUCTOR));
        let contender = |own: &[TemplateArgument], parameters: &[Type]| OrderedTemplate {
            deduction: Deduction::new(&[&*shape.list(), own].concat(), shape.len()),
            parameters: parameters.to_vec(),
        };
        let mut contenders: Vec<_> = constructors
            .iter()
            .filter(|constructor| {
                constructor.required()
                    <= arguments.len()
                        + usize::from(
                            constructor.signature().parameters.iter().any(|ty| ty.expanded().is_some()),
                        )
            })
            .map(|constructor| {
                contender(
                    &constructor.path.function_name().template_parameters(),
                    &constructor.signature().parameters,
                )
            })
            .collect();
        contenders.extend(constructors.is_empty().then(|| contender(&[], &[])));
        let mut found = Vec::new();
        for contender in contenders {
            let mut deduction = contender.deduction.clone();
            if self.deducer().deduce_call(&mut deduction, &contender.parameters, false, arguments).is_err() {
                continue;
            }
            // The class holds values, wherever the objects were that they came from.
            let deduced: Arguments = deduction.arguments().take(shape.len()).collect();
            let written = deduced.flattened().map(TemplateArgument::without_incidental_space).collect();
            let Answer::Entity(Entity::Type(ty)) =
                self.unit().ask(Question::Apply(template.path, written), at)
            else {
                continue;
            };
            let constructors = self.lookup().constructors(ty, arguments, at);
            let viable = self.candidates(&constructors, Call::new(None, arguments, at)).into_iter();
            let best = viable.reduce(|best, other| {
                if other.compare_conversions(&best) == Some(Ordering::Less) { other } else { best }
            });
            found.extend(best.map(|best| (ty, contender, best)));
        }
        found
    }
}
