import configparser
import csv

import pytest

import opsmith
from support.declarations import TWICE, mutations

INI = """\
# 平台
[version]
SoC_version=Ascend910B9
Short_SoC_version=Ascend910B
NpuArch=2201

[SoCInfo]
ai_core_cnt=3
vector_core_cnt=6
cube_vector_combine=split

[AICoreSpec]
ub_size=65536

[VectorCoreSpec]
ub_size=32
"""


def chip(name, ops=None):
    return opsmith.Device(name, ops).chip


def test_a_soc_changes_the_cores_of_its_family():
    assert (chip("ascend910b").kernel_cores, chip("ASCEND910B3").kernel_cores) == (48, 40)
    assert chip("Ascend910B3").family == "ascend910b"


def test_a_name_that_is_both_means_the_family_and_chips_says_so(cli):
    assert chip("Ascend910B").family == "ascend910b"
    assert "Ascend910B means the ascend910b family" in cli("chips").stdout


@pytest.mark.parametrize(
    ("name", "words"), [("ascendbanana", "did you mean '[Aa]scend"), ("kirinx90", "no profile")]
)
def test_a_chip_that_cannot_be_simulated_is_refused(name, words):
    with pytest.raises(opsmith.UnsupportedError, match=words):
        chip(name)


def test_a_users_profile_makes_its_name_legal(write, tmp_path):
    path = write("a.yaml", TWICE.replace("ascend950", "Lab"))
    with pytest.raises(opsmith.DefinitionError, match="unknown chip 'Lab'"):
        opsmith.load(path)
    write("b.yaml", "chip: lab\nlike: parent\nsocs: {Lab2: {vector_cores: 2}}")
    write("c.yaml", "chip: parent\nlike: ascend910b\nub_size: 4096")
    lab = chip("lab2", opsmith.load(tmp_path))
    assert (lab.family, lab.kernel_cores, lab.ub_size, lab.npu_arch) == ("lab", 2, 4096, 2201)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("npu_arch: 2201", (220, ("arch22", "arch32"))),
        ("like: ascend910_93", (220, ("arch22", "arch32"))),
        ("like: ascend910b\nnpu_arch: 3510", (310, ("arch35",))),
        ("like: ascend910b\nnpu_arch: 4000", (0, ("arch40",))),
        ("npu_arch: 2201\ncce_aicore: 7\narch_aliases: arch9", (7, ("arch22", "arch9"))),
    ],
)
def test_a_profile_takes_what_it_leaves_out_from_its_architecture(write, keys, expected):
    lab = chip("lab", opsmith.load(write("lab.yaml", f"chip: lab\n{keys}")))
    assert (lab.cce_aicore, lab.arch_folders) == expected


def test_a_platform_files_architecture_comes_before_its_familys(write):
    found = chip(write("a.ini", INI.replace("2201", "3510")))
    assert (found.cce_aicore, found.arch_folders) == (310, ("arch35",))


@pytest.mark.parametrize(
    "content",
    [
        INI.encode(),
        INI.replace("\n", "\r\n").encode("gbk"),
        INI.encode("utf-16"),
        INI.upper().replace("=", " = ").replace("\n", "  ; note\n").encode("utf-8-sig"),
    ],
)
def test_a_platform_file_gives_cores_and_buffer_on_its_familys_profile(write, content):
    found = chip(write("平台 1.ini", content))
    assert (found.family, found.kernel_cores, found.ub_size) == ("ascend910b", 6, 65536)
    assert found.conversions == chip("ascend910b").conversions


def test_a_bad_platform_file_names_the_line(write):
    with pytest.raises(opsmith.InputError, match=r"p\.ini:8: ai_core_cnt is 'many'"):
        chip(write("p.ini", INI.replace("cnt=3", "cnt=many")))


def test_a_damaged_platform_file_ends_in_a_chip_or_an_opsmith_error(write):
    outcomes = set()
    for text in mutations(INI, 300):
        try:
            outcomes.add(chip(write("p.ini", text)).ai_cores > 0)
        except opsmith.InputError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


@pytest.mark.conformance
def test_every_vendor_platform_loads_and_agrees_with_the_profiles(shared):
    ops, compared = opsmith.load(), 0
    for path in (shared / "data/vendor/platform").glob("*.ini"):
        ini = configparser.ConfigParser(strict=False)
        ini.read(path)
        stated = ini.getint("SoCInfo", "ai_core_cnt"), ini.getint("AICoreSpec", "ub_size")
        loaded = chip(path)
        assert (loaded.ai_cores, loaded.ub_size) == stated
        profiled = ops.chips.find(path.stem)
        if profiled and path.stem != "Ascend910B":
            assert (profiled.ai_cores, profiled.ub_size) == stated
            assert profiled.l0c_size == loaded.l0c_size == ini.getint("AICoreSpec", "l0_c_size")
            assert profiled.l2_size == loaded.l2_size == ini.getint("SoCInfo", "l2_size")
            assert (profiled.family, profiled.kernel_cores) == (loaded.family, loaded.kernel_cores)
            compared += 1
    assert compared > 55


@pytest.mark.conformance
def test_native_conversions_are_the_documented_ones(shared):
    with (shared / "data/numerics/native-casts.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if "no such instruction" not in row["note"]]
    for name in {row["chip"] for row in rows}:
        table = chip(f"ascend{name}").conversions
        assert {(a.name, b.name): "|".join(modes).upper() for (a, b), modes in table.items()} == {
            (row["src"], row["dst"]): row["round_modes"] for row in rows if row["chip"] == name
        }
