//! Signatures as an editor shows them: in terms of `T`, with a sentence on what that stands for.

use super::{Base, Binding, Domain, Element, LENGTHS, Lanes, Numbers, Pattern, Signature, Spaces};
use crate::builtins::BuiltinFunction;
use crate::dialect::Dialect;
use crate::types::{AddressSpace, Qualifiers, Scalar, Type};

/// One signature of a builtin function.
pub struct Prototype {
    pub result: String,
    pub parameters: Vec<String>,
    /// What `T` stands for, if the signature has it.
    pub domain: Option<String>,
}

impl BuiltinFunction {
    /// Those that the dialect has.
    pub fn prototypes(self, dialect: &Dialect) -> Vec<Prototype> {
        let (entry, suffix) = self.entry(dialect);
        let signatures = entry.signatures.iter().filter(|signature| signature.gate.admits(dialect));
        signatures.map(|signature| signature.prototype(suffix.named, suffix.fixed, dialect)).collect()
    }
}

impl Signature {
    fn prototype(&self, named: Option<Type>, fixed: Option<Type>, dialect: &Dialect) -> Prototype {
        let mut bindings = Vec::new();
        self.domain.for_each(|t| bindings.push(Binding { t, named, dialect }));
        if bindings.iter().any(|binding| Some(binding.t) == fixed) {
            bindings.retain(|binding| Some(binding.t) == fixed);
        }
        let spell = |pattern: &Pattern| pattern.spell(&bindings, named, dialect);
        Prototype {
            result: spell(&self.result),
            parameters: self.parameters.iter().map(spell).collect(),
            domain: (bindings.len() != 1).then(|| format!("T is {}.", self.domain.describe())),
        }
    }
}

impl Pattern {
    fn spell(self, bindings: &[Binding], named: Option<Type>, dialect: &Dialect) -> String {
        let pointee = Pattern { pointer: None, ..self };
        let mut types = bindings.iter().map(|&binding| pointee.instantiate(binding, None));
        let only_type = types.next().filter(|&first| types.all(|ty| ty == first));
        let base = match (self.base, only_type) {
            (Base::Rest | Base::Sizes, _) => "...".into(),
            (Base::AnyInteger, _) => "integer".into(),
            (Base::Block, _) => "block".into(),
            (Base::Packet, _) => "packet<T>".into(),
            (Base::Size, _) => "size_t".into(),
            (_, Some(ty)) => ty.to_string(),
            (Base::T, _) => "T".into(),
            (Base::Atomic, _) => "atomic<T>".into(),
            (Base::Coordinates(element), _) => format!("coordinates<{}, T>", element.name()),
            (Base::Texel(element), _) => format!("texel<{}, T>", element.name()),
            (Base::Gradient, _) => "gradient<T>".into(),
            (Base::Arithmetic(element, lanes), _) => arithmetic(element, lanes, named),
            _ => pointee.instantiate(Binding { t: Type::VOID, named, dialect }, None).to_string(),
        };
        let Some((qualifiers, spaces)) = self.pointer else { return base };
        let words = [(Qualifiers::CONST, "const "), (Qualifiers::VOLATILE, "volatile ")];
        let words: String =
            words.iter().filter(|(flag, _)| qualifiers.contains(*flag)).map(|row| row.1).collect();
        format!("{words}{} {base} *", spaces.spell(dialect))
    }
}

fn arithmetic(element: Element, lanes: Lanes, named: Option<Type>) -> String {
    let like_t = match element {
        Element::Same => "T".into(),
        Element::Signed => "signed<T>".into(),
        Element::Unsigned => "unsigned<T>".into(),
        Element::Wider => "wider<T>".into(),
        Element::Truth => "truth<T>".into(),
        Element::Exactly(scalar) => format!("lanes<{}, T>", scalar.name()),
    };
    let length = match lanes {
        Lanes::Same => None,
        Lanes::Named => named.and_then(Type::shape).map(|(_, length)| length),
        Lanes::Exactly(length) => Some(length),
    };
    match length {
        None => like_t,
        Some(1) => format!("element<{like_t}>"),
        Some(length) => format!("vector<{like_t}, {length}>"),
    }
}

impl Spaces {
    fn spell(self, dialect: &Dialect) -> String {
        use AddressSpace::*;
        let exists = |&space: &AddressSpace| space != Generic || dialect.default_pointee_space() == Generic;
        let spaces = [Global, Local, Constant, Private, Generic].into_iter().filter(exists);
        let members = spaces.filter(|&space| self.0 & Spaces::of(space).0 != 0);
        members.map(AddressSpace::name).collect::<Vec<_>>().join("|")
    }
}

impl Domain {
    fn describe(self) -> String {
        match self {
            Domain::Numbers(numbers) => numbers.describe(),
            Domain::Images(shapes, accesses) => {
                let accesses = one_of(accesses.iter().map(|access| access.name()));
                format!("a {accesses} {}", one_of(shapes.iter().map(|shape| shape.name())))
            }
            Domain::Pipes(accesses) => {
                format!("a {} pipe", one_of(accesses.iter().map(|access| access.name())))
            }
            Domain::SameSize => "any number, vector or pointer of the result's size".into(),
            Domain::Single | Domain::Pointees => "any type".into(),
        }
    }
}

impl Numbers {
    fn describe(self) -> String {
        let has_element = |&element: &Scalar| LENGTHS.iter().any(|&length| self.contains((element, length)));
        let elements = one_of(Scalar::ALL.into_iter().filter(has_element).map(Scalar::name));
        let has_length = |length: &&u8| self.lengths >> **length & 1 != 0;
        let lengths = one_of(LENGTHS[1..].iter().filter(has_length));
        match (has_length(&&1), lengths.is_empty()) {
            (_, true) => elements,
            (true, _) => format!("{elements}, alone or in a vector of {lengths}"),
            (false, _) => format!("{elements}, in a vector of {lengths}"),
        }
    }
}

/// "a, b or c".
fn one_of(choices: impl Iterator<Item: ToString>) -> String {
    match &choices.map(|choice| choice.to_string()).collect::<Vec<_>>()[..] {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        only => only.concat(),
    }
}
