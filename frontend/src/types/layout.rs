//! Sizes and alignments.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use spvc_backend::Target;

use super::{Opaque, Record, RecordId, Type, TypeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub size: u64,
    pub alignment: u64,
}

/// Somewhere to find the definitions of structs and unions.
pub trait Records {
    /// `None` while the record is incomplete.
    fn record(&self, id: RecordId) -> Option<&Record>;
}

impl Records for FxHashMap<RecordId, Arc<Record>> {
    fn record(&self, id: RecordId) -> Option<&Record> {
        self.get(&id).map(Arc::as_ref)
    }
}

impl Type {
    /// `None` for a type that is incomplete, `void` or a function.
    #[inline]
    pub fn layout(self, target: Target, records: &(impl Records + ?Sized)) -> Option<Layout> {
        let layout = match self.as_scalar() {
            Some(scalar) => Layout { size: scalar.bytes(), alignment: scalar.bytes() },
            None => self.natural_layout(target, records)?,
        };
        Some(Layout { alignment: self.declared_alignment().unwrap_or(layout.alignment), ..layout })
    }

    fn natural_layout(self, target: Target, records: &(impl Records + ?Sized)) -> Option<Layout> {
        let natural = |size: u64| Layout { size, alignment: size };
        Some(match self.kind() {
            TypeKind::Void | TypeKind::Function(_) | TypeKind::Array(_, None) => return None,
            // The ABI gives it two words. No integer stands for those, so lowering refuses any use.
            TypeKind::MemberPointer { member, storage, .. } if member.as_function().is_some() => {
                Layout { size: 2 * storage.bytes(), alignment: storage.bytes() }
            }
            TypeKind::BitInt(integer) => natural(integer.storage().bytes()),
            TypeKind::Error | TypeKind::Pattern(_) => natural(1),
            TypeKind::Enum(_, scalar)
            | TypeKind::NullPointer(scalar)
            | TypeKind::MemberPointer { storage: scalar, .. } => natural(scalar.bytes()),
            TypeKind::Scalar(scalar) | TypeKind::Atomic(scalar) | TypeKind::AtomicPointer(_, scalar) => {
                natural(scalar.bytes())
            }
            // A 3-vector has the size and alignment of a 4-vector.
            TypeKind::Vector(element, lanes) => {
                natural(element.bytes() * u64::from(lanes.next_power_of_two()))
            }
            // The number of dimensions, and then three offsets, three global sizes and three local sizes.
            TypeKind::Opaque(Opaque::NdRange) => {
                Layout { size: 10 * target.pointer_bytes(), alignment: target.pointer_bytes() }
            }
            TypeKind::Pointer(_) | TypeKind::Reference(..) | TypeKind::Opaque(_) => {
                natural(target.pointer_bytes())
            }
            TypeKind::Array(element, Some(length)) => {
                let element = element.layout(target, records)?;
                Layout { size: element.size.saturating_mul(length), ..element }
            }
            TypeKind::Record(id) => records.record(id)?.layout,
        })
    }
}
