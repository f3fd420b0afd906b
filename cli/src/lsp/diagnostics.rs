//! Publishes the diagnostics of the open documents.

use std::path::Path;
use std::sync::Arc;

use gen_lsp_types::{self as lsp, DiagnosticSeverity, PublishDiagnosticsParams, Uri};
use spvc_db::{Compilation, Diagnostic, Severity};

use super::workspace::Locator;
use super::{Reply, Server, client};
use crate::files;

impl Server {
    /// Does the most urgent of the stale documents. It stays stale only if that is cancelled.
    pub fn publish_diagnostics(&mut self) -> Reply<()> {
        let Some(path) = self.workspace.stale.pop() else { return Ok(()) };
        let compilation = self.compile(&path).inspect_err(|_| self.workspace.stale.push(path.clone()))?;
        let mut locator = self.workspace.locator(self.client.encoding);
        let show = |found| shown_in(&path, &compilation, found, &mut locator);
        let diagnostics: Vec<_> = compilation.diagnostics.iter().filter_map(show).collect();
        if let Some(document) = self.workspace.documents.get_mut(&path) {
            let latest = Some((document.version, diagnostics.clone()));
            if document.published != latest {
                publish(document.uri.clone(), Some(document.version), diagnostics);
                document.published = latest;
            }
        }
        self.workspace.session.tidy();
        Ok(())
    }

    pub fn compile(&mut self, path: &Path) -> Reply<Arc<Compilation>> {
        let unit = self.workspace.context(path)?;
        Ok(self.workspace.session.compile(unit)?)
    }
}

pub fn clear(uri: Uri) {
    publish(uri, None, Vec::new());
}

fn publish(uri: Uri, version: Option<i32>, diagnostics: Vec<lsp::Diagnostic>) {
    client::notify("textDocument/publishDiagnostics", PublishDiagnosticsParams { uri, version, diagnostics });
}

/// A diagnostic as one file of its unit shows it. The main file shows the errors of all the others too, where it
/// includes them.
pub fn shown_in(
    path: &Path,
    compilation: &Compilation,
    found: &Diagnostic,
    locator: &mut Locator,
) -> Option<lsp::Diagnostic> {
    let (uri, mut message, mut related) = (locator.uri(path), found.message.clone(), Vec::new());
    for line in found.label.iter().chain(found.suggestions.iter().map(|suggestion| &suggestion.message)) {
        message += &format!("\n{line}");
    }
    for note in &found.notes {
        match note.location.as_ref().and_then(|location| locator.location(location)) {
            Some(location) => {
                related.push(lsp::DiagnosticRelatedInformation { location, message: note.message.clone() })
            }
            None => message += &format!("\n{}", note.message),
        }
    }
    let is_main = compilation.files.first().is_some_and(|main| files::absolute(main) == path);
    let range = match found.location.as_ref().and_then(|location| locator.location(location)) {
        Some(location) if location.uri == uri => location.range,
        _ if !is_main || found.severity == Severity::Warning => return None,
        elsewhere => {
            let here = related.iter().rfind(|note| note.location.uri == uri).map(|note| note.location.range);
            if let Some((location, place)) = elsewhere.zip(found.location.as_ref()) {
                let original = lsp::DiagnosticRelatedInformation { location, message: found.message.clone() };
                related.insert(0, original);
                message = format!("in `{}`: {message}", place.path.file_name().unwrap_or_default().display());
            }
            here.unwrap_or_default()
        }
    };
    let is_warning = found.severity == Severity::Warning;
    Some(lsp::Diagnostic {
        range,
        severity: Some(if is_warning { DiagnosticSeverity::Warning } else { DiagnosticSeverity::Error }),
        code: Some(lsp::Code::String(found.name.as_ref().unwrap_or(&found.kind).clone())),
        source: Some("spvc".into()),
        message: lsp::Message::String(message),
        related_information: Some(related).filter(|related| !related.is_empty()),
        ..lsp::Diagnostic::default()
    })
}
