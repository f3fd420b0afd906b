//! Lists in braces (C++17 11.6.4), and aggregates, which C's cursor walks.

use std::rc::Rc;
use std::sync::Arc;

use super::initializer_list::listed_type;
use crate::check::cpp::Reread;
use crate::check::tree::{Category, Designator, ListEntry};
use crate::check::{Checker, Draft, ListCursor};
use crate::diagnostic::{errors, warnings};
use crate::scope::cpp::{ClassTraits, Function, Traits};
use crate::syntax::TokenIndex;
use crate::tree::{Constant, Expr, ExprId, ExprKind, Initializer, fold};
use crate::types::{AddressSpace, Scalar, Type};

/// The most elements that are left out of a list and each need a constructor's call.
const MAX_FILLED_ELEMENTS: u64 = 1 << 14;

impl Checker<'_> {
    /// The answer is kept. A list is tried before it is used, and so would be twice as often for each list around it.
    pub fn can_list_initialize(&mut self, to: Type, list: ExprId) -> bool {
        self.tree.list_trial(to, list).unwrap_or_else(|| {
            let is_possible = self.is_possible(|this| this.list_initialize(to, list, false));
            self.tree.keep_list_trial(to, list, is_possible);
            is_possible
        })
    }

    pub(super) fn list_initialize(&mut self, to: Type, list: ExprId, is_direct: bool) -> ExprId {
        let at = self.tree[list].at;
        if self.mode.is_speculative && to.as_class().is_some() && self.tree.list_trial(to, list) == Some(true)
        {
            return self.stand_in(to.bare(), at);
        }
        let Some(entries) = self.tree.list_entries(list).filter(|_| !to.is_dependent()) else {
            return self.tree.error_node(at);
        };
        let values: Vec<ExprId> = entries.iter().map(|entry| entry.value).collect();
        let is_designated = entries.iter().any(|entry| !entry.designators.is_empty());
        let only = match values[..] {
            [only] if !is_designated && !self.tree.is_list(only) => Some(only),
            _ => None,
        };
        let whole = only.filter(|&only| {
            let from = self.tree[only].ty;
            self.unit().distance_to_base(from, to.referent(), at).is_some() && !to.is_array()
                || to.is_array() && self.tree.initializes_whole(only, to)
        });
        if let Some(whole) = whole {
            return if is_direct {
                self.direct_initialize(to, &[whole], at)
            } else {
                self.copy_initialize(to, whole)
            };
        }
        if to.as_reference().is_some() {
            let temporary = self.list_initialize(to.referent().bare(), list, false);
            let temporary = self.tree.retype(temporary, self.tree[temporary].ty.bare());
            return self.copy_initialize(to, temporary);
        }
        if let Some(element) = listed_type(to) {
            return self.initializer_list(to, element, &entries, at);
        }
        if self.unit().is_aggregate(to, at) {
            return self.aggregate(to, &entries, at);
        }
        if is_designated {
            return self.invalid(at, errors::designator_for_non_aggregate(to.bare()));
        }
        if let Some(constructors) = self.list_constructors(to, list) {
            return self.construct_among(&constructors, to, &[list], is_direct, at);
        }
        if values.is_empty() {
            return self.value_initialize(to, at);
        }
        if to.as_class().is_some() {
            return self.construct_from_list(to, &values, is_direct, at);
        }
        if let Some((element, 2..)) = to.shape() {
            let mut lane = |part: ExprId| match self.tree[part].ty.is_vector() {
                true => part,
                false => self.without_narrowing(Type::scalar(element), part),
            };
            let parts: Vec<ExprId> = values.into_iter().map(&mut lane).collect();
            return self.vector_of(to.unqualified(), &parts, at);
        }
        match values[..] {
            [only]
                if is_direct
                    && self.unit().enum_is(to, ClassTraits::FIXED_ENUM, at)
                    && self.tree[only].ty.as_class().is_none() =>
            {
                let number = self.without_narrowing(to.underlying(), only);
                self.tree.retype(number, to.bare())
            }
            [only] if is_direct && self.tree[only].ty.as_class().is_some() => {
                self.direct_initialize(to, &[only], at)
            }
            [only] => {
                if self.tree.is_list(only) && to.as_scalar().is_some() {
                    self.log.warn(self.tree[only].at, warnings::many_braces());
                }
                self.without_narrowing(to, only)
            }
            _ => self.invalid(at, errors::too_many_initializers(to.bare())),
        }
    }

    fn construct_from_list(
        &mut self,
        to: Type,
        values: &[ExprId],
        is_direct: bool,
        at: TokenIndex,
    ) -> ExprId {
        if self.require_layout(to, at, "this object").is_none() {
            return self.tree.error_node(at);
        }
        let mut constructors = self.lookup().constructors(to, values, at);
        // A list in a list does not become a copy of what it could make by itself (16.3.3.1/4).
        if matches!(values, [only] if self.tree.is_list(*only)) {
            constructors.retain(|constructor| {
                constructor
                    .signature()
                    .parameters
                    .first()
                    .is_none_or(|first| first.referent().bare() != to.bare())
            });
        }
        self.construct_among(&constructors, to, values, is_direct, at)
    }

    fn construct_among(
        &mut self,
        constructors: &[Arc<Function>],
        to: Type,
        values: &[ExprId],
        is_direct: bool,
        at: TokenIndex,
    ) -> ExprId {
        let Some(constructor) = self.choose_constructor(constructors, to, values, at) else {
            return self.tree.error_node(at);
        };
        if !is_direct && constructor.is(Traits::EXPLICIT) && !self.mode.is_speculative {
            let message = errors::explicit_constructor(to.bare());
            self.log.error_about(at, message, constructor.spot(), "declared here");
            return self.tree.error_node(at);
        }
        for (&value, &parameter) in values.iter().zip(constructor.signature().parameters.iter()) {
            self.forbid_narrowing(parameter.referent(), value);
        }
        self.call_constructor(to, &constructor, values, at)
    }

    pub(super) fn without_narrowing(&mut self, to: Type, value: ExprId) -> ExprId {
        self.forbid_narrowing(to, value);
        self.copy_initialize(to, value)
    }

    /// 11.6.4/7.
    fn forbid_narrowing(&mut self, to: Type, value: ExprId) {
        let Expr { ty, at, .. } = self.tree[value];
        let Some((from, into)) =
            ty.underlying().as_scalar().zip(to.as_scalar()).filter(|(from, into)| from != into)
        else {
            return;
        };
        let always_fits = match (from.is_float(), into.is_float()) {
            (true, true) => into >= from,
            (false, false) if into == Scalar::Bool => false,
            (false, false) => {
                from == Scalar::Bool
                    || (into.bits() > from.bits() && (into.is_signed_integer() || !from.is_signed_integer()))
            }
            _ => false,
        };
        // An enum with no fixed type has only the values that its enumerators need.
        let is_loose_enum = ty.as_enum().is_some()
            && !self.unit().enum_is(ty, ClassTraits::FIXED_ENUM, at)
            && into.is_integer();
        if always_fits || self.mode.is_speculative || (is_loose_enum && self.tree.bits(value).is_none()) {
            return;
        }
        let bits = self.tree.bits(value).or_else(|| self.constant_value(value).ok()?.bits());
        let fits = bits.is_some_and(|bits| {
            let converted = fold::convert(from, into, bits);
            match (from.is_float(), into.is_float()) {
                (true, false) => false,
                (true, true) => {
                    let is_infinite = |scalar, bits| {
                        [f64::INFINITY, f64::NEG_INFINITY].map(|end| fold::round(scalar, end)).contains(&bits)
                    };
                    is_infinite(from, bits) || !is_infinite(into, converted)
                }
                (false, true) => fold::convert(into, from, converted) == bits,
                (false, false) => from.value_of(bits) == into.value_of(converted),
            }
        });
        if !fits {
            self.log.error(at, errors::narrowing(ty.bare(), to.bare())).help("cast it, if that is meant");
        }
    }

    fn draft_of_entries(&mut self, ty: Type, entries: &[ListEntry]) -> Option<Draft> {
        let mut cursor = ListCursor::new(ty.bare());
        for entry in entries {
            if !self.designate(&mut cursor, &entry.designators)
                || !self.put_entry(&mut cursor, entry.value, ty.space())
            {
                return None;
            }
        }
        if let Some(last) =
            entries.last().filter(|last| entries.len() > 1 || self.tree.bits(last.value) != Some(0))
        {
            self.report_omissions(&cursor, self.tree[last.value].at);
        }
        Some(cursor.finish())
    }

    /// The entries of an inner list that only fills in parts, as one in C does. A later designator can amend those.
    fn plain_entries(&mut self, ty: Type, list: ExprId) -> Option<Rc<[ListEntry]>> {
        let (entries, at) = (self.tree.list_entries(list)?, self.tree[list].at);
        let may_be_whole = matches!(&*entries, [only] if self.tree[only.value].ty.is_aggregate());
        let is_sized = !matches!(ty.as_array(), Some((_, None)));
        (!may_be_whole
            && is_sized
            && self.unit().is_aggregate(ty, at)
            && self.unit().is_zero_by_default(ty, at))
        .then_some(entries)
    }

    fn aggregate(&mut self, ty: Type, entries: &Rc<[ListEntry]>, at: TokenIndex) -> ExprId {
        let Some(mut draft) = self.draft_of_entries(ty, entries) else { return self.tree.error_node(at) };
        let ty = self.completed(ty, &draft, at).bare();
        if ty.holds_error() || self.require_layout(ty, at, "this object").is_none() {
            return self.tree.error_node(at);
        }
        if self.unit().is_zero_by_default(ty, at) {
            return self.object_of(ty, draft, at);
        }
        if entries.is_empty() && ty.is_array() {
            let empty = self.tree.list(Vec::new(), at);
            return self.each_element(ty, at, &|this, element| this.list_initialize(element, empty, false));
        }
        // A default member initializer can use the members before it.
        self.build_in_place(ty, Type::VOID, at, |this, pointer| {
            let object = this.referent(pointer, false);
            this.fill_gaps(object, &mut draft, at);
            this.object_of(ty, draft, at)
        })
    }

    pub fn object_of(&mut self, ty: Type, draft: Draft, at: TokenIndex) -> ExprId {
        if let Draft::Value(value) = draft {
            return value;
        }
        let ty = self.completed(ty, &draft, at).bare();
        let initializer = self.private_initializer(draft);
        let initializer = self.tree.add(initializer);
        let object = self.tree.node(ExprKind::Object(initializer), ty, at);
        self.note_aggregate(object)
    }

    fn designate(&mut self, cursor: &mut ListCursor, designators: &[Designator]) -> bool {
        designators.iter().enumerate().all(|(position, designator)| {
            if position == 0 {
                cursor.restart()
            } else {
                self.descend(cursor)
            }
            match *designator {
                Designator::Member(name, at) => self.designate_member(cursor, name, at),
                Designator::Elements(first, last) => self.designate_elements(cursor, first, last),
            }
        })
    }

    /// Puts a value in the first part that it can initialize, as if braces had been written down to it.
    fn put_entry(&mut self, cursor: &mut ListCursor, value: ExprId, space: Option<AddressSpace>) -> bool {
        let (at, reported) = (self.tree[value].at, self.log.count());
        loop {
            let Some(stored) = self.next_part(cursor, at) else {
                self.log.truncate(reported);
                self.log.error(at, errors::too_many_initializers(cursor.position().0));
                return false;
            };
            let (whole, index) = cursor.position();
            let class = whole.as_class().and_then(|path| self.unit().class(path, at));
            let ty = class.map_or(stored, |class| class.subobject_type(index as u32));
            if let Some(entries) = self.plain_entries(ty, value) {
                return self
                    .draft_of_entries(ty, &entries)
                    .map(|draft| self.put(cursor, draft, at))
                    .is_some();
            }
            let is_whole = self.tree.is_list(value)
                || !self.unit().is_aggregate(ty, at)
                || match ty.is_array() {
                    true => {
                        self.tree.initializes_whole(value, ty)
                            || self.tree.classify(value) == (ty.bare(), Category::Prvalue)
                    }
                    false => self.sequence_to(value, ty, true).is_some(),
                };
            if is_whole {
                if ty.as_scalar().is_some()
                    && self.tree.list_entries(value).is_some_and(|inner| !inner.is_empty())
                {
                    self.log.warn(at, warnings::braced_scalar());
                }
                let placed = space.filter(|_| ty.is_aggregate()).map_or(ty, |space| ty.in_space(space));
                let value = self.without_narrowing(placed, value);
                let draft = self.draft_of_object(value);
                self.put(cursor, draft, at);
                return true;
            }
            if self.layout(ty).is_some_and(|layout| layout.size == 0) || self.unit().is_empty_class(ty, at) {
                self.log.error(at, errors::scalar_needs_braces(ty.bare()));
                return false;
            }
            self.elide_braces(cursor, at);
        }
    }

    fn draft_of_object(&mut self, value: ExprId) -> Draft {
        match self.tree[value].kind {
            ExprKind::Object(initializer)
                if matches!(self.tree[initializer], Initializer::Constant(Constant::Zero)) =>
            {
                Draft::ZERO
            }
            _ => Draft::Value(value),
        }
    }

    /// Gives the parts that a list leaves out their default member initializers, or else `{}`.
    fn fill_gaps(&mut self, object: ExprId, draft: &mut Draft, at: TokenIndex) {
        let ty = self.tree[object].ty;
        let Draft::Parts(given) = draft else { return };
        if self.unit().is_zero_by_default(ty, at) || !self.unit().is_aggregate(ty, at) {
            return;
        }
        let class = ty.as_class().and_then(|path| self.unit().class(path, at));
        let indices = match &class {
            Some(class) if class.is_union() => {
                let initialized = class.data.iter().position(|member| member.initializer.is_some());
                let active = given.first().map_or(initialized.unwrap_or(0) as u64, |&(index, _)| index);
                active..active + 1
            }
            Some(class) => 0..class.subobject_count().into(),
            None => 0..ty.as_array().and_then(|(_, length)| length).unwrap_or(0),
        };
        if indices.end - indices.start > given.len() as u64 + MAX_FILLED_ELEMENTS {
            self.log.error(at, errors::too_many_constructed_elements(MAX_FILLED_ELEMENTS));
            return;
        }
        let mut written = std::mem::take(given).into_iter().peekable();
        for index in indices {
            let part = match &class {
                Some(_) => self.subobject(object, index as u32, at),
                None => {
                    let index = self.tree.constant(Type::LONG, index, at);
                    self.builtin_subscript(object, index, at)
                }
            };
            let member = class.as_ref().and_then(|class| Some((class, class.data_member(index as u32)?)));
            let part_type = self.tree[part].ty;
            let draft = match (written.next_if(|&(written, _)| written == index), member) {
                (Some((_, mut draft)), _) => {
                    self.fill_gaps(part, &mut draft, at);
                    draft
                }
                (None, Some((class, member))) if member.initializer.is_some() => {
                    let this = self.address(object);
                    Draft::Value(self.default_member_initializer(class, *member, this, at))
                }
                (None, Some((_, member))) if member.ty.as_reference().is_some() => {
                    Draft::Value(self.invalid(at, errors::omitted_reference(ty.bare())))
                }
                (None, _) if self.unit().is_zero_by_default(part_type, at) => continue,
                (None, _) => {
                    let (start, empty) = (self.checkpoint(), self.tree.list(Vec::new(), at));
                    let value = self.list_initialize(self.tree[part].ty.bare(), empty, false);
                    // The temporaries of an element's default arguments end before the next element (15.2/5).
                    Draft::Value(if ty.is_array() { self.full_expression(start, value) } else { value })
                }
            };
            given.push((index, draft));
        }
    }
}
