//! `_Generic`, and the `__builtin_` forms that take types or give constants.

use super::{Parsed, Parser};
use crate::diagnostic::errors;
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::tree::{ExprId, fold};
use crate::types::{Scalar, Type};

impl Parser<'_, '_> {
    /// `intrinsic: keyword ( … )`
    pub(super) fn intrinsic(&mut self) -> Parsed<ExprId> {
        let keyword = self.symbol();
        let operands: fn(&mut Self, Symbol, TokenIndex) -> Parsed<ExprId> = match keyword {
            sym::_GENERIC => Self::generic_selection,
            sym::BUILTIN_ASTYPE | sym::BUILTIN_CONVERTVECTOR => Self::retyped,
            sym::BUILTIN_CHOOSE_EXPR => Self::chosen,
            sym::BUILTIN_CONSTANT_P => Self::is_constant,
            sym::BUILTIN_EXPECT => Self::expected_value,
            sym::BUILTIN_HUGE_VAL | sym::BUILTIN_HUGE_VALF | sym::BUILTIN_INF | sym::BUILTIN_INFF => {
                Self::special_float
            }
            sym::BUILTIN_NAN | sym::BUILTIN_NANF => Self::special_float,
            sym::BUILTIN_OFFSETOF => Self::offset_of,
            sym::BUILTIN_TYPES_COMPATIBLE_P => Self::types_compatible,
            sym::BUILTIN_UNREACHABLE => |parser, _, at| Ok(parser.check.flow().unreachable(at)),
            sym::BUILTIN_SHUFFLEVECTOR => {
                let at = self.advance();
                return self.with_arguments(|parser, arguments| parser.check.shuffle_vector(arguments, at));
            }
            _ => return Err(self.expected("an expression")),
        };
        let at = self.advance();
        self.parenthesized(|parser| operands(parser, keyword, at))
    }

    /// `assignment ,`
    fn first_operand(&mut self) -> Parsed<ExprId> {
        let operand = self.assignment()?;
        self.expect(sym::COMMA)?;
        Ok(operand)
    }

    /// `assignment (, (type-name | default) : assignment)+`
    fn generic_selection(&mut self, _: Symbol, at: TokenIndex) -> Parsed<ExprId> {
        let subject = self.assignment()?;
        let subject = self.check.value_type(subject);
        let (mut matching, mut default) = (None, None);
        while self.eat(sym::COMMA) {
            let ty = if self.eat(sym::DEFAULT) { None } else { Some(self.type_name()?) };
            self.expect(sym::COLON)?;
            let choice = Some(self.assignment()?);
            match ty {
                None => default = choice,
                Some(ty) if ty.qualifiers().is_empty() && ty.is_compatible(subject) => {
                    matching = matching.or(choice)
                }
                Some(_) => {}
            }
        }
        Ok(matching
            .or(default)
            .unwrap_or_else(|| self.check.invalid(at, errors::no_generic_association(subject))))
    }

    /// `assignment , type-name`
    fn retyped(&mut self, keyword: Symbol, at: TokenIndex) -> Parsed<ExprId> {
        let (operand, ty) = (self.first_operand()?, self.type_name()?);
        Ok(match keyword {
            sym::BUILTIN_ASTYPE => self.check.reinterpret(operand, ty, at),
            _ => self.check.convert_vector(operand, ty, at),
        })
    }

    /// `assignment , assignment , assignment`
    fn chosen(&mut self, _: Symbol, at: TokenIndex) -> Parsed<ExprId> {
        let (test, then, otherwise) = (self.first_operand()?, self.first_operand()?, self.assignment()?);
        Ok(match self.check.require_integer(test, "the first operand") {
            Some(0) => otherwise,
            Some(_) => then,
            None => self.check.tree.error_node(at),
        })
    }

    /// `assignment`
    fn is_constant(&mut self, _: Symbol, at: TokenIndex) -> Parsed<ExprId> {
        let operand = self.assignment()?;
        let is_constant = self.check.is_constant(operand);
        Ok(self.check.tree.constant(Type::INT, is_constant.into(), at))
    }

    /// `assignment , assignment`. The driver does its own prediction.
    fn expected_value(&mut self, _: Symbol, at: TokenIndex) -> Parsed<ExprId> {
        let (value, expected) = (self.first_operand()?, self.assignment()?);
        let (value, expected) =
            (self.check.coerce(value, Type::LONG), self.check.coerce(expected, Type::LONG));
        Ok(if self.check.tree.bits(expected).is_some() {
            value
        } else {
            self.check.comma(expected, value, at)
        })
    }

    /// Nothing for an infinity, and the string of its payload for a NaN.
    fn special_float(&mut self, keyword: Symbol, at: TokenIndex) -> Parsed<ExprId> {
        let is_float = matches!(keyword, sym::BUILTIN_HUGE_VALF | sym::BUILTIN_INFF | sym::BUILTIN_NANF);
        let is_nan = matches!(keyword, sym::BUILTIN_NAN | sym::BUILTIN_NANF);
        if is_nan && self.string_bytes()?.is_some_and(|payload| !payload.is_empty()) {
            self.check.log.error(at, errors::nan_payload()).help("use `nan(code)` to give one");
        }
        let scalar = if is_float { Scalar::Float } else { Scalar::Double };
        let bits = fold::round(scalar, if is_nan { f64::NAN } else { f64::INFINITY });
        Ok(self.check.tree.constant(Type::scalar(scalar), bits, at))
    }

    /// `type-name , name (. name | [ expression ])*`
    fn offset_of(&mut self, _: Symbol, at: TokenIndex) -> Parsed<ExprId> {
        let ty = self.type_name()?;
        self.expect(sym::COMMA)?;
        let (name, name_at) = self.expect_name()?;
        if self.is_cpp {
            self.check.warn_of_offsetof(ty, at);
        }
        let whole = self.check.place_at_null(ty, at);
        let member = self.check.member(whole, name, name_at);
        let part = self.postfix(member)?;
        let address = self.check.address_of(part, at);
        Ok(self.check.cast(self.check.dialect.size_type(), address, at))
    }

    /// `type-name , type-name`
    fn types_compatible(&mut self, _: Symbol, at: TokenIndex) -> Parsed<ExprId> {
        let first = self.type_name()?;
        self.expect(sym::COMMA)?;
        let second = self.type_name()?;
        Ok(self.check.tree.constant(Type::INT, first.is_compatible(second).into(), at))
    }
}
