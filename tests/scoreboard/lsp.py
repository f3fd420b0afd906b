"""Just enough of a Language Server Protocol client to ask questions and time the answers."""

import json
import queue
import subprocess
import threading
from collections.abc import Callable
from pathlib import Path

import report

REQUEST_FAILED = -32803
CAPABILITIES = {
    "textDocument": {
        "hover": {"contentFormat": ["markdown"]},
        "publishDiagnostics": {"versionSupport": True},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
    }
}


class Client:
    def __init__(self, command: list[str], root: Path):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, cwd=root, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self.inbox, self.counter = queue.Queue(), 0
        threading.Thread(target=self._read, daemon=True).start()
        folders = [{"uri": root.as_uri(), "name": root.name}]
        self.request(
            "initialize", processId=None, rootUri=root.as_uri(), workspaceFolders=folders, capabilities=CAPABILITIES
        )
        self.notify("initialized")

    def _read(self) -> None:
        length = 0
        while line := self.process.stdout.readline():
            if line.lower().startswith(b"content-length:"):
                length = int(line.split(b":")[1])
            elif not line.strip():
                self.inbox.put(json.loads(self.process.stdout.read(length)))
        self.inbox.put(None)

    def _send(self, **message) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def _await(self, wanted: Callable[[dict], bool]) -> dict:
        while True:
            try:
                message = self.inbox.get(timeout=20)
            except queue.Empty:
                raise report.Failed("no answer in 20 s") from None
            if message is None:
                raise report.Failed("the server ended")
            if "id" in message and "method" in message:
                self._send(id=message["id"], result=None)
            elif wanted(message):
                return message

    def notify(self, method: str, **params) -> None:
        self._send(method=method, params=params)

    def reply(self, method: str, **params) -> dict:
        """The whole response, with its result or its error."""
        self.counter += 1
        self._send(id=self.counter, method=method, params=params)
        return self._await(lambda message: message.get("id") == self.counter)

    def request(self, method: str, **params):
        return self.reply(method, **params).get("result")

    def show(self, path: Path, text: str, version: int) -> list[dict]:
        """Opens the file (version 1) or replaces its text, and returns that version's diagnostics."""
        document = {"uri": path.as_uri(), "version": version}
        if version == 1:
            self.notify("textDocument/didOpen", textDocument=document | {"languageId": "opencl", "text": text})
        else:
            # wantDiagnostics spares clangd its own delay, so that only its work is timed.
            self.notify(
                "textDocument/didChange", textDocument=document, contentChanges=[{"text": text}], wantDiagnostics=True
            )
        answer = self._await(
            lambda m: m.get("method") == "textDocument/publishDiagnostics" and document.items() <= m["params"].items()
        )
        return answer["params"]["diagnostics"]

    def seconds(self) -> float:
        """The processor time that the server's threads have had."""
        threads = Path(f"/proc/{self.process.pid}/task").iterdir()
        return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9

    def peak_mib(self) -> float:
        return int(Path(f"/proc/{self.process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024

    def __enter__(self):
        return self

    def __exit__(self, *_) -> None:
        self.process.kill()
        self.process.wait()
