//! From the checked tree of one definition to its IR. The tree has every conversion spelled out, so nothing is decided
//! about types here, and what holds for only one target is left to that target's passes.

mod arithmetic;
mod bfloat;
mod bit_field;
mod builtin;
mod call;
mod condition;
mod constant;
mod contraction;
mod conversion;
mod expression;
mod function;
mod initializer;
mod interface;
mod jump;
mod kernel;
mod memory;
mod object;
mod place;
mod records;
mod spilled_parameters;
mod statement;
mod static_names;
#[cfg(test)]
mod tests;
mod types;

use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use spirv::SourceLanguage;
use spvc_backend::{Builder, Definition, Position, Source, TypeId, Value};

pub use interface::{lower_export, lower_pointees};
pub use kernel::{argument_qualifiers, argument_type_name};

use crate::dialect::{CodeOptions, Dialect, Family, Language, Version};
use crate::scope::{Checked, Role};
use crate::stack::with_room;
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::{Content, LocalId, Tree};
use crate::types::{RecordId, Scalar, Type};

/// Lowers a definition that has no errors. The IR names it, and all that it uses, by linkage name, and its
/// positions are [`TokenIndex`]es.
pub fn lower(checked: &Checked) -> Definition {
    let (name, at) = (checked.header.linkage_name, checked.header.at);
    let mut definition =
        define(checked, name, at, |lowerer| match (&checked.content, &checked.header.role) {
            (&Content::Function { body, .. }, Role::Function { parameters, kernel, inlining }) => {
                lowerer.function(parameters, kernel.as_ref(), *inlining, body)
            }
            (Content::Variable(value), &Role::Variable { alignment }) => lowerer.variable(value, alignment),
            (&Content::Block(closure), _) => lowerer.closure(&checked.tree[closure]),
            _ => unreachable!("a definition's content fits its header"),
        });
    for closure in checked.tree.closures.iter().filter(|closure| closure.name != name) {
        definition.nest(define(checked, closure.name, closure.at, |lowerer| lowerer.closure(closure)));
    }
    definition
}

/// SSA form can be quadratic in the source, as where each of many cases sets a variable of its own. A function
/// that takes too many steps to put in that form keeps its variables in memory instead.
fn define<'a>(
    checked: &'a Checked,
    name: Symbol,
    at: TokenIndex,
    build: impl Fn(Lowerer<'a>) -> Definition,
) -> Definition {
    const STEPS: usize = 1 << 18;
    const STEPS_PER_EXPRESSION: usize = 16;
    let mut lowerer = Lowerer::new(checked, name, at);
    lowerer.builder.limit_searches(STEPS + STEPS_PER_EXPRESSION * checked.tree.exprs.len());
    let definition = build(lowerer);
    if !definition.is_abandoned() {
        return definition;
    }
    drop(definition);
    build(Lowerer { keeps_locals_in_memory: true, ..Lowerer::new(checked, name, at) })
}

struct Lowerer<'a> {
    checked: &'a Checked,
    tree: &'a Tree,
    dialect: Dialect,
    builder: Builder,
    /// The memory types of unqualified types.
    types: FxHashMap<Type, TypeId>,
    /// The same for scalars, which most types are.
    scalar_types: [Option<TypeId>; Scalar::ALL.len()],
    /// The integer constants that have been indices, each made as wide as a pointer.
    indices: FxHashMap<(Type, u64), Value>,
    records: FxHashMap<RecordId, Rc<records::Representation>>,
    /// Whether a struct may be [only named](spvc_backend::SharedStruct). Vulkan's passes, and the retyping of an exported variable, read their members.
    shares_structs: bool,
    /// By the type of the field.
    members: FxHashMap<Type, records::Member>,
    locals: Vec<Option<place::Storage>>,
    keeps_locals_in_memory: bool,
    statics: Vec<constant::StaticState>,
    static_names: Vec<Option<String>>,
    jumps: jump::Jumps,
    result_type: Type,
    /// Where the function leaves its result, if that is an aggregate.
    result: Option<memory::Memory>,
    depth: u32,
}

impl<'a> Lowerer<'a> {
    fn new(checked: &'a Checked, name: Symbol, at: TokenIndex) -> Self {
        let tree = &checked.tree;
        let mut lowerer = Self {
            locals: vec![None; tree.locals.len()],
            statics: vec![constant::StaticState::Unused; tree.statics.len()],
            static_names: static_names::of(checked),
            jumps: jump::Jumps::of(tree),
            ..Self::for_types(checked, name, at)
        };
        // The definitions within one share its tree.
        let [expressions, locals] =
            [tree.exprs.len(), tree.locals.len()].map(|count| count / (1 + tree.closures.len()));
        lowerer.builder.reserve(64 + expressions / 2, 128 + expressions, locals);
        lowerer
    }

    /// One that can lower no code, and so costs the same however long that is.
    fn for_types(checked: &'a Checked, name: Symbol, at: TokenIndex) -> Self {
        let Checked { tree, dialect, .. } = checked;
        let builder = Builder::new(name.text(), Position(at.0), source(dialect), dialect.target);
        Self {
            checked,
            tree,
            dialect: *dialect,
            builder,
            types: FxHashMap::with_capacity_and_hasher(28, FxBuildHasher),
            scalar_types: Default::default(),
            indices: FxHashMap::default(),
            records: FxHashMap::default(),
            shares_structs: dialect.family != Family::Vulkan
                && !matches!(checked.content, Content::Variable(_)),
            members: FxHashMap::default(),
            locals: Vec::new(),
            keeps_locals_in_memory: false,
            statics: Vec::new(),
            static_names: Vec::new(),
            jumps: jump::Jumps::default(),
            result_type: Type::VOID,
            result: None,
            depth: 0,
        }
    }

    /// What `-g` calls a variable.
    fn debug_name(&self, local: LocalId) -> Option<Symbol> {
        self.tree[local].name.filter(|_| self.dialect.code.contains(CodeOptions::DEBUG_INFORMATION))
    }

    /// Runs one level of a recursion that the source can make as deep as it likes.
    #[inline]
    fn nested<R>(&mut self, level: impl FnOnce(&mut Self) -> R) -> R {
        self.depth += 1;
        let result = with_room(self.depth, || level(self));
        self.depth -= 1;
        result
    }

    /// As [`Self::nested`], for the node at a token.
    #[inline]
    fn nested_at<R>(&mut self, at: TokenIndex, level: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.builder.at, Position(at.0));
        let result = self.nested(level);
        self.builder.at = outer;
        result
    }
}

fn source(dialect: &Dialect) -> Source {
    if let Language::C(_) = dialect.language {
        return Source { language: SourceLanguage::Unknown, version: 0 };
    }
    let (major, minor) = match dialect.version {
        Version::Cl10 => (1, 0),
        Version::Cl11 => (1, 1),
        Version::Cl12 => (1, 2),
        Version::Cl20 => (2, 0),
        Version::Cl30 => (3, 0),
        Version::Cl31 => (3, 1),
    };
    // As Khronos's translator writes and reads it. C++ is given as the OpenCL C that it builds on, which every
    // driver knows.
    Source { language: SourceLanguage::OpenCL_C, version: major * 100_000 + minor * 1000 }
}
