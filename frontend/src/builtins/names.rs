//! Lists the names that the language declares, with each family spelled out.

use std::sync::LazyLock;

use super::{Builtin, lookup, predefined_macro, predefined_macro_names, spelling, table, type_names};
use crate::dialect::Dialect;
use crate::syntax::Symbol;
use crate::types::Scalar;

const LENGTHS: [&str; 6] = ["", "2", "3", "4", "8", "16"];
const ROUNDINGS: [&str; 5] = ["", "_rte", "_rtz", "_rtp", "_rtn"];

/// The names of the types, constants and functions of all dialects, in alphabetical order.
static CANDIDATES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let functions = table::entries().flat_map(|(key, _)| family(key));
    let types = arithmetic_types().chain(type_names::NAMES.keys().map(|&name| name.into()));
    let exists = |name: &String| table::find(spelling::split(name, &Dialect::default()).0).is_some();
    let mut names: Vec<String> = types.chain(functions.filter(exists)).collect();
    names.sort();
    names
});

/// Those of a dialect's types, constants and functions that are wanted, in alphabetical order.
pub fn names(dialect: &Dialect, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = (Symbol, Builtin)> {
    CANDIDATES.iter().filter(move |name| is_wanted(name)).filter_map(|name| {
        let name = Symbol::intern(name);
        lookup(name, dialect)
            .filter(|found| !matches!(found, Builtin::Unavailable(_)))
            .map(|found| (name, found))
    })
}

/// The predefined macros of a dialect, in no particular order.
pub fn macro_names(dialect: &Dialect) -> impl Iterator<Item = &'static str> {
    predefined_macro_names().filter(|name| predefined_macro(name, dialect).is_some())
}

fn arithmetic_types() -> impl Iterator<Item = String> {
    Scalar::ALL.into_iter().flat_map(|scalar| LENGTHS.map(|length| format!("{}{length}", scalar.name())))
}

/// Every name that a key of the table may stand for. Not all of them exist.
fn family(key: &str) -> Vec<String> {
    let (stem, variants): (_, Vec<String>) = match key.split_once('<') {
        None => return vec![key.into()],
        Some((stem, "n>")) => (stem, LENGTHS.map(String::from).into()),
        Some((stem, _)) => (stem, arithmetic_types().flat_map(|ty| [format!("{ty}_sat"), ty]).collect()),
    };
    variants
        .iter()
        .flat_map(|variant| ROUNDINGS.map(|rounding| format!("{stem}{variant}{rounding}")))
        .collect()
}
