"""The cache of the driver's binaries, from one process to the next."""

from pathlib import Path

from support import Outside, kernel

SOURCE = kernel("a", "A") + kernel("b", 2) + kernel("unused", 3)


def script(options: str = "-DA=1") -> str:
    return f"p = context.program({SOURCE!r}).build({options!r}); print(p.run('a'), p.run('b'))"


COLD = "1 2", "spvc: 1 program compiled, 2 kernels built, 0 kernels from the cache"
WARM = "1 2", "spvc: 1 program compiled, 0 kernels built, 2 kernels from the cache"


class Cache(Outside):
    def records(self) -> list[Path]:
        return sorted(self.folder.glob("cache/spvc-records/*/*"))

    def binaries(self) -> list[Path]:
        return [record for record in self.records() if b"ELF" in record.read_bytes()]

    def test_only_what_has_changed_is_built_again(self) -> None:
        self.assertEqual(self.strictly(script()), COLD)
        self.assertEqual(self.strictly(script("-DA=1 -DUNREAD")), WARM)
        changed = "5 2", "spvc: 1 program compiled, 1 kernel built, 1 kernel from the cache"
        self.assertEqual(self.strictly(script("-DA=5")), changed)

    def test_an_edit_to_a_header_is_seen_by_a_build_and_a_link(self) -> None:
        program = f"context.program({'#include <a.h>' + chr(10) + SOURCE!r})"
        both = f"print({program}.build('-I.').run('a'), context.link({program}.compile('-I.')).run('a'))"
        for value in (1, 2, 1):
            (self.folder / "a.h").write_text(f"#define A {value}")
            self.assertEqual(self.strictly(both)[0], f"{value} {value}")

    def test_the_key_has_the_drivers_options_and_version(self) -> None:
        self.strictly(script())
        self.assertEqual(self.strictly(script("-DA=1 -cl-denorms-are-zero")), COLD)
        self.assertEqual(self.strictly(script(), **self.below("another version")), COLD)
        self.assertEqual(self.strictly(script(), CL_CONFIG_CPU_VECTORIZER_MODE="4"), COLD)

    def test_a_damaged_record_is_built_again(self) -> None:
        self.strictly(script())
        overwritten = self.binaries()[0]
        for record in self.records():
            sound = record.read_bytes()
            record.write_bytes(sound.replace(b"ELF", b"FLE") if record == overwritten else sound[:-9])
        self.assertEqual([self.strictly(script()), self.strictly(script())], [COLD, WARM])

    def test_a_record_in_anothers_place_is_not_used(self) -> None:
        self.strictly(script())
        first, second = self.binaries()
        first.rename(second.parent / first.name)
        second.rename(first.parent / second.name)
        self.assertEqual(self.strictly(script()), COLD)

    def test_a_binary_that_the_driver_refuses_is_built_again(self) -> None:
        self.strictly(script())
        self.assertEqual(self.strictly(script(), **self.below("refuses binaries")), COLD)

    def test_processes_share_one_cache(self) -> None:
        processes = [self.start(script(), "--strict") for _ in range(3)]
        self.assertEqual([self.finish(process)[0] for process in processes], ["1 2"] * 3)
        self.assertEqual(self.strictly(script()), WARM)

    def test_kernels_that_are_built_side_by_side_are_built_once_and_kept(self) -> None:
        source = "".join(kernel(f"k{index}", index) for index in range(12))
        every = f"p = context.program({source!r}).build(); print(sum(p.run(f'k{{i}}') * i for i in range(12)))"
        # Nothing is built ahead on Intel's CPU runtime.
        disguise = self.below("another platform")
        for built, cached in [(12, 0), (0, 12)]:
            summary = f"spvc: 1 program compiled, {built} kernels built, {cached} kernels from the cache"
            self.assertEqual(self.strictly(every, **disguise), ("506", summary))

    def test_no_cache_and_one_that_cannot_be_written(self) -> None:
        self.assertEqual((self.strictly(script(), "--no-cache"), self.records()), (COLD, []))
        (self.folder / "file").touch()
        printed, said = self.start(script(), "--strict", "--cache-dir", "file").communicate()
        self.assertEqual((printed, said.count("cannot write to the cache")), ("1 2\n", 1))

    def test_the_application_can_keep_a_binary_of_its_own(self) -> None:
        self.strictly(script() + "; open('saved', 'wb').write(p.binary())")
        again = self.strictly("print(context.load(open('saved', 'rb').read()).build().run('a'))")
        self.assertEqual(again, ("1", "spvc: 0 programs compiled, 0 kernels built, 1 kernel from the cache"))
