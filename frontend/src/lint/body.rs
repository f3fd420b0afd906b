//! A definition as its author wrote it. The checked tree has no parentheses, makes no difference between a cast and a
//! conversion, and is folded. The tokens, [`Written`](crate::tree::Written) and the arena's dead nodes have the rest.

use std::cell::OnceCell;
use std::ops::Deref;

use super::walk::{Event, walk};
use crate::dialect::Language;
use crate::scope::Checked;
use crate::scope::cpp::{Job, Subject, Traits};
use crate::syntax::{Symbol, Token, TokenIndex, TokenKind, sym};
use crate::tree::{BinaryOp, Content, Expr, ExprId, ExprKind, LogicalOp, Tree};
use crate::types::{BitRange, Field, Records, Scalar, Type};

/// How far a lint looks along the tokens or the arena, which keeps them all linear.
pub(super) const REACH: usize = 256;
/// How far one follows an operand down.
pub(super) const DEPTH: u32 = 16;

pub(super) struct Body<'a> {
    pub checked: &'a Checked,
    pub tokens: &'a [Token],
    pub is_cpp: bool,
    /// For each token, the first node that was made at it.
    first_nodes: OnceCell<Vec<Option<ExprId>>>,
    /// For each token, whether what is there can be evaluated.
    live_tokens: OnceCell<Vec<bool>>,
}

impl Deref for Body<'_> {
    type Target = Tree;

    #[inline]
    fn deref(&self) -> &Tree {
        &self.checked.tree
    }
}

impl<'a> Body<'a> {
    /// `None` for a definition with errors, whose tree has gaps, and for one that the compiler wrote.
    pub fn new(checked: &'a Checked, tokens: &'a [Token]) -> Option<Self> {
        let is_cpp = checked.dialect.language == Language::Cpp;
        let is_written = !checked.answers.job.as_ref().is_some_and(Job::is_implicit);
        (is_written && !checked.has_errors()).then(|| Self {
            checked,
            tokens,
            is_cpp,
            first_nodes: OnceCell::new(),
            live_tokens: OnceCell::new(),
        })
    }

    /// A test that has one outcome for these arguments of a template may have another for others.
    pub fn is_instance(&self) -> bool {
        self.checked.answers.job.as_ref().is_some_and(|job| job.instance().is_some())
    }

    /// The positions of a function's body. A lambda has none, since the function around it covers them.
    pub fn positions(&self) -> impl Iterator<Item = TokenIndex> + use<> {
        let is_lambda =
            |job: &Job| matches!(&job.subject, Subject::Function(function) if function.is(Traits::LAMBDA));
        let start =
            self.checked.header.body.filter(|_| !self.checked.answers.job.as_ref().is_some_and(is_lambda));
        let end = self.tokens.len() as u32;
        (start.filter(|_| self.checked.header.is_function()).map_or(end, |start| start.0)..end)
            .map(TokenIndex)
    }

    /// Every expression in the arena, be it in the tree or not.
    #[inline]
    pub fn nodes(&self) -> impl Iterator<Item = (ExprId, &Expr)> {
        self.exprs.iter().enumerate().map(|(index, expr)| (ExprId(index as u32), expr))
    }

    #[inline]
    pub fn token(&self, at: TokenIndex, offset: i32) -> Token {
        self.tokens.get(at.0.wrapping_add_signed(offset) as usize).copied().unwrap_or(Token::END)
    }

    #[inline]
    pub fn symbol(&self, at: TokenIndex, offset: i32) -> Symbol {
        self.token(at, offset).symbol()
    }

    /// The token that made a node: its operator, its name or its literal.
    #[inline]
    pub fn spelling(&self, id: ExprId) -> Symbol {
        self.symbol(self[id].at, 0)
    }

    pub fn is_spelled_as(&self, id: ExprId, kind: TokenKind) -> bool {
        self.token(self[id].at, 0).kind() == kind
    }

    pub fn is_cast(&self, id: ExprId) -> bool {
        self.written.is_cast(id)
    }

    /// An operand without the conversions that the compiler put around it.
    #[inline]
    pub fn stripped(&self, mut id: ExprId) -> ExprId {
        while let ExprKind::Convert(operand) | ExprKind::Splat(operand) | ExprKind::FullExpression(operand) =
            self[id].kind
            && !self.is_cast(id)
        {
            id = operand;
        }
        id
    }

    /// The same, and for a constant what it was folded from: a literal, a variable or an operation.
    pub fn unfolded(&self, id: ExprId) -> ExprId {
        let id = self.stripped(id);
        if !self.is_constant(id) || self.is_cast(id) {
            return id;
        }
        self.first_node(self[id].at).unwrap_or(id)
    }

    /// The first node that was made at a token.
    pub fn first_node(&self, at: TokenIndex) -> Option<ExprId> {
        let first_nodes = self.first_nodes.get_or_init(|| {
            let mut first_nodes = vec![None; self.tokens.len()];
            for (id, expr) in self.nodes() {
                if let Some(first) = first_nodes.get_mut(expr.at.0 as usize) {
                    first.get_or_insert(id);
                }
            }
            first_nodes
        });
        first_nodes.get(at.0 as usize).copied().flatten()
    }

    #[inline]
    pub fn is_constant(&self, id: ExprId) -> bool {
        matches!(self[id].kind, ExprKind::Constant(_))
    }

    #[inline]
    pub fn integer(&self, id: ExprId) -> Option<i128> {
        let ExprKind::Constant(bits) = self[id].kind else { return None };
        Some(self[id].ty.as_scalar().filter(|scalar| scalar.is_integer())?.value_of(bits))
    }

    /// The value of an integer that is written as one number.
    pub fn literal(&self, id: ExprId) -> Option<i128> {
        self.integer(id).filter(|_| self.is_spelled_as(id, TokenKind::Number))
    }

    pub fn is_string(&self, id: ExprId) -> bool {
        matches!(self[self.stripped(id)].kind, ExprKind::Decay(array) if self.is_spelled_as(array, TokenKind::String))
    }

    /// How many more parentheses are open at the later of two tokens than at the earlier, if they are near.
    pub fn nesting_between(&self, first: TokenIndex, second: TokenIndex) -> Option<i32> {
        let between = self.tokens.get(first.min(second).0 as usize..first.max(second).0 as usize)?;
        let step = |token: &Token| {
            i32::from(token.symbol() == sym::L_PAREN) - i32::from(token.symbol() == sym::R_PAREN)
        };
        (between.len() <= REACH).then(|| between.iter().map(step).sum())
    }

    /// Whether an operation has no parentheses between it and the operator that it is an operand of.
    pub fn is_bare(&self, operand: ExprId, operator: TokenIndex) -> bool {
        self.nesting_between(self[operand].at, operator) == Some(0)
    }

    /// The bracket that closes the one at `open`.
    pub fn closing(&self, open: TokenIndex) -> Option<TokenIndex> {
        let mut depth = 0;
        let mut rest = self.tokens.iter().skip(open.0 as usize).take(16 * REACH);
        let length = rest.position(|token| {
            depth += bracket_step(token.symbol());
            depth == 0
        })?;
        Some(TokenIndex(open.0 + length as u32))
    }

    /// Whether a value is 0 or 1 by its nature, whatever type C gives it.
    pub fn is_truth(&self, id: ExprId) -> bool {
        self.is_truth_within(id, DEPTH)
    }

    fn is_truth_within(&self, id: ExprId, depth: u32) -> bool {
        let id = self.unfolded(id);
        let are_both = |left, right| {
            depth > 0 && [left, right].into_iter().all(|side| self.is_truth_within(side, depth - 1))
        };
        match (self[id].ty.as_scalar(), self[id].kind) {
            (Some(Scalar::Bool), _) => true,
            (None, _) => false,
            _ if self.is_cast(id) => false,
            (_, ExprKind::Compare(..) | ExprKind::Logical(..) | ExprKind::Not(_)) => true,
            (_, ExprKind::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, left, right))
            | (_, ExprKind::Conditional(_, left, right)) => are_both(left, right),
            _ => false,
        }
    }

    /// Whether two operands name one variable, or one member or element of it.
    #[inline]
    pub fn are_same_place(&self, left: ExprId, right: ExprId) -> bool {
        self[left].ty == self[right].ty && !self.is_constant(right) && self.are_alike(left, right, DEPTH)
    }

    fn are_alike(&self, left: ExprId, right: ExprId, depth: u32) -> bool {
        use ExprKind::*;
        let alike = |left, right| depth > 0 && self.are_alike(left, right, depth - 1);
        match (self[left].kind, self[right].kind) {
            (own @ (Local(_) | Static(_) | Global(_) | Constant(_)), other) => own == other,
            (Member(a, first), Member(b, second)) => first == second && alike(a, b),
            (Deref(a), Deref(b)) => alike(a, b) && self.spelling(left) != sym::STAR,
            (Decay(a), Decay(b)) => alike(a, b),
            (Convert(a), Convert(b)) => alike(a, b) && !self.is_cast(left) && !self.is_cast(right),
            (Offset(_, a, i), Offset(_, b, j)) => {
                alike(i, j) && alike(a, b) && [left, right].map(|id| self.spelling(id)) == [sym::L_BRACKET; 2]
            }
            _ => false,
        }
    }

    pub fn field(&self, id: ExprId) -> Option<&'a Field> {
        let ExprKind::Member(whole, index) = self[id].kind else { return None };
        self.checked.record(self[whole].ty.as_record()?)?.fields.get(index as usize)
    }

    pub fn bit_range(&self, id: ExprId) -> Option<BitRange> {
        self.field(id)?.bits
    }

    pub fn type_of(&self, id: ExprId) -> Type {
        self[id].ty.bare()
    }

    /// Whether a node can be evaluated: it is no operand of `sizeof`, and no constant condition or jump cuts it off.
    pub fn is_live(&self, id: ExprId) -> bool {
        !matches!(self.checked.content, Content::Function { .. })
            || self.live_tokens.get_or_init(|| self.find_live_tokens()).get(self[id].at.0 as usize)
                == Some(&true)
    }

    fn find_live_tokens(&self) -> Vec<bool> {
        let mut live = LiveTokens(vec![false; self.tokens.len()]);
        for object in self.statics.iter().filter(|object| object.name.is_some()) {
            live.add_declarator(self.tokens, object.at);
        }
        walk(self.checked, |event| match event {
            Event::Evaluate(id, _) => live.add(self[id].at),
            // What initializes an aggregate may have become one constant, with no nodes.
            Event::Initialize(local) if self[local].name.is_some() && self[local].ty.is_aggregate() => {
                live.add_declarator(self.tokens, self[local].at)
            }
            _ => {}
        });
        // An operation that was folded has its value's token, and comes after its operands.
        for expr in self.exprs.iter().rev() {
            let operands = match expr.kind {
                ExprKind::Conditional(test, then, otherwise)
                    if live.has(self[then].at) || live.has(self[otherwise].at) =>
                {
                    [test; 2]
                }
                _ if !live.has(expr.at) => continue,
                ExprKind::Logical(op, left, _)
                    if self[left].kind == ExprKind::Constant((op == LogicalOp::Or).into()) =>
                {
                    [left; 2]
                }
                ExprKind::Binary(_, left, right)
                | ExprKind::Compare(_, left, right)
                | ExprKind::Logical(_, left, right) => [left, right],
                ExprKind::Negate(operand) | ExprKind::Complement(operand) | ExprKind::Not(operand) => {
                    [operand; 2]
                }
                _ => continue,
            };
            operands.into_iter().for_each(|operand| live.add(self[operand].at));
        }
        live.0
    }
}

/// 1 for a bracket of any kind that opens, and -1 for one that closes.
pub(super) fn bracket_step(symbol: Symbol) -> i32 {
    match symbol {
        sym::L_PAREN | sym::L_BRACKET | sym::L_BRACE => 1,
        sym::R_PAREN | sym::R_BRACKET | sym::R_BRACE => -1,
        _ => 0,
    }
}

struct LiveTokens(Vec<bool>);

impl LiveTokens {
    fn has(&self, at: TokenIndex) -> bool {
        self.0.get(at.0 as usize) == Some(&true)
    }

    fn add(&mut self, at: TokenIndex) {
        if let Some(is_live) = self.0.get_mut(at.0 as usize) {
            *is_live = true;
        }
    }

    /// From a variable's name to the end of its initializer.
    fn add_declarator(&mut self, tokens: &[Token], name: TokenIndex) {
        let mut depth = 0;
        for (token, is_live) in tokens.iter().zip(&mut self.0).skip(name.0 as usize) {
            depth += bracket_step(token.symbol());
            if depth < 0 || token.symbol() == sym::SEMICOLON || (depth == 0 && token.symbol() == sym::COMMA) {
                break;
            }
            *is_live = true;
        }
    }
}
