"""Compiling a program's sources, and linking them with the runtime."""

import json
import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from opsmith.registry.chips.platform_ini import platform_entries
from opsmith.registry.common import limits
from opsmith.registry.common.errors import KernelError
from opsmith.simulator.kernel.build.cache import digest
from opsmith.simulator.kernel.build.compiler import Compiler
from opsmith.simulator.kernel.build.device_code import (
    CHECKS_MARK,
    STAND_IN_FOLDER,
    Dialect,
    compile_kernel,
)
from opsmith.simulator.kernel.build.for_gcc import uninitialised_members, with_initialisers
from opsmith.simulator.kernel.build.runtime import runtime_objects
from opsmith.simulator.kernel.program.rewrite import Rewriter
from opsmith.simulator.kernel.program.toolkit import Toolkit
from opsmith.simulator.kernel.run.setup import (
    OTHER_POISONS,
    POISON,
    SECONDS_PER_MIB,
    chip_setup,
    setup_text,
)

_UNSTATED_MEMORY = 65_536 * limits.MIB
_HOST_LIBRARY = re.compile(
    rb"_ZNK?(?:2fe|16platform_ascendc|7opsmith4callE|7opsmith\d+(?:declare|kep|kee|narrow|functionsOf))"
)
_SETUP_SOURCE = """
    .section .note.GNU-stack, "", %progbits
    .section .rodata
    .globl opsmithSetup
opsmithSetup:
    .incbin "setup"
    .byte 0
"""


def compile_source(
    compiler: Compiler,
    toolkit: Toolkit,
    file: str,
    flags: Sequence[str] = (),
    *,
    standard: str | None = None,
    auto_sync: bool = True,
    adds_launchers: bool = False,
) -> Path:
    """The object of a source that may hold kernels and launches. `flags` are -I, -D and -U."""
    rewriter = Rewriter(auto_sync, adds_launchers)
    if adds_launchers:  # it is device code alone
        flags = ["-includeopsmith/dtype_macros.h", *flags]
    rewriting = digest(it.read_bytes() for it in sorted(Path(__file__).parent.glob("*.py")))

    own = [*([f"-std=gnu++{standard}"] if standard else []), *(["-g2"] if toolkit.debugs else [])]
    dialect = Dialect("program", STAND_IN_FOLDER / "acl" / "program.h", tuple(own), rewriter.notes)

    def compile_with(members: list[tuple[str, str]]) -> Path:
        return compile_kernel(
            compiler,
            toolkit.chip,
            toolkit.root,
            file,
            [*flags, *toolkit.flags],
            lambda text: rewriter.rewrite(with_initialisers(text, members)),
            [rewriting, auto_sync, adds_launchers, members],
            dialect=dialect,
        )

    try:
        return compile_with([])
    except KernelError as error:
        if not (members := uninitialised_members(error.args[0])):
            raise
    return compile_with(members)


def notes_in(product: bytes) -> list[dict[str, Any]]:
    """What `compile_source` has kept with an object, or with each one of an archive."""
    decode = json.JSONDecoder().raw_decode
    return [decode(it.decode("latin-1"))[0] for it in product.split(CHECKS_MARK)[1:]]


def link_program(
    compiler: Compiler, toolkit: Toolkit, inputs: Sequence[Path], flags: Sequence[str], output: Path
) -> None:
    """`inputs` are objects and archives, by their absolute paths."""
    products = [it.read_bytes() for it in inputs]
    # The runtime comes first: it must start first, and keep its own copies of inline functions,
    # since the program's copies report each load and store to it.
    runtime = runtime_objects(compiler, "acl", inputs)
    runtime.sort(key=runtime_objects(compiler, "machine", []).__contains__, reverse=True)
    if any(map(_HOST_LIBRARY.search, products)):
        runtime += map(compiler.host_runtime, ("library", "program"))
    notes = [note for product in products for note in notes_in(product)]
    with tempfile.TemporaryDirectory(prefix="opsmith-") as scratch:
        setup = chip_setup(toolkit.chip) + setup_text(_setup_lines(toolkit, notes))
        Path(scratch, "setup").write_bytes(setup)
        Path(scratch, "setup.s").write_text(_SETUP_SOURCE)
        grouped: list[str | Path] = ["-Wl,--start-group", *inputs, *flags, "-Wl,--end-group"]
        embedded = [f"-Wa,-I{scratch}", f"{scratch}/setup.s"]
        compiler.run(
            toolkit.root, "-pie", *runtime, *embedded, *grouped, "-pthread", "-ldl", "-o", output
        )


def _setup_lines(toolkit: Toolkit, notes: Sequence[dict[str, Any]]) -> Iterator[Sequence[object]]:
    chip, auto_sync = toolkit.chip, toolkit.options.auto_sync
    yield "auto_sync", all(it["auto_sync"] for it in notes) if auto_sync is None else auto_sync
    yield "poison", POISON
    yield from (("other_poison", it) for it in OTHER_POISONS)
    yield from toolkit.options.setup_lines()
    yield "soc", chip.soc
    yield "device_bytes", chip.memory_size or _UNSTATED_MEMORY
    yield "block_bytes", limits.TENSOR_BYTES - limits.MIB  # the runtime maps a little more
    yield "blocks", limits.DEVICE_BLOCKS
    yield "most_blocks", limits.BLOCK_DIM
    if not toolkit.debugs:
        yield (
            "launch_milliseconds",
            max(round(1000 * (toolkit.timeout or limits.KERNEL_SECONDS)), 1),
        )
        yield "milliseconds_per_mib", 0 if toolkit.timeout else 1000 * SECONDS_PER_MIB
    yield "reporter", *toolkit.command("log")
    yield from (("platform", *entry) for entry in platform_entries(chip))
    yield from (("finding", *found) for note in notes for found in note["findings"])
