//! What the builder makes of small functions, as printed IR.

use expect_test::{Expect, expect};
use spirv::{Decoration, LoopControl, Op};

use super::{builder, finish, int, parameter};
use crate::{Builder, MemoryAccess, Type, Value, emit, limits};

/// `build` is given an integer parameter, and gives the result.
fn check(build: impl FnOnce(&mut Builder, Value) -> Value, expected: Expect) {
    let mut b = builder("f");
    let x = parameter(&mut b, Type::Int(32));
    let result = build(&mut b, x);
    expected.assert_eq(&finish(b, Some(result), None).to_string());
}

fn is_less(b: &mut Builder, left: Value, right: Value) -> Value {
    let bool = b.ty(Type::Bool);
    b.op(Op::SLessThan, bool, &[left, right])
}

#[test]
fn constants_fold_unless_the_result_is_undefined() {
    check(
        |b, x| {
            let ty = int(b);
            let [zero, two, minus_seven] = [0, 2, -7i64 as u64].map(|bits| b.int(32, bits));
            let remainder = b.op(Op::SRem, ty, &[minus_seven, two]);
            let undefined = b.op(Op::UDiv, ty, &[remainder, zero]);
            let same = b.op_with_hint(Op::IAdd, ty, &[x, zero], (Decoration::NoSignedWrap, None));
            b.op_with_hint(Op::IMul, ty, &[same, undefined], (Decoration::NoSignedWrap, None))
        },
        expect![[r#"
            function f -> i32
              %0 = FunctionParameter <i32>
            b0:
              %1 = UDiv <i32> 4294967295 0
              %2 = IMul <i32> %0 %1 [NoSignedWrap]
              ReturnValue %2
        "#]],
    );
}

#[test]
fn unused_results_go_and_effects_stay() {
    check(
        |b, x| {
            let ty = int(b);
            let (used, unused) = (b.local(ty, 4), b.local(ty, 4));
            let dead = b.load(unused, MemoryAccess::aligned(4));
            b.op(Op::IAdd, ty, &[dead, x]);
            b.load(used, MemoryAccess { alignment: 4, volatile: true });
            b.call("g", ty, &[x]);
            x
        },
        expect![[r#"
            function f -> i32
              %0 = FunctionParameter <i32>
              %1 = Variable <*private i32> [Alignment 4]
            b0:
              %2 = Load <i32> %1 align 4 volatile
              %3 = FunctionCall <i32> @g %0
              ReturnValue %0
        "#]],
    );
}

#[test]
fn a_branch_on_a_constant_leaves_one_block() {
    check(
        |b, x| {
            let ty = int(b);
            let [one, two] = [1, 2].map(|bits| b.int(32, bits));
            let (variable, condition) = (b.variable(ty), is_less(b, two, one));
            let [then, end] = [b.block(), b.block()];
            b.write(variable, x);
            b.branch_if(condition, then, end);
            b.seal_and_enter(then);
            let result = b.call("never", ty, &[]);
            b.write(variable, result);
            b.seal_and_enter(end);
            b.read(variable)
        },
        expect![[r#"
            function f -> i32
              %0 = FunctionParameter <i32>
            b0:
              ReturnValue %0
        "#]],
    );
}

#[test]
fn a_loop_has_phis_only_for_what_it_changes() {
    check(
        |b, x| {
            let (ty, one) = (int(b), b.int(32, 1));
            let [counter, bound] = [b.variable(ty), b.variable(ty)];
            let [header, latch, exit] = [b.block(), b.block(), b.block()];
            b.write(counter, one);
            b.write(bound, x);
            b.enter(header);
            b.control_loop(LoopControl::UNROLL, None, exit, latch);
            let (count, limit) = (b.read(counter), b.read(bound));
            let goes_on = is_less(b, count, limit);
            b.branch_if(goes_on, latch, exit);
            b.seal_and_enter(latch);
            let next = b.op(Op::IAdd, ty, &[count, one]);
            b.write(counter, next);
            b.branch(header);
            b.seal(header);
            b.seal_and_enter(exit);
            b.read(counter)
        },
        expect![[r#"
            function f -> i32
              %0 = FunctionParameter <i32>
            b0:
              Branch b1
            b1:
              %1 = Phi <i32> 1 b0 %3 b3
              LoopMerge b4 b3 #1
              Branch b2
            b2:
              %2 = SLessThan <bool> %1 %0
              BranchConditional %2 b3 b4
            b3:
              %3 = IAdd <i32> %1 1
              Branch b1
            b4:
              ReturnValue %1
        "#]],
    );
}

#[test]
fn a_switch_has_one_edge_to_a_block_with_phis() {
    check(
        |b, x| {
            let (ty, zero) = (int(b), b.int(32, 0));
            let variable = b.variable(ty);
            let [other, end] = [b.block(), b.block()];
            b.write(variable, x);
            b.switch(x, &[(1, end), (2, end), (3, other)], end);
            b.seal_and_enter(other);
            b.write(variable, zero);
            b.seal_and_enter(end);
            b.read(variable)
        },
        expect![[r#"
            function f -> i32
              %0 = FunctionParameter <i32>
            b0:
              Switch %0 b1 #1 b1 #2 b1 #3 b2
            b1:
              Branch b3
            b2:
              Branch b3
            b3:
              %1 = Phi <i32> %0 b1 0 b2
              ReturnValue %1
        "#]],
    );
}

#[test]
fn a_huge_switch_and_its_phi_are_split() {
    let mut b = builder("f");
    let (x, ty) = (parameter(&mut b, Type::Int(32)), int(&mut b));
    let (variable, end) = (b.variable(ty), b.block());
    let cases: Vec<_> = (0..40_000).map(|bits| (bits, b.block())).collect();
    b.write(variable, x);
    b.switch(x, &cases, end);
    for &(bits, block) in &cases {
        b.seal_and_enter(block);
        let value = b.int(32, bits * 3);
        b.write(variable, value);
        b.branch(end);
    }
    b.seal_and_enter(end);
    let result = b.read(variable);
    let definition = finish(b, Some(result), None);
    assert_eq!(definition.to_string().matches("Switch").count(), cases.len().div_ceil(limits::SWITCH_CASES));
    assert_eq!(emit(&definition).errors, []);
}

/// Each variable is written at the top and in one loop. Visiting every block between would make a phi
/// for each pair of a variable and a loop.
#[test]
fn long_lived_variables_cost_nothing_in_the_blocks_that_they_pass() {
    const COUNT: usize = 10_000;
    let mut b = builder("f");
    let (x, condition, ty) = (parameter(&mut b, Type::Int(32)), parameter(&mut b, Type::Bool), int(&mut b));
    let variables: Vec<_> = (0..COUNT).map(|_| b.variable(ty)).collect();
    variables.iter().for_each(|&variable| b.write(variable, x));
    for &variable in &variables {
        let [header, body, exit] = [b.block(), b.block(), b.block()];
        b.enter(header);
        b.branch_if(condition, body, exit);
        b.seal_and_enter(body);
        let old = b.read(variable);
        let new = b.op(Op::IMul, ty, &[old, x]);
        b.write(variable, new);
        b.branch(header);
        b.seal(header);
        b.seal_and_enter(exit);
    }
    let sum = variables.iter().fold(x, |sum, &variable| {
        let value = b.read(variable);
        b.op(Op::IAdd, ty, &[sum, value])
    });
    assert!(finish(b, Some(sum), None).instructions.len() < 7 * COUNT);
}

#[test]
#[cfg(debug_assertions)]
#[should_panic = "an operand does not dominate it"]
fn the_verifier_finds_a_value_that_escapes_its_branch() {
    let mut b = builder("f");
    let (x, condition, ty) = (parameter(&mut b, Type::Int(32)), parameter(&mut b, Type::Bool), int(&mut b));
    let [then, end] = [b.block(), b.block()];
    b.branch_if(condition, then, end);
    b.seal_and_enter(then);
    let square = b.op(Op::IMul, ty, &[x, x]);
    b.seal_and_enter(end);
    finish(b, Some(square), None);
}
