"""Errors and warnings as data. Their fields are those of the command's `diagnostic` events."""

from __future__ import annotations

import json
from typing import Any, Literal, NamedTuple


class Location(NamedTuple):
    """Lines and columns count from 1, and columns count characters."""

    file: str
    line: int
    column: int


class Note(NamedTuple):
    """Another place that bears on a diagnostic or, with no location, advice."""

    message: str
    location: Location | None


class Suggestion(NamedTuple):
    """An edit that probably mends the source: `replacement` in place of `length` characters at `location`."""

    message: str
    location: Location
    length: int
    replacement: str


class Diagnostic(NamedTuple):
    """An error or a warning. Match on `kind`, since `message` may be reworded. `str` gives `text`."""

    severity: Literal["warning", "error", "fault"]
    kind: str
    name: str | None
    message: str
    location: Location | None
    label: str | None
    notes: tuple[Note, ...]
    suggestions: tuple[Suggestion, ...]
    text: str

    def __str__(self) -> str:
        return self.text


class CompileError(Exception):
    """The source or an option is wrong. `diagnostics` has the errors and the warnings, in source order."""

    __module__ = "spvc"

    def __init__(self, diagnostics: tuple[Diagnostic, ...]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(diagnostic.text for diagnostic in self.diagnostics).rstrip()


def parse(event: str, text: str) -> Diagnostic:
    fields = _located(json.loads(event))
    fields["notes"] = tuple(Note(**_located(note)) for note in fields["notes"])
    fields["suggestions"] = tuple(Suggestion(**_located(suggestion)) for suggestion in fields["suggestions"])
    return Diagnostic(**fields, text=text)


def _located(fields: dict[str, Any]) -> dict[str, Any]:
    return fields | {"location": fields["location"] and Location(**fields["location"])}
