//! Decides which definition each name means, and binds every other declaration of the name to it.

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{FunctionControl, LinkageType, Op};

use super::initial_values::{self, GUARD};
use super::pool::{Node, Pool, Symbol};
use super::reconcile::Casts;
use super::{Mention, ObjectError};
use crate::spirv::{Id, Instruction, Word};

/// From version 21, clang calls a kernel by this prefix and its name.
const CLANG_KERNEL_BODY: &str = "__clang_ocl_kern_imp_";

/// Which of two symbols with one name counts. Among equals it is the first.
fn strength(symbol: &Symbol) -> u8 {
    match symbol.linkage {
        LinkageType::Import => 0,
        _ if symbol.is_marked => 1,
        LinkageType::Export => 3,
        _ => 2,
    }
}

/// The other names that a constructor or a destructor of C++ may have. With no virtual bases, that for a complete
/// object (`C1`, `D1`) is that for a base (`C2`, `D2`). clang calls the first, and defines only the second.
/// The name of a static in one begins with the function's.
fn other_forms(name: &str) -> impl Iterator<Item = String> {
    let encoding = name.strip_prefix(GUARD).or(name.strip_prefix("_Z"));
    let members = encoding.and_then(|encoding| encoding.trim_start_matches('Z').strip_prefix('N'));
    let mut at = name.len() - members.map_or(0, str::len);
    std::iter::from_fn(move || {
        loop {
            // An identifier follows its length, and may hold anything.
            let digits = name.get(at..)?.bytes().take_while(u8::is_ascii_digit).count();
            let step = match *name.as_bytes().get(at..at + 3)? {
                [b'C' | b'D', form @ (b'1' | b'2'), b'E' | b'I'] => {
                    at += 2;
                    return Some(format!(
                        "{}{}{}",
                        &name[..at - 1],
                        if form == b'1' { 2 } else { 1 },
                        &name[at..]
                    ));
                }
                // A substitution, a vector's length or a literal has a number that is no length.
                [b'S', b'0'..=b'9' | b'A'..=b'Z', _] | [b'D', b'v', _] | [b'A', b'0'..=b'9', _] => {
                    name.get(at..)?.find('_')?
                }
                [b'L', b'a'..=b'z', _] => name.get(at..)?.find('E')?,
                [b'0'..=b'9', ..] => digits.checked_add(name[at..at + digits].parse().ok()?)?,
                _ => 1,
            };
            at = at.checked_add(step).filter(|&next| next < name.len())?;
        }
    })
}

fn duplicate(name: &str, later: usize, earlier: usize) -> ObjectError {
    let places = [(later, Mention::Definition), (earlier, Mention::Definition)];
    ObjectError::about(name, format!("`{name}` is defined twice"), places)
}

pub(super) fn bind(pool: &mut Pool) -> Vec<ObjectError> {
    let mut binder = Binder::default();
    binder.list_kernels(pool);
    let mut symbols = take_symbols(pool);
    binder.errors.extend(initial_values::choose(&mut symbols));
    let mut seen = FxHashSet::default();
    for symbol in symbols.into_iter().filter(|symbol| seen.insert(symbol.id)) {
        if let Some(meaning) = binder.meaning_of(pool, &symbol) {
            binder.redirect(pool, &symbol, meaning);
        } else {
            binder.chosen.insert(symbol.name.clone(), pool.symbols.len());
            pool.symbols.push(symbol);
        }
    }

    let Binder { casts, mut errors, .. } = binder;
    errors.extend(exports_named_as_kernels(pool));
    errors.extend(casts.misplaced_results(pool));
    casts.insert(pool);
    pool.apply_replacements();
    errors
}

/// The strongest first, so that the first symbol of each name is the one that counts.
fn take_symbols(pool: &mut Pool) -> Vec<Symbol> {
    let mut symbols = mem::take(&mut pool.symbols);
    // Old translators export an entry point, which SPIR-V forbids.
    let entry_functions: FxHashSet<Id> = pool.entry_points.iter().map(|entry| entry.function).collect();
    symbols.retain(|symbol| !entry_functions.contains(&symbol.id));
    symbols.sort_by_key(|symbol| std::cmp::Reverse(strength(symbol)));
    symbols
}

#[derive(Default)]
struct Binder {
    /// Indices into the pool's entry points.
    kernels: FxHashMap<String, usize>,
    /// Indices into the pool's symbols.
    chosen: FxHashMap<String, usize>,
    /// For each kernel that is called, the function that has its code.
    bodies: FxHashMap<usize, Id>,
    casts: Casts,
    errors: Vec<ObjectError>,
}

/// What a symbol gives way to.
#[derive(Clone, Copy)]
struct Meaning {
    id: Id,
    object: usize,
    mention: Mention,
}

impl Binder {
    fn list_kernels(&mut self, pool: &Pool) {
        for (index, entry) in pool.entry_points.iter().enumerate() {
            let first = *self.kernels.entry(entry.name.clone()).or_insert(index);
            if first != index {
                self.errors.push(duplicate(&entry.name, entry.object, pool.entry_points[first].object));
            }
        }
    }

    fn kernel_named(&self, name: &str) -> Option<usize> {
        self.kernels.get(name.strip_prefix(CLANG_KERNEL_BODY).unwrap_or(name)).copied()
    }

    /// `None` for the first symbol of its name.
    fn meaning_of(&mut self, pool: &mut Pool, symbol: &Symbol) -> Option<Meaning> {
        let is_import = symbol.linkage == LinkageType::Import;
        let mut known = self.chosen.get(&symbol.name);
        if known.is_none() && (is_import || symbol.is_marked) {
            known = other_forms(&symbol.name).find_map(|form| self.chosen.get(&form));
        }
        if let Some(&index) = known {
            let Symbol { id, object, linkage, .. } = pool.symbols[index];
            let mention =
                if linkage == LinkageType::Import { Mention::Declaration } else { Mention::Definition };
            return Some(Meaning { id, object, mention });
        }
        if !is_import {
            return None;
        }
        let kernel = self.kernel_named(&symbol.name)?;
        let id = *self.bodies.entry(kernel).or_insert_with(|| make_callable(pool, kernel));
        Some(Meaning { id, object: pool.entry_points[kernel].object, mention: Mention::Definition })
    }

    fn redirect(&mut self, pool: &mut Pool, symbol: &Symbol, Meaning { id, object, mention }: Meaning) {
        let name = symbol.name.as_str();
        if symbol.linkage == LinkageType::Export {
            // Two kernels of one name have been reported, and their bodies are the same mistake.
            if self.kernel_named(name).is_none() {
                self.errors.push(duplicate(name, symbol.object, object));
            }
        } else if symbol.is_marked && name.starts_with(GUARD) && pool.is_wider_variable(id, symbol.id) {
            // clang's guard has eight bytes, of which only the first is used.
            self.casts.cast_variable(pool, symbol.id, id);
        } else if let Err(reason) = self.casts.bind(pool, symbol.id, id, mention) {
            let other = if mention == Mention::Definition { "its definition" } else { "another declaration" };
            let message = format!("the declaration of `{name}` does not match {other}: {reason}");
            let places = [(symbol.object, Mention::Declaration), (object, mention)];
            self.errors.push(ObjectError::about(name, message, places));
            // So that it is not reported as undefined too.
            pool.replace(symbol.id, id);
        }
    }
}

/// Within one object, such an export is the kernel's own body.
fn exports_named_as_kernels(pool: &Pool) -> Vec<ObjectError> {
    let mut kernels: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    pool.entry_points.iter().for_each(|entry| kernels.entry(&entry.name).or_default().push(entry.object));
    let clash = |symbol: &Symbol| match kernels.get(symbol.name.as_str())?[..] {
        [kernel] if kernel != symbol.object => {
            Some(duplicate(&symbol.name, kernel.max(symbol.object), kernel.min(symbol.object)))
        }
        _ => None,
    };
    pool.symbols.iter().filter_map(clash).collect()
}

/// An entry point cannot be called. So a new function becomes the entry point and calls the old, which this returns.
fn make_callable(pool: &mut Pool, kernel: usize) -> Id {
    let body = pool.entry_points[kernel].function;
    let node = &pool.nodes[&body];
    let object = node.object;
    let mut code: Vec<Instruction> = [node.head()].into_iter().chain(node.parameters()).cloned().collect();
    for instruction in &mut code {
        let original = mem::replace(&mut instruction.result, pool.fresh_id());
        for attached in pool.attached_to(original).to_vec() {
            pool.attach(instruction.result, attached);
        }
    }
    code[0].operands[0].value = FunctionControl::NONE.bits();
    let arguments = code[1..].iter().map(|parameter| parameter.result);
    let call = Instruction::new(
        Op::FunctionCall,
        code[0].ty,
        pool.fresh_id(),
        [body].into_iter().chain(arguments).map(Word::id),
    );
    let label = Instruction::new(Op::Label, 0, pool.fresh_id(), []);
    code.extend([label, call]);
    code.extend([Op::Return, Op::FunctionEnd].map(|op| Instruction::new(op, 0, 0, [])));

    let wrapper = code[0].result;
    pool.nodes.insert(wrapper, Node { object, code });
    let entry = &mut pool.entry_points[kernel];
    entry.function = wrapper;
    entry.modes.iter_mut().for_each(|mode| mode.operands[0] = Word::id(wrapper));
    body
}

#[cfg(test)]
mod tests {
    #[test]
    fn constructors_and_destructors_have_two_names() {
        let forms = |name| super::other_forms(name).collect::<Vec<_>>();
        assert_eq!(forms("_ZNU3AS43geo3BoxC1Ei"), ["_ZNU3AS43geo3BoxC2Ei"]);
        assert_eq!(forms("_ZNU3AS43BoxILi40EDv4_fED2Ev"), ["_ZNU3AS43BoxILi40EDv4_fED1Ev"]);
        assert_eq!(forms("_ZGVZNU3AS43BoxC2EvE4made"), ["_ZGVZNU3AS43BoxC1EvE4made"]);
        assert!(forms("_ZN3geo5getC1Ev").is_empty() && forms("C1E").is_empty() && forms("_ZN99é").is_empty());
    }
}
