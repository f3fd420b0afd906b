//! Finds the name that a misspelt one was meant to be.

use spvc_frontend::diagnostic::NameKind;
use spvc_frontend::scope::FileScope;
use spvc_frontend::syntax::Symbol;

/// No one mistypes a longer name, and comparing two takes quadratic time.
const LONGEST_NAME: usize = 100;

/// The nearest name that an item could have used. Of two that are as near, one in `known_here` is taken.
pub(crate) fn correction(
    name: Symbol,
    kind: NameKind,
    known_here: &[Symbol],
    scope: &FileScope,
    item: u32,
) -> Option<String> {
    let name = name.text();
    if name.len() > LONGEST_NAME {
        return None;
    }
    let (lowercase, tolerance) = (name.to_lowercase(), name.len() / 3);
    let letters = ascii_letters(&lowercase);
    // Each letter that only one of two names has takes an edit of its own.
    let may_be_near = |known: &str| {
        let is_unlike = |others: u128| {
            (letters & !others).count_ones().max((others & !letters).count_ones()) as usize > tolerance
        };
        known.len().abs_diff(name.len()) <= tolerance
            && !(known.is_ascii() && is_unlike(ascii_letters(known)))
    };
    let outer =
        (kind != NameKind::Member).then(|| scope.names_of(kind, item, may_be_near)).into_iter().flatten();
    let known = known_here.iter().map(|known| (0, known.text())).chain(outer.map(|known| (1, known.text())));
    let near = known.filter(|(_, known)| *known != name && may_be_near(known));
    let measured =
        near.map(|(rank, known)| (strsim::osa_distance(&lowercase, &known.to_lowercase()), rank, known));
    measured.min().filter(|&(distance, ..)| distance <= tolerance).map(|(.., known)| known.into())
}

/// As a set, in lower case.
fn ascii_letters(name: &str) -> u128 {
    name.bytes().filter(u8::is_ascii).fold(0, |set, byte| set | 1 << byte.to_ascii_lowercase())
}
