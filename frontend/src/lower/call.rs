//! Calls. Aggregates go by pointer, as they do with clang: see `function`.

use smallvec::SmallVec;
use spvc_backend::Value;

use super::function::passed_as;
use super::memory::Memory;
use super::{Lowerer, builtin, spilled_parameters};
use crate::builtins::Overload;
use crate::syntax::Symbol;
use crate::tree::{ExprId, ExprKind, ExprList};
use crate::types::Type;

impl Lowerer<'_> {
    /// A function whose result is an aggregate returns `void`, and leaves the result in `result_memory`.
    pub(super) fn call(
        &mut self,
        name: Symbol,
        arguments: ExprList,
        result: Type,
        result_memory: Option<Memory>,
    ) -> Value {
        let mut values: SmallVec<[Value; 8]> = SmallVec::new();
        if let Some(memory) = result_memory {
            values.push(self.address_of_object(memory, self.result_object(memory.ty)));
        }
        let arguments = &self.tree[arguments];
        let (direct, spilled) =
            arguments.split_at(spilled_parameters::direct_count(arguments.len(), result_memory.is_some()));
        for &argument in direct {
            let (value, ty) = (self.argument(argument), self.tree[argument].ty);
            values.push(self.convert(value, ty, passed_as(ty)));
        }
        if !spilled.is_empty() {
            values.push(self.spill_arguments(spilled));
        }
        let returned_type = self.value_type(passed_as(result));
        let returned = self.builder.call(name.text(), returned_type, &values);
        self.convert(returned, passed_as(result), result)
    }

    pub(super) fn call_builtin(&mut self, overload: &Overload, arguments: ExprList) -> Value {
        let arguments: SmallVec<[Value; 8]> =
            self.tree[arguments].iter().map(|&argument| self.argument(argument)).collect();
        let result = self.value_type(overload.result);
        let call = builtin::Call {
            builder: &mut self.builder,
            dialect: &self.dialect,
            overload,
            arguments: &arguments,
            result,
        };
        call.lower().unwrap_or_else(|| self.nothing())
    }

    fn argument(&mut self, id: ExprId) -> Value {
        let expr = self.tree[id];
        match expr.kind {
            _ if !expr.ty.is_aggregate() => self.value(id),
            ExprKind::Call(..) => self.aggregate(id).pointer,
            // The callee may change its parameter, and later arguments may change the original.
            _ => self.materialize(id).pointer,
        }
    }
}
