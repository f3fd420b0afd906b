//! Literals as expressions.

use super::Checker;
use super::diagnostics::Diagnostics;
use super::tree::TreeBuilder;
use crate::diagnostic::{Message, errors, warnings};
use crate::dialect::{CodeOptions, Dialect, Language, Version};
use crate::lex::literal::{self, Number, Text};
use crate::syntax::{Symbol, Token, TokenIndex};
use crate::tree::{Constant, ExprId, ExprKind, Static, fold};
use crate::types::{Scalar, Type};

pub(crate) struct Literals<'c> {
    dialect: &'c Dialect,
    tree: &'c mut TreeBuilder,
    log: &'c mut Diagnostics,
}

impl Literals<'_> {
    pub fn character(&mut self, spelling: Symbol, at: TokenIndex) -> ExprId {
        let Some(text) = self.text(&spelling.text(), at) else { return self.tree.error_node(at) };
        if text.units.len() > 1 {
            self.log.warn(at, warnings::multicharacter_constant());
        }
        match text.character_value() {
            Ok(value) => {
                let scalar = wide_element(spelling).unwrap_or(Scalar::Int);
                self.tree.constant(Type::scalar(scalar), scalar.wrap(value.into()), at)
            }
            Err(message) => self.invalid(at, message),
        }
    }

    /// Adjacent string literals as one. A prefix on any of them holds for all (C11 6.4.5).
    pub fn string(&mut self, parts: &[Token], at: TokenIndex) -> ExprId {
        let element = parts.iter().find_map(|part| wide_element(part.symbol())).unwrap_or(Scalar::Char);
        if element != Scalar::Char && self.dialect.language == Language::OpenCl {
            return self.invalid(at, errors::wide_string());
        }
        match self.string_units(parts, element, at) {
            Some(units) => self.string_of(element, &units, at),
            None => self.tree.error_node(at),
        }
    }

    pub fn string_bytes(&mut self, parts: &[Token], at: TokenIndex) -> Option<Vec<u8>> {
        Some(self.string_units(parts, Scalar::Char, at)?.into_iter().map(|unit| unit as u8).collect())
    }

    /// In UTF-8, UTF-16 or UTF-32, by the size of the element.
    fn string_units(&mut self, parts: &[Token], element: Scalar, at: TokenIndex) -> Option<Vec<u32>> {
        let mut units = Vec::new();
        for (part, at) in parts.iter().zip((at.0..).map(TokenIndex)) {
            let spelling = part.symbol().text();
            let quoted = spelling.trim_start_matches(['L', 'U', 'u', '8']);
            if element == Scalar::Char {
                units.extend(self.text(quoted, at)?.units);
                continue;
            }
            for unit in self.text(&format!("U{quoted}"), at)?.units {
                match char::from_u32(unit).filter(|_| element == Scalar::UShort) {
                    Some(character) => {
                        units.extend(character.encode_utf16(&mut [0; 2]).iter().map(|&unit| u32::from(unit)))
                    }
                    None => units.push(unit),
                }
            }
        }
        Some(units)
    }

    fn string_of(&mut self, element: Scalar, units: &[u32], at: TokenIndex) -> ExprId {
        let ty = Type::array(Type::scalar(element), Some(units.len() as u64 + 1))
            .in_space(self.dialect.string_space());
        let unit = |&unit: &u32| Constant::from_bits(element.wrap(unit.into()));
        let value = Constant::from_parts((0..).zip(units.iter().map(unit)));
        let id = self.tree.add(Static {
            name: None,
            ty,
            alignment: element.bytes(),
            value: Some(value),
            variable: None,
            at,
        });
        self.tree.strings.push(id);
        self.tree.node(ExprKind::Static(id), ty, at)
    }

    pub fn text(&mut self, spelling: &str, at: TokenIndex) -> Option<Text> {
        let text = literal::text(spelling).map_err(|message| self.log.reject(at, message)).ok()?;
        if let Some(escape) = text.unknown_escape {
            self.log.warn(at, warnings::unknown_escape(escape));
        }
        Some(text)
    }

    fn invalid(&mut self, at: TokenIndex, message: Message) -> ExprId {
        self.log.error(at, message);
        self.tree.error_node(at)
    }
}

impl Checker<'_> {
    pub fn number(&mut self, spelling: Symbol, at: TokenIndex) -> ExprId {
        match spelling.with_text(literal::plain_int) {
            Some(value) => self.tree.constant(Type::INT, value, at),
            None => self.any_number(spelling, at),
        }
    }

    fn any_number(&mut self, spelling: Symbol, at: TokenIndex) -> ExprId {
        match literal::number(&spelling.text()) {
            Ok(Number::Integer(integer)) => {
                let ty = Type::scalar(integer.scalar());
                // OpenCL reserves a wider type for it.
                if ty == Type::ULONG
                    && integer.is_decimal
                    && !integer.is_unsigned
                    && !self.dialect.restricts_c()
                {
                    self.log.warn(at, warnings::implicitly_unsigned(spelling));
                }
                self.tree.constant(if integer.is_long_long { ty.twin() } else { ty }, integer.value, at)
            }
            Ok(Number::Float { digits, suffix }) => {
                let is_single = self.dialect.code.contains(CodeOptions::SINGLE_PRECISION_CONSTANT)
                    || !self.dialect.computes_with(Scalar::Double);
                let scalar = suffix.unwrap_or(if is_single { Scalar::Float } else { Scalar::Double });
                let (mut ty, bits) = (Type::scalar(scalar), literal::float_bits(digits, scalar));
                let is_float16 = scalar == Scalar::Half && spelling.text().ends_with("16");
                if is_float16 || !self.dialect.restricts_c() && suffix == Some(Scalar::Double) {
                    ty = ty.twin();
                }
                self.types().require_half_arithmetic(ty, at, "a `half` literal");
                if bits == fold::round(scalar, f64::INFINITY) {
                    self.log.warn(at, warnings::literal_range(spelling, ty));
                } else if bits == 0 && !literal::is_zero(digits) {
                    self.log.warn(at, warnings::literal_underflow(spelling, ty));
                }
                self.tree.constant(ty, bits, at)
            }
            Err(message) => self.invalid(at, message),
        }
    }

    /// `__func__`.
    pub fn function_name(&mut self, at: TokenIndex) -> ExprId {
        match self.scopes.function() {
            _ if self.dialect.version < Version::Cl12 => self.invalid(at, errors::func_needs_version()),
            Some(header) => {
                let units: Vec<u32> = header.name.text().bytes().map(u32::from).collect();
                self.literals().string_of(Scalar::Char, &units, at)
            }
            None => self.invalid(at, errors::func_outside_function()),
        }
    }

    pub fn literals(&mut self) -> Literals<'_> {
        Literals { dialect: &self.dialect, tree: &mut self.tree, log: &mut self.log }
    }
}

/// `wchar_t`, `char16_t` or `char32_t`, if the literal's prefix asks for one.
fn wide_element(spelling: Symbol) -> Option<Scalar> {
    match spelling.text().as_bytes() {
        [b'L', ..] => Some(Scalar::Int),
        [b'u', b'"' | b'\'' | b'R', ..] => Some(Scalar::UShort),
        [b'U', ..] => Some(Scalar::UInt),
        _ => None,
    }
}
