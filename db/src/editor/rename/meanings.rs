//! Whether all the names of one unit mean after a rename what they meant before.

use std::mem::discriminant;

use rustc_hash::FxHashMap;
use spvc_frontend::index::{Mention, Usage};
use spvc_frontend::scope::Place;
use spvc_frontend::syntax::{Item, Token, TokenIndex};

use super::{Proof, Rename};
use crate::editor::analysis::{Analysis, Site};
use crate::editor::names::Identity;
use crate::queries::target;

impl Rename {
    pub(super) fn keeps_meanings<'db>(&self, before: &Analysis<'db>, after: &Analysis<'db>) -> Proof {
        self.captures_nothing(after)?;
        self.keeps_tokens(before, after)?;
        self.keeps_referents(before, after)
    }

    /// Each thing with the new name must be written only at edited tokens, or at none of them. This covers what the
    /// checker never sees: macros, their parameters, and code that is not compiled.
    fn captures_nothing(&self, after: &Analysis) -> Proof {
        let mut files = FxHashMap::default();
        let mut is_edited = |site: Site| {
            let find = || Some(target(after.db, after.input(site.file)?));
            let file = *files.entry(site.file_key()).or_insert_with(find);
            file.is_some_and(|file| self.edited.contains(&(file, site.bytes().start)))
        };
        // Whether some of the tokens are edited, and one that is not.
        let mut sort = |sites: &[(Site<'_>, Usage)]| {
            let edited: Vec<bool> = sites.iter().map(|&(site, _)| is_edited(site)).collect();
            (edited.contains(&true), edited.iter().position(|is_edited| !is_edited))
        };
        let taken = |(site, _): (Site, Usage)| {
            let Self { old, new, .. } = self;
            Err(format!("`{new}` already means something where `{old}` is used: see {}", site.location()))
        };
        let namesakes = after.namesakes(self.new);
        let mut things = Vec::new();
        for thing in &namesakes.things {
            match sort(&thing.sites) {
                (true, Some(other)) => return taken(thing.sites[other]),
                (is_renamed, other) => things.push((is_renamed, other.map(|other| thing.sites[other]))),
            }
        }
        for guess in &namesakes.guesses {
            let (has_edits, other) = sort(&guess.sites);
            for &thing in &guess.things {
                match (things[thing], other) {
                    ((true, _), Some(other)) => return taken(guess.sites[other]),
                    ((_, Some(site)), _) if has_edits => return taken(site),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// The preprocessor must give the same tokens but for the name, whatever `#`, `##` and `#if` make of it.
    fn keeps_tokens<'db>(&self, before: &Analysis<'db>, after: &Analysis<'db>) -> Proof {
        for item in 0..before.items().end.max(after.items().end) {
            let (analysis, token) = match (before.items().contains(&item), after.items().contains(&item)) {
                (true, true) => match self.first_difference(before.item(item), after.item(item)) {
                    Some(token) => (before, token),
                    None => continue,
                },
                (true, false) => (before, TokenIndex(0)),
                (false, _) => (after, TokenIndex(0)),
            };
            let place = Place { item, token };
            return Err(self.changes(analysis, place, "what the preprocessor makes of the code"));
        }
        Ok(())
    }

    fn first_difference(&self, before: &Item, after: &Item) -> Option<TokenIndex> {
        if before.fingerprint == after.fingerprint {
            return None;
        }
        let differs = |(first, second): (&Token, &Token)| {
            first.symbol() != second.symbol() && (first.symbol(), second.symbol()) != (self.old, self.new)
        };
        let is_shaped_alike = (before.tokens.len(), before.pragmas, &before.pragma_changes)
            == (after.tokens.len(), after.pragmas, &after.pragma_changes);
        let position = before.tokens.iter().zip(&after.tokens).position(differs);
        position.or((!is_shaped_alike).then_some(0)).map(|token| TokenIndex(token as u32))
    }

    /// Two tokens must mean one thing afterwards exactly if they did before. A struct is known by its name, so the
    /// things themselves cannot be compared.
    fn keeps_referents(&self, before: &Analysis, after: &Analysis) -> Proof {
        let (mut forwards, mut backwards) = (FxHashMap::default(), FxHashMap::default());
        // In C++ a name can decide which overload or specialization is chosen where it is not written.
        let items: Vec<u32> = match before.cpp() {
            Some(_) => before.items().collect(),
            None => after.items_with(self.new).chain(before.items_with(self.old)).collect(),
        };
        for item in items {
            let (firsts, seconds) = (&before.index(item).mentions, &after.index(item).mentions);
            let mut corresponds = |first: &Mention, second: &Mention| {
                let (old, new) = (Identity::of(item, first), Identity::of(item, second));
                let shape = |mention: &Mention| (mention.at, mention.usage, discriminant(&mention.referent));
                shape(first) == shape(second)
                    && (!first.is_known() && !second.is_known()
                        || *forwards.entry(old).or_insert(new) == new
                            && *backwards.entry(new).or_insert(old) == old)
            };
            let same =
                firsts.iter().zip(seconds).take_while(|(first, second)| corresponds(first, second)).count();
            let differing = firsts.get(same).into_iter().chain(seconds.get(same));
            if let Some(mention) = differing.min_by_key(|found| found.at) {
                let place = Place { item, token: mention.at };
                let name = before.item(item).tokens[mention.at.0 as usize].symbol();
                return Err(self.changes(before, place, &format!("what `{name}` means")));
            }
        }
        Ok(())
    }

    fn changes(&self, analysis: &Analysis, place: Place, what: &str) -> String {
        let location = analysis.source(place).map(|source| format!(" at {}", source.site.location()));
        format!("the name `{}` would change {what}{}", self.new, location.unwrap_or_default())
    }
}
