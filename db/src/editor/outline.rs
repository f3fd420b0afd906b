//! The answers about a whole file: what it declares, and how to colour its names.

use spvc_frontend::index::{Mention, NameKind, Referent, Usage};
use spvc_frontend::preprocess::OpenFile;
use spvc_frontend::scope::Place;

use super::analysis::{Analysis, TokenSource, is_same_file};
use super::names::{Meaning, Name};
use super::{Declaration, Highlight, cpp};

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
            None => self.items_in(file).flat_map(|item| self.outline_of_item(item, file)).collect(),
        };
        let mut outline: Vec<Declaration> = macros.chain(declared).collect();
        outline.sort_by_key(|declaration| declaration.span.range.start);
        // A file may be included twice.
        outline.dedup_by(|first, second| first.span == second.span && first.name == second.name);
        outline
    }

    fn outline_of_item(&self, item: u32, file: &OpenFile) -> Vec<Declaration> {
        let declared =
            self.heads()[item as usize].mentions.iter().filter(|mention| mention.usage != Usage::Use);
        let is_here = |source: &TokenSource| is_same_file(source.site.file, file);
        let declaration = |mention: &Mention| {
            let span = self.span(self.source(Place { item, token: mention.at }).filter(is_here)?.site)?;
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
                let ends = [self.sources(item).find(is_here), self.sources(item).rfind(is_here)];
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
