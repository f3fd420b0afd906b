//! The macros of a unit, indexed by symbol, with a log of what the current segment reads and writes.

use std::num::NonZeroU32;
use std::sync::Arc;

use super::builtin;
use super::definition::Macro;
use crate::dialect::Dialect;
use crate::syntax::{Symbol, Token, TokenFlags, TokenKind};

/// What one segment read of the macros before it, and what it left.
#[derive(Debug, Default)]
pub(super) struct MacroLog {
    /// The names that no directive had touched: nearly every identifier of the segment.
    untouched: Vec<Symbol>,
    read: Vec<(Symbol, Option<Arc<Macro>>)>,
    written: Vec<(Symbol, Option<Arc<Macro>>)>,
}

#[derive(Clone, Copy)]
pub(super) struct MacroId(NonZeroU32);

#[derive(Clone, Copy, Default)]
struct Slot {
    definition: Option<MacroId>,
    /// The last segment whose log covers this name.
    logged_in: u32,
    source: Source,
    is_expanding: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Source {
    /// The name may be predefined: nobody has looked yet.
    #[default]
    Unknown,
    Dialect,
    Directive,
}

pub(super) struct MacroTable {
    dialect: Dialect,
    slots: Vec<Slot>,
    definitions: Vec<Arc<Macro>>,
    /// Counts the expanded segments, from 1.
    segment: u32,
    log: MacroLog,
}

impl MacroTable {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, slots: Vec::new(), definitions: Vec::new(), segment: 1, log: MacroLog::default() }
    }

    #[inline]
    pub fn lookup(&mut self, name: Symbol) -> Option<MacroId> {
        match self.slots.get(name.index()) {
            Some(slot) if slot.logged_in == self.segment => slot.definition,
            _ => self.first_lookup(name),
        }
    }

    /// The macro that a token may expand as.
    #[inline(always)]
    pub fn named_by(&mut self, token: Token) -> Option<MacroId> {
        let may_expand =
            token.kind() == TokenKind::Identifier && !token.flags().contains(TokenFlags::PAINTED);
        if may_expand { self.lookup(token.symbol()) } else { None }
    }

    #[inline(never)]
    fn first_lookup(&mut self, name: Symbol) -> Option<MacroId> {
        let mut slot = *self.slot(name);
        if slot.source == Source::Unknown {
            slot.source = Source::Dialect;
            slot.definition = builtin::predefined(name, &self.dialect).map(|found| self.add(Arc::new(found)));
        }
        if slot.source == Source::Dialect {
            self.log.untouched.push(name);
        } else {
            self.log.read.push((name, slot.definition.map(|id| self.get(id).clone())));
        }
        self.slots[name.index()] = Slot { logged_in: self.segment, ..slot };
        slot.definition
    }

    #[inline]
    pub fn get(&self, id: MacroId) -> &Arc<Macro> {
        &self.definitions[id.0.get() as usize - 1]
    }

    /// Whether the name, which has been looked up, still means what the dialect says.
    pub fn is_untouched(&self, name: Symbol) -> bool {
        self.slots[name.index()].source != Source::Directive
    }

    /// The names that directives have defined or undefined.
    pub fn touched(&self) -> impl Iterator<Item = Symbol> {
        let slots = self.slots.iter().enumerate();
        slots.filter(|(_, slot)| slot.source == Source::Directive).map(|(index, _)| Symbol::from_index(index))
    }

    /// Defines or undefines.
    pub fn set(&mut self, name: Symbol, definition: Option<Arc<Macro>>) {
        self.log.written.push((name, definition.clone()));
        self.assign(name, definition);
        self.slots[name.index()].logged_in = self.segment;
    }

    #[inline]
    pub fn is_expanding(&self, name: Symbol) -> bool {
        self.slots[name.index()].is_expanding
    }

    #[inline]
    pub fn set_expanding(&mut self, name: Symbol, is_expanding: bool) {
        self.slots[name.index()].is_expanding = is_expanding;
    }

    /// Ends a segment.
    pub fn take_log(&mut self) -> MacroLog {
        self.segment += 1;
        std::mem::take(&mut self.log)
    }

    pub fn agrees_with(&self, log: &MacroLog) -> bool {
        let touched =
            |name: Symbol| self.slots.get(name.index()).filter(|slot| slot.source == Source::Directive);
        let is_unchanged = |(name, before): &(Symbol, Option<Arc<Macro>>)| {
            touched(*name).is_some_and(|slot| slot.definition.map(|id| self.get(id)) == before.as_ref())
        };
        log.read.iter().all(is_unchanged) && log.untouched.iter().all(|&name| touched(name).is_none())
    }

    pub fn replay(&mut self, log: &MacroLog) {
        for (name, definition) in &log.written {
            self.assign(*name, definition.clone());
        }
    }

    fn assign(&mut self, name: Symbol, definition: Option<Arc<Macro>>) {
        let definition = definition.map(|definition| self.add(definition));
        let slot = self.slot(name);
        (slot.definition, slot.source) = (definition, Source::Directive);
    }

    fn add(&mut self, definition: Arc<Macro>) -> MacroId {
        let id = MacroId(NonZeroU32::MIN.saturating_add(self.definitions.len() as u32));
        self.definitions.push(definition);
        id
    }

    fn slot(&mut self, name: Symbol) -> &mut Slot {
        if name.index() >= self.slots.len() {
            self.slots.resize(name.index() + 1, Slot::default());
        }
        &mut self.slots[name.index()]
    }
}
