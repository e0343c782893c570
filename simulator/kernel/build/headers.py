"""The stand-in headers that are written from tables: dtypes, formats and CANN's include paths."""

import posixpath
from collections.abc import Iterable
from functools import cache

from opsmith.registry.datatypes.dtypes import DTYPES
from opsmith.registry.datatypes.formats import FORMATS
from opsmith.simulator.kernel.build.tables import dtypes_header, instructions_header

# CANN spreads its API over many headers. Here each of them leads to one of ours.
_OPBASE = ". op_host/ op_common/op_host/"
_HOST_HEADERS = {
    "host.h": [
        (". op_common/", "log/log log/error_code"),
        (".", "securec op_log alog_pub dlog_pub base/err_msg base/alog_pub toolchain/slog"),
        ("base/ toolchain/", "log_types dlog_pub"),
        (".", "utils/extern_math_util aclnn/opdev/platform opdev/platform"),
        (_OPBASE, "util/opbase_export"),
        ("register/", "op_def op_def_registry op_impl_registry op_impl_kernel_registry"),
        ("register/", "tilingdata_base device_op_impl_registry register_types op_config_registry"),
        ("graph/", "types tensor ascend_string error_codes ge_error_codes utils/type_utils"),
        ("platform/", "soc_spec platform_info platform_info_def platform_infos_def"),
        ("platform/ tiling/platform/ utils/tiling/platform/", "platform_ascendc"),
        (
            "exe_graph/runtime/ runtime/",
            "tiling_context tiling_parse_context infer_shape_context infer_datatype_context shape "
            "infer_shape_range_context storage_shape storage_format tensor runtime_attrs stride "
            "continuous_vector tiling_data kernel_context kernel_run_context compute_node_info "
            "extended_kernel_context runtime_tensor range",
        ),
    ],
    "tiling_structs.h": [(".", "kernel_tiling/kernel_tiling")],
    "package_version.h": [("acl/", "acl_rt")],
    "graph.h": [("graph/", "operator operator_reg graph")],
    "library.h": [
        (". tiling/ adv_api/ lib/", "tiling_api"),
        ("tiling/broadcast/", "broadcast_tiling"),
        (
            "tiling/matmul/ lib/matmul/ adv_api/matmul/ tiling/matrix/",
            "matmul_tiling matmul_tiling_base matmul_tilingdata bmm_tiling",
        ),
    ],
    "base/math.h": [(_OPBASE, "util/math_util")],
    "base/platform.h": [(_OPBASE, "util/platform_util")],
    "base/shapes.h": [(_OPBASE, "util/shape_util")],
    "base/constants.h": [(_OPBASE, "util/const_util")],
    "base/floats.h": [(_OPBASE, "util/fp16 util/bfloat16")],
    "base/op_floats.h": [("opdev/ aclnn/opdev/", "fp16_t bfloat16")],
    "base/infer_shapes.h": [(_OPBASE, "infershape_elewise_util infershape_broadcast_util")],
    "base/infer_reduced.h": [(_OPBASE, "infershape_reduce_util")],
    "base/tiling.h": [(_OPBASE, "tiling_base_util")],
    "base/tiling_class.h": [(_OPBASE, "tiling_base_class")],
    "repository.h": [
        (".", "error_util err/ops_err"),
        ("op_host/ tiling_base/", "tiling_util tiling_base tiling_templates_registry"),
        ("op_host/", "math_tiling_templates_registry"),
    ],
}
_DEVICE_HEADERS = [
    (
        ".",
        "kernel_tiling/kernel_tiling kernel_utils kernel_log kernel_event kernel_macros kernel_reg",
    ),
    (".", "op_kernel/platform_util op_kernel/math_util kernel_pop_stack_buffer"),
    (".", "micro_api/kernel_micro_intf basic_api/reg_compute/kernel_reg_compute_intf"),
    # Host headers, which some kernels include and take nothing from.
    (".", "register/tilingdata_base register/op_impl_registry acl/acl toolchain/slog"),
    ("platform/", "platform_info platform_infos_def"),
    (". lib/ adv_api/", "kernel_api"),
    ("impl/dav_c220/", "kernel_operator_reg_others_impl"),
    ("std/ lib/std/ utils/std/", "algorithm cmath tuple type_traits utility"),
    ("utils/debug/", "asc_assert asc_printf"),
    (
        ". basic_api/",
        "kernel_operator_intf kernel_basic_intf kernel_vec_intf kernel_cube_intf kernel_tensor "
        "kernel_tpipe kernel_type kernel_common kernel_base_types",
    ),
    (
        "simt_api/",
        "asc_simt asc_fp16 asc_bf16 asc_fp8 common_functions math_functions math_constants "
        "vector_functions device_types device_functions device_atomic_functions "
        "device_sync_functions device_warp_functions cooperative_groups",
    ),
]
_BASIC_PARTS = """
    atomic block_sync cache common data_copy dump_tensor fixpipe limits list_tensor mm proposal
    scalar set_atomic sys_var utils vec_binary vec_binary_scalar vec_brcb vec_cmpsel vec_duplicate
    vec_gather vec_gather_mask vec_reduce vec_scatter vec_transpose vec_unary vec_vconv
    determine_compute_sync swap_mem vec_bilinearinterpolation vec_createvecindex vec_mulcast
    vec_ternary_scalar vec_vpadding
"""
_REGISTER_PARTS = """
    addrreg common copy datacopy gather_mask histograms maskreg membar pack struct vec_arange
    vec_binary vec_binary_scalar vec_cmpsel vec_duplicate vec_fused vec_reduce vec_ternary_scalar
    vec_unary vec_vconv
"""
_STRUCT_PARTS = "binary brcb data_copy fixpipe gather mm proposal transpose unary vdeq"
_SIMT_PARTS = "atomic cast cmp common math print transcendental warp_level"
# The high-level calls, by their folder. Each has headers for the kernel and for the host.
_LIBRARY_PARTS = {
    "activation": "geglu gelu logsoftmax reglu sigmoid silu simplesoftmax softmax softmaxflash "
    "softmaxflashv2 softmaxflashv3 softmaxgrad swiglu swish",
    "filter": "dropout",
    "index": "arithprogression",
    "math": "acos acosh asin asinh atan atanh axpy ceil clamp cos cosh cumsum digamma erf erfc exp "
    "floor fma fmod frac hypot is_finite is_inf is_nan lgamma log philox power rint round sign "
    "sin sincos sinh tan tanh trunc where xor",
    "normalization": "batchnorm deepnorm groupnorm layernorm layernormgrad "
    "layernormgradbeta normalize rmsnorm welfordfinalize",
    "pad": "broadcast pad",
    "quantization": "antiquantize ascend_antiquant ascend_dequant ascend_dequant_utils "
    "ascend_quant dequantize quantize",
    "reduce": "mean reduce reduce_xor_sum sum",
    "select": "selectwithbytesmask",
    "sigmoid": "sigmoid",
    "sort": "sort topk",
    "transpose": "confusion_transpose transdata",
    "utils": "init_global_memory",
}
_C_API_HEADERS = {
    "c_api/c_api.h": [("c_api/", "asc_simd cache_ctrl/cache_ctrl")],
    "c_api/debug.h": [("utils/debug/", "asc_dump asc_time")],
}
# What only a program includes, by the header that it leads to.
_PROGRAM_HEADERS = {
    "acl/acl.h": [
        ("acl/", "acl acl_base acl_base_rt acl_rt acl_mdl acl_prof error_codes/rt_error_codes"),
        ("runtime/", "rt rt_ffts"),
    ],
    "acl/cpu_debug.h": [(".", "tikicpulib cpu_debug_launch")],
}
# One assert serves host and device, and takes the device's message.
_ASSERT = """#include_next <assert.h>
#if defined(ascendc_assert) && !defined(NDEBUG)
#undef assert
#define assert(...) ascendc_assert(__VA_ARGS__)
#endif
"""
_MATMUL_HEADERS = [
    (". lib/ adv_api/", "matmul_intf"),
    (
        "matmul/ lib/matmul/ adv_api/matmul/ lib/matrix/matmul/",
        "matmul matmul_intf matmul_config matmul_client constant_tiling tiling",
    ),
]
_KEY_HEADERS = [
    ("ascendc/host_api/tiling/ tiling/ utils/tiling/", "template_argument"),
    ("graph/", "c_types"),
]
# OP_LOGE_FOR_INVALID_SHAPE, OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON and so on.
_INVALID_THINGS = """
    shape shapedim shapesize format dtype tensornum value listsize stride argument config graph_node
"""
_INVALID_PARTS = "input input_shape input_shapesize input_format input_dtype attr attr_size"


@cache
def table_headers() -> dict[str, str]:
    """Each header's text, by its path under an include folder."""
    host = {**_HOST_HEADERS, "library.h": list(_HOST_HEADERS["library.h"])}
    device = [
        *_DEVICE_HEADERS,
        (". basic_api/", _spelt("kernel_operator_{}_intf", _BASIC_PARTS)),
        (". basic_api/", "kernel_prof_trace_intf " + _spelt("kernel_struct_{}", _STRUCT_PARTS)),
        (
            "reg_compute/ basic_api/reg_compute/",
            "kernel_reg_compute_utils " + _spelt("kernel_reg_compute_{}_intf", _REGISTER_PARTS),
        ),
        ("core_mng/roc/ basic_api/core_mng/roc/", "kernel_operator_group_barrier_intf"),
        ("utils/base/", "sys_constants sys_macros"),
        ("simt_api/cpp/", "kernel_simt_intf " + _spelt("kernel_simt_{}_intf", _SIMT_PARTS)),
    ]
    for folder, parts in _LIBRARY_PARTS.items():
        device.append((f"{folder}/ lib/{folder}/ adv_api/{folder}/", parts))
        device.append((f"lib/{folder}/", _spelt("kernel_operator_{}_intf", parts)))
        tilings = _spelt("{0}_tiling {0}_tiling_intf", parts)
        host["library.h"].append((f"tiling/{folder}/ lib/{folder}/ adv_api/{folder}/", tilings))
    return {
        **{
            f"host/{path}": _include(f"opsmith/{target}")
            for target, groups in host.items()
            for path in _paths(groups)
        },
        **{
            f"{side}/{path}": _include(f"opsmith/{target}")
            for side, headers in (("program", _PROGRAM_HEADERS), ("device", _C_API_HEADERS))
            for target, groups in headers.items()
            for path in _paths(groups)
        },
        "program/assert.h": _ASSERT,
        **{f"device/{path}": _include("kernel_operator.h") for path in _paths(device)},
        **{f"device/{path}": _include("opsmith/cube/matmul.h") for path in _paths(_MATMUL_HEADERS)},
        **{f"common/{path}": _include("opsmith/template_key.h") for path in _paths(_KEY_HEADERS)},
        "common/opsmith/dtype_table.h": _dtype_table(),
        "common/opsmith/dtypes.h": dtypes_header(),
        "device/opsmith/instruction_table.h": instructions_header(),
        "device/opsmith/dtype_macros.h": _dtype_macros(),
        "host/opsmith/no_dtype_macros.h": _no_dtype_macros(),
        "host/opsmith/invalid_macros.h": _invalid_macros(),
    }


def opbase_stand_ins() -> dict[str, str]:
    """The text of each host header that stands for one of opbase's, by its name."""
    return {
        path: _include(f"opsmith/{target}")
        for target, groups in _HOST_HEADERS.items()
        for path in _paths(group for group in groups if group[0] == _OPBASE)
    }


def is_stand_in(name: str, side: str) -> bool:
    paths = (f"{side}/{name}", f"common/{name}")
    return name == "kernel_operator.h" or any(path in table_headers() for path in paths)


def _spelt(form: str, parts: str) -> str:
    return " ".join(map(form.format, parts.split()))


def _paths(groups: Iterable[tuple[str, str]]) -> list[str]:
    """Each group is some folders and some stems, and stands for every stem in every folder."""
    return [
        posixpath.normpath(f"{folder}/{stem}.h")
        for folders, stems in groups
        for folder in folders.split()
        for stem in stems.split()
    ]


def _include(path: str) -> str:
    return f'#include "{path}"\n'


def _dtype_table() -> str:
    """In order of code, so that DT_MAX follows the highest."""
    coded = sorted((it for it in DTYPES.values() if it.ge), key=lambda it: it.code or 0)
    dtypes = " ".join(f"X({it.ge}, {it.code}, {it.bits})" for it in coded)
    formats = " ".join(f"X(FORMAT_{name}, {code})" for name, code in FORMATS.items())
    return f"#define OPSMITH_DTYPES(X) {dtypes}\n#define OPSMITH_FORMATS(X) {formats}\n"


def _dtype_macros() -> str:
    """Kernels test these in #if, so they cannot be enumerators."""
    types = (f"X({it.ascend_c}, {it.code}, {it.bits})" for it in DTYPES.values() if it.ascend_c)
    lines = [
        *(f"#define {it.ge} {it.code}" for it in DTYPES.values() if it.ge),
        *(f"#define FORMAT_{name} {code}" for name, code in FORMATS.items()),
        "#define FORMAT_MAX 0xff",
        f"#define OPSMITH_DEVICE_TYPES(X) {' '.join(types)}",
    ]
    return "\n".join(lines) + "\n"


def _no_dtype_macros() -> str:
    """On the host they are enumerators, and a program has both sides in one file."""
    names = [*(it.ge for it in DTYPES.values() if it.ge), *(f"FORMAT_{name}" for name in FORMATS)]
    return "".join(f"#undef {name}\n" for name in [*names, "FORMAT_MAX"])


def _invalid_macros() -> str:
    names = {
        f"FOR_INVALID_{thing}{plural}{reason}": thing
        for thing in _INVALID_THINGS.split()
        for plural in ("", "s")
        for reason in ("", "_with_reason")
    } | {f"WITH_INVALID_{part}": part.replace("_", " ") for part in _INVALID_PARTS.split()}
    names |= {f"FOR_FILE_{step}": "file" for step in ("path", "open", "parse")}
    return "".join(
        f'#define OP_LOGE_{name.upper()}(...) OPSMITH_INVALID("{what}", __VA_ARGS__)\n'
        for name, what in names.items()
    )
