//! Picks from many overloads the few that a call could mean, so that it does not take as long as they are many.
//!
//! A parameter and an argument each have a few [`Kinship`]s, and the argument converts only if they share one.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::resolution::SHOWN_CANDIDATES;
use crate::check::cpp::classes::special::copies;
use crate::check::cpp::{Answerer, Found, Lookup, add_functions};
use crate::scope::cpp::{CallOutline, Class, FEW, Function, Kinship, Many, Overloads, Traits};
use crate::scope::{Answer, Entity, Question};
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::tree::ExprId;
use crate::types::{AddressSpace, Arguments, Path, Pattern, TemplateArgument, Type};

fn core(ty: Type) -> Type {
    ty.derivations().last().unwrap_or(ty)
}

fn lengths(ty: Type) -> impl Iterator<Item = Kinship> {
    ty.derivations().filter_map(|ty| ty.as_array()?.1).map(Kinship::Length)
}

/// Deduction may overlook the qualifiers of a type, and the type of a value.
fn by_argument(template: Path, argument: TemplateArgument) -> Option<Kinship> {
    let plain = match argument {
        TemplateArgument::Type(ty) if !ty.is_dependent() => TemplateArgument::Type(core(ty).unqualified()),
        TemplateArgument::Value(_, bits) => TemplateArgument::Value(Type::VOID, bits),
        _ => return None,
    };
    Some(Kinship::Instance(template, plain))
}

/// Those of a function's parameter, without a constructor's conversion.
fn own_kinships(function: &Function, position: usize) -> Vec<Kinship> {
    let parameters = &function.signature().parameters;
    let is_spare = function.signature().variadic && position >= parameters.len();
    if is_spare || parameters.iter().take(position + 1).any(|ty| ty.expanded().is_some()) {
        return vec![Kinship::Any];
    }
    let Some(&ty) = parameters.get(position) else { return Vec::new() };
    let is_deduced = |argument| matches!(argument, TemplateArgument::Type(ty) if matches!(ty.as_pattern(), Some(Pattern::Parameter { .. })));
    match core(ty).as_pattern() {
        Some(Pattern::Instance(template, arguments))
            if !function.path.is_pattern() && arguments.flattened().any(is_deduced) =>
        {
            // A value after a deduced type may yet be converted to that.
            let leading = arguments.flattened().map_while(|argument| by_argument(template, argument));
            let types =
                arguments.flattened().filter(|argument| matches!(argument, TemplateArgument::Type(_)));
            let given = leading.chain(types.filter_map(|argument| by_argument(template, argument))).next();
            vec![given.unwrap_or(Kinship::Template(template)), Kinship::AnyTemplate]
        }
        _ if ty.is_dependent() => vec![Kinship::Any],
        _ => {
            let named = core(ty).as_class().or(core(ty).as_enum()).map(Kinship::Named);
            let takes_null = ty.referent().is_pointer() || ty.referent().as_member_pointer().is_some();
            let own = named.or_else(|| lengths(ty).next()).unwrap_or(Kinship::Builtin);
            [own].into_iter().chain(takes_null.then_some(Kinship::Null)).collect()
        }
    }
}

impl<'a> Answerer<'a> {
    pub fn shortlist(&self, many: &Many, call: &CallOutline) -> Overloads {
        let ((id, age), mut fewest) = (many.id_and_age(), None);
        for (position, kinships) in call.arguments.iter().enumerate() {
            let Some(kinships) = kinships else { continue };
            // The heads know less of the classes than the bodies do, and so have an index of their own.
            let key = (id, position, self.host.is_some());
            let indexed = self.program.with_parameters(key, |index| index.age);
            let added = many.added_since(indexed).into_iter();
            let added =
                added.map(|(slot, function)| (slot, self.aside().kinships(&function, position))).collect();
            let count = self.program.with_parameters(key, |index| {
                index.extend(added, age);
                index.count(kinships)
            });
            if fewest.is_none_or(|(least, _, _)| count < least) {
                fewest = Some((count, key, kinships));
            }
        }
        let slots =
            fewest.map(|(_, key, kinships)| self.program.with_parameters(key, |index| index.slots(kinships)));
        with_first(many, slots.unwrap_or_else(|| (0..age).collect()))
    }

    fn kinships(&'a self, function: &Function, position: usize) -> Vec<Kinship> {
        let mut kinships = own_kinships(function, position);
        kinships.extend((position == 0 && function.required() == 0).then_some(Kinship::Absent));
        let parameter = function.signature().parameters.get(position).copied();
        let holder = parameter.and_then(|ty| ty.referent().as_member_pointer()?.0.as_class());
        if let Some(class) = holder.filter(|&class| !function.path.is_pattern() && self.has_no_bases(class)) {
            kinships.retain(|&kinship| kinship != Kinship::Builtin);
            kinships.push(Kinship::MemberOf(class));
        }
        if let Some(class) = parameter.and_then(|ty| ty.referent().as_class()) {
            kinships.extend(self.kinships_by_constructors(class).unwrap_or_else(|| vec![Kinship::Any]));
        }
        kinships
    }

    fn has_no_bases(&'a self, path: Path) -> bool {
        !path.is_in_instance()
            && matches!(self.answer(&Question::Class(path)).without_errors(), Answer::Class(class) if class.bases.is_empty() && class.record.is_some())
    }

    /// What a class's constructors convert from, if that is known and is little.
    fn kinships_by_constructors(&'a self, path: Path) -> Option<Vec<Kinship>> {
        // A later head may yet specialize an instance.
        if self.host.is_none() && path.is_in_instance() {
            return None;
        }
        let answer = self.answer(&Question::Class(path));
        let Answer::Class(class) = answer.without_errors() else { return None };
        let constructors = class.functions(sym::CONSTRUCTOR);
        if !answer.errors().is_empty() || !class.inherits.is_empty() || constructors.len() > FEW {
            return None;
        }
        let converting = constructors.iter().filter(|constructor| !constructor.is(Traits::EXPLICIT));
        Some(converting.flat_map(|constructor| own_kinships(constructor, 0)).collect())
    }
}

/// The first few are always there, for an error to list.
fn with_first(many: &Many, mut slots: Vec<usize>) -> Overloads {
    slots.extend(0..SHOWN_CANDIDATES);
    Overloads::Few(many.select(slots).into())
}

impl Lookup<'_, '_> {
    /// Some of the functions, among which the arguments choose as they would among all.
    pub fn shortlist(
        &mut self,
        functions: &Overloads,
        arguments: &[ExprId],
        has_template_arguments: bool,
        at: TokenIndex,
    ) -> Vec<Arc<Function>> {
        let many = match functions {
            Overloads::Many(many) if !self.unit.scopes.answerer().is_aside => many,
            Overloads::United(united) => {
                let [mut all, more] = united
                    .sets
                    .each_ref()
                    .map(|set| self.shortlist(set, arguments, has_template_arguments, at));
                add_functions(&mut all, &more);
                return all;
            }
            _ => return functions.to_vec(),
        };
        if self.tree.any_dependent(arguments) {
            return with_first(many, Vec::new()).to_vec();
        }
        let types: Vec<Type> = arguments.iter().map(|&argument| self.tree[argument].ty.bare()).collect();
        if types.iter().all(|ty| ty.shape().is_some())
            && let Some(rivals) = many.rivals_of_exact_match(&types)
            && rivals.len() <= FEW
        {
            return with_first(many, rivals).to_vec();
        }
        let mut kinships: Vec<_> =
            arguments.iter().map(|&argument| self.kinships_of_argument(argument)).collect();
        // With its template's arguments given, a parameter may be left with nothing to deduce.
        kinships
            .iter_mut()
            .flatten()
            .for_each(|all| all.extend(has_template_arguments.then_some(Kinship::AnyTemplate)));
        kinships.extend(arguments.is_empty().then(|| Some(vec![Kinship::Absent, Kinship::Any])));
        match self
            .unit
            .ask(Question::Shortlist(many.clone(), Arc::new(CallOutline { arguments: kinships })), at)
        {
            Answer::Entity(Entity::Functions(few)) => few.to_vec(),
            _ => unreachable!("the question has one kind of answer"),
        }
    }

    pub fn shortlist_of(
        &mut self,
        found: Option<Found>,
        operands: &[ExprId],
        at: TokenIndex,
    ) -> Vec<Arc<Function>> {
        let functions = found.as_ref().and_then(Found::overloads);
        functions.map_or(Vec::new(), |functions| self.shortlist(functions, operands, false, at))
    }

    /// `None` if it may convert to anything.
    fn kinships_of_argument(&mut self, argument: ExprId) -> Option<Vec<Kinship>> {
        let (ty, at) = (self.tree[argument].ty, self.tree[argument].at);
        if self.tree.is_list(argument) {
            return None;
        }
        let mut kinships = vec![Kinship::Any];
        kinships.extend(self.tree.is_null_literal(argument, self.item).then_some(Kinship::Null));
        self.add_kinships(&mut kinships, ty, at);
        for function in
            ty.as_class().map(|class| self.unit.conversion_functions(class, at)).unwrap_or_default()
        {
            let result = function.signature().result;
            if result.is_dependent() {
                return None;
            }
            self.add_kinships(&mut kinships, result.referent(), at);
        }
        Some(kinships)
    }

    fn add_kinships(&mut self, kinships: &mut Vec<Kinship>, ty: Type, at: TokenIndex) {
        kinships.extend(ty.as_class().is_none().then_some(Kinship::Builtin));
        kinships
            .extend(ty.as_member_pointer().and_then(|(class, _)| class.as_class()).map(Kinship::MemberOf));
        kinships.extend(ty.is_null_pointer().then_some(Kinship::Null));
        kinships.extend(lengths(ty).chain(core(ty).as_enum().map(Kinship::Named)));
        let (mut pending, mut seen) = (Vec::from_iter(core(ty).as_class()), FxHashSet::default());
        while let Some(path) = pending.pop() {
            if seen.insert(path) {
                kinships.extend([Kinship::Named(path), Kinship::Template(path.primary())]);
                let arguments = path.arguments().into_iter().flat_map(Arguments::flattened);
                kinships.extend(arguments.filter_map(|argument| by_argument(path.primary(), argument)));
                pending.extend(
                    self.unit.class(path, at).iter().flat_map(|class| &class.bases).map(|base| base.class),
                );
            }
        }
    }

    /// The same, without most of those that cannot take these arguments.
    pub fn special_members_for(
        &mut self,
        path: Path,
        name: Symbol,
        arguments: &[ExprId],
        at: TokenIndex,
    ) -> Vec<Arc<Function>> {
        let Some(class) = self.unit.complete_class(path, at) else { return Vec::new() };
        let declared = self.declared_for(&class, name, arguments, at);
        self.unit.with_implicit(declared, path, name, at)
    }

    fn declared_for(
        &mut self,
        class: &Class,
        name: Symbol,
        arguments: &[ExprId],
        at: TokenIndex,
    ) -> Vec<Arc<Function>> {
        let declared = class.members.get(&name).and_then(|member| member.entity.overloads());
        declared.map_or(Vec::new(), |declared| self.shortlist(declared, arguments, false, at))
    }

    /// Those that can make an object in the address space of `ty` and may take the arguments, the inherited ones among them.
    pub fn constructors(&mut self, ty: Type, arguments: &[ExprId], at: TokenIndex) -> Vec<Arc<Function>> {
        let Some(path) = ty.as_class() else { return Vec::new() };
        let mut all = self.special_members_for(path, sym::CONSTRUCTOR, arguments, at);
        self.add_inherited(&mut all, path, arguments, at);
        // An implicit constructor does for constant memory too, since that is filled while compiling.
        let space = ty.space().unwrap_or(AddressSpace::Private);
        let fits = |constructor: &Arc<Function>, own: AddressSpace| {
            own.encloses(space)
                || (own == self.unit.scopes.dialect.default_pointee_space()
                    && constructor.is(Traits::DEFAULTED))
        };
        all.retain(|constructor| {
            constructor
                .receiver
                .and_then(|receiver| receiver.ty.space())
                .is_some_and(|own| fits(constructor, own))
        });
        all
    }

    /// Those that can convert from another type, which the implicit ones cannot.
    pub(super) fn converting_constructors(
        &mut self,
        path: Path,
        argument: ExprId,
        at: TokenIndex,
    ) -> Vec<Arc<Function>> {
        let mut all = self
            .unit
            .complete_class(path, at)
            .map_or(Vec::new(), |class| self.declared_for(&class, sym::CONSTRUCTOR, &[argument], at));
        self.add_inherited(&mut all, path, &[argument], at);
        all.retain(|constructor| {
            constructor.receiver.and_then(|r| r.ty.space()).is_some_and(|s| s.encloses(AddressSpace::Private))
        });
        all
    }

    fn add_inherited(
        &mut self,
        all: &mut Vec<Arc<Function>>,
        path: Path,
        arguments: &[ExprId],
        at: TokenIndex,
    ) {
        for base in self.unit.class(path, at).map_or(Vec::new(), |class| class.inherits.clone()) {
            let mut inherited = self
                .unit
                .class(base, at)
                .map_or(Vec::new(), |class| self.declared_for(&class, sym::CONSTRUCTOR, arguments, at));
            self.add_inherited(&mut inherited, base, arguments, at);
            inherited.retain(|new| copies(new).is_none() && !all.iter().any(|own| own.clashes_with(new)));
            all.append(&mut inherited);
        }
    }
}
