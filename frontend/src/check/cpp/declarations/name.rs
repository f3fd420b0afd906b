//! What a declaration says of one name, and how a name joins the scope that it is declared in.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::check::Checker;
use crate::check::cpp::{Found, Wanted};
use crate::check::scopes::Meaning;
use crate::diagnostic::{NameKind, Note, errors};
use crate::scope::cpp::{
    BlockDirective, Frame, Function, Head, Member, Product, Publication, Sort, Spot, Subject, hidden_tag,
};
use crate::scope::{Entity, Linkage, Redeclaration, Tag};
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::types::{Arguments, Path, PathSegment, Pattern, Type};

/// `qualifier::id<arguments>`, with what lookup finds for it.
#[derive(Clone)]
pub(crate) struct Name {
    pub qualifier: Option<Qualifier>,
    pub id: Symbol,
    pub at: TokenIndex,
    /// That of a conversion function or a destructor.
    pub ty: Option<Type>,
    pub arguments: Option<Arguments>,
    /// With arguments, a template of types or variables is already replaced by its instance.
    pub found: Option<Found>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Qualifier {
    Namespace(Path),
    Type(Type),
}

/// The local types of a definition are numbered among those that are called alike (Itanium ABI 5.1.6, 5.1.8).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum LocalName {
    Named(Symbol),
    Unnamed,
    Closure(Type),
}

/// The definition, or the default initializer, that holds the local types that are declared now.
#[derive(Default)]
pub(crate) struct LocalTypes {
    holder: Path,
    counts: FxHashMap<LocalName, u32>,
}

impl LocalTypes {
    pub fn of(holder: Path) -> Self {
        Self { holder, counts: FxHashMap::default() }
    }
}

/// What one declaration leaves for the next.
#[derive(Default)]
pub(crate) struct Declarations {
    /// What is being defined. It has its class's access.
    pub(in crate::check) owner: Path,
    local_types: LocalTypes,
    /// What the heads define, if they are being read for the first time.
    pub(in crate::check) definitions: Option<Vec<(Subject, Linkage)>>,
    /// Whether declarations are under `extern "C"`.
    pub(in crate::check) has_c_linkage: bool,
    /// What the latest `auto` was deduced as.
    pub(in crate::check) last_auto: Option<Type>,
}

impl Declarations {
    pub fn of(owner: Path) -> Self {
        Self { owner, local_types: LocalTypes::of(owner), ..Self::default() }
    }

    /// For the heads, which are read one at a time and all add to `definitions`.
    pub fn collect_into(&mut self, definitions: Vec<(Subject, Linkage)>) {
        self.definitions = Some(definitions);
    }

    pub fn take_definitions(&mut self) -> Vec<(Subject, Linkage)> {
        self.definitions.take().unwrap_or_default()
    }

    pub fn is_reading_heads(&self) -> bool {
        self.definitions.is_some()
    }

    pub fn has_c_linkage(&self) -> bool {
        self.has_c_linkage
    }

    pub fn set_c_linkage(&mut self, has_c_linkage: bool) {
        self.has_c_linkage = has_c_linkage;
    }

    pub fn take_last_auto(&mut self) -> Option<Type> {
        self.last_auto.take()
    }

    /// `template declaration`, which exports an instance. Its definition may come later.
    pub fn instantiate_explicitly(&mut self, subject: Subject) {
        if let Some(definitions) = &mut self.definitions {
            definitions.push((subject, Linkage::External));
        }
    }
}

/// The `template <…>` before a declaration.
pub(crate) struct Templated {
    /// The last one. It has no parameters in an explicit specialization or instantiation.
    pub head: Arc<Head>,
    /// The frame outside that head.
    pub frame: Frame,
    /// The first `template`, and the frame there.
    pub start: TokenIndex,
    pub outermost: Frame,
    pub is_instantiation: bool,
    /// Whether this is being read for an instance of the class that it is a member of.
    pub is_replay: bool,
}

impl Name {
    pub fn new(id: Symbol, at: TokenIndex, found: Option<Found>) -> Self {
        Self { qualifier: None, id, at, ty: None, arguments: None, found }
    }

    pub fn entity(&self) -> Option<&Entity> {
        self.found.as_ref()?.entity()
    }

    /// The type that it names. A class template's name stands for the class that an initializer deduces.
    pub fn as_type(&self) -> Option<Type> {
        match *self.entity()? {
            Entity::Type(ty) => Some(ty),
            Entity::Dependent(Sort::Template, _) => Some(Type::ERROR),
            Entity::Template(template, Product::Class) => Some(Type::pattern(Pattern::Deduced(template))),
            _ => None,
        }
    }
}

impl Qualifier {
    pub fn path(self) -> Option<Path> {
        match self {
            Qualifier::Namespace(path) => Some(path),
            Qualifier::Type(ty) => ty.as_class().or(ty.as_enum()),
        }
    }

    pub fn is_dependent(self) -> bool {
        matches!(self, Qualifier::Type(ty) if ty.is_dependent())
    }
}

impl Templated {
    /// Whether it ends in `template <>`.
    pub fn is_specialization(&self) -> bool {
        self.own_head().is_none() && !self.is_instantiation && !self.is_replay
    }

    /// The head, if it makes a template of what follows.
    pub fn own_head(&self) -> Option<&Arc<Head>> {
        Some(&self.head).filter(|head| !head.parameters.is_empty())
    }
}

impl Checker<'_> {
    /// What holds the next type that has no scope of its own to be in.
    pub fn next_local_scope(&mut self, name: LocalName) -> Path {
        let LocalTypes { holder, counts } = &mut self.declarations.local_types;
        let ordinal = *counts.entry(name).and_modify(|count| *count += 1).or_default();
        let owner = match *holder {
            namespace if namespace.is_namespace() => {
                let head = self.item.portable_fingerprints().head.to_bits() as u64;
                namespace.child(PathSegment::Named(Symbol::intern(&format!("__item_{head:x}"))))
            }
            definition => definition,
        };
        owner.child(PathSegment::Local { tokens: self.item.fingerprint.to_bits() as u64, ordinal })
    }

    /// Checks a default initializer. It is read again for each use, but its lambdas, and so their statics, are one.
    pub fn with_local_types_of<T>(&mut self, holder: Path, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.declarations.local_types, LocalTypes::of(holder));
        let outcome = check(self);
        self.declarations.local_types = outer;
        outcome
    }

    /// Gives a name a meaning, whatever it had before.
    pub fn set_member(&mut self, scope: Option<Path>, name: Symbol, entity: Entity, at: TokenIndex) {
        self.noting(|notes| notes.member(scope, name, &entity, at));
        match scope {
            None => {
                if let Entity::Type(ty) = entity {
                    self.scopes.tags.bind(name, ty.as_record().map_or(Tag::Enum(ty), Tag::Record), at);
                }
                self.scopes.names.bind(name, Meaning::Entity(entity), at);
            }
            Some(scope) if !self.scopes.answerer().is_open(scope) => {
                self.scopes.publish(Publication::Name(scope, name, self.env.item, entity))
            }
            Some(class) => {
                let open = self.env.class.as_ref().filter(|open| open.path == class);
                let visibility = open.map(|open| open.visibility).unwrap_or_default();
                self.scopes
                    .answerer()
                    .amend_class(class, |class| class.members.insert(name, Member { entity, visibility }));
            }
        }
    }

    /// Declares a name that a scope must not have yet, though a type may be repeated, and a class may share
    /// its name with a variable or function. Returns whether it could.
    pub fn add_member(&mut self, scope: Option<Path>, name: Symbol, entity: Entity, at: TokenIndex) -> bool {
        self.noting(|notes| notes.member(scope, name, &entity, at));
        let is_tag = |entity: &Entity| matches!(*entity, Entity::Type(ty) if ty.as_class().or(ty.as_enum()).is_some_and(|path| path.name() == Some(name)));
        match self.lookup().member_of(scope, name, at) {
            None => self.set_member(scope, name, entity, at),
            Some(earlier) if is_tag(&earlier) && !entity.is_scope() => {
                self.set_member(scope, hidden_tag(name), earlier, at);
                self.set_member(scope, name, entity, at);
            }
            Some(earlier) if is_tag(&entity) && !earlier.is_scope() => {
                self.set_member(scope, hidden_tag(name), entity, at)
            }
            Some(earlier) => match earlier.redeclared_as(&entity, name, self.dialect.language) {
                Ok(Redeclaration::Repeats) => {}
                Ok(Redeclaration::Completes) => self.set_member(scope, name, entity, at),
                Err(problem) => {
                    self.log.error(at, problem);
                    return false;
                }
            },
        }
        true
    }

    /// Declares a name in the current scope.
    pub fn declare(&mut self, name: Symbol, entity: Entity, at: TokenIndex) {
        self.add_member(self.scopes.declaring(&self.env), name, entity, at);
    }

    /// Declares a variable of the function in the current block.
    pub fn declare_local(&mut self, name: Symbol, named: Meaning, at: TokenIndex) {
        self.noting(|notes| notes.local(name, &named, at));

        if self.env.frame.parameters().any(|(parameter, _)| *parameter == name) {
            self.log.error(at, errors::shadowed_template_parameter(name)).is_certain = true;
        }
        if let Some(earlier) = self.scopes.rival(name)
            && !matches!(earlier.meaning, Meaning::Entity(Entity::Type(ty)) if ty.as_class().is_some())
        {
            let note = Note::At(earlier.at, "first declared here");
            self.log.error(at, errors::redeclaration(name)).note(note);
        }
        self.scopes.names.bind(name, named, at);
    }

    /// Enters a namespace, which is declared if it is new.
    pub fn open_namespace(&mut self, name: Option<Symbol>, is_inline: bool, at: TokenIndex) {
        let outer = self.env.frame.namespace;
        let own = |scope: Path| scope.child(PathSegment::Namespace(name));
        let found = name.and_then(|name| {
            self.lookup().qualified(Qualifier::Namespace(outer), name, Wanted::Anything, at)
        });
        let path = match found.as_ref().and_then(Found::entity) {
            Some(&Entity::Namespace(path))
                if path == own(path.parent()) && self.lookup().is_inline_in(path.parent(), outer) =>
            {
                path
            }
            _ => own(outer),
        };
        if let Some(name) = name.filter(|_| path == own(outer)) {
            self.add_member(Some(outer), name, Entity::Namespace(path), at);
        }
        if is_inline {
            self.set_member(Some(path), sym::INLINE, Entity::Namespace(path), at);
        }
        if is_inline || name.is_none() {
            self.nominate(path, at);
        }
        self.env.frame = Frame::of(path);
    }

    /// The namespace that a name has to be.
    pub fn require_namespace(&mut self, name: &Name) -> Option<Path> {
        match name.entity() {
            Some(&Entity::Namespace(path)) => return Some(path),
            None if name.id.text() == "std" => {
                self.log.excluded(name.at, "standard library, so there is no `std`")
            }
            _ => self.log.reject(name.at, errors::not_a_namespace(name.id)),
        }
        None
    }

    /// `using namespace`.
    pub fn nominate(&mut self, namespace: Path, at: TokenIndex) {
        let scope = self.scopes.declaring(&self.env);
        match scope {
            Some(scope) if scope.is_namespace() => {
                self.scopes.publish(Publication::Directive(scope, namespace, self.env.item))
            }
            Some(_) => return self.log.reject(at, errors::using_directive_in_class()),
            None => {
                let directive = BlockDirective { earlier: self.lookup().nominator_of_blocks(), namespace };
                self.scopes.publish(Publication::BlockDirective(directive));
                self.set_member(None, sym::USING_DIRECTIVE, Entity::Nominated(directive.nominator()), at);
            }
        }
        self.noting(|notes| notes.directive(scope, namespace));
    }

    /// `using qualifier::name` (10.3.3).
    pub fn using_declaration(&mut self, name: &Name) {
        let (id, at, scope) = (name.id, name.at, self.scopes.declaring(&self.env));
        let Some(qualifier) = name.qualifier else {
            return self.log.reject(at, errors::unqualified_using_declaration());
        };
        let class = scope.filter(|scope| scope.is_type());
        if let (Some(class), Qualifier::Type(ty)) = (class, qualifier)
            && let Some(base) = ty.as_class()
        {
            if self.unit().routes(class, base, at).is_empty() {
                return self.log.reject(at, errors::not_a_base(base, class));
            }
            if id == sym::CONSTRUCTOR {
                return self.scopes.answerer().amend_class(class, |class| class.inherits.push(base));
            }
        }
        let is_of_class = matches!(qualifier, Qualifier::Type(ty) if ty.as_class().is_some());
        if is_of_class && class.is_none() {
            return self.log.reject(at, errors::using_member_outside_class());
        }
        let Some(entity) = name.entity().cloned() else {
            let is_implicit = id == sym::ASSIGN_OPERATOR || qualifier.is_dependent();
            return if !is_implicit {
                self.report_unknown(name, NameKind::Value);
            };
        };
        self.unit().check_name_access(name);
        let Entity::Functions(functions) = entity else {
            // The namespace's own overloads will take the builtin's place, so it is kept beside them.
            if matches!(entity, Entity::Builtin(_)) && scope.is_some_and(Path::is_namespace) {
                self.set_member(scope, hidden_tag(id), entity.clone(), at);
            }
            if !(matches!(entity, Entity::Builtin(_)) && self.lookup().member_of(scope, id, at).is_some()) {
                self.declare(id, entity, at);
            }
            return;
        };
        let converts = |function: &&Arc<Function>| {
            function.head.is_some() || Some(function.signature().result) == name.ty.map(Type::bare)
        };
        let functions = if id == sym::CONVERSION {
            functions.iter().filter(converts).cloned().collect()
        } else {
            functions
        };
        let visibility = self.env.visibility();
        let adopted = |function: &Arc<Function>| match class {
            Some(home) => Arc::new(Function { home, visibility, ..Function::clone(function) }),
            None => function.clone(),
        };
        match self.lookup().member_of(scope, id, at) {
            Some(Entity::Functions(earlier)) => {
                let is_visible = |new: &&Arc<Function>| {
                    class.is_none()
                        || !earlier
                            .like(new)
                            .iter()
                            .any(|own| Some(own.path.owner()) == class && own.clashes_with(new))
                };
                let all =
                    earlier.joined(&functions.iter().filter(is_visible).map(adopted).collect::<Vec<_>>());
                self.set_member(scope, id, Entity::Functions(all), at);
            }
            _ if class.is_none() => self.declare(id, Entity::Functions(functions), at),
            _ => self.declare(id, Entity::Functions(functions.iter().map(adopted).collect()), at),
        }
    }

    pub fn report_redefinition(&mut self, what: impl std::fmt::Display, at: TokenIndex, earlier: Spot) {
        self.log.error_about(at, errors::redefinition(what), earlier, "first defined here");
    }
}
