//! The state of lifting one definition, and a function's parameters, values and calls.

use rustc_hash::FxHashMap;
use spirv::{Decoration, FunctionControl, FunctionParameterAttribute as Attribute, Op};

use super::super::pool::{EntryPoint, Pool};
use super::Lifted;
use super::program::{Item, Program};
use crate::analysis::Dominators;
use crate::build::{Builder, Variable};
use crate::ir::{AddressSpace, ContractionRule, Definition, Position, Target, Type, TypeId, Value};
use crate::link::SourceLine;
use crate::spirv::{GRAMMAR, Id, Instruction, limits};
use crate::target::vulkan::LIBRARY_PREFIX;

pub(super) struct Lifter<'a> {
    pub program: &'a Program<'a>,
    pub pool: &'a Pool,
    pub builder: Builder,
    pub types: FxHashMap<Id, TypeId>,
    /// As they are in memory, as are the constants.
    pub aggregate_types: FxHashMap<Id, TypeId>,
    pub constants: FxHashMap<Id, Value>,
    /// Those at module scope that it owns or is passed.
    pub variables: FxHashMap<Id, Value>,
    /// How deep in a type or a constant it is.
    pub depth: u32,

    /// The function's instructions, by their results.
    pub code: FxHashMap<Id, &'a Instruction>,
    /// Each with the block that defines it.
    pub values: FxHashMap<Id, (Value, usize)>,
    /// The module's constants and variables that the current block has used. Some take code.
    pub module_values: FxHashMap<Id, Value>,
    /// The phis, and the variables that need no memory.
    pub promoted: FxHashMap<Id, Variable>,
    pub block: usize,
    pub dominators: Option<Dominators>,
    /// The function's result type and, if that is an aggregate, the parameter that says where it goes.
    pub result: (Id, Option<Value>),
    pub lines: Vec<SourceLine>,
}

pub(super) fn ill_typed(instruction: &Instruction) -> String {
    format!("the operands of an Op{} do not fit it", GRAMMAR.name_of(instruction.op))
}

impl<'a> Lifter<'a> {
    /// Gives the definition, and the lines that its positions count.
    pub fn lift(program: &'a Program<'a>, name: &str, item: Item) -> Lifted<(Definition, Vec<SourceLine>)> {
        let (types, aggregate_types, constants, variables, code, values, module_values, promoted) =
            Default::default();
        let mut lifter = Self {
            program,
            pool: program.pool,
            builder: Builder::new(name, Position(0), program.source, Target::Spirv64),
            types,
            aggregate_types,
            constants,
            variables,
            depth: 0,
            code,
            values,
            module_values,
            promoted,
            block: 0,
            dominators: None,
            result: (0, None),
            lines: Vec::new(),
        };
        // A module does not say how its loops were written.
        lifter.builder.has_goto = true;
        match item {
            Item::Kernel(_) if name.starts_with(LIBRARY_PREFIX) => Err("the name is reserved".into()),
            Item::Kernel(index) => {
                let entry = &program.entry_points[index];
                lifter.function(entry.function, Some(entry))
            }
            Item::Function(id) => lifter.function(id, None),
            Item::Variable(id) => {
                let variable = lifter.define_variable(lifter.declaration(id)?)?;
                Ok((lifter.builder.finish_variable(variable), Vec::new()))
            }
        }
    }

    fn function(mut self, id: Id, entry: Option<&EntryPoint>) -> Lifted<(Definition, Vec<SourceLine>)> {
        const SEARCH_STEPS_PER_INSTRUCTION: usize = 1000;
        let node = &self.pool.nodes[&id];
        self.builder.limit_searches(SEARCH_STEPS_PER_INSTRUCTION * node.code.len());
        self.code =
            node.code.iter().filter(|next| next.result != 0).map(|next| (next.result, next)).collect();
        let first_line = self.pool.lines.get(&id).or(node.code.iter().find(|next| next.op == Op::Line));
        first_line.into_iter().for_each(|line| self.line(line));

        let result = self.result_type(node.head().ty)?;
        let kernel = entry.map(|entry| self.program.kernel(entry));
        if let Some(kernel) = &kernel {
            if self.declaration(node.head().ty)?.op != Op::TypeVoid {
                return Err("a kernel must return nothing".into());
            }
            if kernel.work_group_size.is_some_and(|size| size.contains(&0)) {
                return Err("a work-group's size cannot be zero".into());
            }
        }
        for parameter in node.parameters() {
            let value = if entry.is_some() { self.argument(parameter)? } else { self.parameter(parameter)? };
            self.values.insert(parameter.result, (value, 0));
        }
        self.result.0 = node.head().ty;
        self.hidden_parameters(id, entry.is_some())?;
        self.blocks(&node.code)?;

        // Without `ContractionOff` OpenCL's drivers may only fuse, but Vulkan's may then reassociate too.
        let is_relaxed = self.program.settings.relaxed_math && !self.pool.forbids_contraction.contains(&id);
        let contraction =
            if is_relaxed { ContractionRule::Anywhere } else { ContractionRule::WithinExpressions };
        let control = FunctionControl::from_bits_truncate(node.head().word(0)) & FunctionControl::INLINE;
        Ok((self.builder.finish_function(result, control, kernel, contraction), self.lines))
    }

    /// An aggregate is returned through a parameter.
    fn result_type(&mut self, ty: Id) -> Lifted<TypeId> {
        if self.is_aggregate(ty) { Ok(self.builder.ty(Type::Void)) } else { self.ty(ty) }
    }

    fn hidden_parameters(&mut self, function: Id, is_kernel: bool) -> Lifted<()> {
        if self.is_aggregate(self.result.0) {
            let ty = self.pointer_type(AddressSpace::Private);
            self.result.1 = Some(self.builder.parameter(ty));
        }
        let program = self.program;
        if !is_kernel && program.passed_variables(function).count() > limits::PARAMETERS {
            return Err("too many variables in local memory are shared with other functions".into());
        }
        for variable in program.passed_variables(function) {
            if is_kernel {
                self.define_variable(self.declaration(variable)?)?;
            } else {
                let ty = self.pointer_type(AddressSpace::Local);
                self.variables.insert(variable, self.builder.parameter(ty));
            }
        }
        Ok(())
    }

    fn named_parameter(&mut self, declared: &Instruction, ty: TypeId) -> Lifted<Value> {
        if self.builder.describe(ty) == Type::Void {
            return Err("a parameter has no type".into());
        }
        let parameter = self.builder.parameter(ty);
        if let Some(name) = self.pool.name_of(declared.result) {
            self.builder.name(parameter, &name);
        }
        // Alone, `NoWrite` says nothing of other pointers to the same memory.
        let promises = [Attribute::NoWrite, Attribute::NoAlias];
        if promises.iter().all(|&promise| self.program.has_attribute(declared.result, promise)) {
            for promise in promises {
                self.builder.decorate(parameter, Decoration::FuncParamAttr, Some(promise as u32));
            }
        }
        Ok(parameter)
    }

    fn parameter(&mut self, declared: &Instruction) -> Lifted<Value> {
        let ty = self.ty(declared.ty)?;
        let parameter = self.named_parameter(declared, ty)?;
        let has = |attribute| self.program.has_attribute(declared.result, attribute);
        if !has(Attribute::ByVal) || has(Attribute::NoWrite) || ty != self.pointer_type(AddressSpace::Private)
        {
            return Ok(parameter);
        }
        // The caller may have passed its own object.
        let pointee = self.pointee(declared.ty)?;
        let copy = self.local(pointee, self.alignment(declared)?)?;
        self.copy(copy, parameter, pointee, self.natural_access(pointee)?)?;
        Ok(copy)
    }

    /// A kernel's parameter. The interface takes sizes from pointees.
    fn argument(&mut self, declared: &Instruction) -> Lifted<Value> {
        let ty = self.ty(declared.ty)?;
        let (space, pointee, alignment) = match self.builder.describe(self.builder.shape(ty).0) {
            _ if self.is_aggregate(declared.ty) => {
                (AddressSpace::Private, declared.ty, self.layout(declared.ty)?.alignment)
            }
            Type::Pointer(AddressSpace::Private, _)
                if !self.program.has_attribute(declared.result, Attribute::ByVal) =>
            {
                return Err("a kernel cannot take a pointer to private memory".into());
            }
            Type::Bool | Type::Event => return Err("a kernel cannot take a `bool` or an event".into()),
            Type::Pointer(AddressSpace::Local, _) if self.alignment(declared).is_err() => {
                return self.named_parameter(declared, ty);
            }
            Type::Pointer(space @ (AddressSpace::Private | AddressSpace::Local), _) => {
                (space, self.pointee(declared.ty)?, self.alignment(declared)?)
            }
            _ => return self.named_parameter(declared, ty),
        };
        let room = self.room_for(pointee)?;
        let ty = self.builder.ty(Type::Pointer(space, room));
        let parameter = self.named_parameter(declared, ty)?;
        self.builder.align(parameter, alignment);
        if space == AddressSpace::Private {
            self.builder.decorate(parameter, Decoration::FuncParamAttr, Some(Attribute::ByVal as u32));
        }
        Ok(self.as_bytes(parameter))
    }

    pub(super) fn line(&mut self, line: &Instruction) {
        let Some(file) = self.pool.definition(line.word(0)).filter(|file| file.op == Op::String) else {
            return;
        };
        self.builder.at = Position(self.lines.len() as u32);
        self.lines.push(SourceLine { file: file.text(0).into(), line: line.word(1), column: line.word(2) });
    }

    /// The instruction, in the function or at module scope, that gives an id.
    pub(super) fn definition(&self, id: Id) -> Lifted<&'a Instruction> {
        self.code.get(&id).copied().map_or_else(|| self.declaration(id), Ok)
    }

    pub(super) fn value(&mut self, id: Id) -> Lifted<Value> {
        if let Some(&(value, block)) = self.values.get(&id)
            && (block == self.block
                || self.dominators.as_ref().is_some_and(|tree| tree.dominates(block, self.block)))
        {
            return Ok(value);
        }
        if let Some(&value) = self.module_values.get(&id) {
            return Ok(value);
        }
        let declared =
            self.pool.definition(id).filter(|declared| declared.ty != 0 && declared.op != Op::Function);
        let value =
            self.module_value(declared.ok_or("an operand is not a value that is defined before its use")?)?;
        self.module_values.insert(id, value);
        Ok(value)
    }

    /// A value that must have one of the module's types, whatever pointers point to.
    pub(super) fn typed(&mut self, id: Id, ty: Id) -> Lifted<Value> {
        let (value, own) = (self.value(id)?, self.definition(id)?.ty);
        let size = |ty| self.is_aggregate(ty).then(|| self.layout(ty).map(|layout| layout.size));
        if size(own) == size(ty) && self.builder.type_of(value) == self.ty(ty)? {
            Ok(value)
        } else {
            Err("a value does not have the type that its use needs".into())
        }
    }

    pub(super) fn call(&mut self, call: &Instruction) -> Lifted<Value> {
        let (program, id) = (self.program, call.word(0));
        let callee = self.pool.nodes.get(&id).filter(|node| node.is_function() && !node.is_prototype());
        let (callee, name) =
            callee.zip(program.names.get(&id)).ok_or("what is called is not a function with a body")?;
        let returned = callee.head().ty;
        let has_same_result = self.ty(returned)? == self.ty(call.ty)?
            && self.is_aggregate(returned) == self.is_aggregate(call.ty);
        if callee.parameters().count() + 1 != call.operands.len() || !has_same_result {
            return Err(ill_typed(call));
        }
        let mut arguments = Vec::new();
        for (parameter, argument) in callee.parameters().zip(&call.operands[1..]) {
            arguments.push(self.typed(argument.value, parameter.ty)?);
        }
        let room = self.is_aggregate(returned).then(|| self.temporary(returned)).transpose()?;
        arguments.extend(room);
        for variable in program.passed_variables(id) {
            arguments.push(self.value(variable)?);
        }
        let ty = self.result_type(returned)?;
        let result = self.builder.call(name, ty, &arguments);
        Ok(room.unwrap_or(result))
    }
}
