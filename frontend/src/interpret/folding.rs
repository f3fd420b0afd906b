//! What [`super::Rules::Folding`] admits: C's constant expressions (C99 6.6), and the parts of constant objects, which gcc
//! and clang count too.
//!
//! Nothing is changed, so nothing is put in memory. A constant object is read by following the members and indices
//! that the expression names, because its bytes would not tell which member of a union was initialized. That also
//! keeps a read from costing the size of a table.

use smallvec::SmallVec;

use super::arithmetic::{Value, shape};
use super::memory::Origin;
use super::place::{EvalPlace, pick};
use super::{Eval, Frame, Stop};
use crate::tree::{BinaryOp, Constant, Expr, ExprId, ExprKind, Initializer, is_immutable};
use crate::types::{AddressSpace, RecordKind, Type};

/// The indices from a part outwards, and whether each is of a union's member.
type Path = SmallVec<[(u64, bool); 4]>;

/// It gives no reason, since it is the usual end of trying an initializer, and no diagnostic shows one.
pub(super) fn unfoldable() -> Stop {
    Stop::Fault(String::new())
}

/// Whether a place may be in static storage. Each work-group has its own local memory.
pub(super) fn may_have_fixed_address(Expr { kind, ty, .. }: Expr) -> bool {
    match kind {
        ExprKind::Static(_) => ty.space() != Some(AddressSpace::Local),
        _ => matches!(kind, ExprKind::Global(_) | ExprKind::Deref(_) | ExprKind::Member(..)),
    }
}

impl Frame<'_, '_> {
    /// Takes the place of [`Frame::compute`], to which it leaves the operators.
    pub(super) fn fold(&mut self, id: ExprId, expr: Expr) -> Eval<Value> {
        use ExprKind::*;
        match expr.kind {
            Temporary(_, initializer) if let Initializer::Value(value) = self.tree[initializer] => {
                self.value(value)
            }
            Local(_) | Static(_) | Global(_) | Deref(_) | Member(..) | Temporary(..) => {
                self.known_value(id, expr.ty)
            }
            Swizzle(whole, lanes) => {
                let vector = EvalPlace::Value(self.value(whole)?);
                self.read(&pick(vector, self.tree[whole].ty, lanes.take(shape(expr.ty).1))?, expr.ty)
            }
            // What is discarded has to be a constant too.
            Comma(first, second) if let Convert(discarded) = self.tree[first].kind => {
                self.value(discarded).and_then(|_| self.value(second))
            }
            Comma(first, second) => self.value(first).and_then(|_| self.value(second)),
            Convert(_) if !expr.ty.is_void() => self.compute(id, expr),
            AddressOf(_) | Decay(_) | Splat(_) | Vector(_) | Negate(_) | Complement(_) | Not(_) => {
                self.compute(id, expr)
            }
            Binary(..) | Offset(..) | Distance(..) | Compare(..) | Logical(..) | Conditional(..) => {
                self.compute(id, expr)
            }
            Builtin(..) if !expr.ty.is_void() => self.compute(id, expr),
            _ => Err(unfoldable()),
        }
    }

    fn known_value(&mut self, place: ExprId, ty: Type) -> Eval<Value> {
        if ty.is_aggregate() {
            return Err(unfoldable());
        }
        Ok(match self.known_part(place)? {
            Constant::Address(address) => {
                self.machine.static_object(self.view, address.object).wrapped(address.offset.into()).into()
            }
            Constant::Bits(bits) => Value::from_bits(bits),
            vector => {
                let lanes = (0..shape(ty).1).map(|lane| vector.part(lane.into()).bits());
                Value::Lanes(lanes.collect::<Option<_>>().ok_or_else(unfoldable)?)
            }
        })
    }

    /// What a place holds whenever it is read.
    pub(super) fn known_part(&mut self, mut place: ExprId) -> Eval<Constant> {
        let tree = self.tree;
        let record = tree[place].ty.innermost().as_record().and_then(|id| self.view.find_record(id));
        if record.is_some_and(|record| record.has_mutable_member) {
            return Err(unfoldable());
        }
        let mut path = Path::new();
        let shared;
        let whole = loop {
            let Expr { kind, ty, .. } = tree[place];
            place = match kind {
                _ if ty.is_volatile() => break None,
                ExprKind::Local(local) => break self.view.root.locals.get(&local),
                // One with no name is a literal.
                ExprKind::Static(id) if is_immutable(tree[id].ty) || tree[id].name.is_none() => {
                    break tree[id].value.as_ref();
                }
                ExprKind::Global(name) => {
                    shared = self.machine.definition_source.declared_value(name);
                    break shared.as_deref();
                }
                ExprKind::Temporary(_, initializer) => match tree[initializer] {
                    Initializer::Constant(ref value) => break Some(value),
                    Initializer::Value(value) => value,
                    Initializer::Aggregate(_) => break None,
                },
                ExprKind::Convert(same) if ty.is_aggregate() => same,
                ExprKind::Member(whole, index) => {
                    let record = self.view.record_of(tree[whole].ty)?;
                    let field = &record.fields[index as usize];
                    if field.is_mutable || field.bits.is_some() {
                        break None;
                    }
                    path.push((index.into(), record.id.kind() == RecordKind::Union));
                    whole
                }
                ExprKind::Deref(pointer)
                    if let ExprKind::Offset(BinaryOp::Add, first, index) = tree[pointer].kind
                        && let ExprKind::Decay(array) = tree[first].kind
                        && let Some((_, Some(length))) = tree[array].ty.as_array() =>
                {
                    match u64::try_from(self.integer(index)?) {
                        Ok(index) if index < length => path.push((index, false)),
                        _ => break None,
                    }
                    array
                }
                ExprKind::Deref(pointer) => match self.element_at(pointer, ty, &mut path)? {
                    Origin::Global(name) => {
                        shared = self.machine.definition_source.declared_value(name);
                        break shared.as_deref();
                    }
                    Origin::Static(_, id) if is_immutable(tree[id].ty) => break tree[id].value.as_ref(),
                    _ => break None,
                },
                _ => break None,
            };
        };
        let mut part = whole.ok_or_else(unfoldable)?;
        for &(index, is_of_union) in path.iter().rev() {
            if is_of_union && matches!(part, Constant::Aggregate(members) if members[0].0 != index) {
                return Err(unfoldable());
            }
            part = part.part(index);
        }
        Ok(part.clone())
    }

    /// The object that a pointer leads into, if what it points to is that or an element of it. Adds the indices.
    fn element_at(&mut self, pointer: ExprId, ty: Type, path: &mut Path) -> Eval<Origin> {
        let pointer = self.value(pointer)?.pointer();
        let object = pointer.object.ok_or_else(unfoldable)?;
        let (origin, mut part) = (self.machine.objects[&object].origin, self.machine.objects[&object].ty);
        let (mut offset, outermost) = (pointer.offset, path.len());
        while part.unqualified() != ty.unqualified() {
            let (element, length) = part.as_array().ok_or_else(unfoldable)?;
            let size = self.view.size_of(element);
            let index =
                offset.checked_div(size).filter(|&index| Some(index) < length).ok_or_else(unfoldable)?;
            path.insert(outermost, (index, false));
            (offset, part) = (offset % size, element);
        }
        if offset == 0 { Ok(origin) } else { Err(unfoldable()) }
    }
}
