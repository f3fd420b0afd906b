"""What must not grow: the watcher's memory with the number of edits, and an edit's time with the number of units."""

import json
import statistics
from pathlib import Path

import edits
import report

MOST_GROWTH = 1.5
EARLY_EDITS = 100
HEADER_EVERY = 50  # so many edits apart, one is to a function that many units share
SAVES = 41


def _watch(manifest: Path, scratch: Path, count: int) -> edits.Watcher:
    """Watches so many hashcat units, each with a -D of its own. Past 40, the sources repeat."""
    sources, options = edits.copy_headers(edits.hashcat(manifest), scratch)
    settings = "sources = {}\n"
    names = []
    for number in range(count):
        source = sources[number % len(sources)]
        name = f"src/OpenCL/{number // len(sources) or ''}{source.name}"
        (scratch / name).write_text(source.read_text())
        names.append(name)
        settings += f'[[file]]\npath = "{name}"\ndefines = ["KERN_TYPE={number}"]\n'
    (scratch / "spvc.toml").write_text(settings.format(json.dumps(names)))
    return edits.Watcher(options, scratch)


def _edit(watcher: edits.Watcher, path: Path, text: str, pause: float) -> float:
    milliseconds, event = watcher.save(path, text, pause)
    if not event["written"]:
        raise report.Failed(f"an edit to {path.name} changed no module")
    return milliseconds


def _judge(title: str, growth: float) -> None:
    print(f"{title}: {growth:.2f} times")
    if growth > MOST_GROWTH:
        raise report.Failed(f"wanted at most {MOST_GROWTH} times")


def memory(manifest: Path, count: int, scratch: Path) -> None:
    kernel, header = scratch / "src/OpenCL" / edits.KERNEL, scratch / "src/OpenCL" / edits.HEADER
    resident = []
    with _watch(manifest, scratch, edits.UNITS) as watcher:
        watcher.finished()
        originals = {path: path.read_text() for path in (kernel, header)}
        for number in range(1, count + 1):
            path, edit = (kernel, edits.in_kernel) if number % HEADER_EVERY else (header, edits.in_shared_function)
            _edit(watcher, path, edit(originals[path], number), pause=0)
            if number in (EARLY_EDITS, count):
                resident.append(watcher.memory_mib("VmRSS"))
                print(f"after {number:6} edits: {resident[-1]:8.1f} MiB")
    _judge("memory", resident[-1] / resident[0])


def _kernel_edit(manifest: Path, count: int, scratch: Path) -> float:
    kernel = scratch / "src/OpenCL" / edits.KERNEL
    with _watch(manifest, scratch, count) as watcher:
        if (built := len(watcher.finished()["written"])) != count:
            raise report.Failed(f"{built} modules for {count} units")
        original = kernel.read_text()
        times = [_edit(watcher, kernel, edits.in_kernel(original, number + 1), pause=0.2) for number in range(SAVES)]
        print(f"{count:4} units: {statistics.median(times):8.2f} ms, in {watcher.memory_mib('VmRSS'):.0f} MiB")
    return statistics.median(times)


def units(manifest: Path, count: int, scratch: Path) -> None:
    few = _kernel_edit(manifest, count // 10, scratch / "few")
    _judge("units", _kernel_edit(manifest, count, scratch / "many") / few)
