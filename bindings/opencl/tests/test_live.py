"""Live editing. The working folder is watched."""

import os
import tempfile
import time
from pathlib import Path

from opencl import Program, call, create, words
from support import Inside, fresh, kernel

STAY = "the last good kernels stay"


class Live(Inside):
    def setUp(self) -> None:
        super().setUp()
        self.folder = Path(tempfile.mkdtemp(dir=os.getcwd()))
        self.said = self.folder / ".said"
        original = os.dup(2)
        self.addCleanup(os.dup2, original, 2)
        os.dup2(self.enterContext(self.said.open("w")).fileno(), 2)

    def save(self, name: str, source: str) -> str:
        (self.folder / ".draft").write_text(source)
        (self.folder / ".draft").rename(self.folder / name)
        return source

    def including(self, source: str, options: str = "") -> Program:
        self.save("k.cl", source)
        return self.context.program('#include "k.cl"').build(f'-I "{self.folder}" {options}')

    def test_the_next_launch_has_the_edit_and_its_arguments(self) -> None:
        value = fresh()
        other = kernel("other", value)
        program = self.including(kernel("k", f"x + {value}", ", int x") + other)
        edited, untouched = program.kernel("k").set(1, 5), program.kernel("other")
        self.assertEqual((edited.run(), untouched.run(), self.built()), (value + 5, value, ["k", "other"]))
        self.save("k.cl", kernel("k", f"x * {value}", ", int x") + other)
        self.assertEqual((edited.run(), untouched.run(), self.built()), (value * 5, value, ["k"]))

    def test_a_file_whose_text_was_given(self) -> None:
        value = fresh()
        given = self.save("given.cl", kernel("k", f"BEFORE + {value}"))
        program = self.context.program(f"#define BEFORE 1\n{given}\n" + kernel("after", "__LINE__")).build()
        self.save("given.cl", "\n\n" + kernel("k", f"BEFORE - {value}"))
        self.assertEqual([program.run("k"), program.run("after")], [1 - value, 4])
        self.save("given.cl", "\n" + kernel("k", "nowhere"))
        self.assertEqual(program.run("k"), 1 - value)
        self.assertIn("given.cl:2:", self.said.read_text())

    def test_text_that_is_given_twice_and_after_an_edit(self) -> None:
        value = fresh()
        given = self.save("given.cl", kernel("NAME", f"VALUE + {value}"))
        self.save("given.cl~", given)

        def variant(name: str, number: int) -> str:
            return f"#define NAME {name}\n#define VALUE {number}\n{given}#undef NAME\n#undef VALUE\n"

        early = self.context.program(variant("a", 1) + variant("b", 2)).build()
        for factor in (3, 4):
            self.save("given.cl~", (self.folder / "given.cl").read_text())
            self.save("given.cl", kernel("NAME", f"VALUE * {factor}"))
            self.assertEqual([early.run("a"), early.run("b")], [factor, 2 * factor])
        self.assertEqual(self.context.program(variant("late", 5)).build().run("late"), 20)

    def test_parameters_cannot_change_places(self) -> None:
        made = self.including(kernel("k", "a - b", ", int a, int b")).kernel("k").set(1, 5).set(2, 1)
        self.save("k.cl", kernel("k", "a - b", ", int b, int a"))
        self.assertEqual(made.run(), 4)
        self.assertIn("the parameters of `k` have changed", self.said.read_text())

    def test_variables_are_copied_after_the_launches_of_other_queues(self) -> None:
        source = "global int count;\n" + kernel("step", "++count")
        program = self.including(source + kernel("look", "count"), "-cl-std=CL2.0")
        step, look = program.kernel("step"), program.kernel("look")
        other = create("clCreateCommandQueue", self.context.handle, self.context.devices[0], 0)
        gate = create("clCreateUserEvent", self.context.handle)
        call("clEnqueueTask", other, step.handle, 1, words([gate]), None)
        self.save("k.cl", source + kernel("look", "count + 100"))
        call("clEnqueueTask", self.context.queues[0], look.handle, 0, None, None)
        call("clSetUserEventStatus", gate, 0)
        self.assertEqual(look.run(), 101)

    def test_a_linked_program_and_a_saved_binary(self) -> None:
        value = fresh()
        helper = self.context.program(self.save("helper.cl", f"int helper(void) {{ return {value}; }}")).compile()
        linked = self.context.link(
            helper, self.context.program("int helper(void);" + kernel("k", "helper()")).compile()
        )
        loaded = self.context.load(linked.binary()).build()
        self.assertEqual([linked.run("k"), loaded.run("k")], [value, value])
        self.save("helper.cl", "int helper(void) { return 2; }")
        self.assertEqual([linked.run("k"), loaded.run("k")], [2, 2])

    def test_the_last_good_kernel_stays(self) -> None:
        made = self.including(kernel("k", 1)).kernel("k")
        self.save("k.cl", kernel("k", 2))
        self.assertEqual(made.run(), 2)
        for source, complaint in [
            (kernel("k", "nowhere"), "`nowhere`"),
            (kernel("k", 3, ", int more"), "the parameters of `k` have changed"),
            (kernel("renamed", 3), "the kernel `k` is gone"),
        ]:
            self.save("k.cl", source)
            self.assertEqual(made.run(), 2)
            self.assertIn(complaint, self.said.read_text())
        self.save("k.cl", kernel("k", 4))
        self.assertEqual((made.run(), self.said.read_text().count(STAY)), (4, 3))

    def test_a_struct_that_is_a_parameter_must_keep_its_members(self) -> None:
        source = "typedef struct { %s } S;\n" + kernel("k", "s.a", ", S s")
        made = self.including(source % "short a, b;").kernel("k").set(1, 0x20001)
        self.save("k.cl", source % "short b, a;")
        self.assertEqual(made.run(), 1)
        self.assertIn("the parameters of `k` have changed", self.said.read_text())

    def test_variables_keep_their_values_and_must_not_change(self) -> None:
        made = self.including("global int n = 5;\n" + kernel("k", "n += 1"), "-cl-std=CL2.0").kernel("k")
        self.assertEqual([made.run(), made.run()], [6, 7])
        self.save("k.cl", "global int n = 5;\n" + kernel("k", "n += 10"))
        self.assertEqual(made.run(), 17)
        self.save("k.cl", "global long n = 5;\n" + kernel("k", "n += 100"))
        self.assertEqual(made.run(), 27)
        self.assertIn("the program's variables have changed, in `n`", self.said.read_text())

    def test_an_error_is_shown_while_the_application_is_idle(self) -> None:
        self.including(kernel("k", 1))
        self.save("k.cl", kernel("k", "nowhere"))
        deadline = time.monotonic() + 60
        while STAY not in self.said.read_text():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def test_a_file_elsewhere_is_not_followed(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        made = self.including(kernel("k", 1)).kernel("k")
        self.save("k.cl", kernel("k", 2))
        self.assertEqual(made.run(), 1)
