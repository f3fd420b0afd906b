//! The Vulkan target's library of builtins. It is OpenCL C that no edit can change, so it needs no queries: each function
//! is checked and lowered when a module first calls it, and is then kept for the session.

use std::sync::{Arc, OnceLock};

use spvc_backend::{Prepared, library_file};
use spvc_frontend::builtins::{self, Argument, BuiltinFunction, Resolution};
use spvc_frontend::dialect::Dialect;
use spvc_frontend::preprocess::{self, CommandLine};
use spvc_frontend::scope::{self, FileScope, View};
use spvc_frontend::syntax::{Item, Symbol};
use spvc_frontend::{lower, parse};

#[derive(Default)]
pub(crate) struct Library {
    /// Without the functions on 64 bits, which would double the time that it takes to read.
    narrow: OnceLock<Text>,
    whole: OnceLock<Text>,
}

impl Library {
    pub fn function(&self, name: &str) -> Option<&Prepared> {
        if name.contains("f64") || name.contains("i64") {
            self.whole.get_or_init(|| Text::read(None)).function(name)
        } else {
            self.narrow.get_or_init(|| Text::read(Some("NARROW_ONLY"))).function(name)
        }
    }
}

struct Text {
    items: Vec<Arc<Item>>,
    scope: FileScope,
    /// One for each of the scope's definitions.
    functions: Vec<OnceLock<Prepared>>,
}

impl Text {
    fn read(definition: Option<&str>) -> Self {
        let source = library_file("numeric.cl").expect("the library has this file");
        let mut command_line = CommandLine::default();
        definition.into_iter().for_each(|definition| command_line.define(definition));
        let dialect = Dialect::default();
        let items = preprocess::alone::items(source, library_file, command_line, dialect);
        let scope = parse::declare(&items, dialect);
        let functions = scope.definitions.iter().map(|_| OnceLock::new()).collect();
        Self { items, scope, functions }
    }

    fn function(&self, name: &str) -> Option<&Prepared> {
        let index = self.scope.symbol(Symbol::intern(name))?.definition?;
        Some(self.functions[index as usize].get_or_init(|| {
            let definition = &self.scope.definitions[index as usize];
            let host = Surroundings { library: self, definition: index };
            let checked =
                parse::check(&self.items[definition.item as usize], definition, self.scope.dialect, &host);
            assert!(!checked.has_errors(), "the library's `{name}` has errors");
            spvc_backend::prepare(&lower::lower(&checked), false)
        }))
    }
}

struct Surroundings<'a> {
    library: &'a Text,
    definition: u32,
}

impl scope::Host for Surroundings<'_> {
    fn view(&self) -> View<'_> {
        self.library.scope.view(self.definition)
    }

    fn builtin(&self, function: BuiltinFunction, arguments: &[Argument]) -> Resolution {
        builtins::resolve(function, arguments, &self.library.scope.dialect)
    }

    fn item(&self, position: u32) -> Arc<Item> {
        self.library.items[position as usize].clone()
    }

    fn edition(&self) -> u64 {
        1
    }
}
