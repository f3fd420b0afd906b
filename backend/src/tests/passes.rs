//! What OpenCL's passes make of small functions, as printed IR.

use std::borrow::Cow;

use expect_test::{Expect, expect};

use super::{builder, finish, int, parameter};
use crate::target::opencl::passes::legalize;
use crate::{AddressSpace, Builder, Layout, MemoryAccess, Type, Value};

/// `build` gives the function's result.
fn check(build: impl FnOnce(&mut Builder) -> Value, expected: Expect) {
    let mut b = builder("f");
    let result = build(&mut b);
    expected.assert_eq(&legalize(&finish(b, Some(result), None)).to_string());
}

/// Loads the second member of a constant struct.
fn second_member(b: &mut Builder, members: [(Value, u64); 2], layout: Layout) -> Value {
    let types = members.map(|(value, _)| b.type_of(value));
    let ty = b.struct_type("s", &types, members.map(|(_, offset)| offset).into(), layout);
    let initializer = b.composite(ty, &members.map(|(value, _)| value));
    let whole = b.static_variable(AddressSpace::Global, ty, layout.alignment, Some(initializer));
    let (pointer, index) = (b.ty(Type::Pointer(AddressSpace::Global, types[1])), b.int(32, 1));
    let address = b.op(spirv::Op::InBoundsAccessChain, pointer, &[whole, index]);
    b.load(address, MemoryAccess::aligned(1))
}

#[test]
fn a_definition_that_needs_no_pass_is_not_copied() {
    let mut b = builder("f");
    let members = [(b.int(8, 1), 0), (b.int(32, 2), 4)];
    let result = second_member(&mut b, members, Layout { size: 8, alignment: 8 });
    assert!(matches!(legalize(&finish(b, Some(result), None)), Cow::Borrowed(_)));
}

#[test]
fn gaps_become_members_of_a_packed_struct() {
    check(
        |b| {
            let members = [(b.int(8, 1), 0), (b.int(32, 2), 2)];
            second_member(b, members, Layout { size: 8, alignment: 2 })
        },
        expect![[r#"
            function f -> i32
              %0 = PackedStruct @s {0: i8, 1: [1]i8, 2: i32, 6: [2]i8} size 8 align 2
              %1 = ConstantComposite <%0> 1 null 2 null
              %2 = Variable <*global %0> %1 [Alignment 2]
            b0:
              %3 = InBoundsAccessChain <*global i32> %2 2
              %4 = Load <i32> %3 align 1
              ReturnValue %4
        "#]],
    );
}

#[test]
fn a_member_that_points_to_a_struct_points_to_bytes() {
    check(
        |b| {
            let itself = b.incomplete_struct_type("s");
            let pointer = b.ty(Type::Pointer(AddressSpace::Global, itself));
            let members = [(b.int(32, 1), 0), (b.zero(pointer), 8)];
            second_member(b, members, Layout { size: 16, alignment: 8 })
        },
        expect![[r#"
            function f -> *global @s
              %0 = Struct @s {0: i32, 8: *global i8} size 16 align 8
              %1 = ConstantComposite <%0> 1 null
              %2 = Variable <*global %0> %1 [Alignment 8]
            b0:
              %3 = InBoundsAccessChain <*global *global i8> %2 1
              %4 = Bitcast <*global *global @s> %3
              %5 = Load <*global @s> %4 align 1
              ReturnValue %5
        "#]],
    );
}

#[test]
fn only_a_known_rotation_becomes_shifts() {
    check(
        |b| {
            let (x, ty) = (parameter(b, Type::Int(32)), int(b));
            let count = b.constant(ty, 37);
            let known = b.rotate(x, count);
            b.rotate(known, x)
        },
        expect![[r#"
            function f -> i32
              %0 = FunctionParameter <i32>
            b0:
              %1 = ShiftLeftLogical <i32> %0 5
              %2 = ShiftRightLogical <i32> %0 27
              %3 = BitwiseOr <i32> %1 %2
              %4 = rotate <i32> %3 %0
              ReturnValue %4
        "#]],
    );
}
