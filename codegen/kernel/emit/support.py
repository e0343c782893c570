"""The skeletons that a kernel uses, as one header, without what its chips do not need."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from opsmith.codegen.cpp.helpers import helpers_for
from opsmith.codegen.cpp.render import source
from opsmith.codegen.kernel.emit.registers.calls import has_registers
from opsmith.registry.chips.model import Chip
from opsmith.registry.datatypes.dtypes import DTYPES, DType

_DIRECTIVE = re.compile(r"#if (!?)(HAS_\w+)$")


def _having(**calls: str) -> Callable[[Chip], bool]:
    return lambda chip: all(
        DTYPES[dtype] in chip.instructions.get(call, ())
        for call, dtypes in calls.items()
        for dtype in dtypes.split()
    )


_RAMP = dict.fromkeys(("CreateVecIndex", "Mins", "Muls", "Adds"), "int32")
CHIP_FEATURES: dict[str, Callable[[Chip], bool]] = {
    "HAS_COPY_PAD": lambda chip: chip.data_copy_pad,
    "HAS_CACHE_FLUSH": _having(DataCacheCleanAndInvalid="uint8"),
    "HAS_SYNC_ALL": lambda chip: chip.split_cores,
    "HAS_L2_HINT": lambda chip: chip.split_cores,
    "HAS_REGISTERS": has_registers,
    "HAS_THREADS": has_registers,  # the two came with one architecture
    "HAS_COMPLEX": lambda chip: declares_complex(chip, DTYPES["complex64"]),
    "HAS_RADIAN_REDUCTION": _having(SinCos="float32"),
    "HAS_CUBE": _having(Mmad="float16"),
    "HAS_NZ_LEFT": lambda chip: chip.left_is_nz,
    "HAS_BFLOAT16_BIAS": _having(**{"DataCopy to the bias table": "bfloat16"}),
    "HAS_BRCB": _having(Brcb="uint16 uint32"),
    "HAS_BLOCK_REDUCE": _having(BlockReduceSum="float32", BlockReduceMax="float32"),
    "HAS_STRIDED_COPY": _having(Copy="uint16"),
    "HAS_GATHER": _having(Gather="uint16 uint32", **_RAMP),
    "HAS_ANY_GATHER": _having(Gather="uint8 uint64", **_RAMP),
}


def declares_complex(chip: Chip, dtype: DType) -> bool:
    """Ascend C declares a complex type only on the chips where some call takes it."""
    return any(dtype in dtypes for dtypes in chip.instructions.values())


def on(chips: Iterable[Chip]) -> str:
    return " || ".join(f"__NPU_ARCH__ == {chip.npu_arch}" for chip in chips)


def copies(chips: Sequence[Chip]) -> str:
    """CopyIn and CopyOut, for a kernel that walks its tensors itself."""
    code = specialised(_copies(), chips, {})
    # The generated kernel's header comes first, and may have set the macros for fewer chips.
    return re.sub(r"^#define (\w+)", r"#undef \1\n\g<0>", code, flags=re.MULTILINE)


def skeletons(
    names: Sequence[str], users: str, chips: Sequence[Chip], options: Mapping[str, bool]
) -> str:
    """`names` are files of skeletons/, or else lines of C++. `users` is the code that follows."""
    body = "\n\n".join(source(it).strip() if it.endswith(".h") else it for it in names)
    helpers = helpers_for(f"{body}\n{users}", ("calls.h", "combiners.h"))
    return specialised("\n\n".join([_copies(), *helpers, body]), chips, options)


def specialised(code: str, chips: Sequence[Chip], options: Mapping[str, bool]) -> str:
    """Settles each `#if HAS_...` that is the same on every chip, and defines the other macros."""
    having = {name: list(filter(has, chips)) for name, has in CHIP_FEATURES.items()}
    settled = {name: bool(it) for name, it in having.items() if len(it) in (0, len(chips))}
    code = "\n".join(_settled(code.split("\n"), {**settled, **options}))
    definitions = [
        f"#define {name} {int(settled[name]) if name in settled else f'({on(having[name])})'}"
        for name in CHIP_FEATURES
        if re.search(rf"\b{name}\b", code)
    ]
    return re.sub(r"\n\n+(?=\n)", "\n", "\n".join([*definitions, "", code])).strip()


def _copies() -> str:
    padded, blocks = (source(f"{kind}_copies.h").strip() for kind in ("padded", "block"))
    return f"{source('copies.h')}\n#if HAS_COPY_PAD\n{padded}\n#else\n{blocks}\n#endif"


def _settled(lines: Iterable[str], values: Mapping[str, bool]) -> Iterable[str]:
    branches: list[bool | None] = []  # whether each open branch is taken; None if it stays
    for line in lines:
        test = _DIRECTIVE.match(line)
        if line.startswith("#if"):
            branches.append(
                values[test[2]] != bool(test[1]) if test and test[2] in values else None
            )
        is_dropped = line.startswith(("#if", "#else", "#endif")) and branches[-1] is not None
        if line == "#else" and is_dropped:
            branches[-1] = not branches[-1]
        if False not in branches and not is_dropped:
            yield line
        if line == "#endif":
            branches.pop()
