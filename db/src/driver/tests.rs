//! Which queries an edit runs again.

use std::sync::Arc;

use parking_lot::Mutex;
use salsa::{Database as _, EventKind, Setter};

use super::compile;
use crate::input::{Unit, UnitSettings, decode};
use crate::queries::{Database, Db};
use crate::{MemoryFileSystem, Options, Output};

const FOR_EVERY_EDIT: [&str; 6] = ["tokens", "segments", "heads", "items", "definitions", "shared_results"];

const SOURCE: &str = "
    int unused(void) { return 1; }
    int twice(int x) { return 2 * x; }
    kernel void k(global int *out) { *out = twice(abs(*out)); }";

/// The queries that run, besides the preprocessor's, when `before` becomes `after` in the source.
#[track_caller]
fn check(before: &str, after: &str, expected: &str) {
    let executed = Arc::new(Mutex::new(Vec::new()));
    let log = executed.clone();
    let storage = salsa::Storage::new(Some(Box::new(move |event| {
        if let EventKind::WillExecute { database_key } = event.kind {
            log.lock().push(database_key.ingredient_index());
        }
    })));
    let system = MemoryFileSystem::default();
    system.write("k.cl", SOURCE);
    let mut db = Database::new(storage, Arc::new(system));
    let file = db.file("k.cl".as_ref());
    let unit = Unit::new(&db, UnitSettings::new("k.cl".into(), Options::default(), Output::Program));
    let build = |db: &Database| db.shared().tables.enter(|| compile::unit(db, unit, &Default::default()));
    assert_eq!(build(&db).compilation.diagnostics, []);

    executed.lock().clear();
    _ = file.set_text(&mut db).to(decode(SOURCE.replace(before, after).as_bytes()));
    build(&db);
    let names: Vec<_> = executed.lock().iter().map(|&query| db.ingredient_debug_name(query)).collect();
    let later = names.iter().filter(|name| !FOR_EVERY_EDIT.contains(&name.as_ref()));
    assert_eq!(later.cloned().collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn a_comment_stops_at_the_items() {
    check("int twice", "/* note */\nint twice", "");
}

#[test]
fn a_body_leaves_the_scope_alone() {
    check("2 * x", "x + x", "check lower emit modules");
}

#[test]
fn an_unreachable_body_is_not_linked() {
    check("return 1", "return 2", "check");
}

#[test]
fn a_builtin_is_resolved_once() {
    check("abs(*out)", "abs(out[1])", "check lower emit modules");
    check("abs(*out)", "clz(*out)", "check builtin lower emit modules");
}

#[test]
fn a_head_has_every_definition_looked_at() {
    check("int x", "short x", "prefixes scope check check check instances lower emit lower emit modules");
}
