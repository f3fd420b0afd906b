"""The edit loop: `spvc watch` on 40 hashcat units, timed from the save to the finished event, beside clang.

After each kind of edit the watcher's outputs must equal those of a clean build, byte for byte.
"""

import json
import queue
import shutil
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

import compilers
import corpus
import module
import report
import tools

UNITS = 40
MEANINGS = 8  # the most ways in which those units may read one shared function
KERNEL, HEADER, COMMON = "m00000_a0-pure.cl", "inc_hash_md5.cl", "inc_common.cl"


class Watcher:
    def __init__(self, command: list):
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.lines = queue.Queue()
        threading.Thread(target=lambda: [self.lines.put(line) for line in self.process.stdout], daemon=True).start()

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

    def save(self, path: Path, text: str) -> tuple[float, dict]:
        """Saves as editors do, by renaming; returns the milliseconds until the rebuild ended."""
        # The draft has a folder of its own: a watcher may rightly watch the parent of an include path.
        draft = path.parents[2] / "drafts/draft"
        draft.write_text(text)
        time.sleep(0.2)
        while not self.lines.empty():
            self.lines.get()
        start = time.perf_counter()
        draft.replace(path)
        event = self.finished()
        return (time.perf_counter() - start) * 1e3, event

    def peak_mib(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024


def _modules(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.spv")}


def _validate(folder: Path) -> None:
    for path in folder.rglob("*.spv"):
        built = module.read(path)
        if (
            subprocess.run([tools.spirv_tool("spirv-val"), path]).returncode
            or built.imported_functions
            or not built.kernels
        ):
            raise report.Failed(f"{path.name} is not a valid, complete program")


def _timed(command: list) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return (time.perf_counter() - start) * 1e3


def _measure(unit: corpus.Unit, scratch: Path) -> None:
    tree = scratch / "src/OpenCL"
    tree.mkdir(parents=True)
    (scratch / "drafts").mkdir()
    chosen = sorted(unit.file.parent.glob("m00[01]*_a[013]-pure.cl"))[:UNITS]
    for path in unit.file.parent.glob("inc_*"):
        shutil.copy(path, tree)
    # As in hashcat, each unit has a KERN_TYPE of its own.
    for number, path in enumerate(chosen):
        (tree / path.name).write_text(f"#define KERN_TYPE {number}\n{path.read_text()}")
    options = [f"-I{tree.parent}" if o.startswith("-I") else o for o in unit.options if not o.startswith("-DKERN_TYPE")]
    inputs = [*(tree / path.name for path in chosen), *options]

    def build(out: str, *cache: str | Path) -> float:
        shutil.rmtree(scratch / out, ignore_errors=True)
        return _timed([compilers.spvc(), "build", *inputs, "--out-dir", scratch / out, *cache])

    clang = _timed([*compilers.command("clang"), *options, "-o", scratch / "clang.spv", tree / KERNEL])
    print(f"clang -O0, one unit:            {clang:8.1f} ms")
    print(f"{len(chosen)} units, no cache:             {build('clean', '--no-cache'):8.1f} ms")
    _validate(scratch / "clean")
    build("clean", "--cache-dir", scratch / "cache")
    print(f"{len(chosen)} units, from the disk cache:  {build('clean', '--cache-dir', scratch / 'cache'):8.1f} ms")

    watcher = Watcher(
        [
            compilers.spvc(),
            "watch",
            *inputs,
            "--out-dir",
            scratch / "out",
            "--cache-dir",
            scratch / "cache",
            "--message-format",
            "json",
        ]
    )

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
        if any(
            event["functions"][key] not in redone
            for _, event in results[1:]
            for key in ("checked", "lowered", "emitted")
        ):
            raise report.Failed(f"{title}: wanted {redone[0]} to {redone[-1]} functions redone")
        build("clean", "--no-cache")
        if after != _modules(scratch / "clean") or len(after) != len(chosen):
            raise report.Failed(f"{title}: the outputs differ from a clean build's")
        if (after != before) != changes_output or bool(last["written"]) != changes_output:
            raise report.Failed(f"{title}: the outputs {'did not change' if changes_output else 'were rewritten'}")
        return median

    try:
        watcher.finished()
        kernel = series(
            "a line of one kernel",
            KERNEL,
            21,
            lambda text, n: text.replace("get_global_id (0)", f"get_global_id (0) + {n}", 1),
            range(1, 2),
        )
        series(
            "a line of a shared function",
            HEADER,
            5,
            lambda text, n: text.replace("= MD5M_A;", f"= {n};", 1),
            range(1, MEANINGS + 1),
        )
        series("a comment in every unit", COMMON, 5, lambda text, n: "// note\n" * n + text, range(1))
        print(
            f"edits: {clang / kernel:.0f} times clang -O0 on a kernel edit; "
            f"the watcher peaked at {watcher.peak_mib():.0f} MiB"
        )
    finally:
        watcher.process.terminate()
        watcher.process.wait()


def run(manifest: Path) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        try:
            _measure(corpus.units(manifest, f"^hashcat/0/{KERNEL}")[0], Path(scratch))
        except (report.Failed, subprocess.CalledProcessError) as failure:
            print(f"edits: {str(failure)[-300:]}")
            return False
    return True
