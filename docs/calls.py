"""Prints docs/calls.md from the table of instructions. `make calls` writes it."""

from itertools import groupby

from opsmith.registry.chips.instructions import instructions

INTRODUCTION = """\
# Ascend C calls

These are the calls that the [kernel simulator](kernels.md) runs. `make calls` prints this page from
`opdefs/instructions.yaml`.

A call has the overloads, and the older names, that CANN gives it on a vector core. A
[chip's profile](chips.md) says which calls and dtypes that chip has, and any other is an
`unsupported_instruction`.

What CANN's reference has and the simulator lacks is refused by name before the kernel runs, as
`not_modelled`.
"""


def page() -> str:
    rows = (
        f"| {group} | {', '.join(f'`{call.name}`' for call in calls)} |\n"
        for group, calls in groupby(instructions(), lambda call: call.group)
    )
    return f"{INTRODUCTION}\n| Group | Calls |\n|---|---|\n{''.join(rows)}"


if __name__ == "__main__":
    print(page(), end="")
