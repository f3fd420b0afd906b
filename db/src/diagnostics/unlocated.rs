//! Gathers a unit's diagnostics from its stages, and decides which are shown. Nothing is located yet, since
//! that is the costly part.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use spvc_frontend::diagnostic::{self, Anchor, Level, Levels, Message, Note, Warning};
use spvc_frontend::lint::{self, Lint};
use spvc_frontend::scope::Place;
use spvc_frontend::syntax::TokenIndex;

use super::Timeline;
use super::locate::{self, Detail, TokenOrigin, Unlocated};
use crate::input::Unit;
use crate::interruption::Fault;
use crate::queries::{Catalog, CheckResult, Db, Linker, Unlinkable, segments};
use crate::{Compilation, Diagnostic, Options, Severity};

pub(crate) const DEFAULT_ERROR_LIMIT: usize = 20;

pub(crate) struct Collector<'db> {
    db: &'db dyn Db,
    unit: Unit,
    options: &'db Options,
    timeline: Timeline,
    list: Vec<Unlocated<'db>>,
}

impl<'db> Collector<'db> {
    pub fn of_preprocessor(db: &'db dyn Db, unit: Unit) -> Self {
        let options = unit.options(db);
        let timeline = Timeline::new(options, segments(db, unit));
        let mut collector = Self { db, unit, options, timeline, list: Vec::new() };
        let main = segments(db, unit).main.as_ref().ok().filter(|main| !is_header(&main.path));
        for (number, (place, segment, problem)) in segments(db, unit).problems().enumerate() {
            if problem.message.warning().is_some_and(Warning::is_for_main_file)
                && !main.is_some_and(|main| segment.is_in(main, problem.position))
            {
                continue;
            }
            let levels = collector.timeline.at_problem(number);
            collector.add_under(levels, place, Detail::Preprocessor(segment, problem));
        }
        collector
    }

    /// Those of the stages up to checking, for these definitions with their indices.
    pub fn new(db: &'db dyn Db, unit: Unit, definitions: &[(u32, &'db Arc<CheckResult>)]) -> Self {
        let mut collector = Self::of_preprocessor(db, unit);
        let catalog = Catalog::new(db, unit);
        for (item, diagnostic) in &catalog.scope.diagnostics {
            if !collector.repeats_system_typedef(catalog, diagnostic) {
                collector.add_checked(catalog, *item, Cow::Borrowed(diagnostic));
            }
        }
        if let Some((user, excess)) = &catalog.instances.excess {
            collector.add_in(catalog, *user, Cow::Borrowed(excess));
        }
        let wanted = collector.timeline.ever_enabled();
        for &(index, result) in definitions {
            match &result.checked {
                Ok(checked) => {
                    for found in &checked.diagnostics {
                        collector.add_in(catalog, index, Cow::Borrowed(found));
                    }
                }
                Err(fault) => collector.add_fault(catalog.place(index), fault),
            }
            result.body_lints(wanted).into_iter().for_each(|lint| collector.add_lint(catalog, index, lint));
            for found in result.scope_lints(catalog.view(index), wanted) {
                collector.add_owned_lint(catalog, index, found);
            }
        }
        if wanted.contains(Warning::MisleadingIndentation) {
            collector.add_misleading_statements(catalog);
        }
        let items = || segments(db, unit).items().map(AsRef::as_ref).collect();
        for (item, lint) in lint::across_declarations(catalog.scope, items, wanted) {
            if collector.holds(&lint, item) {
                collector.add_checked(catalog, item, Cow::Owned(lint.diagnostic));
            }
        }
        collector
    }

    pub fn add_unlinkable(&mut self, unlinkable: &Unlinkable) {
        let linker = Linker::new(self.db, self.unit);
        match unlinkable {
            Unlinkable::Fault(index, fault) => self.add_fault(linker.catalog.place(*index), fault),
            Unlinkable::Errors(errors) => {
                for error in errors {
                    let item = linker.item_of(&error.definition).expect("the linker names what it was given");
                    let place = Place { item, token: TokenIndex(error.at.0) };
                    self.add(place, Detail::Message(linker.message(error)));
                }
            }
        }
    }

    fn add_lint(&mut self, catalog: Catalog, definition: u32, lint: &'db Lint) {
        if self.holds(lint, catalog.declared(definition).item) {
            self.add_in(catalog, definition, Cow::Borrowed(&lint.diagnostic));
        }
    }

    pub fn add_owned_lint(&mut self, catalog: Catalog, definition: u32, lint: Lint) {
        if self.holds(&lint, catalog.declared(definition).item) {
            self.add_in(catalog, definition, Cow::Owned(lint.diagnostic));
        }
    }

    /// Whether a lint's proviso is met. Finding out takes a run of the preprocessor, so it is the last resort.
    fn holds(&self, lint: &Lint, item: u32) -> bool {
        let preprocessed = segments(self.db, self.unit);
        let origins =
            || preprocessed.origins(self.db, self.unit, item).map_or(&[][..], |(_, origins)| origins);
        preprocessed.main.as_ref().is_ok_and(|main| lint.holds(main, preprocessed.segment_of(item), origins))
    }

    fn add_misleading_statements(&mut self, catalog: Catalog) {
        let preprocessed = segments(self.db, self.unit);
        for (segment, items) in preprocessed.items_by_segment() {
            if !lint::may_mislead(segment) {
                continue;
            }
            for item in items {
                let Some((_, origins)) = preprocessed.origins(self.db, self.unit, item) else { continue };
                for found in lint::misleading_statements(segment, &preprocessed.item(item).tokens, origins) {
                    self.add_checked(catalog, item, Cow::Owned(found));
                }
            }
        }
    }

    fn add_in(&mut self, catalog: Catalog, definition: u32, found: Cow<'db, diagnostic::Diagnostic>) {
        let earlier = self.list.len();
        self.add_checked(catalog, catalog.declared(definition).item, found);
        self.list[earlier..].iter_mut().for_each(|unlocated| unlocated.definition = Some(definition));
    }

    fn add_checked(&mut self, catalog: Catalog, item: u32, found: Cow<'db, diagnostic::Diagnostic>) {
        let item =
            found.item.and_then(|other| catalog.scope.program.as_ref()?.position(other)).unwrap_or(item);
        let (Anchor::At(token) | Anchor::After(token)) = found.anchor;
        self.add(Place { item, token }, Detail::Checker(found));
    }

    fn add_fault(&mut self, place: Place, fault: &Fault) {
        let detail = Detail::Message(fault.message());
        self.list.push(Unlocated { place, severity: Severity::of(fault), detail, definition: None });
    }

    fn add(&mut self, place: Place, detail: Detail<'db>) {
        self.add_under(self.timeline.at(place), place, detail);
    }

    fn add_under(&mut self, levels: Levels, place: Place, detail: Detail<'db>) {
        let warning = detail.message().warning();
        let severity = severity(warning.map_or(Level::Error, |warning| levels.of(warning)));
        // Its user cannot mend a system header. As in clang, what it says with `#warning` is still shown.
        let may_be_excused =
            severity.is_some() && warning.is_some_and(|warning| warning != Warning::Directive);
        if may_be_excused && self.options.has_system_folders() && self.is_in_system_header(place, &detail) {
            return;
        }
        self.list.extend(severity.map(|severity| Unlocated { place, severity, detail, definition: None }));
    }

    /// A program may well supply what only some systems' headers have.
    fn repeats_system_typedef(&self, catalog: Catalog, found: &diagnostic::Diagnostic) -> bool {
        let (Some(Warning::TypedefRedefinition), [Note::Declaration(name, _)]) =
            (found.message.warning(), &found.notes[..])
        else {
            return false;
        };
        !self.options.no_warnings
            && catalog.scope.declaration(*name).is_some_and(|first| self.is_from_system_header(first))
    }

    fn is_from_system_header(&self, place: Place) -> bool {
        TokenOrigin::of(self.db, self.unit, place.item, Anchor::At(place.token))
            .is_some_and(|site| site.segment.is_in_system_header(site.origin.position))
    }

    fn is_in_system_header(&self, place: Place, detail: &Detail) -> bool {
        match detail {
            Detail::Preprocessor(segment, problem) => segment.is_in_system_header(problem.position),
            _ => self.is_from_system_header(place),
        }
    }

    pub fn has_errors(&self) -> bool {
        self.list.iter().any(|unlocated| unlocated.severity != Severity::Warning)
    }

    /// Locates those that are to be shown, and gives them to a compilation.
    pub fn report(self, compilation: &mut Compilation) {
        let (db, unit) = (self.db, self.unit);
        let (shown, omitted_errors) = self.into_shown();
        let in_items = shown.iter().filter(|unlocated| !matches!(unlocated.detail, Detail::Preprocessor(..)));
        segments(db, unit).expect_origins(db, unit, in_items.map(|unlocated| unlocated.place.item).collect());
        // A macro or a header that is used twice in one place says the same thing twice.
        let mut seen = FxHashSet::default();
        let located = shown.iter().map(|unlocated| locate::diagnostic(db, unit, unlocated));
        let distinct = located.filter(|found| seen.insert((found.message.clone(), found.location.clone())));
        compilation.diagnostics.extend(distinct);
        compilation.omitted_errors = omitted_errors;
    }

    /// A diagnostic for each `-W` that names no warning, and each `-cl-ext=` that names no extension.
    pub fn unknown_names(options: &Options) -> Vec<Diagnostic> {
        let diagnostic = |message: Message| {
            let severity = severity(options.warning_levels.of(message.warning()?))?;
            Some(Diagnostic::new(severity, &message))
        };
        options.unknown_names().filter(|_| !options.no_warnings).filter_map(diagnostic).collect()
    }

    /// Those to show, in source order, and how many errors are left out for their number. A fault is always shown.
    fn into_shown(mut self) -> (Vec<Unlocated<'db>>, usize) {
        self.list.sort_by_key(|unlocated| (unlocated.place.item, unlocated.place.token));
        let limit = self.options.error_limit.unwrap_or(DEFAULT_ERROR_LIMIT);
        let (mut errors, mut is_past_fatal) = (0, false);
        self.list.retain(|unlocated| {
            if unlocated.severity == Severity::Fault || is_past_fatal {
                return unlocated.severity == Severity::Fault;
            }
            is_past_fatal = matches!(unlocated.detail, Detail::Preprocessor(_, problem) if problem.is_fatal);
            let has_room = errors < limit;
            errors += usize::from(unlocated.severity == Severity::Error);
            has_room
        });
        (self.list, errors.saturating_sub(limit))
    }
}

/// An editor makes a unit of a header that nothing includes.
fn is_header(path: &Path) -> bool {
    matches!(path.extension().and_then(OsStr::to_str), Some("h" | "hh" | "hpp" | "clh" | "inc" | "inl"))
}

fn severity(level: Level) -> Option<Severity> {
    match level {
        Level::Ignored => None,
        Level::Warning => Some(Severity::Warning),
        Level::Error => Some(Severity::Error),
    }
}
