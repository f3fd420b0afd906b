//! The `mutable` members of a constant object, which are no constants (C++17 8.20/2.7).

use std::ops::Range;

use super::TreeView;
use crate::types::{RecordKind, Records, Type};

/// Whether one of these bytes of an object may belong to such a member.
pub(super) fn lies_within(view: TreeView, ty: Type, bytes: Range<u64>) -> bool {
    let mut pending = vec![(ty, bytes)];
    while let Some((ty, bytes)) = pending.pop() {
        let record = ty.innermost().as_record().and_then(|id| view.record(id));
        let Some(record) = record.filter(|record| record.has_mutable_member) else { continue };
        let (size, length) = (record.layout.size, bytes.end - bytes.start);
        // Within one element, if it is an array.
        let start = bytes.start % size;
        if length >= size || start + length > size || record.id.kind() == RecordKind::Union {
            return true;
        }
        for field in &record.fields {
            let field_size = field.bits.map_or_else(|| view.size_of(field.ty), |bits| bits.bytes());
            let shared = start.max(field.offset)..(start + length).min(field.offset + field_size);
            if shared.is_empty() {
                continue;
            }
            if field.is_mutable {
                return true;
            }
            pending.push((field.ty, shared.start - field.offset..shared.end - field.offset));
        }
    }
    false
}
