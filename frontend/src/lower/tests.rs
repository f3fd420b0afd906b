//! Snapshots of the printed IR. The nodes of C++ are tested on trees that `testing` makes from C. After a change that
//! is meant, `UPDATE_EXPECT=1` rewrites them.

use expect_test::{Expect, expect};

use super::lower;
use crate::testing::{CPP_NODES, Program};

/// Compares the IR of the definition `f`.
fn check(source: &str, expected: Expect) {
    let checked = Program::new(&format!("{CPP_NODES}{source}")).check("f").unwrap();
    expected.assert_eq(&lower(&checked).to_string());
}

#[test]
fn a_condition_branches_without_becoming_an_integer() {
    check(
        "int f(int a, int b) { while (a < 9 && !b) a += 2; return a; }",
        expect![[r#"
        function f -> i32
          %0 = FunctionParameter <i32>
          %1 = FunctionParameter <i32>
        b0:
          Branch b1
        b1:
          %2 = Phi <i32> %0 b0 %5 b3
          %3 = SLessThan <bool> %2 9
          BranchConditional %3 b2 b4
        b2:
          %4 = INotEqual <bool> %1 0
          BranchConditional %4 b4 b3
        b3:
          %5 = IAdd <i32> %2 2 [NoSignedWrap]
          Branch b1
        b4:
          ReturnValue %2
    "#]],
    );
}

#[test]
fn a_long_struct_is_only_named() {
    check(
        "struct Long { int a, b, c, d, e, f, g, h, i, j, k, l, m, n, o; float p; };
        float f(global struct Long *whole) { return whole->p; }",
        expect![[r#"
            function f -> f32
              %0 = SharedStruct @struct.Long size 64 align 4
              %1 = FunctionParameter <*global %0>
            b0:
              %2 = InBoundsAccessChain <*global f32> %1 15
              %3 = Load <f32> %2 align 4
              ReturnValue %3
        "#]],
    );
}

#[test]
fn members_have_offsets_and_point_to_structs() {
    check(
        "struct Node { char tag; int value __attribute__((aligned(8))); global struct Node *next; };
        int f(global struct Node *node) { return node->next->value; }",
        expect![[r#"
            function f -> i32
              %0 = Struct @struct.Node {0: i8, 8: i32, 16: *global @struct.Node} size 24 align 8
              %1 = FunctionParameter <*global %0>
            b0:
              %2 = InBoundsAccessChain <*global *global %0> %1 2
              %3 = Load <*global %0> %2 align 8
              %4 = InBoundsAccessChain <*global i32> %3 1
              %5 = Load <i32> %4 align 8
              ReturnValue %5
        "#]],
    );
}

#[test]
fn a_sparse_constant_is_a_packed_struct_of_its_pieces() {
    check(
        "constant short f[1000] = { [500] = 7 };",
        expect![[r#"
        variable f = %3
          %0 = ConstantComposite <[1]i16> 7
          %1 = PackedStruct {0: [1000]i8, 1000: [1]i16, 1002: [998]i8} size 2000 align 1
          %2 = ConstantComposite <%1> null %0 null
          %3 = Variable <*constant %1> %2 [Alignment 2] [Constant]
    "#]],
    );
}

#[test]
fn what_drivers_need_is_left_to_the_target() {
    check(
        "__attribute__((noinline)) uint f(uint x, int *p) { return rotate(x, 5u) + get_fence(p); }",
        expect![[r#"
            function f -> i32 [DontInline]
              %0 = FunctionParameter <i32>
              %1 = FunctionParameter <*generic i32>
            b0:
              %2 = rotate <i32> %0 #5
              %3 = GenericPtrMemSemantics <i32> %1
              %4 = BitwiseAnd <i32> %3 256
              %5 = ShiftRightLogical <i32> %4 8
              %6 = BitwiseAnd <i32> %3 512
              %7 = ShiftRightLogical <i32> %6 8
              %8 = BitwiseOr <i32> %5 %7
              %9 = BitwiseAnd <i32> %3 2048
              %10 = ShiftRightLogical <i32> %9 9
              %11 = BitwiseOr <i32> %8 %10
              %12 = IAdd <i32> %2 %11
              ReturnValue %12
        "#]],
    );
}

#[test]
fn a_block_is_a_nested_function() {
    check(
        "int f(int n) { return ^(int m) { return m + 1; }(n); }",
        expect![[r#"
        function f -> i32
          %0 = FunctionParameter <i32>
        b0:
          %1 = FunctionCall <i32> @__f_block_invoke_1 %0
          ReturnValue %1
        function __f_block_invoke_1 -> i32
          %0 = FunctionParameter <i32>
        b0:
          %1 = IAdd <i32> %0 1 [NoSignedWrap]
          ReturnValue %1
    "#]],
    );
}

#[test]
fn jumps_to_one_place_share_what_is_deferred() {
    check(
        "int g(int); int f(int n) { defer(g(0)); if (n) return 1; defer(g(1)); if (n > 1) return 2; return 3; }",
        expect![[r#"
            function f -> i32
              %0 = FunctionParameter <i32>
            b0:
              %1 = INotEqual <bool> %0 0
              BranchConditional %1 b1 b2
            b1:
              Branch b6
            b2:
              %2 = SGreaterThan <bool> %0 1
              BranchConditional %2 b3 b4
            b3:
              Branch b5
            b4:
              Branch b5
            b5:
              %3 = Phi <i32> 2 b3 3 b4
              %4 = FunctionCall <i32> @g 1
              Branch b6
            b6:
              %5 = Phi <i32> 1 b1 %3 b5
              %6 = FunctionCall <i32> @g 0
              ReturnValue %5
        "#]],
    );
}

#[test]
fn a_pinned_result_is_never_copied() {
    check(
        "struct Pinned g(int); struct Pinned f(int n) {
        struct Pinned result = n ? (g(0), g(1)) : ({ n++; g(2); }); result.value++; return result; }",
        expect![[r#"
            function f -> void
              %0 = SharedStruct @struct.Pinned size 16 align 8
              %1 = FunctionParameter <*generic %0> [Sret] [Alignment 8]
              %2 = FunctionParameter <i32>
              %3 = Variable <*private %0> [Alignment 8]
            b0:
              %4 = INotEqual <bool> %2 0
              BranchConditional %4 b1 b2
            b1:
              %5 = PtrCastToGeneric <*generic %0> %3
              %6 = FunctionCall <void> @g %5 0
              %7 = FunctionCall <void> @g %1 1
              Branch b3
            b2:
              %8 = FunctionCall <void> @g %1 2
              Branch b3
            b3:
              %9 = InBoundsAccessChain <*generic i32> %1 1
              %10 = Load <i32> %9 align 8
              %11 = IAdd <i32> %10 1 [NoSignedWrap]
              Store %9 %11 align 8
              Return
        "#]],
    );
}

#[test]
fn a_base_keeps_out_of_the_bytes_that_it_lends() {
    check(
        "void f(struct Derived *d, struct Base *b) { d->base = *b; }",
        expect![[r#"
        function f -> void
          %0 = Struct @struct.Derived {0: i32, 4: i8, 5: i8} size 8 align 4
          %1 = Struct @struct.Base {0: i32, 4: i8} size 8 align 4
          %2 = FunctionParameter <*generic %0>
          %3 = FunctionParameter <*generic %1>
        b0:
          %4 = Bitcast <*generic %1> %2
          CopyMemorySized %4 %3 5 align 4
          Return
    "#]],
    );
}
