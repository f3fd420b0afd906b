"""Cold compile time on a sample of the corpus, as whole-process CPU time, beside clang in the same run."""

import os
import statistics
import subprocess
import tempfile
from itertools import groupby
from pathlib import Path

import compilers
import corpus
import tools

SAMPLE = 5  # units per project


def cost(command: list, runs: int) -> tuple[float, float] | None:
    """Median CPU seconds and peak MiB, or None where the command fails."""
    seconds = []
    env = {key: value for key, value in os.environ.items() if key != "SPVC_CACHE_DIR"}
    for _ in range(runs):
        child = subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        if child.returncode:
            return None
        seconds.append(usage.ru_utime + usage.ru_stime)
    # A child of Python inherits its peak, so memory is measured through GNU time.
    said = subprocess.run([tools.program("time"), "-f", "%M", *command], env=env, capture_output=True).stderr
    return statistics.median(seconds), int(said.split()[-1]) / 1024


def run(manifest: Path, only: str) -> bool:
    spvc, clang = compilers.command("spvc"), compilers.command("clang")
    ratios = []
    print(
        f"{'project':24}{'spvc ms':>9}{'MiB':>6}{'clang -O0 ms':>14}{'MiB':>6}{'ratio':>8}"
        f"{'its parse ms':>14}{'ratio':>8}"
    )
    with tempfile.TemporaryDirectory() as scratch:
        for project, group in groupby(corpus.units(manifest, only), lambda unit: unit.project):
            members, rows = list(group), []
            for unit in members[:: max(1, len(members) // SAMPLE)][:SAMPLE]:
                tail = [*unit.options, "-o", Path(scratch) / "unit.spv", unit.file]
                ours, theirs = cost([*spvc, *tail], 5), cost([*clang, *tail], 1)
                if not ours:
                    print(f"spvc does not compile {unit.name}")
                    return False
                if theirs:
                    rows.append((*ours, *theirs, cost([*clang, "-fsyntax-only", *tail], 3)[0]))
            ours, our_peak, theirs, their_peak, parse = zip(*rows, strict=True)
            ratios.append((sum(theirs) / sum(ours), sum(parse) / sum(ours), max(their_peak) / max(our_peak)))
            print(
                f"{project:24}{sum(ours) * 1e3:9.1f}{max(our_peak):6.0f}"
                f"{sum(theirs) * 1e3:14.0f}{max(their_peak):6.0f}"
                f"{ratios[-1][0]:8.1f}{sum(parse) * 1e3:14.0f}{ratios[-1][1]:8.1f}"
            )
    full, parse, memory = zip(*ratios, strict=True)
    print(
        f"speed: {statistics.geometric_mean(full):.1f} times clang -O0 (geometric mean), {min(full):.1f} at least; "
        f"{min(parse):.1f} times its parse alone at least; {min(memory):.1f} times less memory at least"
    )
    return True
