"""What a kernel was generated for, and whether a declaration still fits that."""

from collections.abc import Iterator, Mapping
from itertools import count, takewhile

from opsmith.codegen.kernel.entry import ENTRY_KEY, FILE_KEY
from opsmith.codegen.output.manifest import KernelContract

_ROWS_SHOWN = 3


def read_contract(ops_info: str) -> KernelContract:
    """From a chip's ops-info, which a project has even if its manifest records no contracts."""
    settings = dict(line.partition("=")[::2] for line in ops_info.splitlines())
    ports, columns = [], []
    for side in ("input", "output"):
        prefixes = (f"{side}{index}." for index in count())
        for prefix in takewhile(lambda it: f"{it}name" in settings, prefixes):
            kind, dtypes, formats, value_depend = (
                settings.get(prefix + key, "")
                for key in ("paramType", "dtype", "format", "valueDepend")
            )
            remark = " with value_depend" if value_depend else ""
            ports.append(f"{kind} {side} {settings[f'{prefix}name']}{remark}")
            slots = zip(dtypes.split(","), formats.split(","), strict=False)
            columns.append([f"{dtype}@{layout}".removesuffix("@ND") for dtype, layout in slots])
    names = filter(None, settings.get("attr.list", "").split(","))
    return KernelContract(
        tuple(ports),
        tuple(f"{settings.get(f'attr_{name}.type')} {name}" for name in names),
        (f"{settings.get(ENTRY_KEY)} in {settings.get(FILE_KEY)}.cpp",),
        tuple(dict.fromkeys(", ".join(slots) for slots in zip(*columns, strict=False))),
    )


def misfits(
    held: Mapping[str, KernelContract], declared: Mapping[str, KernelContract]
) -> Iterator[str]:
    """What the declaration asks that the held kernel cannot do. Fewer rows or chips still fit."""
    if not declared:
        yield "no chip is declared"
    for chip, new in declared.items():
        if (old := held.get(chip)) is None:
            yield f"{chip} is a new chip"
            continue
        for what, before, after in (
            ("ports", old.ports, new.ports),
            ("attributes", old.attrs, new.attrs),
            ("entry", old.entry, new.entry),
        ):
            if before != after:
                yield f"the {what} changed from ({', '.join(before)}) to ({', '.join(after)})"
        known = set(old.rows)
        added = [f"({row})" for row in new.rows if row not in known]
        if added and old.ports == new.ports:
            more = f" and {len(added) - _ROWS_SHOWN} more" if len(added) > _ROWS_SHOWN else ""
            yield f"{chip} has new rows: {', '.join(added[:_ROWS_SHOWN])}{more}"
