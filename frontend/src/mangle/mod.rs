//! Names for the linker, by the Itanium C++ ABI (5.1) with SPIR's address spaces.
//!
//! They are clang's, except where a path does not hold what clang would write, or where clang gives two things one
//! name. Such names are only unique: those of unnamed local classes, and those with
//! dependent expressions, pipes, pointers to members, or a template's argument that is itself `private`.

mod memory;
mod names;
mod operators;
mod templates;
#[cfg(test)]
mod tests;
mod types;

use std::fmt::Write;

use rustc_hash::{FxBuildHasher, FxHashMap};

pub(crate) use self::memory::Manglings;
use crate::stack;
use crate::syntax::Symbol;
use crate::types::{Arguments, Path, PathSegment, Type};

/// The name of a function or variable of C++.
pub fn linkage_name(path: Path) -> Symbol {
    match path.segment() {
        PathSegment::Named(name) if path.parent() == Path::ROOT => name,
        _ => Mangler::run(Purpose::Linkage, "_Z", |mangler| mangler.encoding(path)),
    }
}

/// The name of a static variable in the function with this linkage name, after `ordinal` others that are called alike.
/// `None` stands for an unnamed one.
pub(crate) fn static_name(function: Symbol, name: Option<Symbol>, ordinal: u32) -> Symbol {
    Mangler::run(Purpose::Linkage, "_ZZ", |mangler| {
        match function.text().strip_prefix("_Z") {
            Some(encoding) => mangler.push(encoding),
            None => mangler.source_name(&function.text()),
        }
        mangler.push("E");
        mangler.source_name(name.map(Symbol::text).as_deref().unwrap_or("__unnamed"));
        mangler.discriminator(ordinal);
    })
}

/// The name of the flag that says whether a static variable has been initialized.
pub(crate) fn guard_name(variable: Symbol) -> Symbol {
    Mangler::run(Purpose::Linkage, "_ZGV", |mangler| mangler.push(&variable.text()["_Z".len()..]))
}

/// A name that no other class or enum has.
pub fn type_name(path: Path) -> Symbol {
    memory::type_name(path, || Mangler::run(Purpose::Identity, "", |mangler| mangler.name(path)))
}

/// The name of an `overloadable` function of C.
pub(crate) fn overloadable_name(name: Symbol, function: Type) -> Symbol {
    c_function_name(Purpose::Overloadable, name, function)
}

/// The same with the packets and access of its pipes, which clang leaves out.
pub(crate) fn unique_overloadable_name(name: Symbol, function: Type) -> Symbol {
    c_function_name(Purpose::Linkage, name, function)
}

fn c_function_name(purpose: Purpose, name: Symbol, function: Type) -> Symbol {
    Mangler::run(purpose, "_Z", |mangler| {
        mangler.source_name(&name.text());
        mangler.parameters(&function.as_function().expect("a function type"));
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Overloadable,
    Linkage,
    /// No other compiler reads it, so it also tells a tag from a declarator's name, and a union from a struct.
    Identity,
}

/// What a later mention abbreviates.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Component {
    Path(Path),
    Type(Type),
}

struct Mangler {
    purpose: Purpose,
    text: String,
    /// Numbered in the order in which they were finished.
    seen: FxHashMap<Component, u32>,
    /// The parameters of the function template whose signature is being written.
    template: Option<Arguments>,
    depth: u32,
}

impl Mangler {
    fn run(purpose: Purpose, start: &str, write: impl FnOnce(&mut Self)) -> Symbol {
        let (text, seen) =
            (String::with_capacity(256) + start, FxHashMap::with_capacity_and_hasher(28, FxBuildHasher));
        let mut mangler = Self { purpose, text, seen, template: None, depth: 0 };
        write(&mut mangler);
        Symbol::intern(&mangler.text)
    }

    fn push(&mut self, text: &str) {
        self.text += text;
    }

    fn source_name(&mut self, name: &str) {
        self.number(name.len() as u64);
        self.push(name);
    }

    fn number(&mut self, number: u64) {
        self.push(itoa::Buffer::new().format(number));
    }

    /// `_`, then `0_`, `1_` and so on.
    fn ordinal(&mut self, ordinal: u32) {
        if let Some(number) = ordinal.checked_sub(1) {
            _ = write!(self.text, "{number}");
        }
        self.push("_");
    }

    /// What tells a local entity from the earlier ones of its name.
    fn discriminator(&mut self, ordinal: u32) {
        match ordinal {
            0 => {}
            1..=10 => _ = write!(self.text, "_{}", ordinal - 1),
            _ => _ = write!(self.text, "__{}_", ordinal - 1),
        }
    }

    fn nested(&mut self, write: impl FnOnce(&mut Self)) {
        self.depth += 1;
        stack::with_room(self.depth, || write(self));
        self.depth -= 1;
    }

    /// Writes a component in full the first time, and then as `S_`, `S0_`, `S1_` and so on in base 36. So a name
    /// grows with the number of distinct types, however often they are shared.
    fn once(&mut self, component: Component, write: impl FnOnce(&mut Self)) {
        let Some(&position) = self.seen.get(&component) else {
            self.nested(write);
            self.seen.insert(component, self.seen.len() as u32);
            return;
        };
        self.push("S");
        let start = self.text.len();
        for number in
            std::iter::successors(position.checked_sub(1), |&number| (number >= 36).then_some(number / 36))
        {
            self.text.insert(start, b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[number as usize % 36].into());
        }
        self.push("_");
    }
}
