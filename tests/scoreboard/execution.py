"""How fast the kernels in `kernels/` run, and how fast the driver builds them, beside its own build of their source."""

import json
import os
import re
import statistics
import subprocess
from pathlib import Path

import compilers
import report
import tools

COMPILERS = ["spvc", "clang", "clang-O2"]
MOST_IN_THE_MEAN = 1.05
MOST_FOR_ONE = 1.15
BUILDS = 3
# No driver may keep a build. One thread each gives steadier times.
SETTINGS = {"POCL_KERNEL_CACHE": "0", "POCL_CPU_MAX_CU_COUNT": "1", "DPCPP_CPU_NUM_CUS": "1"}


def _module(compiler: str, source: Path, scratch: Path) -> Path:
    module = scratch / f"{source.stem}.{compiler}.spv"
    done = subprocess.run([*compilers.validated(compiler), "-o", module, source], capture_output=True, text=True)
    if done.returncode:
        raise report.Failed(f"{compiler} on {source.name}: {report.first_complaint(done.stderr)}")
    return module


def _timings(runtime: str, source: Path, scratch: Path) -> tuple[dict, dict[str, dict]]:
    """Those of the source, and of each compiler's module."""
    programs = [source, *(_module(compiler, source, scratch) for compiler in COMPILERS)]
    host = [tools.prefix(runtime) / "bin/python", tools.HERE / "stopwatch.py", source.stem, str(BUILDS), *programs]
    done = subprocess.run(host, capture_output=True, text=True, env=os.environ | SETTINGS)
    if done.returncode:
        raise report.Failed(f"{source.stem} on {runtime}: {report.first_complaint(done.stderr)}")
    own, *modules = map(json.loads, done.stdout.splitlines())
    return own, dict(zip(COMPILERS, modules, strict=True))


def _ratio(times: list[float], reference: list[float]) -> float:
    """The median over the turns. The two times of a turn met the same load, which two minima need not have."""
    return statistics.median(time / other for time, other in zip(times, reference, strict=True))


def _row(name: str, *groups: list[str]) -> None:
    print(f"{name:14}" + "    ".join("".join(f"{cell:>10}" for cell in group) for group in groups), flush=True)


def _misses(runtime: str, sources: list[Path], scratch: Path) -> list[str]:
    """Prints a runtime's table: the source's milliseconds, and the modules' times as ratios to them."""
    _row(runtime, ["run ms", *COMPILERS], ["build ms", *COMPILERS])
    ratios = {what: {compiler: [] for compiler in COMPILERS} for what in ("run", "build")}
    misses = []
    for source in sources:
        own, modules = _timings(runtime, source, scratch)
        groups = []
        for what, columns in ratios.items():
            groups.append([f"{statistics.median(own[what]):.2f}"])
            for compiler, timing in modules.items():
                columns[compiler].append(_ratio(timing[what], own[what]))
                groups[-1].append(f"{columns[compiler][-1]:.2f}")
        _row(source.stem, *groups)
        for compiler in (compiler for compiler, timing in modules.items() if not timing["agrees"]):
            print(f"  the results of {compiler}'s module differ from the source's")
        held = {
            "gives other results": modules["spvc"]["agrees"],
            f"takes over {MOST_FOR_ONE} times as long": ratios["run"]["spvc"][-1] <= MOST_FOR_ONE,
            "is built more slowly": ratios["build"]["spvc"][-1] <= 1,
        }
        misses += [f"{source.stem} {miss}" for miss, holds in held.items() if not holds]

    mean = statistics.geometric_mean
    _row("geometric mean", *(["", *(f"{mean(c):.2f}" for c in columns.values())] for columns in ratios.values()))
    if mean(ratios["run"]["spvc"]) > MOST_IN_THE_MEAN:
        misses.append(f"the mean is over {MOST_IN_THE_MEAN}")
    return [f"{miss} on {runtime}" for miss in misses]


def sources(only: str) -> list[Path]:
    found = [path for path in sorted((tools.HERE / "kernels").glob("*.cl")) if re.search(only, path.stem)]
    report.require(found, "no kernel matches")
    return found


def measure(runtimes: list[str], only: str, scratch: Path) -> None:
    if misses := [miss for runtime in runtimes for miss in _misses(runtime, sources(only), scratch)]:
        raise report.Failed("; ".join(misses))
