//! Unary and postfix expressions, arguments and lists (C++17 8.2, 8.3). The binary operators have C's grammar.

use smallvec::SmallVec;

use super::name::NameRole;
use crate::check::cpp::{Cast, Found, Init, Name, New, Qualifier, Wanted};
use crate::check::scopes::Meaning;
use crate::check::tree::{Designator, LastName, ListEntry};
use crate::diagnostic::errors;
use crate::parse::{Parsed, Parser};
use crate::scope::Entity;
use crate::syntax::{TokenIndex, sym};
use crate::tree::ExprId;
use crate::types::Type;

impl Parser<'_, '_> {
    /// `selection: unary ((.* | ->*) unary)*`
    pub fn member_selection(&mut self) -> Parsed<ExprId> {
        let mut object = self.cpp_unary()?;
        while self.starts_selection() && self.ahead(2).symbol() != sym::ELLIPSIS {
            let (operator, at) = (self.symbol(), self.advance());
            self.advance();
            let member = self.cpp_unary()?;
            object = match operator {
                sym::DOT => self.check.select_member(object, member, at),
                _ => self.check.select_through(object, member, at),
            };
        }
        Ok(object)
    }

    fn starts_selection(&self) -> bool {
        matches!(self.symbol(), sym::DOT | sym::ARROW) && self.ahead(1).symbol() == sym::STAR
    }

    /// Whether all of the operand that begins here is `class::field`.
    fn is_qualified_field(&mut self) -> bool {
        let is_qualified = self.starts_name() && matches!(self.ahead(1).symbol(), sym::COLON_COLON | sym::LT)
            || matches!(self.symbol(), sym::COLON_COLON | sym::DECLTYPE);
        let Some((name, end)) = is_qualified.then(|| self.peek_name()).flatten() else { return false };
        let is_field = name.qualifier.is_some() && matches!(name.entity(), Some(Entity::Field(..)));
        is_field
            && match end.1.symbol() {
                sym::DOT | sym::ARROW => {
                    self.tokens.get(end.0 + 1).is_some_and(|next| next.symbol() == sym::STAR)
                }
                next => !matches!(next, sym::L_BRACKET | sym::L_PAREN | sym::PLUS_PLUS | sym::MINUS_MINUS),
            }
    }

    /// The operand of `&`, if it is a function of which only the type is needed.
    fn pointer_to_function(&mut self) -> Parsed<Option<ExprId>> {
        let at = self.here();
        if !self.check.types().allows_function_pointers(at) || !self.starts_name() {
            return Ok(None);
        }
        let Some((name, end)) = self.peek_name().map(|(name, end)| (name.clone(), end)) else {
            return Ok(None);
        };
        if end.1.symbol() == sym::L_PAREN {
            return Ok(None);
        }
        let pointer = self.check.function_operand(&name, true);
        pointer.map(|pointer| self.qualified_name(NameRole::Use).map(|_| pointer)).transpose()
    }

    /// `unary: (prefix-operator | cast)* postfix | sizeof-like | noexcept ( expression ) | new`
    fn cpp_unary(&mut self) -> Parsed<ExprId> {
        match self.symbol() {
            sym::L_PAREN if self.starts_type_at(1) => self.cpp_cast(),
            sym::PLUS
            | sym::MINUS
            | sym::TILDE
            | sym::BANG
            | sym::STAR
            | sym::AMP
            | sym::PLUS_PLUS
            | sym::MINUS_MINUS => {
                let (operator, at) = (self.symbol(), self.advance());
                if operator == sym::AMP && self.is_qualified_field() {
                    return self
                        .qualified_name(NameRole::Use)
                        .map(|name| self.check.address_of_member(&name));
                }
                if operator == sym::AMP
                    && let Some(pointer) = self.pointer_to_function()?
                {
                    return Ok(pointer);
                }
                let operand = self.nested(Self::cpp_unary)?;
                Ok(self.check.cpp_prefix(operator, operand, at))
            }
            sym::EXTENSION => {
                self.advance();
                self.nested(Self::cpp_unary)
            }
            sym::SIZEOF if self.ahead(1).symbol() == sym::ELLIPSIS => self.pack_size(),
            sym::SIZEOF
            | sym::ALIGNOF
            | sym::_ALIGNOF
            | sym::__ALIGNOF
            | sym::__ALIGNOF__
            | sym::VEC_STEP => self.cpp_type_operator(),
            sym::NOEXCEPT => {
                let (at, start) = (self.advance(), self.check.checkpoint());
                self.unevaluated(|parser| {
                    let operand = parser.parenthesized(Self::expression)?;
                    Ok(parser.check.noexcept_operator(start, operand, at))
                })
            }
            sym::NEW | sym::DELETE => self.new_expression(false),
            sym::COLON_COLON if !self.starts_name() => {
                self.advance();
                self.new_expression(true)
            }
            _ => {
                let operand = self.cpp_primary()?;
                self.cpp_postfix(operand)
            }
        }
    }

    /// Reads an operand that never runs.
    pub(super) fn unevaluated<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.check.checkpoint();
        let outer = self.check.mode.replace_unevaluated(true);
        let outcome = rule(self);
        self.check.mode.replace_unevaluated(outer);
        self.check.discard_since(start);
        outcome
    }

    /// Reads an expression that runs only while compiling, when `evaluate` is given it.
    pub(super) fn evaluated<T>(
        &mut self,
        rule: fn(&mut Self) -> Parsed<ExprId>,
        evaluate: impl FnOnce(&mut Self, ExprId) -> T,
    ) -> Parsed<T> {
        let start = self.check.checkpoint();
        let outer = self.check.mode.replace_unevaluated(false);
        let outcome = rule(self).map(|value| evaluate(self, value));
        self.check.mode.replace_unevaluated(outer);
        self.check.discard_since(start);
        outcome
    }

    pub(super) fn constant_expression<T>(
        &mut self,
        evaluate: impl FnOnce(&mut Self, ExprId) -> T,
    ) -> Parsed<T> {
        self.evaluated(|parser| parser.nested(Self::conditional), evaluate)
    }

    /// `cast: ( type-name ) unary | ( type-name ) (braced-list | vector's arguments) postfix`
    fn cpp_cast(&mut self) -> Parsed<ExprId> {
        let (at, ty) = (self.here(), self.parenthesized(Self::type_name)?);
        let is_list =
            self.is(sym::L_PAREN) && self.ahead(1).symbol() != sym::L_BRACE && self.find_fold().is_none();
        let init = if self.is(sym::L_BRACE) {
            Init::List(self.braced_list()?)
        } else if ty.is_vector() && is_list && !self.starts_type_at(1) {
            let mut parts = self.arguments()?;
            if let [only] = &mut parts[..] {
                *only = self.check.lone_lane(*only, ty);
            }
            Init::Direct(parts)
        } else {
            let operand = self.nested(Self::cpp_unary)?;
            return Ok(self.check.cpp_cast(Cast::Any, ty, operand, at));
        };
        let literal = self.check.construct(ty, init, at);
        self.cpp_postfix(literal)
    }

    /// `(sizeof | alignof | vec_step) (( type-name ) | unary)`
    fn cpp_type_operator(&mut self) -> Parsed<ExprId> {
        let (operator, at) = (self.symbol(), self.advance());
        let is_type = self.is(sym::L_PAREN) && self.starts_type_at(1);
        let is_literal = is_type
            && self
                .tokens
                .get(self.past_group(self.position))
                .is_some_and(|next| matches!(next.symbol(), sym::L_BRACE | sym::L_PAREN));
        let (ty, operand) = if is_type && !is_literal {
            (self.parenthesized(Self::type_name)?.referent(), None)
        } else {
            let operand = self.nested(|parser| parser.unevaluated(Self::cpp_unary))?;
            (self.check.measured_type(operand), Some(operand))
        };
        Ok(match operator {
            _ if ty.is_dependent() => self.check.tree.error_node(at),
            sym::SIZEOF => self.check.size_of(ty, at),
            sym::VEC_STEP => self.check.lanes_of(ty, at),
            _ => self.check.cpp_alignment_of(ty, operand, at),
        })
    }

    /// `sizeof ... ( name )`
    fn pack_size(&mut self) -> Parsed<ExprId> {
        self.seek(self.position + 2);
        let (name, at) = self.parenthesized(Self::expect_name)?;
        self.check.note_identifier(name, at, Wanted::Anything);
        let (length, is_open_ended) =
            match self.check.lookup().unqualified(name, Wanted::Anything, at).map(|found| found.named) {
                Some(Meaning::Entity(Entity::Pack(_, pack))) => {
                    (pack.len(), pack.iter().any(|element| element.expanded().is_some()))
                }
                Some(Meaning::Places(places)) => {
                    (places.len(), places.iter().any(|place| place.declared.expanded().is_some()))
                }
                _ => return Ok(self.check.invalid(at, errors::not_a_pack(name))),
            };
        let size_type = self.check.dialect.size_type().bare();
        Ok(if is_open_ended {
            self.check.tree.error_node(at)
        } else {
            self.check.tree.constant(size_type, length as u64, at)
        })
    }

    /// `new arguments? (( type-name ) | new-type) init | delete ([ ])? unary`
    fn new_expression(&mut self, is_global: bool) -> Parsed<ExprId> {
        if !matches!(self.symbol(), sym::NEW | sym::DELETE) {
            return Err(self.expected("a name"));
        }
        let (keyword, at) = (self.symbol(), self.advance());
        if keyword == sym::DELETE {
            let is_array = self.is(sym::L_BRACKET) && self.ahead(1).symbol() == sym::R_BRACKET;
            if is_array {
                self.seek(self.position + 2);
            }
            let operand = self.nested(Self::cpp_unary)?;
            return Ok(self.check.delete(operand, is_array, is_global, at));
        }
        let has_placement = self.is(sym::L_PAREN) && !self.starts_type_at(1);
        let placement = if has_placement { self.arguments()? } else { SmallVec::new() };
        let (ty, length) = match self.symbol() {
            sym::L_PAREN => (self.parenthesized(Self::type_name_or_placeholder)?, None),
            _ => self.new_type()?,
        };
        let init = if self.is(sym::EQ) { Init::Default } else { self.init()? };
        Ok(self.check.new_object(&New { is_global, placement: &placement, ty, length, init, at }))
    }

    /// `new-type: specifiers pointer-operator* ([ expression? ] ([ length ])*)?`. The first length stays apart.
    fn new_type(&mut self) -> Parsed<(Type, Option<ExprId>)> {
        let element = self.conversion_type()?;
        if !self.is(sym::L_BRACKET) {
            return Ok((element, None));
        }
        let open = self.advance();
        let length = if self.is(sym::R_BRACKET) { None } else { Some(self.nested(Self::expression)?) };
        self.expect(sym::R_BRACKET)?;
        let mut inner = Vec::new();
        while self.is(sym::L_BRACKET) {
            inner.push((self.advance(), self.cpp_array_length()?));
            self.expect(sym::R_BRACKET)?;
        }
        let element = inner.iter().rfold(element, |ty, (at, array)| self.check.derive(ty, array, *at));
        Ok(if length.is_some() {
            (element, length)
        } else {
            (self.check.array_of(element, None, open), None)
        })
    }

    /// `postfix: primary ([ … ] | arguments | (. | ->) member | ++ | --)*`, after the primary.
    fn cpp_postfix(&mut self, mut operand: ExprId) -> Parsed<ExprId> {
        loop {
            let (operator, at) = (self.symbol(), self.here());
            operand = match operator {
                sym::L_BRACKET => {
                    self.advance();
                    let index = if self.is(sym::L_BRACE) {
                        self.braced_list()?
                    } else {
                        self.nested(Self::expression)?
                    };
                    self.expect(sym::R_BRACKET)?;
                    self.check.cpp_subscript(operand, index, at)
                }
                sym::L_PAREN => {
                    let arguments = self.arguments()?;
                    self.check.call_object(operand, &arguments, at)
                }
                sym::DOT | sym::ARROW if !self.starts_selection() => {
                    self.advance();
                    let object = if operator == sym::ARROW { self.check.arrow(operand, at) } else { operand };
                    self.member_access(object)?
                }
                sym::PLUS_PLUS | sym::MINUS_MINUS => {
                    self.advance();
                    self.check.cpp_postfix(operator, operand, at)
                }
                _ => return Ok(operand),
            };
        }
    }

    /// `member: name arguments? | ~ type ( )`
    fn member_access(&mut self, object: ExprId) -> Parsed<ExprId> {
        let ty = self.check.tree[object].ty;
        self.note_qualifier(Qualifier::Type(ty));
        if ty.as_class().is_none()
            && !ty.is_dependent()
            && !self.is(sym::TILDE)
            && self.ahead(1).symbol() != sym::COLON_COLON
        {
            let (name, at) = self.expect_name()?;
            let object = if ty.is_vector() { self.check.as_place(object) } else { object };
            return Ok(self.check.member(object, name, at));
        }
        let name = self.qualified_name(NameRole::Member(ty))?;
        if let Some(named) = name.ty.filter(|_| name.id == sym::DESTRUCTOR) {
            self.parenthesized(|_| Ok(()))?;
            return Ok(self.check.explicit_destruction(object, named, name.at));
        }
        self.named_expression(Some(object), &name)
    }

    /// A name, and its call if it is a function's.
    pub(super) fn named_expression(&mut self, object: Option<ExprId>, name: &Name) -> Parsed<ExprId> {
        let is_function =
            matches!(name.entity(), Some(Entity::Functions(_) | Entity::Builtin(_))) || name.found.is_none();
        if is_function && self.is(sym::L_PAREN) {
            let arguments = self.arguments()?;
            return Ok(self.check.call_named(object, name, &arguments, true));
        }
        let expr = self.check.name_as_expression(object, name);
        let variable =
            name.found.as_ref().and_then(|found: &Found| self.check.automatic_variable(&found.named));
        let last = self.check.declared_type(name).map(|declared| LastName { expr, declared, variable });
        self.check.tree.set_last_name(last);
        Ok(expr)
    }

    /// `arguments: ( (initializer-clause ...? (, initializer-clause ...?)*)? )`
    pub fn arguments(&mut self) -> Parsed<SmallVec<[ExprId; 8]>> {
        let mut arguments = SmallVec::new();
        self.parenthesized(|parser| match parser.is(sym::R_PAREN) {
            true => Ok(()),
            false => parser.comma_separated(|parser| {
                parser.expandable(Self::initializer_clause, |_, element| arguments.push(element.value))
            }),
        })?;
        Ok(arguments)
    }

    /// `initializer-clause: assignment | braced-list`
    pub fn initializer_clause(&mut self) -> Parsed<ExprId> {
        if self.is(sym::L_BRACE) { self.braced_list() } else { self.assignment() }
    }

    /// `braced-list: { (entry (, entry)* ,?)? }`, with `entry: (designator+ =)? initializer-clause ...?`
    pub(super) fn braced_list(&mut self) -> Parsed<ExprId> {
        let (at, mut entries): (TokenIndex, _) = (self.here(), Vec::new());
        self.nested(|parser| {
            parser.entries(|parser| {
                let mut designators = parser.designators()?;
                parser.expandable(Self::initializer_clause, |_, element| {
                    entries.push(ListEntry {
                        designators: std::mem::take(&mut designators),
                        value: element.value,
                    })
                })
            })
        })?;
        Ok(self.check.tree.list(entries, at))
    }

    fn designators(&mut self) -> Parsed<Vec<Designator>> {
        let mut designators = Vec::new();
        loop {
            let after = |parser: &Self| {
                parser.tokens.get(parser.past_group(parser.position)).map(|token| token.symbol())
            };
            if self.eat(sym::DOT) {
                designators.push(self.expect_name().map(|(name, at)| Designator::Member(name, at))?);
            } else if self.is(sym::L_BRACKET)
                && matches!(after(self), Some(sym::EQ | sym::DOT | sym::L_BRACKET))
            {
                self.advance();
                let first = self.nested(Self::conditional)?;
                let last = if self.eat(sym::ELLIPSIS) { self.nested(Self::conditional)? } else { first };
                self.expect(sym::R_BRACKET)?;
                designators.push(Designator::Elements(first, last));
            } else {
                if !designators.is_empty() && !self.is(sym::L_BRACE) {
                    self.expect(sym::EQ)?;
                }
                return Ok(designators);
            }
        }
    }
}
