//! All the tokens with one spelling in a unit's files, sorted by what they stand for.

mod guesses;

use rustc_hash::{FxHashMap, FxHashSet};
use spvc_frontend::index::{Mention, NameKind, Referent, Usage};
use spvc_frontend::lex::Directive;
use spvc_frontend::preprocess::OpenFile;
use spvc_frontend::scope::{Linkage, Place};
use spvc_frontend::syntax::{Symbol, TokenKind, sym};
use spvc_frontend::types::{Path, PathSegment};

use super::analysis::{Analysis, Site, TokenSource};
use super::macros::{MacroDefinition, is_only_spelled};
use super::names::{Identity, Meaning, follows_dot};
pub(super) use guesses::{Ground, Guess};

#[derive(Default)]
pub(crate) struct Namesakes<'db> {
    pub things: Vec<Thing<'db>>,
    pub guesses: Vec<Guess<'db>>,
}

/// One thing that has the name.
pub(crate) struct Thing<'db> {
    meaning: Meaning<'db>,
    pub kind: NameKind,
    /// Where it is written. A token of a macro's body, or of a template, may stand for several things.
    pub sites: Vec<(Site<'db>, Usage)>,
    /// A use of a macro that makes the name with `##`.
    pub pasted: Option<(Symbol, Site<'db>)>,
    /// What other units of a linked module know it by.
    pub linkage: Vec<Path>,
}

impl Thing<'_> {
    /// Whether code in another file could name it.
    pub fn is_at_file_scope(&self) -> bool {
        matches!(self.meaning, Meaning::Macro | Meaning::Outside(_))
    }
}

/// A token that was not checked.
#[derive(Clone, Copy)]
struct Unchecked<'db> {
    site: Site<'db>,
    usage: Usage,
    is_in_record: bool,
}

/// An open bracket, in one directive or run of text.
enum Bracket<'db> {
    /// The brace of a struct, union or class.
    Record,
    /// A parenthesis, with the token before it and the number of commas since.
    Call(Site<'db>, usize),
    Other,
}

struct Survey<'a, 'db> {
    analysis: &'a Analysis<'db>,
    name: Symbol,
    things: Vec<Thing<'db>>,
    numbers: FxHashMap<Meaning<'db>, usize>,
    /// The things that each item declares.
    declared: Vec<(u32, Vec<usize>)>,
    /// The tokens that came through the preprocessor as they are, and whether the checker knew them.
    in_items: FxHashMap<Site<'db>, bool>,
    unchecked: Vec<Unchecked<'db>>,
}

impl<'db> Analysis<'db> {
    pub fn namesakes(&self, name: Symbol) -> Namesakes<'db> {
        let mut survey = Survey {
            analysis: self,
            name,
            things: Vec::new(),
            numbers: FxHashMap::default(),
            declared: Vec::new(),
            in_items: FxHashMap::default(),
            unchecked: Vec::new(),
        };
        self.items_with(name).for_each(|item| survey.read_item(item));
        self.files().filter(|file| self.trace().is_read(file, 0)).for_each(|file| survey.read_file(file));
        survey.find_linkage();
        Namesakes { guesses: survey.guesses(), things: survey.things }
    }

    /// The items that have a token with this spelling.
    pub fn items_with(&self, name: Symbol) -> impl Iterator<Item = u32> {
        self.items().filter(move |&item| self.item(item).tokens.iter().any(|token| token.symbol() == name))
    }

    /// Where a token of an item is written. There is no such place if `##` or `_Pragma` made it.
    fn spellings(&self, name: Symbol, source: TokenSource<'db>, is_member: bool) -> Vec<Site<'db>> {
        let mut sites: Vec<Site> = match source.spelled_by {
            Some(writer) => {
                let definition = self.trace().definition_at(writer, source.site);
                let definition = definition.filter(|definition| definition.parameter(name).is_none());
                definition.into_iter().flat_map(MacroDefinition::body).collect()
            }
            // All the operands of a pragma have the place of the directive.
            None if source.site.directive().is_some() => source.site.sibling(1).followers().collect(),
            None => vec![source.site],
        };
        sites.retain(|site| site.symbol() == name);
        // Origins do not say which token of a macro's body is meant, but in `v.x + x` the dot does.
        if sites.iter().any(|&site| follows_dot(site) == is_member) {
            sites.retain(|&site| follows_dot(site) == is_member);
        }
        sites
    }
}

impl<'db> Survey<'_, 'db> {
    fn thing(&mut self, meaning: Meaning<'db>, kind: NameKind) -> usize {
        *self.numbers.entry(meaning).or_insert_with(|| {
            self.things.push(Thing { meaning, kind, sites: Vec::new(), pasted: None, linkage: Vec::new() });
            self.things.len() - 1
        })
    }

    fn add(&mut self, meaning: Meaning<'db>, kind: NameKind, site: Site<'db>, usage: Usage) {
        let thing = self.thing(meaning, kind);
        self.things[thing].sites.push((site, usage));
    }

    fn read_item(&mut self, item: u32) {
        let (analysis, name) = (self.analysis, self.name);
        let (tokens, index) = (&analysis.item(item).tokens, analysis.index(item));
        let (mut declared, mut seen) = (Vec::new(), FxHashSet::default());
        let has_name = |source: &TokenSource| tokens[source.place.token.0 as usize].symbol() == name;
        for source in analysis.sources(item).filter(has_name) {
            let before = source.place.token.0.checked_sub(1).map(|before| tokens[before as usize].symbol());
            let is_member = matches!(before, Some(sym::DOT | sym::ARROW));
            let all = index.mentions_at(source.place.token).iter();
            let known = all.filter(|mention| mention.name == name && mention.is_known());
            let mut mentions: Vec<Option<&Mention>> = known.map(Some).collect();
            if mentions.is_empty() {
                mentions.push(None);
            }
            for mention in mentions {
                let meant = mention.map(|mention| {
                    (self.thing(Identity::of(item, mention).meaning, mention.kind), mention.usage)
                });
                // One expansion can have the name many times, and its macro need be searched only once.
                if !seen.insert((source.site, source.spelled_by, is_member, meant)) {
                    continue;
                }
                let sites = analysis.spellings(name, source, is_member);
                for &site in &sites {
                    *self.in_items.entry(site).or_default() |= meant.is_some();
                }
                let Some((number, usage)) = meant else { continue };
                declared.extend((usage != Usage::Use).then_some(number));
                let thing = &mut self.things[number];
                thing.sites.extend(sites.iter().map(|&site| (site, usage)));
                if sites.is_empty() {
                    thing.pasted = Some((source.spelled_by.unwrap_or(source.site.symbol()), source.site));
                    thing.sites.push((source.site, usage));
                }
            }
        }
        if !declared.is_empty() {
            self.declared.push((item, declared));
        }
    }

    /// Sorts the tokens that the checker did not know.
    fn read_file(&mut self, file: &'db OpenFile) {
        let mut brackets = Vec::new();
        let mut parameter = None;
        for site in file.source.spots_near(&self.name.text()).map(|spot| Site { file, spot }) {
            if site.spot.token == 0 {
                brackets.clear();
                let is_definition = site.directive() == Some(Directive::Define);
                parameter = MacroDefinition(site.sibling(1)).parameter(self.name).filter(|_| is_definition);
            }
            match site.symbol() {
                sym::L_BRACE => {
                    brackets.push(if opens_record(site) { Bracket::Record } else { Bracket::Other })
                }
                sym::L_PAREN => {
                    brackets.push(Bracket::Call(site.sibling(site.spot.token.saturating_sub(1)), 0))
                }
                sym::R_BRACE | sym::R_PAREN => _ = brackets.pop(),
                sym::COMMA => {
                    if let Some(Bracket::Call(_, commas)) = brackets.last_mut() {
                        *commas += 1;
                    }
                }
                name if name != self.name || site.token().kind() != TokenKind::Identifier => {}
                _ => match parameter.filter(|_| site.spot.token > 1) {
                    Some(parameter) => {
                        let usage = if parameter == site { Usage::Definition } else { Usage::Use };
                        self.add(Meaning::MacroParameter(parameter), NameKind::Parameter, site, usage);
                    }
                    None => self.read_token(site, brackets.last()),
                },
            }
        }
    }

    fn read_token(&mut self, site: Site<'db>, bracket: Option<&Bracket<'db>>) {
        use Directive::*;
        let (trace, name) = (self.analysis.trace(), self.name);
        let is_read = trace.is_read(site.file, site.spot.chunk);
        let is_spelled_argument = || match bracket {
            Some(&Bracket::Call(callee, argument)) => {
                trace.definition_for(callee).is_some_and(|definition| definition.only_spells(argument))
            }
            _ => false,
        };
        let (is_macro, usage) = match (site.directive(), site.spot.token, self.in_items.get(&site)) {
            (_, _, Some(true)) => return,
            (_, _, Some(false)) => (false, Usage::Use),
            (Some(_), 0, _) | (Some(Error | Warning | Ignored | Unknown), ..) => return,
            (Some(Include | IncludeNext), ..) if site.sibling(1).symbol() == sym::LT => return,
            (Some(Pragma), ..) if !is_expanded_operand(site) => return,
            (Some(Define), 1, _) => (is_read, Usage::Definition),
            _ if is_only_spelled(site) || is_spelled_argument() => return,
            (Some(If | Elif | Ifdef | Ifndef | Elifdef | Elifndef | Undef), ..) => (true, Usage::Use),
            _ => {
                let is_defined = trace.definition_for(site).is_some() || self.analysis.is_predefined(name);
                (is_read && is_defined, Usage::Use)
            }
        };
        if is_macro {
            self.add(Meaning::Macro, NameKind::Macro, site, usage);
        } else {
            let is_in_record = matches!(bracket, Some(Bracket::Record));
            self.unchecked.push(Unchecked { site, usage, is_in_record });
        }
    }

    fn find_linkage(&mut self) {
        let (analysis, scope) = (self.analysis, self.analysis.scope());
        let internal = scope.definitions.iter().filter(|definition| {
            let symbol = || scope.symbol(definition.header.linkage_name);
            definition.header.name == self.name
                && symbol().is_some_and(|found| found.linkage == Linkage::Internal)
        });
        let places = internal.map(|definition| Place { item: definition.item, token: definition.header.at });
        let internal: FxHashSet<Referent> = places
            .filter_map(|Place { item, token }| Some(analysis.index(item).mention(token)?.referent))
            .collect();
        for thing in &mut self.things {
            thing.linkage = match (thing.meaning, analysis.cpp()) {
                (Meaning::Outside(referent), _) if internal.contains(&referent) => continue,
                (Meaning::Outside(referent), Some(whole)) => {
                    whole.paths.get(&referent).cloned().unwrap_or_default()
                }
                (Meaning::Outside(Referent::Global), None)
                    if matches!(thing.kind, NameKind::Function | NameKind::Variable) =>
                {
                    vec![Path::ROOT.child(PathSegment::Named(self.name))]
                }
                _ => continue,
            };
        }
    }
}

/// Whether a `{` follows `struct`, `union` or `class`, with or without a tag.
fn opens_record(brace: Site) -> bool {
    let mut before = (0..brace.spot.token).rev().take(2).map(|token| brace.sibling(token).symbol());
    before.any(|symbol| matches!(symbol, sym::STRUCT | sym::UNION | sym::CLASS))
}

/// Whether a token of a pragma is one of a program's names, and not one of the pragma's own words.
fn is_expanded_operand(site: Site) -> bool {
    let word = |token| site.sibling(token).symbol().text();
    match (&*word(1), &*word(2)) {
        ("unroll" | "pack", _) => site.spot.token > 1,
        ("GCC", "unroll") | ("clang", "loop") => site.spot.token > 2,
        _ => false,
    }
}
