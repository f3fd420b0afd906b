//! Runs the lints that need the whole call graph, such as those for divergent barriers and unused functions.

use spvc_backend::lint::Summary;
use spvc_frontend::diagnostic::{Warning, Warnings};
use spvc_frontend::lint::{self, Lint, Program};
use spvc_frontend::scope::{Checked, Definition};

use crate::input::Unit;
use crate::queries::{Db, Linker, scope, segments};

/// For a unit that links. Each warning comes with the index of its definition.
pub(crate) fn across_definitions(db: &dyn Db, unit: Unit, wanted: Warnings) -> Vec<(u32, Lint)> {
    let program = LinkedProgram { linker: Linker::new(db, unit) };
    let mut found = lint::unit_lints(&program, wanted, unit.options(db).memory_limits);
    let (scope, preprocessed) = (scope(db, unit), segments(db, unit));
    let items = || Vec::from_iter(preprocessed.items().map(AsRef::as_ref));
    if wanted.meets(Warnings::of(&[Warning::UnusedVariable, Warning::UnusedConstVariable])) {
        found.extend(lint::unused_variables(scope, &items()));
    }
    if wanted.contains(Warning::UnusedFunction) {
        found.extend(if scope.program.is_some() {
            lint::unused_cpp_functions(scope, &items())
        } else {
            let entry = |(definition, index): (&Definition, u32)| {
                (program.checked(index), preprocessed.item(definition.item).head())
            };
            lint::unused_functions(scope, &Vec::from_iter(scope.definitions.iter().zip(0..).map(entry)))
        });
    }
    found
}

struct LinkedProgram<'db> {
    linker: Linker<'db>,
}

impl<'db> Program<'db> for LinkedProgram<'db> {
    fn roots(&self) -> Vec<u32> {
        self.linker.roots().collect()
    }

    fn named(&self, linkage_name: &str) -> Option<u32> {
        self.linker.definition_named(linkage_name)
    }

    fn checked(&self, definition: u32) -> &'db Checked {
        let checked = self.linker.catalog.checked(definition).checked.as_deref();
        checked.unwrap_or_else(|_| unreachable!("a unit with a fault is not linked"))
    }

    fn is_worth_summarizing(&self, definition: u32) -> bool {
        self.linker.catalog.checked(definition).is_worth_summarizing()
    }

    fn references(&self, definition: u32) -> Vec<u32> {
        self.linker.references(definition).collect()
    }

    fn summary(&self, definition: u32) -> &'db Summary {
        self.linker.catalog.emitted(definition).lowered.summary()
    }
}
