"""Turns the OpenCL layer on from within a program, by setting the variables that `spvc run` sets."""

from __future__ import annotations

import os
from collections.abc import Iterable

_LAYER = "libspvc_opencl.so"


class LayerError(RuntimeError):
    """The layer cannot be turned on."""

    __module__ = "spvc"


def enable_layer(*, strict: bool = False, watch: Iterable[str | os.PathLike[str]] = ()) -> None:
    """Has spvc do the source builds of this process and of those that it starts, as `spvc run` does.

    Call it before the first OpenCL call, such as `pyopencl.get_platforms()`. Importing PyOpenCL is no such call.
    Calling it again with nothing new does nothing.

    Args:
        strict: A program that spvc cannot build fails, and does not go to the driver's own compiler.
        watch: Files or folders whose edits reach the running kernels.

    Raises:
        LayerError: OpenCL has started already, a path cannot be watched, or the layer's file is gone.
    """
    if isinstance(watch, str | os.PathLike):
        watch = [watch]
    wanted = {}
    if not _has_layer(_listed("OPENCL_LAYERS")):
        # The loader puts earlier layers nearer the driver.
        wanted["OPENCL_LAYERS"] = _extended("OPENCL_LAYERS", [_installed_layer()])
    if strict:
        wanted["SPVC_STRICT"] = "1"
    if paths := [os.path.abspath(path) for path in watch]:
        for path in paths:
            if not os.path.exists(path):
                raise LayerError(f"cannot watch {path!r}, which does not exist")
        wanted["SPVC_WATCH"] = _extended("SPVC_WATCH", paths)

    code = _loaded_code()
    if any(_is_driver(addresses, path) for addresses, path in code.items()):
        advice = "Restart Python, or the notebook's kernel, and call spvc.enable_layer() before any OpenCL call."
        if not _has_layer(code.values()):
            raise LayerError(f"it is too late to turn the layer on: OpenCL has already started without it. {advice}")
        if any(os.environ.get(name) != value for name, value in wanted.items()):
            raise LayerError(f"it is too late to change the layer's settings: OpenCL has already started. {advice}")
    os.environ.update(wanted)


def _has_layer(paths: Iterable[str]) -> bool:
    return any(os.path.basename(path) == _LAYER for path in paths)


def _listed(variable: str) -> list[str]:
    return [entry for entry in os.environ.get(variable, "").split(":") if entry]


def _extended(variable: str, paths: list[str]) -> str:
    for path in paths:
        if ":" in path:
            raise LayerError(f"{variable} cannot hold {path!r}, since a colon separates its paths")
    return ":".join(dict.fromkeys(_listed(variable) + paths))


def _installed_layer() -> str:
    """It is beside the command, where `spvc run` looks for it."""
    package = os.path.dirname(__file__)
    # From FOLDER/spvc, after `pip install --target FOLDER`, and from PREFIX/lib/python3.N/site-packages/spvc.
    for root in ("..", "../../../.."):
        path = os.path.abspath(os.path.join(package, root, "bin", _LAYER))
        if os.path.isfile(path):
            return path
    raise LayerError(f"{_LAYER} is not in the `bin` folder that goes with {package}; install the wheel again")


def _loaded_code() -> dict[range, str]:
    """The path of the file behind each range of executable addresses."""
    with open("/proc/self/maps", "rb") as maps:
        rows = [os.fsdecode(line).rstrip("\n").split(maxsplit=5) for line in maps]
    code = {}
    for addresses, permissions, *_, path in rows:
        if "x" in permissions and path.startswith("/"):
            start, end = addresses.split("-")
            code[range(int(start, 16), int(end, 16))] = path.removesuffix(" (deleted)")
    return code


def _is_driver(addresses: range, path: str) -> bool:
    """A loader reads its layers once, when it loads the drivers. Asking the loader itself would set that off."""
    import ctypes

    if os.path.basename(path).startswith("libOpenCL"):
        return False
    try:
        # Loaders know a driver by this function.
        function = ctypes.CDLL(path, os.RTLD_NOLOAD).clGetExtensionFunctionAddress
    except (OSError, AttributeError):
        return False
    # The look-up also finds it in a library's dependencies.
    return (ctypes.cast(function, ctypes.c_void_p).value or 0) in addresses
