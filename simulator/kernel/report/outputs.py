"""Finding junk in the outputs: elements never written, or made from what never was."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from opsmith.simulator.kernel.run.child import Outcome
from opsmith.simulator.kernel.run.copies import define_raw_writes
from opsmith.simulator.kernel.run.memory import Region
from opsmith.simulator.kernel.run.state import RawFault, State
from opsmith.simulator.numerics import Array, unpack
from opsmith.simulator.numerics.storage import code_dtype
from opsmith.simulator.tensors.tensor import Tensor


@dataclass(frozen=True)
class Output:
    region: Region
    tensor: Tensor


def junk_findings(
    state: State, outcome: Outcome, outputs: Sequence[Output], rerun: Callable[[], Sequence[Output]]
) -> Iterator[RawFault]:
    """`rerun` gives the outputs under another poison.

    Junk cannot be followed through GetValue or raw pointers. Where a kernel has used either on
    it, only the elements that change with the poison count.
    """
    junks = [_junk_elements(state, it) for it in outputs]
    scalar_reads = outcome.events["junk"]
    if scalar_reads or (state.saw_raw_writes and any(it is not None for it in junks)):
        changed = [a.tensor.bits != b.tensor.bits for a, b in zip(outputs, rerun(), strict=True)]
        for place, (output, differs) in enumerate(zip(outputs, changed, strict=True)):
            junk, differs = (
                junks[place],
                differs.reshape(output.tensor.size, -1).any(axis=1)
                if differs.size
                else differs.ravel(),
            )
            unexplained = differs if junk is None else differs & ~junk
            if unexplained.any():
                yield from scalar_junk_reads(outcome, f"; {_reached(output, unexplained)}")
            if junk is not None and state.saw_raw_writes:
                junks[place] = junk & differs
    for output, junk in zip(outputs, junks, strict=True):
        if junk is not None:
            yield from _explain(state, outcome, output, junk)


def scalar_junk_reads(outcome: Outcome, consequence: str) -> Iterator[RawFault]:
    for site, core, place in outcome.events["junk"]:
        message = f"GetValue reads {place}, where nothing was written{consequence}"
        yield RawFault("uninitialized_read", int(site), int(core), message)


def _junk_elements(state: State, output: Output) -> Array | None:
    planes, dtype = state.memory.planes_of(output.region), output.tensor.dtype
    if not output.region.has_junk or not np.count_nonzero(planes.junk):
        return None
    state.saw_raw_writes |= define_raw_writes(planes, max(dtype.bits // 8, 1), state.memory.poison)
    codes = unpack(planes.junk, dtype, output.tensor.size).view(code_dtype(dtype))
    junk = codes.reshape(output.tensor.size, -1).any(axis=1)
    return np.asarray(junk) if junk.any() else None


def _explain(state: State, outcome: Outcome, output: Output, junk: Array) -> Iterator[RawFault]:
    planes, bits = state.memory.planes_of(output.region), output.tensor.dtype.bits
    marks = np.where(planes.junk, planes.origin, 0)
    origins = (
        marks.reshape(junk.size, -1).max(axis=1)
        if bits >= 8
        else marks.repeat(8 // bits)[: junk.size]
    )
    for origin in np.flatnonzero(np.bincount(origins[junk])):
        elements = junk & (origins == origin)
        if origin:
            read = state.junk_reads[origin - 1]
            yield read._replace(
                message=f"{read.message}; {_reached(output, elements)}{_dropped_loads(outcome)}"
            )
        else:
            yield _unwritten(state, outcome, output, elements)


def _unwritten(state: State, outcome: Outcome, output: Output, elements: Array) -> RawFault:
    index = str(state.memory.layout.regions.index(output.region))
    message = f"nothing was written to {_elements(output, elements)}"
    for site, core, region, dropped in outcome.events["dropped"]:
        if region == index:
            cause = f"this DataCopy dropped {dropped} B, since it rounds down to whole 32 B blocks"
            return RawFault("unwritten_output", int(site), int(core), f"{message}: {cause}")
    for site, core, region in outcome.events["wrote"]:
        if region == index:
            advice = "check this store's offsets and lengths, and the tiling's tails"
            return RawFault("unwritten_output", int(site), int(core), f"{message}; {advice}")
    advice = "the kernel has no store to it that runs for tiling key {key}"
    return RawFault("unwritten_output", 0, 0, f"{message}; {advice}")


def _dropped_loads(outcome: Outcome) -> str:
    return "".join(
        f"; the DataCopy at {{at:{site}}} dropped {dropped} B, rounding down to 32 B blocks"
        for site, _, region, dropped in outcome.events["dropped"][:3]
        if region == "-1"
    )


def _reached(output: Output, elements: Array) -> str:
    return f"that junk reaches {_elements(output, elements)}"


def _elements(output: Output, elements: Array) -> str:
    count, first = np.count_nonzero(elements), elements.argmax()
    return f"{count:,} of {elements.size:,} elements of {output.region.name}, first at {first:,}"
