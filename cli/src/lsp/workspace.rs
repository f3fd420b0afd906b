//! The open documents, and the unit in which each is analysed.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{self as lsp, TextDocumentContentChangeEvent as Change, Uri};
use lsp_server::ErrorCode;
use rustc_hash::FxHashMap;
use spvc_db::{Options, Output, Session, Span, UnitId};

use super::inventory::{Inputs, Inventory};
use super::settings::Settings;
use super::text::{Encoding, Text};
use super::{Failure, Reply, uri};
use crate::project::is_source;

#[derive(Default)]
pub struct Workspace {
    pub session: Session,
    pub settings: Settings,
    pub documents: BTreeMap<PathBuf, Document>,
    /// The documents whose diagnostics may have changed, the most urgent last.
    pub stale: Vec<PathBuf>,
    /// The units that documents are analysed in, by their main files.
    units: BTreeMap<PathBuf, (UnitId, Setup)>,
    /// Those of the other variants and of linked modules, which only questions about the whole project need.
    other_units: FxHashMap<Inputs, Vec<UnitId>>,
    /// Kept until the disk is looked at again.
    project: Option<Project>,
}

#[derive(PartialEq)]
struct Setup {
    options: Options,
    is_linked: bool,
}

#[derive(Clone)]
pub struct Project {
    pub units: Vec<UnitId>,
    /// What is wrong with some settings, so that units may be missing.
    pub problem: Option<String>,
}

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    text: Arc<str>,
    /// The unit that it is analysed in, once that has been sought.
    context: Option<UnitId>,
    /// The last diagnostics that the client was sent, with their version.
    pub published: Option<(i32, Vec<lsp::Diagnostic>)>,
}

/// Turns places in files into the protocol's, dividing each file into lines once.
pub struct Locator<'a> {
    workspace: &'a Workspace,
    encoding: Encoding,
    texts: FxHashMap<PathBuf, Text>,
}

impl Setup {
    fn of(source: &Path, settings: &mut Settings) -> Self {
        Self { options: settings.options(source), is_linked: settings.is_linked(source) }
    }
}

impl Workspace {
    pub fn open(&mut self, params: lsp::DidOpenTextDocumentParams, encoding: Encoding) {
        let lsp::TextDocumentItem { uri, version, text, .. } = params.text_document;
        let path = uri::to_path(&uri);
        self.session.set_buffer(&path, Some(&without_byte_order_mark(&text, encoding)));
        let document = Document { uri, version, text: text.into(), context: None, published: None };
        self.documents.insert(path.clone(), document);
        self.refresh();
        self.outdate(Some(&path));
    }

    pub fn change(&mut self, params: lsp::DidChangeTextDocumentParams, encoding: Encoding) -> Reply<()> {
        let uri = &params.text_document.text_document_identifier.uri;
        let path = uri::to_path(uri);
        let not_open = || Failure(ErrorCode::InvalidParams, format!("`{uri}` is not open"));
        let document = self.documents.get_mut(&path).ok_or_else(not_open)?;
        let mut changes = params.content_changes.into_iter().peekable();
        while let Some(change) = changes.next() {
            document.text = match change {
                Change::TextDocumentContentChangeWholeDocument(whole) => whole.text.into(),
                Change::TextDocumentContentChangePartial(first) => {
                    // A change moves nothing that lies before it, so a run that goes backwards takes one pass.
                    let mut run = vec![(first.range, first.text)];
                    while let Some(Change::TextDocumentContentChangePartial(next)) = changes.peek_mut()
                        && run.last().is_some_and(|(latest, _)| is_before(next.range, *latest))
                    {
                        run.push((next.range, std::mem::take(&mut next.text)));
                        changes.next();
                    }
                    Text::new(document.text.clone(), encoding).replaced(run.into_iter().rev())
                }
            };
        }
        document.version = params.text_document.version;
        self.session.set_buffer(&path, Some(&without_byte_order_mark(&document.text, encoding)));
        self.outdate(Some(&path));
        Ok(())
    }

    /// Gives back the document's URI. The units that no open document needs are forgotten.
    pub fn close(&mut self, params: lsp::DidCloseTextDocumentParams) -> Uri {
        let path = uri::to_path(&params.text_document.uri);
        self.documents.remove(&path);
        self.session.set_buffer(&path, None);
        let is_needed = |unit: UnitId| self.documents.values().any(|document| document.context == Some(unit));
        for (_, (unit, _)) in self.units.extract_if(.., |_, (unit, _)| !is_needed(*unit)) {
            self.session.remove_unit(unit);
        }
        self.other_units.drain().flat_map(|(_, units)| units).for_each(|unit| self.session.remove_unit(unit));
        self.refresh();
        params.text_document.uri
    }

    /// Looks at the disk again: the files, the settings, and which unit suits each document.
    pub fn refresh(&mut self) {
        self.session.reload_all();
        self.settings.forget();
        self.project = None;
        let outdated =
            self.units.extract_if(.., |path, (_, setup)| Setup::of(path, &mut self.settings) != *setup);
        for (_, (unit, _)) in outdated {
            self.session.remove_unit(unit);
        }
        self.documents.values_mut().for_each(|document| document.context = None);
        self.outdate(None);
    }

    /// A unit whose files have not changed costs nothing to ask, so every document is looked at again.
    fn outdate(&mut self, urgent: Option<&PathBuf>) {
        self.stale =
            self.documents.keys().filter(|&path| Some(path) != urgent).chain(urgent).cloned().collect();
    }

    pub fn has_stale(&self) -> bool {
        !self.stale.is_empty()
    }

    /// The unit to analyse a file in.
    pub fn context(&mut self, path: &Path) -> Reply<UnitId> {
        let known = self.documents.get(path).and_then(|document| document.context);
        let unit = match known {
            Some(unit) if self.session.reads(unit, path)? => unit,
            _ => self.seek_context(path)?,
        };
        if let Some(document) = self.documents.get_mut(path) {
            document.context = Some(unit);
        }
        Ok(unit)
    }

    /// A source with a kernel stands alone. Any other file is seen from a unit that includes it, if there is one:
    /// one with a kernel before one without, and an open one before one that is not.
    fn seek_context(&mut self, path: &Path) -> Reply<UnitId> {
        let mut first_reader = None;
        let own = is_source(path).then(|| path.to_owned());
        let open: Vec<PathBuf> = own.into_iter().chain(self.open_sources()).collect();
        for is_open in [true, false] {
            let sources =
                if is_open { open.clone() } else { self.settings.sources(path.parent().unwrap_or(path)) };
            for source in sources {
                let unit = self.unit(&source);
                if self.session.reads(unit, path)? {
                    if self.session.compile(unit)?.defines_kernel {
                        return Ok(unit);
                    }
                    first_reader = first_reader.or((source != path).then_some(unit));
                }
            }
        }
        Ok(first_reader.unwrap_or_else(|| self.unit(path)))
    }

    fn open_sources(&self) -> impl Iterator<Item = PathBuf> {
        self.documents.keys().filter(|path| is_source(path)).cloned()
    }

    /// The units of the workspace, and of the open documents' projects.
    pub fn project(&mut self) -> Project {
        if let Some(project) = &self.project {
            return project.clone();
        }
        let Inventory { modules, problem } = Inventory::take(&mut self.settings, self.documents.keys());
        let (mut earlier, mut units) = (std::mem::take(&mut self.other_units), Vec::new());
        for inputs in modules {
            match &inputs[..] {
                [(source, options)] if *options == self.settings.options(source) => {
                    units.push(self.unit(source))
                }
                _ if self.other_units.contains_key(&inputs) => {}
                _ => {
                    let own =
                        earlier.remove(&inputs).unwrap_or_else(|| self.add_units(&inputs, inputs.len() > 1));
                    units.extend(&own);
                    self.other_units.insert(inputs, own);
                }
            }
        }
        earlier.into_values().flatten().for_each(|unit| self.session.remove_unit(unit));
        self.project.insert(Project { units, problem }).clone()
    }

    fn unit(&mut self, path: &Path) -> UnitId {
        if let Some(&(unit, _)) = self.units.get(path) {
            return unit;
        }
        let setup = Setup::of(path, &mut self.settings);
        let unit = self.add_units(&[(path.to_owned(), setup.options.clone())], setup.is_linked)[0];
        self.units.insert(path.to_owned(), (unit, setup));
        unit
    }

    fn add_units(&mut self, inputs: &[(PathBuf, Options)], are_linked: bool) -> Vec<UnitId> {
        let add = |(path, options): &(PathBuf, Options)| {
            self.session.add_unit(path, options.clone(), Output::Editor)
        };
        let units: Vec<UnitId> = inputs.iter().map(add).collect();
        if are_linked {
            self.session.mark_linked(&units);
        }
        units
    }

    pub fn text(&self, path: &Path, encoding: Encoding) -> Text {
        Text::new(self.session.editor_text(path).unwrap_or_default(), encoding)
    }

    pub fn locator(&self, encoding: Encoding) -> Locator<'_> {
        Locator { workspace: self, encoding, texts: FxHashMap::default() }
    }
}

/// A client that sends the mark counts it in its columns. The session would drop it, so blanks take its place.
fn without_byte_order_mark(text: &str, encoding: Encoding) -> Cow<'_, str> {
    const MARK: &str = "\u{feff}";
    text.strip_prefix(MARK)
        .map_or(text.into(), |rest| (" ".repeat(encoding.width(MARK) as usize) + rest).into())
}

/// Whether a range ends before another begins.
fn is_before(first: lsp::Range, second: lsp::Range) -> bool {
    let key = |position: lsp::Position| (position.line, position.character);
    key(first.start).max(key(first.end)) < key(second.start)
}

impl Locator<'_> {
    pub fn text(&mut self, path: &Path) -> &Text {
        self.texts.entry(path.to_owned()).or_insert_with(|| self.workspace.text(path, self.encoding))
    }

    /// An open document's is spelled as the client spells it.
    pub fn uri(&self, path: &Path) -> Uri {
        self.workspace.documents.get(path).map_or_else(|| uri::of_path(path), |document| document.uri.clone())
    }

    pub fn span(&mut self, span: &Span) -> lsp::Location {
        lsp::Location { uri: self.uri(&span.path), range: self.text(&span.path).range(&span.range) }
    }

    /// `None` for a place that is in no file, such as one in the options.
    pub fn location(&mut self, location: &spvc_db::Location) -> Option<lsp::Location> {
        let path = self.workspace.session.editor_path(&location.path)?;
        let (uri, text) = (self.uri(&path), self.text(&path));
        Some(lsp::Location { uri, range: text.range(&text.bytes_of(location)) })
    }
}
