//! The directive trace: a unit's directives in the order in which they were carried out. Items are already expanded,
//! so only this tells which macro a name meant, what an `#include` found, and which groups were skipped.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use spvc_frontend::builtins;
use spvc_frontend::lex::{Directive, SourceFile, Spot};
use spvc_frontend::preprocess::{OpenFile, TraceStep};
use spvc_frontend::syntax::{Symbol, TokenFlags, TokenKind, sym};

use super::analysis::{Analysis, Site, is_same_file};

pub(crate) struct DirectiveTrace<'db> {
    steps: Vec<TraceStep<'db>>,
    /// The first step at each chunk of each file.
    first_steps: BTreeMap<(*const SourceFile, u32), usize>,
    /// The step at each chunk of one reading of a file. A file that is included twice may see other macros each time.
    exact_steps: FxHashMap<(*const OpenFile, u32), usize>,
    /// Each `#define` of a name, and as `None` each `#undef`, with its step.
    macros: FxHashMap<Symbol, Vec<(usize, Option<MacroDefinition<'db>>)>>,
}

/// A `#define`, by the name in it.
#[derive(Clone, Copy)]
pub(crate) struct MacroDefinition<'db>(pub Site<'db>);

impl<'db> DirectiveTrace<'db> {
    pub fn new(steps: Vec<TraceStep<'db>>) -> Self {
        let (mut first_steps, mut macros) = (BTreeMap::new(), FxHashMap::<_, Vec<_>>::default());
        let mut exact_steps = FxHashMap::default();
        for (number, &TraceStep { file, chunk, .. }) in steps.iter().enumerate() {
            first_steps.entry((Arc::as_ptr(&file.source), chunk)).or_insert(number);
            exact_steps.insert((std::ptr::from_ref(file), chunk), number);
            let name = Site { file, spot: Spot { chunk, token: 1 } };
            if let Some(directive @ (Directive::Define | Directive::Undef)) = name.directive()
                && name.token().kind() == TokenKind::Identifier
            {
                let definition = (directive == Directive::Define).then_some(MacroDefinition(name));
                macros.entry(name.symbol()).or_default().push((number, definition));
            }
        }
        Self { steps, first_steps, exact_steps, macros }
    }

    pub fn is_read(&self, file: &OpenFile, chunk: u32) -> bool {
        self.first_steps.contains_key(&(Arc::as_ptr(&file.source), chunk))
    }

    /// The step at a site, or in a skipped group the last one before it.
    fn step_at(&self, site: Site) -> usize {
        if let Some(&step) = self.exact_steps.get(&(std::ptr::from_ref(site.file), site.spot.chunk)) {
            return step;
        }
        let source = Arc::as_ptr(&site.file.source);
        let mut earlier = self.first_steps.range((source, 0)..=(source, site.spot.chunk));
        earlier.next_back().map_or(0, |(_, &step)| step)
    }

    /// The file that the `#include` around a site found.
    pub fn included(&self, site: Site) -> Option<&'db OpenFile> {
        let is_include = matches!(site.directive(), Some(Directive::Include | Directive::IncludeNext));
        self.steps.get(self.step_at(site)).filter(|step| is_include && step.chunk == site.spot.chunk)?.found
    }

    pub fn definitions(&self, name: Symbol) -> impl Iterator<Item = MacroDefinition<'db>> {
        self.macros.get(&name).into_iter().flatten().filter_map(|&(_, definition)| definition)
    }

    /// The definition that is in force at a site.
    pub fn definition_at(&self, name: Symbol, site: Site) -> Option<MacroDefinition<'db>> {
        let (step, history) = (self.step_at(site), self.macros.get(&name)?);
        history[..history.partition_point(|&(since, _)| since <= step)].last()?.1
    }

    /// The same, but in a macro's body, which may well name a macro that is defined later, the first of those.
    pub fn definition_for(&self, site: Site) -> Option<MacroDefinition<'db>> {
        let later = || self.definitions(site.symbol()).next().filter(|_| site.directive().is_some());
        self.definition_at(site.symbol(), site).or_else(later)
    }

    /// In no particular order.
    pub fn macros_at(&self, site: Site) -> impl Iterator<Item = MacroDefinition<'db>> {
        self.macros.keys().filter_map(move |&name| self.definition_at(name, site))
    }

    /// In no particular order.
    pub fn macros_of(&self, file: &OpenFile) -> impl Iterator<Item = MacroDefinition<'db>> {
        let all = self.macros.keys().flat_map(|&name| self.definitions(name));
        all.filter(move |definition| is_same_file(definition.0.file, file))
    }
}

impl<'db> MacroDefinition<'db> {
    /// The tokens between its parentheses, if it is function-like.
    pub fn parameter_list(self) -> Option<impl Iterator<Item = Site<'db>> + Clone> {
        let open = self.0.followers().next().filter(|open| open.symbol() == sym::L_PAREN)?;
        let list = open.followers().take_while(|site| site.symbol() != sym::R_PAREN);
        (!open.token().flags().contains(TokenFlags::LEADING_SPACE)).then_some(list)
    }

    pub fn parameter(self, name: Symbol) -> Option<Site<'db>> {
        self.parameter_list()?
            .find(|site| site.symbol() == name && site.token().kind() == TokenKind::Identifier)
    }

    pub fn body(self) -> impl Iterator<Item = Site<'db>> {
        self.0.followers().skip(self.parameter_list().map_or(0, |list| list.count() + 2))
    }

    /// Whether the argument with this number is used, but only by `#` and `##`. Its names then stand for nothing.
    pub fn only_spells(self, argument: usize) -> bool {
        let parameters =
            self.parameter_list().into_iter().flatten().filter(|site| site.symbol() != sym::COMMA);
        let Some(parameter) = parameters.map(Site::symbol).nth(argument) else { return false };
        let mut uses = self.body().filter(|site| site.symbol() == parameter).peekable();
        uses.peek().is_some() && uses.all(is_only_spelled)
    }

    /// From its name to its last token.
    pub fn extent(self) -> Range<usize> {
        self.0.bytes().start..self.0.followers().last().unwrap_or(self.0).bytes().end
    }

    pub fn text(self) -> &'db str {
        &self.0.file.source.original()[self.extent()]
    }
}

/// Whether a token of a macro's body is an operand of `#` or `##`.
pub(super) fn is_only_spelled(site: Site) -> bool {
    let beside = |token| site.sibling(token).symbol();
    matches!(beside(site.spot.token.saturating_sub(1)), sym::HASH | sym::HASH_HASH)
        || beside(site.spot.token + 1) == sym::HASH_HASH
}

impl<'db> Analysis<'db> {
    pub fn is_predefined(&self, name: Symbol) -> bool {
        builtins::predefined_macro(&name.text(), self.dialect()).is_some()
    }

    pub fn inactive_regions(&self, file: &OpenFile) -> Vec<Range<usize>> {
        file.source.skipped_groups(|chunk| self.trace().is_read(file, chunk))
    }

    /// The tokens that the use of a macro at a site came to.
    pub fn expansion(&self, name: Site<'db>) -> Vec<Symbol> {
        let takes_arguments =
            self.trace().definition_for(name).and_then(MacroDefinition::parameter_list).is_some();
        let mut depth = 0;
        let closes = |site: &Site| {
            depth += i32::from(site.symbol() == sym::L_PAREN) - i32::from(site.symbol() == sym::R_PAREN);
            depth <= 0
        };
        let last = name.followers().find(closes).filter(|_| takes_arguments).unwrap_or(name);
        let is_from_use = |site: Site| (name.spot..=last.spot).contains(&site.spot);
        let sources = self.sources_in(name.file).skip_while(|source| !is_from_use(source.site));
        let places = sources.take_while(|source| is_from_use(source.site)).map(|source| source.place);
        places.map(|place| self.item(place.item).tokens[place.token.0 as usize].symbol()).collect()
    }
}
