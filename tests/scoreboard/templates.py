"""Cold compile time of a template-heavy unit, as whole-process CPU time, beside clang in the same run."""

import shlex
from pathlib import Path

import cases
import compilers
import report
import speed
import tools

SOURCE = tools.HERE / "templates.clcpp"
TARGET = 10  # times faster than clang -O0


def measure(runtime: str, scratch: Path) -> None:
    options = shlex.split(cases.header(SOURCE, "options"))
    tail = [*options, "-o", scratch / "unit.spv", SOURCE]
    clang = compilers.command("clang")
    commands = {"clang -O0": clang, "its parse": [*clang, "-fsyntax-only"], "spvc": compilers.command("spvc")}
    seconds = {}
    for name, command in commands.items():
        cost = speed.cost([*command, *tail], 5 if name == "spvc" else 3)
        if not cost:
            raise report.Failed(f"{name} fails on {SOURCE.name}")
        seconds[name], peak = cost
        print(f"{name:12}{seconds[name] * 1e3:8.1f} ms{peak:6.0f} MiB")
    launch = cases.launcher(runtime)
    cases.check_values(compilers.validated("spvc"), launch, options, SOURCE, cases.header(SOURCE, "expect"), scratch)
    ratio = seconds["clang -O0"] / seconds["spvc"]
    print(f"templates: {ratio:.1f} times clang -O0, {seconds['its parse'] / seconds['spvc']:.1f} times its parse alone")
    if ratio < TARGET:
        raise report.Failed(f"the target is {TARGET} times")
