"""Installs and locates what the scoreboard measures against: peers, runtimes and packaged kernels."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "spvc-scoreboard"

HOST = ["python=3.11", "pyopencl", "numpy", "ocl-icd"]
PREFIXES = {
    "intel": ["intel-opencl-rt=2026", *HOST],
    "pocl": ["pocl-cpu=7", "pocl-core=7", "llvm-spirv-19", *HOST],
    "spirv-tools": ["spirv-tools=2026"],
}


def _run(*command: str | Path, cwd: Path | None = None) -> None:
    print("installing:", *command, file=sys.stderr)
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)


def _apt(*arguments: str, cwd: Path | None = None) -> None:
    if not (CACHE / "apt-updated").exists():
        _run("apt-get", "update")
        CACHE.mkdir(parents=True, exist_ok=True)
        (CACHE / "apt-updated").touch()
    _run("apt-get", "-y", "--no-install-recommends", *arguments, cwd=cwd)


def program(name: str) -> str:
    """A Debian program whose package has the same name."""
    if not shutil.which(name):
        _apt("install", name)
    return name


def debian_file(path: Path, name: str) -> None:
    if not path.exists():
        _apt("install", name)


def prefix(name: str) -> Path:
    """A conda-forge prefix. Those of the two runtimes hold a Python that drives them."""
    path = CACHE / name
    if not (path / "bin").exists():
        _run("micromamba", "create", "-y", "-p", path, "-c", "conda-forge", *PREFIXES[name])
    return path


def spirv_tool(name: str) -> str:
    return str(prefix("spirv-tools") / "bin" / name)


def package(source: str, name: str, version: str = "") -> Path:
    """A Debian package or a PyPI wheel, unpacked and not installed."""
    root = CACHE / "packages" / name
    if root.exists():
        return root
    download = CACHE / "download" / name
    shutil.rmtree(download, ignore_errors=True)
    download.mkdir(parents=True)
    if source == "deb":
        _apt("download", name, cwd=download)
        _run("dpkg", "-x", next(download.glob("*.deb")), download / "root")
    else:
        _run(
            sys.executable,
            "-m",
            "pip",
            "download",
            "--no-deps",
            "--only-binary=:all:",
            "-d",
            download,
            f"{name}=={version}",
        )
        zipfile.ZipFile(next(download.glob("*.whl"))).extractall(download / "root")
    root.parent.mkdir(exist_ok=True)
    (download / "root").rename(root)
    shutil.rmtree(download)
    return root


def shim(name: str = "shim") -> Path:
    library, source = CACHE / f"{name}.so", HERE / f"{name}.c"
    if not library.exists() or library.stat().st_mtime < source.stat().st_mtime:
        debian_file(Path("/usr/include/CL/cl.h"), "opencl-c-headers")
        _run("gcc", "-O1", "-shared", "-fPIC", source, "-o", library, "-ldl")
    return library
