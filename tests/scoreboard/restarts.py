"""Later starts of the applications: with their own caches warm too, and after an edit."""

import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import applications
from report import require

MOST_RATIO = 1.1
REPEATS = 7


def warm(only: str, _scratch: Path) -> None:
    print(f"{'application':14}{'source, s':>11}{'spvc, s':>9}{'ratio':>7}")
    slow = []
    for name, application in applications.APPLICATIONS.items():
        if not re.search(only, name):
            continue
        with tempfile.TemporaryDirectory() as cache:
            prefixes = [], applications.through_spvc(cache)
            source, ours = (applications.start(application, prefix, REPEATS).seconds for prefix in prefixes)
        print(f"{name:14}{source:11.2f}{ours:9.2f}{ours / source:7.2f}", flush=True)
        if ours > MOST_RATIO * source:
            slow.append(name)
    require(not slow, f"over {MOST_RATIO} times as slow: {', '.join(slow)}")


def edit(scratch: Path) -> None:
    """Adds a line to one kernel in a copy of darktable's data."""
    data = scratch / "data"

    def darktable(folder: Path, run: Callable[..., str]) -> list[float]:
        def with_copy(*command: str, **more: object) -> str:
            if not data.exists():
                shutil.copytree("/usr/share/darktable", data)
            return run(*command, "--datadir", data, **more)

        return applications.darktable(folder, with_copy)

    through = applications.through_spvc(scratch / "cache")
    before = applications.start(darktable, through)
    source = data / "kernels/basic.cl"
    line = r"\g<0> if (get_global_id(0) == 1000000) return;"
    source.write_text(re.sub(r"void\s+exposure\s*\([^{;]*\{", line, source.read_text()))
    after = applications.start(darktable, through)
    print(f"before: {before.seconds:.1f} s; {before.last_line}\nafter: {after.seconds:.1f} s; {after.last_line}")
    require(after.result == before.result and ", 1 kernel built," in after.last_line, "more than the edit changed")
