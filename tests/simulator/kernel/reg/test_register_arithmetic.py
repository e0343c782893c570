"""The register calls that compute, against numpy."""

import numpy as np
import pytest

from support.registers import Case, c_type, first, run_cases

RANDOM = np.random.default_rng(950)
A, B, C = RANDOM.uniform(-4, 4, (3, 64)).astype("f")
H, G = RANDOM.uniform(-4, 4, (2, 128)).astype("e")
J, K = RANDOM.integers(-(2**31), 2**31, (2, 64), np.int32)
U, V = J.view(np.uint32), K.view(np.uint32)
SHORTS = RANDOM.integers(-(2**15), 2**15, 128, np.int16)
BYTES = RANDOM.integers(0, 256, 256, np.uint8)
LONGS, OTHER_LONGS = RANDOM.integers(-(2**62), 2**62, (2, 64))
DISTANCES = np.arange(64, dtype=np.int32) % 32
TINY = np.full(64, 2.0**-130, "f")
ACTIVE = 21


def wide(array):
    return array.astype("d")


def masked(call, operands, expected):
    """A call whose target `r` starts as the last operand, on the first lanes."""
    kind = c_type(operands[0])
    loads = "".join(f"LOAD({kind}, {name}, {i}); " for i, name in enumerate("abc"[: len(operands)]))
    lines = f"""{loads} LOAD({kind}, r, {len(operands) - 1}); FIRST({kind}, m, {ACTIVE}); {call};
    SHOW(r);"""
    return Case(lines, operands, first(np.asarray(expected).astype(operands[0].dtype), ACTIVE))


def merging(call, active):
    return masked(call, [A, B], A)._replace(expected=np.r_[active[:ACTIVE], B[ACTIVE:]].astype("f"))


def cast(source, target, trait, expected, count=256):
    """`source` is (C++ type, array)."""
    kind, given = source
    lines = f"""static constexpr CastTrait trait = {{{trait}}};
        LOAD({kind}, a, 0); RegTensor<{target}> r; FIRST({kind}, m, {count});
        Cast<{target}, {kind}, trait>(r, a, m); SHOW(r);"""
    return Case(lines, [given], expected)


def trait(layout="UNKNOWN", rounding="UNKNOWN", saturation="UNKNOWN"):
    return f"RegLayout::{layout}, SatMode::{saturation}, ZEROING, RoundMode::{rounding}"


def in_slot(values, slot, slots):
    lanes = np.zeros((len(values), slots), values.dtype)
    lanes[:, slot] = values
    return lanes.ravel()


def tree_sum(rows):
    while rows.shape[-1] > 1:
        rows = rows[..., ::2] + rows[..., 1::2]
    return rows[..., 0]


def padded(values, dtype="f"):
    return np.r_[values, np.zeros(256 // np.dtype(dtype).itemsize - len(values))].astype(dtype)


def with_index(values, index):
    return padded([values[index : index + 1].view("i4")[0], index], "i4")


def carried(call, total, carry):
    lines = f"""LOAD(uint32_t, a, 0); LOAD(uint32_t, b, 1); RegTensor<uint32_t> r, one, zero;
    MaskReg carry, odd;
        Duplicate(one, 1); Duplicate(zero, 0); And(r, a, one, all); Compare(odd, r, one, all);
        {call}; SHOW(r); Select(r, one, zero, carry); SHOW(r);"""
    return Case(lines, [U, V], np.r_[total, carry].astype(np.uint32))


PAIRS = """using Pair = RegTensor<int64_t, RegTraitNumTwo>; Pair a, b, r; uint32_t count = 50;
    LoadAlign(a, in(0, int64_t)); LoadAlign(b, in(1, int64_t));
    MaskReg m = UpdateMask<int64_t, RegTraitNumTwo>(count);"""
COMPLEX = (A + 1j * B).astype("F")
WIDE_U, WIDE_V, ODD = U.astype(np.int64), V.astype(np.int64), (U & 1).astype(np.int64)
NIBBLES = (np.arange(128) % 16 - 8).astype("e")
PACKED_NIBBLES = (NIBBLES[::2].astype("i1") & 15 | NIBBLES[1::2].astype("i1") << 4).view("u1")
COUNTS = np.bincount(BYTES[:200], minlength=256).astype(np.uint16)
EXPONENTS = (BYTES[:128].astype(np.uint16) << 7) + 0x8021

CASES = {
    "Add": masked("Add(r, a, b, m)", [A, B], A + B),
    "Add of int8": masked(
        "Add(r, a, b, m)", [BYTES.view("i1"), BYTES[::-1].view("i1")], BYTES + BYTES[::-1]
    ),
    "Add of int64": masked("Add(r, a, b, m)", [LONGS[:32], LONGS[32:]], LONGS[:32] + LONGS[32:]),
    "Add merging": merging("Add<float, MERGING>(r, a, b, m)", A + B),
    "Sub": masked("Sub(r, a, b, m)", [H, G], H - G),
    "Mul": masked("Mul(r, a, b, m)", [J, K], J * K),
    "Div": masked("Div(r, a, b, m)", [A, B], A / B),
    "Div flushes": masked("Div(r, a, b, m)", [TINY, np.ones(64, "f")], np.zeros(64)),
    "Div keeps subnormals": masked(
        """static constexpr DivSpecificMode mode = {ZEROING, true,
        DivAlgo::PRECISION_0ULP_FTZ_FALSE};"""
        "Div<float, &mode>(r, a, b, m)",
        [TINY, np.ones(64, "f")],
        TINY,
    ),
    "Max": masked("Max(r, a, b, m)", [A, B], np.maximum(A, B)),
    "Min": masked("Min(r, a, b, m)", [J, K], np.minimum(J, K)),
    "And": masked("And(r, a, b, m)", [J, K], J & K),
    "Or": masked("Or(r, a, b, m)", [J, K], J | K),
    "Xor": masked("Xor(r, a, b, m)", [J, K], J ^ K),
    "Not": masked("Not(r, a, m)", [J], ~J),
    "Prelu": masked("Prelu(r, a, b, m)", [A, B], np.where(A > 0, A, A * B)),
    "ShiftLeft": masked("ShiftLeft(r, a, b, m)", [J, DISTANCES], J << DISTANCES),
    "ShiftRight": masked("ShiftRight(r, a, b, m)", [J, DISTANCES], J >> DISTANCES),
    "Adds": masked("Adds(r, a, 1.5f, m)", [H], H + 1.5),
    "Muls": masked("Muls(r, a, 3, m)", [A], A * 3),
    "Maxs": masked("Maxs(r, a, 0.5f, m)", [A], np.maximum(A, 0.5)),
    "Mins": masked("Mins(r, a, -7, m)", [SHORTS], np.minimum(SHORTS, -7)),
    "ShiftLefts": masked("ShiftLefts(r, a, int16_t(3), m)", [U], U << 3),
    "ShiftRights": masked("ShiftRights(r, a, int16_t(3), m)", [SHORTS], SHORTS >> 3),
    "LeakyRelu": masked("LeakyRelu(r, a, 0.25f, m)", [A], np.where(A > 0, A, A / 4)),
    "Abs": masked("Abs(r, a, m)", [A], abs(A)),
    "Neg": masked("Neg(r, a, m)", [J], -J),
    "Relu": masked("Relu(r, a, m)", [A], np.maximum(A, 0)),
    "Exp": masked("Exp(r, a, m)", [A], np.exp(wide(A))),
    "Sqrt": masked("Sqrt(r, a, m)", [abs(A)], np.sqrt(abs(A))),
    "Ln": masked("Ln(r, a, m)", [abs(A)], np.log(wide(abs(A)))),
    "Log": masked("Log(r, a, m)", [abs(A)], np.log(wide(abs(A)))),
    "Log2": masked("Log2(r, a, m)", [abs(A)], np.log2(wide(abs(A)))),
    "Log10": masked("Log10(r, a, m)", [abs(A)], np.log10(wide(abs(A)))),
    "Axpy": masked("Axpy(r, a, 3.f, m)", [A, B], wide(A) * 3 + B),
    "MulAddDst": masked("MulAddDst(r, a, b, m)", [A, B, C], wide(A) * B + C),
    "MulDstAdd": masked("MulDstAdd(r, a, b, m)", [A, B, C], wide(C) * A + B),
    "FusedMulDstAdd": masked("MicroAPI::FusedMulDstAdd(r, a, b, m)", [A, B, C], wide(C) * A + B),
    "AbsSub": masked("AbsSub(r, a, b, m)", [A, B], abs(A - B)),
    "ExpSub": masked("ExpSub(r, a, b, m)", [A, B], np.exp(wide(A - B))),
    "ExpSub of odd halves": Case(
        """LOAD(half, a, 0); LOAD(half, b, 1); RegTensor<float> r;
        ExpSub<float, half, RegLayout::ONE>(r, a, b, all); SHOW(r);""",
        [H, G],
        np.exp(wide(H.astype("f") - G))[1::2].astype("f"),
    ),
    "MulsCast": Case(
        """LOAD(float, a, 0); RegTensor<half> r;
        MulsCast<half, float, float, RegLayout::ONE>(r, a, 3.f, all); SHOW(r);""",
        [A],
        in_slot((A * 3).astype("e"), 1, 2),
    ),
    "Mull": Case(
        "LOAD(int32_t, a, 0); LOAD(int32_t, b, 1); Mull(a, b, a, b, all); SHOW(a); SHOW(b);",
        [J, K],
        (J.astype(np.int64) * K).view("i4").reshape(64, 2).T.ravel(),
    ),
    "Add with carry": carried("Add(carry, r, a, b, all)", U + V, WIDE_U + WIDE_V >= 2**32),
    "AddC": carried(
        "AddC(carry, r, a, b, odd, all)", WIDE_U + WIDE_V + ODD, WIDE_U + WIDE_V + ODD >= 2**32
    ),
    "Sub with carry": carried("Sub(carry, r, a, b, all)", U - V, U >= V),
    "SubC": carried(
        "SubC(carry, r, a, b, odd, all)", WIDE_U - WIDE_V - 1 + ODD, WIDE_U - WIDE_V - 1 + ODD >= 0
    ),
    "Compare and Select": masked(
        "MaskReg p; Compare<float, CMPMODE::GE>(p, a, b, m); Duplicate(r, 0); Select(r, c, r, p)",
        [A, B, C],
        C * (A >= B) + 0,
    ),
    "Compares": masked(
        "MaskReg p; Compares<half, CMPMODE::LT>(p, a, 1, m); Duplicate(r, 0); Select(r, a, r, p)",
        [H],
        np.where(H < 1, H, 0),
    ),
    "CompareScalar": masked(
        "MaskReg p; CompareScalar(p, a, 5, m); Duplicate(r, 9, p)",
        [DISTANCES],
        9 * (DISTANCES == 5),
    ),
    "Duplicate merging": merging("Duplicate<float, MERGING>(r, 2.f, m)", np.full(64, 2)),
    "Duplicate of a lane": masked("Duplicate(r, a, m)", [A], np.full(64, A[0])),
    "Move": merging("Move(r, a, m)", A),
    "Copy": merging("MicroAPI::Copy(r, a)", A)._replace(expected=A),
    "Arange": Case(
        "RegTensor<int8_t> r; Arange(r, 100); SHOW(r);", [], (np.arange(256) + 100).astype("i1")
    ),
    "Arange down": Case(
        "RegTensor<float> r; Arange<float, IndexOrder::DECREASE_ORDER>(r, 0.5f); SHOW(r);",
        [],
        np.arange(64, dtype="f")[::-1] + 0.5,
    ),
    "Truncate": masked("Truncate<float, RoundMode::CAST_FLOOR>(r, a, m)", [A], np.floor(A)),
    "Cast of even halves": cast(
        ("half", H), "float", trait("ZERO"), first(H[::2].astype("f"), 11), ACTIVE
    ),
    "Cast of odd halves": cast(
        ("half", H), "float", trait("ONE"), first(H[1::2].astype("f"), 10), ACTIVE
    ),
    "Cast into a slot": cast(
        ("float", A), "half", trait("ONE", "CAST_RINT"), in_slot(first(A.astype("e"), 9), 1, 2), 9
    ),
    "Cast from a quarter": cast(
        ("int8_t", BYTES), "int32_t", trait("TWO"), BYTES.view("i1")[2::4].astype("i4")
    ),
    "Cast into a quarter": cast(
        ("int32_t", J >> 22),
        "uint8_t",
        trait("THREE", saturation="NO_SAT"),
        in_slot((J >> 22).clip(0, 255).astype("u1"), 3, 4),
    ),
    "Cast of one width": cast(
        ("float", A), "int32_t", trait(rounding="CAST_CEIL"), np.ceil(A).astype("i4")
    ),
    "Cast to int4": cast(
        ("half", NIBBLES), "int4x2_t", trait("ONE", "CAST_RINT"), in_slot(PACKED_NIBBLES, 1, 4)
    ),
    "Cast from int4": cast(
        ("int4x2_t", in_slot(PACKED_NIBBLES, 2, 4)), "half", trait("TWO"), NIBBLES
    ),
    "Cast to e8m0": cast(
        ("bfloat16_t", EXPONENTS), "fp8_e8m0_t", trait("ZERO"), in_slot(BYTES[:128], 0, 2)
    ),
    "Cast from e8m0": cast(
        ("fp8_e8m0_t", np.arange(256, dtype="u1")),
        "bfloat16_t",
        trait("ONE"),
        np.r_[np.arange(1, 255, 2) << 7, 0x7FC0].astype("u2"),
    ),
    "sum": masked("Reduce(r, a, m)", [A], padded([tree_sum(first(A, ACTIVE))])),
    "sum of int16": Case(
        "LOAD(int16_t, a, 0); RegTensor<int32_t> r; ReduceSum(r, a, all); SHOW(r);",
        [SHORTS],
        padded([SHORTS.sum()], "i4"),
    ),
    "maximum": masked("Reduce<ReduceType::MAX>(r, a, m)", [A], A)._replace(
        expected=with_index(A, A[:ACTIVE].argmax())
    ),
    "maximum of zeros": masked(
        "ReduceMaxWithDataBlock(r, a, all)", [np.resize(np.float32([-0.0, 0.0]), 64)], np.zeros(64)
    ),
    "minimum": masked("ReduceMin(r, a, m)", [J], J)._replace(
        expected=with_index(J, J[:ACTIVE].argmin())
    ),
    "sums of blocks": masked(
        "ReduceDataBlock(r, a, m)", [A], padded(tree_sum(first(A, ACTIVE).reshape(8, 8)))
    ),
    "maxima of blocks": masked(
        "ReduceMaxWithDataBlock(r, a, m)",
        [J],
        padded([J[:8].max(), J[8:16].max(), J[16:ACTIVE].max(), *[-(2**31)] * 5], "i4"),
    ),
    "sums of pairs": masked(
        "PairReduceElem(r, a, m)", [A], padded(tree_sum(first(A, ACTIVE).reshape(32, 2)))
    ),
    "Histograms": Case(
        """LOAD(uint8_t, a, 0); RegTensor<uint16_t> r; FIRST(uint8_t, m, 200); Duplicate(r, 1);
        Histograms<uint8_t, uint16_t, HistogramsBinType::BIN0, HistogramsType::FREQUENCY>(r, a, m);
        SHOW(r); Duplicate(r, 0);
        Histograms<uint8_t, uint16_t, HistogramsBinType::BIN1, HistogramsType::ACCUMULATE>(r, a,
        m); SHOW(r);""",
        [BYTES],
        np.r_[COUNTS[:128] + 1, COUNTS.cumsum()[128:]].astype("u2"),
    ),
    "a pair": Case(
        f"{PAIRS} Sub(r, a, b, m); StoreAlign(to(int64_t), r, m);",
        [LONGS, OTHER_LONGS],
        first(LONGS - OTHER_LONGS, 50),
    ),
    "the halves of a pair": Case(
        f"{PAIRS} SHOW(a.reg[0]); SHOW(a.reg[1]);",
        [LONGS, OTHER_LONGS],
        LONGS.view("i4").reshape(64, 2).T.ravel(),
    ),
    "a pair compared and cast": Case(
        f"""{PAIRS} static constexpr CastTrait trait = {{{trait("ZERO", "CAST_RINT")}}};
        RegTensor<float> narrow;
        Compare<int64_t, CMPMODE::LT>(m, a, b, m); Cast<float, int64_t, trait>(narrow, a, m);
        SHOW(narrow);""",
        [LONGS, OTHER_LONGS],
        first(np.where(LONGS < OTHER_LONGS, LONGS.astype("f"), 0), 50),
    ),
    "magnitudes": Case(
        """RegTensor<complex64, RegTraitNumTwo> a; LoadAlign(a, in(0, complex64));
        RegTensor<float> r; Abs(r, a, all); SHOW(r);""",
        [COMPLEX],
        np.hypot(wide(A), wide(B)).astype("f"),
    ),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    halves = [dict(list(CASES.items())[part::2]) for part in range(2)]
    return {
        name: it
        for cases in halves
        for name, it in run_cases(tmp_path_factory.mktemp("reg"), cases).items()
    }


@pytest.mark.parametrize("name", CASES)
def test_call(results, name):
    np.testing.assert_array_equal(results[name], CASES[name].expected)
