"""Calls every Khronos builtin overload that clang's opencl-c.h declares.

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
CONSTANT_LAST_ARGUMENT = re.compile("clustered|non_uniform_broadcast")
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
        # spirv-val refuses Lod on OpImageWrite, so a write to a mip level cannot be judged.
        no_encoding = name.startswith("write_image") and len(types) == 4
        too_new = version == "CL1.2" and re.search("sub_group|msaa|_depth_t", name + parameters)
        if not name.startswith(("intel_", "amd_")) and not (header_only or no_encoding or too_new):
            family = NO_VECTOR_NAME.sub("", name, 1) if re.match("convert_|vload|vstore", name) else name
            families[family].append((result.strip(), name, types))
    return families


def _wrapper(number: int, result: str, name: str, types: list[str]) -> str:
    parameters, arguments = [], []
    for at, declared in enumerate(types):
        constant = next((CONSTANT_ARGUMENTS[word] for word in declared.split() if word in CONSTANT_ARGUMENTS), None)
        if at == len(types) - 1 and CONSTANT_LAST_ARGUMENT.search(name):
            constant = "4u"
        if not constant:
            parameters.append(f"{_without_name(declared)} a{at}")
        arguments.append(constant or f"a{at}")
    call = f"{name}({', '.join(arguments)})"
    body = (
        f"{call};"
        if result == "void"
        else f"typedef char size[sizeof({call}) == sizeof({result}) ? 1 : -1]; return {call};"
    )
    return f"{result} call{number}({', '.join(parameters) or 'void'}) {{ {body} }}\n"


def _without_name(parameter: str) -> str:
    if parameter.endswith("]"):
        return f"private {_without_name(parameter[: parameter.index('[')])} *"
    *kept, last = re.findall(r"\w+|\*", parameter)
    is_type = re.fullmatch(r"\*|u?(char|short|int|long)\d*|(half|float|double)\d*|bool|\w+_t", last)
    return " ".join([*kept, last] if is_type or not kept else kept)


def source(overloads: list[tuple[str, str, list[str]]]) -> str:
    extensions = ["fp16", "fp64", "int64_base_atomics", "int64_extended_atomics", "3d_image_writes", "gl_msaa_sharing"]
    pragmas = "".join(f"#pragma OPENCL EXTENSION cl_khr_{name} : enable\n" for name in extensions)
    return pragmas + "".join(_wrapper(number, *overload) for number, overload in enumerate(overloads))


def _check(compiler: list[str], version: str, overloads: list, scratch: Path) -> None:
    (scratch / "calls.cl").write_text(source(overloads))
    built = module.build(compiler, [f"-cl-std={version}", "-w"], scratch / "calls.cl", scratch / "calls.spv")
    if built.imported_functions:
        raise report.Failed(f"left as an import: {built.imported_functions[0]}")
    if len(built.exported_functions) < len(overloads):
        raise report.Failed(f"{len(built.exported_functions)} of {len(overloads)} callers are in the module")


def run(compiler: str, only: str, show: bool) -> bool:
    families = {
        f"{version}/{name}": (version, calls) for version in SETS for name, calls in _declarations(version).items()
    }
    if show:
        print(*(source(calls) for name, (_, calls) in families.items() if re.search(only, name)), sep="\n")
        return True
    command = compilers.validated(compiler)
    checks = {name: partial(_check, command, *family) for name, family in families.items()}
    return report.score(f"builtin families, {compiler}", checks, only)
