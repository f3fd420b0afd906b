//! Initializers (C99 6.7.8): which part of an object each entry of a list goes to.

use std::collections::BTreeMap;
use std::mem;

use smallvec::{SmallVec, smallvec};

use super::Checker;
use crate::diagnostic::{Note, errors, warnings};
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::{Constant, ExprId, ExprKind, Initializer, Static};
use crate::types::{AddressSpace, RecordKind, Type, TypeKind};

/// The most copies of values that `[FIRST ... LAST]` may make in one definition, since nested ranges multiply.
const MAX_RANGE_COPIES: u64 = 1 << 20;

/// An initializer before it is known whether it is constant.
#[derive(Clone)]
pub(crate) enum Draft {
    Value(ExprId),
    /// By ascending index. The other parts are zero.
    Parts(Vec<(u64, Draft)>),
    /// Parts that a [`ListCursor`] is still being given out of order. None is left once it has finished.
    Scattered(Box<ScatteredParts>),
}

#[derive(Clone)]
pub(crate) struct ScatteredParts(BTreeMap<u64, Draft>);

/// Walks an aggregate as the entries of one pair of braces fill it.
pub(crate) struct ListCursor {
    draft: Draft,
    /// The way down to the current part. There is a level for each designator and each pair of braces left out.
    path: SmallVec<[Level; 4]>,
    /// After a range designator: its level in the path, and how many more elements get the same value.
    range: Option<(usize, u64)>,
    has_excess: bool,
    has_designators: bool,
    /// The first value that stands for an aggregate with no braces around it.
    first_elision: Option<TokenIndex>,
}

#[derive(Clone, Copy)]
struct Level {
    aggregate: Type,
    index: u64,
}

impl Draft {
    pub const ZERO: Draft = Draft::Parts(Vec::new());

    /// How many values it holds. A zero aggregate counts as one.
    fn value_count(&self) -> u64 {
        match self {
            Draft::Value(_) => 1,
            Draft::Parts(parts) => parts.iter().map(|(_, part)| part.value_count()).sum::<u64>().max(1),
            Draft::Scattered(_) => unreachable!("the list is finished"),
        }
    }

    /// The draft of one part, which is added if it is new. Naming a member of a union drops the others.
    fn part(&mut self, Level { aggregate, index }: Level) -> &mut Draft {
        match self {
            Draft::Value(_) => *self = Draft::ZERO,
            Draft::Parts(parts) if is_union(aggregate) => parts.retain(|&(other, _)| other == index),
            Draft::Parts(parts) if parts.last().is_some_and(|&(last, _)| last > index) => {
                *self = Draft::Scattered(Box::new(ScatteredParts(parts.drain(..).collect())));
            }
            _ => {}
        }
        match self {
            Draft::Value(_) => unreachable!("just replaced"),
            Draft::Parts(parts) => {
                if parts.last().is_none_or(|&(last, _)| last < index) {
                    parts.push((index, Draft::ZERO));
                }
                &mut parts.last_mut().expect("just added").1
            }
            Draft::Scattered(parts) => parts.0.entry(index).or_insert(Draft::ZERO),
        }
    }

    fn put_in_order(&mut self) {
        if let Draft::Scattered(parts) = self {
            *self = Draft::Parts(mem::take(&mut parts.0).into_iter().collect());
        }
        if let Draft::Parts(parts) = self {
            parts.iter_mut().for_each(|(_, part)| part.put_in_order());
        }
    }
}

impl ListCursor {
    pub fn new(aggregate: Type) -> Self {
        Self {
            draft: Draft::ZERO,
            path: smallvec![Level { aggregate, index: 0 }],
            range: None,
            has_excess: false,
            has_designators: false,
            first_elision: None,
        }
    }

    pub fn finish(mut self) -> Draft {
        if self.has_designators {
            self.draft.put_in_order();
        }
        self.draft
    }

    /// The aggregate that is being filled, and the index of its current part.
    pub fn position(&mut self) -> (Type, u64) {
        let Level { aggregate, index } = *self.level();
        (aggregate, index)
    }

    /// Goes back to the whole, where a designation starts.
    pub fn restart(&mut self) {
        self.path.truncate(1);
        self.has_designators = true;
    }

    fn level(&mut self) -> &mut Level {
        self.path.last_mut().expect("the outermost level stays")
    }

    fn current(&mut self) -> &mut Draft {
        self.path.iter().fold(&mut self.draft, |whole, &level| whole.part(level))
    }

    fn advance(&mut self) {
        let level = self.level();
        level.index = if is_union(level.aggregate) { u64::MAX } else { level.index.saturating_add(1) };
    }
}

fn is_union(ty: Type) -> bool {
    ty.as_record().is_some_and(|id| id.kind() == RecordKind::Union)
}

impl Checker<'_> {
    fn part_type(&mut self, Level { aggregate, index }: Level) -> Option<Type> {
        match aggregate.kind() {
            TypeKind::Array(element, length) => length.is_none_or(|length| index < length).then_some(element),
            TypeKind::Record(id) => {
                let field = self.record(id)?.fields.get(usize::try_from(index).ok()?)?.ty;
                // A flexible array has no room for any element.
                Some(match field.as_array() {
                    Some((element, None)) => Type::array(element, Some(0)),
                    _ => field,
                })
            }
            _ => Some(Type::ERROR),
        }
    }

    /// The type of the part that comes next, or `None` if the whole is full.
    pub fn next_part(&mut self, cursor: &mut ListCursor, at: TokenIndex) -> Option<Type> {
        loop {
            if let Some(ty) = self.part_type(*cursor.level()) {
                return Some(ty);
            }
            if cursor.path.len() == 1 {
                if !mem::replace(&mut cursor.has_excess, true) {
                    self.report_excess(cursor.level().aggregate, at);
                }
                return None;
            }
            cursor.path.pop();
            cursor.advance();
        }
    }

    pub fn report_excess(&mut self, ty: Type, at: TokenIndex) {
        // GNU C makes room for these, so a program that has them goes on to read them.
        if matches!(ty.as_array(), Some((_, Some(0)))) {
            self.log.error(at, errors::flexible_array_initializer());
            return;
        }
        self.log.warn(at, warnings::excess_initializers(ty.unqualified()));
    }

    /// Steps into the current part, for a further designator or for braces that were left out.
    pub fn descend(&mut self, cursor: &mut ListCursor) {
        let aggregate = self.part_type(*cursor.level()).unwrap_or(Type::ERROR);
        // clang would keep the rest of the value, and GCC would drop it.
        if let Draft::Value(whole) = *cursor.current()
            && aggregate.is_aggregate()
        {
            let expr = self.tree[whole];
            self.log.error_for(&[expr.ty], expr.at, errors::overridden_initializer());
        }
        cursor.path.push(Level { aggregate, index: 0 });
    }

    /// `.name`. Returns whether there is such a member.
    pub fn designate_member(&mut self, cursor: &mut ListCursor, name: Symbol, at: TokenIndex) -> bool {
        while let Some((index, field)) = self.field(cursor.level().aggregate, name, at) {
            cursor.level().index = index.into();
            if field.name.is_some() {
                return true;
            }
            self.descend(cursor);
        }
        false
    }

    /// `[first]` or `[first ... last]`. Returns whether there are such elements.
    pub fn designate_elements(&mut self, cursor: &mut ListCursor, first: ExprId, last: ExprId) -> bool {
        let (array, at) = (cursor.level().aggregate, self.tree[first].at);
        let Some(low) = self.require_integer(first, "an index in a designator") else { return false };
        let Some(high) = self.require_integer(last, "an index in a designator") else { return false };
        let problem = match array.as_array() {
            None => errors::designator_for_non_array(array.unqualified()),
            Some((_, length)) if low < 0 || high < low || high >= length.unwrap_or(u64::MAX).into() => {
                errors::designator_range(array.unqualified())
            }
            _ => {
                cursor.level().index = low as u64;
                cursor.range = (high > low).then_some((cursor.path.len() - 1, (high - low) as u64));
                return true;
            }
        };
        self.log.error_for(&[array], at, problem);
        false
    }

    /// Fills the current part, or each of a range, and moves to the next.
    pub fn put(&mut self, cursor: &mut ListCursor, draft: Draft, at: TokenIndex) {
        if let Some((level, repeats)) = cursor.range.take()
            && self.may_repeat(&draft, repeats, at)
        {
            for _ in 0..repeats {
                *cursor.current() = draft.clone();
                cursor.path[level].index += 1;
            }
        }
        if let Draft::Value(earlier) = mem::replace(cursor.current(), draft) {
            let note = Note::At(self.tree[earlier].at, "that one is here");
            self.log.warn(at, warnings::overriding_initializer()).note(note);
        }
        cursor.advance();
    }

    fn may_repeat(&mut self, draft: &Draft, repeats: u64, at: TokenIndex) -> bool {
        if let Err(value) = self.constant_draft(draft) {
            let expr = self.tree[value];
            self.log.error_for(&[expr.ty], expr.at, errors::range_value_not_constant());
            return false;
        }
        self.tree.range_copies =
            self.tree.range_copies.saturating_add(repeats.saturating_mul(draft.value_count()));
        if self.tree.range_copies > MAX_RANGE_COPIES {
            self.log.error(at, errors::too_many_range_copies(MAX_RANGE_COPIES));
        }
        self.tree.range_copies <= MAX_RANGE_COPIES
    }

    /// Puts an expression in the first part that it can initialize, as if braces had been written down to it.
    pub fn put_expression(&mut self, cursor: &mut ListCursor, value: ExprId) {
        let at = self.tree[value].at;
        let Some(mut ty) = self.next_part(cursor, at) else { return };
        while ty.is_aggregate() && !self.tree.initializes_whole(value, ty) {
            self.elide_braces(cursor, at);
            ty = self.part_type(*cursor.level()).unwrap_or_else(|| {
                self.log.error(at, errors::scalar_needs_braces(ty.unqualified()));
                Type::ERROR
            });
        }
        let draft = self.draft_of(value, ty);
        self.put(cursor, draft, at);
    }

    /// Steps into the current part for a value that has no braces around it.
    pub fn elide_braces(&mut self, cursor: &mut ListCursor, at: TokenIndex) {
        // In C++ a class that only wraps an array is meant to be initialized as that is.
        let whole = cursor.level().aggregate.as_class().and_then(|path| self.unit().class(path, at));
        if whole.is_none_or(|class| class.subobject_count() > 1) {
            cursor.first_elision.get_or_insert(at);
        }
        self.descend(cursor);
    }

    /// Warns of what a list leaves out, at its end. The caller passes over `{}` and `{0}`, the usual ways to clear anything.
    pub fn report_omissions(&mut self, cursor: &ListCursor, end: TokenIndex) {
        if let Some(at) = cursor.first_elision {
            self.log.warn(at, warnings::missing_braces());
        }
        let Level { aggregate, index } = cursor.path[0];
        let Some(id) = aggregate.as_record().filter(|_| !cursor.has_designators && cursor.path.len() == 1)
        else {
            return;
        };
        let omitted = match aggregate.as_class().and_then(|path| self.unit().class(path, end)) {
            Some(class) if class.is_union() => None,
            Some(class) => (index as u32..class.subobject_count())
                .filter_map(|field| class.data_member(field))
                .find(|member| member.initializer.is_none())
                .map(|member| (member.name, member.ty)),
            None => self
                .record(id)
                .and_then(|record| record.fields.get(index as usize))
                .map(|field| (field.name, field.ty)),
        };
        if let Some((Some(name), ty)) = omitted
            && !matches!(ty.as_array(), Some((_, None | Some(0))))
        {
            self.log.warn(end, warnings::missing_field_initializer(name));
        }
    }

    /// An expression as the initializer of an object of the given type.
    pub fn draft_of(&mut self, value: ExprId, ty: Type) -> Draft {
        let expr = self.tree[value];
        match (ty.kind(), expr.kind) {
            (TypeKind::Array(element, room), ExprKind::Static(string))
                if self.tree.initializes_whole(value, ty) =>
            {
                let length =
                    expr.ty.as_array().and_then(|(_, length)| length).expect("a string has a length");
                // Only the terminator may be left out in silence.
                if room.is_some_and(|room| room + 1 < length) {
                    self.report_excess(ty, expr.at);
                } else if room == Some(length - 1) {
                    self.log.warn(expr.at, warnings::unterminated_string(ty.unqualified()));
                }
                let characters = self.tree[string].value.clone().expect("a string has a value");
                let mut character = |index: u64| {
                    let bits = characters.part(index).bits().expect("a character");
                    (index, Draft::Value(self.tree.constant(element.unqualified(), bits, expr.at)))
                };
                Draft::Parts((0..length.min(room.unwrap_or(length))).map(&mut character).collect())
            }
            (TypeKind::Array(..), _) => {
                let message = errors::initializer_needs_braces(ty.unqualified());
                Draft::Value(self.invalid_for(&[expr.ty], expr.at, message))
            }
            (TypeKind::AtomicPointer(pointer, storage), _) => {
                let pointer = self.coerce(value, pointer);
                Draft::Value(self.cast(Type::scalar(storage), pointer, expr.at))
            }
            (TypeKind::Atomic(scalar), _) => Draft::Value(self.coerce(value, Type::scalar(scalar))),
            _ => Draft::Value(self.coerce(value, ty)),
        }
    }

    /// The type that an initializer gives an array whose length is not written.
    pub(super) fn completed(&mut self, ty: Type, draft: &Draft, at: TokenIndex) -> Type {
        match (ty.as_array(), draft) {
            (Some((element, None)), Draft::Parts(parts)) => {
                self.array_of(element, Some(parts.last().map_or(0, |&(last, _)| last + 1)), at)
            }
            (Some((_, None)), Draft::Value(_)) => Type::ERROR.qualified_like(ty),
            _ => ty,
        }
    }

    /// The value of a draft, or the first expression in it that is not constant.
    fn constant_draft(&mut self, draft: &Draft) -> Result<Constant, ExprId> {
        match draft {
            &Draft::Value(value) => self.evaluate(value).ok_or(value),
            Draft::Parts(parts) => {
                let mut constants = Vec::with_capacity(parts.len());
                for (index, part) in parts {
                    constants.push((*index, self.constant_draft(part)?));
                }
                Ok(Constant::from_parts(constants))
            }
            Draft::Scattered(_) => unreachable!("the list is finished"),
        }
    }

    /// The initial value of an object with static storage.
    pub fn static_value(&mut self, draft: &Draft) -> Constant {
        self.needing_constant(|this| this.constant_draft(draft)).unwrap_or_else(|value| {
            let expr = self.tree[value];
            self.log.error_for(&[expr.ty], expr.at, errors::initializer_not_constant());
            Constant::Zero
        })
    }

    /// The initializer of an object in private memory.
    pub(super) fn private_initializer(&mut self, draft: Draft) -> Initializer {
        let parts = match draft {
            Draft::Value(value) => return Initializer::Value(value),
            Draft::Parts(_)
                if let Some(value) = self.constant_draft(&draft).ok().filter(|c| !c.holds_address()) =>
            {
                return Initializer::Constant(value);
            }
            Draft::Parts(parts) => parts,
            Draft::Scattered(_) => unreachable!("the list is finished"),
        };
        Initializer::Aggregate(
            parts.into_iter().map(|(index, part)| (index, self.private_initializer(part))).collect(),
        )
    }

    /// `{}` for a type that is not an aggregate.
    pub fn zero(&mut self, ty: Type, at: TokenIndex) -> Draft {
        let zero = self.tree.constant(Type::INT, 0, at);
        self.draft_of(zero, ty)
    }

    /// `(type){…}` (C99 6.5.2.5).
    pub fn compound_literal(&mut self, ty: Type, draft: Draft, at: TokenIndex) -> ExprId {
        let ty = self.completed(ty, &draft, at);
        let Some(layout) = self.require_layout(ty, at, "the compound literal") else {
            return self.tree.error_node(at);
        };
        let space = ty.space().unwrap_or(AddressSpace::Private);
        match (self.is_in_function(), space) {
            (true, AddressSpace::Private) => {
                let initializer = self.private_initializer(draft);
                self.temporary(ty.in_space(space), initializer, at)
            }
            (true, _) => self.invalid(at, errors::compound_literal_address_space()),
            (false, _) => {
                let ty = ty.or_in_space(self.dialect.program_scope_space().unwrap_or(AddressSpace::Constant));
                let value = Some(self.static_value(&draft));
                let id = self.tree.add(Static {
                    name: None,
                    ty,
                    alignment: layout.alignment,
                    value,
                    variable: None,
                    at,
                });
                self.tree.node(ExprKind::Static(id), ty, at)
            }
        }
    }
}
