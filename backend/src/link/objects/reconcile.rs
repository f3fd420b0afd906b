//! Checks a declaration against what it is bound to, and casts where they differ only in their pointers.
//!
//! LLVM's pointers have no pointee, so clang guesses one from each use, and two of its objects rarely agree.
//! Plain C's pointers are generic, where OpenCL C may declare the same function with a named address space.

use std::collections::BTreeSet;
use std::mem;

use rustc_hash::FxHashMap;
use spirv::{Decoration, FunctionParameterAttribute, Op, StorageClass};

use super::pool::{Node, Pool, Symbol};
use super::provenance::Provenance;
use super::types::space_name;
use super::{Mention, ObjectError};
use crate::spirv::{Id, Instruction, Kind, Word};

const GENERIC: u32 = StorageClass::Generic as u32;

/// A value has one type, and is wanted with another.
#[derive(Clone, Copy)]
struct Conversion {
    from: Id,
    to: Id,
}

struct Call {
    result: Conversion,
    arguments: Vec<Conversion>,
}

/// By the ids of the declarations whose uses need them.
#[derive(Default)]
pub(super) struct Casts {
    calls: FxHashMap<Id, Call>,
    /// Each declaration has become a constant that casts the variable.
    variables: FxHashMap<Id, Instruction>,
}

fn differs(what: &str, declared: String, defined: String) -> String {
    format!("{what} is `{declared}` here and `{defined}` there")
}

impl Casts {
    /// Makes `declared` mean `target`, or says why it cannot.
    pub fn bind(
        &mut self,
        pool: &mut Pool,
        declared: Id,
        target: Id,
        mention: Mention,
    ) -> Result<(), String> {
        let (here, there) = (&pool.nodes[&declared], &pool.nodes[&target]);
        match (here.is_function(), there.is_function()) {
            (true, false) => return Err("it is a function here and a variable there".into()),
            (false, true) => return Err("it is a variable here and a function there".into()),
            (true, true) if here.head().word(1) != there.head().word(1) => {
                self.calls.insert(declared, call(pool, here, there)?);
            }
            (false, false) if here.head().ty != there.head().ty => {
                check_variable(pool, here.head().ty, there.head().ty, mention)?;
                self.cast_variable(pool, declared, target);
                return Ok(());
            }
            _ => {}
        }
        pool.replace(declared, target);
        Ok(())
    }

    pub fn cast_variable(&mut self, pool: &mut Pool, declared: Id, target: Id) {
        let here = &pool.nodes[&declared];
        let (object, ty) = (here.object, here.head().ty);
        let operands = [Word { kind: Kind::Operation, value: Op::Bitcast as u32 }, Word::id(target)];
        pool.add(object, Instruction::new(Op::SpecConstantOp, ty, declared, operands));
        pool.attached.remove(&declared);
        self.variables.insert(declared, Instruction::new(Op::Bitcast, ty, 0, [Word::id(target)]));
    }

    /// The calls that give one of clang's functions memory for its result that it cannot reach.
    pub fn misplaced_results(&self, pool: &Pool) -> Vec<ObjectError> {
        let narrows = |call: &Call| call.arguments.first().is_some_and(|result| result.is_to_private(pool));
        if !self.calls.values().any(narrows) {
            return Vec::new();
        }
        let (mut provenance, mut misplaced) = (Provenance::new(pool), BTreeSet::new());
        for node in pool.nodes.values() {
            for call in node.code.iter().filter(|instruction| instruction.op == Op::FunctionCall) {
                if self.calls.get(&call.word(0)).is_some_and(narrows) && !provenance.is_private(call.word(1))
                {
                    misplaced.insert((node.object, pool.resolve(call.word(0))));
                }
            }
        }
        let error = |(caller, callee)| {
            let Symbol { name, object, .. } = pool.symbols.iter().find(|symbol| symbol.id == callee)?;
            let message = format!(
                "`{name}` can build its result only in private memory, and a call may have it built elsewhere"
            );
            Some(ObjectError::about(name, message, [(caller, Mention::Use), (*object, Mention::Definition)]))
        };
        misplaced.into_iter().filter_map(error).collect()
    }

    /// Rewrites the functions that use the declarations.
    pub fn insert(&self, pool: &mut Pool) {
        let is_cast = |id| self.calls.contains_key(&id) || self.variables.contains_key(&id);
        let needs_casts =
            |node: &Node| node.is_function() && node.code.iter().flat_map(Instruction::uses).any(is_cast);
        let mut users: Vec<Id> =
            pool.nodes.iter().filter(|(_, node)| needs_casts(node)).map(|(&id, _)| id).collect();
        users.sort_unstable();
        for id in users {
            let Node { object, code } = pool.nodes.remove(&id).expect("it was just found");
            let mut rewriter = Rewriter { pool, object, code: Vec::with_capacity(code.len()) };
            for instruction in code {
                match self.calls.get(&instruction.word(0)).filter(|_| instruction.op == Op::FunctionCall) {
                    Some(call) => rewriter.call(instruction, call),
                    None => rewriter.code.push(instruction),
                }
            }
            rewriter.cast_variables(&self.variables);
            let code = rewriter.code;
            pool.nodes.insert(id, Node { object, code });
        }
    }
}

fn call(pool: &Pool, declared: &Node, defined: &Node) -> Result<Call, String> {
    let counts = (declared.parameters().count(), defined.parameters().count());
    if counts.0 != counts.1 {
        return Err(format!("the number of its parameters is {} here and {} there", counts.0, counts.1));
    }
    let result = Conversion { from: defined.head().ty, to: declared.head().ty };
    if !result.is_possible(pool) {
        return Err(differs("its result", pool.describe(result.to), pool.describe(result.from)));
    }
    let mut arguments = Vec::new();
    let mut number = 0;
    for (here, there) in declared.parameters().zip(defined.parameters()) {
        let has = |attribute: FunctionParameterAttribute| {
            pool.decorations(there.result, Decoration::FuncParamAttr).any(|found| found == attribute as u32)
        };
        let is_result = has(FunctionParameterAttribute::Sret);
        number += usize::from(!is_result);
        let what = || if is_result { "its result".into() } else { format!("parameter {number}") };
        let argument = Conversion { from: here.ty, to: there.ty };
        if !(argument.is_possible(pool) || is_result && argument.is_to_private(pool)) {
            return Err(differs(&what(), pool.describe(here.ty), pool.describe(there.ty)));
        }
        // An aggregate that goes by value is copied through the pointer, so the two must be of one size.
        let aggregate = |ty| {
            pool.pointer(ty)
                .map(|pointer| pointer.pointee)
                .filter(|&pointee| pool.is(pointee, Op::TypeStruct))
        };
        let bytes = |ty| pool.layouts.get(&ty).map(|layout| layout.bytes);
        if (is_result || has(FunctionParameterAttribute::ByVal))
            && let (Some(here), Some(there)) = (aggregate(here.ty), aggregate(there.ty))
            && bytes(here) != bytes(there)
        {
            return Err(differs(&what(), pool.describe(here), pool.describe(there)));
        }
        arguments.push(argument);
    }
    Ok(Call { result, arguments })
}

/// A compiler gives a struct or a union the type of its initializer, and an array of unknown length any length.
/// So only scalars must be the same, and the rest must fit.
fn check_variable(pool: &Pool, declared: Id, defined: Id, mention: Mention) -> Result<(), String> {
    let (Some(here), Some(there)) = (pool.pointer(declared), pool.pointer(defined)) else {
        return Err("the type of a variable is not a pointer".into());
    };
    if here.class != there.class {
        return Err(differs(
            "its address space",
            space_name(here.class).into(),
            space_name(there.class).into(),
        ));
    }
    let (Some(wanted), Some(actual)) = (pool.layouts.get(&here.pointee), pool.layouts.get(&there.pointee))
    else {
        return Ok(());
    };
    let class = |ty| pool.pointer(ty).map(|pointer| pointer.class);
    let is_alike = wanted.element == actual.element
        || [wanted.element, actual.element].iter().any(|&element| pool.is(element, Op::TypeStruct))
        || class(wanted.element).is_some() && class(wanted.element) == class(actual.element);
    if is_alike && (wanted.bytes <= actual.bytes || mention == Mention::Declaration) {
        return Ok(());
    }
    Err(differs("its type", pool.describe(here.pointee), pool.describe(there.pointee)))
}

impl Conversion {
    /// A class of C++ that cannot be moved bit by bit is returned through a generic pointer, where clang's
    /// functions take a private one.
    fn is_to_private(self, pool: &Pool) -> bool {
        let class = |ty| pool.pointer(ty).map(|pointer| pointer.class);
        (class(self.from), class(self.to)) == (Some(GENERIC), Some(StorageClass::Function as u32))
    }

    fn is_possible(self, pool: &Pool) -> bool {
        let (Some(from), Some(to)) = (pool.pointer(self.from), pool.pointer(self.to)) else {
            return self.from == self.to;
        };
        let within_generic = [StorageClass::Function, StorageClass::Workgroup, StorageClass::CrossWorkgroup];
        from.class == to.class
            || to.class == GENERIC && within_generic.iter().any(|&class| class as u32 == from.class)
    }
}

struct Rewriter<'a> {
    pool: &'a mut Pool,
    object: usize,
    code: Vec<Instruction>,
}

impl Rewriter<'_> {
    fn call(&mut self, mut instruction: Instruction, call: &Call) {
        for (argument, &conversion) in instruction.operands[1..].iter_mut().zip(&call.arguments) {
            if conversion.from != conversion.to {
                let cast = self.pool.fresh_id();
                self.convert(mem::replace(&mut argument.value, cast), conversion, cast);
            }
        }
        if call.result.from == call.result.to {
            return self.code.push(instruction);
        }
        let (wanted, returned) = (instruction.result, self.pool.fresh_id());
        self.code.push(Instruction { ty: call.result.from, result: returned, ..instruction });
        self.convert(returned, call.result, wanted);
    }

    fn convert(&mut self, mut value: Id, Conversion { from, to }: Conversion, result: Id) {
        let (Some(source), Some(target)) = (self.pool.pointer(from), self.pool.pointer(to)) else { return };
        let mut op = match target.class {
            class if class == source.class => Op::Bitcast,
            GENERIC => Op::PtrCastToGeneric,
            _ => Op::GenericCastToPtr,
        };
        // A change of address space keeps the pointee.
        if op != Op::Bitcast && source.pointee != target.pointee && source.pointee != 0 {
            let operands = [Word::enumerant("StorageClass", target.class), Word::id(source.pointee)];
            let moved = Instruction::new(Op::TypePointer, 0, self.pool.fresh_id(), operands);
            let (moved, halfway) = (self.pool.share(self.object, moved), self.pool.fresh_id());
            self.code.push(Instruction::new(op, moved, halfway, [Word::id(value)]));
            (op, value) = (Op::Bitcast, halfway);
        }
        self.code.push(Instruction::new(op, to, result, [Word::id(value)]));
    }

    /// Casts in code, so that drivers meet the constant casts only in initializers.
    fn cast_variables(&mut self, variables: &FxHashMap<Id, Instruction>) {
        let is_opening = |op| matches!(op, Op::Variable | Op::Line | Op::NoLine | Op::ExtInst);
        let Some(label) = self.code.iter().position(|instruction| instruction.op == Op::Label) else {
            return;
        };
        let opening =
            self.code[label + 1..].iter().take_while(|instruction| is_opening(instruction.op)).count();
        let last_variable =
            self.code[label + 1..][..opening].iter().rposition(|next| next.op == Op::Variable);
        let start = label + 1 + last_variable.map_or(0, |index| index + 1);

        let mut casts = Vec::new();
        let mut results = FxHashMap::default();
        for instruction in &mut self.code[start..] {
            instruction.replace_uses(|id| {
                let Some(cast) = variables.get(&id) else { return id };
                *results.entry(id).or_insert_with(|| {
                    let result = self.pool.fresh_id();
                    casts.push(Instruction { result, ..cast.clone() });
                    result
                })
            });
        }
        self.code.splice(start..start, casts);
    }
}
