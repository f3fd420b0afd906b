//! The tree under construction. Beside the nodes it holds what the rules need to know of them and lowering does not:
//! which variables are constants, and for C++ value categories and lists that have no type yet.

mod category;
mod compose;
mod inspect;
mod list;

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::category::{Category, LastName, Latent};
pub(crate) use self::list::{Designator, ListEntry};
use crate::syntax::TokenIndex;
use crate::tree::{
    Constant, Expr, ExprId, ExprKind, LabelId, LocalId, Node, StaticId, Stmt, StmtId, StmtKind, Tree,
};
use crate::types::Type;

#[derive(Default)]
pub(crate) struct TreeBuilder {
    pub(super) nodes: Tree,
    pub(super) constant_locals: FxHashMap<LocalId, Constant>,
    /// The objects that are string literals, in ascending order.
    pub(super) strings: Vec<StaticId>,
    /// The captures that are of variables with static storage, which every lambda within may use too.
    pub(super) static_captures: FxHashSet<ExprId>,
    /// How many values range designators have repeated.
    pub(super) range_copies: u64,
    /// How many values have been copied out of constant aggregates.
    pub(super) copied_values: u64,
    /// Whether what is being evaluated has to be a constant.
    pub(super) needs_constant: bool,
    /// The places that are xvalues.
    expiring: FxHashSet<ExprId>,
    /// The prvalues of `const` classes. The tree's values have no qualifiers.
    const_values: FxHashSet<ExprId>,
    latent: FxHashMap<ExprId, Latent>,
    last_name: Option<LastName>,
    lists: FxHashMap<ExprId, Rc<[ListEntry]>>,
    /// For a list, the types that it has been tried on, and whether it can initialize each.
    list_trials: FxHashMap<ExprId, FxHashMap<Type, bool>>,
}

/// How many nodes of each kind a tree had at some time.
pub(crate) struct Lengths {
    pub exprs: usize,
    stmts: usize,
    locals: usize,
    statics: usize,
}

impl<Id> Index<Id> for TreeBuilder
where
    Tree: Index<Id>,
{
    type Output = <Tree as Index<Id>>::Output;

    #[inline]
    fn index(&self, id: Id) -> &Self::Output {
        &self.nodes[id]
    }
}

impl<Id> IndexMut<Id> for TreeBuilder
where
    Tree: IndexMut<Id>,
{
    fn index_mut(&mut self, id: Id) -> &mut Self::Output {
        &mut self.nodes[id]
    }
}

impl TreeBuilder {
    /// Makes room for what so many tokens usually give.
    pub fn reserve(&mut self, tokens: usize) {
        self.nodes.exprs.reserve(tokens);
    }

    #[inline]
    pub fn add<N: Node>(&mut self, node: N) -> N::Id {
        self.nodes.add(node)
    }

    #[inline]
    pub fn node(&mut self, kind: ExprKind, ty: Type, at: TokenIndex) -> ExprId {
        self.add(Expr { kind, ty, at })
    }

    pub fn error_node(&mut self, at: TokenIndex) -> ExprId {
        self.node(ExprKind::Error, Type::ERROR, at)
    }

    #[inline]
    pub fn constant(&mut self, ty: Type, bits: u64, at: TokenIndex) -> ExprId {
        self.node(ExprKind::Constant(bits), ty, at)
    }

    #[inline]
    pub fn bits(&self, id: ExprId) -> Option<u64> {
        if let ExprKind::Constant(bits) = self[id].kind { Some(bits) } else { None }
    }

    /// The value of an integer constant.
    pub fn integer(&self, id: ExprId) -> Option<i128> {
        let scalar = self[id].ty.as_scalar().filter(|scalar| scalar.is_integer())?;
        Some(scalar.value_of(self.bits(id)?))
    }

    #[inline]
    pub fn statement(&mut self, kind: StmtKind, at: TokenIndex) -> StmtId {
        self.add(Stmt { kind, at })
    }

    pub fn local_place(&mut self, local: LocalId, at: TokenIndex) -> ExprId {
        self.node(ExprKind::Local(local), self[local].ty, at)
    }

    pub fn is_dependent(&self, id: ExprId) -> bool {
        self[id].ty.holds_error()
    }

    pub fn any_dependent(&self, ids: &[ExprId]) -> bool {
        ids.iter().any(|&id| self.is_dependent(id))
    }

    pub fn new_label(&mut self) -> LabelId {
        self.nodes.label_count += 1;
        LabelId(self.nodes.label_count - 1)
    }

    pub fn is_string(&self, value: ExprId) -> bool {
        matches!(self[value].kind, ExprKind::Static(id) if self.strings.binary_search_by_key(&id.0, |string| string.0).is_ok())
    }

    /// The value of a local variable that never changes.
    pub fn constant_object(&self, place: ExprId) -> Option<&Constant> {
        let ExprKind::Local(local) = self[place].kind else { return None };
        self.constant_locals.get(&local)
    }

    pub fn block(&mut self, statements: &[StmtId], at: TokenIndex) -> StmtId {
        let list = self.nodes.add_stmts(statements);
        self.statement(StmtKind::Block(list), at)
    }

    pub(super) fn lengths(&self) -> Lengths {
        let Tree { exprs, stmts, locals, statics, .. } = &self.nodes;
        Lengths { exprs: exprs.len(), stmts: stmts.len(), locals: locals.len(), statics: statics.len() }
    }

    /// Puts all the nodes from `first` on down to one token.
    pub fn move_to(&mut self, at: TokenIndex, first: Lengths) {
        self.nodes.exprs[first.exprs..].iter_mut().for_each(|expr| expr.at = at);
        self.nodes.stmts[first.stmts..].iter_mut().for_each(|stmt| stmt.at = at);
        self.nodes.locals[first.locals..].iter_mut().for_each(|local| local.at = at);
        self.nodes.statics[first.statics..].iter_mut().for_each(|object| object.at = at);
    }
}
