//! What names mean where the parser is: the open blocks, and the way to the file scope beyond them.

mod blocks;
mod meaning;
mod recorder;
mod table;
mod tags;

use rustc_hash::FxHashMap;

use self::blocks::Binding;
pub(crate) use self::blocks::Blocks;
use self::meaning::OuterName;
pub(crate) use self::meaning::{Meaning, NamedPlace};
use self::recorder::Recorder;
pub(crate) use self::table::ReadTable;
use self::tags::OwnTypes;
use super::cpp::{Answerer, Environment, Wanted};
use super::{Declaration, Storage};
use crate::builtins::BuiltinFunction;
use crate::dialect::Dialect;
use crate::scope::{Entity, Header, Host, ScopeBuilder, Tag};
use crate::syntax::Symbol;
use crate::types::Path;

/// What surrounds the tokens that are being checked.
pub(crate) enum Context<'a> {
    /// They are an item's head, and add to the file scope.
    Head(&'a mut ScopeBuilder),
    /// They are the body or initializer of a definition, and can only ask about the file scope.
    Body(&'a Header, &'a dyn Host),
    /// They are C++, whose heads and bodies both ask. A definition has its header.
    Cpp(&'a Answerer<'a>, Option<&'a Header>),
}

pub(crate) struct Scopes<'a> {
    pub(super) dialect: Dialect,
    pub(super) context: Context<'a>,
    pub(super) names: Blocks<Meaning>,
    pub(super) tags: Blocks<Tag>,
    /// The depth of the block that holds the variables of the innermost condition or `for`.
    condition_block: Option<usize>,
    /// What the names outside the blocks have turned out to mean, so that each is looked for once.
    outer_names: FxHashMap<Symbol, OuterName>,
    builtin_namesakes: FxHashMap<Symbol, Option<BuiltinFunction>>,
    own_types: OwnTypes,
    pub(super) recorder: Recorder,
}

/// The blocks of a function, while they are out of sight.
pub(crate) struct HiddenBlocks(Blocks<Meaning>, Blocks<Tag>);

impl<'a> Scopes<'a> {
    pub fn new(dialect: Dialect, context: Context<'a>) -> Self {
        Self {
            dialect,
            context,
            names: Blocks::default(),
            tags: Blocks::default(),
            condition_block: None,
            outer_names: FxHashMap::default(),
            builtin_namesakes: FxHashMap::default(),
            own_types: OwnTypes::default(),
            recorder: Recorder::default(),
        }
    }

    pub fn is_cpp(&self) -> bool {
        matches!(self.context, Context::Cpp(..))
    }

    /// Only the rules of C++ ask for it.
    pub fn answerer(&self) -> &'a Answerer<'a> {
        let Context::Cpp(answerer, _) = self.context else { unreachable!("the dialect is C++") };
        answerer
    }

    /// The file scope, for a declaration that is outside every block.
    pub fn builder(&mut self) -> &mut ScopeBuilder {
        let Context::Head(builder) = &mut self.context else { unreachable!("a body is inside a block") };
        builder
    }

    /// The function whose body this is.
    pub fn function(&self) -> Option<&'a Header> {
        match self.context {
            Context::Body(header, _) | Context::Cpp(_, Some(header)) if header.is_function() => Some(header),
            _ => None,
        }
    }

    pub fn open_block(&mut self) {
        self.names.open();
        self.tags.open();
    }

    pub fn close_block(&mut self) {
        self.names.close();
        self.tags.close();
    }

    /// A parameter list has names of its own. In C its tags join the scope around it, which the standard does not
    /// ask for, but which is what whoever writes `void f(struct later *);` means.
    pub fn open_parameter_list(&mut self) {
        if self.is_cpp() { self.open_block() } else { self.names.open() }
    }

    pub fn close_parameter_list(&mut self) {
        if self.is_cpp() { self.close_block() } else { self.names.close() }
    }

    pub fn depth(&self) -> usize {
        self.names.depth()
    }

    pub fn is_in_block(&self) -> bool {
        self.depth() > 0
    }

    pub fn hide_blocks(&mut self) -> HiddenBlocks {
        HiddenBlocks(std::mem::take(&mut self.names), std::mem::take(&mut self.tags))
    }

    pub fn restore_blocks(&mut self, hidden: HiddenBlocks) {
        HiddenBlocks(self.names, self.tags) = hidden;
    }

    pub fn in_blocks(&self, name: Symbol, wanted: Wanted) -> Option<Meaning> {
        let named = self.names.get(name)?;
        if wanted != Wanted::Scope || matches!(named, Meaning::Entity(entity) if entity.is_scope()) {
            return Some(named.clone());
        }
        Some(Meaning::Entity(Entity::Type(self.tags.get(name)?.ty())))
    }

    /// The next block holds the variables of a condition. The result is for [`Self::end_condition`].
    pub fn begin_condition(&mut self) -> Option<usize> {
        self.condition_block.replace(self.depth() + 1)
    }

    pub fn end_condition(&mut self, outer: Option<usize>) {
        self.condition_block = outer;
    }

    /// What a new declaration of C++ would clash with. The body of a loop or an `if` cannot declare its condition's
    /// names again (6.3.3).
    pub fn rival(&self, name: Symbol) -> Option<&Binding<Meaning>> {
        let outermost = self.condition_block.filter(|&block| block + 1 == self.depth());
        self.names.since_depth(name, outermost.unwrap_or(self.depth()))
    }

    /// The class or namespace that declarations of C++ join here, or `None` in a block.
    pub fn declaring(&self, env: &Environment) -> Option<Path> {
        (!self.is_in_block()).then(|| env.open_class().unwrap_or(env.frame().namespace))
    }

    pub(super) fn outlives_call(&self, declaration: &Declaration) -> bool {
        !self.is_in_block() || matches!(declaration.storage, Some(Storage::Static | Storage::Extern))
    }

    /// A token in a declarator. A function's parameter is spelled by its type, since its name may differ elsewhere.
    pub fn parameter_spelling(&self, name: Symbol) -> String {
        match self.in_blocks(name, Wanted::Anything) {
            Some(Meaning::Place(place)) => format!("({}) ", place.declared),
            Some(Meaning::Places(places)) => format!("({:?}) ", places.first().map(|place| place.declared)),
            _ => format!("{name} "),
        }
    }
}
