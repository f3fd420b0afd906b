//! Tells what a `{` in a declaration opens, from the tokens before it.
//!
//! No name is known here, so the `<` of `A<N < 3>` counts as a bracket too. Little rests on that count: where it
//! says that a `{` is among a template's arguments, the token after the `}` has the last word.

use super::shapes::ends_with_tag;
use crate::preprocess::origin::Carried;
use crate::syntax::{Keywords, Symbol, Token, TokenKind, sym};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Braces {
    Body,
    /// A body, unless [`Head::goes_on_with`] the token after it.
    PerhapsBody,
    Members,
    /// An initializer, enumerators, the body of a lambda, or members in C, where none is a function.
    Other,
}

/// How far the head of a class has come.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Class {
    #[default]
    None,
    Unnamed,
    Named,
    /// Each of these began within so many angle brackets.
    Arguments(u32),
    Bases(u32),
}

/// What a pair of parentheses or square brackets is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Group {
    /// Attributes, bounds or an exception specification, which change nothing.
    #[default]
    Aside,
    /// The operand of `decltype`.
    Type,
    /// Around a declarator, which is a function's if it has parentheses of its own.
    Declarator,
    /// Parameters or arguments, after a name.
    Call,
    /// Parameters after something else.
    Parameters,
}

/// Follows one declaration, without what is in its braces.
#[derive(Clone, Copy)]
pub(super) struct Head {
    pub start: usize,
    is_cpp: bool,
    /// The `:` before a constructor's member initializers.
    pub initializers: Option<usize>,
    /// The `->` before a trailing return type.
    pub arrow: Option<usize>,
    previous: Token,
    brackets: u32,
    angles: u32,
    /// How many `?` wait for their `:`.
    conditions: u32,
    /// The outermost group that is open, or else the last one.
    group: Group,
    class: Class,
    is_operator: bool,
    is_after_parameters: bool,
    /// The first `=` that is known to begin an initializer.
    equals: Option<usize>,
    has_several_declarators: bool,
}

impl Head {
    pub fn new(start: usize, is_cpp: bool) -> Self {
        Self {
            start,
            is_cpp,
            initializers: None,
            arrow: None,
            previous: Token::END,
            brackets: 0,
            angles: 0,
            conditions: 0,
            group: Group::Aside,
            class: Class::None,
            is_operator: false,
            is_after_parameters: false,
            equals: None,
            has_several_declarators: false,
        }
    }

    /// Takes any token but a brace or `;`.
    pub fn take(&mut self, token: Token, at: usize) {
        if self.brackets > 0 {
            self.take_in_brackets(token.symbol());
        } else if !self.is_cpp {
            self.follow_declarators(token.symbol(), at);
        } else if self.previous.symbol() != sym::OPERATOR
            || matches!(token.symbol(), sym::L_PAREN | sym::L_BRACKET)
        {
            self.follow_class(token);
            self.follow_function(token, at);
            self.follow_declarators(token.symbol(), at);
        }
        self.previous = token;
    }

    fn take_in_brackets(&mut self, symbol: Symbol) {
        let is_first = self.brackets == 1 && self.previous.symbol() == sym::L_PAREN;
        match (symbol, self.group) {
            (sym::STAR | sym::AMP | sym::AMP_AMP, Group::Call | Group::Parameters) if is_first => {
                self.group = Group::Declarator;
            }
            (sym::L_PAREN, Group::Declarator) => {
                (self.group, self.brackets) = (Group::Parameters, self.brackets + 1)
            }
            (sym::L_PAREN | sym::L_BRACKET, _) => self.brackets += 1,
            (sym::R_PAREN | sym::R_BRACKET, group) => {
                self.brackets -= 1;
                self.is_after_parameters |=
                    self.brackets == 0 && matches!(group, Group::Call | Group::Parameters);
            }
            _ => {}
        }
    }

    /// This much is all that C needs.
    fn follow_declarators(&mut self, symbol: Symbol, at: usize) {
        match symbol {
            sym::L_PAREN => (self.group, self.brackets) = (self.group_that_opens(), 1),
            sym::L_BRACKET => {
                (self.group, self.brackets) = (Group::Aside, 1);
                // No template's argument is a lambda, however the angle brackets were counted.
                if self.previous.symbol() == sym::EQ && !self.is_operator {
                    self.equals.get_or_insert(at - 1);
                }
            }
            sym::EQ if self.angles == 0 => _ = self.equals.get_or_insert(at),
            sym::COMMA => self.has_several_declarators = true,
            _ => {}
        }
    }

    /// The `=` of a declaration with one declarator.
    pub fn sole_initializer(&self) -> Option<usize> {
        if self.has_several_declarators { None } else { self.equals }
    }

    fn follow_class(&mut self, token: Token) {
        let previous = self.previous.symbol();
        self.class = match (self.class, token.symbol()) {
            (Class::Arguments(outer), _) if self.angles > outer => return,
            (Class::Bases(_), _) => return,
            (_, sym::CLASS | sym::STRUCT | sym::UNION) if previous != sym::ENUM && self.arrow.is_none() => {
                Class::Unnamed
            }
            (Class::None, _) => return,
            (_, sym::COLON) => Class::Bases(self.angles),
            (_, sym::COLON_COLON) => Class::Unnamed,
            (Class::Named, sym::LT) => Class::Arguments(self.angles),
            (Class::Unnamed, sym::L_BRACKET) => return,
            (Class::Unnamed, symbol) if is_aside(symbol) || symbol == sym::L_PAREN && is_aside(previous) => {
                return;
            }
            (Class::Unnamed, _) if is_name(token) => Class::Named,
            (_, sym::FINAL) => Class::Named,
            _ => Class::None,
        };
    }

    fn follow_function(&mut self, token: Token, at: usize) {
        let may_be_function = self.is_after_parameters && self.equals.is_none() && self.class == Class::None;
        match token.symbol() {
            sym::L_PAREN | sym::L_BRACKET => {}
            sym::OPERATOR => self.is_operator = true,
            sym::ARROW if may_be_function => self.arrow = self.arrow.or(Some(at)),
            sym::COLON if self.conditions == 0 && may_be_function => {
                self.initializers = self.initializers.or(Some(at));
            }
            sym::AMP | sym::AMP_AMP => {}
            symbol if token.kind() == TokenKind::Punctuator => {
                self.is_after_parameters = false;
                match symbol {
                    sym::LT if self.previous.kind() == TokenKind::Identifier => self.angles += 1,
                    sym::GT => self.angles = self.angles.saturating_sub(1),
                    sym::SHR => self.angles = self.angles.saturating_sub(2),
                    sym::QUESTION => self.conditions += 1,
                    sym::COLON => self.conditions = self.conditions.saturating_sub(1),
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn group_that_opens(&self) -> Group {
        match self.previous.symbol() {
            symbol if is_aside(symbol) => Group::Aside,
            sym::DECLTYPE
            | sym::TYPEOF
            | sym::__TYPEOF
            | sym::__TYPEOF__
            | sym::UNDERLYING_TYPE
            | sym::_ATOMIC => Group::Type,
            _ if is_name(self.previous) => Group::Call,
            sym::GT | sym::SHR | sym::R_PAREN | sym::R_BRACKET => Group::Parameters,
            _ if self.is_operator => Group::Parameters,
            _ => Group::Declarator,
        }
    }

    /// Whether a `:` would end a label. After a constructor's parameters, `private` is an address space.
    pub fn is_access_label(&self) -> bool {
        matches!(self.previous.symbol(), sym::PUBLIC | sym::PROTECTED | sym::PRIVATE)
            && !self.is_after_parameters
    }

    /// Takes a `{` and its `}`, which follow the tokens `before`.
    pub fn take_braces<T: Carried>(&mut self, before: &[T]) -> Braces {
        let braces = self.braces(before);
        self.previous = Token::new(TokenKind::Punctuator, sym::R_BRACE);
        if !matches!(self.class, Class::Arguments(outer) | Class::Bases(outer) if self.angles > outer) {
            self.class = Class::None;
        }
        if braces == Braces::Members {
            self.is_after_parameters = false;
        }
        braces
    }

    fn braces<T: Carried>(&self, before: &[T]) -> Braces {
        let last_group = (self.previous.symbol() == sym::R_PAREN).then_some(self.group);
        // `name(…) {` is in no expression, so an initializer before it has lost its `;`.
        let is_in_initializer = self.equals.is_some() && last_group != Some(Group::Call);
        if !self.is_cpp {
            // In C, braces that are neither in an expression nor a type's can only be a body.
            let is_in_operand =
                self.brackets > 0 && matches!(self.previous.symbol(), sym::L_PAREN | sym::R_PAREN);
            if is_in_initializer || is_in_operand || ends_with_tag(before) {
                Braces::Other
            } else {
                Braces::Body
            }
        } else if self.brackets > 0 {
            // The parameters may have lost their `)`.
            Braces::PerhapsBody
        } else if self.initializers.is_some() {
            let is_after_name = self.previous.kind() == TokenKind::Identifier
                || matches!(self.previous.symbol(), sym::GT | sym::SHR)
                || last_group == Some(Group::Type);
            if is_after_name { Braces::Other } else { Braces::Body }
        } else if self.class != Class::None {
            Braces::Members
        } else if self.equals.is_some() {
            if is_in_initializer { Braces::Other } else { Braces::Body }
        } else if !self.is_after_parameters && self.arrow.is_none() {
            Braces::Other
        } else if self.angles > 0 {
            Braces::PerhapsBody
        } else {
            Braces::Body
        }
    }

    /// Whether this token after [`Braces::PerhapsBody`] shows that they were part of an expression.
    pub fn goes_on_with(&self, token: Token) -> bool {
        match token.symbol() {
            sym::R_BRACE | sym::COLON_COLON | sym::TILDE => false,
            sym::SEMICOLON | sym::L_BRACKET => self.brackets > 0,
            _ => token.kind() == TokenKind::Punctuator,
        }
    }
}

fn is_name(token: Token) -> bool {
    token.kind() == TokenKind::Identifier && !Keywords::CPP.contains(token.symbol())
}

fn is_aside(keyword: Symbol) -> bool {
    matches!(
        keyword,
        sym::__ATTRIBUTE | sym::__ATTRIBUTE__ | sym::ALIGNAS | sym::_ALIGNAS | sym::NOEXCEPT | sym::THROW
    )
}
