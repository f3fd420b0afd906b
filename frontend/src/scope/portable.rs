//! Names for definitions that hold in every process of one build, so that what is known of them can be kept on disk.

use rustc_hash::FxHashSet;

use super::{Definition, FileScope};
use crate::fingerprint::Fingerprint;
use crate::syntax::Item;

impl FileScope {
    /// For each definition, a fingerprint of all that checking it can read besides the dialect: its own item,
    /// and the heads up to it, or in C++ all of them. `None` for one that later items or other bodies may have a say in. That a body itself
    /// [reads others](super::Answers::reads_bodies) shows only once it is checked.
    pub fn portable_fingerprints<'a>(
        &self,
        items: impl IntoIterator<Item = &'a Item>,
    ) -> Vec<Option<Fingerprint>> {
        let chain = |heads: &mut Fingerprint, item: &'a Item| {
            *heads = heads.then(item.portable_fingerprints().head);
            Some((*heads, item))
        };
        let prefixes: Vec<_> = items.into_iter().scan(Fingerprint::default(), chain).collect();
        let all_heads = prefixes.last().map(|&(heads, _)| heads);
        let fingerprint = |definition: &Definition| {
            let (header, (heads, item)) = (&definition.header, prefixes[definition.item as usize]);
            let own = (item.portable_fingerprints().body, header.body?);
            match self.program {
                // Instances see what is declared after their templates, and one item may have several definitions.
                Some(_) => header
                    .is_function()
                    .then(|| Fingerprint::of(&(all_heads, heads, own, &*header.linkage_name.text()))),
                None => self.depends_only_on_earlier_heads().then(|| Fingerprint::of(&(heads, own))),
            }
        };
        self.definitions.iter().map(fingerprint).collect()
    }

    /// Covers the bodies that instances of C++ are made from. It leaves out those of plain functions, since a lambda or a
    /// local class in one serves that function alone, or else the heads cover it.
    pub fn portable_fingerprint_of_templates<'a>(
        &self,
        items: impl IntoIterator<Item = &'a Item>,
    ) -> Fingerprint {
        let is_plain = |definition: &&Definition| {
            definition.job.as_ref().is_none_or(|job| !job.is_pattern() && job.instance().is_none())
        };
        let plain: FxHashSet<u32> =
            self.definitions.iter().filter(is_plain).map(|definition| definition.item).collect();
        let others = (0..).zip(items).filter(|(position, item)| item.has_body() && !plain.contains(position));
        others.fold(Fingerprint::default(), |all, (_, item)| all.then(item.portable_fingerprints().body))
    }
}
