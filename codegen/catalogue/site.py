"""The catalogue's files: a searchable index, and a page for each operator."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2

from opsmith.codegen.output import writer
from opsmith.codegen.output.files import MARK, File
from opsmith.codegen.output.manifest import read_manifest
from opsmith.registry.chips.names import CANN_CHIPS
from opsmith.registry.common.errors import InputError
from opsmith.registry.datatypes.dtypes import DTYPES
from opsmith.registry.model.definition import ChipConfig
from opsmith.registry.operator import Operator
from opsmith.registry.printing import summary

_TEMPLATES = Path(__file__).parent / "templates"
_OWNER = "(catalogue)"  # the manifest's owner of these files; no operator can have this name


@dataclass(frozen=True)
class _Entry:
    op: Operator
    page: str
    source: str  # the defining file, shown only if two operators share a name

    @property
    def chips(self) -> list[str]:
        return _chip_order(chip.name for chip in self.op.chips)

    @property
    def words(self) -> str:
        """The text that the search box matches against."""
        op = self.op
        names = [each.name for each in op.inputs + op.outputs] + [attr.name for attr in op.attrs]
        nodes = [each.op for each in op.onnx] + [each.op for each in op.tensorflow]
        return " ".join([op.name, op.description, self.source, *names, *nodes]).lower()

    @property
    def support(self) -> str:
        """For each chip, the dtypes that it takes and those that it gives."""
        sides = {chip.name: _dtypes_by_side(chip) for chip in self.op.chips}
        return json.dumps(sides, separators=(",", ":"))


def write_site(operators: Sequence[Operator], folder: Path) -> Path:
    """Write the catalogue under the ownership rules of generated files. Returns its front page."""
    files = list(_files(_entries(operators)))
    with writer.locked(folder):
        manifest = read_manifest(folder)
        plan = writer.make_plan(folder, manifest, manifest, {_OWNER: files})
        if plan.conflicts:
            raise InputError(
                "\n".join(["nothing was written, to keep your work:", *plan.conflicts])
            )
        writer.apply(plan)
    return folder / "index.html"


def _entries(operators: Sequence[Operator]) -> list[_Entry]:
    names = Counter(op.name for op in operators)
    pages: Counter[str] = Counter()  # by lower case, for file systems that ignore case
    entries = []
    for op in sorted(operators, key=lambda op: op.name.lower()):
        pages[op.name.lower()] += 1
        number = f"-{pages[op.name.lower()]}" if pages[op.name.lower()] > 1 else ""
        file = op.location.file if op.location and names[op.name] > 1 else ""
        source = "/".join(Path(file).parts[-5:])
        entries.append(_Entry(op, f"ops/{op.name}{number}.html", source))
    return entries


def _files(entries: Sequence[_Entry]) -> Iterator[File]:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {"mark": MARK, "summary": summary}
    chips = [chip for entry in entries for chip in entry.op.chips]
    used = {slot.dtype for chip in chips for signature in chip.signatures for slot in signature}
    index = environment.get_template("index.html.j2").render(
        entries=entries,
        chips=_chip_order({chip.name for chip in chips}),
        dtypes=[dtype for dtype in DTYPES.values() if dtype in used],
    )
    yield File("index.html", index + "\n")
    for name in ("catalogue.css", "catalogue.js"):
        yield File(name, f"/* {MARK} */\n{(_TEMPLATES / name).read_text(encoding='utf-8')}")
    page = environment.get_template("operator.html.j2")
    for entry in entries:
        yield File(entry.page, page.render(op=entry.op, source=entry.source) + "\n")


def _chip_order(names: Iterable[str]) -> list[str]:
    return sorted(
        names, key=lambda name: (CANN_CHIPS.index(name), "") if name in CANN_CHIPS else (99, name)
    )


def _dtypes_by_side(chip: ChipConfig) -> list[list[str]]:
    count = len(chip.inputs)
    sides = (slice(count), slice(count, None))
    return [
        sorted({slot.dtype.name for signature in chip.signatures for slot in signature[side]})
        for side in sides
    ]
