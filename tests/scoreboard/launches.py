"""How each kernel in `kernels/` is launched, as a function of a size."""

from typing import NamedTuple


class Launch(NamedTuple):
    items: tuple[int, ...]
    group: tuple[int, ...]
    # Each is a buffer of so many random "floats" or "words", an "integer", or so many bytes of "local" memory.
    # The first takes the result.
    arguments: list[tuple[str, int]]


F, W, INT, LOCAL = "floats", "words", "integer", "local"
LAUNCHES = {
    "matrix": lambda n: Launch((n, n), (16, 16), [(F, n * n), (F, n * n), (F, n * n), (INT, n)]),
    "reduction": lambda n: Launch((n // 8,), (128,), [(F, n // 1024), (F, n), (INT, n), (LOCAL, 512)]),
    "scan": lambda n: Launch((n // 2,), (128,), [(W, n), (W, n), (LOCAL, 1024)]),
    "histogram": lambda n: Launch((n // 16,), (128,), [(W, 256), (W, n), (INT, n)]),
    "nbody": lambda n: Launch((n,), (64,), [(F, 4 * n), (F, 4 * n), (LOCAL, 1024)]),
    "convolution": lambda n: Launch((n, n), (32, 4), [(F, n * n), (F, n * n), (F, 49), (INT, n), (INT, n)]),
    "hash": lambda n: Launch((n,), (64,), [(W, 8 * n), (W, 32 * n), (INT, 2)]),
}
# Sizes that keep each kind of device busy for long enough to time it.
SIZES = {
    "matrix": {"cpu": 192, "gpu": 2048},
    "reduction": {"cpu": 2**19, "gpu": 2**25},
    "scan": {"cpu": 2**17, "gpu": 2**23},
    "histogram": {"cpu": 2**18, "gpu": 2**25},
    "nbody": {"cpu": 1024, "gpu": 65536},
    "convolution": {"cpu": 256, "gpu": 4096},
    "hash": {"cpu": 4096, "gpu": 2**20},
}


def launch(name: str, device: str) -> Launch:
    return LAUNCHES[name](SIZES[name][device])
