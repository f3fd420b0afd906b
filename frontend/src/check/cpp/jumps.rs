//! No jump may pass over an initialization into the rest of its block (C++17 9.7).

use rustc_hash::FxHashMap;

use crate::check::Checker;
use crate::diagnostic::Note;
use crate::stack::with_room;
use crate::syntax::TokenIndex;
use crate::tree::{LabelId, StmtId, StmtKind, Tree};

/// Numbers the statements in order, so that an initialization's scope is a range of numbers.
#[derive(Default)]
struct Walk {
    count: u32,
    /// Each initialization: its number, the number that ends its block, and its token.
    scopes: Vec<(u32, u32, TokenIndex)>,
    /// The innermost of those at each label, and the label's token.
    labels: FxHashMap<LabelId, (Option<usize>, TokenIndex)>,
    /// A switch is reported at its label, and so has no token.
    jumps: Vec<(u32, LabelId, Option<TokenIndex>)>,
}

impl Walk {
    fn statement(&mut self, tree: &Tree, id: StmtId, mut scope: Option<usize>, depth: u32) {
        self.count += 1;
        let (number, at) = (self.count, tree[id].at);
        let inner = |walk: &mut Self, id: StmtId, scope| {
            with_room(depth, || walk.statement(tree, id, scope, depth + 1))
        };
        match tree[id].kind {
            StmtKind::Block(list) => {
                let mut own = Vec::new();
                for &item in &tree[list] {
                    inner(self, item, scope);
                    if matches!(tree[item].kind, StmtKind::Initialize(..) | StmtKind::Defer(_)) {
                        scope = Some(*own.push_mut(self.scopes.len()));
                        self.scopes.push((self.count, 0, tree[item].at));
                    }
                }
                own.into_iter().for_each(|scope| self.scopes[scope].1 = self.count);
            }
            StmtKind::If { then, otherwise, .. } => {
                [Some(then), otherwise].into_iter().flatten().for_each(|arm| inner(self, arm, scope))
            }
            StmtKind::Loop { body, .. } | StmtKind::DoWhile { body, .. } => inner(self, body, scope),
            StmtKind::Switch(switch) => {
                let labels = tree[switch].cases.iter().map(|case| case.label).chain(tree[switch].default);
                self.jumps.extend(labels.map(|label| (number, label, None)));
                inner(self, tree[switch].body, scope);
            }
            StmtKind::Label(label) => _ = self.labels.insert(label, (scope, at)),
            StmtKind::Goto(label) => self.jumps.push((number, label, Some(at))),
            _ => {}
        }
    }
}

impl Checker<'_> {
    pub(super) fn check_jumps(&mut self, body: StmtId) {
        if self.tree.label_count == 0 {
            return;
        }
        let mut walk = Walk::default();
        walk.statement(&self.tree, body, None, 0);
        for (number, label, at) in walk.jumps {
            let Some(&(Some(scope), label_at)) = walk.labels.get(&label) else { continue };
            let (start, end, declared) = walk.scopes[scope];
            if !(start..=end).contains(&number) {
                self.error(at.unwrap_or(label_at), "this jump passes over the initialization of a variable")
                    .note(Note::At(declared, "it is declared here"))
                    .help("put the variable in a block of its own");
            }
        }
    }
}
