"""The host's source files: one in a standalone project, one for each job in a CANN repository."""

from opsmith.codegen.cpp import spelling
from opsmith.codegen.host.context import host_file, in_namespace
from opsmith.codegen.host.definition import definition
from opsmith.codegen.host.dtype_rules import DTypeRule
from opsmith.codegen.host.infer_dtype import infer_dtype
from opsmith.codegen.host.shapes.infer import ShapeInference
from opsmith.codegen.kernel import entry, stub
from opsmith.codegen.kernel.result import Lowered
from opsmith.codegen.output.files import File
from opsmith.codegen.project.held_tiling import HeldTiling
from opsmith.codegen.target import Layout, Target

# Where the tiling function comes from. None: there is no kernel, or its file is held whole.
_Tiling = Lowered | HeldTiling | None


def tiling_path(target: Target, layout: Layout) -> str:
    """The file that has the tiling function."""
    return f"op_host/{target.stem}{'' if layout == 'standalone' else '_tiling'}.cpp"


def host_sources(
    target: Target, tiling: _Tiling, shapes: ShapeInference | None, rules: list[DTypeRule] | None
) -> list[File]:
    """`shapes` is the generated InferShape function; without one, the user's is called."""
    files = [] if shapes else [stub.shape_file(target)]
    if shapes is None:
        caller = stub.caller(target, f"InferShape{target.op.name}", "InferShape")
        read = (p for p in target.inputs if p.port.value_depend and p.port.depend_scope == "all")
        shapes = ShapeInference(caller, tuple(read))
    dtypes = infer_dtype(target, rules) if rules else None
    arrange = _standalone if target.layout == "standalone" else _in_tree
    return [*arrange(target, tiling, shapes, dtypes), *files]


def _standalone(
    target: Target, tiling: _Tiling, shapes: ShapeInference, dtypes: spelling.Section | None
) -> list[File]:
    name = target.op.name
    sections, held = [], []
    callbacks = [f"this->SetInferShape(InferShape{name});"]
    if dtypes:
        callbacks.append(f"this->SetInferDataType(InferDataType{name});")
    if tiling is not None:
        if isinstance(tiling, HeldTiling):
            function, held = tiling.function, [tiling.section]
        else:
            function, code = entry.tiling(target, tiling)
            sections.append(in_namespace("optiling", *code))
        callbacks.append(f"this->AICore().SetTiling(optiling::{function});")
    inference = [shapes.function, *([dtypes] if dtypes else [])]
    sections.append(in_namespace("ops", *inference, definition(target.op, callbacks)))
    return [host_file(tiling_path(target, "standalone"), *sections, held=held)]


def _in_tree(
    target: Target, tiling: _Tiling, shapes: ShapeInference, dtypes: spelling.Section | None
) -> list[File]:
    name, stem = target.op.name, target.stem
    registration = f"IMPL_OP_INFERSHAPE({name}).InferShape(InferShape{name})"
    if read := tuple(sorted(p.index for p in shapes.values_read)):
        registration += f".InputsDataDependency({spelling.literal(read)})"
    files = [
        host_file(f"op_host/{stem}_def.cpp", in_namespace("ops", definition(target.op))),
        host_file(f"op_host/{stem}_infershape.cpp", _registered(shapes.function, registration)),
    ]
    if dtypes:
        registered = _registered(dtypes, f"IMPL_OP({name}).InferDataType(InferDataType{name})")
        files.append(host_file(f"op_graph/{stem}_graph_infer.cpp", registered))
    if isinstance(tiling, Lowered):
        function, code = entry.tiling(target, tiling)
        section = in_namespace("optiling", *code, entry.tiling_registration(target, function))
        files.append(host_file(tiling_path(target, "in-tree"), section))
    return files


def _registered(function: spelling.Section, registration: str) -> spelling.Section:
    return in_namespace("ops", function, spelling.Section(f"{registration};"))
