"""stopwatch.py KERNEL BUILDS PROGRAM...: times each program's build and run of a kernel from `kernels/`.

Prints a line of JSON for each program: the milliseconds of each build and each run, and whether its results are the
first program's. Runs under a runtime's own Python, which has pyopencl.
"""

import json
import resource
import sys
import warnings
from pathlib import Path

import numpy as np
import pyopencl as cl

import launches

RUNS = 200

Argument = np.ndarray | np.generic | cl.LocalMemory

random = np.random.default_rng(0)


# What each kind of argument in `launches` makes of its number.
ARGUMENTS = {
    "floats": lambda count: random.random(count, np.float32),
    "words": lambda count: random.integers(2**32, size=count, dtype=np.uint32),
    "integer": np.int32,
    "local": cl.LocalMemory,
}


def processor_ms() -> float:
    """With that of child processes, since PoCL runs a translator and a linker."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages) * 1e3


class Bench:
    def __init__(self, name: str) -> None:
        self.name = name
        self.context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
        self.queue = cl.CommandQueue(self.context, properties=cl.command_queue_properties.PROFILING_ENABLE)
        self.items, self.group, planned = launches.launch(name, "cpu")
        values = [ARGUMENTS[kind](number) for kind, number in planned]
        self.initial = values[0]
        self.arguments = [self.argument(value) for value in values]

    def argument(self, value: Argument) -> Argument | cl.Buffer:
        is_buffer = isinstance(value, np.ndarray)
        return cl.Buffer(self.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=value) if is_buffer else value

    def build(self, path: Path, serial: int) -> tuple[cl.Kernel, float]:
        """A driver may put off a part of its build until the first launch, so that launch is counted."""
        code = path.read_bytes() if path.suffix == ".spv" else path.read_text()
        start = processor_ms()
        # PoCL keeps code in memory even with its cache off, unless the options differ.
        program = cl.Program(self.context, code).build([f"-DBUILD={serial}"], cache_dir=False)
        kernel = cl.Kernel(program, self.name)
        kernel.set_args(*self.arguments)
        self.run(kernel)
        return kernel, processor_ms() - start

    def run(self, kernel: cl.Kernel) -> float:
        event = cl.enqueue_nd_range_kernel(self.queue, kernel, self.items, self.group)
        event.wait()
        return (event.profile.end - event.profile.start) / 1e6

    def result(self, kernel: cl.Kernel) -> np.ndarray:
        cl.enqueue_copy(self.queue, self.arguments[0], self.initial)
        self.run(kernel)
        result = np.empty_like(self.initial)
        cl.enqueue_copy(self.queue, result, self.arguments[0])
        return result


def agree(result: np.ndarray, right: np.ndarray) -> bool:
    """Floats may differ a little, since a driver may contract them in one build and not in another."""
    slack = 1e-5 * np.abs(right).max() if right.dtype.kind == "f" else 0
    return np.allclose(result, right, rtol=0, atol=slack)


warnings.simplefilter("ignore")
bench, builds, paths = Bench(sys.argv[1]), int(sys.argv[2]), [Path(name) for name in sys.argv[3:]]
# The first build also loads the driver's compiler.
bench.build(paths[0], builds)
# The programs take turns, so that a slow spell of the machine falls on all alike.
built = [[bench.build(path, serial) for path in paths] for serial in range(builds)]
kernels = [kernel for kernel, _ in built[-1]]
build_times = np.transpose([[took for _, took in turn] for turn in built]).tolist()
run_times = np.transpose([[bench.run(kernel) for kernel in kernels] for _ in range(RUNS)]).tolist()
right = bench.result(kernels[0])
if np.array_equal(right, bench.initial):
    sys.exit("the kernel wrote nothing")
for kernel, build, run in zip(kernels, build_times, run_times, strict=True):
    print(json.dumps({"build": build, "run": run, "agrees": agree(bench.result(kernel), right)}))
