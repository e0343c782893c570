"""Outputs whose shapes only the kernel knows, as NonZero's: OutputShapeDependOnCompute.

Each gets room for its largest shape. The kernel has one more argument, after the outputs, and
writes a rank and up to eight sizes there for each.
"""

import math

from opsmith.registry.dispatch.resolve import Call
from opsmith.simulator.evaluate.inputs import Described, TensorSpec
from opsmith.simulator.kernel.run.findings import Finding
from opsmith.simulator.kernel.run.host import Ports
from opsmith.simulator.kernel.run.kernel import KernelRun
from opsmith.simulator.kernel.run.memory import SHAPE_WORDS

_WIDE = 1 << 31  # in a rank: its sizes have 64 bits, and not 32


def written_specs(call: Call, room: Ports, run: KernelRun) -> tuple[Ports, list[Finding]]:
    """The outputs as the kernel described them. One that does not fit keeps the shape it had."""
    records = iter(run.outputs[-1].bits.tolist())
    specs: list[list[Described]] = []
    findings = []
    for port, members in zip(call.outputs, room, strict=True):
        specs.append(list(members))
        for place, spec in enumerate(members if port.output_shape_depend_on_compute else ()):
            first, *sizes = next(records)
            rank = first % _WIDE
            shape = tuple(it if first & _WIDE else it % (1 << 32) for it in sizes[:rank])
            if rank < SHAPE_WORDS and math.prod(shape) <= math.prod(spec.shape):
                specs[-1][place] = TensorSpec(spec.dtype, shape, spec.format)
                continue
            message = (
                f"the kernel gives output '{port.name}' a rank of {rank} and the sizes "
                f"{list(shape)}, but it has room for {list(spec.shape)}; check the shape that it "
                "stores, or give a larger one with out_shapes (--out-shapes)"
            )
            findings.append(Finding("outside_tensor", 0, None, message))
    return specs, findings
