"""Project layouts, tiling styles, the build and its cache, and the child process."""

import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import opsmith
from opsmith.simulator.kernel.build.compiler import Compiler
from opsmith.simulator.kernel.launch import launch
from support.kernel import (
    HOST,
    MARK,
    clean_output,
    marked_line,
    probe_operator,
    run,
    write_project,
)

EXAMPLE = Path(__file__).parents[3] / "examples" / "scale_add"
X = np.arange(8192, dtype=np.float32)
DEVICE = opsmith.Device("ascend910b")

IN_TREE = {
    "op_host/pick_def.cpp": """
        #include "register/op_def_registry.h"
        namespace ops {
        struct Pick : OpDef {
            explicit Pick(const char* name) : OpDef(name) {
                Input("parts").ParamType(DYNAMIC).DataTypeList({ge::DT_FLOAT});
                Input("extra").ParamType(OPTIONAL).DataTypeList({ge::DT_FLOAT});
                Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_INT32});
                Attr("dst_type").AttrType(OPTIONAL).Int(0);
                Attr("steps").AttrType(OPTIONAL).ListInt({1, 2});
                Attr("mode").AttrType(OPTIONAL).String("add");
                AICore().AddConfig("ascend910b");
            }
        };
        OP_ADD(Pick);
        }""",
    "op_graph/pick_graph_infer.cpp": """
        #include "register/op_impl_registry.h"
        IMPL_OP(Pick).InferDataType([](gert::InferDataTypeContext* context) {
            return context->SetOutputDataType(0, ge::DataType(*context->GetAttrs()->GetInt(0)));
        });""",
    "op_host/pick_infershape.cpp": """
        #include "register/op_impl_registry.h"
        IMPL_OP_INFERSHAPE(Pick).InferShape([](gert::InferShapeContext* context) {
            int64_t parts = context->GetIrInputInstanceInfo(0)->GetInstanceNum();
            *context->GetOutputShape(0) = {parts};
            return ge::GRAPH_SUCCESS;
        });""",
    "op_host/pick_tiling.cpp": """
        #include "log/log.h"
        #include "register/tilingdata_base.h"
        #include "../op_kernel/pick_tiling_key.h"
        BEGIN_TILING_DATA_DEF(Extra) TILING_DATA_FIELD_DEF(uint8_t, present); END_TILING_DATA_DEF;
        BEGIN_TILING_DATA_DEF(PickTiling)
            TILING_DATA_FIELD_DEF_STRUCT(Extra, extra);
            TILING_DATA_FIELD_DEF_ARR(int64_t, 2, steps);
        END_TILING_DATA_DEF;
        REGISTER_TILING_DATA_CLASS(Pick, PickTiling)
        static ge::graphStatus Tile(gert::TilingContext* context) {
            auto steps = context->GetAttrs()->GetListInt(1);
            OP_CHECK_IF(steps->GetSize() != 2, OP_LOGE(context, "%zu steps", steps->GetSize()),
                        return ge::GRAPH_FAILED);
            PickTiling tiling;
            tiling.extra.set_present(context->GetOptionalInputShape(1) != nullptr);
            tiling.set_steps(steps->GetData());
            auto raw = context->GetRawTilingData();
            tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
            raw->SetDataSize(tiling.GetDataSize());
            bool negates = std::string(context->GetAttrs()->GetStr(2)) == "negate";
            uint64_t dtype = context->GetOutputDesc(0)->GetDataType();
            ASCENDC_TPL_SEL_PARAM(context, dtype, 1000, negates);
            return context->SetBlockDim(1);
        }
        IMPL_OP_OPTILING(Pick).Tiling(Tile);""",
    "op_host/arch35/pick_tiling.cpp": "#error only for another chip",
    "op_kernel/pick_tiling_key.h": """
        #include "ascendc/host_api/tiling/template_argument.h"
        ASCENDC_TPL_ARGS_DECL(Pick, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_INT32),
            ASCENDC_TPL_UINT_DECL(OFFSET, 4, ASCENDC_TPL_UI_MIX, 1, 3, 5, 10, 1000),
            ASCENDC_TPL_BOOL_DECL(NEGATES, 0, 1), );
        #define PICK_WITH(Struct, negates) \\
            ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(NEGATES, negates), \\
            ASCENDC_TPL_UINT_SEL(OFFSET, ASCENDC_TPL_UI_RANGE, 1, 999, 1001), \\
            ASCENDC_TPL_TILING_STRUCT_SEL(Struct))
        ASCENDC_TPL_SEL(PICK_WITH(Signed<-1>, 1), PICK_WITH(Signed<1>, 0));""",
    "op_kernel/pick.cpp": """
        #include "kernel_operator.h"
        #include "pick_tiling_key.h"
        template <int sign> struct Signed : PickTiling { static constexpr int SIGN = sign; };
        template <typename T, uint32_t OFFSET, bool NEGATES>
        __global__ __aicore__ void pick(
            GM_ADDR parts, GM_ADDR extra, GM_ADDR y, GM_ADDR, GM_ADDR at) {
            GET_TILING_DATA(tiling, at);
            static_assert(std::is_same_v<T, DTYPE_Y> && ORIG_DTYPE_PARTS == DT_FLOAT);
            AscendC::ListTensorDesc list(parts);
            for (uint32_t i = 0; i < list.GetSize(); ++i) {
                float sum = list.GetDataPtr<float>(i)[tiling.steps[1]] + OFFSET;
        #ifdef DTYPE_EXTRA
                sum += tiling.extra.present * *(__gm__ DTYPE_EXTRA*)extra;
        #endif
                ((__gm__ T*)y)[i] = tiling.SIGN * sum;
            }
        }
        void start(uint8_t* p) { pick<float, 3, false><<<1, nullptr, p>>>(p, p, p, p, p); }""",
}


@pytest.fixture
def in_tree(write, tmp_path):
    for name, text in IN_TREE.items():
        write(f"带 空格/{name}", text)
    return tmp_path / "带 空格"


@pytest.fixture
def example(tmp_path):
    return Path(shutil.copytree(EXAMPLE, tmp_path / "scale_add"))


@pytest.fixture
def compiled(monkeypatch):
    """The arguments of each run of the compiler."""
    runs, real = [], Compiler.run
    monkeypatch.setattr(Compiler, "run", lambda *given: (runs.append(given[2:]), real(*given))[1])
    return runs


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_a_standalone_project_needs_no_yaml(example):
    assert np.array_equal(DEVICE.launch(example, X, X, alpha=0.5), X * 1.5)


def test_an_in_tree_project_with_old_tiling_data_and_template_keys(in_tree):
    y = DEVICE.launch(in_tree, [X, X[10:]])
    assert (y.dtype.name, np.asarray(y).tolist()) == ("float32", [1002, 1012])
    y = DEVICE.launch(in_tree, [X], X[30:31], dst_type="int32", steps=[0, 7], mode="negate")
    assert (y.dtype.name, np.asarray(y).tolist()) == ("int32", [-1037])


def test_a_refusal_by_the_tiling_function_shows_its_log(in_tree):
    with pytest.raises(opsmith.KernelError, match=r"(?s)refused float32\[8192\].*:\d+: 3 steps"):
        DEVICE.launch(in_tree, [X], steps=[1, 2, 3])


def test_tiling_sees_the_chip_and_chooses_a_numeric_key(tmp_path):
    body = """
        if (TILING_KEY_IS(40)) yGm.SetValue(0, tiling.unifiedBytes);
        else if (TILING_KEY_IS(72)) yGm.SetValue(0, -1.0f * tiling.unifiedBytes);
    """
    host = HOST.replace("size_t own", "context->SetTilingKey(tiling->cores); size_t own")
    project = write_project(tmp_path, body, host)
    for chip, expected in (("Ascend910B3", 196608 - 256), ("ascend950", -253952)):
        result = launch(
            opsmith.Device(chip).chip,
            opsmith.Device(chip).ops,
            project,
            [X[:1]],
            {},
            op=probe_operator(),
        )
        assert clean_output(result) == expected


def test_the_report_counts_buffers_bytes_and_work(example):
    report = launch(DEVICE.chip, DEVICE.ops, example, [X[:5000], X[:5000]], {})
    summary = report.to_dict()
    assert (summary["bytes_in"], summary["bytes_out"], summary["cores"]) == (40000, 20000, 3)
    assert (summary["copies"], summary["vector_calls"], summary["scalar_accesses"]) == (9, 6, 0)
    assert (report.ub_peak, report.buffers[0]) == (49152, ("xQueue", 2, 8192, 8192))
    assert re.search(r"\n  0-1 +16,384 +8,192 +3 +2 +4,096 +0\n", str(report))


def test_what_a_kernel_prints_is_in_the_report(tmp_path):
    body = 'AscendC::printf("n is %d\\n", n); DumpTensor(xGm[1], 7, 2); yGm.SetValue(0, 0);'
    printed = run(tmp_path, body, X, size=1).printed
    assert re.fullmatch(r"n is 8192\nDumpTensor 7, core 0, line \d+: 1 2\n", printed)


def test_empty_outputs_launch_nothing(example):
    assert DEVICE.launch(example, X[:0], X[:0]).shape == (0,)


def test_out_shapes_take_the_place_of_infer_shape(example):
    with pytest.raises(opsmith.KernelError) as caught:
        DEVICE.launch(example, X, X, out_shapes=[(2, 4000)])
    assert [fault.kind for fault in caught.value.faults] == ["out_of_bounds"]
    with pytest.raises(opsmith.InputError, match="one shape for each output: y"):
        DEVICE.launch(example, X, X, out_shapes=[8192])


@pytest.mark.parametrize(
    "body", ["yGm.SetValue(0, xGm.GetValue(n - 1));", "xGm.SetValue(0, 5); yGm(0) = n - 1;"]
)
def test_a_kernel_may_reach_into_a_large_input_and_never_changes_the_callers(tmp_path, body):
    x = np.arange(1 << 20, dtype=np.float32)
    result = run(tmp_path, body, x, size=1, options={"allow": "store_to_input"})
    assert clean_output(result) == x.size - 1
    assert x[0] == 0


def test_builds_are_cached_by_content(example, tmp_path, compiled):
    DEVICE.launch(example, X, X)
    compiled.clear()
    DEVICE.launch(shutil.copytree(example, tmp_path / "copy"), X, X)
    assert compiled == []
    unseen = f"// {tmp_path} {np.random.default_rng().random()}"
    edit(
        example / "op_kernel/scale_add.cpp",
        "Add(y, y, bias, count);",
        f"Sub(y, y, bias, count); {unseen}",
    )
    assert not np.asarray(DEVICE.launch(example, X, X)).any()
    assert compiled
    assert not any("op_host/scale_add.cpp" in arguments for arguments in compiled)


def test_a_repeated_call_starts_only_the_kernel(example, monkeypatch):
    DEVICE.launch(example, X, X)
    started, real = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: (started.append(a), real(*a, **k))[1])
    assert np.asarray(DEVICE.launch(example, X, 2 * X)).tolist() == (3 * X).tolist()
    assert len(started) == 1


def test_a_repeated_call_sees_new_values_and_an_edit_outside_the_project(tmp_path, write):
    host = HOST.replace(
        "SetBlockDim(*context->GetAttrs()->GetInt(0))",
        "SetBlockDim(FACTOR * *context->GetInputTensor(0)->GetData<int32_t>())",
    )
    project = write_project(tmp_path / "project", "", f'#include "../../factor.h"\n{host}')
    for factor, value in [(1, 2), (1, 3), (2, 3)]:
        write("factor.h", f"#define FACTOR {factor}\n")
        report = DEVICE.profile(project, np.int32([value]), op=probe_operator())
        assert report.block_dim == factor * value


def test_threads_may_build_in_one_empty_cache(example, tmp_path, monkeypatch):
    monkeypatch.setenv("OPSMITH_CACHE", str(tmp_path / "new cache"))
    with ThreadPoolExecutor(2) as pool:
        results = pool.map(lambda alpha: DEVICE.launch(example, X, X, alpha=alpha), (1, 2))
    assert [np.asarray(y)[1] for y in results] == [2, 3]


@pytest.mark.parametrize(
    "line",
    [
        "int broken = ;",
        "Add(spare.Get<X>(), xGm, 8);",
        "Abs(nothing);",
        "Duplicate(spare.Get<half>(), 0, 8);",
        "Adds(spare.Get<X>(), spare.Get<X>(), 1.0, 8);",
        "Arange(spare.Get<X>(), 0, 1, 8);",
        "LocalTensor<X> t; in.AllocTensor(t);",
    ],
)
def test_a_compile_error_shows_the_users_line(tmp_path, line):
    with pytest.raises(opsmith.KernelError, match="does not build") as caught:
        run(tmp_path, f"{line} {MARK}", X)
    assert f"{tmp_path}/op_kernel/probe.cpp:{marked_line(tmp_path)}:" in str(caught.value)
    assert line in str(caught.value)


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("MicroAPI::RegTensor<float> lanes;", "RegTensor, of the register API"),
        ("__VEC_SCOPE__ {}", "this chip lacks the register API"),
        ("AscendC::Simt::GetThreadIdx();", "Simt, of SIMT"),
        ("Conv2dParams convolution;", "Conv2dParams, of the cube unit"),
        ("AscendC::Gatherc(n);", "AscendC::Gatherc"),
        ('#include "lib/hccl/hccl.h"', "lib/hccl/hccl.h, of communication between chips"),
        ("Hccl<> link;", "Hccl, of communication between chips"),
        ("pipe.GetOutputOffset();", "TPipe::GetOutputOffset"),
        ("DataCopy(xGm, xGm, xGm, n, n);", r"the form DataCopy\(GlobalTensor<float>, Glob"),
        ("vconv_f322f16(nullptr, nullptr, 1);", "vconv_f322f16, of the compiler's built-in"),
        ("Copy(spare.Get<X>(), spare.Get<X>(), 8);", "this chip lacks Copy with a count"),
        ("xGm % xGm;", "operator% on GlobalTensor<float>"),
    ],
)
def test_what_is_not_modelled_is_refused_by_name(tmp_path, line, name):
    with pytest.raises(opsmith.KernelError, match=name) as caught:
        run(tmp_path, f"{line} {MARK}", X)
    fault = caught.value.faults[0]
    assert (fault.kind, fault.line) == ("unsupported_instruction", marked_line(tmp_path))
    assert fault.rule == ("missing_call" if "lacks" in name else "not_modelled")


def test_a_crash_in_the_tiling_function_has_its_line(tmp_path):
    crash = f"context->GetInputShape(7)->GetStorageShape().GetDimNum(); {MARK}\n size_t own"
    project = write_project(tmp_path, "", HOST.replace("size_t own", crash))
    with pytest.raises(opsmith.KernelError) as caught:
        launch(DEVICE.chip, DEVICE.ops, project, [X], {}, op=probe_operator())
    (fault,) = caught.value.faults
    assert (fault.kind, fault.line) == ("crash", marked_line(tmp_path, "op_host/probe.cpp"))


def test_sources_as_people_save_them(example):
    kernel = example / "op_kernel/scale_add.cpp"
    text = kernel.read_text()
    kernel.write_bytes(f"// 中文注释\n{text}".replace("\n", "\r\n").encode("gbk"))
    with pytest.raises(opsmith.KernelError) as caught:
        DEVICE.launch(example, X[:3], X[:3])
    assert caught.value.faults[0].line == 60
    kernel.write_bytes(text.encode("utf-16"))
    with pytest.raises(opsmith.KernelError, match=r"scale_add.cpp:\d+:.*is UTF-16"):
        DEVICE.launch(example, X, X)
    kernel.write_text(text.replace("Add(y, y,", "Add(y， y,"), "utf-8-sig")
    with pytest.raises(opsmith.KernelError, match="full-width comma"):
        DEVICE.launch(example, X, X)


def test_a_missing_compiler_says_what_to_install(example, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("CXX", raising=False)
    with pytest.raises(opsmith.KernelError, match=r"apt install g\+\+"):
        DEVICE.launch(example, X, X)


def test_other_refusals_name_their_cause(example, tmp_path):
    with pytest.raises(opsmith.InputError, match="has no op_host/"):
        DEVICE.launch(tmp_path, X, X)
    with pytest.raises(opsmith.UnsupportedError, match="choose a chip"):
        opsmith.Device("reference").launch(example, X, X)
    with pytest.raises(opsmith.KernelError, match="block dim of 0"):
        run(tmp_path / "probe", "", X, blocks=0)
    edit(example / "op_kernel/scale_add.cpp", "GM_ADDR workspace, ", "")
    with pytest.raises(opsmith.KernelError, match="4 parameters, but the definition gives it 5"):
        DEVICE.launch(example, X, X)
