"""Puts cargo's three files into the wheel: the module, the command and the layer.

maturin packs only one crate, and builds it with features of its own, which compiles the whole compiler a second time.
"""

import os
import re
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

WORKSPACE = Path(__file__).resolve().parents[2]


class NativeFiles(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # `.ci/release` has built them already.
        built = Path(os.environ.get("SPVC_BUILT") or build())
        module, command, layer = (str(built / name) for name in ("libspvc_python.so", "spvc", "libspvc_opencl.so"))
        build_data["force_include"][module] = "spvc/_native.abi3.so"
        # The command looks for the layer beside itself, and in `../lib`, which `pip install --target` would drop.
        build_data["shared_scripts"] = {command: "spvc", layer: "libspvc_opencl.so"}
        build_data["pure_python"] = False
        build_data["tag"] = f"cp310-abi3-{platform_tag([module, command, layer])}"


def build() -> Path:
    target = WORKSPACE / os.environ.get("CARGO_TARGET_DIR", "target")
    packages = ["--package=spvc", "--package=spvc-opencl", "--package=spvc-python"]
    subprocess.run(["cargo", "build", "--locked", "--release", "--target-dir", target, *packages], check=True)
    return target / "release"


def platform_tag(files: list[str]) -> str:
    """They link to glibc and libgcc alone, so the newest version of glibc that they name says where they run."""
    native = re.sub(r"[-.]", "_", sysconfig.get_platform())
    headers = subprocess.check_output(["objdump", "--private-headers", *files], text=True)
    minors = [int(minor) for minor in re.findall(r"\bGLIBC_2\.(\d+)", headers)]
    return native.replace("linux", f"manylinux_2_{max(minors)}") if minors else native
