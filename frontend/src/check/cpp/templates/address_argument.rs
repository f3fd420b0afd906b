//! Pointers and references as the arguments of templates (C++17 17.3.2). Each is to a whole variable that
//! outlives a call or to a data member, and is known by its path.

use crate::check::Checker;
use crate::check::cpp::{Qualifier, Wanted, covers};
use crate::check::scopes::Meaning;
use crate::check::tree::Category;
use crate::diagnostic::errors;
use crate::scope::Entity;
use crate::syntax::TokenIndex;
use crate::tree::{Address, Constant, ExprId, Object, is_immutable};
use crate::types::{Path, PathSegment, ReferenceKind, TemplateArgument, Type};

impl Checker<'_> {
    /// The argument that a pointer's value is, if it may be one. `ty` is the pointer, or a reference in its place.
    pub fn address_argument(&mut self, ty: Type, value: &Constant) -> Option<TemplateArgument> {
        let Constant::Address(address) = value else { return None };
        let Address { object, offset: 0 } = **address else { return None };
        if let Object::Static(id) = object {
            self.tree[id].name?;
            self.shared_static(id)?;
        }
        let Object::Global(name, whole) = self.tree.nodes.resolved(object) else { return None };
        let first = whole.as_array().filter(|_| ty.is_pointer()).map(|(element, _)| element.bare());
        let target = ty.stored().pointee()?.bare();
        let used = self.effects.latest_use(name)?;
        (target == whole.bare() || Some(target) == first || target.is_void())
            .then(|| TemplateArgument::Address(ty, used.subject.path()))
    }

    /// An expression as the argument for a reference or as an array.
    pub fn variable_argument(&mut self, id: ExprId) -> Option<TemplateArgument> {
        let (ty, Category::Lvalue) = self.tree.classify(id) else { return None };
        let address = self.address(id);
        let value = self.constant_value(address).ok()?;
        self.address_argument(Type::reference(ty, ReferenceKind::Lvalue), &value)
    }

    /// An address as the argument for a parameter of a type.
    pub(super) fn converted_address(
        &mut self,
        from: Type,
        variable: Path,
        to: Type,
        at: TokenIndex,
    ) -> Option<TemplateArgument> {
        if from.as_member_pointer().is_some() {
            let TemplateArgument::Value(to, _) = self.converted_argument(from, 0, to, at)? else {
                return None;
            };
            return Some(TemplateArgument::Address(to, variable));
        }
        let is_value_wanted = to.as_reference().is_none() && (to.is_deduced() || !to.is_dependent());
        if from.as_reference().is_some()
            && is_value_wanted
            && is_immutable(from.referent())
            && !from.referent().is_aggregate()
        {
            let start = self.checkpoint();
            let named = self.use_address(from, variable, at);
            let value = self.value_argument(named, &|| false);
            self.discard_since(start);
            match value? {
                TemplateArgument::Value(ty, bits) => return self.converted_argument(ty, bits, to, at),
                TemplateArgument::Address(ty, target) if ty != from => {
                    return self.converted_address(ty, target, to, at);
                }
                _ => {}
            }
        }
        let from = match from.referent().as_array().filter(|_| to.as_reference().is_none()) {
            Some((element, _)) => Type::pointer(element),
            None => from,
        };
        let (is_reference, wants_reference) = (from.as_reference().is_some(), to.as_reference().is_some());
        let to = if to.is_deduced() && is_reference == wants_reference { from } else { to.bare() };
        let targets = from.stored().pointee().zip(to.stored().pointee());
        let fits = targets.is_some_and(|(source, target)| {
            covers(source, target) && (source.bare() == target.bare() || target.is_void())
        });
        let problem = match () {
            _ if to.is_dependent() && !to.is_deduced() => {
                return Some(TemplateArgument::Address(from, variable));
            }
            _ if fits && is_reference == wants_reference => {
                return Some(TemplateArgument::Address(to, variable));
            }
            _ if is_reference && !wants_reference => match from.referent().bare() {
                ty if ty.underlying().is_integer() || ty.is_pointer() => {
                    errors::template_argument_unknown_value(variable)
                }
                ty => errors::template_argument_type(ty),
            },
            _ => errors::template_argument_mismatch(to, from),
        };
        self.log.error(at, problem);
        None
    }

    /// What the parameter stands for in an instance.
    pub fn use_address(&mut self, ty: Type, path: Path, at: TokenIndex) -> ExprId {
        let owner = path.owner();
        let scope = if owner.is_type() { Qualifier::Type(owner.ty()) } else { Qualifier::Namespace(owner) };
        let named = match path.arguments() {
            Some(arguments) => Some(Meaning::Entity(self.unit().applied(path.primary(), arguments, at))),
            None if matches!(owner.segment(), PathSegment::Local { .. }) => {
                path.name().and_then(|name| self.lookup().declared_in(owner, name, None)).map(Meaning::Entity)
            }
            None => path
                .name()
                .and_then(|name| Some(self.lookup().qualified(scope, name, Wanted::Anything, at)?.named)),
        };
        if let Some(Meaning::Entity(Entity::Field(class, route))) = named {
            return self.member_constant(ty, class, &route, at);
        }
        let Some(Meaning::Entity(Entity::Variable(variable))) = named else {
            return self.invalid(at, errors::unnameable_template_argument(path));
        };
        let place = self.use_variable(&variable, at);
        let address = self.address(place);
        let address = self.tree.retype(address, ty.stored());
        self.seen_as(address, ty)
    }
}
