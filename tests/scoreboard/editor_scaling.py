"""For `scaling`: the requests to `spvc lsp` whose cost could grow faster than their input."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import compilers
import lsp
import report

Files = dict[str, str]
# Is given a client in which `main` is open, with its text.
Request = Callable[[lsp.Client, Path, str], object]


def _tokens(client: lsp.Client, main: Path, _text: str) -> object:
    return client.request("textDocument/semanticTokens/full", textDocument={"uri": main.as_uri()})["data"]


def _symbols(client: lsp.Client, main: Path, _text: str) -> object:
    return client.request("textDocument/documentSymbol", textDocument={"uri": main.as_uri()})


def _rename(client: lsp.Client, main: Path, text: str) -> object:
    """Renames the first `old`, and sends the edits back as an editor does."""
    before = text[: text.index("old")].split("\n")
    document, position = {"uri": main.as_uri()}, {"line": len(before) - 1, "character": len(before[-1])}
    edit = client.request("textDocument/rename", textDocument=document, position=position, newName="fresh")
    if not edit:
        return None
    changes = [{"range": edit["range"], "text": edit["newText"]} for edit in reversed(edit["changes"][main.as_uri()])]
    client.notify("textDocument/didChange", textDocument=document | {"version": 2}, contentChanges=changes)
    # The next answer shows that the changes have been made.
    client.request("textDocument/hover", textDocument=document, position=position)
    return edit


def _line(count: int, template: str) -> str:
    return "/* é */ " + "".join(template.replace("@", str(i)) for i in range(count))


def _uses(suffix: str, count: int) -> Files:
    body = _line(count, "old += out[@];")
    return {f"main.{suffix}": f"kernel void run(global int *out) {{ int old = 0; {body} *out = old; }}\n"}


def _callers(suffix: str, count: int) -> Files:
    return {f"main.{suffix}": "int old(int x) { return x; }\n" + _line(count, "int f@(int x) { return old(x); }\n")}


def _captures(count: int) -> Files:
    function = "int f@(int old) {\n#if 0\nold++;\n#endif\nreturn TWICE; }\n"
    return {"main.cl": "#define TWICE (old * 2)\n" + _line(count, function)}


def _units(count: int) -> Files:
    unit = '#include "shared.h"\nkernel void run(global int *out) { *out = old(@); }\n'
    units = {f"{i}.cl": unit.replace("@", str(i)) for i in range(count)}
    return {"main.cl": units["0.cl"], "shared.h": "int old(int x) { return x; }\n"} | units


# Each with its smaller size. The first file is the one that is opened.
KINDS: dict[str, tuple[int, Callable[[int], Files], Request]] = {
    "tokens on a long line": (3000, lambda n: _uses("cl", n), _tokens),
    "symbols on a long line": (2000, lambda n: {"main.cl": _line(n, "int f@(void);")}, _symbols),
    "rename on a long line": (2000, lambda n: _uses("cl", n), _rename),
    "rename on a long C++ line": (2000, lambda n: _uses("clcpp", n), _rename),
    "rename in functions": (500, lambda n: _callers("cl", n), _rename),
    "rename in C++ functions": (500, lambda n: _callers("clcpp", n), _rename),
    "rename through a macro": (500, _captures, _rename),
    "rename in units": (100, _units, _rename),
}


def cost(files: Files, request: Request) -> tuple[float, float]:
    """CPU seconds and peak MiB for a server that opens the first file and answers one request."""
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in files.items():
            Path(scratch, name).write_text(text)
        name, text = next(iter(files.items()))
        with lsp.Client([compilers.spvc(), "lsp"], Path(scratch)) as client:
            client.show(Path(scratch, name), text, 1)
            if not request(client, Path(scratch, name), text):
                raise report.Failed("the request has no answer")
            return client.seconds(), client.peak_mib()


def idle_cost() -> tuple[float, float]:
    return cost(_uses("cl", 0), _tokens)
