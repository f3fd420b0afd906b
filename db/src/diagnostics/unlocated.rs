//! Gathers a unit's diagnostics from its stages, and decides which are shown. Nothing is located yet, since
//! that is the costly part.

use spvc_frontend::diagnostic::{self, Anchor, Level, Levels, Message, Warning, errors};
use spvc_frontend::preprocess::{Passage, Problem};
use spvc_frontend::scope::Place;
use spvc_frontend::syntax::TokenIndex;

use crate::diagnostics::levels::Timeline;
use crate::diagnostics::locate::Site;
use crate::queries::database::Db;
use crate::queries::{Catalog, Definition, Linker, Unit, Unlinkable, check, lints, pieces};
use crate::{Options, Severity};

pub(crate) const DEFAULT_ERROR_LIMIT: usize = 20;

pub(crate) struct Finding<'db> {
    pub place: Place,
    pub severity: Severity,

    pub detail: Detail<'db>,
    /// The definition that it was found in, since that may be an instance of a template.
    pub definition: Option<u32>,
}

pub(crate) enum Detail<'db> {
    Preprocessor(&'db Passage, &'db Problem),
    Checker(&'db diagnostic::Diagnostic),
    /// From the back end, or a fault.
    Message(Message),
}

impl Detail<'_> {
    pub fn message(&self) -> &Message {
        match self {
            Self::Preprocessor(_, problem) => &problem.message,
            Self::Checker(found) => &found.message,
            Self::Message(message) => message,
        }
    }
}

pub(crate) struct Findings<'db> {
    db: &'db dyn Db,
    unit: Unit,
    options: &'db Options,
    timeline: Timeline,
    list: Vec<Finding<'db>>,
}

impl<'db> Findings<'db> {
    pub fn of_preprocessor(db: &'db dyn Db, unit: Unit) -> Self {
        let mut findings = Self {
            db,
            unit,
            options: unit.options(db),
            timeline: Timeline::new(unit.options(db), pieces(db, unit)),
            list: Vec::new(),
        };
        for (number, (place, passage, problem)) in pieces(db, unit).problems().enumerate() {
            let levels = findings.timeline.at_problem(number);
            findings.add_under(levels, place, Detail::Preprocessor(passage, problem));
        }
        findings
    }

    /// Those of the stages up to checking, for these definitions with their indices.
    pub fn new(db: &'db dyn Db, unit: Unit, definitions: &[(u32, Definition<'db>)]) -> Self {
        let mut findings = Self::of_preprocessor(db, unit);
        let catalog = Catalog::new(db, unit);
        for (item, diagnostic) in &catalog.scope.diagnostics {
            findings.add_checked(catalog, *item, diagnostic);
        }
        catalog.instances.excess.iter().for_each(|(user, excess)| findings.add_in(catalog, *user, excess));
        let wanted = findings.timeline.ever_enabled();
        for &(index, definition) in definitions {
            let declared = catalog.declared(index);
            match &check(db, definition).checked {
                Ok(checked) => {
                    checked.diagnostics.iter().for_each(|found| findings.add_in(catalog, index, found))
                }
                Err(fault) => {
                    findings.add_fault(Place { item: declared.item, token: declared.header.at }, &fault.0)
                }
            }
            for found in lints(db, definition, wanted) {
                // A macro often gives a value that only some of its users want.
                let is_excused = found.message.warning() == Some(Warning::UnusedValue)
                    && Site::of(db, unit, declared.item, found.anchor)
                        .is_some_and(|site| site.origin.written_by.is_some());
                if !is_excused {
                    findings.add_in(catalog, index, found);
                }
            }
        }
        findings
    }

    pub fn add_unlinkable(&mut self, db: &'db dyn Db, unit: Unit, unlinkable: &'db Unlinkable) {
        let declared = |index: u32| Catalog::new(db, unit).declared(index);
        match unlinkable {
            Unlinkable::Fault(index, fault) => {
                self.add_fault(
                    Place { item: declared(*index).item, token: declared(*index).header.at },
                    &fault.0,
                );
            }
            Unlinkable::Errors(errors) => {
                let linker = Linker::new(db, unit);
                for error in errors {
                    let index = linker
                        .definition_named(&error.definition)
                        .expect("the linker names what it was given");
                    let place = Place { item: declared(index).item, token: TokenIndex(error.at.0) };
                    self.add(place, Detail::Message(linker.message(error)));
                }
            }
        }
    }

    pub fn add_in(&mut self, catalog: Catalog, definition: u32, found: &'db diagnostic::Diagnostic) {
        let earlier = self.list.len();
        self.add_checked(catalog, catalog.declared(definition).item, found);
        self.list[earlier..].iter_mut().for_each(|finding| finding.definition = Some(definition));
    }

    fn add_checked(&mut self, catalog: Catalog, item: u32, found: &'db diagnostic::Diagnostic) {
        let item =
            found.item.and_then(|other| catalog.scope.program.as_ref()?.position(other)).unwrap_or(item);
        let (Anchor::At(token) | Anchor::After(token)) = found.anchor;
        self.add(Place { item, token }, Detail::Checker(found));
    }

    fn add_fault(&mut self, place: Place, message: &str) {
        self.list.push(Finding {
            place,
            severity: Severity::Fault,
            detail: Detail::Message(errors::internal_fault(message)),
            definition: None,
        });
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
        self.list.extend(severity.map(|severity| Finding { place, severity, detail, definition: None }));
    }

    fn is_in_system_header(&self, place: Place, detail: &Detail) -> bool {
        match detail {
            Detail::Preprocessor(passage, problem) => passage.is_in_system_header(problem.position),
            _ => Site::of(self.db, self.unit, place.item, Anchor::At(place.token))
                .is_some_and(|site| site.passage.is_in_system_header(site.origin.position)),
        }
    }

    pub fn has_errors(&self) -> bool {
        self.list.iter().any(|finding| finding.severity != Severity::Warning)
    }

    /// Those to show, in source order, and how many errors are left out for their number. A fault is always shown.
    pub fn into_shown(mut self) -> (Vec<Finding<'db>>, usize) {
        self.list.sort_by_key(|finding| (finding.place.item, finding.place.token));
        let limit = self.options.error_limit.unwrap_or(DEFAULT_ERROR_LIMIT);
        let (mut errors, mut is_past_fatal) = (0, false);
        self.list.retain(|finding| {
            if finding.severity == Severity::Fault || is_past_fatal {
                return finding.severity == Severity::Fault;
            }
            is_past_fatal = matches!(finding.detail, Detail::Preprocessor(_, problem) if problem.is_fatal);
            let has_room = errors < limit;
            errors += usize::from(finding.severity == Severity::Error);
            has_room
        });
        (self.list, errors.saturating_sub(limit))
    }
}

pub(crate) fn severity(level: Level) -> Option<Severity> {
    match level {
        Level::Ignored => None,
        Level::Warning => Some(Severity::Warning),
        Level::Error => Some(Severity::Error),
    }
}
