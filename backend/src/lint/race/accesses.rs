//! Who has read and written each address of local memory since the last barrier.

use rustc_hash::FxHashMap;

use crate::ir::Position;

#[derive(Clone, Copy)]
pub(super) struct Access {
    pub item: usize,
    pub at: Position,
    /// How many fences that do not order local memory came before it.
    pub fences: u32,
}

#[derive(Clone, Copy, Default)]
struct History {
    write: Option<Access>,
    /// That is harmless where they all write the same, so what they write is not followed.
    has_several_writers: bool,
    /// Those of two different work-items. Any writer differs from one of them.
    reads: [Option<Access>; 2],
}

#[derive(Clone, Default)]
pub(super) struct Accesses(FxHashMap<i64, History>);

impl Accesses {
    /// Gives the write that a read races with.
    pub fn read(&mut self, address: i64, read: Access) -> Option<Access> {
        let history = self.0.entry(address).or_default();
        if history.reads[0].get_or_insert(read).item != read.item {
            history.reads[1].get_or_insert(read);
        }
        history.write.filter(|write| write.item != read.item && !history.has_several_writers)
    }

    /// Gives the read that a write races with.
    pub fn write(&mut self, address: i64, write: Access) -> Option<Access> {
        let history = self.0.entry(address).or_default();
        history.has_several_writers |= history.write.get_or_insert(write).item != write.item;
        history.reads.into_iter().flatten().find(|read| read.item != write.item)
    }

    pub fn has_several_writers(&self, address: i64) -> bool {
        self.0.get(&address).is_some_and(|history| history.has_several_writers)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds those of another path, for the addresses that this one has not written.
    pub fn merge(&mut self, other: Self) {
        for (address, history) in other.0 {
            let own = self.0.entry(address).or_default();
            if own.write.is_none() {
                *own = History {
                    reads: if history.reads[0].is_some() { history.reads } else { own.reads },
                    ..history
                };
            }
        }
    }
}
