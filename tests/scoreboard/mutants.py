"""Typing mistakes: each case with one token dropped, doubled or replaced must get clang's verdict.

A status other than 0 or 1 (a crash, a hang, invalid SPIR-V) is a fault whatever clang says.
"""

import random
import re
import shlex
import subprocess
from functools import partial
from pathlib import Path

import cases
import compilers
import module
import report
import tools

TOKEN = re.compile(r'//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\])*"|[\w.]+|[-+*/%&|^<>=!]+|\S')
# Older clang only warned about these, so either verdict is right.
LENIENT = [
    f"-Wno-error={name}" for name in ("incompatible-pointer-types", "int-conversion", "implicit-int", "parentheses")
]


def mutate(originals: list[Path], seed: int) -> tuple[Path, str]:
    rng = random.Random(seed)
    case = rng.choice(originals)
    text = case.read_text()
    tokens = [token for token in TOKEN.finditer(text) if not token[0].startswith(("//", "/*"))]
    victim = rng.choice(tokens)
    words = [token[0] for token in tokens if token[0][0].isalnum() == victim[0][0].isalnum()]
    replacement = rng.choice(["", f"{victim[0]} {victim[0]}", rng.choice(words), rng.choice(words), rng.choice(words)])
    return case, f"{text[: victim.start()]} {replacement} {text[victim.end() :]}"


def _check(compiler: list[str], originals: list[Path], seed: int, scratch: Path) -> None:
    case, text = mutate(originals, seed)
    source, options = scratch / case.name, shlex.split(cases.header(case, "options"))
    source.write_text(text)
    judge = ["clang-22", "-target", "spirv64", "-fsyntax-only", *options]
    verdict = subprocess.run([*judge, source], capture_output=True, text=True, errors="replace")
    try:
        module.build(compiler, options, source, scratch / "mutant.spv")
    except module.Refused as refusal:
        if refusal.status != 1 or verdict.returncode == 0:
            raise
        return
    if verdict.returncode and subprocess.run([*judge, *LENIENT, source], capture_output=True).returncode:
        if subprocess.run([*judge, *LENIENT, case], capture_output=True).returncode:
            raise report.Unfair  # clang refuses the case itself
        raise report.Failed("accepted, but clang says " + report.first_complaint(verdict.stderr).split("error:")[-1])


def run(compiler: str, folder: Path, seeds: range, only: str, show: bool) -> bool:
    originals = [case for case in cases.find(folder).values() if case.suffix == ".cl" and cases.header(case, "expect")]
    if show:
        print(mutate(originals, seeds[0])[1])
        return True
    tools.program("clang-22")
    check = partial(_check, compilers.validated(compiler), originals)
    return report.score(f"mutants, {compiler}", {f"seed {n}": partial(check, n) for n in seeds}, only)
