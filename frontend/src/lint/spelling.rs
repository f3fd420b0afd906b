//! Whether a name of C++ is used, by its tokens. The tree cannot say: a use may be in a lambda, in a discarded
//! statement or in a template that has no instance, or it may have been folded away.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::syntax::{Item, Symbol, Token, TokenIndex, sym};

/// The tokens of an item, by their spellings and their blocks.
pub(super) struct Spellings {
    positions: FxHashMap<Symbol, Vec<u32>>,
    /// For each token, the `}` of the innermost braces around it.
    block_ends: Vec<u32>,
}

impl Spellings {
    pub fn new(tokens: &[Token], names: impl Iterator<Item = Symbol>) -> Self {
        let mut positions: FxHashMap<_, _> = names.map(|name| (name, Vec::new())).collect();
        for (position, [before, token]) in (1..).zip(tokens.array_windows()) {
            let is_member = matches!(before.symbol(), sym::DOT | sym::ARROW | sym::COLON_COLON);
            if let Some(positions) = positions.get_mut(&token.symbol()).filter(|_| !is_member) {
                positions.push(position);
            }
        }
        let (mut open, mut block_ends) = (Vec::new(), vec![0; tokens.len()]);
        for (position, token) in tokens.iter().enumerate().rev() {
            match token.symbol() {
                sym::R_BRACE => open.push(position as u32),
                sym::L_BRACE => _ = open.pop(),
                _ => {}
            }
            block_ends[position] = open.last().copied().unwrap_or(tokens.len() as u32);
        }
        Self { positions, block_ends }
    }

    /// Whether a variable's name comes again in its block, outside the blocks of others that are `declared`.
    pub fn recurs(&self, name: Symbol, at: TokenIndex, declared: &FxHashSet<TokenIndex>) -> bool {
        let (positions, end, mut last) = (&self.positions[&name], self.block_ends[at.0 as usize], at.0);
        while let Some(&next) = positions.get(positions.partition_point(|&position| position <= last)) {
            if next >= end || !declared.contains(&TokenIndex(next)) {
                return next < end;
            }
            last = self.block_ends[next as usize];
        }
        false
    }
}

/// Those of some functions' names that a unit has other than in a declarator. Each comes with the position of the
/// item that defines it, whose own mentions do not count.
pub(super) fn mentioned(functions: &FxHashMap<Symbol, u32>, items: &[&Item]) -> FxHashSet<Symbol> {
    let mut mentioned = FxHashSet::default();
    for (position, item) in (0..).zip(items).filter(|_| !functions.is_empty()) {
        let ends_name = |token: &Token| {
            matches!(token.symbol(), sym::L_PAREN | sym::L_BRACE | sym::L_BRACKET | sym::LT | sym::EQ)
        };
        let past_declarator = item.tokens.iter().position(ends_name).unwrap_or(0);
        let names = item.tokens[past_declarator..].iter().map(|token| token.symbol());
        mentioned.extend(names.filter(|name| functions.get(name).is_some_and(|&own| own != position)));
    }
    mentioned
}
