"""The wheel's layer under PyOpenCL. A loader starts once, so each test has a process of its own."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

# Only spvc defines this macro, so the result shows who compiled the kernel.
PRELUDE = r'''
import os
import numpy as np
import pyopencl as cl
import spvc

SOURCE = """kernel void who(global int *out) {
#ifdef __spvc__
    *out = 1;
#endif
}"""

def prepare(source, options):
    # The context is released on return, before the launch at which the layer has the kernel built.
    context = cl.create_some_context(interactive=False)
    queue, result = cl.CommandQueue(context), np.zeros(1, np.int32)
    buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=result)
    kernel = cl.Kernel(cl.Program(context, source).build(options), "who")

    def launch():
        kernel(queue, (1,), None, buffer)
        cl.enqueue_copy(queue, result, buffer)
        return result[0]

    return launch

def run(source=SOURCE, options=[]):
    return "spvc" if prepare(source, options)() else "the driver"
'''

LIVE = r"""
import time
from pathlib import Path

os.mkdir("kernels")
header = Path("kernels/value.h")
header.write_text("#define VALUE 1")
spvc.enable_layer(strict=True, watch=["kernels"])
launch = prepare('#include "kernels/value.h"\nkernel void who(global int *out) { *out = VALUE; }', ["-I", "."])
first = launch()
header.write_text("#define VALUE (1 + 1)")
while (second := launch()) == first:
    time.sleep(0.05)
print(first, second)
"""


class Layer(unittest.TestCase):
    def python(self, script: str, *wrapper: str | Path, **variables: str) -> str:
        """What the script prints, or else the last line of its traceback."""
        cache = self.enterContext(tempfile.TemporaryDirectory())
        environment = os.environ | {"SPVC_CACHE_DIR": cache, "XDG_CACHE_HOME": cache} | variables
        command = [*wrapper, sys.executable, "-c", PRELUDE + script]
        run = subprocess.run(command, env=environment, cwd=cache, capture_output=True, text=True, timeout=300)
        return run.stderr.strip() if run.returncode else run.stdout.strip()

    def test_a_compiled_module_runs(self) -> None:
        self.assertEqual(self.python("m = spvc.compile(SOURCE); print(run(m.bytes(), m.build_options))"), "spvc")

    def test_importing_the_package_leaves_builds_to_the_driver(self) -> None:
        self.assertEqual(self.python("print(run())"), "the driver")

    def test_one_call_turns_it_on_and_may_be_repeated(self) -> None:
        self.assertEqual(self.python("spvc.enable_layer(strict=True); print(run())\n" * 2), "spvc\nspvc")

    def test_the_command_turns_it_on(self) -> None:
        command = Path(sys.prefix, "bin/spvc"), "run", "--strict", "--"
        self.assertEqual(self.python("print(run()); spvc.enable_layer(); print(run())", *command), "spvc\nspvc")

    def test_the_layer_is_found_after_an_install_into_a_plain_folder(self) -> None:
        folder = self.enterContext(tempfile.TemporaryDirectory())
        install = [
            sys.executable,
            "-m",
            "pip",
            "install",
            "--no-index",
            "--target",
            folder,
            os.environ["SPVC_TEST_WHEEL"],
        ]
        subprocess.run(install, check=True, capture_output=True)
        script = "spvc.enable_layer(strict=True); print(run(), os.environ['OPENCL_LAYERS'])"
        said = self.python(script, PYTHONPATH=os.pathsep.join([folder, *sys.path]))
        self.assertEqual(said, f"spvc {folder}/bin/libspvc_opencl.so")

    def test_an_edit_reaches_a_watched_kernel(self) -> None:
        self.assertEqual(self.python(LIVE), "1 2")

    def test_says_when_it_is_too_late(self) -> None:
        said = self.python("cl.get_platforms(); spvc.enable_layer()")
        self.assertIn("spvc.LayerError: it is too late to turn the layer on", said)
        said = self.python("spvc.enable_layer(); cl.get_platforms(); spvc.enable_layer(strict=True)")
        self.assertIn("spvc.LayerError: it is too late to change", said)

    def test_adds_to_the_settings_that_are_there(self) -> None:
        script = "spvc.enable_layer(watch='/'); print(os.environ['OPENCL_LAYERS'], os.environ['SPVC_WATCH'])"
        said = self.python(script, OPENCL_LAYERS="other.so", SPVC_WATCH="first")
        self.assertEqual(said, f"other.so:{sys.prefix}/bin/libspvc_opencl.so first:/")

    def test_refuses_a_path_that_cannot_be_watched(self) -> None:
        self.assertIn("does not exist", self.python("spvc.enable_layer(watch=['missing'])"))
        self.assertIn("a colon separates", self.python("os.mkdir('a:b'); spvc.enable_layer(watch=['a:b'])"))
