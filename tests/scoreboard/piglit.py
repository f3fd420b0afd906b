"""piglit's OpenCL program tests: each is compiled offline, validated, run, and its values checked."""

import os
import shlex
import subprocess
from functools import partial
from pathlib import Path

import compilers
import report
import tools

FOLDERS = ["tests/cl/program", "generated_tests/cl"]
# These crash at random even from source: the first runs 24 work-items over buffers of 8.
UNSOUND = ["execute/bswap.cl", "execute/clz-optimizations.cl"]


def _failure(root: Path, test: Path, env: dict[str, str]) -> str | None:
    try:
        done = subprocess.run(
            [root / "bin/cl-program-tester", test],
            cwd=test.parent,
            env=env,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=300,
        )
    except subprocess.TimeoutExpired:
        return "no result in 300 s"
    if 'PIGLIT: {"result": "pass" }' in done.stdout:
        return None
    return f"status {done.returncode}: " + report.first_complaint(done.stderr + done.stdout)


def _check(root: Path, test: Path, runtimes: dict[str, dict], offline: dict[str, str], _scratch: Path) -> None:
    """Judges on the first runtime that passes the test from source: their own faults vary with the processor."""
    for name, env in runtimes.items():
        failure = _failure(root, test, env | offline)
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
    offline = {"LD_PRELOAD": str(tools.shim()), "SHIM_CC": shlex.join(compilers.validated(compiler))}
    tests = {
        str(test.relative_to(root / folder)): test
        for folder in FOLDERS
        for test in sorted((root / folder).rglob("*"))
        if test.suffix in (".cl", ".program_test")
    }
    checks = {
        name: partial(_check, root, test, runtimes, offline) for name, test in tests.items() if name not in UNSOUND
    }
    return report.score(f"piglit, {compiler}", checks, only)
