"""The runtime's sites and placeholders, as the project's files, lines and names."""

import os
import re
from collections.abc import Iterable

from opsmith.registry.common.errors import Fault
from opsmith.simulator.kernel.build.device_code import KernelProgram
from opsmith.simulator.kernel.build.diagnostics import source_line
from opsmith.simulator.kernel.rules import KIND_OF, WARNING_RULES
from opsmith.simulator.kernel.run.child import Outcome, user_lines
from opsmith.simulator.kernel.run.findings import Finding

# A site is a file's number and a line or, with the top bit set, an address in the program.
_LINE_BITS, _IN_PROGRAM = 20, 1 << 31
_PLACEHOLDER = re.compile(r"\{(at|buffer|n):(-?\d+)\}")
_BUFFER_NAME = re.compile(
    r"InitBuffer\s*\(\s*(?:this->)?([^,()]+?)\s*,|(\w+)\s*(?:=[^=]*\b(?:Alloc|LocalTensor)\b|\([\w:]*Position::)"
)


class Sources:
    def __init__(
        self, program: KernelProgram, outcome: Outcome, entry: tuple[str, int], key: int | None
    ) -> None:
        """`entry` is the line for a fault that has none of its own, and `key` the tiling key."""
        files = outcome.events["file"]
        self._files = {int(number): os.path.normpath(program.root / name) for number, name in files}
        self._program, self._root, self._entry, self._key = program.path, program.root, entry, key
        self._names: dict[int, str] = {}
        self._lines: dict[int, tuple[str, int] | None] = {}

    def place(self, site: int | tuple[str, int]) -> tuple[str, int]:
        if isinstance(site, tuple):
            return os.path.normpath(self._root / site[0]), site[1]
        if site & _IN_PROGRAM:
            self.look_up([site])
            found = self._lines[site]
            return self.place(found) if found else self._entry
        file, line = divmod(site, 1 << _LINE_BITS)
        return (self._files[file], line) if file in self._files else self._entry

    def look_up(self, sites: Iterable[int]) -> None:
        """Prepares `place` for many sites, which is quicker than one at a time."""
        wanted = [it for it in dict.fromkeys(sites) if it & _IN_PROGRAM and it not in self._lines]
        addresses = [f"{site ^ _IN_PROGRAM:x}" for site in wanted]
        self._lines.update(zip(wanted, user_lines(self._program, addresses), strict=True))

    def buffer_name(self, site: int) -> str:
        if site not in self._names:
            file, line = self.place(site)
            # The call may have begun on the line before.
            texts = (
                " ".join(source_line(file, it) for it in range(first, line + 2))
                for first in (line, line - 1)
            )
            match = next(filter(None, map(_BUFFER_NAME.search, texts)), None) if site else None
            self._names[site] = (match[1] or match[2]) if match else self._short(site)
        return self._names[site]

    def faults(self, findings: Iterable[Finding]) -> list[Fault]:
        """Each rule once for a line. Junk from a read that is a fault itself is no second one."""
        faults: dict[tuple[object, ...], Fault] = {}
        out_of_bounds = set()
        for rule, site, core, message, *_ in findings:
            kind, place, text = KIND_OF[rule], self.place(site), self.text(message)
            if kind == "out_of_bounds" and rule not in WARNING_RULES:
                out_of_bounds.add(place)
            if kind != "uninitialized_read" or place not in out_of_bounds:
                topic = text if kind == "unwritten_output" else ""
                faults.setdefault((rule, place, topic), Fault(kind, text, *place, core, rule))
        for place in out_of_bounds:  # its lanes were used after all
            faults.pop(("unused_overrun", place, ""), None)
        # The flag that is missing from a loop would order its copies too.
        for race in [it for it in faults if it[0] == "unordered_pipes"]:
            faults.pop(("missing_pipe_barrier", *race[1:]), None)
        return list(faults.values())

    def text(self, message: str) -> str:
        key = "" if self._key is None else f" for tiling key {self._key}"
        return _PLACEHOLDER.sub(self._spell, message).replace("{key}", key)

    def _short(self, site: int) -> str:
        file, line = self.place(site)
        return f"{os.path.basename(file)}:{line}"

    def _spell(self, match: re.Match[str]) -> str:
        number = int(match[2])
        if match[1] == "buffer":
            name = self.buffer_name(number)
            return f"the buffer from {name}" if name == self._short(number) else f"'{name}'"
        return self._short(number) if match[1] == "at" else f"{number:,}"
