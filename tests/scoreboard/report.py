"""Runs a suite's checks side by side and prints the failures and the score."""

import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# A check gets a scratch folder, and raises Failed where it does not hold.
Check = Callable[[Path], None]


class Failed(Exception):
    pass


class Unfair(Exception):
    """The check says nothing about the compiler, and is not counted."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Failed(complaint)


def first_complaint(output: str) -> str:
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    wanted = re.compile(r"error|panicked|refused|FAIL|Expecting", re.IGNORECASE)
    return next((line for line in lines if wanted.search(line)), lines[-1] if lines else "no output")[:200]


def _outcome(check: Check) -> Exception | None:
    with tempfile.TemporaryDirectory() as scratch:
        try:
            check(Path(scratch))
        except (Failed, Unfair) as reason:
            return reason
    return None


def benchmark(title: str, measure: Check) -> bool:
    """Runs one check alone, so that nothing disturbs its timing."""
    try:
        failure = _outcome(measure)
    except subprocess.CalledProcessError as error:
        failure = error
    if failure:
        print(f"{title}: {str(failure)[-300:]}")
    return failure is None


def score(title: str, checks: dict[str, Check], only: str) -> bool:
    chosen = {name: check for name, check in checks.items() if re.search(only, name)}
    passed = failed = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for name, outcome in zip(chosen, pool.map(_outcome, chosen.values()), strict=True):
            if isinstance(outcome, Failed):
                failed += 1
                print(f"FAIL {name}: {outcome}", flush=True)
            passed += outcome is None
    unfair = len(chosen) - passed - failed
    print(f"{title}: {passed} of {passed + failed}" + (f" ({unfair} more not counted)" if unfair else ""))
    return passed > 0 and not failed
