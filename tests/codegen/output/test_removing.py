"""`gen --remove`."""

from support.codegen import BARE, SCALE_SHIFT, edit, snapshot


def test_a_project_without_an_operator_is_as_if_it_never_had_it(cli, write, tmp_path):
    kept, other = write("bare.yaml", BARE), write("other.yaml", SCALE_SHIFT)
    shared, alone = tmp_path / "shared", tmp_path / "alone"
    for op, folder in [(kept, shared), (other, shared), (kept, alone)]:
        cli("gen", op, "-o", folder)
    before = snapshot(shared)
    assert cli("gen", "--remove", "ScaleShift", "-o", shared, "--check").exit_code == 1
    assert "did you mean 'ScaleShift'" in cli("gen", "--remove", "ScaleShif", "-o", shared).stderr
    assert cli("gen", other, "--remove", "ScaleShift", "-o", shared).exit_code == 2
    assert snapshot(shared) == before
    assert cli("gen", "--remove", other, "-o", shared).exit_code == 0
    assert snapshot(shared) == snapshot(alone)


def test_stubs_and_edited_files_stay_and_are_named(cli, write, tmp_path):
    project = tmp_path / "project"
    cli("gen", write("bare.yaml", BARE), "-o", project)
    edit(project / "op_host/bare.cpp", "namespace ops", "// mine\nnamespace ops")
    result = cli("gen", "--remove", "Bare", "-o", project)
    left = [name for name in snapshot(project) if not name.startswith(".")]
    assert [name for name in left if "_user_" not in name] == ["op_host/bare.cpp"]
    assert "op_kernel/bare_user_kernel.h" in left
    assert all(f"{name} is no longer used" in result.stderr for name in left)
