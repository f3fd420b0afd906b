//! The answers about a whole file: what it declares, and how to colour its names.

use spvc_frontend::index::{Index, Mention, NameKind, Referent, Usage};
use spvc_frontend::preprocess::{OpenFile, PlacedSegment};
use spvc_frontend::scope::Place;
use spvc_frontend::syntax::TokenIndex;

use super::analysis::{Analysis, TokenSource, is_same_file};
use super::names::{Meaning, Name};
use super::{Declaration, Highlight, cpp};
use crate::queries::prefix_before;

impl<'db> Analysis<'db> {
    pub fn outline(&self, file: &'db OpenFile) -> Vec<Declaration> {
        self.arranged_outline(file, cpp::nested)
    }

    /// The same, but in C++ each member of a class or a namespace stands by itself.
    pub fn flat_outline(&self, file: &'db OpenFile) -> Vec<Declaration> {
        self.arranged_outline(file, |flat| flat)
    }

    fn arranged_outline(
        &self,
        file: &'db OpenFile,
        arrange: fn(Vec<Declaration>) -> Vec<Declaration>,
    ) -> Vec<Declaration> {
        let macros = self.trace().macros_of(file).filter_map(|definition| {
            Some(Declaration {
                name: definition.0.symbol().to_string(),
                kind: NameKind::Macro,
                detail: String::new(),
                span: self.span(definition.0)?,
                extent: definition.extent(),
                members: Vec::new(),
            })
        });
        let declared = match self.cpp() {
            Some(whole) => arrange(self.cpp_outline(whole, file)),
            None => self.c_outline(file),
        };
        let mut outline: Vec<Declaration> = macros.chain(declared).collect();
        outline.sort_by_key(|declaration| declaration.span.range.start);
        // A file may be included twice.
        outline.dedup_by(|first, second| first.span == second.span && first.name == second.name);
        outline
    }

    /// A search goes through every file of a project, so this reads only the file's own heads, and keeps no origins.
    fn c_outline(&self, file: &OpenFile) -> Vec<Declaration> {
        let has_file = |placed: &PlacedSegment| placed.files().iter().any(|other| is_same_file(file, other));
        let segments = self.preprocessed.items_by_segment().enumerate();
        let own =
            Vec::from_iter(segments.filter(|(_, (placed, items))| has_file(placed) && !items.is_empty()));
        let Some(((_, (_, first)), (_, (_, last)))) = own.first().zip(own.last()) else { return Vec::new() };
        let items = Vec::from_iter(self.preprocessed.items().take(last.end as usize));
        let (skipped, heads) = match prefix_before(self.db, self.unit, first.start) {
            Some(prefix) => (prefix.item_count(), Index::of_heads_after(prefix, &items, *self.dialect())),
            None => (0, Index::of_heads(items, *self.dialect())),
        };
        let mut outline = Vec::new();
        for (number, (placed, items)) in own {
            let origins = self.preprocessed.passing_origins(self.db, self.unit, number);
            for (item, origins) in items.zip(origins.iter()) {
                let source = |token: TokenIndex| {
                    Some(TokenSource::new(Place { item, token }, placed, origins.get(token.0 as usize)?))
                };
                let sources = (0..origins.len() as u32).map(TokenIndex).filter_map(source);
                outline.extend(self.outline_of_item(
                    &heads[(item - skipped) as usize],
                    source,
                    sources,
                    file,
                ));
            }
        }
        outline
    }

    /// `source` gives that of one of the item's tokens, and `sources` are those of all.
    fn outline_of_item(
        &self,
        head: &Index,
        source: impl Fn(TokenIndex) -> Option<TokenSource<'db>>,
        sources: impl DoubleEndedIterator<Item = TokenSource<'db>> + Clone,
        file: &OpenFile,
    ) -> Vec<Declaration> {
        let declared = head.mentions.iter().filter(|mention| mention.usage != Usage::Use);
        let is_here = |source: &TokenSource| is_same_file(source.site.file, file);
        let declaration = |mention: &Mention| {
            let span = self.span(source(mention.at).filter(is_here)?.site)?;
            Some(Declaration {
                name: mention.name.to_string(),
                kind: mention.kind,
                detail: mention.ty.map(|ty| ty.to_string()).unwrap_or_default(),
                extent: span.range.clone(),
                span,
                members: Vec::new(),
            })
        };
        let outermost = declared
            .clone()
            .filter(|mention| matches!(mention.referent, Referent::Global | Referent::GlobalTag));
        let whole = |mention: &Mention| {
            let mut whole = declaration(mention)?;
            if mention.kind != NameKind::Constant {
                let ends = [sources.clone().find(is_here), sources.clone().rfind(is_here)];
                for end in ends.into_iter().flatten().map(|source| source.site.bytes()) {
                    whole.extent = whole.extent.start.min(end.start)..whole.extent.end.max(end.end);
                }
            }
            if let (NameKind::Type, Some(ty)) = (mention.kind, mention.ty) {
                let members =
                    declared.clone().filter(|member| member.referent == Referent::Part(ty.unqualified()));
                whole.members = members.filter_map(declaration).collect();
            }
            Some(whole)
        };
        outermost.filter_map(whole).collect()
    }

    pub fn highlights(&self, file: &'db OpenFile) -> Vec<Highlight> {
        let inactive = self.inactive_regions(file);
        let is_active = |offset: usize| {
            let next = inactive.get(inactive.partition_point(|region| region.end <= offset));
            next.is_none_or(|region| offset < region.start)
        };
        let spots = file.source.spots_near("").filter(|&spot| is_active(file.source.bytes(spot).start));
        let highlight = |name: Name| Highlight {
            range: name.site.bytes(),
            kind: name.kind,
            is_declaration: name.usage != Usage::Use,
            is_builtin: match name.identity.meaning {
                Meaning::Macro => self.is_predefined(name.identity.name),
                meaning => meaning == Meaning::Outside(Referent::Builtin),
            },
        };
        self.names(file, spots).into_iter().map(highlight).collect()
    }
}
