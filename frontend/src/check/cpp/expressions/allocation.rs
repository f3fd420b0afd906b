//! `new` and `delete` (C++17 8.3.4, 8.3.5). A device has no heap, so they call only the program's own operators.
//!
//! As in the Itanium ABI (2.7), an array's length is kept just before it where `delete[]` will need it. That is its cookie.

use std::sync::Arc;

use crate::check::cpp::{Init, Name, Qualifier, Wanted};
use crate::check::{Checker, Infix, Value};
use crate::diagnostic::errors;
use crate::scope::cpp::Function;
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::tree::{BinaryOp, ExprId};
use crate::types::{AddressSpace, Path, Qualifiers, Type};

/// A `new` as it is written.
pub(crate) struct New<'n> {
    /// Whether it has `::` before it.
    pub is_global: bool,
    pub placement: &'n [ExprId],
    /// If there is a length, that of an element.
    pub ty: Type,
    pub length: Option<ExprId>,
    pub init: Init,
    pub at: TokenIndex,
}

fn deallocator_name(is_array: bool) -> Symbol {
    Symbol::intern(if is_array { "operator delete[]" } else { "operator delete" })
}

/// Whether `delete` has to tell the size, since no operator takes the pointer alone.
fn needs_size(deallocator: &Name) -> bool {
    let functions = deallocator.found.as_ref().map_or(&[][..], |found| found.functions());
    let is_unsized = |function: &Arc<Function>| function.signature().parameters.len() == 1;
    let is_sized =
        |function: &Arc<Function>| matches!(*function.signature().parameters, [_, size] if size.is_integer());
    functions.iter().any(is_sized) && !functions.iter().any(is_unsized)
}

impl Checker<'_> {
    pub fn new_object(&mut self, new: &New) -> ExprId {
        let (ty, at) = (self.deduced_type(new.ty, &new.init, new.at), new.at);
        let operands = [new.placement, new.init.operands(), new.length.as_slice()].concat();
        if ty.is_dependent() || self.tree.any_dependent(&operands) {
            return self.tree.error_node(at);
        }
        if ty.innermost().as_reference().is_some() {
            return self.invalid(at, errors::new_of_reference());
        }
        let (ty, length) = match (new.length, ty.as_array()) {
            (None, Some((element, Some(length)))) => (element, Some(self.size_constant(length, at))),
            (None, Some((element, None))) => match self.listed_length(ty, new) {
                Some(length) => (element, Some(self.size_constant(length, at))),
                None => return self.tree.error_node(at),
            },
            (written, _) => (ty, written),
        };
        let id = if length.is_some() { Symbol::intern("operator new[]") } else { sym::NEW_OPERATOR };
        let allocator = self.allocation_function(id, ty, new.is_global, at);
        match length {
            _ if allocator.found.is_none() && new.placement.is_empty() => self.report_no_heap(id, at),
            _ if allocator.found.is_none() => {
                self.log
                    .error(at, errors::no_operator_new())
                    .help("declare `void *operator new(size_t, void *p) { return p; }`");
                self.tree.error_node(at)
            }
            _ if self.require_layout(ty, at, "the operand").is_none() => self.tree.error_node(at),
            Some(length) => self.new_array(new, &allocator, ty, length),
            None => {
                let size = self.size_of(ty, at);
                self.allocate_and_build(new, &allocator, size, ty, |this, pointer| {
                    let object = this.referent(pointer, false);
                    let value = this.initialize(this.tree[object].ty, &new.init, at);
                    (value.map(|value| this.tree.emplace(object, value, at)), pointer)
                })
            }
        }
    }

    /// How many elements the list of `new T[]{…}` fills. `None` if an error has been reported.
    fn listed_length(&mut self, array: Type, new: &New) -> Option<u64> {
        if !matches!(new.init, Init::List(_)) {
            self.log.error(new.at, errors::new_without_length());
            return None;
        }
        let start = self.checkpoint();
        let (completed, _) = self.initial_value(array, &new.init, new.at);
        if self.has_errors_after(start) {
            return None;
        }
        self.roll_back(start);
        completed.as_array()?.1
    }

    /// Whether the allocator is the standard library's placement form, which a program declares itself. That alone
    /// is given no room for a cookie.
    fn builds_in_place(&mut self, new: &New, allocator: &Name) -> bool {
        let &[place] = new.placement else { return false };
        let (size, mut chosen) = (self.size_constant(0, new.at), None);
        self.is_possible(|this| {
            this.call_named(None, allocator, &[size, place], false);
            chosen = this.effects.calls.last().cloned();
        });
        chosen.is_some_and(|function| {
            let takes_storage =
                matches!(*function.signature().parameters, [_, place] if place.pointee().is_some_and(Type::is_void));
            takes_storage && function.path.owner().is_namespace()
        })
    }

    /// Calls the allocator. `build` is given the storage as a pointer to `ty`, and gives what fills it and the result.
    fn allocate_and_build(
        &mut self,
        new: &New,
        allocator: &Name,
        size: ExprId,
        ty: Type,
        build: impl FnOnce(&mut Self, ExprId) -> (Option<ExprId>, ExprId),
    ) -> ExprId {
        let at = new.at;
        let storage = self.call_named(None, allocator, &[&[size], new.placement].concat(), false);
        let Some(space) = self.tree[storage].ty.pointee().and_then(Type::space) else {
            return self.invalid_for(&[self.tree[storage].ty], at, errors::allocator_result());
        };
        let chosen = self.effects.calls.last().cloned();
        let may_be_null = chosen.and_then(|allocator| self.is_noexcept(&allocator, at)) == Some(true);
        let ty = ty.or_in_space(space);
        let spaces @ [wanted, _] = [ty.space().unwrap_or(space), space];
        if spaces.contains(&AddressSpace::Constant)
            || (wanted != space && !spaces.contains(&AddressSpace::Generic))
        {
            return self.invalid(at, errors::new_in_address_space(ty, space.name()));
        }
        let pointer_type = Type::pointer(ty);
        let pointer = self.tree.retype(storage, pointer_type);
        let (pointer, save) = self.evaluate_once(Value { id: pointer, ty: pointer_type });
        let (built, result) = build(self, pointer);
        let keep = (result != pointer).then(|| self.assign(pointer, result, at));
        let mut built = self.tree.all_of(built.into_iter().chain(keep), at);
        // A `noexcept` allocator reports failure with a null pointer, and then nothing is built.
        if may_be_null {
            let has_storage = self.condition(pointer);
            built = self.tree.only_if(has_storage, built);
        }
        let (effects, result) = (self.tree.sequence(save, built), self.plain_value(pointer));
        self.tree.sequence(effects, result)
    }

    fn new_array(&mut self, new: &New, allocator: &Name, element: Type, length: ExprId) -> ExprId {
        let (at, size_type) = (new.at, self.dialect.size_type().bare());
        let length = self.builtin_operand(length);
        let written_type = self.tree[length].ty;
        if !written_type.is_integer() {
            return self.invalid_for(&[written_type], at, errors::new_length(written_type.bare()));
        }
        if self.tree.integer(length).is_some_and(|length| length < 0) {
            return self.invalid(at, errors::negative_array_length());
        }
        let length = self.copy_initialize(size_type, length);
        let (length, save) = self.saved_argument(length);
        let cookie = if self.builds_in_place(new, allocator) { 0 } else { self.cookie_size(element, at) };
        let size = self.array_size(element, length, cookie, at);
        let made = self.allocate_and_build(new, allocator, size, element, |this, storage| {
            let first = this.moved_by(storage, BinaryOp::Add, cookie, at);
            let note = (cookie > 0).then(|| {
                let place = this.cookie_before(first, at);
                this.assign(place, length, at)
            });
            let filled = this.initialize_elements(first, length, &new.init, at);
            (Some(this.tree.all_of(note.into_iter().chain(filled), at)), first)
        });
        if self.tree.is_dependent(made) { made } else { self.tree.sequence(save, made) }
    }

    fn initialize_elements(
        &mut self,
        first: ExprId,
        length: ExprId,
        init: &Init,
        at: TokenIndex,
    ) -> Option<ExprId> {
        let element = self.tree[first].ty.pointee()?;
        let listed = match *init {
            Init::Default => 0,
            Init::Direct(ref arguments) if arguments.is_empty() => 0,
            Init::List(list) => self.tree.list_values(list)?.len(),
            _ => return Some(self.invalid(at, errors::new_array_initializer())),
        };
        // The list fills as many elements as it takes, or all if their number is known.
        let (mut front, mut rest, mut count) = (None, first, length);
        let known = self.tree.bits(length);
        if known == Some(0) && listed == 0 && matches!(init, Init::List(_)) {
            return None;
        }
        if listed > 0 {
            let array = self.array_of(element, known, at);
            let (array, value) = self.initial_value(array, init, at);
            let (_, filled) = array.as_array()?;
            let pointer = self.tree.retype(first, Type::pointer(array));
            let place = self.referent(pointer, false);
            front = Some(self.tree.emplace(place, value?, at));
            if known.is_some() {
                return front;
            }
            let filled = self.size_constant(filled?, at);
            rest = self.infix(Infix::Arithmetic(BinaryOp::Add), first, filled, at);
            count = self.infix(Infix::Arithmetic(BinaryOp::Subtract), length, filled, at);
        }
        let others = self.for_each_index(count, false, |this, index| {
            let value = match init {
                Init::Default => this.default_initialize(element, at)?,
                _ => this.value_initialize(element, at),
            };
            let place = this.builtin_subscript(rest, index, at);
            Some(this.tree.emplace(place, value, at))
        });
        Some(self.tree.all_of(front.into_iter().chain(others), at))
    }

    pub fn delete(&mut self, operand: ExprId, is_array: bool, is_global: bool, at: TokenIndex) -> ExprId {
        if self.tree.is_dependent(operand) {
            return self.tree.error_node(at);
        }
        let operand = self.builtin_operand(operand);
        let pointer = self.value(operand);
        let Some(ty) = pointer.ty.pointee().filter(|ty| !ty.is_void()) else {
            return self.invalid_for(&[pointer.ty], at, errors::delete_operand(pointer.ty));
        };
        let id = deallocator_name(is_array);
        let deallocator = self.allocation_function(id, ty, is_global, at);
        if deallocator.found.is_none() {
            return self.report_no_heap(id, at);
        }
        if self.require_layout(ty, at, "the deleted object").is_none() {
            return self.tree.error_node(at);
        }
        let (pointer, save) = self.evaluate_once(pointer);
        let cookie = if is_array { self.cookie_size(ty, at) } else { 0 };
        let (mut effects, mut size) = (Vec::new(), self.size_of(ty, at));
        if cookie > 0 {
            let length = self.cookie_before(pointer, at);
            size = self.array_size(ty, length, cookie, at);
            effects.extend(self.for_each_index(length, true, |this, index| {
                let element = this.builtin_subscript(pointer, index, at);
                this.destruction(element, at)
            }));
        } else {
            let object = self.referent(pointer, false);
            effects.extend(self.destruction(object, at));
        }
        let storage = self.moved_by(pointer, BinaryOp::Subtract, cookie, at);
        let bytes = Type::VOID.qualified_like(ty).without(Qualifiers::all());
        let mut arguments = vec![self.tree.retype(storage, Type::pointer(bytes))];
        arguments.extend(needs_size(&deallocator).then_some(size));
        effects.push(self.call_named(None, &deallocator, &arguments, false));
        let (exists, effects) = (self.condition(save), self.tree.all_of(effects, at));
        self.tree.only_if(exists, effects)
    }

    /// The class's own operators hide those of the global namespace.
    fn allocation_function(&mut self, id: Symbol, ty: Type, is_global: bool, at: TokenIndex) -> Name {
        let class = ty.innermost().as_class().filter(|_| !is_global);
        let own = class.and_then(|class| self.lookup().in_class(class, id, Wanted::Anything, false, at));
        let found = own
            .or_else(|| self.lookup().qualified(Qualifier::Namespace(Path::ROOT), id, Wanted::Anything, at));
        Name::new(id, at, found)
    }

    fn report_no_heap(&mut self, id: Symbol, at: TokenIndex) -> ExprId {
        self.log.excluded(at, &format!("dynamic memory, so this needs an `{id}` of the program's own"));
        self.tree.error_node(at)
    }

    fn cookie_size(&mut self, element: Type, at: TokenIndex) -> u64 {
        let deallocator = self.allocation_function(deallocator_name(true), element, false, at);
        if !self.unit().needs_destruction(element, at) && !needs_size(&deallocator) {
            return 0;
        }
        self.layout(element).map_or(0, |layout| layout.alignment).max(self.dialect.target.pointer_bytes())
    }

    /// The place of the length, given a pointer to the first element.
    fn cookie_before(&mut self, first: ExprId, at: TokenIndex) -> ExprId {
        let Some(element) = self.tree[first].ty.pointee() else { return self.tree.error_node(at) };
        let length = self.dialect.size_type().bare().qualified_like(element).without(Qualifiers::all());
        let address = self.moved_by(first, BinaryOp::Subtract, self.dialect.target.pointer_bytes(), at);
        let address = self.tree.retype(address, Type::pointer(length));
        self.referent(address, false)
    }

    fn array_size(&mut self, element: Type, length: ExprId, cookie: u64, at: TokenIndex) -> ExprId {
        let (each, cookie) = (self.size_of(element, at), self.size_constant(cookie, at));
        let all = self.infix(Infix::Arithmetic(BinaryOp::Multiply), length, each, at);
        self.infix(Infix::Arithmetic(BinaryOp::Add), all, cookie, at)
    }

    /// A pointer of the same type, so many bytes further on or back.
    fn moved_by(&mut self, pointer: ExprId, op: BinaryOp, bytes: u64, at: TokenIndex) -> ExprId {
        let ty = self.tree[pointer].ty.bare();
        let Some(pointee) = ty.pointee().filter(|_| bytes > 0) else { return pointer };
        let start = self.tree.retype(pointer, Type::pointer(Type::CHAR.qualified_like(pointee)));
        let bytes = self.size_constant(bytes, at);
        let moved = self.infix(Infix::Arithmetic(op), start, bytes, at);
        self.tree.retype(moved, ty)
    }

    fn size_constant(&mut self, size: u64, at: TokenIndex) -> ExprId {
        self.tree.constant(self.dialect.size_type().bare(), size, at)
    }
}
