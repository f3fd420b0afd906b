//! Builds values in the objects that they initialize.

use super::arithmetic::Value;
use super::bytes::Datum;
use super::place::EvalPlace;
use super::pointer::Pointer;
use super::{Eval, Frame, FrameSlot, fault};
use crate::diagnostic::reasons;
use crate::tree::{Expr, ExprId, ExprKind, Initializer, InitializerId, LocalId};
use crate::types::Type;

impl Frame<'_, '_> {
    pub(super) fn initialize_local(&mut self, local: LocalId, initializer: InitializerId) -> Eval<Pointer> {
        let object = self.own(FrameSlot::Local(local));
        self.initialize(EvalPlace::Whole(object), self.tree[local].ty, &self.tree[initializer])
            .map(|()| object)
    }

    pub(super) fn emplace(&mut self, place: ExprId, value: ExprId) -> Eval {
        let mut root = place;
        while let ExprKind::Member(whole, _) = self.tree[root].kind {
            root = whole;
        }
        self.claim_if_unnamed(root);
        let target = self.place(place)?;
        self.initialize(target, self.tree[place].ty, &Initializer::Value(value))
    }

    fn initialize(&mut self, place: EvalPlace, ty: Type, initializer: &Initializer) -> Eval {
        let value = match (&place, initializer) {
            (&EvalPlace::Whole(target), &Initializer::Value(value)) => return self.build(target, value),
            (&EvalPlace::Whole(target), Initializer::Constant(value)) => {
                return self.machine.store_constant(self.view, target, ty, value);
            }
            (&EvalPlace::Whole(target), Initializer::Aggregate(parts)) => {
                return self.nested(self.machine.at, |this| this.initialize_parts(target, ty, parts));
            }
            (_, &Initializer::Value(value)) => self.value(value)?,
            (_, Initializer::Constant(value)) if let Some(bits) = value.bits() => Value::from_bits(bits),
            _ => return fault(reasons::address_as_number()),
        };
        self.write(&place, ty, value).map(drop)
    }

    fn initialize_parts(&mut self, whole: Pointer, ty: Type, parts: &[(u64, Initializer)]) -> Eval {
        self.machine.store(whole, self.view.data_size_of(ty), Datum::Bits(0))?;
        for (index, part) in parts {
            let (place, ty) = match ty.as_array() {
                Some((element, _)) => {
                    let size = self.view.size_of(element);
                    (EvalPlace::Whole(whole.part(index * size, size)?), element)
                }
                None => self.field(whole, ty, *index as usize)?,
            };
            self.initialize(place, ty, part)?;
        }
        Ok(())
    }

    /// Initializes an object with a value of any type.
    pub(super) fn build(&mut self, target: Pointer, id: ExprId) -> Eval {
        let Expr { kind, ty, at } = self.tree[id];
        self.nested(at, |this| match kind {
            ExprKind::Object(parts) => this.initialize(EvalPlace::Whole(target), ty, &this.tree[parts]),
            ExprKind::Construct(address, operand) => {
                let holder = EvalPlace::Whole(this.own(FrameSlot::Local(address)));
                this.write(&holder, this.tree[address].ty, target.into())?;
                if this.tree[operand].ty.is_void() {
                    this.discard(operand)
                } else {
                    this.build(target, operand)
                }
            }
            _ if !ty.is_aggregate() => {
                let value = this.value(id)?;
                this.write(&EvalPlace::Whole(target), ty, value).map(drop)
            }
            ExprKind::Call(name, arguments) => this.call(name, arguments, Some(target)).map(drop),
            ExprKind::Convert(operand) => this.build(target, operand),
            ExprKind::Comma(first, second) => this.discard(first).and_then(|()| this.build(target, second)),
            ExprKind::Finally(first, second) => this.build(target, first).and_then(|()| this.discard(second)),
            ExprKind::FullExpression(operand) => this.with_cleanups(|this| this.build(target, operand)),
            ExprKind::Defer(first, cleanup) => {
                this.build(target, first).map(|()| this.cleanups.push(cleanup))
            }
            ExprKind::Conditional(condition, yes, no) => {
                let arm = if this.holds(condition)? { yes } else { no };
                this.build(target, arm)
            }
            ExprKind::Statements(body, Some(last)) => {
                this.statements_then(body, at, |this| this.build(target, last))
            }
            ExprKind::Local(_)
            | ExprKind::Static(_)
            | ExprKind::Global(_)
            | ExprKind::Deref(_)
            | ExprKind::Temporary(..)
            | ExprKind::Member(..)
            | ExprKind::Assign(..) => {
                let source = this.address(id)?;
                this.machine.copy(target, source, this.view.data_size_of(ty))
            }
            _ => fault(reasons::not_computable(ty.unqualified())),
        })
    }
}
