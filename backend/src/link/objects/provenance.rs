//! Finds out whether a generic pointer can only point to private memory.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Op, StorageClass};

use super::pool::Pool;
use crate::spirv::{Id, Instruction};

pub(super) struct Provenance<'a> {
    pool: &'a Pool,
    results: FxHashMap<Id, &'a Instruction>,
    /// For each parameter, what the calls of its function give it.
    arguments: FxHashMap<Id, Vec<Id>>,
    /// What an earlier question has found to be private.
    private: FxHashSet<Id>,
}

impl<'a> Provenance<'a> {
    /// The pool's imports are bound.
    pub fn new(pool: &'a Pool) -> Self {
        let code = pool.nodes.values().flat_map(|node| &node.code);
        let mut arguments: FxHashMap<Id, Vec<Id>> = FxHashMap::default();
        for call in code.clone().filter(|instruction| instruction.op == Op::FunctionCall) {
            let parameters = pool
                .nodes
                .get(&pool.resolve(call.word(0)))
                .into_iter()
                .flat_map(|callee| callee.parameters());
            for (parameter, argument) in parameters.zip(call.operands.iter().skip(1)) {
                arguments.entry(parameter.result).or_default().push(argument.value);
            }
        }
        let results = code.map(|instruction| (instruction.result, instruction)).collect();
        Self { pool, results, arguments, private: FxHashSet::default() }
    }

    pub fn is_private(&mut self, pointer: Id) -> bool {
        let (mut pending, mut seen) = (vec![pointer], FxHashSet::default());
        while let Some(id) = pending.pop() {
            if self.private.contains(&id) || !seen.insert(id) {
                continue;
            }
            let Some(sources) = self.sources(id) else { return false };
            pending.extend(sources);
        }
        self.private.extend(seen);
        true
    }

    /// The pointers that one is made from. `None` if it may point to other memory.
    fn sources(&self, pointer: Id) -> Option<Vec<Id>> {
        let instruction = *self.results.get(&pointer)?;
        match StorageClass::from_u32(self.pool.pointer(instruction.ty)?.class)? {
            StorageClass::Function => return Some(Vec::new()),
            StorageClass::Generic => {}
            _ => return None,
        }
        Some(match instruction.op {
            Op::PtrCastToGeneric
            | Op::Bitcast
            | Op::CopyObject
            | Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::PtrAccessChain
            | Op::InBoundsPtrAccessChain => vec![instruction.word(0)],
            Op::Select => vec![instruction.word(1), instruction.word(2)],
            Op::Phi => instruction.operands.iter().step_by(2).map(|value| value.value).collect(),
            Op::FunctionParameter => self.arguments.get(&pointer).cloned().unwrap_or_default(),
            _ => return None,
        })
    }
}
