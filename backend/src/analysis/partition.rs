//! Disjoint sets: of the kernels that must stay in one module, and of the pointers that share their objects.

use rustc_hash::FxHashMap;

/// A union-find forest over the numbers below a count.
pub(crate) struct Partition {
    leaders: Vec<usize>,
}

impl Partition {
    pub fn new(count: usize) -> Self {
        Self { leaders: (0..count).collect() }
    }

    /// Adds a set with one new member.
    pub fn add(&mut self) -> usize {
        self.leaders.push(self.leaders.len());
        self.leaders.len() - 1
    }

    pub fn unite(&mut self, first: usize, second: usize) {
        let leader = self.leader_of(first);
        self.leaders[leader] = self.leader_of(second);
    }

    /// Groups the positions of some members by their sets. All is in the order of `members`.
    pub fn groups(mut self, members: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        let mut group_of_leader = FxHashMap::default();
        for (position, member) in members.enumerate() {
            let group = *group_of_leader.entry(self.leader_of(member)).or_insert(groups.len());
            groups.resize_with(groups.len().max(group + 1), Vec::new);
            groups[group].push(position);
        }
        groups
    }

    pub fn leader_of(&mut self, mut member: usize) -> usize {
        while self.leaders[member] != member {
            self.leaders[member] = self.leaders[self.leaders[member]];
            member = self.leaders[member];
        }
        member
    }
}
