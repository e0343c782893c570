"""Small declarations that several tests start from, and seeded damage to any text."""

import random
from pathlib import Path

ROOT = Path(__file__).parents[2]
SCALE_SHIFT = ROOT / "examples" / "scale_shift.yaml"

TWICE = """\
op: Twice
inputs:
  - {name: x, dtype: [float16, float32]}
outputs:
  - {name: y, dtype: x}
attrs:
  factor: {type: float, default: 2}
compute: y = x * factor
chips: [ascend950]
"""

_SPLINTERS = [
    *"[]{}(),:;-&*!|>'\"#@=\t\n ，\\",
    "<<: ",
    "1e999",
    "-1",
    "null",
    "9" * 30,
    "\0",
    "\x85",
]


def mutations(text, count, seed=0):
    """Copies of a text, each with a few characters, words or lines changed."""
    generator = random.Random(seed)
    for _ in range(count):
        changed = text
        for _ in range(generator.randint(1, 3)):
            start, other = (generator.randrange(len(changed) + 1) for _ in range(2))
            end = start + generator.choice([0, 1, 1, 3, 12])
            filling = ["", generator.choice(_SPLINTERS), changed[other : other + 9]]
            changed = changed[:start] + generator.choice(filling) + changed[end:]
        yield changed
