//! Literals as expressions.

use super::Checker;
use crate::constant::{Constant, fold};
use crate::diagnostic::Warning;
use crate::dialect::{CodeOptions, Version};
use crate::syntax::literal::{self, Number, Text};
use crate::syntax::{Symbol, Token, TokenIndex};
use crate::tree::{ExprId, ExprKind, Static};
use crate::types::{AddressSpace, Scalar, Type};

impl Checker<'_> {
    pub fn number(&mut self, spelling: Symbol, at: TokenIndex) -> ExprId {
        match literal::number(spelling.as_str()) {
            Ok(Number::Integer(integer)) => self.constant(Type::scalar(integer.scalar()), integer.value, at),
            Ok(Number::Float { digits, suffix }) => {
                let is_single = self.dialect.code.contains(CodeOptions::SINGLE_PRECISION_CONSTANT);
                let scalar = suffix.unwrap_or(if is_single { Scalar::Float } else { Scalar::Double });
                let (ty, bits) = (Type::scalar(scalar), literal::float_bits(digits, scalar));
                self.require_half_arithmetic(ty, at, "a `half` literal");
                if bits == fold::round(scalar, f64::INFINITY) {
                    self.warn(Warning::LiteralRange, at, format!("`{spelling}` is too large for `{ty}`"));
                }
                self.constant(ty, bits, at)
            }
            Err(message) => self.invalid(at, message),
        }
    }

    pub fn character(&mut self, spelling: Symbol, at: TokenIndex) -> ExprId {
        let Some(text) = self.text(spelling, at) else { return self.error_node(at) };
        if text.units.len() > 1 {
            self.warn(Warning::Multichar, at, "this constant has more than one character");
        }
        match text.character_value() {
            Ok(value) => self.constant(Type::INT, fold::wrap(Scalar::Int, value.into()), at),
            Err(message) => self.invalid(at, message),
        }
    }

    /// Adjacent string literals as one.
    pub fn string(&mut self, parts: &[Token], at: TokenIndex) -> ExprId {
        match self.string_bytes(parts, at) {
            Some(bytes) => self.string_of(&bytes, at),
            None => self.error_node(at),
        }
    }

    pub fn string_bytes(&mut self, parts: &[Token], at: TokenIndex) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        for (part, at) in parts.iter().zip((at.0..).map(TokenIndex)) {
            let text = self.text(part.symbol(), at)?;
            if text.is_wide {
                self.error(at, "OpenCL C has no wide strings");
                return None;
            }
            bytes.extend(text.units.iter().map(|&unit| unit as u8));
        }
        Some(bytes)
    }

    /// `__func__`.
    pub fn function_name(&mut self, at: TokenIndex) -> ExprId {
        match self.function() {
            _ if self.dialect.version < Version::Cl12 => self.invalid(at, "`__func__` needs OpenCL C 1.2"),
            Some(header) => self.string_of(header.name.as_str().as_bytes(), at),
            None => self.invalid(at, "`__func__` is defined only inside a function"),
        }
    }

    fn string_of(&mut self, bytes: &[u8], at: TokenIndex) -> ExprId {
        let ty = Type::array(Type::CHAR.in_space(AddressSpace::Constant), Some(bytes.len() as u64 + 1));
        let value =
            Constant::from_parts((0..).zip(bytes.iter().map(|&byte| Constant::from_bits(byte.into()))));
        let id = self.tree.add(Static { name: None, ty, alignment: 1, value: Some(value), at });
        self.last_string = Some(id);
        self.node(ExprKind::Static(id), ty, at)
    }

    fn text(&mut self, spelling: Symbol, at: TokenIndex) -> Option<Text> {
        let text = literal::text(spelling.as_str()).map_err(|message| _ = self.error(at, message)).ok()?;
        if let Some(escape) = text.unknown_escape {
            self.warn(Warning::UnknownEscape, at, format!("unknown escape `\\{escape}`"));
        }
        Some(text)
    }
}
