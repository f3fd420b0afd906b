//! What an object exports and imports, in the form that lets any linker match the two: with the types as declared.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use spvc_backend::Definition;

use super::{Lowerer, lower, records};
use crate::scope::{Checked, Host, Role};
use crate::tree::{Constant, Content};
use crate::types::{Record, RecordId, Type};

/// As [`lower`], for a definition that an object exports.
pub fn lower_export(checked: &Checked) -> Definition {
    match (&checked.content, &checked.header.role) {
        (Content::Variable(value), &Role::Variable { alignment }) => {
            Lowerer::new(checked, checked.header.linkage_name, checked.header.at)
                .exported_variable(value, alignment)
        }
        _ => lower(checked),
    }
}

/// The records that the types of some symbols point to, if `is_wanted` takes their names in the IR and the unit defines
/// them. `user` stands for the code that needs them.
pub fn lower_pointees(
    types: impl Iterator<Item = Type>,
    is_wanted: &dyn Fn(&str) -> bool,
    user: &Checked,
    host: &dyn Host,
) -> Option<Definition> {
    let (mut seen, mut wanted) = (FxHashSet::default(), Vec::new());
    for ty in types {
        for part in ty.as_function().map_or(vec![ty], |signature| signature.parts().collect()) {
            let id = part.derivations().find_map(Type::as_record).filter(|&id| seen.insert(id));
            wanted.extend(
                id.filter(|&id| is_wanted(&records::path(id))).and_then(|id| definition_of(id, host)),
            );
        }
    }
    if wanted.is_empty() {
        return None;
    }
    let checked = holder_of(&wanted, user);
    let mut lowerer = Lowerer::new(&checked, user.header.linkage_name, user.header.at);
    let types: Vec<_> = wanted.iter().map(|record| lowerer.record_type(record.id)).collect();
    Some(lowerer.builder.finish_types(&types))
}

fn definition_of(id: RecordId, host: &dyn Host) -> Option<Arc<Record>> {
    match host.view().program().zip(Type::record(id).as_class()) {
        Some((program, class)) => program.record_of(class, host),
        None => host.view().record(id).cloned(),
    }
}

/// A result that has nothing but some records, and those that they hold.
fn holder_of(wanted: &[Arc<Record>], user: &Checked) -> Checked {
    let (mut records, mut pending) = (FxHashMap::default(), wanted.to_vec());
    while let Some(record) = pending.pop() {
        if records.insert(record.id, record.clone()).is_none() {
            pending.extend(record.nested.iter().cloned());
        }
    }
    Checked {
        dialect: user.dialect,
        header: user.header.clone(),
        content: Content::Variable(Constant::Zero),
        tree: Default::default(),
        records,
        answers: Default::default(),
        diagnostics: Vec::new(),
        uses: Box::default(),
    }
}
