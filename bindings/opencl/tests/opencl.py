"""OpenCL's C interface through ctypes, so that a test can make any call, right or wrong, through any loader."""

from __future__ import annotations

import ctypes
import os
import struct
from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from typing import Any

_loader = ctypes.CDLL(os.environ["SPVC_TEST_LOADER"])

Callback = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)


class Status(IntEnum):
    BUILD_PROGRAM_FAILURE = -11
    COMPILE_PROGRAM_FAILURE = -15
    LINK_PROGRAM_FAILURE = -17
    INVALID_VALUE = -30
    INVALID_MEM_OBJECT = -38
    INVALID_BINARY = -42
    INVALID_BUILD_OPTIONS = -43
    INVALID_PROGRAM_EXECUTABLE = -45
    INVALID_KERNEL_NAME = -46
    INVALID_KERNEL_DEFINITION = -47
    INVALID_ARG_INDEX = -49
    INVALID_ARG_SIZE = -51
    INVALID_KERNEL_ARGS = -52
    INVALID_WORK_GROUP_SIZE = -54
    INVALID_OPERATION = -59
    INVALID_LINKER_OPTIONS = -67


class Info(IntEnum):
    DRIVER_VERSION = 0x102D
    DEVICE_VERSION = 0x102F
    PROGRAM_REFERENCE_COUNT = 0x1160
    PROGRAM_SOURCE = 0x1164
    PROGRAM_BINARY_SIZES = 0x1165
    PROGRAM_BINARIES = 0x1166
    PROGRAM_KERNEL_NAMES = 0x1168
    BUILD_STATUS = 0x1181
    BUILD_OPTIONS = 0x1182
    BUILD_LOG = 0x1183
    BINARY_TYPE = 0x1184
    KERNEL_NUM_ARGS = 0x1191
    KERNEL_REFERENCE_COUNT = 0x1192
    KERNEL_PROGRAM = 0x1194
    KERNEL_ATTRIBUTES = 0x1195
    ARG_ADDRESS_QUALIFIER = 0x1196
    ARG_TYPE_NAME = 0x1198
    ARG_TYPE_QUALIFIER = 0x1199
    ARG_NAME = 0x119A
    KERNEL_WORK_GROUP_SIZE = 0x11B0
    KERNEL_COMPILE_WORK_GROUP_SIZE = 0x11B1


class Error(Exception):
    def __init__(self, function: str, status: int) -> None:
        super().__init__(f"{function} gave {status}")
        self.status = status


def _invoke(function: str, result: type, arguments: Sequence[Any]) -> Any:
    """Every integer is passed in 64 bits, which serves narrower parameters too."""
    pointer = _loader[function]
    pointer.restype = result
    return pointer(*(ctypes.c_int64(value) if isinstance(value, int) else value for value in arguments))


def call(function: str, *arguments: Any) -> None:
    if status := _invoke(function, ctypes.c_int, arguments):
        raise Error(function, status)


def create(function: str, *arguments: Any) -> int:
    status = ctypes.c_int()
    handle = _invoke(function, ctypes.c_void_p, [*arguments, ctypes.byref(status)])
    if status.value:
        raise Error(function, status.value)
    return handle


def info(function: str, *arguments: Any) -> bytes:
    size = ctypes.c_size_t()
    call(function, *arguments, 0, None, ctypes.byref(size))
    value = ctypes.create_string_buffer(size.value)
    call(function, *arguments, size, value, None)
    return value.raw


def number(answer: bytes) -> int:
    return int.from_bytes(answer, "little", signed=True)


def text(answer: bytes) -> str:
    return answer.removesuffix(b"\0").decode()


def words(values: Sequence[int]) -> Any:
    """An array of handles or sizes."""
    return (ctypes.c_size_t * len(values))(*values) if values else None


def strings(values: Sequence[bytes]) -> Any:
    return (ctypes.c_char_p * len(values))(*values) if values else None


@cache
def first_device() -> int:
    platform, device = words([0]), words([0])
    call("clGetPlatformIDs", 1, platform, None)
    call("clGetDeviceIDs", platform[0], 0xFFFFFFFF, 1, device, None)
    return device[0]


class Context:
    def __init__(self, devices: Sequence[int] = ()) -> None:
        self.devices = list(devices) or [first_device()]
        self.handle = create("clCreateContext", None, len(self.devices), words(self.devices), None, None)
        self.queues = [create("clCreateCommandQueue", self.handle, device, 0) for device in self.devices]

    def program(self, source: str | bytes) -> Program:
        data = source.encode() if isinstance(source, str) else source
        return Program(self, create("clCreateProgramWithSource", self.handle, 1, strings([data]), None))

    def load(self, binary: bytes) -> Program:
        lists = words(self.devices[:1]), words([len(binary)]), strings([binary])
        return Program(self, create("clCreateProgramWithBinary", self.handle, 1, *lists, None))

    def link(self, *inputs: Program, options: str = "") -> Program:
        handles = len(inputs), words([program.handle for program in inputs])
        return Program(self, create("clLinkProgram", self.handle, 0, None, options.encode(), *handles, None, None))


class Program:
    def __init__(self, context: Context, handle: int) -> None:
        self.context, self.handle = context, handle

    def build(self, options: str = "", devices: Sequence[int] = (), callback: Any = None) -> Program:
        call("clBuildProgram", self.handle, len(devices), words(devices), options.encode(), callback, None)
        return self

    def compile(self, options: str = "", **headers: str) -> Program:
        """Each header's name gets `.h`."""
        programs = words([self.context.program(source).handle for source in headers.values()])
        names = strings([f"{name}.h".encode() for name in headers])
        call("clCompileProgram", self.handle, 0, None, options.encode(), len(headers), programs, names, None, None)
        return self

    def info(self, name: Info) -> bytes:
        return info("clGetProgramInfo", self.handle, name)

    def build_info(self, name: Info) -> bytes:
        return info("clGetProgramBuildInfo", self.handle, self.context.devices[0], name)

    def binary(self) -> bytes:
        binary = ctypes.create_string_buffer(number(self.info(Info.PROGRAM_BINARY_SIZES)))
        call("clGetProgramInfo", self.handle, Info.PROGRAM_BINARIES, 8, words([ctypes.addressof(binary)]), None)
        return binary.raw

    def kernel(self, name: str) -> Kernel:
        """Its first argument is set to a buffer of one `int`."""
        context = self.context
        kernel = Kernel(context, create("clCreateKernel", self.handle, name.encode()))
        kernel.set(0, struct.pack("P", kernel.buffer))
        return kernel

    def run(self, name: str) -> int:
        kernel = self.kernel(name)
        value = kernel.run()
        call("clReleaseKernel", kernel.handle)
        return value


class Kernel:
    def __init__(self, context: Context, handle: int, buffer: int = 0) -> None:
        self.context, self.handle = context, handle
        self.buffer = buffer or create("clCreateBuffer", context.handle, 0, 4, None)

    def set(self, index: int, value: int | bytes) -> Kernel:
        data = struct.pack("i", value) if isinstance(value, int) else value
        call("clSetKernelArg", self.handle, index, len(data), data)
        return self

    def info(self, name: Info) -> bytes:
        return info("clGetKernelInfo", self.handle, name)

    def run(self, device: int = 0) -> int:
        """Launches one work-item, and reads the buffer."""
        queue, value = self.context.queues[device], ctypes.c_int()
        call("clEnqueueNDRangeKernel", queue, self.handle, 1, None, words([1]), words([1]), 0, None, None)
        call("clEnqueueReadBuffer", queue, self.buffer, 1, 0, 4, ctypes.byref(value), 0, None, None)
        return value.value
