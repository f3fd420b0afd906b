//! The memory that results refer to by number. Whoever owns it frees it, with every result that was made under it.

use crate::mangle::Manglings;
use crate::syntax::Symbols;
use crate::types::TypeTables;

/// What every [`Symbol`](crate::syntax::Symbol) and [`Type`](crate::types::Type) stands for. It only grows.
#[derive(Default)]
pub struct Tables {
    symbols: Symbols,
    types: TypeTables,
    manglings: Manglings,
}

impl Tables {
    /// All work with symbols and types is done within this call, on each thread that does any.
    pub fn enter<R>(&self, work: impl FnOnce() -> R) -> R {
        self.symbols.enter(|| self.types.enter(|| self.manglings.enter(work)))
    }

    /// In entries, where a long spelling counts as several.
    pub fn size(&self) -> usize {
        self.symbols.size() + self.types.size()
    }

    /// Whether a table has given out over half of the numbers that it has.
    pub fn is_crowded(&self) -> bool {
        self.symbols.is_crowded() || self.types.is_crowded()
    }
}
