//! What `#define` makes of a line (C99 6.10.3).

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::builtin::Computed;
use crate::diagnostic::{Message, errors};
use crate::syntax::{Symbol, Token, TokenFlags, TokenKind, sym};

/// Two definitions are equal exactly when one may repeat the other.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Macro {
    /// Object-like, with no `##`: the common case.
    Plain(Box<[Token]>),
    Template(Template),
    Computed(Computed),
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Template {
    /// `None` if it is object-like.
    pub parameters: Option<Box<[Symbol]>>,
    /// The last parameter takes all the remaining arguments.
    pub is_variadic: bool,
    pub parts: Box<[Part]>,
    /// Those of each [`Operand::Run`].
    pub tokens: Box<[Token]>,
    /// The parameters whose arguments are needed in expanded form, by first use.
    pub expanded: Box<[u32]>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Part {
    pub operand: Operand,
    pub spacing: TokenFlags,
    /// It follows `#`.
    pub is_stringified: bool,
    /// It follows `##`.
    pub is_pasted: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Operand {
    /// A token next to `##`.
    Token(Token),
    /// Other tokens that follow each other, in [`Template::tokens`]. The first has its spacing in the part.
    Run(Range<u32>),
    /// An argument as it was written.
    Written(u32),
    Expanded(u32),
    /// `__VA_OPT__( … )`.
    Optional(Box<[Part]>),
}

/// What is wrong, and how many tokens of the line follow the one at fault.
pub(super) struct Malformed {
    pub message: Message,
    pub tokens_left: usize,
}

impl Template {
    pub fn run(&self, run: &Range<u32>) -> &[Token] {
        &self.tokens[run.start as usize..run.end as usize]
    }
}

impl Macro {
    /// Reads what follows the name.
    pub fn parse(tokens: &[Token]) -> Result<Macro, Malformed> {
        let is_function_like = tokens.first() == Some(&Token::new(TokenKind::Punctuator, sym::L_PAREN));
        if !is_function_like && tokens.iter().all(|token| token.without_digraph().symbol() != sym::HASH_HASH)
        {
            let mut body: Box<[Token]> = tokens.into();
            if let Some(first) = body.first_mut() {
                *first = first.with_flags(TokenFlags::empty());
            }
            return Ok(Macro::Plain(body));
        }
        let run_tokens = Vec::with_capacity(tokens.len());
        let mut parser = Parser { rest: tokens, is_function_like, run_tokens, ..Parser::default() };
        let parameters = if is_function_like { Some(parser.parameters()?) } else { None };
        let mut parts = parser.parts(Nesting::Outermost)?;
        let mut is_listed = vec![false; parser.numbers.len()];
        let mut expanded = Vec::new();
        parser.list_expanded(&parts, &mut |parameter| {
            if !std::mem::replace(&mut is_listed[parameter as usize], true) {
                expanded.push(parameter);
            }
        });
        if let Some(first) = parts.first_mut() {
            first.spacing = TokenFlags::empty();
        }
        Ok(Macro::Template(Template {
            parameters,
            is_variadic: parser.is_variadic,
            parts,
            tokens: parser.run_tokens.into(),
            expanded: expanded.into(),
        }))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Nesting {
    Outermost,
    Optional,
}

#[derive(Default)]
struct Parser<'a> {
    rest: &'a [Token],
    is_function_like: bool,
    is_variadic: bool,
    numbers: FxHashMap<Symbol, u32>,
    run_tokens: Vec<Token>,
}

impl Parser<'_> {
    fn peek(&self) -> Symbol {
        self.rest.first().map_or(sym::EMPTY, |token| token.without_digraph().symbol())
    }

    fn next(&mut self) -> Token {
        self.rest.split_off_first().copied().unwrap_or(Token::END)
    }

    fn eat(&mut self, symbol: Symbol) -> bool {
        self.peek() == symbol && self.next() != Token::END
    }

    fn fail<T>(&self, message: Message) -> Result<T, Malformed> {
        Err(Malformed { message, tokens_left: self.rest.len() })
    }

    /// `( [name {, name}] [[,] ...] )`
    fn parameters(&mut self) -> Result<Box<[Symbol]>, Malformed> {
        self.next();
        let mut names = Vec::new();
        if self.eat(sym::R_PAREN) {
            return Ok(names.into());
        }
        loop {
            let name = if self.peek() == sym::ELLIPSIS {
                sym::VA_ARGS
            } else {
                let token = self.next();
                if token.kind() != TokenKind::Identifier {
                    return self.fail(errors::macro_parameter_expected());
                }
                token.symbol()
            };
            if self.numbers.insert(name, names.len() as u32).is_some() {
                return self.fail(errors::duplicate_macro_parameter(name));
            }
            names.push(name);
            self.is_variadic = self.eat(sym::ELLIPSIS);
            match self.next().symbol() {
                sym::R_PAREN => return Ok(names.into()),
                sym::COMMA if !self.is_variadic => {}
                _ => return self.fail(errors::macro_parameters_unclosed()),
            }
        }
    }

    fn parts(&mut self, nesting: Nesting) -> Result<Box<[Part]>, Malformed> {
        let mut parts = Vec::new();
        let mut parentheses = 0;
        loop {
            let mut is_pasted = false;
            while self.eat(sym::HASH_HASH) {
                is_pasted = true;
            }
            let closes = nesting == Nesting::Optional && parentheses == 0 && self.eat(sym::R_PAREN);
            let ends = closes || self.rest.is_empty();
            if is_pasted && (ends || parts.is_empty()) {
                return self.fail(errors::paste_operand());
            }
            if ends {
                let is_complete = closes || nesting == Nesting::Outermost;
                return if is_complete { Ok(parts.into()) } else { self.fail(errors::va_opt_unclosed()) };
            }
            parentheses += i32::from(self.peek() == sym::L_PAREN) - i32::from(self.peek() == sym::R_PAREN);
            let part = self.part(nesting, is_pasted)?;
            match part.operand {
                Operand::Token(token) if !is_pasted && self.peek() != sym::HASH_HASH => {
                    self.add_to_run(token, part.spacing, &mut parts)
                }
                _ => parts.push(part),
            }
        }
    }

    fn add_to_run(&mut self, token: Token, spacing: TokenFlags, parts: &mut Vec<Part>) {
        if let Some(Part { operand: Operand::Run(run), .. }) = parts.last_mut() {
            run.end += 1;
            return self.run_tokens.push(token.with_flags(spacing));
        }
        let start = self.run_tokens.len() as u32;
        self.run_tokens.push(token);
        parts.push(Part {
            operand: Operand::Run(start..start + 1),
            spacing,
            is_stringified: false,
            is_pasted: false,
        });
    }

    fn part(&mut self, nesting: Nesting, is_pasted: bool) -> Result<Part, Malformed> {
        let spacing = if is_pasted { TokenFlags::empty() } else { self.rest[0].flags() };
        let is_stringified = self.is_function_like && self.eat(sym::HASH);
        let token = self.next();
        let number =
            if token.kind() == TokenKind::Identifier { self.numbers.get(&token.symbol()) } else { None };
        let operand = match number {
            Some(&number) if is_stringified || is_pasted || self.peek() == sym::HASH_HASH => {
                Operand::Written(number)
            }
            Some(&number) => Operand::Expanded(number),
            None if self.is_variadic && token.symbol() == sym::VA_OPT => {
                if nesting == Nesting::Optional || !self.eat(sym::L_PAREN) {
                    return self.fail(errors::malformed_va_opt());
                }
                Operand::Optional(self.parts(Nesting::Optional)?)
            }
            None if is_stringified => return self.fail(errors::stringize_operand()),
            None => Operand::Token(token.with_flags(TokenFlags::empty())),
        };
        Ok(Part { operand, spacing, is_stringified, is_pasted })
    }

    fn list_expanded(&self, parts: &[Part], list: &mut dyn FnMut(u32)) {
        for part in parts {
            match &part.operand {
                Operand::Expanded(parameter) => list(*parameter),
                Operand::Optional(inner) => {
                    list(self.numbers.len() as u32 - 1);
                    self.list_expanded(inner, list);
                }
                Operand::Token(_) | Operand::Run(_) | Operand::Written(_) => {}
            }
        }
    }
}
