//! Builds values in the objects that they initialize.

use super::arithmetic::Value;
use super::bytes::Datum;
use super::place::Place;
use super::pointer::Pointer;
use super::{Frame, Slot, Step, fault};
use crate::diagnostic::reasons;
use crate::tree::{Expr, ExprId, ExprKind, Initializer, InitializerId, LocalId};
use crate::types::Type;

impl Frame<'_, '_> {
    pub(super) fn initialize_local(&mut self, local: LocalId, initializer: InitializerId) -> Step<Pointer> {
        let object = self.own(Slot::Local(local));
        self.initialize(Place::Whole(object), self.tree[local].ty, &self.tree[initializer]).map(|()| object)
    }

    pub(super) fn emplace(&mut self, place: ExprId, value: ExprId) -> Step {
        let mut root = place;
        while let ExprKind::Member(whole, _) = self.tree[root].kind {
            root = whole;
        }
        self.claim_if_unnamed(root);
        let target = self.place(place)?;
        self.initialize(target, self.tree[place].ty, &Initializer::Value(value))
    }

    fn initialize(&mut self, place: Place, ty: Type, initializer: &Initializer) -> Step {
        let value = match (&place, initializer) {
            (&Place::Whole(target), &Initializer::Value(value)) => return self.build(target, value),
            (&Place::Whole(target), Initializer::Constant(value)) => {
                return self.machine.store_constant(self.unit, target, ty, value);
            }
            (&Place::Whole(target), Initializer::Aggregate(parts)) => {
                return self.nested(self.machine.at, |this| this.initialize_parts(target, ty, parts));
            }
            (_, &Initializer::Value(value)) => self.value(value)?,
            (_, Initializer::Constant(value)) if let Some(bits) = value.bits() => Value::from_bits(bits),
            _ => return fault(reasons::address_as_number()),
        };
        self.write(&place, ty, value).map(drop)
    }

    fn initialize_parts(&mut self, whole: Pointer, ty: Type, parts: &[(u64, Initializer)]) -> Step {
        self.machine.store(whole, self.unit.data_size_of(ty), Datum::Bits(0))?;
        for (index, part) in parts {
            let (place, ty) = match ty.as_array() {
                Some((element, _)) => {
                    let size = self.unit.size_of(element);
                    (Place::Whole(whole.part(index * size, size)?), element)
                }
                None => self.field(whole, ty, *index as usize)?,
            };
            self.initialize(place, ty, part)?;
        }
        Ok(())
    }

    /// Initializes an object with a value of any type.
    pub(super) fn build(&mut self, target: Pointer, id: ExprId) -> Step {
        let Expr { kind, ty, at } = self.tree[id];
        self.nested(at, |this| match kind {
            ExprKind::Object(parts) => this.initialize(Place::Whole(target), ty, &this.tree[parts]),
            ExprKind::Construct(address, operand) => {
                let holder = Place::Whole(this.own(Slot::Local(address)));
                this.write(&holder, this.tree[address].ty, target.into())?;
                if this.tree[operand].ty.is_void() {
                    this.discard(operand)
                } else {
                    this.build(target, operand)
                }
            }
            _ if !ty.is_aggregate() => {
                let value = this.value(id)?;
                this.write(&Place::Whole(target), ty, value).map(drop)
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
                this.machine.copy(target, source, this.unit.data_size_of(ty))
            }
            _ => fault(reasons::not_computable(ty.unqualified())),
        })
    }
}
