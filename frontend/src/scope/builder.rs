//! Adds declarations to a file scope, merging those of one name by C's rules of linkage (C99 6.2.2, 6.9.2).

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::file_scope::{History, Moment};
use super::layered::Layered;
use super::{
    CFunction, COverloads, CVariable, Definition, Entity, FileScope, GlobalSymbol, Header, Inlining,
    KernelAttributes, Linkage, Parameter, Place, Redeclaration, Role, Tag, View, check_variable_linkage,
    merged_type,
};
use crate::builtins::{self, Argument, Builtin};
use crate::diagnostic::{Diagnostic, Message, Note, errors, warnings};
use crate::dialect::Dialect;
use crate::fingerprint::Fingerprint;
use crate::lex::CallCautions;
use crate::syntax::{Item, Symbol, TokenIndex};
use crate::tree::{Constant, is_immutable};
use crate::types::{Path, Record, RecordId, RecordOwner, Type};

pub(crate) struct ScopeBuilder {
    scope: FileScope,
    /// The position of the item that is being read.
    item: u32,
    current_item: Option<Arc<Item>>,
    /// How many records with no name each owner has.
    ordinals: Layered<RecordOwner, u32>,
    /// Variables with no initializer so far, with their alignments. They are defined at the end, unless a
    /// later declaration defines them.
    tentative: Vec<(Symbol, u64, Place)>,
    pub forward_declarations: ForwardDeclarations,
    /// Whether a function has the name of a builtin.
    may_repeat_builtins: bool,
}

/// The file scope of C as it stands after some of a unit's items. Any unit that begins with the same heads can go on from it,
/// unless it [reads tables](Self::reads_tables).
pub struct Prefix(ScopeBuilder);

impl Prefix {
    /// See [`FileScope::reads_tables`].
    pub fn reads_tables(&self) -> bool {
        self.0.scope.reads_tables
    }

    pub fn item_count(&self) -> u32 {
        self.0.item
    }

    pub fn definition_count(&self) -> usize {
        self.0.scope.definitions.len()
    }

    /// Gives the items that are yet to be read too. `items` begin with those that it has.
    pub(crate) fn resume<'a>(&self, items: &'a [&'a Arc<Item>]) -> (ScopeBuilder, &'a [&'a Arc<Item>]) {
        let builder = ScopeBuilder {
            scope: self.0.scope.for_items(items),
            current_item: None,
            ordinals: self.0.ordinals.clone(),
            tentative: self.0.tentative.clone(),
            forward_declarations: self.0.forward_declarations.clone(),
            ..self.0
        };
        (builder, &items[self.0.item as usize..])
    }
}

/// For types that are not defined yet: whether a declaration has made them `packed`, and their `aligned`.
pub(crate) type ForwardDeclarations = FxHashMap<Type, (bool, Option<u64>)>;

pub(crate) struct FunctionDeclaration {
    pub name: Symbol,
    pub function: CFunction,
    pub at: TokenIndex,
    pub linkage: Linkage,
    pub overloadable: bool,
    pub kernel: Option<KernelAttributes>,
    pub inlining: Inlining,
    pub is_inline: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct VariableDeclaration {
    pub name: Symbol,
    pub ty: Type,
    pub at: TokenIndex,
    pub alignment: u64,
    /// `None` under `extern`, which takes the linkage of an earlier declaration.
    pub linkage: Option<Linkage>,
}

impl ScopeBuilder {
    pub fn new(dialect: Dialect) -> Self {
        let scope = FileScope { dialect, ..FileScope::default() };
        Self {
            scope,
            item: 0,
            current_item: None,
            ordinals: Layered::default(),
            tentative: Vec::new(),
            forward_declarations: FxHashMap::default(),
            may_repeat_builtins: false,
        }
    }

    pub fn view(&self) -> View<'_> {
        self.scope.view(Moment::MAX)
    }

    /// Comes before an item's head is read.
    pub fn begin_item(&mut self, item: &Arc<Item>) {
        self.current_item = Some(item.clone());
    }

    pub fn end_item(&mut self, diagnostics: Vec<Diagnostic>) {
        self.scope.diagnostics.extend(diagnostics.into_iter().map(|diagnostic| (self.item, diagnostic)));
        self.item += 1;
    }

    pub fn pause(mut self) -> Prefix {
        self.scope.reads_tables |= self.scope.tables.is_any_read();
        self.scope.definitions.shrink_to_fit();
        self.scope.seal();
        self.ordinals.seal();
        Prefix(self)
    }

    pub fn finish(mut self) -> FileScope {
        for (name, alignment, place) in std::mem::take(&mut self.tentative) {
            let GlobalSymbol { ty, definition, .. } = self.scope.symbols[&name];
            if definition.is_none() {
                // An array whose length is never given has one element.
                if matches!(ty.as_array(), Some((_, None))) {
                    let warning = Diagnostic::new(place.token, warnings::tentative_array(name));
                    self.scope.diagnostics.push((place.item, warning));
                }
                let ty =
                    ty.as_array().map_or(ty, |(element, length)| Type::array(element, length.or(Some(1))));
                let role = Role::Variable { alignment };
                self.item = place.item;
                self.add_definition(Header {
                    name,
                    linkage_name: name,
                    ty,
                    at: place.token,
                    body: None,
                    role,
                });
            }
        }
        if self.may_repeat_builtins {
            self.forget_prototypes_of_builtins();
        }
        self.scope.reads_tables |= self.scope.tables.is_any_read();
        self.scope.definitions.shrink_to_fit();
        self.scope
    }

    fn now(&self) -> Moment {
        self.scope.definitions.len() as Moment
    }

    fn place(&self, token: TokenIndex) -> Place {
        Place { item: self.item, token }
    }

    fn current(&self, name: Symbol) -> Option<&Entity> {
        self.scope.names.get(&name)?.meanings.last().map(|(_, entity)| entity)
    }

    fn set(&mut self, name: Symbol, entity: Entity, at: TokenIndex) {
        let (now, first_declared) = (self.now(), self.place(at));
        let history = self
            .scope
            .names
            .get_or_insert_with(name, || History { first_declared, meanings: Default::default() });
        if history.meanings.last().is_none_or(|(_, current)| *current != entity) {
            if history.meanings.last().is_some_and(|&(since, _)| since == now) {
                history.meanings.pop();
            }
            history.meanings.push((now, entity));
        }
    }

    pub fn next_ordinal(&mut self, owner: RecordOwner) -> u32 {
        let count = self.ordinals.get_or_insert_with(owner, || 0);
        std::mem::replace(count, *count + 1)
    }

    pub fn declare_tag(&mut self, name: Symbol, tag: Tag) {
        self.scope.tags.insert(name, (self.now(), tag));
    }

    pub fn is_defined(&self, id: RecordId) -> bool {
        self.view().record(id).is_some()
    }

    pub fn define_record(&mut self, record: Arc<Record>) {
        self.scope.records.insert(record.id, (self.now(), record));
    }

    pub fn define_enum(&mut self, path: Path, enumerators: Box<[(Symbol, i128)]>) {
        let now = self.now();
        enumerators.iter().for_each(|&(name, _)| self.scope.enumerators.insert(name, (now, path)));
        self.scope.enums.insert(path, (now, enumerators));
    }

    /// The first declaration that has any counts.
    pub fn add_cautions(&mut self, linkage_name: Symbol, cautions: CallCautions) {
        let now = self.now();
        self.scope.cautions.get_or_insert_with(linkage_name, || (now, cautions));
    }

    /// A typedef, an enumerator or a sampler.
    pub fn declare_name(&mut self, name: Symbol, entity: Entity, at: TokenIndex) -> Result<(), Diagnostic> {
        let language = self.scope.dialect.language;
        match self.current(name).map(|earlier| earlier.redeclared_as(&entity, name, language)) {
            None | Some(Ok(Redeclaration::Completes)) => self.set(name, entity, at),
            Some(Ok(Redeclaration::Repeats)) => {}
            Some(Err(problem)) => return Err(conflict(name, at, problem)),
        }
        Ok(())
    }

    /// Replaces an enumerator, whose type is settled only at the end of its enum.
    pub fn retype_enumerator(&mut self, name: Symbol, entity: Entity, at: TokenIndex) {
        if let Some(Entity::Constant(..)) = self.current(name) {
            self.set(name, entity, at);
        }
    }

    /// Returns the function as all its declarations so far make it.
    pub fn declare_function(&mut self, new: &FunctionDeclaration) -> Result<CFunction, Diagnostic> {
        let FunctionDeclaration { name, at, .. } = *new;
        let current = self.current(name).cloned();
        self.may_repeat_builtins |=
            current.is_none() && builtins::lookup(name, &self.scope.dialect).is_some();
        let has_same_name = |earlier: &CFunction| earlier.linkage_name == new.function.linkage_name;
        let is_same = |earlier: &CFunction| {
            has_same_name(earlier) || earlier.signature().has_parameters_of(&new.function.signature())
        };
        let earlier = match &current {
            None => None,
            Some(Entity::CFunction(earlier)) => {
                Some(*earlier).filter(|one| !new.overloadable || is_same(one))
            }
            Some(Entity::COverloads(overloads)) => {
                overloads.find_like(&new.function.signature().parameters, is_same).or_else(|| {
                    self.scope.symbols.get(&new.function.linkage_name)?;
                    overloads.to_vec().into_iter().find(has_same_name)
                })
            }
            Some(_) => return Err(conflict(name, at, errors::redeclared_as_function(name))),
        };
        if let Some(CFunction { ty: earlier, .. }) =
            earlier.filter(|earlier| !earlier.ty.is_compatible(new.function.ty))
        {
            return Err(conflict(name, at, errors::conflicting_types(name, new.function.ty, earlier)));
        }
        let mut function = earlier.unwrap_or(new.function);
        function.never_returns |= new.function.never_returns;
        let now = self.now();
        let symbol = self.symbol(function.linkage_name, function.ty, new.linkage, at);
        if symbol.ty != function.ty {
            return Err(conflict(name, at, errors::linkage_name_taken(name, function.linkage_name)));
        }
        symbol.linkage = match (symbol.linkage, new.linkage) {
            (Linkage::Internal, _) => Linkage::Internal,
            (_, Linkage::Internal) => return Err(conflict(name, at, errors::static_after_external(name))),
            (Linkage::Inline, Linkage::Inline) => Linkage::Inline,
            _ => Linkage::External,
        };
        if let Some(attributes) = new.kernel {
            symbol.kernel = Some(attributes.or(symbol.kernel.unwrap_or_default()));
        }
        symbol.inlining = new.inlining.or(symbol.inlining);
        symbol.inline_since = symbol.inline_since.or(new.is_inline.then_some(now));
        if earlier.is_none() {
            let entity = match current {
                None if !new.overloadable => Entity::CFunction(function),
                Some(Entity::COverloads(overloads)) => Entity::COverloads(overloads.with(function)),
                Some(Entity::CFunction(first)) => {
                    Entity::COverloads(COverloads::default().with(first).with(function))
                }
                _ => Entity::COverloads(COverloads::default().with(function)),
            };
            self.set(name, entity, at);
        } else if earlier != Some(function) && matches!(current, Some(Entity::CFunction(_))) {
            self.set(name, Entity::CFunction(function), at);
        }
        Ok(function)
    }

    /// Gives a body to a function that has just been declared.
    pub fn define_function(
        &mut self,
        (name, at): (Symbol, TokenIndex),
        CFunction { linkage_name, ty, .. }: CFunction,
        parameters: Box<[Parameter]>,
        body: TokenIndex,
    ) -> Result<(), Diagnostic> {
        let GlobalSymbol { definition, kernel, inlining, .. } = self.scope.symbols[&linkage_name];
        if let Some(earlier) = definition {
            let is_namesake = self.scope.definitions[earlier as usize].header.name == name;
            let problem = if is_namesake {
                errors::redefinition(name)
            } else {
                errors::duplicate_linkage_name(linkage_name)
            };
            return Err(conflict(name, at, problem));
        }
        let role = Role::Function { parameters, kernel, inlining };
        self.add_definition(Header { name, linkage_name, ty, at, body: Some(body), role });
        Ok(())
    }

    /// Returns the variable's type, which an earlier declaration may have completed.
    pub fn declare_variable(&mut self, new: VariableDeclaration) -> Result<Type, Diagnostic> {
        let VariableDeclaration { name, at, alignment, .. } = new;
        let variable = match self.current(name) {
            None if self.scope.symbol(name).is_none() => CVariable { ty: new.ty, alignment, value: None },
            Some(Entity::CVariable(earlier)) => {
                let ty =
                    merged_type(name, earlier.ty, new.ty).map_err(|problem| conflict(name, at, problem))?;
                CVariable { ty, alignment, ..earlier.clone() }
            }
            _ => return Err(conflict(name, at, errors::redeclared_as_variable(name))),
        };
        let ty = variable.ty;
        let symbol = self.symbol(name, ty, new.linkage.unwrap_or(Linkage::External), at);
        check_variable_linkage(name, symbol.linkage, new.linkage)
            .map_err(|problem| conflict(name, at, problem))?;
        symbol.ty = ty;
        self.set(name, Entity::CVariable(variable), at);
        Ok(ty)
    }

    pub fn define_tentatively(&mut self, variable: VariableDeclaration) {
        self.tentative.push((variable.name, variable.alignment, self.place(variable.at)));
    }

    /// Gives an initializer to a variable that has just been declared. `value` is for others to fold.
    pub fn define_variable(
        &mut self,
        VariableDeclaration { name, ty, at, alignment, .. }: VariableDeclaration,
        value: Option<Constant>,
        initializer: TokenIndex,
    ) -> Result<(), Diagnostic> {
        let symbol = self.declared(name);
        if symbol.definition.is_some() {
            return Err(conflict(name, at, errors::redefinition(name)));
        }
        symbol.ty = ty;
        self.set(name, Entity::CVariable(CVariable { ty, alignment, value: value.map(Arc::new) }), at);
        if ty.is_array() && is_immutable(ty) {
            self.scope.tables.items.insert(self.item, self.current_item.clone().expect("an item has begun"));
        }
        let role = Role::Variable { alignment };
        self.add_definition(Header { name, linkage_name: name, ty, at, body: Some(initializer), role });
        Ok(())
    }

    fn symbol(
        &mut self,
        linkage_name: Symbol,
        ty: Type,
        linkage: Linkage,
        at: TokenIndex,
    ) -> &mut GlobalSymbol {
        let first_declared = self.place(at);
        let inlining = Inlining::Unspecified;
        let new = GlobalSymbol {
            ty,
            linkage,
            definition: None,
            first_declared,
            kernel: None,
            inlining,
            inline_since: None,
        };
        self.scope.symbols.get_or_insert_with(linkage_name, || new)
    }

    fn declared(&mut self, linkage_name: Symbol) -> &mut GlobalSymbol {
        self.scope
            .symbols
            .get_or_insert_with(linkage_name, || unreachable!("it is declared before it is defined"))
    }

    fn add_definition(&mut self, header: Header) {
        let index = self.now();
        let symbol = self.declared(header.linkage_name);
        (symbol.definition, symbol.ty) = (Some(index), header.ty);
        let fingerprint = Fingerprint::of(&header);
        self.scope.definitions.push(Definition {
            item: self.item,
            header: Arc::new(header),
            fingerprint,
            job: None,
        });
    }

    /// A prototype that repeats a builtin's, and is never given a body, means the builtin.
    fn forget_prototypes_of_builtins(&mut self) {
        let FileScope { dialect, names, symbols, repeats_builtins, .. } = &mut self.scope;
        names.unshare().retain(|&name, history| {
            let is_builtin = |function: &CFunction| {
                symbols[&function.linkage_name].definition.is_none()
                    && repeats_builtin(name, function, dialect)
            };
            let functions = match history.meanings.last() {
                Some((_, Entity::CFunction(function))) if is_builtin(function) => vec![*function],
                Some((_, Entity::COverloads(overloads))) => overloads.to_vec(),
                _ => return true,
            };
            if !functions.iter().any(is_builtin) {
                return true;
            }
            *repeats_builtins = true;
            let (mut own, mut sifted) = (COverloads::default(), 0);
            for (_, entity) in &mut history.meanings {
                if let Entity::COverloads(overloads) = entity {
                    let added = functions[sifted..overloads.count()].iter().copied();
                    own = added.filter(|function| !is_builtin(function)).fold(own, COverloads::with);
                    (sifted, *overloads) = (overloads.count(), own.clone());
                }
            }
            own.count() > 0
        });
    }
}

fn repeats_builtin(name: Symbol, function: &CFunction, dialect: &Dialect) -> bool {
    let Some(Builtin::Function(builtin)) = builtins::lookup(name, dialect) else { return false };
    let signature = function.signature();
    let arguments: Vec<Argument> = signature.parameters.iter().map(|&ty| Argument::of_type(ty)).collect();
    // Only a builtin can be variadic.
    signature.variadic
        || builtins::resolve(builtin, &arguments, dialect).is_ok_and(|overload| {
            overload.result.unqualified() == signature.result && *overload.parameters == *signature.parameters
        })
}

fn conflict(name: Symbol, at: TokenIndex, problem: Message) -> Diagnostic {
    let mut diagnostic = Diagnostic::new(at, problem);
    diagnostic.note(Note::Declaration(name, "first declared here"));
    diagnostic
}

impl KernelAttributes {
    /// Each attribute, from `self` if it is there.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            required_work_group_size: self.required_work_group_size.or(other.required_work_group_size),
            work_group_size_hint: self.work_group_size_hint.or(other.work_group_size_hint),
            vector_type_hint: self.vector_type_hint.or(other.vector_type_hint),
            required_sub_group_size: self.required_sub_group_size.or(other.required_sub_group_size),
        }
    }
}
