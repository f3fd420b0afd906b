"""Each feature through each interface, beside its peer. It prints the table that docs/performance.md has."""

import json
import os
import re
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from types import ModuleType

import applications
import cases
import compilers
import corpus
import driver
import edits
import libraries
import speed
import templates
import tools
from lsp import Client
from report import require

EDITS = 5
STARTS = 3


@dataclass
class Source:
    path: Path
    options: list[str]
    # An expression in a kernel's body, to which an edit adds a number.
    mark: str

    def texts(self) -> list[str]:
        """The text after each edit."""
        text = self.path.read_text()
        require(self.mark in text, f"{self.path.name} lacks `{self.mark}`")
        return [text.replace(self.mark, f"{self.mark} + {number}", 1) for number in range(1, EDITS + 1)]

    def copied_to(self, folder: Path) -> "Source":
        """Alone there, so that it can be edited and is a project of its own."""
        (folder / "src").mkdir()
        path = Path(shutil.copy(self.path, folder / "src"))
        return Source(path, [*self.options, f"-I{self.path.parent}"], self.mark)


# The milliseconds of a first compile, and those after each edit.
Times = tuple[float, list[float]]


def _timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1e3


def _process(*command: str | Path) -> float:
    return _timed(partial(subprocess.run, command, env=speed.ENVIRONMENT, check=True, capture_output=True))


def _command(source: Source, texts: list[str], folder: Path) -> Times:
    build = [compilers.spvc(), "build", source.path, *source.options, "--out-dir", folder / "out"]
    first, later = _process(*build, "--no-cache"), []
    _process(*build, "--cache-dir", folder / "cache")
    for text in texts:
        source.path.write_text(text)
        later.append(_process(*build, "--cache-dir", folder / "cache"))
    return first, later


def _watcher(source: Source, texts: list[str], folder: Path) -> Times:
    start = time.perf_counter()
    with edits.Watcher([source.path, *source.options], folder, has_cache=False) as watcher:
        watcher.finished()
        first = (time.perf_counter() - start) * 1e3
        return first, [watcher.save(source.path, text, pause=0.1)[0] for text in texts]


def _keystrokes(command: list[str], source: Source, texts: list[str]) -> Times:
    with Client(command, source.path.parent) as client:
        times = []
        for version, text in enumerate([source.path.read_text(), *texts], 1):
            time.sleep(0.1)
            start = time.perf_counter()
            found = client.show(source.path, text, version)
            times.append((time.perf_counter() - start) * 1e3)
            require(all(each["severity"] != 1 for each in found), f"{command[0]} finds errors in {source.path.name}")
    return times[0], times[1:]


def _server(source: Source, texts: list[str], _: Path) -> Times:
    source.path.with_name("spvc.toml").write_text(f"options = {json.dumps(source.options)}\n")
    return _keystrokes([compilers.spvc(), "lsp"], source, texts)


def _clangd(source: Source, texts: list[str], _: Path) -> Times:
    language = "-xclcpp" if source.path.suffix == ".clcpp" else "-xcl"
    source.path.with_name("compile_flags.txt").write_text("\n".join(["--target=spirv64", language, *source.options]))
    return _keystrokes([tools.program("clangd-22")], source, texts)


def _library(spvc: ModuleType, source: Source, texts: list[str], _: Path) -> Times:
    compile = partial(spvc.Session().compile, options=source.options, name=source.path)
    first, *later = (_timed(partial(compile, text)) for text in [source.path.read_text(), *texts])
    return first, later


def _builds(prefix: list, source: Source, texts: list[str], folder: Path) -> Times:
    host = [*prefix, tools.prefix("intel") / "bin/python", tools.HERE / "load.py"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(host, env=os.environ | {"PYOPENCL_NO_CACHE": "1"}, text=True, **pipes) as runtime:
        # The first build also starts the runtime.
        (folder / "empty.cl").write_text("kernel void empty(void) {}")
        driver.build(runtime, folder / "empty.cl", [])
        times = []
        for text in [source.path.read_text(), *texts]:
            source.path.write_text(text)
            times.append(driver.build(runtime, source.path, source.options)[0])
    return times[0], times[1:]


def _layer(source: Source, texts: list[str], folder: Path) -> Times:
    return _builds(applications.through_spvc(folder / "cache"), source, texts, folder)


def _clang(source: Source, folder: Path) -> float:
    return _process(*compilers.command("clang"), *source.options, "-o", folder / "clang.spv", source.path)


def _row(title: str, cells: list[float | None]) -> None:
    shown = ["" if ms is None else f"{ms:,.0f}" if ms >= 20 else f"{ms:.1f}" for ms in cells]
    print("|", " | ".join([title, *shown]), "|", flush=True)


def measure(dist: Path, manifest: Path, only: str, scratch: Path) -> None:
    def folder() -> Path:
        path = scratch / f"run-{len(list(scratch.iterdir()))}"
        path.mkdir()
        return path

    def through(way: Callable[..., Times], source: Source, starts: int, count: int) -> tuple[float, float | None]:
        """Medians. Only the first of the starts goes on to edits."""
        runs = []
        for texts in [source.texts()[:count]] + [[]] * (starts - 1):
            place = folder()
            runs.append(way(source.copied_to(place), texts, place))
        return statistics.median(first for first, _ in runs), statistics.median(runs[0][1]) if count else None

    library = partial(_library, libraries.python_module(dist, folder()))
    small, large = corpus.units(manifest, "^darktable/.*/bilateral.cl")[0], edits.hashcat(manifest)
    hashcat = Source(large.file, large.options, "get_global_id (0)")
    sources = {
        "darktable's `bilateral.cl`": Source(small.file, small.options, "get_global_id(0)"),
        "hashcat's `m00000_a0-pure.cl`": hashcat,
        "The same with `-g`": replace(hashcat, options=[*hashcat.options, "-g"]),
        "`templates.clcpp`": Source(templates.SOURCE, cases.header(templates.SOURCE, "options").split(), "seed + 4"),
    }
    print("| ms | command | watcher | language server | library | layer | `clang -O0` | clangd | Intel's driver |")
    print("| --- " * 9 + "|")
    for title, source in sources.items():
        if not re.search(only, title):
            continue
        ours = [through(way, source, STARTS, EDITS) for way in (_command, _watcher, _server, library, _layer)]
        # Neither of these two keeps any work, so an edit takes them as long as a first compile.
        clang = _clang(source, scratch)
        # The driver has no C++, and is too slow to be given hashcat's unit twice.
        is_for_driver = source.path.suffix == ".cl" and "-g" not in source.options
        built = through(partial(_builds, []), source, 1, 0)[0] if is_for_driver else None
        first, edited = zip(*ours, (clang, clang), through(_clangd, source, 1, EDITS), (built, built), strict=True)
        _row(f"{title}: a first compile", [*first])
        _row("… after an edit to a kernel", [*edited])

    if only:
        return
    reflecting = replace(hashcat, options=[*hashcat.options, "--reflect=json,c,rust"])
    first, edited = zip(*(through(way, reflecting, STARTS, EDITS) for way in (_command, _watcher)), strict=True)
    _row("hashcat's unit with `--reflect json,c,rust`: a first compile", [*first, *[None] * 6])
    _row("… after an edit to a kernel", [*edited, *[None] * 6])

    listing = [*hashcat.options, "-E", "-o", scratch / "listing", hashcat.path]
    ours, theirs = (
        statistics.median(_process(*compilers.command(name), *listing) for _ in range(STARTS))
        for name in ("spvc", "clang")
    )
    _row("hashcat's unit with `-E`", [ours, None, None, None, None, theirs, None, None])
