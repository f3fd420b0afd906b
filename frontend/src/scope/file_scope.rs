//! What the heads of a unit's items declare, in order.

use std::sync::Arc;

use super::constant_tables::ConstantTables;
use super::cpp::{Job, Program};
use super::layered::Layered;
use super::{Answer, CVariable, Entity, Host, Place, Question, Tag};
use crate::builtins::{self, Argument, BuiltinFunction, Resolution};
use crate::diagnostic::{Diagnostic, NameKind};
use crate::dialect::Dialect;
use crate::fingerprint::Fingerprint;
use crate::lex::CallCautions;
use crate::syntax::{Item, Symbol, TokenIndex};
use crate::types::{Path, Record, RecordId, Records, Signature, Type};

/// It depends on the items' heads alone, so an edit inside a body leaves it as it is, unless [`Self::reads_tables`].
#[derive(Debug, Default)]
pub struct FileScope {
    pub dialect: Dialect,
    /// In source order. Each is checked on its own.
    pub definitions: Vec<Definition>,
    /// Those of the heads, each with its item's position in the unit.
    pub diagnostics: Vec<(u32, Diagnostic)>,
    /// The declarations of C++, which the tables below cannot hold.
    pub program: Option<Program>,
    /// Whether a prototype was found, at the end, to mean a builtin.
    pub(super) repeats_builtins: bool,
    /// Whether a head has used an element of a constant array, whose initializer may be an item's body.
    pub reads_tables: bool,
    pub(super) tables: ConstantTables,
    pub(crate) symbols: Layered<Symbol, GlobalSymbol>,
    pub(crate) names: Layered<Symbol, History>,
    pub(crate) tags: Layered<Symbol, (Moment, Tag)>,
    pub(crate) records: Layered<RecordId, (Moment, Arc<Record>)>,

    // Only the lints read the rest, and no body asks for it.
    /// The enums of C that have names, with their enumerators.
    pub(super) enums: Layered<Path, (Moment, Enumerators)>,
    pub(super) enumerators: Layered<Symbol, (Moment, Path)>,
    /// For the names of C that have any. Those of a function are under its linkage name.
    pub(super) cautions: Layered<Symbol, (Moment, CallCautions)>,
}

const USUAL_OWN_DEFINITIONS: usize = 16;

type Enumerators = Box<[(Symbol, i128)]>;

/// How many definitions come before a point in the unit. A definition sees what was declared up to its own.
pub(crate) type Moment = u32;

/// What a name has meant. A later declaration may complete an array, give a value or add an overload.
#[derive(Clone, Debug)]
pub(crate) struct History {
    pub first_declared: Place,
    pub meanings: smallvec::SmallVec<[(Moment, Entity); 1]>,
}

/// A function with a body, or a variable with storage.
#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    /// The item's position in the unit.
    pub item: u32,
    pub header: Arc<Header>,
    /// Covers the header. With the item's fingerprint and the dialect, it is the key of the checked result.
    pub fingerprint: Fingerprint,
    /// In C++. The header is then only an outline, and the checked result has the whole one.
    pub job: Option<Job>,
}

/// What the declarations up to a definition say about it.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Header {
    pub name: Symbol,
    /// The name, mangled if it is overloadable. It identifies the definition within its unit.
    pub linkage_name: Symbol,
    /// A function type, or a variable's complete type with its address space.
    pub ty: Type,
    pub at: TokenIndex,
    /// The first token of the body or initializer. A variable may have none.
    pub body: Option<TokenIndex>,
    pub role: Role,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Function { parameters: Box<[Parameter]>, kernel: Option<KernelAttributes>, inlining: Inlining },
    Variable { alignment: u64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Parameter {
    pub name: Option<Symbol>,
    /// Adjusted, with its own qualifiers.
    pub ty: Type,
    pub at: TokenIndex,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct KernelAttributes {
    pub required_work_group_size: Option<[u32; 3]>,
    pub work_group_size_hint: Option<[u32; 3]>,
    pub vector_type_hint: Option<Type>,
    pub required_sub_group_size: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Inlining {
    #[default]
    Unspecified,
    /// `always_inline`.
    Always,
    /// `noinline`.
    Never,
}

impl Inlining {
    pub(crate) fn or(self, other: Self) -> Self {
        if self == Self::Unspecified { other } else { self }
    }
}

/// A function or variable, as all of the unit's declarations leave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GlobalSymbol {
    pub ty: Type,
    pub linkage: Linkage,
    /// An index into [`FileScope::definitions`].
    pub definition: Option<u32>,
    pub first_declared: Place,
    pub(crate) kernel: Option<KernelAttributes>,
    pub(crate) inlining: Inlining,
    /// When a declaration of C first says `inline`.
    pub(crate) inline_since: Option<Moment>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    Internal,
    /// Every declaration says `inline` and none `extern` (C99 6.7.4): emitted where used, never exported.
    Inline,
    External,
}

impl FileScope {
    /// Whether the heads up to a definition of it say all that the definition can ask, apart from the values of tables.
    pub fn depends_only_on_earlier_heads(&self) -> bool {
        !self.repeats_builtins && !self.reads_tables && self.program.is_none()
    }

    /// Lets the tables so far be shared.
    pub(super) fn seal(&mut self) {
        self.symbols.seal();
        self.names.seal();
        self.tags.seal();
        self.records.seal();
        self.enums.seal();
        self.enumerators.seal();
        self.cautions.seal();
    }

    /// A copy of one of C, for a unit that has these items. Their heads are those that it was made from.
    pub(super) fn for_items(&self, items: &[&Arc<Item>]) -> Self {
        let mut definitions = Vec::with_capacity(self.definitions.len() + USUAL_OWN_DEFINITIONS);
        definitions.extend_from_slice(&self.definitions);
        Self {
            definitions,
            diagnostics: self.diagnostics.clone(),
            program: None,
            tables: self.tables.for_items(items),
            symbols: self.symbols.clone(),
            names: self.names.clone(),
            tags: self.tags.clone(),
            records: self.records.clone(),
            enums: self.enums.clone(),
            enumerators: self.enumerators.clone(),
            cautions: self.cautions.clone(),
            ..*self
        }
    }

    /// A function or variable by its linkage name. One that only a block declares is not here.
    pub fn symbol(&self, linkage_name: Symbol) -> Option<&GlobalSymbol> {
        self.symbols.get(&linkage_name)
    }

    /// Where an ordinary identifier is first declared.
    pub fn declaration(&self, name: Symbol) -> Option<Place> {
        self.names.get(&name).map(|history| history.first_declared)
    }

    /// The names of a kind that an item can use, the builtins among them, in no particular order. `is_wanted` is asked
    /// first, since looking up each of the builtins takes long.
    pub fn names_of(
        &self,
        kind: NameKind,
        item: u32,
        is_wanted: impl Fn(&str) -> bool + Copy,
    ) -> impl Iterator<Item = Symbol> {
        let declared = self
            .names
            .iter()
            .filter(move |(name, history)| history.first_declared.item <= item && is_wanted(&name.text()));
        let own = declared.map(|(&name, history)| (name, history.meanings[0].1.clone()));
        let builtin = builtins::names(&self.dialect, is_wanted)
            .filter_map(|(name, builtin)| Some((name, Entity::of_builtin(builtin)?)));
        own.chain(builtin).filter(move |(_, entity)| entity.may_be(kind)).map(|(name, _)| name)
    }

    /// A variable of C, as it is at the end of the unit.
    pub fn variable(&self, name: Symbol) -> Option<&CVariable> {
        if let Entity::CVariable(variable) = self.view(Moment::MAX).name(name)? {
            Some(variable)
        } else {
            None
        }
    }

    /// The scope as the definition with this index sees it.
    pub fn view(&self, definition: u32) -> View<'_> {
        View { scope: self, moment: definition }
    }
}

/// The unit's final definitions of its records at file scope.
impl Records for FileScope {
    fn record(&self, id: RecordId) -> Option<&Record> {
        self.records.get(&id).map(|(_, record)| record.as_ref())
    }
}

impl Header {
    pub fn is_function(&self) -> bool {
        matches!(self.role, Role::Function { .. })
    }

    pub(crate) fn signature(&self) -> Signature {
        self.ty.as_function().expect("a function has a function type")
    }

    pub fn is_kernel(&self) -> bool {
        matches!(self.role, Role::Function { kernel: Some(_), .. })
    }
}

/// The file scope at one moment.
#[derive(Clone, Copy)]
pub struct View<'a> {
    scope: &'a FileScope,
    moment: Moment,
}

impl<'a> View<'a> {
    pub(crate) fn name(self, name: Symbol) -> Option<&'a Entity> {
        let meanings = &self.scope.names.get(&name)?.meanings;
        meanings[..meanings.partition_point(|(since, _)| *since <= self.moment)]
            .last()
            .map(|(_, entity)| entity)
    }

    fn tag(self, tag: Symbol) -> Option<Tag> {
        self.so_far(self.scope.tags.get(&tag)).copied()
    }

    pub(crate) fn record(self, id: RecordId) -> Option<&'a Arc<Record>> {
        self.so_far(self.scope.records.get(&id))
    }

    fn so_far<T>(self, entry: Option<&'a (Moment, T)>) -> Option<&'a T> {
        entry.filter(|(since, _)| *since <= self.moment).map(|(_, known)| known)
    }

    pub(crate) fn enumerators_of(self, path: Path) -> Option<&'a Enumerators> {
        self.so_far(self.scope.enums.get(&path))
    }

    pub(crate) fn enum_of(self, enumerator: Symbol) -> Option<Path> {
        self.so_far(self.scope.enumerators.get(&enumerator)).copied()
    }

    pub(crate) fn is_internal(self, linkage_name: Symbol) -> bool {
        self.scope.symbol(linkage_name).is_some_and(|symbol| symbol.linkage == Linkage::Internal)
    }

    pub(crate) fn is_inline(self, linkage_name: Symbol) -> bool {
        self.scope
            .symbol(linkage_name)
            .and_then(|symbol| symbol.inline_since)
            .is_some_and(|since| since <= self.moment)
    }

    pub(crate) fn has_cautions(self) -> bool {
        !self.scope.cautions.is_empty()
    }

    pub(crate) fn cautions(self, linkage_name: Symbol) -> CallCautions {
        self.so_far(self.scope.cautions.get(&linkage_name)).copied().unwrap_or_default()
    }

    /// A constant array that is defined before this point, with the scope as its initializer sees it.
    pub(crate) fn earlier_table(self, name: Symbol) -> Option<(&'a Definition, View<'a>)> {
        let index = self.scope.symbol(name)?.definition.filter(|&index| index < self.moment)?;
        let definition = &self.scope.definitions[index as usize];
        self.scope.tables.items.contains_key(&definition.item).then(|| (definition, self.scope.view(index)))
    }

    pub(crate) fn tables(self) -> &'a ConstantTables {
        &self.scope.tables
    }

    pub(crate) fn dialect(self) -> Dialect {
        self.scope.dialect
    }

    pub(crate) fn program(self) -> Option<&'a Program> {
        self.scope.program.as_ref()
    }

    /// Answers a question of C. Those of C++ may take a checker to work out.
    pub(crate) fn answer(self, question: &Question) -> Answer {
        let answer = match *question {
            Question::Identifier(name) => self.name(name).cloned().map(Answer::Entity),
            Question::Tag(tag) => self.tag(tag).map(Answer::Tag),
            Question::Record(id) => self.record(id).cloned().map(Answer::Record),
            _ => unreachable!("C asks nothing else"),
        };
        answer.unwrap_or_default()
    }
}

/// For a unit that does not change.
impl Host for View<'_> {
    fn view(&self) -> View<'_> {
        *self
    }

    fn builtin(&self, function: BuiltinFunction, arguments: &[Argument]) -> Resolution {
        builtins::resolve(function, arguments, &self.scope.dialect)
    }

    fn item(&self, position: u32) -> Arc<Item> {
        match self.program() {
            Some(program) => program.items()[position as usize].1.clone(),
            None => self.scope.tables.items[&position].clone(),
        }
    }

    fn edition(&self) -> u64 {
        0
    }
}
