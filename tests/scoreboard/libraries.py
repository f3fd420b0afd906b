"""The processor time of a module from the Python and C libraries, beside starting the command or clang."""

import ctypes
import importlib
import itertools
import os
import resource
import statistics
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import ModuleType

import compilers
import corpus
import report
import speed

RUNS = 5
SOURCES = 10_000
MIDDLE = 21  # units, since one says little
LEAST_GAIN = 100
OBJECT = ["-target", "spirv64", "-c"]


class Input(ctypes.Structure):
    _fields_ = [
        ("source", ctypes.c_char_p),
        ("source_size", ctypes.c_size_t),
        ("name", ctypes.c_char_p),
        ("options", ctypes.POINTER(ctypes.c_char_p)),
        ("option_count", ctypes.c_size_t),
        ("device_info", ctypes.c_char_p),
    ]


class Result(ctypes.Structure):
    """The first fields of `spvcl_result`."""

    _fields_ = [("spirv", ctypes.c_void_p), ("spirv_size", ctypes.c_size_t)]


def request_for(unit: corpus.Unit) -> Input:
    source, options = unit.file.read_bytes(), [*OBJECT, *unit.options]
    words = (ctypes.c_char_p * len(options))(*map(str.encode, options))
    return Input(source, len(source), bytes(unit.file), words, len(options))


def through_c(library: ctypes.CDLL, request: Input) -> bytes:
    result = ctypes.POINTER(Result)()
    if library.spvcl_compile(None, ctypes.byref(request), ctypes.byref(result)):
        raise report.Failed(f"the C library does not compile {request.name}")
    module = ctypes.string_at(result.contents.spirv, result.contents.spirv_size)
    library.spvcl_result_free(result)
    return module


def processor_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(work: Callable[[], object]) -> float:
    start = processor_seconds()
    work()
    return (processor_seconds() - start) * 1e3


def small_kernel(number: int) -> str:
    return f"\nkernel void edited(global int *out) {{ *out = {number}; }}\n"


def times(dist: Path, spvc: ModuleType, library: ctypes.CDLL, unit: corpus.Unit) -> list[float]:
    """Milliseconds for the command, Python, C and an edit in a session."""
    source, options = unit.file.read_bytes(), [*OBJECT, *unit.options]
    request = request_for(unit)
    session, numbers = spvc.Session(), itertools.count()

    def process(*command: str | Path) -> bytes:
        return subprocess.check_output(
            [*command, "-o", "-", unit.file], env=speed.ENVIRONMENT, stderr=subprocess.DEVNULL
        )

    def edit() -> None:
        session.compile(source + small_kernel(next(numbers)).encode(), options, name=unit.file)

    ways = [
        lambda: process(dist / "bin/spvc", *options),
        lambda: spvc.compile(source, options, name=unit.file).bytes(),
        lambda: through_c(library, request),
    ]
    if len({way() for way in ways}) != 1:
        raise report.Failed(f"the libraries and the command give different modules for {unit.name}")
    edit()
    # They take turns, so that a slow spell of the machine falls on all alike.
    turns = [[timed(way) for way in [*ways, edit]] for _ in range(RUNS)]
    return [*map(statistics.median, zip(*turns, strict=True))]


def resident_mib() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20


def growth(title: str, compile: Callable[..., object]) -> None:
    """Compiles distinct sources under distinct names. Memory is compared from a tenth of the way on."""
    took, early = [], 0.0
    for number in range(SOURCES):
        took.append(timed(lambda number=number: compile(small_kernel(number), name=f"{number}.cl")))
        if number == SOURCES // 10:
            early = resident_mib()
    grown = resident_mib() - early
    print(f"{SOURCES} one-line kernels {title}: {statistics.median(took) * 1e3:.0f} µs each, {grown:+.1f} MiB")
    if grown > 16:
        raise report.Failed("memory grows with the number of sources")


def python_module(dist: Path, folder: Path) -> ModuleType:
    wheel = next(dist.glob("spvc-*.whl"), None)
    if not wheel:
        raise report.Failed(f"no wheel in {dist}: run .ci/release")
    zipfile.ZipFile(wheel).extractall(folder)
    sys.path.insert(0, str(folder))
    return importlib.import_module("spvc")


def c_library(dist: Path) -> ctypes.CDLL:
    path = dist.resolve() / "lib/libspvcl.so"
    report.require(path.exists(), f"no {path}: run .ci/release")
    return ctypes.CDLL(str(path))


def beside_clang(dist: Path, manifest: Path, only: str, scratch: Path) -> None:
    """Compiles every unit in this process, with no session, and the middle ones by that time with clang too."""
    library = c_library(dist)

    def ours(unit: corpus.Unit, runs: int) -> float:
        work = partial(through_c, library, request_for(unit))
        return statistics.median(timed(work) for _ in range(runs))

    ranked = sorted(corpus.units(manifest, only), key=partial(ours, runs=1))
    first, ratios = max(0, (len(ranked) - MIDDLE) // 2), []
    for unit in ranked[first : first + MIDDLE]:
        command = [*compilers.command("clang"), *unit.options, "-o", scratch / "unit.spv", unit.file]
        if cost := speed.cost(command, 3):
            took, theirs = ours(unit, RUNS), cost[0] * 1e3
            ratios.append(theirs / took)
            print(f"{unit.name:60}{took:8.2f} ms, and {theirs:6.1f} ms for clang -O0")
    report.require(ratios, "clang compiles none of the units")
    ratio = statistics.median(ratios)
    print(f"in-process: {ratio:.0f} times clang -O0, for the middle {len(ratios)} of {len(ranked)} units")
    report.require(ratio >= LEAST_GAIN, f"wanted at least {LEAST_GAIN} times")


def measure(dist: Path, manifest: Path, only: str, scratch: Path) -> None:
    spvc, library = python_module(dist, scratch), c_library(dist)
    growth("through spvc.compile", spvc.compile)
    growth("in one session", spvc.Session().compile)

    columns = "command", "Python", "C", "an edit"
    print(f"{'ms':16}" + "".join(f"{column:>11}" for column in columns))
    rows = []
    for project, units in speed.samples(manifest, only).items():
        counted = [times(dist, spvc, library, unit) for unit in units]
        rows.append([sum(column) for column in zip(*counted, strict=True)])
        print(f"{project:16}" + "".join(f"{took:11.1f}" for took in rows[-1]))
    command, *ours = (statistics.geometric_mean(column) for column in zip(*rows, strict=True))
    for title, took in zip(columns[1:], ours, strict=True):
        print(f"{title}: {command / took:.2f} times as fast as the command")
    if max(ours) > command:
        raise report.Failed("a library is slower than starting the command")
