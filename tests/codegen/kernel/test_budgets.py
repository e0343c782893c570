"""What generated kernels move and call, held to what an expert's kernel would."""

import dataclasses
from pathlib import Path

import numpy as np
import pytest

import opsmith
from support.lowering import differences, mild, whole

OPS = opsmith.load(Path(__file__).parents[3] / "examples/llm")
CHIPS = ("ascend950", "ascend910b")


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    folder = tmp_path_factory.mktemp("budgets")

    def run(name, chip, *inputs, row=None, **attrs):
        """The report of a launch on float16 tensors of these shapes, whose outputs are checked.

        With the number of a `row`, only that one is generated.
        """
        device, random = opsmith.Device(chip, OPS, auto_sync=False), np.random.default_rng(0)
        tensors = [mild("float16", it, random) if type(it) is tuple else it for it in inputs]
        op, project = OPS[name], folder / name
        if row is not None:
            own, project = op.chip(chip), folder / chip / name
            own = dataclasses.replace(own, signatures=(own.signatures[row],))
            op = dataclasses.replace(op, chips=(own,))
        opsmith.generate(op, project, ops=OPS)
        report = device.profile(project, *tensors, op=op, **attrs)
        expected = device.run(op, *tensors, **attrs)
        assert report.faults == report.warnings == []
        for got, want in zip(report.outputs, expected if type(expected) is tuple else [expected]):  # noqa: B905
            if want.dtype.name == "int8":  # the order of a sum can move a tie
                assert np.abs(np.asarray(got, int) - np.asarray(want, int)).max() <= 1
            else:
                assert not differences(got, want, exact=False).any()
        return report

    return run


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize(("name", "matrices"), [("RmsNorm", 1), ("AddRmsNormQuant", 2)])
def test_a_norm_reads_its_inputs_once(profile, chip, name, matrices):
    report = profile(name, chip, *[(1024, 7168)] * matrices, (7168,))
    assert report.bytes_in <= 1.1 * 2 * (matrices * 1024 + 1) * 7168
    assert report.scalar_accesses == 0


@pytest.mark.parametrize("chip", CHIPS)
def test_outputs_that_a_call_may_not_want_come_from_the_same_reading(profile, chip):
    rows, weights = (1024, 7168), (7168,)
    report = profile("AddRmsNormDynamicQuant", chip, rows, rows, weights, weights, weights, row=0)
    assert report.bytes_in <= 1.11 * 2 * 2 * 1024 * 7168  # each core loads three rows of weights
    assert report.scalar_accesses == 0


@pytest.mark.parametrize("chip", CHIPS)
def test_an_experts_scales_stay_while_its_tokens_pass(profile, chip):
    random, op = np.random.default_rng(0), OPS["DequantSwigluQuant"]
    row = [it[0].dtype.name for it in op.chip(chip).signatures].index("int32")
    x = random.integers(-99, 99, (1024, 7168), np.int32)
    weights, tokens, scales = (random.random(it, np.float32) for it in ((4, 7168), 1024, (4, 3584)))
    inputs = x, weights, tokens, None, scales, None, np.int64([300, 0, 500, 200])
    report = profile(op.name, chip, *inputs, row=row, quant_mode="dynamic")
    assert report.bytes_in <= 1.12 * x.nbytes


def test_a_group_norm_keeps_a_groups_channels_through_its_passes(profile):
    x, channels = (2, 320, 64, 64), (320,)
    report = profile("GroupNorm", "ascend950", x, channels, channels, row=0, num_groups=32)
    assert report.bytes_in <= 1.1 * 2 * np.prod(x)


def test_rotary_embedding_in_place_goes_through_no_workspace(profile):
    heads, angles = (1, 256, 32, 128), (1, 256, 1, 128)
    report = profile("ApplyRotaryPosEmb", "ascend910b", heads, heads, angles, angles, row=0)
    assert report.bytes_out == 2 * 2 * np.prod(heads)
    assert report.bytes_in <= 1.1 * report.bytes_out


@pytest.mark.parametrize("chip", CHIPS)
def test_rotary_embedding_reads_once_and_stores_nothing_but_its_output(profile, chip):
    report = profile("RotaryEmbedding", chip, (64, 32, 128), (64, 1, 128), (64, 1, 128))
    assert report.bytes_out == 2 * 64 * 32 * 128
    assert report.bytes_in <= 1.1 * report.bytes_out


@pytest.mark.parametrize("chip", CHIPS)
def test_softmax_of_many_short_rows_works_on_them_together(profile, chip):
    report = profile("SoftmaxV2", chip, (16384, 32))
    assert report.vector_calls <= 8000
    assert report.scalar_accesses == 0


@pytest.mark.parametrize(("chip", "most"), [("ascend950", 2.3), ("ascend910b", 3.3)])
@pytest.mark.parametrize("name", ["SoftmaxV2", "RmsNorm"])
def test_rows_are_estimated_to_take_a_small_multiple_of_reading_them(profile, chip, most, name):
    report = profile(name, chip, (1024, 4096), *[(4096,)] * (name == "RmsNorm"))
    reading = report.bytes_in / opsmith.Device(chip).chip.memory_bandwidth / 1000
    assert report.estimate.running <= most * reading


@pytest.mark.parametrize("chip", CHIPS)
def test_softmax_of_one_long_row_is_shared_among_cores(profile, chip):
    report = profile("SoftmaxV2", chip, (1, 152064))
    assert report.cores >= 8
    assert report.bytes_in <= 2 * 2 * 152064


@pytest.mark.parametrize("chip", CHIPS)
def test_a_sum_of_everything_is_shared_among_cores(profile, chip):
    assert profile("ReduceSum", chip, (1 << 20,), np.int32([0])).cores >= 16


@pytest.mark.parametrize("chip", CHIPS)
def test_a_broadcast_row_is_not_copied_for_each_row(profile, chip):
    assert profile("Add", chip, (16384, 32), (32,)).copies <= 600


@pytest.mark.parametrize("chip", CHIPS)
def test_cores_get_at_least_4_kb_and_large_tensors_get_them_all(profile, chip):
    report = profile("Add", chip, (7168,), (7168,))
    assert min(it.bytes_out for it in report.work.values()) >= 4096
    assert report.cores > 1
    every = opsmith.Device(chip).chip.kernel_cores
    assert profile("Add", chip, (1 << 21,), (1 << 21,)).cores == every


@pytest.mark.parametrize("chip", CHIPS)
def test_a_large_product_uses_the_cube_cores_and_rereads_little(tmp_path, chip):
    device, random = opsmith.Device(chip, OPS, auto_sync=False), np.random.default_rng(0)
    a, b = (whole("float16", (2048, 2048), random) for _ in "ab")
    opsmith.generate(OPS["MatMulV3"], tmp_path, ops=OPS)
    report = device.profile(tmp_path, a, b, out_dtypes=["float16"])
    assert report.faults == report.warnings == []
    expected = np.asarray(a, np.float32) @ np.asarray(b, np.float32)
    assert np.array_equal(report.outputs[0], expected.astype(np.float16))
    assert report.cores >= 0.8 * device.chip.ai_cores
    assert report.vector_calls == 0
    assert report.bytes_in <= 16 * 2 * (2 * 2048 * 2048)


def test_an_int8_product_scales_each_block_as_it_comes(tmp_path):
    op, random = OPS["Int8Matmul"], np.random.default_rng(0)
    device = opsmith.Device("ascend910b", OPS, auto_sync=False)
    x, weight = whole("int8", (3000, 40), random), whole("int8", (40, 1030), random)
    scales = [mild("float32", (size,), random) for size in (3000, 1030)]
    inputs = x, weight.to_format("FRACTAL_NZ"), *scales, mild("float16", (1030,), random)
    opsmith.generate(op, tmp_path, ops=OPS)
    report = device.profile(tmp_path, *inputs)
    assert report.faults == report.warnings == []
    assert not differences(report.outputs[0], device.run(op, *inputs)).any()
    assert report.workspace - device.chip.system_workspace < 0.6 * 4 * 3000 * 1030


@pytest.mark.parametrize("chip", CHIPS)
def test_an_embedding_reads_only_the_rows_that_it_gives(profile, chip):
    ids = np.random.default_rng(0).integers(0, 5000, 4096, np.int32)
    report = profile("GatherV2", chip, (5000, 4096), ids, np.int32([0]))
    assert max(report.bytes_in, report.bytes_out) <= 1.1 * 2 * 4096 * 4096


@pytest.mark.parametrize(
    ("name", "chip", "k"),
    [("TopKV2", "ascend950", [np.int32([8])]), ("MoeGating", "ascend910b", [])],
)
def test_the_top_8_of_256_read_their_input_once(profile, name, chip, k):
    logits = np.random.default_rng(0).integers(-40, 40, (4096, 256)).astype(np.float16) / 8
    report = profile(name, chip, logits, *k)
    assert (report.bytes_in, report.bytes_out) == (logits.nbytes, 4096 * 8 * (2 + 4))
    assert report.scalar_accesses == 0


def test_a_scatter_in_place_moves_only_its_updates(profile):
    rows = np.int32([[7], [4000], [7]])
    report = profile("ScatterNdUpdate", "ascend910b", (4096, 128), rows, (3, 128))
    assert report.bytes_in + report.bytes_out <= 3 * 2 * 3 * 128
