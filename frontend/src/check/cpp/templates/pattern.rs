//! Templates as they are written, with patterns for their arguments. Each is checked once like that, so that
//! what is wrong whatever the arguments shows without an instance (C++17 17.6/8). Nothing of this is lowered.

use std::sync::Arc;

use crate::check::Checker;
use crate::scope::cpp::{Body, Implementation, Job, LinkageName, Subject, Traits, Variable};
use crate::scope::{Entity, Header, Linkage, Role};
use crate::syntax::{TokenIndex, sym};
use crate::tree::{Constant, Content};
use crate::types::{AddressSpace, Path, PathSegment, Type};

impl Checker<'_> {
    /// Has a class template checked once the heads are read. A variable of the class stands for it.
    pub(super) fn check_later(&mut self, class: Path, at: TokenIndex) {
        let (at, traits, ty) = (self.env.spot(at), Traits::INLINE, class.ty());
        let implementation = Some(Arc::new(Implementation::new(self.env.frame.clone(), at, ty, traits)));
        let path = class.child(PathSegment::Named(sym::EMPTY));
        let variable = Variable {
            path,
            ty,
            traits,
            alignment: None,
            cautions: Default::default(),
            at,
            implementation,
            linkage_name: LinkageName::default(),
        };
        if let Some(definitions) = self.declarations.definitions.as_mut().filter(|_| class.is_pattern()) {
            definitions.push((Subject::Variable(Arc::new(variable)), Linkage::Inline));
        }
    }

    /// Checks a class template's members. Their bodies are definitions of their own, which this one uses.
    pub fn check_class_pattern(&mut self, path: Path, at: TokenIndex) {
        let Some(class) = self.unit().class(path, at) else { return };
        let mut members: Vec<_> = class.members.iter().collect();
        members.sort_by_key(|(name, _)| name.text());
        for (_, member) in members {
            let own = member.entity.functions().iter().filter(|function| function.path.owner() == path);
            for function in
                own.filter(|function| function.implementation.as_ref().is_some_and(|it| it.body.is_some()))
            {
                self.note_use(Subject::Function(function.clone()), at);
            }
            if let Entity::Type(ty) = member.entity
                && let Some(nested) = ty.as_class().filter(|nested| nested.parent() == path)
            {
                self.check_class_pattern(nested, at);
            }
        }
    }

    /// Its tree has gaps, so to the later stages it is a variable that nothing uses.
    pub fn finish_pattern(mut self, job: &Job, outline: &Header) -> Body {
        self.log.keep_certain();
        self.effects.uses.retain(|_| matches!(job.subject, Subject::Variable(_)));
        self.tree = Default::default();
        let ty = Type::INT.in_space(AddressSpace::Constant);
        let header = Header { ty, role: Role::Variable { alignment: 4 }, ..*outline };
        self.into_body(job, header, Content::Variable(Constant::Zero), ty, false)
    }
}
