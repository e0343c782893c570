"""The high-level calls that sort, scan, select and rearrange, against numpy."""

import numpy as np

from tests.support import kernel
from tests.support.library_calls import check_calls, check_rules

RANDOM = np.random.default_rng(7)
X = RANDOM.integers(-20, 20, (4, 64)).astype(np.float32) / 4  # with ties
LONGS = RANDOM.integers(-(2**62), 2**62, 50)
LABELS = RANDOM.permutation(256).astype(np.int32)
MASK = RANDOM.integers(0, 2, (4, 96), np.uint8)
BITS = RANDOM.integers(0, 256, (4, 32), np.uint8)
SHORTS = np.arange(3072, dtype=np.int16)
INPUTS = {"a": X, "longs": LONGS, "labels": LABELS, "mask": MASK, "bits": BITS, "shorts": SHORTS}
INPUTS |= {"h": X.astype(np.float16), "done": np.array([False, True, False, False])}


def best(x, k, sign=-1):
    order = np.argsort(sign * x, -1, kind="stable")[..., :k].astype(np.int32)
    return np.take_along_axis(x, order, -1), order


def padded(x, *widths):
    return np.pad(x, [(0, 0)] * (x.ndim - len(widths)) + [(0, it) for it in widths])


def nz(x):
    return np.moveaxis(x.reshape(*x.shape[:-1], -1, 16), -2, -3)


def from_nz(shape):
    """The tensor that `shorts` is in NZ."""
    *outer, rows, _ = shape
    strips = SHORTS[: np.prod(shape)].reshape(*outer, -1, rows, 16)
    return np.moveaxis(strips, -3, -2).reshape(shape)


def transpose(kind, words):
    return f"Transpose(r, shorts, TransposeType({kind}), ConfusionTransposeTiling{{{words}}})"


def trans_data(source, target, shape):
    config = f"static constexpr TransDataConfig c = {{DataFormat::{source}, DataFormat::{target}}};"
    layout = f"auto l = MakeLayout(MakeShape({str(shape)[1:-1]}), MakeStride());"
    params = "TransDataParams<decltype(l), decltype(l)>{l, l}"
    return f"{config} {layout} TransData<c>(r, shorts, {params})"


def test_on_ascend910b(tmp_path):
    values, order = best(X[:, :50], 5)
    least, places = best(X.reshape(8, 32), 3, 1)
    heads, joined = from_nz((2, 3, 16, 32)), from_nz((2, 16, 96))
    split = joined.reshape(2, 16, 3, 32).transpose(0, 2, 1, 3)
    swapped = heads.transpose(0, 2, 1, 3)
    volume = SHORTS[: 2 * 20 * 2 * 16].reshape(2, 20, 2, 16)[..., :6]
    channels = np.pad(volume, [(0, 0), (0, 12), (0, 0), (0, 0)]).reshape(2, 2, 16, 2, 6)
    kept = np.unpackbits(BITS, 1, bitorder="little")
    cases = {
        "TopK(r, s, a, labels, done, w, 5, TopkTiling(), {4, 64, 50})": (
            padded(values, 3),
            padded(order, 3),
        ),
        "TopK<half, true, true>(r, s, h, labels, done, 5, TopkTiling(), {4, 64, 50})": (
            padded(np.float16(values), 11),
            padded(np.where(INPUTS["done"][:, None], np.int32(50), LABELS[order]), 3),
        ),
        "TopK<float, true, false, false, TopKMode::TOPK_NSMALL>"
        "(r, s, a, labels, done, 3, TopkTiling(), {8, 32, 32}, false)": (
            least,
            np.take_along_axis(LABELS.reshape(8, 32), places, 1),
        ),
        "CumSum(r, s, a, {4, 64})": (X.cumsum(1), X[-1].cumsum()),
        "static constexpr CumSumConfig c = {false}; CumSum<half, c>(r, r, h, w, {4, 64})": (
            np.float16(X.cumsum(0))
        ),
        "Select(r, a, 9.0f, mask, w, {4, 32, 32})": np.where(
            MASK.ravel()[:128], np.float32(9), X[:2].ravel()
        ),
        "SelectWithBytesMask<float, uint8_t, false>(r, 9.0f, a, mask, w, {4, 64, 96})": np.where(
            MASK[:, :64], X, 9
        ),
        "DropOut(r, a, mask, 0.5f, {4, 64, 96})": 2 * X * MASK[:, :64],
        "DropOut(r, a, bits, w, 0.25f, {4, 64, 8})": 4 * X * kept[0].reshape(4, 64),
        "DropOutBitModeInit(); DropOutBitModeInit(w); "
        "DropOut<float, true>(r, a, bits, w, 0.5f, {4, 64, 8})": 2 * X * kept[0].reshape(4, 64),
        "DropOut<float, false, 4>(r, a, bits, 0.5f, {4, 64, 32})": 2 * X * kept[:, :64],
        "Pad(r, a, {1, 2, 7}, PadTiling{8, 13, 13})": np.pad(
            X.ravel()[:104].reshape(8, 13), [(0, 0), (1, 2)], constant_values=7
        ),
        "Pad(r, a, {0, 3, -1}, w, PadTiling{4, 64, 61})": np.where(np.arange(64) < 61, X, -1),
        "UnPad(r, a, {0, 3}, UnPadTiling{4, 64})": X[:, :61],
        transpose(1, "16, 2, 3, 32, 16"): swapped,
        transpose(7, "16, 32, 48"): SHORTS[:1536].reshape(32, 48).T,
        trans_data("NCDHW", "NDC1HWC0", (2, 20, 2, 2, 3)): channels.transpose(0, 3, 1, 4, 2),
    }
    check_calls(tmp_path / "first", "ascend910b", INPUTS, cases)
    packed = SHORTS[:512].reshape(2, 16, 16)
    cases = {
        transpose(2, "16, 2, 3, 32, 16"): nz(swapped),
        transpose(3, "16, 2, 3, 32, 0, 0, 0, 1"): nz(split),
        transpose(4, "16, 2, 3, 32, 0, 0, 1"): split,
        transpose(5, "16, 1, 3, 32, 0, 0, 1"): swapped[:1],
        transpose(6, "16, 1, 3, 32, 0, 0, 1"): nz(swapped[0].reshape(16, 96)),
        trans_data("NDC1HWC0", "NCDHW", (2, 16, 1, 4, 4)): packed.swapaxes(1, 2),
        trans_data("NCDHW", "FRACTAL_Z_3D", (2, 20, 2, 1, 1)): np.pad(
            channels[..., 0], [(0, 14), (0, 0), (0, 0), (0, 0)]
        ).transpose(3, 1, 0, 2),
    }
    check_calls(tmp_path / "second", "ascend910b", INPUTS, cases)


def test_on_ascend950(tmp_path):
    flat = X.ravel()
    down, down_order = best(flat, 256)
    up, up_order = best(flat[:100], 100, 1)
    radix = "static constexpr TopKConfig c = {TopKAlgo::RADIX_SELECT, TopKOrder::SMALLEST};"
    cube = SHORTS[:105].reshape(3, 5, 7)
    # The known answers of Random123, for counters and keys of all zeros and of all ones.
    zeros = np.uint32([0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8])
    ones = np.uint32([0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD])
    seven = np.uint32([0x5F6FB709, 0x0D893F64, 0x4F121F81, 0x4F730A48])
    cases = {
        "Sort(r, longs, 50)": np.sort(LONGS),
        "Sort(r, s, a, w, 100)": (up, np.uint32(up_order)),
        "static constexpr SortConfig c = {SortType::RADIX_SORT, true}; "
        "Sort<float, int32_t, false, c>(r, s, a, labels, w, 256)": (down, LABELS[down_order]),
        f"{radix} TopK<int64_t, false, false, false, TopKMode::TOPK_NORMAL, c>"
        "(r, s, longs, labels, done, w, 8, TopkTiling(), {1, 64, 50})": best(LONGS, 8, 1),
        "static constexpr CumSumConfig c = {true, false, false, CumSumAlgorithm(1)}; "
        "CumSum<float, c>(r, r, a, {5, 24})": flat[:120].reshape(5, 24).cumsum(1),
        transpose(13, "3, 5, 7"): cube.transpose(0, 2, 1),
        transpose(14, "3, 5, 7"): cube.transpose(1, 0, 2),
        transpose(15, "3, 5, 7"): cube.transpose(2, 1, 0),
        "PhiloxRandom<10>(r, {0, 0}, {0, 0, 0, 0}, 3)": zeros[:3],
        "PhiloxRandom(r, {0, 0}, {0, 0, 0, 0}, 4)": seven,
        "PhiloxRandom<10>(r, {~0u, ~0u}, {~0u, ~0u, ~0u, ~0u}, 4)": np.float32(
            ones % 2**23 / 2**23
        ),
        # The second row's counter wraps to zero.
        "auto c = w.ReinterpretCast<uint32_t>(); "
        "PhiloxRandom<10>(c, {0, 0}, {~2u, ~0u, ~0u, ~0u}, {12, 2, 8}); DataCopy(r, c[8], 8); "
        "r.SetValue(4, 0); r.SetValue(5, 0); r.SetValue(6, 0); r.SetValue(7, 0)": padded(zeros, 4),
    }
    check_calls(tmp_path, "ascend950", INPUTS, cases)


def test_rules(tmp_path):
    order = "r[512].ReinterpretCast<int32_t>()"
    top = f"TopK(r, {order}, a, labels, done, w"
    cases = {
        f"w.SetSize(1280); {top}, 5, TopkTiling(), {{4, 64, 50}})": None,
        f"w.SetSize(1248); {top}, 5, TopkTiling(), {{4, 64, 50}})": "work_too_small",
        f"{top}, 51, TopkTiling(), {{4, 64, 50}})": "invalid_argument",
        f"{top}, 5, TopkTiling(), {{4, 50, 50}})": "invalid_argument",
        "CumSum(r, r, a, {4, 12})": "misaligned",
        "Pad(r, a, {2, 2, 0}, PadTiling{8, 13, 13})": "invalid_argument",
        "Transpose(r, a, TransposeType(13), ConfusionTransposeTiling{2, 3, 4})": "invalid_argument",
        "PhiloxRandom(r, {0, 0}, {0, 0, 0, 0}, 4)": "missing_call",
    }
    check_rules(tmp_path, "ascend910b", INPUTS, cases)


def test_a_config_may_be_a_member_of_a_class_template(tmp_path, monkeypatch):
    sorter = """
        template <typename A, typename B> struct Sorter {
            static constexpr SortConfig config{SortType::RADIX_SORT, true};
            void run(LocalTensor<float> to, LocalTensor<float> from)
            {
                Sort<float, false, config>(to, from, 64);
            }
        };
    """
    monkeypatch.setattr(
        kernel, "KERNEL", kernel.KERNEL.replace('extern "C"', sorter + 'extern "C"')
    )
    report = kernel.run_tile(tmp_path, "Sorter<TPipe, int>().run(y, x);", X[0], "ascend950")
    np.testing.assert_array_equal(kernel.clean_output(report), np.sort(X[0])[::-1])
