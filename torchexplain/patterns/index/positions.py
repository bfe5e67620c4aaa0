"""A sequence is longer than the table of positions."""

from __future__ import annotations

import re

from ...inspection.building import built_at, size_of, wanted_to_build
from ...inspection.finding import Finding, mark
from ...inspection.operands import operand_notes
from ...inspection.scene import Scene
from ...inspection.trail import layer_name, trail_of
from .._resizing import resized
from .._sequences import room_in, shortened
from ._tables import failed_lookup


def explain(scene: Scene) -> Finding | None:
    if (lookup := failed_lookup(scene)) is None:
        return None
    table, found = lookup
    name = layer_name(scene, table)
    counted = any(stage.ops & {"arange", "cumsum"} for stage in trail_of(scene, found.tensor)[:5])
    in_order = (
        found.tensor.dim() > 0
        and found.tensor.shape[-1] > 2
        and bool((found.tensor.diff() >= 0).all())
    )
    if not (counted and in_order or re.search("(?i)pos|wpe", name)) or found.bad < 0:
        return None
    length, size = found.values[-1] + 1, size_of(scene, table, "num_embeddings")
    proposals = [*shortened(scene, room_in(table))]
    if size:
        caveat = "The table changes shape, so the model must be trained anew."
        title = f"make room for {length} positions"
        proposals += resized(
            scene, table, size, length, title, True, intent="longer table", caveat=caveat
        )
    built = built_at(scene, table)
    site = next((p.cause for p in proposals), scene.failure.raised)
    return Finding(
        f"the sequence needs position {found.bad}, and {name} holds {found.limit} positions, "
        f"0 to {found.limit - 1}",
        site,
        f"more than {found.limit} positions",
        [
            *mark(
                built if built and site and built.place != site.place else None,
                f"{found.limit} positions",
            ),
            *operand_notes(scene),
        ],
        proposals,
        wants=frozenset() if proposals else wanted_to_build(scene, table),
    )
