"""`compile` and `Session`, as the installed wheel has them."""

import contextlib
import doctest
import json
import multiprocessing
import pickle
import subprocess
import sys
import tempfile
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata, resources
from pathlib import Path

import spvc

COMMAND = Path(sys.prefix, "bin/spvc")
FILL = "kernel void fill(global int *out) { *out = 1; }"
USES_HEADER = '#include "value.h"\nkernel void fill(global int *out) { *out = value(); }'


def header(value: int) -> str:
    return f"int value(void) {{ return {value}; }}"


def large(seed: int) -> str:
    """Enough work to start the compiler's threads."""
    body = "".join(f"out[{index}] += {seed};" for index in range(100))
    return "".join(f"kernel void k{index}(global int *out) {{ {body} }}\n" for index in range(300))


class InScratchFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))

    def refusal(self, *arguments: object, **keywords: object) -> spvc.CompileError:
        with self.assertRaises(spvc.CompileError) as caught:
            spvc.compile(*arguments, **keywords)
        return caught.exception


class Package(unittest.TestCase):
    def test_the_command_is_native_and_of_the_same_version(self) -> None:
        self.assertEqual(COMMAND.read_bytes()[:4], b"\x7fELF")
        self.assertEqual(subprocess.check_output([COMMAND, "--version"], text=True), f"spvc {spvc.__version__}\n")
        self.assertEqual(metadata.version("spvc"), spvc.__version__)

    def test_it_is_typed_and_its_example_is_true(self) -> None:
        self.assertLessEqual({"py.typed", "_native.pyi"}, {file.name for file in resources.files(spvc).iterdir()})
        self.assertEqual(tuple(doctest.testmod(spvc)), (0, 1))


class Compile(InScratchFolder):
    def test_gives_what_the_command_does(self) -> None:
        source = "#warning slow\ntypedef struct { int a; } S;\nkernel void fill(global int *out, S s) { *out = N; }"
        options = ["-cl-std=CL2.0", "-D", "N=s.a"]
        Path("fill.cl").write_text(source)
        run = subprocess.run([COMMAND, "fill.cl", "--reflect=json", *options], check=True, capture_output=True)
        subprocess.run(["spirv-val", "fill.spv"], check=True)

        module = spvc.compile(source, options=options, name=Path("fill.cl"))
        self.assertEqual(module.bytes(), Path("fill.spv").read_bytes())
        self.assertEqual(bytes(module), module.bytes())
        self.assertEqual(module.reflection, json.loads(Path("fill.spv.json").read_text()))
        self.assertEqual((module.kernels, module.build_options), (("fill",), ["-cl-std=CL2.0"]))
        self.assertEqual([f"{warning}\n" for warning in module.warnings], [run.stderr.decode()])

    def test_an_error_is_data_and_text(self) -> None:
        error = self.refusal("kernel void fill(global int *out, int count) {\n /* é */ *out = coutn;\n}")
        (found,) = error.diagnostics
        place = spvc.Location("<source>", 2, 17)
        self.assertEqual((found.severity, found.kind, found.location), ("error", "undeclared-identifier", place))
        self.assertEqual([suggestion[1:] for suggestion in found.suggestions], [(place, 5, "count")])
        self.assertIn("*out = coutn;", str(error))
        (twice,) = self.refusal(f"{FILL}\n{FILL}").diagnostics
        self.assertEqual([note.location.line for note in twice.notes], [1])

    def test_results_can_be_sent_between_processes(self) -> None:
        error, module = self.refusal("@"), spvc.compile(FILL)
        self.assertEqual(pickle.loads(pickle.dumps(error)).diagnostics, error.diagnostics)
        self.assertEqual(pickle.loads(pickle.dumps(module)).bytes(), module.bytes())

    def test_only_an_object_needs_no_kernel(self) -> None:
        for options in ["-c"], ["-c", "-DA", "-c"]:
            self.assertEqual(spvc.compile(header(1), options).kernels, ())
        for options in [], ["-I", "-c"]:
            self.assertEqual(self.refusal(header(1), options).diagnostics[0].kind, "no-kernel")

    def test_the_name_chooses_the_language_and_where_includes_are(self) -> None:
        Path("sub").mkdir()
        Path("sub/value.h").write_text("template <class T = int> T value() { return 1; }")
        self.assertEqual(spvc.compile(USES_HEADER, name="sub/fill.clcpp").kernels, ("fill",))
        self.assertEqual(self.refusal(USES_HEADER, name="sub/fill.cl").diagnostics[0].location.file, "sub/value.h")
        self.assertEqual(spvc.compile(USES_HEADER, ["-x", "clcpp", "-I", Path("sub")], name="").kernels, ("fill",))

    def test_compiles_for_a_device(self) -> None:
        source = "#ifndef cl_khr_fp64\n#error no doubles\n#endif\n" + FILL
        spvc.compile(source, device_info="CL_DEVICE_EXTENSIONS=cl_khr_fp64")
        self.assertIn("no doubles", str(self.refusal(source, device_info="CL_DEVICE_EXTENSIONS=cl_khr_fp16")))

    def test_compiles_for_vulkan(self) -> None:
        module = spvc.compile(FILL, options=["-target", "vulkan"])
        subprocess.run(["spirv-val", "--target-env", "vulkan1.2", "-"], input=module.bytes(), check=True)
        self.assertEqual(module.reflection["kernels"][0]["arguments"][0]["vulkan"]["kind"], "pointer_push_constant")
        device = "apiVersion = 1.2.0\nshaderInt64 = true\nbufferDeviceAddress = true"
        self.assertEqual(spvc.compile(FILL, device_info=device).bytes(), module.bytes())

    def test_text_as_it_is_saved_gives_the_same_module(self) -> None:
        source = "// café\n#define ONE \\\n 1\nkernel void fill(global int *out) { *out = ONE; }\n"
        latin1 = source.encode("latin-1")
        saved = ["\ufeff" + source, source.replace("\n", "\r\n"), source.encode("utf-16"), latin1, source + "\0"]
        for text in [*saved, latin1.decode(errors="surrogateescape")]:
            with self.subTest(text):
                self.assertEqual(spvc.compile(text).bytes(), spvc.compile(source).bytes())

    def test_refuses_bad_arguments(self) -> None:
        self.assertEqual(self.refusal(FILL, ["-cl-sdt=CL2.0"]).diagnostics[0].kind, "invalid-option")
        self.assertEqual(self.refusal(FILL, device_info="").diagnostics[0].kind, "invalid-option")
        self.assertRaisesRegex(TypeError, "str or bytes", spvc.compile, Path("fill.cl"))
        self.assertRaisesRegex(TypeError, "list of words", spvc.compile, FILL, "-DA -DB")
        self.assertRaises(TypeError, spvc.compile, FILL, [1])


class Sessions(InScratchFolder):
    def test_compiles_only_what_changed(self) -> None:
        session = spvc.Session()
        for value, options, functions in (1, [], 2), (1, [], 0), (2, [], 1), (2, ["-DUNUSED"], 0):
            session.set_file("value.h", header(value))
            module = session.compile(USES_HEADER, options)
            self.assertEqual(module.functions_compiled, functions)
            self.assertEqual(module.bytes(), spvc.compile(USES_HEADER, files={"value.h": header(value)}).bytes())

    def test_sees_the_disk_as_it_is_now_behind_the_files_that_it_is_given(self) -> None:
        session = spvc.Session()
        expected = [spvc.compile(USES_HEADER, files={"value.h": header(value)}).bytes() for value in range(3)]
        self.assertRaises(spvc.CompileError, session.compile, USES_HEADER)
        for value in 0, 1:
            Path("value.h").write_text(header(value))
            self.assertEqual(session.compile(USES_HEADER).bytes(), expected[value])
        for text, value in (header(2), 2), (None, 1):
            session.set_file("value.h", text)
            self.assertEqual(session.compile(USES_HEADER).bytes(), expected[value])
        with self.assertRaises(spvc.CompileError):
            spvc.Session(disk=False).compile(USES_HEADER, ["-I", str(Path.cwd())])

    def test_a_source_is_not_left_for_others_to_include(self) -> None:
        session = spvc.Session()
        session.compile(header(1), ["-c"], name="value.h")
        self.assertRaises(spvc.CompileError, session.compile, USES_HEADER)
        session.set_file("value.h", header(2))
        expected = session.compile(USES_HEADER).bytes()
        session.compile(header(1), ["-c"], name="value.h")
        self.assertEqual(session.compile(USES_HEADER).bytes(), expected)

    def test_remembers_the_latest_64_sources(self) -> None:
        session = spvc.Session()

        def work(number: int) -> int:
            return session.compile(FILL.replace("1", str(number)), name=f"{number}.cl").functions_compiled

        self.assertEqual([work(number) for number in range(65)], [1] * 65)
        self.assertEqual([work(1), work(0)], [0, 1])


class Concurrency(unittest.TestCase):
    def test_threads_get_their_own_modules(self) -> None:
        names = [(f"k{number}",) for number in range(100)]
        sources = [FILL.replace("fill", name) for (name,) in names]
        for compile in spvc.compile, spvc.Session().compile:
            with ThreadPoolExecutor(8) as pool:
                self.assertEqual([module.kernels for module in pool.map(compile, sources)], names)

    def test_other_threads_run_during_a_compile(self) -> None:
        # With no forced switches, this thread gets past `start` only when the other gives the GIL up.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        session, source, modules = spvc.Session(), large(1), []
        thread = threading.Thread(target=lambda: modules.append(session.compile(source)))
        thread.start()
        self.assertEqual(modules, [])
        thread.join()
        self.assertEqual(len(modules[0].kernels), 300)

    def test_a_session_works_in_a_forked_child(self) -> None:
        session = spvc.Session()
        session.compile(large(1))
        child = multiprocessing.get_context("fork").Process(target=session.compile, args=[large(2)], daemon=True)
        child.start()
        child.join(120)
        self.assertEqual(child.exitcode, 0)
