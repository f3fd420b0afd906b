"""The application sees the API as specified, and the driver builds only what is used."""

import ctypes
import platform
import struct
import threading
from concurrent.futures import ThreadPoolExecutor

from opencl import Callback, Context, Info, Kernel, Status, call, create, first_device, info, number, text, words
from support import Inside, fresh, kernel

COUNTER = "global int count;\n" + kernel("step", "++count") + kernel("look", "count")


class Laziness(Inside):
    def test_a_kernel_is_built_at_its_first_launch(self) -> None:
        value = fresh()
        program = self.context.program(kernel("used", f"x + {value}", ", int x") + kernel("unused", value)).build()
        used = program.kernel("used").set(1, 5)
        program.kernel("unused")
        program.binary()
        self.assertEqual(self.built(), [])
        self.assertEqual((used.run(), used.set(1, 6).run()), (value + 5, value + 6))
        self.assertEqual(self.built(), ["used"])

    def test_or_when_it_is_asked_what_only_the_driver_knows(self) -> None:
        fixed = "__attribute__((reqd_work_group_size(4, 2, 1))) " + kernel("fixed", fresh())
        handle = self.context.program(fixed).build().kernel("fixed").handle
        required = info("clGetKernelWorkGroupInfo", handle, None, Info.KERNEL_COMPILE_WORK_GROUP_SIZE)
        self.assertEqual((struct.unpack("3N", required), self.built()), ((4, 2, 1), []))
        self.assertGreaterEqual(number(info("clGetKernelWorkGroupInfo", handle, None, Info.KERNEL_WORK_GROUP_SIZE)), 8)
        self.assertEqual(self.built(), ["fixed"])

    def test_equal_kernels_are_built_once(self) -> None:
        value = fresh()
        source = kernel("same", value) + kernel("differs", f"{value} + N")
        programs = [self.context.program(source).build(f"-DN={n}") for n in (1, 2)]
        results = [program.run(name) - value for program in programs for name in ("same", "differs")]
        self.assertEqual((results, self.built()), ([0, 1, 0, 2], ["same", "differs", "differs"]))

    def test_kernels_share_their_programs_variables_and_programs_do_not(self) -> None:
        first, second = (self.context.program(COUNTER).build("-cl-std=CL2.0") for _ in range(2))
        self.assertEqual([first.run("step"), first.run("step"), first.run("look"), second.run("look")], [1, 2, 2, 0])

    def test_kernels_agree_on_the_address_of_a_constant(self) -> None:
        for held in ("constant int *", "size_t"):
            source = f"""constant int table[4] = {{1, 2, 3, 4}};
                kernel void put(global {"ulong" if held == "size_t" else "void"} *out) {{
                    *({held} global *)out = ({held})&table[2];
                }}
                kernel void get(global int *out) {{ *out = (constant int *)*({held} global *)out - table; }}"""
            program, buffer = (
                self.context.program(source).build(),
                create("clCreateBuffer", self.context.handle, 0, 8, None),
            )
            put, get = (Kernel(self.context, program.kernel(name).handle, buffer) for name in ("put", "get"))
            put.set(0, struct.pack("P", buffer)).run()
            self.assertEqual(get.set(0, struct.pack("P", buffer)).run(), 2)

    def test_threads_that_want_one_kernel_share_its_build(self) -> None:
        value = fresh()
        with ThreadPoolExecutor(4) as pool:
            results = pool.map(lambda _: self.context.program(kernel("k", value)).build().run("k"), range(8))
        self.assertEqual((list(results), self.built()), ([value] * 8, ["k"]))


class Building(Inside):
    def test_an_error_is_in_the_log(self) -> None:
        program = self.context.program("\n" + kernel("k", "VALUE"))
        self.assertEqual(number(program.build_info(Info.BUILD_STATUS)), -1)
        with self.fails(Status.BUILD_PROGRAM_FAILURE):
            program.build()
        self.assertEqual(number(program.build_info(Info.BUILD_STATUS)), -2)
        self.assertRegex(text(program.build_info(Info.BUILD_LOG)), r"(?s)error.*`VALUE`.*<source>:2:41")
        with self.fails(Status.INVALID_PROGRAM_EXECUTABLE):
            program.kernel("k")

        self.assertEqual(program.build("-D VALUE=3").run("k"), 3)
        answers = [program.build_info(name) for name in (Info.BUILD_STATUS, Info.BUILD_OPTIONS, Info.BUILD_LOG)]
        self.assertEqual(answers, [bytes(4), b"-D VALUE=3\0", b"\0"])

    def test_a_warning_is_in_the_log(self) -> None:
        program = self.context.program("#warning slow path\n").build()
        self.assertIn("slow path", text(program.build_info(Info.BUILD_LOG)))
        self.assertEqual(text(program.info(Info.PROGRAM_KERNEL_NAMES)), "")

    def test_options_have_the_apis_quoting(self) -> None:
        source = kernel("k", "sizeof S(four) + SUM")
        self.assertEqual(self.context.program(source).build('-D S(x)=#x -D "SUM=(1 + 2)"').run("k"), 8)
        with self.fails(Status.INVALID_BUILD_OPTIONS):
            self.context.program(source).build("-no-such-option")

    def test_the_target_cannot_be_vulkan(self) -> None:
        program = self.context.program(kernel("k", "1"))
        with self.fails(Status.INVALID_BUILD_OPTIONS):
            program.build("-target vulkan")
        self.assertIn("cannot load", text(program.build_info(Info.BUILD_LOG)))

    def test_a_source_is_bytes(self) -> None:
        source = kernel("k", "1 /* \xe9 */").encode("latin-1")
        program = self.context.program(source).build()
        self.assertEqual((program.run("k"), program.info(Info.PROGRAM_SOURCE)), (1, source + b"\0"))
        # spvc takes only UTF-8 in a literal, and must not put another character in this one's place.
        with self.fails(Status.BUILD_PROGRAM_FAILURE):
            self.context.program(kernel("k", '"\xe9"[0]').encode("latin-1")).build()

    def test_the_dialect_is_the_devices(self) -> None:
        version = text(info("clGetDeviceInfo", first_device(), Info.DEVICE_VERSION)).split()[1]
        program = self.context.program(kernel("k", "__OPENCL_VERSION__")).build()
        self.assertEqual(program.run("k"), round(float(version) * 100))
        # The runtime offers its sub-groups in OpenCL C 1.2 too.
        source = kernel("k", "cl_intel_subgroups + get_num_sub_groups()")
        self.assertEqual(self.context.program(source).build("-cl-std=CL1.2").run("k"), 2)

    def test_the_callback_sees_the_outcome(self) -> None:
        program, seen = self.context.program(kernel("k", "VALUE")), []
        callback = Callback(lambda handle, _: seen.append((handle, number(program.build_info(Info.BUILD_STATUS)))))
        with self.fails(Status.BUILD_PROGRAM_FAILURE):
            program.build(callback=callback)
        program.build("-DVALUE", callback=callback)
        self.assertEqual(seen, [(program.handle, -2), (program.handle, 0)])

    def test_a_program_with_kernels_cannot_be_built_again(self) -> None:
        program = self.context.program(kernel("k", "N")).build("-DN=1")
        held = program.kernel("k")
        with self.fails(Status.INVALID_OPERATION):
            program.build("-DN=2")
        call("clReleaseKernel", held.handle)
        self.assertEqual(program.build("-DN=2").run("k"), 2)

    def test_constants_are_folded_alike_under_the_applications_rounding(self) -> None:
        library, toward_zero = ctypes.CDLL("libm.so.6"), 0xC00 if platform.machine() == "x86_64" else 0xC00000
        self.assertEqual(library.fesetround(toward_zero), 0)
        self.addCleanup(library.fesetround, 0)
        program = self.context.program(kernel("k", "as_int(1.0f / 3.0f)")).build()
        self.assertEqual((program.run("k"), library.fegetround()), (0x3EAAAAAB, toward_zero))

    def test_a_small_stack_is_enough(self) -> None:
        source = kernel("k", "(" * 200 + "1" + " + 1)" * 200)
        threading.stack_size(128 << 10)
        self.addCleanup(threading.stack_size, 0)
        with ThreadPoolExecutor(1) as pool:
            program = pool.submit(self.context.program(source).build).result()
        self.assertEqual(program.run("k"), 201)


class Linking(Inside):
    def test_objects_libraries_and_headers(self) -> None:
        value = fresh()
        helper = self.context.program(f"int helper(void) {{ return {value}; }}").compile()
        library = self.context.link(helper, options="-create-library")
        source = '#include "helper.h"\n' + kernel("used", "helper()") + kernel("unused", "helper()")
        main = self.context.program(source).compile(helper="int helper(void);")
        linked = self.context.link(self.context.load(main.binary()), self.context.load(library.binary()))
        self.assertEqual([number(each.build_info(Info.BINARY_TYPE)) for each in (main, library, linked)], [1, 2, 4])
        self.assertEqual((linked.run("used"), self.built()), (value, ["used"]))

    def test_linked_kernels_share_their_variables(self) -> None:
        parts = (
            "global int count;\n" + kernel("step", "++count"),
            "extern global int count;\n" + kernel("look", "count"),
        )
        linked = self.context.link(*(self.context.program(part).compile("-cl-std=CL2.0") for part in parts))
        self.assertEqual([linked.run("step"), linked.run("look")], [1, 1])

    def test_failures(self) -> None:
        with self.fails(Status.COMPILE_PROGRAM_FAILURE):
            self.context.program("nonsense").compile()
        incomplete = self.context.program("int missing(void);" + kernel("k", "missing()")).compile()
        with self.fails(Status.LINK_PROGRAM_FAILURE):
            self.context.link(incomplete)
        with self.fails(Status.INVALID_LINKER_OPTIONS):
            self.context.link(incomplete, options="-no-such-option")
        with self.fails(Status.INVALID_OPERATION):
            self.context.link(self.context.program(kernel("k", 1)))


class Binaries(Inside):
    def test_a_saved_binary_is_as_lazy_as_its_source(self) -> None:
        value = fresh()
        binary = self.context.program(kernel("a", value) + kernel("b", value)).build().binary()
        loaded = Context().load(binary).build()
        self.assertEqual((text(loaded.info(Info.PROGRAM_KERNEL_NAMES)), loaded.binary()), ("a;b", binary))
        self.assertEqual((text(loaded.info(Info.PROGRAM_SOURCE)), loaded.run("b"), self.built()), ("", value, ["b"]))

    def test_a_damaged_one_is_refused(self) -> None:
        binary = self.context.program(kernel("k", 1)).build().binary()
        for damaged in (binary[:-1], binary[:40] + bytes([binary[40] ^ 1]) + binary[41:], binary[:16]):
            with self.fails(Status.INVALID_BINARY):
                self.context.load(damaged)

    def test_the_drivers_version_keeps_applications_caches_apart(self) -> None:
        self.assertRegex(text(info("clGetDeviceInfo", first_device(), Info.DRIVER_VERSION)), r".\+spvc\.[0-9a-f]{8}$")


class Kernels(Inside):
    def test_reflection_answers(self) -> None:
        source = "__attribute__((vec_type_hint(float4))) " + kernel("k", 1, ", local const float2 *restrict scratch")
        program = self.context.program(source).build()
        made = program.kernel("k")
        self.assertEqual(
            [number(made.info(Info.KERNEL_NUM_ARGS)), number(made.info(Info.KERNEL_PROGRAM))], [2, program.handle]
        )
        self.assertEqual(text(made.info(Info.KERNEL_ATTRIBUTES)), "vec_type_hint(float4)")

        def ask(name: Info) -> bytes:
            return info("clGetKernelArgInfo", made.handle, 1, name)

        self.assertEqual([text(ask(Info.ARG_NAME)), text(ask(Info.ARG_TYPE_NAME))], ["scratch", "float2*"])
        self.assertEqual(ask(Info.ARG_ADDRESS_QUALIFIER), struct.pack("I", 0x119C))
        self.assertEqual(ask(Info.ARG_TYPE_QUALIFIER), struct.pack("Q", 3))
        self.assertEqual(self.built(), [])

    def test_wrong_calls(self) -> None:
        program = self.context.program(kernel("k", "x", ", int x")).build()
        with self.fails(Status.INVALID_KERNEL_NAME):
            program.kernel("other")
        with self.fails(Status.INVALID_ARG_INDEX):
            program.kernel("k").set(2, 0)
        with self.fails(Status.INVALID_ARG_SIZE):
            program.kernel("k").set(1, bytes(8))
        with self.fails(Status.INVALID_KERNEL_ARGS):
            program.kernel("k").run()
        with self.fails(Status.INVALID_VALUE):
            call("clGetProgramInfo", program.handle, Info.PROGRAM_KERNEL_NAMES, 1, ctypes.create_string_buffer(1), None)
        with self.fails(Status.INVALID_VALUE):
            call("clCreateKernelsInProgram", program.handle, 0, words([0]), None)

    def test_a_number_is_no_buffer(self) -> None:
        made = self.context.program(kernel("k", fresh())).build().kernel("k")
        with self.fails(Status.INVALID_MEM_OBJECT):
            made.set(0, struct.pack("P", 1000))

    def test_work_groups_are_uniform_before_version_2(self) -> None:
        made = self.context.program(kernel("k", fresh())).build().kernel("k")
        with self.fails(Status.INVALID_WORK_GROUP_SIZE):
            sizes = words([7]), words([4])
            call("clEnqueueNDRangeKernel", self.context.queues[0], made.handle, 1, None, *sizes, 0, None, None)

    def test_a_clone_has_its_own_arguments(self) -> None:
        original = self.context.program(kernel("k", "x", ", int x")).build().kernel("k").set(1, 7)
        clone = Kernel(self.context, create("clCloneKernel", original.handle), original.buffer)
        self.assertEqual([original.set(1, 8).run(), clone.run()], [8, 7])

    def test_a_kernel_keeps_its_program_and_the_last_release_frees_the_context(self) -> None:
        context, ended = Context(), threading.Event()
        callback = Callback(lambda *_: ended.set())
        call("clSetContextDestructorCallback", context.handle, callback, None)
        program = context.program(kernel("k", 4)).build()
        call("clRetainProgram", program.handle)
        self.assertEqual(number(program.info(Info.PROGRAM_REFERENCE_COUNT)), 2)
        made = program.kernel("k")
        call("clRetainKernel", made.handle)
        self.assertEqual(number(made.info(Info.KERNEL_REFERENCE_COUNT)), 2)
        for function, handle in [("clReleaseProgram", program.handle)] * 2 + [("clReleaseKernel", made.handle)]:
            call(function, handle)
        self.assertEqual((made.run(), text(program.info(Info.PROGRAM_KERNEL_NAMES))), (4, "k"))

        call("clReleaseKernel", made.handle)
        call("clReleaseMemObject", made.buffer)
        call("clReleaseCommandQueue", context.queues[0])
        call("clReleaseContext", context.handle)
        self.assertTrue(ended.wait(30))


class Devices(Inside):
    def setUp(self) -> None:
        super().setUp()
        by_counts, parts = 0x1087, words([0, 0])
        call("clCreateSubDevices", first_device(), words([by_counts, 1, 1, 0, 0]), 2, parts, None)
        self.context = Context(list(parts))

    def test_each_has_its_own_build(self) -> None:
        program = self.context.program(kernel("k", "N + x", ", int x"))
        for n, device in enumerate(self.context.devices):
            program.build(f"-DN={n}", [device])
        made = program.kernel("k").set(1, 10)
        self.assertEqual([made.run(0), made.run(1), made.set(1, 20).run(0), made.run(1)], [10, 11, 20, 21])

    def test_one_without_a_build_launches_nothing(self) -> None:
        program = self.context.program(kernel("k", 1)).build(devices=self.context.devices[:1])
        with self.fails(Status.INVALID_PROGRAM_EXECUTABLE):
            program.kernel("k").run(1)

    def test_a_kernel_has_the_same_parameters_on_all(self) -> None:
        program = self.context.program(kernel("k", "x", ", T x"))
        for name, device in zip(("int", "long"), self.context.devices, strict=True):
            program.build(f"-DT={name}", [device])
        with self.fails(Status.INVALID_KERNEL_DEFINITION):
            program.kernel("k")
