//! The answers that C++ has its own way to, from the index of the whole unit or of a part.

mod focus;
mod outline;

pub(super) use outline::nested;
use spvc_frontend::dialect::Language;
use spvc_frontend::index::{Description, Mention, NameKind, UnitIndex, Usage};
use spvc_frontend::scope::Place;
use spvc_frontend::syntax::{Symbol, Token, sym};
use spvc_frontend::types::Type;

use super::analysis::Analysis;
use super::names::{Identity, Name};
use super::{Signature, comments};
use crate::input::Unit;
use crate::interruption::catch_fault;
use crate::queries::{Db, segments};

#[salsa::tracked(no_eq)]
fn unit_index(db: &dyn Db, unit: Unit) -> UnitIndex {
    index_of(db, unit, &|_| true)
}

fn index_of(db: &dyn Db, unit: Unit, is_wanted: &dyn Fn(u32) -> bool) -> UnitIndex {
    let (items, dialect) = (|| segments(db, unit).items().cloned(), unit.options(db).dialect);
    let index = catch_fault(format_args!("indexing"), || UnitIndex::new(items(), dialect, is_wanted));
    index.unwrap_or_else(|_| UnitIndex::blank(items().count()))
}

fn signature(description: &Description, documentation: String) -> Option<Signature> {
    let mut signature = Signature::new(&description.head, description.parameters.clone()?, documentation);
    signature.code += &description.tail;
    Some(signature)
}

fn qualified(description: &Description) -> Option<&str> {
    description.head.rsplit([' ', '*', '&', '\n']).next()
}

fn code(description: &Description) -> String {
    let plain = || format!("{}{}", description.head, description.tail);
    signature(description, String::new()).map_or_else(plain, |signature| signature.code)
}

/// Whether what is declared at a token is still in scope after the tokens that follow it.
fn is_in_scope(following: &[Token]) -> bool {
    // What parentheses declare lasts to the end of the body or the statement after them.
    let (mut depth, mut has_left_parentheses) = (0, false);
    following.iter().all(|token| {
        match token.symbol() {
            sym::L_PAREN | sym::L_BRACE => depth += 1,
            sym::R_PAREN if depth == 0 => has_left_parentheses = true,
            sym::R_PAREN => depth -= 1,
            sym::R_BRACE => {
                depth -= 1;
                return depth >= i32::from(has_left_parentheses);
            }
            sym::SEMICOLON | sym::BODY => return depth > 0 || !has_left_parentheses,
            _ => {}
        }
        true
    })
}

impl<'db> Analysis<'db> {
    /// `None` in a unit of C or OpenCL C.
    pub fn cpp(&self) -> Option<&UnitIndex> {
        if self.dialect().language != Language::Cpp {
            return None;
        }
        Some(self.confined.get().unwrap_or_else(|| unit_index(self.db, self.unit)))
    }

    fn description(&self, item: u32, mention: &Mention) -> Option<&Description> {
        self.cpp()?.descriptions.get(&Place { item, token: mention.at })
    }

    fn cpp_comment(&self, declarations: &[(u32, &Mention)]) -> Option<String> {
        declarations.iter().find_map(|&(item, mention)| {
            let name = self.source(Place { item, token: mention.at })?.site;
            let first = self.sources(item).next()?.site;
            let is_local = self.description(item, mention)?.is_local;
            if is_local && (mention.kind != NameKind::Variable || comments::line_start(name) == first) {
                return None;
            }
            let before = &self.item(item).tokens[..mention.at.0 as usize];
            let is_outermost = before.iter().all(|token| token.symbol() != sym::L_BRACE);
            let above = || comments::above(if is_outermost { first } else { comments::line_start(name) });
            comments::beside(name).or_else(above)
        })
    }

    pub fn describe_cpp(&self, name: &Name<'db>) -> Option<(String, Vec<String>)> {
        let mut declarations = self.declarations(name);
        // A class's constructors share its identity.
        declarations
            .retain(|(_, mention)| (mention.kind == NameKind::Function) == (name.kind == NameKind::Function));
        let is_here = |&&(item, mention): &&(u32, &Mention)| {
            self.source(Place { item, token: mention.at }).is_some_and(|source| source.site == name.site)
        };
        let &(item, mention) = declarations.iter().find(is_here).or(declarations.first())?;
        let detail = match (mention.kind, name.ty.or(mention.ty).filter(|ty| !ty.is_dependent())) {
            (NameKind::Function, Some(ty)) if name.ty != mention.ty => Some(format!("Here it is `{ty}`.")),
            (NameKind::Function | NameKind::Constant, _) | (_, None) => None,
            (_, Some(ty)) => self.layout_text(ty.referent(), &self.cpp()?.records),
        };
        let paragraphs = self.cpp_comment(&declarations).into_iter().chain(detail);
        Some((code(self.description(item, mention)?), paragraphs.collect()))
    }

    /// All the overloads in the scope of the chosen one, which comes first. For a class, or a variable that is being
    /// declared, they are the constructors.
    pub fn cpp_signatures(&self, name: &Name<'db>) -> Option<Vec<Signature>> {
        let (whole, own) = (self.cpp()?, self.declarations(name));
        let &(item, declaration) =
            own.iter().find(|(_, mention)| mention.kind == name.kind).or(own.first())?;
        let class = declaration.ty.and_then(Type::as_class).filter(|_| name.usage != Usage::Use);
        let wanted = class.and_then(|class| class.name()).unwrap_or(name.identity.name);
        let scope = qualified(self.description(item, declaration)?);
        let is_overload = |item, mention: &Mention, description: &Description| match declaration.kind {
            NameKind::Function => qualified(description) == scope,
            _ => class.is_some() || Identity::of(item, mention) == name.identity,
        };
        let mut found: Vec<(u32, &Mention, &Description)> = Vec::new();
        for (item, index) in (0..).zip(&whole.items) {
            for mention in index.mentions.iter().filter(|mention| mention.name == wanted) {
                let is_same = |other: &Mention| (other.referent, other.ty) == (mention.referent, mention.ty);
                if mention.usage != Usage::Use
                    && let Some(description) = self.description(item, mention)
                    && !description.head.contains('~')
                    && is_overload(item, mention, description)
                    && !found.iter().any(|(_, other, _)| is_same(other))
                {
                    found.push((item, mention, description));
                }
            }
        }
        found.sort_by_key(|&(item, mention, _)| Identity::of(item, mention) != name.identity);
        let signatures = found.into_iter().filter_map(|(item, mention, description)| {
            signature(description, self.cpp_comment(&[(item, mention)]).unwrap_or_default())
        });
        Some(signatures.collect())
    }

    /// What may be written after a token, which may be a `.`, `->` or `::`.
    pub fn cpp_offers(
        &self,
        whole: &UnitIndex,
        last: Option<Place>,
        operator: Option<Symbol>,
    ) -> Vec<(Symbol, NameKind, Option<Type>)> {
        let offers = match last.zip(operator) {
            Some((last, sym::COLON_COLON)) => whole.offers_after(last),
            Some((last, _)) => {
                whole.offers_after(last).into_iter().filter(|offer| offer.kind != NameKind::Type).collect()
            }
            None => whole.offers_in(last.map_or(u32::MAX, |last| last.item)),
        };
        let locals = match (last, operator) {
            (Some(last), None) => self.locals_after(whole, last),
            _ => Vec::new(),
        };
        let locals = locals.into_iter().map(|local| (local.name, local.kind, local.ty));
        locals.chain(offers.into_iter().map(|offer| (offer.name, offer.kind, offer.ty))).collect()
    }

    /// The latest first. Brackets say what is in scope, so the rest of the statement need not parse.
    fn locals_after<'a>(&self, whole: &'a UnitIndex, last: Place) -> Vec<&'a Mention> {
        let in_item = |Place { item, token }: Place| {
            let tokens = &self.item(item).tokens[..=token.0 as usize];
            whole.items[item as usize].mentions.iter().rev().filter(move |mention| {
                mention.at <= token
                    && mention.usage != Usage::Use
                    && self.description(item, mention).is_some_and(|description| description.is_local)
                    && is_in_scope(&tokens[mention.at.0 as usize..])
            })
        };
        // A member's parameters are noted in its class's item, which has a marker for its body.
        let class =
            (0..=last.item).rfind(|&item| !self.item(item).is_member).filter(|&class| class != last.item);
        let head = class.and_then(|class| {
            let mut markers =
                (0..).zip(self.item(class).head()).filter(|(_, token)| token.symbol() == sym::BODY);
            let (marker, _): (u32, _) = markers.nth((last.item - class - 1) as usize)?;
            Some(Place { item: class, token: spvc_frontend::syntax::TokenIndex(marker.checked_sub(1)?) })
        });
        [Some(last), head].into_iter().flatten().flat_map(in_item).collect()
    }
}
