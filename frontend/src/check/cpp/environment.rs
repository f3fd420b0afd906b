//! Where the checker is in a unit of C++, and how it is reading. Tokens are read again for each instance, default
//! argument and element of a pack, so neither follows from the position alone.

use std::mem;

use super::{OpenClass, Packs};
use crate::check::FunctionSuffix;
use crate::diagnostic::{Message, errors};
use crate::scope::cpp::{Frame, ItemKey, Layer, Postponed, Spot, Visibility};
use crate::scope::{Entity, Parameter};
use crate::syntax::{TokenIndex, sym};
use crate::tree::ExprId;
use crate::types::{AddressSpace, Path, Type};

/// Expansions within each other multiply.
const MAX_EXPANDED_TOKENS: usize = 1 << 21;
const MAX_OPEN_DEFAULTS: usize = 256;

/// What changes when tokens from elsewhere are read in the midst of others.
#[derive(Default)]
pub(crate) struct Environment {
    pub(in crate::check) item: ItemKey,
    pub(in crate::check) frame: Frame,
    /// The pointer, inside a member function or a default member initializer.
    pub(in crate::check) this: Option<ExprId>,
    /// The class whose members are being declared.
    pub(in crate::check) class: Option<OpenClass>,
    /// How many heads of templates around here have no arguments.
    pub(in crate::check) level: u8,
    pub(in crate::check) packs: Packs,
    /// Whether a template's parameter has been named since this was cleared.
    pub(in crate::check) names_parameter: bool,
}

/// What stays when tokens from elsewhere are read.
#[derive(Default)]
pub(crate) struct Mode {
    /// Whether an error only means that a template does not fit.
    pub(in crate::check) is_substituting: bool,
    /// Whether this is the operand of `sizeof`, `decltype` or `noexcept`.
    pub(in crate::check) is_unevaluated: bool,
    /// Whether a conversion is only being tried, in which narrowing does not count.
    pub(in crate::check) is_speculative: bool,
    /// The default arguments and member initializers that are being read.
    open_defaults: Vec<Postponed>,
    /// How many tokens have been read again for the elements of packs.
    expanded_tokens: usize,
}

impl Environment {
    pub fn new(item: ItemKey, frame: Frame) -> Self {
        Self { item, packs: Packs::in_frame(&frame), frame, ..Self::default() }
    }

    pub fn spot(&self, token: TokenIndex) -> Spot {
        Spot { item: self.item, token }
    }

    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    pub fn replace_frame(&mut self, frame: Frame) -> Frame {
        mem::replace(&mut self.frame, frame)
    }

    /// Enters the scope that a qualified name is a member of, and gives the frame to go back to.
    pub fn enter(&mut self, scope: Path) -> Frame {
        self.replace_frame(self.frame.entering(scope))
    }

    pub fn level(&self) -> u8 {
        self.level
    }

    pub fn replace_level(&mut self, level: u8) -> u8 {
        mem::replace(&mut self.level, level)
    }

    pub fn replace_this(&mut self, this: Option<ExprId>) -> Option<ExprId> {
        mem::replace(&mut self.this, this)
    }

    pub fn open_class(&self) -> Option<Path> {
        self.class.as_ref().map(|class| class.path)
    }

    /// That of the member that is declared next.
    pub fn visibility(&self) -> Visibility {
        self.class.as_ref().map_or(Visibility::Public, |class| class.visibility)
    }

    pub fn set_visibility(&mut self, visibility: Visibility) {
        if let Some(class) = &mut self.class {
            class.visibility = visibility;
        }
    }

    pub fn packs(&mut self) -> &mut Packs {
        &mut self.packs
    }

    /// Whether a template's parameter has been named since the last call.
    pub fn take_names_parameter(&mut self) -> bool {
        mem::take(&mut self.names_parameter)
    }

    /// The item from which names are looked up. An instance also sees what its unit declares later, where the
    /// lookup depends on its arguments.
    pub fn late_viewpoint(&self) -> Option<ItemKey> {
        (!self.frame.is_templated).then_some(self.item)
    }

    pub fn open_members(&mut self) -> &mut OpenClass {
        self.class.as_mut().expect("a class is open")
    }

    /// A default argument sees the parameters so far, though it can use only their types (11.3.6/9).
    pub(super) fn defaults_of(&self, suffix: &FunctionSuffix, frame: &Frame) -> Box<[Option<Postponed>]> {
        let postponed = |(index, start): (usize, &Option<TokenIndex>)| {
            let start = self.spot((*start)?);
            let named = |parameter: &Parameter| {
                let is_reference = parameter.ty.as_reference().is_some();
                let ty =
                    if is_reference { parameter.ty } else { parameter.ty.or_in_space(AddressSpace::Private) };
                Some((parameter.name?, Entity::uncaptured(ty)))
            };
            let parameters = suffix.parameters[..=index].iter().filter_map(named).collect();
            Some(Postponed { frame: frame.with(Layer::Locals(parameters)), start })
        };
        suffix.defaults.iter().enumerate().map(postponed).collect()
    }

    pub(super) fn condition_of(&self, suffix: &FunctionSuffix, frame: &Frame) -> Option<Postponed> {
        suffix.has_condition.then(|| Postponed { frame: frame.clone(), start: self.spot(suffix.start) })
    }

    /// The type of `this` around a lambda that does not capture it.
    pub(super) fn uncaptured_this(&self) -> Option<Type> {
        let layers = self.frame.layers().take_while(|layer| !matches!(layer, Layer::Class(_)));
        let mut names =
            layers.flat_map(|layer| if let Layer::Locals(names) = layer { &names[..] } else { &[] });
        names.find_map(|named| match *named {
            (sym::THIS, Entity::Uncaptured { declared, .. }) => Some(declared),
            _ => None,
        })
    }
}

impl Mode {
    pub fn is_unevaluated(&self) -> bool {
        self.is_unevaluated
    }

    pub fn replace_unevaluated(&mut self, is_unevaluated: bool) -> bool {
        mem::replace(&mut self.is_unevaluated, is_unevaluated)
    }

    /// Gives how many are open then, or `None` if this one leads to itself.
    pub fn open_default(&mut self, default: Postponed) -> Option<u32> {
        if self.open_defaults.len() == MAX_OPEN_DEFAULTS || self.open_defaults.contains(&default) {
            return None;
        }
        self.open_defaults.push(default);
        Some(self.open_defaults.len() as u32)
    }

    pub fn close_default(&mut self) {
        self.open_defaults.pop();
    }

    pub fn count_expansion(&mut self, tokens: usize) -> Result<(), Message> {
        self.expanded_tokens += tokens;
        if self.expanded_tokens > MAX_EXPANDED_TOKENS {
            return Err(errors::expansion_too_large(MAX_EXPANDED_TOKENS));
        }
        Ok(())
    }
}
