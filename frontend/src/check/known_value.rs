//! What constant objects and their parts hold. C does not count these as constant expressions, but gcc and clang do.

use smallvec::SmallVec;

use super::Checker;
use super::evaluate::is_immutable;
use crate::constant::{Constant, fold};
use crate::scope::Entity;
use crate::tree::{BinaryOp, ExprId, ExprKind, Initializer};
use crate::types::RecordKind;

/// The most values that one definition may copy out of other constants, since copies of copies multiply.
const MAX_COPIED_VALUES: u64 = 1 << 16;

/// The way from an aggregate to one of its parts.
#[derive(Clone, Copy)]
enum Step {
    Part(u64),
    /// Known only if it is the member that was initialized.
    OfUnion(u64),
}

impl Step {
    fn take(self, whole: &Constant) -> Option<&Constant> {
        match (self, whole) {
            (Step::OfUnion(index), Constant::Aggregate(parts)) if parts[0].0 != index => None,
            (Step::Part(index) | Step::OfUnion(index), _) => Some(whole.part(index)),
        }
    }
}

impl Checker<'_> {
    /// What a place is known to hold whenever it is read.
    pub(super) fn known_value(&mut self, mut place: ExprId, depth: u32) -> Option<Constant> {
        let copies_aggregate = self.tree[place].ty.is_aggregate();
        let record = self.tree[place].ty.innermost().as_record().and_then(|id| self.records.get(&id));
        if record.is_some_and(|record| record.has_mutable_member) {
            return None;
        }
        let mut steps = SmallVec::<[Step; 4]>::new();
        while let Some((whole, step)) = self.enclosing(place, depth) {
            steps.push(step);
            place = whole;
        }
        let expr = self.tree[place];
        let (shared, computed);
        let whole = match expr.kind {
            ExprKind::Local(local) => self.constant_locals.get(&local)?,
            ExprKind::Static(id) if is_immutable(self.tree[id].ty) || self.tree[id].name.is_none() => {
                self.tree[id].value.as_ref()?
            }
            ExprKind::Global(name) => {
                let Entity::Variable(variable) = self.file_entity(name)? else { return None };
                shared = variable.value?;
                &shared
            }
            ExprKind::Temporary(_, initializer) => match self.tree[initializer] {
                Initializer::Constant(ref value) => value,
                Initializer::Value(value) => {
                    computed = self.evaluate(value)?;
                    &computed
                }
                Initializer::Aggregate(_) => return None,
            },
            ExprKind::Convert(same) if expr.ty.is_aggregate() => {
                computed = self.known_value(same, depth)?;
                &computed
            }
            _ => return None,
        };
        let part = steps.iter().rev().try_fold(whole, |whole, step| step.take(whole))?;
        if copies_aggregate {
            let room = MAX_COPIED_VALUES.checked_sub(self.copied_values)?;
            let count = part.value_count();
            self.copied_values += count;
            return (count <= room).then(|| part.clone());
        }
        Some(part.clone())
    }

    /// The aggregate of which a place is a member, or an element with a constant index.
    fn enclosing(&mut self, place: ExprId, depth: u32) -> Option<(ExprId, Step)> {
        let expr = self.tree[place];
        match expr.kind {
            _ if expr.ty.is_volatile() || self.is_bit_field(place) => None,
            ExprKind::Member(whole, field)
                if self.records.get(&self.tree[whole].ty.as_record()?)?.fields[field as usize].is_mutable =>
            {
                None
            }
            ExprKind::Member(whole, field) => match self.tree[whole].ty.as_record()?.kind() {
                RecordKind::Struct => Some((whole, Step::Part(field.into()))),
                RecordKind::Union => Some((whole, Step::OfUnion(field.into()))),
            },
            ExprKind::Deref(pointer) => {
                let ExprKind::Offset(BinaryOp::Add, first, index) = self.tree[pointer].kind else {
                    return None;
                };
                let ExprKind::Decay(array) = self.tree[first].kind else { return None };
                let index = fold::integer(self.tree[index].ty.as_scalar()?, self.lanes(index, depth)?[0]);
                let (index, length) = (u64::try_from(index).ok()?, self.tree[array].ty.as_array()?.1?);
                (index < length).then_some((array, Step::Part(index)))
            }
            _ => None,
        }
    }
}
