"""Source text in, a module out."""

from __future__ import annotations

import builtins
import json
from collections.abc import Iterable, Mapping
from functools import cached_property
from os import PathLike, fspath
from typing import Any

from . import _diagnostics, _native
from ._diagnostics import CompileError, Diagnostic


class Module:
    """A SPIR-V module, as `compile` gives it.

    Attributes:
        kernels: The kernels' names, in source order.
        build_options: The options that SPIR-V cannot record, which the host must give to `clBuildProgram`.
        warnings: The compiler's warnings, in source order.
        functions_compiled: How many functions were compiled, since the session had no work that served.
    """

    def __init__(self, spirv: builtins.bytes, compiled: _native.Compiled, warnings: tuple[Diagnostic, ...]) -> None:
        self._spirv = spirv
        self._reflection = compiled.reflection
        self.kernels = tuple(compiled.kernels)
        self.build_options = compiled.build_options
        self.warnings = warnings
        self.functions_compiled = compiled.functions_compiled

    def bytes(self) -> builtins.bytes:
        """The SPIR-V, as `clCreateProgramWithIL` and `pyopencl.Program` take it, or Vulkan."""
        return self._spirv

    __bytes__ = bytes

    @cached_property
    def reflection(self) -> dict[str, Any]:
        """The kernels' arguments, the structs' layouts and what the device needs, as `--reflect json` has them."""
        if self._reflection is None:
            raise ValueError("this module was made from SPIR-V, which does not describe its kernels")
        reflection: dict[str, Any] = json.loads(self._reflection)
        return reflection

    def __repr__(self) -> str:
        return f"<spvc.Module of {len(self._spirv)} bytes, with kernels {list(self.kernels)}>"


class Session:
    """Remembers its work, so that a compile redoes only the functions that changed.

    Any thread may use it, and calls take turns. With `disk=False`, sources can include only the files that it is given.
    """

    def __init__(self, *, disk: bool = True) -> None:
        self._compiler = _native.Compiler(disk)

    def set_file(self, path: str | PathLike[str], text: str | bytes | None) -> None:
        """Gives a file for sources to include, in place of whatever the disk has. `None` takes it away."""
        self._compiler.set_file(path, None if text is None else _encoded(text))

    def compile(
        self,
        source: str | bytes,
        options: Iterable[str | PathLike[str]] = (),
        *,
        name: str | PathLike[str] | None = None,
        device_info: str | None = None,
    ) -> Module:
        """As `spvc.compile`. Files on the disk are seen as they are now."""
        if isinstance(options, str):
            raise TypeError(f"options must be a list of words, such as {options.split()}, and not one string")
        compiled = self._compiler.compile(_encoded(source), name, [fspath(word) for word in options], device_info)
        diagnostics = tuple(_diagnostics.parse(event, text) for event, text in compiled.diagnostics)
        if compiled.spirv is None:
            raise CompileError(diagnostics)
        return Module(compiled.spirv, compiled, diagnostics)


def compile(
    source: str | bytes,
    options: Iterable[str | PathLike[str]] = (),
    *,
    name: str | PathLike[str] | None = None,
    files: Mapping[str, str | bytes] | None = None,
    device_info: str | None = None,
) -> Module:
    """Compiles one source, with the GIL released.

    Args:
        source: The text, or a file's bytes.
        options: The command's compile options, one word each. `-c` makes an object, which needs no kernel.
        name: The path at which the source is taken to be. Diagnostics show it, `#include "..."` looks beside it,
            and `.c` or `.clcpp` chooses the language. The default is `<source>`, in the working folder.
        files: Files to include, by their paths, in place of whatever the disk has.
        device_info: The device to compile for: the text that the command's `--device-info` reads from a file.

    Raises:
        CompileError: The source, a file that it includes or an option is wrong.
    """
    session = Session()
    try:
        for path, text in (files or {}).items():
            session.set_file(path, text)
        return session.compile(source, options, name=name, device_info=device_info)
    finally:
        # A traceback would keep the session, and all its memory, alive.
        session._compiler.clear()


def _encoded(text: str | bytes) -> bytes:
    if isinstance(text, str):
        # A file that was read with this handler gets its own bytes back.
        return text.encode(errors="surrogateescape")
    if isinstance(text, bytes):
        return text
    raise TypeError(f"source text must be str or bytes, not {type(text).__name__}")
