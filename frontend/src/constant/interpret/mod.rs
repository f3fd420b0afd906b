//! Runs checked trees while compiling, for `constexpr` and for the constructors of static objects.
//!
//! Memory is addressed by bytes, as on the device, so unions and casts between classes need no rules of their own.
//! A pointer knows its object and its array, which is how undefined behaviour is caught.

mod arithmetic;
mod builtin;
mod bytes;
mod call;
mod expression;
mod initializer;
mod memory;
mod mutable;
mod outcome;
mod place;
mod pointer;
mod statement;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Constant, Object};
use crate::diagnostic::reasons;
use crate::dialect::Target;
use crate::stack::with_room;
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::{Checked, ExprId, LabelId, LocalId, Static, StmtId, Tree};
use crate::types::{Record, RecordId, Records, Type};
use memory::{Allocation, ObjectId, Origin};
use pointer::Pointer;

const MOST_STEPS: u64 = 1 << 22;
const MOST_CALLS: u32 = 512;
/// Of nodes within each other, in all the open calls. It bounds the stack.
const MOST_DEPTH: u32 = 1 << 17;

/// Finds the definitions that a tree names.
pub trait Host {
    /// The function or variable with this linkage name, as `user` names it, or the subject if that is `None`.
    /// An error is a whole clause, such as "`f` is not constexpr".
    fn definition(&mut self, user: Option<&Checked>, name: Symbol) -> Result<Arc<Checked>, String>;
}

/// The tree that holds the expression to evaluate, which may still be growing.
pub struct Subject<'a> {
    pub tree: &'a Tree,
    pub records: &'a dyn Records,
    /// The values of its constant locals.
    pub locals: &'a dyn Fn(LocalId) -> Option<Constant>,
    pub target: Target,
    /// The static object that is being initialized. An aggregate one starts as zero. The value may then hold
    /// its address, and those of the expression's temporaries.
    pub object: Option<Object>,
    /// Whether it runs as the program starts, and so may read and change any variable of the program.
    pub is_start_up: bool,
}

#[derive(Debug)]
pub struct Outcome {
    /// A union is given as its first member that accounts for all its bits.
    pub value: Constant,
    /// The temporaries, and the statics of other trees, that the value points to. Their ids follow the subject's.
    pub statics: Vec<Static>,
    /// The new values of the other variables that it has changed, in the order of their names.
    pub changes: Vec<(Symbol, Constant)>,
}

#[derive(Debug)]
pub struct Failure {
    /// In the subject's tree.
    pub at: TokenIndex,
    /// A clause that completes "this is not a constant, since …".
    pub reason: String,
    /// Whether it met an error node, for which there may be a diagnostic already.
    pub is_error_node: bool,
}

pub fn interpret(subject: &Subject, expr: ExprId, host: &mut dyn Host) -> Result<Outcome, Failure> {
    let mut machine = Machine {
        subject,
        host,
        definitions: FxHashMap::default(),
        objects: FxHashMap::default(),
        lasting: FxHashMap::default(),
        label_positions: FxHashMap::default(),
        object_count: 0,
        steps: 0,
        calls: 0,
        depth: 0,
        at: subject.tree[expr].at,
    };
    let outcome = Frame::new(&mut machine, Unit { subject, definition: None }).outcome(expr);
    outcome.map_err(|stop| Failure {
        at: machine.at,
        is_error_node: matches!(stop, Stop::ErrorNode),
        reason: match stop {
            Stop::ErrorNode => reasons::error_node(),
            Stop::Fault(clause) | Stop::Failure(clause) => clause,
            _ => reasons::jump_out(),
        },
    })
}

/// Why evaluation does not go on to what is next.
enum Stop {
    Break,
    Continue,
    Return,
    Goto(LabelId),
    /// A failure that does not yet name the function that it is in.
    Fault(String),
    Failure(String),
    /// Only the subject can have one, since a definition with errors is not run.
    ErrorNode,
}

type Step<T = ()> = Result<T, Stop>;

#[cold]
fn fault<T>(clause: String) -> Step<T> {
    Err(Stop::Fault(clause))
}

/// A definition by its linkage name, or `None` for the subject.
type UnitName = Option<Symbol>;

/// A tree, with the records that it uses.
#[derive(Clone, Copy)]
struct Unit<'a> {
    subject: &'a Subject<'a>,
    definition: Option<(Symbol, &'a Checked)>,
}

impl<'a> Unit<'a> {
    fn name(self) -> UnitName {
        self.definition.map(|(name, _)| name)
    }

    fn tree(self) -> &'a Tree {
        self.definition.map_or(self.subject.tree, |(_, checked)| &checked.tree)
    }

    fn find_record(self, id: RecordId) -> Option<&'a Record> {
        self.definition
            .and_then(|(_, checked)| checked.record(id))
            .or_else(|| self.subject.records.record(id))
    }

    fn record_of(self, ty: Type) -> Step<&'a Record> {
        let record = ty.as_record().and_then(|id| self.find_record(id));
        record.map_or_else(|| fault(reasons::incomplete(ty.unqualified())), Ok)
    }

    /// Zero for a type that has no layout.
    fn size_of(self, ty: Type) -> u64 {
        ty.layout(self.subject.target, &self).map_or(0, |layout| layout.size)
    }

    /// The bytes that copying or clearing an object touches.
    fn data_size_of(self, ty: Type) -> u64 {
        let record = ty.as_record().and_then(|id| self.find_record(id));
        record.map_or_else(|| self.size_of(ty), |record| record.data_size)
    }
}

impl Records for Unit<'_> {
    fn record(&self, id: RecordId) -> Option<&Record> {
        self.find_record(id)
    }
}

/// What all the calls of one evaluation share.
struct Machine<'a> {
    subject: &'a Subject<'a>,
    host: &'a mut dyn Host,
    definitions: FxHashMap<Symbol, Arc<Checked>>,
    /// The living objects. An id is never used twice.
    objects: FxHashMap<ObjectId, Allocation>,
    /// The objects that are there before the evaluation.
    lasting: FxHashMap<Origin, ObjectId>,
    /// Which statement of a block holds a label.
    label_positions: FxHashMap<(UnitName, StmtId, LabelId), Option<usize>>,
    object_count: u32,
    steps: u64,
    calls: u32,
    depth: u32,
    /// The subject's innermost node that is being evaluated.
    at: TokenIndex,
}

impl Machine<'_> {
    /// Counts work. All that takes time or memory does, so this limit bounds both.
    #[inline]
    fn spend(&mut self, steps: u64) -> Step {
        self.steps += steps;
        if self.steps > MOST_STEPS { fault(reasons::too_many_steps(MOST_STEPS)) } else { Ok(()) }
    }

    fn definition(&mut self, user: UnitName, name: Symbol) -> Step<Arc<Checked>> {
        if let Some(known) = self.definitions.get(&name) {
            return Ok(known.clone());
        }
        let user = user.map(|user| &*self.definitions[&user]);
        let found = self.host.definition(user, name).map_err(Stop::Failure)?;
        if found.has_errors() {
            return Err(Stop::Failure(reasons::has_errors(found.header.name)));
        }
        self.definitions.insert(name, found.clone());
        Ok(found)
    }

    /// Works with a tree that has been met before.
    fn with_unit<R>(&mut self, name: UnitName, work: impl FnOnce(&mut Self, Unit) -> R) -> R {
        let (subject, checked) = (self.subject, name.map(|name| self.definitions[&name].clone()));
        work(self, Unit { subject, definition: name.zip(checked.as_deref()) })
    }

    /// Runs one level of a recursion, which is a step.
    fn nested<R>(&mut self, level: impl FnOnce(&mut Self) -> Step<R>) -> Step<R> {
        let result = with_room(self.descend()?, || level(self));
        self.depth -= 1;
        result
    }

    #[inline]
    fn descend(&mut self) -> Step<u32> {
        self.spend(1)?;
        if self.depth == MOST_DEPTH {
            return fault(reasons::too_deep());
        }
        self.depth += 1;
        Ok(self.depth)
    }
}

/// What a call keeps an object for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slot {
    Local(LocalId),
    /// An aggregate value that initializes nothing.
    Value(ExprId),
}

/// One call of a function, or the evaluation of the subject.
struct Frame<'f, 'a> {
    machine: &'f mut Machine<'a>,
    unit: Unit<'f>,
    tree: &'f Tree,
    slots: FxHashMap<Slot, Pointer>,
    /// The named locals that the open blocks have initialized, and that die with them.
    scoped: Vec<LocalId>,
    /// What the open full-expressions have deferred, the latest last.
    cleanups: Vec<ExprId>,
    /// The subject's locals after this token are declared by the expression itself.
    own_from: Option<TokenIndex>,
    /// Where an aggregate result is built.
    result: Option<Pointer>,
    returned: Option<arithmetic::Value>,
}

impl<'f, 'a> Frame<'f, 'a> {
    fn new(machine: &'f mut Machine<'a>, unit: Unit<'f>) -> Self {
        let (tree, slots, scoped) = (unit.tree(), FxHashMap::default(), Vec::new());
        Self {
            machine,
            unit,
            tree,
            slots,
            scoped,
            cleanups: Vec::new(),
            own_from: None,
            result: None,
            returned: None,
        }
    }

    /// As [`Machine::nested`], for the node at a token.
    #[inline]
    fn nested<R>(&mut self, at: TokenIndex, level: impl FnOnce(&mut Self) -> Step<R>) -> Step<R> {
        let outer = self.machine.at;
        if self.unit.definition.is_none() {
            self.machine.at = at;
        }
        let result = with_room(self.machine.descend()?, || level(self));
        self.machine.depth -= 1;
        if !matches!(result, Err(Stop::Fault(_) | Stop::Failure(_) | Stop::ErrorNode)) {
            self.machine.at = outer;
        }
        result
    }
}
