"""Compiles OpenCL C, C++ for OpenCL and C to SPIR-V, in this process.

>>> compile("kernel void fill(global int *out) { *out = N; }", options=["-DN=7"]).kernels
('fill',)
"""

from ._compiler import Module, Session, compile
from ._diagnostics import CompileError, Diagnostic, Location, Note, Suggestion
from ._layer import LayerError, enable_layer
from ._native import VERSION as _VERSION

__version__ = _VERSION
__all__ = [
    "CompileError",
    "Diagnostic",
    "LayerError",
    "Location",
    "Module",
    "Note",
    "Session",
    "Suggestion",
    "compile",
    "enable_layer",
]
