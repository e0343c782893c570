"""The kernel: the stages of each group of rows, and the loop that runs a call's jobs."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.render import render
from opsmith.codegen.kernel.emit import guards, support
from opsmith.codegen.kernel.emit.anchors.table import WRITERS
from opsmith.codegen.kernel.emit.cases import LoweredCase, Lowering
from opsmith.codegen.kernel.emit.formula import Formula
from opsmith.codegen.kernel.emit.listing import element_type
from opsmith.codegen.kernel.emit.plan import Demands
from opsmith.codegen.kernel.emit.stages import (
    Branch,
    Buffer,
    Call,
    Choice,
    Combiner,
    Loop,
    StageCode,
    Step,
)
from opsmith.codegen.kernel.emit.variants import Variants
from opsmith.codegen.kernel.graph.fuse import Anchor
from opsmith.codegen.kernel.graph.products import CubeDtypes
from opsmith.codegen.kernel.select.vectors import BOOL, MASK
from opsmith.codegen.target import Parameter
from opsmith.registry.datatypes.dtypes import DType

_FUNCTION = "__aicore__ inline void"
_OF_PORTS = ("Input", "Output")
_RUNS = ("Run", "RunCube")

_Macros: TypeAlias = Mapping[tuple[str, str], str]  # by a function and its parameter


class StageText(NamedTuple):
    functions: tuple[tuple[str, str], ...]  # each name, with its text and that of its loops
    is_on_vectors: bool  # it defines Run
    is_on_cube: bool  # it defines RunCube


class Group(NamedTuple):
    """The builds that have the same text."""

    stages: tuple[StageText, ...]
    cases: list[LoweredCase]
    numbers: list[tuple[int, ...]]  # for each case, the numbers that its stages have here


def namespace(lowering: Lowering) -> str:
    return f"Ns{lowering.target.op.name}"


def grouped(lowering: Lowering) -> list[Group]:
    groups: dict[tuple[StageText, ...], Group] = {}
    macros = _macros(lowering)
    for cases in lowering.builds.values():
        texts = [[_stage(code, macros) for code in case.stages] for case in cases]
        stages = tuple(dict.fromkeys(text for own in texts for text in own))
        group = groups.setdefault(stages, Group(stages, [], []))
        group.cases.extend(cases)
        group.numbers.extend(tuple(stages.index(text) + 1 for text in own) for own in texts)
    return list(groups.values())


def kernel(lowering: Lowering, groups: Sequence[Group], demands: Demands) -> spelling.Section:
    variants = Variants(lowering.keys, [group.cases for group in groups])
    stages = zip_longest(*(group.stages for group in groups), fillvalue=StageText((), False, False))
    switches = [
        render(
            "stage_switch.h.j2", stages=it.stages, moves=demands.moves, uses_cube=lowering.uses_cube
        ).strip()
        for it in groups
    ]
    code = render(
        "kernel.h.j2",
        namespace=namespace(lowering),
        keys=lowering.keys,
        row_macro=guards.row_macro(lowering.keys),
        is_lowered=guards.selection(lowering, lowering.cases),
        has_variants=len(groups) > 1,
        optional=variants.optional,
        stages=[variants.printed(_by_function(stage)) for stage in stages],
        switch=variants.printed([switches]),
        uses_cube=lowering.uses_cube,
        has_several_jobs=demands.jobs > 1,
        stub_macro=guards.stub_macro(lowering) if lowering.stubbed else "",
    )
    return spelling.Section(code)


def _by_function(stages: Sequence[StageText]) -> list[list[str]]:
    """For each function, its text in each of the stages. Those that call the others come last."""
    texts = [dict(stage.functions) for stage in stages]
    names = sorted(dict.fromkeys(name for own in texts for name in own), key=_RUNS.__contains__)
    return [[own.get(name, "") for own in texts] for name in names]


def skeletons(lowering: Lowering, demands: Demands, users: str) -> spelling.Section:
    cases, target = lowering.cases, lowering.target
    anchors = lowering.anchors
    maps = demands.moves or Anchor.MAP in anchors
    has_lists = any(it.port.kind == "dynamic" for it in target.parameters)
    has_packed = any(_has_packed(case) for case in cases)
    parts = {
        "walk.h": True,
        "registers.h": any(it.vector_functions for it in _formulas(lowering)),
        "packed.h": has_packed,
        "lookups.h": demands.looks_up,
        "outputs.h": True,
        "rearrange.h": not demands.is_flat,
        "staged.h": not demands.is_flat,
        f"using Inputs = {'Direct' if demands.is_flat else 'Staged'}Inputs;": maps,
        "blocks.h": lowering.uses_cube,
        "map.h": maps,
        "move.h": demands.moves,
        **{name: True for it in Anchor if it in anchors for name in WRITERS[it].skeletons},
    }
    options = {"HAS_LISTS": has_lists, "HAS_PACKED": has_packed, "HAS_JOBS": demands.jobs > 1}
    options |= {} if lowering.uses_cube else {"HAS_CUBE": False}
    options["HAS_LOOKUPS"] = demands.looks_up
    body = support.skeletons([it for it in parts if parts[it]], users, lowering.chips, options)
    name = namespace(lowering)
    code = f"namespace {name} {{\nusing namespace AscendC;\n\n{body}\n}} // namespace {name}"
    return spelling.Section(code, ('"kernel_operator_list_tensor_intf.h"',) if has_lists else ())


def task_type(lowering: Lowering, demands: Demands) -> str:
    """On the chips that have separate vector cores."""
    if lowering.uses_cube:
        return "MIX_AIC_1_2"
    return "MIX_AIV_1_0" if _meets(lowering, demands) else "AIV_ONLY"


def _meets(lowering: Lowering, demands: Demands) -> bool:
    return demands.jobs > 1 or not lowering.anchors <= {Anchor.MAP}


def launch(lowering: Lowering, demands: Demands) -> str:
    """A kernel whose cores wait for each other must be started as a mixed one."""
    target, chips = lowering.target, lowering.chips
    meets = _meets(lowering, demands)
    typed = [chip for chip in chips if chip.split_cores]
    lines = [f"KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_{'MIX_AIV_1_0' if meets else 'AIV_ONLY'});"]
    if len(typed) < len(chips):
        lines = [f"#if {support.on(typed)}", *lines, "#endif"] if typed else []
    if cubes := [it for it in chips if lowering.uses_cube and CubeDtypes.of(it).factors]:
        mixed = "KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);"
        others = ["#else", *lines] if len(cubes) < len(typed) else []
        lines = (
            [mixed] if cubes == chips else [f"#if {support.on(cubes)}", mixed, *others, "#endif"]
        )
    tensors = target.scope().declare("tensors")
    workspace = "AscendC::GetUserWorkspace(workspace)" if meets else "workspace"
    addresses = [*(parameter.name for parameter in target.parameters), workspace]
    return "\n".join(
        [
            *lines,
            "AscendC::TPipe pipe;",
            spelling.wrapped(f"GM_ADDR {tensors}[] = {{", addresses, "};"),
            f"{namespace(lowering)}::Process(pipe, tilingData, {tensors});",
        ]
    )


def _formulas(lowering: Lowering) -> Iterator[Formula]:
    return (it for case in lowering.cases for code in case.stages for it in code.formulas)


def _has_packed(case: LoweredCase) -> bool:
    stored = (result.dtype for stage in case.flow.stages for result in stage.results)
    return any(dtype.bits < 8 for dtype in (*case.dtypes.values(), *stored))


def _macros(lowering: Lowering) -> dict[tuple[str, str], str]:
    """For a function's parameter, a macro that is its type in every row. So rows read alike."""
    keys = [key for key in lowering.keys if key.port.kind != "optional"]
    seen: dict[tuple[str, str], list[tuple[Buffer, Mapping[Parameter, DType]]]] = {}
    for case in lowering.cases:
        dtypes = case.dtypes
        for call in (call for code in case.stages for call in code.calls):
            for name, buffer in zip(call.formula.parameters, call.buffers, strict=True):
                seen.setdefault((call.function, name), []).append((buffer, dtypes))
    macros = {}
    for (function, name), uses in seen.items():
        varies = len({buffer.dtype for buffer, _ in uses}) > 1
        fitting = [
            key
            for key in keys
            if (varies or key.name == name) and all(it.dtype is row[key] for it, row in uses)
        ]
        is_output = uses[0][0].method == "Output"
        fitting.sort(key=lambda key: (key.name != name, key.is_output != is_output))
        if fitting:
            macros[function, name] = f"DTYPE_{fitting[0].macro}"
    return macros


def _types(call: Call, macros: _Macros) -> list[str]:
    return [
        element_type(it.dtype)
        if it.dtype in (BOOL, MASK) or it.dtype.kind == "complex" or it.method not in _OF_PORTS
        else macros.get((call.function, name), element_type(it.dtype))
        for name, it in zip(call.formula.parameters, call.buffers, strict=True)
    ]


def _stage(code: StageCode, macros: _Macros) -> StageText:
    functions = {it.name: _combiner(it) for it in code.combiners if it.formula}
    for call in code.calls:
        types = _types(call, macros)
        own = _function(f"{_FUNCTION} {call.function}", call.formula, types)
        functions[call.function] = "\n\n".join([*_vector_functions(call.formula, types), own])
    if code.body:
        body = [code.skeleton, *_lines(code.body, code.variable, macros, len(spelling.INDENT))]
        functions["Run"] = _braced(f"{_FUNCTION} Run(const Walk& walk)", body)
    if code.on_cube:
        functions["RunCube"] = _braced(f"{_FUNCTION} RunCube(const Walk& walk)", [code.on_cube])
    return StageText(tuple(functions.items()), bool(code.body), bool(code.on_cube))


def _lines(step: Step, variable: str, macros: _Macros, indent: int) -> Iterator[str]:
    def nested(*steps: Step) -> Iterator[str]:
        for inner in steps:
            lines = _lines(inner, variable, macros, indent + len(spelling.INDENT))
            yield from (spelling.INDENT + line for line in lines)

    if isinstance(step, str):
        yield step
    elif isinstance(step, Loop):
        yield from (f"while ({step.condition}) {{", *nested(*step.body), "}")
    elif isinstance(step, Choice):
        yield from (f"if ({step.condition}) {{", *nested(step.chosen))
        yield from ("} else {", *nested(step.otherwise), "}")
    elif isinstance(step, Branch):
        yield from (f"if (walk.tiling.{step.flag.name}) {{", *nested(*step.body), "}")
    else:
        arguments = [
            *(
                f"{variable}.{it.method}<{type}>({it.number})"
                for it, type in zip(step.buffers, _types(step, macros), strict=True)
            ),
            *([f"{variable}.Room()"] if step.formula.work_bits else []),
            *(["walk.tiling"] if step.formula.fields else []),
            f"{variable}.{step.counter}()",
        ]
        yield spelling.wrapped(f"{step.function}(", arguments, ");", indent)


def _function(head: str, formula: Formula, types: Sequence[str], takes_work: bool = False) -> str:
    names = formula.parameters
    unused_work = ["const Work& /* work */"] if takes_work else []
    parameters = [
        *(f"const LocalTensor<{type}>& {name}" for type, name in zip(types, names, strict=True)),
        *(["const Work& work"] if formula.work_bits else unused_work),
        *(["const TilingData& tiling"] if formula.fields else []),
        "uint32_t count",
    ]
    return _braced(spelling.wrapped(f"{head}(", parameters, ")"), formula.lines)


def _vector_functions(formula: Formula, types: Sequence[str]) -> list[str]:
    names = formula.parameters
    port_types = dict(zip(names, types, strict=True))
    return [it.text(port_types) for it in formula.vector_functions]


def _combiner(combiner: Combiner) -> str:
    assert combiner.formula is not None
    type = element_type(combiner.formula.outputs[0][1])
    head = "__aicore__ static inline void Combine"
    members = [
        f"using Type = {type};",
        f"static constexpr uint64_t IDENTITY = {combiner.identity:#x};",
        "static constexpr bool IS_NATIVE = false;",
        "",
        *_function(head, combiner.formula, ["Type"] * 3, takes_work=True).split("\n"),
    ]
    struct = "\n".join([f"struct {combiner.name} {{", *_indented(members), "};"])
    return "\n\n".join([*_vector_functions(combiner.formula, [type] * 3), struct])


def _braced(head: str, lines: Sequence[str]) -> str:
    return "\n".join([head, "{", *_indented(lines), "}"])


def _indented(lines: Sequence[str]) -> list[str]:
    """A line that is already wrapped has the margin of its continuations."""
    return [spelling.INDENT + line if line else "" for line in lines]
