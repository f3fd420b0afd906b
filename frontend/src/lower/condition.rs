//! Truth values, and the operators that choose. A condition branches without ever becoming an `int`.

use spirv::Op;
use spvc_backend::{Block, Value};

use super::Lowerer;
use super::arithmetic::by_class;
use super::place::Storage;
use super::types::plain;
use crate::tree::{Comparison, ExprId, ExprKind, LogicalOp};
use crate::types::{Scalar, Type, TypeKind};

/// Only `!=` holds of a NaN.
fn instructions(comparison: Comparison) -> [Op; 3] {
    match comparison {
        Comparison::Equal => [Op::IEqual, Op::IEqual, Op::FOrdEqual],
        Comparison::NotEqual => [Op::INotEqual, Op::INotEqual, Op::FUnordNotEqual],
        Comparison::Less => [Op::SLessThan, Op::ULessThan, Op::FOrdLessThan],
        Comparison::LessOrEqual => [Op::SLessThanEqual, Op::ULessThanEqual, Op::FOrdLessThanEqual],
        Comparison::Greater => [Op::SGreaterThan, Op::UGreaterThan, Op::FOrdGreaterThan],
        Comparison::GreaterOrEqual => {
            [Op::SGreaterThanEqual, Op::UGreaterThanEqual, Op::FOrdGreaterThanEqual]
        }
    }
}

impl Lowerer<'_> {
    /// An instruction that gives a `bool` for each lane of its two operands.
    pub(super) fn test(&mut self, op: Op, left: Value, right: Value) -> Value {
        let bools = self.builder.bools_like(self.builder.type_of(left));
        self.builder.op(op, bools, &[left, right])
    }

    /// Compares numbers, vectors or pointers of the type `ty`.
    pub(super) fn compare(&mut self, comparison: Comparison, ty: Type, left: Value, right: Value) -> Value {
        let ty = plain(ty);
        // SPIR-V compares no pointers before 1.4, and then only for equality.
        let [left, right] = [left, right].map(|value| match ty.kind() {
            TypeKind::Pointer(_) => self.address(value),
            TypeKind::Opaque(_) => self.pun(value, ty, self.dialect.size_type()),
            TypeKind::Scalar(Scalar::Bool) => self.convert(value, ty, Type::UINT),
            TypeKind::Scalar(Scalar::BFloat) | TypeKind::Vector(Scalar::BFloat, _) => {
                self.bfloat_as_float(value, ty).0
            }
            _ => value,
        });
        let scalar = ty.shape().map_or(Scalar::ULong, |(scalar, _)| scalar);
        self.test(by_class(scalar, instructions(comparison)), left, right)
    }

    pub(super) fn is_nonzero(&mut self, value: Value, ty: Type) -> Value {
        if plain(ty) == Type::BOOL {
            return value;
        }
        let zero = self.builder.zero(self.builder.type_of(value));
        self.compare(Comparison::NotEqual, ty, value, zero)
    }

    /// Whether an expression, or each lane of it, is other than zero.
    pub(super) fn truth(&mut self, id: ExprId) -> Value {
        let expr = self.tree[id];
        self.nested_at(expr.at, |this| match expr.kind {
            ExprKind::Convert(operand) if expr.ty == Type::BOOL => this.truth(operand),
            ExprKind::Not(operand) => {
                let truth = this.truth(operand);
                this.builder.op(Op::LogicalNot, this.builder.type_of(truth), &[truth])
            }
            ExprKind::Compare(comparison, left, right) => {
                let ty = this.tree[left].ty;
                let (left, right) = (this.value(left), this.value(right));
                this.compare(comparison, ty, left, right)
            }
            ExprKind::Logical(op, left, right) if expr.ty.is_vector() => {
                let (left, right) = (this.truth(left), this.truth(right));
                this.test(if op == LogicalOp::And { Op::LogicalAnd } else { Op::LogicalOr }, left, right)
            }
            ExprKind::Logical(op, left, right) => this.lazy_truth(op, left, right),
            _ => {
                let value = this.value(id);
                this.is_nonzero(value, expr.ty)
            }
        })
    }

    fn lazy_truth(&mut self, op: LogicalOp, left: ExprId, right: ExprId) -> Value {
        let early = self.number(Type::BOOL, (op == LogicalOp::Or).into());
        let result = self.builder.variable(self.builder.type_of(early));
        self.builder.write(result, early);
        let end = self.builder.block();
        self.branch_if_decided(op, left, end, end);
        let late = self.truth(right);
        self.builder.write(result, late);
        self.builder.seal_and_enter(end);
        self.builder.read(result)
    }

    /// Leaves for `yes` or `no` if the left operand decides the result, and otherwise goes on.
    fn branch_if_decided(&mut self, op: LogicalOp, left: ExprId, yes: Block, no: Block) {
        let undecided = self.builder.block();
        match op {
            LogicalOp::And => self.branch_on(left, undecided, no),
            LogicalOp::Or => self.branch_on(left, yes, undecided),
        }
        self.builder.seal_and_enter(undecided);
    }

    /// Ends the block with a branch on a scalar or a pointer.
    pub(super) fn branch_on(&mut self, id: ExprId, yes: Block, no: Block) {
        let expr = self.tree[id];
        self.nested_at(expr.at, |this| match expr.kind {
            ExprKind::Convert(operand) if expr.ty == Type::BOOL => this.branch_on(operand, yes, no),
            ExprKind::Not(operand) => this.branch_on(operand, no, yes),
            ExprKind::Logical(op, left, right) => {
                this.branch_if_decided(op, left, yes, no);
                this.branch_on(right, yes, no);
            }
            _ => {
                let truth = this.truth(id);
                this.builder.branch_if(truth, yes, no);
            }
        });
    }

    /// Lowers the first arm where the condition holds and the second where it does not, and joins them.
    pub(super) fn either<Arm>(
        &mut self,
        condition: ExprId,
        arms: [Arm; 2],
        mut lower: impl FnMut(&mut Self, Arm),
    ) {
        let [yes, no, end] = [(); 3].map(|()| self.builder.block());
        self.branch_on(condition, yes, no);
        for (block, arm) in [yes, no].into_iter().zip(arms) {
            self.builder.seal_and_enter(block);
            lower(self, arm);
            self.builder.branch(end);
        }
        self.builder.seal_and_enter(end);
    }

    /// `?:` with arms that are not aggregates.
    pub(super) fn conditional(&mut self, ty: Type, condition: ExprId, yes: ExprId, no: ExprId) -> Value {
        let result_type = self.value_type(ty);
        let truth = match self.tree[condition].ty.shape() {
            Some((_, 2..)) => {
                let lanes = self.value(condition);
                let zero = self.builder.zero(self.builder.type_of(lanes));
                self.test(Op::SLessThan, lanes, zero)
            }
            _ if plain(ty).as_scalar().is_some() && self.is_at_hand(yes) && self.is_at_hand(no) => {
                self.truth(condition)
            }
            _ if ty.is_void() => {
                self.either(condition, [yes, no], Self::discard);
                return self.nothing();
            }
            _ => {
                let result = self.builder.variable(result_type);
                self.either(condition, [yes, no], |this, arm| {
                    let value = this.value(arm);
                    this.builder.write(result, value);
                });
                return self.builder.read(result);
            }
        };
        let (yes, no) = (self.value(yes), self.value(no));
        self.builder.op(Op::Select, result_type, &[truth, yes, no])
    }

    /// Whether an expression takes no instruction to evaluate.
    fn is_at_hand(&mut self, id: ExprId) -> bool {
        match self.tree[id].kind {
            ExprKind::Constant(_) => true,
            ExprKind::Local(local) => matches!(self.local(local), Storage::Variable(_)),
            _ => false,
        }
    }
}
