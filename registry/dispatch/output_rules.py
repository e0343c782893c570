"""How an output's dtype follows from the attributes and the inputs."""

from collections import Counter
from collections.abc import Sequence

from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.model.definition import Attr, AttrValue, Signature
from opsmith.registry.operator import Operator


def selected_dtype(attr: Attr, value: AttrValue) -> DType | None:
    """The dtype that an attribute's value gives the outputs that it is `of`, if it gives one."""
    if attr.meaning(value) is None:
        return None
    return value if isinstance(value, DType) else dict(attr.selects).get(value)


def all_signatures(op: Operator) -> list[Signature]:
    """The distinct signatures of every chip that has the operator's own ports."""
    names = [port.name for port in op.inputs + op.outputs]
    chips = [it for it in op.chips if [port.name for port in it.inputs + it.outputs] == names]
    return list(
        dict.fromkeys(
            [*op.signatures, *(signature for chip in chips for signature in chip.signatures)]
        )
    )


def likeliest_dtype(
    signatures: Sequence[Signature], given: Sequence[DType | None], place: int
) -> DType | None:
    """Guesses an output's dtype for inputs that match no signature, by a vote.

    The voters are the signatures in which the same inputs share a dtype as in the call. Each votes
    for the inputs whose dtype its output has, and for the output's own dtype. So if every signature
    is (T, T) -> T, two int8 inputs give int8.
    """
    present = [index for index, dtype in enumerate(given) if dtype]

    def sharing(dtypes: Sequence[DType | None]) -> list[bool]:
        return [dtypes[one] is dtypes[other] for one in present for other in present]

    # Of signatures with the same inputs, a call takes the first.
    signatures = list(
        {
            tuple(signature[i].dtype for i in present): signature
            for signature in reversed(signatures)
        }.values()
    )[::-1]
    wanted = sharing(given)
    similar = [
        signature
        for signature in signatures
        if sharing([slot.dtype for slot in signature]) == wanted
    ] or signatures
    copies = Counter(
        i for i in present for signature in similar if signature[i].dtype is signature[place].dtype
    )
    fixed = Counter(signature[place].dtype for signature in similar)
    votes = [(count, given[index]) for index, count in copies.items()]
    votes += [(count, dtype) for dtype, count in fixed.items()]
    return max(votes, key=lambda vote: vote[0])[1] if votes else None
