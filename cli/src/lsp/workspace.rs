//! The open documents, and the unit in which each is analysed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{self as lsp, TextDocumentContentChangeEvent as Change, Uri};
use lsp_server::ErrorCode;
use rustc_hash::FxHashMap;
use spvc_db::{Options, Output, Session, Span, UnitId};

use super::settings::Settings;
use super::text::{Encoding, Text};
use super::{Failure, Reply, uri};
use crate::project::is_source;

pub struct Workspace {
    pub session: Session,
    pub settings: Settings,
    pub documents: BTreeMap<PathBuf, Document>,
    /// The documents whose diagnostics may have changed, the most urgent last.
    pub stale: Vec<PathBuf>,
    /// By their main files.
    units: BTreeMap<PathBuf, (UnitId, Options)>,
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

impl Workspace {
    pub fn new(session: Session) -> Self {
        let (documents, units) = (BTreeMap::new(), BTreeMap::new());
        Self { session, settings: Settings::default(), documents, stale: Vec::new(), units }
    }

    pub fn open(&mut self, params: lsp::DidOpenTextDocumentParams) {
        let lsp::TextDocumentItem { uri, version, text, .. } = params.text_document;
        let path = uri::to_path(&uri);
        self.session.set_buffer(&path, Some(&text));
        self.documents.insert(
            path.clone(),
            Document { uri, version, text: text.into(), context: None, published: None },
        );
        self.refresh();
        self.outdate(Some(&path));
    }

    pub fn change(&mut self, params: lsp::DidChangeTextDocumentParams, encoding: Encoding) -> Reply<()> {
        let uri = &params.text_document.text_document_identifier.uri;
        let path = uri::to_path(uri);
        let not_open = || Failure(ErrorCode::InvalidParams, format!("`{uri}` is not open"));
        let document = self.documents.get_mut(&path).ok_or_else(not_open)?;
        for change in params.content_changes {
            document.text = match change {
                Change::TextDocumentContentChangeWholeDocument(whole) => whole.text.into(),
                Change::TextDocumentContentChangePartial(part) => {
                    Text::new(document.text.clone(), encoding).replaced(part.range, &part.text)
                }
            };
        }
        document.version = params.text_document.version;
        self.session.set_buffer(&path, Some(&document.text));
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
        self.refresh();
        params.text_document.uri
    }

    /// Looks at the disk again: the files, the settings, and which unit suits each document.
    pub fn refresh(&mut self) {
        self.session.reload_all();
        self.settings.forget();
        for (_, (unit, _)) in
            self.units.extract_if(.., |path, (_, options)| self.settings.options(path) != *options)
        {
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

    /// The units of the open sources and of their projects, and of the workspace's.
    pub fn project(&mut self) -> Vec<UnitId> {
        let mut folders: Vec<PathBuf> =
            self.documents.keys().filter_map(|path| Some(path.parent()?.into())).collect();
        folders.extend_from_slice(&self.settings.roots);
        folders.dedup();
        let mut sources: Vec<PathBuf> = self.open_sources().collect();
        sources.extend(folders.iter().flat_map(|folder| self.settings.sources(folder)));
        let mut seen = rustc_hash::FxHashSet::default();
        sources.iter().filter(|&source| seen.insert(source)).map(|source| self.unit(source)).collect()
    }

    fn unit(&mut self, path: &Path) -> UnitId {
        let add = || {
            let options = self.settings.options(path);
            (self.session.add_unit(path, options.clone(), Output::Editor), options)
        };
        self.units.entry(path.to_owned()).or_insert_with(add).0
    }

    pub fn text(&self, path: &Path, encoding: Encoding) -> Text {
        Text::new(self.session.editor_text(path).unwrap_or_default(), encoding)
    }

    pub fn locator(&self, encoding: Encoding) -> Locator<'_> {
        Locator { workspace: self, encoding, texts: FxHashMap::default() }
    }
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
        let path = crate::files::absolute(&location.path);
        self.workspace.session.editor_text(&path)?;
        let (uri, text) = (self.uri(&path), self.text(&path));
        Some(lsp::Location { uri, range: text.range(&text.bytes_of(location)) })
    }
}
