"""An index runs past the end of an axis, because the bound that it was drawn under is too high."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

import torch

from ...inspection.definitions import Definitions
from ...inspection.finding import Finding, Proposal, mark
from ...inspection.operands import called_by, failing_layer, given, handed, handovers, operand_notes
from ...inspection.scene import Scene
from ...inspection.trail import trail_of
from ...source import changes, syntax
from ...source.sites import Site
from ...tensors import is_tensor, spread
from .._arguments import sizes_in
from .._resizing import respelled
from ._bounds import bounded
from ._indices import Indices, out_of_range

BOUNDS = re.compile(r"index (-?\d+) is out of bounds for dim(?:ension)? (\d+) with size (\d+)")


def explain(scene: Scene) -> Finding | None:
    raised, said = scene.failure.raised, BOUNDS.search(scene.message)
    if raised is None or said is None or not given(scene):
        return None
    (bad, axis, limit), (tensor, *rest) = map(int, said.groups()), given(scene)
    summary = (
        f"index {bad} lies outside {called_by(scene, tensor, 'a tensor')}, "
        f"whose axis {axis} has size {limit} (0 to {limit - 1})"
    )
    candidates = (out_of_range(scene, each, limit) for each in rest if not each.is_floating_point())
    found = next(filter(None, candidates), None)
    indexed = handed(scene, tensor)
    made = next((stage.expression for stage in trail_of(scene, tensor)[-1:]), None)
    made = made or (Definitions(scene).aliases(indexed)[-1] if indexed else None)
    proposals = [
        *([*_past_the_last_edge(found)] or _from_one(found)),
        *_swapped(scene, raised, tensor, axis),
        *(() if failing_layer(scene) else bounded(scene, raised, indexed, bad, axis, limit)),
        *_enlarged(made, found, bad, axis, limit),
    ]
    site = (found.site if found and found.origin and found.origin.result.op else None) or raised
    evidence = mark(
        made if made and made.place not in (site.place, raised.place) else None, f"size {limit}"
    )
    wants = found.wants if found else frozenset()
    return Finding(
        summary,
        site,
        f"lets it reach {bad}",
        [*evidence, *operand_notes(scene)],
        proposals,
        wants=wants,
        subject=str(bad),
    )


def _from_one(found: Indices | None) -> Iterator[Proposal]:
    if found is None or found.values[0] < 1 or found.values[-1] != found.limit:
        return
    for part in handovers(found.scene, found.tensor)[:1]:
        if len(found.values) < found.limit or (found.origin and "sum" in found.origin.ops):
            title = "subtract 1, since the last item of a length n is n - 1"
            yield Proposal(title, [changes.through(part, "{} - 1")], cause=part)
    if len(found.values) == found.limit:
        yield from found.mapped("count them from 0", "{} - 1", cause=found.site)


def _past_the_last_edge(found: Indices | None) -> Iterator[Proposal]:
    if found and found.origin and found.origin.called in ("searchsorted", "bucketize"):
        if found.values[-1] == found.limit:
            title, caveat = (
                "keep the top value in the last interval",
                "Values above the last edge go there too.",
            )
            yield from found.mapped(title, f"{{}}.clamp(max={found.limit - 1})", caveat=caveat)


def _swapped(scene: Scene, raised: Site, tensor: torch.Tensor, axis: int) -> Iterator[Proposal]:
    """As with x and y for row and column: each of two indices fits the other's axis."""
    index = getattr(raised.node, "slice", None)
    parts = [*map(raised.at, index.elts)] if isinstance(index, ast.Tuple) else []
    highest = [_highest(scene.value(part)) for part in parts]
    for other, size in enumerate(tensor.shape[: len(parts)]):
        if (
            axis < len(parts)
            and 0 <= highest[axis] < size
            and 0 <= highest[other] < tensor.shape[axis]
        ):
            a, b = parts[axis], parts[other]
            edits = changes.swap(a, b)
            yield Proposal("swap the two indices", edits, cause=raised, alone=True)


def _highest(index: object) -> int:
    values = spread(index) if is_tensor(index) else None
    return int(values.high or 0) if values else index if type(index) is int else -1


def _enlarged(
    made: Site | None, found: Indices | None, bad: int, axis: int, limit: int
) -> Iterator[Proposal]:
    blank = made and syntax.called(made.node) in ("zeros", "empty", "ones", "full")
    needed = (found.values[-1] if found else bad) + 1
    if made and blank and bad >= 0 and axis < len(sizes := sizes_in(made)):
        edits = [
            changes.replace(s, respelled(s, limit, needed))
            for s in sizes
            if s.code == sizes[axis].code
        ]
        yield Proposal(f"make it {needed} long", edits, cause=made, guess=found is None)
