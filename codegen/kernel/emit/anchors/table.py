"""The one table of anchors."""

from opsmith.codegen.kernel.emit.anchors import (
    attention,
    maps,
    products,
    rankings,
    reductions,
    scans,
    scatters,
    windows,
)
from opsmith.codegen.kernel.emit.anchors.parts import AnchorWriter
from opsmith.codegen.kernel.graph.fuse import Anchor

WRITERS: dict[Anchor, AnchorWriter] = {
    Anchor.MAP: maps.WRITER,
    Anchor.REDUCTION: reductions.WRITER,
    Anchor.PRODUCT: products.WRITER,
    Anchor.SCAN: scans.WRITER,
    Anchor.RANK: rankings.WRITER,
    Anchor.WINDOW: windows.WRITER,
    Anchor.SCATTER: scatters.WRITER,
    Anchor.ATTENTION: attention.WRITER,
}
