//! What may be written at the cursor. Only the text before it counts, so the rest may be in any state.

use std::ops::Range;

use rustc_hash::FxHashSet;
use spvc_frontend::builtins::{self, Builtin};
use spvc_frontend::index::{self, Index, Mention, NameKind, Referent, Usage, declaration_text};
use spvc_frontend::lex::Directive;
use spvc_frontend::preprocess::OpenFile;
use spvc_frontend::scope::Place;
use spvc_frontend::syntax::{Symbol, TokenIndex, TokenKind, sym};
use spvc_frontend::types::Type;

use super::analysis::{Analysis, Site};
use super::names::kind_and_type;
use super::{Completion, comments, matches};

/// Gathers the names that match what is typed. Of two with one spelling, the first hides the second.
struct Offers<'a> {
    typed: &'a str,
    range: Range<usize>,
    seen: FxHashSet<String>,
    list: Vec<Completion>,
}

impl<'a> Offers<'a> {
    fn new(text: &'a str, range: Range<usize>) -> Self {
        Self { typed: &text[range.clone()], range, seen: FxHashSet::default(), list: Vec::new() }
    }

    fn add(&mut self, name: &str, kind: NameKind, detail: impl Fn() -> String) -> Option<&mut Completion> {
        // Names with two underscores are the implementation's, and would crowd out the others.
        let is_hidden = name.starts_with("__") && !self.typed.starts_with('_');
        if is_hidden || !matches(self.typed, name) || !self.seen.insert(name.into()) {
            return None;
        }
        let (name, range, detail) = (name.into(), self.range.clone(), detail());
        Some(self.list.push_mut(Completion { name, kind, range, detail, documentation: String::new() }))
    }

    fn add_typed(&mut self, name: Symbol, kind: NameKind, ty: Option<Type>) -> Option<&mut Completion> {
        self.add(&name.text(), kind, || ty.map(|ty| declaration_text(ty, "")).unwrap_or_default())
    }

    fn add_mentions<'m>(&mut self, mentions: impl Iterator<Item = &'m Mention>) {
        mentions.for_each(|mention| _ = self.add_typed(mention.name, mention.kind, mention.ty));
    }

    /// Adds names that come in no particular order.
    fn sorted(&mut self, add: impl FnOnce(&mut Self)) {
        let first = self.list.len();
        add(self);
        self.list[first..].sort_by(|first, second| first.name.cmp(&second.name));
    }

    fn finish(mut self) -> Vec<Completion> {
        self.list.sort_by_key(|offer| !offer.name.starts_with(self.typed));
        self.list
    }
}

impl<'db> Analysis<'db> {
    pub fn completions(&self, file: &'db OpenFile, offset: usize) -> Vec<Completion> {
        let text = file.source.original();
        let offset = text.floor_char_boundary(offset);
        if let Some(completions) = self.include_completions(file, offset) {
            return completions;
        }
        let last = Site::before(file, offset);
        let (kind, token) =
            last.map_or((TokenKind::Punctuator, 0..0), |last| (last.token().kind(), last.bytes()));
        let (start, previous) = match kind {
            TokenKind::Identifier if offset <= token.end => (token.start, Site::before(file, token.start)),
            // Nothing is offered within a literal or a comment.
            _ if offset < token.end || offset == token.end && kind != TokenKind::Punctuator => {
                return Vec::new();
            }
            _ if comments::ends_in_comment(&text[token.end..offset]) => return Vec::new(),
            _ => (offset, last),
        };
        let mut offers = Offers::new(text, start..offset);
        let on_line = last.filter(|last| offset <= file.source.chunk_bytes(last.spot.chunk).end);
        match on_line.and_then(|site| Some((site, site.directive()?))) {
            Some((site, _)) if site.spot.token == 0 && start < offset => {}
            Some((site, Directive::Define)) => self.offer_outer_names(u32::MAX, Some(site), &mut offers),
            Some((site, _)) => self.offer_macros(Some(site), &mut offers),
            None => self.offer_in_text(previous, last, &mut offers),
        }
        offers.finish()
    }

    /// `previous` is the token before the word, and `last` the one that begins before the cursor.
    fn offer_in_text(&self, previous: Option<Site>, last: Option<Site>, offers: &mut Offers) {
        let place = previous.and_then(|previous| self.place_until(previous));
        if let Some(whole) = self.cpp() {
            let is_operator = |&last: &Symbol| matches!(last, sym::DOT | sym::ARROW | sym::COLON_COLON);
            let operator = previous.map(Site::symbol).filter(is_operator);
            for (name, kind, ty) in self.cpp_offers(whole, place, operator) {
                offers.add_typed(name, kind, ty.filter(|ty| !ty.is_dependent()));
            }
            if operator.is_none() {
                self.offer_outer_names(0, last, offers);
            }
            return;
        }
        let index = place.and_then(|place| self.index_until(place));
        let nearest = index.as_ref().and_then(|index| Some((index, index.mentions.last()?)));
        // With no token of the file before the cursor, what the file has included so far is not known.
        let item = place.map_or(u32::MAX, |place| place.item);
        match previous.map(Site::symbol) {
            Some(sym::DOT | sym::ARROW) => {
                if let Some((index, mention)) = nearest
                    && let Referent::Part(whole) = mention.referent
                    && place.is_some_and(|place| mention.at > place.token)
                {
                    for field in index::members(whole, &self.records(Some(index))) {
                        field.name.and_then(|name| offers.add_typed(name, NameKind::Member, Some(field.ty)));
                    }
                }
            }
            Some(sym::STRUCT | sym::UNION | sym::ENUM) => {
                offers.add_mentions(self.declared(item, Referent::GlobalTag))
            }
            Some(sym::GOTO) => {
                let mentions = place.into_iter().flat_map(|place| &self.index(place.item).mentions);
                let labels = mentions.filter(|mention| mention.kind == NameKind::Label);
                offers.add_mentions(labels.filter(|label| label.usage != Usage::Use));
            }
            _ => {
                offers
                    .add_mentions(nearest.into_iter().flat_map(|(index, mention)| index.locals_at(mention)));
                self.offer_outer_names(item, last, offers);
            }
        }
    }

    /// The index of the body or initializer that is open after a token, up to there.
    fn index_until(&self, last: Place) -> Option<Index> {
        let (item, cursor) = (self.item(last.item), TokenIndex(last.token.0 + 1));
        let header = |definition: u32| &self.scope().definitions[definition as usize].header;
        let definition =
            self.definitions_in(last.item).filter(|&found| header(found).body <= Some(cursor)).last()?;
        let count =
            |brace| item.tokens[..cursor.0 as usize].iter().filter(|token| token.symbol() == brace).count();
        let is_open = !header(definition).is_function() || count(sym::L_BRACE) > count(sym::R_BRACE);
        is_open.then(|| Index::of_body_until(cursor, item, self.scope(), definition))
    }

    /// What the file scope declares up to an item, the latest first.
    fn declared(&self, last_item: u32, referent: Referent) -> impl Iterator<Item = &Mention> {
        let heads = self.heads().iter().take((last_item as usize).saturating_add(1));
        let mentions = heads.rev().flat_map(|head| &head.mentions);
        mentions.filter(move |mention| mention.referent == referent && mention.usage != Usage::Use)
    }

    fn offer_outer_names(&self, last_item: u32, site: Option<Site>, offers: &mut Offers) {
        offers.add_mentions(self.declared(last_item, Referent::Global));
        let typed = offers.typed;
        offers.sorted(|offers| {
            for keyword in self.dialect().keywords().symbols() {
                offers.add_typed(keyword, NameKind::Keyword, None);
            }
            for (name, builtin) in builtins::names(self.dialect(), |name| matches(typed, name)) {
                let offer = kind_and_type(&builtin).and_then(|(kind, ty)| offers.add_typed(name, kind, ty));
                if let (Some(offer), Builtin::Function(function)) = (offer, builtin) {
                    offer.documentation = function.documentation(self.dialect()).into();
                }
            }
        });
        self.offer_macros(site, offers);
    }

    fn offer_macros(&self, site: Option<Site>, offers: &mut Offers) {
        offers.sorted(|offers| {
            for definition in site.into_iter().flat_map(|site| self.trace().macros_at(site)) {
                let first_line = || definition.text().lines().next().unwrap_or_default().into();
                offers.add(&definition.0.symbol().text(), NameKind::Macro, first_line);
            }
        });
        offers.sorted(|offers| {
            builtins::macro_names(self.dialect())
                .for_each(|name| _ = offers.add(name, NameKind::Macro, String::new));
        });
    }

    /// The files and folders that there are, if the cursor is in the header name of an `#include`.
    fn include_completions(&self, file: &OpenFile, offset: usize) -> Option<Vec<Completion>> {
        let text = file.source.original();
        let line = text[..offset].rsplit(['\r', '\n']).next()?;
        let operand = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
        let operand = operand.trim_start_matches("_next").trim_start();
        let written = operand.strip_prefix(['"', '<']).filter(|written| !written.contains(['"', '>']))?;
        let (subfolder, typed) = written.split_at(written.rfind('/').map_or(0, |slash| slash + 1));
        let own = self.path(file)?;
        let beside = own.parent().filter(|_| operand.starts_with('"'));
        let searched = self.unit.options(self.db).include_paths.iter().map(|path| &*path.folder);
        let files = &self.db.shared().files;
        let mut offers = Offers::new(text, offset - typed.len()..offset);
        offers.sorted(|offers| {
            for folder in beside.into_iter().chain(searched).map(|folder| folder.join(subfolder)) {
                for (name, is_folder) in files.system.list(&files.absolute(&folder)) {
                    let Some(name) = name.to_str() else { continue };
                    if !name.starts_with('.') && folder.join(name) != own {
                        let kind = if is_folder { NameKind::Folder } else { NameKind::File };
                        offers.add(name, kind, String::new);
                    }
                }
            }
        });
        Some(offers.finish())
    }
}
