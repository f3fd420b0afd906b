//! `std::initializer_list` (C++17 11.6.4), for a program that defines it itself: there is no standard library.

use std::sync::Arc;

use crate::check::Checker;
use crate::check::cpp::{Call, Init};
use crate::check::tree::ListEntry;
use crate::diagnostic::errors;
use crate::scope::Entity;
use crate::scope::cpp::{Function, Overloads};
use crate::syntax::{TokenIndex, sym};
use crate::tree::{ExprId, ExprKind, Initializer};
use crate::types::{AddressSpace, Path, Pattern, TemplateArgument, Type};

/// `T`, if this is `std::initializer_list<T>` or its pattern.
pub fn listed_type(ty: Type) -> Option<Type> {
    let (template, arguments) = match ty.as_pattern() {
        Some(Pattern::Instance(template, arguments)) => (template, arguments),
        _ => ty.as_class().and_then(|class| Some((class.primary(), class.arguments()?)))?,
    };
    let std = template.parent();
    let is_the_one = template.name() == Some(sym::INITIALIZER_LIST)
        && std.name() == Some(sym::STD)
        && std.parent() == Path::ROOT;
    match *arguments.list() {
        [TemplateArgument::Type(element)] if is_the_one => Some(element),
        _ => None,
    }
}

/// Whether it is an initializer-list constructor.
pub fn takes_list(constructor: &Function) -> bool {
    let first = constructor.signature().parameters.first().copied();
    constructor.required() <= 1 && first.is_some_and(|first| listed_type(first.referent()).is_some())
}

impl Checker<'_> {
    /// The elements are in a temporary array, which lives as long as a reference in the object's place would keep it.
    pub fn initializer_list(
        &mut self,
        ty: Type,
        element: Type,
        entries: &[ListEntry],
        at: TokenIndex,
    ) -> ExprId {
        let (ty, element) = (ty.bare(), element.bare());
        if self.require_layout(ty, at, "this list").is_none() {
            return self.tree.error_node(at);
        }
        let class =
            ty.as_class().and_then(|path| self.unit().class(path, at)).filter(|class| class.bases.is_empty());
        let points_to_temporary = |ty: Type| {
            ty.pointee().is_some_and(|target| {
                target.bare() == element
                    && target.space().is_some_and(|space| space.encloses(AddressSpace::Private))
            })
        };
        let (pointer, length) = match class.as_ref().map(|class| &class.data[..]) {
            Some([first, second]) if points_to_temporary(first.ty) && second.ty.is_integer() => {
                (first.ty, second.ty)
            }
            _ => {
                return self.invalid(at, errors::initializer_list_layout(ty));
            }
        };
        if entries.iter().any(|entry| !entry.designators.is_empty()) {
            return self.invalid(at, errors::designator_for_non_aggregate(ty));
        }
        if entries.is_empty() {
            return self.zeroed(ty, at);
        }
        let count = entries.len() as u64;
        let array = self.array_of(element, Some(count), at);
        let values: Vec<ExprId> =
            entries.iter().map(|entry| self.without_narrowing(element, entry.value)).collect();
        let array = self.object_with(array, values, at);
        let address = self.address(array);
        let parts = [self.tree.retype(address, pointer.bare()), self.tree.constant(length.bare(), count, at)];
        self.object_with(ty, parts, at)
    }

    fn object_with(&mut self, ty: Type, parts: impl IntoIterator<Item = ExprId>, at: TokenIndex) -> ExprId {
        let parts = (0..).zip(parts.into_iter().map(Initializer::Value)).collect();
        let initializer = self.tree.add(Initializer::Aggregate(parts));
        let object = self.tree.node(ExprKind::Object(initializer), ty, at);
        self.note_aggregate(object)
    }

    /// The constructors that take the whole list, if one of them can. Then no others are tried (16.3.1.7).
    pub(super) fn list_constructors(&mut self, class: Type, list: ExprId) -> Option<Vec<Arc<Function>>> {
        let at = self.tree[list].at;
        let own = self.unit().complete_class(class.as_class()?, at)?;
        let declared = own.members.get(&sym::CONSTRUCTOR).and_then(|member| member.entity.overloads());
        if own.inherits.is_empty() && !declared.is_some_and(Overloads::may_take_list) {
            return None;
        }
        let mut constructors = self.lookup().constructors(class, &[list], at);
        if self.tree.list_entries(list)?.is_empty()
            && !self.candidates(&constructors, Call::new(None, &[], at)).is_empty()
        {
            return None;
        }
        constructors.retain(|constructor| takes_list(constructor));
        (!self.candidates(&constructors, Call::new(None, &[list], at)).is_empty()).then_some(constructors)
    }

    /// The type that `auto` stands for before `= {…}`.
    pub fn type_of_list(&mut self, list: ExprId, init: &Init, at: TokenIndex) -> Type {
        let template = match self.lookup().declared_in(Path::ROOT, sym::STD, None) {
            Some(Entity::Namespace(std)) => self.lookup().declared_in(std, sym::INITIALIZER_LIST, None),
            _ => None,
        };
        let Some(Entity::Template(template, _)) = template else {
            return self.log.invalid_type(at, errors::auto_list_without_library());
        };
        let values = self.tree.list_values(list).unwrap_or_default().into_iter();
        let mut types = values.map(|value| self.tree.decayed_type(value)).filter(|ty| !ty.is_void());
        let element = types.next().filter(|&first| types.all(|other| other == first));
        let Some(element) = element.filter(|_| matches!(init, Init::Copy(_))) else {
            return self.log.invalid_type(at, errors::auto_list_not_deduced());
        };
        match self.unit().applied(template, [TemplateArgument::Type(element)].into_iter().collect(), at) {
            Entity::Type(ty) => ty,
            _ => self.log.invalid_type(at, errors::initializer_list_not_template()),
        }
    }
}
