//! Where the members of a struct, union or class go. This is clang's layout for SPIR-V, which is the Itanium ABI's
//! (2.4) without virtual functions and bases.

use rustc_hash::FxHashSet;

use super::Attributes;
use crate::syntax::{Symbol, TokenIndex};
use crate::types::{
    BitRange, ClassLayout, Field, Layout, Record, RecordId, RecordKind, Records, Scalar, Type,
};

pub(super) struct PendingField {
    pub name: Option<Symbol>,
    pub ty: Type,
    pub at: TokenIndex,
    pub layout: Layout,
    pub alignment: Option<u64>,
    pub packed: bool,
    pub is_mutable: bool,
    pub role: FieldRole,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FieldRole {
    Member,
    /// A member with `[[no_unique_address]]`, which like a base can share its bytes with others.
    Overlapping,
    Base,
    BitField {
        width: u8,
    },
}

/// Which language's rules apply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LayoutRules {
    C,
    /// `is_pod` tells whether its own declarations let it be a POD of C++03. Its members' classes have a say too.
    Cpp {
        is_pod: bool,
    },
}

pub(super) struct Arrangement {
    pub fields: Box<[Field]>,
    pub layout: Layout,
    /// See [`Record::data_size`].
    pub data_size: u64,
    pub class: ClassLayout,
}

/// `packed` drops a member's natural alignment, `aligned` raises it, and `#pragma pack` caps the outcome.
pub(super) fn lay_out(
    kind: RecordKind,
    pending: &[PendingField],
    attributes: Attributes,
    pack: Option<u8>,
    rules: LayoutRules,
    records: &dyn Records,
) -> Arrangement {
    let parts = || pending.iter().filter_map(|field| class_of(field.ty.innermost(), records));
    let largest_empty = parts().map(|part| part.class.largest_empty).max().unwrap_or(0);
    let mut placer = Placer {
        is_union: kind == RecordKind::Union,
        is_packed: attributes.packed,
        pack,
        records,
        data_end: 0,
        end: 0,
        padded_end: 0,
        alignment: attributes.alignment.unwrap_or(1),
        empties: EmptySubobjects { records, taken: FxHashSet::default(), end: 0, largest: largest_empty },
    };
    let fields = pending.iter().filter_map(|field| placer.place(field)).collect();
    let Placer { data_end, end, padded_end, alignment, .. } = placer;

    let is_empty = rules != LayoutRules::C && pending.iter().all(|field| field.takes_no_room(records));
    let size = bytes(align(end.max(padded_end).max(bits(is_empty.into())), alignment));
    let lends_padding =
        rules == LayoutRules::Cpp { is_pod: false } || parts().any(|part| part.class.lends_padding);
    let own_bytes = |end: u128| if lends_padding { bytes(align(end, 1)) } else { size };
    Arrangement {
        fields,
        layout: Layout { size, alignment },
        data_size: if is_empty { 0 } else { own_bytes(data_end) },
        class: ClassLayout {
            is_empty,
            is_packed: attributes.packed,
            lends_padding,
            base_size: own_bytes(end),
            largest_empty: if is_empty { size } else { largest_empty },
        },
    }
}

/// A record as far as it is laid out. Positions are in bits.
struct Placer<'a> {
    is_union: bool,
    is_packed: bool,
    pack: Option<u8>,
    records: &'a dyn Records,
    /// Where the next field may begin: the ABI's `dsize`.
    data_end: u128,
    /// The end of all that is placed, empty classes too.
    end: u128,
    /// The same with the padding of members that lend it.
    padded_end: u128,
    alignment: u64,
    empties: EmptySubobjects<'a>,
}

impl Placer<'_> {
    /// `None` for a bit-field that is only padding.
    fn place(&mut self, field: &PendingField) -> Option<Field> {
        let (start, alignment) = match field.role {
            FieldRole::BitField { width } => self.place_bit_field(field, width.into()),
            _ => self.place_object(field),
        };
        self.end = self.end.max(self.data_end);
        if field.is_padding() {
            return None;
        }
        self.alignment = self.alignment.max(alignment);
        Some(field.placed(start, alignment))
    }

    fn capped(&self, alignment: u64) -> u64 {
        self.pack.map_or(alignment, |pack| alignment.min(pack.into()))
    }

    fn first_free(&self) -> u128 {
        if self.is_union { 0 } else { self.data_end }
    }

    fn place_bit_field(&mut self, field: &PendingField, width: u128) -> (u128, u64) {
        let is_packed = field.packed || self.is_packed;
        // `#pragma pack` overrides `packed` on a bit-field.
        let natural = if is_packed && self.pack.is_none() { 1 } else { field.layout.alignment };
        let wanted = natural.max(field.alignment.unwrap_or(1));
        let free = self.first_free();
        let straddles_unit = free % bits(wanted) + width > bits(field.layout.size);
        let start = match field.alignment {
            _ if width == 0 => align(free, wanted.max(field.layout.alignment)),
            _ if straddles_unit && !is_packed && self.pack.is_none() => align(free, wanted),
            Some(written) if written == self.capped(written) => align(free, written),
            _ => free,
        };
        self.data_end = self.data_end.max(start + width);
        (start, self.capped(wanted))
    }

    fn place_object(&mut self, field: &PendingField) -> (u128, u64) {
        let class = class_of(field.ty, self.records).map(|record| record.class).unwrap_or_default();
        // A record's `packed` leaves alone its bases, and members that are no PODs and are not packed themselves.
        let inherits_packing = field.role != FieldRole::Base && (!class.lends_padding || class.is_packed);
        let is_packed = field.packed || (self.is_packed && inherits_packing);
        let natural = if is_packed { 1 } else { field.layout.alignment };
        let alignment = self.capped(natural.max(field.alignment.unwrap_or(1)));

        let is_empty = field.takes_no_room(self.records);
        let offset = self.offset_for(field.ty, is_empty, alignment);
        self.empties.add(field.ty, offset, is_empty);

        let (start, size) = (bits(offset), bits(field.layout.size));
        self.data_end = align(self.data_end, 1);
        if is_empty {
            self.end = self.end.max(start + size);
        } else {
            let extent = if field.role == FieldRole::Member { size } else { bits(class.base_size) };
            self.data_end = self.data_end.max(start + extent);
        }
        match field.role {
            // `#pragma pack` does not reach an empty base at the start.
            FieldRole::Base if is_empty && offset == 0 => return (start, natural),
            FieldRole::Base => {}
            _ => self.padded_end = self.padded_end.max(start + size),
        }
        (start, alignment)
    }

    /// What is empty tries the start first. The rest follows the data, as far on as it has to.
    fn offset_for(&self, ty: Type, is_empty: bool, alignment: u64) -> u64 {
        if self.is_union || (is_empty && !self.empties.clash(ty, 0)) {
            return 0;
        }
        let mut offset = bytes(align(self.data_end, alignment));
        while self.empties.clash(ty, offset) {
            offset += alignment;
        }
        offset
    }
}

/// Two objects of one class cannot have the same address. Only empty ones could come to.
struct EmptySubobjects<'a> {
    records: &'a dyn Records,
    taken: FxHashSet<(RecordId, u64)>,
    /// None of them begins here or later.
    end: u64,
    /// The size of the largest empty class within the record.
    largest: u64,
}

impl EmptySubobjects<'_> {
    fn clash(&self, ty: Type, offset: u64) -> bool {
        let mut found = false;
        for_each_empty(ty, offset, self.end, self.records, &mut |empty| found |= self.taken.contains(&empty));
        found
    }

    fn add(&mut self, ty: Type, offset: u64, is_empty: bool) {
        // Later fields overlap one with data only if they are empty and lie at the start.
        let limit = if is_empty { u64::MAX } else { self.largest };
        for_each_empty(ty, offset, limit, self.records, &mut |(id, offset)| {
            self.taken.insert((id, offset));
            self.end = self.end.max(offset.saturating_add(1));
        });
    }
}

/// Visits the empty classes within an object at `offset`, itself too, that begin before `limit`.
fn for_each_empty(
    ty: Type,
    offset: u64,
    limit: u64,
    records: &dyn Records,
    visit: &mut dyn FnMut((RecordId, u64)),
) {
    let Some(record) = class_of(ty.innermost(), records).filter(|record| record.class.largest_empty > 0)
    else {
        return;
    };
    let lengths = ty.derivations().map_while(Type::as_array).map(|(_, length)| length.unwrap_or(0));
    let elements = 0..lengths.fold(1, u64::saturating_mul);
    let starts = elements.map(|index| offset.saturating_add(index.saturating_mul(record.layout.size)));
    // An object of no size has nothing in it, however many there are.
    for start in starts.take_while(|&start| start < limit && record.layout.size > 0) {
        if record.class.is_empty {
            visit((record.id, start));
        }
        for field in &record.fields {
            for_each_empty(field.ty, start.saturating_add(field.offset), limit, records, visit);
        }
    }
}

fn class_of(ty: Type, records: &dyn Records) -> Option<&Record> {
    records.record(ty.as_record()?)
}

impl PendingField {
    /// A member with no name and no attributes.
    pub fn plain(ty: Type, layout: Layout, at: TokenIndex) -> Self {
        Self {
            name: None,
            ty,
            at,
            layout,
            alignment: None,
            packed: false,
            is_mutable: false,
            role: FieldRole::Member,
        }
    }

    /// A bit-field with no name, which takes room but is no member.
    pub fn is_padding(&self) -> bool {
        self.name.is_none() && matches!(self.role, FieldRole::BitField { .. })
    }

    /// Whether a class is still empty with it.
    fn takes_no_room(&self, records: &dyn Records) -> bool {
        match self.role {
            FieldRole::Member => false,
            FieldRole::BitField { width } => width == 0,
            FieldRole::Base | FieldRole::Overlapping => {
                class_of(self.ty, records).is_some_and(|record| record.class.is_empty)
            }
        }
    }

    fn placed(&self, start: u128, alignment: u64) -> Field {
        let is_overlapping = self.role == FieldRole::Overlapping;
        let field = Field {
            name: self.name,
            ty: self.ty,
            offset: bytes(start),
            alignment,
            is_overlapping,
            is_mutable: self.is_mutable,
            bits: None,
        };
        let FieldRole::BitField { width } = self.role else { return field };
        let Some(declared) = self.ty.underlying().as_scalar() else { return field };
        let is_signed = declared.is_signed_integer();
        let promoted = match u32::from(width) {
            _ if declared <= Scalar::Int => declared,
            ..32 => Scalar::Int,
            32 if is_signed => Scalar::Int,
            32 => Scalar::UInt,
            _ => declared,
        };
        let bits = Some(BitRange { start: (start % 8) as u8, width, is_signed, declared: self.ty.bare() });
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
