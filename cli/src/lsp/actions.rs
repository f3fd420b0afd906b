//! Code actions: quick fixes, and the command that shows a function's SPIR-V.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use gen_lsp_types::{self as lsp, CodeActionKind, TextDocumentPositionParams};
use lsp_server::ErrorCode;
use serde_json::json;

use super::queries::{Cursor, workspace_edit};
use super::{Failure, Reply, Server, diagnostics, parse, uri};

/// Its argument is a `TextDocumentPositionParams`, and its result the assembly text.
pub const SHOW_SPIRV: &str = "spvc.showSpirv";

impl Server {
    pub fn code_actions(&mut self, params: lsp::CodeActionParams) -> Reply<Vec<lsp::CodeAction>> {
        let is_wanted = |kind| params.context.only.as_ref().is_none_or(|only| only.contains(&kind));
        let position =
            TextDocumentPositionParams { text_document: params.text_document, position: params.range.start };
        let Cursor { unit, path, offset, .. } = self.cursor(&position)?;
        let mut actions = Vec::new();
        if is_wanted(CodeActionKind::QuickFix) {
            actions = self.quick_fixes(&path, params.range)?;
        }
        let kind = CodeActionKind::Source;
        if is_wanted(kind.clone())
            && let Ok(Some(_)) = self.workspace.session.assembly(unit, &path, offset)
        {
            let title = String::from("Show the SPIR-V of this function");
            let (command, arguments) = (SHOW_SPIRV.into(), Some(vec![json!(position)]));
            let command = Some(lsp::Command { title: title.clone(), tooltip: None, command, arguments });
            actions.push(lsp::CodeAction { title, kind: Some(kind), command, ..Default::default() });
        }
        Ok(actions)
    }

    /// The suggestions of the diagnostics on the lines of a range.
    fn quick_fixes(&mut self, path: &Path, range: lsp::Range) -> Reply<Vec<lsp::CodeAction>> {
        let mut compilation = self.compile(path)?;
        // A fix may be for a header that has changed on disk unreported.
        let suggestions = compilation.diagnostics.iter().flat_map(|found| &found.suggestions);
        let edited: BTreeSet<&Path> = suggestions.map(|suggestion| &*suggestion.location.path).collect();
        if edited.into_iter().any(|file| self.workspace.session.reload(file)) {
            self.workspace.refresh();
            compilation = self.compile(path)?;
        }
        let (mut locator, mut fixes) = (self.workspace.locator(self.client.encoding), Vec::new());
        let is_on_lines = |shown: &lsp::Diagnostic| {
            shown.range.start.line <= range.end.line && range.start.line <= shown.range.end.line
        };
        for found in &compilation.diagnostics {
            let shown = diagnostics::shown_in(path, &compilation, found, &mut locator);
            let Some(shown) = shown.filter(is_on_lines) else { continue };
            for suggestion in &found.suggestions {
                let Some(location) = locator.location(&suggestion.location) else { continue };
                fixes.push(lsp::CodeAction {
                    title: suggestion.message.clone(),
                    kind: Some(CodeActionKind::QuickFix),
                    diagnostics: Some(vec![shown.clone()]),
                    is_preferred: Some(found.suggestions.len() == 1),
                    edit: Some(workspace_edit([(location, suggestion.replacement.clone())].into_iter())),
                    ..lsp::CodeAction::default()
                });
            }
        }
        Ok(fixes)
    }

    pub fn execute_command(&mut self, params: lsp::ExecuteCommandParams) -> Reply<String> {
        if params.command != SHOW_SPIRV {
            let text = format!("there is no command `{}`", params.command);
            return Err(Failure(ErrorCode::InvalidParams, text));
        }
        let cursor =
            self.cursor(&parse(params.arguments.into_iter().flatten().next().unwrap_or_default())?)?;
        let assembly = self.workspace.session.assembly(cursor.unit, &cursor.path, cursor.offset)?;
        let assembly =
            assembly.ok_or(Failure(ErrorCode::RequestFailed, "the cursor is not in a function".into()))?;
        if self.client.can("/window/showDocument/support") {
            let cannot = |error| {
                Failure(ErrorCode::RequestFailed, format!("cannot write the SPIR-V to show: {error}"))
            };
            self.show_assembly(&cursor, &assembly).map_err(cannot)?;
        }
        Ok(assembly)
    }

    /// A client can only be told to show a file. Each is new, so that no client shows what it read before.
    fn show_assembly(&mut self, cursor: &Cursor, assembly: &str) -> io::Result<()> {
        let scratch = self.scratch.take().map_or_else(|| tempfile::TempDir::with_prefix("spvc-"), Ok)?;
        let scratch = self.scratch.insert(scratch).path();
        let (stem, number) =
            (cursor.path.file_stem().unwrap_or_default().display(), fs::read_dir(scratch)?.count() + 1);
        let path = scratch.join(format!("{stem}-{number}.spvasm"));
        fs::write(&path, assembly)?;
        self.client.show_document(&uri::of_path(&path));
        Ok(())
    }
}
