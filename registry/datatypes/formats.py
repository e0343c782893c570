"""The table of tensor formats. A format is its name without CANN's FORMAT_ prefix."""

from opsmith.registry.common.errors import InputError, suggestion

ND = "ND"

# Each name with its ge::Format value.
FORMATS: dict[str, int] = {
    "NCHW": 0,
    "NHWC": 1,
    "ND": 2,
    "NC1HWC0": 3,
    "FRACTAL_Z": 4,
    "NC1C0HWPAD": 5,
    "NHWC1C0": 6,
    "FSR_NCHW": 7,
    "FRACTAL_DECONV": 8,
    "C1HWNC0": 9,
    "FRACTAL_DECONV_TRANSPOSE": 10,
    "FRACTAL_DECONV_SP_STRIDE_TRANS": 11,
    "NC1HWC0_C04": 12,
    "FRACTAL_Z_C04": 13,
    "CHWN": 14,
    "FRACTAL_DECONV_SP_STRIDE8_TRANS": 15,
    "HWCN": 16,
    "NC1KHKWHWC0": 17,
    "BN_WEIGHT": 18,
    "FILTER_HWCK": 19,
    "HASHTABLE_LOOKUP_LOOKUPS": 20,
    "HASHTABLE_LOOKUP_KEYS": 21,
    "HASHTABLE_LOOKUP_VALUE": 22,
    "HASHTABLE_LOOKUP_OUTPUT": 23,
    "HASHTABLE_LOOKUP_HITS": 24,
    "C1HWNCoC0": 25,
    "MD": 26,
    "NDHWC": 27,
    "FRACTAL_ZZ": 28,
    "FRACTAL_NZ": 29,
    "NCDHW": 30,
    "DHWCN": 31,
    "NDC1HWC0": 32,
    "FRACTAL_Z_3D": 33,
    "CN": 34,
    "NC": 35,
    "DHWNC": 36,
    "FRACTAL_Z_3D_TRANSPOSE": 37,
    "FRACTAL_ZN_LSTM": 38,
    "FRACTAL_Z_G": 39,
    "ND_RNN_BIAS": 43,
    "FRACTAL_ZN_RNN": 44,
    "NYUV": 45,
    "NYUV_A": 46,
    "NCL": 47,
    "FRACTAL_Z_WINO": 48,
    "C1HWC0": 49,
    "FRACTAL_NZ_C0_16": 50,
    "FRACTAL_NZ_C0_32": 51,
    "FRACTAL_NZ_C0_2": 52,
    "FRACTAL_NZ_C0_4": 53,
    "FRACTAL_NZ_C0_8": 54,
}

# Plain row-major layouts, which differ only in what their axes are called.
UNBLOCKED = frozenset(
    {ND, "NCHW", "NHWC", "CHWN", "HWCN", "NCDHW", "NDHWC", "DHWCN", "DHWNC", "NCL", "NC", "CN"}
)

_SPELLINGS = {name.upper(): name for name in FORMATS} | {"NZ": "FRACTAL_NZ"}


def find_format(spelling: str) -> str | None:
    """The format that a spelling names (nd, ge::FORMAT_ND), or None."""
    word = spelling.strip().upper()
    for prefix in ("GE::", "FORMAT::", "FORMAT_"):
        word = word.removeprefix(prefix)
    return _SPELLINGS.get(word)


def parse_format(spelling: str) -> str:
    name = find_format(str(spelling))
    if name is None:
        raise InputError(f"unknown format '{spelling}'{suggestion(spelling, FORMATS)}")
    return name
