"""Projects that lean on a repository, on the vendor's libraries, and on CANN's build."""

import shutil
import textwrap
from pathlib import Path

import numpy as np
import pytest

import opsmith
from opsmith.simulator.kernel.build.compiler import HOME, find_compiler
from opsmith.simulator.kernel.build.project import read_project
from opsmith.simulator.kernel.build.repository import nearest_first
from opsmith.simulator.kernel.build.settings import dependencies
from opsmith.simulator.kernel.options import kernel_options
from support.kernel import HOST, probe_operator, write_project

X = np.arange(8, dtype=np.float32)

# Seed has no inputs. Its tiling function is in a sibling, its tiling class is its own, and each
# number that it stores comes from another part of the repository.
FORK = {
    "fork/CMakeLists.txt": "",
    "fork/common/inc/op_kernel/platform.h": "constexpr int FROM_INC = 3;",
    "fork/common/inc/op_host/tiling_util.h": "namespace Fork { int64_t FromCommon(); }",
    "fork/common/inc/op_host/infershape_reduce_util.h": "#error opbase has this name too",
    "fork/common/src/op_host/shared.cpp": "namespace Fork { long FromCommon() { return 5; } }",
    "fork/common/src/op_host/unrelated.cpp": "#error nothing needs this file",
    "fork/norm/base/op_kernel/arch35/base.h": """
        #include "../../inc/platform.h"
        __aicore__ inline void Store(AscendC::GlobalTensor<int64_t>& y, int place, int64_t value)
        {
            AscendC::DataCacheCleanAndInvalid<int64_t, AscendC::CacheLine::ENTIRE_DATA_CACHE>(y);
            y.SetValue(place, value);
            AscendC::DataCacheCleanAndInvalid<int64_t, AscendC::CacheLine::ENTIRE_DATA_CACHE>(y);
        }""",
    "fork/experimental/norm/base/op_kernel/arch35/base.h": "#error the nearer one is meant",
    "fork/norm/base/op_host/base_tiling.h": """
        struct Base { virtual long Own(); long Twice(); auto RegisteredAs() { return "Norm"; } };
        inline int classes;""",
    "fork/norm/base/op_host/norm_class.cpp": """
        #include "base_tiling.h"
        #define REGISTER_NORM_TEMPLATE(op) static int added = ++classes
        REGISTER_NORM_TEMPLATE(Norm);""",
    "fork/random/seed/op_host/fallback.cpp": "IMPL_OP(Seed).OpExecuteFunc(NeedsAclnn);",
    "fork/norm/base/op_host/helpers.cpp": """
        #include "base_tiling.h"
        int64_t Base::Own() { return 0; }
        int64_t Base::Twice() { return 2 * Own(); }""",
    "fork/norm/base/op_host/base_tiling.cpp": """
        #include "register/op_impl_registry.h"
        ge::graphStatus TileSeed(gert::TilingContext* context);
        IMPL_OP_OPTILING(Seed).Tiling(TileSeed);""",
    "fork/random/seed/CMakeLists.txt": """
        add_modules_sources(OPTYPE seed COMPUTE_UNIT ascend950 TILING_DIR arch35 DEPENDENCIES base)
        add_kernel_sources(KERNEL_SRC arch35/seed.cpp
            COMPUTE_UNITS ascend950 OPTIONS -DOPTION=11)""",
    "fork/random/seed/op_host/seed_def.cpp": """
        #include "register/op_def_registry.h"
        namespace ops {
        struct Seed : OpDef {
            explicit Seed(const char* name) : OpDef(name) {
                Output("y").DataType({ge::DT_INT64});
                AICore().AddConfig("ascend950");
            }
        };
        OP_ADD(Seed);
        }""",
    "fork/random/seed/op_host/fallback_seed.cpp": "IMPL_OP(Seed).OpExecuteFunc(RunInference);",
    "fork/random/seed/op_host/arch22/seed_tiling.cpp": "IMPL_OP_OPTILING(Seed).Tiling(Another);",
    "fork/random/seed/op_host/arch35/seed_tiling.cpp": """
        #include "atvoss/elewise/tiling.h"
        #include "base/op_host/base_tiling.h"
        #include "op_host/infershape_reduce_util.h"
        #include "op_host/tiling_util.h"
        #include "register/tilingdata_base.h"
        #include "tiling/tiling_api.h"
        BEGIN_TILING_DATA_DEF(Sizes)
        TILING_DATA_FIELD_DEF(int64_t, l1);
        END_TILING_DATA_DEF;
        BEGIN_TILING_DATA_DEF(SeedTiling)
        TILING_DATA_FIELD_DEF_ARR(int64_t, 4, numbers);
        TILING_DATA_FIELD_DEF_STRUCT(Sizes, sizes);
        END_TILING_DATA_DEF;
        struct Mine : Base { int64_t Own() override { return classes; } };
        [[gnu::weak]] int Optional(int), Absent(int);
        size_t SizeOf(optiling::TilingDef& any) { return any.GetDataSize(); }
        ge::graphStatus TileSeed(gert::TilingContext* context)
        {
            SeedTiling tiling;
            tiling.SetDataPtr(context->GetRawTilingData()->GetData());
            string soc;
            context->GetPlatformInfo()->GetPlatformRes("version", "Short_SoC_version", soc);
            bool isNew = soc == "Ascend950";
            int64_t numbers[] = {Mine().Twice(), Fork::FromCommon(), FromOpbase(), isNew};
            tiling.set_numbers(numbers);
            using Places = gert::TensorPlacementUtils;
            if (Places::IsOnHost(gert::Tensor().GetPlacement())) return ge::GRAPH_FAILED;
            if (!Optional || Absent || sizeof(matmul_tiling::half) != 8) return ge::GRAPH_FAILED;
            uint64_t l1;
            platform_ascendc::PlatformAscendC chip(context->GetPlatformInfo());
            chip.GetCoreMemSize(platform_ascendc::CoreMemType::L1, l1);
            Sizes copy;
            copy = tiling.sizes;  // as in CANN, the two now share their data
            copy.set_l1(l1);
            context->GetRawTilingData()->SetDataSize(SizeOf(tiling));
            return context->SetBlockDim(1 + context->GetTilingCond());
        }""",
    "fork/norm/base/op_host/optional.cpp": "int Optional(int x) { return x; }",
    "fork/random/seed/op_host/arch35/named.h": "REGISTER_TILING_DATA_CLASS(Seed, SeedTiling)",
    "fork/random/seed/op_host/arch35/named.cpp": '#include "named.h"',
    "fork/random/seed/op_kernel/seed.cpp": "#error this entry is for another chip",
    "fork/random/seed/op_kernel/arch35/seed.cpp": """
        #include "../kernel_operator.h"
        #include "platform/platform_info.h"
        #include "../../base/arch35/base.h"
        #include "atvoss/util/dag.h"
        extern "C" __global__ __aicore__ void seed(GM_ADDR yAt, GM_ADDR, GM_ADDR given)
        {
            GET_TILING_DATA(tiling, given);
            AscendC::GlobalTensor<int64_t> y;
            y.SetGlobalBuffer((__gm__ int64_t*)yAt);
            for (int place = 0; place < 4; ++place) Store(y, place, tiling.numbers[place]);
            Store(y, 4, tiling.sizes.l1);
            Store(y, 5, FROM_INC * OPTION * FROM_ATVOSS * __DAV_C310__);
            Store(y, 6, USERS);
        }""",
    "opbase/include/op_common/op_host/infershape_reduce_util.h": "",
    "opbase/pkg_inc/op_common/atvoss/util/dag.h": "constexpr int FROM_ATVOSS = 10;",
    "opbase/pkg_inc/op_common/atvoss/elewise/tiling.h": "int FromOpbase();",
    "opbase/src/op_common/atvoss/elewise/tiling.cpp": "int FromOpbase() { return 7; }",
}


@pytest.fixture
def seed(tmp_path, write, monkeypatch):
    monkeypatch.delenv("OPSMITH_VENDOR", raising=False)
    for name, text in FORK.items():
        write(name, textwrap.dedent(text) + "\n")
    return tmp_path / "fork/random/seed"


def test_a_project_may_call_the_chip_what_cann_8_5_did(seed):
    for file in (seed / "CMakeLists.txt", seed / "op_host/seed_def.cpp"):
        file.write_text(file.read_text().replace("ascend950", "ascend910_95"))
    project = read_project(seed, kernel_options())
    (op,), chip = project.operators(), opsmith.load().chip("ascend950")
    assert op.chip("ascend950").signatures == op.chip("ascend910_95").signatures
    assert project.kernel_file(op, chip) == ("op_kernel/arch35/seed.cpp", "seed")
    assert project.unit(chip) == "ascend910_95"


def test_a_cache_variable_may_name_the_projects_that_one_needs(seed):
    (seed / "CMakeLists.txt").write_text('set(seed_depends norm/base common CACHE INTERNAL "Why")')
    assert dependencies(seed, "ascend950") == ["base", "common"]


def test_a_project_is_built_from_its_repository_and_the_opbase_beside_that(seed, tmp_path):
    device = opsmith.Device("ascend950", defines={"USERS": 13})
    y = device.launch(seed, out_shapes=[(7,)])
    assert np.asarray(y).tolist() == [2, 5, 7, 1, 512 * 1024, 330, 13]

    (fault,) = device.profile(seed, out_shapes=[(6,)]).faults
    assert (fault.file, fault.line) == (f"{tmp_path}/fork/norm/base/op_kernel/arch35/base.h", 6)

    shutil.rmtree(tmp_path / "opbase/src")
    with pytest.raises(opsmith.KernelError, match=r"ATVOSS's sources.*git clone \S*opbase"):
        device.launch(seed, out_shapes=[(7,)])
    shutil.rmtree(tmp_path / "opbase")
    (tmp_path / "fork/common/inc/op_host/infershape_reduce_util.h").unlink()
    with pytest.raises(opsmith.KernelError, match=r"^[^\n]*git clone \S*opbase[^\n]*--vendor$"):
        device.launch(seed, out_shapes=[(7,)])


def test_the_vendors_code_is_where_the_user_says(seed, tmp_path, monkeypatch):
    def opbase(*vendor):
        return read_project(seed, kernel_options(vendor=vendor)).vendor.opbase

    copy = shutil.copytree(tmp_path / "opbase", tmp_path / "more/opbase")
    assert (opbase(), opbase(copy), opbase(copy.parent)) == (tmp_path / "opbase", copy, copy)
    monkeypatch.setenv("OPSMITH_VENDOR", str(copy))
    assert opbase() == copy
    with pytest.raises(opsmith.InputError, match="no checkout of opbase or asc-devkit"):
        opbase(seed)


def launch_probe(project, **keywords):
    return opsmith.Device("ascend910b").launch(project, X, op=probe_operator(), **keywords)


def test_an_experimental_namesake_is_only_for_its_own_kind():
    files = ["/r/experimental/a/zero/op_host/t.cpp", "/r/math/zero/op_host/arch35/deep/t.cpp"]
    assert nearest_first(files, Path("/r/conversion/zeros"))[0] == Path(files[1])
    assert nearest_first(files, Path("/r/experimental/b/zeros"))[0] == Path(files[0])


def test_a_standalone_projects_host_files_are_cpp11(tmp_path):
    host = HOST.replace("size_t own", "auto same = [](auto it) { return it; }; size_t own")
    project = write_project(tmp_path, "", host)
    (project / "op_host/CMakeLists.txt").write_text("npu_op_code_gen(SRC ${sources} PACKAGE p)")
    with pytest.raises(opsmith.KernelError, match=r"(?s)probe.cpp:\d+.*op_build.*-std=c\+\+11"):
        launch_probe(project)


def test_every_host_stand_in_is_cpp11(tmp_path):
    # closed_search.h is a source, which is built with a repository's headers.
    headers = sorted(
        it for it in (HOME / "include/host").rglob("*.h") if it.stem != "closed_search"
    )
    headers.append(HOME / "include/common/opsmith/template_key.h")
    (tmp_path / "all.cpp").write_text("".join(f'#include "{it}"\n' for it in headers))
    compiler = find_compiler()
    compiler.run(tmp_path, "-std=c++11", "-fsyntax-only", *compiler.includes("host"), "all.cpp")


STUBS = HOST.replace(
    "IMPL_OP(Probe)",
    """
    ge::graphStatus Types(gert::InferDataTypeContext* context)
    {
        return context->SetOutputDataType(0, ge::DT_DOUBLE);
    }
    IMPL_OP(Probe).InferDataType(Types)""",
)


def test_stub_inference_is_named_in_place_of_the_kernel(tmp_path):
    project = write_project(tmp_path, "yGm.SetValue(64, 0);", STUBS)
    with pytest.raises(opsmith.KernelError, match="InferDataType gives float64 for 'y'"):
        launch_probe(project)
    with pytest.raises(opsmith.KernelError, match=r"only copies input 0.*--out-shapes"):
        launch_probe(project, out_dtypes=["float32"])
    with pytest.raises(opsmith.KernelError, match="out_of_bounds") as caught:
        launch_probe(project, out_dtypes=["float32"], size=9)
    assert "InferShape" not in str(caught.value)


def test_an_in_place_output_may_have_another_shape(tmp_path):
    project = write_project(tmp_path, "")
    (declaration := tmp_path / "probe.yaml").write_text(
        "{op: Probe, inputs: [x], outputs: [x], signatures: [{x: float32, out.x: x}], "
        "chips: [ascend950], attrs: {a: {type: int, default: 1}, b: {type: int, default: 6}, "
        "c: {type: int, default: 0}}}"
    )
    device = opsmith.Device("ascend950", opsmith.load(declaration), defines={"DTYPE_Y": "float"})
    y = device.launch(project, X, out_shapes=[(2, 4)])
    assert np.asarray(y).tolist() == X.reshape(2, 4).tolist()


def test_an_operator_with_no_outputs_is_launched(tmp_path):
    lines = 'printf("%d", int(xGm.GetValue(3))); xGm.SetValue(0, 1);'
    project = write_project(tmp_path, lines, HOST)
    kernel = project / "op_kernel/probe.cpp"
    text = kernel.read_text().replace("GM_ADDR yAt, ", "").replace("yAt", "xAt")
    kernel.write_text(text.replace("DTYPE_Y", "DTYPE_X"))
    declaration = tmp_path / "probe.yaml"
    declaration.write_text(
        "{op: Probe, inputs: [x], outputs: [], signatures: [{x: float32}], chips: [ascend910b], "
        "attrs: {a: {type: int, default: 1}, b: {type: int, default: 0}, "
        "c: {type: int, default: 0}}}"
    )
    report = opsmith.Device("ascend910b", opsmith.load(declaration)).profile(project, X)
    assert (report.outputs, report.faults, report.printed) == ((), [], "3")
    assert [it.rule for it in report.warnings] == ["store_to_state"]


def test_what_production_kernels_take_for_granted(tmp_path):
    lines = """
        static_assert(Std::IsSame<TypeFromId<DT_FLOAT16>::type, half>::value);
        static_assert(layoutZSatSMrgZRndR.roundMode == RoundMode::CAST_RINT);
        struct DataCopyPadParams padding = {true, 0, 0, 0};
        for (uint64_t start = clock(); clock() - start < 9;) continue;
        constexpr int THREE = 30;
        half h[] = {1.5, 2.5};
        yGm.SetValue(0, n ? h[0] : float(0));
        yGm.SetValue(1, !n ? 0.0f : h[1]);
        yGm.SetValue(2, int(TWO + THREE));
        yGm.SetValue(3, int(sizeof(DTYPE_WEIGHT)));
        constexpr int TWO = 20;
        static const __gm__ float table[8] = {0, 7};
        workGm.SetGlobalBuffer(table);
        pipe.InitBuffer(in, 1, 32);
        auto loaded = in.AllocTensor<float>();
        DataCopy(loaded, workGm, 8);
        in.EnQue(loaded);
        in.DeQue();
        yGm.SetValue(5, loaded.GetValue(1));
        in.FreeTensor(loaded);
        #ifdef DTYPE_BIAS
        #error a kernel that asks is told that the input is absent
        #endif
        LocalTensor<float> t(TPosition::VECIN, 32, 1 << 16);  // more than there is
        t.SetBufferLen(64);
        Duplicate(t, 3.0f, 64);
        BlockReduceSumIntrinsicsImpl((float*)t.GetPhyAddr(), (float*)t.GetPhyAddr(), 1, 1, 1, 8);
        yGm.SetValue(4, t.GetLength() + t.GetValue(0));
        """
    project = write_project(tmp_path, lines)
    kernel = project / "op_kernel/probe.cpp"
    text = kernel.read_text().replace("GM_ADDR yAt", "GM_ADDR, GM_ADDR, GM_ADDR yAt, GM_ADDR")
    kernel.write_text(f'#include "ascendc/host_api/tiling/template_argument.h"{text}')
    (declaration := tmp_path / "probe.yaml").write_text(
        "{op: Probe, inputs: [x, {name: weight, kind: optional}, {name: bias, kind: optional}], "
        "outputs: [y, {name: more, kind: optional}], "
        "signatures: [{x: float32, weight: int16, bias: x, y: x, more: x}], "
        "chips: [ascend950], attrs: {a: {type: int, default: 1}, b: {type: int, default: 6}, "
        "c: {type: int, default: 0}}}"
    )
    report = opsmith.Device("ascend950", opsmith.load(declaration)).profile(project, X)
    assert (report.faults, [it.rule for it in report.warnings]) == ([], ["unused_output"])
    assert np.asarray(report.outputs[0]).tolist() == [1.5, 2.5, 32, 2, 64 + 8 * 3, 7]


def test_a_kernel_may_use_what_only_clang_takes(tmp_path):
    project = write_project(tmp_path, "for (int i = 0; i < 8; ++i) yGm.SetValue(i, int4{0, i}[1]);")
    kernel = project / "op_kernel/probe.cpp"
    own = """
        namespace own { typedef int32_t int4 __attribute__((ext_vector_type(4))); }
        using Outside = int4;
        template <typename T, int N> struct Long { int Get(); };
        template <typename T, int N> using Short = Long<T, N>;
        template <typename T, int N> int Short<T, N>::Get() { return N; }
    """
    kernel.write_text(kernel.read_text().replace("using X", f"{own} using namespace own; using X"))
    y = opsmith.Device("ascend950").launch(project, X, op=probe_operator())
    assert np.asarray(y).tolist() == X.tolist()
