"""Over the corpus, spvc warns on the lines that clang warns on."""

import hashlib
import json
import re
import shlex
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from os import cpu_count
from pathlib import Path
from typing import NamedTuple

import compilers
import corpus
import tools

LEAST_SHARE = 0.95
WARNING = re.compile(r"^(.+?):(\d+):\d+: warning\b.*\[-W([^\]]+)\]", re.MULTILINE)


class Warned(NamedTuple):
    file: Path
    line: int
    name: str


def _parse(output: str) -> set[Warned]:
    return {Warned(Path(file).resolve(), int(line), name) for file, line, name in WARNING.findall(output)}


def _arguments(unit: corpus.Unit, flags: list[str]) -> list[str]:
    options = [option for option in unit.options if option not in ("-w", "-Werror")]
    return [*options, *flags, str(unit.file)]


@cache
def _clang_version() -> bytes:
    return subprocess.run([tools.program("clang-22"), "--version"], capture_output=True, check=True).stdout


def _of_clang(unit: corpus.Unit, flags: list[str]) -> set[Warned]:
    """Answers are kept, since clang is slow. The key leaves out headers, which a package pins."""
    arguments = ["-fno-caret-diagnostics", "-target", "spirv64", "-fsyntax-only", *_arguments(unit, flags)]
    key = hashlib.sha256(_clang_version() + shlex.join(arguments).encode() + unit.file.read_bytes()).hexdigest()
    record = tools.CACHE / "warnings" / key
    if not record.exists():
        done = subprocess.run(["clang-22", *arguments], capture_output=True, text=True, errors="replace", check=True)
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text("\n".join(found[0] for found in WARNING.finditer(done.stderr)))
    return _parse(record.read_text())


def _of_spvc(unit: corpus.Unit, flags: list[str]) -> set[Warned]:
    """Only JSON has all of them, since a terminal is shown the first few."""
    command = [compilers.spvc(), "check", "--no-cache", "--message-format", "json", *_arguments(unit, flags)]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    events = (json.loads(line) for line in output.splitlines())
    warnings = (event for event in events if event["event"] == "diagnostic" and event["name"] and event["location"])
    return {Warned(Path(it["location"]["file"]).resolve(), it["location"]["line"], it["name"]) for it in warnings}


def _lines(warnings: set[Warned]) -> set[tuple[Path, int]]:
    return {(file, line) for file, line, _ in warnings}


def run(manifest: Path, only: str, flags: str, show: bool) -> bool:
    units, options = corpus.units(manifest, only), shlex.split(flags)
    with ThreadPoolExecutor(cpu_count()) as pool:
        theirs = set().union(*pool.map(lambda unit: _of_clang(unit, options), units))
        ours = set().union(*pool.map(lambda unit: _of_spvc(unit, options), units))
    if show:
        for whose, warnings in (("clang", theirs - ours), ("spvc", ours - theirs)):
            for file, line, name in sorted(warnings):
                print(f"only {whose}: {file}:{line}: {name}")
    counts = [Counter(found.name for found in part) for part in (theirs & ours, theirs - ours, ours - theirs)]
    print(f"{'name':52}{'both':>8}{'clang':>8}{'spvc':>8}")
    for name in sorted({found.name for found in theirs | ours}):
        print(f"{name:52}" + "".join(f"{count[name]:8}" for count in counts))
    wanted, met = len(_lines(theirs)), len(_lines(theirs) & _lines(ours))
    print(f"warnings, {flags or 'default'}: {met} of the {wanted} lines that clang warns on")
    return wanted > 0 and met >= LEAST_SHARE * wanted
