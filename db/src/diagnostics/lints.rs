//! Shows a unit to the lints.

use spvc_backend::lint::Summary;
use spvc_frontend::diagnostic::{Diagnostic, Warning, Warnings};
use spvc_frontend::lint::{self, Program};
use spvc_frontend::tree::Checked;

use crate::queries::database::Db;
use crate::queries::{Compiled, Linker, Unit, check, pieces, scope};

/// For a unit that links. Each warning comes with the index of its definition.
pub(crate) fn across_definitions(db: &dyn Db, unit: Unit, wanted: Warnings) -> Vec<(u32, Diagnostic)> {
    let program = Linked { db, linker: Linker::new(db, unit) };
    let mut found = lint::unit_lints(&program, wanted, unit.options(db).memory_limits);
    if wanted.contains(Warning::UnusedFunction) && scope(db, unit).program.is_some() {
        let items = pieces(db, unit).passages.iter().flat_map(|passage| &passage.piece.items);
        found.extend(lint::unused_cpp_functions(scope(db, unit), &Vec::from_iter(items.map(|item| &**item))));
    } else if wanted.contains(Warning::UnusedFunction) {
        let scope = scope(db, unit);
        let all =
            scope.definitions.iter().zip(0..).map(|(declared, index)| {
                (program.checked(index), pieces(db, unit).item(declared.item).head())
            });
        found.extend(lint::unused_functions(scope, &Vec::from_iter(all)));
    }
    found
}

struct Linked<'db> {
    db: &'db dyn Db,
    linker: Linker<'db>,
}

impl<'db> Linked<'db> {
    fn compiled(&self, definition: u32) -> &'db Compiled {
        check(self.db, self.linker.catalog.definition(definition))
    }
}

impl<'db> Program<'db> for Linked<'db> {
    fn roots(&self) -> Vec<u32> {
        self.linker.roots().collect()
    }

    fn named(&self, linkage_name: &str) -> Option<u32> {
        self.linker.definition_named(linkage_name)
    }

    fn checked(&self, definition: u32) -> &'db Checked {
        let checked = self.compiled(definition).checked.as_ref();
        checked.unwrap_or_else(|_| unreachable!("a unit with a fault is not linked"))
    }

    fn references(&self, definition: u32) -> Vec<u32> {
        let names = self.linker.emit(definition).into_iter().flat_map(|fragment| fragment.references());
        names.filter_map(|name| self.named(name)).collect()
    }

    fn summary(&self, definition: u32) -> &'db Summary {
        self.compiled(definition).summary.get_or_init(|| {
            // The IR is not kept, and few functions need a summary that was not made with their code.
            Box::new(spvc_backend::lint::summarize(spvc_frontend::lower::lower(self.checked(definition))))
        })
    }
}
