//! The namespaces, classes and members of a file, nested as they are written.

use spvc_frontend::index::{Mention, NameKind, UnitIndex, Usage};
use spvc_frontend::preprocess::OpenFile;
use spvc_frontend::scope::Place;
use spvc_frontend::syntax::sym;

use super::code;
use crate::editor::Declaration;
use crate::editor::analysis::{Analysis, Site, is_same_file};

impl<'db> Analysis<'db> {
    /// Each by itself.
    pub fn cpp_outline(&self, whole: &UnitIndex, file: &'db OpenFile) -> Vec<Declaration> {
        let sources = self.sources_in(file).filter(|source| source.spelled_by.is_none());
        let mut written: Vec<Site> = sources.map(|source| source.site).collect();
        written.sort_by_key(|site| site.spot);
        written.dedup();
        let declaration = |item: u32, mention: &Mention| {
            let description = self.description(item, mention).filter(|found| !found.is_local)?;
            let site = self.source(Place { item, token: mention.at })?.site;
            let name = match description.head.rsplit_once("::") {
                Some((_, own)) if own.starts_with(['~']) || own.starts_with("operator") => own,
                _ => &mention.name.text(),
            };
            if mention.usage == Usage::Use || !is_same_file(site.file, file) {
                return None;
            }
            let span = self.span(site)?;
            let position = written.binary_search_by_key(&site.spot, |site| site.spot).ok();
            let last = position.and_then(|position| last_token(&written[position..], mention.kind));
            let extent = span.range.start..last.map_or(0, |last| last.bytes().end).max(span.range.end);
            let detail = code(description).replace('\n', " ");
            Some(Declaration {
                name: name.into(),
                kind: mention.kind,
                detail,
                extent,
                span,
                members: Vec::new(),
            })
        };
        let mut flat = Vec::new();
        for item in self.items_in(file) {
            let mentions = whole.items[item as usize].mentions.iter();
            flat.extend(mentions.filter_map(|mention| declaration(item, mention)));
        }
        flat.sort_by_key(|declaration| declaration.span.range.start);
        flat.dedup_by(|first, second| first.span == second.span && first.name == second.name);
        flat
    }
}

/// That of the declaration whose name is the first of these tokens.
fn last_token<'db>(tokens: &[Site<'db>], kind: NameKind) -> Option<Site<'db>> {
    let has_body = matches!(kind, NameKind::Function | NameKind::Type | NameKind::Namespace);
    let mut depth = 0;
    for (position, token) in tokens.iter().enumerate().skip(1) {
        let next = tokens.get(position + 1).map(|next| next.symbol());
        match token.symbol() {
            sym::L_PAREN | sym::L_BRACE => depth += 1,
            sym::R_PAREN | sym::R_BRACE | sym::SEMICOLON if depth == 0 => return Some(tokens[position - 1]),
            sym::COMMA if depth == 0 && !has_body => return Some(tokens[position - 1]),
            // A constructor's initializers may have braces too.
            sym::R_BRACE if depth == 1 && !matches!(next, Some(sym::COMMA | sym::L_BRACE)) => {
                return Some(*token);
            }
            sym::R_PAREN | sym::R_BRACE => depth -= 1,
            _ => {}
        }
    }
    tokens.last().copied()
}

/// Puts each declaration among the members of the last one that holds it.
pub fn nested(flat: Vec<Declaration>) -> Vec<Declaration> {
    /// Clients walk the answer by recursion.
    const DEEPEST: usize = 64;
    let mut outermost: Vec<Declaration> = Vec::new();
    for declaration in flat {
        let mut siblings = &mut outermost;
        for _ in 0..DEEPEST {
            let holds = |last: &Declaration| {
                last.span != declaration.span && declaration.extent.end <= last.extent.end
            };
            if !siblings.last().is_some_and(holds) {
                break;
            }
            siblings = &mut siblings.last_mut().expect("one holds it").members;
        }
        siblings.push(declaration);
    }
    outermost
}
