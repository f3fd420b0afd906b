"""An ordinary PyOpenCL program, which builds `row_sums` from source. To have spvc compile it:

spvc run -- python3 row_sums.py
"""

import sys
from pathlib import Path

import numpy as np
import pyopencl as cl

KERNELS = Path(__file__).resolve().parent.parent
ROWS, WIDTH, GROUP = 5, 100, 16


def row_sums(matrix: np.ndarray) -> np.ndarray:
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    program = cl.Program(context, (KERNELS / "reduction.cl").read_text()).build(["-I", f'"{KERNELS}"'])
    kernel = cl.Kernel(program, "row_sums")

    sums = np.zeros(ROWS, np.float32)
    source = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=matrix)
    result = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, sums.nbytes)
    kernel(queue, (ROWS * GROUP,), (GROUP,), source, np.uint32(WIDTH), result, cl.LocalMemory(4 * GROUP))
    cl.enqueue_copy(queue, sums, result)
    return sums


def main() -> None:
    matrix = np.arange(ROWS * WIDTH, dtype=np.float32).reshape(ROWS, WIDTH)
    sums = row_sums(matrix)
    if not np.array_equal(sums, matrix.sum(axis=1)):
        sys.exit(f"row_sums: {sums}, which differs from the host's result")
    print(f"row_sums: {sums}, which matches the host's result")


if __name__ == "__main__":
    main()
