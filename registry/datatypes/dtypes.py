"""The one table of data types, with the spellings of CANN, Ascend C and ONNX."""

from dataclasses import dataclass
from typing import Literal

from opsmith.registry.common.errors import InputError, suggestion

Kind = Literal["bool", "int", "uint", "float", "complex", "opaque"]


@dataclass(frozen=True, eq=False, slots=True, repr=False)
class DType:
    """An interned data type: compare with `is` or `==`."""

    name: str
    kind: Kind
    bits: int  # 0 where an element has no fixed size
    ge: str | None  # the ge::DataType enumerator; None for types that CANN lacks
    code: int | None  # that enumerator's value
    ascend_c: str | None  # the type in a kernel
    onnx: int | None  # TensorProto.DataType

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return parse_dtype, (self.name,)

    @property
    def is_integer(self) -> bool:
        return self.kind in ("int", "uint")

    @property
    def is_float(self) -> bool:
        return self.kind == "float"


DTYPES: dict[str, DType] = {
    dtype.name: dtype
    for dtype in (
        DType("float64", "float", 64, "DT_DOUBLE", 11, "double", 11),
        DType("float32", "float", 32, "DT_FLOAT", 0, "float", 1),
        DType("float16", "float", 16, "DT_FLOAT16", 1, "half", 10),
        DType("bfloat16", "float", 16, "DT_BF16", 27, "bfloat16_t", 16),
        DType("hifloat8", "float", 8, "DT_HIFLOAT8", 34, "hifloat8_t", None),
        DType("float8_e5m2", "float", 8, "DT_FLOAT8_E5M2", 35, "fp8_e5m2_t", 19),
        DType("float8_e4m3fn", "float", 8, "DT_FLOAT8_E4M3FN", 36, "fp8_e4m3fn_t", 17),
        DType("float8_e5m2fnuz", "float", 8, None, None, None, 20),
        DType("float8_e4m3fnuz", "float", 8, None, None, None, 18),
        DType("float8_e8m0", "float", 8, "DT_FLOAT8_E8M0", 37, "fp8_e8m0_t", 24),
        DType("float6_e3m2", "float", 6, "DT_FLOAT6_E3M2", 38, None, 28),
        DType("float6_e2m3", "float", 6, "DT_FLOAT6_E2M3", 39, None, 27),
        DType("float4_e2m1", "float", 4, "DT_FLOAT4_E2M1", 40, "fp4x2_e2m1_t", 23),
        DType("float4_e1m2", "float", 4, "DT_FLOAT4_E1M2", 41, "fp4x2_e1m2_t", None),
        DType("int64", "int", 64, "DT_INT64", 9, "int64_t", 7),
        DType("int32", "int", 32, "DT_INT32", 3, "int32_t", 6),
        DType("int16", "int", 16, "DT_INT16", 6, "int16_t", 5),
        DType("int8", "int", 8, "DT_INT8", 2, "int8_t", 3),
        DType("int4", "int", 4, "DT_INT4", 29, "int4b_t", 22),
        DType("int2", "int", 2, "DT_INT2", 31, None, 26),
        DType("uint64", "uint", 64, "DT_UINT64", 10, "uint64_t", 13),
        DType("uint32", "uint", 32, "DT_UINT32", 8, "uint32_t", 12),
        DType("uint16", "uint", 16, "DT_UINT16", 7, "uint16_t", 4),
        DType("uint8", "uint", 8, "DT_UINT8", 4, "uint8_t", 2),
        DType("uint4", "uint", 4, None, None, None, 21),
        DType("uint2", "uint", 2, "DT_UINT2", 32, None, 25),
        DType("uint1", "uint", 1, "DT_UINT1", 30, None, None),
        DType("bool", "bool", 8, "DT_BOOL", 12, "bool", 9),
        DType("complex128", "complex", 128, "DT_COMPLEX128", 17, None, 15),
        DType("complex64", "complex", 64, "DT_COMPLEX64", 16, "complex64", 14),
        DType("complex32", "complex", 32, "DT_COMPLEX32", 33, "complex32", None),
        # Legal in a declaration, but not simulated.
        DType("hifloat4", "opaque", 4, "DT_HIFLOAT4", 42, None, None),
        DType("qint8", "opaque", 8, "DT_QINT8", 18, None, None),
        DType("qint16", "opaque", 16, "DT_QINT16", 19, None, None),
        DType("qint32", "opaque", 32, "DT_QINT32", 20, None, None),
        DType("quint8", "opaque", 8, "DT_QUINT8", 21, None, None),
        DType("quint16", "opaque", 16, "DT_QUINT16", 22, None, None),
        DType("string", "opaque", 0, "DT_STRING", 13, None, 8),
        DType("string_ref", "opaque", 0, "DT_STRING_REF", 24, None, None),
        DType("resource", "opaque", 64, "DT_RESOURCE", 23, None, None),
        DType("variant", "opaque", 64, "DT_VARIANT", 26, None, None),
        DType("dual", "opaque", 40, "DT_DUAL", 25, None, None),
        DType("dual_sub_int8", "opaque", 8, "DT_DUAL_SUB_INT8", 14, None, None),
        DType("dual_sub_uint8", "opaque", 8, "DT_DUAL_SUB_UINT8", 15, None, None),
        DType("undefined", "opaque", 0, "DT_UNDEFINED", 28, None, None),
    )
}
BY_CODE = {dtype.code: dtype for dtype in DTYPES.values() if dtype.code is not None}
BY_ONNX_CODE = {dtype.onnx: dtype for dtype in DTYPES.values() if dtype.onnx is not None}

_OTHER_SPELLINGS = {
    "float64": "fp64 f64",
    "float32": "fp32 f32",
    "float16": "fp16 f16",
    "bfloat16": "bfp16",
    "hifloat8": "hif8 hifp8",
    "float8_e5m2": "fp8_e5m2 e5m2 float8e5m2",
    "float8_e4m3fn": "fp8_e4m3fn fp8_e4m3 float8_e4m3 e4m3fn e4m3 float8e4m3fn",
    "float8_e5m2fnuz": "e5m2fnuz float8e5m2fnuz",
    "float8_e4m3fnuz": "e4m3fnuz float8e4m3fnuz",
    "float8_e8m0": "fp8_e8m0 e8m0 float8_e8m0fnu float8e8m0",
    "float6_e3m2": "fp6_e3m2 e3m2 float6_e3m2fn",
    "float6_e2m3": "fp6_e2m3 e2m3 float6_e2m3fn",
    "float4_e2m1": "fp4_e2m1 e2m1 float4_e2m1fn float4e2m1",
    "float4_e1m2": "fp4_e1m2 e1m2 float4_e1m2fn",
    "bool": "bool_ boolean",
}
_PREFIXES = ("ge::", "datatype::", "dt_", "torch.", "numpy.", "np.")
_SPELLINGS = {
    spelling.lower().removeprefix("dt_"): dtype
    for dtype in DTYPES.values()
    for spelling in (
        dtype.name,
        dtype.ge,
        dtype.ascend_c,
        *_OTHER_SPELLINGS.get(dtype.name, "").split(),
    )
    if spelling
}


def find_dtype(spelling: str) -> DType | None:
    """The dtype that any usual spelling names (fp16, half, ge::DT_FLOAT16), or None."""
    if spelling in DTYPES:
        return DTYPES[spelling]
    word = spelling.strip().lower()
    for prefix in _PREFIXES:
        word = word.removeprefix(prefix)
    return _SPELLINGS.get(word)


def parse_dtype(value: object) -> DType:
    """A dtype from its name, CANN's integer, or a numpy dtype or scalar type."""
    if isinstance(value, DType):
        return value
    if isinstance(value, str):
        spelling = value
    elif isinstance(value, type):
        spelling = {float: "float64", int: "int64", complex: "complex128"}.get(
            value, value.__name__
        )
    elif not isinstance(value, bool) and getattr(value, "ndim", 0) == 0 and _is_index(value):
        code = int(value)  # type: ignore[call-overload]
        if code not in BY_CODE:
            raise InputError(f"{code} is not one of CANN's dtype codes; give a name like float16")
        return BY_CODE[code]
    else:
        spelling = str(getattr(value, "name", value))
    if spelling == "float8_e4m3" and not isinstance(value, str):
        raise InputError(
            "ml_dtypes.float8_e4m3 has infinities and no chip has it; use float8_e4m3fn"
        )
    dtype = find_dtype(spelling)
    if dtype is None:
        raise InputError(f"unknown dtype '{spelling[:80]}'{suggestion(spelling, DTYPES)}")
    return dtype


def _is_index(value: object) -> bool:
    return isinstance(value, int) or getattr(getattr(value, "dtype", None), "kind", "-") in "iu"
