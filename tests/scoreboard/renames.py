"""Renames each name in a sample of the corpus through `spvc lsp`, and compiles what the edits leave."""

import json
import os
import re
import shlex
import shutil
import struct
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from urllib.parse import unquote, urlparse

import compilers
import corpus
import lsp
import module
import report

SAMPLE = 5  # units per project
LEAST_ACCEPTED = 0.9
NEW_NAME = "spvc_renamed"
OP_NAME, OP_MEMBER_NAME, OP_STRING, OP_TYPE_OPAQUE = 5, 6, 7, 31
# From the legend of semantic tokens.
COMMENT, DEFAULT_LIBRARY = 10, 2


def sample(manifest: Path) -> list[corpus.Unit]:
    chosen = []
    for _, group in groupby(corpus.units(manifest), lambda unit: unit.project):
        units = list({unit.file: unit for unit in group}.values())
        chosen += [units[index * len(units) // SAMPLE] for index in range(SAMPLE)]
    return chosen


def _copy(unit: corpus.Unit, scratch: Path) -> tuple[Path, list[str]]:
    """Makes a project of the files that a unit reads. Gives its main file and its options there."""
    command = [*compilers.command("spvc"), *unit.options, "-M", unit.file]
    rule = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    for file in map(Path, shlex.split(rule.replace("\\\n", " "))[1:]):
        copy = scratch / file.relative_to(unit.root)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    main = unit.file.relative_to(unit.root)
    options = [option.replace(str(unit.root), str(scratch)) for option in unit.options]
    (scratch / "spvc.toml").write_text(f"sources = {json.dumps([str(main)])}\noptions = {json.dumps(options)}\n")
    return scratch / main, options


def _code(main: Path, options: list[str]) -> list[tuple[int, ...]]:
    """The instructions of a unit's object, without the names."""
    out = main.with_suffix(".spv")
    module.build(compilers.command("spvc"), options, main, out)
    data = out.read_bytes()
    words, at, code = struct.unpack(f"<{len(data) // 4}I", data), 5, []
    while at < len(words):
        opcode, operands = words[at] & 0xFFFF, words[at + 1 : at + (words[at] >> 16)]
        at += len(operands) + 1
        if opcode == module.OP_ENTRY_POINT or opcode == module.OP_DECORATE and operands[1] == module.LINKAGE_ATTRIBUTES:
            # A string's last word ends in a zero byte.
            end = next(index for index in range(2, len(operands)) if operands[index] >> 24 == 0)
            operands = operands[:2] + operands[end + 1 :]
        if opcode not in (OP_NAME, OP_MEMBER_NAME):
            code.append((opcode, *(operands[:1] if opcode in (OP_STRING, OP_TYPE_OPAQUE) else operands)))
    return code


def _read(path: Path) -> str:
    return path.read_bytes().decode("utf-8-sig", errors="replace")


def _lines(text: str) -> list[bytes]:
    """In UTF-16, which the protocol's columns count."""
    return [line.encode("utf-16-le") for line in re.split(r"(?<=\n)|(?<=\r)(?!\n)", text)]


def _names(client: lsp.Client, main: Path) -> dict[str, dict[str, int]]:
    """Where each name that is not built in is first written, in the code that is compiled."""
    data = client.request("textDocument/semanticTokens/full", textDocument={"uri": main.as_uri()})["data"]
    lines, names, line, column = _lines(_read(main)), {}, 0, 0
    for down, right, length, kind, modifiers in zip(*[iter(data)] * 5, strict=True):
        line, column = line + down, right if down else column + right
        if kind != COMMENT and not modifiers & DEFAULT_LIBRARY:
            name = lines[line][2 * column : 2 * (column + length)].decode("utf-16-le")
            names.setdefault(name, {"line": line, "character": column})
    return names


def _edited(changes: dict[str, list[dict]]) -> Iterator[tuple[Path, bytes]]:
    for uri, edits in changes.items():
        path = Path(unquote(urlparse(uri).path))
        lines = _lines(_read(path))
        for edit in sorted(edits, key=lambda edit: -edit["range"]["start"]["character"]):
            start, end = edit["range"]["start"], edit["range"]["end"]
            line, new = lines[start["line"]], edit["newText"].encode("utf-16-le")
            lines[start["line"]] = line[: 2 * start["character"]] + new + line[2 * end["character"] :]
        yield path, b"".join(lines).decode("utf-16-le").encode()


def _keeps_code(changes: dict[str, list[dict]], main: Path, options: list[str], code: list[tuple[int, ...]]) -> bool:
    originals = {}
    try:
        for path, text in _edited(changes):
            originals[path] = path.read_bytes()
            path.write_bytes(text)
        return _code(main, options) == code
    except module.Refused:
        return False
    finally:
        for path, text in originals.items():
            path.write_bytes(text)


def check(unit: corpus.Unit, outcomes: dict[str, list[str]], scratch: Path) -> None:
    """Adds each name to `outcomes`, under the reason for its refusal or else under the empty string."""
    main, options = _copy(unit, scratch)
    code, wrong = _code(main, options), []
    with lsp.Client([compilers.spvc(), "lsp"], scratch) as client:
        client.show(main, _read(main), 1)
        for name, position in _names(client, main).items():
            document = {"uri": main.as_uri()}
            reply = client.reply("textDocument/rename", textDocument=document, position=position, newName=NEW_NAME)
            if "error" in reply and reply["error"]["code"] != lsp.REQUEST_FAILED:
                raise report.Failed(f"`{name}`: {reply['error']['message']}")
            changes = (reply.get("result") or {}).get("changes")
            if "error" not in reply and not (changes and _keeps_code(changes, main, options, code)):
                wrong.append(name)
            reason = reply.get("error", {}).get("message", "").replace(str(scratch) + os.sep, "")
            outcomes[reason].append(f"{unit.name} {name}")
    if wrong:
        raise report.Failed(f"the code changed with {', '.join(wrong)}")


def run(manifest: Path, only: str, show: bool) -> bool:
    outcomes: dict[str, list[str]] = defaultdict(list)
    passed = report.score("renames", {unit.name: partial(check, unit, outcomes) for unit in sample(manifest)}, only)
    total, accepted = sum(map(len, outcomes.values())), len(outcomes.pop("", []))
    kinds: Counter[str] = Counter()
    for reason, names in outcomes.items():
        kinds[re.sub(r"`[^`]*`|\S+:\d+", "…", reason)] += len(names)
        if show:
            print(*(f"{name}: {reason}" for name in names), sep="\n")
    for kind, count in kinds.most_common():
        print(f"{count:6} refused: {kind}")
    print(f"renames: {accepted} of {total} names are not refused")
    return passed and accepted >= LEAST_ACCEPTED * total > 0
