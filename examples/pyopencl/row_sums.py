"""row_sums.py MODULE: runs `row_sums` from a module. Given bytes of SPIR-V, PyOpenCL loads them as they are."""

import sys
from pathlib import Path

import numpy as np
import pyopencl as cl

ROWS, WIDTH, GROUP = 5, 100, 16


def row_sums(module: bytes, matrix: np.ndarray) -> np.ndarray:
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    kernel = cl.Kernel(cl.Program(context, module).build(), "row_sums")

    sums = np.zeros(ROWS, np.float32)
    source = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=matrix)
    result = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, sums.nbytes)
    kernel(queue, (ROWS * GROUP,), (GROUP,), source, np.uint32(WIDTH), result, cl.LocalMemory(4 * GROUP))
    cl.enqueue_copy(queue, sums, result)
    return sums


def main() -> None:
    matrix = np.arange(ROWS * WIDTH, dtype=np.float32).reshape(ROWS, WIDTH)
    sums = row_sums(Path(sys.argv[1]).read_bytes(), matrix)
    if not np.array_equal(sums, matrix.sum(axis=1)):
        sys.exit(f"row_sums: {sums}, which differs from the host's result")
    print(f"row_sums: {sums}, which matches the host's result")


if __name__ == "__main__":
    main()
