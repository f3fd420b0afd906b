//! What the names that are written in a file stand for, be they macros or what the checker saw.

use rustc_hash::FxHashMap;
use spvc_frontend::builtins::{self, Builtin};
use spvc_frontend::index::{Mention, NameKind, Referent, Usage, global_name};
use spvc_frontend::lex::{Directive, Spot};
use spvc_frontend::preprocess::OpenFile;
use spvc_frontend::scope::Place;
use spvc_frontend::syntax::{Symbol, TokenKind, sym};
use spvc_frontend::types::Type;

use super::analysis::{Analysis, Site};
use super::macros::MacroDefinition;

/// In mentions. Without a bound, a function full of words that are not names would take quadratic time.
const FARTHEST_NAMESAKE: usize = 500;

/// A name, and which of the things with that name is meant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Identity<'db> {
    pub name: Symbol,
    pub meaning: Meaning<'db>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Meaning<'db> {
    /// All of a unit's macros with one name count as one.
    Macro,
    /// By its place in the parameter list.
    MacroParameter(Site<'db>),
    /// A label, or what a block declares, with its item.
    Within(u32, Referent),
    Outside(Referent),
}

/// A name as it is written.
#[derive(Clone, Copy)]
pub(crate) struct Name<'db> {
    pub site: Site<'db>,
    pub identity: Identity<'db>,
    pub kind: NameKind,
    pub usage: Usage,
    pub ty: Option<Type>,
    /// The item that has it, unless the checker never saw it.
    pub item: Option<u32>,
}

impl Identity<'_> {
    pub fn of(item: u32, mention: &Mention) -> Self {
        let meaning = match mention.referent {
            Referent::Local(_) | Referent::Label => Meaning::Within(item, mention.referent),
            referent => Meaning::Outside(referent),
        };
        Self { name: mention.name, meaning }
    }
}

impl<'db> Name<'db> {
    fn unchecked(site: Site<'db>, meaning: Meaning<'db>, kind: NameKind, usage: Usage) -> Self {
        Self { site, identity: Identity { name: site.symbol(), meaning }, kind, usage, ty: None, item: None }
    }

    fn of_macro(site: Site<'db>, usage: Usage) -> Self {
        Self::unchecked(site, Meaning::Macro, NameKind::Macro, usage)
    }
}

impl<'db> Analysis<'db> {
    /// The name that an offset is in, or at either end of.
    pub fn name_at(&self, file: &'db OpenFile, offset: usize) -> Option<Name<'db>> {
        self.names(file, Site::words_at(file, offset).map(|site| site.spot)).into_iter().next()
    }

    /// Those of a file's tokens that are names of something, in the order given.
    pub fn names(&self, file: &'db OpenFile, spots: impl IntoIterator<Item = Spot>) -> Vec<Name<'db>> {
        let sites = spots.into_iter().map(|spot| Site { file, spot });
        let sites: Vec<Site> = sites.filter(|site| site.token().kind() == TokenKind::Identifier).collect();
        let in_text = sites.iter().filter(|site| site.directive().is_none());
        let mut places: FxHashMap<Spot, Option<Place>> = in_text.map(|site| (site.spot, None)).collect();
        if !places.is_empty() {
            for source in self.sources_in(file).filter(|source| source.spelled_by.is_none()) {
                places.entry(source.site.spot).and_modify(|place| *place = place.or(Some(source.place)));
            }
        }
        let name = |site: Site<'db>| match (site.directive(), places.get(&site.spot)) {
            (Some(directive), _) => self.name_in_directive(directive, site),
            (_, Some(&Some(place))) => self.name_in_item(place, site),
            _ => self.macro_use(site),
        };
        sites.into_iter().filter_map(name).collect()
    }

    fn name_in_item(&self, Place { item, token }: Place, site: Site<'db>) -> Option<Name<'db>> {
        let index = self.index(item);
        // After a syntax error the parser skips to the next statement. A name there most likely means what it last did.
        let earlier = &index.mentions[..index.mentions.partition_point(|mention| mention.at < token)];
        let mut nearby = earlier.iter().rev().take(FARTHEST_NAMESAKE);
        let (mention, usage) = match index.mention(token) {
            Some(mention) => (mention, mention.usage),
            None if self.is_keyword(site.symbol()) => return None,
            None => match nearby.find(|mention| mention.name == site.symbol()) {
                Some(mention) if mention.is_ordinary() != follows_dot(site) => (mention, Usage::Use),
                _ => return self.name_at_file_scope(site),
            },
        };
        let (identity, kind, ty) = (Identity::of(item, mention), mention.kind, mention.ty);
        let name = Name { site, identity, kind, usage, ty, item: Some(item) };
        (mention.referent != Referent::Undeclared).then_some(name)
    }

    fn name_in_directive(&self, directive: Directive, site: Site<'db>) -> Option<Name<'db>> {
        use Directive::*;
        match (directive, site.spot.token) {
            (_, 0) | (Error | Warning, _) => None,
            (Define, 1) => Some(Name::of_macro(site, Usage::Definition)),
            (Define, _) => match MacroDefinition(site.sibling(1)).parameter(site.symbol()) {
                Some(parameter) => {
                    let usage = if parameter == site { Usage::Definition } else { Usage::Use };
                    let meaning = Meaning::MacroParameter(parameter);
                    Some(Name::unchecked(site, meaning, NameKind::Parameter, usage))
                }
                None => self.macro_use(site).or_else(|| self.name_at_file_scope(site)),
            },
            (If | Elif | Ifdef | Ifndef | Elifdef | Elifndef | Undef, _) if site.symbol() != sym::DEFINED => {
                Some(Name::of_macro(site, Usage::Use))
            }
            (Include | IncludeNext, 2..) => None,
            _ => self.macro_use(site),
        }
    }

    fn macro_use(&self, site: Site<'db>) -> Option<Name<'db>> {
        let is_macro = self.trace().definition_for(site).is_some() || self.is_predefined(site.symbol());
        is_macro.then(|| Name::of_macro(site, Usage::Use))
    }

    /// What a name that the checker has not seen would mean outside any function.
    pub fn name_at_file_scope(&self, site: Site<'db>) -> Option<Name<'db>> {
        if follows_dot(site) || self.is_keyword(site.symbol()) {
            return None;
        }
        let (referent, (kind, ty)) = match global_name(self.scope(), site.symbol()) {
            Some(declared) => (Referent::Global, declared),
            None => (Referent::Builtin, kind_and_type(&builtins::lookup(site.symbol(), self.dialect())?)?),
        };
        Some(Name { ty, ..Name::unchecked(site, Meaning::Outside(referent), kind, Usage::Use) })
    }

    /// The mentions that declare what a name stands for, with their items. Definitions come first.
    pub fn declarations(&self, name: &Name<'db>) -> Vec<(u32, &Mention)> {
        let own = name.item.map(|item| (item, self.index(item)));
        let is_elsewhere =
            |item| Some(item) != name.item && matches!(name.identity.meaning, Meaning::Outside(_));
        let others =
            self.items().filter(|&item| is_elsewhere(item)).map(|item| (item, &self.heads()[item as usize]));
        let mentions =
            others.chain(own).flat_map(|(item, index)| index.mentions.iter().map(move |at| (item, at)));
        let declared = mentions.filter(|(_, mention)| mention.usage != Usage::Use);
        let mut found =
            Vec::from_iter(declared.filter(|&(item, at)| Identity::of(item, at) == name.identity));
        found.sort_by_key(|(item, mention)| (std::cmp::Reverse(mention.usage), *item));
        found
    }
}

pub(super) fn kind_and_type(builtin: &Builtin) -> Option<(NameKind, Option<Type>)> {
    match *builtin {
        Builtin::Type(ty) => Some((NameKind::Type, Some(ty))),
        Builtin::Constant(ty, _) => Some((NameKind::Constant, Some(ty))),
        Builtin::Function(_) => Some((NameKind::Function, None)),
        Builtin::Unavailable(_) => None,
    }
}

/// Whether a name is written as a member's.
pub(super) fn follows_dot(site: Site) -> bool {
    site.spot.token > 0 && matches!(site.sibling(site.spot.token - 1).symbol(), sym::DOT | sym::ARROW)
}
