"""The register calls that load, store, make masks and move lanes, against numpy."""

import numpy as np
import pytest

from support.registers import Case, first, run_cases

RANDOM = np.random.default_rng(3510)
DATA = RANDOM.integers(1, 256, 1024, np.uint8)
B8, B16, B32, B64 = (DATA.view(f"u{size}") for size in (1, 2, 4, 8))
ORDER = RANDOM.permutation(128).astype(np.uint16)
BITS = np.unpackbits(DATA, bitorder="little")
LANES = np.arange(256)
P, Q = BITS[:256], BITS[256:512]
CHOSEN = B32[:64][P[::4] == 1]

LOADS = {
    "NORM": B8[:256],
    "BRC_B8": np.full(256, B8[0]),
    "BRC_B16": np.full(128, B16[0]),
    "BRC_B32": np.full(64, B32[0]),
    "US_B8": B8[:128].repeat(2),
    "US_B16": B16[:64].repeat(2),
    "DS_B8": B8[:512:2],
    "DS_B16": B16[:256:2],
    "UNPACK_B8": B8[:128].astype("u2"),
    "UNPACK_B16": B16[:64].astype("u4"),
    "UNPACK_B32": B32[:32].astype("u8"),
    "UNPACK4_B8": B8[:64].astype("u4"),
    "BLK": np.tile(B8[:32], 8),
    "E2B_B16": B16[:8].repeat(16),
    "E2B_B32": B32[:8].repeat(8),
}
# Under a mask of the first 41 bytes.
STORES = {
    "NORM_B8": first(B8[:256], 41),
    "NORM_B16": first(B16[:128], 21),
    "NORM_B32": first(B32[:64], 11),
    "FIRST_ELEMENT_B8": first(B8[:256], 1),
    "FIRST_ELEMENT_B16": first(B16[:128], 1),
    "FIRST_ELEMENT_B32": first(B32[:64], 1),
    "PACK_B16": first(B16[:256].astype("u1"), 21),
    "PACK_B32": first(B32[:128].astype("u2"), 11),
    "PACK_B64": first(B64[:64].astype("u4"), 6),
    "PACK4_B32": first(B32.astype("u1"), 11),
}
PATTERNS = {
    "ALL": LANES < 128,
    "VL3": LANES < 3,
    "VL64": LANES < 64,
    "H": LANES < 64,
    "Q": LANES < 32,
}
PATTERNS |= {"M3": LANES % 3 == 0, "M4": LANES % 4 == 0, "ALLF": LANES < 0}
MASKS = "MaskReg p, q, r, s; LoadAlign(p, in(0, uint8_t)); LoadAlign(q, in(0, uint8_t) + 32);"


def case(lines, expected, *inputs):
    return Case(lines, [DATA, *inputs], np.ascontiguousarray(expected))


def packed(bits):
    return np.packbits(bits, bitorder="little")


def mask_case(lines, bits):
    """The lines leave their result in `r`."""
    return case(f"{MASKS} {lines}; StoreAlign(to(uint8_t), r);", packed(bits))


def woven(even, odd):
    return np.stack([even, odd], 1).reshape(-1, *even.shape[1:])


def placed(values, places, size):
    result = np.zeros((size, *values.shape[1:]), values.dtype)
    result[places] = values
    return result.ravel()


CONTIGUOUS = {
    **{
        f"load {name}": case(
            f"""RegTensor<uint8_t> r; LoadAlign<uint8_t, LoadDist::DIST_{name}>(r, in(0, uint8_t));
            SHOW(r);""",
            lanes,
        )
        for name, lanes in LOADS.items()
    },
    **{
        f"store {name}": case(
            f"""LOAD(uint8_t, a, 0); FIRST(uint8_t, m, 41);
            StoreAlign<uint8_t, StoreDist::DIST_{name}>(to(uint8_t), a, m);""",
            lanes,
        )
        for name, lanes in STORES.items()
    },
    **{
        f"DINTLV and INTLV of {8 * size} bits": case(
            f"""RegTensor<uint8_t> a, b; MaskReg none = CreateMask<uint8_t, MaskPattern::ALLF>();
            DataCopy<uint8_t, LoadDist::DIST_DINTLV_B{8 * size}>(a, b, in(0, uint8_t));
            DataCopy<uint8_t, StoreDist::DIST_INTLV_B{8 * size}>(to(uint8_t), b, a, none);""",
            DATA[:512].view(f"u{size}").reshape(-1, 2)[:, ::-1].ravel(),
        )
        for size in (1, 2, 4)
    },
    "a mask with holes": case(
        f"{MASKS} LOAD(uint16_t, a, 0); StoreAlign(to(uint16_t), a, p);", B16[:128] * P[::2]
    ),
    "pointers that move": case(
        """auto *from = in(0, float), *at = to(float); uint32_t count = 100; RegTensor<float> r;
        for (uint16_t i = 0; i < 2; ++i) {
            MaskReg m = UpdateMask<float>(count);
            LoadAlign<float, UPDATE>(r, from, 128); StoreAlign<float, UPDATE>(at, r, 64, m);
        }""",
        first(np.r_[B32[:64], B32[128:192]], 100),
    ),
    "address registers": case(
        """RegTensor<half> r; FIRST(half, m, 16);
        for (uint16_t i = 0; i < 2; ++i) for (uint16_t j = 0; j < 3; ++j) {
            LoadAlign(r, in(0, half), CreateAddrReg<half>(i, 48, j, 16));
            StoreAlign(to(half), r, CreateAddrReg<half>(i, 16, j, 32), m);
        }""",
        B16[:96].reshape(2, 3, 16).transpose(1, 0, 2).ravel(),
    ),
    "load of blocks": case(
        """RegTensor<float> r; FIRST(float, m, 17);
        LoadAlign<float, DataCopyMode::DATA_BLOCK_COPY>(r, in(0, float), 3, m); SHOW(r);""",
        first(B32.reshape(-1, 8)[:24:3].ravel(), 24),
    ),
    "store of blocks": case(
        """LOAD(float, a, 0); FIRST(float, m, 17); auto* at = to(float);
        StoreAlign<float, DataCopyMode::DATA_BLOCK_COPY, PostLiteral::POST_MODE_NORMAL>(at, a, 2,
        1, m);""",
        placed(first(B32[:24], 17).reshape(3, 8), [1, 3, 5], 16),
    ),
    "unaligned": case(
        """auto *from = in(0, half) + 3, *at = to(half) + 5; RegTensor<half> r;
        UnalignReg loaded, stored;
        LoadUnAlignPre(loaded, from);
        for (uint16_t i = 0; i < 3; ++i) { LoadUnAlign(r, loaded, from, 70);
        StoreUnAlign(at, r, stored, 70); }
        StoreUnAlignPost(at, stored, 0);""",
        placed(B16[3:213], slice(5, 215), 256),
    ),
    "unaligned by address register": case(
        """auto *from = in(0, float) + 1, *at = to(float) + 2; RegTensor<float> r;
        UnalignReg loaded, stored;
        AddrReg offset = CreateAddrReg<float>(1, 9);
        DataCopyUnAlignPre(loaded, from, offset); DataCopyUnAlign(r, loaded, from, offset, 0);
        DataCopyUnAlign(at, r, stored, offset); DataCopyUnAlignPost(at, stored, offset);""",
        placed(B32[10:74], slice(11, 75), 128),
    ),
    "Load and Store": case(
        "RegTensor<float> r; Load(r, in(0, float) + 3); Store(to(float) + 1, r, 7);",
        placed(B32[3:10], slice(1, 8), 128),
    ),
    "Gather": case(
        """LOAD(uint16_t, i, 1); RegTensor<half> r; FIRST(half, m, 99);
        Gather(r, in(0, half), i, m); SHOW(r);""",
        first(B16[ORDER], 99),
        ORDER,
    ),
    "Gather of bytes": case(
        """LOAD(uint16_t, i, 1); RegTensor<int16_t> r; DataCopyGather(r, in(0, int8_t), i, all);
        SHOW(r);""",
        B8[ORDER].astype("u2"),
        ORDER,
    ),
    "Gather of a pair": case(
        """LOAD(uint32_t, i, 1); RegTensor<int64_t, RegTraitNumTwo> r;
        Gather(r, in(0, int64_t), i, all); StoreAlign(to(int64_t), r, all);""",
        B64[ORDER[:64]],
        ORDER.astype("u4"),
    ),
    "GatherB": case(
        "LOAD(uint32_t, i, 1); RegTensor<float> r; GatherB(r, in(0, float), i, all); SHOW(r);",
        B32.reshape(-1, 8)[ORDER[:8] % 32].ravel(),
        ORDER.astype("u4") % 32 * 32,
    ),
    "Scatter": case(
        "LOAD(uint16_t, i, 1); LOAD(half, a, 0); FIRST(half, m, 99); Scatter(to(half), a, i, m);",
        placed(B16[:99], ORDER[:99], 128),
        ORDER,
    ),
    "Scatter of bytes": case(
        "LOAD(uint16_t, i, 1); LOAD(int8_t, a, 0); DataCopyScatter(to(int8_t), a, i, all);",
        placed(B8[:256:2], ORDER, 128),
        ORDER,
    ),
}
REARRANGED = {
    **{
        f"pattern {name}": mask_case(
            f"r = CreateMask<half, MaskPattern::{name}>()", woven(lanes[:128], LANES[:128] < 0)
        )
        for name, lanes in PATTERNS.items()
    },
    "mask Not": mask_case("Not(r, p, q)", (1 - P) & Q),
    "mask And": mask_case("And(r, p, q, all)", P & Q),
    "mask Or": mask_case("MaskOr(r, p, q, all)", P | Q),
    "mask Xor": mask_case("Xor(r, p, q, all)", P ^ Q),
    "mask Move": mask_case("Move(s, p); MaskMov(r, s, q)", P & Q),
    "mask Select": mask_case("Not(s, q, all); Select(r, q, s, p)", P == Q),
    "mask Interleave": mask_case(
        "Interleave<float>(s, r, p, q)", woven(P.reshape(-1, 4), Q.reshape(-1, 4)).ravel()[256:]
    ),
    "mask DeInterleave": mask_case(
        "MaskDeInterleave<half>(s, r, p, q)", BITS[:512].reshape(-1, 2)[1::2].ravel()
    ),
    "mask Pack": mask_case(
        "Pack<HighLowPart::HIGHEST>(r, p)", placed(P[::2], slice(128, 256), 256)
    ),
    "mask UnPack": mask_case("UnPack(r, p)", placed(P[:128], slice(0, 256, 2), 256)),
    "mask load US": mask_case(
        "LoadAlign<uint8_t, MaskDist::DIST_US>(r, in(0, uint8_t) + 16)", P[128:].repeat(2)
    ),
    "mask load DS": mask_case(
        "LoadAlign<uint8_t, MaskDist::DIST_DS>(r, in(0, uint8_t))", BITS[:512:2]
    ),
    "mask store PACK": case(
        f"{MASKS} StoreAlign<uint8_t, MaskDist::DIST_PACK>(to(uint8_t), p);", packed(P[::2])
    ),
    "mask store unaligned": case(
        f"""{MASKS} auto* at = to(uint32_t); UnalignReg u; StoreUnAlign(at, p, u);
        StoreUnAlign(at, q, u); StoreUnAlignPost(at, u, 0);""",
        packed(BITS[:512:4]),
    ),
    "MaskGenWithRegTensor": mask_case(
        "LOAD(uint32_t, a, 0); MaskGenWithRegTensor<uint32_t, 2>(r, a)", P[128:192].repeat(4)
    ),
    "MoveMask": mask_case(
        "SetVectorMask<half>(1, 6); r = MoveMask<half>(); ResetMask()",
        np.isin(LANES // 2, [1, 2, 64]),
    ),
    "Interleave": case(
        "LOAD(half, a, 0); LOAD(half, b, 1); Interleave(a, b, a, b); SHOW(a); SHOW(b);",
        woven(B16[:128], ORDER),
        ORDER,
    ),
    "DeInterleave": case(
        "LOAD(half, a, 0); LOAD(half, b, 1); DeInterleave(a, b, a, b); SHOW(a); SHOW(b);",
        np.r_[B16[:128], ORDER].reshape(-1, 2).T.ravel(),
        ORDER,
    ),
    "Pack": case(
        """LOAD(int32_t, a, 0); RegTensor<uint16_t> r; Pack(r, a); SHOW(r);
        Pack<uint16_t, int32_t, HighLowPart::HIGHEST>(r, a); SHOW(r);""",
        placed(np.tile(B32[:64].astype("u2"), (2, 1)), [0, 3], 4),
    ),
    "UnPack": case(
        """LOAD(int8_t, a, 0); RegTensor<int16_t> r; UnPack(r, a); SHOW(r);
        UnPack<uint16_t, uint8_t, HighLowPart::HIGHEST>((RegTensor<uint16_t>&)r,
        (RegTensor<uint8_t>&)a); SHOW(r);""",
        np.r_[B8[:128].view("i1"), B8[128:256]].astype("i2"),
    ),
    "Gather in a register": case(
        "LOAD(half, a, 0); LOAD(uint16_t, i, 1); Gather(a, a, i); SHOW(a);",
        B16[ORDER * 5 % 128],
        ORDER * 5,
    ),
    "Squeeze": case(
        f"{MASKS} LOAD(float, a, 0); Squeeze(a, a, p); SHOW(a);",
        placed(CHOSEN, slice(len(CHOSEN)), 64),
    ),
    "Squeeze and store": case(
        f"""{MASKS} LOAD(uint32_t, a, 0); RegTensor<uint32_t> kept; UnalignReg u;
        ClearSpr<SpecialPurposeReg::AR>();
        for (uint16_t i = 0; i < 2; ++i) {{
            GatherMask<uint32_t, Reg::GatherMaskMode::STORE_REG>(kept, a, p);
            StoreUnAlign(to(uint32_t) + 1, kept, u);
        }}
        StoreUnAlignPost(to(uint32_t) + 1, u);
        *to(uint32_t) = GetSpr<SpecialPurposeReg::AR>();""",
        np.r_[2 * CHOSEN.nbytes, CHOSEN, CHOSEN, 0].astype("u4"),
    ),
    "Unsqueeze": case(
        f"{MASKS} RegTensor<int16_t> a; Unsqueeze(a, p); SHOW(a);",
        (P[::2].cumsum() - P[::2]).astype("i2"),
    ),
}
CASES = CONTIGUOUS | REARRANGED


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return run_cases(tmp_path_factory.mktemp("reg"), CONTIGUOUS) | run_cases(
        tmp_path_factory.mktemp("reg"), REARRANGED
    )


@pytest.mark.parametrize("name", CASES)
def test_call(results, name):
    np.testing.assert_array_equal(results[name], CASES[name].expected)
