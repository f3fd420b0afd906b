//! A list of which every earlier state stays in use, such as the overloads that each declaration sees. The states
//! share one vector, so a longer one takes constant time to make.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use rustc_hash::FxHashMap;

const MOST_COMPARED: usize = 64;

/// What finds things in a list. It may know of later items than a state has.
pub(crate) trait Index<T>: Default {
    fn add(&mut self, earlier: &[T], item: &T);
}

#[derive(Debug)]
pub(crate) struct GrowingList<T, I> {
    shared: Arc<Shared<T, I>>,
    len: usize,
}

#[derive(Debug)]
struct Shared<T, I> {
    id: u64,
    contents: RwLock<(Vec<T>, I)>,
    /// How many of the first items are known to equal those of another list, by its id. Each user of a name compares
    /// its state with that of another unit, and that must not take as long as the list.
    equal_prefixes: Mutex<FxHashMap<u64, usize>>,
}

impl<T, I: Default> Default for GrowingList<T, I> {
    fn default() -> Self {
        static IDS: AtomicU64 = AtomicU64::new(0);
        let (id, contents) = (IDS.fetch_add(1, Ordering::Relaxed), RwLock::default());
        Self { shared: Arc::new(Shared { id, contents, equal_prefixes: Mutex::default() }), len: 0 }
    }
}

impl<T, I> Clone for GrowingList<T, I> {
    fn clone(&self) -> Self {
        Self { shared: self.shared.clone(), len: self.len }
    }
}

impl<T, I> GrowingList<T, I> {
    pub fn len(&self) -> usize {
        self.len
    }

    /// Of two states with one id, the shorter is the start of the longer.
    pub fn id(&self) -> u64 {
        self.shared.id
    }

    pub fn read<R>(&self, read: impl FnOnce(&[T], &I) -> R) -> R {
        let contents = self.shared.contents.read().unwrap_or_else(PoisonError::into_inner);
        read(&contents.0[..self.len], &contents.1)
    }
}

impl<T: Clone, I: Index<T>> GrowingList<T, I> {
    /// A state that has been extended before is copied first.
    pub fn with(&self, item: T) -> Self {
        let mut contents = self.shared.contents.write().unwrap_or_else(PoisonError::into_inner);
        let (items, index) = &mut *contents;
        if items.len() > self.len {
            return items[..self.len]
                .iter()
                .cloned()
                .chain([item])
                .fold(Self::default(), |list, item| list.with(item));
        }
        index.add(items, &item);
        items.push(item);
        Self { shared: self.shared.clone(), len: self.len + 1 }
    }
}

impl<T: Clone + PartialEq, I> PartialEq for GrowingList<T, I> {
    fn eq(&self, other: &Self) -> bool {
        if self.len != other.len || self.id() == other.id() {
            return self.len == other.len;
        }
        let prefixes = || self.shared.equal_prefixes.lock().unwrap_or_else(PoisonError::into_inner);
        let known = prefixes().get(&other.id()).copied().unwrap_or(0);
        // No lock is held during a comparison, since an item may hold lists too.
        let item = |list: &Self, position: usize| list.read(|items, _| items[position].clone());
        let difference = (known..self.len).find(|&position| item(self, position) != item(other, position));
        // Every edit brings new lists, and this one may outlive them all.
        if prefixes().len() >= MOST_COMPARED {
            prefixes().clear();
        }
        prefixes().insert(other.id(), difference.unwrap_or(known.max(self.len)));
        difference.is_none()
    }
}

impl<T: Clone + Eq, I> Eq for GrowingList<T, I> {}

#[cfg(test)]
mod tests {
    use super::*;

    impl Index<u8> for () {
        fn add(&mut self, _: &[u8], _: &u8) {}
    }

    #[test]
    fn each_state_keeps_its_items_and_equals_its_like() {
        let one = || GrowingList::<u8, ()>::default().with(1);
        let (start, other) = (one(), one().with(2));
        let (two, three) = (start.with(2), start.with(3));
        let items = [&start, &two, &three].map(|list| list.read(|items, _| items.to_vec()));
        assert_eq!(items, [vec![1], vec![1, 2], vec![1, 3]]);
        assert!(two == other && three != other && start != other);
        assert!(two.with(4) != other.with(5) && two == other);
    }
}
