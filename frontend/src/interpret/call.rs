//! Calls of the program's functions.

use smallvec::SmallVec;

use super::arithmetic::Value;
use super::pointer::Pointer;
use super::{Eval, Frame, FrameSlot, MOST_CALLS, Stop, TreeView, fault};
use crate::diagnostic::reasons;
use crate::syntax::Symbol;
use crate::tree::{Content, ExprId, ExprList, LocalId, StmtId};

impl Frame<'_, '_> {
    /// An aggregate result is built in `result`.
    pub(super) fn call(&mut self, name: Symbol, arguments: ExprList, result: Option<Pointer>) -> Eval<Value> {
        let callee = self.machine.definition(self.view.name(), name)?;
        let (shown, arguments) = (callee.header.name, &self.tree[arguments]);
        let Content::Function { body, named_result, .. } = callee.content else {
            return fault(reasons::call_not_constexpr(shown));
        };
        let view = TreeView { definition: Some((name, &callee)), ..self.view };
        let mut parameters: SmallVec<[Pointer; 4]> = SmallVec::new();
        for (&argument, parameter) in arguments.iter().zip(&callee.tree.locals) {
            let object = self.machine.allocate(view, parameter.name, parameter.ty);
            self.build(object, argument)?;
            parameters.push(object);
        }
        if self.machine.calls == MOST_CALLS {
            return fault(reasons::too_many_calls(MOST_CALLS));
        }

        self.machine.calls += 1;
        let mut frame = Frame { result, ..Frame::new(self.machine, view) };
        frame.slots.extend((0..).map(|index| FrameSlot::Local(LocalId(index))).zip(parameters));
        let returned = frame.body(body, named_result, callee.header.signature().result.is_void());
        self.machine.calls -= 1;
        returned.map_err(|stop| match stop {
            Stop::Fault(clause) => Stop::Failure(reasons::in_function(&clause, shown)),
            stop => stop,
        })
    }

    fn body(&mut self, body: StmtId, named_result: Option<LocalId>, is_void: bool) -> Eval<Value> {
        let named_result = named_result.map(FrameSlot::Local).zip(self.result);
        self.slots.extend(named_result);
        let mut ending = self.statement(body, None);
        // A body of one statement is no block.
        while let Err(Stop::Goto(label)) = ending {
            ending = self.statement(body, Some(label));
        }
        let returned = match ending {
            Ok(()) | Err(Stop::Return) if is_void => Value::void(),
            Err(Stop::Return) if named_result.is_some() => Value::void(),
            Err(Stop::Return) if let Some(value) = self.returned.take() => value,
            Ok(()) | Err(Stop::Return) => return fault(reasons::no_result()),
            Err(stop) => return Err(stop),
        };
        for slot in self.slots.keys().copied().collect::<SmallVec<[FrameSlot; 8]>>() {
            self.end_lifetime(slot);
        }
        Ok(returned)
    }

    pub(super) fn return_from_function(&mut self, value: Option<ExprId>) -> Eval {
        if let Some(value) = value {
            self.returned = Some(match self.result {
                Some(result) => self.build(result, value).map(|()| Value::void())?,
                None => self.value(value)?,
            });
        }
        Err(Stop::Return)
    }

    /// A named result lives on in the caller.
    pub(super) fn end_lifetime(&mut self, slot: FrameSlot) {
        let result = self.result.and_then(|result| result.object);
        if let Some(&object) = self.slots.get(&slot).filter(|object| object.object != result) {
            self.slots.remove(&slot);
            self.machine.free(object);
        }
    }
}
