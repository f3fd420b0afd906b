"""A host that stays up: for each line `[PROGRAM, OPTIONS]` of JSON, builds the program and prints its kernels' names.

Runs under a runtime's own Python, which has pyopencl.
"""

import json
import sys
import warnings
from pathlib import Path

import pyopencl as cl

warnings.simplefilter("ignore")
context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
for line in sys.stdin:
    name, options = json.loads(line)
    path = Path(name)
    program = cl.Program(context, path.read_bytes() if path.suffix == ".spv" else path.read_text())
    program.build(options, cache_dir=False)
    print(json.dumps([kernel.function_name for kernel in program.all_kernels()]), flush=True)
