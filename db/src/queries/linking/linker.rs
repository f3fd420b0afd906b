//! A unit as the back end's linker sees it. That asks for definitions by name, and so only what the roots reach is
//! ever lowered and emitted.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use spvc_backend::{
    Changer, Definitions, Fragment, LIBRARY_PREFIX, LinkError, LinkProblem, Position, Prepared,
    PreparedDefinitions, Requirement, SourceLine,
};
use spvc_frontend::diagnostic::{Message, errors};
use spvc_frontend::dialect::{Dialect, Feature};
use spvc_frontend::lower;
use spvc_frontend::scope::{Checked, Definition, FileScope, Linkage};
use spvc_frontend::syntax::Symbol;
use spvc_frontend::types::{Record, RecordId, Records};

use super::interface::{Changers, Uses};
use super::questions::Questions;
use crate::Options;
use crate::Output;
use crate::input::Unit;
use crate::interruption::Fault;
use crate::queries::preprocessing::PassingOrigins;
use crate::queries::{Catalog, Db, Emitted, segments};
use crate::reflection::Program;

/// A unit as linking sees it. Definitions are indices into its [`Catalog`].
pub(crate) struct Linker<'db> {
    pub(super) db: &'db dyn Db,
    pub(super) unit: Unit,
    options: &'db Options,
    pub(super) scope: &'db FileScope,
    pub catalog: Catalog<'db>,
    pub(super) changers: OnceCell<Changers>,
    pub(super) uses: OnceCell<Uses<'db>>,
    /// The first definition that the compiler failed on. The back end takes it for one that is not defined.
    pub(super) fault: OnceCell<(u32, Fault)>,
    pub(super) questions: RefCell<Questions>,
    /// By segment, for the lines in the main file. No other unit could use them, and they take five times the room of the tokens.
    own_origins: RefCell<FxHashMap<usize, PassingOrigins<'db>>>,
}

impl<'db> Linker<'db> {
    pub fn new(db: &'db dyn Db, unit: Unit) -> Self {
        let catalog = Catalog::new(db, unit);
        let (options, scope) = (unit.options(db), catalog.scope);
        let (changers, uses, fault, questions, own_origins) = Default::default();
        Self { db, unit, options, scope, catalog, changers, uses, fault, questions, own_origins }
    }

    /// The kernels and, in an object, all else that has external linkage or whose value other objects may need.
    pub fn roots(&self) -> impl Iterator<Item = u32> {
        let exports = self.unit.output(self.db) == Output::Object;
        let is_root = move |(definition, index): &(&Definition, u32)| {
            (exports || definition.header.is_kernel())
                && self.scope.symbol(definition.header.linkage_name).is_some_and(|symbol| {
                    symbol.definition == Some(*index)
                        && (definition.header.is_kernel() || symbol.linkage == Linkage::External)
                })
        };
        let changed = exports.then(|| self.all_changers().keys().copied()).into_iter().flatten();
        self.scope.definitions.iter().zip(0..).filter(is_root).map(|(_, index)| index).chain(changed)
    }

    pub fn definition_named(&self, name: &str) -> Option<u32> {
        self.catalog.named(Symbol::intern(name))
    }

    /// The definition nearest to the roots that uses a function or a variable, and where it does.
    pub fn first_use_of(&self, name: &str) -> Option<(u32, Position)> {
        let mut pending: VecDeque<u32> = self.roots().collect();
        let mut seen: FxHashSet<u32> = pending.iter().copied().collect();
        while let Some(user) = pending.pop_front() {
            if let Some(at) = self.emit(user)?.position_of(name) {
                return Some((user, at));
            }
            pending.extend(self.references(user).filter(|&used| seen.insert(used)));
        }
        None
    }

    /// The position in the unit of the item that defines a name.
    pub fn item_of(&self, name: &str) -> Option<u32> {
        Some(self.catalog.declared(self.definition_named(name)?).item)
    }

    pub(super) fn checked_at(&self, definition: u32) -> Option<&'db Checked> {
        self.catalog.checked(definition).checked.as_deref().ok()
    }

    pub fn message(&self, error: &LinkError) -> Message {
        // The back end knows what C++ declares only by its mangled name.
        let source_name = |linkage_name: &str| {
            let mut uses = self.checked(&error.definition).into_iter().flat_map(|checked| &checked.uses);
            let used = uses.find(|used| used.linkage_name.text() == linkage_name);
            used.map_or_else(|| linkage_name.to_owned(), |used| used.path().to_string())
        };
        match &error.problem {
            LinkProblem::Undefined(name) => errors::undefined_reference(&source_name(name)),
            LinkProblem::Recursive(name) => errors::recursion(&source_name(name)),
            LinkProblem::CyclicInitializer(name) => errors::cyclic_initializer(&source_name(name)),
            LinkProblem::ConflictingTypes(name) => errors::conflicting_reference(&source_name(name)),
            LinkProblem::UnmetRequirement(text) => errors::unmet_requirement(text),
            LinkProblem::Inexpressible(text) => errors::inexpressible(text),
        }
    }

    /// `None` if the compiler fails on it.
    pub fn emit(&self, definition: u32) -> Option<&'db Fragment> {
        self.unless_fault(definition, self.catalog.emitted(definition).fragment(self.db))
    }

    fn unless_fault<T>(&self, definition: u32, result: Result<T, &Fault>) -> Option<T> {
        result.inspect_err(|&fault| _ = self.fault.get_or_init(|| (definition, fault.clone()))).ok()
    }

    /// The definitions that one's code refers to.
    pub fn references(&self, definition: u32) -> impl Iterator<Item = u32> {
        let names = &self.catalog.emitted(definition).references;
        names.iter().filter_map(|&name| self.catalog.named(name))
    }

    /// Answers the back end's question for a name's code, in one of its forms.
    fn code<T>(&self, name: &str, form: impl FnOnce(&'db Emitted) -> Result<T, &'db Fault>) -> Option<T> {
        let name = Symbol::intern(name);
        let found = self.catalog.named(name).map(|definition| (definition, self.catalog.emitted(definition)));
        self.questions.borrow_mut().add_code(name, found.map(|(_, emitted)| emitted));
        let (definition, emitted) = found?;
        self.unless_fault(definition, form(emitted))
    }
}

impl Records for Linker<'_> {
    fn record(&self, id: RecordId) -> Option<&Record> {
        let record = self.scope.record(id);
        self.questions.borrow_mut().add_record(id, record);
        record
    }
}

impl<'db> Program<'db> for Linker<'db> {
    fn dialect(&self) -> &Dialect {
        &self.scope.dialect
    }

    fn checked(&self, name: &str) -> Option<&'db Checked> {
        self.checked_at(self.definition_named(name)?)
    }
}

impl PreparedDefinitions for Linker<'_> {
    fn prepared(&self, name: &str) -> Option<&Prepared> {
        if name.starts_with(LIBRARY_PREFIX) {
            return self.db.shared().library.function(name);
        }
        self.code(name, |emitted| emitted.prepared(self.db))
    }

    fn objection_to(&self, requirement: Requirement) -> Option<String> {
        objection_for_vulkan(self.options, &self.scope.dialect, requirement)
    }

    fn lines(&self, definition: &str, positions: &[Position]) -> Vec<SourceLine> {
        Definitions::lines(self, definition, positions)
    }
}

impl Definitions for Linker<'_> {
    fn fragment(&self, name: &str) -> Option<&Fragment> {
        self.code(name, |emitted| emitted.fragment(self.db))
    }

    /// What only a block declares is external too (C99 6.2.2).
    fn is_external(&self, name: &str) -> bool {
        let name = Symbol::intern(name);
        match self.scope.symbol(name) {
            Some(symbol) => symbol.linkage == Linkage::External,
            None => self.catalog.named(name).is_none(),
        }
    }

    fn is_link_once(&self, name: &str) -> bool {
        let Some(program) = &self.scope.program else { return false };
        let job = self.definition_named(name).and_then(|index| self.catalog.declared(index).job.as_ref());
        job.is_some_and(|job| program.is_shared(job, &self.surroundings()))
    }

    fn changers(&self, variable: &str) -> &[Changer] {
        let changers = self.definition_named(variable).and_then(|index| self.all_changers().get(&index));
        changers.map_or(&[], Vec::as_slice)
    }

    fn declared_alignment(&self, variable: &str) -> Option<u64> {
        self.alignment_of_import(Symbol::intern(variable))
    }

    fn struct_members(&self, symbols: &[&str], is_opaque: &dyn Fn(&str) -> bool) -> Option<Fragment> {
        let types = symbols.iter().flat_map(|name| self.types_of(name));
        let user = self.checked_at(self.roots().next()?)?;
        Some(spvc_backend::emit(&lower::lower_pointees(types, is_opaque, user, &self.surroundings())?))
    }

    fn objection_to(&self, requirement: Requirement) -> Option<String> {
        objection(self.options, &self.scope.dialect, requirement)
    }

    fn build_options(&self) -> Vec<String> {
        self.options.driver_options()
    }

    /// Only this makes a module depend on where its tokens are.
    fn lines(&self, definition: &str, positions: &[Position]) -> Vec<SourceLine> {
        let Some(item) = self.item_of(definition) else { return Vec::new() };
        let (db, unit, preprocessed) = (self.db, self.unit, segments(self.db, self.unit));
        let (number, index) = preprocessed.find(item);
        let segment = &preprocessed.segments[number];
        let mut own_origins = self.own_origins.borrow_mut();
        let origins = if preprocessed.main.as_ref().is_ok_and(|main| segment.files()[0].path == main.path) {
            &own_origins.entry(number).or_insert_with(|| preprocessed.passing_origins(db, unit, number))
                [index]
        } else {
            let Some((_, origins)) = preprocessed.origins(db, unit, item) else { return Vec::new() };
            origins
        };
        let mut latest: Option<(&Path, Arc<str>)> = None;
        let line = |at: &Position| {
            let (path, line) = segment.line(origins[(at.0 as usize).min(origins.len() - 1)].position);
            latest.take_if(|(known, _)| known.as_os_str() != path.as_os_str());
            let file = latest.get_or_insert_with(|| (path, path.to_string_lossy().into())).1.clone();
            SourceLine { file, line: line.number, column: line.span.start as u32 + 1 }
        };
        positions.iter().map(line).collect()
    }
}

fn objection(options: &Options, dialect: &Dialect, requirement: Requirement) -> Option<String> {
    match requirement {
        Requirement::Version(needed) => Some(format!("this {}", options.objection_to(needed)?)),
        Requirement::Capability(capability) => {
            let features = Feature::behind(capability);
            let is_off = features.iter().all(|&feature| dialect.switched_off.contains(feature));
            Some(format!("this needs {}", dialect.lack_of(*features.first().filter(|_| is_off)?)?))
        }
        Requirement::Extension(_) | Requirement::ExtensionBefore(..) | Requirement::Feature(_) => None,
    }
}

pub(super) fn objection_for_vulkan(
    options: &Options,
    dialect: &Dialect,
    requirement: Requirement,
) -> Option<String> {
    // Vulkan divides the sub-groups' functions among their capabilities in another way than OpenCL does.
    let is_of_sub_groups = matches!(requirement, Requirement::Capability(capability)
            if Feature::behind(capability).iter().any(|feature| feature.name().starts_with("cl_khr_subgroup")));
    if is_of_sub_groups { None } else { objection(options, dialect, requirement) }
}
