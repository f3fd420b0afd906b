"""What the tests share. `tests/src/layer.rs` starts them, and names the command and the loader."""

import contextlib
import itertools
import os
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path

from opencl import Context, Error, Status

HERE = Path(__file__).resolve().parent
_serial = itertools.count(1000)


def kernel(name: str, value: object, parameters: str = "") -> str:
    """One that stores a value."""
    return f"kernel void {name}(global int *out{parameters}) {{ *out = {value}; }}\n"


def fresh() -> int:
    """A number that no other test has, so that a kernel which holds it is in no cache."""
    return next(_serial)


class Inside(unittest.TestCase):
    """Tests that are the application: their process runs under `spvc run --strict`."""

    def setUp(self) -> None:
        self.context = Context()
        self.events = self.enterContext(open(os.environ["SPVC_REPORT"]))
        self.events.read()

    def built(self) -> list[str]:
        """The kernels that the driver has built since the last call."""
        return [line.split()[1] for line in self.events.readlines() if line.startswith("built ")]

    @contextlib.contextmanager
    def fails(self, status: Status) -> Iterator[None]:
        with self.assertRaises(Error) as caught:
            yield
        self.assertEqual(caught.exception.status, status)


class Outside(unittest.TestCase):
    """Tests that start applications, in a scratch folder which has the cache."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = os.environ | {"SPVC_CACHE_DIR": str(self.folder / "cache"), "PYTHONPATH": str(HERE)}

    def spawn(self, *command: str | Path, **variables: str) -> subprocess.Popen[str]:
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(command, cwd=self.folder, env=self.environment | variables, text=True, **streams)
        return self.enterContext(process)

    def start(self, script: str, *flags: str, **variables: str) -> subprocess.Popen[str]:
        return self.spawn(os.environ["SPVC"], "run", *flags, "--", *python(script), **variables)

    def finish(self, process: subprocess.Popen[str]) -> tuple[str, str]:
        """What it printed, and the last line of its standard error."""
        printed, said = process.communicate()
        self.assertEqual(process.returncode, 0, said)
        return printed.strip(), said.strip().rpartition("\n")[2]

    def strictly(self, script: str, *flags: str, **variables: str) -> tuple[str, str]:
        return self.finish(self.start(script, "--strict", *flags, **variables))

    def below(self, fault: str) -> dict[str, str]:
        """The variables that put `faulty.c` between the layer and the driver."""
        library = self.folder / "faulty.so"
        subprocess.run(["cc", "-shared", "-fPIC", HERE / "faulty.c", "-o", library], check=True)
        return {"OPENCL_LAYERS": str(library), "FAULT": fault}


def python(script: str) -> list[str]:
    return [sys.executable, "-c", f"from opencl import *\ncontext = Context()\n{script}"]
