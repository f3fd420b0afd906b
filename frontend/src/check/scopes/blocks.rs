//! The declarations of nested blocks, as one stack with a table of the innermost, so that a lookup is one probe.

use rustc_hash::FxHashMap;

use crate::syntax::{Symbol, TokenIndex};

const USUAL_BINDINGS: usize = 28;

/// The declarations of the open blocks, for one name space.
pub(crate) struct Blocks<T> {
    bindings: Vec<Binding<T>>,
    innermost: FxHashMap<Symbol, u32>,
    /// Where the bindings of each open block begin.
    starts: Vec<usize>,
    /// Each declaration that has hidden another, and that other.
    pub shadows: Vec<[TokenIndex; 2]>,
}

pub(crate) struct Binding<T> {
    pub name: Symbol,
    pub meaning: T,
    pub at: TokenIndex,
    shadowed: Option<u32>,
}

impl<T> Default for Blocks<T> {
    fn default() -> Self {
        Self {
            bindings: Vec::new(),
            innermost: FxHashMap::default(),
            starts: Vec::new(),
            shadows: Vec::new(),
        }
    }
}

impl<T> Blocks<T> {
    pub fn depth(&self) -> usize {
        self.starts.len()
    }

    pub fn bindings(&self) -> impl Iterator<Item = &Binding<T>> {
        self.bindings.iter()
    }

    pub fn open(&mut self) {
        self.starts.push(self.bindings.len());
    }

    pub fn close(&mut self) {
        let start = self.starts.pop().expect("an open block");
        for binding in self.bindings.drain(start..).rev() {
            match binding.shadowed {
                Some(outer) => self.innermost.insert(binding.name, outer),
                None => self.innermost.remove(&binding.name),
            };
        }
    }

    #[inline]
    pub fn get(&self, name: Symbol) -> Option<&T> {
        self.innermost.get(&name).map(|&index| &self.bindings[index as usize].meaning)
    }

    /// Where the innermost declaration of a name is.
    pub fn declaration(&self, name: Symbol) -> Option<TokenIndex> {
        self.innermost.get(&name).map(|&index| self.bindings[index as usize].at)
    }

    pub fn latest_before(&self, token: TokenIndex) -> Option<TokenIndex> {
        self.bindings.iter().rev().map(|binding| binding.at).find(|&at| at < token)
    }

    pub fn in_current_block(&self, name: Symbol) -> Option<&Binding<T>> {
        let index = *self.innermost.get(&name)? as usize;
        (index >= *self.starts.last()?).then(|| &self.bindings[index])
    }

    /// The innermost binding of a name, if it is in the block of this depth or in one within it.
    pub fn since_depth(&self, name: Symbol, depth: usize) -> Option<&Binding<T>> {
        let index = *self.innermost.get(&name)? as usize;
        (index >= *self.starts.get(depth.checked_sub(1)?)?).then(|| &self.bindings[index])
    }

    pub fn bind(&mut self, name: Symbol, meaning: T, at: TokenIndex) {
        // Growing to the size of most functions would take four copies of each.
        if self.bindings.capacity() == 0 {
            self.bindings.reserve(USUAL_BINDINGS);
            self.innermost.reserve(USUAL_BINDINGS);
        }
        let shadowed = self.innermost.insert(name, self.bindings.len() as u32);
        if let Some(outer) = shadowed {
            self.shadows.push([at, self.bindings[outer as usize].at]);
        }
        self.bindings.push(Binding { name, meaning, at, shadowed });
    }
}
