//! Reopens a finished definition for a pass. Editing in place costs what the pass changes and one sweep, where building
//! the function anew would cost as much as lowering it did.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Builder;
use super::declare::{hash, identity_and_type, parts};
use crate::analysis::postorder;
use crate::ir::{Block, Content, Definition, Function, Home, Value};

pub(crate) struct Editor {
    /// Declares and folds as it did for lowering. Code can be built only within [`Self::rewrite_code`].
    pub builder: Builder,
    content: Content,
    nested: Vec<Definition>,
    /// The instructions that have had something built for them.
    rewritten: Vec<Value>,
}

impl Editor {
    pub fn open(definition: Definition) -> Self {
        let mut builder = Builder {
            identities: definition.identities,
            annotations: definition.annotations,
            names: definition.names,
            least_version: definition.least_version,
            errors: definition.errors,
            // Any block will do, since a pass puts its code in place itself.
            current: Some(Block(0)),
            ..Builder::adding_to(definition.instructions, definition.name, definition.at, definition.source)
        };
        let Builder { instructions, shared, identities, identified, .. } = &mut builder;
        let by_parts = |&value: &Value| hash(parts(instructions, value));
        let by_identity =
            |&value: &Value| FxBuildHasher.hash_one(identity_and_type(instructions, identities, value));
        for &value in &instructions.declarations {
            match instructions[value].home {
                Home::Shared => _ = shared.insert_unique(by_parts(&value), value, by_parts),
                Home::Identified(_) => _ = identified.insert_unique(by_identity(&value), value, by_identity),
                _ => {}
            }
        }
        Self { builder, content: definition.content, nested: definition.nested, rewritten: Vec::new() }
    }

    /// Shows `rewrite` each instruction. What it builds goes before that one, at its place in the source, and it may
    /// [redefine](crate::ir::Instructions::redefine) the instruction itself. It must not branch.
    pub fn rewrite_code(&mut self, mut rewrite: impl FnMut(&mut Builder, Value)) {
        let Content::Function(function) = &mut self.content else { return };
        let builder = &mut self.builder;
        function.replace_code(|value, code| {
            let first_new = builder.instructions.len() as u32;
            builder.at = builder.instructions[value].at;
            rewrite(builder, value);
            let built = first_new..builder.instructions.len() as u32;
            if !built.is_empty() {
                code.extend(built.map(Value).filter(|&new| builder.instructions[new].home == Home::Code));
                self.rewritten.push(value);
            }
            code.push(value);
        });
    }

    /// For a pass that arranges the blocks itself. What it builds goes nowhere until it is listed there.
    pub fn function(&mut self) -> (&mut Builder, &mut Function) {
        let Content::Function(function) = &mut self.content else {
            unreachable!("only functions have blocks")
        };
        (&mut self.builder, function)
    }

    /// Drops what the pass has left unused.
    pub fn finish(self) -> Definition {
        let Self { mut builder, mut content, nested, rewritten } = self;
        let mut live = match &content {
            Content::Function(function) => {
                let effects = function.code.iter().filter(|&&value| builder.has_effect(value));
                builder.marks(effects.chain(&function.parameters).chain([&function.ty.0]).copied())
            }
            Content::Variable(variable) => builder.marks([*variable]),
            Content::Types(types) => builder.marks(types.iter().map(|ty| ty.0)),
        };
        builder.mark_used(&mut live, |used| used);
        if let Content::Function(function) = &mut content {
            function.replace_code(|value, code| {
                if live[value.index()] {
                    code.push(value)
                }
            });
            function.locals = builder.live_locals(&live);
        }
        let declarations = declarations_in_order(&builder, rewritten, &live);
        Definition { nested, ..builder.into_definition(content, declarations, &live) }
    }
}

/// What a pass declares comes last in the arena, though older declarations may now use it. So each is moved up to just
/// before its first user.
fn declarations_in_order(builder: &Builder, rewritten: Vec<Value>, live: &[bool]) -> Vec<Value> {
    let instructions = &builder.instructions;
    let mut users = builder.live_declarations(live);
    users.extend(rewritten.into_iter().filter(|value| live[value.index()]));
    users.sort_unstable_by_key(|value| value.index());
    let uses = |index: usize| {
        let user = Value(index as u32);
        let used = instructions[user].ty.map(|ty| ty.0).into_iter().chain(instructions.inputs(user));
        // Earlier code has had its turn, if it needs one.
        used.filter(move |&used| used.0 > user.0 || instructions[used].home.is_module()).map(Value::index)
    };
    let order = postorder(users.into_iter().map(Value::index), live.len(), uses).into_iter();
    order.map(|index| Value(index as u32)).filter(|&value| instructions[value].home.is_module()).collect()
}
