"""The edit loop: `spvc watch` on 40 hashcat units, timed from the save to the finished event, beside clang.

After each kind of edit the watcher's outputs must equal those of a clean build, byte for byte.
"""

import json
import queue
import shutil
import statistics
import subprocess
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

import compilers
import corpus
import module
import report

UNITS = 40
MEANINGS = 8  # the most ways in which those units may read one shared function
MOST_MS_FOR_VULKAN = 10  # for a kernel edit
KERNEL, HEADER, COMMON = "m00000_a0-pure.cl", "inc_hash_md5.cl", "inc_common.cl"


class Watcher:
    """`spvc watch`, run in a scratch folder that gets its modules in `out` and its cache in `cache`."""

    def __init__(self, arguments: list, scratch: Path, has_cache: bool = True):
        # Drafts have a folder of their own: a watcher may rightly watch the parent of an include path.
        self.draft = scratch / "drafts/draft"
        self.draft.parent.mkdir()
        folders = ["--out-dir", scratch / "out", *(["--cache-dir", scratch / "cache"] if has_cache else ["--no-cache"])]
        command = [compilers.spvc(), "watch", *arguments, *folders, "--message-format", "json"]
        self.process = subprocess.Popen(command, cwd=scratch, stdout=subprocess.PIPE, text=True)
        self.lines = queue.Queue()
        threading.Thread(target=lambda: [self.lines.put(line) for line in self.process.stdout], daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()

    def finished(self) -> dict:
        while True:
            try:
                event = json.loads(self.lines.get(timeout=120))
            except queue.Empty:
                raise report.Failed("no finished event in 120 s") from None
            if event["event"] == "finished":
                if event["errors"]:
                    raise report.Failed(f"the rebuild reported errors: {event}")
                return event

    def save(self, path: Path, text: str, pause: float = 0.2) -> tuple[float, dict]:
        """Saves as editors do, by renaming; returns the milliseconds until the rebuild ended."""
        self.draft.write_text(text)
        time.sleep(pause)
        while not self.lines.empty():
            self.lines.get()
        start = time.perf_counter()
        self.draft.replace(path)
        event = self.finished()
        return (time.perf_counter() - start) * 1e3, event

    def memory_mib(self, measure: str) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(f"{measure}:")[1].split()[0]) / 1024


def _modules(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.spv")}


def _validate(folder: Path, target: str) -> None:
    for path in folder.rglob("*.spv"):
        built = module.read(path)
        # `true` stands for a compiler that has written the module already.
        verdict = subprocess.run([*compilers.validator(target), "true", path, "-"])
        if verdict.returncode or built.imported_functions or not built.kernels:
            raise report.Failed(f"{path.name} is not a valid, complete program")


def _timed(command: list) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return (time.perf_counter() - start) * 1e3


def hashcat(manifest: Path) -> corpus.Unit:
    return corpus.units(manifest, f"^hashcat/0/{KERNEL}")[0]


def copy_headers(unit: corpus.Unit, scratch: Path) -> tuple[list[Path], list[str]]:
    """Fills `src/OpenCL`. Returns the main files to add, and their options but for KERN_TYPE."""
    tree = scratch / "src/OpenCL"
    tree.mkdir(parents=True)
    for path in unit.file.parent.glob("inc_*"):
        shutil.copy(path, tree)
    options = [f"-I{tree.parent}" if o.startswith("-I") else o for o in unit.options if not o.startswith("-DKERN_TYPE")]
    return sorted(unit.file.parent.glob("m00[01]*_a[013]-pure.cl"))[:UNITS], options


def in_kernel(text: str, number: int) -> str:
    return text.replace("get_global_id (0)", f"get_global_id (0) + {number}", 1)


def in_shared_function(text: str, number: int) -> str:
    return text.replace("= MD5M_A;", f"= {number};", 1)


def measure(target: str, manifest: Path, scratch: Path) -> None:
    tree = scratch / "src/OpenCL"
    chosen, options = copy_headers(hashcat(manifest), scratch)
    # As in hashcat, each unit has a KERN_TYPE of its own.
    for number, path in enumerate(chosen):
        (tree / path.name).write_text(f"#define KERN_TYPE {number}\n{path.read_text()}")
    inputs = [*(tree / path.name for path in chosen), *options, "-target", target]
    # For Vulkan a function is emitted once for each of its clones.
    stages = ("checked", "lowered") if target == "vulkan" else ("checked", "lowered", "emitted")

    def build(out: str, *cache: str | Path) -> float:
        shutil.rmtree(scratch / out, ignore_errors=True)
        return _timed([compilers.spvc(), "build", *inputs, "--out-dir", scratch / out, *cache])

    clang = _timed([*compilers.command("clang"), *options, "-o", scratch / "clang.spv", tree / KERNEL])
    print(f"clang -O0, one unit:            {clang:8.1f} ms")
    print(f"{len(chosen)} units, no cache:             {build('clean', '--no-cache'):8.1f} ms")
    _validate(scratch / "clean", target)
    build("clean", "--cache-dir", scratch / "cache")
    print(f"{len(chosen)} units, from the disk cache:  {build('clean', '--cache-dir', scratch / 'cache'):8.1f} ms")

    watched = (scratch / "out" / KERNEL).with_suffix(".spv")

    def series(title: str, name: str, saves: int, edit: Callable[[str, int], str], redone: range) -> float:
        changes_output = 0 not in redone
        original, before = (tree / name).read_text(), _modules(scratch / "out")
        results, previous = [], before
        for number in range(1, saves + 1):
            results.append(watcher.save(tree / name, edit(original, number)))
            if changes_output and watched.read_bytes() == previous[Path(watched.name)]:
                raise report.Failed(f"{title}: finished came before the new module was in place")
            previous = after = _modules(scratch / "out")
        median, last = statistics.median(ms for ms, _ in results), results[-1][1]
        print(
            f"{title + ':':32}{median:8.1f} ms (the first {results[0][0]:.1f}), "
            f"{len(last['written'])} written, {last['functions']}"
        )
        if any(event["functions"][key] not in redone for _, event in results[1:] for key in stages):
            raise report.Failed(f"{title}: wanted {redone[0]} to {redone[-1]} functions redone")
        build("clean", "--no-cache")
        if after != _modules(scratch / "clean") or len(after) != len(chosen):
            raise report.Failed(f"{title}: the outputs differ from a clean build's")
        if (after != before) != changes_output or bool(last["written"]) != changes_output:
            raise report.Failed(f"{title}: the outputs {'did not change' if changes_output else 'were rewritten'}")
        return median

    with Watcher(inputs, scratch) as watcher:
        watcher.finished()
        kernel = series("a line of one kernel", KERNEL, 21, in_kernel, range(1, 2))
        series("a line of a shared function", HEADER, 5, in_shared_function, range(1, MEANINGS + 1))
        series("a comment in every unit", COMMON, 5, lambda text, n: "// note\n" * n + text, range(1))
        print(
            f"edits: {clang / kernel:.0f} times clang -O0 on a kernel edit; "
            f"the watcher peaked at {watcher.memory_mib('VmHWM'):.0f} MiB"
        )
    if target == "vulkan":
        report.require(kernel <= MOST_MS_FOR_VULKAN, f"a kernel edit takes over {MOST_MS_FOR_VULKAN} ms")
