//! Primary expressions, and the casts that are written as calls (C++17 8.1, 8.2).

use super::name::NameRole;
use super::specifier::simple_type;
use crate::builtins::TypeTrait;
use crate::check::cpp::{Cast, Name, Wanted};
use crate::lex::literal;
use crate::parse::{Parsed, Parser};
use crate::scope::Entity;
use crate::syntax::{Symbol, Token, TokenIndex, TokenKind, sym};
use crate::tree::{ExprId, fold};
use crate::types::{Pattern, Scalar, TemplateArgument, Type};

impl Parser<'_, '_> {
    /// `primary: name | conversion | named-cast | literal | this | nullptr | lambda | ( expression ) | fold`, or one of C's.
    pub(super) fn cpp_primary(&mut self) -> Parsed<ExprId> {
        let (symbol, at) = (self.symbol(), self.here());
        if self.starts_name() {
            return self.name_or_conversion();
        }
        let cast = match symbol {
            sym::STATIC_CAST => Cast::Static,
            sym::CONST_CAST => Cast::Const,
            sym::REINTERPRET_CAST => Cast::Reinterpret,
            sym::ADDRSPACE_CAST => Cast::AddressSpace,
            sym::DYNAMIC_CAST | sym::TYPEID => {
                return Err(self.excluded(&format!("run-time type information (RTTI), so no `{symbol}`")));
            }
            sym::THROW => return Err(self.excluded("exceptions")),
            sym::CARET => return Err(self.excluded("blocks")),
            sym::L_BRACKET => return self.nested(Self::lambda),
            sym::L_PAREN if self.ahead(1).symbol() != sym::L_BRACE => return self.cpp_grouped(),
            sym::L_PAREN => return self.cpp_statement_expression(),
            sym::THIS => {
                self.advance();
                return Ok(self.check.this(at));
            }
            sym::NULLPTR => {
                let storage = self.check.dialect.size_type().as_scalar().expect("`size_t` is an integer");
                self.advance();
                return Ok(self.check.tree.constant(Type::null_pointer(storage), 0, at));
            }
            _ if matches!(
                self.token.kind(),
                TokenKind::Number | TokenKind::Character | TokenKind::String
            ) =>
            {
                return self.cpp_literal();
            }
            _ if let Some(ty) = simple_type(symbol) => {
                self.advance();
                return self.conversion(ty, at);
            }
            _ => return self.primary(),
        };
        self.advance();
        self.expect(sym::LT)?;
        let ty = self.nested(Self::type_name)?;
        self.close_angle()?;
        let operand = self.parenthesized(Self::expression)?;
        self.check.tree.set_last_name(None);
        Ok(self.check.cpp_cast(cast, ty, operand, at))
    }

    fn name_or_conversion(&mut self) -> Parsed<ExprId> {
        let name = self.qualified_name(NameRole::Use)?;
        if name.as_type().is_some() && matches!(self.symbol(), sym::L_PAREN | sym::L_BRACE) {
            let ty = self.named_cpp_type(&name);
            return self.conversion(ty, name.at);
        }
        if name.found.is_none() && name.id.text() == "__builtin_addressof" {
            let operand = self.parenthesized(Self::assignment)?;
            let place = self.check.as_place(operand);
            return Ok(self.check.address_of(place, name.at));
        }
        if name.found.is_none() && name.id.text() == "__builtin_bit_cast" {
            return self.parenthesized(|parser| {
                let ty = parser.type_name()?;
                parser.expect(sym::COMMA)?;
                let operand = parser.assignment()?;
                Ok(parser.check.bit_cast(ty, operand, name.at))
            });
        }
        match name.found.is_none().then(|| TypeTrait::named(&name.id.text())).flatten() {
            Some(type_trait) => {
                let mut types = Vec::new();
                self.parenthesized(|parser| {
                    parser.comma_separated(|parser| {
                        parser.expandable(Self::type_name, |_, ty| types.push(ty.value))
                    })
                })?;
                Ok(self.check.type_trait(type_trait, &types, name.at))
            }
            None => self.named_expression(None, &name),
        }
    }

    /// `conversion: type (arguments | braced-list)`, after the type.
    fn conversion(&mut self, ty: Type, at: TokenIndex) -> Parsed<ExprId> {
        if !matches!(self.symbol(), sym::L_PAREN | sym::L_BRACE) {
            return Err(self.expected("`(` or `{` after the type"));
        }
        let is_class_template = matches!(ty.as_pattern(), Some(Pattern::Deduced(_)));
        let ty =
            if is_class_template { ty } else { self.check.types().forbid_deduced(ty, at, "a conversion") };
        let init = self.init()?;
        self.check.tree.set_last_name(None);
        Ok(self.check.construct(ty, init, at))
    }

    fn cpp_grouped(&mut self) -> Parsed<ExprId> {
        if let Some(ellipsis) = self.find_fold() {
            return self.parenthesized(|parser| parser.fold(ellipsis));
        }
        // `(f)(x)` calls a function past a macro of its name, and without argument-dependent lookup.
        let is_call = self.looking_ahead(1, |parser| {
            let Some((name, end)) = parser.starts_name().then(|| parser.peek_name()).flatten() else {
                return false;
            };
            let is_function = matches!(name.entity(), Some(Entity::Functions(_) | Entity::Builtin(_)));
            is_function
                && end.1.symbol() == sym::R_PAREN
                && parser.tokens.get(end.0 + 1).is_some_and(|next| next.symbol() == sym::L_PAREN)
        });
        if is_call {
            let name = self.parenthesized(|parser| parser.qualified_name(NameRole::Use))?;
            let arguments = self.arguments()?;
            return Ok(self.check.call_named(None, &name, &arguments, false));
        }
        let inner = self.parenthesized(Self::expression)?;
        self.check.tree.note_parentheses(inner);
        Ok(inner)
    }

    /// A literal has the types that C lacks, and may have a suffix of the program's own.
    fn cpp_literal(&mut self) -> Parsed<ExprId> {
        let (token, at) = (self.token, self.here());
        let spelling = token.symbol().text();
        let Some((bare, suffix)) = literal::split_user_suffix(&spelling) else {
            let value = self.primary()?;
            return Ok(self.with_cpp_type(token, value));
        };
        self.advance();
        let bare = Token::new(token.kind(), Symbol::intern(bare));
        let size_type = self.check.dialect.size_type();
        let id = Symbol::intern(&format!("operator\"\"{suffix}"));
        let mut name = Name::new(id, at, self.check.lookup().unqualified(id, Wanted::NonMember, at));
        let forms = name.found.as_ref().map_or(&[][..], |found| found.functions());
        let is_cooked = forms
            .iter()
            .any(|form| form.signature().parameters.first().is_some_and(|first| first.as_scalar().is_some()));
        let arguments = match token.kind() {
            TokenKind::Number if !is_cooked && forms.iter().any(|form| form.head.is_some()) => {
                let character = |byte: u8| TemplateArgument::Value(Type::CHAR, byte.into());
                name.arguments = Some(bare.symbol().text().bytes().map(character).collect());
                Vec::new()
            }
            TokenKind::Number if !is_cooked => vec![self.check.literals().string(
                &[Token::new(TokenKind::String, Symbol::intern(&format!("\"{}\"", bare.symbol())))],
                at,
            )],
            // GNU's `template <class T, T...> operator""_x()`.
            TokenKind::String
                if forms
                    .iter()
                    .any(|form| form.head.as_ref().is_some_and(|head| head.parameters.len() == 2))
                    && bare.symbol().text().starts_with('"')
                    && let Ok(text) = literal::text(&bare.symbol().text()) =>
            {
                let characters =
                    text.units.iter().map(|&unit| TemplateArgument::Value(Type::CHAR, unit.into()));
                name.arguments =
                    Some([TemplateArgument::Type(Type::CHAR)].into_iter().chain(characters).collect());
                Vec::new()
            }
            TokenKind::String => {
                let text = self.check.literals().string(&[bare], at);
                let length = self.check.tree[text].ty.as_array().and_then(|(_, length)| length).unwrap_or(1);
                vec![text, self.check.tree.constant(size_type, length - 1, at)]
            }
            TokenKind::Character => {
                let character = self.check.literals().character(bare.symbol(), at);
                vec![self.with_cpp_type(bare, character)]
            }
            _ => {
                let number = self.check.number(bare.symbol(), at);
                let is_integer = self.check.tree[number].ty.is_integer();
                vec![if is_integer {
                    self.check.cpp_cast(Cast::Static, Type::ULONG.twin(), number, at)
                } else {
                    number
                }]
            }
        };
        Ok(self.check.call_named(None, &name, &arguments, false))
    }

    fn with_cpp_type(&mut self, token: Token, value: ExprId) -> ExprId {
        let (spelling, expr) = (token.symbol().text(), self.check.tree[value]);
        let Some(bits) = self.check.tree.bits(value) else { return value };
        let ty = match token.kind() {
            TokenKind::Character if spelling.starts_with(['L', 'U']) || spelling.starts_with("u'") => {
                expr.ty.twin()
            }
            TokenKind::Character if literal::text(&spelling).is_ok_and(|text| text.units.len() == 1) => {
                return self.check.tree.constant(
                    Type::CHAR,
                    fold::convert(Scalar::Int, Scalar::Char, bits),
                    expr.at,
                );
            }
            _ => return value,
        };
        self.check.tree.constant(ty, bits, expr.at)
    }
}
