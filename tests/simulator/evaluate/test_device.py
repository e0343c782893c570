"""Calls: ports of every kind, attributes, formats, memory, threads and the Python escape hatch."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from opsmith.registry.common.errors import DefinitionError, InputError, UnsupportedError
from opsmith.simulator.evaluate.inputs import TensorSpec
from opsmith.simulator.tensors.tensor import Tensor
from support.language import declare, device_for, evaluate, values

X = np.arange(6, dtype=np.float32).reshape(2, 3)
ALPHA = {"alpha": {"type": "float", "default": 1.0}}


def test_optional_inputs_and_outputs():
    op = declare(
        "y = x + bias if present(bias) else x\nextra = -x if alpha > 1 else None",
        {"x": "float32", "bias?": "float32"},
        {"y": "float32", "extra?": "float32", "never?": "float32"},
        attrs=ALPHA,
    )
    device = device_for(op)
    y, extra, never = device.run("Op", X)
    assert (values(y), extra, never) == (X.tolist(), None, None)
    y, extra, _ = device.run("Op", X, X, alpha=2)
    assert (values(y), values(extra)) == ((X + X).tolist(), (-X).tolist())


def test_lists_in_and_out():
    lists = {"xs*": "float32", "ws*": "float32"}
    device = device_for(declare("ys = xs * ws + len(xs)", lists, {"ys*": "float32"}))
    assert list(map(values, device.run("Op", [X[0], X[1, 0]], (X[1], X[1, 1])))) == [[2, 6, 12], 14]
    assert list(map(values, device.run("Op", X[0], Tensor(X[0])))) == [[1, 2, 5]]
    assert list(map(values, device.run("Op", X[0], X[0]))) == [[1, 2, 5]]
    with pytest.raises(InputError, match="do not pair up"):
        device.run("Op", [X, X], [X])


def test_an_inputs_values_decide_the_shape():
    device = device_for(declare("y = sum(x, axis=axes)", {"x": "float32", "axes": "int32"}))
    for axes in ([0], [1], [0], [0, 1], []):
        for given in (axes, np.array(axes, np.int32)):
            assert values(device.run("Op", X, given)) == X.sum(tuple(axes)).tolist()
    assert device.infer("Op", ("float32", (-1, 3, 4)), [1]).shape == (-1, 4)
    assert device.infer("Op", ("float32", (2, 3, 4)), ("int32", (1,))).shape == (-1, -1)
    assert device.infer("Op", ("float32", (-2,)), [1]) == TensorSpec("float32", (-2,))
    with pytest.raises(InputError, match=r"axis 2 is out of range.*'axes' is int32\[1\] = \[2\]"):
        device.run("Op", X, [2])


def test_in_place_ports_leave_the_input_alone():
    ports = {"var": "float32", "step": "float32"}
    op = declare("var = var - step\ntwice = var * 2", ports, {"var": "float32", "twice": "float32"})
    x = X.copy()
    var, twice = device_for(op).run("Op", x, 1)
    assert values(var) == (X - 1).tolist() and values(twice) == (2 * X - 2).tolist()
    assert np.array_equal(x, X)


def test_ports_named_like_functions_and_keywords():
    ports = dict.fromkeys(("sum", "from", "in", "min"), "float32")
    attrs = {"lambda": {"type": "float"}, "op": {"type": "int"}}
    compute = "max = sum(sum) + from + from_ + in_ + min(min) * lambda"
    op = declare(compute, ports, {"max": "float32"}, attrs=attrs)
    assert values(device_for(op).run("Op", X, 1, 2, X + 1, **{"lambda": 10, "op": 0})) == 29


def test_outputs_share_no_memory():
    outputs = dict.fromkeys("abcde", "float32")
    device = device_for(declare("a = x\nb = -x\nc = b\nd = b.T\ne = 1", outputs=outputs))
    for _ in range(2):
        arrays = [np.asarray(result) for result in device.run("Op", X)]
        assert arrays[-1] == 1
        for place, array in enumerate(arrays):
            assert not any(np.shares_memory(array, other) for other in [X, *arrays[:place]])
            array[...] = 7


@pytest.mark.parametrize(
    ("x", "other", "dtype"),
    [
        (X, 2, "float32"),
        (X.astype("f2"), [0.5], "float16"),
        ([1, 2], 3, "int32"),
        (1.5, 2, "float32"),
    ],
)
def test_python_numbers_take_a_dtype_that_suits_the_rows(x, other, dtype):
    rows = "float16 float32 int32"
    op = declare("y = a + b", {"a": rows, "b": rows}, {"y": rows})
    result = device_for(op).run("Op", x, other)
    assert (result.dtype.name, values(result)) == (dtype, np.add(x, other).tolist())
    with pytest.raises(UnsupportedError):
        device_for(op).run("Op", X.astype(np.int32), 0.5)
    assert values(device_for(op, "reference").run("Op", np.float64(0), 0.1)) == 0.1


def test_cached_plans_tell_attributes_apart():
    device = device_for(declare("y = x * alpha", attrs=ALPHA))
    results = [values(device.run("Op", X[0, 1], alpha=alpha)) for alpha in (0.0, -0.0, 2, 0.0)]
    assert str(results) == "[0.0, -0.0, 2.0, 0.0]"


def test_a_float_attribute_is_float32_on_a_chip_only():
    op = declare("y = x * alpha", {"x": "float64"}, {"y": "float64"}, attrs=ALPHA)
    assert values(device_for(op).run("Op", 1, alpha=0.1)) == float(np.float32(0.1))
    assert values(device_for(op, "reference").run("Op", 1, alpha=0.1)) == 0.1


def test_reference_takes_any_dtype_that_compute_accepts():
    device = device_for(declare("y = x * 0.5"), "reference")
    assert device.run("Op", X.astype(np.float64)).dtype.name == "float64"
    with pytest.raises(UnsupportedError, match=r"int32 cannot hold 0\.5"):
        device.run("Op", X.astype(np.int32))


def test_on_reference_compute_types_the_outputs_of_an_undeclared_row():
    rows = "float16 float32"
    op = declare("y = sum(widen(x))", {"x": rows}, {"y": "float32 float32"})
    device = device_for(op, "reference")
    assert device.run("Op", X.astype(np.float64)).dtype.name == "float64"
    with pytest.raises(UnsupportedError, match="is float32 but gets float64"):
        device.run("Op", X.astype(np.float64), out_dtypes=["float32"])


def test_require():
    require = ["alpha > 0", 'bias.shape == x.shape[-1:], "one bias for each column"']
    op = declare("y = x", {"x": "float32", "bias?": "float32"}, attrs=ALPHA, require=require)
    device = device_for(op)
    assert device.run("Op", X).shape == device.infer("Op", X, ("float32", (-1,))).shape
    with pytest.raises(InputError, match=r"`alpha > 0` must hold.*alpha=-1"):
        device.run("Op", X, alpha=-1)
    with pytest.raises(InputError, match="one bias for each column"):
        device.run("Op", X, X)


def test_refusals():
    with pytest.raises(
        InputError, match=r"broadcast.*'a' is float32\[2, 3\], 'b' is float32\[3, 2\]"
    ):
        evaluate("a + b", "float32", a=X, b=X.T)
    with pytest.raises(InputError, match="index 6 is out of range"):
        evaluate("take(a, i)", "float32", a=X, i=np.array([6]))
    with pytest.raises(InputError, match="past the limit"):
        evaluate("a[:, None] + a", "float32", a=np.zeros(1 << 17, np.float32))
    with pytest.raises(UnsupportedError, match="not documented"):
        evaluate("a if a.ndim == 1 else unsupported('not documented')", "float32", a=X)
    with pytest.raises(UnsupportedError, match="without compute"):
        device_for(declare(None)).run("Op", X)
    with pytest.raises(InputError, match="needs data"):
        device_for(declare("y = x")).run("Op", ("float32", (2,)))


def test_elementwise_operators_carry_formats():
    rows = "float16 float16@NC1HWC0"
    device = device_for(declare("y = a * b", {"a": rows, "b": rows}, {"y": rows}))
    image = Tensor(np.arange(24, dtype=np.float16).reshape(1, 2, 4, 3), format="NHWC")
    assert device.run("Op", image, image).format == "NHWC"
    blocked = image.to_format("NC1HWC0")
    gain = Tensor(np.float16([[[[1, 2, 3]]]]), format="NHWC")
    for other in (image, gain):
        result = device.run("Op", blocked, other.to_format("NC1HWC0"))
        assert (result.format, result.origin_shape) == ("NC1HWC0", image.shape)
        assert device.infer("Op", blocked, other.to_format("NC1HWC0")).shape == result.shape
        assert np.array_equal(result.to_format("NHWC"), np.multiply(image, other))


def test_other_operators_see_the_original_layout():
    nz = "float32@FRACTAL_NZ"
    device = device_for(declare("y = a @ b", {"a": "float32", "b": nz}, {"y": nz}))
    result = device.run("Op", X, Tensor(X.T).to_format("FRACTAL_NZ"))
    assert result.format == "FRACTAL_NZ" and values(result.to_format("ND")) == (X @ X.T).tolist()


@pytest.mark.parametrize(
    ("first", "second"),
    [((300, 500), (300, 500)), ((3, 70_000), (3, 1)), ((2, 1, 400), (200, 1)), ((150_000,), ())],
)
@pytest.mark.parametrize("order", ["C", "F", "strided"])
def test_large_chains_equal_numpy(first, second, order):
    rng = np.random.default_rng(1)
    a, b = (rng.standard_normal(shape, np.float32) for shape in (first, second))
    a = np.repeat(a, 2, -1)[..., ::-2] if order == "strided" else np.asarray(a, order=order)
    op = declare(
        "s = a * b\ny = cast(where(s > 0, s, maximum(a, 1) - b * 2), float16)\nz = s - max(s + 1)",
        {"a": "float32", "b": "float32"},
        {"y": "float16", "z": "float32"},
    )
    y, z = device_for(op).run("Op", a, b)
    s = a * b
    assert np.array_equal(y, np.where(s > 0, s, np.maximum(a, 1) - b * 2).astype(np.float16))
    assert np.array_equal(z, s - (s + 1).max())


@pytest.mark.parametrize("expression", ["a - b", "cast(widen(a) - widen(b), float16)"])
def test_large_narrow_operands(expression):
    a, b = np.random.default_rng(2).standard_normal((2, 200_000)).astype(np.float16)
    assert np.array_equal(evaluate(expression, "float16", a=a, b=b), a - b)


def test_a_long_chain_holds_no_full_size_temporaries():
    device = device_for(declare("y = tanh((x * x + 1) * (x - 2) + abs(x)) / (x + 3)"), "ascend950")
    x = np.ones(1 << 23, np.float32)
    tracemalloc.start()
    device.run("Op", x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.25 * x.nbytes


def test_threads_share_a_device():
    device = device_for(declare("y = sum(x, axis=axes)", {"x": "float32", "axes": "int32"}))
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda n: values(device.run("Op", X + n, [n % 2])), range(200)))
    assert results == [(X + n).sum(n % 2).tolist() for n in range(200)]


def test_a_python_function_gets_arrays_and_attributes():
    attrs = {"to": {"type": "dtype", "of": "y"}, **ALPHA}
    ports = {"x": "float32", "bias?": "float32"}
    op = declare(None, ports, {"y": "float16", "at": "int64"}, attrs=attrs, require=["alpha > 0"])
    device = device_for(op)

    @device.ops.implement("Op")
    def nonzero(x, bias, to, alpha):
        assert bias is None
        x *= alpha
        return x[x != 0].astype(to), np.flatnonzero(x)

    y, at = device.run("Op", X, to="fp16", alpha=2)
    assert (values(y), values(at), X[0, 1]) == ([2, 4, 6, 8, 10], [1, 2, 3, 4, 5], 1)
    with pytest.raises(InputError, match="alpha > 0"):
        device.run("Op", X, to="fp16", alpha=0)


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda x: x.astype(np.float64), "'y' is float64, but the row has float32"),
        (lambda x: (x, x), "returned 2 value"),
        (lambda x: None, "'y' is None"),
        (lambda x: x.nothing, r"test_device\.py:\d+.*raised AttributeError"),
    ],
)
def test_a_python_function_is_held_to_the_row(function, expected):
    device = device_for(declare("y = x"))
    device.run("Op", X)
    device.ops.implement("Op")(function)
    with pytest.raises(DefinitionError, match=expected):
        device.run("Op", X)
