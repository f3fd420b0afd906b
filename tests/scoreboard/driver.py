"""The whole wait after an edit to one kernel of darktable's basic.cl: from the save until the runtime has built it.

With `--split-kernels` the runtime gets that kernel alone. Without spvc it builds the whole source again.
"""

import json
import re
import shutil
import statistics
import subprocess
import time
from pathlib import Path

import corpus
import edits
import report
import tools

LEAST_GAIN = 20
SOURCE_BUILDS = 3


def build(runtime: subprocess.Popen, path: Path | str, options: list[str]) -> tuple[float, list[str]]:
    """The milliseconds that the runtime took, and the kernels that it then had."""
    start = time.perf_counter()
    print(json.dumps([str(path), options]), file=runtime.stdin, flush=True)
    if not (answer := runtime.stdout.readline()):
        raise report.Failed(f"the runtime could not build {path}")
    return (time.perf_counter() - start) * 1e3, json.loads(answer)


def _edited(source: Path, kernel: str) -> tuple[Path, str]:
    """The file that defines a kernel, which is the source or one that it includes, with a line added there."""
    opening = rf"void\s+{kernel}\s*\([^{{;]*\{{"
    included = [source.with_name(name) for name in re.findall(r'#include "(.*)"', source.read_text())]
    for path in [source, *included]:
        text, count = re.subn(opening, r"\g<0> if (get_global_id(0) == 1000000) return;", path.read_text())
        if count:
            return path, text
    raise report.Failed(f"cannot find the definition of {kernel}")


def measure(manifest: Path, runtime_name: str, only: str, scratch: Path) -> None:
    unit = corpus.units(manifest, "^darktable/.*/basic.cl")[0]
    tree = shutil.copytree(unit.file.parent, scratch / "src/kernels")
    source = tree / unit.file.name
    options = [f"-I{tree}" if option.startswith("-I") else option for option in unit.options]
    host = [tools.prefix(runtime_name) / "bin/python", tools.HERE / "load.py"]
    with (
        subprocess.Popen(host, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as runtime,
        edits.Watcher([source, "--split-kernels", *options], scratch) as watcher,
    ):
        kernels = [kernel for kernel in watcher.finished()["kernels"] if re.search(only, kernel)]
        if not kernels:
            raise report.Failed("no kernel matches")
        # The median leaves out the first build, which also starts the runtime.
        whole = statistics.median(build(runtime, source, options)[0] for _ in range(SOURCE_BUILDS))
        compiles, waits = [], []
        for kernel in kernels:
            compiled, event = watcher.save(*_edited(source, kernel))
            if event["kernels"] != [kernel] or len(event["written"]) != 1:
                raise report.Failed(f"an edit to {kernel} gave {event}")
            built, names = build(runtime, scratch / event["written"][0], [])
            if names != [kernel]:
                raise report.Failed(f"the module of {kernel} holds {names}")
            compiles.append(compiled)
            waits.append(compiled + built)

    wait = statistics.median(waits)
    print(f"the runtime's build of the source: {whole:8.1f} ms")
    print(f"from the save to the module:       {statistics.median(compiles):8.1f} ms")
    print(f"from the save to the built kernel: {wait:8.1f} ms (the slowest {max(waits):.1f})")
    print(
        f"driver: {whole / wait:.1f} times {runtime_name}'s build of the source, for the median of {len(waits)} kernels"
    )
    if whole / wait < LEAST_GAIN:
        raise report.Failed(f"wanted at least {LEAST_GAIN} times")
