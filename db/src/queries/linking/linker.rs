//! From a unit's definitions to its modules: the roots, what they reach, and linking.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use spvc_backend::{
    Changer, Definitions, Fragment, LinkError, LinkProblem, ModuleKind, Needs, Position, Requirement,
    SourceLine,
};
use spvc_frontend::diagnostic::{Message, errors};
use spvc_frontend::dialect::Feature;
use spvc_frontend::lower;
use spvc_frontend::scope::{Definition, FileScope, Linkage};
use spvc_frontend::syntax::Symbol;
use spvc_frontend::tree::Checked;

use super::interface::{Changers, Uses};
use crate::interruption::Fault;
use crate::queries::database::Db;
use crate::queries::database::profile::Stage;
use crate::queries::{Catalog, Unit, check, pieces};
use crate::reflection::requirements;
use crate::reflection::{self, Description};
use crate::{Kernel, Module, Options, Output, Requirements};

/// Why a unit whose definitions are all sound has no module.
#[derive(PartialEq)]
pub(crate) enum Unlinkable {
    Errors(Vec<LinkError>),
    /// With an index into the [`Catalog`].
    Fault(u32, Fault),
}

/// The modules of a unit that has no errors so far.
#[salsa::tracked]
pub(crate) fn modules(db: &dyn Db, unit: Unit) -> Result<Vec<Module>, Unlinkable> {
    let linker = Linker::new(db, unit);
    let name = |index: u32| linker.catalog.declared(index).header.linkage_name.as_str();
    let roots: Vec<&str> = linker.roots().map(name).collect();
    let (groups, kind) = match unit.output(db) {
        Output::Object => (vec![roots], ModuleKind::Object),
        Output::Editor if unit.linked_into(db).is_some() => (vec![roots], ModuleKind::Object),
        _ if roots.is_empty() => return Ok(Vec::new()),
        Output::Program | Output::Editor => (vec![roots], ModuleKind::Program),
        Output::ProgramPerKernel => {
            let groups = spvc_backend::kernel_groups(&roots, &linker).into_iter();
            (
                groups.map(|group| group.into_iter().map(|kernel| roots[kernel]).collect()).collect(),
                ModuleKind::Program,
            )
        }
    };

    let (mut modules, mut errors) = (Vec::new(), Vec::new());
    for roots in groups {
        db.shared().canceller.unwind_if_cancelled();
        let link = || spvc_backend::link(&roots, &linker, kind, linker.scope.dialect.target);
        match db.shared().profiler.record(Stage::Link, None, link) {
            Ok(mut module) => {
                linker.limit(&mut module.needs);
                let description = linker
                    .options
                    .reflections()
                    .next()
                    .map(|_| reflection::describe(&linker, linker.options, &module));
                modules.push(publish(module, description));
            }
            Err(more) => errors.extend(more),
        }
    }
    match linker.fault.into_inner() {
        Some(fault) => Err(fault),
        None if errors.is_empty() => Ok(modules),
        None => Err(Unlinkable::Errors(errors)),
    }
}

pub(crate) fn publish(module: spvc_backend::Module, description: Option<Description>) -> Module {
    let kernels =
        module.kernels.into_iter().map(|kernel| Kernel { name: kernel.name, code_hash: kernel.hash.0 });
    Module {
        bytes: module.bytes.into(),
        kernels: kernels.collect(),
        needs: requirements::optional(&module.needs),
        requirements: Requirements::new(&module.needs),
        description: description.map(Arc::new),
    }
}

/// A unit as linking sees it. Definitions are indices into its [`Catalog`].
pub(crate) struct Linker<'db> {
    pub(super) db: &'db dyn Db,
    pub(super) unit: Unit,
    options: &'db Options,
    pub(super) scope: &'db FileScope,
    pub catalog: Catalog<'db>,
    pub(super) changers: OnceCell<Changers>,
    pub(super) uses: OnceCell<Uses<'db>>,
    fault: RefCell<Option<Unlinkable>>,
}

impl<'db> Linker<'db> {
    pub fn new(db: &'db dyn Db, unit: Unit) -> Self {
        let catalog = Catalog::new(db, unit);
        Self {
            db,
            unit,
            options: unit.options(db),
            scope: catalog.scope,
            catalog,
            changers: OnceCell::new(),
            uses: OnceCell::new(),
            fault: RefCell::new(None),
        }
    }

    /// The kernels and, in an object, all else that has external linkage or whose value other objects may need.
    pub fn roots(&self) -> impl Iterator<Item = u32> {
        let exports = self.unit.output(self.db) == Output::Object;
        let is_root = move |(definition, index): &(&Definition, u32)| {
            self.scope.symbol(definition.header.linkage_name).is_some_and(|symbol| {
                symbol.definition == Some(*index)
                    && (definition.header.is_kernel() || (exports && symbol.linkage == Linkage::External))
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
            let fragment = self.emit(user)?;
            if let Some(at) = fragment.position_of(name) {
                return Some((user, at));
            }
            let used = fragment.references().filter_map(|name| self.definition_named(name));
            pending.extend(used.filter(|&used| seen.insert(used)));
        }
        None
    }

    /// Takes from what some of its code needs the orders and scopes that are switched off.
    pub fn limit(&self, needs: &mut Needs) {
        requirements::limit_orders_and_scopes(needs, |feature| self.scope.dialect.has(feature));
    }

    pub fn scope(&self) -> &'db FileScope {
        self.scope
    }

    /// The position in the unit of the item that defines a name.
    pub fn item_of(&self, name: &str) -> Option<u32> {
        Some(self.catalog.declared(self.definition_named(name)?).item)
    }

    pub fn checked(&self, name: &str) -> Option<&'db Checked> {
        self.checked_at(self.definition_named(name)?)
    }

    pub(super) fn checked_at(&self, definition: u32) -> Option<&'db Checked> {
        check(self.db, self.catalog.definition(definition)).checked.as_ref().ok()
    }

    pub fn message(&self, error: &LinkError) -> Message {
        // The back end knows what C++ declares only by its mangled name.
        let source_name = |linkage_name: &str| {
            let mut uses = self.checked(&error.definition).into_iter().flat_map(|checked| &checked.uses);
            let used = uses.find(|used| used.linkage_name.as_str() == linkage_name);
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
        let (compiled, header) =
            (check(self.db, self.catalog.definition(definition)), &self.catalog.declared(definition).header);
        let is_exported_variable = !header.is_function()
            && self.unit.output(self.db) == Output::Object
            && self.is_external(header.linkage_name.as_str());
        let fragment = if is_exported_variable {
            compiled.export(self.db)
        } else {
            compiled.fragment(self.db, self.unit)
        };
        if let Err(fault) = fragment {
            self.fault.borrow_mut().get_or_insert_with(|| Unlinkable::Fault(definition, fault.clone()));
        }
        fragment.ok()
    }
}

impl Definitions for Linker<'_> {
    fn fragment(&self, name: &str) -> Option<&Fragment> {
        self.emit(self.definition_named(name)?)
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
        self.definition_named(variable)
            .and_then(|index| self.all_changers().get(&index))
            .map_or(&[], Vec::as_slice)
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
        let dialect = &self.scope.dialect;
        match requirement {
            Requirement::Version(needed) => Some(format!("this {}", self.options.objection_to(needed)?)),
            Requirement::Capability(capability) => {
                let features = Feature::behind(capability);
                let is_off = features.iter().all(|&feature| dialect.switched_off.contains(feature));
                Some(format!("this needs {}", dialect.lack_of(*features.first().filter(|_| is_off)?)?))
            }
            Requirement::Extension(_) | Requirement::ExtensionBefore(..) | Requirement::Feature(_) => None,
        }
    }

    fn build_options(&self) -> Vec<String> {
        self.options.driver_options()
    }

    /// Only this makes a module depend on where its tokens are.
    fn lines(&self, definition: &str, positions: &[Position]) -> Vec<SourceLine> {
        let origins = self
            .item_of(definition)
            .and_then(|item| pieces(self.db, self.unit).origins(self.db, self.unit, item));
        let Some((passage, origins)) = origins else { return Vec::new() };
        let mut latest: Option<(&Path, Arc<str>)> = None;
        let line = |at: &Position| {
            let (path, line) = passage.line(origins[(at.0 as usize).min(origins.len() - 1)].position);
            latest.take_if(|(known, _)| known.as_os_str() != path.as_os_str());
            let file = latest.get_or_insert_with(|| (path, path.to_string_lossy().into())).1.clone();
            SourceLine { file, line: line.number, column: line.span.start as u32 + 1 }
        };
        positions.iter().map(line).collect()
    }
}
