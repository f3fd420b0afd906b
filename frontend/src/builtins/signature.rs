//! Signatures over a generic type `T`, and the vocabulary in which the table writes them.

mod generic;

pub use generic::Prototype;

use super::Argument;
use super::gate::Gate;
use crate::dialect::Dialect;
use crate::types::{Access, AddressSpace, ImageShape, Opaque, Qualifiers, Scalar, Type, TypeKind};

/// One overload for each type of the domain.
pub(super) struct Signature {
    pub parameters: &'static [Pattern],
    pub result: Pattern,
    pub domain: Domain,
    pub gate: Gate,
}

/// A type in terms of `T`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pattern {
    base: Base,
    /// Makes it a pointer to the base, into whichever of these spaces suits the argument.
    pointer: Option<(Qualifiers, Spaces)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Base {
    T,
    /// The type in the function's name.
    Named,
    Exactly(Type),
    Arithmetic(Element, Lanes),
    Size,
    /// The atomic type that holds a `T`.
    Atomic,
    Opaque(Opaque),
    /// The coordinates of a texel in the image `T`.
    Coordinates(Scalar),
    /// A derivative of the coordinates, without the array index.
    Gradient,
    Texel(Scalar),
    /// An integer of the argument's own type, promoted.
    AnyInteger,
    /// Any number of further arguments, with the default promotions.
    Rest,
    /// Any number of further `uint`s.
    Sizes,
    /// What the pipe `T` carries.
    Packet,
    /// A block of any type. The checker sees to it that it can run as a kernel.
    Block,
}

#[derive(Clone, Copy, PartialEq)]
enum Element {
    Same,
    Signed,
    Unsigned,
    Wider,
    /// `int` for scalars, and a signed integer of the lanes' size for vectors.
    Truth,
    Exactly(Scalar),
}

#[derive(Clone, Copy, PartialEq)]
enum Lanes {
    Same,
    Named,
    Exactly(u8),
}

const fn value(base: Base) -> Pattern {
    Pattern { base, pointer: None }
}

const fn arithmetic(element: Element, lanes: Lanes) -> Pattern {
    value(Base::Arithmetic(element, lanes))
}

/// What the table imports.
pub(super) mod vocabulary {
    use Scalar::*;

    use super::*;

    pub const T: Pattern = value(Base::T);
    pub const NAMED: Pattern = value(Base::Named);
    pub const ANY_INTEGER: Pattern = value(Base::AnyInteger);
    pub const REST: Pattern = value(Base::Rest);
    pub const SIZE: Pattern = value(Base::Size);
    pub const ATOMIC: Pattern = value(Base::Atomic);
    pub const GRADIENT: Pattern = value(Base::Gradient);
    pub const SAMPLER: Pattern = value(Base::Opaque(Opaque::Sampler));
    pub const EVENT: Pattern = value(Base::Opaque(Opaque::Event));
    pub const RESERVATION: Pattern = value(Base::Opaque(Opaque::Reservation));
    pub const QUEUE: Pattern = value(Base::Opaque(Opaque::Queue));
    pub const DEVICE_EVENT: Pattern = value(Base::Opaque(Opaque::DeviceEvent));
    pub const NDRANGE: Pattern = value(Base::Opaque(Opaque::NdRange));
    pub const PACKET: Pattern = value(Base::Packet);
    pub const BLOCK: Pattern = value(Base::Block);
    pub const SIZES: Pattern = value(Base::Sizes);
    pub const VOID: Pattern = value(Base::Exactly(Type::VOID));
    pub const BOOL: Pattern = scalar(Bool);
    pub const UCHAR: Pattern = scalar(UChar);
    pub const USHORT: Pattern = scalar(UShort);
    pub const INT: Pattern = scalar(Int);
    pub const UINT: Pattern = scalar(UInt);
    pub const LONG: Pattern = scalar(Long);
    pub const ULONG: Pattern = scalar(ULong);
    pub const FLOAT: Pattern = scalar(Float);
    pub const DOUBLE: Pattern = scalar(Double);
    pub const HALF: Pattern = scalar(Half);
    pub const FENCE_FLAGS: Pattern = UINT;
    pub const ORDER: Pattern = UINT;
    pub const SCOPE: Pattern = UINT;

    /// `T`, where another argument says what that is.
    pub const LIKE_T: Pattern = arithmetic(Element::Same, Lanes::Same);
    /// The element type of `T`.
    pub const ELEMENT: Pattern = arithmetic(Element::Same, Lanes::Exactly(1));
    // `T` with another element type.
    pub const SIGNED: Pattern = arithmetic(Element::Signed, Lanes::Same);
    pub const UNSIGNED: Pattern = arithmetic(Element::Unsigned, Lanes::Same);
    pub const WIDER: Pattern = arithmetic(Element::Wider, Lanes::Same);
    pub const TRUTH: Pattern = arithmetic(Element::Truth, Lanes::Same);
    pub const INT_LANES: Pattern = arithmetic(Element::Exactly(Int), Lanes::Same);
    /// `T` with the length in the function's name.
    pub const T_N: Pattern = arithmetic(Element::Same, Lanes::Named);

    pub const fn scalar(scalar: Scalar) -> Pattern {
        value(Base::Exactly(Type::scalar(scalar)))
    }

    pub const fn vector(element: Scalar, lanes: u8) -> Pattern {
        arithmetic(Element::Exactly(element), Lanes::Exactly(lanes))
    }

    pub const fn coordinates(element: Scalar) -> Pattern {
        value(Base::Coordinates(element))
    }

    pub const fn texel(element: Scalar) -> Pattern {
        value(Base::Texel(element))
    }

    /// The same elements in a vector of another length.
    pub const fn resized(pattern: Pattern, lanes: u8) -> Pattern {
        let element = if let Base::Arithmetic(element, _) = pattern.base { element } else { Element::Same };
        arithmetic(element, Lanes::Exactly(lanes))
    }

    pub const fn pointer(spaces: Spaces, pointee: Pattern) -> Pattern {
        Pattern { pointer: Some((Qualifiers::empty(), spaces)), ..pointee }
    }

    pub const fn const_pointer(spaces: Spaces, pointee: Pattern) -> Pattern {
        Pattern { pointer: Some((Qualifiers::CONST, spaces)), ..pointee }
    }

    pub const fn volatile_pointer(spaces: Spaces, pointee: Pattern) -> Pattern {
        Pattern { pointer: Some((Qualifiers::VOLATILE, spaces)), ..pointee }
    }

    pub const fn const_volatile_pointer(spaces: Spaces, pointee: Pattern) -> Pattern {
        Pattern { pointer: Some((Qualifiers::CONST.union(Qualifiers::VOLATILE), spaces)), ..pointee }
    }

    pub const PRIVATE: Spaces = Spaces::of(AddressSpace::Private);
    pub const GLOBAL: Spaces = Spaces::of(AddressSpace::Global);
    pub const CONSTANT: Spaces = Spaces::of(AddressSpace::Constant);
    pub const LOCAL: Spaces = Spaces::of(AddressSpace::Local);
    /// A program without the generic address space has no argument that would select it.
    pub const GENERIC: Spaces = Spaces::of(AddressSpace::Generic);
    pub const SHARED: Spaces = GLOBAL.or(LOCAL);
    pub const WRITABLE: Spaces = SHARED.or(PRIVATE).or(GENERIC);
    pub const READABLE: Spaces = WRITABLE.or(CONSTANT);

    pub const FLOATS: Numbers = Numbers::of(&[Half, Float, Double]);
    pub const SIGNED_INTEGERS: Numbers = Numbers::of(&[Char, Short, Int, Long]);
    pub const INTEGERS: Numbers = SIGNED_INTEGERS.or(Numbers::of(&[UChar, UShort, UInt, ULong]));
    pub const NUMBERS: Numbers = INTEGERS.or(FLOATS);
    pub const SINGLES: Numbers = Numbers::of(&[Float]);
    pub const INTEGERS_32: Numbers = Numbers::of(&[Int, UInt]);
    pub const INTEGERS_32_64: Numbers = Numbers::of(&[Int, UInt, Long, ULong]);
}

/// A set of address spaces.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Spaces(u8);

impl Spaces {
    const fn of(space: AddressSpace) -> Spaces {
        Spaces(1 << space as u8)
    }

    pub const fn or(self, other: Spaces) -> Spaces {
        Spaces(self.0 | other.0)
    }

    /// The argument's own space where there is an overload for it, so that nothing is cast to generic in vain.
    fn choose(self, argument: Option<AddressSpace>) -> AddressSpace {
        use AddressSpace::*;
        let enclosing = argument.filter(|&space| Generic.encloses(space)).map(|_| Generic);
        (argument.into_iter().chain(enclosing).chain([Global, Local, Private, Constant, Generic]))
            .find(|&space| self.0 & Spaces::of(space).0 != 0)
            .expect("a pointer pattern names a space")
    }
}

/// A set of scalars and vectors: a bit for each element type, and a bit for each length.
#[derive(Clone, Copy)]
pub(super) struct Numbers {
    elements: u16,
    lengths: u32,
}

const LENGTHS: [u8; 6] = [1, 2, 3, 4, 8, 16];

impl Numbers {
    /// The scalars, and their vectors of every length.
    pub const fn of(elements: &[Scalar]) -> Numbers {
        match elements {
            [] => Numbers { elements: 0, lengths: 0 }.with_lengths(&LENGTHS),
            [first, rest @ ..] => Numbers::of(rest).or(Numbers { elements: 1 << *first as u16, lengths: 0 }),
        }
    }

    pub const fn or(self, other: Numbers) -> Numbers {
        Numbers { elements: self.elements | other.elements, lengths: self.lengths | other.lengths }
    }

    pub const fn with_lengths(self, lengths: &[u8]) -> Numbers {
        match lengths {
            [] => Numbers { lengths: 0, ..self },
            [first, rest @ ..] => Numbers { lengths: self.with_lengths(rest).lengths | 1 << *first, ..self },
        }
    }

    pub const fn scalars(self) -> Numbers {
        self.with_lengths(&[1])
    }

    pub const fn vectors(self) -> Numbers {
        self.with_lengths(&[2, 3, 4, 8, 16])
    }

    pub const fn domain(self) -> Domain {
        Domain::Numbers(self)
    }

    fn contains(self, (element, lanes): (Scalar, u8)) -> bool {
        self.elements >> element as u16 & 1 != 0 && self.lengths >> lanes & 1 != 0
    }
}

/// The types that `T` ranges over.
#[derive(Clone, Copy)]
pub(super) enum Domain {
    /// The signature does not mention `T`.
    Single,
    Numbers(Numbers),
    Images(&'static [ImageShape], &'static [Access]),
    /// Any number or pointer with the size of the type in the function's name.
    SameSize,
    /// Whatever an argument points to, with its qualifiers.
    Pointees,
    /// Pipes of any packets.
    Pipes(&'static [Access]),
}

impl Domain {
    /// Lets the table write a [`Numbers`] or a [`Domain`] alike.
    pub const fn domain(self) -> Domain {
        self
    }

    /// Visits each type, unless they cannot be listed.
    pub fn for_each(self, mut visit: impl FnMut(Type)) {
        match self {
            Domain::Single => visit(Type::VOID),
            Domain::Numbers(numbers) => {
                let shapes =
                    LENGTHS.into_iter().flat_map(|lanes| Scalar::ALL.map(|element| (element, lanes)));
                (shapes.filter(|&shape| numbers.contains(shape)))
                    .for_each(|(element, lanes)| visit(Type::vector(element, lanes)));
            }
            Domain::Images(shapes, accesses) => {
                for &shape in shapes {
                    accesses.iter().for_each(|&access| visit(Type::opaque(Opaque::Image(shape, access))));
                }
            }
            Domain::SameSize | Domain::Pointees | Domain::Pipes(_) => {}
        }
    }
}

/// What a pattern needs in order to become a type.
#[derive(Clone, Copy)]
pub(super) struct Binding<'a> {
    pub t: Type,
    pub named: Option<Type>,
    pub dialect: &'a Dialect,
}

impl Signature {
    pub fn takes(&self, count: usize) -> bool {
        match self.parameters {
            [required @ .., Pattern { base: Base::Rest | Base::Sizes, .. }] => count >= required.len(),
            parameters => count == parameters.len(),
        }
    }

    /// The `T` that the first argument to mention it suggests, if that is in the domain. A twin stays one.
    pub fn deduce(&self, arguments: &[Argument], named: Option<Type>, dialect: &Dialect) -> Option<Type> {
        let suggested = self.parameters.iter().zip(arguments).find_map(|(pattern, argument)| {
            let ty = if pattern.pointer.is_some() { argument.ty.pointee()? } else { argument.ty };
            match (pattern.base, ty.kind()) {
                (Base::T, _) => Some(ty.without_space()),
                (Base::Atomic, TypeKind::Atomic(value)) => Some(Type::scalar(value)),
                (Base::Arithmetic(Element::Same, Lanes::Named), _) => Some(Type::scalar(ty.shape()?.0)),
                _ => None,
            }
        })?;
        let size = |ty: Type| match ty.shape() {
            Some((Scalar::Bool, _)) => None,
            Some((element, lanes)) => Some(element.bytes() * u64::from(lanes.next_power_of_two())),
            None => ty.is_pointer().then(|| dialect.target.pointer_bytes()),
        };
        let is_in_domain = match self.domain {
            Domain::Single => false,
            Domain::Numbers(numbers) => numbers.contains(suggested.shape()?),
            Domain::Images(shapes, accesses) => matches!(suggested.as_opaque()?,
                Opaque::Image(shape, access) if shapes.contains(&shape) && accesses.contains(&access)),
            Domain::Pipes(accesses) => {
                matches!(suggested.as_opaque()?, Opaque::Pipe(_, access) if accesses.contains(&access))
            }
            Domain::SameSize => size(suggested) == size(named?),
            Domain::Pointees => return Some(suggested),
        };
        is_in_domain.then(|| suggested.bare())
    }

    /// The types of the parameters in a call with these arguments, which may be too few or too many.
    pub fn parameter_types(&self, binding: Binding, arguments: &[Argument]) -> impl Iterator<Item = Type> {
        let last = self.parameters.len().saturating_sub(1);
        let count = if self.takes(arguments.len()) { arguments.len() } else { self.parameters.len() };
        (0..count).map(move |index| {
            self.parameters[index.min(last)]
                .instantiate(binding, arguments.get(index).map(|argument| argument.ty))
        })
    }
}

impl Pattern {
    pub fn instantiate(self, binding: Binding, argument: Option<Type>) -> Type {
        let named = || binding.named.expect("the name has a type");
        let shape = |ty: Type| ty.shape().expect("the pattern is for numbers");
        let image = || match binding.t.as_opaque() {
            Some(Opaque::Image(shape, _)) => shape,
            _ => unreachable!("the pattern is for images"),
        };
        let base = match self.base {
            Base::T => binding.t,
            Base::Named => named(),
            Base::Exactly(ty) => ty,
            Base::Arithmetic(element, lanes) => {
                let lanes = match lanes {
                    Lanes::Same => shape(binding.t).1,
                    Lanes::Named => shape(named()).1,
                    Lanes::Exactly(lanes) => lanes,
                };
                let own = || shape(binding.t).0;
                let element = match element {
                    Element::Same => own(),
                    Element::Truth if lanes == 1 => Scalar::Int,
                    Element::Signed | Element::Truth => own().to_signed(),
                    Element::Unsigned => own().to_unsigned(),
                    // Integers come in pairs of one size.
                    Element::Wider => Scalar::ALL[own() as usize + 2],
                    Element::Exactly(scalar) => scalar,
                };
                Type::vector(element, lanes)
            }
            Base::Size => binding.dialect.size_type(),
            Base::Atomic => Type::atomic(shape(binding.t).0),
            Base::Opaque(opaque) => Type::opaque(opaque),
            Base::Coordinates(element) => {
                Type::vector(element, image().coordinate_count().next_power_of_two())
            }
            Base::Gradient => Type::vector(Scalar::Float, image().dimension_count().next_power_of_two()),
            Base::Texel(element) => Type::vector(element, if image().has_depth() { 1 } else { 4 }),
            // Any other argument is asked to be `void`, which it fails.
            Base::AnyInteger => match argument.unwrap_or(Type::INT) {
                ty if ty.is_integer() => default_promotion(ty, binding.dialect),
                _ => Type::VOID,
            },
            Base::Sizes => Type::UINT,
            Base::Packet => match binding.t.as_opaque() {
                Some(Opaque::Pipe(packet, _)) => packet,
                _ => unreachable!("the pattern is for pipes"),
            },
            Base::Block => {
                argument.filter(|ty| ty.as_block().is_some()).unwrap_or_else(|| Type::block(Type::VOID, []))
            }
            Base::Rest => argument.map_or(Type::INT, |ty| default_promotion(ty, binding.dialect)),
        };
        let Some((qualifiers, spaces)) = self.pointer else { return base };
        let space = spaces.choose(argument.and_then(Type::pointee).and_then(Type::space));
        Type::pointer(base.qualified(qualifiers).in_space(space))
    }
}

/// C99 6.5.2.2. What `printf` has no format for is asked to be an `int`, which it fails.
fn default_promotion(ty: Type, dialect: &Dialect) -> Type {
    match ty.kind() {
        TypeKind::Scalar(scalar) if scalar.is_float() => {
            if dialect.computes_with(Scalar::Double) {
                Type::DOUBLE
            } else {
                Type::FLOAT
            }
        }
        TypeKind::Scalar(scalar) => Type::scalar(scalar.promoted()),
        TypeKind::Vector(..) | TypeKind::Pointer(_) => ty,
        _ => Type::INT,
    }
}
