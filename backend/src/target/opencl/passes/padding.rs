//! Reproduces each struct's offsets with padding members and `CPacked`.
//!
//! OpenCL's SPIR-V has no offsets: a driver puts each member at the next multiple of its natural alignment. That is
//! C's layout too, unless an attribute, a bit-field or an empty class has had a say.

use rustc_hash::FxHashMap;
use spirv::Op;

use crate::build::{Builder, Editor};
use crate::ir::{Definition, Home, Identity, Instructions, Operand, TypeId, Value};
use crate::passes::Pass;

pub(super) const PASS: Pass =
    Pass { name: "padding", applies: |definition| !plans(definition).is_empty(), run };

/// What one struct needs.
struct Plan {
    is_packed: bool,
    gaps: Vec<Gap>,
}

/// Bytes that a driver would not skip by itself.
struct Gap {
    /// The member that it precedes, or at the end the number of members.
    before: usize,
    offset: u64,
    size: u64,
}

/// For the structs that a driver would lay out wrongly. Those with no name are always packed, and have no gaps.
fn plans(definition: &Definition) -> FxHashMap<TypeId, Plan> {
    let instructions = &definition.instructions;
    let mut plans = FxHashMap::default();
    // The alignments that drivers give structs, where those are less than the source's.
    let mut lowered: FxHashMap<TypeId, u64> = FxHashMap::default();
    for &value in &definition.declarations {
        if instructions[value].op != Op::TypeStruct || instructions[value].home == Home::Shared {
            continue;
        }
        let ty = TypeId(value);
        let (plan, alignment) = plan(instructions, ty, &lowered);
        if alignment != instructions.layout(ty).alignment {
            lowered.insert(ty, alignment);
        }
        if plan.is_packed || !plan.gaps.is_empty() {
            plans.insert(ty, plan);
        }
    }
    plans
}

/// With the alignment that drivers then give the struct.
fn plan(instructions: &Instructions, ty: TypeId, lowered: &FxHashMap<TypeId, u64>) -> (Plan, u64) {
    let whole = instructions.layout(ty);
    let attempt = |is_packed: bool| {
        let (mut gaps, mut end, mut strictest) = (Vec::new(), 0u64, 1);
        for (before, (member, offset)) in instructions.members(ty).enumerate() {
            let mut layout = instructions.layout(member);
            if is_packed {
                layout.alignment = 1;
            } else if !lowered.is_empty() {
                layout.alignment = *lowered.get(&instructions.innermost(member)).unwrap_or(&layout.alignment);
            }
            if layout.alignment > whole.alignment || !offset.is_multiple_of(layout.alignment) {
                return None;
            }
            if end.next_multiple_of(layout.alignment) != offset {
                gaps.push(Gap { before, offset: end, size: offset - end });
            }
            end = offset + layout.size;
            strictest = strictest.max(layout.alignment);
        }
        if end.next_multiple_of(strictest) != whole.size {
            gaps.push(Gap { before: instructions.operands(ty.0).len(), offset: end, size: whole.size - end });
        }
        Some((Plan { is_packed, gaps }, strictest))
    };
    attempt(false).or_else(|| attempt(true)).expect("a packed member can be anywhere")
}

fn run(definition: Definition) -> Definition {
    let plans = plans(&definition);
    let declarations = definition.declarations.clone();
    let mut editor = Editor::open(definition);
    let builder = &mut editor.builder;
    for value in declarations {
        match builder.instructions[value].op {
            Op::TypeStruct if let Some(plan) = plans.get(&TypeId(value)) => {
                pad_type(builder, TypeId(value), plan)
            }
            Op::ConstantComposite | Op::SpecConstantComposite
                if let Some(plan) = plans.get(&builder.type_of(value)) =>
            {
                fill_gaps(builder, value, plan, Builder::zero);
            }
            _ => {}
        }
    }
    editor.rewrite_code(|builder, value| {
        if let Some((whole, index)) = builder.instructions.member_access(value)
            && let Some(plan) = plans.get(&whole)
        {
            let gaps_before = plan.gaps.partition_point(|gap| gap.before as u64 <= index);
            let index = builder.int(32, index + gaps_before as u64);
            builder.instructions.operands_mut(value)[1] = index.into();
        }
    });
    editor.finish()
}

fn pad_type(builder: &mut Builder, ty: TypeId, plan: &Plan) {
    let mut layout = builder.instructions.struct_layout(ty).clone();
    plan.gaps.iter().rev().for_each(|gap| layout.offsets.insert(gap.before, gap.offset));
    builder.instructions.set_struct_layout(ty, layout);
    fill_gaps(builder, ty.0, plan, |_, padding| padding.0);
    if let Home::Identified(index) = builder.instructions[ty.0].home
        && let Identity::Struct { packed, .. } = &mut builder.identities[index as usize]
    {
        *packed = plan.is_packed;
    }
}

/// Gives a struct, or a constant of one, an operand for each gap. `filler` makes it from the gap's type.
fn fill_gaps(builder: &mut Builder, whole: Value, plan: &Plan, filler: fn(&mut Builder, TypeId) -> Value) {
    builder.at = builder.instructions[whole].at;
    let mut operands: Vec<Operand> = builder.instructions.operands(whole).to_vec();
    for gap in plan.gaps.iter().rev() {
        let padding = builder.bytes_type(gap.size);
        operands.insert(gap.before, filler(builder, padding).into());
    }
    builder.instructions.set_operands(whole, &operands);
}
