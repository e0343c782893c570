"""How an output's dtype follows from the attributes and the inputs."""

from collections import Counter
from collections.abc import Sequence

from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.model.definition import Attr, AttrValue, Operator, Row


def selected_dtype(attr: Attr, value: AttrValue) -> DType | None:
    """The dtype that an attribute's value gives the outputs that it is `of`, if it gives one."""
    return value if isinstance(value, DType) else dict(attr.selects).get(value)


def all_rows(op: Operator) -> list[Row]:
    """The distinct rows of every chip that has the operator's own ports."""
    names = [port.name for port in op.inputs + op.outputs]
    chips = [it for it in op.chips if [port.name for port in it.inputs + it.outputs] == names]
    return list(dict.fromkeys([*op.rows, *(row for chip in chips for row in chip.rows)]))


def likeliest_dtype(rows: Sequence[Row], given: Sequence[DType | None], place: int) -> DType | None:
    """An output's dtype for inputs that no row has: what most similar rows do.

    A row is similar if the same inputs share a dtype. It votes for each input that its output
    copies, and for the output's own dtype.
    """
    present = [index for index, dtype in enumerate(given) if dtype]

    def sharing(dtypes: Sequence[DType | None]) -> list[bool]:
        return [dtypes[one] is dtypes[other] for one in present for other in present]

    # Of rows with the same inputs, a call takes the first.
    rows = list({tuple(row[i].dtype for i in present): row for row in reversed(rows)}.values())[
        ::-1
    ]
    wanted = sharing(given)
    similar = [row for row in rows if sharing([slot.dtype for slot in row]) == wanted] or rows
    copies = Counter(i for i in present for row in similar if row[i].dtype is row[place].dtype)
    fixed = Counter(row[place].dtype for row in similar)
    votes = [(count, given[index]) for index, count in copies.items()]
    votes += [(count, dtype) for dtype, count in fixed.items()]
    return max(votes, key=lambda vote: vote[0])[1] if votes else None
