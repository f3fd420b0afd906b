"""Small self-checking programs. Their header comments say what must happen (see README.md)."""

import re
import shlex
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

import compilers
import module
import report
import tools
import vulkan

# Runs a program as so many work-items, with options for an OpenCL driver, and gives the first so many ints of `out`.
Launcher = Callable[[Path, int, int, tuple[str, ...]], list[str]]


def header(case: Path, key: str) -> str:
    found = re.search(rf"(?m)^// {key}: *(.*?)\s*$", case.read_text(errors="replace"))
    return found[1] if found else ""


def not_counted_if(case: Path, key: str) -> None:
    """Leaves a case out of the score, and says so, if it has this header."""
    if why := header(case, key):
        print(f"not counted, {case.name}: {key}: {why}", flush=True)
        raise report.Unfair(why)


def find(folder: Path) -> dict[str, Path]:
    return {str(case.relative_to(folder)): case for case in sorted(folder.rglob("*.cl*"))}


def _finish(command: list, environment: dict[str, str] | None = None) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace", timeout=60)
    except subprocess.TimeoutExpired:
        raise report.Failed("the kernel gave no result in 60 s") from None


def _on_opencl(python: Path, program: Path, items: int, count: int, options: tuple[str, ...]) -> list[str]:
    done = _finish([python, tools.HERE / "launch.py", program, str(items), str(count), *options])
    printed = re.search(r"(?m)^out: (.*)", done.stdout)
    if not printed:
        raise report.Failed(f"runtime, status {done.returncode}: " + report.first_complaint(done.stderr))
    return printed[1].split()


def _on_vulkan(runner: Path, environment: dict[str, str], program: Path, items: int, count: int, _: tuple) -> list[str]:
    return vulkan.values(_finish([runner, "--validate", "run-cases", program, str(items)], environment), count)


def launcher(runtime: str) -> Launcher:
    """Installs the runtime if need be."""
    if target(runtime) == "vulkan":
        return partial(_on_vulkan, vulkan.runner(), vulkan.environment())
    return partial(_on_opencl, tools.prefix(runtime) / "bin/python")


def target(runtime: str) -> str:
    return "vulkan" if runtime == "lavapipe" else "spirv64"


def check_values(
    compiler: list[str], launch: Launcher, options: list[str], case: Path, values: str, scratch: Path
) -> None:
    module.build(compiler, options, case, scratch / "case.spv")
    if header(case, "compile-only"):
        return
    expected = values.split()
    # Intel's runtime links its 2.0 builtins only if told the language version again.
    again = ("-cl-std=CL3.0",) if re.search(r"-cl-std=(CL[23]|clc)", " ".join(options), re.I) else ()
    actual = launch(scratch / "case.spv", int(header(case, "items") or 1), len(expected), again)
    if actual != expected:
        raise report.Failed(f"got {' '.join(actual)}, expected {' '.join(expected)}")


def _check(compiler: list[str], launch: Launcher, is_vulkan: bool, case: Path, scratch: Path) -> None:
    options = shlex.split(header(case, "options"))
    line = header(case, "reject")
    if line or (is_vulkan and header(case, "not-on-vulkan")):
        try:
            module.build(compiler, options, case, scratch / "case.spv")
        except module.Refused as refusal:
            if refusal.status == 1 and re.search(rf"{re.escape(case.name)}:{line or '[0-9]+'}:", refusal.output):
                return
            raise report.Failed(f"wanted an error on line {line or 'any'}, got {refusal}") from None
        raise report.Failed("accepted")
    check_values(compiler, launch, options, case, header(case, "expect"), scratch)


def run(compiler: str, runtime: str, folder: Path, only: str) -> bool:
    command = compilers.validated(compiler, target(runtime))
    check = partial(_check, command, launcher(runtime), target(runtime) == "vulkan")
    checks = {name: partial(check, case) for name, case in find(folder).items()}
    return report.score(f"cases, {compiler} on {runtime}", checks, only)
