//! Which of two function templates is the more specialized (C++17 17.5.6.2).

use crate::check::cpp::Deduction;
use crate::syntax::sym;
use crate::types::{Path, Pattern, ReferenceKind, Type};

/// A function template as partial ordering sees it.
pub(crate) struct OrderedTemplate {
    pub deduction: Deduction,
    pub parameters: Vec<Type>,
}

impl OrderedTemplate {
    /// 17.8.2.4.
    pub fn is_more_specialized_than(&self, other: &OrderedTemplate) -> bool {
        let is_variadic =
            |contender: &OrderedTemplate| contender.parameters.iter().any(|ty| ty.expanded().is_some());
        let shared = if is_variadic(self) || is_variadic(other) {
            usize::MAX
        } else {
            self.parameters.len().min(other.parameters.len())
        };
        let stripped = |contender: &OrderedTemplate| -> Vec<Type> {
            let strip = |ty: &Type| {
                ty.expanded().map_or(ty.referent().bare(), |inner| {
                    Type::pattern(Pattern::Expansion(inner.referent().bare()))
                })
            };
            contender.parameters.iter().take(shared).map(strip).collect()
        };
        let (mut own, mut others) = (stripped(self), stripped(other));
        // A pack that nothing stands against counts only as a last resort.
        let drop_pack = |longer: &mut Vec<Type>, length: usize| {
            longer.len() == length + 1 && longer.pop_if(|last| last.expanded().is_some()).is_some()
        };
        let has_spare_pack = !is_variadic(other) && drop_pack(&mut own, others.len());
        let other_has_spare_pack = !is_variadic(self) && drop_pack(&mut others, own.len());
        if !other.deduction.clone().unify_types(&others, &own) {
            return false;
        }
        if !self.deduction.clone().unify_types(&own, &others) {
            return true;
        }
        if has_spare_pack != other_has_spare_pack {
            return other_has_spare_pack;
        }
        // Of two references to one pattern, the lvalue reference wins, and then the more qualified.
        let wins = |a: &Type, b: &Type| {
            let reference = |ty: &Type| ty.expanded().unwrap_or(*ty).as_reference();
            reference(a).zip(reference(b)).is_some_and(|((a, x), (b, y))| match x == y {
                true => {
                    a != b
                        && a.qualifiers().contains(b.qualifiers())
                        && (a.qualifiers() != b.qualifiers() || b.space().is_none())
                }
                false => x == ReferenceKind::Lvalue,
            })
        };
        let mut pairs = self.parameters.iter().zip(&other.parameters);
        pairs.clone().any(|(a, b)| wins(a, b)) && !pairs.any(|(a, b)| wins(b, a))
    }
}

/// Whether one function template is more specialized than another.
pub fn is_more_specialized(a: Path, b: Path) -> bool {
    let (a, b) = (a.function_name(), b.function_name());
    // A member operator's object stands against the other's first parameter.
    let needs_object = a.receiver.is_some() != b.receiver.is_some();
    let [a, b] = [a, b].map(|name| {
        let object = name.receiver.filter(|_| needs_object).map(|receiver| receiver.ty.bare());
        let signature = name.ty.as_function().expect("a function has a function type");
        let result = (name.name == sym::CONVERSION).then_some(signature.result);
        let parameters =
            object.into_iter().chain(signature.parameters.iter().copied()).chain(result).collect();
        OrderedTemplate { deduction: Deduction::new(&name.template_parameters(), 0), parameters }
    });
    a.is_more_specialized_than(&b)
}
