"""How fast the kernels in `kernels/` run on Vulkan, beside the same kernels written in GLSL."""

import json
import shutil
import subprocess
from pathlib import Path

import compilers
import execution
import launches
import module
import report
import vulkan

MOST_IN_THE_MEAN = 1.1
RUNS = 50


def prepare(only: str, folder: Path) -> None:
    """Fills a folder with the modules, the runner and a plan for each kind of device. It then needs only Vulkan."""
    folder.mkdir(parents=True, exist_ok=True)
    sources = execution.sources(only)
    for source in sources:
        module.build(compilers.validated("spvc", "vulkan"), [], source, folder / f"{source.stem}.spv")
        glslang = ["glslang", "--quiet", "--target-env", "vulkan1.2", "-o", folder / f"{source.stem}.glsl.spv"]
        subprocess.run([*glslang, source.with_suffix(".comp")], env=vulkan.environment(), check=True)
    for device in ("cpu", "gpu"):
        benchmarks = [_benchmark(source.stem, device) for source in sources]
        plan = {"runs": RUNS, "most_in_the_mean": MOST_IN_THE_MEAN, "benchmarks": benchmarks}
        (folder / f"{device}.json").write_text(json.dumps(plan))
    shutil.copy(vulkan.runner(), folder)


def _benchmark(name: str, device: str) -> dict:
    items, group, arguments = launches.launch(name, device)
    return {"name": name, "items": items, "group": group, "arguments": [{kind: n} for kind, n in arguments]}


def measure(only: str, keep: Path | None, scratch: Path) -> None:
    prepare(only, keep or scratch)
    if keep:
        print(f"on a machine with a GPU: {keep}/vulkan-runner compare {keep}/gpu.json")
        return
    # One thread gives steadier times.
    settings = vulkan.environment() | {"LP_NUM_THREADS": "1"}
    done = subprocess.run([vulkan.runner(), "compare", scratch / "cpu.json"], env=settings)
    report.require(done.returncode == 0, f"the comparison ended with status {done.returncode}")
