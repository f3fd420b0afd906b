//! From a name to its definition and its other mentions, in one unit or many, and renaming them.

use spvc_frontend::builtins;
use spvc_frontend::index::{self, Mention, Referent, Usage};
use spvc_frontend::preprocess::OpenFile;
use spvc_frontend::scope::{Environment, Place};
use spvc_frontend::syntax::Symbol;

use super::analysis::{Analysis, Site};
use super::names::{Identity, Meaning, Name};
use super::{Reference, Span};

/// The mentions of one thing.
#[derive(Default)]
struct Mentions {
    references: Vec<Reference>,
    /// Why renaming those would not be enough, or would change what the program means.
    obstacle: Option<String>,
}

impl<'db> Analysis<'db> {
    pub fn definitions(&self, file: &'db OpenFile, offset: usize) -> Vec<Span> {
        let Some(name) = self.name_at(file, offset) else {
            let is_on_line = |site: &Site| offset <= file.source.chunk_bytes(site.spot.chunk).end;
            let included = Site::before(file, offset + 1)
                .filter(is_on_line)
                .and_then(|site| self.trail().included(site));
            return Vec::from_iter(
                included.and_then(|file| Some(Span { path: self.path(file)?.into(), range: 0..0 })),
            );
        };
        let sites = match name.identity.meaning {
            Meaning::Macro => {
                Vec::from_iter(self.trail().definition_for(name.site).map(|definition| definition.0))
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

    pub fn references(
        &self,
        file: &'db OpenFile,
        offset: usize,
        project: impl Iterator<Item = Self>,
    ) -> Vec<Reference> {
        let mentions =
            self.name_at(file, offset).map(|name| self.mentions_across(name.identity, project, None));
        mentions.unwrap_or_default().references
    }

    pub fn rename(
        &self,
        file: &'db OpenFile,
        offset: usize,
        project: impl Iterator<Item = Self>,
        new_name: &str,
    ) -> Result<Vec<Span>, String> {
        let identity = self.name_at(file, offset).ok_or("there is no name here")?.identity;
        let new = index::identifier(new_name, self.dialect())
            .ok_or_else(|| format!("`{new_name}` cannot be a name"))?;
        let mentions = self.mentions_across(identity, project, Some(new).filter(|&new| new != identity.name));
        if let Some(obstacle) = mentions.obstacle {
            return Err(obstacle);
        }
        if !mentions.references.iter().any(|reference| reference.is_declaration) {
            return Err(format!("no source declares `{}`", identity.name));
        }
        Ok(mentions.references.into_iter().map(|reference| reference.span).collect())
    }

    /// Units are separate programs, so two mean one thing by a name only if they share a declaration of it.
    fn mentions_across(
        &self,
        identity: Identity<'db>,
        project: impl Iterator<Item = Self>,
        new_name: Option<Symbol>,
    ) -> Mentions {
        let mut all = self.mentions(identity, new_name);
        let declared = all.references.iter().filter(|reference| reference.is_declaration);
        let declared: Vec<Span> = declared.map(|reference| reference.span.clone()).collect();
        if matches!(identity.meaning, Meaning::Macro | Meaning::Outside(_)) && !declared.is_empty() {
            let reads_one = |other: &Self| declared.iter().any(|span| other.file(&span.path).is_some());
            for other in project.filter(|other| other.unit != self.unit && reads_one(other)) {
                // In C++ a thing is known by its first declaration, and another unit may have seen another first.
                let own =
                    |span: &Span| Some(other.name_at(other.file(&span.path)?, span.range.start)?.identity);
                let is_cpp =
                    |identity: &Identity| matches!(identity.meaning, Meaning::Outside(Referent::Declared(_)));
                let shared = declared.iter().filter(|_| is_cpp(&identity) || other.cpp().is_some());
                let more = other.mentions(
                    shared.filter_map(own).find(|own| own.name == identity.name).unwrap_or(identity),
                    new_name,
                );
                if more.references.iter().any(|reference| declared.contains(&reference.span)) {
                    all.references.extend(more.references);
                    all.obstacle = all.obstacle.or(more.obstacle);
                    all.settle();
                }
            }
        }
        all.settle();
        all
    }

    fn mentions(&self, identity: Identity<'db>, new_name: Option<Symbol>) -> Mentions {
        let Identity { name, meaning } = identity;
        let (mut sites, mut obstacle): (Vec<(Site, Usage)>, _) = (Vec::new(), None);
        for file in self.files() {
            // A macro is renamed in skipped groups too, since they often hold its other definitions.
            let spots = file
                .source
                .spots_near(name.as_str())
                .filter(|&spot| file.source.token(spot).symbol() == name);
            let spots = spots.filter(|spot| {
                meaning == Meaning::Macro
                    || file.source.directive(spot.chunk).is_some() && self.trail().is_read(file, spot.chunk)
            });
            let names = self.names(file, spots).into_iter().filter(|found: &Name| found.identity == identity);
            sites.extend(names.map(|found| (found.site, found.usage)));
        }
        for (item, mention) in self.checked_mentions(identity) {
            let Some(source) = self.source(Place { item, token: mention.at }) else { continue };
            let spelled = source.spelled_by.map(|writer| self.trail().spellings(name, writer, source.site));
            match (source.spelled_by, spelled.unwrap_or_default()) {
                (Some(writer), spellings) if spellings.is_empty() => {
                    obstacle = Some(format!("the macro `{writer}` puts `{name}` together from parts"));
                    sites.push((source.site, mention.usage));
                }
                (Some(_), spellings) => sites.extend(spellings.into_iter().map(|site| (site, mention.usage))),
                (None, _) => sites.push((source.site, mention.usage)),
            }
        }
        if let Some((site, _)) = sites.iter().find(|(site, _)| self.path(site.file).is_none()) {
            obstacle =
                Some(format!("`{name}` is also in `{}`, which cannot be edited", site.file.path.display()));
        }
        if let Some(whole) = self.cpp().filter(|_| new_name.is_some()) {
            obstacle = obstacle.or_else(|| self.doubt(whole, identity, &sites));
        }
        let taken = new_name.filter(|&new| self.is_taken(identity, new));
        let reference =
            |(site, usage)| Some(Reference { span: self.span(site)?, is_declaration: usage != Usage::Use });
        Mentions {
            references: sites.into_iter().filter_map(reference).collect(),
            obstacle: obstacle
                .or(taken.map(|new| format!("`{new}` already means something where `{name}` is used"))),
        }
    }

    /// The items that have a token with this spelling, and that can see the thing.
    pub fn items_with(&self, name: Symbol, meaning: Meaning) -> impl Iterator<Item = u32> {
        let items = match meaning {
            Meaning::Within(item, _) => item..item + 1,
            Meaning::Outside(_) => self.items(),
            Meaning::Macro | Meaning::MacroParameter(_) => 0..0,
        };
        items.filter(move |&item| self.item(item).tokens.iter().any(|token| token.symbol() == name))
    }

    pub fn checked_mentions(&self, identity: Identity<'db>) -> impl Iterator<Item = (u32, &Mention)> {
        let items = self.items_with(identity.name, identity.meaning);
        let mentions =
            items.flat_map(|item| self.index(item).mentions.iter().map(move |mention| (item, mention)));
        mentions.filter(move |(item, mention)| Identity::of(*item, mention) == identity)
    }

    /// Whether a thing with the name `new` would clash with another, hide it or be hidden by it.
    fn is_taken(&self, identity: Identity<'db>, new: Symbol) -> bool {
        let view = self.scope().view(u32::MAX);
        let is_global = || view.name(new).is_some() || builtins::lookup(new, self.dialect()).is_some();
        let would_be_hidden = || {
            let mut mentions = self.checked_mentions(identity);
            mentions.any(|(item, mention)| self.index(item).locals_at(mention).any(|local| local.name == new))
        };
        let clashes = match identity.meaning {
            Meaning::Macro => {
                is_global() || self.items_with(new, Meaning::Outside(Referent::Global)).next().is_some()
            }
            Meaning::MacroParameter(parameter) => {
                parameter.sibling(1).followers().any(|site| site.symbol() == new)
            }
            Meaning::Within(item, Referent::Local(declaration)) => {
                let index = self.index(item);
                let mut namesakes =
                    index.mentions.iter().filter(|other| other.name == new && other.is_ordinary());
                namesakes.any(|other| index.locals_at(other).any(|local| local.at == declaration))
                    || would_be_hidden()
            }
            Meaning::Outside(Referent::Global) => is_global() || would_be_hidden(),
            Meaning::Outside(Referent::Declared(_)) => self.is_taken_in_cpp(identity, new),
            _ => self.checked_mentions(Identity { name: new, ..identity }).next().is_some(),
        };
        clashes || self.is_predefined(new) || self.trail().definitions(new).next().is_some()
    }
}

impl Mentions {
    /// Puts the references in order, each once.
    fn settle(&mut self) {
        let key = |reference: &Reference| (reference.span.range.start, !reference.is_declaration);
        self.references
            .sort_by(|first, second| (&first.span.path, key(first)).cmp(&(&second.span.path, key(second))));
        self.references.dedup_by(|first, second| first.span == second.span);
    }
}
