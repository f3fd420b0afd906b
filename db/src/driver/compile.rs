//! Drives one unit through the queries. Threads start here, between queries and never within one.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use spvc_frontend::diagnostic::{Message, Warning, errors, warnings};
use spvc_frontend::preprocess::OpenError;

use crate::diagnostics::levels::Timeline;
use crate::diagnostics::lints::across_definitions;
use crate::diagnostics::locate;
use crate::diagnostics::unlocated::{Detail, Findings, severity};
use crate::driver::module_file::ModuleFile;
use crate::driver::workers::Workers;
use crate::input::files::Spelled;
use crate::interruption::{Fault, catch_fault};
use crate::queries::database::Database;
use crate::queries::{
    Catalog, Linker, Preprocessed, Unit, check, definitions, lints, modules, pieces, scope, source,
};
use crate::{Compilation, Diagnostic, Options, Output, Severity};

pub(crate) struct Outcome {
    pub compilation: Arc<Compilation>,
    /// The files that it depends on, as it spelled them. `None` if a fault left them unknown.
    pub inputs: Option<Vec<Spelled>>,
    /// The stored results that it used. They stay in the store for as long as these are held.
    pub results: Vec<Arc<dyn Any + Send + Sync>>,
}

/// The `trusted` definitions are known to have nothing to report, and are checked only if a root reaches them.
pub(crate) fn unit(db: &Database, workers: &Workers, unit: Unit, trusted: &FxHashSet<u32>) -> Outcome {
    let path = unit.path(db);
    catch_fault(format_args!("compiling `{}`", path.display()), || run(db, workers, unit, trusted))
        .unwrap_or_else(|Fault(message)| {
            let diagnostics = vec![unlocated(Severity::Fault, &errors::internal_fault(&message))];
            let compilation =
                Compilation { diagnostics, files: vec![path.clone()], ..Compilation::default() };
            Outcome { compilation: Arc::new(compilation), inputs: None, results: Vec::new() }
        })
}

fn run(db: &Database, workers: &Workers, unit: Unit, trusted: &FxHashSet<u32>) -> Outcome {
    if let Some(module) = ModuleFile::of(db, unit) {
        return module.compile(db, unit);
    }
    let preprocessed = pieces(db, unit);
    let mut compilation = files_of(db, unit, preprocessed);
    compilation.diagnostics.extend(unknown_warnings(unit.options(db)));
    compilation.defines_kernel =
        scope(db, unit).definitions.iter().any(|definition| definition.header.is_kernel());

    let wanted = Timeline::new(unit.options(db), preprocessed).ever_enabled();
    let numbered = (0..).zip(definitions(db, unit).iter().copied());
    let mut untrusted: Vec<_> = numbered.filter(|(index, _)| !trusted.contains(index)).collect();
    workers.for_each(db, &untrusted, |db, &(_, definition)| _ = lints(db, definition, wanted));
    let catalog = Catalog::new(db, unit);
    untrusted.extend(catalog.numbered_instances());
    let mut unit_lints = Vec::new();
    let mut findings = Findings::new(db, unit, &untrusted);
    if !findings.has_errors() && !compilation.has_errors() {
        emit_reachable(db, workers, unit);
        match modules(db, unit) {
            Ok(_) if unit.output(db) == Output::Editor => {}
            Ok(modules) => compilation.modules = modules.clone(),
            Err(unlinkable) => findings.add_unlinkable(db, unit, unlinkable),
        }
        if !findings.has_errors() {
            unit_lints = across_definitions(db, unit, wanted);
        }
    }
    for (definition, found) in &unit_lints {
        findings.add_in(catalog, *definition, found);
    }
    if findings.has_errors() {
        compilation.modules.clear();
    }

    report(db, unit, findings, &mut compilation);

    let pieces = preprocessed.passages.iter().map(|passage| passage.piece.clone() as _);
    let results =
        pieces.chain(untrusted.iter().map(|&(_, definition)| check(db, definition).clone() as _)).collect();
    let inputs = preprocessed.probed.clone();
    Outcome { compilation: Arc::new(compilation), inputs: Some(inputs), results }
}

/// Gives a compilation the findings that are to be shown.
pub(crate) fn report(db: &Database, unit: Unit, findings: Findings, compilation: &mut Compilation) {
    let (shown, omitted_errors) = findings.into_shown();
    let in_items = shown.iter().filter(|finding| !matches!(finding.detail, Detail::Preprocessor(..)));
    pieces(db, unit).expect_origins(db, unit, in_items.map(|finding| finding.place.item).collect());
    // A macro or a header that is used twice in one place says the same thing twice.
    let mut seen = FxHashSet::default();
    let located = shown.iter().map(|finding| locate::diagnostic(db, unit, finding));
    compilation
        .diagnostics
        .extend(located.filter(|found| seen.insert((found.message.clone(), found.location.clone()))));
    compilation.omitted_errors = omitted_errors;
}

/// A compilation that so far says which files the unit has, and whether the main one could be read.
pub(crate) fn files_of(db: &Database, unit: Unit, preprocessed: &Preprocessed) -> Compilation {
    let mut compilation = Compilation::default();
    let mut seen = FxHashSet::default();
    for (file, spelling) in preprocessed.probed.iter().filter(|(file, _)| seen.insert(*file)) {
        let is_missing = matches!(source(db, unit, *file), Err(OpenError::Missing));
        if is_missing { &mut compilation.missing_files } else { &mut compilation.files }
            .push(spelling.clone());
    }
    if unit.options(db).has_system_folders() {
        compilation.system_files = system_files(preprocessed, &compilation.files);
    }
    if let Err(error) = &preprocessed.main {
        let reason = match error {
            OpenError::Missing => "there is no such file",
            OpenError::Unreadable(reason) => reason,
        };
        let message = errors::unreadable_file(unit.path(db).display(), reason);
        compilation.diagnostics.push(unlocated(Severity::Error, &message));
    }
    compilation
}

/// Those of a unit's files that are system headers by every way in which it came to them.
fn system_files(preprocessed: &Preprocessed, files: &[PathBuf]) -> Vec<PathBuf> {
    let inputs: FxHashMap<&Path, _> =
        preprocessed.probed.iter().map(|(file, path)| (&**path, file)).collect();
    let mut are_system = FxHashMap::default();
    for opened in preprocessed.passages.iter().flat_map(|passage| passage.files()) {
        *are_system.entry(inputs.get(&*opened.path)).or_insert(true) &= opened.is_system;
    }
    files.iter().filter(|path| are_system.get(&inputs.get(path.as_path())) == Some(&true)).cloned().collect()
}

/// Emits the roots, then what they refer to, and so on, so that linking finds each fragment ready.
fn emit_reachable(db: &Database, workers: &Workers, unit: Unit) {
    let linker = Linker::new(db, unit);
    let mut wave: Vec<u32> = linker.roots().collect();
    let mut seen: FxHashSet<u32> = wave.iter().copied().collect();
    while !wave.is_empty() {
        workers.for_each(db, &wave, |db, &definition| _ = Linker::new(db, unit).emit(definition));
        let references = wave
            .iter()
            .filter_map(|&definition| linker.emit(definition))
            .flat_map(|fragment| fragment.references());
        wave = references
            .filter_map(|name| linker.definition_named(name))
            .filter(|&used| seen.insert(used))
            .collect();
    }
}

fn unknown_warnings(options: &Options) -> impl Iterator<Item = Diagnostic> {
    let severity =
        severity(options.warning_levels.of(Warning::UnknownOption)).filter(|_| !options.no_warnings);
    options
        .unknown_warnings
        .iter()
        .filter_map(move |option| Some(unlocated(severity?, &warnings::unknown_warning_option(option))))
}

pub(crate) fn unlocated(severity: Severity, message: &Message) -> Diagnostic {
    Diagnostic {
        severity,
        kind: message.kind(),
        name: message.warning().map(|warning| warning.name().into()),
        message: message.text.to_string(),
        not_found: None,
        location: None,
        label: None,
        notes: Vec::new(),
        suggestions: Vec::new(),
    }
}
