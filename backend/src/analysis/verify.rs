//! Checks the rules that lowering and every pass must keep. A failure is a fault in the compiler, so only debug builds
//! pay for this. It stands beside the analyses, and not in `ir`, since SSA form is a matter of dominators.

use spirv::Op;

use super::control_flow::Cfg;
use super::dominators::Dominators;
use crate::ir::{
    Block, Definition, Function, Home, Identity, Instructions, Type, TypeId, Value, is_comparison, keeps_type,
};

/// In a debug build, panics with the name of the stage and the IR if that has broken a rule.
pub(crate) fn verify_after(stage: &str, definition: &Definition) {
    if cfg!(debug_assertions)
        && let Err(fault) = verify(definition)
    {
        panic!("after {stage}: {fault}\n{definition}");
    }
}

fn verify(definition: &Definition) -> Result<(), String> {
    let instructions = &definition.instructions;
    let mut points = vec![None; instructions.len()];
    for &value in &definition.declarations {
        let mut used = instructions[value].ty.map(|ty| ty.0).into_iter().chain(instructions.inputs(value));
        if used.any(|used| points[used.index()].is_none()) || !is_well_formed(definition, value) {
            return Err(format!("the declaration of a {:?} is malformed", instructions[value].op));
        }
        points[value.index()] = Some(Point::ENTRY);
    }
    let Some(function) = definition.function() else { return Ok(()) };
    for value in function.parameters.iter().chain(&function.locals) {
        points[value.index()] = Some(Point::ENTRY);
    }
    code_with_points(function).for_each(|(value, point)| points[value.index()] = Some(point));

    let cfg = Cfg::new(function, instructions);
    verify_blocks(&cfg, instructions)?;
    let dominators = cfg.dominators();
    let verifier = Verifier { instructions, function, cfg, dominators, points };
    code_with_points(function).try_for_each(|(value, point)| {
        let op = instructions[value].op;
        let located = |rule| format!("{op:?}, number {} of b{}: {rule}", point.rank, point.block);
        verifier.instruction(value, point).map_err(located)
    })
}

/// A place in the code. Ranks count a block's instructions from 1.
#[derive(Clone, Copy)]
struct Point {
    block: usize,
    rank: usize,
}

impl Point {
    /// Where all that is not code counts as defined.
    const ENTRY: Point = Point { block: 0, rank: 0 };
}

fn code_with_points(function: &Function) -> impl Iterator<Item = (Value, Point)> {
    let blocks = function.blocks().enumerate();
    blocks.flat_map(|(block, code)| {
        code.iter().zip(1..).map(move |(&value, rank)| (value, Point { block, rank }))
    })
}

fn verify_blocks(cfg: &Cfg, instructions: &Instructions) -> Result<(), String> {
    for (block, code) in cfg.blocks.iter().enumerate() {
        if code.iter().position(|&value| instructions[value].home == Home::Terminator) != Some(code.len() - 1)
        {
            return Err(format!("b{block} must end with its only terminator"));
        }
        // Structured control flow has a block after each construct, even if nothing leads there.
        let is_placeholder = instructions[code[0]].op == Op::Unreachable;
        if block > 0 && !is_placeholder && cfg.predecessors[block].first().is_none_or(|&first| first >= block)
        {
            return Err(format!("b{block} comes before all its predecessors"));
        }
    }
    Ok(())
}

struct Verifier<'a> {
    instructions: &'a Instructions,
    function: &'a Function,
    cfg: Cfg<'a>,
    dominators: Dominators,
    /// Where each live value is defined.
    points: Vec<Option<Point>>,
}

impl Verifier<'_> {
    fn instruction(&self, value: Value, point: Point) -> Result<(), &'static str> {
        let mut inputs = self.instructions.inputs(value);
        let is_dominated = if self.instructions[value].op == Op::Phi {
            let sources: Vec<usize> = self.instructions.targets(value).map(Block::index).collect();
            let mut expected = self.cfg.predecessors[point.block].to_vec();
            expected.dedup();
            let mut sorted = sources.clone();
            sorted.sort_unstable();
            if sorted != expected {
                return Err("it needs one entry for each predecessor");
            }
            inputs
                .zip(sources)
                .all(|(input, block)| self.is_available(input, Point { block, rank: usize::MAX }))
        } else {
            inputs.all(|input| self.is_available(input, point))
        };
        if !is_dominated {
            return Err("an operand does not dominate it");
        }
        if !is_well_typed(self.instructions, self.function, value) {
            return Err("its types do not fit");
        }
        Ok(())
    }

    fn is_available(&self, value: Value, at: Point) -> bool {
        match self.points[value.index()] {
            Some(defined) if defined.block == at.block => defined.rank < at.rank,
            Some(defined) => self.dominators.dominates(defined.block, at.block),
            None => false,
        }
    }
}

/// Whether a struct's members lie apart and within it, and a composite has one part of the right type for each place.
fn is_well_formed(definition: &Definition, declaration: Value) -> bool {
    let instructions = &definition.instructions;
    let ty = instructions[declaration].ty.unwrap_or(TypeId(declaration));
    let shared = if let Some(Identity::SharedStruct(shared)) = definition.identity(ty.0) {
        Some(shared)
    } else {
        None
    };
    match instructions[declaration].op {
        Op::TypeStruct if shared.is_none() => {
            let end = instructions.members(ty).try_fold(0, |end, (member, offset)| {
                (offset >= end).then(|| offset.saturating_add(instructions.layout(member).size))
            });
            end.is_some_and(|end| end <= instructions.layout(ty).size)
        }
        Op::ConstantComposite | Op::SpecConstantComposite if let Some(shared) = shared => shared
            .has_members_like(
                instructions,
                instructions.inputs(declaration).map(|part| instructions.type_of(part)),
            ),
        Op::ConstantComposite | Op::SpecConstantComposite => {
            let fits = |(part, index)| instructions.type_of(part) == instructions.part(ty, index).0;
            instructions.part_count(ty) == Some(instructions.operands(declaration).len() as u64)
                && instructions.inputs(declaration).zip(0..).all(fits)
        }
        _ => true,
    }
}

fn is_well_typed(instructions: &Instructions, function: &Function, value: Value) -> bool {
    let types: Vec<TypeId> =
        instructions.inputs(value).filter_map(|operand| instructions[operand].ty).collect();
    let result = instructions[value].ty;
    let pointee = || instructions.operand(value, 0).map(|pointer| instructions.pointee(pointer).1);
    let is_bool = |ty: TypeId| instructions.describe(instructions.shape(ty).0) == Type::Bool;
    let are_result = |types: &[TypeId]| types.iter().all(|&ty| Some(ty) == result);
    match instructions[value].op {
        Op::Load => pointee() == result,
        Op::Store => pointee() == Some(types[1]),
        Op::Select => is_bool(types[0]) && are_result(&types[1..]),
        Op::BranchConditional => is_bool(types[0]),
        Op::ReturnValue => types[0] == function.result,
        Op::Return => instructions.describe(function.result) == Type::Void,
        Op::Bitcast | Op::UConvert | Op::SConvert | Op::FConvert => !are_result(&types),
        Op::FunctionCall => instructions
            .inputs(types[0].0)
            .map(TypeId)
            .eq(result.into_iter().chain(types[1..].iter().copied())),
        Op::Phi => are_result(&types),
        op if keeps_type(op) => are_result(&types),
        op if is_comparison(op) => types[0] == types[1] && result.is_some_and(is_bool),
        _ => true,
    }
}
