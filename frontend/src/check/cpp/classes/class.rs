//! Classes (C++17 12, 13): their names, bases and data members, and what follows from them at the closing brace.

use std::sync::Arc;

use super::special::copies;
use crate::check::cpp::{LocalName, Name, Wanted};
use crate::check::scopes::HiddenBlocks;
use crate::check::{Attributes, Checker, Declaration, LayoutRules, RecordBuilder};
use crate::diagnostic::{NameKind, errors};
use crate::fingerprint::Fingerprint;
use crate::scope::cpp::{
    Base, Class, ClassTraits, DataMember, Frame, Function, Layer, Traits, Visibility, hidden_tag,
};
use crate::scope::{Entity, Question};
use crate::syntax::{TokenIndex, sym};
use crate::tree::ExprId;
use crate::types::{
    Arguments, Path, PathSegment, Qualifiers, Record, RecordKind, RecordName, ReferenceKind, Type,
};

/// Lookup goes through each, and their number can double with every level.
const MAX_BASES: u32 = 16_384;

/// A class between its braces.
pub(crate) struct OpenClass {
    pub path: Path,
    /// That of the members that come next.
    pub visibility: Visibility,
    record: RecordBuilder,
    /// How many of its classes and enums have no name.
    unnamed: u32,
}

/// What surrounds a class while its members are being declared.
pub(crate) struct OutsideClass {
    frame: Frame,
    class: Option<OpenClass>,
    this: Option<ExprId>,
    blocks: HiddenBlocks,
}

impl Checker<'_> {
    /// The identity of a class or enum that is new here. `first_member` tells apart those with no name at all.
    pub fn new_type(&mut self, kind: RecordKind, name: Option<RecordName>) -> Path {
        let scope = self.scopes.declaring(&self.env).filter(|scope| name.is_some() || scope.is_type());
        let local_name = match name {
            Some(RecordName::Tag(name) | RecordName::Declarator(name)) => LocalName::Named(name),
            _ => LocalName::Unnamed,
        };
        let scope = scope.unwrap_or_else(|| self.next_local_scope(local_name));
        let name = name.unwrap_or_else(|| {
            let count = self.env.class.as_mut().map(|class| &mut class.unnamed);
            RecordName::Ordinal(count.map_or(0, |count| std::mem::replace(count, *count + 1)))
        });
        scope.child(PathSegment::Type(kind, name))
    }

    /// The class that `struct name` declares in the current scope, or that its qualified name already is.
    pub fn declare_class(&mut self, kind: RecordKind, name: &Name) -> Option<Path> {
        let (id, at, scope) = (name.id, name.at, self.scopes.declaring(&self.env));
        let earlier = match name.qualifier.is_some() || name.arguments.is_some() {
            true => Some(name.entity().cloned().unwrap_or_else(|| {
                self.report_unknown(name, NameKind::Type);
                Entity::Type(Type::ERROR)
            })),
            false => match self.lookup().member_of(scope, id, at) {
                Some(entity) if !entity.is_scope() => self.lookup().member_of(scope, hidden_tag(id), at),
                other => other,
            },
        };
        match earlier {
            None if scope.is_some_and(|scope| scope.is_type() && scope.name() == Some(id)) => {
                self.log.error(at, errors::member_named_as_class());
                None
            }
            None => {
                let path = self.new_type(kind, Some(RecordName::Tag(id)));
                self.add_member(scope, id, Entity::Type(path.ty()), at).then_some(path)
            }
            Some(Entity::Type(ty)) => {
                if name.qualifier.is_none() && name.arguments.is_none() {
                    self.noting(|notes| notes.member(scope, id, &Entity::Type(ty), at));
                }
                self.require_class(ty, kind, name)
            }
            Some(_) => self.require_class(Type::VOID, kind, name),
        }
    }

    fn require_class(&mut self, ty: Type, kind: RecordKind, name: &Name) -> Option<Path> {
        let class = ty.as_class().filter(|class| class.is_union() == (kind == RecordKind::Union));
        if class.is_none() {
            self.log.error_for(&[ty], name.at, errors::class_key_mismatch(name.id, kind.keyword()));
        }
        class
    }

    /// `struct name` as a type. If there is none, this declares it in the nearest block or namespace.
    pub fn elaborated_class(&mut self, kind: RecordKind, name: &Name) -> Type {
        let (id, at, is_in_function) =
            (name.id, name.at, self.scopes.function().is_some() && self.scopes.is_in_block());
        if name.qualifier.is_none() {
            self.note_identifier(id, at, Wanted::Scope);
        }
        let found = match name.qualifier.is_some() || name.arguments.is_some() {
            true => name.found.clone(),
            false => self.lookup().unqualified(id, Wanted::Scope, at),
        };
        match found.as_ref().and_then(|found| found.entity()) {
            Some(&(Entity::Type(ty) | Entity::Dependent(_, ty))) if ty.is_dependent() => ty,
            Some(&Entity::Type(ty)) => self.require_class(ty, kind, name).map_or(Type::ERROR, Path::ty),
            Some(_) => self.require_class(Type::VOID, kind, name).map_or(Type::ERROR, Path::ty),
            None if is_in_function || name.qualifier.is_some() => {
                self.declare_class(kind, name).map_or(Type::ERROR, Path::ty)
            }
            None => {
                let namespace = self.env.frame.namespace;
                let ty = namespace.child(PathSegment::Type(kind, RecordName::Tag(id))).ty();
                if self.declarations.is_reading_heads() {
                    self.add_member(Some(namespace), id, Entity::Type(ty), at);
                }
                ty
            }
        }
    }

    /// clang would pass the attributes of a declaration on to the definition, which here sees only its own.
    pub fn forbid_early_layout(&mut self, ty: Type, attributes: Attributes, at: TokenIndex) {
        if !attributes.packed && !attributes.has_aligned {
            return;
        }
        let is_defined = ty.as_class().is_some_and(|path| {
            self.scopes.answerer().is_open(path) || self.unit().complete_class(path, at).is_some()
        });
        if !is_defined {
            self.log.error(at, errors::misplaced_layout_attribute());
        }
    }

    /// Goes to the frame of a class, from which the blocks, the class and the `this` around it are out of sight.
    pub fn enter_class_scope(&mut self, frame: Frame) -> OutsideClass {
        OutsideClass {
            frame: self.env.replace_frame(frame),
            class: self.env.class.take(),
            this: self.env.this.take(),
            blocks: self.scopes.hide_blocks(),
        }
    }

    pub fn leave_class_scope(&mut self, outside: OutsideClass) {
        self.env.frame = outside.frame;
        self.env.class = outside.class;
        self.env.this = outside.this;
        self.scopes.restore_blocks(outside.blocks);
    }

    /// Opens a class, unless it is defined already. It comes between [`Self::enter_class_scope`] and its end.
    pub fn begin_class(
        &mut self,
        path: Path,
        visibility: Visibility,
        bindings: Option<Arguments>,
        at: TokenIndex,
    ) -> bool {
        let earlier =
            self.scopes.answerer().program.class(path).filter(|earlier| earlier.at != self.env.spot(at));
        if let Some(earlier) = &earlier {
            self.report_redefinition(path, at, earlier.at);
        } else if self.declarations.is_reading_heads()
            && self.scopes.answerer().program.recall(&Question::Class(path)).is_some()
        {
            self.log.error(at, errors::specialization_after_instantiation(path));
        } else if self.scopes.answerer().is_open(path) {
            self.log.error(at, errors::nested_redefinition(path));
        } else {
            self.env.frame = self.env.frame.with(Layer::Class(path));
            self.scopes.answerer().open_class(Class {
                bindings,
                ..Class::new(path, self.env.spot(at), self.env.frame.clone())
            });
            let record = RecordBuilder::new(path.ty().as_record().expect("a class is a record"), at);
            self.env.class = Some(OpenClass { path, visibility, record, unnamed: 0 });
            return true;
        }
        false
    }

    pub fn add_base(&mut self, ty: Type, visibility: Visibility, is_dependent: bool, at: TokenIndex) {
        if ty.is_dependent() {
            return;
        }
        let path = self.env.open_members().path;
        let base = ty.as_class().and_then(|base| self.unit().complete_class(base, at));
        let has = |base: Path| {
            self.scopes
                .answerer()
                .amend_class(path, |class| class.bases.iter().any(|other| other.class == base))
        };
        let problem = match &base {
            None if ty.as_class().is_some() => errors::incomplete_base(ty.bare()),
            None => errors::non_class_base(ty.bare()),
            Some(base) if base.is_union() || path.is_union() => errors::union_inheritance(ty.bare()),
            Some(base) if base.is(ClassTraits::FINAL) => errors::final_base(ty.bare()),
            Some(base) if has(base.path) => errors::duplicate_base(ty.bare()),
            Some(base)
                if self.scopes.answerer().amend_class(path, |class| class.base_count) + base.base_count
                    >= MAX_BASES =>
            {
                return self.log.reject(at, errors::too_many_bases(MAX_BASES));
            }
            Some(base) => {
                let Some(layout) = self.layout(ty.bare()) else { return };
                self.env.open_members().record.add_base(ty.bare(), layout, at);
                self.scopes.answerer().amend_class(path, |class| class.base_count += base.base_count + 1);
                let base = Base { class: base.path, visibility, is_dependent };
                return self.scopes.answerer().amend_class(path, |class| class.bases.push(base));
            }
        };
        self.log.error(at, problem);
    }

    /// One with no name is an anonymous union or struct, whose members become the class's.
    pub fn add_data_member(
        &mut self,
        declaration: &Declaration,
        width: Option<ExprId>,
        initializer: Option<TokenIndex>,
    ) {
        let Declaration { name, at, ty, .. } = *declaration;
        let is_mutable = declaration.traits.contains(Traits::MUTABLE);
        if declaration.traits.contains(Traits::CONSTEXPR) {
            self.log.error(at, errors::constexpr_data_member());
        }
        if is_mutable && (ty.qualifiers().contains(Qualifiers::CONST) || ty.as_reference().is_some()) {
            self.log.error(at, errors::mutable_const_member());
        }
        // A template's argument may have brought the address space of the object that it was deduced from.
        let ty = if self.env.frame.is_templated { ty.without_incidental_space() } else { ty };
        let ty = self.types().forbid_deduced(ty, at, "a data member");
        let (path, visibility) = (self.env.open_members().path, self.env.open_members().visibility);
        let index = self.scopes.answerer().amend_class(path, |class| class.subobject_count());
        let is_second = |class: &mut Class| class.data.iter().any(|member| member.initializer.is_some());
        if path.is_union() && ty.as_reference().is_some() {
            self.log.error(at, errors::reference_in_union());
        } else if path.is_union()
            && initializer.is_some()
            && self.scopes.answerer().amend_class(path, is_second)
        {
            self.log.error(at, errors::union_default_initializers());
        } else if initializer.is_some() && matches!(ty.as_array(), Some((_, None))) {
            self.log.error(at, errors::member_length_from_initializer());
        }
        let inner = ty.innermost().as_class().and_then(|inner| self.unit().complete_class(inner, at));
        match (name, &inner) {
            (Some(name), _)
                if !self.add_member(Some(path), name, Entity::Field(path, [index].into()), at) =>
            {
                return;
            }
            (None, Some(inner)) => {
                let mut members: Vec<_> = inner.members.iter().collect();
                members.sort_by_key(|(name, _)| name.text());
                for (&name, member) in members {
                    if let Entity::Field(_, route) = &member.entity {
                        self.add_member(
                            Some(path),
                            name,
                            Entity::Field(path, [&[index], &route[..]].concat().into()),
                            at,
                        );
                    }
                }
            }
            _ => {}
        }
        if let Some(name) = name {
            self.noting(|notes| notes.field(path, name, ty, at));
        }
        let stored = Declaration {
            ty: if ty.is_dependent() {
                Type::ERROR
            } else if width.is_some() {
                self.unit().bit_field_type(ty, at)
            } else {
                ty.stored()
            },
            name,
            storage: declaration.storage,
            is_inline: declaration.is_inline,
            is_kernel: declaration.is_kernel,
            attributes: declaration.attributes,
            ..Declaration::of(ty, at)
        };
        let width = width.map(|width| self.folded_integer(width, "a bit-field's width"));
        let mut open = self.env.class.take().expect("a class is open");
        let count = open.record.member_count;
        self.add_field(&mut open.record, &stored, width);
        if is_mutable {
            open.record.make_mutable();
        }
        let is_padding = open.record.member_count == count;
        self.env.class = Some(open);
        if is_padding {
            return;
        }
        let is_sound = ty.is_dependent() || self.layout(ty.innermost()).is_some();
        let member = DataMember {
            name,
            ty: if is_sound { ty } else { Type::ERROR },
            is_mutable,
            visibility,
            initializer,
        };
        self.scopes.answerer().amend_class(path, |class| class.data.push(member));
    }

    /// `friend`, before a class or a class template.
    pub fn befriend(&mut self, friend: Path, at: TokenIndex) {
        match self.env.open_class() {
            Some(path) => self.scopes.answerer().amend_class(path, |class| _ = class.friends.insert(friend)),
            None => self.log.reject(at, errors::friend_outside_class()),
        }
    }

    pub fn end_class(&mut self, attributes: Attributes, is_final: bool) -> Arc<Class> {
        let OpenClass { path, record, .. } = self.env.class.take().expect("a class is open");
        let mut class = self.scopes.answerer().close_class(path);
        let parts = (0..class.subobject_count())
            .filter_map(|field| class.subobject_type(field).innermost().as_class());
        let parts: Vec<Arc<Class>> =
            parts.filter_map(|part| self.unit().class(part, class.at.token)).collect();
        class.traits |= traits_of(&class, &parts);
        class.traits.set(ClassTraits::FINAL, is_final);
        class.cautions = attributes.cautions;
        if !class.frame.is_templated {
            self.warn_of_class(&class);
        }
        let record = self.laid_out(record, attributes, LayoutRules::Cpp { is_pod: declares_pod(&class) });
        class.record = record.map(|record| Arc::new(class_record(record, &class, &parts)));
        if let Some(record) = &class.record {
            class.traits.set(ClassTraits::EMPTY, record.class.is_empty);
            self.keep_record(record);
        }
        let class = Arc::new(class);
        self.noting(|notes| notes.class(&class));
        class
    }
}

/// Whether its own declarations let a class be a POD for the purpose of layout (Itanium ABI 1.1). That is C++03's
/// notion, which clang extends to members that are defaulted or deleted, and to move assignment.
fn declares_pod(class: &Class) -> bool {
    let is_copy = |function: &&Arc<Function>| copies(function) == Some(ReferenceKind::Lvalue);
    let mut special_members = (class.functions(sym::CONSTRUCTOR).iter())
        .chain(class.functions(sym::DESTRUCTOR))
        .chain(class.functions(sym::ASSIGN_OPERATOR).iter().filter(is_copy));
    let is_plain = |member: &DataMember| {
        member.visibility == Visibility::Public
            && member.initializer.is_none()
            && member.ty.as_reference().is_none()
            && !member.ty.innermost().is_atomic()
    };
    !class.path.is_closure()
        && class.bases.is_empty()
        && !special_members.any(is_user_provided)
        && class.data.iter().all(is_plain)
}

fn is_user_provided(function: &Arc<Function>) -> bool {
    !function.is(Traits::DEFAULTED | Traits::DELETED)
}

fn class_record(mut record: Record, class: &Class, parts: &[Arc<Class>]) -> Record {
    let copiers: Vec<_> =
        class.functions(sym::CONSTRUCTOR).iter().filter(|function| copies(function).is_some()).collect();
    record.is_pinned =
        class.functions(sym::DESTRUCTOR).iter().chain(copiers.iter().copied()).any(is_user_provided)
            || (!copiers.is_empty() && copiers.iter().all(|function| function.is(Traits::DELETED)))
            || parts.iter().any(|part| part.record.as_ref().is_some_and(|record| record.is_pinned));
    // Overloads and deduction see the type that a bit-field is declared with. Only operators promote it.
    for (index, field) in (0..).zip(&mut record.fields).filter(|(_, field)| field.bits.is_some()) {
        field.ty = class.subobject_type(index);
    }
    if record.is_pinned || record.fields.iter().any(|field| field.bits.is_some()) {
        record.fingerprint = Fingerprint::of(&(record.fingerprint, &record.fields, record.is_pinned));
    }
    record
}

/// `parts` are the classes of its subobjects.
fn traits_of(class: &Class, parts: &[Arc<Class>]) -> ClassTraits {
    let all_parts = |traits| parts.iter().all(|part| part.is(traits));
    let any_part = |traits| parts.iter().any(|part| part.is(traits));
    let is_usual = |function: &Arc<Function>| {
        function.is(Traits::DEFAULTED)
            && !function.is(Traits::DELETED | Traits::EXPLICIT)
            && function.visibility == Visibility::Public
    };
    let (constructors, assignments) =
        (class.functions(sym::CONSTRUCTOR), class.functions(sym::ASSIGN_OPERATOR));
    let has_reference = class.data.iter().any(|member| member.ty.as_reference().is_some());
    let has_member_pointer =
        class.data.iter().any(|member| member.ty.innermost().as_member_pointer().is_some());
    let has_const = class.data.iter().any(|member| member.ty.qualifiers().contains(Qualifiers::CONST));
    let has_initializer = class.data.iter().any(|member| member.initializer.is_some());
    let is_public = class.data.iter().all(|member| member.visibility == Visibility::Public);
    let mut defaults =
        constructors.iter().filter(|constructor| constructor.required() == 0 || constructor.head.is_some());
    let starts_bare = constructors.is_empty() || (defaults.clone().count() == 1 && defaults.all(is_usual));
    let may_take_itself = |function: &Arc<Function>| {
        copies(function).is_some() || (function.head.is_some() && function.required() <= 1)
    };
    let ends_bare =
        class.functions(sym::DESTRUCTOR).iter().all(is_usual) && all_parts(ClassTraits::ENDS_BARE);
    let keeps_copy =
        !constructors.iter().any(may_take_itself) && !assignments.iter().any(|f| copies(f).is_some());
    let has_rvalue_reference =
        class.data.iter().any(|m| matches!(m.ty.as_reference(), Some((_, ReferenceKind::Rvalue))));
    let has_own_constructor =
        constructors.iter().any(|c| !c.is(Traits::DEFAULTED | Traits::DELETED) || c.is(Traits::EXPLICIT));
    let is_aggregate = !has_own_constructor
        && is_public
        && class.inherits.is_empty()
        && class.bases.iter().all(|base| base.visibility == Visibility::Public)
        && !class.path.is_closure();

    let filled_bases =
        parts.iter().take(class.bases.len()).filter(|base| !base.is(ClassTraits::EMPTY)).count();
    let is_standard = filled_bases + usize::from(!class.data.is_empty()) <= 1
        && !has_reference
        && class.data.iter().all(|member| member.visibility == class.data[0].visibility);

    let rules = [
        (ClassTraits::STANDARD_LAYOUT, is_standard && all_parts(ClassTraits::STANDARD_LAYOUT)),
        (
            ClassTraits::STARTS_BARE,
            starts_bare
                && !has_initializer
                && !has_reference
                && !has_const
                && all_parts(ClassTraits::STARTS_BARE),
        ),
        (
            ClassTraits::COPIES_BITS,
            keeps_copy && !has_rvalue_reference && all_parts(ClassTraits::COPIES_BITS),
        ),
        (
            ClassTraits::ASSIGNS_BITS,
            assignments.is_empty() && !has_reference && !has_const && all_parts(ClassTraits::ASSIGNS_BITS),
        ),
        (ClassTraits::ENDS_BARE, ends_bare),
        (ClassTraits::AGGREGATE, is_aggregate),
        (ClassTraits::HOLDS_REFERENCE, has_reference || any_part(ClassTraits::HOLDS_REFERENCE)),
        (
            ClassTraits::HOLDS_MEMBER_POINTER,
            has_member_pointer || any_part(ClassTraits::HOLDS_MEMBER_POINTER),
        ),
    ];
    let mut traits: ClassTraits =
        rules.into_iter().filter(|&(_, holds)| holds).map(|(traits, _)| traits).collect();
    if class.path.is_closure() {
        traits -= ClassTraits::STARTS_BARE | ClassTraits::ASSIGNS_BITS;
    }
    traits
}
