//! How a region is cut into elements, its *cells*. C may read any object as any type, and a shader may not. So the cells
//! are the widest that all accesses to the region respect, and an access of another size takes several or a part of one.

/// What the code does with the pointers of one class. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Uses {
    /// The greatest power of two that divides every step of a pointer and the size of every access.
    pub grain: u8,
    /// Of the pointers that may have less than their types promise, as `(int *)(bytes + i)` may.
    pub least_alignment: u8,
    pub widest_scalar: u8,
    pub widest_atomic: u8,
    /// A pointer may hold any 64 bits, and so a generic one may lead to global memory.
    pub is_global: bool,
    /// For a sampler, that it meets an image which Vulkan samples only with normalized coordinates.
    pub must_normalize: bool,
    /// For an image, that its channels' order or type is asked for.
    pub is_described: bool,
    /// For an image, one of the kinds that it is read or written as.
    pub texel: Option<Texel>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Texel {
    #[default]
    Float,
    Signed,
    Unsigned,
}

pub(crate) const WIDEST_CELL: u64 = 16;

/// The greatest power of two that divides a number, up to the widest cell.
pub(crate) fn grain_of(bytes: u64) -> u64 {
    1 << (bytes | WIDEST_CELL).trailing_zeros()
}

impl Uses {
    pub const NONE: Self = Self {
        grain: WIDEST_CELL as u8,
        least_alignment: WIDEST_CELL as u8,
        widest_scalar: 0,
        widest_atomic: 0,
        is_global: false,
        must_normalize: false,
        is_described: false,
        texel: None,
    };

    /// Nothing is known of a pointer that has been in memory, or an integer.
    pub const ESCAPED: Self = Self { grain: 1, widest_scalar: 4, is_global: true, ..Self::NONE };

    pub fn step(&mut self, bytes: u64) {
        self.grain = self.grain.min(grain_of(bytes) as u8);
    }

    pub fn access(&mut self, scalar_bytes: u64, lanes: u32) {
        self.step(scalar_bytes * u64::from(lanes));
        self.widest_scalar = self.widest_scalar.max(scalar_bytes as u8);
    }

    pub fn join(&mut self, other: Self) {
        self.grain = self.grain.min(other.grain);
        self.least_alignment = self.least_alignment.min(other.least_alignment);
        self.widest_scalar = self.widest_scalar.max(other.widest_scalar);
        self.widest_atomic = self.widest_atomic.max(other.widest_atomic);
        self.is_global |= other.is_global;
        self.must_normalize |= other.must_normalize;
        self.is_described |= other.is_described;
        self.texel = self.texel.max(other.texel);
    }
}

/// An unsigned integer, or a vector of words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Cell {
    pub bits: u8,
    pub lanes: u8,
}

impl Cell {
    pub const WORD: Self = Self::integer(4);

    const fn integer(bytes: u8) -> Self {
        Self { bits: 8 * bytes, lanes: 1 }
    }

    pub fn bytes(self) -> u64 {
        u64::from(self.bits / 8 * self.lanes)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Cells {
    pub cell: Cell,
    /// The bytes that a pointer counts in: a cell's, unless some pointer leads into the middle of one.
    pub unit: u8,
    /// An access of more bytes than this may begin in one cell and end in the next.
    pub alignment: u8,
}

impl Cells {
    /// For pointers that lead to no object.
    pub const NONE: Self = Self { cell: Cell::WORD, unit: 1, alignment: 4 };

    pub fn choose(uses: Uses) -> Self {
        let cell = match (uses.grain, uses.widest_scalar) {
            _ if uses.widest_atomic > 0 => Cell::integer(uses.widest_atomic.max(4)),
            (8, 8) | (1 | 2, 1 | 2) => Cell::integer(uses.grain),
            (8 | 16, _) => Cell { bits: 32, lanes: uses.grain / 4 },
            _ => Cell::WORD,
        };
        let unit = uses.grain.min(cell.bytes() as u8);
        Self { cell, unit, alignment: uses.least_alignment.clamp(unit, cell.bytes() as u8) }
    }
}
