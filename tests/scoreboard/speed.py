"""Cold compile time on a sample of the corpus, as whole-process CPU time, beside clang in the same run."""

import os
import re
import statistics
import subprocess
import tempfile
from functools import partial
from itertools import groupby
from pathlib import Path

import compilers
import corpus
import report
import tools

SAMPLE = 5  # units per project
EMPTY_RUNS = 301
MOST_FOR_VULKAN = 2  # times the OpenCL target
ENVIRONMENT = {key: value for key, value in os.environ.items() if key != "SPVC_CACHE_DIR"}

# A literal, a number, a name or a punctuator (C99 6.4).
TOKEN = re.compile(
    rb""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\.?\d(?:[eEpP][-+]|[\w.])*|\w+"""
    rb"|\.\.\.|->|\+\+|--|&&|\|\||<<=?|>>=?|[-+*/%&|^<>=!]=|\S"
)


def seconds(command: list) -> float | None:
    """The CPU time of one run, or None where the command fails."""
    child = subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, child.returncode, usage = os.wait4(child.pid, 0)
    return None if child.returncode else usage.ru_utime + usage.ru_stime


def cost(command: list, runs: int) -> tuple[float, float] | None:
    """Median CPU seconds and peak MiB, or None where the command fails."""
    times = [seconds(command) for _ in range(runs)]
    if None in times:
        return None
    # A child of Python inherits its peak, so memory is measured through GNU time.
    said = subprocess.run([tools.program("time"), "-f", "%M", *command], env=ENVIRONMENT, capture_output=True).stderr
    return statistics.median(times), int(said.split()[-1]) / 1024


def tokens(unit: corpus.Unit) -> int:
    """How many tokens a unit has after preprocessing."""
    command = [*compilers.command("spvc"), *unit.options, "-E", "-P", unit.file]
    return len(TOKEN.findall(subprocess.run(command, capture_output=True, check=True).stdout))


def samples(manifest: Path, only: str) -> dict[str, list[corpus.Unit]]:
    """A few units of each project, evenly spread."""
    groups = {project: list(units) for project, units in groupby(corpus.units(manifest, only), lambda u: u.project)}
    return {project: units[:: max(1, len(units) // SAMPLE)][:SAMPLE] for project, units in groups.items()}


def start_up(scratch: Path) -> bool:
    """Times an empty kernel and an empty Rust program in turn."""
    kernel, program = scratch / "empty.cl", scratch / "empty.rs"
    kernel.write_text("kernel void empty(void) {}\n")
    program.write_text("fn main() {}\n")
    subprocess.run(["rustc", "-O", "-Cstrip=symbols", program, "--out-dir", scratch], check=True)
    commands = [*compilers.command("spvc"), "-o", scratch / "empty.spv", kernel], [scratch / "empty"]
    runs = [[seconds(command) for command in commands] for _ in range(EMPTY_RUNS)]
    if any(None in times for times in runs):
        print("spvc does not compile an empty kernel")
        return False
    ours, theirs = map(statistics.median, zip(*runs, strict=True))
    print(f"an empty kernel: {ours * 1e3:.2f} ms, {ours / theirs:.2f} times an empty Rust program")
    return True


def vulkan_beside_opencl(manifest: Path, only: str, scratch: Path) -> None:
    """Both targets make a whole program, in turns."""
    print(f"{'project':16}{'OpenCL ms':>11}{'Vulkan ms':>11}{'ratio':>8}")
    ratios = {}
    for project, units in samples(manifest, only).items():
        medians = []
        for unit in units:
            tail = [*unit.options, "-o", scratch / "unit.spv", unit.file]
            turns = [[seconds([compilers.spvc(), "-target", t, *tail]) for t in compilers.TARGETS] for _ in range(5)]
            report.require(all(None not in turn for turn in turns), f"spvc does not compile {unit.name}")
            medians.append([statistics.median(times) for times in zip(*turns, strict=True)])
        opencl, vulkan = map(sum, zip(*medians, strict=True))
        ratios[project] = vulkan / opencl
        print(f"{project:16}{opencl * 1e3:11.1f}{vulkan * 1e3:11.1f}{ratios[project]:8.2f}", flush=True)
    report.require(ratios, "no unit matches")
    print(f"speed: Vulkan takes {statistics.geometric_mean(ratios.values()):.2f} times as long (geometric mean)")
    slow = [project for project, ratio in ratios.items() if ratio > MOST_FOR_VULKAN]
    report.require(not slow, f"over {MOST_FOR_VULKAN} times as long: {', '.join(slow)}")


def run(target: str, manifest: Path, only: str) -> bool:
    if target == "vulkan":
        return report.benchmark("speed", partial(vulkan_beside_opencl, manifest, only))
    spvc, clang = compilers.command("spvc"), compilers.command("clang")
    ratios = []
    print(
        f"{'project':16}{'tokens':>10}{'spvc ms':>9}{'million/s':>11}{'MiB':>6}{'clang -O0 ms':>14}{'MiB':>6}"
        f"{'ratio':>8}{'its parse ms':>14}{'ratio':>8}"
    )
    with tempfile.TemporaryDirectory() as scratch:
        for project, units in samples(manifest, only).items():
            rows = []
            for unit in units:
                tail = [*unit.options, "-o", Path(scratch) / "unit.spv", unit.file]
                ours, theirs = cost([*spvc, *tail], 5), cost([*clang, *tail], 1)
                if not ours:
                    print(f"spvc does not compile {unit.name}")
                    return False
                if theirs:
                    rows.append((tokens(unit), *ours, *theirs, cost([*clang, "-fsyntax-only", *tail], 3)[0]))
            counts, ours, our_peak, theirs, their_peak, parse = zip(*rows, strict=True)
            ratios.append((sum(theirs) / sum(ours), sum(parse) / sum(ours), max(their_peak) / max(our_peak)))
            print(
                f"{project:16}{sum(counts):10}{sum(ours) * 1e3:9.1f}{sum(counts) / sum(ours) / 1e6:11.1f}"
                f"{max(our_peak):6.0f}{sum(theirs) * 1e3:14.0f}{max(their_peak):6.0f}"
                f"{ratios[-1][0]:8.1f}{sum(parse) * 1e3:14.0f}{ratios[-1][1]:8.1f}"
            )
        if not start_up(Path(scratch)):
            return False
    full, parse, memory = zip(*ratios, strict=True)
    print(
        f"speed: {statistics.geometric_mean(full):.1f} times clang -O0 (geometric mean), {min(full):.1f} at least; "
        f"{min(parse):.1f} times its parse alone at least; {min(memory):.1f} times less memory at least"
    )
    return True
