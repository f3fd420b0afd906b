"""What spvc cannot serve goes to the driver's own compiler, unless `--strict` forbids that."""

from support import Outside, kernel

# It stores 1 if spvc compiled it.
WHO = f"#ifdef __spvc__\n{kernel('k', 1)}#else\n{kernel('k', 0)}#endif\n"
REFUSED = f"#ifdef __spvc__\n#error not for spvc\n#endif\n{WHO}"


def building(source: str, options: str = "") -> str:
    return f"print(context.program({source!r}).build({options!r}).run('k'))"


class Fallback(Outside):
    def falls_back(self, script: str, reason: str, strict_failure: str, **variables: str) -> None:
        printed, said = self.finish(self.start(script, **variables))
        self.assertEqual(printed, "0")
        self.assertRegex(said, f"; 1 program went to the driver's compiler: .*{reason}")

        strict = self.start(script, "--strict", **variables)
        printed, said = strict.communicate()
        self.assertEqual((strict.returncode, printed), (1, ""))
        self.assertIn(strict_failure, said)
        self.assertRegex(said.splitlines()[-1], f"; 1 program failed: .*{reason}")

    def test_a_program_that_spvc_refuses(self) -> None:
        self.falls_back(building(REFUSED), "not for spvc", "clBuildProgram gave -11")

    def test_a_device_that_takes_no_spirv(self) -> None:
        self.falls_back(building(WHO), "takes no SPIR-V", "clBuildProgram gave -11", **self.below("no SPIR-V"))

    def test_a_module_that_the_driver_refuses(self) -> None:
        fault = self.below("refuses modules")
        self.falls_back(
            building(WHO), "the driver refused the module of `k`", "clEnqueueNDRangeKernel gave -45", **fault
        )

    def test_a_late_fall_back_has_the_headers_of_the_build(self) -> None:
        for folder, value in (("include", 1), ("else where/include", 2)):
            (self.folder / folder).mkdir(parents=True)
            (self.folder / folder / "k.h").write_text(kernel("k", value))
        (self.folder / "main.h").write_text("#include <k.h>")
        script = "import os; p = context.program('#include <main.h>').build('-I include'); os.chdir('else where')"
        process = self.start(f"{script}; print(p.run('k'))", **self.below("refuses modules"))
        self.assertEqual(self.finish(process)[0], "1")

    def test_a_link_that_spvc_refuses(self) -> None:
        source = f"#ifdef __spvc__\nint missing(void);\n#else\n#define missing() 0\n#endif\n{kernel('k', 'missing()')}"
        script = f"print(context.link(context.program({source!r}).compile()).run('k'))"
        self.falls_back(script, "missing", "clLinkProgram gave -17")

    def test_spvcs_objects_link_with_the_drivers(self) -> None:
        helper = "#ifdef __spvc__\n#error not for spvc\n#endif\nint helper(void) { return 6; }"
        sources = helper, "int helper(void);" + kernel("k", "helper()")
        script = f"print(context.link(*(context.program(s).compile() for s in {sources!r})).run('k'))"
        self.assertEqual(self.finish(self.start(script))[0], "6")

    def test_a_program_that_both_refuse_has_both_logs(self) -> None:
        script = (
            "p = context.program('nonsense')\ntry: p.build()\nexcept Error: print(text(p.build_info(Info.BUILD_LOG)))"
        )
        printed, said = self.finish(self.start(script))
        self.assertRegex(printed, "(?s)<source>:1:1.*The driver's own compiler refused it too:.*nonsense")
        self.assertIn("1 program failed", said)

    def test_vendors_options_go_to_the_driver(self) -> None:
        printed, _ = self.strictly(building(WHO, "-cl-nv-maxrregcount 32 -DA"), **self.below("takes any option"))
        # The first is the trial on an empty kernel.
        told = "options: -cl-nv-maxrregcount 32"
        self.assertEqual(printed, f"{told}\n{told} -cl-uniform-work-group-size\n1")

    def test_an_option_that_the_driver_refuses_fails_the_build_and_not_the_launch(self) -> None:
        script = f"p = context.program({WHO!r})\ntry: p.build('-cl-nv-verbose')\n"
        script += "except Error as error: print(error.status, p.build().run('k'))"
        self.assertEqual([self.finish(self.start(script))[0], self.strictly(script)[0]], ["-43 1"] * 2)
