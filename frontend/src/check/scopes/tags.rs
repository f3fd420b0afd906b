//! The tags of C, and the identities of its structs, unions and enums, which must be the same in every unit.

use super::{Context, Scopes};
use crate::check::Attributes;
use crate::scope::{Answer, ForwardDeclarations, Question, Tag};
use crate::syntax::Symbol;
use crate::types::{
    Path, PathSegment, RecordId, RecordKind, RecordName, RecordOwner, Scalar, Type, TypeKind,
};

/// The types that a body declares. The file scope has its own.
#[derive(Default)]
pub(super) struct OwnTypes {
    record_count: u32,
    enum_count: u32,
    forward_declarations: ForwardDeclarations,
}

impl Scopes<'_> {
    pub fn visible_tag(&mut self, name: Symbol) -> Option<Tag> {
        let in_block = self.tags.get(name).copied();
        if in_block.is_some() || self.is_cpp() {
            return in_block;
        }
        if let Answer::Tag(tag) = self.ask(Question::Tag(name)) { Some(tag) } else { None }
    }

    pub fn tag_in_current_scope(&mut self, tag: Symbol) -> Option<Tag> {
        match self.tags.depth() {
            0 => self.visible_tag(tag),
            _ => self.tags.in_current_block(tag).map(|binding| binding.meaning),
        }
    }

    /// The identity of a record that is new here.
    pub fn new_record(
        &mut self,
        kind: RecordKind,
        name: Option<RecordName>,
        enclosing: Option<RecordId>,
    ) -> RecordId {
        match &mut self.context {
            Context::Body(header, _) => {
                let owner = RecordOwner::Body(header.linkage_name, self.own_types.record_count);
                self.own_types.record_count += 1;
                RecordId::new(kind, owner, name.unwrap_or(RecordName::Ordinal(0)))
            }
            Context::Cpp(..) => unreachable!("a class is known by its path"),
            Context::Head(builder) => {
                let is_tagged = matches!(name, Some(RecordName::Tag(_)));
                let owner = enclosing.filter(|_| !is_tagged).map_or(RecordOwner::File, RecordOwner::Record);
                let named =
                    name.map(|name| RecordId::new(kind, owner, name)).filter(|&id| !builder.is_defined(id));
                named.unwrap_or_else(|| {
                    RecordId::new(kind, owner, RecordName::Ordinal(builder.next_ordinal(owner)))
                })
            }
        }
    }

    /// The identity of an enum that is new here.
    pub fn new_enum(&mut self, name: RecordName, is_fixed: bool) -> Path {
        let owner = match self.context {
            Context::Body(header, _) => {
                let local = PathSegment::Local { tokens: 0, ordinal: self.own_types.enum_count };
                self.own_types.enum_count += 1;
                Path::ROOT.child(PathSegment::Named(header.linkage_name)).child(local)
            }
            _ => Path::ROOT,
        };
        owner.child(PathSegment::Enum { name, is_fixed })
    }

    /// An enum that was named before its enumerators was taken for an `int`. They may have made it unsigned since.
    pub fn completed_enum(&mut self, ty: Type) -> Type {
        let TypeKind::Enum(path, Scalar::Int) = ty.kind() else { return ty };
        match path.name().and_then(|tag| self.visible_tag(tag)) {
            Some(Tag::Enum(complete)) if complete.as_enum() == Some(path) => complete.bare(),
            _ => ty,
        }
    }

    fn forward_declarations(&mut self) -> &mut ForwardDeclarations {
        match &mut self.context {
            Context::Head(builder) => &mut builder.forward_declarations,
            _ => &mut self.own_types.forward_declarations,
        }
    }

    /// Notes that a type is named before its definition, which gets the attributes of layout that are given here.
    pub fn declare_forward(&mut self, ty: Type, attributes: Attributes) {
        let (packed, alignment) = self.forward_declarations().entry(ty).or_default();
        *packed |= attributes.packed;
        *alignment = attributes.alignment.max(*alignment);
    }

    pub fn take_forward(&mut self, ty: Type) -> Option<Attributes> {
        let (packed, alignment) = self.forward_declarations().remove(&ty)?;
        Some(Attributes { packed, alignment, ..Attributes::default() })
    }
}
