//! Takes an object apart into the pool, and refuses one whose structure linking could not rely on.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{AddressingModel, Decoration, ExecutionMode, ExecutionModel, LinkageType, MemoryModel, Op};

use super::pool::{EntryPoint, Node, Pool, Symbol};
use super::types::is_type;
use crate::link::marks::{self, Changer};
use crate::spirv::{Binary, GRAMMAR, Id, Instruction, Kind, Word};

pub(super) fn load(pool: &mut Pool, object: usize, binary: Binary) -> Result<(), String> {
    pool.version = pool.version.max(binary.version);
    let mut instructions = binary.instructions;
    // Ids then rise in the order of their definitions, which shows what is a forward reference.
    let results = instructions.iter().map(|instruction| instruction.result).filter(|&id| id != 0);
    let ids: FxHashMap<Id, Id> = results.map(|id| (id, pool.fresh_id())).collect();
    instructions.iter_mut().for_each(|instruction| instruction.renumber(|id| ids[&id]));

    let mut loader = Loader {
        first_entry_point: pool.entry_points.len(),
        pool,
        object,
        symbols: Vec::new(),
        modes: FxHashMap::default(),
        without_contraction: FxHashSet::default(),
        undecided_kernels: FxHashSet::default(),
        link_once: FxHashSet::default(),
        changers: FxHashMap::default(),
        groups: FxHashSet::default(),
        line: None,
    };
    let mut instructions = instructions.into_iter();
    while let Some(instruction) = instructions.next() {
        let op = instruction.op;
        let loaded = if op == Op::Function {
            let body = instructions.by_ref().take_while(|next| next.op != Op::FunctionEnd);
            loader.function([instruction].into_iter().chain(body).collect())
        } else {
            loader.instruction(instruction)
        };
        loaded.map_err(|message| format!("an Op{} {message}", GRAMMAR.name_of(op)))?;
    }
    loader.finish(binary.generator != 0)
}

struct Loader<'a> {
    pool: &'a mut Pool,
    object: usize,
    first_entry_point: usize,
    symbols: Vec<Symbol>,
    modes: FxHashMap<Id, Vec<Instruction>>,
    /// The names of the exports that forbid contraction.
    without_contraction: FxHashSet<String>,
    /// The names of the kernels whose `ContractionOff` only stands in for what their imports need.
    undecided_kernels: FxHashSet<String>,
    /// The names of the variables that are marked so.
    link_once: FxHashSet<String>,
    changers: FxHashMap<String, Vec<Changer>>,
    groups: FxHashSet<Id>,
    line: Option<Instruction>,
}

type Loaded = Result<(), &'static str>;

impl Loader<'_> {
    fn instruction(&mut self, mut instruction: Instruction) -> Loaded {
        let pool = &mut *self.pool;
        let first = instruction.word(0);
        match instruction.op {
            Op::Capability => pool.capabilities.push(first),
            Op::Extension | Op::SourceExtension => pool.extensions.push(instruction),
            Op::MemoryModel => self.memory_model(instruction)?,
            Op::EntryPoint if first != ExecutionModel::Kernel as u32 => return Err("is not a kernel"),
            Op::EntryPoint => {
                let (name, function) = (instruction.text(2), instruction.word(1));
                pool.entry_points.push(EntryPoint { name, function, modes: Vec::new(), object: self.object });
            }
            Op::ExecutionMode | Op::ExecutionModeId => self.modes.entry(first).or_default().push(instruction),
            Op::Source => pool.sources.push(vec![instruction]),
            Op::SourceContinued => pool.sources.last_mut().ok_or("continues nothing")?.push(instruction),
            Op::Name
            | Op::MemberName
            | Op::Decorate
            | Op::DecorateId
            | Op::DecorateString
            | Op::MemberDecorate
            | Op::MemberDecorateString => self.attach(first, instruction),
            Op::GroupDecorate => {
                let mut decorations = pool.attached_to(first).to_vec();
                decorations.retain(|decoration| decoration.op != Op::Name);
                for target in instruction.uses().skip(1) {
                    if self.groups.contains(&target) || !self.groups.contains(&first) {
                        return Err("needs a group, and targets that are none");
                    }
                    decorations.iter().for_each(|decoration| self.attach(target, decoration.clone()));
                }
            }
            Op::TypeForwardPointer => _ = pool.forward_pointers.insert(first, instruction),
            Op::Line => self.line = Some(instruction),
            Op::NoLine => self.line = None,
            Op::DecorationGroup => _ = self.groups.insert(instruction.result),
            Op::ModuleProcessed | Op::Nop => {}
            Op::String => self.string(instruction),
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                pool.debug_information.push(instruction.result);
                pool.add(self.object, instruction);
            }
            _ => {
                instruction.replace_uses(|id| pool.resolve(id));
                self.declaration(instruction)?;
            }
        }
        Ok(())
    }

    fn memory_model(&mut self, instruction: Instruction) -> Loaded {
        let addressing = AddressingModel::from_u32(instruction.word(0));
        let other_width = match addressing {
            _ if instruction.word(1) != MemoryModel::OpenCL as u32 => return Err("is not OpenCL's"),
            Some(AddressingModel::Physical32) => "is for spirv32, but the first input is for spirv64",
            Some(AddressingModel::Physical64) => "is for spirv64, but the first input is for spirv32",
            _ => return Err("has no physical addresses"),
        };
        let first = self.pool.memory_model.get_or_insert_with(|| instruction.clone());
        if *first == instruction { Ok(()) } else { Err(other_width) }
    }

    fn attach(&mut self, id: Id, mut instruction: Instruction) {
        if instruction.op == Op::Name
            && let Some(name) = marks::without_private_suffix(&instruction.text(1))
        {
            instruction = Instruction::name(id, name);
        }
        let is_linkage =
            instruction.op == Op::Decorate && instruction.word(1) == Decoration::LinkageAttributes as u32;
        if !is_linkage {
            return self.pool.attach(id, instruction);
        }
        // A kind of linkage that is newer than this linker gives way to another definition.
        let linkage = LinkageType::from_u32(instruction.word(instruction.operands.len() - 1));
        let linkage = linkage.unwrap_or(LinkageType::LinkOnceODR);
        self.symbols.push(Symbol::new(instruction.text(2), id, linkage, self.object));
    }

    fn string(&mut self, instruction: Instruction) {
        let text = instruction.text(0);
        let id = self.pool.share(self.object, instruction);
        if let Some(export) = text.strip_prefix(marks::CONTRACTION_OFF) {
            self.without_contraction.insert(export.into());
        } else if let Some(kernel) = text.strip_prefix(marks::CONTRACTION_UNKNOWN) {
            self.undecided_kernels.insert(kernel.into());
        } else if let Some(variable) = text.strip_prefix(marks::LINK_ONCE) {
            self.link_once.insert(variable.into());
        } else if let Some((variable, changer)) =
            text.strip_prefix(marks::CHANGED).and_then(|rest| rest.split_once(' '))
        {
            self.changers
                .entry(variable.into())
                .or_default()
                .push((!changer.is_empty()).then(|| changer.into()));
        } else if text.starts_with("kernel_arg_") || text.starts_with(marks::BUILD_OPTION) {
            self.pool.descriptions.push(id);
        }
    }

    /// A type, a constant, a variable or an instruction set.
    fn declaration(&mut self, instruction: Instruction) -> Loaded {
        let pool = &mut *self.pool;
        let instruction = integer_zero(pool, &instruction).unwrap_or(instruction);
        let id = instruction.result;
        let is_variable = matches!(instruction.op, Op::Variable | Op::UntypedVariableKHR);
        let is_value = is_constant(&instruction) || instruction.op == Op::Undef;
        if id == 0
            || !(is_variable || is_value || is_type(&instruction) || instruction.op == Op::ExtInstImport)
        {
            return Err("cannot be linked outside a function");
        }
        let is_declared = |used| {
            pool.nodes.contains_key(&used)
                || is_type(&instruction) && pool.forward_pointers.contains_key(&used)
        };
        if instruction.op != Op::ConstantFunctionPointerINTEL && !instruction.uses().all(is_declared) {
            return Err("uses an id before its definition");
        }
        let is_builtin = pool.decorations(id, Decoration::BuiltIn).next().is_some();
        if is_variable && let Some(name) = pool.name_of(id).and_then(|name| self.link_once.take(&name)) {
            self.symbols.push(Symbol {
                is_marked: true,
                ..Symbol::new(name, id, LinkageType::LinkOnceODR, self.object)
            });
        }
        if is_variable && !is_builtin || pool.forward_pointers.contains_key(&id) {
            pool.add(self.object, instruction);
        } else {
            pool.share(self.object, instruction);
        }
        self.line = None;
        Ok(())
    }

    fn function(&mut self, mut code: Vec<Instruction>) -> Loaded {
        if code.iter().any(stands_outside_functions) {
            return Err("holds an instruction that belongs outside functions");
        }
        let pool = &mut *self.pool;
        code.push(Instruction::new(Op::FunctionEnd, 0, 0, []));
        code.iter_mut().for_each(|instruction| instruction.replace_uses(|id| pool.resolve(id)));
        let mut types = code.iter().map(|instruction| instruction.ty).filter(|&ty| ty != 0);
        if !types.all(|ty| pool.definition(ty).is_some_and(is_type)) {
            return Err("has a value whose type is not a type");
        }
        let function = Node { object: self.object, code };
        let signature =
            [function.head()].into_iter().chain(function.parameters()).map(|value| Word::id(value.ty));
        let ty = pool.definition(function.head().word(1)).filter(|ty| ty.op == Op::TypeFunction);
        if !ty.is_some_and(|ty| ty.operands.iter().copied().eq(signature)) {
            return Err("does not match its type");
        }
        let id = function.head().result;
        pool.lines.extend(self.line.take().map(|line| (id, line)));
        pool.nodes.insert(id, function);
        Ok(())
    }

    fn finish(self, is_foreign: bool) -> Result<(), String> {
        let Self { pool, mut modes, mut changers, .. } = self;
        let mut has_kernel_without_contraction = false;
        for entry in &mut pool.entry_points[self.first_entry_point..] {
            if !pool.nodes.get(&entry.function).is_some_and(|node| node.is_function() && !node.is_prototype())
            {
                return Err(format!("the kernel `{}` is not a function with a body", entry.name));
            }
            entry.modes = modes.remove(&entry.function).unwrap_or_default();
            let bans =
                entry.modes.extract_if(.., |mode| mode.word(1) == ExecutionMode::ContractionOff as u32);
            if bans.count() > 0 && !self.undecided_kernels.contains(&entry.name) {
                pool.forbids_contraction.insert(entry.function);
                has_kernel_without_contraction = true;
            }
        }
        for symbol in self.symbols {
            if pool.decorations(symbol.id, Decoration::BuiltIn).next().is_some() {
                continue;
            }
            let is_sound = |node: &Node| match node.is_function() {
                true => node.is_prototype() == (symbol.linkage == LinkageType::Import),
                false => node.is_variable(),
            };
            if !pool.nodes.get(&symbol.id).is_some_and(is_sound) {
                return Err(format!("the linkage of `{}` does not suit what it decorates", symbol.name));
            }
            // Other compilers do not say which function was the cause, so it may be any.
            if is_foreign && has_kernel_without_contraction || self.without_contraction.contains(&symbol.name)
            {
                pool.forbids_contraction.insert(symbol.id);
            }
            pool.symbols
                .push(Symbol { changers: changers.remove(&symbol.name).unwrap_or_default(), ..symbol });
        }
        Ok(())
    }
}

fn is_constant(instruction: &Instruction) -> bool {
    let name = GRAMMAR.name_of(instruction.op);
    name.starts_with("Constant") || name.starts_with("SpecConstant")
}

/// By the specification's logical layout of a module (2.4).
fn stands_outside_functions(instruction: &Instruction) -> bool {
    use Op::*;
    let is_preamble = matches!(
        instruction.op,
        Capability | Extension | ExtInstImport | MemoryModel | EntryPoint | ExecutionMode | ExecutionModeId
    );
    let is_debug = matches!(
        instruction.op,
        String | Source | SourceContinued | SourceExtension | Name | MemberName | ModuleProcessed
    );
    let is_annotation = GRAMMAR.name_of(instruction.op).contains("Decorat");
    is_preamble || is_debug || is_annotation || is_type(instruction) || is_constant(instruction)
}

/// A null integer as the `OpConstant` that it equals. clang indexes structs with one, though SPIR-V allows only the other.
fn integer_zero(pool: &Pool, null: &Instruction) -> Option<Instruction> {
    if null.op != Op::ConstantNull {
        return None;
    }
    let width = pool.definition(null.ty).filter(|ty| ty.op == Op::TypeInt)?.word(0);
    let words = std::iter::repeat_n(Word { kind: Kind::Number, value: 0 }, width.div_ceil(32) as usize);
    (width <= 64).then(|| Instruction::new(Op::Constant, null.ty, null.result, words))
}
