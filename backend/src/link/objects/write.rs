//! Writes what was reached as one module. Its ids are numbered last, so that those of dropped code leave no holes.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{
    Capability, Decoration, ExecutionMode, ExecutionModel, FPFastMathMode, LinkageType, Op, StorageClass,
};

use super::ObjectError;
use super::pool::{EntryPoint, Node, Pool, Symbol};
use super::reach::Reached;
use crate::ContentHash;
use crate::link::{LinkedKernel, Module, ModuleKind, ModuleRequirements, marks};
use crate::spirv::{Binary, Header, Id, Instruction, Sections, SpirvVersion, Word, limits};
use crate::target::opencl::{Contraction, InModule, capabilities};

/// The id of an instruction that the linker adds and nothing refers to.
const UNREFERENCED: Id = Id::MAX;

pub(super) fn write(pool: &Pool, reached: &Reached, kind: ModuleKind) -> Result<Module, ObjectError> {
    let has_linkage =
        |symbol: &&Symbol| kind == ModuleKind::Object && reached.dependencies.contains_key(&symbol.id);
    let writer = Writer {
        pool,
        reached,
        kind,
        symbols: pool.symbols.iter().filter(has_linkage).collect(),
        contractions: contractions(pool, reached),
        calls_import: reached.reaching(|id| pool.nodes[&id].is_prototype()),
    };
    let instructions = writer.sections()?.in_order().into_iter().flatten().collect();
    let mut binary = Binary { version: pool.version, generator: Header::UNREGISTERED, instructions };
    renumber(&mut binary.instructions)
        .and_then(|()| check_limits(&binary))
        .map_err(|message| ObjectError { message: message.into(), symbol: None, places: Vec::new() })?;
    Ok(Module {
        vulkan: None,
        bytes: binary.to_bytes(),
        kernels: writer.kernels(),
        requirements: ModuleRequirements::declared_by(&binary),
    })
}

struct Writer<'a> {
    pool: &'a Pool,
    reached: &'a Reached,
    kind: ModuleKind,
    /// Those that the module exports or imports.
    symbols: Vec<&'a Symbol>,
    contractions: FxHashMap<Id, Contraction>,
    calls_import: FxHashSet<Id>,
}

/// For each function, what it and all that it calls ask of contraction.
fn contractions(pool: &Pool, reached: &Reached) -> FxHashMap<Id, Contraction> {
    let is_fast = |product: InModule| {
        let mut modes = pool.decorations(product.instruction.result, Decoration::FPFastMathMode);
        modes.any(|mode| mode & FPFastMathMode::FAST.bits() != 0)
    };
    let mut all = FxHashMap::default();
    for &id in reached.order.iter().filter(|id| pool.nodes[id].is_function()) {
        let code = &pool.nodes[&id].code;
        let results: FxHashMap<Id, &Instruction> =
            code.iter().map(|instruction| (instruction.result, instruction)).collect();
        let definition = |id| results.get(&id).copied().or_else(|| pool.definition(id));
        let own = if pool.forbids_contraction.contains(&id) {
            Contraction::FORBIDDEN
        } else {
            Contraction::of(
                code.iter().map(|instruction| InModule { instruction, definition: &definition }),
                is_fast,
            )
        };
        let callees = reached.dependencies[&id].iter().filter_map(|callee| all.get(callee).copied());
        all.insert(id, callees.fold(own, Contraction::union));
    }
    all
}

impl Writer<'_> {
    fn sections(&self) -> Result<Sections<Vec<Instruction>>, ObjectError> {
        let globals = self.globals();
        let (prototypes, bodies): (Vec<&Node>, _) =
            self.nodes().filter(|node| node.is_function()).partition(|node| node.is_prototype());
        let imports: FxHashSet<Id> = self.symbols.iter().map(|symbol| symbol.id).collect();
        if let Some(node) = prototypes.iter().find(|node| !imports.contains(&node.head().result)) {
            return Err(ObjectError::in_object(node.object, "a function has no body, and is not imported"));
        }
        let [imported_functions, functions] = [prototypes, bodies].map(|nodes| self.functions(&nodes));
        let code = || globals.iter().chain(&imported_functions).chain(&functions);
        let attached = || code().flat_map(|instruction| self.pool.attached_to(instruction.result));
        Ok(Sections {
            capabilities: self.capabilities(code()),
            extensions: self.needed_extensions(),
            instruction_sets: self.only(Op::ExtInstImport).collect(),
            memory_model: Vec::from_iter(self.pool.memory_model.clone()),
            entry_points: self.entry_points(),
            execution_modes: self.pool.entry_points.iter().flat_map(|entry| self.modes(entry)).collect(),
            strings: self.strings(),
            names: self.unique_names(attached().filter(|next| is_name(next)).cloned().collect()),
            annotations: attached().filter(|next| !is_name(next)).cloned().chain(self.linkages()).collect(),
            globals,
            imported_functions,
            functions,
        })
    }

    fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.reached.order.iter().map(|id| &self.pool.nodes[id])
    }

    fn decorated_symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols.iter().copied().filter(|symbol| !symbol.is_marked)
    }

    fn only(&self, op: Op) -> impl Iterator<Item = Instruction> {
        self.nodes().map(Node::head).filter(move |head| head.op == op).cloned()
    }

    fn globals(&self) -> Vec<Instruction> {
        let forward_pointers = self.reached.order.iter().filter_map(|id| self.pool.forward_pointers.get(id));
        let is_declaration =
            |head: &&Instruction| !matches!(head.op, Op::Function | Op::String | Op::ExtInstImport);
        forward_pointers.chain(self.nodes().map(Node::head).filter(is_declaration)).cloned().collect()
    }

    fn functions(&self, nodes: &[&Node]) -> Vec<Instruction> {
        let mut code = Vec::new();
        for function in nodes {
            code.extend(
                self.pool.lines.get(&function.head().result).into_iter().chain(&function.code).cloned(),
            );
        }
        if self.pool.version >= SpirvVersion::V1_4 {
            // It is gone from 1.4, and always meant the same as the other.
            let weak = code.iter_mut().filter(|instruction| instruction.op == Op::AtomicCompareExchangeWeak);
            weak.for_each(|instruction| instruction.op = Op::AtomicCompareExchange);
        }
        code
    }

    fn capabilities<'a>(&self, code: impl Iterator<Item = &'a Instruction>) -> Vec<Instruction> {
        let mut capabilities = Vec::from_iter(capabilities::still_needed(&self.pool.capabilities, code));
        if self.decorated_symbols().next().is_some() || self.pool.entry_points.is_empty() {
            capabilities.push(Capability::Linkage as u32);
        }
        let declare =
            |number| Instruction::new(Op::Capability, 0, 0, [Word::enumerant("Capability", number)]);
        capabilities.into_iter().map(declare).collect()
    }

    fn needed_extensions(&self) -> Vec<Instruction> {
        let has_link_once = self.decorated_symbols().any(|symbol| symbol.linkage == LinkageType::LinkOnceODR);
        self.extensions(Op::Extension)
            .filter(|name| has_link_once || name.text(0) != "SPV_KHR_linkonce_odr")
            .collect()
    }

    fn extensions(&self, op: Op) -> impl Iterator<Item = Instruction> {
        let mut seen = FxHashSet::default();
        self.pool
            .extensions
            .iter()
            .filter(move |&extension| extension.op == op && seen.insert(extension))
            .cloned()
    }

    fn entry_points(&self) -> Vec<Instruction> {
        // Before 1.4 an entry point lists only its inputs, and from then on every variable that it reaches.
        let is_listed = |id: Id| {
            let node = &self.pool.nodes[&id];
            node.is_variable()
                && (self.pool.version >= SpirvVersion::V1_4
                    || node.head().word(0) == StorageClass::Input as u32)
        };
        let has_interface = self.reached.reaching(is_listed);
        let declare = |entry: &EntryPoint| {
            let seen = self.reached.through(entry.function, &has_interface);
            let head =
                [Word::enumerant("ExecutionModel", ExecutionModel::Kernel as u32), Word::id(entry.function)];
            let interface = seen.into_iter().filter(|&id| is_listed(id)).map(Word::id);
            Instruction::new(
                Op::EntryPoint,
                0,
                0,
                head.into_iter().chain(Word::text(&entry.name)).chain(interface),
            )
        };
        self.pool.entry_points.iter().map(declare).collect()
    }

    fn modes(&self, entry: &EntryPoint) -> impl Iterator<Item = Instruction> {
        let off = [
            Word::id(entry.function),
            Word::enumerant("ExecutionMode", ExecutionMode::ContractionOff as u32),
        ];
        let is_off =
            self.contractions[&entry.function].must_be_off() || self.calls_import.contains(&entry.function);
        entry.modes.iter().cloned().chain(is_off.then(|| Instruction::new(Op::ExecutionMode, 0, 0, off)))
    }

    /// The strings that a library has for the next link.
    fn marks(&self) -> Vec<String> {
        let mut strings = Vec::new();
        for symbol in &self.symbols {
            if self.contractions.get(&symbol.id).is_some_and(|contraction| contraction.is_forbidden) {
                strings.push(format!("{}{}", marks::CONTRACTION_OFF, symbol.name));
            }
            if symbol.is_marked {
                strings.push(format!("{}{}", marks::LINK_ONCE, symbol.name));
            }
            strings.extend(marks::of_changes(&symbol.name, &symbol.changers));
        }
        for entry in &self.pool.entry_points {
            if self.calls_import.contains(&entry.function)
                && !self.contractions[&entry.function].must_be_off()
            {
                strings.push(format!("{}{}", marks::CONTRACTION_UNKNOWN, entry.name));
            }
        }
        strings
    }

    fn strings(&self) -> Vec<Instruction> {
        let marks = self
            .marks()
            .into_iter()
            .map(|text| Instruction::new(Op::String, 0, UNREFERENCED, Word::text(&text)));
        let mut instructions: Vec<Instruction> = self.only(Op::String).chain(marks).collect();
        instructions.extend(self.extensions(Op::SourceExtension));

        // Drivers take the language's version from the last `OpSource`.
        let mut seen = FxHashSet::default();
        let mut sources: Vec<_> = self.pool.sources.iter().filter(|&source| seen.insert(source)).collect();
        sources.sort_by_key(|source| (source[0].word(0), source[0].word(1)));
        instructions.extend(sources.into_iter().flatten().cloned());
        instructions
    }

    /// Drivers take functions or variables of one name for one and the same, so a name that is taken gets a suffix.
    fn unique_names(&self, mut names: Vec<Instruction>) -> Vec<Instruction> {
        let symbols = self.symbols.iter().map(|symbol| (symbol.name.clone(), symbol.id));
        let kernels = self.pool.entry_points.iter().map(|entry| (entry.name.clone(), entry.function));
        let mut owners: FxHashMap<String, Id> = symbols.chain(kernels).collect();
        let public: FxHashSet<Id> = owners.values().copied().collect();
        let suffix = (self.kind == ModuleKind::Object).then(|| {
            let exports = self.symbols.iter().filter(|symbol| symbol.linkage == LinkageType::Export);
            let kernels = self.pool.entry_points.iter().map(|entry| entry.name.as_str());
            marks::private_suffix(exports.map(|symbol| symbol.name.as_str()).chain(kernels))
        });
        for (index, name) in names.iter_mut().enumerate() {
            let id = name.word(0);
            let node = self.pool.nodes.get(&id).filter(|node| node.is_function() || node.is_variable());
            let Some(node) = node.filter(|_| name.op == Op::Name) else { continue };
            let mut text = name.text(1);
            if *owners.entry(text.clone()).or_insert(id) != id {
                text += &format!(".{index}");
            }
            if node.is_function() && !public.contains(&id) {
                text += suffix.as_deref().unwrap_or_default();
            }
            *name = Instruction::name(id, &text);
        }
        names
    }

    fn linkages(&self) -> impl Iterator<Item = Instruction> {
        self.decorated_symbols().map(|symbol| {
            let head =
                [Word::id(symbol.id), Word::enumerant("Decoration", Decoration::LinkageAttributes as u32)];
            let linkage = Word::enumerant("LinkageType", symbol.linkage as u32);
            Instruction::new(
                Op::Decorate,
                0,
                0,
                head.into_iter().chain(Word::text(&symbol.name)).chain([linkage]),
            )
        })
    }

    /// Each with a hash of all that it reaches, in which the numbers of ids have no part.
    fn kernels(&self) -> Vec<LinkedKernel> {
        let mut hashes: FxHashMap<Id, ContentHash> = FxHashMap::default();
        for &id in &self.reached.order {
            let mut numbers = FxHashMap::default();
            let mut code: Vec<Instruction> = self.pool.whole(&self.pool.nodes[&id]).cloned().collect();
            for instruction in &mut code {
                instruction.renumber(|id| {
                    let next = numbers.len() as Id + 1;
                    *numbers.entry(id).or_insert(next)
                });
            }
            let dependencies: Vec<_> = self.reached.dependencies[&id]
                .iter()
                .map(|needed| hashes.get(needed).map(|hash| hash.0))
                .collect();
            hashes.insert(id, ContentHash::of(&(code, dependencies)));
        }
        let has_local_memory = self.reached.reaching(|id| self.pool.local_variable(id).is_some());
        let kernel = |entry: &EntryPoint| {
            let reached = self.reached.through(entry.function, &has_local_memory).into_iter();
            let modes: Vec<_> = self.modes(entry).map(|mode| mode.operands[1..].to_vec()).collect();
            LinkedKernel {
                name: entry.name.clone(),
                hash: ContentHash::of(&(hashes[&entry.function].0, modes)),
                local_variables: reached.filter_map(|id| self.pool.local_variable(id)).collect(),
            }
        };
        self.pool.entry_points.iter().map(kernel).collect()
    }
}

fn is_name(instruction: &Instruction) -> bool {
    matches!(instruction.op, Op::Name | Op::MemberName)
}

/// Numbers the ids from 1, in the order of their definitions.
fn renumber(instructions: &mut [Instruction]) -> Result<(), &'static str> {
    let mut numbers = FxHashMap::default();
    for (instruction, number) in
        instructions.iter_mut().filter(|instruction| instruction.result != 0).zip(1..)
    {
        numbers.insert(std::mem::replace(&mut instruction.result, number), number);
    }
    if instructions.iter().flat_map(Instruction::uses).any(|id| !numbers.contains_key(&id)) {
        return Err("an input is malformed: it uses an id outside the function that defines it");
    }
    instructions.iter_mut().for_each(|instruction| instruction.replace_uses(|id| numbers[&id]));
    Ok(())
}

fn check_limits(binary: &Binary) -> Result<(), &'static str> {
    let declarations = binary.instructions.iter().take_while(|instruction| instruction.op != Op::Function);
    if binary.bound() > limits::ID_BOUND {
        Err("the linked module needs more ids than SPIR-V allows")
    } else if declarations.filter(|instruction| instruction.op == Op::Variable).count()
        > limits::GLOBAL_VARIABLES
    {
        Err("the linked module has more variables than SPIR-V allows")
    } else if binary
        .instructions
        .iter()
        .any(|instruction| instruction.word_count() > limits::INSTRUCTION_WORDS)
    {
        Err("a kernel's interface or a name is longer than a SPIR-V instruction can be")
    } else {
        Ok(())
    }
}
