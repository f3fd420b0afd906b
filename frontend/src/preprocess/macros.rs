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

/// A slot for each symbol, in pages that are made when first written. So a unit does not pay for the symbols of others.
#[derive(Default)]
struct Slots(Vec<Option<Box<[Slot; PAGE]>>>);

const PAGE: usize = 256;

impl Slots {
    #[inline]
    fn get(&self, name: Symbol) -> Slot {
        match self.0.get(name.index() / PAGE) {
            Some(Some(page)) => page[name.index() % PAGE],
            _ => Slot::default(),
        }
    }

    #[inline]
    fn get_mut(&mut self, name: Symbol) -> &mut Slot {
        let page = name.index() / PAGE;
        if page >= self.0.len() {
            self.0.resize_with(page + 1, || None);
        }
        &mut self.0[page].get_or_insert_with(|| Box::new([Slot::default(); PAGE]))[name.index() % PAGE]
    }
}

pub(super) struct MacroTable {
    dialect: Dialect,
    slots: Slots,
    definitions: Vec<Arc<Macro>>,
    /// Counts the expanded segments, from 1.
    segment: u32,
    log: MacroLog,
}

impl MacroTable {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            slots: Slots::default(),
            definitions: Vec::new(),
            segment: 1,
            log: MacroLog::default(),
        }
    }

    #[inline]
    pub fn lookup(&mut self, name: Symbol) -> Option<MacroId> {
        let slot = self.slots.get(name);
        if slot.logged_in == self.segment { slot.definition } else { self.first_lookup(name) }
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
        let mut slot = self.slots.get(name);
        if slot.source == Source::Unknown {
            slot.source = Source::Dialect;
            slot.definition = builtin::predefined(name, &self.dialect).map(|found| self.add(Arc::new(found)));
        }
        if slot.source == Source::Dialect {
            self.log.untouched.push(name);
        } else {
            self.log.read.push((name, slot.definition.map(|id| self.get(id).clone())));
        }
        *self.slots.get_mut(name) = Slot { logged_in: self.segment, ..slot };
        slot.definition
    }

    #[inline]
    pub fn get(&self, id: MacroId) -> &Arc<Macro> {
        &self.definitions[id.0.get() as usize - 1]
    }

    /// Whether the name still means what the dialect says.
    pub fn is_untouched(&self, name: Symbol) -> bool {
        self.slots.get(name).source != Source::Directive
    }

    /// The names that directives have defined or undefined.
    pub fn touched(&self) -> impl Iterator<Item = Symbol> {
        (0..self.slots.0.len() * PAGE).map(Symbol::from_index).filter(|&name| !self.is_untouched(name))
    }

    /// Defines or undefines.
    pub fn set(&mut self, name: Symbol, definition: Option<Arc<Macro>>) {
        self.log.written.push((name, definition.clone()));
        self.assign(name, definition);
        self.slots.get_mut(name).logged_in = self.segment;
    }

    #[inline]
    pub fn is_expanding(&self, name: Symbol) -> bool {
        self.slots.get(name).is_expanding
    }

    #[inline]
    pub fn set_expanding(&mut self, name: Symbol, is_expanding: bool) {
        self.slots.get_mut(name).is_expanding = is_expanding;
    }

    /// Ends a segment.
    pub fn take_log(&mut self) -> MacroLog {
        self.segment += 1;
        std::mem::take(&mut self.log)
    }

    pub fn agrees_with(&self, log: &MacroLog) -> bool {
        let is_unchanged = |(name, before): &(Symbol, Option<Arc<Macro>>)| {
            let slot = self.slots.get(*name);
            slot.source == Source::Directive && slot.definition.map(|id| self.get(id)) == before.as_ref()
        };
        log.read.iter().all(is_unchanged) && log.untouched.iter().all(|&name| self.is_untouched(name))
    }

    pub fn replay(&mut self, log: &MacroLog) {
        for (name, definition) in &log.written {
            self.assign(*name, definition.clone());
        }
    }

    fn assign(&mut self, name: Symbol, definition: Option<Arc<Macro>>) {
        let definition = definition.map(|definition| self.add(definition));
        let slot = self.slots.get_mut(name);
        (slot.definition, slot.source) = (definition, Source::Directive);
    }

    fn add(&mut self, definition: Arc<Macro>) -> MacroId {
        let id = MacroId(NonZeroU32::MIN.saturating_add(self.definitions.len() as u32));
        self.definitions.push(definition);
        id
    }
}
