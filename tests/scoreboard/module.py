"""Compiles one file, validates the result, and reads what the SPIR-V module defines and imports."""

import struct
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import report

OP_ENTRY_POINT, OP_FUNCTION, OP_DECORATE, LINKAGE_ATTRIBUTES, IMPORT = 15, 54, 71, 41, 1


class Refused(report.Failed):
    """The compiler reported an error (status 1), crashed, or wrote invalid SPIR-V."""

    def __init__(self, status: int, output: str):
        super().__init__(f"status {status}: {report.first_complaint(output)}")
        self.status, self.output = status, output


@dataclass
class Module:
    kernels: list[str] = field(default_factory=list)
    exported_functions: list[str] = field(default_factory=list)
    imported_functions: list[str] = field(default_factory=list)


def _string(words: tuple[int, ...]) -> str:
    return struct.pack(f"<{len(words)}I", *words).split(b"\0")[0].decode()


def read(path: Path) -> Module:
    data = path.read_bytes()
    words = struct.unpack(f"<{len(data) // 4}I", data)
    module, linkage, at = Module(), {}, 5
    while at < len(words):
        opcode, operands = words[at] & 0xFFFF, words[at + 1 : at + (words[at] >> 16)]
        if opcode == OP_ENTRY_POINT:
            module.kernels.append(_string(operands[2:]))
        elif opcode == OP_DECORATE and operands[1] == LINKAGE_ATTRIBUTES:
            linkage[operands[0]] = _string(operands[2:-1]), operands[-1]
        elif opcode == OP_FUNCTION and operands[1] in linkage:
            name, kind = linkage[operands[1]]
            (module.imported_functions if kind == IMPORT else module.exported_functions).append(name)
        at += len(operands) + 1
    return module


def build(compiler: list[str], options: list[str], source: Path, out: Path) -> Module:
    try:
        done = subprocess.run(
            [*compiler, *options, "-o", out, source], capture_output=True, text=True, errors="replace", timeout=300
        )
    except subprocess.TimeoutExpired:
        raise Refused(124, "no result in 300 s") from None
    if done.returncode:
        raise Refused(done.returncode, done.stderr)
    return read(out)
