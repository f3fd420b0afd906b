//! The tokens that are never checked: those that `#if` skips, those in a macro that is not used or in an argument that
//! a macro drops, and those that depend on the arguments of a template with no instance. What they would mean cannot be
//! known, so they are grouped with whatever they could mean where they stand.

use rustc_hash::{FxHashMap, FxHashSet};
use spvc_frontend::index::{NameKind, Referent, Usage};
use spvc_frontend::lex::{Directive, Spot};
use spvc_frontend::syntax::{Symbol, sym};

use super::{Survey, Thing, Unchecked};
use crate::editor::analysis::{Analysis, FileKey, Site, TokenSource};
use crate::editor::names::{Meaning, follows_dot};

/// Tokens that were not checked, and the things that they could mean.
#[derive(Default)]
pub(crate) struct Guess<'db> {
    pub sites: Vec<(Site<'db>, Usage)>,
    /// Indices into [`super::Namesakes::things`].
    pub things: Vec<usize>,
    pub ground: Ground,
}

/// Why some tokens could mean some things.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Ground {
    /// The things are in the file scope, or are members, and so could be meant anywhere.
    Anywhere,
    /// The tokens are within the item that declares the things.
    Item,
    /// A macro has the name in its body, and would bring them together if it were expanded.
    #[default]
    Macro,
}

impl<'db> Survey<'_, 'db> {
    pub(super) fn guesses(&self) -> Vec<Guess<'db>> {
        let mut guesses = self.guesses_in_items();
        guesses.extend(self.guesses_anywhere());
        guesses.retain(|guess| !guess.sites.is_empty());
        guesses.extend(self.guesses_through_macros());
        guesses
    }

    /// The tokens that could be a variable's name, in order within each file.
    fn unqualified(&self) -> impl Iterator<Item = (Site<'db>, Usage)> {
        self.unchecked.iter().filter(|found| !follows_dot(found.site)).map(|found| (found.site, found.usage))
    }

    /// A token within an item may mean what the item declares.
    fn guesses_in_items(&self) -> Vec<Guess<'db>> {
        let mut by_file: FxHashMap<FileKey, Vec<(Site, Usage)>> = FxHashMap::default();
        self.unqualified().for_each(|found| by_file.entry(found.0.file_key()).or_default().push(found));
        let guess = |(item, things): &(u32, Vec<usize>)| {
            let mut within = Vec::new();
            for (first, last) in self.analysis.extents(*item) {
                let sites = by_file.get(&first.file_key()).map_or(&[][..], Vec::as_slice);
                let sites = &sites[..sites.partition_point(|(site, _)| site.spot <= last)];
                within.extend(&sites[sites.partition_point(|(site, _)| site.spot < first.spot)..]);
            }
            Guess { sites: within, things: things.clone(), ground: Ground::Item }
        };
        self.declared.iter().filter(|_| !by_file.is_empty()).map(guess).collect()
    }

    /// A macro's body may take a variable from the place where the macro is used. If the body or the use is not
    /// compiled, the checker cannot have seen that.
    fn guesses_through_macros(&self) -> Vec<Guess<'db>> {
        let bodies = self.in_macro_bodies();
        if bodies.is_empty() {
            return Vec::new();
        }
        let macros_between = |first: Site<'db>, last: Spot| {
            let is_unseen = |site: &Site| {
                let is_skipped = || !self.analysis.trace().is_read(site.file, site.spot.chunk);
                bodies.get(&site.symbol()).is_some_and(|body| !body.sites.is_empty() || is_skipped())
            };
            let uses = sites_between(first, last).filter(|site| site.directive().is_none()).filter(is_unseen);
            uses.map(Site::symbol).collect::<FxHashSet<Symbol>>()
        };

        let mut uses = FxHashMap::<Symbol, Guess>::default();
        for (item, things) in &self.declared {
            let variables = things.iter().filter(|&&thing| self.things[thing].kind != NameKind::Member);
            for name in self.analysis.extents(*item).flat_map(|(first, last)| macros_between(first, last)) {
                uses.entry(name).or_default().things.extend(variables.clone());
            }
        }
        // A skipped function has variables of its own.
        let is_read = |site: Site| self.analysis.trace().is_read(site.file, site.spot.chunk);
        let skipped: Vec<_> = self.unqualified().filter(|&(site, _)| !is_read(site)).collect();
        for run in skipped.chunk_by(|(first, _), (second, _)| first.sibling(0) == second.sibling(0)) {
            let first = run[0].0.sibling(0);
            for name in macros_between(first, Spot { token: u32::MAX, ..first.spot }) {
                uses.entry(name).or_default().sites.extend(run);
            }
        }
        for (name, guess) in &mut uses {
            guess.sites.extend(&bodies[name].sites);
            guess.things.extend(&bodies[name].things);
        }
        uses.into_values().collect()
    }

    /// For each macro whose body has the name, the unchecked tokens there and the things that the others stand for.
    fn in_macro_bodies(&self) -> FxHashMap<Symbol, Guess<'db>> {
        let owner = |site: Site| {
            let is_in_body = site.directive() == Some(Directive::Define) && site.spot.token > 1;
            (is_in_body && !follows_dot(site)).then(|| site.sibling(1).symbol())
        };
        let mut bodies = FxHashMap::<Symbol, Guess>::default();
        for (name, found) in self.unqualified().filter_map(|found| Some((owner(found.0)?, found))) {
            bodies.entry(name).or_default().sites.push(found);
        }
        let is_ordinary = |thing: &Thing| matches!(thing.meaning, Meaning::Within(..) | Meaning::Outside(_));
        for (number, thing) in self.things.iter().enumerate().filter(|(_, thing)| is_ordinary(thing)) {
            for name in thing.sites.iter().filter_map(|&(site, _)| owner(site)) {
                bodies.entry(name).or_default().things.push(number);
            }
        }
        bodies
    }

    /// Any token may mean what the file scope has. After a dot, or in a record, it may mean any member.
    fn guesses_anywhere(&self) -> [Guess<'db>; 2] {
        let guess = |holds_site: fn(&Unchecked) -> bool, holds_thing: &dyn Fn(Referent) -> bool| {
            let is_held = |&number: &usize| match self.things[number].meaning {
                Meaning::Macro => true,
                Meaning::Outside(referent) => holds_thing(referent),
                Meaning::MacroParameter(_) | Meaning::Within(..) => false,
            };
            let sites = self.unchecked.iter().filter(|found| holds_site(found));
            Guess {
                sites: sites.map(|found| (found.site, found.usage)).collect(),
                things: (0..self.things.len()).filter(is_held).collect(),
                ground: Ground::Anywhere,
            }
        };
        let scope = |referent| self.analysis.cpp()?.scopes.get(&referent).copied();
        let is_member = |referent| {
            matches!(referent, Referent::Part(_))
                || scope(referent).is_some_and(|scope| !scope.is_namespace())
        };
        // The methods of C++ name members with no dot.
        let is_visible = |referent| match referent {
            Referent::Declared(_) => scope(referent).is_some(),
            _ => !is_member(referent),
        };
        [
            guess(|found| follows_dot(found.site) || found.is_in_record, &is_member),
            guess(|found| !follows_dot(found.site), &is_visible),
        ]
    }
}

impl<'db> Analysis<'db> {
    /// The first and last tokens that an item has in each of its files, with any head of it that `#if` skips.
    fn extents(&self, item: u32) -> impl Iterator<Item = (Site<'db>, Spot)> + use<'db> {
        let mut extents = FxHashMap::default();
        for TokenSource { site, .. } in self.sources(item) {
            let first = || (Site { spot: self.skipped_head(site), ..site }, site.spot);
            let (_, last) = extents.entry(site.file_key()).or_insert_with(first);
            *last = site.spot.max(*last);
        }
        extents.into_values()
    }

    /// Where the unfinished declaration begins that is skipped just before a token, or else the token itself.
    fn skipped_head(&self, Site { file, spot }: Site) -> Spot {
        let mut start = spot;
        let chunks = (0..spot.chunk).rev().filter(|&chunk| file.source.directive(chunk).is_none());
        for chunk in chunks.take_while(|&chunk| spot.token == 0 && !self.trace().is_read(file, chunk)) {
            let mut tokens = file.source.chunk_tokens(chunk).iter();
            match tokens.rposition(|token| matches!(token.symbol(), sym::SEMICOLON | sym::R_BRACE)) {
                Some(end) => return Spot { chunk, token: end as u32 },
                None => start = Spot { chunk, token: 0 },
            }
        }
        start
    }
}

/// From a token to a later one of its file.
fn sites_between(first: Site, last: Spot) -> impl Iterator<Item = Site> {
    let Site { file, spot: first } = first;
    (first.chunk..=last.chunk).flat_map(move |chunk| {
        let start = if chunk == first.chunk { first.token } else { 0 };
        let spots =
            (start..file.source.chunk_tokens(chunk).len() as u32).map(move |token| Spot { chunk, token });
        spots.take_while(move |&spot| spot <= last).map(move |spot| Site { file, spot })
    })
}
