"""piglit's OpenCL program tests: each is compiled, validated, run, and its values checked.

spvc compiles them under `spvc run --strict`, and a peer through `shim.c`.
"""

import os
import shlex
import subprocess
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import compilers
import report
import tools

FOLDERS = ["tests/cl/program", "generated_tests/cl"]
# These crash at random even from source: the first runs 24 work-items over buffers of 8.
UNSOUND = ["execute/bswap.cl", "execute/clz-optimizations.cl"]


def _failure(root: Path, test: Path, env: dict[str, str], prefix: Sequence[str] = ()) -> str | None:
    try:
        done = subprocess.run(
            [*prefix, root / "bin/cl-program-tester", test],
            cwd=test.parent,
            env=env,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=300,
        )
    except subprocess.TimeoutExpired:
        return "no result in 300 s"
    # A fault must not pass for the refusal that some tests expect.
    if "panicked" in done.stderr:
        return f"status 70: {report.first_complaint(done.stderr)}"
    if 'PIGLIT: {"result": "pass" }' in done.stdout:
        return None
    return f"status {done.returncode}: " + report.first_complaint(done.stderr + done.stdout)


def _check(root: Path, test: Path, runtimes: dict[str, dict], compiler: str, scratch: Path) -> None:
    """Judges on the first runtime that passes the test from source: their own faults vary with the processor."""
    if compiler.startswith("spvc"):
        prefix = [compilers.spvc(), "run", "--strict", "--no-cache", "--"]
        # In the compiler's place stands a command that saves the module from standard input. Several may run at once.
        save = ["sh", "-c", 'cat >"$1"', "-o"]
        validator = [tools.HERE / "validated", tools.spirv_tool("spirv-val"), *save]
        variables = {"OPENCL_LAYERS": str(tools.shim("spy")), "SPY_LOG": os.devnull}
        variables["SPY_VALIDATOR"] = f"{shlex.join(map(str, validator))} {shlex.quote(str(scratch))}/$$.spv -"
    else:
        prefix = []
        variables = {"LD_PRELOAD": str(tools.shim()), "SHIM_CC": shlex.join(compilers.validated(compiler))}
    for name, env in runtimes.items():
        failure = _failure(root, test, env | variables, prefix)
        if not failure:
            return
        if failure.startswith("status 70") or not _failure(root, test, env):
            raise report.Failed(f"on {name}, {failure}")
    raise report.Unfair


def run(compiler: str, runtime: str, only: str) -> bool:
    root = next(tools.package("deb", "piglit").glob("usr/lib/*/piglit"))
    runtimes = {
        name: os.environ | {"LD_LIBRARY_PATH": f"{root}/lib:{tools.prefix(name)}/lib"}
        for name in sorted(["intel", "pocl"], key=lambda name: name != runtime)
    }
    # The checks run side by side, and must not each build it.
    tools.shim("spy" if compiler.startswith("spvc") else "shim")
    tests = {
        str(test.relative_to(root / folder)): test
        for folder in FOLDERS
        for test in sorted((root / folder).rglob("*"))
        if test.suffix in (".cl", ".program_test")
    }
    checks = {
        name: partial(_check, root, test, runtimes, compiler) for name, test in tests.items() if name not in UNSOUND
    }
    return report.score(f"piglit, {compiler}", checks, only)
