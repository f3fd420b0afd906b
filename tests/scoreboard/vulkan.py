"""Runs modules on Vulkan, through `vulkan-runner` and with the driver and tools that `tests/run` installs."""

import json
import os
import subprocess
from functools import cache
from pathlib import Path

import report
import tools

ROOT = tools.HERE.parent.parent


@cache
def environment() -> dict[str, str]:
    listing = subprocess.run([ROOT / "tests/run", "--exec", "env", "-0"], stdout=subprocess.PIPE, check=True).stdout
    return dict(os.fsdecode(entry).split("=", 1) for entry in listing.split(b"\0") if entry)


@cache
def runner() -> Path:
    """A debug build will do, since times are taken by the device's clock."""
    build = "cargo build -q -p spvc-example-vulkan --no-default-features --bin vulkan-runner".split()
    events = subprocess.run(
        [*build, "--message-format=json-render-diagnostics"], cwd=ROOT, stdout=subprocess.PIPE, check=True
    ).stdout
    return next(Path(path) for line in events.splitlines() if (path := json.loads(line).get("executable")))


def values(done: subprocess.CompletedProcess[str], count: int) -> list[str]:
    """The first ints of `out`, from what `run-cases` printed for one module."""
    report.require(done.returncode == 0, f"runtime, status {done.returncode}: {report.first_complaint(done.stderr)}")
    result = json.loads(done.stdout)
    if "error" in result:
        raise report.Failed(f"runtime: {' '.join(result['error'].split())[:300]}")
    return [str(value) for value in (result["out"] + [0] * count)[:count]]
