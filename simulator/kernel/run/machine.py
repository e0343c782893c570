"""The numpy machine: it executes the instructions that a kernel's process sends.

An instruction is planned once, down to its array views, and the plan is kept under the record's
bytes. A loop over tiles repeats the same few records, so a call costs about a microsecond more
than its arithmetic.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from opsmith.simulator.kernel.run import rearrangements, reductions
from opsmith.simulator.kernel.run.child import Outcome, run_child
from opsmith.simulator.kernel.run.copies import plan_copy, plan_stored
from opsmith.simulator.kernel.run.lanewise import plan_lanewise
from opsmith.simulator.kernel.run.state import State, Step
from opsmith.simulator.kernel.run.trace import RECORD, TraceRecord, decode

_MOST_PLANS = 50_000
_PLANNERS: dict[Callable[[State, TraceRecord], Step], str] = {
    plan_copy: "DataCopy DataCopyPad",
    plan_stored: "Stored",
    reductions.plan_reduce: "ReduceSum ReduceMax ReduceMin WholeReduceSum WholeReduceMax "
    "WholeReduceMin BlockReduceSum BlockReduceMax BlockReduceMin PairReduceSum",
    reductions.plan_reduce_matrix: "Sum Mean ReduceMax.axis ReduceMin.axis",
    rearrangements.plan_fixed_move: "Brcb Transpose Broadcast",
    rearrangements.plan_gather: "Gather",
    rearrangements.plan_gather_mask: "GatherMask",
    rearrangements.plan_field_move: "Sort.field Extract",
    rearrangements.plan_sort: "Sort",
    rearrangements.plan_progression: "Arange CreateVecIndex",
}
_PLANNER_OF = {name: planner for planner, names in _PLANNERS.items() for name in names.split()}


def run_kernel(program: Path, root: Path, state: State, seconds: float) -> Outcome:
    """Runs a built kernel on every core, against the memory of `state`."""
    trace_in, trace_out = os.pipe()
    reply_in, reply_out = os.pipe()
    with (
        open(trace_in, "rb", buffering=0),
        open(reply_out, "wb", buffering=0),
        open(trace_out, "wb", buffering=0) as childs_end,
        open(reply_in, "rb", buffering=0),
    ):

        def serve() -> None:
            childs_end.close()  # so that the trace ends when the child does
            with np.errstate(all="ignore"):
                _execute(state, trace_in, reply_out)

        return run_child(
            [program],
            root,
            state.memory.setup(state.chip, trace_out, reply_in),
            seconds,
            name="the kernel",
            shared_files=(trace_out, reply_in, state.memory.file),
            serve=serve,
        )


def _execute(state: State, trace: int, replies: int) -> None:
    def reply(immediate: int) -> None:
        with suppress(BrokenPipeError):
            os.write(replies, state.result.to_bytes(8, "little"))

    def switch_core(core: int) -> None:
        state.core = core

    def plan(key: bytes) -> Step:
        instruction = decode(key)
        if instruction.name in ("Reply", "Core"):
            return reply if instruction.name == "Reply" else switch_core
        return _PLANNER_OF.get(instruction.name, plan_lanewise)(state, instruction)

    plans: dict[bytes, Step] = {}
    unread = b""
    while received := os.read(trace, 1 << 16):
        unread += received
        whole = len(unread) - len(unread) % RECORD.size
        for immediate, key in RECORD.iter_unpack(unread[:whole]):
            step = plans.get(key)
            if step is None:
                if len(plans) == _MOST_PLANS:
                    plans.clear()
                step = plans[key] = plan(key)
            step(immediate)
        unread = unread[whole:]
