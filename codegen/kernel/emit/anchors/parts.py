"""What each anchor's module is given, and what it offers."""

from collections.abc import Callable
from typing import NamedTuple

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.kernel.emit.stages import Coder, StageCode
from opsmith.codegen.kernel.graph.fuse import Stage
from opsmith.codegen.kernel.graph.ir import Graph
from opsmith.codegen.kernel.graph.products import CubeDtypes
from opsmith.registry.compute import Node


class TaskParts(NamedTuple):
    """One stage, as the tiling function sees it."""

    graph: Graph
    stage: Stage
    loads: HostExpr  # these three are lists of views
    stores: HostExpr
    row_stores: HostExpr
    view: Callable[[Node], HostExpr]
    # A number that may differ between rows, by the end of its label. Selection settles the stage's
    # own number (""), "WorkBits" and "IsNative", so for those the value given does not count.
    size: Callable[[str, int], HostExpr]
    cube: CubeDtypes


class AnchorWriter(NamedTuple):
    code: Callable[[Coder], StageCode]
    task: Callable[[TaskParts], HostExpr]  # a call of its Add... function in planner/
    skeletons: tuple[str, ...]  # files of skeletons/, each after those that it uses
    last_step: str = ""  # a function of planner/ that gets the plan once it has every task
