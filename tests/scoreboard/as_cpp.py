"""OpenCL C that clang also accepts as C++ for OpenCL must compile as that, and the cases give the same values."""

import hashlib
import re
import shlex
import subprocess
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import cases
import compilers
import corpus
import report
import tools


def as_cpp(options: list[str]) -> list[str]:
    return [*(option for option in options if not option.lower().startswith("-cl-std=")), "-cl-std=clc++2021"]


@cache
def _clang_version() -> bytes:
    return subprocess.run(["clang-22", "--version"], capture_output=True, check=True).stdout


def _require_clang_accepts(options: list[str], source: Path) -> None:
    """Verdicts are kept, since clang is slow. The key leaves out headers, which a package pins."""
    key = hashlib.sha256(_clang_version() + shlex.join(options).encode() + source.read_bytes()).hexdigest()
    record = tools.CACHE / "as-cpp" / key
    if not record.exists():
        judge = ["clang-22", "-target", "spirv64", "-fsyntax-only", "-w", *options, source]
        done = subprocess.run(judge, capture_output=True, text=True, errors="replace")
        if done.returncode and not re.search(r":\d+:\d+: (fatal )?error", done.stderr):
            raise report.Failed("clang gave no verdict: " + report.first_complaint(done.stderr))
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(f"refused\n{done.stderr[:2000]}" if done.returncode else "accepted")
    if record.read_text() != "accepted":
        raise report.Unfair("not C++ to clang")


def _case(compiler: list[str], launch: cases.Launcher, case: Path, scratch: Path) -> None:
    cases.not_counted_if(case, "not-as-cpp")
    options = as_cpp(shlex.split(cases.header(case, "options")))
    _require_clang_accepts(options, case)
    values = cases.header(case, "expect-as-cpp") or cases.header(case, "expect")
    cases.check_values(compiler, launch, options, case, values, scratch)


def _unit(compiler: list[str], unit: corpus.Unit, scratch: Path) -> None:
    options = as_cpp(unit.options)
    try:
        corpus.check(compiler, replace(unit, options=options), scratch)
    except report.Failed:
        _require_clang_accepts(options, unit.file)
        raise


def run(compiler: str, runtime: str, folder: Path, manifest: Path, only: str) -> bool:
    tools.program("clang-22")
    command, launch = compilers.validated(compiler), cases.launcher(runtime)
    checks = {
        name: partial(_case, command, launch, case)
        for name, case in cases.find(folder).items()
        if name.startswith(("c12/", "c20/")) and not cases.header(case, "reject")
    }
    checks |= {unit.name: partial(_unit, command, unit) for unit in corpus.units(manifest, only)}
    return report.score(f"as-cpp, {compiler} on {runtime}", checks, only)
