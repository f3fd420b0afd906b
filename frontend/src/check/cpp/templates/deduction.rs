//! Template argument deduction (C++17 17.8.2).
//!
//! It only matches patterns against types. That the result really fits is seen afterwards, when the declaration
//! has been read again with the deduced arguments.

use smallvec::SmallVec;

use crate::check::Checker;
use crate::check::cpp::{Init, listed_type};
use crate::check::tree::{Category, TreeBuilder};
use crate::check::unit::Unit;
use crate::diagnostic::errors;
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::ExprId;
use crate::types::{
    AddressSpace, Arguments, Path, PathSegment, Pattern, RecordKind, RecordName, ReferenceKind,
    TemplateArgument, Type, TypeKind,
};

/// An argument that is neither given nor deduced.
pub(crate) const HOLE: TemplateArgument = TemplateArgument::Type(Type::ERROR);

/// Arguments that are being put together.
pub(crate) type ArgumentList = SmallVec<[TemplateArgument; 8]>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fit {
    Exact,
    /// The pattern may have more qualifiers, since a conversion will add them.
    Loose,
}

#[derive(Clone)]
pub(crate) struct Deduction {
    slots: SmallVec<[Deducible; 4]>,
    /// The first slot of the function's own parameters. Those before it are its class's, as in a deduction guide.
    own: usize,
}

#[derive(Clone, Copy)]
struct Deducible {
    value: Option<TemplateArgument>,
    is_pack: bool,
    is_explicit: bool,
    /// That of a value, which the value can deduce in turn.
    ty: Type,
}

impl Deduction {
    /// `shape` is that of the head, or of a class's head and then its member's, which begins at `own`.
    pub fn new(shape: &[TemplateArgument], own: usize) -> Self {
        let slot = |parameter: &TemplateArgument| Deducible {
            value: None,
            is_pack: parameter.expanded().is_some(),
            is_explicit: false,
            ty: if let TemplateArgument::Type(ty) = *parameter { ty } else { Type::VOID },
        };
        Self { slots: shape.iter().map(slot).collect(), own }
    }

    pub fn give(&mut self, explicit: &[TemplateArgument]) {
        for (slot, &value) in self.slots.iter_mut().zip(explicit).filter(|(_, value)| **value != HOLE) {
            (slot.value, slot.is_explicit) = (Some(value), true);
        }
    }

    pub fn arguments(&self) -> impl Iterator<Item = TemplateArgument> {
        self.slots.iter().map(|slot| slot.value.unwrap_or(HOLE))
    }

    fn slot(&self, ty: Type) -> Option<usize> {
        let slot = match ty.as_pattern()? {
            Pattern::Parameter { level: 0, index } => index.into(),
            Pattern::Parameter { index, .. } => self.own + usize::from(index),
            Pattern::Auto => 0,
            _ => return None,
        };
        (slot < self.slots.len()).then_some(slot)
    }

    /// The slots that a pattern can give values to.
    fn mentions(&self, pattern: Type, found: &mut SmallVec<[usize; 4]>) {
        let pattern = pattern.derivations().last().unwrap_or(pattern);
        found.extend(self.slot(pattern));
        let mut within = |arguments: Arguments| {
            for argument in arguments.flattened() {
                if let TemplateArgument::Type(ty) = argument {
                    self.mentions(ty, found);
                }
            }
        };
        match pattern.kind() {
            TypeKind::Pattern(Pattern::Instance(_, arguments)) => within(arguments),
            TypeKind::Pattern(Pattern::Applied(template, arguments)) => {
                within(arguments);
                self.mentions(template, found);
            }
            TypeKind::Pattern(Pattern::Array { element, length })
            | TypeKind::Pattern(Pattern::MemberPointer { class: length, member: element }) => {
                [element, length].into_iter().for_each(|part| self.mentions(part, found))
            }
            TypeKind::Pattern(Pattern::Expansion(inner)) => self.mentions(inner, found),
            TypeKind::Function(signature) => {
                signature.get().parts().for_each(|part| self.mentions(part, found))
            }
            _ => {}
        }
    }

    fn has_unknowns(&self, pattern: Type) -> bool {
        let mut slots = SmallVec::new();
        self.mentions(pattern, &mut slots);
        slots.into_iter().any(|slot| {
            !self.slots[slot].is_explicit || matches!(self.slots[slot].value, Some(TemplateArgument::Pack(_)))
        })
    }

    fn assign(&mut self, slot: usize, value: TemplateArgument) -> bool {
        let own_type = self.slots[slot].ty;
        if let (TemplateArgument::Value(ty, _) | TemplateArgument::Address(ty, _), Some(other)) =
            (value, self.slot(own_type).filter(|_| !own_type.is_deduced()))
        {
            self.slots[other].value.get_or_insert(TemplateArgument::Type(ty));
        }
        if let TemplateArgument::Value(ty, _) | TemplateArgument::Address(ty, _) = value
            && (own_type.as_member_pointer().is_some() || own_type.is_pointer())
            && !own_type.is_deduced()
            && !self.unify(own_type, ty, Fit::Loose)
        {
            return false;
        }
        let slot = &mut self.slots[slot];
        let number = |ty: Type, bits| ty.underlying().as_scalar().map(|scalar| scalar.value_of(bits));
        match (*slot.value.get_or_insert(value), value) {
            (earlier, _) if earlier == value => true,
            (TemplateArgument::Value(a, x), TemplateArgument::Value(b, y)) => number(a, x) == number(b, y),
            // Objects in two address spaces still have one type.
            (TemplateArgument::Type(a), TemplateArgument::Type(b))
                if a.without_space() == b.without_space() =>
            {
                slot.value =
                    Some(TemplateArgument::Type(if slot.is_explicit { a } else { a.without_space() }));
                true
            }
            _ => false,
        }
    }

    pub fn unify(&mut self, pattern: Type, actual: Type, fit: Fit) -> bool {
        if !pattern.is_dependent() {
            return fit == Fit::Loose || pattern.canonical() == actual.canonical();
        }
        if let Some(slot) = self.slot(pattern) {
            // What the program has given is only converted to.
            if fit == Fit::Loose && self.slots[slot].is_explicit {
                return true;
            }
            let fits = match fit {
                Fit::Exact => {
                    actual.qualifiers().contains(pattern.qualifiers())
                        && pattern.space().is_none_or(|space| actual.space() == Some(space))
                }
                Fit::Loose => pattern
                    .space()
                    .is_none_or(|space| space.encloses(actual.space().unwrap_or(AddressSpace::Private))),
            };
            let value = actual.canonical().without(pattern.qualifiers());
            let is_nowhere = pattern.space().is_some() || value.as_function().is_some();
            return fits
                && self.assign(
                    slot,
                    TemplateArgument::Type(if is_nowhere { value.without_space() } else { value }),
                );
        }
        if let Some((element, length)) = array_parts(pattern) {
            return array_parts(actual).is_some_and(|(actual, actual_length)| {
                self.unify(element, actual, fit)
                    && length
                        .zip(actual_length)
                        .map_or(length == actual_length, |(a, b)| self.unify_argument(a, b))
            });
        }
        let is_opaque = matches!(
            pattern.kind(),
            TypeKind::Error | TypeKind::Pattern(Pattern::Member(..) | Pattern::Unknown(_))
        );
        if is_opaque || (fit == Fit::Exact && pattern.qualifiers() != actual.qualifiers()) {
            return is_opaque;
        }
        match (pattern.kind(), actual.kind()) {
            (TypeKind::Pointer(a), TypeKind::Pointer(b)) => self.unify(a, b, fit),
            (TypeKind::Reference(a, x), TypeKind::Reference(b, y)) => x == y && self.unify(a, b, Fit::Exact),
            (TypeKind::Pattern(Pattern::MemberPointer { class, member }), _) => actual
                .as_member_pointer()
                .is_some_and(|actual| self.unify(class, actual.0, fit) && self.unify(member, actual.1, fit)),
            (TypeKind::Function(a), TypeKind::Function(b)) => {
                let (a, b) = (a.get(), b.get());
                (a.is_noexcept, a.variadic, a.object) == (b.is_noexcept, b.variadic, b.object)
                    && self.unify(a.result, b.result, Fit::Exact)
                    && self.unify_types(&a.parameters, &b.parameters)
            }
            (TypeKind::Pattern(Pattern::Instance(template, arguments)), _) => instance_parts(actual)
                .is_some_and(|(other, actual)| {
                    other == TemplateArgument::Template(template) && self.unify_lists(arguments, actual)
                }),
            (TypeKind::Pattern(Pattern::Applied(template, arguments)), _) => instance_parts(actual)
                .is_some_and(|(other, actual)| {
                    // The rest may be defaults (CWG 150). If they are not, that shows when the arguments are put in.
                    let has_pack = arguments.iter().any(|argument| argument.expanded().is_some());
                    let is_open = actual.flattened().any(|argument| argument.expanded().is_some());
                    let given = if has_pack || is_open {
                        actual
                    } else {
                        actual.flattened().take(arguments.len()).collect()
                    };
                    self.unify_argument(TemplateArgument::Type(template), other)
                        && self.unify_lists(arguments, given)
                }),
            _ => false,
        }
    }

    fn unify_argument(&mut self, pattern: TemplateArgument, actual: TemplateArgument) -> bool {
        match (pattern, actual) {
            (TemplateArgument::Type(a), TemplateArgument::Type(b)) => self.unify(a, b, Fit::Exact),
            (TemplateArgument::Type(a), _) => {
                self.slot(a).map_or(a.is_dependent(), |slot| self.assign(slot, actual))
            }
            (TemplateArgument::Value(_, a), TemplateArgument::Value(_, b)) => a == b,
            _ => pattern == actual,
        }
    }

    pub fn unify_types(&mut self, patterns: &[Type], actuals: &[Type]) -> bool {
        let list =
            |types: &[Type]| types.iter().copied().map(TemplateArgument::Type).collect::<ArgumentList>();
        self.unify_slices(&list(patterns), &list(actuals))
    }

    pub fn unify_lists(&mut self, patterns: Arguments, actuals: Arguments) -> bool {
        self.unify_slices(&patterns.flat_list(), &actuals.flat_list())
    }

    fn unify_slices(&mut self, patterns: &[TemplateArgument], actuals: &[TemplateArgument]) -> bool {
        for (index, &pattern) in patterns.iter().enumerate() {
            if let Some(element) = pattern.expanded() {
                let rest = actuals.get(index..).unwrap_or_default();
                let unify = |this: &mut Self, position: usize| {
                    let actual = rest[position].expanded().map_or(rest[position], TemplateArgument::Type);
                    this.unify_argument(TemplateArgument::Type(element), actual)
                };
                // An expansion that is not the last is not deduced.
                return index + 1 < patterns.len() || self.expand(element, rest.len(), unify);
            }
            if !actuals
                .get(index)
                .is_some_and(|&actual| actual.expanded().is_none() && self.unify_argument(pattern, actual))
            {
                return false;
            }
        }
        patterns.len() == actuals.len()
    }

    /// Deduces the packs in a pattern from `count` things, one element from each.
    fn expand(
        &mut self,
        pattern: Type,
        count: usize,
        mut unify: impl FnMut(&mut Self, usize) -> bool,
    ) -> bool {
        let mut slots = SmallVec::new();
        self.mentions(pattern, &mut slots);
        slots.retain(|slot| self.slots[*slot].is_pack);
        slots.sort_unstable();
        slots.dedup();
        let mut packs: Vec<_> = slots.iter().map(|&slot| (slot, self.slots[slot], Vec::new())).collect();
        for position in 0..count {
            for (slot, before, _) in &packs {
                let given = match before.value {
                    Some(TemplateArgument::Pack(pack)) if before.is_explicit => pack.get(position),
                    _ => None,
                };
                self.slots[*slot] = Deducible { value: given, is_explicit: given.is_some(), ..*before };
            }
            if !unify(self, position) {
                return false;
            }
            packs.iter_mut().for_each(|(slot, _, elements)| elements.extend(self.slots[*slot].value));
        }
        packs.into_iter().all(|(slot, before, elements)| {
            self.slots[slot] = before;
            let is_longer =
                !matches!(before.value, Some(TemplateArgument::Pack(given)) if given.len() >= count);
            self.slots[slot].value.take_if(|_| before.is_explicit && is_longer);
            if self.slots[slot].value.is_some() && before.is_explicit {
                return true;
            }
            elements.len() == count
                && self.assign(slot, TemplateArgument::Pack(elements.into_iter().collect()))
        })
    }

    /// How many elements the program has given the packs of a pattern.
    fn explicit_length(&self, pattern: Type) -> usize {
        let mut slots = SmallVec::new();
        self.mentions(pattern, &mut slots);
        let length = |slot: usize| {
            if let Some(TemplateArgument::Pack(pack)) = self.slots[slot].value {
                Some(pack.len())
            } else {
                None
            }
        };
        slots.into_iter().find_map(length).unwrap_or(0)
    }
}

/// A vector with a dependent element or length. It is matched as an instance of a template that no program can name.
pub fn vector_pattern(element: Type, lanes: TemplateArgument) -> Type {
    let template = Path::ROOT
        .child(PathSegment::Type(RecordKind::Struct, RecordName::Tag(Symbol::intern("ext_vector_type"))));
    Type::pattern(Pattern::Instance(
        template,
        [TemplateArgument::Type(element.bare()), lanes].into_iter().collect(),
    ))
    .qualified_like(element)
}

fn array_parts(ty: Type) -> Option<(Type, Option<TemplateArgument>)> {
    match ty.as_pattern() {
        Some(Pattern::Array { element, length }) => {
            Some((element.qualified_like(ty), Some(TemplateArgument::Type(length))))
        }
        _ => ty.as_array().map(|(element, length)| {
            (element, length.map(|length| TemplateArgument::Value(Type::ULONG, length)))
        }),
    }
}

fn instance_parts(ty: Type) -> Option<(TemplateArgument, Arguments)> {
    match ty.as_pattern() {
        Some(Pattern::Instance(template, arguments)) => {
            Some((TemplateArgument::Template(template), arguments))
        }
        None if let Some((element, lanes @ 2..)) = ty.shape() => instance_parts(vector_pattern(
            Type::scalar(element),
            TemplateArgument::Value(Type::INT, lanes.into()),
        )),
        Some(Pattern::Applied(template, arguments)) => Some((TemplateArgument::Type(template), arguments)),
        _ => ty
            .as_class()
            .and_then(|class| Some((TemplateArgument::Template(class.primary()), class.arguments()?))),
    }
}

/// Deduces from the arguments of calls and from declarations, and asks for the instances that come of it.
pub(crate) struct Deducer<'c, 'a> {
    pub(super) unit: Unit<'c, 'a>,
    tree: &'c TreeBuilder,
}

impl Deducer<'_, '_> {
    /// Deduces from the arguments of a call. On failure, gives the position of the argument that does not fit.
    pub(super) fn deduce_call(
        &mut self,
        deduction: &mut Deduction,
        parameters: &[Type],
        is_variadic: bool,
        arguments: &[ExprId],
    ) -> Result<(), usize> {
        let mut next = 0;
        for (index, &parameter) in parameters.iter().enumerate() {
            let rest = arguments.get(next..).unwrap_or_default();
            let (count, fits) = match parameter.expanded() {
                Some(pattern) if index + 1 == parameters.len() => (
                    rest.len(),
                    deduction.expand(pattern, rest.len(), |deduction, position| {
                        self.deduce_argument(deduction, pattern, rest[position])
                    }),
                ),
                Some(pattern) => (deduction.explicit_length(pattern), true),
                None => (
                    1,
                    rest.first().is_none_or(|&argument| self.deduce_argument(deduction, parameter, argument)),
                ),
            };
            if !fits {
                return Err(next);
            }
            next += count;
        }
        if next < arguments.len() && !is_variadic { Err(next) } else { Ok(()) }
    }

    /// 17.8.2.1.
    fn deduce_argument(&mut self, deduction: &mut Deduction, parameter: Type, argument: ExprId) -> bool {
        if !parameter.is_dependent() || !deduction.has_unknowns(parameter) {
            return true;
        }
        if let Some(values) = self.tree.list_values(argument) {
            if let Some(element) = listed_type(parameter.referent()) {
                return values
                    .into_iter()
                    .all(|value| self.deduce_argument(deduction, element.bare(), value));
            }
            let Some((element, length)) = array_parts(parameter.referent()) else { return true };
            let count = TemplateArgument::Value(Type::ULONG, values.len() as u64);
            return values.into_iter().all(|value| self.deduce_argument(deduction, element.bare(), value))
                && length
                    .is_none_or(|length| !length.is_dependent() || deduction.unify_argument(length, count));
        }
        let (ty, category) = self.tree.classify(argument);
        let (pattern, actual) = match parameter.as_reference() {
            None => (parameter.bare(), self.tree.decayed_type(argument)),
            Some((referent, ReferenceKind::Rvalue))
                if category == Category::Lvalue
                    && referent == referent.bare()
                    && deduction.slot(referent).is_some_and(|slot| slot >= deduction.own) =>
            {
                (referent, Type::reference(ty, ReferenceKind::Lvalue))
            }
            Some((referent, _)) => (referent, ty),
        };
        let before = deduction.clone();
        if deduction.unify(pattern, actual, Fit::Loose) {
            return true;
        }
        // The argument may be of a class that derives from what the pattern names.
        let (pattern, actual) = pattern.pointee().zip(actual.pointee()).unwrap_or((pattern, actual));
        let mut pending = SmallVec::<[Path; 4]>::from_iter(actual.as_class());
        let mut matches = SmallVec::<[Deduction; 1]>::new();
        while let Some(derived) = pending.pop().filter(|_| instance_parts(pattern).is_some()) {
            for base in self.unit.class(derived, self.tree[argument].at).iter().flat_map(|class| &class.bases)
            {
                let mut attempt = before.clone();
                match attempt.unify(pattern, base.class.ty(), Fit::Loose) {
                    true if matches.iter().all(|other| !other.arguments().eq(attempt.arguments())) => {
                        matches.push(attempt)
                    }
                    true => {}
                    false => pending.push(base.class),
                }
            }
        }
        matches.len() == 1 && matches.pop().map(|only| *deduction = only).is_some()
    }
}

impl<'a> Checker<'a> {
    pub fn deducer(&mut self) -> Deducer<'_, 'a> {
        let (unit, tree) = self.unit_and_tree();
        Deducer { unit, tree }
    }

    /// A type with its `auto`, or its class template's arguments, deduced from an initializer (10.1.7.4).
    pub fn deduced_type(&mut self, ty: Type, init: &Init, at: TokenIndex) -> Type {
        if !ty.is_deduced() {
            return ty;
        }
        if self.tree.any_dependent(init.operands()) {
            return Type::ERROR;
        }
        if let Some(Pattern::Deduced(template)) = ty.as_pattern() {
            return self.deduce_class(template, init, at).qualified_like(ty);
        }
        let values = match *init {
            Init::List(list) => self.tree.list_values(list).unwrap_or_default(),
            _ => init.operands().to_vec(),
        };
        let value = match values[..] {
            [only] if self.tree.is_list(only) => {
                let list = self.type_of_list(only, init, at);
                return if list.is_error() { list } else { self.types().with_auto_as(ty, list, at) };
            }
            [only] => only,
            _ => return self.log.invalid_type(at, errors::auto_initializer_count()),
        };
        if ty.as_pattern() == Some(Pattern::DecltypeAuto) {
            let declared = self.tree.decltype(value);
            return if declared.as_reference().is_some() {
                declared
            } else {
                declared.without_space().qualified(ty.qualifiers())
            };
        }
        let mut deduction = Deduction::new(&[HOLE], 0);
        match (self.deducer().deduce_argument(&mut deduction, ty, value), deduction.slots[0].value) {
            (true, Some(TemplateArgument::Type(deduced))) => {
                self.declarations.last_auto = Some(deduced.without_space());
                self.types().with_auto_as(ty, deduced, at)
            }
            _ => self.log.invalid_type(at, errors::auto_not_deduced(ty, &self.tree.describe_argument(value))),
        }
    }
}
