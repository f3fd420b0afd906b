//! A program in memory, for the tests of the stages that read checked trees.

use std::sync::Arc;

use crate::dialect::{Dialect, Version};
use crate::parse;
use crate::preprocess::{self, CommandLine};
use crate::scope::{Checked, FileScope};
use crate::syntax::{Item, Symbol};
use crate::tree::{Content, Expr, ExprKind, LocalId, StmtKind};
use crate::types::{Record, Type};

pub(crate) struct Program {
    items: Vec<Arc<Item>>,
    scope: FileScope,
}

impl Program {
    /// One file of OpenCL C 2.0.
    pub fn new(source: &str) -> Self {
        Self::in_dialect(source, Dialect { version: Version::Cl20, ..Dialect::default() })
    }

    pub fn in_dialect(source: &str, dialect: Dialect) -> Self {
        let items = preprocess::alone::items(source, |_| None, CommandLine::default(), dialect);
        let scope = parse::declare(&items, dialect);
        assert!(!scope.diagnostics.iter().any(|(_, found)| found.is_error()), "{:?}", scope.diagnostics);
        Self { items, scope }
    }

    /// A definition, which must have no errors.
    pub fn check(&self, name: &str) -> Option<Checked> {
        let definitions = &self.scope.definitions;
        let index = definitions.iter().position(|definition| definition.header.name.text() == name)?;
        let (item, view) = (&self.items[definitions[index].item as usize], self.scope.view(index as u32));
        let mut checked = parse::check(item, &definitions[index], self.scope.dialect, &view);
        assert!(!checked.has_errors(), "{:?}", checked.diagnostics);
        make_cpp_nodes(&mut checked);
        Some(checked)
    }
}

/// Declarations that stand for what only C++ has, so that those trees can be tested apart from its checker.
/// A local called `result` is the named result.
pub(crate) const CPP_NODES: &str = "
    struct Pinned { struct Pinned *self; int value; };
    struct Base { int a; char b; };
    struct Empty {};
    struct Derived { struct Empty empty; struct Base base; char c; };
    void defer(int);
    int finally(int, int);
    struct Pinned construct(struct Pinned *, int);
    void emplace(struct Pinned, struct Pinned);
";

fn make_cpp_nodes(checked: &mut Checked) {
    let tree = &mut checked.tree;
    for index in 0..tree.exprs.len() {
        let expr = tree.exprs[index];
        let ExprKind::Call(name, arguments) = expr.kind else { continue };
        tree.exprs[index].kind = match (&*name.text(), &tree[arguments]) {
            ("finally", &[first, second]) => ExprKind::Finally(first, second),
            ("emplace", &[place, value]) => ExprKind::Emplace(place, value),
            ("construct", &[pointer, effect]) if let ExprKind::Local(local) = tree[pointer].kind => {
                ExprKind::Construct(
                    local,
                    tree.add(Expr { kind: ExprKind::Convert(effect), ty: Type::VOID, ..expr }),
                )
            }
            _ => expr.kind,
        };
    }
    let result = tree.locals.iter().position(|local| local.name == Some(Symbol::intern("result")));
    for index in 0..tree.stmts.len() {
        tree.stmts[index].kind = match tree.stmts[index].kind {
            StmtKind::Return(_) if result.is_some() => StmtKind::Return(None),
            StmtKind::Expr(expr)
                if let ExprKind::Call(name, arguments) = tree[expr].kind
                    && name.text() == "defer" =>
            {
                StmtKind::Defer(tree[arguments][0])
            }
            kind => kind,
        };
    }
    if let Content::Function { named_result, .. } = &mut checked.content {
        *named_result = result.map(|index| LocalId(index as u32));
    }
    checked.records.values_mut().for_each(|record| *record = Arc::new(as_class(record)));
}

/// The layout that C++ gives the records of [`CPP_NODES`], if the leading members of `Derived` are its bases.
fn as_class(record: &Record) -> Record {
    let (fields, nested, members) = (record.fields.clone(), record.nested.clone(), record.members.clone());
    let mut class = Record { fields, nested, members, shared: Default::default(), ..*record };
    match record.id.to_string().as_str() {
        "struct Pinned" => class.is_pinned = true,
        "struct Base" => class.data_size = 5,
        "struct Empty" => (class.layout.size, class.data_size) = (1, 0),
        "struct Derived" => (class.layout.size, class.data_size, class.fields[2].offset) = (8, 6, 5),
        _ => {}
    }
    class
}
