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
use rustc_hash::FxHashMap;
use tree::Tree;

use super::shape::Convergence;
use crate::analysis::verify_after;
use crate::build::{Builder, Editor};
use crate::ir::{Definition, Function, Position, Value};
use crate::spirv::limits::SWITCH_CASES;

/// SPIR-V allows far more, but lavapipe silently leaves out what is within 80.
const DEEPEST_LOOP: usize = 64;

pub(super) fn structurize(
    definition: Definition,
    convergences: &FxHashMap<Value, Convergence>,
) -> Definition {
    if definition.function().is_some_and(|function| function.block_ends.len() == 1) {
        return definition;
    }
    let mut editor = Editor::open(definition);
    let (builder, function) = editor.function();
    let graph = Graph::new(function, &builder.instructions, convergences);
    if let Err((at, excess)) = lay_out(graph, builder, function) {
        builder.at = at;
        builder.error(match excess {
            Excess::Depth => {
                format!("a function for Vulkan can have at most {DEEPEST_LOOP} loops within each other")
            }
            Excess::Entries => {
                format!("a loop for Vulkan can be entered at no more than {SWITCH_CASES} places")
            }
        });
    }
    let structured = editor.finish();
    verify_after("structurize", &structured);
    structured
}

/// What a function has too much of.
enum Excess {
    Depth,
    Entries,
}

fn lay_out(
    mut graph: Graph,
    builder: &mut Builder,
    function: &mut Function,
) -> Result<(), (Position, Excess)> {
    let has_dispatchers = dispatchers::add(&mut graph, builder, function.has_goto)?;
    let tree = Tree::new(&graph).map_err(|header| (graph.position_near(header), Excess::Depth))?;
    if write::blocks(&graph, &tree, builder, function).has_tests || has_dispatchers {
        dominance::repair(builder, function);
    }
    Ok(())
}
