//! The specifiers of structs, unions and enums (C99 6.7.2).

use super::declarator::Naming;
use super::specifier::Tagged;
use super::{Parsed, Parser};
use crate::check::{Attributes, Declaration, EnumBuilder, RecordBuilder};
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::tree::ExprId;
use crate::types::{RecordKind, RecordName, Type};

impl Parser<'_, '_> {
    /// `attributes name?`, after `struct`, `union` or `enum`. Without a tag, a definition must follow.
    fn tag(&mut self, attributes: &mut Attributes) -> Parsed<(Option<Symbol>, TokenIndex)> {
        self.attributes(attributes)?;
        if self.starts_definition() {
            return Ok((None, self.here()));
        }
        self.expect_name().map(|(tag, at)| (Some(tag), at))
    }

    /// Whether braces follow, or the `: type` that an enum may have before them.
    fn starts_definition(&mut self) -> bool {
        self.is(sym::L_BRACE) || self.is(sym::COLON) && self.starts_type_at(1)
    }

    /// `record: attributes (name | name? { member* } attributes)`, after `struct` or `union`.
    pub(super) fn record_specifier(&mut self, kind: RecordKind) -> Parsed<(Type, Tagged)> {
        let mut attributes = Attributes::default();
        let (tag, at) = self.tag(&mut attributes)?;
        if let Some(tag) = tag.filter(|_| !self.is(sym::L_BRACE)) {
            let id = self.check.record_by_tag(kind, tag, self.is(sym::SEMICOLON), at);
            self.forbid_type_attributes(&mut attributes, at);
            if let Some(id) = id.filter(|_| attributes.packed || attributes.has_aligned) {
                self.check.scopes.declare_forward(Type::record(id), attributes);
            }
            return Ok((id.map_or(Type::ERROR, Type::record), Tagged::Names));
        }
        if !self.is(sym::L_BRACE) {
            return Err(self.expected("a name"));
        }
        let name = tag.map(RecordName::Tag).or_else(|| self.first_declarator().map(RecordName::Declarator));
        let mut record = self.check.begin_record(kind, name, &self.open_records, at);
        self.open_records.push(record.id);
        let outcome = self.nested(|parser| parser.members(&mut record));
        self.open_records.pop();
        outcome?;
        self.attributes(&mut attributes)?;
        self.forbid_type_attributes(&mut attributes, at);
        Ok((
            self.check.end_record(record, attributes),
            if tag.is_some() { Tagged::Names } else { Tagged::AnonymousRecord },
        ))
    }

    /// The first name that is declared after the braces that open here.
    fn first_declarator(&self) -> Option<Symbol> {
        // Each level looks through all that is within it. An ordinal will do for a record this deep.
        if self.open_records.len() > 16 {
            return None;
        }
        let mut position = self.past_group(self.position);
        loop {
            let token = *self.tokens.get(position)?;
            position = match token.symbol() {
                sym::__ATTRIBUTE | sym::__ATTRIBUTE__ => self.past_group(position + 1),
                sym::L_BRACKET => self.past_group(position),
                symbol
                    if symbol == sym::STAR
                        || symbol == sym::L_PAREN
                        || self.keywords.has_specifier(symbol) =>
                {
                    position + 1
                }
                _ => return self.name_of(token),
            };
        }
    }

    /// `{ member* }`
    fn members(&mut self, record: &mut RecordBuilder) -> Parsed<()> {
        self.advance();
        while !self.is(sym::R_BRACE) && !self.at_end() {
            let start = self.position;
            if !self.eat(sym::SEMICOLON) && self.member(record).is_err() {
                self.recover(start);
            }
        }
        self.expect(sym::R_BRACE)
    }

    /// `member: static-assertion | specifiers (field (, field)*)? ;`, with `field: declarator | declarator? : conditional`
    fn member(&mut self, record: &mut RecordBuilder) -> Parsed<()> {
        if self.is(sym::_STATIC_ASSERT) {
            return self.static_assertion();
        }
        let specifiers = self.specifiers()?;
        if self.is(sym::SEMICOLON) && specifiers.tagged != Some(Tagged::AnonymousRecord) {
            self.declare_nothing(&specifiers);
            return self.expect_semicolon();
        }
        let mut is_anonymous = self.is(sym::SEMICOLON);
        loop {
            let has_no_name = std::mem::take(&mut is_anonymous) || self.is(sym::COLON);
            let naming = if has_no_name { Naming::Absent } else { Naming::Required };
            let mut declaration = self.declared(&specifiers, naming)?;
            let width = self.bit_field_width(&mut declaration)?;
            self.check.add_field(record, &declaration, width);
            // GCC and clang do without the last `;`.
            if !self.eat(sym::COMMA) {
                return if self.is(sym::R_BRACE) { Ok(()) } else { self.expect_semicolon() };
            }
        }
    }

    /// `(: conditional)? gnu-attributes`, after a member's declarator.
    pub fn bit_field_width(&mut self, member: &mut Declaration) -> Parsed<Option<ExprId>> {
        let width = if self.eat(sym::COLON) { Some(self.conditional()?) } else { None };
        self.gnu_attributes(&mut member.attributes)?;
        self.forbid_type_attributes(&mut member.attributes, member.at);
        Ok(width)
    }

    /// `enum: attributes (name | name? (: specifiers)? { enumerator (, enumerator)* ,? } attributes)`, after `enum`.
    pub(super) fn enum_specifier(&mut self, in_typedef: bool) -> Parsed<Type> {
        let mut attributes = Attributes::default();
        let (tag, at) = self.tag(&mut attributes)?;
        if let Some(tag) = tag.filter(|_| !self.starts_definition()) {
            let may_be_incomplete = in_typedef || matches!(self.symbol(), sym::SEMICOLON | sym::STAR);
            return Ok(self.check.enum_by_tag(tag, may_be_incomplete, attributes, at));
        }
        let mut fixed = None;
        if self.eat(sym::COLON) {
            let at = self.here();
            fixed = Some((self.nested(Self::specifiers)?.ty, at));
        }
        let name = tag.map(RecordName::Tag).or_else(|| self.first_declarator().map(RecordName::Declarator));
        let mut enumerators = self.check.begin_c_enum(name, fixed);
        self.expect(sym::L_BRACE)?;
        loop {
            self.enumerator(&mut enumerators)?;
            if !self.eat(sym::COMMA) || self.is(sym::R_BRACE) {
                break;
            }
        }
        self.expect(sym::R_BRACE)?;
        self.attributes(&mut attributes)?;
        self.forbid_type_attributes(&mut attributes, at);
        Ok(self.check.end_enum(&enumerators, tag, attributes, at))
    }

    /// `enumerator: name attributes (= conditional)?`
    fn enumerator(&mut self, enumerators: &mut EnumBuilder) -> Parsed<()> {
        let (name, at) = self.expect_name()?;
        let mut attributes = Attributes::default();
        self.attributes(&mut attributes)?;
        self.check.keep_cautions(name, attributes.cautions);
        let value = if self.eat(sym::EQ) { Some(self.nested(Self::conditional)?) } else { None };
        self.check.add_enumerator(enumerators, name, value, at);
        Ok(())
    }
}
