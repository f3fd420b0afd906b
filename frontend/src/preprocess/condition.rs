//! Evaluates the expanded expression of an `#if` (C99 6.10.1), in 64 bits.

use crate::diagnostic::{Message, errors};
use crate::lex::describe_stray;
use crate::lex::literal::{self, Integer, Number};
use crate::stack;
use crate::syntax::{Symbol, Token, TokenKind, sym};

const MAX_DEPTH: u32 = 1000;

pub(super) fn evaluate(tokens: &[Token]) -> Result<bool, Message> {
    if let Some(stray) = tokens.iter().find(|token| token.kind() == TokenKind::Stray) {
        return Err(describe_stray(&stray.symbol().text()));
    }
    let mut evaluator = Evaluator { rest: tokens, depth: 0, is_evaluated: true };
    let value = evaluator.expression(COMMA)?;
    match evaluator.rest.first() {
        None => Ok(value.bits != 0),
        Some(token) => Err(errors::condition_lacks_operator(token.symbol())),
    }
}

#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    is_unsigned: bool,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self { bits: truth.into(), is_unsigned: false }
    }
}

type Outcome = Result<Value, Message>;
type Precedence = u8;

const COMMA: Precedence = 1;
const CONDITIONAL: Precedence = 2;
const UNARY: Precedence = 13;

fn precedence(operator: Symbol) -> Option<Precedence> {
    Some(match operator {
        sym::COMMA => COMMA,
        sym::QUESTION => CONDITIONAL,
        sym::PIPE_PIPE => 3,
        sym::AMP_AMP => 4,
        sym::PIPE => 5,
        sym::CARET => 6,
        sym::AMP => 7,
        sym::EQ_EQ | sym::NE => 8,
        sym::LT | sym::GT | sym::LE | sym::GE => 9,
        sym::SHL | sym::SHR => 10,
        sym::PLUS | sym::MINUS => 11,
        sym::STAR | sym::SLASH | sym::PERCENT => 12,
        _ => return None,
    })
}

struct Evaluator<'a> {
    rest: &'a [Token],
    depth: u32,
    /// False in an operand that `&&`, `||` or `?:` passes over, where dividing by zero is harmless.
    is_evaluated: bool,
}

impl Evaluator<'_> {
    /// An expression whose operators bind at least as tightly as `weakest`.
    fn expression(&mut self, weakest: Precedence) -> Outcome {
        if self.depth == MAX_DEPTH {
            return Err(errors::condition_too_deep(MAX_DEPTH));
        }
        self.depth += 1;
        let value = stack::with_room(self.depth, || self.operators(weakest));
        self.depth -= 1;
        value
    }

    fn operators(&mut self, weakest: Precedence) -> Outcome {
        let mut left = self.operand()?;
        while let Some(operator) = self.rest.first().map(|token| token.symbol())
            && let Some(strength) = precedence(operator).filter(|&strength| strength >= weakest)
        {
            self.rest = &self.rest[1..];
            let holds = left.bits != 0;
            left = match operator {
                sym::AMP_AMP => (self.lazily(holds, strength + 1)?.bits != 0 && holds).into(),
                sym::PIPE_PIPE => (self.lazily(!holds, strength + 1)?.bits != 0 || holds).into(),
                sym::QUESTION => {
                    let then = self.lazily(holds, COMMA)?;
                    self.expect(sym::COLON)?;
                    let otherwise = self.lazily(!holds, CONDITIONAL)?;
                    let bits = if holds { then.bits } else { otherwise.bits };
                    Value { bits, is_unsigned: then.is_unsigned || otherwise.is_unsigned }
                }
                _ => {
                    let right = self.expression(strength + 1)?;
                    self.combine(operator, left, right)?
                }
            };
        }
        Ok(left)
    }

    fn lazily(&mut self, is_needed: bool, weakest: Precedence) -> Outcome {
        let outer = self.is_evaluated;
        self.is_evaluated &= is_needed;
        let value = self.expression(weakest);
        self.is_evaluated = outer;
        value
    }

    fn combine(&self, operator: Symbol, left: Value, right: Value) -> Outcome {
        let is_shift = matches!(operator, sym::SHL | sym::SHR);
        let is_unsigned = left.is_unsigned || (right.is_unsigned && !is_shift);
        let widen = |bits: u64| if is_unsigned { i128::from(bits) } else { i128::from(bits as i64) };
        let (a, b) = (widen(left.bits), widen(right.bits));
        let result = match operator {
            sym::COMMA => return Ok(right),
            sym::EQ_EQ => return Ok((a == b).into()),
            sym::NE => return Ok((a != b).into()),
            sym::LT => return Ok((a < b).into()),
            sym::GT => return Ok((a > b).into()),
            sym::LE => return Ok((a <= b).into()),
            sym::GE => return Ok((a >= b).into()),
            sym::PIPE => a | b,
            sym::CARET => a ^ b,
            sym::AMP => a & b,
            sym::SHL => a << right.bits.min(64),
            sym::SHR => a >> right.bits.min(64),
            sym::PLUS => a + b,
            sym::MINUS => a - b,
            sym::STAR => a.wrapping_mul(b),
            _ if b == 0 && self.is_evaluated => return Err(errors::condition_division_by_zero()),
            _ if b == 0 => 0,
            sym::SLASH => a / b,
            _ => a % b,
        };
        Ok(Value { bits: result as u64, is_unsigned })
    }

    fn operand(&mut self) -> Outcome {
        let token = self.rest.split_off_first().ok_or_else(errors::condition_ends_early)?;
        let spelling = token.symbol().text();
        match (token.kind(), token.symbol()) {
            (TokenKind::Number, _) => integer(&spelling),
            (TokenKind::Character, _) => {
                Ok(Value { bits: literal::text(&spelling)?.character_value()? as u64, is_unsigned: false })
            }
            (TokenKind::Identifier, _)
                if self.rest.first().is_some_and(|next| next.symbol() == sym::L_PAREN) =>
            {
                Err(errors::not_a_function_like_macro(&spelling))
            }
            (TokenKind::Identifier, name) => Ok((name == sym::TRUE).into()),
            (_, sym::L_PAREN) => {
                let value = self.expression(COMMA)?;
                self.expect(sym::R_PAREN).map(|()| value)
            }
            (_, sym::PLUS) => self.expression(UNARY),
            (_, sym::MINUS) => {
                self.expression(UNARY).map(|value| Value { bits: value.bits.wrapping_neg(), ..value })
            }
            (_, sym::TILDE) => self.expression(UNARY).map(|value| Value { bits: !value.bits, ..value }),
            (_, sym::BANG) => self.expression(UNARY).map(|value| (value.bits == 0).into()),
            _ => Err(errors::condition_lacks_value(&spelling)),
        }
    }

    fn expect(&mut self, symbol: Symbol) -> Result<(), Message> {
        match self.rest.split_off_first() {
            Some(token) if token.symbol() == symbol => Ok(()),
            _ => Err(errors::condition_lacks_token(symbol)),
        }
    }
}

fn integer(spelling: &str) -> Outcome {
    match literal::number(spelling)? {
        Number::Integer(Integer { value, is_unsigned, .. }) => {
            Ok(Value { bits: value, is_unsigned: is_unsigned || value > i64::MAX as u64 })
        }
        Number::Float { .. } => Err(errors::condition_not_integer(spelling)),
    }
}
