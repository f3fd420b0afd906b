//! From a name to its definition.

use spvc_frontend::preprocess::OpenFile;
use spvc_frontend::scope::Place;

use super::Span;
use super::analysis::{Analysis, Site};
use super::names::Meaning;

impl<'db> Analysis<'db> {
    pub fn definitions(&self, file: &'db OpenFile, offset: usize) -> Vec<Span> {
        let Some(name) = self.name_at(file, offset) else {
            let is_on_line = |site: &Site| offset <= file.source.chunk_bytes(site.spot.chunk).end;
            let last = Site::before(file, offset + 1).filter(is_on_line);
            let included = last.and_then(|site| self.path(self.trace().included(site)?));
            return Vec::from_iter(included.map(|path| Span { path: path.into(), range: 0..0 }));
        };
        let sites = match name.identity.meaning {
            Meaning::Macro => {
                Vec::from_iter(self.trace().definition_for(name.site).map(|definition| definition.0))
            }
            Meaning::MacroParameter(parameter) => vec![parameter],
            Meaning::Within(..) | Meaning::Outside(_) => {
                let declarations = self.declarations(&name);
                let best =
                    declarations.iter().filter(|(_, mention)| mention.usage == declarations[0].1.usage);
                best.filter_map(|&(item, mention)| Some(self.source(Place { item, token: mention.at })?.site))
                    .collect()
            }
        };
        sites.into_iter().filter_map(|site| self.span(site)).collect()
    }
}
