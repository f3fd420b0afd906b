#!/usr/bin/env python3
"""Prints grammar.txt. Usage: grammar.py SPIRV-Headers/include/spirv/unified1 > grammar.txt"""

import json
import sys
from pathlib import Path

SETS = {
    "": "spirv.core",
    "OpenCL.std": "extinst.opencl.std.100",
    "DebugInfo": "extinst.debuginfo",
    "OpenCL.DebugInfo.100": "extinst.opencl.debuginfo.100",
    "NonSemantic.Shader.DebugInfo.100": "extinst.nonsemantic.shader.debuginfo.100",
}
KINDS = {
    "IdResultType": "type",
    "IdResult": "result",
    "IdRef": "id",
    "IdScope": "id",
    "IdMemorySemantics": "id",
    "LiteralInteger": "integer",
    "LiteralFloat": "float",
    "LiteralString": "text",
    "LiteralContextDependentNumber": "number",
    "LiteralExtInstInteger": "extended",
    "LiteralSpecConstantOpInteger": "operation",
    "PairLiteralIntegerIdRef": "case+id",
    "PairIdRefLiteralInteger": "id+integer",
    "PairIdRefIdRef": "id+id",
}


def print_row(number, name, entry, operands):
    words = [str(int(str(number), 0)), "|".join([name, *entry.get("aliases", [])])]
    words += [KINDS.get(operand["kind"], operand["kind"]) + operand.get("quantifier", "") for operand in operands]
    if entry.get("version", "None") not in ("None", "1.0"):
        words.append("@" + "|".join([entry["version"], *entry.get("extensions", [])]))
    print(*words)


def names_other_kinds(kind):
    return any(p["kind"] not in KINDS for entry in kind["enumerants"] for p in entry.get("parameters", []))


print("# Written by grammar.py from Khronos's SPIR-V grammars. grammar.rs describes the rows.")
for set_name, file in SETS.items():
    grammar = json.loads(Path(sys.argv[1], f"{file}.grammar.json").read_text())
    kinds = [kind for kind in grammar.get("operand_kinds", []) if "enumerants" in kind]
    for kind in sorted(kinds, key=names_other_kinds):
        print("bits" if kind["category"] == "BitEnum" else "values", kind["kind"])
        for entry in kind["enumerants"]:
            print_row(entry["value"], entry["enumerant"], entry, entry.get("parameters", []))
    print(f"instructions {set_name}".strip())
    for entry in grammar["instructions"]:
        name = entry["opname"].removeprefix("" if set_name else "Op")
        print_row(entry["opcode"], name, entry, entry.get("operands", []))
