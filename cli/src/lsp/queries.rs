//! The requests about the name or the call under the cursor.

use std::collections::HashMap;
use std::path::PathBuf;

use gen_lsp_types::{
    self as lsp, Documentation, MarkupKind, ParameterInformationLabel, TextDocumentPositionParams,
};
use lsp_server::ErrorCode;
use serde::Deserialize;
use spvc_db::{Completion, NameKind, Signature, Span, UnitId};

use super::text::Text;
use super::workspace::Project;
use super::{Failure, Reply, Server, symbols, uri};

pub const COMPLETION_TRIGGERS: [&str; 6] = [".", ">", ":", "\"", "<", "/"];

/// A longer list is marked as incomplete, so that the client asks again as more is typed.
const MOST_COMPLETIONS: usize = 200;

pub struct Cursor {
    pub unit: UnitId,
    pub path: PathBuf,
    pub offset: usize,
    pub text: Text,
}

impl Server {
    pub fn cursor(&mut self, params: &TextDocumentPositionParams) -> Reply<Cursor> {
        let path = uri::to_path(&params.text_document.uri);
        let unit = self.workspace.context(&path)?;
        let text = self.workspace.text(&path, self.client.encoding);
        Ok(Cursor { unit, path, offset: text.offset(params.position), text })
    }

    pub fn hover(&mut self, params: TextDocumentPositionParams) -> Reply<Option<lsp::Hover>> {
        let Cursor { unit, path, offset, text } = self.cursor(&params)?;
        Ok(self.workspace.session.hover(unit, path, offset)?.map(|hover| {
            let (kind, code) = match self.client.offers("/textDocument/hover/contentFormat", "markdown") {
                true => (MarkupKind::Markdown, format!("```c\n{}\n```", hover.code)),
                false => (MarkupKind::PlainText, hover.code),
            };
            let value = [vec![code], hover.paragraphs].concat().join("\n\n");
            let contents = lsp::Contents::MarkupContent(lsp::MarkupContent { kind, value });
            lsp::Hover { contents, range: Some(text.range(&hover.range)) }
        }))
    }

    pub fn definition(&mut self, params: TextDocumentPositionParams) -> Reply<Vec<lsp::Location>> {
        let Cursor { unit, path, offset, .. } = self.cursor(&params)?;
        let spans = self.workspace.session.definitions(unit, path, offset)?;
        let mut locator = self.workspace.locator(self.client.encoding);
        Ok(spans.iter().map(|span| locator.span(span)).collect())
    }

    pub fn references(&mut self, params: lsp::ReferenceParams) -> Reply<Vec<lsp::Location>> {
        let Cursor { unit, path, offset, .. } = self.cursor(&params.text_document_position_params)?;
        let project = self.workspace.project().units;
        let references = self.workspace.session.references(unit, path, offset, &project)?;
        let wanted =
            references.iter().filter(|found| params.context.include_declaration || !found.is_declaration);
        let mut locator = self.workspace.locator(self.client.encoding);
        Ok(wanted.map(|reference| locator.span(&reference.span)).collect())
    }

    pub fn rename(&mut self, params: lsp::RenameParams) -> Reply<lsp::WorkspaceEdit> {
        let refusal = |reason| Failure(ErrorCode::RequestFailed, reason);
        // Not every client reports changes on disk, and an edit to old text would garble the file.
        self.workspace.refresh();
        let Cursor { unit, path, offset, .. } = self.cursor(&params.text_document_position_params)?;
        let Project { units, problem } = self.workspace.project();
        if let Some(problem) = problem {
            return Err(refusal(format!("the units that a rename must hold for are not known: {problem}")));
        }
        let spans = self.workspace.session.rename(unit, path, offset, &units, &params.new_name)?;
        let mut locator = self.workspace.locator(self.client.encoding);
        let is_closed = |span: &&Span| !self.workspace.documents.contains_key(&span.path);
        for span in spans.iter().filter(is_closed) {
            if let Some(line) = locator.text(&span.path).undecoded_line(span.range.start) {
                let path = span.path.display();
                return Err(refusal(format!("line {line} of `{path}` is not UTF-8; open that file first")));
            }
        }
        Ok(workspace_edit(spans.iter().map(|span| (locator.span(span), params.new_name.clone()))))
    }

    pub fn completion(&mut self, params: CompletionParams) -> Reply<lsp::CompletionList> {
        let Cursor { unit, path, offset, text } = self.cursor(&params.position)?;
        let mut completions = self.workspace.session.completions(unit, path, offset)?;
        // These characters are operators too, after which nobody has asked for a list.
        // Keywords are offered wherever any name may come, and nowhere else.
        let is_general = |offer: &Completion| matches!(offer.kind, NameKind::Keyword | NameKind::Macro);
        if params.context["triggerCharacter"].is_string() && completions.iter().any(is_general) {
            completions.clear();
        }
        let is_incomplete = completions.len() > MOST_COMPLETIONS;
        let item = |(offer, rank): (Completion, usize)| {
            let edit = lsp::TextEdit { range: text.range(&offer.range), new_text: offer.name.clone() };
            lsp::CompletionItem {
                label: offer.name,
                kind: Some(symbols::completion_kind(offer.kind)),
                detail: Some(offer.detail).filter(|detail| !detail.is_empty()),
                documentation: documentation(offer.documentation),
                sort_text: Some(format!("{rank:03}")),
                text_edit: Some(lsp::CompletionItemTextEdit::TextEdit(edit)),
                ..lsp::CompletionItem::default()
            }
        };
        let items = completions.into_iter().zip(0..MOST_COMPLETIONS).map(item).collect();
        Ok(lsp::CompletionList { is_incomplete, items, ..lsp::CompletionList::default() })
    }

    pub fn signature_help(&mut self, at: TextDocumentPositionParams) -> Reply<Option<lsp::SignatureHelp>> {
        let Cursor { unit, path, offset, .. } = self.cursor(&at)?;
        let signatures = self.workspace.session.signatures(unit, path, offset)?;
        let active =
            signatures.iter().position(|signature| signature.active_parameter.is_some()).unwrap_or(0);
        let Some(active_parameter) = signatures.get(active).map(active_parameter) else { return Ok(None) };
        let signatures =
            signatures.into_iter().map(|signature| self.signature_information(signature)).collect();
        Ok(Some(lsp::SignatureHelp { signatures, active_signature: Some(active as u32), active_parameter }))
    }

    fn signature_information(&self, signature: Signature) -> lsp::SignatureInformation {
        let offsets =
            "/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport";
        let column = |offset: usize| self.client.encoding.width(&signature.code[..offset]);
        let parameters = signature.parameters.iter().map(|bytes| {
            let label = match self.client.can(offsets) {
                true => ParameterInformationLabel::Tuple((column(bytes.start), column(bytes.end))),
                false => ParameterInformationLabel::String(signature.code[bytes.clone()].into()),
            };
            lsp::ParameterInformation { label, documentation: None }
        });
        lsp::SignatureInformation {
            parameters: Some(parameters.collect()),
            active_parameter: active_parameter(&signature),
            label: signature.code,
            documentation: documentation(signature.documentation),
        }
    }
}

#[derive(Deserialize)]
pub struct CompletionParams {
    #[serde(flatten)]
    position: TextDocumentPositionParams,
    #[serde(default)]
    context: serde_json::Value,
}

pub fn workspace_edit(replacements: impl Iterator<Item = (lsp::Location, String)>) -> lsp::WorkspaceEdit {
    let mut changes: HashMap<_, Vec<_>> = HashMap::new();
    for (lsp::Location { uri, range }, new_text) in replacements {
        changes.entry(uri).or_default().push(lsp::TextEdit { range, new_text });
    }
    lsp::WorkspaceEdit { changes: Some(changes), ..lsp::WorkspaceEdit::default() }
}

fn active_parameter(signature: &Signature) -> Option<lsp::ActiveParameter> {
    signature.active_parameter.map(|index| lsp::ActiveParameter::Int(index as u32))
}

fn documentation(text: String) -> Option<Documentation> {
    (!text.is_empty()).then_some(Documentation::String(text))
}
