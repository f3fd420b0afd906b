//! OpenCL C's scalars and vectors, and conversions between them. `None` stands for a result that the language
//! leaves undefined or to the implementation.

use std::fmt;

use rustc_apfloat::ieee::{Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

/// In order of rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Element {
    Char,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    Half,
    Float,
    Double,
}

impl Element {
    #[rustfmt::skip]
    pub const ALL: [Self; 11] = [
        Self::Char, Self::UChar, Self::Short, Self::UShort, Self::Int, Self::UInt, Self::Long, Self::ULong,
        Self::Half, Self::Float, Self::Double,
    ];

    pub fn bits(self) -> u32 {
        [8, 8, 16, 16, 32, 32, 64, 64, 16, 32, 64][self as usize]
    }

    pub fn is_integer(self) -> bool {
        self < Self::Half
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::Char | Self::Short | Self::Int | Self::Long)
    }

    pub fn is_unsigned(self) -> bool {
        self.is_integer() && !self.is_signed()
    }

    pub fn promoted(self) -> Self {
        self.max(Self::Int)
    }

    pub fn least(self) -> i128 {
        if self.is_signed() { -1 << (self.bits() - 1) } else { 0 }
    }

    pub fn greatest(self) -> i128 {
        self.least() + (1 << self.bits()) - 1
    }

    pub fn wrap(self, number: i128) -> Lane {
        (number.wrapping_sub(self.least()) & ((1 << self.bits()) - 1)) + self.least()
    }

    pub fn saturate(self, number: i128) -> Lane {
        number.clamp(self.least(), self.greatest())
    }

    /// Only unsigned numbers are sure to wrap.
    pub fn fit(self, number: i128) -> Option<Lane> {
        Some(self.wrap(number)).filter(|&wrapped| wrapped == number || !self.is_signed())
    }

    pub fn top_bit(self, lane: Lane) -> bool {
        lane >> (self.bits() - 1) & 1 == 1
    }

    /// The exact value of a lane of any type.
    pub fn real(self, lane: Lane) -> Quad {
        fn widen<F: FloatConvert<Quad>>(lane: Lane) -> Quad {
            F::from_bits(lane as u128).convert(&mut false).value
        }
        match self {
            Self::Half => widen::<Half>(lane),
            Self::Float => widen::<Single>(lane),
            Self::Double => widen::<Double>(lane),
            _ => Quad::from_i128(lane).value,
        }
    }

    /// A device may flush subnormal numbers to zero.
    pub fn round(self, real: Quad, rounding: Round) -> Option<Lane> {
        fn narrow<F: Float>(real: Quad, rounding: Round) -> Option<Lane>
        where
            Quad: FloatConvert<F>,
        {
            let narrow = real.convert_r(rounding, &mut false);
            let is_tiny = narrow.value.is_denormal() || narrow.status.contains(Status::UNDERFLOW);
            (!is_tiny).then(|| narrow.value.to_bits() as Lane)
        }
        match self {
            Self::Half => narrow::<Half>(real, rounding),
            Self::Float => narrow::<Single>(real, rounding),
            _ => narrow::<Double>(real, rounding),
        }
    }

    fn convert(self, lane: Lane, to: Self, Modes { saturated, rounding }: Modes) -> Option<Lane> {
        if !to.is_integer() {
            return to.round(self.real(lane), rounding.unwrap_or(Round::NearestTiesToEven));
        }
        if self.is_integer() {
            return if saturated { Some(to.saturate(lane)) } else { to.fit(lane) };
        }
        // A NaN gives 0, and a number out of range the nearest `i128`.
        let whole = self.real(lane).to_i128_r(128, rounding.unwrap_or(Round::TowardZero), &mut false);
        let is_in_range =
            !whole.status.contains(Status::INVALID_OP) && to.saturate(whole.value) == whole.value;
        (saturated || is_in_range).then(|| to.saturate(whole.value))
    }

    fn literal(self, lane: Lane) -> String {
        if self.is_integer() {
            return match i64::try_from(lane) {
                Ok(i64::MIN) => "LONG_MIN".into(),
                Ok(_) => lane.to_string(),
                Err(_) => format!("{lane}UL"),
            };
        }
        let double: Double = self.real(lane).convert(&mut false).value;
        format!("{:?}", f64::from_bits(double.to_bits() as u64))
            .replace("inf", "INFINITY")
            .replace("NaN", "NAN")
    }
}

/// An integer's value, or a float's bits.
pub type Lane = i128;

/// The suffixes of `convert_`.
#[derive(Clone, Copy, Default)]
pub struct Modes {
    pub saturated: bool,
    pub rounding: Option<Round>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Type {
    pub element: Element,
    /// 1 for a scalar.
    pub width: usize,
}

impl Type {
    pub const WIDTHS: [usize; 6] = [1, 2, 3, 4, 8, 16];

    pub fn scalar(element: Element) -> Self {
        Self { element, width: 1 }
    }

    pub fn is_scalar(self) -> bool {
        self.width == 1
    }

    pub fn of(self, element: Element) -> Self {
        Self { element, ..self }
    }

    pub fn by(self, width: usize) -> Self {
        Self { width, ..self }
    }

    pub fn promoted(self) -> Self {
        if self.is_scalar() { self.of(self.element.promoted()) } else { self }
    }

    /// The usual arithmetic conversions. A scalar must not outrank a vector.
    pub fn common(self, other: Self) -> Self {
        Self { element: self.element.max(other.element), width: self.width.max(other.width) }.promoted()
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let width = if self.is_scalar() { String::new() } else { self.width.to_string() };
        write!(f, "{}{width}", format!("{:?}", self.element).to_lowercase())
    }
}

/// Room in a buffer for a value of any type.
pub type Slot = [u8; 128];

#[derive(Clone)]
pub struct Value {
    pub ty: Type,
    pub lanes: Vec<Lane>,
}

impl Value {
    pub fn from_fn(ty: Type, lane: impl FnMut(usize) -> Option<Lane>) -> Option<Self> {
        Some(Self { ty, lanes: (0..ty.width).map(lane).collect::<Option<_>>()? })
    }

    /// The result of a test: 1 in a scalar, and -1 in a vector.
    pub fn truth(ty: Type, holds: impl Fn(usize) -> bool) -> Self {
        let yes = if ty.is_scalar() { 1 } else { -1 };
        Self { ty, lanes: (0..ty.width).map(|index| if holds(index) { yes } else { 0 }).collect() }
    }

    /// A scalar is in every lane.
    pub fn lane(&self, index: usize) -> Lane {
        self.lanes[index % self.lanes.len()]
    }

    pub fn real(&self, index: usize) -> Quad {
        self.ty.element.real(self.lane(index))
    }

    /// The bits of a NaN are not specified.
    pub fn has_known_bits(&self) -> bool {
        (0..self.ty.width).all(|index| !self.real(index).is_nan())
    }

    pub fn convert(&self, to: Type, modes: Modes) -> Option<Self> {
        Self::from_fn(to, |index| self.ty.element.convert(self.lane(index), to.element, modes))
    }

    pub fn cast(&self, to: Type) -> Option<Self> {
        self.convert(to, Modes::default())
    }

    pub fn store(&self) -> Slot {
        let (mut slot, size) = ([0; _], self.ty.element.bits() as usize / 8);
        for (bytes, lane) in slot.chunks_mut(size).zip(&self.lanes) {
            bytes.copy_from_slice(&lane.to_le_bytes()[..size]);
        }
        slot
    }

    pub fn load(ty: Type, slot: &Slot) -> Self {
        let number = |bytes: &[u8]| bytes.iter().rfold(0, |number, &byte| number << 8 | i128::from(byte));
        let lanes = slot.chunks(ty.element.bits() as usize / 8).map(|bytes| ty.element.wrap(number(bytes)));
        Self { ty, lanes: lanes.take(ty.width).collect() }
    }
}

/// The lanes as literals, in parentheses. Values are the same if this is, and so are all NaNs.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let lanes: Vec<_> = self.lanes.iter().map(|&lane| self.ty.element.literal(lane)).collect();
        write!(f, "({})", lanes.join(", "))
    }
}
