"""Each attribute of each built-in is honoured or refused."""

import re

import numpy as np
import pytest

import opsmith

OPS = opsmith.load()
DEVICE = opsmith.Device("ascend950")
# Whatever their value, the result is one that the operator allows.
WITHOUT_EFFECT = {
    ("AddLayerNorm", "additional_output"),
    ("GroupNorm", "is_training"),
    ("ScatterNdUpdate", "use_locking"),
    ("TopKV2", "sorted"),
    ("WeightQuantBatchMatmulV2", "inner_precise"),
}


def ones(*shape, format="ND"):
    return opsmith.Tensor(np.ones(shape, np.float32), format=format)


IMAGE, VOLUME = ones(2, 2, 2, 2), ones(2, 2, 2, 2, 2, format="NCDHW")
PLANE = {"strides": [1] * 4}
SPACE = {"strides": [1] * 5, "pads": [0] * 6, "data_format": "NCDHW"}
CALLS = {
    "MaxPoolV3": ([IMAGE], {**PLANE, "ksize": [1] * 4}),
    "AvgPoolV2": ([IMAGE], {**PLANE, "ksize": [1] * 4}),
    "MaxPool3D": ([VOLUME], {**SPACE, "ksize": [1] * 5, "dilation": [1] * 5, "padding": "SAME"}),
    "AvgPool3D": ([VOLUME], {**SPACE, "ksize": [1] * 5}),
    "Conv2DV2": ([IMAGE, IMAGE], {**PLANE, "dilations": [1] * 4}),
    "Conv3DV2": ([VOLUME, VOLUME], {**SPACE, "dilations": [1] * 5}),
    "Conv3DTransposeV2": (
        [np.int32([2, 2, 3, 3, 3]), VOLUME, VOLUME],
        {**SPACE, "dilations": [1] * 5, "output_padding": [0] * 5},
    ),
    "MatMulV3": ([ones(2, 2)] * 2, {}),
    "BatchMatMulV3": ([ones(2, 2)] * 2, {}),
    "ConcatD": ([[ones(2)] * 2], {"concat_dim": 0}),
    "LayerNormV3": ([ones(2)] * 3, {}),
    "BatchNorm": ([IMAGE, ones(2), ones(2)], {}),
    "DynamicMxQuant": ([np.ones((2, 32), np.float16)], {}),
    "TransData": (
        [ones(2, 2, 2, 2, format="NHWC")],
        {"src_format": "NHWC", "dst_format": "NC1HWC0"},
    ),
}
WINDOWED = [name for name, (_, attrs) in CALLS.items() if "strides" in attrs]


def run(name, **changes):
    inputs, attrs = CALLS[name]
    return DEVICE.run(name, *inputs, **attrs | changes)


def test_every_attribute_is_read():
    unread = set()
    for op in map(OPS.__getitem__, OPS):
        text = " ".join(snippet.text for snippet in (op.compute, *op.require))
        words = re.findall(r"\w+", re.sub(r'"[^"]*"|#.*', "", text))
        unread |= {(op.name, it.name) for it in op.attrs if not it.of and it.name not in words}
    assert unread == WITHOUT_EFFECT


@pytest.mark.parametrize("name", WINDOWED)
def test_a_window_over_the_batch_or_the_channels_is_refused(name):
    run(name)
    for key, entries in CALLS[name][1].items():
        for axis in (0, 1) if isinstance(entries, list) and key != "pads" else ():
            with pytest.raises(opsmith.InputError, match=f"N and C entries of {key}"):
                run(name, **{key: [*entries[:axis], 2, *entries[axis + 1 :]]})


@pytest.mark.parametrize("name", WINDOWED)
def test_a_format_other_than_data_format_is_refused(name):
    inputs, attrs = CALLS[name]
    if "3D" in name:
        attrs = attrs | {"data_format": "NDHWC"}
    else:
        inputs = [ones(2, 2, 2, 2, format=it) for it in ("NHWC", "HWCN")][: len(inputs)]
    with pytest.raises((opsmith.InputError, opsmith.UnsupportedError), match=r"data_format|NHWC"):
        DEVICE.run(name, *inputs, **attrs)


def test_a_tensor_with_its_channels_last_is_pooled():
    x = opsmith.Tensor(np.arange(8, dtype=np.float32).reshape(1, 2, 2, 2), format="NHWC")
    y = DEVICE.run("MaxPoolV3", x, ksize=[1, 2, 2, 1], data_format="NHWC", **PLANE)
    assert np.asarray(y).tolist() == [[[[6, 7]]]]


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        *((name, {"offset_x": 1}) for name in CALLS if "Conv" in name or "MatMul" in name),
        ("MaxPoolV3", {"ceil_mode": True, "padding_mode": "VALID"}),
        ("AvgPoolV2", {"ceil_mode": True, "padding_mode": "VALID"}),
        ("MaxPool3D", {"ceil_mode": 1}),
        ("MatMulV3", {"opImplMode": 0x41}),
        ("ConcatD", {"N": 3}),
        ("LayerNormV3", {"begin_params_axis": -5}),
        ("BatchNorm", {"data_format": "NDHWC"}),
        ("DynamicMxQuant", {"dst_type_max": 7}),
        ("TransData", {"src_format": "NCHW"}),
    ],
)
def test_a_value_that_would_be_ignored_is_refused(name, changes):
    run(name)
    with pytest.raises(opsmith.InputError, match=f"{name}: [^;]*{next(iter(changes))}"):
        run(name, **changes)


def test_output_padding_and_input_size_are_both_read():
    def spread(size, extra):
        attrs = SPACE | {"strides": [1, 1, 2, 2, 2], "output_padding": [0, 0, 0, 0, extra]}
        return DEVICE.run("Conv3DTransposeV2", np.int32(size), VOLUME, VOLUME, **attrs).shape

    assert spread([0] * 5, 1) == spread([2, 2, 4, 4, 5], 1) == (2, 2, 4, 4, 5)
    for size in ([2, 2, 4, 4, 4], [2, 3, 4, 4, 5], [1, 2, 4, 4, 5]):
        with pytest.raises(opsmith.UnsupportedError, match="input_size"):
            spread(size, 1)


def test_gather_nd_counts_from_the_end_only_if_asked():
    x, indices = np.float32([[1, 2], [3, 4]]), np.int32([[0, -1], [1, 0]])
    for supports, expected in ((True, [2, 3]), (False, [0, 3])):
        y = DEVICE.run("GatherNd", x, indices, negative_index_support=supports)
        assert np.asarray(y).tolist() == expected
