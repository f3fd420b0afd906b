//! Macro replacement (C99 6.10.3): arguments, `#`, `##` and rescanning.

use std::ops::Range;

use smallvec::SmallVec;

use super::definition::{Macro, Operand, Part, Template};
use super::macros::MacroId;
use super::origin::Carried;
use super::reader::{Expander, steps};
use crate::diagnostic::errors;
use crate::stack;
use crate::syntax::{Symbol, Token, TokenFlags, TokenKind, sym};

const MAX_NESTING: u32 = 1000;

/// Two ranges of [`Expander::scratch`].
struct Argument {
    written: Range<usize>,
    expanded: Range<usize>,
}

struct Call<'m, T> {
    name: T,
    template: &'m Template,
    arguments: SmallVec<[Argument; 6]>,
}

impl<T: Carried> Expander<'_, '_, T> {
    /// The next token that no macro replaces.
    #[inline(always)]
    pub fn next_expanded(&mut self) -> T {
        // An expansion stands where its macro's name stood, even if it is empty.
        let mut inherited = TokenFlags::empty();
        loop {
            let carried = self.next_unexpanded();
            let token = carried.token();
            let Some(id) = self.state.macros.named_by(token) else { return carried.add_flags(inherited) };
            if self.state.macros.is_expanding(token.symbol()) {
                return carried.add_flags(inherited | TokenFlags::PAINTED);
            }
            if !self.expand(carried, id) {
                return carried.add_flags(inherited);
            }
            inherited |= token.flags();
        }
    }

    /// Puts a macro's expansion before the remaining tokens. Returns false if the name is no use of it.
    #[inline(never)]
    fn expand(&mut self, name: T, id: MacroId) -> bool {
        if self.pending.is_empty() {
            self.site = self.last_read();
        }
        let definition = self.state.macros.get(id);
        if let Macro::Plain(body) = &**definition {
            let length = body.len();
            self.pending.push(end_of(name));
            self.pending.extend(body.iter().rev().map(|&token| name.writes(token)));
            self.opened(name, length);
            return true;
        }
        match &*definition.clone() {
            Macro::Computed(computed) => self.compute(name, *computed),
            Macro::Template(template)
                if template.parameters.is_none() || self.peek().symbol() == sym::L_PAREN =>
            {
                self.call(Call { name, template, arguments: SmallVec::new() });
                true
            }
            _ => false,
        }
    }

    #[inline]
    fn opened(&mut self, name: T, length: usize) {
        self.state.macros.set_expanding(name.token().symbol(), true);
        self.charge(steps::EXPANSION + length);
    }

    fn call(&mut self, mut call: Call<T>) {
        let base = self.scratch.len();
        if self.nested(|this| this.prepare_arguments(&mut call)) {
            let start = self.scratch.len();
            self.substitute(&call, &call.template.parts);
            if !self.has_stopped {
                self.pending.push(end_of(call.name));
                self.pending.extend(self.scratch[start..].iter().rev());
                self.opened(call.name, call.template.parts.len() + call.template.tokens.len());
            }
        }
        self.scratch.truncate(base);
    }

    /// Runs something that reads tokens on behalf of a macro or a directive.
    pub fn nested<R>(&mut self, read: impl FnOnce(&mut Self) -> R) -> R {
        if self.nesting == MAX_NESTING {
            self.stop(errors::macros_too_deep(MAX_NESTING));
        }
        self.nesting += 1;
        let result = stack::with_room(self.nesting, || read(self));
        self.nesting -= 1;
        result
    }

    /// Reads from `(` to `)` and expands the arguments that need it. Returns whether they fit the macro.
    fn prepare_arguments(&mut self, call: &mut Call<T>) -> bool {
        let Some(parameters) = &call.template.parameters else { return true };
        let (name, wanted, is_variadic) =
            (call.name.token().symbol(), parameters.len(), call.template.is_variadic);
        let splits = if is_variadic { wanted - 1 } else { usize::MAX };
        if !self.collect_arguments(&mut call.arguments, splits) {
            self.error(errors::unclosed_macro_call(name));
            return false;
        }
        let given = call.arguments.len();
        if is_variadic && given == splits {
            call.arguments.push(Argument { written: 0..0, expanded: 0..0 });
        } else if given != wanted && !(wanted == 0 && given == 1 && call.arguments[0].written.is_empty()) {
            let (bound, wanted) = if is_variadic { ("at least ", splits) } else { ("", wanted) };
            let plural = if wanted == 1 { "" } else { "s" };
            self.error(errors::macro_argument_count(name, bound, wanted, plural, given));
            return false;
        }
        for &parameter in &call.template.expanded {
            let argument = &mut call.arguments[parameter as usize];
            argument.expanded = self.expand_scratch(argument.written.clone());
        }
        !self.has_stopped
    }

    /// Splits at no more than `splits` commas. Returns whether the list is closed.
    fn collect_arguments(&mut self, arguments: &mut SmallVec<[Argument; 6]>, splits: usize) -> bool {
        self.next_unexpanded();
        let first = self.scratch.len();
        let (mut start, mut depth) = (first, 0);
        loop {
            let start_of_rest = skip_within_argument(&self.pending, &mut depth);
            self.move_pending_from(start_of_rest);
            let carried = self.next_unexpanded();
            match carried.token().symbol() {
                sym::EMPTY => return false,
                sym::L_PAREN => depth += 1,
                sym::R_PAREN if depth > 0 => depth -= 1,
                sym::R_PAREN => break,
                sym::COMMA if depth == 0 && arguments.len() < splits => {
                    arguments.push(Argument { written: start..self.scratch.len(), expanded: 0..0 });
                    start = self.scratch.len();
                    continue;
                }
                _ => {}
            }
            self.scratch.push(carried);
        }
        arguments.push(Argument { written: start..self.scratch.len(), expanded: 0..0 });
        self.charge(self.scratch.len() - first);
        true
    }

    /// Expands tokens as if nothing followed them.
    fn expand_scratch(&mut self, tokens: Range<usize>) -> Range<usize> {
        let is_plain = |carried: &T| self.state.macros.named_by(carried.token()).is_none();
        if self.has_stopped || self.scratch[tokens.clone()].iter().all(is_plain) {
            return tokens;
        }
        let start = self.scratch.len();
        self.pending.push(T::read(Token::END, self.site));
        self.pending.extend(self.scratch[tokens].iter().rev());
        loop {
            let start_of_rest = self.first_ordinary_pending();
            self.move_pending_from(start_of_rest);
            let carried = self.next_expanded();
            if carried.token().kind() == TokenKind::End {
                self.pending.pop();
                return start..self.scratch.len();
            }
            self.scratch.push(carried);
        }
    }

    /// Moves pending tokens to `scratch` as one block. The arguments of nested calls go this way once for each level.
    #[inline(always)]
    fn move_pending_from(&mut self, start: usize) {
        self.scratch.extend(self.pending[start..].iter().rev());
        self.pending.truncate(start);
    }

    /// Lets `read` take its tokens from a directive's line alone. It must read to the end.
    pub fn reading_line<R>(&mut self, line: &[Token], read: impl FnOnce(&mut Self) -> R) -> R {
        if !self.has_stopped {
            self.push_pending(line.iter().copied().chain([Token::END]));
        }
        let result = self.nested(read);
        self.pending.pop();
        result
    }

    pub fn expand_line(&mut self, line: &[Token]) -> Vec<Token> {
        self.reading_line(line, |this| {
            std::iter::repeat_with(|| this.next_expanded().token())
                .take_while(|token| token.kind() != TokenKind::End)
                .collect()
        })
    }

    /// Puts tokens from the current site before the remaining ones.
    pub fn push_pending(&mut self, tokens: impl DoubleEndedIterator<Item = Token>) {
        let site = self.site;
        self.pending.extend(tokens.rev().map(|token| T::read(token, site)));
    }

    /// Appends the replacement list to `scratch`.
    fn substitute(&mut self, call: &Call<T>, parts: &[Part]) {
        // Where the chain of operands that `##` joins begins. An empty operand is a placemarker.
        let mut chain = self.scratch.len();
        let mut spacing = TokenFlags::empty();
        for (index, part) in parts.iter().enumerate() {
            let start = self.scratch.len();
            match &part.operand {
                Operand::Run(run) => {
                    self.scratch.extend(call.template.run(run).iter().map(|&token| call.name.writes(token)));
                    self.scratch[start] = self.scratch[start].add_flags(spacing | part.spacing);
                    (chain, spacing) = (self.scratch.len() - 1, TokenFlags::empty());
                    continue;
                }
                Operand::Token(token) => self.scratch.push(call.name.writes(*token)),
                Operand::Written(number) => self.append(&call.arguments[*number as usize].written),
                Operand::Expanded(number) => self.append(&call.arguments[*number as usize].expanded),
                Operand::Optional(inner) => {
                    if call.arguments.last().is_some_and(|rest| !rest.expanded.is_empty()) {
                        self.substitute(call, inner);
                    }
                }
            }
            if self.has_stopped {
                return;
            }
            if part.is_stringified {
                self.stringify(call.name, start);
            }
            spacing |= part.spacing;
            let is_empty = self.scratch.len() == start;
            if !part.is_pasted {
                chain = start;
            } else if is_comma_before_variadic(call.template, &parts[index - 1], part) {
                self.scratch.truncate(if is_empty { start - 1 } else { usize::MAX });
                continue;
            } else if chain < start && !is_empty {
                self.paste(call.name, start);
                continue;
            }
            if let Some(first) = self.scratch.get_mut(start) {
                let painted = first.token().flags() & TokenFlags::PAINTED;
                *first = first.replaced(first.token().with_flags(painted | spacing));
                spacing = TokenFlags::empty();
            }
        }
    }

    #[inline]
    fn append(&mut self, tokens: &Range<usize>) {
        self.charge(tokens.len());
        self.scratch.extend_from_within(tokens.clone());
        self.scratch.iter_mut().rev().take(tokens.len()).for_each(T::mark_as_argument);
    }

    /// Joins the token at `right` to the one before it.
    fn paste(&mut self, name: T, right: usize) {
        let [first, second] = [right - 1, right].map(|index| self.scratch[index].token());
        let spelling = [first.symbol().text(), second.symbol().text()].concat();
        self.charge(steps::NEW_TOKEN + spelling.len());
        match self.state.lexicon.single_token(&spelling) {
            Some(token) => {
                self.scratch[right - 1] = name.writes(token.with_flags(first.flags() - TokenFlags::PAINTED));
                self.scratch.remove(right);
            }
            None => self.error(errors::invalid_paste(&spelling)),
        }
    }

    /// Replaces the tokens from `start` on with a string literal of their spellings.
    fn stringify(&mut self, name: T, start: usize) {
        let mut text = String::new();
        for index in start..self.scratch.len() {
            let token = self.scratch[index].token();
            let spelling = token.symbol().text();
            self.charge(steps::STRINGIFIED_BYTE * spelling.len());
            if self.has_stopped {
                break;
            }
            if index > start && token.flags().contains(TokenFlags::LEADING_SPACE) {
                text.push(' ');
            }
            match token.kind() {
                TokenKind::String | TokenKind::Character => text.push_str(&escaped(&spelling)),
                _ => text.push_str(&spelling),
            }
        }
        self.charge(steps::NEW_TOKEN);
        let literal = format!("\"{text}\"");
        let token = self
            .state
            .lexicon
            .single_token(&literal)
            .unwrap_or_else(|| Token::new(TokenKind::Stray, Symbol::intern(&literal)));
        self.scratch.truncate(start);
        self.scratch.push(name.writes(token));
    }
}

/// Goes from the last of `pending` to an end, or to a token that may end an argument, and gives the first of those that
/// it has passed. `depth` counts the open parentheses.
#[inline(always)]
fn skip_within_argument<T: Carried>(pending: &[T], depth: &mut u32) -> usize {
    const BLOCK: usize = 16;
    let mut start = pending.len();
    loop {
        // Deep in nested calls, a block is passed by counting its parentheses, which is vectorized.
        while *depth > 1
            && let Some(block) = pending[..start].last_chunk::<BLOCK>()
        {
            let (mut opened, mut closed, mut ends) = (0u32, 0u32, 0u32);
            for carried in block {
                opened += u32::from(carried.token().symbol() == sym::L_PAREN);
                closed += u32::from(carried.token().symbol() == sym::R_PAREN);
                ends += u32::from(carried.token().kind() == TokenKind::End);
            }
            if closed >= *depth || ends > 0 {
                break;
            }
            *depth = *depth + opened - closed;
            start -= BLOCK;
        }
        for _ in 0..BLOCK {
            let Some(token) = pending[..start].last().map(|carried| carried.token()) else { return start };
            match token.symbol() {
                sym::COMMA | sym::R_PAREN if *depth == 0 => return start,
                sym::L_PAREN => *depth += 1,
                sym::R_PAREN => *depth -= 1,
                _ if token.kind() == TokenKind::End => return start,
                _ => {}
            }
            start -= 1;
        }
    }
}

fn end_of<T: Carried>(name: T) -> T {
    name.replaced(Token::new(TokenKind::End, name.token().symbol()))
}

/// GNU's `, ## __VA_ARGS__` pastes nothing, but drops the comma if there are no such arguments.
fn is_comma_before_variadic(template: &Template, left: &Part, right: &Part) -> bool {
    let last = template.parameters.as_ref().map_or(0, |parameters| parameters.len().saturating_sub(1));
    template.is_variadic
        && !right.is_stringified
        && right.operand == Operand::Written(last as u32)
        && left.operand == Operand::Token(Token::new(TokenKind::Punctuator, sym::COMMA))
}

/// Text as it is written within a string literal.
pub(super) fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace("\r\n", "\n").replace('\n', "\\n")
}

/// What lies between a string literal's quotes.
pub(super) fn string_contents(literal: Token) -> Option<String> {
    let spelling = literal.symbol().text();
    let contents = spelling.trim_start_matches('L').strip_prefix('"')?.strip_suffix('"')?;
    (literal.kind() == TokenKind::String).then(|| contents.to_owned())
}
