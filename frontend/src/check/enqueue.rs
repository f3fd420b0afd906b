//! The arguments that SPIR-V's instructions for pipes and enqueued blocks have beyond those of the builtins.

use super::closure::Callee;
use super::{Checker, Value};
use crate::builtins::Overload;
use crate::diagnostic::{Message, errors};
use crate::dialect::{Dialect, Feature};
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::{Closure, ExprId, ExprKind, ExprList, Initializer, StmtKind};
use crate::types::{AddressSpace, Layout, Opaque, Signature, Type};

/// Captures follow a size, an alignment and an unused pointer. That is how clang lays a block out, and where drivers look.
const HEADER_MEMBERS: u32 = 3;

fn byte_pointer(space: AddressSpace) -> Type {
    Type::pointer(Type::CHAR.in_space(space))
}

impl Checker<'_> {
    pub(super) fn pipe_arguments(
        &mut self,
        values: &[Value],
        overload: &Overload,
        at: TokenIndex,
    ) -> Option<ExprList> {
        let Some(Opaque::Pipe(packet, _)) = values[0].ty.as_opaque() else {
            unreachable!("a pipe comes first")
        };
        let layout = self.require_layout(packet, at, "the pipe's packet")?;
        let mut arguments = self.coerce_all(values, &overload.parameters);
        arguments.extend(self.layout_arguments(layout, at));
        Some(self.tree.nodes.add_exprs(&arguments))
    }

    pub(super) fn launch_arguments(
        &mut self,
        values: &[Value],
        overload: &Overload,
        at: TokenIndex,
    ) -> Option<ExprList> {
        let (position, signature) =
            values.iter().enumerate().find_map(|(position, value)| Some((position, value.ty.as_block()?)))?;
        let block = values[position].id;
        let takes_sizes = overload.function.name().text() == "enqueue_kernel";
        if let Some(problem) =
            launch_problem(&self.dialect, &signature, takes_sizes.then(|| values.len() - position - 1))
        {
            self.log.error(self.tree[block].at, problem);
            return None;
        }
        let Callee { name, captured } = self.callee(block)?;
        let unused = byte_pointer(AddressSpace::Generic);
        let members: Vec<Type> = captured.iter().map(|&value| self.tree[value].ty.unqualified()).collect();
        let record = self
            .hidden_struct([Type::UINT, Type::UINT, unused].into_iter().chain(members.iter().copied()), at);
        let layout = self.layout(record).filter(|_| !record.is_error())?;
        let kernel = self.kernel_of(name, &signature, record, &members, at);

        let [size, alignment] = self.layout_arguments(layout, at);
        let parts = [size, alignment, self.tree.constant(unused, 0, at)].into_iter().chain(captured);
        let initializer = Initializer::Aggregate((0..).zip(parts.map(Initializer::Value)).collect());
        let literal = self.temporary(record.in_space(AddressSpace::Private), initializer, at);
        let address = self.address_of(literal, at);
        let address = self.cast(unused, address, at);
        let address = self.tree.node(ExprKind::Comma(block, address), unused, at);

        let mut arguments = self.coerce_all(values, &overload.parameters);
        arguments.remove(position);
        arguments.insert_many(position, [kernel, address, size, alignment]);
        Some(self.tree.nodes.add_exprs(&arguments))
    }

    /// A kernel that unpacks a block's captures from a `record`, and calls it.
    fn kernel_of(
        &mut self,
        block: Symbol,
        signature: &Signature,
        record: Type,
        members: &[Type],
        at: TokenIndex,
    ) -> ExprId {
        let mut parameters = vec![self.add_local(None, byte_pointer(AddressSpace::Generic), at)];
        let literal = self.tree.local_place(parameters[0], at);
        let literal = self.cast(Type::pointer(record.in_space(AddressSpace::Generic)), literal, at);
        let literal = self.dereference(literal, at);
        let member = |(&ty, index): (&Type, u32)| {
            self.tree.node(ExprKind::Member(literal, index), ty.in_space(AddressSpace::Generic), at)
        };
        let mut arguments: Vec<ExprId> = members.iter().zip(HEADER_MEMBERS..).map(member).collect();
        for &ty in signature.parameters.iter() {
            let parameter = self.add_local(None, byte_pointer(AddressSpace::Local), at);
            let memory = self.tree.local_place(parameter, at);
            parameters.push(parameter);
            arguments.push(self.cast(ty, memory, at));
        }
        let call = self.call_closure(block, &arguments, Type::VOID, at);
        let body = self.tree.statement(StmtKind::Expr(call), at);
        let (name, parameters) = (self.closure_name("_kernel"), parameters.into());
        let kernel = self.add_closure(Closure {
            name,
            parameters,
            captures: Box::default(),
            result: Type::VOID,
            body,
            is_kernel: true,
            at,
        });
        self.tree.node(ExprKind::Kernel(kernel), Type::VOID, at)
    }

    fn layout_arguments(&mut self, layout: Layout, at: TokenIndex) -> [ExprId; 2] {
        if u32::try_from(layout.size).is_err() {
            self.log.error(at, errors::argument_too_large());
        }
        [layout.size, layout.alignment].map(|bytes| self.tree.constant(Type::UINT, bytes, at))
    }
}

/// Why a block cannot run as a kernel with so many sizes of local memory.
fn launch_problem(dialect: &Dialect, block: &Signature, sizes: Option<usize>) -> Option<Message> {
    let may_be_typed = dialect.has(Feature::TypedLocalArguments);
    let is_local =
        |pointee: Type| pointee.space() == Some(AddressSpace::Local) && (may_be_typed || pointee.is_void());
    let wanted = block.parameters.len();
    if !block.result.is_void() {
        Some(errors::enqueued_block_result())
    } else if let Some(ty) = block.parameters.iter().find(|ty| !ty.pointee().is_some_and(is_local)) {
        Some(match dialect.lack_of(Feature::TypedLocalArguments) {
            Some(lack) if ty.pointee().and_then(Type::space) == Some(AddressSpace::Local) => {
                errors::typed_block_parameter(*ty, &lack)
            }
            _ => errors::enqueued_block_parameter(*ty),
        })
    } else {
        sizes.filter(|&given| given != wanted).map(|given| errors::enqueued_block_sizes(wanted, given))
    }
}
