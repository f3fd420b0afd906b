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
