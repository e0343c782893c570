"""The one table of anchors."""

from opsmith.codegen.kernel.emit.anchors import attention, maps, products, reductions
from opsmith.codegen.kernel.emit.anchors.parts import AnchorWriter
from opsmith.codegen.kernel.graph.fuse import Anchor

WRITERS: dict[Anchor, AnchorWriter] = {
    Anchor.MAP: maps.WRITER,
    Anchor.REDUCTION: reductions.WRITER,
    Anchor.PRODUCT: products.WRITER,
    Anchor.ATTENTION: attention.WRITER,
}
