"""Time and memory are linear: each kind of thing is compiled at one size, and at ten times that."""

import re
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import compilers
import cpp_scaling
import editor_scaling
import report
import speed
from repetition import Files, each, kernel

FACTOR = 10
# Quadratic work would grow 100 times. Linear work grows more than 10, since its tables outgrow the caches.
MOST_GROWTH = 30
TABLE_ELEMENTS = 1_000_000


def table(count: int, entries: str) -> Files:
    return kernel("x = table[x];\n", f"constant int table[{count}] = {{\n{entries}}};\n")


def switch(count: int, case: str) -> str:
    return f"switch (x) {{\n{each(count, case)}}}\n"


def members(count: int) -> Files:
    record = f"struct s {{\n{each(count, 'int m@;')}}};\n"
    return kernel("global struct s *p = (global struct s *)out;\n" + each(count, "x += p->m@ * p->m@;"), record)


def includes(count: int) -> Files:
    headers = {f"{i}.h": f"#pragma once\nint f{i}(int x) {{ return x * {i}; }}\n" for i in range(count)}
    return headers | kernel(each(count, "x = f@(x);"), each(count, '#include "@.h"'))


def units(count: int) -> Files:
    return {f"{i}.cl": kernel(each(20, f"x = x * {i} + out[@];"))["main.cl"] for i in range(count)}


def file_tables(count: int) -> Files:
    sources = {f"u{i}.cl": kernel("x = A;\n")["main.cl"] for i in range(count)}
    return sources | {"spvc.toml": each(count, '[[file]]\npath = "u@.cl"\ndefines = ["A=@"]')}


def gotos(count: int) -> Files:
    jumps = (f"l{i}: x += out[{i}]; if (x & 1) goto l{(i * 7919 + 13) % count};\n" for i in range(count))
    return kernel("".join(jumps))


def overloads(count: int) -> Files:
    overload = "struct s@ { int m; }; __attribute__((overloadable)) int f(struct s@ s) { return s.m + @; }"
    return kernel(each(count, "x = f((struct s@){x});"), each(count, overload))


def inexact_overloads(parameters: str, arguments: str, count: int) -> Files:
    overload = f"struct s@ {{ int m; }}; __attribute__((overloadable)) int f({parameters}) {{ return @; }}"
    return kernel(each(count, f"x += f({arguments});"), each(count, overload))


def chained_kernels(count: int) -> Files:
    chain = each(count, "kernel void k$(global int *out) { k@(out + get_global_id(0)); }")
    return {"main.cl": "kernel void k0(global int *out) { *out = 1; }\n" + chain}


def long_struct_in_functions(count: int) -> Files:
    record = f"struct s {{\n{each(2 * count, 'int m@;')}}};\n"
    functions = each(count, "int f@(global struct s *p) { return p->m@; }")
    return kernel(each(count, "x += f@((global struct s *)out);"), record + functions)


# Each with its smaller size, at which the work is several times that of an empty kernel.
KINDS: dict[str, tuple[int, Callable[[int], Files]]] = {
    "functions": (2000, lambda n: kernel(each(n, "x = f@(x);"), each(n, "int f@(int x) { return x * @ + 1; }"))),
    "statements": (5000, lambda n: kernel(each(n, "x = x * @ + out[@];"))),
    "locals": (5000, lambda n: kernel(each(n, "int v@ = out[@];") + each(n, "x += v@;"))),
    "blocks": (2000, lambda n: kernel(each(n, "if (x & @) { int v = out[@]; while (v < x) x -= v; }"))),
    "switch cases": (3000, lambda n: kernel(switch(n, "case @: x += out[@]; break;"))),
    "struct members": (1500, members),
    "macros": (5000, lambda n: kernel(each(n, "x = M@(x);"), each(n, "#define M@(a) ((a) * @)"))),
    "includes": (500, includes),
    "initializer elements": (20_000, lambda n: table(n, each(n, "@,"))),
    "units": (100, units),
    "[[file]] tables": (400, file_tables),
    # Shapes that a simple algorithm gets wrong.
    "descending designators": (20_000, lambda n: table(n, each(n, f"[{n} - $] = @,"))),
    "tangled gotos": (2000, gotos),
    "a variable for each case": (
        1000,
        lambda n: kernel(each(n, "int v@ = @;") + switch(n, "case @: v@ = out[@]; break;") + each(n, "x += v@;")),
    ),
    "overloads": (1000, overloads),
    "chained kernels": (1000, chained_kernels),
    "a long struct in functions": (1000, long_struct_in_functions),
    "inexact overloads": (1000, partial(inexact_overloads, "struct s@ s, long l", "(struct s@){x}, x")),
    "overloads for pointers": (
        1000,
        partial(inexact_overloads, "global const struct s@ *s", "(global struct s@ *)out"),
    ),
    **{f"C++ {name}": kind for name, kind in cpp_scaling.KINDS.items()},
}


def _cost(files: Files) -> tuple[float, float]:
    """CPU seconds and peak MiB for a build of these files on one thread."""
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in files.items():
            Path(scratch, name).write_text(text)
        cost = speed.cost([compilers.spvc(), "build", scratch, "--no-cache", "-j1", f"--out-dir={scratch}/out"], 3)
    if not cost:
        raise report.Failed("it does not compile")
    return cost


def _grows_linearly(
    name: str,
    count: int,
    generate: Callable[[int], Files],
    cost: Callable[[Files], tuple[float, float]],
    empty: tuple[float, float],
) -> bool:
    small, large = cost(generate(count)), cost(generate(count * FACTOR))
    time, memory = ((many - none) / (few - none) for none, few, many in zip(empty, small, large, strict=True))
    is_linear = max(time, memory) <= MOST_GROWTH
    print(
        f"{name:36}{count:7}{small[0] * 1e3:8.0f}{large[0] * 1e3:8.0f}{time:7.1f}"
        f"{small[1]:8.0f}{large[1]:8.0f}{memory:7.1f}{'' if is_linear else '  FAIL'}",
        flush=True,
    )
    return is_linear


def measure(only: str, _scratch: Path) -> None:
    empty = _cost(kernel(""))
    print(f"The ratios leave out what an empty kernel takes: {empty[0] * 1e3:.1f} ms and {empty[1]:.0f} MiB")
    print(f"{'':36}{'count':>7}{'ms':>8}{'x10':>8}{'ratio':>7}{'MiB':>8}{'x10':>8}{'ratio':>7}")
    verdicts = [_grows_linearly(name, *KINDS[name], _cost, empty) for name in KINDS if re.search(only, name)]
    idle = editor_scaling.idle_cost()
    for name, (count, generate, request) in editor_scaling.KINDS.items():
        if re.search(only, name):
            verdicts.append(_grows_linearly(name, count, generate, partial(editor_scaling.cost, request=request), idle))
    seconds, peak = _cost(table(TABLE_ELEMENTS, each(TABLE_ELEMENTS, "@,")))
    print(f"a table of {TABLE_ELEMENTS:,} elements: {seconds * 1e3:.0f} ms and {peak:.0f} MiB")
    print(f"scaling: {sum(verdicts)} of {len(verdicts)}")
    if not (verdicts and all(verdicts)):
        raise report.Failed(f"wanted at most {MOST_GROWTH} times the cost for {FACTOR} times the size")
