"""Random kernels whose control flow is tangled around barriers, with values worked out by an interpreter.

Each function has two variables. `u` is the same in all work-items, and `v` is each one's own. Uniform code branches on
`u`, and may exchange `v` through local memory. A divergent region branches on `v`: it has no barrier, leaves `u` alone
and jumps only within itself, so all work-items meet again at its end. One that ends a loop's body may also `continue`,
and one that ends a function may `return`. Loops count their turns and a backward `goto` burns fuel, so kernels end.

A statement is written twice: as OpenCL C, and as steps for the interpreter. Its expressions are valid in both C and
Python, and only shift or divide plain variables, so cutting each result to 32 bits gives C's value.
"""

import random
from collections import defaultdict
from collections.abc import Generator
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from types import CodeType

import cases
import compilers
import report

ITEMS = [3, 8, 13, 32, 64]
STATEMENTS = 30  # in a function, roughly
DEPTH = 4
CALLS = 2  # in a function, since drivers inline them all
FUEL = 5


@dataclass
class Goto:
    line: int
    step: int
    condition: str
    fuel: str


@dataclass
class Region:
    """Code whose gotos can reach all its labels."""

    labels: list[tuple[str, int]] = field(default_factory=list)  # each with its line
    gotos: list[Goto] = field(default_factory=list)


@dataclass(frozen=True)
class Place:
    """What a statement may do where it stands."""

    region: Region
    is_uniform: bool
    depth: int = 1
    may_return: bool = True
    on_break: str | None = None
    on_continue: str | None = None

    def inner(self, **changes: object) -> "Place":
        return replace(self, depth=self.depth + 1, **changes)


class Function:
    def __init__(self, name: str, is_uniform: bool, callees: list["Function"], items: int, rng: random.Random):
        self.name, self.is_uniform, self.callees, self.items, self.rng = name, is_uniform, callees, items, rng
        self.lines: list[str] = []
        self.steps: list[tuple] = []
        self.targets: dict[str, int] = {}
        self.counters: list[str] = []
        self.names, self.statements, self.calls = 0, 0, 0

        place = Place(Region(), is_uniform)
        while self.statements < STATEMENTS:
            self.statement(place)
        if is_uniform:
            self.exchange(place)
            self.divergent(place, may_return=True)
        self.write(place, "return v;", ("return", "v"))
        self.aim_gotos(place.region)

    def text(self) -> str:
        variables = ["id = get_local_id(0)", *(f"{name} = 0" for name in ["u_burnt", "v_burnt", *self.counters])]
        head = f"uint {self.name}(uint v, uint u, local uint *shared) {{\n  uint {', '.join(variables)};\n"
        return head + "\n".join(self.lines) + "\n}\n"

    def write(self, place: Place, text: str, *steps: tuple) -> None:
        self.lines.append("  " * place.depth + text)
        self.steps += steps

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def land(self, target: str) -> None:
        self.targets[target] = len(self.steps)

    def choice(self, place: Place, ways: int) -> str:
        return f"({'u' if place.is_uniform else self.rng.choice('vvvu')} >> {self.rng.randrange(3, 24)}) % {ways}"

    def condition(self, place: Place) -> str:
        return f"{self.choice(place, self.rng.randint(2, 4))} == 0"

    def block(self, place: Place) -> None:
        self.mix(place)
        for _ in range(self.rng.randint(0, 3)):
            self.statement(place)

    def statement(self, place: Place) -> None:
        self.statements += 1
        weights = {self.mix: 1, self.label: 3, self.goto: 3, self.leave: 3, self.call: 2}
        if place.is_uniform:
            weights[self.exchange] = 4
        if place.depth <= DEPTH and self.statements < STATEMENTS:
            weights |= {self.branch: 2, self.loop: 3, self.switch: 1, self.divergent: 3 * place.is_uniform}
        self.rng.choices(list(weights), list(weights.values()))[0](place)

    def assign(self, place: Place, variable: str, value: str) -> None:
        self.write(place, f"{variable} = {value};", ("set", variable, value))

    def odd(self) -> int:
        return self.rng.randrange(1 << 12, 1 << 30) | 1

    def mix(self, place: Place) -> None:
        if place.is_uniform:
            self.assign(place, "u", f"u * {self.odd()} + {self.odd()}")
        self.assign(place, "v", f"(v ^ (v >> 15)) * {self.odd()} + u")

    def exchange(self, place: Place) -> None:
        self.write(place, "shared[id] = v;", ("share",))
        self.barrier(place)
        self.assign(place, "v", f"v * {self.odd()} + shared[(id + {self.rng.randrange(1, self.items)}) % {self.items}]")
        self.barrier(place)

    def barrier(self, place: Place) -> None:
        self.write(place, "barrier(CLK_LOCAL_MEM_FENCE);", ("barrier",))

    def call(self, place: Place) -> None:
        callees = [callee for callee in self.callees if place.is_uniform or not callee.is_uniform]
        if callees and self.calls < CALLS:
            self.calls += 1
            callee = callees[-1] if self.calls == 1 else self.rng.choice(callees)
            self.write(place, f"v = {callee.name}(v, u, shared);", ("call", callee))

    def label(self, place: Place) -> None:
        name = self.fresh("label")
        place.region.labels.append((name, len(self.lines)))
        self.land(name)
        self.write(place, f"{name}:")
        self.mix(place)

    def goto(self, place: Place) -> None:
        fuel = "u_burnt" if place.is_uniform else "v_burnt"
        place.region.gotos.append(Goto(len(self.lines), len(self.steps), self.condition(place), fuel))
        self.write(place, "", ("nothing",))

    def aim_gotos(self, region: Region) -> None:
        for goto in region.gotos if region.labels else []:
            name, line = self.rng.choice(region.labels)
            if line > goto.line:
                self.lines[goto.line] += f"if ({goto.condition}) goto {name};"
                self.steps[goto.step] = ("jump", name, goto.condition)
            else:
                self.lines[goto.line] += f"if ({goto.condition} && {goto.fuel}++ < {FUEL}) goto {name};"
                self.steps[goto.step] = ("jump back", name, goto.condition, goto.fuel)

    def leave(self, place: Place) -> None:
        ways = [(f"{word};", ("jump", to, "1")) for word, to in self.exits(place).items() if to]
        if place.may_return and place.depth > 1:
            value = f"v + {self.odd()}"
            ways.append((f"return {value};", ("return", value)))
        if ways:
            (text, step), condition, after = self.rng.choice(ways), self.condition(place), self.fresh("after")
            self.write(place, f"if ({condition}) {text}", ("jump", after, f"not {condition}"), step)
            self.land(after)

    @staticmethod
    def exits(place: Place) -> dict[str, str | None]:
        return {"break": place.on_break, "continue": place.on_continue}

    def branch(self, place: Place) -> None:
        condition, otherwise, end = self.condition(place), self.fresh("else"), self.fresh("end")
        self.write(place, f"if ({condition}) {{", ("jump", otherwise, f"not {condition}"))
        self.block(place.inner())
        self.steps.append(("jump", end, "1"))
        self.land(otherwise)
        if self.rng.random() < 0.5:
            self.write(place, "} else {")
            self.block(place.inner())
        self.write(place, "}")
        self.land(end)

    def loop(self, place: Place) -> None:
        counter, top, again, end = (self.fresh(prefix) for prefix in ("i", "top", "again", "end"))
        self.counters.append(counter)
        limit, tests_first = self.choice(place, 3) + " + 1", self.rng.random() < 0.6
        self.assign(place, counter, "0")
        self.land(top)
        if tests_first:
            self.write(place, f"for (; {counter} < {limit}; {counter}++) {{", ("jump", end, f"{counter} >= {limit}"))
        else:
            self.write(place, "do {")
        body = place.inner(on_break=end, on_continue=again)
        self.block(body)
        if place.is_uniform and self.rng.random() < 0.5:
            self.exchange(body)
            self.divergent(body, on_continue=again)
        self.land(again)
        self.steps.append(("set", counter, f"{counter} + 1"))
        if tests_first:
            self.write(place, "}", ("jump", top, "1"))
        else:
            self.write(place, f"}} while (++{counter} < {limit});", ("jump", top, f"{counter} < {limit}"))
        self.land(end)

    def switch(self, place: Place) -> None:
        selector, end = self.choice(place, 5), self.fresh("end")
        arms = {value: self.fresh("case") for value in self.rng.sample([0, 1, 2, 3, "default"], self.rng.randint(2, 4))}
        jumps = [("jump", to, f"{selector} == {value}") for value, to in arms.items() if value != "default"]
        self.write(place, f"switch ({selector}) {{", *jumps, ("jump", arms.get("default", end), "1"))
        for value, target in arms.items():
            self.land(target)
            self.write(place, "default:" if value == "default" else f"case {value}:")
            self.block(place.inner(on_break=end))
            if self.rng.random() < 0.5:
                self.write(place.inner(), "break;", ("jump", end, "1"))
        self.write(place, "}")
        self.land(end)

    def divergent(self, place: Place, may_return: bool = False, on_continue: str | None = None) -> None:
        inside = Place(Region(), False, place.depth + 1, may_return, on_continue=on_continue)
        self.write(place, "{ // divergent")
        self.leave(inside)
        self.rng.choice([self.branch, self.loop, self.block])(inside)
        self.block(inside)
        self.write(place, "}")
        self.aim_gotos(inside.region)
        # All work-items may jump into the region together.
        place.region.labels += inside.region.labels

    def execute(self, item: int, v: int, u: int, shared: list[int]) -> Generator[tuple[str, int], None, int]:
        """Runs one work-item. It yields each barrier that it reaches."""
        variables = defaultdict(int, id=item, v=v, u=u, shared=shared)

        def value(expression: str) -> int:
            return eval(_compiled(expression), {}, variables) % 2**32

        at = 0
        while True:
            step, at = self.steps[at], at + 1
            match step:
                case "set", variable, expression:
                    variables[variable] = value(expression)
                case "jump", target, condition if value(condition):
                    at = self.targets[target]
                case "jump back", target, condition, fuel if value(condition):
                    variables[fuel] += 1
                    if variables[fuel] <= FUEL:
                        at = self.targets[target]
                case ("share",):
                    shared[item] = variables["v"]
                case ("barrier",):
                    yield self.name, at
                case "call", callee:
                    variables["v"] = yield from callee.execute(item, variables["v"], variables["u"], shared)
                case "return", expression:
                    return value(expression)


@cache
def _compiled(expression: str) -> CodeType:
    return compile(expression, "<step>", "eval")


def _results(top: Function, u: int) -> list[int]:
    """Runs all work-items from barrier to barrier, and holds the generator to its promise that they agree on each."""
    shared, results = [0] * top.items, []

    def work_item(item: int) -> Generator[tuple[str, int], None, None]:
        results.append((yield from top.execute(item, item, u, shared)))

    running = [work_item(item) for item in range(top.items)]
    while not results:
        barriers = {next(item, None) for item in running}
        assert len(barriers) == 1, f"work-items wait at different barriers: {barriers}"
    return [result - 2**32 * (result >> 31) for result in results]


def program(seed: int) -> str:
    """A case, in the format of `tests/cases`."""
    rng = random.Random(seed)
    items, u, functions = rng.choice(ITEMS), rng.randrange(2**31), []
    for number, is_uniform in enumerate([False, rng.random() < 0.7, True]):
        functions.append(Function(f"f{number}", is_uniform, functions.copy(), items, rng))
    top = functions[-1]
    return (
        f"// Tangled control flow, from seed {seed}.\n// options: -w\n// items: {items}\n"
        f"// expect: {' '.join(map(str, _results(top, u)))}\n\n"
        + "\n".join(function.text() for function in functions)
        + f"\nkernel void test(global int *out) {{\n  local uint shared[{items}];\n"
        f"  out[get_local_id(0)] = {top.name}(get_local_id(0), out[1023] + {u}, shared);\n}}\n"
    )


def _check(compiler: list[str], launch: cases.Launcher, seed: int, scratch: Path) -> None:
    case = scratch / "tangle.cl"
    case.write_text(program(seed))
    cases.check_values(compiler, launch, ["-w"], case, cases.header(case, "expect"), scratch)


def run(compiler: str, runtime: str, seeds: range, only: str, show: bool) -> bool:
    if show:
        print(program(seeds[0]))
        return True
    check = partial(_check, compilers.validated(compiler, cases.target(runtime)), cases.launcher(runtime))
    return report.score(f"tangles, {compiler} on {runtime}", {f"seed {n}": partial(check, n) for n in seeds}, only)
