//! The namespaces, classes and members of a file, nested as they are written.

use spvc_frontend::index::{NameKind, UnitIndex, Usage};
use spvc_frontend::preprocess::OpenFile;
use spvc_frontend::scope::Place;
use spvc_frontend::syntax::sym;

use super::code;
use crate::editor::analysis::{Analysis, Site, is_same_file};
use crate::editor::{Declaration, matches};

impl<'db> Analysis<'db> {
    /// With a pattern, those that match it, each by itself.
    pub fn cpp_outline(&self, whole: &UnitIndex, file: &'db OpenFile, pattern: &str) -> Vec<Declaration> {
        let mut written: Vec<Site> = self
            .sources_in(file)
            .filter(|source| source.spelled_by.is_none())
            .map(|source| source.site)
            .collect();
        written.sort_by_key(|site| site.spot);
        written.dedup();
        let mut flat = Vec::new();
        for item in self.items_in(file) {
            for mention in
                whole.items[item as usize].mentions.iter().filter(|mention| mention.usage != Usage::Use)
            {
                let Some(description) = self.description(item, mention).filter(|found| !found.is_local)
                else {
                    continue;
                };
                let source = self.source(Place { item, token: mention.at });
                let Some(source) = source.filter(|source| is_same_file(source.site.file, file)) else {
                    continue;
                };
                let name = match description.head.rsplit_once("::") {
                    Some((_, own)) if own.starts_with(['~']) || own.starts_with("operator") => own,
                    _ => mention.name.as_str(),
                };
                let Some(span) = self.span(source.site).filter(|_| matches(pattern, name)) else { continue };
                let rest = written
                    .binary_search_by_key(&source.site.spot, |site| site.spot)
                    .map(|at| &written[at..]);
                let end = rest
                    .ok()
                    .and_then(|rest| last_token(rest, mention.kind))
                    .map_or(0, |last| last.bytes().end);
                flat.push(Declaration {
                    name: name.into(),
                    kind: mention.kind,
                    detail: code(description).replace('\n', " "),
                    extent: span.range.start..end.max(span.range.end),
                    span,
                    members: Vec::new(),
                });
            }
        }
        flat.sort_by_key(|declaration| declaration.span.range.start);
        flat.dedup_by(|first, second| first.span == second.span && first.name == second.name);
        if pattern.is_empty() { nested(flat) } else { flat }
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
fn nested(flat: Vec<Declaration>) -> Vec<Declaration> {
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
