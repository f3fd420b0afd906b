//! Names for definitions that hold in every process of one build, so that what is known of them can be kept on disk.

use super::{Definition, FileScope};
use crate::fingerprint::Fingerprint;
use crate::syntax::Item;

impl FileScope {
    /// For each definition, a fingerprint of all that checking it can read besides the dialect: its own item,
    /// and the heads up to it. `None` for one that later items or other bodies may have a say in. That a body itself
    /// [reads a table](super::Answers::reads_tables) shows only once it is checked.
    pub fn portable_fingerprints<'a>(
        &self,
        items: impl IntoIterator<Item = &'a Item>,
    ) -> Vec<Option<Fingerprint>> {
        let chain = |heads: &mut Fingerprint, item: &'a Item| {
            *heads = heads.then(item.portable_fingerprints().head);
            Some((*heads, item))
        };
        let prefixes: Vec<_> = items.into_iter().scan(Fingerprint::default(), chain).collect();
        let reads_more = self.repeats_builtins || self.reads_tables || self.program.is_some();
        let fingerprint = |definition: &Definition| {
            let (heads, item) = prefixes[definition.item as usize];
            let body = definition.header.body.filter(|_| !reads_more)?;
            Some(Fingerprint::of(&(heads, item.portable_fingerprints().body, body)))
        };
        self.definitions.iter().map(fingerprint).collect()
    }
}
