//! No jump may pass over an initialization into the rest of its block (C++17 9.7).
//!
//! A statement joins the tree when its last token has been read. So the ids are in the order of the source, those in
//! statement expressions too, and a variable's scope is the ids from its initialization to its block.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::check::Checker;
use crate::diagnostic::{Note, errors};
use crate::tree::{StmtId, StmtKind, Tree};

/// The id of its block, by that of each initialization.
fn scope_ends(tree: &Tree) -> FxHashMap<u32, u32> {
    let mut ends = FxHashMap::default();
    for (end, statement) in (0..).zip(&tree.stmts) {
        let StmtKind::Block(list) = statement.kind else { continue };
        let initializes =
            |&&id: &&StmtId| matches!(tree[id].kind, StmtKind::Initialize(..) | StmtKind::Defer(_));
        ends.extend(tree[list].iter().filter(initializes).map(|id| (id.0, end)));
    }
    ends
}

impl Checker<'_> {
    pub(super) fn check_jumps(&mut self) {
        if self.tree.nodes.label_count == 0 {
            return;
        }
        let (tree, ends) = (&self.tree.nodes, scope_ends(&self.tree.nodes));
        let mut open: Vec<Range<u32>> = Vec::new();
        // The innermost scope at each label. A switch is reported at its label, and so has no token.
        let (mut labels, mut jumps) = (FxHashMap::default(), Vec::new());
        for (id, statement) in (0..).zip(&tree.stmts) {
            while open.pop_if(|scope| scope.end <= id).is_some() {}
            open.extend(ends.get(&id).map(|&end| id..end));
            match statement.kind {
                StmtKind::Label(label) => {
                    labels.extend(open.last().map(|scope| (label, (scope.clone(), statement.at))))
                }
                StmtKind::Goto(label) => jumps.push((id, label, Some(statement.at))),
                StmtKind::Switch(switch) => {
                    let targets =
                        tree[switch].cases.iter().map(|case| case.label).chain(tree[switch].default);
                    jumps.extend(targets.map(|label| (id, label, None)));
                }
                _ => {}
            }
        }
        for (id, label, at) in jumps {
            if let Some((scope, label_at)) = labels.get(&label).filter(|(scope, _)| !scope.contains(&id)) {
                let declared = self.tree[StmtId(scope.start)].at;
                self.log
                    .error(at.unwrap_or(*label_at), errors::jump_past_initialization())
                    .note(Note::At(declared, "it is declared here"))
                    .help("put the variable in a block of its own");
            }
        }
    }
}
