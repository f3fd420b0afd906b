"""Random C programs from Csmith, as OpenCL C 2.0 kernels: the checksum must equal gcc's on the host."""

import re
import subprocess
from functools import partial
from pathlib import Path

import cases
import compilers
import module
import report
import tools

SAFE_MATH = Path("/usr/include/csmith/safe_math.h")
FEATURES = (
    "--no-argc --no-comma-operators --no-bitfields --no-packed-struct "
    "--no-volatiles --no-volatile-pointers --max-funcs 4"
).split()
OPTIONS = ["-cl-std=CL2.0", "-w"]
ADDRESS = r"&[glp]_\d+(?:\[[^]]+\]|\.f\d+)*"
WIDTHS = {8: "char", 16: "short", 32: "int", 64: "long"}
PRELUDE = "".join(
    f"typedef signed {name} int{bits}_t;\ntypedef unsigned {name} uint{bits}_t;\n"
    f"#define INT{bits}_MAX {2 ** (bits - 1) - 1}\n#define INT{bits}_MIN (-INT{bits}_MAX - 1)\n"
    f"#define UINT{bits}_MAX {2**bits - 1}{'U' if bits >= 32 else ''}\n"
    for bits, name in WIDTHS.items()
) + (
    "static uint32_t checksum = 1;\n"
    "static void fold(uint64_t v) { checksum = (checksum * 31 + (uint32_t)v) * 31 + (uint32_t)(v >> 32); }\n"
    "#define transparent_crc(value, name, print) fold(value)\n"
    "#define platform_main_begin()\n#define platform_main_end(sum, print)\n#define crc32_gentab()\n"
    "#define STATIC static\n#define LOG_INDEX\n#define LOG_EXEC\n"
    "#define FUNC_NAME(x) (safe_##x)\n#define UNDEFINED(x) (x)\n"
)
HOST_MAIN = 'int printf(const char *, ...);\nint main(void) { program(); printf("%d", (int)checksum); }\n'
KERNEL_MAIN = "kernel void test(global int *out) { program(); out[0] = checksum; }\n"


def program(seed: int, scratch: Path) -> str:
    text = subprocess.run(
        ["csmith", "--seed", str(seed), *FEATURES], cwd=scratch, capture_output=True, text=True, check=True
    ).stdout
    text = text.replace('#include "csmith.h"', "").replace("int main (void)", "static int program(void)")
    text = re.sub(r"if \(print_hash_value\) printf.*", "", text)
    # OpenCL C cannot compare the addresses of a private and a global variable unless they are generic.
    text = re.sub(rf"\(({ADDRESS}) ([=!]=) ({ADDRESS})\)", r"((const void *)\1 \2 (const void *)\3)", text)
    # `long long` is a reserved 128-bit type in OpenCL C.
    return re.sub(r"(?<=[0-9A-FU])LL\b", "L", PRELUDE + _integer_safe_math() + text)


def _integer_safe_math() -> str:
    return re.sub(r"(?ms)^STATIC (float|double|int32_t\nFUNC_NAME\(convert).*?^}", "", SAFE_MATH.read_text())


def _check(
    compiler: list[str], runtimes: list[cases.Launcher], intel: cases.Launcher, seed: int, scratch: Path
) -> None:
    text = program(seed, scratch)
    (scratch / "host.c").write_text("#define INT_MAX 2147483647\n#define INT_MIN (-INT_MAX - 1)\n" + text + HOST_MAIN)
    (scratch / "kernel.cl").write_text(text + KERNEL_MAIN)
    subprocess.run(["gcc", "-w", "-fsigned-char", "host.c", "-o", "host"], cwd=scratch, check=True)
    try:
        expected = subprocess.run([scratch / "host"], capture_output=True, text=True, timeout=1).stdout
    except subprocess.TimeoutExpired:
        raise report.Unfair from None  # Csmith's programs need not end
    module.build(compiler, OPTIONS, scratch / "kernel.cl", scratch / "kernel.spv")
    # Each OpenCL runtime has faults of its own on such programs; a miscompiled one fails on both.
    seen = []
    for launch in runtimes:
        seen.append(_checksum(launch, scratch / "kernel.spv"))
        if seen[-1] == expected:
            return
    if _checksum(intel, scratch / "kernel.cl", *OPTIONS) != expected:
        raise report.Unfair
    raise report.Failed(f"gcc's checksum is {expected}; the runtimes gave: {'; '.join(seen)}")


def _checksum(launch: cases.Launcher, program: Path, *options: str) -> str:
    try:
        return launch(program, 1, 1, options)[0]
    except report.Failed as failure:
        return str(failure)[:60]


def run(compiler: str, runtime: str, seeds: range, only: str, show: bool) -> bool:
    tools.program("csmith")
    tools.debian_file(SAFE_MATH, "libcsmith-dev")
    if show:
        print(program(seeds[0], tools.CACHE) + KERNEL_MAIN)
        return True
    target = cases.target(runtime)
    runtimes = [cases.launcher(name) for name in ([runtime] if target == "vulkan" else ["intel", "pocl"])]
    check = partial(_check, compilers.validated(compiler, target), runtimes, cases.launcher("intel"))
    return report.score(f"csmith, {compiler}", {f"seed {n}": partial(check, n) for n in seeds}, only)
