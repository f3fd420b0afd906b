//! The reasons not to rename something in C++, where one token can mean several things, or nothing yet.

use spvc_frontend::builtins;
use spvc_frontend::index::{NameKind, Referent, UnitIndex, Usage};
use spvc_frontend::scope::Place;
use spvc_frontend::syntax::{Directive, Symbol, TokenIndex};

use crate::editor::analysis::{Analysis, Site};
use crate::editor::names::{Identity, Meaning};

/// Range-`for` and structured bindings use these, and what is in `std`, with no token for them.
const IMPLIED: [&str; 4] = ["begin", "end", "get", "std"];

impl<'db> Analysis<'db> {
    fn is_local(&self, identity: Identity<'db>) -> bool {
        let mut mentions = self.checked_mentions(identity);
        mentions.any(|(item, mention)| self.description(item, mention).is_some_and(|found| found.is_local))
    }

    /// Why some token besides `sites` might need the new name, or why one of them might not.
    pub fn doubt(
        &self,
        whole: &UnitIndex,
        identity: Identity<'db>,
        sites: &[(Site<'db>, Usage)],
    ) -> Option<String> {
        let Identity { name, meaning: meaning @ Meaning::Outside(Referent::Declared(_)) } = identity else {
            return None;
        };
        let is_local = self.is_local(identity);
        let own: Vec<_> = self.checked_mentions(identity).collect();
        let is_in_std = own.iter().any(|&(item, mention)| {
            self.description(item, mention).is_some_and(|found| found.head.contains(" std::"))
        });
        if !is_local && (is_in_std || IMPLIED.contains(&name.as_str())) {
            return Some(format!(
                "the language itself may use `{name}`, in a range-`for` or a structured binding"
            ));
        }
        let class_of = |item| (0..=item).rfind(|&item| !self.item(item).is_member);
        let homes: Vec<_> = own.iter().map(|&(item, _)| class_of(item)).collect();
        let is_renamed = |site: Site| sites.iter().any(|(own, _)| *own == site);
        let is_lexical = is_local || own.iter().any(|(_, mention)| mention.kind == NameKind::Namespace);
        let located = |site: Site, problem: &str| {
            let line = site.file.source.original()[..site.bytes().start].matches('\n').count() + 1;
            Some(format!("the `{name}` at {}:{line} {problem}", site.file.path.display()))
        };
        for item in self.items_with(name, meaning) {
            let (tokens, mentions) = (&self.item(item).tokens, &whole.items[item as usize].mentions);
            // The class's item has a member's head too.
            let start = if self.item(item).is_member { self.item(item).body_start.0 } else { 0 };
            for token in (start..tokens.len() as u32).filter(|&token| tokens[token as usize].symbol() == name)
            {
                let place = Place { item, token: TokenIndex(token) };
                let source = self.source(place)?;
                let here = mentions[mentions.partition_point(|mention| mention.at < place.token)..].iter();
                let mut here = here.take_while(|mention| mention.at == place.token).peekable();
                if whole.dependent.contains(&place) {
                    if !is_lexical {
                        return located(source.site, "depends on a template's arguments");
                    }
                } else if here.peek().is_none() && (!is_local || homes.contains(&class_of(item))) {
                    return located(
                        source.site,
                        "is in code that has not been checked, so it may mean this too",
                    );
                }
                let spellings = match source.spelled_by {
                    Some(writer) => self.trail().spellings(name, writer, source.site),
                    None => vec![source.site],
                };
                if here.any(|other| Identity::of(item, other) != identity)
                    && spellings.into_iter().any(is_renamed)
                {
                    return located(source.site, "also stands for something else");
                }
            }
        }
        let in_macros = self.files().filter(|_| !is_local).flat_map(|file| {
            let sites = file.source.spots_near(name.as_str()).map(move |spot| Site { file, spot });
            sites.filter(|site| site.symbol() == name && site.directive() == Some(Directive::Define))
        });
        let is_expanded = |site: Site<'db>| {
            let mut sources = self.items_with(name, meaning).flat_map(|item| self.sources(item));
            sources.any(|source| {
                self.item(source.place.item).tokens[source.place.token.0 as usize].symbol() == name
                    && source.spelled_by.is_some_and(|writer| {
                        self.trail().spellings(name, writer, source.site).contains(&site)
                    })
            })
        };
        let mut unused =
            in_macros.filter(|&site| !is_renamed(site) && self.names(site.file, [site.spot]).is_empty());
        located(
            unused.find(|&site| !is_expanded(site))?,
            "is in a macro that nothing here uses, so it may mean this too",
        )
    }

    /// Scopes nest in too many ways to follow, so any other use of the name nearby counts.
    pub fn is_taken_in_cpp(&self, identity: Identity<'db>, new: Symbol) -> bool {
        let has_token = |item: u32| self.item(item).tokens.iter().any(|token| token.symbol() == new);
        let is_local = self.is_local(identity);
        let is_declared = |item: u32| {
            let mut namesakes = self.index(item).mentions.iter().filter(|mention| mention.name == new);
            namesakes.any(|mention| self.description(item, mention).is_some_and(|found| !found.is_local))
        };
        // What a class declares is seen by the bodies of its members, which are the items after it.
        let with_members = |item: u32| {
            std::iter::once(item).chain(
                (item + 1..self.items().end)
                    .take_while(move |&next| !self.item(item).is_member && self.item(next).is_member),
            )
        };
        let mut items: Vec<u32> = self.checked_mentions(identity).map(|(item, _)| item).collect();
        items.dedup();
        items.into_iter().flat_map(with_members).any(has_token)
            || !is_local
                && (self.items().any(is_declared)
                    || IMPLIED.contains(&new.as_str())
                    || builtins::lookup(new, self.dialect()).is_some())
    }
}
