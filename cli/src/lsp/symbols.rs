//! The requests about whole files and projects: symbols and semantic tokens.

use gen_lsp_types::{self as lsp, CompletionItemKind, SymbolKind};
use serde_json::{Value, json};
use spvc_db::{Declaration, NameKind};

use super::text::Text;
use super::workspace::Locator;
use super::{Reply, Server, uri};

/// The protocol's words for each kind of name. The order is that of the legend of semantic tokens.
#[rustfmt::skip]
const KINDS: [(NameKind, &str, SymbolKind, CompletionItemKind); 10] = [
    (NameKind::Variable,  "variable",   SymbolKind::Variable,   CompletionItemKind::Variable),
    (NameKind::Function,  "function",   SymbolKind::Function,   CompletionItemKind::Function),
    (NameKind::Parameter, "parameter",  SymbolKind::Variable,   CompletionItemKind::Variable),
    (NameKind::Constant,  "enumMember", SymbolKind::EnumMember, CompletionItemKind::EnumMember),
    (NameKind::Type,      "type",       SymbolKind::Struct,     CompletionItemKind::Struct),
    (NameKind::Member,    "property",   SymbolKind::Field,      CompletionItemKind::Field),
    (NameKind::Label,     "label",      SymbolKind::Key,        CompletionItemKind::Reference),
    (NameKind::Macro,     "macro",      SymbolKind::Constant,   CompletionItemKind::Constant),
    (NameKind::Keyword,   "keyword",    SymbolKind::Key,        CompletionItemKind::Keyword),
    (NameKind::Namespace, "namespace",  SymbolKind::Namespace,  CompletionItemKind::Module),
];

/// Inactive regions are comments, which every theme dims. Their token type comes after those of [`KINDS`].
const INACTIVE: usize = KINDS.len();

pub fn legend() -> lsp::SemanticTokensLegend {
    let token_types = KINDS.iter().map(|row| row.1).chain(["comment"]).map(String::from).collect();
    let token_modifiers = vec!["declaration".into(), "defaultLibrary".into()];
    lsp::SemanticTokensLegend { token_types, token_modifiers }
}

fn row_of(kind: NameKind) -> usize {
    KINDS.iter().position(|row| row.0 == kind).unwrap_or_default()
}

pub fn completion_kind(kind: NameKind) -> CompletionItemKind {
    match kind {
        NameKind::File => CompletionItemKind::File,
        NameKind::Folder => CompletionItemKind::Folder,
        _ => KINDS[row_of(kind)].3,
    }
}

impl Server {
    pub fn document_symbols(&mut self, params: lsp::DocumentSymbolParams) -> Reply<Value> {
        let path = uri::to_path(&params.text_document.uri);
        let unit = self.workspace.context(&path)?;
        let declarations = self.workspace.session.declarations(unit, &path)?;
        let mut locator = self.workspace.locator(self.client.encoding);
        Ok(match self.client.can("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport") {
            true => json!(nested(declarations, locator.text(&path))),
            false => json!(flat(declarations, &mut locator)),
        })
    }

    pub fn workspace_symbols(
        &mut self,
        params: lsp::WorkspaceSymbolParams,
    ) -> Reply<Vec<lsp::SymbolInformation>> {
        let project = self.workspace.project().units;
        let declarations = self.workspace.session.find_declarations(&project, &params.query)?;
        Ok(flat(declarations, &mut self.workspace.locator(self.client.encoding)))
    }

    pub fn semantic_tokens(&mut self, params: lsp::SemanticTokensParams) -> Reply<lsp::SemanticTokens> {
        let path = uri::to_path(&params.text_document.uri);
        let unit = self.workspace.context(&path)?;
        let names = self.workspace.session.highlights(unit, &path)?.into_iter().map(|name| {
            (name.range, row_of(name.kind), u32::from(name.is_declaration) | u32::from(name.is_builtin) << 1)
        });
        let inactive = self.workspace.session.inactive_regions(unit, &path)?;
        let mut tokens: Vec<_> =
            names.chain(inactive.into_iter().map(|region| (region, INACTIVE, 0))).collect();
        tokens.sort_by_key(|(bytes, ..)| bytes.start);

        let text = self.workspace.text(&path, self.client.encoding);
        let (mut data, mut previous) = (Vec::new(), lsp::Position::default());
        for (bytes, token_type, token_modifiers_bitset) in tokens {
            for lsp::Range { start, end } in text.line_ranges(&bytes) {
                data.push(lsp::SemanticToken {
                    delta_line: start.line - previous.line,
                    delta_start: start.character
                        - if start.line == previous.line { previous.character } else { 0 },
                    length: end.character - start.character,
                    token_type: token_type as u32,
                    token_modifiers_bitset,
                });
                previous = start;
            }
        }
        Ok(lsp::SemanticTokens { result_id: None, data })
    }
}

#[expect(deprecated, reason = "the struct cannot be made without its deprecated field")]
fn nested(declarations: Vec<Declaration>, text: &Text) -> Vec<lsp::DocumentSymbol> {
    let symbol = |declaration: Declaration| lsp::DocumentSymbol {
        name: declaration.name,
        detail: Some(declaration.detail).filter(|detail| !detail.is_empty()),
        kind: KINDS[row_of(declaration.kind)].2,
        tags: None,
        deprecated: None,
        range: text.range(&declaration.extent),
        selection_range: text.range(&declaration.span.range),
        children: Some(nested(declaration.members, text)).filter(|members| !members.is_empty()),
    };
    declarations.into_iter().map(symbol).collect()
}

#[expect(deprecated, reason = "the struct cannot be made without its deprecated field")]
fn flat(declarations: Vec<Declaration>, locator: &mut Locator) -> Vec<lsp::SymbolInformation> {
    let symbol = |Declaration { name, kind, span, .. }| {
        let kind = KINDS[row_of(kind)].2;
        let base = lsp::BaseSymbolInformation { name, kind, tags: None, container_name: None };
        lsp::SymbolInformation {
            location: locator.span(&span),
            deprecated: None,
            base_symbol_information: base,
        }
    };
    let (mut pending, mut all) = (Vec::from_iter(declarations.into_iter().rev()), Vec::new());
    while let Some(mut declaration) = pending.pop() {
        let members = std::mem::take(&mut declaration.members).into_iter().rev();
        pending.extend(members.filter(|member| member.kind != NameKind::Member));
        all.push(declaration);
    }
    all.into_iter().map(symbol).collect()
}
