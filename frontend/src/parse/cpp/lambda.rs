//! Lambdas (C++17 8.1.5). The body is skipped here, and read as a definition of its own.

use std::ops::Range;
use std::sync::Arc;

use super::specifier::invented_name;
use crate::check::cpp::{Capture, CaptureMode, Init, Lambda, Packs, Templated, Wanted};
use crate::check::{Attributes, Declaration, FunctionSuffix};
use crate::diagnostic::errors;
use crate::parse::{Parsed, Parser};
use crate::scope::cpp::{Head, Sort, TemplateParameter, Traits};
use crate::syntax::{TokenIndex, sym};
use crate::tree::ExprId;
use crate::types::{Pattern, Qualifiers, Type};

impl Parser<'_, '_> {
    /// `lambda: [ captures ] function-suffix? body`
    pub fn lambda(&mut self) -> Parsed<ExprId> {
        if self.check.mode.is_unevaluated() {
            return Err(self.fail(errors::unevaluated_lambda()));
        }
        let at = self.advance();
        let (default, written) = self.capture_list()?;
        let body = self.looking_ahead(0, |parser| {
            parser.skip_to(&[sym::L_BRACE, sym::SEMICOLON, sym::R_BRACE]);
            parser.is(sym::L_BRACE).then_some(parser.position)
        });
        let Some(body) = body else { return Err(self.fail(errors::lambda_without_body())) };
        let (end, parameters) = (
            self.past_group(body),
            self.position..if self.is(sym::L_PAREN) { self.past_group(self.position) } else { self.position },
        );
        let tokens = &self.tokens[self.position - 1..end];
        let is_in_pattern = self.name_unexpanded_packs(self.position..end, at);
        let element = self.check.env.packs().element().filter(|_| is_in_pattern);
        // It is read again for each element.
        if is_in_pattern && element.is_none() {
            self.seek(end);
            return Ok(self.check.tree.error_node(at));
        }
        for capture in written.iter().filter(|capture| capture.init.is_none() && capture.name != sym::THIS) {
            self.check.note_identifier(capture.name, capture.at, Wanted::Anything);
        }
        self.check.noting(|notes| notes.enclosure(self.position - 1..end, &written));
        let written = self.check.written_captures(written, tokens);
        let possible = self.check.possible_captures(&written, default, tokens, at);

        let is_mutable =
            self.tokens[parameters.end.min(body)..body].iter().any(|token| token.symbol() == sym::MUTABLE);
        let mut frame =
            self.check.lambda_frame(tokens, &written, default == Some(CaptureMode::Copy) && !is_mutable, at);
        frame.element = element.map(|index| index as u32);
        let head = self.invented_head(parameters);
        let inner = if head.parameters.is_empty() {
            frame.clone()
        } else {
            head.bind(&frame, &head.patterns().list())
        };
        let outer = self.check.env.replace_frame(inner);
        let blocks = self.check.scopes.hide_blocks();
        let packs = std::mem::replace(self.check.env.packs(), Packs::in_frame(&frame));
        let declaration = self.lambda_declaration();
        *self.check.env.packs() = packs;
        self.check.scopes.restore_blocks(blocks);
        self.check.env.replace_frame(frame.clone());
        let closure = declaration.and_then(|declaration| {
            if self.position != body {
                return Err(self.expected("`{`"));
            }
            let templated = Templated {
                head: Arc::new(head),
                outermost: frame.clone(),
                frame,
                start: at,
                is_instantiation: false,
                is_replay: false,
            };
            Ok(self.check.closure(
                written,
                possible,
                &Lambda { declaration, templated, body: TokenIndex(body as u32) },
            ))
        });
        self.check.env.replace_frame(outer);
        self.seek(end);
        closure
    }

    /// `captures: (= | &)? (,? (this | * this | &? name (... | init)?))* ]`
    fn capture_list(&mut self) -> Parsed<(Option<CaptureMode>, Vec<Capture>)> {
        let is_alone = matches!(self.ahead(1).symbol(), sym::COMMA | sym::R_BRACKET);
        let default = match self.symbol() {
            sym::EQ => Some(CaptureMode::Copy),
            sym::AMP if is_alone => Some(CaptureMode::Reference),
            _ => None,
        };
        let mut has_more =
            if default.is_some() { self.ahead(1).symbol() == sym::COMMA } else { !self.is(sym::R_BRACKET) };
        self.seek(self.position + usize::from(default.is_some()) * (1 + usize::from(has_more)));
        let mut captures = Vec::new();
        while has_more {
            let (is_reference, is_object) = (self.eat(sym::AMP), self.eat(sym::STAR));
            let (name, at) =
                if self.is(sym::THIS) { (sym::THIS, self.advance()) } else { self.expect_name()? };
            let is_copy = if name == sym::THIS { is_object } else { !is_reference };
            self.eat(sym::ELLIPSIS);
            let mode = if is_copy { CaptureMode::Copy } else { CaptureMode::Reference };
            if default == Some(mode)
                && name != sym::THIS
                && matches!(self.symbol(), sym::COMMA | sym::R_BRACKET)
            {
                self.check.log.error(at, errors::redundant_capture(name));
            }
            let init = Some(self.init()?).filter(|init| !matches!(init, Init::Default));
            captures.push(Capture { name, at, mode, init });
            has_more = self.eat(sym::COMMA);
        }
        self.expect(sym::R_BRACKET).map(|()| (default, captures))
    }

    /// A template parameter for each `auto` among the parameters.
    fn invented_head(&self, parameters: Range<usize>) -> Head {
        let symbol = |position: usize| self.tokens[position].symbol();
        let parameter = |position: usize| {
            let mut rest = (position..parameters.end)
                .map(symbol)
                .take_while(|symbol| !matches!(*symbol, sym::COMMA | sym::R_PAREN));
            let (is_pack, start) = (
                rest.any(|symbol| symbol == sym::ELLIPSIS),
                self.check.env.spot(TokenIndex(position as u32)),
            );
            TemplateParameter {
                name: Some(invented_name(position)),
                sort: Sort::Type,
                is_pack,
                length: None,
                ty: Type::VOID,
                start,
                default: None,
            }
        };
        Head {
            parameters: parameters
                .clone()
                .filter(|&position| symbol(position) == sym::AUTO)
                .map(parameter)
                .collect(),
            level: 0,
        }
    }

    /// That of its `operator()`.
    pub(super) fn lambda_declaration(&mut self) -> Parsed<Declaration> {
        let (at, mut attributes) = (self.here(), Attributes::default());
        let mut suffix = match self.is(sym::L_PAREN) {
            true => self.function_suffix(&mut attributes)?,
            false => self.after_parameters(
                Box::new(FunctionSuffix { start: at, ..FunctionSuffix::default() }),
                &mut attributes,
            )?,
        };
        suffix.qualifiers.qualifiers.set(Qualifiers::CONST, !suffix.traits.contains(Traits::MUTABLE));
        let ty = self.check.types().function_type(Type::pattern(Pattern::Auto), &suffix, at);
        Ok(Declaration {
            is_inline: true,
            attributes,
            function: Some(suffix),
            traits: Traits::LAMBDA,
            ..Declaration::of(ty, at)
        })
    }
}
