//! A program's variables in global memory. They live in the program that a driver builds, and OpenCL gives a host no way
//! to read them. So a host that replaces a running program needs kernels that copy them out and in.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Op, StorageClass};

use super::pool::{EntryPoint, Node, Pool};
use super::reach::{self, Reached};
use super::{join, write};
use crate::ContentHash;
use crate::link::ModuleKind;
use crate::spirv::{Header, Id, Instruction, Word};

/// A variable of program scope, or a static one, in global memory.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct ProgramVariable {
    /// A function's static is `FUNCTION.NAME`.
    pub name: String,
    pub bytes: u64,
    /// Covers its type and its initializer.
    pub hash: u128,
    /// Whether a part of it is a pointer, which may lead into the program.
    pub holds_address: bool,
}

impl ProgramVariable {
    /// The kernel that copies it to the buffer that is its one argument.
    pub fn saver(&self) -> String {
        self.kernel_name("save")
    }

    /// The kernel that copies it back.
    pub fn restorer(&self) -> String {
        self.kernel_name("restore")
    }

    /// Drivers want an identifier, which the variable's name may not be.
    fn kernel_name(&self, verb: &str) -> String {
        format!("__spvc_{verb}_{:x}", ContentHash::of(&self.name).0)
    }
}

/// For a module that spvc wrote. It looks at no more than the declarations.
pub fn has_variables(module: &[u8]) -> bool {
    let mut declarations = raw_instructions(module).take_while(|raw| raw.op() != Some(Op::Function));
    declarations
        .any(|raw| raw.op() == Some(Op::Variable) && raw.word(3) == StorageClass::CrossWorkgroup as u32)
}

/// Whether a kernel of a module that spvc wrote could leave the address of a `constant` variable in memory, as a pointer or
/// a number. Other kernels can then tell if they have a copy of that variable.
pub fn may_leak_constant_address(module: &[u8]) -> bool {
    const CONSTANT: u32 = StorageClass::UniformConstant as u32;
    let outlives_kernel = [StorageClass::CrossWorkgroup, StorageClass::Generic].map(|class| class as u32);
    // The types that hold a pointer to `constant`, and the values of those types.
    let mut holders = FxHashSet::default();
    let (mut has_constant, mut leaks) = (false, false);
    for raw in raw_instructions(module) {
        match raw.op() {
            Some(Op::Variable) if raw.word(3) == CONSTANT => {
                has_constant = true;
                holders.insert(raw.word(2));
            }
            Some(Op::Function) if !has_constant => return false,
            Some(Op::TypePointer) if raw.word(2) == CONSTANT => _ = holders.insert(raw.word(1)),
            Some(Op::TypePointer) => {
                leaks |= outlives_kernel.contains(&raw.word(2)) && holders.contains(&raw.word(3))
            }
            Some(Op::TypeStruct | Op::TypeArray) => {
                let is_holder = (2..raw.0.len()).any(|index| holders.contains(&raw.word(index)));
                holders.extend(is_holder.then_some(raw.word(1)));
            }
            Some(Op::ConvertPtrToU) => leaks |= holders.contains(&raw.word(3)),
            Some(Op::Store | Op::CopyMemorySized) => {}
            _ if holders.contains(&raw.word(1)) => _ = holders.insert(raw.word(2)),
            _ => {}
        }
    }
    has_constant && leaks
}

/// An instruction's words. These questions are asked of every module at every start, and parsing would cost too much.
struct Raw<'a>(&'a [[u8; 4]]);

impl Raw<'_> {
    fn op(&self) -> Option<Op> {
        Op::from_u32(self.word(0) & 0xffff)
    }

    /// Zero, which is no id, past the end.
    fn word(&self, index: usize) -> u32 {
        self.0.get(index).copied().map_or(0, u32::from_le_bytes)
    }
}

fn raw_instructions(module: &[u8]) -> impl Iterator<Item = Raw<'_>> {
    let mut rest = module.as_chunks().0.get(Header::WORDS..).unwrap_or_default();
    std::iter::from_fn(move || {
        let count = (Raw(rest).word(0) as usize >> 16).max(1);
        rest.split_off(..count).map(Raw)
    })
}

/// `None` if the module is no complete program.
pub fn program_variables(module: &[u8]) -> Option<Vec<ProgramVariable>> {
    let (pool, reached) = join(&[module], ModuleKind::Program).ok()?;
    Some(variables(&pool, &reached).into_iter().map(|(_, variable)| variable).collect())
}

/// Adds a [saver](ProgramVariable::saver) and a [restorer](ProgramVariable::restorer) for each variable.
pub fn with_copying_kernels(module: &[u8]) -> Option<Vec<u8>> {
    let (mut pool, reached) = join(&[module], ModuleKind::Program).ok()?;
    for (id, variable) in variables(&pool, &reached) {
        add_kernel(&mut pool, variable.saver(), id, |buffer| [buffer, id]);
        add_kernel(&mut pool, variable.restorer(), id, |buffer| [id, buffer]);
    }
    let reached = reach::walk(&pool, ModuleKind::Program, &mut Vec::new());
    Some(write::write(&pool, &reached, ModuleKind::Program).ok()?.bytes)
}

fn variables(pool: &Pool, reached: &Reached) -> Vec<(Id, ProgramVariable)> {
    let hashes = declaration_hashes(pool, reached);
    let with_pointers = reached.reaching(|id| pool.nodes[&id].head().op == Op::TypePointer);
    let describe = |&id: &Id| {
        let node = Some(&pool.nodes[&id]).filter(|node| node.is_global_variable())?;
        let ty = pool.pointer(node.head().ty)?.pointee;
        let variable = ProgramVariable {
            name: pool.name_of(id).unwrap_or_else(|| format!("unnamed.{:x}", hashes[&id])),
            bytes: pool.layouts.get(&ty)?.bytes,
            hash: hashes[&id],
            holds_address: with_pointers.contains(&ty),
        };
        Some((id, variable))
    };
    reached.order.iter().filter_map(describe).collect()
}

/// For each type, constant and variable, a hash in which the numbers of ids have no part.
fn declaration_hashes(pool: &Pool, reached: &Reached) -> FxHashMap<Id, u128> {
    let mut hashes = FxHashMap::default();
    for &id in reached.order.iter().filter(|id| !pool.nodes[id].is_function()) {
        let mut head = pool.nodes[&id].head().clone();
        let parts: Vec<Option<u128>> = head.uses().map(|used| hashes.get(&used).copied()).collect();
        head.renumber(|_| 1);
        hashes.insert(id, ContentHash::of(&(head, parts)).0);
    }
    hashes
}

/// `direction` is given the kernel's parameter, and gives the target and the source.
fn add_kernel(pool: &mut Pool, name: String, variable: Id, direction: impl FnOnce(Id) -> [Id; 2]) {
    let pointer = pool.nodes[&variable].head().ty;
    let [void, signature, function, buffer, label] = [(); 5].map(|()| pool.fresh_id());
    let void = pool.share(0, Instruction::new(Op::TypeVoid, 0, void, []));
    let signature =
        pool.share(0, Instruction::new(Op::TypeFunction, 0, signature, [void, pointer].map(Word::id)));
    let code = vec![
        Instruction::new(
            Op::Function,
            void,
            function,
            [Word::enumerant("FunctionControl", 0), Word::id(signature)],
        ),
        Instruction::new(Op::FunctionParameter, pointer, buffer, []),
        Instruction::new(Op::Label, 0, label, []),
        Instruction::new(Op::CopyMemory, 0, 0, direction(buffer).map(Word::id)),
        Instruction::new(Op::Return, 0, 0, []),
        Instruction::new(Op::FunctionEnd, 0, 0, []),
    ];
    pool.nodes.insert(function, Node { object: 0, code });
    pool.entry_points.push(EntryPoint { name, function, modes: Vec::new(), object: 0 });
}
