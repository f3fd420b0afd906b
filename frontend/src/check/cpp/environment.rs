//! Where the checker is in a unit of C++, and how it is reading. Tokens are read again for each instance, default
//! argument and element of a pack, so neither follows from the position alone.

use std::mem;

use super::{OpenClass, Packs};
use crate::diagnostic::{Message, errors};
use crate::scope::cpp::{Frame, ItemKey, Spot, Visibility};
use crate::syntax::TokenIndex;
use crate::tree::ExprId;
use crate::types::Path;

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
    open_defaults: Vec<(Spot, Frame)>,
    /// How many tokens have been read again for the elements of packs.
    expanded_tokens: usize,
}

impl Environment {
    pub fn new(item: ItemKey, frame: Frame) -> Self {
        Self { item, frame, ..Self::default() }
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
}

impl Mode {
    pub fn is_unevaluated(&self) -> bool {
        self.is_unevaluated
    }

    pub fn replace_unevaluated(&mut self, is_unevaluated: bool) -> bool {
        mem::replace(&mut self.is_unevaluated, is_unevaluated)
    }

    /// Gives how many are open then, or `None` if this one leads to itself.
    pub fn open_default(&mut self, start: Spot, frame: Frame) -> Option<u32> {
        let default = (start, frame);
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
