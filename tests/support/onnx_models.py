"""Small models for the ONNX tests, and onnxruntime as their oracle."""

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper
from onnx.backend.test.runner import Runner
from onnx.reference import ReferenceEvaluator

import opsmith
from opsmith.simulator.onnx.check import check_model
from opsmith.simulator.onnx.model_file import read_model

RANDOM = {"Bernoulli", "RandomUniformLike"}


def parse(graph, opset=17, functions="", **weights):
    """A model from ONNX's text form. It also imports the domain `my`."""
    head = f'<ir_version: 10, opset_import: ["": {opset}, "my": 1]>'
    model = onnx.parser.parse_model(f"{head}\nmain {graph}\n{functions}")
    model.graph.initializer.extend(
        numpy_helper.from_array(np.asarray(value), name) for name, value in weights.items()
    )
    return model


def one_node(op_type, inputs, opset=17, outputs=1, **attrs):
    """A model of one node, and its feeds. None is an absent input."""
    names = ["" if value is None else f"x{place}" for place, value in enumerate(inputs)]
    feeds = {name: np.asarray(value) for name, value in zip(names, inputs, strict=True) if name}
    results = [f"y{place}" for place in range(outputs)]
    graph = helper.make_graph(
        [helper.make_node(op_type, names, results, name="only", **attrs)],
        "main",
        [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(it.dtype), it.shape)
            for name, it in feeds.items()
        ],
        list(map(helper.make_empty_tensor_value_info, results)),
    )
    opsets = [helper.make_opsetid("", opset)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=10), feeds


def onnxruntime_outputs(model, feeds):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    names = [output.name for output in session.get_outputs()]
    return dict(zip(names, session.run(None, feeds), strict=True))


def assert_same(actual, expected, tolerance=1e-5):
    assert list(actual) == list(expected)
    for name, value in expected.items():
        np.testing.assert_allclose(actual[name], value, tolerance, tolerance, strict=True)


def gaps(model, chip, precision=None):
    """What `check` finds, apart from opsets."""
    found = check_model(read_model(model), opsmith.Device(chip), precision).to_dict()["gaps"]
    return [gap for gap in found if gap["kind"] != "opset"]


def assert_matches_onnxruntime(chip, *node, **attrs):
    """One node gives onnxruntime's result on a chip, and `check` agrees that it runs."""
    model, feeds = one_node(*node, **attrs)
    actual = opsmith.onnx.run(model, feeds, chip=chip, ignore_opsets=True)
    assert_same(actual, onnxruntime_outputs(model, feeds))
    assert gaps(model, chip) == []


def normal(*shape, seed=0):
    return np.random.default_rng([seed, *shape]).standard_normal(shape, np.float32)


def _arrays(values):
    return [numpy_helper.to_array(it) if isinstance(it, onnx.TensorProto) else it for it in values]


def _passes(case, run):
    try:
        for inputs, outputs in case.data_sets:
            Runner.assert_similar_outputs(
                _arrays(outputs), run(_arrays(inputs)), case.rtol, case.atol
            )
    except (AssertionError, TypeError):
        return False
    return True


def node_case_outcome(case):
    """How one of ONNX's node tests ends through the Backend."""
    try:
        if _passes(case, opsmith.onnx.Backend.prepare(case.model).run):
            return "passed"
    except opsmith.UnsupportedError:
        return "refused"
    if any(node.op_type in RANDOM for node in case.model.graph.node):
        return "expects another generator's random numbers"
    names, evaluator = [it.name for it in case.model.graph.input], ReferenceEvaluator(case.model)
    agreed = _passes(
        case, lambda inputs: evaluator.run(None, dict(zip(names, inputs, strict=True)))
    )
    return "wrong" if agreed else "the reference evaluator fails too"
