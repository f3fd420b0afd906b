//! Source lines. A fragment knows only tokens, so its `OpLine`s are put in as it is copied into a module.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use spirv::Op;

use super::Definitions;
use super::declarations::Declarations;
use super::graph::Graph;
use crate::spirv::Section;
use crate::target::opencl::Fragment;
use crate::target::opencl::fragment::LineSite;

/// Where a token is. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub file: Arc<str>,
    pub line: u32,
    pub column: u32,
}

#[derive(Default)]
pub(super) struct Lines {
    /// For each function that has sites, by its node, the operands of an `OpLine` for itself and for each site.
    operands: FxHashMap<usize, Vec<[u32; 3]>>,
}

impl Lines {
    pub fn find(graph: &Graph, definitions: &dyn Definitions, declarations: &mut Declarations) -> Self {
        let mut lines = Lines::default();
        let mut file_ids = FxHashMap::default();
        for &(node, fragment) in
            graph.postorder.iter().filter(|(_, fragment)| !fragment.line_sites.is_empty())
        {
            let positions: Vec<_> =
                std::iter::once(fragment.at).chain(fragment.line_sites.iter().map(|site| site.at)).collect();
            let found = definitions.lines(fragment.definition(), &positions);
            let operands = found.into_iter().map(|SourceLine { file, line, column }| {
                let id = file_ids.entry(file).or_insert_with_key(|file| {
                    let id = declarations.fresh_id();
                    declarations.sections.strings.with_string(Op::String, [id], file, []);
                    id
                });
                [*id, line, column]
            });
            lines.operands.insert(node, operands.collect());
        }
        lines
    }

    /// Writes the line of a function that is about to begin.
    pub fn introduce(&self, node: usize, out: &mut Section) {
        if let Some(&own) = self.operands.get(&node).and_then(|operands| operands.first()) {
            out.add(Op::Line, own);
        }
    }

    /// Adds lines to the body that `out` has from `start` on.
    pub fn insert(&self, node: usize, fragment: &Fragment, start: usize, out: &mut Section) {
        let Some([_, operands @ ..]) = self.operands.get(&node).map(Vec::as_slice) else { return };
        insert_lines(&fragment.line_sites, operands, start, out);
    }
}

/// Adds the operands of an `OpLine` for each site to the body that `out` has from `start` on.
pub(in crate::link) fn insert_lines(
    sites: &[LineSite],
    operands: &[[u32; 3]],
    start: usize,
    out: &mut Section,
) {
    let body = out.0.split_off(start);
    let (mut copied, mut in_force) = (0, None);
    for (site, &[file, line, column]) in sites.iter().zip(operands) {
        // An `OpLine` holds to the end of its block.
        if in_force.replace((site.label, file, line)) != in_force {
            out.0.extend_from_slice(&body[copied..site.word]);
            out.add(Op::Line, [file, line, column]);
            copied = site.word;
        }
    }
    out.0.extend_from_slice(&body[copied..]);
}
