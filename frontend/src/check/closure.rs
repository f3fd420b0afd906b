//! Blocks (OpenCL C 6.14). The language makes each known wherever it is used, so a block is a plain function that takes what it
//! has captured as its first arguments, and a block variable is only a name.

use rustc_hash::FxHashMap;

use super::control::Control;
use super::{Checker, Draft, Value};
use crate::check::scopes::{Context, Meaning};
use crate::diagnostic::errors;
use crate::scope::Parameter;
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::tree::{
    Closure, ClosureId, Constant, Content, ExprId, ExprKind, Initializer, LocalId, StaticId, StmtId, StmtKind,
};
use crate::types::{AddressSpace, Qualifiers, Type};

/// The most blocks that one definition may have and enqueue. Each is lowered with tables as large as the whole.
const MAX_CLOSURES: usize = 1024;

/// A block literal whose body is being read.
pub(super) struct OpenClosure {
    at: TokenIndex,
    /// `None` until a `return` settles it, if it is not written.
    result: Option<Type>,
    is_result_written: bool,
    parameters: Vec<LocalId>,
    /// The locals, statics and expressions that come before these belong to the code around it.
    first_local: usize,
    first_static: usize,
    first_expression: usize,
    captures: Vec<BlockCapture>,
    inside: FxHashMap<OuterVariable, LocalId>,
    outer_control: Control,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum OuterVariable {
    Local(LocalId),
    Static(StaticId),
}

struct BlockCapture {
    /// Evaluated where the literal is.
    value: ExprId,
    /// The parameter that the body reads.
    inside: LocalId,
}

/// The function of a block, with the arguments that its captures give it.
pub(super) struct Callee {
    pub name: Symbol,
    pub captured: Vec<ExprId>,
}

impl OpenClosure {
    fn owns(&self, variable: OuterVariable) -> bool {
        match variable {
            OuterVariable::Local(local) => local.0 as usize >= self.first_local,
            OuterVariable::Static(id) => id.0 as usize >= self.first_static,
        }
    }
}

impl Checker<'_> {
    pub fn begin_closure(&mut self, result: Option<Type>, parameters: &[Parameter], at: TokenIndex) {
        for parameter in parameters {
            self.require_layout(parameter.ty, parameter.at, "this parameter");
        }
        let first_local = self.tree.nodes.locals.len();
        self.closures.push(OpenClosure {
            at,
            result,
            is_result_written: result.is_some(),
            parameters: (first_local as u32..).map(LocalId).take(parameters.len()).collect(),
            first_local,
            first_static: self.tree.nodes.statics.len(),
            first_expression: self.tree.nodes.exprs.len(),
            captures: Vec::new(),
            inside: FxHashMap::default(),
            outer_control: std::mem::take(&mut self.control),
        });
        self.begin_function(result.unwrap_or(Type::VOID), parameters);
    }

    /// What the innermost block returns, given one of its `return` statements. `None` outside every block.
    pub(super) fn closure_result(&mut self, returned: Option<Value>, at: TokenIndex) -> Option<Type> {
        let OpenClosure { result, is_result_written, .. } = *self.closures.last()?;
        let ty = returned.map_or(Type::VOID, |value| value.ty);
        match result {
            Some(result) if is_result_written || result == ty => Some(result),
            Some(result) => {
                self.log.error_for(&[result, ty], at, errors::block_result_mismatch(ty, result));
                Some(Type::ERROR)
            }
            None => {
                let result = self.types().result_type(ty, at);
                Some(*self.closures.last_mut()?.result.insert(result))
            }
        }
    }

    /// Gives the literal. `end` is its closing brace, if it has one.
    pub fn end_closure(&mut self, body: StmtId, end: Option<TokenIndex>) -> ExprId {
        let result = self.closures.last().expect("an open block").result.unwrap_or(Type::VOID);
        end.into_iter().for_each(|end| self.end_function(result, end));
        self.scopes.close_block();
        let OpenClosure { at, parameters, captures, outer_control, .. } =
            self.closures.pop().expect("an open block");
        self.control = outer_control;
        if !result.is_void() {
            self.require_layout(result, at, "the result");
        }

        let (mut kept, mut statements) = (Vec::new(), Vec::new());
        for capture in &captures {
            let local = self.add_local(None, self.tree[capture.inside].ty.unqualified(), at);
            let initializer = self.tree.add(Initializer::Value(capture.value));
            kept.push(local);
            statements.push(self.tree.statement(StmtKind::Initialize(local, initializer), at));
        }
        let capturing = self.tree.block(&statements, at);
        let ty = Type::block(result, parameters.iter().map(|&parameter| self.tree[parameter].ty));
        let parameters = captures.iter().map(|capture| capture.inside).chain(parameters).collect();
        let name = self.closure_name("");
        let closure = self.add_closure(Closure {
            name,
            parameters,
            captures: kept.into(),
            result,
            body,
            is_kernel: false,
            at,
        });
        self.tree.node(ExprKind::Block(closure, Some(capturing)), ty, at)
    }

    /// As clang names them, since Intel's runtime knows a block's kernel by its name.
    pub(super) fn closure_name(&self, ending: &str) -> Symbol {
        let owner =
            if let Context::Body(header, _) = self.scopes.context { header.linkage_name } else { sym::EMPTY };
        Symbol::intern(&format!("__{owner}_block_invoke_{}{ending}", self.tree.nodes.closures.len() + 1))
    }

    pub(super) fn add_closure(&mut self, closure: Closure) -> ClosureId {
        if self.tree.nodes.closures.len() == MAX_CLOSURES {
            self.log.error(closure.at, errors::too_many_blocks(MAX_CLOSURES));
        }
        self.tree.add(closure)
    }

    /// A variable as the innermost block sees it. Each block between it and the declaration captures it: an array or a static by its
    /// address, and anything else as a `const` copy.
    pub(super) fn capture(&mut self, variable: OuterVariable, at: TokenIndex) -> ExprId {
        let (kind, name, ty) = match variable {
            OuterVariable::Local(local) => {
                (ExprKind::Local(local), self.tree[local].name, self.tree[local].ty)
            }
            OuterVariable::Static(id) => (ExprKind::Static(id), self.tree[id].name, self.tree[id].ty),
        };
        let mut place = self.tree.node(kind, ty, at);
        // A block has a copy of its own of what is in constant memory.
        if ty.is_error() || ty.space() == Some(AddressSpace::Constant) {
            return place;
        }
        let by_address = ty.is_array() || matches!(variable, OuterVariable::Static(_));
        let held = if by_address { Type::pointer(ty) } else { ty }.qualified(Qualifiers::CONST);
        for level in self.closures.partition_point(|closure| closure.owns(variable))..self.closures.len() {
            let inside = self.closures[level].inside.get(&variable).copied().unwrap_or_else(|| {
                let value = if by_address { self.address_of(place, at) } else { place };
                let inside = self.add_local(name, held, at);
                if let OuterVariable::Local(local) = variable
                    && let Some(known) = self.tree.constant_locals.get(&local).cloned()
                {
                    self.tree.constant_locals.insert(inside, known);
                }
                self.closures[level].captures.push(BlockCapture { value, inside });
                self.closures[level].inside.insert(variable, inside);
                inside
            });
            place = self.tree.local_place(inside, at);
            if by_address {
                place = self.dereference(place, at);
            }
        }
        place
    }

    /// Declares a block variable in a function, and gives the statement that makes its block.
    pub(super) fn name_block(
        &mut self,
        name: Symbol,
        draft: Option<&Draft>,
        is_static: bool,
        at: TokenIndex,
    ) -> Option<StmtId> {
        let block = match draft {
            Some(&Draft::Value(block)) if self.callee(block).is_some() => block,
            _ => self.tree.error_node(at),
        };
        self.bind(name, Meaning::Block { block, is_static }, at);
        Some(self.tree.statement(StmtKind::Expr(block), at))
    }

    pub(super) fn named_block(
        &mut self,
        name: Symbol,
        block: ExprId,
        is_static: bool,
        at: TokenIndex,
    ) -> ExprId {
        let expr = self.tree[block];
        let ExprKind::Block(closure, _) = expr.kind else { return self.tree.node(expr.kind, expr.ty, at) };
        let is_outside = self.closures.last().is_some_and(|open| (block.0 as usize) < open.first_expression);
        if is_outside && !(is_static && self.tree[closure].captures.is_empty()) {
            return self.invalid(at, errors::captured_block_variable(name));
        }
        self.tree.node(ExprKind::Block(closure, None), expr.ty, at)
    }

    pub(super) fn callee(&mut self, block: ExprId) -> Option<Callee> {
        let expr = self.tree[block];
        match expr.kind {
            ExprKind::Global(name) => Some(Callee { name, captured: Vec::new() }),
            ExprKind::Block(closure, _) => {
                let (name, captures) = (self.tree[closure].name, self.tree[closure].captures.clone());
                Some(Callee {
                    name,
                    captured: captures.iter().map(|&local| self.tree.local_place(local, expr.at)).collect(),
                })
            }
            ExprKind::Convert(operand) => self.callee(operand),
            _ => {
                self.log.error_for(&[expr.ty], expr.at, errors::block_expression());
                None
            }
        }
    }

    pub(super) fn call_closure(
        &mut self,
        name: Symbol,
        arguments: &[ExprId],
        result: Type,
        at: TokenIndex,
    ) -> ExprId {
        if result.is_aggregate() && self.require_layout(result, at, "the result").is_none() {
            return self.tree.error_node(at);
        }
        let arguments = self.tree.nodes.add_exprs(arguments);
        self.tree.node(ExprKind::Call(name, arguments), result, at)
    }

    /// The definition of a block variable at file scope.
    pub fn program_block(&mut self, draft: &Draft) -> Content {
        let refused = Content::Variable(Constant::Zero);
        let (&Draft::Value(block), Context::Body(header, _)) = (draft, &self.scopes.context) else {
            return refused;
        };
        let (name, at) = (header.linkage_name, header.at);
        let Some((signature, callee)) = header.ty.as_block().zip(self.callee(block)) else { return refused };
        let parameters: Box<[LocalId]> =
            signature.parameters.iter().map(|&ty| self.add_local(None, ty, at)).collect();
        let arguments: Vec<ExprId> =
            parameters.iter().map(|&local| self.tree.local_place(local, at)).collect();
        let result = signature.result;
        let call = self.call_closure(callee.name, &arguments, result, at);
        let body = self.tree.statement(StmtKind::Return(Some(call)), at);
        Content::Block(self.add_closure(Closure {
            name,
            parameters,
            captures: Box::default(),
            result,
            body,
            is_kernel: false,
            at,
        }))
    }
}
