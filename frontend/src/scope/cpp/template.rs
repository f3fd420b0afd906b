//! Templates. One keeps no tree, only the place of its tokens: an instance is made by reading them again
//! with the parameters bound to arguments.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Frame, Function, Layer, Postponed, Spot};
use crate::scope::Entity;
use crate::syntax::{Symbol, TokenIndex};
use crate::types::{Arguments, Path, Pattern, TemplateArgument, Type};

/// The most instantiations that may be open within each other.
pub const MAX_INSTANTIATION_DEPTH: u32 = 1024;
/// The most that one definition may set off, and the most functions and variables that a unit may have made.
pub const MAX_INSTANCES: u32 = 100_000;

/// `template <…>`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Head {
    pub parameters: Vec<TemplateParameter>,
    /// That of its parameters' patterns.
    pub level: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Type,
    Value,
    Template,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TemplateParameter {
    pub name: Option<Symbol>,
    pub sort: Sort,
    pub is_pack: bool,
    /// For a pack of values that expands an enclosing template's pack of types, how many those are.
    pub length: Option<usize>,
    /// That of a value, and otherwise `void`. If it is dependent, it is read again from `start`.
    pub ty: Type,
    pub start: Spot,
    pub default: Option<DefaultArgument>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DefaultArgument {
    pub start: Spot,
    /// The head that has it, if that is of another declaration, which may have other names for the parameters.
    pub head: Option<Arc<Head>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Product {
    Class,
    Alias,
    Variable,
}

/// A template of classes, aliases or variables. A class inside an instance is one too, with no parameters,
/// since it is only made if it is needed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Template {
    pub path: Path,
    pub product: Product,
    pub head: Arc<Head>,
    pub frame: Frame,
    pub at: Spot,
    pub primary: Option<Form>,
    /// The partial ones.
    pub specializations: Vec<Form>,
    /// The explicit ones, by their arguments.
    pub explicit: FxHashMap<Arguments, Form>,
    pub guides: Vec<Arc<Function>>,
}

/// A template's definition, or one of its specializations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Form {
    pub head: Arc<Head>,
    /// The arguments that a specialization is for, and the `<` before them.
    pub pattern: Option<(Arguments, TokenIndex)>,
    /// The `class` or `struct`, the aliased type, or the variable's first specifier.
    pub source: Postponed,
    /// What follows a class's name, if it is defined.
    pub rest: Option<TokenIndex>,
    /// Whether it replaces, for one instance of a class, the member template that the class gives it.
    pub is_for_one_instance: bool,
}

impl TemplateParameter {
    /// Whether an argument is plainly of the parameter's sort and type, so that there is nothing to convert or refuse.
    pub fn takes_as_it_is(&self, argument: TemplateArgument) -> bool {
        match argument {
            TemplateArgument::Type(ty) => {
                let core = ty.referent().pointee().unwrap_or(ty.referent());
                self.sort == Sort::Type
                    && (core.as_record().is_some() || core.shape().is_some() || core.is_void())
            }
            TemplateArgument::Value(ty, _) => self.sort == Sort::Value && ty == self.ty && ty.is_integer(),
            TemplateArgument::Pack(pack) => {
                self.length.is_none()
                    && !self.ty.is_dependent()
                    && pack.list().iter().all(|&element| self.takes_as_it_is(element))
            }
            TemplateArgument::Address(..) | TemplateArgument::Template(_) => false,
        }
    }
}

impl Head {
    /// What a parameter stands for while it has no argument.
    pub fn pattern(&self, index: usize) -> TemplateArgument {
        let parameter = Type::pattern(Pattern::Parameter { level: self.level, index: index as u16 });
        match self.parameters[index].is_pack {
            true => {
                TemplateArgument::Pack([TemplateArgument::Type(parameter).expansion()].into_iter().collect())
            }
            false => TemplateArgument::Type(parameter),
        }
    }

    pub fn patterns(&self) -> Arguments {
        (0..self.parameters.len()).map(|index| self.pattern(index)).collect()
    }

    /// `frame`, with the first parameters bound to these arguments.
    pub fn bind(&self, frame: &Frame, arguments: &[TemplateArgument]) -> Frame {
        let pairs = self.parameters.iter().zip(arguments);
        // A vector of just the right size becomes a slice without being moved.
        let mut names =
            Vec::with_capacity(pairs.clone().filter(|(parameter, _)| parameter.name.is_some()).count());
        for (parameter, &argument) in pairs {
            if let Some(name) = parameter.name {
                names.push((name, Entity::of_argument(parameter.sort, argument)));
            }
        }
        frame.with(Layer::Parameters(names.into()))
    }

    pub fn takes_references(&self) -> bool {
        self.parameters.iter().any(|parameter| parameter.ty.as_reference().is_some())
    }

    /// What tells it from the head of another template with the same name and type.
    pub fn shape(&self) -> Arguments {
        let shape = |parameter: &TemplateParameter| {
            let is_template = parameter.sort == Sort::Template;
            let ty = if is_template { Type::pattern(Pattern::Unknown(0)) } else { parameter.ty };
            TemplateArgument::Type(if parameter.is_pack { Type::pattern(Pattern::Expansion(ty)) } else { ty })
        };
        self.parameters.iter().map(shape).collect()
    }

    /// With the default arguments of another declaration too.
    pub fn merged(&self, other: &Arc<Head>) -> Head {
        let mut merged = self.clone();
        for (parameter, new) in merged.parameters.iter_mut().zip(&other.parameters) {
            if let (None, Some(default)) = (&parameter.default, &new.default) {
                let head = Some(default.head.as_ref().unwrap_or(other).clone());
                parameter.default = Some(DefaultArgument { start: default.start, head });
            }
        }
        merged
    }
}
