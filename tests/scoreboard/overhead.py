"""What the layer adds to a launch, and the memory of a process that builds and releases many programs."""

import os
import statistics
import subprocess
from pathlib import Path

import applications
import tools
from report import require

MOST_NANOSECONDS = 1000
MOST_GROWTH = 1.05
TURNS = 5


def measure(count: int, scratch: Path) -> None:
    spy, libraries, program = tools.shim("spy"), tools.prefix("intel") / "lib", scratch / "overhead"
    source = tools.HERE / "overhead.c"
    subprocess.run(["gcc", "-O2", source, "-o", program, f"-L{libraries}", "-lOpenCL"], check=True)
    through = applications.through_spvc(scratch / "cache")

    def numbers(*command: str | Path, **variables: str) -> list[float]:
        environment = os.environ | {"LD_LIBRARY_PATH": str(libraries)} | variables
        done = subprocess.run(command, env=environment, check=True, capture_output=True, text=True)
        return [float(word) for word in done.stdout.split()]

    # The driver's time varies by more than the layer takes, so the verdict is on launches that stop short of it.
    idle = {"OPENCL_LAYERS": str(spy), "SPY_LOG": os.devnull, "SPY_DROPS_LAUNCHES": "1"}
    for title, variables in [("to the driver", {}), ("that stops short of the driver", idle)]:
        turns = [
            [numbers(*prefix, program, "launches", **variables)[0] for prefix in ([], through)] for _ in range(TURNS)
        ]
        without, ours = map(statistics.median, zip(*turns, strict=True))
        print(f"two arguments and a launch {title}: {without:.0f} ns, and {ours:.0f} ns through the layer", flush=True)
    require(ours - without < MOST_NANOSECONDS, "a launch costs too much")

    sizes = numbers(*through, program, "programs", str(count))
    early, late = sizes[count // 10 - 1] / 1024, sizes[-1] / 1024
    print(f"resident memory: {early:.1f} MiB after {count // 10:,} programs, and {late:.1f} MiB after {count:,}")
    require(late <= MOST_GROWTH * early, "memory grows")
