"""Writes cli/order.ld, which has the linker put the code that a compile runs side by side."""

import re
import subprocess
from bisect import bisect_right
from collections import Counter
from pathlib import Path

import corpus
import tools

ROOT = tools.HERE.parent.parent
SCRIPT = ROOT / "cli/order.ld"
EVERY = 4  # So many units of the corpus stand for one.
HEAD = """\
/* The code that a compile runs, the most needed first. `tests/scoreboard/score link-order` writes this file.
   A name that matches nothing does no harm. docs/performance.md has the gain. */
SECTIONS { .text.usual : {
"""
TAIL = "} } INSERT BEFORE .text;\n"

# A line of lld's map: the address and size, the archive's member if there is one, and the section.
INPUT_SECTION = re.compile(r"^ *(\w+) +\w+ +(\w+) +\d+ +\S+?(?:/libc\.a\((\S+)\))?:\((\.text\S*)\)$", re.MULTILINE)
# The parts of a mangled name that change with the toolchain: an item's hash, or a crate's.
HASH = re.compile(r"(?<=17h)[0-9a-f]{16}E.*|(?<=Cs)[0-9A-Za-z]{9,11}(?=_)")


def sections(link_map: str) -> list[tuple[int, int, str]]:
    """The start and end of each piece of code, and a pattern that finds it in other builds too."""
    return sorted(
        (int(start, 16), int(start, 16) + int(size, 16), f"*libc.a:{member}({name})" if member else f"*({name})")
        for start, size, member, section in INPUT_SECTION.findall(link_map)
        if (name := HASH.sub("*", section)) != ".text" or member
    )


def executed(command: list, scratch: Path) -> set[int]:
    """The address of each instruction that a command runs."""
    profile = scratch / "profile"
    options = ["--tool=callgrind", "--dump-instr=yes", "--compress-pos=no", f"--callgrind-out-file={profile}"]
    subprocess.run([tools.program("valgrind"), *options, *command], check=True, capture_output=True)
    return {int(address, 16) for address in re.findall(r"^0x(\w+)", profile.read_text(), re.MULTILINE)}


def write(manifest: Path, scratch: Path) -> None:
    link_map = scratch / "map"
    build = ["cargo", "rustc", "--release", "--bin=spvc", "--package=spvc", "--", f"-Clink-arg=-Wl,-Map={link_map}"]
    subprocess.run(build, cwd=ROOT, check=True)
    code = sections(link_map.read_text())
    starts = [start for start, _, _ in code]

    users: Counter[str] = Counter()
    for unit in corpus.units(manifest)[::EVERY]:
        command = [ROOT / "target/release/spvc", "-c", *unit.options, "-o", scratch / "unit.spv", unit.file]
        nearest = ((address, code[bisect_right(starts, address) - 1]) for address in executed(command, scratch))
        users.update({pattern for address, (start, end, pattern) in nearest if start <= address < end})

    # Coarse ranks keep a module's functions together, and the file's changes small.
    most = max(users.values())
    patterns = sorted(users, key=lambda pattern: (-(3 * users[pattern] // most), pattern))
    SCRIPT.write_text(HEAD + "".join(f"{pattern}\n" for pattern in patterns) + TAIL)
    print(f"link-order: {len(patterns)} patterns in {SCRIPT.relative_to(ROOT)}")
