"""Runs an instrumented spvc over the sources whose profile guides a release's optimisation.

The project's cases reach most of the compiler, but are tiny. So the weight comes from generated sources, in the styles
of large real ones: unrolled integer code from macros, floating-point code over structs and builtins, and image filters.
"""

import json
import random
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1] / "tests"
sys.path.append(str(TESTS / "scoreboard"))

from lsp import Client  # noqa: E402

CIPHER_PRELUDE = """
#pragma once
typedef uint word;
typedef ulong wide;
#define SPECIFIERS
#define PRIVATE __private
#define MIX_0(x, y, z) ((z) ^ ((x) & ((y) ^ (z))))
#define MIX_1(x, y, z) (bitselect((x), (y), ((x) ^ (z))))
#define MIX_2(x, y, z) ((x) ^ (y) ^ (z))
#define SPREAD(x) (turn((x), 7u) ^ turn((x), 18u) ^ ((x) >> 3u))
#define JOIN(a, b) a##b
#define ROUND(f, a, b, c, d, x, k, s) \\
    {                                 \\
        a += k;                       \\
        a = sum(a, x, f(b, c, d));    \\
        a = turn(a, s) + SPREAD(b);   \\
    }
typedef struct context { word h[4]; word w0[4]; word w1[4]; wide length; int used; } context_t;
SPECIFIERS word turn(const word a, const int n) { return rotate(a, (word)n); }
SPECIFIERS word sum(const word a, const word b, const word c) { return a + b + c; }
SPECIFIERS word align(const word a, const word b, const int n) { return (word)((((wide)a << 32) | b) >> (n * 8)); }
"""

SCENE_PRELUDE = """
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
#define REAL float
#define CLIP(x, low, high) ((x) > (high) ? (high) : (x) < (low) ? (low) : (x))
"""

FILTER_HEADER = """/*
 * What the filters share. Their weights have σ = 1.
 */
#pragma once
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#ifndef SAMPLE
#define SAMPLE float
#endif
#if defined(WIDE) && WIDE > 1
#define RADIUS 4
#elif __OPENCL_VERSION__ >= 110
#define RADIUS 2 // The usual one.
#elif defined NARROW
#define RADIUS 1
#else
#error no radius
#endif
#define SQUARE(x) \\
    ((x) * (x))
typedef enum { EDGE_CLAMP = 0, EDGE_WRAP = 1, EDGE_MIRROR = 1 << 2, EDGE_LAST } edge_t;
typedef struct { float3 row0, row1, row2; } matrix_t;
typedef struct { float4 tint; matrix_t turn; edge_t edge; int counts[4]; unsigned char flags; } settings_t;
typedef struct { __global const settings_t *settings; __global float4 *pixels; float2 centre; bool done; } pass_t;
__constant float weights[5] = {0.0625f, 0.25f, 0.375f, 0.25f, 6.25e-2f};
inline float3 turned(matrix_t m, float3 v) { return (float3){dot(m.row0, v), dot(m.row1, v), dot(m.row2, v)}; }
inline matrix_t identity(void) { matrix_t m; m.row0 = (float3)(1, 0, 0); m.row1 = m.row0.yxz; m.row2 = 0; return m; }
int is_done(const pass_t *pass) { return pass->done || !pass->pixels; }
"""

FILTER = """
// Filter NAME.
static inline int wrap_NAME(int i, const int size, const edge_t edge)
{
  switch (edge) {
  case EDGE_WRAP: return (i + size) % size;
  case EDGE_MIRROR: while (i < 0 || i >= size) i = i < 0 ? -i : 2 * size - i - 2; break;
  default: i = min(max(i, 0), size - 1);
  }
  return i;
}

float4 shade_NAME(pass_t *pass, __global const settings_t *settings, float4 colour, float *weight)
{
  matrix_t m = settings->flags & 1 ? settings->turn : identity();
  float3 normal = normalize(turned(m, colour.xyz));
  int steps = 0;
  do { *weight *= 0.5f; steps++; } while (*weight > 1e-3f && steps < pass->settings->counts[1]);
  colour.xyz = mix(colour.xyz, cross(normal, settings->tint.xyz), 0.3333333333f);
  colour.w = isnan(colour.w) ? 0.0f : sqrt(SQUARE(colour.x) + pow(fabs(colour.y), 2.2f)) * exp(-M_PI_F * *weight);
  return select(colour, (float4)0.0f, colour < (float4)(0.0f));
}

__kernel void blur_NAME(__global const SAMPLE *restrict in, __global SAMPLE *out, __local float *tile,
                        __constant float *taps, const unsigned int width, const unsigned int height, float gain)
{
  const size_t x = get_global_id(0), y = get_global_id(1);
  const int lane = get_local_id(0), lanes = get_local_size(0), stride = get_global_size(0);
  float sum = 0.f, window[2 * RADIUS + 1] = {0};
  tile[lane] = x < width ? in[x + y * stride] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int k = -RADIUS; k <= RADIUS; ++k) {
    if (!(weights[k + 2] > 0.0)) continue;
    window[k + RADIUS] = tile[wrap_NAME(lane + k, lanes, EDGE_MIRROR)];
    sum += (float)(window[k + RADIUS] * taps[abs(k)]) / (2. * RADIUS + 1);
  }
  if (x < width && y < height) out[y * width + x] = (SAMPLE)(gain * sum + floor(log(1.0f + sum)) - (int)cos(gain));
}

kernel void tint_NAME(__read_only image2d_t in, __write_only image2d_t out, global float4 *pixels,
                      global const settings_t *settings, global uchar4 *bytes, const float2 centre)
{
  const sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  pass_t pass = {settings, pixels, centre, false};
  float weight = 1.0f - distance(convert_float2(at), centre) / get_image_width(in);
  const float4 colour = shade_NAME(&pass, settings, read_imagef(in, sampler, at), &weight);
  bytes[at.y * get_global_size(0) + at.x] = convert_uchar4_sat(255.0f * colour);
  write_imagef(out, at, is_done(&pass) ? colour : colour * (float4)(weight, weight, weight, 1.0f));
}
"""

STENCIL_PRELUDE = """
#define ADD(x, y) ((x) + (y))
#define SUBTRACT(x, y) ADD(x, NEGATE(y))
#define MULTIPLY(x, y) ((x) * (y))
#define NEGATE(x) (-(x))
#define REAL(x) ((double)(x))
#define AT(p, i) (*(global const double *)&((global const char *)(p))[8 * (i)])
#define CHECK(T, N) __attribute__((overloadable)) void check(T##N v, global T *out) { \\
    union { T##N whole; T lanes[16]; } u = {max(v, (T##N)1) >> 1}; \\
    for (int i = 0; i < N; ++i) if (u.lanes[i] != out[i] || any(v == (T##N)0)) printf("%s: %d", #T, i); }
"""

TEMPLATE_PRELUDE = """
template <class T, T V> struct known { static constexpr T value = V; using type = T; };
template <bool B, class T = void> struct only_if {};
template <class T> struct only_if<true, T> { using type = T; };
template <class... T> struct count : known<int, sizeof...(T)> {};
template <int N> struct triangle : known<int, N + triangle<N - 1>::value> {};
template <> struct triangle<0> : known<int, 0> {};
template <class T, int N> struct row {
    T at[N];
    constexpr T &operator[](int i) { return at[i]; }
    constexpr const T &operator[](int i) const { return at[i]; }
    template <class F> row map(F f) const { row r; for (int i = 0; i < N; ++i) r[i] = f(at[i]); return r; }
};
template <class A, class B> struct both {
    const A &a; const B &b;
    auto operator[](int i) const { return a[i] + b[i]; }
};
template <class A, class B> both<A, B> join(const A &a, const B &b) { return {a, b}; }
template <int I, class E> typename only_if<I == 0, float>::type total(const E &e) { return e[0]; }
template <int I, class E> typename only_if<(I > 0), float>::type total(const E &e) { return e[I] + total<I - 1>(e); }
template <class... T> constexpr auto add(T... x) { return (x + ... + count<T...>::value); }
"""


def cipher_header(dice: random.Random, n: int) -> str:
    """Tables, rounds and long switches, some of them in groups that are skipped."""
    numbers = (f"{dice.getrandbits(32):#010x}," + "\n" * (i % 8 == 7) for i in range(256))
    names = ",\n".join(f"  KEY_{n}_{i} = {dice.getrandbits(31):#x}U" for i in range(32))
    rounds = "".join(
        f"  ROUND(JOIN(MIX_, {i % 3}), {', '.join(dice.sample('abcd', 4))}, "
        f"w{i % 2}[{i % 4}], KEY_{n}_{i}, {i % 30 + 1}u);\n"
        for i in range(32)
    )
    moves = "".join(f"      w{i // 4}[{i % 4}] = align(w{i % 2}[{i % 3}], w0[{i % 4}], offset);\n" for i in range(8))
    cases = "".join(f"    case {i}:\n{moves}      w0[0] = 0;\n\n      break;\n\n" for i in range(12))
    shift = f"SPECIFIERS void shift_{n}(PRIVATE word *w0, PRIVATE word *w1, const word offset)"
    return f"""
/**
 * Part {n} of a library.
 */
#ifndef PART_{n}_H
#define PART_{n}_H
#include "prelude.h"
typedef enum keys_{n} {{\n{names}\n}} keys_{n}_t;
constant word table_{n}[256] = {{\n{" ".join(numbers)}}};
{shift};
{shift}
{{
  #if defined OTHER_VENDOR && WIDTH > 1
  switch (offset % 4)\n  {{\n{cases}  }}
  #else
  switch (offset / 4)\n  {{\n{cases}  }}
  #endif
}}
SPECIFIERS void update_{n}(PRIVATE context_t *context, global const word *data, const int length)
{{
  word w0[4], w1[4];
  // Whole blocks first.
  for (int i = 0, at = 0; at < length - 32; at += 32, i += 8)
  {{
{"".join(f"    w{i // 4}[{i % 4}] = data[i + {i}] | context->w{i // 4}[{i % 4}];{chr(10)}" for i in range(8))}
    shift_{n}(w0, w1, context->used & 31);
  }}
  word a = context->h[0], b = context->h[1], c = context->h[2], d = table_{n}[context->h[3] & 0xff];
{rounds}
  context->h[0] += a; context->h[1] += b; context->h[2] ^= c; context->h[3] = d;
}}
#endif
"""


def ciphers(dice: random.Random, folder: Path) -> str:
    (folder / "prelude.h").write_text(CIPHER_PRELUDE)
    for n in range(60):
        (folder / f"part_{n}.h").write_text(cipher_header(dice, n))
    calls = "".join(f"  update_{n}(&context, data, length);\n" for n in range(0, 60, 2))
    return "".join(f'#include "part_{n}.h"\n' for n in range(60)) + (
        "kernel void run(global word *data, int length) {\n  context_t context = {0};\n"
        f"{calls}  if (context.h[0] == data[get_global_id(0)]) atomic_inc(data);\n}}\n"
    )


def formula(dice: random.Random, depth: int) -> str:
    if depth == 0:
        return dice.choice(["z.x", "z.w", "t", f"{dice.random():.4f}f", f"scene->part.scale{dice.randrange(40)}"])
    a, b = formula(dice, depth - 1), formula(dice, dice.randrange(depth))
    forms = ["{} * {}", "({} + {})", "({} - {})", "{} / {}", "fmax({}, {})", "native_sin({}) * {}", "CLIP(t, {}, {})"]
    return dice.choice([*forms, "dot(z, (float4)({}, {}, 0.0f, 1.0f))"]).format(a, b)


def scene(dice: random.Random, functions: int) -> str:
    fields = "".join(f"\tREAL scale{i};\n\tfloat4 offset{i}; // Of step {i}.\n\tint enabled{i};\n" for i in range(40))
    text = f"{SCENE_PRELUDE}typedef struct\n{{\n{fields}}} part_t;\ntypedef struct {{ part_t part; }} scene_t;\n"
    for n in range(functions):
        steps = "".join(
            f"\tif (scene->part.enabled{i} && i >= {i})\n\t{{\n\t\tconst REAL u = {formula(dice, 3)};\n"
            f"\t\tz = z * u + scene->part.offset{i};\n\t\tz.y -= t;\n\t}}\n\telse t = {formula(dice, 1)};\n"
            for i in dice.sample(range(40), 4)
        )
        text += f"""
/* Step {n}, and a kernel that repeats it. */
static inline float4 step_{n}(float4 z, constant scene_t *scene, int i)
{{
\tREAL t = length(z.xyz);\n{steps}\treturn z;\n}}
kernel void draw_{n}(read_only image2d_t in, write_only image2d_t out, constant scene_t *scene, local float *shared,
                     global float *sums, const int width, const int height)
{{
\tconst int x = get_global_id(0), y = get_global_id(1);
\tif (x >= width || y >= height) return;
\tfloat4 pixel = read_imagef(in, nearest, (int2)(x, y));
\tfor (int i = 0; i < width; i++) pixel += step_{n}(pixel, scene, i) * sums[mad24(y, width, i)];
\twrite_imagef(out, (int2)(x, y), clamp(pixel, 0.0f, 1.0f));
}}
"""
    return text


def filters(folder: Path, count: int) -> str:
    """Everyday image processing, which uses a little of everything."""
    (folder / "filter.h").write_text(FILTER_HEADER, encoding="utf-8")
    return '#include "filter.h"\n' + "".join(FILTER.replace("NAME", str(n)) for n in range(count))


def nested_calls(dice: random.Random, depth: int) -> str:
    """As a computer algebra system writes them: each call is the last argument of the one before."""
    operand = dice.choice(["a", "b", "NEGATE(c)", "AT(grid, 1)", "REAL(0.5)", "MULTIPLY(a, AT(grid, -2))"])
    if depth == 0:
        return operand
    return f"{dice.choice(['ADD', 'MULTIPLY', 'SUBTRACT'])}({operand},{nested_calls(dice, depth - 1)})"


def stencil(dice: random.Random) -> str:
    lines = "".join(f"  const double d{n} = {nested_calls(dice, dice.randrange(40))};\n" for n in range(300))
    overloads = "".join(f"CHECK({t}, {n})\n" for t in ("char", "ushort", "int", "ulong") for n in (2, 3, 4, 8, 16))
    return f"""{STENCIL_PRELUDE}{overloads}
kernel void run(global double *grid, double a, double b, double c) {{\n{lines}  *grid = d0 + d100 + d299;\n}}
"""


def templates() -> str:
    uses = "".join(
        f"  {{ row<{t}, {n}> a{{}}, b = a.map([=]({t} x) {{ return x + add(*out, {n}, triangle<{n}>::value); }});\n"
        f"    *out += total<{n - 1}>(join(join(a, b), a)); }}\n"
        for t in ("int", "float", "short")
        for n in range(2, 14)
    )
    return f"{TEMPLATE_PRELUDE}kernel void run(global float *out) {{\n{uses}}}\n"


def edit(spvc: str, source: Path, name: str) -> None:
    """Types in a file, and asks about a name in it. What the profile never reaches is optimised for size."""
    text = source.read_text()
    lines = text[: text.rindex(name)].split("\n")
    place = {
        "textDocument": {"uri": source.as_uri()},
        "position": {"line": len(lines) - 1, "character": len(lines[-1])},
    }
    with Client([spvc, "lsp"], source.parent) as client:
        for version in range(1, 6):
            client.show(source, f"{text}int typed(int x) {{ return x + {version}; }}\n", version)
            for request in ("hover", "definition", "completion", "documentSymbol", "references"):
                client.request(
                    f"textDocument/{request}", context={"includeDeclaration": True, "triggerKind": 1}, **place
                )
            client.request("workspace/symbol", query=name)
        # The profile is written only on a clean exit.
        client.request("shutdown")
        client.notify("exit")
        client.process.wait(timeout=60)


def project(spvc: str, folder: Path) -> None:
    """Builds many units that share the headers of `ciphers.cl`, and edits them under the watcher."""
    units = folder / "units"
    units.mkdir()
    text = (folder / "ciphers.cl").read_text()
    for n in range(24):
        (units / f"unit_{n}.cl").write_text(text.replace(f"update_{2 * n}(", f"update_{2 * n + 1}("))
    options = [units, f"-I{folder}", "--no-cache", "--message-format", "json"]
    described = [spvc, "build", *options, "-g", "--reflect", "json,c,rust", "--out-dir", folder / "described"]
    subprocess.run(described, cwd=folder, check=True, capture_output=True)

    with subprocess.Popen([spvc, "watch", *options], cwd=folder, stdout=subprocess.PIPE, text=True) as watcher:
        assert watcher.stdout
        finishes = (event for event in map(json.loads, watcher.stdout) if event["event"] == "finished")

        def save(path: Path, text: str) -> None:
            (folder / "draft").write_text(text)
            (folder / "draft").replace(path)
            next(finishes)

        next(finishes)
        for n in range(1, 60):
            save(units / "unit_0.cl", text.replace("get_global_id(0)", f"get_global_id(0) + {n}"))
        for n in range(1, 4):
            save(folder / "prelude.h", "// A comment.\n" * n + CIPHER_PRELUDE)
            save(folder / "prelude.h", f"{CIPHER_PRELUDE}word added_{n}(word a) {{ return a; }}\n")
        watcher.terminate()


def compile_cases(spvc: str, folder: Path) -> None:
    """Cases with the same options share a process, since each process leaves megabytes of counts. Many are refused."""

    def run_or_refuse(*command: str | Path) -> None:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if done.returncode not in (0, 1):
            sys.exit(f"{done.stderr}spvc ended with status {done.returncode}")

    groups: dict[str, list[Path]] = {}
    for case in sorted(TESTS.glob("cases/*/*.cl*")):
        header = re.search(r"(?m)^// options:(.*)", case.read_text(errors="replace"))
        groups.setdefault(header[1] if header else "", []).append(case)
    for options, cases in groups.items():
        start = [spvc, "-j1", *shlex.split(options)]
        run_or_refuse(*start, "-c", *cases)
    run_or_refuse(spvc, "build", "--no-cache", "-target", "vulkan", TESTS / "cases/c12")


def main(spvc: str, folder: Path) -> None:
    def run(source: Path, *option_lists: str) -> None:
        for options in option_lists:
            subprocess.run([spvc, "-o", folder / "out", *options.split(), source], check=True)

    def run_text(name: str, text: str, *option_lists: str) -> None:
        (folder / name).write_text(text)
        run(folder / name, *[f"-j1 {options}" for options in option_lists])

    compile_cases(spvc, folder)
    for kernel in sorted(TESTS.glob("scoreboard/kernels/*.cl")):
        run(kernel, "-target spirv64 -c", "-w", "-target vulkan")
    dice = random.Random(0)
    run_text("ciphers.cl", ciphers(dice, folder), "-c", "-c -w", "-cl-std=CL2.0", "-E", "-target vulkan")
    run_text("scene.cl", scene(dice, 150), "-c", "-w -cl-fast-relaxed-math", "-cl-mad-enable", "-g --reflect=json")
    run_text("filters.cl", filters(folder, 100), "-c", "-c -w", f"-cl-mad-enable -include {folder}/filter.h")
    run_text("filter.cl", filters(folder, 1), *[f"-target spirv64 -c -DSAMPLE=float -I{folder}"] * 20)
    run_text("stencil.cl", stencil(dice), "-c", "-w")
    run_text("templates.clcpp", templates(), *["-cl-std=clc++2021"] * 3)
    build = [spvc, "build", "--cache-dir", folder / "cache", "scene.cl", "ciphers.cl"]
    for _ in ("cold", "from the cache"):
        subprocess.run(build, cwd=folder, check=True, capture_output=True)
    edit(spvc, folder / "ciphers.cl", "update_58")
    edit(spvc, folder / "templates.clcpp", "join")
    project(spvc, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
