//! Names for definitions that hold in every process of one build, so that what is known of them can be kept on disk.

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
}
