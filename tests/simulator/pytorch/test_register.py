"""opsmith.torch.register: the schema, calls, and tracing."""

import runpy
import shutil

import pytest
import torch

import opsmith
from opsmith.registry.declaration.declare import parse_operators
from opsmith.registry.printing.torch_schema import torch_schema
from support.declarations import ROOT, SCALE_SHIFT, TWICE

DEVICE = opsmith.Device("ascend950", opsmith.load(SCALE_SHIFT, ROOT / "examples/llm"))
EVERYTHING = """
op: Everything
inputs: [{name: xs, kind: dynamic}, total, {name: from, kind: optional}]
outputs: [{name: ys, kind: dynamic}, total, narrow]
attrs:
  times: int
  to: {type: dtype, of: narrow, default: int8}
  axes: {type: list_int, default: [0, -1]}
  limit: {type: float, default: .inf}
  mode: {type: str, default: plain}
  flag: {type: bool, default: false}
signatures: [{xs: float32, total: xs, from: xs, ys: xs, narrow: [int8, bfloat16]}]
compute: |
  ys = minimum(xs, limit) * times
  total = total + sum(xs[0], axis=axes)
  narrow = cast(xs[0], to)
chips: [ascend950]
"""


def register(text, device=DEVICE):
    return opsmith.torch.register(parse_operators(text, "op.yaml")[0], device)


def with_compute(formula):
    return register(TWICE.replace("x * factor", formula).replace("Twice", "Formula"))


def exported(function, x, **options):
    module = type("Caller", (torch.nn.Module,), {"forward": lambda self, x: function(x)})
    return torch.export.export(module(), (x,), **options).module()


def test_the_schema_has_every_kind_of_port_and_attribute():
    everything = register(EVERYTHING)
    assert everything is torch.ops.opsmith.everything
    assert str(everything.default._schema) == (
        "opsmith::everything(Tensor[] xs, Tensor(a1!) total, Tensor? from_=None, *, int times, "
        'ScalarType? to=None, int[] axes=[0, -1], float? limit=None, str mode="plain", '
        "bool flag=False) -> (Tensor[], Tensor)"
    )
    xs, totals = [torch.arange(6.0).reshape(2, 3).T, torch.ones(4)], torch.zeros(4)
    ys, narrow = everything(xs, totals[::2], times=2, limit=4.0, to=torch.bfloat16)
    assert [it.tolist() for it in ys] == [[[0, 6], [2, 8], [4, 8]], [2] * 4]
    assert totals.tolist() == [15, 0, 15, 0]
    assert (narrow.dtype, narrow.is_contiguous()) == (torch.bfloat16, True)
    assert everything(xs, totals, times=1)[1].dtype == torch.int8


def test_torch_reads_the_schema_of_every_known_operator():
    for op in opsmith.load(ROOT / "examples/cann_bench").values():
        schema = torch_schema(op, op.inputs, op.outputs)
        parsed = torch._C.parse_schema(str(schema))
        assert [it.name for it in parsed.arguments] == [it.name for it in schema.arguments]


@pytest.mark.parametrize(
    ("name", "inputs", "attrs"),
    [
        ("ScaleShift", [torch.ones(3, 4).T.bfloat16()], {}),
        ("MxQuant", [torch.ones(3, 64)], {}),
        ("ReduceSum", [torch.ones(3, 4), torch.tensor([1])], {"keep_dims": True}),
        ("AddRmsNormQuant", [torch.ones(2, 8), torch.ones(2, 8), torch.ones(8)], {"epsilon": 0.1}),
    ],
)
def test_opcheck(name, inputs, attrs):
    torch.library.opcheck(opsmith.torch.register(name, DEVICE), inputs, attrs)


def test_opcheck_of_an_in_place_operator():
    add_into = register(
        "op: AddInto\ninputs: [total, x]\noutputs: [total]\ncompute: total = total + x\n"
        "signatures: [{total: float32, x: total}]\nchips: [ascend950]"
    )
    torch.library.opcheck(add_into, [torch.ones(3), torch.ones(3)])
    with pytest.raises(opsmith.InputError, match=r"writes \[2, 3\] into 'total', which is \[3\]"):
        add_into(torch.ones(3), torch.ones(2, 3))


@pytest.mark.parametrize(
    "formula",
    [
        "concat([x[1:, ::2], x[:2, ::-2]]) * factor",
        "reshape(x, [-1]) + cast(arange(x.size), x.dtype)",
        "pad(x @ x.mT, 1) / sqrt(x.shape[0])",
        "split(tile(x, [2, 1]), 2)[0] - max(x, axis=-1, keepdims=True)",
    ],
)
def test_one_export_serves_other_sizes(formula):
    function = with_compute(formula)
    free = [dict.fromkeys((0, 1), torch.export.Dim.DYNAMIC)]  # an error if one becomes fixed
    module = exported(lambda x: function(x).flatten()[-3:], torch.ones(6, 10), dynamic_shapes=free)
    x = torch.randn(9, 15)
    assert torch.equal(module(x), function(x).flatten()[-3:])
    assert function(x.to("meta")).shape == function(x).shape


def test_a_model_with_parameters_compiles_once_and_has_no_gradient():
    scale_shift = opsmith.torch.register("ScaleShift", DEVICE)
    bias = torch.nn.Parameter(torch.ones(4))
    model = torch.compile(
        lambda x: scale_shift(x, bias, 2.0).sum(0),
        backend="aot_eager",
        fullgraph=True,
        dynamic=True,
    )
    assert model(torch.ones(3, 4)).tolist() == [9] * 4
    with torch.compiler.set_stance("fail_on_recompile"):
        result = model(torch.ones(5, 4))
    assert result.tolist() == [15] * 4
    with pytest.raises(NotImplementedError, match="scale_shift has no gradient"):
        result.sum().backward()


def test_registering_again_replaces_the_operator():
    x, first = torch.ones(2), register(TWICE)
    compiled = torch.compile(lambda x: torch.ops.opsmith.twice(x) + 1, backend="aot_eager")
    assert compiled(x).tolist() == [3, 3]
    tag = torch.compiler.config.cache_key_tag
    register(TWICE)
    assert torch.compiler.config.cache_key_tag == tag
    register(TWICE.replace("x * factor", "tile(x, [2])"))
    assert torch.compiler.config.cache_key_tag != tag
    assert (first(x).tolist(), compiled(x).tolist()) == ([1] * 4, [2] * 4)
    register(TWICE.replace("factor", "by"))
    assert torch.ops.opsmith.twice(x, by=5).tolist() == [5, 5]


def test_a_tensor_takes_its_ports_format_where_no_row_is_nd():
    conv = opsmith.torch.register("Conv3DV2", DEVICE)
    x, weight = torch.randn(1, 2, 4, 4, 4), torch.randn(3, 2, 2, 2, 2)
    torch.testing.assert_close(conv(x, weight, strides=[1] * 5), torch.conv3d(x, weight))


def test_refusals_are_opsmiths_own():
    scale_shift = opsmith.torch.register("ScaleShift", opsmith.Device("ascend310p", DEVICE.ops))
    for device in ("cpu", "meta"):
        with pytest.raises(opsmith.UnsupportedError, match="ScaleShift on ascend310p"):
            scale_shift(torch.ones(2, dtype=torch.bfloat16, device=device))
    with pytest.raises(opsmith.InputError, match="two halves"):
        opsmith.torch.register("GatedSilu", DEVICE)(torch.ones(3))
    with pytest.raises(opsmith.UnsupportedError, match="hifloat8, which PyTorch lacks"):
        register(EVERYTHING.replace("int8", "hifloat8"))([torch.ones(1, 1)], torch.ones(1), times=1)
    with pytest.raises(opsmith.UnsupportedError, match="ascend910b"):
        opsmith.torch.register("MxQuant", opsmith.Device("ascend910b", DEVICE.ops))
    with pytest.raises(opsmith.InputError, match=r"give an opsmith\.Device"):
        opsmith.torch.register("Abs", "ascend950")
    with pytest.raises(opsmith.InputError, match="is not a folder"):
        opsmith.torch.register("Abs", DEVICE, "nowhere")


def test_a_project_needs_no_yaml_and_its_faults_are_raised(tmp_path):
    project = shutil.copytree(ROOT / "examples/scale_add", tmp_path / "scale_add")
    scale_add = opsmith.torch.register("ScaleAdd", opsmith.Device("ascend910b"), project)
    x = torch.arange(4096.0)
    assert torch.equal(exported(lambda x: scale_add(x, x, alpha=2.0), x)(x), 3 * x)
    with (
        pytest.raises(opsmith.KernelError, match=r"scale_add\.cpp"),
        pytest.warns(match="DataCopy"),
    ):
        scale_add(x[:1001], x[:1001])


def test_a_tiny_llama_gives_the_same_tokens_with_generated_kernels(monkeypatch):
    from transformers import LlamaConfig, LlamaForCausalLM

    example = runpy.run_path(str(ROOT / "examples/llm/smollm2.py"))
    torch.manual_seed(0)
    sizes = {"vocab_size": 99, "hidden_size": 48, "intermediate_size": 72, "num_hidden_layers": 2}
    heads = {"num_attention_heads": 4, "num_key_value_heads": 2}
    model = LlamaForCausalLM(LlamaConfig(**sizes, **heads, initializer_range=0.3)).eval()
    prompt = torch.randint(3, 99, (1, 5))
    expected, expected_logits = example["greedy"](model, prompt)
    launches, launch = [], opsmith.Device.launch
    monkeypatch.setattr(
        opsmith.Device, "launch", lambda *a, **k: (launches.append(k["op"]), launch(*a, **k))[1]
    )
    with example["generated_kernels"]():
        tokens, logits = example["greedy"](model, prompt)
    assert tokens == expected
    assert len(set(tokens)) > 4
    torch.testing.assert_close(logits, expected_logits, atol=1e-4, rtol=0)
    assert len(launches) == 16 * (2 * 5 + 1)
