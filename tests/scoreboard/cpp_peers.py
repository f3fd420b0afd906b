"""Holds the C++ cases themselves against the peers: clang gives the verdict, and g++ on the host the values."""

import re
import shlex
import subprocess
from functools import partial
from pathlib import Path

import cases
import report
import templates
import tools


def _verdict(clang: str, case: Path, _scratch: Path) -> None:
    options = shlex.split(cases.header(case, "options"))
    done = subprocess.run(
        [clang, "-target", "spirv64", "-fsyntax-only", *options, case], capture_output=True, text=True
    )
    first_error = re.search(rf"{re.escape(case.name)}:(\d+):\d+: (?:fatal )?error", done.stderr)
    line = cases.header(case, "reject")
    agrees = bool(first_error and first_error[1] == line) if line else done.returncode == 0
    if not agrees:
        cases.not_counted_if(case, "clang-differs")
        raise report.Failed(report.first_complaint(done.stderr).split("/")[-1] if done.returncode else "accepted")
    if cases.header(case, "clang-differs"):
        raise report.Failed("marked `clang-differs`, but clang agrees")


def _values(gxx: str, case: Path, scratch: Path) -> None:
    cases.not_counted_if(case, "not-on-host")
    program = scratch / "case"
    # The sanitizer keeps a case from expecting what undefined behaviour happens to give.
    flags = ["-std=c++17", "-w", "-fsanitize=undefined", "-fno-sanitize-recover", "-include", tools.HERE / "host.hpp"]
    for command in [gxx, *flags, "-x", "c++", case, "-o", program], [program]:
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
        if done.returncode:
            raise report.Failed(report.first_complaint(done.stderr))
    expected = cases.header(case, "expect").split()
    actual = done.stdout.split()[: len(expected)]
    if actual != expected:
        raise report.Failed(f"got {' '.join(actual)}, expected {' '.join(expected)}")


def run(folder: Path, only: str) -> bool:
    found = {name: case for name, case in cases.find(folder).items() if case.suffix == ".clcpp"}
    found[templates.SOURCE.name] = templates.SOURCE
    clang, gxx = tools.program("clang-22"), tools.program("g++")
    verdicts = {name: partial(_verdict, clang, case) for name, case in found.items()}
    values = {name: partial(_values, gxx, case) for name, case in found.items() if cases.header(case, "expect")}
    passed = report.score("cpp-peers, clang's verdicts", verdicts, only)
    if any(re.search(only, name) and not cases.header(found[name], "not-on-host") for name in values):
        passed &= report.score("cpp-peers, g++'s values", values, only)
    return passed
