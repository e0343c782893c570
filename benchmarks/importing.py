"""How fast definitions import, and how fast the YAML that they become loads.

    python benchmarks/importing.py [REPOSITORY...]

With no repository, it imports the C++ that opsmith generates for its built-in operators.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import tree_sitter_cpp
import yaml
from timing import best_times
from tree_sitter import Language, Parser

import opsmith
from opsmith.registry.importers.sources import definition_files


def generated_repository(folder: Path) -> Path:
    for name, op in opsmith.load().items():
        if op.chips:
            opsmith.generate(op, folder / name, layout="in-tree")
    return folder


def import_all(repositories: list[Path], out: Path) -> None:
    start = time.perf_counter()
    for number, repository in enumerate(repositories):
        command = [sys.executable, "-m", "opsmith", "import", repository, "-o", out / str(number)]
        subprocess.run(command, stderr=subprocess.DEVNULL, check=False)
    seconds = time.perf_counter() - start
    files = [file for each in repositories for file in definition_files(each, with_json=False)]
    parser, sources = Parser(Language(tree_sitter_cpp.language())), [*map(Path.read_bytes, files)]
    (parse,) = best_times(lambda: [parser.parse(source) for source in sources], rounds=1)
    print(
        f"import: {len(files):,} files in {seconds:.1f} s, {1000 * seconds / len(files):.0f} ms "
        f"each, {seconds / parse:.0f} x a bare tree-sitter parse"
    )


def load_all(folder: Path, tenfold: Path) -> None:
    files = sorted(folder.rglob("*.yaml"))
    for copy in range(10):
        (tenfold / str(copy)).mkdir(parents=True)
        for number, file in enumerate(files):
            text = file.read_bytes().replace(b"\nop: ", b"\nop: Copy%d" % copy)
            (tenfold / str(copy) / f"{number}.yaml").write_bytes(text)
    ours, bare, larger = best_times(
        lambda: opsmith.load(folder),
        lambda: [list(yaml.load_all(file.read_bytes(), yaml.CSafeLoader)) for file in files],
        lambda: opsmith.load(tenfold),
        rounds=3,
    )
    print(f"load: {len(files):,} files in {ours:.2f} s, {ours / bare:.2f} x a bare CSafeLoader")
    print(f"load: ten times the files take {larger / ours:.1f} x as long")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        given = [Path(argument) for argument in sys.argv[1:]]
        import_all(given or [generated_repository(scratch / "repository")], scratch / "yaml")
        load_all(scratch / "yaml", scratch / "tenfold")


if __name__ == "__main__":
    main()
