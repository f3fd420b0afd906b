//! Goes over what a function can evaluate, in order. Operands of `sizeof` are not among it, nor is code that a
//! constant condition or a jump cuts off.

use crate::scope::Checked;
use crate::tree::{Content, ExprId, ExprKind, Initializer, LocalId, LogicalOp, StmtId, StmtKind, Tree};

#[derive(Clone, Copy)]
pub(super) enum Event {
    Evaluate(ExprId, Access),
    /// A statement's value is dropped.
    Discard(ExprId),
    Initialize(LocalId),
    LoopBegins,
    LoopEnds,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    Write,
    /// Its address is taken, or it is cast to `void`.
    Mention,
}

enum Step<'a> {
    Event(Event),
    Stmt(StmtId),
    Initializer(&'a Initializer),
}

fn evaluate<'a>(id: ExprId, access: Access) -> Step<'a> {
    Step::Event(Event::Evaluate(id, access))
}

fn read<'a>(id: ExprId) -> Step<'a> {
    evaluate(id, Access::Read)
}

pub(super) fn walk(checked: &Checked, mut visit: impl FnMut(Event)) {
    let Content::Function { body, .. } = checked.content else { return };
    let tree = &checked.tree;
    let mut steps: Vec<Step> =
        tree.closures.iter().map(|closure| closure.body).chain([body]).map(Step::Stmt).collect();
    while let Some(step) = steps.pop() {
        let first_part = steps.len();
        match step {
            Step::Stmt(id) => add_parts_of_statement(tree, id, &mut steps),
            Step::Initializer(&Initializer::Value(value)) => steps.push(read(value)),
            Step::Initializer(Initializer::Aggregate(parts)) => {
                steps.extend(parts.iter().map(|(_, part)| Step::Initializer(part)));
            }
            Step::Initializer(Initializer::Constant(_)) => {}
            Step::Event(event) => {
                visit(event);
                match event {
                    Event::Evaluate(id, access) => add_operands(tree, id, access, &mut steps),
                    Event::Discard(id) => steps.push(read(id)),
                    _ => {}
                }
            }
        }
        steps[first_part..].reverse();
    }
}

fn truth(tree: &Tree, id: ExprId) -> Option<bool> {
    if let ExprKind::Constant(bits) = tree[id].kind { Some(bits != 0) } else { None }
}

/// The arms that a condition leaves open.
fn open_arms<T>(tree: &Tree, condition: ExprId, then: T, otherwise: Option<T>) -> impl Iterator<Item = T> {
    let known = truth(tree, condition);
    (known != Some(false)).then_some(then).into_iter().chain(otherwise.filter(|_| known != Some(true)))
}

fn ends_in_jump(tree: &Tree, id: StmtId) -> bool {
    let last_part = |&id: &StmtId| match tree[id].kind {
        StmtKind::Block(list) => tree[list].last().copied(),
        StmtKind::If { condition, then, otherwise } => {
            if truth(tree, condition)? {
                Some(then)
            } else {
                otherwise
            }
        }
        _ => None,
    };
    std::iter::successors(Some(id), last_part).any(|id| {
        matches!(
            tree[id].kind,
            StmtKind::Goto(_) | StmtKind::Break | StmtKind::Continue | StmtKind::Return(_)
        )
    })
}

fn add_parts_of_statement<'a>(tree: &'a Tree, id: StmtId, steps: &mut Vec<Step<'a>>) {
    let discard = |id| Step::Event(Event::Discard(id));
    match tree[id].kind {
        StmtKind::Expr(value) => steps.push(discard(value)),
        StmtKind::Initialize(local, initializer) => {
            steps.extend([Step::Event(Event::Initialize(local)), Step::Initializer(&tree[initializer])]);
        }
        StmtKind::Block(list) => {
            let mut is_reachable = true;
            for &statement in &tree[list] {
                if is_reachable || matches!(tree[statement].kind, StmtKind::Label(_)) {
                    steps.push(Step::Stmt(statement));
                    is_reachable = !ends_in_jump(tree, statement);
                }
            }
        }
        StmtKind::If { condition, then, otherwise } => {
            steps.push(read(condition));
            steps.extend(open_arms(tree, condition, then, otherwise).map(Step::Stmt));
        }
        StmtKind::Loop { condition: Some(condition), .. } if truth(tree, condition) == Some(false) => {}
        StmtKind::Loop { condition, step, body, .. } => {
            steps.push(Step::Event(Event::LoopBegins));
            steps.extend(condition.map(read).into_iter().chain([Step::Stmt(body)]).chain(step.map(discard)));
            steps.push(Step::Event(Event::LoopEnds));
        }
        StmtKind::DoWhile { body, condition, .. } => {
            steps.extend([
                Step::Event(Event::LoopBegins),
                Step::Stmt(body),
                read(condition),
                Step::Event(Event::LoopEnds),
            ]);
        }
        StmtKind::Switch(switch) => {
            let switch = &tree[switch];
            let (ExprKind::Constant(bits), StmtKind::Block(list)) =
                (tree[switch.value].kind, tree[switch.body].kind)
            else {
                return steps.extend([read(switch.value), Step::Stmt(switch.body)]);
            };
            let case = switch.cases.iter().find(|case| bits.wrapping_sub(case.bits) <= case.further);
            let label = case.map(|case| case.label).or(switch.default);
            let is_chosen = |id: StmtId| matches!(tree[id].kind, StmtKind::Label(id) if Some(id) == label);
            for &statement in tree[list].iter().skip_while(|&&id| !is_chosen(id)) {
                steps.push(Step::Stmt(statement));
                if ends_in_jump(tree, statement) {
                    break;
                }
            }
        }
        StmtKind::Return(value) => steps.extend(value.map(read)),
        StmtKind::Defer(cleanup) => steps.push(read(cleanup)),
        StmtKind::Label(_) | StmtKind::Goto(_) | StmtKind::Break | StmtKind::Continue => {}
    }
}

fn add_operands<'a>(tree: &'a Tree, id: ExprId, access: Access, steps: &mut Vec<Step<'a>>) {
    use ExprKind::*;
    match tree[id].kind {
        Error | Constant(_) | Local(_) | Static(_) | Global(_) | Unreachable | Kernel(_) => {}
        Temporary(_, initializer) | Object(initializer) => steps.push(Step::Initializer(&tree[initializer])),
        Construct(address, value) => steps.extend([Step::Event(Event::Initialize(address)), read(value)]),
        Member(whole, _) | Swizzle(whole, _) => steps.push(evaluate(whole, access)),
        Lane(whole, index) => steps.extend([read(index), evaluate(whole, access)]),
        AddressOf(place) | Decay(place) => steps.push(evaluate(place, Access::Mention)),
        Convert(operand) if tree[id].ty.is_void() => steps.push(evaluate(operand, Access::Mention)),
        Deref(operand)
        | Convert(operand)
        | Splat(operand)
        | Reinterpret(operand)
        | Negate(operand)
        | Complement(operand)
        | Not(operand)
        | FullExpression(operand) => {
            steps.push(read(operand));
        }
        Logical(op, left, _) if truth(tree, left) == Some(op == LogicalOp::Or) => {}
        Binary(_, left, right)
        | Offset(_, left, right)
        | Distance(left, right)
        | Compare(_, left, right)
        | Logical(_, left, right)
        | Comma(left, right)
        | Finally(left, right)
        | Defer(left, right) => {
            steps.extend([read(left), read(right)]);
        }
        Conditional(condition, then, otherwise) => {
            steps.push(read(condition));
            steps.extend(open_arms(tree, condition, then, Some(otherwise)).map(read));
        }
        Assign(place, value) | Emplace(place, value) => {
            steps.extend([read(value), evaluate(place, Access::Write)])
        }
        Update { place, operand, .. } => steps.extend([read(operand), read(place)]),
        Vector(list) | Call(_, list) | Builtin(_, list) => steps.extend(tree[list].iter().copied().map(read)),
        Statements(block, value) => steps.extend([Step::Stmt(block)].into_iter().chain(value.map(read))),
        Block(_, capturing) => steps.extend(capturing.map(Step::Stmt)),
    }
}
