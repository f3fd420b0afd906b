//! Goes over what a function can evaluate, in order. Operands of `sizeof` are not among it, nor is code that a
//! constant condition or a jump cuts off.

use crate::scope::Checked;
use crate::syntax::TokenIndex;
use crate::tree::{Content, ExprId, ExprKind, Initializer, LocalId, LogicalOp, StmtId, StmtKind, Tree};

#[derive(Clone, Copy)]
pub(super) enum Event {
    Evaluate(ExprId, Access),
    /// A statement's value is dropped.
    Discard(ExprId),
    Initialize(LocalId),
    /// That of the function, or of a block in it.
    BodyBegins,
    /// A condition has been evaluated, and the arm for this outcome follows. The other does too, even if it is empty.
    Branch(ExprId, bool),
    OtherArm,
    /// With a token that comes after the declarations in the loop's head, and before those in its body.
    LoopBegins(TokenIndex),
    SwitchBegins,
    /// That of the innermost branch, loop or switch.
    End,
    Label(TokenIndex),
    Jump(Jump),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Jump {
    Break,
    Continue,
    /// `return` or `goto`.
    Out,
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
    let bodies = checked.tree.closures.iter().map(|closure| closure.body).chain([body]);
    let steps = bodies.flat_map(|body| [Step::Stmt(body), Step::Event(Event::BodyBegins)]).collect();
    any(&checked.tree, steps, |event| {
        visit(event);
        false
    });
}

pub(super) fn any_in_statement(tree: &Tree, id: StmtId, is_wanted: impl FnMut(Event) -> bool) -> bool {
    any(tree, vec![Step::Stmt(id)], is_wanted)
}

pub(super) fn any_in_expression(tree: &Tree, id: ExprId, is_wanted: impl FnMut(Event) -> bool) -> bool {
    any(tree, vec![read(id)], is_wanted)
}

/// Takes the steps from the last to the first, and stops at an event that is wanted.
fn any<'a>(tree: &'a Tree, mut steps: Vec<Step<'a>>, mut is_wanted: impl FnMut(Event) -> bool) -> bool {
    while let Some(step) = steps.pop() {
        let first_part = steps.len();
        match step {
            Step::Stmt(id) => add_parts_of_statement(tree, id, &mut steps),
            Step::Initializer(&Initializer::Value(value)) => steps.push(read(value)),
            Step::Initializer(Initializer::Aggregate(parts)) => {
                steps.extend(parts.iter().map(|(_, part)| Step::Initializer(part)));
            }
            Step::Event(event) if is_wanted(event) => return true,
            Step::Event(Event::Evaluate(id, access)) => add_operands(tree, id, access, &mut steps),
            Step::Event(Event::Discard(id)) => steps.push(read(id)),
            Step::Initializer(Initializer::Constant(_)) | Step::Event(_) => {}
        }
        steps[first_part..].reverse();
    }
    false
}

/// The expressions that are directly in another, and that it can evaluate.
pub(super) fn operands(tree: &Tree, id: ExprId) -> impl Iterator<Item = ExprId> {
    let mut steps = Vec::new();
    add_operands(tree, id, Access::Read, &mut steps);
    steps
        .into_iter()
        .filter_map(|step| if let Step::Event(Event::Evaluate(id, _)) = step { Some(id) } else { None })
}

fn truth(tree: &Tree, id: ExprId) -> Option<bool> {
    if let ExprKind::Constant(bits) = tree[id].kind { Some(bits != 0) } else { None }
}

/// A condition, and the arms that it leaves open. The first is taken when the condition is `first_when`.
fn add_branch<'a>(
    tree: &Tree,
    condition: ExprId,
    first_when: bool,
    arms: (Step<'a>, Option<Step<'a>>),
    steps: &mut Vec<Step<'a>>,
) {
    let (first, second) = arms;
    steps.push(read(condition));
    match truth(tree, condition) {
        Some(outcome) => steps.extend(if outcome == first_when { Some(first) } else { second }),
        None => {
            steps.extend([
                Step::Event(Event::Branch(condition, first_when)),
                first,
                Step::Event(Event::OtherArm),
            ]);
            steps.extend(second.into_iter().chain([Step::Event(Event::End)]));
        }
    }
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
    let (at, jump) = (tree[id].at, |jump| Step::Event(Event::Jump(jump)));
    match tree[id].kind {
        StmtKind::Expr(value) => steps.push(discard(value)),
        StmtKind::Initialize(local, initializer) => {
            steps.extend([Step::Initializer(&tree[initializer]), Step::Event(Event::Initialize(local))]);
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
            add_branch(tree, condition, true, (Step::Stmt(then), otherwise.map(Step::Stmt)), steps)
        }
        StmtKind::Loop { condition: Some(condition), .. } if truth(tree, condition) == Some(false) => {}
        StmtKind::Loop { condition, step, body, .. } => {
            steps.push(Step::Event(Event::LoopBegins(step.or(condition).map_or(at, |last| tree[last].at))));
            steps.extend(condition.map(read).into_iter().chain([Step::Stmt(body)]).chain(step.map(discard)));
            steps.push(Step::Event(Event::End));
        }
        StmtKind::DoWhile { body, condition, .. } => {
            steps.extend([
                Step::Event(Event::LoopBegins(at)),
                Step::Stmt(body),
                read(condition),
                Step::Event(Event::End),
            ]);
        }
        StmtKind::Switch(switch) => {
            let switch = &tree[switch];
            steps.extend([read(switch.value), Step::Event(Event::SwitchBegins)]);
            let (ExprKind::Constant(bits), StmtKind::Block(list)) =
                (tree[switch.value].kind, tree[switch.body].kind)
            else {
                return steps.extend([Step::Stmt(switch.body), Step::Event(Event::End)]);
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
            steps.push(Step::Event(Event::End));
        }
        StmtKind::Return(value) => steps.extend(value.map(read).into_iter().chain([jump(Jump::Out)])),
        StmtKind::Defer(cleanup) => steps.push(read(cleanup)),
        StmtKind::Label(_) => steps.push(Step::Event(Event::Label(at))),
        StmtKind::Goto(_) => steps.push(jump(Jump::Out)),
        StmtKind::Break => steps.push(jump(Jump::Break)),
        StmtKind::Continue => steps.push(jump(Jump::Continue)),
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
        Logical(op, left, right) if !tree[id].ty.is_vector() => {
            add_branch(tree, left, op == LogicalOp::And, (read(right), None), steps)
        }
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
            add_branch(tree, condition, true, (read(then), Some(read(otherwise))), steps)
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
