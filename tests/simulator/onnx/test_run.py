"""What `run` does around the nodes: refusals, feeds, files, users' operators and comparison."""

import json
import subprocess
import sys
import tracemalloc
from xml.etree import ElementTree

import ml_dtypes
import numpy as np
import onnx
import pytest

import opsmith
from opsmith import InputError, UnsupportedError
from support.onnx_models import normal, one_node, parse

X = np.float32([1, 2])
DOUBLE = "(float[2] x) => (float[2] y) { y = Add (x, x) }"
AFFINE = """
op: Affine
inputs:
  - {name: x, dtype: [float32]}
  - {name: bias, dtype: [float32]}
  - {name: axes, dtype: [int64]}
outputs: [{name: y, dtype: [float32]}]
attrs:
  gain: {type: float, default: 1}
  extra: {type: float, default: 0}
compute: y = sum(x * gain + bias + extra, axis=axes, keepdims=True)
chips: [ascend950]
onnx:
  op: Affine
  domain: my
  opsets: 1
  inputs: [bias, x]
  attrs: {alpha: gain, over: axes, note: null}
  defaults: {alpha: 10}
"""


@pytest.mark.parametrize(
    ("attrs", "expected"),
    [("", 33), (', alpha = 2.0, note = "hi"', 9), (", extra = 1.0", 35)],
)
def test_a_users_operator_takes_its_inputs_and_attributes_as_mapped(write, attrs, expected):
    graph = f"(float[2] x) => (float[1] y) {{ y = my.Affine <over = [0]{attrs}> (b, x) }}"
    ops = opsmith.load(write("affine.yaml", AFFINE))
    result = opsmith.onnx.run(parse(graph, b=np.float32([0, 3])), {"x": X}, "ascend950", ops)
    assert result["y"].tolist() == [expected]


def test_an_attribute_that_is_not_mapped_is_refused(write):
    model = parse("(float[2] x) => (float[1] y) { y = my.Affine <over = [0], mode = 1> (x, x) }")
    with pytest.raises(UnsupportedError, match=r"node 'y' \(Affine\): its attribute 'mode'"):
        opsmith.onnx.run(model, {"x": X}, ops=opsmith.load(write("affine.yaml", AFFINE)))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[bias, x]", "[bais, x]", "did you mean 'bias'"),
        ("[bias, x]", "[bias, axes]", "'axes' is fed twice"),
        ("alpha: gain", "alpha: gian", "did you mean 'gain'"),
        ("alpha: 10", "alpha: ten", "expected a number"),
        ("alpha: 10", "alpah: 10", "did you mean 'alpha'"),
    ],
)
def test_a_mistake_in_a_mapping_is_located(write, old, new, message):
    with pytest.raises(opsmith.DefinitionError, match=rf"affine.yaml:\d+:\d+: .*{message}"):
        opsmith.load(write("affine.yaml", AFFINE.replace(old, new)))


@pytest.mark.parametrize(
    ("op_type", "opset", "inputs", "attrs", "message"),
    [
        (
            "Det",
            17,
            [normal(2, 2)],
            {},
            "no operator in this registry is mapped to ai.onnx::17::Det",
        ),
        ("Add", 6, [normal(2, 2), X], {"broadcast": 1, "axis": 0}, "'axis' is not mapped"),
        ("Resize", 18, [X, None, X[1:]], {"antialias": 1}, "antialias=1 is not implemented"),
        ("MaxPool", 17, [normal(1, 1, 4)], {"kernel_shape": [2], "outputs": 2}, "Indices"),
    ],
)
def test_what_is_not_implemented_names_the_node(op_type, opset, inputs, attrs, message):
    with pytest.raises(UnsupportedError, match=rf"node 'only' \({op_type}\): .*{message}"):
        opsmith.onnx.run(*one_node(op_type, inputs, opset, **attrs))


def test_a_chip_keeps_its_rows_and_its_overflow():
    with pytest.raises(UnsupportedError, match=r"node 'only' \(Sqrt\).*float64"):
        opsmith.onnx.run(*one_node("Sqrt", [np.float64([4])]), chip="ascend950")
    cast = one_node("Cast", [np.float32([70000])], to=onnx.TensorProto.FLOAT16)
    results = [opsmith.onnx.run(*cast, chip=chip)["y0"][0] for chip in ("ascend950", "ascend310p")]
    assert results == [np.inf, 65504]


def test_a_chip_refuses_an_opset_until_told_to_go_on():
    model, feeds = one_node("Cast", [np.float32([1000])], 19, to=onnx.TensorProto.FLOAT8E4M3FN)
    with pytest.raises(UnsupportedError, match=r"ai.onnx::19::Cast.*ai.onnx::18::Cast"):
        opsmith.onnx.run(model, feeds, chip="ascend950")
    y = opsmith.onnx.run(model, feeds, chip="ascend950", ignore_opsets=True)["y0"]
    assert (y.dtype, y[0]) == (ml_dtypes.float8_e4m3fn, 448)


@pytest.mark.parametrize(
    ("feeds", "message"),
    [
        ({}, r"needs a feed for x: float32\[2\]"),
        ({"x": X, "X": X}, "no input 'X'"),
        ({"x": np.float64([1, 2])}, "the feed is float64"),
        ({"x": np.float32([1, 2, 3])}, r"the shape \[3\]"),
        ({"x": "12"}, "not a tensor"),
        ([X], "give a dict"),
    ],
)
def test_a_wrong_feed(feeds, message):
    with pytest.raises(InputError, match=message):
        opsmith.onnx.run(parse(DOUBLE), feeds)


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ("y = Add (x, nowhere)", "nothing in the model makes 'nowhere'"),
        ("a = Neg (y) y = Neg (a)", "depends on its own output"),
        ("i = Constant <value_int = 2> () y = Gather (x, i)", "index 2 is out of range"),
        ("s = Constant <value_ints = [3]> () y = Reshape (x, s)", r"\(Reshape\).*not valid"),
    ],
)
def test_a_broken_graph(nodes, message):
    with pytest.raises(InputError, match=message):
        opsmith.onnx.run(parse(f"(float[2] x) => (float[2] y) {{ {nodes} }}"), {"x": X})


@pytest.mark.parametrize(
    ("last", "message"), [("Neg", "past the limit"), ("my.F0", "calls itself")]
)
def test_functions_that_expand_without_end_are_refused(last, message):
    head = '<domain: "my", opset_import: ["": 17, "my": 1]>'
    functions = [
        f"{head} F{n} (x) => (y) {{ a = my.F{n + 1} (x) y = my.F{n + 1} (a) }}" for n in range(40)
    ]
    functions.append(f"{head} F40 (x) => (y) {{ y = {last} (x) }}")
    model = parse("(float[2] x) => (float[2] y) { y = my.F0 (x) }", functions="\n".join(functions))
    with pytest.raises(InputError, match=message):
        opsmith.onnx.run(model, {"x": X})


def test_a_damaged_model_ends_in_a_result_or_an_error_of_ours(write, cli):
    nodes = "s = Shape (x) b = Reshape (x, s) y = Softmax <axis = 0> (b) a = my.Odd <n = 1> (x)"
    whole = parse(f"(float[2] x) => (float[2] y) {{ {nodes} }}").SerializeToString()
    generator, refused = np.random.default_rng(0), 0
    for place in range(len(whole)):
        damaged = bytearray(whole)
        damaged[place] = generator.choice([0, 1, 7, 255])
        path = write("damaged.onnx", bytes(damaged))
        for command in (["check", path], ["run", path, "x=1,2"]):
            refused += "cut short" in cli("onnx", *command, "--chip", "ascend950").stderr
    assert refused > 10


def test_nodes_out_of_order_and_feeds_as_lists():
    model = parse("(float[2] x) => (float[2] y) { y = Add (a, x) a = Mul (x, x) }")
    assert opsmith.onnx.run(model, {"x": [1, 2]})["y"].tolist() == [2, 6]


def test_an_output_shares_no_memory_with_a_feed():
    assert not np.shares_memory(opsmith.onnx.run(*one_node("Identity", [X]))["y0"], X)


def test_a_model_cut_short_anywhere_is_an_input_error(write, cli):
    whole = parse(DOUBLE, unused=normal(2000)).SerializeToString()
    for length in (0, 1, 30, len(whole) // 2, len(whole) - 1):
        path = write("cut.onnx", whole[:length])
        with pytest.raises(InputError, match="cut short"):
            opsmith.onnx.run(path, {"x": X})
        assert "cut short" in cli("onnx", "check", path, "--chip", "ascend950").stderr


def test_external_data(tmp_path, cli):
    path, data = tmp_path / "model.onnx", tmp_path / "weights.bin"
    model = parse("(float[2] x) => (float[2] y) { y = Add (x, w) }", pad=normal(3), w=X * 10)
    onnx.save(model, path, save_as_external_data=True, location=data.name, size_threshold=0)
    assert opsmith.onnx.run(path, {"x": X})["y"].tolist() == [11, 22]
    with pytest.raises(InputError, match="give the model's path"):
        opsmith.onnx.run(onnx.load(path, load_external_data=False), {"x": X})
    data.write_bytes(data.read_bytes()[:-1])
    with pytest.raises(InputError, match="cut short"):
        opsmith.onnx.run(path, {"x": X})
    data.unlink()
    with pytest.raises(InputError, match=r"kept in 'weights\.bin'"):
        opsmith.onnx.run(path, {"x": X})
    assert cli("onnx", "check", path, "--chip", "ascend950").exit_code == 0


def test_external_data_stays_in_the_models_folder(write):
    model = parse("(float[2] x) => (float[2] y) { y = Add (x, w) }", w=X)
    onnx.external_data_helper.set_external_data(model.graph.initializer[0], "../other.bin")
    write("other.bin", X.tobytes())
    with pytest.raises(InputError, match="leads outside"):
        opsmith.onnx.run(write("models/model.onnx", model.SerializeToString()), {"x": X})


def test_tensors_are_freed_after_their_last_use():
    chain = " ".join(f"t{n + 1} = Neg (t{n})" for n in range(40))
    model, feeds = parse(f"(float[n] t0) => (float[n] t40) {{ {chain} }}"), {"t0": normal(1 << 18)}
    opsmith.onnx.run(model, feeds)
    tracemalloc.start()
    opsmith.onnx.run(model, feeds)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6 * feeds["t0"].nbytes


def test_the_backend_api():
    backend = opsmith.onnx.Backend
    assert backend.run_model(parse(DOUBLE), [X])["y"].tolist() == [2, 4]
    assert backend.run_node(onnx.helper.make_node("Neg", ["x"], ["y"]), [X])[0].tolist() == [-1, -2]
    assert backend.supports_device("CPU")
    assert not backend.supports_device("CUDA")


def test_without_the_onnx_package_the_error_says_what_to_install():
    program = "import sys; sys.modules['onnx'] = None; from opsmith.cli import main; main()"
    command = [sys.executable, "-c", program, "onnx", "check", "m.onnx", "--chip", "ascend950"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.endswith("pip install 'opsmith[onnx]'\n")


def compared(cli, write, nodes, x, **weights):
    model = parse(f"(float[n] x) => (float[n] y) {{ {nodes} }}", **weights)
    model.graph.node[0].name = "a <&> \x01"
    path = write("model.onnx", model.SerializeToString())
    arguments = ["--chip", "ascend950", "--precision", "float16", "--compare", "-o", path.parent]
    assert "first overflow: " in cli("onnx", "run", path, f"x={x}", *arguments).stdout
    assert ElementTree.parse(path.parent / "compare.svg").findall(".//{*}circle")
    return json.loads(cli("onnx", "run", path, f"x={x}", *arguments, "--json").stdout)["compare"]


def test_compare_finds_the_first_overflow_and_the_first_nan(cli, write):
    found = compared(cli, write, "a = Abs (x) b = Mul (a, a) c = Sqrt (b) y = Div (c, b)", "3,300")
    assert (found["first_overflow"]["node"], found["first_overflow"]["overflows"]) == ("b", 1)
    assert found["first_nan"]["node"] == "y"
    assert found["outputs"] == {"y": 1}
    assert [it["op_type"] for it in found["nodes"]] == ["Abs", "Mul", "Sqrt", "Div"]


def test_compare_blames_the_cancellation_and_names_a_clamped_constant(cli, write, tmp_path):
    nodes = "a = Add (x, big) b = Sub (a, big) c = Neg (b) y = Max (c, lowest)"
    found = compared(cli, write, nodes, "0.3,", big=np.float32(1024), lowest=np.float32(-3e38))
    assert (found["worst"][0]["node"], found["worst"][0]["error"]) == ("b", pytest.approx(1))
    assert "'lowest' holds -3e+38" in found["first_overflow"]["cause"]
    assert np.load(tmp_path / "y.npy").dtype == np.float32


def test_an_outputs_name_cannot_lead_out_of_the_folder(cli, write, tmp_path):
    model = parse(DOUBLE)
    model.graph.node[0].output[0] = model.graph.output[0].name = "../gpu/y:0"
    path = write("model.onnx", model.SerializeToString())
    result = cli("onnx", "run", path, "x=1,2", "--chip", "ascend950", "-o", tmp_path / "out")
    assert "../gpu/y:0: float32[2] = [2.0, 4.0]" in result.stdout
    assert np.load(tmp_path / "out" / ".._gpu_y_0.npy").tolist() == [2, 4]
