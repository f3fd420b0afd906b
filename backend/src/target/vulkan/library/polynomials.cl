// Minimax polynomials, made by polynomials.sollya. Each comment gives the function, with s for sqrt(x), its interval,
// and the polynomial's degree and relative error.

// (exp(x) - 1 - x) / x^2 on [-0.35, 0.35], of degree 4, within 2^-22.
static float __spvc_exp_polynomial_f32(float x) {
    return mad(mad(mad(mad(
        0x1.6cb262p-10f, x, 0x1.121072p-7f), x, 0x1.555568p-5f), x, 0x1.5554d8p-3f), x, 0x1p-1f);
}

// (exp(x) - 1 - x) / x^2 on [-0.35, 0.35], of degree 9, within 2^-51.
static double __spvc_exp_polynomial_f64(double x) {
    return mad(mad(mad(mad(mad(mad(mad(mad(mad(
        0x1.aea9dfdd06d4fp-26, x, 0x1.2894c41bbea97p-22), x, 0x1.71de5cfd0bb82p-19), x, 0x1.a019b651c1eb4p-16),
        x, 0x1.a01a018a637fbp-13), x, 0x1.6c16c1793f556p-10), x, 0x1.1111111114a43p-7),
        x, 0x1.5555555553b9dp-5), x, 0x1.555555555554cp-3), x, 0x1.0000000000001p-1);
}

// (sinh(s) - s) / s^3 on [0, 1], of degree 2, within 2^-20.
static float __spvc_sinh_polynomial_f32(float x) {
    return mad(mad(
        0x1.a8c9a6p-13f, x, 0x1.110438p-7f), x, 0x1.55556p-3f);
}

// (sinh(s) - s) / s^3 on [0, 1], of degree 6, within 2^-54.
static double __spvc_sinh_polynomial_f64(double x) {
    return mad(mad(mad(mad(mad(mad(
        0x1.b2502d89e0b7bp-41, x, 0x1.612265e4b98b7p-33), x, 0x1.ae6452c7cecbdp-26), x, 0x1.71de3a5f0db9dp-19),
        x, 0x1.a01a01a00b33ep-13), x, 0x1.111111111119ap-7), x, 0x1.5555555555555p-3);
}

// 2 (atanh(s) - s - s^3 / 3) / s^5 on [0, 0.0295], of degree 2, within 2^-21.
static float __spvc_log_polynomial_f32(float x) {
    return mad(mad(
        0x1.d817d8p-3f, x, 0x1.2479f4p-2f), x, 0x1.9999a4p-2f);
}

// 2 (atanh(s) - s - s^3 / 3) / s^5 on [0, 0.0295], of degree 6, within 2^-50.
static double __spvc_log_polynomial_f64(double x) {
    return mad(mad(mad(mad(mad(mad(
        0x1.088cfc77f992fp-3, x, 0x1.1016ec8adaff8p-3), x, 0x1.3b18c7951f07fp-3), x, 0x1.745d09b6e18c7p-3),
        x, 0x1.c71c71d852fabp-3), x, 0x1.249249248e2a2p-2), x, 0x1.999999999999fp-2);
}

// (sin(s) - s) / s^3 on [0, 0.62], of degree 2, within 2^-22.
static float __spvc_sin_polynomial_f32(float x) {
    return mad(mad(
        -0x1.9aacf6p-13f, x, 0x1.110bdap-7f), x, -0x1.555552p-3f);
}

// (sin(s) - s) / s^3 on [0, 0.62], of degree 5, within 2^-52.
static double __spvc_sin_polynomial_f64(double x) {
    return mad(mad(mad(mad(mad(
        0x1.5e0cf35a3170ap-33, x, -0x1.ae60142c65571p-26), x, 0x1.71de37a5880cp-19), x, -0x1.a01a019e98042p-13),
        x, 0x1.1111111110c61p-7), x, -0x1.5555555555555p-3);
}

// (cos(s) - 1 + x / 2) / x^2 on [0, 0.62], of degree 2, within 2^-24.
static float __spvc_cos_polynomial_f32(float x) {
    return mad(mad(
        0x1.9bc284p-16f, x, -0x1.6c1296p-10f), x, 0x1.555554p-5f);
}

// (cos(s) - 1 + x / 2) / x^2 on [0, 0.62], of degree 5, within 2^-54.
static double __spvc_cos_polynomial_f64(double x) {
    return mad(mad(mad(mad(mad(
        -0x1.907018e34f672p-37, x, 0x1.1eeb532a86063p-29), x, -0x1.27e4f9fe917c4p-22), x, 0x1.a01a019f351bp-16),
        x, -0x1.6c16c16c168bfp-10), x, 0x1.5555555555555p-5);
}

// (asin(s) - s) / s^3 on [0, 0.25], of degree 5, within 2^-24.
static float __spvc_asin_polynomial_f32(float x) {
    return mad(mad(mad(mad(mad(
        0x1.1a258cp-5f, x, 0x1.10abf6p-6f), x, 0x1.ff9494p-6f), x, 0x1.6d4032p-5f), x, 0x1.3334c8p-4f),
        x, 0x1.555554p-3f);
}

// (asin(s) - s) / s^3 on [0, 0.25], of degree 12, within 2^-53.
static double __spvc_asin_polynomial_f64(double x) {
    return mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(
        0x1.da673017dcebbp-6, x, -0x1.f07d84ca6a9bdp-7), x, 0x1.205df5cf4349dp-6), x, 0x1.60a47d990b5bcp-8),
        x, 0x1.52df0d2435a19p-7), x, 0x1.780cd7fa4e907p-7), x, 0x1.c9d1cecf31165p-7), x, 0x1.1c4d1bf9d296ap-6),
        x, 0x1.6e8bb2fe23297p-6), x, 0x1.f1c71c14da09cp-6), x, 0x1.6db6db6e4397cp-5), x, 0x1.3333333332dcdp-4),
        x, 0x1.5555555555556p-3);
}

// (atan(s) - s) / s^3 on [0, 1], of degree 8, within 2^-24.
static float __spvc_atan_polynomial_f32(float x) {
    return mad(mad(mad(mad(mad(mad(mad(mad(
        -0x1.3b6c6ap-9f, x, 0x1.bd14p-7f), x, -0x1.26cceep-5f), x, 0x1.005ebp-4f), x, -0x1.62baf8p-4f),
        x, 0x1.c3f7fep-4f), x, -0x1.246ce4p-3f), x, 0x1.999832p-3f), x, -0x1.555554p-2f);
}

// (atan(s) - s) / s^3 on [0, 1], of degree 20, within 2^-54.
static double __spvc_atan_polynomial_f64(double x) {
    return mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(
        -0x1.8a1ab2daeb6e1p-17, x, 0x1.1d0b79a852c8cp-13), x, -0x1.87a8b7ab18352p-11), x, 0x1.55d5dd00f0c97p-9),
        x, -0x1.acd7a7b1baa76p-8), x, 0x1.a05a42e1ee18p-7), x, -0x1.4a9f5a56b9f4ap-6), x, 0x1.c2cad49c0f19dp-6),
        x, -0x1.142b2ce3be3e2p-5), x, 0x1.3d12a94c7d192p-5), x, -0x1.60d8685c2cb26p-5),
        x, 0x1.8543df3e4481dp-5), x, -0x1.aefeffa29cd4bp-5), x, 0x1.e1dbb410a57ecp-5), x, -0x1.1110b93cf7801p-4),
        x, 0x1.3b13aa3c5fbedp-4), x, -0x1.745d16e4bbaddp-4), x, 0x1.c71c71c3cae8bp-4), x, -0x1.249249248a2dfp-3),
        x, 0x1.999999999987dp-3), x, -0x1.5555555555555p-2);
}

// erf(s) / s on [0, 0.77], of degree 5, within 2^-24.
static float __spvc_erf_polynomial_f32(float x) {
    return mad(mad(mad(mad(mad(
        -0x1.3c4f64p-11f, x, 0x1.476ebap-8f), x, -0x1.b67f54p-6f), x, 0x1.ce174ap-4f), x, -0x1.8126b4p-2f),
        x, 0x1.20dd74p0f);
}

// erf(s) / s on [0, 0.77], of degree 11, within 2^-56.
static double __spvc_erf_polynomial_f64(double x) {
    return mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(
        -0x1.c31a6a30e23cap-31, x, 0x1.de3dcdc359431p-27), x, -0x1.5cf6d1e30ce57p-23), x, 0x1.b9a33e051f19ap-20),
        x, -0x1.f4cd894ae1a65p-17), x, 0x1.f9a2eae1228f7p-14), x, -0x1.c02db2067c90bp-11),
        x, 0x1.565bcd037fc6fp-8), x, -0x1.b82ce3123dbd3p-6), x, 0x1.ce2f21a0419c1p-4), x, -0x1.812746b0379c6p-2),
        x, 0x1.20dd750429b6dp0);
}

// a exp(a^2) erfc(a) for a = 4 (1 + x) / (1 - x) on [-0.65, 0.75], of degree 9, within 2^-24.
static float __spvc_erfc_polynomial_f32(float x) {
    return mad(mad(mad(mad(mad(mad(mad(mad(mad(
        0x1.50b004p-9f, x, -0x1.56f74cp-7f), x, 0x1.9da79cp-6f), x, -0x1.8ee518p-5f), x, 0x1.40ef82p-4f),
        x, -0x1.ae28acp-4f), x, 0x1.dbe46cp-4f), x, -0x1.a06fd6p-4f), x, 0x1.e940bep-5f),
        x, 0x1.18932cp-1f);
}

// a exp(a^2) erfc(a) for a = 4 (1 + x) / (1 - x) on [-0.65, 0.75], of degree 19, within 2^-53.
static double __spvc_erfc_polynomial_f64(double x) {
    return mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(
        0x1.32687b84d1478p-25, x, 0x1.b6cfec7a2d6c9p-27), x, -0x1.c675389802fe4p-22), x, 0x1.3e533e92d5d49p-22),
        x, 0x1.96e1353a64171p-19), x, -0x1.db7f05b9dbb61p-18), x, -0x1.7903835f89adbp-17),
        x, 0x1.6b2e36ad4881fp-14), x, -0x1.23c3335508124p-13), x, -0x1.81e1c6d91065cp-12),
        x, 0x1.7e2596ae8789ap-9), x, -0x1.4be8336fa696cp-7), x, 0x1.99b1a2ecdcdd7p-6), x, -0x1.8fe3de8033b6p-5),
        x, 0x1.4135abc997571p-4), x, -0x1.ae15a7fd237cap-4), x, 0x1.dbdcdede6fadep-4), x, -0x1.a070bc69209c5p-4),
        x, 0x1.e9412fa33c796p-5), x, 0x1.18932bf08e154p-1);
}

// (1 / gamma(1 + x) - 1) / x on [-0.5, 0.5], of degree 7, within 2^-25.
static float __spvc_gamma_polynomial_f32(float x) {
    return mad(mad(mad(mad(mad(mad(mad(
        -0x1.237114p-10f, x, 0x1.d1d61cp-8f), x, -0x1.3b7b06p-7f), x, -0x1.598a8p-5f), x, 0x1.551238p-3f),
        x, -0x1.5817bcp-5f), x, -0x1.4fcf4p-1f), x, 0x1.2788dp-1f);
}

// (1 / gamma(1 + x) - 1) / x on [-0.5, 0.5], of degree 14, within 2^-54.
static double __spvc_gamma_polynomial_f64(double x) {
    return mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(mad(
        0x1.75d04567e21edp-28, x, -0x1.af66730114ef8p-23), x, 0x1.30286aa9c5bc4p-20), x, -0x1.50283c0de28e5p-20),
        x, -0x1.51ce5d07856c6p-16), x, 0x1.0c8aa7fb048e5p-13), x, -0x1.c364ffff18d7p-13),
        x, -0x1.3171136984467p-10), x, 0x1.d919c52930e49p-8), x, -0x1.3b4af2837c72dp-7),
        x, -0x1.59af103c35864p-5), x, 0x1.5512320b43986p-3), x, -0x1.5815e8fa2701dp-5),
        x, -0x1.4fcf4026afa2bp-1), x, 0x1.2788cfc6fb619p-1);
}

// (lgamma(1/s) + (1/s - 1/2) log(s) + 1/s - log(2 pi) / 2) / s on [0, 0.01], of degree 1, within 2^-22.
static float __spvc_stirling_polynomial_f32(float x) {
    return mad(
        -0x1.6b02cp-9f, x, 0x1.555552p-4f);
}

// (lgamma(1/s) + (1/s - 1/2) log(s) + 1/s - log(2 pi) / 2) / s on [0, 0.01], of degree 5, within 2^-54.
static double __spvc_stirling_polynomial_f64(double x) {
    return mad(mad(mad(mad(mad(
        -0x1.c7da210dbbec8p-10, x, 0x1.b847f34fa855ap-11), x, -0x1.38121d3699cd6p-11), x, 0x1.a01a00c3a5805p-11),
        x, -0x1.6c16c16c099c7p-9), x, 0x1.5555555555555p-4);
}
