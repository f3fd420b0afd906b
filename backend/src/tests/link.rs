//! Modules linked from small fragments, as assembly text.

use expect_test::{Expect, expect};
use rspirv::binary::Disassemble;
use spirv::{BuiltIn, FunctionControl, Op};

use super::{builder, finish, int, parameter};
use crate::{
    AddressSpace, Builder, ContractionRule, Definitions, Fragment, Kernel, Layout, LinkError, MemoryAccess,
    Module, ModuleKind, Position, SpirvVersion, Target, Type, emit, kernel_groups, link,
};

const GLOBAL: AddressSpace = AddressSpace::Global;

struct Unit(Vec<Fragment>);

impl Definitions for Unit {
    fn fragment(&self, name: &str) -> Option<&Fragment> {
        self.0.iter().find(|fragment| fragment.name() == name)
    }

    fn is_external(&self, name: &str) -> bool {
        !name.starts_with("static")
    }
}

impl Unit {
    fn link(&self, roots: &[&str], kind: ModuleKind) -> Result<Module, Vec<LinkError>> {
        link(roots, self, kind, Target::Spirv64)
    }

    fn program(&self, roots: &[&str]) -> Module {
        self.link(roots, ModuleKind::Program).unwrap()
    }
}

/// Checks the module's instructions, or the errors.
fn check(fragments: Vec<Fragment>, roots: &[&str], kind: ModuleKind, expected: Expect) {
    let lines: Vec<String> = match Unit(fragments).link(roots, kind) {
        Ok(module) => rspirv::dr::load_bytes(module.bytes)
            .unwrap()
            .all_inst_iter()
            .map(Disassemble::disassemble)
            .collect(),
        Err(errors) => {
            errors.iter().map(|e| format!("{}:{}: {:?}", e.definition, e.at.0, e.problem)).collect()
        }
    };
    expected.assert_eq(&lines.iter().map(|line| line.trim_end().to_owned() + "\n").collect::<String>());
}

/// A function that returns `void`. It is a kernel if its name says so.
fn function(name: &str, build: impl FnOnce(&mut Builder)) -> Fragment {
    let mut b = builder(name);
    build(&mut b);
    emit(&finish(b, None, name.starts_with("kernel").then(Kernel::default)))
}

fn call(b: &mut Builder, callees: &[&str]) {
    let void = b.ty(Type::Void);
    for (callee, token) in callees.iter().zip(1..) {
        b.at = Position(token);
        b.call(*callee, void, &[]);
    }
}

fn caller(name: &str, callees: &[&str]) -> Fragment {
    function(name, |b| call(b, callees))
}

fn writer(name: &str, variable: &str, number: u64) -> Fragment {
    function(name, |b| {
        let (ty, value) = (int(b), b.int(32, number));
        let pointer = b.global(variable, GLOBAL, ty, 4);
        b.store(pointer, value, MemoryAccess::aligned(4));
    })
}

/// An array of integers.
fn variable(name: &str) -> Fragment {
    let mut b = builder(name);
    let element = int(&mut b);
    let ty = b.ty(Type::Array(element, 2));
    let zero = b.zero(ty);
    let variable = b.static_variable(GLOBAL, ty, 4, Some(zero));
    emit(&b.finish_variable(variable))
}

fn pointer_variable(name: &str, target: &str) -> Fragment {
    let mut b = builder(name);
    let pointee = int(&mut b);
    let (address, ty) = (b.global_address(target, GLOBAL, pointee, 4), b.ty(Type::Pointer(GLOBAL, pointee)));
    let cast = b.constant_op(Op::Bitcast, ty, &[address]);
    let variable = b.static_variable(GLOBAL, ty, 8, Some(cast));
    emit(&b.finish_variable(variable))
}

#[test]
fn a_called_kernel_gets_a_wrapper_and_passes_on_its_inputs_and_contraction() {
    let mut b = builder("precise");
    let (ty, void) = (int(&mut b), b.ty(Type::Void));
    let (dimensions, local) = (b.load_builtin(BuiltIn::WorkDim, ty), b.local(ty, 4));
    b.store(local, dimensions, MemoryAccess::aligned(4));
    b.return_from_function(None);
    let precise = emit(&b.finish_function(void, FunctionControl::NONE, None, ContractionRule::Never));
    let inner = function("kernel_inner", |b| {
        let count = parameter(b, Type::Int(32));
        b.name(count, "count");
        call(b, &["precise"]);
    });
    let outer = function("kernel_outer", |b| {
        let (void, one) = (b.ty(Type::Void), b.int(32, 1));
        b.call("kernel_inner", void, &[one]);
    });
    check(
        vec![precise, inner, outer],
        &["kernel_inner", "kernel_outer"],
        ModuleKind::Program,
        expect![[r#"
        OpCapability Addresses
        OpCapability Kernel
        OpMemoryModel Physical64 OpenCL
        OpEntryPoint Kernel %20 "kernel_inner" %4
        OpEntryPoint Kernel %11 "kernel_outer" %4
        OpExecutionMode %20 ContractionOff
        OpExecutionMode %11 ContractionOff
        OpSource OpenCL_C 102000
        OpName %7 "precise"
        OpName %20 "kernel_inner"
        OpName %21 "count"
        OpName %11 "kernel_outer"
        OpDecorate %4 BuiltIn WorkDim
        OpDecorate %4 Constant
        OpDecorate %13 Alignment 4
        %1 = OpTypeInt 32 0
        %2 = OpTypeVoid
        %3 = OpTypePointer Input %1
        %4 = OpVariable  %3  Input
        %5 = OpTypePointer Function %1
        %6 = OpTypeFunction %2
        %8 = OpTypeFunction %2 %1
        %10 = OpConstant  %1  1
        %7 = OpFunction  %2  None %6
        %12 = OpLabel
        %13 = OpVariable  %5  Function
        %14 = OpLoad  %1  %4
        OpStore %13 %14 Aligned 4
        OpReturn
        OpFunctionEnd
        %9 = OpFunction  %2  None %8
        %15 = OpFunctionParameter  %1
        %16 = OpLabel
        %17 = OpFunctionCall  %2  %7
        OpReturn
        OpFunctionEnd
        %11 = OpFunction  %2  None %6
        %18 = OpLabel
        %19 = OpFunctionCall  %2  %9 %10
        OpReturn
        OpFunctionEnd
        %20 = OpFunction  %2  None %8
        %21 = OpFunctionParameter  %1
        %22 = OpLabel
        %23 = OpFunctionCall  %2  %9 %21
        OpReturn
        OpFunctionEnd
    "#]],
    );
}

#[test]
fn a_struct_is_opaque_unless_some_fragment_has_its_members() {
    let pointing = function("pointing", |b| {
        for name in ["known", "unknown"] {
            let pointee = b.incomplete_struct_type(name);
            parameter(b, Type::Pointer(GLOBAL, pointee));
        }
    });
    let defining = function("defining", |b| {
        let member = int(b);
        let pointee = b.struct_type("known", &[member], vec![0], Layout { size: 4, alignment: 1 });
        parameter(b, Type::Pointer(GLOBAL, pointee));
    });
    check(
        vec![pointing, defining],
        &["pointing", "defining"],
        ModuleKind::Object,
        expect![[r#"
        OpCapability Addresses
        OpCapability Linkage
        OpCapability Kernel
        OpMemoryModel Physical64 OpenCL
        OpSource OpenCL_C 102000
        OpName %4 "known"
        OpName %2 "pointing"
        OpName %7 "defining"
        OpDecorate %4 CPacked
        OpDecorate %2 LinkageAttributes "pointing" Export
        OpDecorate %7 LinkageAttributes "defining" Export
        %1 = OpTypeVoid
        %3 = OpTypeInt 32 0
        %4 = OpTypeStruct %3
        %5 = OpTypePointer CrossWorkgroup %4
        %6 = OpTypeFunction %1 %5
        %8 = OpTypeOpaque "unknown"
        %9 = OpTypePointer CrossWorkgroup %8
        %10 = OpTypeFunction %1 %5 %9
        %2 = OpFunction  %1  None %10
        %11 = OpFunctionParameter  %5
        %12 = OpFunctionParameter  %9
        %13 = OpLabel
        OpReturn
        OpFunctionEnd
        %7 = OpFunction  %1  None %6
        %14 = OpFunctionParameter  %5
        %15 = OpLabel
        OpReturn
        OpFunctionEnd
    "#]],
    );
}

#[test]
fn an_object_imports_what_it_lacks_and_casts_a_variable_of_another_type() {
    let unit = vec![caller("f", &["static_g", "missing"]), writer("static_g", "table", 7), variable("table")];
    check(
        unit,
        &["f"],
        ModuleKind::Object,
        expect![[r#"
        OpCapability Addresses
        OpCapability Linkage
        OpCapability Kernel
        OpMemoryModel Physical64 OpenCL
        OpSource OpenCL_C 102000
        OpName %6 "table"
        OpName %11 "static_g.in.82e5533c"
        OpName %12 "f"
        OpDecorate %12 LinkageAttributes "f" Export
        OpDecorate %6 LinkageAttributes "table" Export
        OpDecorate %6 Alignment 4
        OpDecorate %15 LinkageAttributes "missing" Import
        %1 = OpTypeInt 32 0
        %2 = OpConstant  %1  2
        %3 = OpTypeArray %1 %2
        %4 = OpConstantNull  %3
        %5 = OpTypePointer CrossWorkgroup %3
        %6 = OpVariable  %5  CrossWorkgroup %4
        %7 = OpConstant  %1  7
        %8 = OpTypePointer CrossWorkgroup %1
        %9 = OpTypeVoid
        %10 = OpTypeFunction %9
        %15 = OpFunction  %9  None %10
        OpFunctionEnd
        %11 = OpFunction  %9  None %10
        %14 = OpLabel
        %13 = OpBitcast  %8  %6
        OpStore %13 %7 Aligned 4
        OpReturn
        OpFunctionEnd
        %12 = OpFunction  %9  None %10
        %16 = OpLabel
        %17 = OpFunctionCall  %9  %11
        %18 = OpFunctionCall  %9  %15
        OpReturn
        OpFunctionEnd
    "#]],
    );
}

#[test]
fn from_version_1_4_an_entry_point_lists_every_variable() {
    let kernel = function("kernel", |b| {
        b.require_version(SpirvVersion::V1_4);
        call(b, &["f"]);
    });
    let unit = Unit(vec![
        kernel,
        writer("f", "pointer", 0),
        pointer_variable("pointer", "table"),
        variable("table"),
    ]);
    let module = rspirv::dr::load_bytes(unit.program(&["kernel"]).bytes).unwrap();
    assert_eq!(module.header.unwrap().version(), (1, 4));
    assert_eq!(module.entry_points[0].operands[3..].len(), 2);
}

#[test]
fn what_cannot_be_linked_is_a_located_error() {
    let unit = vec![
        caller("kernel", &["even", "missing", "table", "unencodable", "cyclic"]),
        caller("even", &["odd"]),
        caller("odd", &["even"]),
        variable("table"),
        function("unencodable", |b| b.error("too much")),
        writer("cyclic", "first", 0),
        pointer_variable("first", "second"),
        pointer_variable("second", "first"),
    ];
    check(
        unit,
        &["kernel"],
        ModuleKind::Program,
        expect![[r#"
        odd:1: Recursive("even")
        kernel:2: Undefined("missing")
        kernel:3: ConflictingTypes("table")
        unencodable:0: Inexpressible("too much")
        second:0: CyclicInitializer("first")
    "#]],
    );
    let unit = vec![caller("kernel", &["f"]), function("f", |b| _ = parameter(b, Type::Bool))];
    check(
        unit,
        &["kernel"],
        ModuleKind::Program,
        expect![[r#"
        kernel:1: ConflictingTypes("f")
    "#]],
    );
}

#[test]
fn recursion_that_no_kernel_reaches_is_allowed_in_an_object() {
    assert!(Unit(vec![caller("f", &["f"])]).link(&["f"], ModuleKind::Object).is_ok());
}

#[test]
fn bytes_and_hashes_depend_only_on_what_is_reached() {
    let unit = |number| {
        let kernels = [caller("kernel_a", &["f"]), caller("kernel_b", &["g"])];
        Unit(
            [writer("f", "x", 1), writer("g", "x", number), variable("x")]
                .into_iter()
                .chain(kernels)
                .collect(),
        )
    };
    let (before, after) = (unit(1), unit(2));
    assert_eq!(before.program(&["kernel_a"]), after.program(&["kernel_a"]));
    let [before, after] = [before, after].map(|unit| unit.program(&["kernel_a", "kernel_b"]).kernels);
    assert_eq!(before[0], after[0]);
    assert_ne!(before[1], after[1]);
}

#[test]
fn kernels_are_grouped_by_the_variables_that_they_share() {
    let unit = Unit(vec![
        caller("kernel_0", &["pure", "stateful"]),
        caller("kernel_1", &["pure"]),
        writer("kernel_2", "x", 0),
        writer("kernel_3", "y", 0),
        caller("pure", &[]),
        writer("stateful", "x", 1),
        variable("x"),
        variable("y"),
    ]);
    let groups = kernel_groups(&["kernel_0", "kernel_1", "kernel_2", "kernel_3"], &unit);
    assert_eq!(groups, [vec![0, 2], vec![1], vec![3]]);
}

#[test]
fn a_library_with_no_code_keeps_the_capabilities_of_its_memory_model() {
    let empty = Unit(Vec::new()).link(&[], ModuleKind::Object).unwrap().bytes;
    let text = crate::disassemble(&crate::link_objects(&[empty], ModuleKind::Object).unwrap().bytes).unwrap();
    assert!(text.contains("OpCapability Addresses") && text.contains("OpCapability Kernel"), "{text}");
}

#[test]
fn a_null_integer_becomes_a_constant_that_can_index_a_struct() {
    let object = crate::assemble(
        r#"OpCapability Addresses
        OpCapability Kernel
        OpCapability Linkage
        OpMemoryModel Physical64 OpenCL
        OpDecorate %x LinkageAttributes "x" Export
        %int = OpTypeInt 32 0
        %pointer = OpTypePointer CrossWorkgroup %int
        %zero = OpConstantNull %int
        %x = OpVariable %pointer CrossWorkgroup %zero"#,
    );
    let linked = crate::link_objects(&[object.unwrap().bytes], ModuleKind::Object).unwrap();
    let text = crate::disassemble(&linked.bytes).unwrap();
    assert!(text.contains("OpConstant %uint 0") && !text.contains("OpConstantNull"), "{text}");
}
