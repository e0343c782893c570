"""The stand-in headers that are written from tables: dtypes, formats and CANN's include paths."""

from collections.abc import Iterable
from functools import cache

from opsmith.registry.datatypes.dtypes import DTYPES
from opsmith.registry.datatypes.formats import FORMATS
from opsmith.simulator.kernel.build.tables import dtypes_header, instructions_header

# CANN spreads its API over many headers. Here each of them leads to one of ours.
_HOST_PATHS = """
    securec.h error_util.h log/log.h op_log.h register/op_def.h register/op_def_registry.h
    register/op_impl_registry.h register/op_impl_kernel_registry.h register/tilingdata_base.h
    graph/types.h graph/ge_error_codes.h graph/utils/type_utils.h platform/soc_spec.h
    platform/platform_info.h platform/platform_infos_def.h platform/platform_ascendc.h
    tiling/platform/platform_ascendc.h tiling/tiling_api.h op_common/log/log.h
    tiling/broadcast/broadcast_tiling.h graph/tensor.h register/device_op_impl_registry.h
    op_host/tiling_util.h op_host/tiling_base_util.h op_host/tiling_templates_registry.h
    op_host/math_tiling_templates_registry.h op_host/tiling_base.h op_host/tiling_base_class.h
    kernel_tiling/kernel_tiling.h
    tiling_base/tiling_util.h tiling_base/tiling_templates_registry.h tiling_base/tiling_base.h
"""
_RUNTIME_HEADERS = """
    tiling_context tiling_parse_context infer_shape_context infer_datatype_context shape
    infer_shape_range_context storage_shape tensor runtime_attrs continuous_vector tiling_data
"""
_UTILITY_HEADERS = """
    util/math_util util/platform_util util/shape_util util/const_util util/fp16 util/bfloat16
    infershape_elewise_util infershape_broadcast_util infershape_reduce_util
"""
_DEVICE_PATHS = """
    kernel_tiling/kernel_tiling.h kernel_operator_intf.h kernel_operator_list_tensor_intf.h
    basic_api/kernel_operator_list_tensor_intf.h basic_api/kernel_basic_intf.h kernel_basic_intf.h
    kernel_vec_intf.h kernel_tensor.h kernel_tpipe.h kernel_type.h kernel_utils.h kernel_common.h
    kernel_log.h lib/matmul_intf.h lib/pad/broadcast.h adv_api/pad/broadcast.h
    op_kernel/platform_util.h op_kernel/math_util.h
    register/tilingdata_base.h register/op_impl_registry.h
"""
_KEY_PATHS = """
    ascendc/host_api/tiling/template_argument.h tiling/template_argument.h graph/c_types.h
"""
_MATH = """
    acos acosh asin asinh atan atanh ceil clamp cos cosh digamma erf erfc floor fmod frac lgamma
    log power round sign sin sinh tan tanh trunc xor
"""
_OTHER_CALLS = "Exp Gelu Sigmoid BroadCast Sum Mean ReduceSum ReduceMean ReduceMax ReduceMin"
# OP_LOGE_FOR_INVALID_SHAPE, OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON and so on.
_INVALID_THINGS = "shape shapedim shapesize format dtype tensornum value listsize stride argument"
_INVALID_PARTS = "input input_shape input_shapesize input_format input_dtype attr attr_size"


@cache
def table_headers() -> dict[str, str]:
    """Each header's text, by its path under an include folder."""
    host = [
        *_HOST_PATHS.split(),
        *_paths(["exe_graph/runtime/", "runtime/"], _RUNTIME_HEADERS),
        *_paths(["", "op_host/", "op_common/op_host/"], _UTILITY_HEADERS),
        *_paths(["lib/math/", "tiling/math/"], _MATH, "_tiling.h"),
    ]
    device = [*_DEVICE_PATHS.split(), *_paths(["lib/math/", "adv_api/math/"], _MATH)]
    return {
        **{f"host/{path}": _include("opsmith/host.h") for path in host},
        **{f"device/{path}": _include("kernel_operator.h") for path in device},
        **{f"common/{path}": _include("opsmith/template_key.h") for path in _KEY_PATHS.split()},
        "common/opsmith/dtype_table.h": _dtype_table(),
        "common/opsmith/dtypes.h": dtypes_header(),
        "device/opsmith/instruction_table.h": instructions_header(),
        "device/opsmith/dtype_macros.h": _dtype_macros(),
        "host/opsmith/work_sizes.h": "".join(
            f"OPSMITH_WORK_SIZES({name})\n" for name in (_MATH.title() + _OTHER_CALLS).split()
        ),
        "host/opsmith/invalid_macros.h": _invalid_macros(),
    }


def _paths(folders: Iterable[str], stems: str, suffix: str = ".h") -> list[str]:
    return [f"{folder}{stem}{suffix}" for folder in folders for stem in stems.split()]


def _include(path: str) -> str:
    return f'#include "{path}"\n'


def _dtype_table() -> str:
    dtypes = " ".join(f"X({it.ge}, {it.code}, {it.bits})" for it in DTYPES.values() if it.ge)
    formats = " ".join(f"X(FORMAT_{name}, {code})" for name, code in FORMATS.items())
    return f"#define OPSMITH_DTYPES(X) {dtypes}\n#define OPSMITH_FORMATS(X) {formats}\n"


def _dtype_macros() -> str:
    """Kernels test these in #if, so they cannot be enumerators."""
    types = (f"X({it.ascend_c}, {it.code}, {it.bits})" for it in DTYPES.values() if it.ascend_c)
    lines = [
        *(f"#define {it.ge} {it.code}" for it in DTYPES.values() if it.ge),
        *(f"#define FORMAT_{name} {code}" for name, code in FORMATS.items()),
        f"#define OPSMITH_DEVICE_TYPES(X) {' '.join(types)}",
    ]
    return "\n".join(lines) + "\n"


def _invalid_macros() -> str:
    names = {
        f"FOR_INVALID_{thing}{plural}{reason}": thing
        for thing in _INVALID_THINGS.split()
        for plural in ("", "s")
        for reason in ("", "_with_reason")
    } | {f"WITH_INVALID_{part}": part.replace("_", " ") for part in _INVALID_PARTS.split()}
    return "".join(
        f'#define OP_LOGE_{name.upper()}(...) OPSMITH_INVALID("{what}", __VA_ARGS__)\n'
        for name, what in names.items()
    )
