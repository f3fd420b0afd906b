//! The alias templates that clang has built in, which spare a library its deepest recursions.

use crate::check::Checker;
use crate::diagnostic::errors;
use crate::scope::Entity;
use crate::syntax::{Symbol, TokenIndex};
use crate::types::{Arguments, TemplateArgument, Type};

/// The longest sequence.
const MOST_INTEGERS: u64 = 1 << 16;

#[derive(Clone, Copy, Debug)]
pub(crate) enum BuiltinTemplate {
    /// `__make_integer_seq<S, T, N>` is `S<T, 0, …, N - 1>`.
    IntegerSequence,
    /// `__type_pack_element<I, Ts...>` is the type at an index.
    PackElement,
}

impl BuiltinTemplate {
    pub fn named(name: Symbol) -> Option<Self> {
        match &*name.text() {
            "__make_integer_seq" => Some(Self::IntegerSequence),
            "__type_pack_element" => Some(Self::PackElement),
            _ => None,
        }
    }
}

impl Checker<'_> {
    pub fn apply_builtin_template(
        &mut self,
        template: BuiltinTemplate,
        arguments: Arguments,
        at: TokenIndex,
    ) -> Type {
        use TemplateArgument::{Template, Value};
        if arguments.is_dependent() {
            return Type::unknown(&format!("{template:?}<{arguments}>"));
        }
        let count = |ty: Type, bits| u64::try_from(ty.underlying().as_scalar()?.value_of(bits)).ok();
        match (template, &*arguments.list()) {
            (
                BuiltinTemplate::IntegerSequence,
                &[Template(sequence), element @ TemplateArgument::Type(integer), Value(ty, bits)],
            ) if integer.is_integer()
                && let Some(length @ ..=MOST_INTEGERS) = count(ty, bits) =>
            {
                let numbers = (0..length).map(|number| Value(Type::ULONG, number));
                match self.unit().applied(sequence, [element].into_iter().chain(numbers).collect(), at) {
                    Entity::Type(instance) => instance,
                    _ => self.log.invalid_type(at, errors::integer_sequence_arguments(MOST_INTEGERS)),
                }
            }
            (BuiltinTemplate::IntegerSequence, _) => {
                self.log.invalid_type(at, errors::integer_sequence_arguments(MOST_INTEGERS))
            }
            (BuiltinTemplate::PackElement, &[Value(ty, bits), ref types @ ..])
                if let Some(&TemplateArgument::Type(element)) =
                    count(ty, bits).and_then(|index| types.get(index as usize)) =>
            {
                element
            }
            (BuiltinTemplate::PackElement, _) => self.log.invalid_type(at, errors::pack_element_arguments()),
        }
    }
}
