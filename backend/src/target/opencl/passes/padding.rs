//! Reproduces each struct's offsets with padding members and `CPacked`.
//!
//! OpenCL's SPIR-V has no offsets: a driver puts each member at the next multiple of its natural alignment. That is
//! C's layout too, unless an attribute, a bit-field or an empty class has had a say.

use rustc_hash::FxHashMap;
use spirv::Op;

use crate::build::{Builder, Editor};
use crate::ir::{Definition, Home, Identity, Instructions, Layout, Operand, StructLayout, TypeId, Value};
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
    if instructions.struct_types().next().is_none() {
        return plans;
    }
    let mut layouts = DriverLayouts::new(instructions);
    for ty in instructions.struct_types().filter(|ty| instructions[ty.0].home != Home::Shared) {
        let plan = layouts
            .plan(ty, false)
            .or_else(|| layouts.plan(ty, true))
            .expect("a packed member can be anywhere");
        if plan.is_packed || !plan.gaps.is_empty() {
            plans.insert(ty, plan);
        }
    }
    plans
}

/// Whether a driver gives every struct the source's offsets, size and alignment, with no help.
pub(super) fn is_natural(definition: &Definition) -> bool {
    let instructions = &definition.instructions;
    let mut layouts = DriverLayouts::new(instructions);
    instructions.struct_types().all(|ty| {
        layouts.plan(ty, false).is_some_and(|plan| plan.gaps.is_empty())
            && layouts.of(ty) == instructions.layout(ty)
    })
}

/// Types as drivers lay them out. They may align a struct less strictly than the source does.
struct DriverLayouts<'a> {
    instructions: &'a Instructions,
    /// By the type's index. A struct can have hundreds of members, of a few types.
    known: Vec<Option<Layout>>,
}

impl<'a> DriverLayouts<'a> {
    fn new(instructions: &'a Instructions) -> Self {
        let last_declaration = instructions.declarations.last().map_or(0, |last| last.index());
        Self { instructions, known: vec![None; last_declaration + 1] }
    }

    #[inline]
    fn of(&mut self, ty: TypeId) -> Layout {
        self.known[ty.0.index()].unwrap_or_else(|| self.work_out(ty))
    }

    #[inline(never)]
    fn work_out(&mut self, ty: TypeId) -> Layout {
        let mut layout = self.instructions.layout(ty);
        if let Some(element) = self.known[self.instructions.innermost(ty).0.index()] {
            layout.alignment = element.alignment;
        }
        *self.known[ty.0.index()].insert(layout)
    }

    /// `None` if the members are too close together for a struct that is not packed.
    fn plan(&mut self, ty: TypeId, is_packed: bool) -> Option<Plan> {
        let instructions = self.instructions;
        let whole = instructions.layout(ty);
        let (mut gaps, mut end, mut strictest) = (Vec::new(), 0, 1);
        for (before, (member, offset)) in instructions.members(ty).enumerate() {
            let layout = self.of(member);
            let alignment = if is_packed { 1 } else { layout.alignment };
            if alignment > whole.alignment || offset & (alignment - 1) != 0 {
                return None;
            }
            if offset - end >= alignment {
                gaps.push(Gap { before, offset: end, size: offset - end });
            }
            end = offset + layout.size;
            strictest = strictest.max(alignment);
        }
        if end.next_multiple_of(strictest) != whole.size {
            gaps.push(Gap { before: instructions.operands(ty.0).len(), offset: end, size: whole.size - end });
        }
        self.known[ty.0.index()] = Some(Layout { alignment: strictest, ..whole });
        Some(Plan { is_packed, gaps })
    }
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
    let mut layout = StructLayout::clone(builder.instructions.struct_layout(ty));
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
