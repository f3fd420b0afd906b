//! Runs checked trees while compiling: the one evaluator of constants, for C and C++. [`Rules`] says how they differ.
//!
//! Memory is addressed by bytes, as on the device, so unions and casts between classes need no rules of their own.
//! A pointer knows its object and its array, which is how undefined behaviour is caught.

mod arithmetic;
mod builtin;
mod bytes;
mod call;
mod expression;
mod folding;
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

use memory::{Allocation, ObjectId, Origin};
use pointer::Pointer;
use rustc_hash::FxHashMap;

use crate::diagnostic::reasons;
use crate::dialect::Target;
use crate::scope::Checked;
use crate::stack::with_room;
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::{Constant, ExprId, LabelId, LocalId, Object, Static, StmtId, Tree};
use crate::types::{Record, RecordId, Records, Type};

const MOST_STEPS: u64 = 1 << 22;
const MOST_CALLS: u32 = 512;
/// Of nodes within each other, in all the open calls. It bounds the stack.
const MOST_DEPTH: u32 = 1 << 17;

/// What an evaluation may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rules {
    /// C's: no calls, statements or assignments, and so no need of limits. Numbers and addresses wrap, as they do on
    /// the device. A failure has no reason. `folding.rs` lists what is admitted.
    Folding,
    /// Those of C++17 8.20. Undefined behaviour is a failure.
    Constexpr,
    /// The same as the program starts, when any of its variables may be read and changed.
    StartUp,
}

/// Finds the definitions that a tree names.
pub trait DefinitionSource {
    /// The function or variable with this linkage name, as `user` names it, or the root tree if that is `None`.
    /// An error is a whole clause, such as "`f` is not constexpr".
    fn definition(&mut self, user: Option<&Checked>, name: Symbol) -> Result<Arc<Checked>, String>;

    /// The value of a constant at file scope, for folding, which asks for no definition.
    fn declared_value(&mut self, _name: Symbol) -> Option<Arc<Constant>> {
        None
    }
}

/// The tree that holds the expression to evaluate, which may still be growing.
pub struct RootTree<'a> {
    pub tree: &'a Tree,
    pub records: &'a dyn Records,
    /// The values of its constant locals.
    pub locals: &'a FxHashMap<LocalId, Constant>,
    pub target: Target,
    /// The static object that is being initialized. An aggregate one starts as zero. The value may then hold
    /// its address, and those of the expression's temporaries.
    pub object: Option<Object>,
    pub rules: Rules,
}

#[derive(Debug)]
pub struct Outcome {
    /// A union is given as its first member that accounts for all its bits.
    pub value: Constant,
    /// The temporaries, and the statics of other trees, that the value points to. Their ids follow the root
    /// tree's.
    pub statics: Vec<Static>,
    /// The new values of the other variables that it has changed, in the order of their names.
    pub changes: Vec<(Symbol, Constant)>,
}

#[derive(Debug)]
pub struct Failure {
    /// In the root tree.
    pub at: TokenIndex,
    /// A clause that completes "this is not a constant, since …".
    pub reason: String,
    /// Whether it met an error node, for which there may be a diagnostic already.
    pub is_error_node: bool,
}

pub fn interpret(
    root: &RootTree,
    expr: ExprId,
    definition_source: &mut dyn DefinitionSource,
) -> Result<Outcome, Failure> {
    let mut machine = Machine {
        root,
        definition_source,
        definitions: FxHashMap::default(),
        objects: FxHashMap::default(),
        lasting: FxHashMap::default(),
        label_positions: FxHashMap::default(),
        object_count: 0,
        steps: 0,
        calls: 0,
        depth: 0,
        at: root.tree[expr].at,
    };
    let outcome = Frame::new(&mut machine, TreeView { root, definition: None }).outcome(expr);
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
    /// Only the root tree can have one, since a definition with errors is not run.
    ErrorNode,
}

/// The result of evaluating a node.
type Eval<T = ()> = Result<T, Stop>;

#[cold]
fn fault<T>(clause: String) -> Eval<T> {
    Err(Stop::Fault(clause))
}

/// A definition by its linkage name, or `None` for the root tree.
type TreeName = Option<Symbol>;

/// A tree, with the records that it uses.
#[derive(Clone, Copy)]
struct TreeView<'a> {
    root: &'a RootTree<'a>,
    definition: Option<(Symbol, &'a Checked)>,
}

impl<'a> TreeView<'a> {
    fn name(self) -> TreeName {
        self.definition.map(|(name, _)| name)
    }

    fn tree(self) -> &'a Tree {
        self.definition.map_or(self.root.tree, |(_, checked)| &checked.tree)
    }

    fn find_record(self, id: RecordId) -> Option<&'a Record> {
        self.definition.and_then(|(_, checked)| checked.record(id)).or_else(|| self.root.records.record(id))
    }

    fn record_of(self, ty: Type) -> Eval<&'a Record> {
        let record = ty.as_record().and_then(|id| self.find_record(id));
        record.map_or_else(|| fault(reasons::incomplete(ty.unqualified())), Ok)
    }

    /// Zero for a type that has no layout.
    fn size_of(self, ty: Type) -> u64 {
        ty.layout(self.root.target, &self).map_or(0, |layout| layout.size)
    }

    /// The bytes that copying or clearing an object touches.
    fn data_size_of(self, ty: Type) -> u64 {
        let record = ty.as_record().and_then(|id| self.find_record(id));
        record.map_or_else(|| self.size_of(ty), |record| record.data_size)
    }
}

impl Records for TreeView<'_> {
    fn record(&self, id: RecordId) -> Option<&Record> {
        self.find_record(id)
    }
}

/// What all the calls of one evaluation share.
struct Machine<'a> {
    root: &'a RootTree<'a>,
    definition_source: &'a mut dyn DefinitionSource,
    definitions: FxHashMap<Symbol, Arc<Checked>>,
    /// The living objects. An id is never used twice.
    objects: FxHashMap<ObjectId, Allocation>,
    /// The objects that are there before the evaluation.
    lasting: FxHashMap<Origin, ObjectId>,
    /// Which statement of a block holds a label.
    label_positions: FxHashMap<(TreeName, StmtId, LabelId), Option<usize>>,
    object_count: u32,
    steps: u64,
    calls: u32,
    depth: u32,
    /// The root tree's innermost node that is being evaluated.
    at: TokenIndex,
}

impl Machine<'_> {
    fn is_folding(&self) -> bool {
        self.root.rules == Rules::Folding
    }

    /// Counts work. All that takes time or memory does, so this limit bounds both.
    #[inline]
    fn spend(&mut self, steps: u64) -> Eval {
        self.steps += steps;
        if self.steps > MOST_STEPS && !self.is_folding() {
            return fault(reasons::too_many_steps(MOST_STEPS));
        }
        Ok(())
    }

    fn definition(&mut self, user: TreeName, name: Symbol) -> Eval<Arc<Checked>> {
        if let Some(known) = self.definitions.get(&name) {
            return Ok(known.clone());
        }
        let user = user.map(|user| &*self.definitions[&user]);
        let found = self.definition_source.definition(user, name).map_err(Stop::Failure)?;
        if found.has_errors() {
            return Err(Stop::Failure(reasons::has_errors(found.header.name)));
        }
        self.definitions.insert(name, found.clone());
        Ok(found)
    }

    /// Works with a tree that has been met before.
    fn with_view<R>(&mut self, name: TreeName, work: impl FnOnce(&mut Self, TreeView) -> R) -> R {
        let checked = name.map(|name| self.definitions[&name].clone());
        work(self, TreeView { root: self.root, definition: name.zip(checked.as_deref()) })
    }

    /// Runs one level of a recursion, which is a step.
    fn nested<R>(&mut self, level: impl FnOnce(&mut Self) -> Eval<R>) -> Eval<R> {
        let result = with_room(self.descend()?, || level(self));
        self.depth -= 1;
        result
    }

    #[inline]
    fn descend(&mut self) -> Eval<u32> {
        self.spend(1)?;
        if self.depth == MOST_DEPTH && !self.is_folding() {
            return fault(reasons::too_deep());
        }
        self.depth += 1;
        Ok(self.depth)
    }
}

/// What a call keeps an object for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum FrameSlot {
    Local(LocalId),
    /// An aggregate value that initializes nothing.
    Value(ExprId),
}

/// One call of a function, or the evaluation of the root tree's expression.
struct Frame<'f, 'a> {
    machine: &'f mut Machine<'a>,
    view: TreeView<'f>,
    tree: &'f Tree,
    slots: FxHashMap<FrameSlot, Pointer>,
    /// The named locals that the open blocks have initialized, and that die with them.
    scoped: Vec<LocalId>,
    /// What the open full-expressions have deferred, the latest last.
    cleanups: Vec<ExprId>,
    /// The root tree's locals after this token are declared by the expression itself.
    own_from: Option<TokenIndex>,
    /// Where an aggregate result is built.
    result: Option<Pointer>,
    returned: Option<arithmetic::Value>,
}

impl<'f, 'a> Frame<'f, 'a> {
    fn new(machine: &'f mut Machine<'a>, view: TreeView<'f>) -> Self {
        Self {
            machine,
            view,
            tree: view.tree(),
            slots: FxHashMap::default(),
            scoped: Vec::new(),
            cleanups: Vec::new(),
            own_from: None,
            result: None,
            returned: None,
        }
    }

    /// As [`Machine::nested`], for the node at a token.
    #[inline]
    fn nested<R>(&mut self, at: TokenIndex, level: impl FnOnce(&mut Self) -> Eval<R>) -> Eval<R> {
        let outer = self.machine.at;
        if self.view.definition.is_none() {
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
