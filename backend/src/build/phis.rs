//! Finds the phis that choose between nothing: all their inputs, themselves aside, are one value.
//! A loop's header gets a phi for each variable that is read in it, before anyone knows whether the loop writes it.

use rustc_hash::FxHashMap;

use crate::ir::{Home, Instructions, Value};

/// For each value, the one that stands for it.
pub(super) struct Replacements(Vec<Value>);

impl Replacements {
    pub fn none(instructions: &Instructions) -> Self {
        Self(instructions.all().collect())
    }

    #[inline]
    pub fn resolve(&mut self, mut value: Value) -> Value {
        while self.0[value.index()] != value {
            let grandparent = self.0[self.0[value.index()].index()];
            self.0[value.index()] = grandparent;
            value = grandparent;
        }
        value
    }

    /// Replacing one phi can make those that use it trivial in turn.
    pub fn replace_trivial(&mut self, instructions: &Instructions, mut phis: Vec<Value>) {
        // The phis that were found to differ in the key, and must be looked at again if it is replaced.
        let mut watchers: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
        phis.reverse();
        while let Some(phi) = phis.pop() {
            if self.0[phi.index()] != phi {
                continue;
            }
            let mut inputs =
                instructions.inputs(phi).map(|input| self.resolve(input)).filter(|&input| input != phi);
            let first = inputs.next().expect("a reachable phi has an input from outside");
            if let Some(second) = inputs.find(|&input| input != first) {
                for witness in
                    [first, second].into_iter().filter(|&input| instructions[input].home == Home::Phi)
                {
                    watchers.entry(witness).or_default().push(phi);
                }
            } else {
                self.0[phi.index()] = first;
                phis.extend(watchers.remove(&phi).unwrap_or_default());
            }
        }
    }
}
