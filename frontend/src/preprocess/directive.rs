//! Carries out a directive (C99 6.10).

use std::sync::Arc;

use super::builtin::{is_about_source, truth};
use super::definition::Macro;
use super::expand::string_contents;
use super::include::Search;
use super::origin::Carried;
use super::reader::{Expander, steps};
use super::{condition, cpp};
use crate::diagnostic::{Message, errors, warnings};
use crate::lex::{ChunkKind, Directive, Lexicon, SourceFile};
use crate::syntax::{Symbol, Token, TokenKind, sym};

impl<T: Carried> Expander<'_, '_, T> {
    /// The directive is at `site`, in `source`.
    pub fn directive(&mut self, directive: Directive, source: &SourceFile) {
        use Directive::*;
        let chunk = self.site.chunk;
        let text = source.text(chunk);
        self.charge(steps::CHUNK + text.len());
        match directive {
            _ if self.has_stopped => {}
            If | Ifdef | Ifndef => self.choose_group(source),
            Elif | Elifdef | Elifndef => self.skip_other_groups(source),
            Else => {
                self.expect_no_operand(source);
                self.skip_other_groups(source);
            }
            Endif => self.expect_no_operand(source),
            Ignored => {}
            Define => self.define(&source.lex(chunk)),
            Undef => {
                if let Some(name) = self.sole_macro_name(&source.lex(chunk)) {
                    self.warn_if_computed(name);
                    self.set_macro(name, None);
                }
            }
            Include => self.include(source.operand_text(chunk), Search::First),
            IncludeNext => {
                self.warn(warnings::include_next_in_main_file());
                self.include(source.operand_text(chunk), Search::Next);
            }
            Line => self.renumber(&source.lex(chunk)[1..], source),
            LineMarker => self.renumber(&source.lex(chunk), source),
            Error => self
                .error(errors::error_directive(format!("#error {}", source.operand_text(chunk)).trim_end())),
            Warning => self.warn(warnings::warning_directive(
                format!("#warning {}", source.operand_text(chunk)).trim_end(),
            )),
            Pragma => self.pragma(&source.lex(chunk)[1..]),
            Unknown => {
                let name = source.lex(chunk).first().map_or(sym::EMPTY, |name| name.symbol());
                self.error(errors::unknown_directive(name));
            }
        }
    }

    /// Goes on in the first group of a conditional whose condition holds, or else after the conditional.
    fn choose_group(&mut self, source: &SourceFile) {
        while let Some(chunk) = source.chunks.get(self.site.chunk as usize) {
            if self.condition_holds(chunk.kind, source) || self.has_stopped {
                break;
            }
            if chunk.group_end as usize == source.chunks.len() {
                self.bookmark().chunk = chunk.group_end;
                return;
            }
            self.site.chunk = chunk.group_end;
            self.read_at_site();
            self.segment.cost.steps += steps::CHUNK + source.text(chunk.group_end).len();
        }
        if !self.has_stopped {
            self.bookmark().chunk = self.site.chunk + 1;
        }
    }

    /// Leaves a conditional, one of whose groups has been read.
    fn skip_other_groups(&mut self, source: &SourceFile) {
        let mut next = self.site.chunk;
        while let Some(chunk) = source.chunks.get(next as usize)
            && chunk.kind != ChunkKind::Directive(Directive::Endif)
        {
            next = chunk.group_end;
            self.segment.cost.steps += 1;
        }
        self.bookmark().chunk = next;
    }

    fn condition_holds(&mut self, kind: ChunkKind, source: &SourceFile) -> bool {
        use Directive::*;
        let chunk = self.site.chunk;
        match kind {
            ChunkKind::Directive(If | Elif) => {
                let tokens = self.reading_line(&source.lex(chunk)[1..], Self::expand_condition);
                tokens.and_then(|tokens| condition::evaluate(&tokens)).unwrap_or_else(|message| {
                    self.error(message);
                    false
                })
            }
            ChunkKind::Directive(directive @ (Ifdef | Elifdef | Ifndef | Elifndef)) => {
                let name = self.sole_macro_name(&source.lex(chunk));
                name.is_some_and(|name| {
                    self.state.macros.lookup(name).is_some() == matches!(directive, Ifdef | Elifdef)
                })
            }
            _ => {
                self.expect_no_operand(source);
                true
            }
        }
    }

    fn expect_no_operand(&mut self, source: &SourceFile) {
        let chunk = self.site.chunk;
        if source.text(chunk).len() > "endif".len() && !source.operand_text(chunk).is_empty() {
            self.report(self.operand(1), warnings::needless_operand(source.lex(chunk)[0].symbol()));
        }
    }

    fn warn_if_computed(&mut self, name: Symbol) {
        if is_about_source(&name.text()) {
            self.report(self.operand(1), warnings::builtin_macro_changed(name));
        }
    }

    /// Whether the token that was just read comes from a macro that has no parameters.
    fn is_in_plain_macro(&mut self) -> bool {
        const REACH: usize = 256;
        let rest = self.pending.iter().rev().take(REACH).map(|carried| carried.token());
        let end =
            rest.into_iter().find(|token| token.kind() == TokenKind::End).filter(|&end| end != Token::END);
        let macros = &mut self.state.macros;
        end.and_then(|end| macros.lookup(end.symbol()))
            .is_some_and(|id| matches!(**macros.get(id), Macro::Plain(_)))
    }

    /// Expands a line, and answers each `defined` in it.
    fn expand_condition(&mut self) -> Result<Vec<Token>, Message> {
        let mut tokens = Vec::new();
        let mut is_well_formed = true;
        loop {
            let token = self.next_expanded().token();
            match token.symbol() {
                sym::EMPTY if is_well_formed => return Ok(tokens),
                sym::EMPTY => return Err(errors::defined_operand()),
                sym::DEFINED => {
                    if self.is_in_plain_macro() {
                        self.warn(warnings::expansion_to_defined());
                    }
                    let first = self.next_unexpanded().token();
                    let is_parenthesized = first.symbol() == sym::L_PAREN;
                    let name = if is_parenthesized { self.next_unexpanded().token() } else { first };
                    is_well_formed &= name.kind() == TokenKind::Identifier
                        && (!is_parenthesized || self.next_unexpanded().token().symbol() == sym::R_PAREN);
                    tokens.push(truth(self.state.macros.lookup(name.symbol()).is_some()));
                }
                _ if self.state.lexicon == Lexicon::Cpp => tokens.push(cpp::without_alternative(token)),
                _ => tokens.push(token),
            }
        }
    }

    /// The name that follows the directive's own in `line`.
    fn macro_name(&mut self, line: &[Token]) -> Option<Symbol> {
        let name = line.get(1).filter(|name| name.kind() == TokenKind::Identifier).map(|name| name.symbol());
        if name.is_none() {
            self.report(self.operand(1), errors::missing_macro_name());
        }
        name
    }

    fn sole_macro_name(&mut self, line: &[Token]) -> Option<Symbol> {
        let name = self.macro_name(line)?;
        if line.len() > 2 {
            let message = warnings::extra_tokens(line[0].symbol());
            self.report(self.operand(2), message);
        }
        Some(name)
    }

    fn define(&mut self, line: &[Token]) {
        let Some(name) = self.macro_name(line) else { return };
        let is_operator = self.state.lexicon == Lexicon::Cpp && cpp::without_alternative(line[1]) != line[1];
        if name == sym::DEFINED || is_operator {
            return self.report(self.operand(1), errors::invalid_macro_name(name));
        }
        self.warn_if_computed(name);
        match Macro::parse(&line[2..]) {
            Ok(definition) => {
                let macros = &mut self.state.macros;
                let differs = macros.lookup(name).is_some_and(|old| **macros.get(old) != definition);
                // Drivers predefine different macros, so a program may well supply one of ours.
                if differs && !macros.is_untouched(name) {
                    let message = warnings::macro_redefined(name);
                    self.report(self.operand(1), message);
                }
                self.set_macro(name, Some(Arc::new(definition)));
            }
            Err(malformed) => {
                self.report(self.operand(line.len() - 1 - malformed.tokens_left), malformed.message);
            }
        }
    }

    /// `#line number ["file"]`, which changes `__LINE__` and `__FILE__`.
    fn renumber(&mut self, operands: &[Token], source: &SourceFile) {
        self.segment.reads_line_numbers = true;
        let written = source.line(self.site.chunk, u32::MAX).number;
        let operands = self.expand_line(operands);
        let number = operands.first().and_then(|number| number.symbol().text().parse::<u32>().ok());
        let path = operands.get(1).map(|&path| string_contents(path).as_deref().map(Symbol::intern));
        let (Some(number), None | Some(Some(_)), false) = (number, path, self.has_stopped) else {
            return self.error(errors::malformed_line_directive());
        };
        let bookmark = self.bookmark();
        bookmark.line_shift = i64::from(number) - i64::from(written) - 1;
        bookmark.presumed_path = path.flatten().or(bookmark.presumed_path);
    }
}
