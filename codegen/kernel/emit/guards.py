"""The `#if` by which a build, which compiles one row for one chip, knows that it is lowered."""

from collections.abc import Sequence

from opsmith.codegen.cpp import spelling
from opsmith.codegen.kernel.emit.cases import LoweredCase, Lowering
from opsmith.codegen.kernel.emit.support import on
from opsmith.codegen.target import Parameter
from opsmith.registry.chips.model import Chip


def stub_macro(lowering: Lowering) -> str:
    return f"{lowering.target.stem.upper()}_NEEDS_USER_KERNEL"


def row_macro(keys: Sequence[Parameter]) -> str:
    tests = [
        f"ORIG_DTYPE_{key.macro} == ({key.name})"
        if key.port.kind != "optional"
        else f"ROW_HAS_{key.macro}({key.name})"
        for key in keys
    ]
    head = spelling.wrapped("#define IS_ROW(", (key.name for key in keys), ")")
    return continued([head.replace("\n", " \\\n"), *joined(tests, "&&", enclose=True)])


def selection(lowering: Lowering, cases: Sequence[LoweredCase]) -> str:
    """The condition that holds where one of these rows is being compiled."""
    keys, every = lowering.keys, len(lowering.chips) if _has_every_chip(lowering) else 0
    chips_by_signature: dict[str, dict[Chip, None]] = {}
    for case in cases:
        signature = f"IS_ROW({', '.join(str(case.dtypes[key].ge) for key in keys)})"
        chips_by_signature.setdefault(signature if keys else "1", {})[case.chip] = None
    signatures_by_chips: dict[str, list[str]] = {}
    for signature, chips in chips_by_signature.items():
        test = "" if len(chips) == every else on(sorted(chips, key=lambda chip: chip.npu_arch))
        signatures_by_chips.setdefault(test, []).append(signature)
    words: list[str] = []
    for test, signatures in signatures_by_chips.items():
        group = joined(signatures, "||", enclose=bool(test) and len(signatures) > 1)
        if test:
            chips_test = f"({test})" if "||" in test else test
            group = [f"({chips_test} &&", *group[:-1], f"{group[-1]})"]
        words += [*group[:-1], f"{group[-1]} ||"]
    return continued(words).removesuffix(" ||")


def continued(words: Sequence[str]) -> str:
    """The words of a preprocessor line, on as many lines as they need."""
    lines = [words[0]]
    for word in words[1:]:
        if len(lines[-1]) + len(word) + len("#elif  \\") < spelling.WIDTH:
            lines[-1] += f" {word}"
        else:
            lines.append(spelling.INDENT + word)
    return " \\\n".join(lines)


def joined(tests: Sequence[str], operator: str, enclose: bool) -> list[str]:
    words = [*(f"{test} {operator}" for test in tests[:-1]), *tests[-1:]]
    if enclose and words:
        words[0] = f"({words[0]}"
        words[-1] += ")"
    return words


def _has_every_chip(lowering: Lowering) -> bool:
    """Whether each chip that the project is built for has some lowered row."""
    target, arches = lowering.target, {chip.npu_arch for chip in lowering.chips}
    profiles = (target.profiles.get(chip.name) for chip in target.op.chips)
    return all(profile and profile.npu_arch in arches for profile in profiles)
