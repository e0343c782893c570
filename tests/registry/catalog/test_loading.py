import pickle
import threading

import numpy as np
import pytest

import opsmith
from support.declarations import ROOT, SCALE_SHIFT, TWICE, mutations

COMMENTED = "# 缩放算子\n" + TWICE
SAVED_AS = {
    "bom": COMMENTED.encode("utf-8-sig"),
    "crlf": COMMENTED.replace("\n", "\r\n").encode(),
    "cr": COMMENTED.replace("\n", "\r").encode(),
    "utf16": COMMENTED.encode("utf-16"),
    "utf16_unmarked": COMMENTED.encode("utf-16-be"),
    "gbk": COMMENTED.encode("gbk"),
    "markers": f"%YAML 1.1\n---\n{TWICE}...\n---\n".encode(),
    "spaces": TWICE.replace("\n", "  \n\n").replace(": ", ":   ").encode(),
    "tab_lines": TWICE.replace("\n", "\n\t\n \t \n\t# a remark\n").encode(),
    "case": TWICE.replace("float", "FLOAT").replace("ascend", "Ascend").encode(),
    "version": f"version: 1\n{TWICE}".encode(),
    "soc": TWICE.replace("ascend950", "Ascend950PR_9589").encode(),
    "merge": TWICE.replace("{name: x", "&port {name: x").replace("dtype: x", "<<: *port").encode(),
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_a_file_as_people_save_it_reads_as_the_clean_one(write, content):
    clean = opsmith.load(write("clean.yaml", TWICE))["Twice"]
    assert opsmith.load(write("我的 算子/op.YML", content).parent)["Twice"] == clean


def test_a_users_operator_shadows_a_built_in(write):
    ops = opsmith.load(write("cast.yaml", TWICE.replace("Twice", "Cast")))
    assert [attr.name for attr in ops["Cast"].attrs] == ["factor"]
    assert list(ops) == list(opsmith.load())
    assert len(ops) == len(list(ops))
    assert "Nope" not in ops
    assert ops.get("Nope") is None


def test_a_name_defined_twice_warns_in_check_and_fails_on_look_up(cli, write, tmp_path):
    first, second = write("a.yaml", TWICE), write("b/a.yaml", TWICE)
    result = cli("check", tmp_path, first)
    assert (result.exit_code, result.stdout) == (0, "ok: 2 operators, 1 warning\n")
    ops = opsmith.load(tmp_path)
    assert ops["Cast"].name == "Cast"
    with pytest.raises(opsmith.DefinitionError) as caught:
        ops["Twice"]
    assert str(first) in str(caught.value)
    assert str(second) in str(caught.value)


def test_other_yaml_in_a_folder_is_passed_over_but_not_when_named(write, tmp_path):
    write("twice.yaml", TWICE)
    other = write("mkdocs.yml", "site_name: docs")
    assert "Twice" in opsmith.load(tmp_path)
    with pytest.raises(opsmith.DefinitionError, match="unknown key 'site_name'"):
        opsmith.load(other)
    with pytest.raises(opsmith.InputError, match="no such file"):
        opsmith.load(tmp_path / "missing")


def test_every_built_in_passes_check(cli):
    result = cli("check", ROOT / "opdefs" / "ops")
    assert result.exit_code == 0, result.stderr
    assert f"ok: {len(opsmith.load())} operators" in result.stdout


ALL = "[int8, int16, int32, int64, uint8, uint16, uint32, uint64, float16, float32]"
PAST_A_LIMIT = {
    "size": TWICE + "# " + "x" * (1 << 20),
    "nesting": "op: " + "[" * 100_000,
    "aliases": "a0: &a0 [x, x]\n"
    + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12)),
    "alias_depth": "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(99)),
    "rows": f"op: A\ninputs: [a, b, c, d, e, f, g, h, i]\nsets: {{s: {ALL}}}\n"
    "signatures: [{a: s, b: s, c: s, d: s, e: s, f: s, g: s, h: s, i: s}]",
    "ports": f"op: A\ninputs: [{', '.join(f'x{n}' for n in range(5000))}]",
    "expression": TWICE.replace("x * factor", " + ".join(["x"] * 20_000)),
}


@pytest.mark.parametrize("text", PAST_A_LIMIT.values(), ids=PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused(write, text):
    with pytest.raises(opsmith.Error, match=r"op\.yaml.*limit"):
        opsmith.load(write("op.yaml", text))


@pytest.mark.parametrize(
    "path",
    [SCALE_SHIFT, ROOT / "opdefs/ops/cast/cast.yaml", ROOT / "opdefs/chips/ascend910.yaml"],
    ids=lambda path: path.name,
)
def test_damaged_yaml_ends_in_a_result_or_an_opsmith_error(write, path):
    refused = 0
    for text in mutations(path.read_text(encoding="utf-8"), 200):
        try:
            opsmith.load(write("op.yaml", text))
        except opsmith.Error as error:
            assert "op.yaml" in str(error)
            refused += 1
    assert refused > 50


def test_errors_and_operators_cross_to_other_processes(write):
    with pytest.raises(opsmith.DefinitionError) as caught:
        opsmith.load(write("op.yaml", "op: 1"))
    assert pickle.loads(pickle.dumps(caught.value)).problems == caught.value.problems
    cast = opsmith.load()["Cast"]
    assert pickle.loads(pickle.dumps(cast)) == cast


def test_threads_share_one_registry_and_one_device():
    device = opsmith.Device("ascend950", opsmith.load(SCALE_SHIFT))
    start, results = threading.Barrier(6), {}

    def work(number):
        start.wait()
        x = np.full(70_000 + number, number, np.float32)
        scaled = [device.run("ScaleShift", x, x, alpha=alpha) for alpha in range(8)]
        cast = [device.run("Cast", it, dst_type="float16") for it in scaled]
        results[number] = [set(np.asarray(it).tolist()) for it in cast]

    threads = [threading.Thread(target=work, args=(number,)) for number in range(6)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == {n: [{n * alpha + n} for alpha in range(8)] for n in range(6)}
