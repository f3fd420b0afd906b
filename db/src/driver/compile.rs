//! Compiles one unit. Asking for `modules` would be enough, but on one thread. So the definitions are checked and
//! emitted beforehand, side by side, and linking then finds every result ready.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use spvc_backend::ModuleKind;
use spvc_frontend::diagnostic::{Warnings, errors};
use spvc_frontend::dialect::CodeOptions;
use spvc_frontend::preprocess::OpenError;

use super::{ModuleFile, link};
use crate::diagnostics::{Collector, Timeline, lints};
use crate::input::{Spelled, Unit};
use crate::interruption::catch_fault;
use crate::queries::{
    Catalog, CheckResult, Database, Db, Emitted, Linked, Linker, Preprocessed, Trusted, Written, modules,
    scope, segments, source,
};
use crate::{Compilation, Diagnostic, Output};

#[derive(Default)]
pub(crate) struct Outcome {
    pub compilation: Arc<Compilation>,
    /// The files that it depends on, as it spelled them. `None` if a fault left them unknown.
    pub inputs: Option<Vec<Spelled>>,
    /// The stored results that it used. They stay in the store for as long as these are held.
    pub results: Vec<Arc<dyn Any + Send + Sync>>,
    /// Where its modules came from.
    pub linked: Option<Arc<Linked>>,
    /// It would be the same if its files' tokens were on other lines.
    pub ignores_line_numbers: bool,
}

/// The `trusted` definitions are checked only if a root reaches them.
pub(crate) fn unit(db: &Database, unit: Unit, trusted: &Trusted) -> Outcome {
    let path = unit.path(db);
    let run = || match ModuleFile::of(db, unit) {
        Some(module) => compile_module(db, unit, &module),
        None => compile_source(db, unit, trusted),
    };
    catch_fault(format_args!("compiling `{}`", path.display()), run).unwrap_or_else(|fault| {
        let compilation =
            Compilation { files: vec![path.into()], ..Compilation::failed(Diagnostic::fault(fault)) };
        Outcome { compilation: Arc::new(compilation), ..Outcome::default() }
    })
}

/// An object is the module as it stands, and a program is the module linked alone.
fn compile_module(db: &dyn Db, unit: Unit, file: &ModuleFile) -> Outcome {
    let mut compilation = Compilation { files: vec![file.path.into()], ..Compilation::default() };
    match file.assemble(unit.options(db)) {
        Ok(object) => {
            compilation.defines_kernel = !object.kernels.is_empty();
            match unit.output(db) {
                Output::Object => compilation.modules.push(object),
                _ => link::objects(db, &[unit], &[&object], ModuleKind::Program, &mut compilation),
            }
        }
        Err(diagnostic) => compilation.diagnostics.push(*diagnostic),
    }
    let inputs = Some(vec![(file.input, file.path.into())]);
    Outcome { compilation: Arc::new(compilation), inputs, ..Outcome::default() }
}

fn compile_source(db: &Database, unit: Unit, trusted: &Trusted) -> Outcome {
    let preprocessed = segments(db, unit);
    let mut compilation = files_of(db, unit, preprocessed);
    compilation.diagnostics.extend(Collector::unknown_names(unit.options(db)));
    compilation.defines_kernel =
        scope(db, unit).definitions.iter().any(|definition| definition.header.is_kernel());

    let wanted = Timeline::new(unit.options(db), preprocessed).ever_enabled();
    preprocessed.trusted.get_or_init(|| trusted.clone());
    let mut checked = check_written(db, unit, trusted, wanted);
    let catalog = Catalog::new(db, unit);
    checked.extend(catalog.instance_indices().map(|index| (index, catalog.checked(index))));
    let mut results: Vec<_> =
        preprocessed.segments.iter().map(|placed| placed.segment.clone() as _).collect();
    results.extend(catalog.written.shared.iter().map(|shared| shared.0.clone() as _));
    let own = checked.iter().filter(|&&(index, _)| catalog.written.shared_check(index).is_none());
    results.extend(own.map(|&(_, result)| result.clone() as _));

    let mut collector = Collector::new(db, unit, &checked);
    let mut linked = None;
    if !collector.has_errors() && !compilation.has_errors() {
        let has_hazards = |&(_, result): &(u32, &Arc<CheckResult>)| result.is_worth_summarizing();
        let may_need_ir =
            !unit.options(db).no_warnings && (!trusted.is_empty() || checked.iter().any(has_hazards));
        let reachable = emit_reachable(db, unit, may_need_ir);
        match &linked.insert(modules(db, unit).clone()).modules {
            Ok(modules) => {
                for (index, lint) in lints::across_definitions(db, unit, wanted) {
                    collector.add_owned_lint(catalog, index, lint);
                }
                if !collector.has_errors() && unit.output(db) != Output::Editor {
                    compilation.modules = modules.lock().clone();
                }
            }
            Err(unlinkable) => collector.add_unlinkable(unlinkable),
        }
        for (_, emitted) in reachable {
            emitted.lowered.release_ir();
            results.push(emitted.clone() as _);
        }
    }
    collector.report(&mut compilation);
    let ignores_line_numbers = compilation.diagnostics.is_empty()
        && !unit.options(db).dialect.code.contains(CodeOptions::DEBUG_INFORMATION)
        && !preprocessed.segments.iter().any(|placed| placed.segment.reads_line_numbers);
    let inputs = Some(preprocessed.probed.clone());
    Outcome { compilation: Arc::new(compilation), inputs, results, linked, ignores_line_numbers }
}

/// Checks and lints the definitions that are not `trusted`, and gives their results with their indices. No query runs for
/// one that another unit with the same prefix has checked.
pub(crate) fn check_written<'db>(
    db: &'db Database,
    unit: Unit,
    trusted: &Trusted,
    wanted: Warnings,
) -> Vec<(u32, &'db Arc<CheckResult>)> {
    let written = Written::new(db, unit);
    let indices = (0..written.count()).filter(|&index| !trusted.has(index));
    let unknown = Vec::from_iter(indices.clone().filter(|&index| written.shared_check(index).is_none()));
    db.for_each(&unknown, |db, &index| _ = written.checked(db, index).body_lints(wanted));
    indices.map(|index| (index, written.checked(db, index))).collect()
}

/// A compilation that so far says only which of the files that were looked for are there.
pub(super) fn with_files(db: &Database, unit: Unit, probed: &[Spelled]) -> Compilation {
    let mut compilation = Compilation::default();
    let mut seen = FxHashSet::default();
    for (file, spelling) in probed.iter().filter(|(file, _)| seen.insert(*file)) {
        let is_missing = matches!(source(db, unit, *file), Err(OpenError::Missing));
        let list = if is_missing { &mut compilation.missing_files } else { &mut compilation.files };
        list.push(spelling.clone());
    }
    compilation
}

/// The same, with which are system headers, and whether the main one could be read.
pub(crate) fn files_of(db: &Database, unit: Unit, preprocessed: &Preprocessed) -> Compilation {
    let mut compilation = with_files(db, unit, &preprocessed.probed);
    if unit.options(db).has_system_folders() {
        compilation.system_files = system_files(preprocessed, &compilation.files);
    }
    if let Err(error) = &preprocessed.main {
        let reason = match error {
            OpenError::Missing => "there is no such file",
            OpenError::Unreadable(reason) => reason,
        };
        let message = errors::unreadable_file(unit.path(db).display(), reason);
        compilation.diagnostics.push(Diagnostic::error(message));
    }
    compilation
}

/// Those of a unit's files that are system headers by every way in which it came to them.
fn system_files(preprocessed: &Preprocessed, files: &[PathBuf]) -> Vec<PathBuf> {
    let inputs: FxHashMap<&Path, _> =
        preprocessed.probed.iter().map(|(file, path)| (&**path, file)).collect();
    let mut are_system = FxHashMap::default();
    for opened in preprocessed.segments.iter().flat_map(|placed| placed.files()) {
        *are_system.entry(inputs.get(&*opened.path)).or_insert(true) &= opened.is_system;
    }
    files.iter().filter(|path| are_system.get(&inputs.get(path.as_path())) == Some(&true)).cloned().collect()
}

/// Emits the roots, then what they refer to, and so on. Gives each definition that it came to, with its index.
///
/// Unless the IR is to be kept, each definition's makes room for the next.
pub(super) fn emit_reachable(db: &Database, unit: Unit, keeps_ir: bool) -> Vec<(u32, &Arc<Emitted>)> {
    let linker = Linker::new(db, unit);
    let (catalog, has_lints) = (linker.catalog, !unit.options(db).no_warnings);
    let mut seen = FxHashSet::default();
    let mut wave: Vec<u32> = linker.roots().filter(|&root| seen.insert(root)).collect();
    let mut reachable = Vec::new();
    while !wave.is_empty() {
        let unknown = Vec::from_iter(
            wave.iter().copied().filter(|&index| catalog.written.shared_code(index).is_none()),
        );
        db.for_each(&unknown, |db, &index| {
            let lowered = &Catalog::new(db, unit).emitted(index).lowered;
            if !keeps_ir {
                lowered.release_ir();
            } else if has_lints && lowered.has_ir() && lowered.source.is_worth_summarizing() {
                // The lints run on one thread, so what they are sure to ask of a new function is worked out here.
                lowered.summary();
            }
        });
        let first = reachable.len();
        reachable.extend(wave.into_iter().map(|index| (index, catalog.emitted(index))));
        let names = reachable[first..].iter().flat_map(|(_, emitted)| &emitted.references);
        let used = names.filter_map(|&name| catalog.named(name));
        wave = used.filter(|&used| seen.insert(used)).collect();
    }
    reachable
}
