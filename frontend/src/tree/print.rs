//! The checked tree as text, for `--emit tree` and for tests: a node on each line, under its parent.
//!
//! ```text
//! function twice: int (int)
//!   local %0 x: private int
//!   Return
//!     Binary Multiply: int
//!       Constant 2: int
//!       Local %0 x: private int
//! ```

use std::fmt;

use super::{
    Constant, Content, ExprId, ExprKind, Initializer, LocalId, Object, StmtId, StmtKind, Tree, Unroll,
    constant_text,
};

/// A deeper line states its depth instead, so that a long chain of operators does not give quadratic text.
const DEEPEST_INDENT: usize = 40;

/// What is yet to be printed.
enum Node<'a> {
    Expr(ExprId),
    Stmt(StmtId),
    Initializer(&'a Initializer),
    Constant(&'a Constant),
    /// A line that is no node of the tree, such as the role of its one child.
    Heading(String, Vec<Node<'a>>),
}

/// A node's own line, and its children.
type Line<'a> = (String, Vec<Node<'a>>);

impl Tree {
    /// Prints a definition whose nodes these are.
    pub(crate) fn print(&self, f: &mut fmt::Formatter, title: String, content: &Content) -> fmt::Result {
        // A tree can be deeper than the stack has room for.
        let mut pending = vec![(0, Node::Heading(title, self.definition(content)))];
        while let Some((depth, node)) = pending.pop() {
            let (text, children) = match node {
                Node::Expr(expr) => self.expr_line(expr),
                Node::Stmt(stmt) => self.stmt_line(stmt),
                Node::Initializer(&Initializer::Value(expr)) => self.expr_line(expr),
                Node::Initializer(Initializer::Aggregate(parts)) => aggregate_line(parts, Node::Initializer),
                Node::Initializer(Initializer::Constant(value)) | Node::Constant(value) => {
                    constant_line(value)
                }
                Node::Heading(text, children) => (text, children),
            };
            f.write_str(&"  ".repeat(depth.min(DEEPEST_INDENT)))?;
            if depth > DEEPEST_INDENT {
                write!(f, "({depth}) ")?;
            }
            writeln!(f, "{text}")?;
            pending.extend(children.into_iter().rev().map(|child| (depth + 1, child)));
        }
        Ok(())
    }

    /// First all that the nodes refer to by number, and then the body or value.
    fn definition<'a>(&'a self, content: &'a Content) -> Vec<Node<'a>> {
        let mut children = Vec::new();
        for (local, number) in self.locals.iter().zip(0..) {
            children.push(heading(format!("local {}: {}", self.local_name(LocalId(number)), local.ty), None));
        }
        for (number, object) in self.statics.iter().enumerate() {
            let name = object.name.map(|name| format!(" {name}")).unwrap_or_default();
            let value = object.value.as_ref().map(Node::Constant);
            children.push(heading(format!("static ${number}{name}: {}", object.ty), value));
        }
        for (number, closure) in self.closures.iter().enumerate() {
            let parameters: Vec<_> = closure.parameters.iter().map(|&local| self.local_name(local)).collect();
            let text =
                format!("closure ^{number} {}({}): {}", closure.name, parameters.join(", "), closure.result);
            children.push(heading(text, Some(Node::Stmt(closure.body))));
        }
        children.push(match content {
            Content::Function { body, .. } => Node::Stmt(*body),
            Content::Variable(value) => Node::Constant(value),
            Content::Block(closure) => heading(format!("Block ^{}", closure.0), None),
        });
        children
    }

    fn local_name(&self, local: LocalId) -> String {
        match self[local].name {
            Some(name) => format!("%{} {name}", local.0),
            None => format!("%{}", local.0),
        }
    }

    fn expr_line(&self, id: ExprId) -> Line<'_> {
        use ExprKind::*;
        let (kind, ty) = (self[id].kind, self[id].ty);
        let exprs = |ids: &[ExprId]| ids.iter().copied().map(Node::Expr).collect::<Vec<_>>();
        let (detail, children) = match kind {
            Error | Unreachable => (String::new(), Vec::new()),
            Constant(bits) => {
                let value = constant_text(ty, &super::Constant::from_bits(bits));
                (value.unwrap_or_else(|| format!("{bits:#x}")), Vec::new())
            }
            Local(local) => (self.local_name(local), Vec::new()),
            Static(object) => (format!("${}", object.0), Vec::new()),
            Global(name) => (name.to_string(), Vec::new()),
            Temporary(local, value) => (self.local_name(local), vec![Node::Initializer(&self[value])]),
            Object(parts) => (String::new(), vec![Node::Initializer(&self[parts])]),
            Construct(local, operand) => (self.local_name(local), exprs(&[operand])),
            Member(whole, field) => (field.to_string(), exprs(&[whole])),
            Swizzle(whole, lanes) => {
                let count = ty.shape().map_or(1, |(_, count)| count);
                (format!("{:?}", Vec::from_iter(lanes.take(count))), exprs(&[whole]))
            }
            Deref(operand)
            | AddressOf(operand)
            | Decay(operand)
            | Convert(operand)
            | Splat(operand)
            | Reinterpret(operand)
            | Negate(operand)
            | Complement(operand)
            | Not(operand)
            | FullExpression(operand) => (String::new(), exprs(&[operand])),
            Lane(first, second)
            | Distance(first, second)
            | Comma(first, second)
            | Assign(first, second)
            | Emplace(first, second)
            | Finally(first, second)
            | Defer(first, second) => (String::new(), exprs(&[first, second])),
            Binary(op, left, right) | Offset(op, left, right) => (format!("{op:?}"), exprs(&[left, right])),
            Compare(op, left, right) => (format!("{op:?}"), exprs(&[left, right])),
            Logical(op, left, right) => (format!("{op:?}"), exprs(&[left, right])),
            Conditional(condition, then, otherwise) => (String::new(), exprs(&[condition, then, otherwise])),
            Update { op, place, operand, yields_old } => {
                (format!("{op:?}{}", if yields_old { " postfix" } else { "" }), exprs(&[place, operand]))
            }
            Vector(parts) => (String::new(), exprs(&self[parts])),
            Call(name, arguments) => (name.to_string(), exprs(&self[arguments])),
            Builtin(overload, arguments) => {
                (self[overload].function.name().to_string(), exprs(&self[arguments]))
            }
            Block(closure, capture) => (format!("^{}", closure.0), Vec::from_iter(capture.map(Node::Stmt))),
            Kernel(closure) => (format!("^{}", closure.0), Vec::new()),
            Statements(body, value) => {
                (String::new(), [Node::Stmt(body)].into_iter().chain(value.map(Node::Expr)).collect())
            }
        };
        (format!("{}: {ty}", title(kind, &detail)), children)
    }

    fn stmt_line(&self, id: StmtId) -> Line<'_> {
        use StmtKind::*;
        let kind = self[id].kind;
        let part = |role: &str, expr: Option<ExprId>| Some(heading(role.into(), Some(Node::Expr(expr?))));
        let hint =
            |unroll| if unroll == Unroll::Unspecified { String::new() } else { format!("unroll {unroll:?}") };
        let (detail, children) = match kind {
            Expr(expr) => return self.expr_line(expr),
            Initialize(local, value) => (self.local_name(local), vec![Node::Initializer(&self[value])]),
            Block(list) => (String::new(), self[list].iter().copied().map(Node::Stmt).collect()),
            Defer(expr) => (String::new(), vec![Node::Expr(expr)]),
            If { condition, then, otherwise } => {
                let children = [Node::Expr(condition), Node::Stmt(then)].into_iter();
                (String::new(), children.chain(otherwise.map(Node::Stmt)).collect())
            }
            Loop { condition, step, body, unroll } => {
                let children = [part("while", condition), part("step", step), Some(Node::Stmt(body))];
                (hint(unroll), children.into_iter().flatten().collect())
            }
            DoWhile { body, condition, unroll } => {
                (hint(unroll), vec![Node::Stmt(body), Node::Expr(condition)])
            }
            Switch(switch) => (String::new(), self.switch_children(&self[switch])),
            Label(label) | Goto(label) => (format!("L{}", label.0), Vec::new()),
            Break | Continue => (String::new(), Vec::new()),
            Return(value) => (String::new(), Vec::from_iter(value.map(Node::Expr))),
        };
        (title(kind, &detail), children)
    }

    fn switch_children(&self, switch: &super::Switch) -> Vec<Node<'_>> {
        let mut children = vec![Node::Expr(switch.value)];
        for case in &switch.cases {
            let further =
                if case.further > 0 { format!(" and {} more", case.further) } else { String::new() };
            children.push(heading(format!("case {:#x}{further}: L{}", case.bits, case.label.0), None));
        }
        children.extend(switch.default.map(|label| heading(format!("default: L{}", label.0), None)));
        children.push(Node::Stmt(switch.body));
        children
    }
}

fn heading(text: String, child: Option<Node>) -> Node {
    Node::Heading(text, Vec::from_iter(child))
}

/// A node is called what its variant is, so that a reader can look its contract up.
fn title(kind: impl fmt::Debug, detail: &str) -> String {
    let debug = format!("{kind:?}");
    let name = debug.split(['(', ' ']).next().unwrap_or_default();
    if detail.is_empty() { name.into() } else { format!("{name} {detail}") }
}

fn aggregate_line<'a, T>(parts: &'a [(u64, T)], node: fn(&'a T) -> Node<'a>) -> Line<'a> {
    let parts = parts.iter().map(|(index, part)| heading(format!("[{index}]"), Some(node(part))));
    ("Aggregate".into(), parts.collect())
}

fn constant_line(value: &Constant) -> Line<'_> {
    let text = match value {
        Constant::Aggregate(parts) => return aggregate_line(parts, Node::Constant),
        Constant::Zero => "Zero".into(),
        Constant::Bits(bits) => format!("Bits {bits:#x}"),
        Constant::Address(address) => match address.object {
            Object::Global(name, _) => format!("Address {name}{:+}", address.offset),
            Object::Static(object) => format!("Address ${}{:+}", object.0, address.offset),
        },
    };
    (text, Vec::new())
}
