"""`spvc run` as a command, and the layer without it."""

import os
import shutil
import signal
from pathlib import Path

from support import Outside, kernel, python

SPVC = Path(os.environ["SPVC"])
LAYER = SPVC.with_name("libspvc_opencl.so")
SCRIPT = f"print(context.program({kernel('k', '__spvc__ > 0')!r}).build().run('k'))"


class Command(Outside):
    def test_streams_arguments_and_status_are_the_commands(self) -> None:
        process = self.spawn(SPVC, "run", "--", "sh", "-c", 'cat; echo "$@" >&2; exit 7', "sh", "@file", "--strict")
        printed, said = process.communicate("input")
        self.assertEqual((printed, process.returncode), ("input", 7))
        self.assertRegex(said, r"\A@file --strict\nspvc: 0 programs compiled, .* no OpenCL loader .*\n\Z")

    def test_a_signal_reaches_the_command(self) -> None:
        for number in (signal.SIGTERM, signal.SIGABRT, signal.SIGWINCH, signal.SIGRTMIN):
            script = f"trap 'exit 3' {number:d}; echo ready; while sleep 0.05; do :; done"
            process = self.spawn(SPVC, "run", "sh", "-c", script)
            process.stdout.readline()
            process.send_signal(number)
            self.assertEqual(process.wait(), 3)

    def test_the_command_does_not_outlive_a_kill(self) -> None:
        process = self.spawn(SPVC, "run", "sh", "-c", "echo ready; exec sleep 600")
        process.stdout.readline()
        process.kill()
        self.assertEqual(process.stdout.read(), "")

    def test_a_command_that_a_signal_ends_is_still_summed_up(self) -> None:
        process = self.start(f"{SCRIPT}; import os; os.kill(os.getpid(), 15)", "--strict")
        said = process.communicate()[1]
        self.assertEqual(process.returncode, -signal.SIGTERM)
        self.assertEqual(said, "spvc: 1 program compiled, 1 kernel built, 0 kernels from the cache\n")

    def test_wrong_uses(self) -> None:
        for words, status, complaint in [
            ([], 2, "needs a command"),
            (["-DA", "true"], 2, "takes no compile options"),
            (["--watch", "missing", "true"], 1, "cannot watch `missing`"),
            (["no-such-command"], 127, "cannot run `no-such-command`"),
        ]:
            process = self.spawn(SPVC, "run", *words)
            self.assertIn(complaint, process.communicate()[1])
            self.assertEqual(process.returncode, status)

    def test_an_installed_command_finds_the_layer_or_says_how_to_build_it(self) -> None:
        for folder in ("bin", "lib"):
            (self.folder / folder).mkdir()
        installed = shutil.copy(SPVC, self.folder / "bin")
        self.assertIn(
            "cargo build --locked --release -p spvc-opencl", self.spawn(installed, "run", "true").communicate()[1]
        )
        (self.folder / "lib" / LAYER.name).symlink_to(LAYER)
        self.assertEqual(self.finish(self.spawn(installed, "run", "--strict", *python(SCRIPT)))[0], "1")

    def test_the_layer_works_by_its_variables_alone(self) -> None:
        self.assertEqual(self.finish(self.spawn(*python(SCRIPT), OPENCL_LAYERS=str(LAYER), SPVC_STRICT="1")), ("1", ""))
