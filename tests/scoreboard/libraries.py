"""The processor time of a module from the Python and C libraries, beside starting the command."""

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
from pathlib import Path
from types import ModuleType

import corpus
import report
import speed

RUNS = 5
SOURCES = 10_000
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
    words = (ctypes.c_char_p * len(options))(*map(str.encode, options))
    request = Input(source, len(source), bytes(unit.file), words, len(options))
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


def measure(dist: Path, manifest: Path, only: str, scratch: Path) -> None:
    wheel = next(dist.glob("spvc-*.whl"), None)
    if not wheel:
        raise report.Failed(f"no wheel in {dist}: run .ci/release")
    zipfile.ZipFile(wheel).extractall(scratch)
    sys.path.insert(0, str(scratch))
    spvc, library = importlib.import_module("spvc"), ctypes.CDLL(str(dist.resolve() / "lib/libspvcl.so"))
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
