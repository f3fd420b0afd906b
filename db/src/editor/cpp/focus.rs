//! Which functions of a unit of C++ a query must read. The index has every head in any case, and after an edit nearly all
//! of the work would go into bodies and instances that the answer does not depend on.

use rustc_hash::FxHashSet;
use spvc_frontend::dialect::Language;
use spvc_frontend::preprocess::OpenFile;
use spvc_frontend::syntax::{Token, sym};

use super::index_of;
use crate::editor::analysis::{Analysis, Site};
use crate::queries::Catalog;

impl Analysis<'_> {
    /// For a query about the names in one file, which never asks where else they are used.
    pub fn confined_to(&self, file: &OpenFile) -> &Self {
        self.confine(|| self.items_in(file).collect())
    }

    /// The same for a query about the token at an offset, or the one before that.
    pub fn confined_near(&self, file: &OpenFile, offset: usize) -> &Self {
        self.confine(|| {
            let cursor = Site::before(file, offset + 1).map(|site| site.spot);
            let earlier = || self.sources_in(file).filter(|source| Some(source.site.spot) <= cursor);
            let spots = || earlier().map(|source| source.site.spot);
            let last = spots().max();
            let previous = spots().filter(|&spot| Some(spot) < last).max();
            earlier()
                .filter(|source| Some(source.site.spot) >= previous)
                .map(|source| source.place.item)
                .collect()
        })
    }

    fn confine(&self, focus: impl FnOnce() -> FxHashSet<u32>) -> &Self {
        if self.dialect().language == Language::Cpp
            && let Some(wanted) = self.with_instantiators(focus())
        {
            self.confined.get_or_init(|| index_of(self.db, self.unit, &|item| wanted.contains(&item)));
        }
        self
    }

    /// What a name in a template means depends on the instances, so this adds the items that lead to those. The compiler lists
    /// only the instances that become code: `None` if an item may have others, as a class or a `constexpr` function does.
    fn with_instantiators(&self, mut items: FxHashSet<u32>) -> Option<FxHashSet<u32>> {
        let templates: FxHashSet<u32> =
            items.iter().copied().filter(|&item| self.may_be_templated(item)).collect();
        if templates
            .iter()
            .map(|&item| self.item(item))
            .any(|item| !item.has_body() || item.is_body_read_by_heads)
        {
            return None;
        }
        if !templates.is_empty() {
            items.extend(Catalog::new(self.db, self.unit).items_leading_to(&templates)?);
        }
        Some(items)
    }

    fn may_be_templated(&self, item: u32) -> bool {
        let class = (0..=item).rfind(|&outer| !self.item(outer).is_member).filter(|&class| class != item);
        class.into_iter().chain([item]).any(|item| may_have_template(&self.item(item).tokens))
    }
}

/// A lambda with an `auto` parameter is one too.
fn may_have_template(tokens: &[Token]) -> bool {
    let has = |symbol| tokens.iter().any(|token| token.symbol() == symbol);
    let is_lambda = |pair: &[Token]| (pair[0].symbol(), pair[1].symbol()) == (sym::R_BRACKET, sym::L_PAREN);
    has(sym::TEMPLATE) || has(sym::AUTO) && tokens.windows(2).any(is_lambda)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::input::{Unit, UnitSettings};
    use crate::queries::{Database, Db};
    use crate::{MemoryFileSystem, Options, Output};

    const HEADER: &str = "
        struct Plain { int own; int get() const { return own; } int later(int); };
        inline int Plain::later(int more) { return own + more; }
        template <class T> int inner(T item) { return item.own + item.get(); }
        template <class T> struct Box { T held; typename T::Kind kind(); int read() { return inner(held); } void set(T); };
        template <class T> void Box<T>::set(T value) { held.own = value.own; }
        template <class T> constexpr int size(T item) { return item.count; }
        template <class T> int never_run(T item) noexcept(noexcept(item.get())) { return 0; }
        constexpr bool is_quiet = noexcept(never_run(Plain{}));
        template <class T> auto wrap(T item) { struct Local { T kept; T give(T more) { return more; } }; return Local{item}; }
        inline int unrelated(int a) { return a; }";
    const MAIN: &str = "#include \"h.h\"
        struct Other : Plain { using Kind = int; static constexpr int count = 2; };
        template <class T> int outer(T item) { Box<T> box{item}; box.set(item); return box.read(); }
        int first(Other other) { auto call = [](auto item) { return item.later(1); }; return call(other); }
        int unwrap() { return wrap(1).kept + wrap(2).give(3); }
        kernel void run(global int *out) { int row[size(Other{})]; *out = outer(Other{}) + inner(Plain{}); }";

    fn with_unit(test: impl FnOnce(&dyn Db, Unit)) {
        let system = MemoryFileSystem::default();
        system.write("h.h", HEADER);
        system.write("k.clcpp", MAIN);
        let db = Database::new(salsa::Storage::default(), Arc::new(system));
        let options = Options::default().for_source("k.clcpp".as_ref(), ToOwned::to_owned);
        let unit = Unit::new(&db, UnitSettings::new("k.clcpp".into(), options, Output::Editor));
        db.shared().tables.enter(|| test(&db, unit));
    }

    #[test]
    fn a_confined_query_answers_as_one_of_the_whole_unit() {
        with_unit(|db, unit| {
            let whole = Analysis::new(db, unit);
            for file in whole.files() {
                let text = file.source.original();
                assert_eq!(
                    Analysis::new(db, unit).confined_to(file).highlights(file),
                    whole.highlights(file)
                );
                for (offset, _) in text.match_indices(['.', '(', ';', ' ']) {
                    let (analysis, rest) = (Analysis::new(db, unit), &text[offset..]);
                    let near = analysis.confined_near(file, offset);
                    assert_eq!(near.hover(file, offset), whole.hover(file, offset), "{rest}");
                    assert_eq!(near.definitions(file, offset), whole.definitions(file, offset), "{rest}");
                }
                for (dot, _) in text.match_indices('.') {
                    let analysis = Analysis::new(db, unit);
                    let offers = analysis.confined_near(file, dot + 1).completions(file, dot + 1);
                    assert_eq!(offers, whole.completions(file, dot + 1), "{}", &text[dot..]);
                }
            }
        });
    }

    #[test]
    fn only_the_function_at_the_cursor_is_read_with_those_that_instantiate_it() {
        with_unit(|db, unit| {
            let bodies_read = |path: &str, text: &str, at: &str| {
                let analysis = Analysis::new(db, unit);
                analysis.confined_near(analysis.file(path.as_ref()).unwrap(), text.find(at).unwrap());
                let is_read = |&item: &u32| {
                    analysis.index(item).mentions.iter().any(|it| it.at >= analysis.item(item).body_start)
                };
                let names = analysis
                    .scope()
                    .definitions
                    .iter()
                    .filter(|it| it.header.is_function() && is_read(&it.item));
                Vec::from_iter(names.map(|definition| definition.header.name.to_string())).join(" ")
            };
            assert_eq!(bodies_read("h.h", HEADER, "+ more"), "later wrap", "the second has a local class");
            assert!(!bodies_read("k.clcpp", MAIN, "box.set").contains("inner"));
            assert!(bodies_read("k.clcpp", MAIN, "box.set").ends_with("outer run"));
        });
    }
}
