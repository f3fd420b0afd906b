"""The language server: what it answers in a small project, and its time per keystroke beside clangd's."""

import json
import re
import shutil
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

import compilers
import corpus
import report
import tools
from lsp import Client

HEADER = """#define TILE (4 * 4)
typedef struct { float3 position; uchar kind; } Particle;
/// Squared length of a vector.
float norm2(float3 v) { return dot(v, v); }
"""
KERNEL = """#include "common.h"
kernel void step_all(global Particle *all, global float *out, local float *tile) {
  size_t id = get_global_id(0), lid = get_local_id(0);
  Particle here = all[id];
  float4 colour = (float4)(here.position, 1.0f);
  out[id] = norm2(here.position) + smoothstep(0.0f, 1.0f, colour.x) * TILE;
  LINE
}
"""
DIAGNOSTICS = "diagnostics"
# Name: the line under edit, with $ at the cursor; the request; what the answer's JSON must match.
FEATURES = {
    "clean file": ("tile[lid] = 0; barrier(CLK_LOCAL_MEM_FENCE); out[id] = tile[0];", DIAGNOSTICS, r"^\[\]$"),
    "misspelt name": ("out[id] = colur.x;", DIAGNOSTICS, "colour"),
    "column after an emoji": ("/* \U0001f600 */ nowhere = 1;", DIAGNOSTICS, '"start": {"character": 11, "line": 6}'),
    "divergent barrier": ("if (lid < 4) barrier(CLK_LOCAL_MEM_FENCE);", DIAGNOSTICS, "(?i)barrier"),
    "missing barrier": ("tile[lid] = id; out[id] = tile[lid + 1];", DIAGNOSTICS, "(?i)barrier"),
    "hover on a function": ("nor$m2(here.position);", "hover", "Squared length"),
    "hover on a macro": ("out[0] = TI$LE;", "hover", r"4 \* 4"),
    "hover on a struct": ("Part$icle other;", "hover", r"\b32\b"),
    "hover on a builtin": ("smooth$step(0.0f, 1.0f, 0.5f);", "hover", "(?i)hermite|interpolat"),
    "definition in a header": ("nor$m2(here.position);", "definition", r"common\.h"),
    "references": ("out[0] = col$our.y;", "references", r'(?s)("line": [456].*){6}'),
    "rename": ("out[0] = col$our.y;", "rename", r"(?s)(renamed.*){3}"),
    "members, brace open": ("if (id) { out[0] = here.$", "completion", "position"),
    "swizzles": ("out[0] = colour.$", "completion", r'"label": " ?(lo|xyz|s0)"'),
    "builtins": ("out[0] = native_re$", "completion", "native_recip"),
    "builtin signature": ("out[0] = clamp(1.0f, $", "signatureHelp", "clamp"),
    "symbols": ("$", "documentSymbol", "step_all"),
}


def _server(name: str, root: Path, options: list[str]) -> Client:
    if name == "spvc":
        defines, includes = ([option[2:] for option in options if option.startswith(flag)] for flag in ("-D", "-I"))
        (root / "spvc.toml").write_text(f"defines = {json.dumps(defines)}\ninclude = {json.dumps(includes)}\n")
        return Client([compilers.spvc(), "lsp"], root)
    (root / "compile_flags.txt").write_text("\n".join(["--target=spirv64", "-xcl", *options]))
    return Client([tools.program("clangd-22")], root)


def _feature(server: str, line: str, request: str, pattern: str, root: Path) -> None:
    path = root / "main.cl"
    (root / "common.h").write_text(HEADER)
    path.write_text(KERNEL.replace("LINE", ""))
    with _server(server, root, []) as client:
        answer = client.show(path, KERNEL.replace("LINE", line.replace("$", "")), 1)
        if request != DIAGNOSTICS:
            answer = client.request(
                f"textDocument/{request}",
                textDocument={"uri": path.as_uri()},
                position={"line": 6, "character": 2 + line.index("$")},
                newName="renamed",
                context={"includeDeclaration": True, "triggerKind": 1, "isRetrigger": False},
            )
    if not re.search(pattern, text := json.dumps(answer, sort_keys=True)):
        raise report.Failed(f"wanted {pattern}, got {text[:120]}")


def _keystroke(server: str, unit: corpus.Unit) -> tuple[float, float]:
    """Median milliseconds from a change to its diagnostics, and peak MiB. Every other change is an error."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(shutil.copy(unit.file, scratch))
        text, times = path.read_text(), []
        with _server(server, path.parent, [*unit.options, f"-I{unit.file.parent}"]) as client:
            client.show(path, text, 1)
            for version in range(2, 42):
                edited = text.replace("get_global_id (0)", f"get_global_id (0) + {'x' * (version % 2)}{version}", 1)
                time.sleep(0.1)
                start = time.perf_counter()
                errors = [found for found in client.show(path, edited, version) if found["severity"] == 1]
                times.append((time.perf_counter() - start) * 1e3)
                if bool(errors) != bool(version % 2):
                    raise report.Failed(f"{server}: {len(errors)} errors in version {version}")
            return statistics.median(times), client.peak_mib()


def run(compiler: str, manifest: Path, only: str) -> bool:
    server = "spvc" if compiler == "spvc" else "clangd"
    tools.program("clangd-22")
    passed = report.score(
        f"editor features, {server}", {n: partial(_feature, server, *f) for n, f in FEATURES.items()}, only
    )
    if only:
        return passed
    unit = corpus.units(manifest, "^hashcat/0/")[0]
    try:
        (ours, our_peak), (theirs, their_peak) = _keystroke(server, unit), _keystroke("clangd", unit)
    except report.Failed as failure:
        print(f"editor: {failure}")
        return False
    print(
        f"editor: {theirs / ours:.1f} times clangd on a keystroke ({ours:.1f} ms and {our_peak:.0f} MiB "
        f"against {theirs:.1f} ms and {their_peak:.0f} MiB)"
    )
    return passed
