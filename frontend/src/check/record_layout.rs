//! Where the members of a struct or union go. This is clang's layout for SPIR-V, which is the Itanium ABI's.

use super::Attributes;
use crate::syntax::{Symbol, TokenIndex};
use crate::types::{BitRange, Field, Layout, RecordKind, Scalar, Type};

pub(super) struct PendingField {
    pub name: Option<Symbol>,
    pub ty: Type,
    pub at: TokenIndex,
    pub layout: Layout,
    pub alignment: Option<u64>,
    pub packed: bool,
    /// That of a bit-field.
    pub width: Option<u8>,
    /// The bytes that the next field must stay clear of. A base class can have fewer than its size.
    pub extent: u64,
    pub least_offset: u64,
}

/// Also gives the end of the last field.
///
/// `packed` drops a member's natural alignment, `aligned` raises it, and `#pragma pack` caps the outcome.
pub(super) fn lay_out(
    kind: RecordKind,
    pending: &[PendingField],
    attributes: Attributes,
    pack: Option<u8>,
) -> (Box<[Field]>, Layout, u64) {
    let cap = pack.map_or(u64::MAX, u64::from);
    let (mut end, mut alignment) = (0, attributes.alignment.unwrap_or(1));
    let mut fields = Vec::with_capacity(pending.len());
    for field in pending {
        let is_packed = field.packed || attributes.packed;
        // `#pragma pack` overrides `packed` on a bit-field.
        let is_unaligned = is_packed && (field.width.is_none() || pack.is_none());
        let natural = if is_unaligned { 1 } else { field.layout.alignment };
        let wanted = natural.max(field.alignment.unwrap_or(1));
        let is_empty_base = field.extent == 0 && field.layout.size > 0 && field.least_offset == 0;
        let free =
            if kind == RecordKind::Union || is_empty_base { 0 } else { end.max(bits(field.least_offset)) };
        let start = match field.width.map(u128::from) {
            None => align(free, wanted.min(cap)),
            Some(0) => align(free, wanted.max(field.layout.alignment)),
            // A bit-field does not straddle a unit of its type.
            Some(width)
                if !is_packed && pack.is_none() && free % bits(wanted) + width > bits(field.layout.size) =>
            {
                align(free, wanted)
            }
            Some(_) => {
                field.alignment.filter(|&written| written <= cap).map_or(free, |written| align(free, written))
            }
        };
        end = end.max(start + field.width.map_or(bits(field.extent), u128::from));
        if !field.is_padding() {
            alignment = alignment.max(wanted.min(cap));
            fields.push(field.placed(start, wanted.min(cap)));
        }
    }
    (fields.into(), Layout { size: bytes(align(end, alignment)), alignment }, bytes(align(end, 1)))
}

impl PendingField {
    /// One with no name and no attributes.
    pub fn plain(ty: Type, layout: Layout, at: TokenIndex) -> Self {
        Self {
            name: None,
            ty,
            at,
            layout,
            alignment: None,
            packed: false,
            width: None,
            extent: layout.size,
            least_offset: 0,
        }
    }

    /// A bit-field with no name, which takes room but is no member.
    pub fn is_padding(&self) -> bool {
        self.name.is_none() && self.width.is_some()
    }

    fn placed(&self, start: u128, alignment: u64) -> Field {
        let field = Field { name: self.name, ty: self.ty, offset: bytes(start), alignment, bits: None };
        let Some((width, declared)) = self.width.zip(self.ty.underlying().as_scalar()) else { return field };
        let is_signed = declared.is_signed_integer();
        let promoted = match u32::from(width) {
            _ if declared <= Scalar::Int => declared,
            ..32 => Scalar::Int,
            32 if is_signed => Scalar::Int,
            32 => Scalar::UInt,
            _ => declared,
        };
        let bits = Some(BitRange { start: (start % 8) as u8, width, is_signed });
        Field { ty: Type::scalar(promoted).qualified_like(self.ty), bits, ..field }
    }
}

fn bits(bytes: u64) -> u128 {
    u128::from(bytes) * 8
}

/// Too large a count saturates, and is refused with the record.
fn bytes(bits: u128) -> u64 {
    u64::try_from(bits / 8).unwrap_or(u64::MAX)
}

fn align(position: u128, alignment: u64) -> u128 {
    position.next_multiple_of(bits(alignment))
}
