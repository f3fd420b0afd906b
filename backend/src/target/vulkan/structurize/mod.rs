//! Gives a function the structured control flow that a shader must have.
//!
//! Blocks are laid out along the dominator tree. One with a single way in goes inside its predecessor's `if` or `switch`.
//! Any other *follows* the construct of its dominator, and what leaves a loop follows that loop. So work-items meet
//! again at each join, as barriers need. A jump that passes over a follower sets a variable, and the follower tests it.
//!
//! The function has no phis: [`legalize`](super::legalize) has made variables of them.

mod dispatchers;
mod dominance;
mod graph;
mod tree;
mod write;

use graph::Graph;
use rustc_hash::FxHashSet;
use tree::Tree;

use crate::analysis::verify_after;
use crate::build::Editor;
use crate::ir::{Definition, Value};

/// SPIR-V allows 1,023 constructs within each other, and each loop may have some `if`s around it.
const DEEPEST_LOOP: usize = 300;

/// `convergent_calls` are those that reach a barrier or the like.
pub(super) fn structurize(definition: Definition, convergent_calls: &FxHashSet<Value>) -> Definition {
    if definition.function().is_some_and(|function| function.block_ends.len() == 1) {
        return definition;
    }
    let mut editor = Editor::open(definition);
    let (builder, function) = editor.function();
    let mut graph = Graph::new(function, &builder.instructions, convergent_calls);
    let has_dispatchers = dispatchers::add(&mut graph, builder, function.has_goto);
    let tree = Tree::new(&graph);
    if tree.deepest_loop() > DEEPEST_LOOP {
        builder
            .error(format!("a function for Vulkan can have at most {DEEPEST_LOOP} loops within each other"));
    } else if write::blocks(&graph, &tree, builder, function).has_tests || has_dispatchers {
        dominance::repair(builder, function);
    }
    let structured = editor.finish();
    verify_after("structurize", &structured);
    structured
}
