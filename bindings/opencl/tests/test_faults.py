"""A panic in the compiler does not reach the application. Only a debug build can be made to panic."""

from support import Outside
from test_fallback import WHO, building


class Faults(Outside):
    def test_a_panic_is_a_refusal(self) -> None:
        fault = {"SPVC_FAIL_WHILE": "lowering `k`"}
        printed, said = self.finish(self.start(building(WHO), **fault))
        self.assertEqual(printed, "0")
        self.assertRegex(said, "went to the driver's compiler: .*the compiler failed while lowering `k`")
        self.assertIn("clBuildProgram gave -11", self.start(building(WHO), "--strict", **fault).communicate()[1])
        self.assertEqual(self.strictly(building(WHO))[0], "1")
