//! The forms of code that drivers run fast. Values are the business of the end-to-end tests.

use crate::support::Project;
use crate::targets::output;

/// The assembly text of a kernel with this body.
fn code(body: &str, options: &str) -> String {
    let source = format!("kernel void k(global float *f, global float3 *v, int n) {{\n{body}\n}}");
    output(&Project::new(&[("k.cl", &source)]), &format!("-S -o - k.cl {options}"))
}

#[test]
fn a_product_and_a_sum_are_contracted_within_an_expression() {
    for (body, options, contractions) in [
        ("f[0] = f[1] * f[2] + f[3];", "", 1),
        ("f[0] = f[1] * f[2] + f[3];", "-g", 1),
        ("f[0] -= f[1] * f[2]; v[0] = v[1] - v[2] * 2;", "", 2),
        ("f[0] = f[1] * f[2] - f[3] * f[4] + f[5] * f[6];", "", 2),
        ("float product = f[1] * f[2]; f[0] = product + f[3];", "", 0),
        ("f[0] = n * n + n;", "", 0),
        ("#pragma OPENCL FP_CONTRACT OFF\nf[0] += f[1] * f[2];", "", 0),
        ("f[0] += f[1] * f[2];", "-ffp-contract=off", 0),
        ("f[0] += f[1] * f[2];", "-cl-fast-relaxed-math", 0),
    ] {
        assert_eq!(code(body, options).matches(" mad ").count(), contractions, "{body} {options}");
    }
}

#[test]
fn contraction_and_debug_information_are_independent() {
    assert!(!code("f[0] = 1;", "-g").contains("ContractionOff"));
    assert!(!code("f[0] = 1;", "-ffp-contract=off").contains("OpLine"));
}

#[test]
fn a_3_vector_is_padded_in_a_phi_and_nowhere_else() {
    let looping = code("float3 sum = 0; for (int i = 0; i < n; i++) sum += v[i]; v[0] = sum;", "");
    assert!(looping.contains("OpPhi %float4") && !looping.contains("OpPhi %float3"), "{looping}");
    assert!(!code("float3 sum = v[1]; sum += v[2]; v[0] = sum;", "").contains("OpVectorShuffle"));
}

#[test]
fn a_rotation_by_a_constant_is_no_call() {
    assert!(!code("f[0] = rotate(n, 7);", "").contains(" rotate "));
    assert!(code("f[0] = rotate(7, n);", "").contains(" rotate "));
}

#[test]
fn a_product_that_must_be_rounded_is_not_left_open_to_fusing() {
    const APART: &str = "float product = f[0] * f[1]; f[2] = product - f[3];";
    for (body, options, is_off) in [
        (APART, "", true),
        ("f[n] = f[0] * f[1]; f[2] += f[3];", "", true),
        ("float product = n ? -(f[0] * f[1]) : 0; f[2] = f[3] * f[4] + product;", "", true),
        ("float3 product = v[0] * v[1]; f[0] = product.x + f[1];", "", true),
        ("float quotient = f[0] / 3; f[2] = fdim(quotient, f[3]);", "", true),
        ("f[0] = f[1] * f[2] * f[3] + f[4];", "", false),
        ("f[0] = f[1] * f[2];", "", false),
        ("f[0] += f[1] * f[2] > 1;", "", false),
        (APART, "-cl-fast-relaxed-math", false),
        (APART, "-cl-unsafe-math-optimizations", false),
        (APART, "-ffp-contract=fast", false),
        (APART, "-ffp-contract=fast -ffp-contract=on", true),
    ] {
        assert_eq!(code(body, options).contains("ContractionOff"), is_off, "{body} {options}");
    }
}

#[test]
fn fast_math_does_not_lift_a_ban_on_contraction() {
    let is_fast = |body| code(body, "-cl-fast-relaxed-math").contains("|Fast");
    assert!(is_fast("f[0] += f[1] * f[2];"));
    assert!(!is_fast("#pragma OPENCL FP_CONTRACT OFF\nf[0] += f[1] * f[2];"));
}

#[test]
fn no_write_is_promised_only_where_nothing_is_mutable() {
    for (file, pointee, promises) in [
        ("k.cl", "const global struct S", true),
        ("k.clcpp", "const global float", true),
        ("k.clcpp", "constant S", true),
        ("k.clcpp", "const global S", false),
        ("k.clcpp", "const global void", false),
    ] {
        let project = Project::new(&[(file, &format!("struct S; void f({pointee} *restrict p) {{}}"))]);
        assert_eq!(output(&project, &format!("-S -o - {file}")).contains("NoWrite"), promises, "{pointee}");
    }
}
