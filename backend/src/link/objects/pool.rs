//! All that the objects hold, under ids that are unique among them. Equal types and constants become one as they are
//! added, so binding can compare the types of two objects by their ids.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{AddressingModel, Decoration, LinkageType, Op, StorageClass};

use crate::link::Changer;
use crate::spirv::{Id, Instruction, SpirvVersion, Word};

/// A function, or one instruction at module scope.
pub(super) struct Node {
    pub object: usize,
    pub code: Vec<Instruction>,
}

pub(super) struct Symbol {
    pub name: String,
    pub id: Id,
    pub linkage: LinkageType,
    /// Whether a [mark](crate::link::marks::LINK_ONCE) stands for its linkage.
    pub is_marked: bool,
    pub changers: Vec<Changer>,
    pub object: usize,
}

#[derive(Clone)]
pub(super) struct EntryPoint {
    pub name: String,
    pub function: Id,
    pub modes: Vec<Instruction>,
    pub object: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub bytes: u64,
    pub alignment: u64,
    /// The type itself or, for an array, what it holds at the last level.
    pub element: Id,
}

#[derive(Default)]
pub(super) struct Pool {
    pub version: SpirvVersion,
    pub capabilities: Vec<u32>,
    pub memory_model: Option<Instruction>,
    /// `OpExtension` and `OpSourceExtension`.
    pub extensions: Vec<Instruction>,
    /// Each `OpSource`, with its continuations.
    pub sources: Vec<Vec<Instruction>>,
    /// The strings that describe kernels' arguments and the build's options, to which nothing refers.
    pub descriptions: Vec<Id>,
    pub debug_information: Vec<Id>,
    pub entry_points: Vec<EntryPoint>,
    /// Once they are bound, only the one that counts for each name.
    pub symbols: Vec<Symbol>,
    pub nodes: FxHashMap<Id, Node>,
    /// The names and decorations of each id, less its linkage.
    pub attached: FxHashMap<Id, Vec<Instruction>>,
    /// The `OpLine` that stood before a function.
    pub lines: FxHashMap<Id, Instruction>,
    /// The `OpTypeForwardPointer` of a pointer type.
    pub forward_pointers: FxHashMap<Id, Instruction>,
    pub forbids_contraction: FxHashSet<Id>,
    pub layouts: FxHashMap<Id, Layout>,
    /// For each id, itself or one that stands for it.
    replacements: Vec<Id>,
    /// Keyed by the instruction and its decorations, less the id.
    shared: FxHashMap<Vec<Instruction>, Id>,
}

impl Layout {
    fn natural(bytes: u64, element: Id) -> Self {
        Self { bytes, alignment: bytes.max(1), element }
    }
}

impl Symbol {
    pub fn new(name: String, id: Id, linkage: LinkageType, object: usize) -> Self {
        Self { name, id, linkage, is_marked: false, changers: Vec::new(), object }
    }
}

impl Node {
    pub fn head(&self) -> &Instruction {
        &self.code[0]
    }

    pub fn is_function(&self) -> bool {
        self.head().op == Op::Function
    }

    pub fn is_variable(&self) -> bool {
        matches!(self.head().op, Op::Variable | Op::UntypedVariableKHR)
    }

    /// Whether it is a variable that kernels can write, and that outlives them.
    pub fn is_global_variable(&self) -> bool {
        self.is_variable() && self.head().word(0) == StorageClass::CrossWorkgroup as u32
    }

    /// Whether it is a function with no body.
    pub fn is_prototype(&self) -> bool {
        self.is_function() && self.code.iter().all(|instruction| instruction.op != Op::Label)
    }

    pub fn parameters(&self) -> impl Iterator<Item = &Instruction> {
        self.code
            .iter()
            .take_while(|next| next.op != Op::Label)
            .filter(|next| next.op == Op::FunctionParameter)
    }
}

impl Pool {
    pub fn new() -> Self {
        Self { replacements: vec![0], ..Self::default() }
    }

    pub fn fresh_id(&mut self) -> Id {
        let id = self.replacements.len() as Id;
        self.replacements.push(id);
        id
    }

    /// Later uses of one id are to mean another.
    pub fn replace(&mut self, id: Id, replacement: Id) {
        self.replacements[id as usize] = replacement;
    }

    pub fn resolve(&self, id: Id) -> Id {
        self.replacements[id as usize]
    }

    /// Brings the uses of all ids up to date.
    pub fn apply_replacements(&mut self) {
        let code = self.nodes.values_mut().map(|node| &mut node.code).chain(self.attached.values_mut());
        let code =
            code.chain(&mut self.sources).chain(self.entry_points.iter_mut().map(|entry| &mut entry.modes));
        for instruction in code.flatten().chain(self.lines.values_mut()) {
            instruction.replace_uses(|id| self.replacements[id as usize]);
        }
    }

    /// The instruction that defines an id at module scope.
    pub fn definition(&self, id: Id) -> Option<&Instruction> {
        self.nodes.get(&id).map(Node::head)
    }

    pub fn attached_to(&self, id: Id) -> &[Instruction] {
        self.attached.get(&id).map_or(&[], Vec::as_slice)
    }

    /// The first operands of an id's decorations of one kind.
    pub fn decorations(&self, id: Id, decoration: Decoration) -> impl Iterator<Item = u32> {
        let is_wanted =
            move |next: &&Instruction| next.op == Op::Decorate && next.word(1) == decoration as u32;
        self.attached_to(id).iter().filter(is_wanted).map(|found| found.word(2))
    }

    pub fn name_of(&self, id: Id) -> Option<String> {
        self.attached_to(id).iter().find(|next| next.op == Op::Name).map(|name| name.text(1))
    }

    /// Gives a name or a decoration to an id, in place of the one that it was written for.
    pub fn attach(&mut self, id: Id, mut instruction: Instruction) {
        instruction.operands[0] = Word::id(id);
        self.attached.entry(id).or_default().push(instruction);
    }

    pub fn add(&mut self, object: usize, instruction: Instruction) {
        let id = instruction.result;
        if let Some(layout) = self.layout_of(&instruction) {
            self.layouts.insert(id, layout);
        }
        self.nodes.insert(id, Node { object, code: vec![instruction] });
    }

    /// As OpenCL C lays it out. `None` for what is no type, or has no size.
    fn layout_of(&self, ty: &Instruction) -> Option<Layout> {
        let aligned = |bytes: u64| Layout::natural(bytes, ty.result);
        match ty.op {
            Op::TypeBool => Some(aligned(1)),
            Op::TypeInt | Op::TypeFloat => Some(aligned(u64::from(ty.word(0) / 8))),
            Op::TypePointer | Op::TypeUntypedPointerKHR | Op::TypeImage | Op::TypeSampler | Op::TypeEvent => {
                self.pointer_bytes().map(aligned)
            }
            Op::TypeVector => {
                let lanes = u64::from(ty.word(1)).next_power_of_two();
                Some(aligned(self.part_layout(ty.word(0))?.bytes.checked_mul(lanes)?))
            }
            Op::TypeArray => {
                let (element, length) = (self.part_layout(ty.word(0))?, self.array_length(ty)?);
                Some(Layout { bytes: element.bytes.checked_mul(length)?, ..element })
            }
            Op::TypeStruct => self.struct_layout(ty, |_| {}),
            _ => None,
        }
    }

    fn pointer_bytes(&self) -> Option<u64> {
        let is_narrow = self.memory_model.as_ref()?.word(0) == AddressingModel::Physical32 as u32;
        Some(if is_narrow { 4 } else { 8 })
    }

    fn part_layout(&self, ty: Id) -> Option<Layout> {
        let pointer = || self.forward_pointers.get(&ty).and(self.pointer_bytes());
        self.layouts.get(&ty).copied().or_else(|| Some(Layout::natural(pointer()?, ty)))
    }

    /// `place` is given each member's offset.
    fn struct_layout(&self, ty: &Instruction, mut place: impl FnMut(u64)) -> Option<Layout> {
        let is_packed = self.decorations(ty.result, Decoration::CPacked).next().is_some();
        let mut whole = Layout::natural(0, ty.result);
        for member in ty.uses().map(|member| self.part_layout(member)) {
            let alignment = if is_packed { 1 } else { member?.alignment };
            let offset = whole.bytes.checked_next_multiple_of(alignment)?;
            place(offset);
            whole.bytes = offset.checked_add(member?.bytes)?;
            whole.alignment = whole.alignment.max(alignment);
        }
        Some(Layout { bytes: whole.bytes.checked_next_multiple_of(whole.alignment)?, ..whole })
    }

    /// `None` for what is no struct, or has no size.
    pub fn member_offsets(&self, ty: Id) -> Option<Vec<u64>> {
        let mut offsets = Vec::new();
        self.struct_layout(self.definition(ty).filter(|ty| ty.op == Op::TypeStruct)?, |offset| {
            offsets.push(offset)
        })?;
        Some(offsets)
    }

    pub fn array_length(&self, array: &Instruction) -> Option<u64> {
        let length = self.definition(array.word(1)).filter(|length| length.op == Op::Constant)?;
        Some(u64::from(length.word(1)) << 32 | u64::from(length.word(0)))
    }

    /// Adds an instruction unless an equal one is there, and returns the id that counts.
    pub fn share(&mut self, object: usize, instruction: Instruction) -> Id {
        let id = instruction.result;
        // Compilers disagree on the other decorations of a builtin variable.
        let is_builtin = self.decorations(id, Decoration::BuiltIn).next().is_some();
        let counts = |attached: &&Instruction| match attached.op {
            Op::Name | Op::MemberName => false,
            _ => !is_builtin || attached.word(1) == Decoration::BuiltIn as u32,
        };
        let anonymous = |decoration: &Instruction| {
            Instruction::new(decoration.op, 0, 0, decoration.operands[1..].iter().copied())
        };
        let mut key = vec![Instruction { result: 0, ..instruction.clone() }];
        key.extend(self.attached_to(id).iter().filter(counts).map(anonymous));

        let first = *self.shared.entry(key).or_insert(id);
        if first == id {
            self.add(object, instruction);
        }
        self.replace(id, first);
        first
    }
}
