"""Calls every builtin overload that clang's opencl-c.h declares, but for two vendors' media extensions.

Each call must resolve, have a result of the declared size, and become SPIR-V instructions rather than a
call to an imported function. Values are not checked here; piglit and the cases do that.
"""

import re
import subprocess
from collections import defaultdict
from functools import partial
from pathlib import Path

import compilers
import module
import report
import tools

CORE_EXTENSIONS = """fp16 fp64 3d_image_writes global_int32_base_atomics global_int32_extended_atomics
    local_int32_base_atomics local_int32_extended_atomics int64_base_atomics int64_extended_atomics""".split()
# Language version, and which extensions clang's header may declare under it.
SETS = {"CL1.2": "-all," + ",".join(f"+cl_khr_{name}" for name in CORE_EXTENSIONS), "CL2.0": "+all", "CL3.0": "+all"}
DECLARATION = re.compile(r"(.+?)\b(\w+) ?\((.*)\)$")
ATTRIBUTE = re.compile(r"__attribute__ ?\(\((?:[^()]|\([^()]*\))*\)\)")
CONSTANT_ARGUMENTS = {
    "memory_order": "memory_order_relaxed",
    "memory_scope": "memory_scope_work_group",
    "cl_mem_fence_flags": "CLK_LOCAL_MEM_FENCE",
}
# AMD's media operations and Intel's motion estimation.
LACKED_EXTENSIONS = re.compile("amd_|intel_sub_group_(avc|ime)_")
CONSTANT_LAST_ARGUMENT = re.compile("clustered|non_uniform_broadcast")
NOT_ON_VULKAN = re.compile("queue_t|clk_event_t|ndrange_t|reserve_id_t|intel_")
# What a pointer argument points to, by its address space.
POINTEES = {"global": "memory", "constant": "table", "local": "shared", "private": "&own", "": "&own"}
NAMED_BY_TYPE = re.compile("convert_|vload|vstore|intel_sub_group_block")
NO_VECTOR_NAME = re.compile(r"(?<=[a-z])(2|3|4|8|16)?(_sat)?(_rt[eznp])?$")


def _declarations(version: str) -> dict[str, list[tuple[str, str, list[str]]]]:
    header = subprocess.run(
        [
            tools.program("clang-22"),
            "-target",
            "spirv64",
            "-x",
            "cl",
            f"-cl-std={version}",
            "-cl-no-stdinc",
            f"-cl-ext={SETS[version]}",
            "-E",
            "-P",
            "-",
        ],
        input="#include <opencl-c.h>",
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    families = defaultdict(list)
    for text in re.sub(r"(?m)^\s*#.*", "", header).split(";"):
        if "overloadable" not in text:
            continue
        result, name, parameters = DECLARATION.match(" ".join(ATTRIBUTE.sub("", text).split())).groups()
        types = [] if parameters.strip() in ("", "void") else [p.strip() for p in parameters.split(",")]
        # The header declares mipmapped access to read_write images, which clang's own table refuses.
        header_only = "read_write" in parameters and len(types) >= 4
        # It also has block writes to read_only images, and blocks of 16 ulongs, which Intel's extensions lack.
        header_only |= ("block_write" in name and "read_only" in parameters) or name.endswith("_ul16")
        # spirv-val refuses Lod on OpImageWrite, so a write to a mip level cannot be judged.
        no_encoding = name.startswith("write_image") and len(types) == 4
        too_new = version == "CL1.2" and re.search("sub_group|msaa|_depth_t", name + parameters)
        if not LACKED_EXTENSIONS.match(name) and not (header_only or no_encoding or too_new):
            family = NO_VECTOR_NAME.sub("", name, 1) if NAMED_BY_TYPE.match(name) else name
            families[family].append((result.strip(), name, types))
    return families


def _wrapper(number: int, result: str, name: str, types: list[str]) -> tuple[str, list[str]]:
    """A function that calls one overload, and the types of its parameters."""
    parameters, arguments = {}, []
    for at, declared in enumerate(types):
        constant = next((CONSTANT_ARGUMENTS[word] for word in declared.split() if word in CONSTANT_ARGUMENTS), None)
        if at == len(types) - 1 and CONSTANT_LAST_ARGUMENT.search(name):
            constant = "4u"
        if not constant:
            parameters[f"a{at}"] = _without_name(declared)
        arguments.append(constant or f"a{at}")
    call = f"{name}({', '.join(arguments)})"
    body = (
        f"{call};"
        if result == "void"
        else f"typedef char size[sizeof({call}) == sizeof({result}) ? 1 : -1]; return {call};"
    )
    head = ", ".join(f"{declared} {parameter}" for parameter, declared in parameters.items())
    return f"{result} call{number}({head or 'void'}) {{ {body} }}\n", list(parameters.values())


def _without_name(parameter: str) -> str:
    if parameter.endswith("]"):
        return f"private {_without_name(parameter[: parameter.index('[')])} *"
    *kept, last = re.findall(r"\w+|\*", parameter)
    is_type = re.fullmatch(r"\*|u?(char|short|int|long)\d*|(half|float|double)\d*|bool|\w+_t", last)
    return " ".join([*kept, last] if is_type or not kept else kept)


def _kernel(number: int, result: str, types: list[str]) -> str:
    """Calls a wrapper with values that no compiler knows. A module for Vulkan has only what its kernels reach."""
    parameters, arguments = ["global ulong16 *memory", "constant ulong16 *table", "local ulong16 *shared"], []
    for at, declared in enumerate(types):
        if re.search(r"image\w+_t|sampler_t", declared):
            parameters.append(f"{declared} a{at}")
            arguments.append(f"a{at}")
        elif "event_t" in declared:
            arguments.append("&event" if "*" in declared else "event")
        elif "*" in declared:
            space = re.search(r"global|constant|local|private|$", declared)[0]
            arguments.append(f"({declared}){POINTEES[space]}")
        else:
            arguments.append(f"*(global {'int' if declared == 'bool' else declared} *)&memory[{at + 1}]")
    call = f"call{number}({', '.join(arguments)})"
    if result not in ("void", "event_t"):
        call = f"*(global {'int' if result == 'bool' else result} *)memory = {call}"
    body = f"ulong16 own = memory[0]; event_t event = 0; {call}; memory[1] = own;"
    return f"kernel void kernel{number}({', '.join(parameters)}) {{ {body} }}\n"


def source(overloads: list[tuple[str, str, list[str]]], target: str) -> str:
    extensions = ["fp16", "fp64", "int64_base_atomics", "int64_extended_atomics", "3d_image_writes", "gl_msaa_sharing"]
    text = "".join(f"#pragma OPENCL EXTENSION cl_khr_{name} : enable\n" for name in extensions)
    for number, (result, name, types) in enumerate(overloads):
        wrapper, parameters = _wrapper(number, result, name, types)
        text += wrapper + (_kernel(number, result, parameters) if target == "vulkan" else "")
    return text


def _check(compiler: list[str], target: str, version: str, overloads: list, scratch: Path) -> None:
    declarations = (" ".join([result, name, *types]) for result, name, types in overloads)
    if target == "vulkan" and any(NOT_ON_VULKAN.search(declaration) for declaration in declarations):
        raise report.Unfair
    (scratch / "calls.cl").write_text(source(overloads, target))
    built = module.build(compiler, [f"-cl-std={version}", "-w"], scratch / "calls.cl", scratch / "calls.spv")
    if built.imported_functions:
        raise report.Failed(f"left as an import: {built.imported_functions[0]}")
    callers = built.kernels if target == "vulkan" else built.exported_functions
    if len(callers) < len(overloads):
        raise report.Failed(f"{len(callers)} of {len(overloads)} callers are in the module")


def run(compiler: str, target: str, only: str, show: bool) -> bool:
    families = {
        f"{version}/{name}": (version, calls) for version in SETS for name, calls in _declarations(version).items()
    }
    if show:
        print(*(source(calls, target) for name, (_, calls) in families.items() if re.search(only, name)), sep="\n")
        return True
    command = compilers.validated(compiler, target)
    checks = {name: partial(_check, command, target, *family) for name, family in families.items()}
    return report.score(f"builtin families, {compiler}", checks, only)
