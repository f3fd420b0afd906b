//! A map whose earlier contents can be shared. Units that begin with the same headers have the same lower layers.

use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxHashMap;

/// Only the top layer changes. An entry of a lower one is copied up first, and is hidden from then on.
#[derive(Clone, Debug)]
pub(crate) struct Layered<K, V> {
    top: FxHashMap<K, V>,
    /// The lowest first. None is empty.
    sealed: Vec<Arc<FxHashMap<K, V>>>,
}

impl<K, V> Default for Layered<K, V> {
    fn default() -> Self {
        Self { top: FxHashMap::default(), sealed: Vec::new() }
    }
}

fn find<'a, K: Eq + Hash, V>(layers: &'a [Arc<FxHashMap<K, V>>], key: &K) -> Option<&'a V> {
    layers.iter().rev().find_map(|layer| layer.get(key))
}

impl<K: Copy + Eq + Hash, V: Clone> Layered<K, V> {
    #[inline]
    pub fn get(&self, key: &K) -> Option<&V> {
        self.top.get(key).or_else(|| find(&self.sealed, key))
    }

    pub fn is_empty(&self) -> bool {
        self.top.is_empty() && self.sealed.is_empty()
    }

    pub fn insert(&mut self, key: K, value: V) {
        self.top.insert(key, value);
    }

    pub fn get_or_insert_with(&mut self, key: K, new: impl FnOnce() -> V) -> &mut V {
        match self.top.entry(key) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(find(&self.sealed, &key).cloned().unwrap_or_else(new)),
        }
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> {
        let all = self.sealed.iter().flat_map(|layer| layer.iter()).chain(&self.top);
        all.filter(|&(key, value)| std::ptr::eq(&self[key], value))
    }

    /// Begins a new layer, after which a clone copies no entry.
    pub fn seal(&mut self) {
        if !self.top.is_empty() {
            self.sealed.push(Arc::new(std::mem::take(&mut self.top)));
        }
    }

    /// Copies every entry up.
    pub fn unshare(&mut self) -> &mut FxHashMap<K, V> {
        for layer in std::mem::take(&mut self.sealed).iter().rev() {
            for (&key, value) in layer.iter() {
                self.top.entry(key).or_insert_with(|| value.clone());
            }
        }
        &mut self.top
    }
}

impl<K: Copy + Eq + Hash, V: Clone> Index<&K> for Layered<K, V> {
    type Output = V;

    fn index(&self, key: &K) -> &V {
        self.get(key).expect("the key is there")
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn a_change_hides_an_entry_from_its_own_map_alone() {
        let mut first = Layered::default();
        first.insert('a', 1);
        first.insert('b', 2);
        first.seal();
        let mut second = first.clone();
        *second.get_or_insert_with('a', || 0) += 10;
        second.seal();
        second.insert('c', 3);

        let entries =
            |map: &Layered<char, u32>| Vec::from_iter(BTreeMap::from_iter(map.iter()).into_values().copied());
        assert_eq!((entries(&first), second.iter().count()), (vec![1, 2], 3));
        assert_eq!(entries(&second), [11, 2, 3]);
        assert_eq!(second.unshare().len(), 3);
        assert_eq!(entries(&second), [11, 2, 3]);
    }
}
