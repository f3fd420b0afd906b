//! Gives a function the structured control flow that a shader must have.
//!
//! Blocks are laid out along the dominator tree. One with a single way in goes inside its predecessor's `if` or `switch`.
//! Any other *follows* the construct of its dominator, and what leaves a loop follows that loop. So work-items meet
//! again at each join, as barriers need. A jump that passes over a follower sets a variable, and the follower tests it.
//!
//! The function has no phis: [`legalize`](super::legalize) has made variables of them.

mod dominance;
mod graph;
mod irreducible;
mod tree;
mod write;

use graph::Graph;
use tree::Tree;

use crate::build::Editor;
use crate::ir::Definition;
use crate::passes::Pass;

pub(super) const PASS: Pass = Pass { name: "structurize", applies, run };

/// SPIR-V allows 1,023 constructs within each other, and each loop may have some `if`s around it.
const DEEPEST_LOOP: usize = 300;

fn applies(definition: &Definition) -> bool {
    definition.function().is_some_and(|function| function.block_ends.len() > 1)
}

fn run(definition: Definition) -> Definition {
    let mut editor = Editor::open(definition);
    let (builder, function) = editor.function();
    let mut graph = Graph::new(function, &builder.instructions);
    irreducible::add_dispatchers(&mut graph, builder);
    graph.separate_loops();
    let tree = Tree::new(&graph);
    if tree.deepest_loop() > DEEPEST_LOOP {
        builder
            .error(format!("a function for Vulkan can have at most {DEEPEST_LOOP} loops within each other"));
    } else if write::blocks(&graph, &tree, builder, function).has_tests {
        dominance::repair(builder, function);
    }
    editor.finish()
}
