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
    let outer = (kind != NameKind::Member).then(|| scope.names_of(kind, item)).into_iter().flatten();
    let known = known_here.iter().map(|known| (0, known.text())).chain(outer.map(|known| (1, known.text())));
    let near = known.filter(|(_, known)| *known != name && known.len().abs_diff(name.len()) <= tolerance);
    let measured =
        near.map(|(rank, known)| (strsim::osa_distance(&lowercase, &known.to_lowercase()), rank, known));
    measured.min().filter(|&(distance, ..)| distance <= tolerance).map(|(.., known)| known.into())
}
