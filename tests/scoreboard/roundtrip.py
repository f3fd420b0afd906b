"""Every corpus unit is valid for spirv32 too, and survives `-S` and spirv-as apart from its ids and header."""

import subprocess
from functools import partial
from pathlib import Path

import compilers
import corpus
import module
import report
import tools

HEADER_BYTES = 20


def _tool(name: str, source: Path, out: Path, *options: str) -> Path:
    done = subprocess.run([tools.spirv_tool(name), *options, source, "-o", out], capture_output=True, text=True)
    if done.returncode:
        raise report.Failed(f"{name}: {report.first_complaint(done.stderr)}")
    return out


def _check(compiler: list[str], unit: corpus.Unit, scratch: Path) -> None:
    binary, text = scratch / "unit.spv", scratch / "unit.spvasm"
    module.build(compiler, [*unit.options, "-target", "spirv32"], unit.file, binary)
    module.build(compiler, unit.options, unit.file, binary)
    done = subprocess.run([*compilers.command("spvc"), "-S", *unit.options, "-o", text, unit.file], capture_output=True)
    if done.returncode:
        raise report.Failed(f"-S ends with status {done.returncode}")
    # spirv-as numbers ids as they first appear, so the binary goes through it too.
    theirs = _tool("spirv-dis", binary, scratch / "theirs.spvasm", "--raw-id")
    expected, actual = (_tool("spirv-as", source, scratch / "again.spv").read_bytes() for source in (theirs, text))
    if actual[HEADER_BYTES:] != expected[HEADER_BYTES:]:
        raise report.Failed("-S and spirv-as give another module than -c")


def run(manifest: Path, only: str) -> bool:
    check = partial(_check, compilers.validated("spvc"))
    return report.score("roundtrip", {unit.name: partial(check, unit) for unit in corpus.units(manifest, only)}, "")
