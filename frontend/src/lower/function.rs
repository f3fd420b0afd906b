//! A function's parameters and result. An aggregate parameter is a `ByVal` pointer to private memory, and an
//! aggregate result is written through a first parameter, which is `Sret`.

use spirv::{Decoration, FunctionControl, FunctionParameterAttribute};
use spvc_backend::{Definition, Kernel, Type as IrType, TypeId, Value};

use super::memory::Memory;
use super::place::Storage;
use super::types::ir_space;
use super::{Lowerer, kernel, spilled_parameters};
use crate::dialect::Language;
use crate::scope::{Inlining, KernelAttributes, Parameter};
use crate::tree::{Closure, Content, ExprId, LocalId, StmtId};
use crate::types::{AddressSpace, Qualifiers, Type};

/// The type of a parameter or a result in the IR. A pointer to an array points to its elements, since one
/// declaration of a function may give a length that another leaves out.
#[inline]
pub(super) fn passed_as(ty: Type) -> Type {
    ty.pointee().filter(|pointee| pointee.is_array()).map_or(ty, |array| Type::pointer(array.innermost()))
}

impl Lowerer<'_> {
    pub(super) fn function(
        mut self,
        parameters: &[Parameter],
        kernel: Option<&KernelAttributes>,
        inlining: Inlining,
        body: StmtId,
    ) -> Definition {
        self.begin_function(self.checked.header.signature().result);
        if let Content::Function { named_result: Some(local), .. } = self.checked.content {
            let ty = self.tree[local].ty;
            self.locals[local.0 as usize] =
                self.result.map(|result| Storage::Memory(Memory { ty, ..result }));
        }
        let direct = self.direct_parameter_count(parameters.len(), kernel.is_some());
        for (parameter, local) in parameters[..direct].iter().zip((0..).map(LocalId)) {
            let value = self.nested_at(parameter.at, |this| this.parameter(local));
            if kernel.is_some() {
                self.describe_kernel_parameter(parameter, value);
            } else if let Some(name) = self.debug_name(local) {
                self.builder.name(value, name.text());
            }
        }
        self.reload_parameters(
            &(direct..parameters.len()).map(|index| LocalId(index as u32)).collect::<Vec<_>>(),
        );
        let result = self.body(body);

        let control = match inlining {
            Inlining::Always => FunctionControl::INLINE,
            Inlining::Never => FunctionControl::DONT_INLINE,
            _ => FunctionControl::NONE,
        };
        let kernel = kernel.map(|attributes| kernel::describe(parameters, attributes));
        let contraction = self.contraction_rule();
        self.builder.finish_function(result, control, kernel, contraction)
    }

    pub(super) fn closure(mut self, closure: &Closure) -> Definition {
        self.begin_function(closure.result);
        let direct = self.direct_parameter_count(closure.parameters.len(), closure.is_kernel);
        closure.parameters[..direct].iter().for_each(|&local| _ = self.parameter(local));
        self.reload_parameters(&closure.parameters[direct..]);
        let result = self.body(closure.body);
        let contraction = self.contraction_rule();
        self.builder.finish_function(
            result,
            FunctionControl::NONE,
            closure.is_kernel.then(Kernel::default),
            contraction,
        )
    }

    fn begin_function(&mut self, result: Type) {
        self.result_type = result.unqualified();
        if result.is_aggregate() {
            self.result =
                Some(self.aggregate_parameter(self.result_object(result), FunctionParameterAttribute::Sret));
        }
    }

    fn direct_parameter_count(&self, count: usize, is_kernel: bool) -> usize {
        if is_kernel { count } else { spilled_parameters::direct_count(count, self.result.is_some()) }
    }

    /// Gives the type that the function returns in SPIR-V.
    fn body(&mut self, body: StmtId) -> TypeId {
        self.statement(body);
        self.return_from_function(None);
        self.epilogue();
        self.value_type(if self.result.is_some() { Type::VOID } else { passed_as(self.result_type) })
    }

    fn attribute(&mut self, parameter: Value, attribute: FunctionParameterAttribute) {
        self.builder.decorate(parameter, Decoration::FuncParamAttr, Some(attribute as u32));
    }

    fn aggregate_parameter(&mut self, ty: Type, attribute: FunctionParameterAttribute) -> Memory {
        let pointee = self.memory_type(ty);
        let pointer_type = self.builder.ty(IrType::Pointer(ir_space(ty), pointee));
        let memory = Memory {
            pointer: self.builder.parameter(pointer_type),
            ty,
            alignment: self.alignment_of(ty.unqualified()),
        };
        self.attribute(memory.pointer, attribute);
        self.builder.align(memory.pointer, memory.alignment);
        memory
    }

    fn parameter(&mut self, id: LocalId) -> Value {
        let local = self.tree[id];
        if local.ty.is_aggregate() {
            let passed = self.aggregate_parameter(
                local.ty.in_space(AddressSpace::Private),
                FunctionParameterAttribute::ByVal,
            );
            let mut memory = passed;
            if local.alignment > passed.alignment {
                memory = self.allocate(local.ty, local.alignment);
                self.copy(memory, passed);
            }
            self.locals[id.0 as usize] = Some(Storage::Memory(memory));
            return passed.pointer;
        }

        let ty = self.value_type(passed_as(local.ty));
        let value = self.builder.parameter(ty);
        if let Some(pointee) = local.ty.pointee() {
            let is_restrict = local.ty.qualifiers().contains(Qualifiers::RESTRICT);
            if is_restrict {
                self.attribute(value, FunctionParameterAttribute::NoAlias);
            }
            // `const` alone may be cast away. With `restrict` it may not (C99 6.7.3.1).
            let stays_const = is_restrict
                && pointee.qualifiers().contains(Qualifiers::CONST)
                && !self.may_have_mutable_part(pointee);
            if pointee.space() == Some(AddressSpace::Constant) || stays_const {
                self.attribute(value, FunctionParameterAttribute::NoWrite);
            }
        }
        let (storage, received) = (self.local(id), self.convert(value, passed_as(local.ty), local.ty));
        self.write(storage.into(), received);
        value
    }

    /// A class may be incomplete here, or the base of one that has a `mutable` member, and bytes may be of any class.
    fn may_have_mutable_part(&self, pointee: Type) -> bool {
        let element = pointee.innermost();
        let is_bytes = element.is_void() || self.size_of(element) == 1;
        self.dialect.language == Language::Cpp && (element.as_record().is_some() || is_bytes)
    }

    fn describe_kernel_parameter(&mut self, parameter: &Parameter, value: Value) {
        if let Some(name) = parameter.name {
            self.builder.name(value, name.text());
        }
        if let Some(layout) = parameter.ty.pointee().and_then(|pointee| self.checked.layout(pointee)) {
            self.builder.align(value, layout.alignment);
        }
    }

    /// Without a value, as at the closing brace, the result is undefined. That does no harm until the caller
    /// uses it (C99 6.9.1).
    pub(super) fn return_from_function(&mut self, value: Option<ExprId>) {
        let result = self.result_type;
        let returned = match (value, self.result) {
            (Some(value), Some(memory)) => {
                self.evaluate_into(memory, value);
                None
            }
            _ if result.is_void() || result.is_aggregate() => {
                value.into_iter().for_each(|value| self.discard(value));
                None
            }
            (Some(value), None) => {
                let value = self.value(value);
                Some(self.convert(value, result, passed_as(result)))
            }
            (None, _) => {
                let ty = self.value_type(passed_as(result));
                Some(self.builder.undefined(ty))
            }
        };
        self.leave_function(returned);
    }
}
