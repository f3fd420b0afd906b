"""A whole large project, all of hashcat's units, through each interface. Times are in clang's compiles of one unit."""

import json
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import compilers
import edits
from lsp import Client
from report import require

# The most that each may take.
BARS = {
    "cold build": 0.6,
    "with -g and reflection": 2.5,
    "kernel edit": 0.001,
    "header comment": 0.02,
    "new function in a header": 0.15,
    "workspace symbols again": 0.01,
}
MOST_MIB = 600
EDITS: list[tuple[str, str, Callable[[str, int], str]]] = [
    ("kernel edit", edits.KERNEL, edits.in_kernel),
    ("header comment", edits.COMMON, lambda text, n: "// note\n" * n + text),
    (
        "new function in a header",
        edits.COMMON,
        lambda text, n: f"{text}\nDECLSPEC u32 added_{n} (const u32 a) {{ return a; }}\n",
    ),
]


def _seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def _searches(root: Path, kernel: Path) -> float:
    with Client([compilers.spvc(), "lsp"], root) as client:
        client.show(kernel, kernel.read_text(), 1)
        search = partial(client.request, "workspace/symbol")
        require(search(query="md5_init"), "no symbols")
        queries = "sha1_update", "make_utf16", "m00100_mxx"
        return statistics.median(_seconds(partial(search, query=query)) for query in queries)


def measure(manifest: Path, scratch: Path) -> None:
    unit, root = edits.hashcat(manifest), scratch / "src"
    tree = shutil.copytree(unit.file.parent, root / "OpenCL")
    options = [f"-I{root}" if option.startswith("-I") else option for option in unit.options]
    build = [compilers.spvc(), "build", "--no-cache", "--message-format", "json"]

    def run(*words: str | Path, check: bool = True) -> float:
        return _seconds(lambda: subprocess.run(words, cwd=root, capture_output=True, check=check))

    # Keep the units that build under this one set of options.
    settings = f"options = {json.dumps(options)}\n"
    (root / "spvc.toml").write_text(f'sources = ["OpenCL"]\nexclude = ["inc_*"]\n{settings}')
    run(*build, check=False)
    good = [f"OpenCL/{path.stem}.cl" for path in sorted((root / "spvc-out").glob("m*.spv"))]
    require(len(good) > 1000, f"only {len(good)} units build")
    (root / "spvc.toml").write_text(f"sources = {json.dumps(good)}\n{settings}")

    clang = run(*compilers.command("clang"), *options, "-o", scratch / "clang.spv", tree / edits.KERNEL)
    found = {}
    for name, more in {"cold build": [], "with -g and reflection": ["-g", "--reflect", "json,c,rust"]}.items():
        shutil.rmtree(root / "spvc-out")
        found[name] = run(*build, *more)
    shutil.rmtree(root / "spvc-out")

    with edits.Watcher([root / name for name in good], scratch, has_cache=False) as watcher:
        watcher.finished()
        for name, file, edit in EDITS:
            text = (tree / file).read_text()
            found[name] = statistics.median(watcher.save(tree / file, edit(text, n))[0] for n in (1, 2, 3)) / 1e3
        peak = watcher.memory_mib("VmHWM")
    found["workspace symbols again"] = _searches(root, tree / edits.KERNEL)

    print(f"{'clang -O0, one unit':28}{clang * 1e3:9.1f} ms")
    for name, bar in BARS.items():
        print(f"{name:28}{found[name] * 1e3:9.1f} ms {found[name] / clang:8.4f} of it; the bar is {bar}")
    held = sum(found[name] <= bar * clang for name, bar in BARS.items())
    print(
        f"project: {len(good)} units, {held} of {len(BARS)} times within their bars, and {peak:.0f} MiB in the watcher"
    )
    require(held == len(BARS) and peak <= MOST_MIB, f"wanted every time within its bar, and {MOST_MIB} MiB at most")
