import ctypes
import pickle

import ml_dtypes
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import opsmith
from opsmith.registry.common.errors import InputError
from opsmith.registry.datatypes.dtypes import DTYPES
from opsmith.simulator.tensors.convert import convert
from opsmith.simulator.tensors.tensor import Tensor

SIMULATED = [dtype for dtype in DTYPES.values() if dtype.kind != "opaque"]


@pytest.mark.parametrize(
    ("name", "theirs"),
    [
        ("bfloat16", "bfloat16"),
        ("float8_e4m3fn", "float8_e4m3fn"),
        ("float8_e8m0", "float8_e8m0fnu"),
        ("float4_e2m1", "float4_e2m1fn"),
        ("int4", "int4"),
    ],
)
def test_ml_dtypes_arrays_go_in_and_come_out(name, theirs):
    x = np.array([1, 2, 4]).astype(getattr(ml_dtypes, theirs))
    tensor = Tensor(x)
    assert tensor.dtype.name == name
    assert np.asarray(tensor).dtype == x.dtype
    assert np.asarray(tensor, np.float64).tolist() == [1, 2, 4]


@pytest.mark.parametrize("name", ["hifloat8", "float4_e1m2"])
def test_types_that_numpy_lacks_come_out_as_float32(name):
    en_dtypes = pytest.importorskip("en_dtypes")
    tensor = Tensor(np.array([0.25, -1.5]).astype(getattr(en_dtypes, name)))
    assert tensor.dtype.name == name
    assert np.asarray(tensor).dtype == np.float32
    assert np.asarray(tensor).tolist() == [0.25, -1.5]


def test_unused_bits_of_a_byte_are_ignored():
    assert Tensor(np.int8([-1, 3]).view(ml_dtypes.int4)).bits.tolist() == [15, 3]


@pytest.mark.parametrize(
    "x",
    [
        3.0,
        np.float16(3),
        np.full((), 3, ml_dtypes.bfloat16),
        np.full((0, 4), 3, np.float32),
        np.full((2, 3), 3, ">f4"),
        np.full(2, 3, ">c8"),
        np.full(3, 3, np.longlong),
        np.full((3, 4), 3, np.int16).T[::2],
        np.frombuffer(b"\0" + np.float32([3, 3]).tobytes(), np.float32, offset=1),
        [[3, 3]],
    ],
)
def test_inputs_as_people_have_them(x):
    y = convert(x, "float8_e5m2")
    assert y.shape == np.shape(x)
    assert isinstance(y.bits, np.ndarray)
    np.testing.assert_array_equal(np.asarray(y, np.float32), np.full(np.shape(x), 3))


@pytest.mark.parametrize("dtype", ["float32", "int32", "bfloat16"])
def test_inputs_are_neither_changed_nor_shared(dtype):
    x = np.float32([[np.nan, np.inf, -0.0, 1e30]] * 1000)
    before = x.tobytes()
    for y in (convert(x, dtype), convert(x, dtype, saturate=True), Tensor(x).to_format("ND")):
        assert not np.shares_memory(x, y.bits)
    assert x.tobytes() == before


@pytest.mark.parametrize(
    "x", [None, "text", [[1], [1, 2]], np.array(["a"]), np.zeros(1, ml_dtypes.float8_e4m3)]
)
def test_what_is_not_a_tensor_is_refused(x):
    with pytest.raises(InputError, match="not a tensor"):
        Tensor(x)


def test_a_stated_dtype_converts_nothing():
    with pytest.raises(InputError, match=r"opsmith\.convert"):
        Tensor(np.float32([1]), "float16")


class Exporter:
    """Offers only DLPack, with another type code if asked, as torch does for narrow floats."""

    def __init__(self, array, type_code=None):
        self.array, self.type_code = array, type_code

    def __dlpack__(self, **_):
        capsule = self.array.__dlpack__()
        if self.type_code is not None:
            signature = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
            address = signature(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
            ctypes.c_uint8.from_address(address + 20).value = self.type_code
        return capsule

    def __dlpack_device__(self):
        return 1, 0


@pytest.mark.parametrize(
    ("array", "type_code", "name"),
    [
        (np.float32([1, 0, -2]), None, "float32"),
        (np.uint16([0x3F80, 0, 0xC000]), 4, "bfloat16"),
        (np.uint8([0x38, 0, 0xC0]), 10, "float8_e4m3fn"),
    ],
)
def test_dlpack(array, type_code, name):
    tensor = Tensor(Exporter(array[::2], type_code))
    assert tensor.dtype.name == name
    assert np.asarray(tensor, np.float32).tolist() == [1, -2]


@pytest.mark.parametrize(
    "name", ["float32", "int64", "bfloat16", "float8_e4m3fn", "float8_e5m2", "float8_e8m0"]
)
def test_torch_shares_a_tensors_memory(name):
    whole = opsmith.convert([[1, 2, 4], [8, 16, 32]], name)
    tensor = whole.with_storage(whole.storage.T[::2], whole.dtype)
    for exported in (torch.from_dlpack(tensor), torch.from_dlpack(tensor.__dlpack__())):
        assert str(exported.dtype).startswith(f"torch.{name}")
        assert exported.float().tolist() == [[1, 8], [4, 32]]
        assert exported.data_ptr() == whole.storage.ctypes.data
        assert torch.from_dlpack(Tensor(exported)).data_ptr() == exported.data_ptr()


def test_what_torch_cannot_share_is_copied_or_refused():
    backwards = Tensor(np.float32([1, 2])[::-1])
    assert torch.from_dlpack(backwards).tolist() == [2, 1]
    with pytest.raises(BufferError, match="need a copy"):
        backwards.__dlpack__(copy=False)
    constant = bytes(bytearray(4))
    torch.from_dlpack(Tensor.from_bytes(constant, "int32")).fill_(7)
    assert not any(constant)
    with pytest.raises(BufferError, match="int4 cannot be exported"):
        torch.from_dlpack(opsmith.convert([1], "int4"))


def test_dlpack_of_an_unknown_type_is_refused():
    with pytest.raises(InputError, match="DLPack"):
        Tensor(Exporter(np.uint8([1]), type_code=99))


@pytest.mark.parametrize(
    ("name", "codes", "packed"),
    [
        ("int4", [1, 15, 7], "f107"),
        ("float4_e2m1", [2, 9], "92"),
        ("uint2", [1, 2, 3, 0, 3], "3903"),
        ("uint1", [1, 0, 0, 0, 0, 0, 1, 0, 1], "4101"),
        ("float6_e3m2", [0x01, 0x3F, 0x00, 0x21, 0x02], "c10f8402"),
        ("bfloat16", [0x3F80], "803f"),
    ],
)
def test_packing_fills_each_byte_from_its_lowest_bit(name, codes, packed):
    assert Tensor.from_bits(codes, name).tobytes().hex() == packed


def test_complex32_is_two_float16_with_the_real_part_first():
    assert convert([1 + 2j], "complex32").tobytes() == np.float16([1, 2]).tobytes()


@pytest.mark.parametrize("dtype", SIMULATED, ids=str)
def test_bits_bytes_arrays_and_pickles_round_trip(dtype):
    x = convert(np.arange(1, 16).reshape(3, 5).T, dtype)
    copies = (
        Tensor.from_bits(x.bits, dtype),
        Tensor.from_bits(x.bits.tolist(), dtype.name),
        Tensor.from_bytes(x.tobytes(), dtype, x.shape),
        convert(np.asarray(x), dtype),
        pickle.loads(pickle.dumps(x)),
    )
    for copy in copies:
        assert (copy.dtype, copy.shape) == (dtype, (5, 3))
        np.testing.assert_array_equal(copy.bits, x.bits)


@given(st.sampled_from(["uint1", "int2", "int4", "float6_e2m3"]), st.lists(st.integers(0, 63)))
def test_packed_bytes_are_one_little_endian_number(name, numbers):
    width = DTYPES[name].bits
    codes = [number % 2**width for number in numbers]
    packed = Tensor.from_bits(codes, name).tobytes()
    assert int.from_bytes(packed, "little") == sum(c << i * width for i, c in enumerate(codes))
    assert Tensor.from_bytes(packed, name, [len(codes)]).bits.tolist() == codes


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Tensor.from_bits([16], "int4"), "0 to 15"),
        (lambda: Tensor.from_bits([-1], "hifloat8"), "0 to 255"),
        (lambda: Tensor.from_bits([1.5], "float16"), "codes are integers"),
        (lambda: Tensor.from_bytes(b"123", "float16", [2]), "takes 4 bytes"),
        (lambda: Tensor.from_bytes(b"1234", "float16", [-1, -2]), "negative"),
    ],
)
def test_bad_codes_and_bytes_are_refused(make, words):
    with pytest.raises(InputError, match=words):
        make()


def test_repr_shows_values_and_dtype():
    assert repr(convert([1.5], "hifloat8")) == "Tensor([1.5], dtype=hifloat8)"
