"""The costs in a chip's profile, from which a kernel's time is estimated."""

from typing import Annotated

from pydantic import Field

from opsmith.registry.declaration.validation import Spec

Cycles = Annotated[float, Field(ge=0, le=10_000)]
Rate = Annotated[float, Field(ge=1, le=100_000)]
Factor = Annotated[float, Field(ge=1, le=100)]


class CostsSpec(Spec):
    """Times are in cycles, and rates in bytes a cycle for one core. `like` gives those left out."""

    launch_us: Cycles = Field(0, description="A launch's own cost, in microseconds.")
    block_interval: Cycles = Field(0, description="Between the starts of two blocks.")
    issue: Cycles = Field(0, description="For the scalar unit to start another pipe's call.")
    queue_call: Cycles = Field(0, description="AllocTensor, EnQue, DeQue or FreeTensor.")
    scalar_access: Cycles = Field(0, description="A scalar load or store.")

    vector_startup: Cycles = Field(0, description="Of a vector call, on top of its repeats.")
    vector_overlap: Cycles = Field(0, description="Of that, what is saved if no barrier is before.")
    two_sources: Factor = Field(1, description="A repeat that reads two tensors.")
    bank_groups: Annotated[int, Field(ge=0, le=1024)] = Field(
        0, description="Of the unified buffer, a power of two; 0 leaves bank conflicts out."
    )
    library_step: Cycles = Field(1, description="One step of a high-level call, on one repeat.")

    copy_startup: Cycles = Field(0, description="The least that a copy takes of its pipe.")
    l2_latency: Cycles = Field(0, description="From the end of a copy until its data are there.")
    miss_latency: Cycles = Field(0, description="On top of that, for a load that misses L2.")
    load_rate: Rate = Field(1, description="Global memory to the unified buffer.")
    store_rate: Rate = Field(1, description="The unified buffer to global memory.")
    cube_load_rate: Rate = Field(1, description="Global memory to L1.")
    cube_store_rate: Rate = Field(1, description="L0C to global memory.")
    l2_rate: Rate = Field(1, description="L2's bandwidth, for each AI core that the chip has.")
    unaligned_slowdown: Factor = Field(1, description="Of a copy off a 512 B boundary.")
    same_address_slowdown: Factor = Field(1, description="Of cores that copy one address at once.")

    cube_startup: Cycles = Field(0, description="Of Mmad, and of a copy within a core.")
    float_depth: Factor = Field(1, description="The k of float32 that Mmad does in a cycle.")
    l0a_rate: Rate = Field(1, description="L1 to L0A.")
    l0b_rate: Rate = Field(1, description="L1 to L0B.")
    side_rate: Rate = Field(1, description="L1 to the bias table, Fixpipe's buffer and scales.")
    local_rate: Rate = Field(1, description="Any other copy within a core.")

    function_startup: Cycles = Field(0, description="Of a vector function.")
    register_latency: Cycles = Field(0, description="Until a register's new value can be used.")
    slow_latency: Cycles = Field(0, description="Of Exp, Ln, Sqrt and Div on registers.")
    slow_lanes: Factor = Field(1, description="The lanes that those do in a cycle.")
    reduce_latency: Cycles = Field(0, description="Of a reduction on registers.")
    access_latency: Cycles = Field(0, description="Of a register's load or store.")

    calls: dict[Annotated[str, Field(pattern=r"^\w+$")], Cycles] = Field(
        {}, description="For 64 elements, of the vector calls that take more than a cycle."
    )


# Without these an estimate would mean nothing. The rest may stay as they are.
REQUIRED_COSTS = tuple(name for name in CostsSpec.model_fields if name.endswith("_rate"))
