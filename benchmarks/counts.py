"""Prints how many built-in operators and rows there are, and how much of them `gen` writes."""

import argparse
from collections import Counter, defaultdict

import opsmith
from opsmith.codegen.kernel.lower import lower
from opsmith.codegen.project.operator_files import operator_files
from opsmith.codegen.target import Target, make_target

COLUMNS = ("Operators", "Rows", "Operators with a lowered row", "Lowered rows", "Stubbed rows")


def print_rows(targets: list[Target]) -> None:
    chips: dict[str, Counter[str]] = defaultdict(Counter)
    for target in targets:
        stubbed = Counter(it.chip for it in lower(target).stubbed) if target.op.chips else Counter()
        for chip in target.op.chips:
            counts, lowered = chips[chip.name], len(chip.signatures) - stubbed[chip.name]
            counts["Operators"] += 1
            counts["Rows"] += len(chip.signatures)
            counts["Operators with a lowered row"] += 1 if lowered else 0
            counts["Lowered rows"] += lowered
            counts["Stubbed rows"] += stubbed[chip.name]
    print(f"| Chip | {' | '.join(COLUMNS)} |\n|---|{'---|' * len(COLUMNS)}")
    for name, counts in sorted(chips.items()):
        print(f"| {name} | {' | '.join(f'{counts[column]:,}' for column in COLUMNS)} |")


def generated_parts(target: Target) -> dict[str, bool]:
    """Whether each part of the project is finished, as a user would find it in the files."""
    files = operator_files(target).files
    golden = next(it.text for it in files if it.path.endswith("/golden.py"))
    cases = [it.text for it in files if it.path.endswith(".csv")]
    return {
        "Shape inference": not any(it.path.endswith("_user_infershape.h") for it in files),
        "A working golden": "write this golden" not in golden,
        "Cases that are no placeholders": bool(cases) and "placeholder" not in cases[0],
    }


def print_parts(targets: list[Target]) -> None:
    parts = {target.op.name: generated_parts(target) for target in targets}
    print("| Generated | Operators | Not for |\n|---|---|---|")
    for part in parts[targets[0].op.name]:
        lacking = [name for name, finished in parts.items() if not finished[part]]
        print(f"| {part} | {len(parts) - len(lacking)} of {len(parts)} | {' '.join(lacking)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="OP", help="count only these operators")
    ops = opsmith.load()
    targets = []
    for name in parser.parse_args().names or sorted(ops):
        op = ops[name]
        profiles = {it.name: chip for it in op.chips if (chip := ops.chips.find(it.name))}
        targets.append(make_target(op, "standalone", profiles))
    print_rows(targets)
    print()
    print_parts(targets)


if __name__ == "__main__":
    main()
