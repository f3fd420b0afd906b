//! Access control (C++17 14), and the way from a class to its bases.

use smallvec::SmallVec;

use super::Unit;
use crate::check::cpp::{Membership, Name, covers};
use crate::diagnostic::{Note, errors};
use crate::scope::cpp::Visibility;
use crate::syntax::TokenIndex;
use crate::types::{Path, Type};

/// The steps from a class to a base: each class on the way, and the index of its base.
pub(crate) type BaseRoute = SmallVec<[(Path, u32); 2]>;

impl Unit<'_, '_> {
    /// Up to two, since more than one makes the base ambiguous.
    pub fn routes(&mut self, derived: Path, base: Path, at: TokenIndex) -> SmallVec<[BaseRoute; 1]> {
        let mut routes = SmallVec::new();
        if derived == base {
            routes.push(BaseRoute::new());
        } else if let Some(class) = self.class(derived, at) {
            for (index, direct) in (0..).zip(&class.bases) {
                for mut route in self.routes(direct.class, base, at) {
                    route.insert(0, (derived, index));
                    routes.push(route);
                }
            }
            routes.truncate(2);
        }
        routes
    }

    /// How many steps there are from one class type down to another. None, if they are one type.
    pub fn distance_to_base(&mut self, derived: Type, base: Type, at: TokenIndex) -> Option<u32> {
        if derived.bare() == base.bare() {
            return Some(0);
        }
        self.distance_to_class(derived, base.as_class()?, at)
    }

    pub fn distance_to_class(&mut self, derived: Type, base: Path, at: TokenIndex) -> Option<u32> {
        match derived.as_class()? {
            same if same == base => Some(0),
            derived => Some(self.routes(derived, base, at).first()?.len() as u32),
        }
    }

    pub fn are_related(&mut self, a: Type, b: Type, at: TokenIndex) -> bool {
        self.distance_to_base(a, b, at).is_some() || self.distance_to_base(b, a, at).is_some()
    }

    /// How many bases lie between two pointers to members, if the first converts to the second.
    pub fn member_pointer_distance(&mut self, from: Type, to: Type, at: TokenIndex) -> Option<u32> {
        let ((base, source), (derived, target)) = from.as_member_pointer().zip(to.as_member_pointer())?;
        (source.bare() == target.bare() && covers(source, target)).then_some(())?;
        self.distance_to_base(derived, base, at)
    }

    /// The one route to a base that may be taken here.
    pub fn route(
        &mut self,
        derived: Path,
        base: Path,
        checks_access: bool,
        at: TokenIndex,
    ) -> Option<BaseRoute> {
        let mut routes = self.routes(derived, base, at);
        if routes.len() != 1 {
            let problem = if routes.is_empty() {
                errors::not_a_base(base, derived)
            } else {
                errors::ambiguous_base(base, derived)
            };
            self.log.error(at, problem);
            return None;
        }
        let route = routes.remove(0);
        if checks_access && !route.iter().all(|&(class, index)| self.may_reach_base(class, index, at)) {
            self.log.error(at, errors::inaccessible_base(base, derived));
        }
        Some(route)
    }

    fn may_reach_base(&mut self, class: Path, index: u32, at: TokenIndex) -> bool {
        let visibility =
            self.class(class, at).map_or(Visibility::Public, |c| c.bases[index as usize].visibility);
        self.may_use(class, visibility, None, at)
    }

    /// The functions and classes whose access this code has.
    fn identities(&self) -> SmallVec<[Path; 8]> {
        let own = self.owner.ancestors().take_while(|path| !path.is_namespace());
        let classes = self.env.frame.classes().flat_map(|class| [class, class.primary()]);
        own.chain(classes).collect()
    }

    fn is_member_or_friend_of(&mut self, class: Path, at: TokenIndex) -> bool {
        let identities = self.identities();
        identities.contains(&class)
            || self
                .class(class, at)
                .is_some_and(|class| identities.iter().any(|own| class.friends.contains(own)))
    }

    /// A protected member of an `object` can be used only through the derived class that this code is of (14.4).
    fn may_use(&mut self, class: Path, visibility: Visibility, object: Option<Path>, at: TokenIndex) -> bool {
        if visibility == Visibility::Public || self.is_member_or_friend_of(class, at) {
            return true;
        }
        let inherits = |this: &mut Self, own: Path| {
            own.is_type()
                && !this.routes(own, class, at).is_empty()
                && object.is_none_or(|object| !this.routes(object, own, at).is_empty())
        };
        visibility == Visibility::Protected && self.identities().into_iter().any(|own| inherits(self, own))
    }

    /// Reports the use of a member that is out of reach. `object` is the class of the object, if it needs one.
    pub fn check_access(
        &mut self,
        membership @ Membership { naming, declaring, visibility }: Membership,
        object: Option<Path>,
        name: impl std::fmt::Display,
        at: TokenIndex,
    ) {
        if membership.is_open_to_all() {
            return;
        }
        let route = self.routes(naming, declaring, at).into_iter().next().unwrap_or_default();
        let is_inherited = visibility == Visibility::Protected
            && route.iter().any(|&(class, _)| self.is_member_or_friend_of(class, at));
        let message = if !is_inherited && !self.may_use(declaring, visibility, object, at) {
            errors::inaccessible_member(name, visibility.name(), declaring)
        } else if !route.iter().all(|&(class, index)| self.may_reach_base(class, index, at)) {
            errors::member_of_inaccessible_base(name, declaring, naming)
        } else {
            return;
        };
        self.log.error(at, message).note(Note::Inaccessible);
    }

    pub fn check_name_access(&mut self, name: &Name) {
        if let Some(membership) = name.found.as_ref().and_then(|found| found.membership) {
            self.check_access(membership, None, name.id, name.at);
        }
    }
}
