//! Gives every id of every fragment its number in the module, and merges what stands at module scope.
//! SPIR-V forbids declaring a scalar or a vector type twice, and a call must have the very types of its callee.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smol_str::SmolStr;
use spirv::{BuiltIn, Decoration, Op};

use super::graph::Graph;
use super::{Definitions, LinkError, LinkProblem};
use crate::ir::{AddressSpace, Declared, Identity, SharedStruct, Usage, alignment_word};
use crate::spirv::{Section, Sections, limits, opcode_word};
use crate::target::opencl::fragment::{Code, Declaration, Kind, Reference, Span};
use crate::target::opencl::{Fragment, emit, storage_class};

/// What linking has decided for a node. Zero is no id.
#[derive(Clone, Default)]
pub(super) struct Placement {
    /// The function or the variable, and its type.
    pub id: u32,
    pub ty: u32,
    /// The module's id for each of the fragment's.
    pub ids: Vec<u32>,
    /// Instructions that give its code the variables that it knows by another type.
    pub casts: Section,
}

#[derive(Default)]
pub(super) struct Declarations {
    pub placements: Vec<Placement>,
    pub last_id: u32,
    pub variable_count: usize,
    pub sections: Sections,
    /// Where each shared instruction begins in `globals`, with its hash.
    shared: HashTable<(u32, u64)>,
    structs: FxHashMap<SmolStr, u32>,
    builtins: FxHashMap<BuiltIn, u32>,
    instruction_set: Option<u32>,
    /// The address space of each import, or `None` for a function.
    imported_as: FxHashMap<usize, Option<AddressSpace>>,
    errors: Vec<LinkError>,
}

pub(super) fn merge(graph: &Graph, definitions: &dyn Definitions) -> Result<Declarations, Vec<LinkError>> {
    let mut merged =
        Declarations { placements: vec![Placement::default(); graph.nodes.len()], ..<_>::default() };
    merged.shared = HashTable::with_capacity(
        graph.postorder.iter().map(|(_, f)| f.code.declarations.len()).sum::<usize>() / 2,
    );
    // A struct that one fragment only points to may have its members in a later one. So what depends on
    // neither such a struct nor another definition comes first, for all the fragments.
    for &(node, fragment) in &graph.postorder {
        merged.placements[node].ids = merged.declare_self_contained(&fragment.code);
        if fragment.function().is_some() {
            merged.placements[node].id = merged.fresh_id();
        }
    }
    if let Some(members) = graph.struct_members {
        merged.declare_self_contained(&members.code);
    }
    for &(node, fragment) in &graph.postorder {
        merged.declare_rest(graph, definitions, node, fragment);
    }
    for &(node, fragment) in &graph.postorder {
        merged.check_calls(graph, node, fragment);
    }
    if merged.errors.is_empty() { Ok(merged) } else { Err(merged.errors) }
}

impl Declarations {
    pub fn fresh_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    fn declare_self_contained(&mut self, code: &Code) -> Vec<u32> {
        let mut ids = Vec::with_capacity(code.id_count as usize);
        for &declaration in &code.declarations {
            let id = self.declare(declaration, code, &ids);
            ids.push(id.unwrap_or(0));
        }
        ids
    }

    fn declare_rest(
        &mut self,
        graph: &Graph,
        definitions: &dyn Definitions,
        node: usize,
        fragment: &Fragment,
    ) {
        let code = &fragment.code;
        let mut placement = std::mem::take(&mut self.placements[node]);
        self.placements[node].id = placement.id;
        for (local, &declaration) in code.declarations.iter().enumerate() {
            if placement.ids[local] != 0 {
                continue;
            }
            placement.ids[local] = match declaration {
                Declaration::Reference(index) => {
                    let used = graph.nodes[node].uses[index as usize];
                    let reference = &code.references[index as usize];
                    if graph.nodes[used].fragment.is_none() {
                        self.import(definitions, used, fragment, index as usize, &placement.ids);
                    }
                    self.refer(used, reference, &mut placement)
                }
                Declaration::Identified(_, index)
                    if let Identity::IncompleteStruct(name) = &code.identities[index as usize] =>
                {
                    self.struct_or_opaque(name)
                }
                _ => self.declare(declaration, code, &placement.ids).expect("its operands are declared"),
            };
        }
        self.number_content(code, &mut placement);
        self.placements[node] = placement;
    }

    /// A function's own ids are in one run, since nothing merges with them.
    fn number_content(&mut self, code: &Code, placement: &mut Placement) {
        match &code.kind {
            &Kind::Variable { id, ty, .. } => {
                (placement.id, placement.ty) = (placement.ids[id as usize], placement.ids[ty as usize]);
            }
            Kind::Types => {}
            Kind::Function(function) => {
                placement.ty = placement.ids[function.ty as usize];
                placement.ids.push(placement.id);
                let first = self.last_id + 1;
                self.last_id += code.id_count - placement.ids.len() as u32;
                placement.ids.extend(first..self.last_id + 1);
            }
        }
    }

    /// `None` if it depends on something that has no id yet.
    fn declare(&mut self, declaration: Declaration, code: &Code, ids: &[u32]) -> Option<u32> {
        match declaration {
            Declaration::Reference(_) => None,
            Declaration::Shared(span) => self.share(span, code, ids),
            Declaration::Static(span) => self.append(span, code, ids),
            Declaration::Identified(span, index) => match &code.identities[index as usize] {
                Identity::Struct { name, packed } => self.structs.get(&**name).copied().or_else(|| {
                    let id = self.append(span, code, ids)?;
                    self.structs.insert(name.clone(), id);
                    self.sections.names.name(id, name);
                    if *packed {
                        self.sections.annotations.decorate(id, Decoration::CPacked, []);
                    }
                    Some(id)
                }),
                Identity::SharedStruct(shared) => Some(self.shared_struct(shared)),
                &Identity::Builtin(builtin) => self.builtins.get(&builtin).copied().or_else(|| {
                    let id = self.append(span, code, ids)?;
                    self.builtins.insert(builtin, id);
                    self.sections.annotations.decorate(id, Decoration::BuiltIn, [builtin as u32]);
                    self.sections.annotations.decorate(id, Decoration::Constant, []);
                    Some(id)
                }),
                Identity::InstructionSet => self.instruction_set.or_else(|| {
                    let id = self.fresh_id();
                    self.sections.instruction_sets.with_string(Op::ExtInstImport, [id], "OpenCL.std", []);
                    Some(*self.instruction_set.insert(id))
                }),
                Identity::IncompleteStruct(_) | Identity::Symbol(..) | Identity::External(_) => None,
            },
        }
    }

    fn shared_struct(&mut self, shared: &SharedStruct) -> u32 {
        self.structs.get(shared.name()).copied().unwrap_or_else(|| {
            self.declare_self_contained(&emit(shared.definition()).code);
            self.structs[shared.name()]
        })
    }

    fn append(&mut self, span: Span, code: &Code, ids: &[u32]) -> Option<u32> {
        let start = self.sections.globals.0.len();
        code.declaration_words.relocate_range(span.range(), ids, &mut self.sections.globals.0)?;
        let id = self.fresh_id();
        self.sections.globals.0[start + usize::from(span.result)] = id;
        self.variable_count +=
            usize::from(self.sections.globals.0[start] == opcode_word(Op::Variable, span.range().len()));
        Some(id)
    }

    /// Appends an instruction, and takes it back if an equal one is there.
    fn share(&mut self, span: Span, code: &Code, ids: &[u32]) -> Option<u32> {
        let words = &mut self.sections.globals.0;
        let (start, result) = (words.len(), usize::from(span.result));
        code.declaration_words.relocate_range(span.range(), ids, words)?;
        let new = &words[start..];
        let hash = FxBuildHasher.hash_one(new);
        let is_equal = |&(old, old_hash): &(u32, u64)| {
            let old = words[old as usize..].iter().zip(new);
            old_hash == hash && old.enumerate().all(|(position, (old, new))| old == new || position == result)
        };
        match self.shared.entry(hash, is_equal, |&(_, hash)| hash) {
            Entry::Occupied(entry) => {
                words.truncate(start);
                Some(words[entry.get().0 as usize + result])
            }
            Entry::Vacant(entry) => {
                entry.insert((start as u32, hash));
                self.last_id += 1;
                words[start + result] = self.last_id;
                if words[start] == opcode_word(Op::TypeStruct, span.range().len()) {
                    self.sections.annotations.decorate(self.last_id, Decoration::CPacked, []);
                }
                Some(self.last_id)
            }
        }
    }

    fn struct_or_opaque(&mut self, name: &str) -> u32 {
        self.structs.get(name).copied().unwrap_or_else(|| {
            let id = self.fresh_id();
            let shortened = &name[..name.floor_char_boundary(limits::STRING_BYTES)];
            self.sections.globals.with_string(Op::TypeOpaque, [id], shortened, []);
            self.structs.insert(name.into(), id);
            id
        })
    }

    /// Declares what the unit does not define, with the type of the first reference to it.
    fn import(
        &mut self,
        definitions: &dyn Definitions,
        node: usize,
        user: &Fragment,
        index: usize,
        ids: &[u32],
    ) {
        let code = &user.code;
        let reference = &code.references[index];
        let space = reference.usage.space();
        if *self.imported_as.entry(node).or_insert(space) != space {
            self.errors.push(LinkError::new(
                user,
                user.reference_positions[index],
                LinkProblem::ConflictingTypes(reference.name.to_string()),
            ));
        }
        if self.placements[node].id != 0 {
            return;
        }
        let (id, ty) = (self.fresh_id(), ids[reference.ty as usize]);
        (self.placements[node].id, self.placements[node].ty) = (id, ty);
        if let Some(Declared { space, alignment }) = reference.usage.variable() {
            // Other linkers match it only with an export that has the same decorations.
            let declared = definitions.declared_alignment(&reference.name).map_or(1, alignment_word);
            self.sections.annotations.decorate(id, Decoration::Alignment, [alignment.max(declared)]);
            if space == AddressSpace::Constant {
                self.sections.annotations.decorate(id, Decoration::Constant, []);
            }
            self.variable_count += 1;
            return self.sections.globals.add(Op::Variable, [ty, id, storage_class(space) as u32]);
        }
        self.import_function(id, code, reference, ids);
    }

    /// A function with parameters and no body.
    fn import_function(&mut self, id: u32, code: &Code, reference: &Reference, ids: &[u32]) {
        let ty = ids[reference.ty as usize];
        let Declaration::Shared(span) = code.declarations[reference.ty as usize] else {
            unreachable!("function types are shared")
        };
        let mut function_type = Vec::new();
        code.declaration_words.relocate_range(span.range(), ids, &mut function_type);
        let [_, _, result, ref parameters @ ..] = function_type[..] else { unreachable!("it has a result") };
        self.sections
            .imported_functions
            .add(Op::Function, [result, id, spirv::FunctionControl::NONE.bits(), ty]);
        for &parameter in parameters {
            let parameter_id = self.fresh_id();
            self.sections.imported_functions.add(Op::FunctionParameter, [parameter, parameter_id]);
        }
        self.sections.imported_functions.add(Op::FunctionEnd, []);
    }

    /// The id by which a fragment reaches another node.
    fn refer(&mut self, used: usize, reference: &Reference, user: &mut Placement) -> u32 {
        let Placement { id, ty, .. } = self.placements[used];
        let wanted = user.ids[reference.ty as usize];
        if ty == wanted || !matches!(reference.usage, Usage::Access(_)) {
            return id;
        }
        let cast = self.fresh_id();
        user.casts.add(Op::Bitcast, [wanted, cast, id]);
        cast
    }

    fn check_calls(&mut self, graph: &Graph, node: usize, fragment: &Fragment) {
        let references = fragment.code.references.iter().zip(&fragment.reference_positions);
        for ((reference, &at), &used) in references.zip(&graph.nodes[node].uses) {
            let wanted = self.placements[node].ids[reference.ty as usize];
            if reference.usage == Usage::Call && wanted != self.placements[used].ty {
                self.errors.push(LinkError::new(
                    fragment,
                    at,
                    LinkProblem::ConflictingTypes(reference.name.to_string()),
                ));
            }
        }
    }
}
