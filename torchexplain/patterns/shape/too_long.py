"""A table of positions, or a causal mask, has another length than the sequence."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

import torch

from ...inspection.bindings import bindings
from ...inspection.definitions import Definitions
from ...inspection.finding import Finding, Proposal
from ...inspection.heap import Held
from ...inspection.operands import called_by, handovers
from ...inspection.scene import Scene
from ...source import changes, syntax
from .._sequences import room_in, shortened
from ._misfit import finding, shown, trails

LENGTHS = re.compile(r"(?:tensor [ab]|tensor|size) \((\d+)\)|dimension 1 with size (\d+)")


def explain(scene: Scene) -> Finding | None:
    found = trails(scene)[:2]
    if len(found) < 2 or "must match the" not in scene.message:
        return _in_a_library(scene)
    for (table, _), (sequence, _) in (found[::-1], found):
        held = next(
            (
                h
                for h in scene.heap.aliases(table)
                if h.parent and isinstance(h.parent.value, torch.nn.Module)
            ),
            None,
        )
        if held is None or not 2 <= table.dim() <= sequence.dim():
            continue
        pairs = [*zip(table.shape, sequence.shape[-table.dim() :], strict=True)]
        axes = [i - table.dim() for i, (a, b) in enumerate(pairs) if a != b and 1 not in (a, b)]
        if not axes or axes == [-1]:
            continue
        have, length = table.shape[axes[0]], sequence.shape[axes[0]]
        facts = (
            f"`{held.path}` holds {have} positions, and "
            f"{called_by(scene, sequence, 'the input')} has {length}: it is {shown(sequence.shape)}"
        )
        if have > length:
            site = next(iter(handovers(scene, table)), None)
            proposals = [*_sliced(scene, table, sequence, axes)]
            return finding(
                scene, sequence, facts, site, "not cut to the sequence's length", proposals
            )
        if held.value.shape[axes[0]] > have:
            continue
        proposals = [*shortened(scene, have), *_lengthened(scene, held, have, length)]
        site = next((p.cause for p in proposals), None)
        return finding(scene, sequence, facts, site, f"more than {have} positions", proposals)
    return _in_a_library(scene)


def _in_a_library(scene: Scene) -> Finding | None:
    """It slices its own table, which silently stops at the end, or picks from a buffer."""
    raised, sizes = scene.failure.raised, [t.shape[1] for t, _ in trails(scene) if t.dim() > 1]
    if raised is None or scene.failure.frames[-1].site or not sizes:
        return None
    said = [int(a or b) for a, b in LENGTHS.findall(scene.message)]
    for held in (h for h in scene.heap.instances(torch.nn.Embedding) if "pos" in str(h.key)):
        if (rows := held.value.num_embeddings) in sizes and rows in said:
            limit, length = room_in(held.value), max([*said, *sizes])
            proposals = [*shortened(scene, limit)]
            summary = (
                f"the input has {length} tokens, and `{held.path}` holds only {limit} positions"
            )
            site, tensor = next((p.cause for p in proposals), raised), trails(scene)[0][0]
            return finding(scene, tensor, summary, site, f"more than {limit} tokens", proposals)
    return None


def _sliced(
    scene: Scene, table: torch.Tensor, sequence: torch.Tensor, axes: list[int]
) -> Iterator[Proposal]:
    for part, other in zip(handovers(scene, table)[:1], handovers(scene, sequence), strict=False):
        named = (
            other
            if isinstance(other.node, ast.Name)
            else next(
                (
                    n
                    for n in other.find(ast.Name)
                    if getattr(scene.value(n), "shape", ())[:2] == sequence.shape[:2]
                ),
                None,
            )
        )
        if named and not isinstance(part.node, ast.Subscript):
            size = f": {named.code}.size({axes[0] % sequence.dim()})"
            cuts = [
                size if axis - table.dim() in axes else ":"
                for axis in range(max(axes) + table.dim() + 1)
            ]
            yield Proposal(
                "cut it to the sequence's length", [changes.suffixed(part, f"[{', '.join(cuts)}]")]
            )


def _lengthened(scene: Scene, held: Held, have: int, length: int) -> Iterator[Proposal]:
    definitions = Definitions(scene)
    registered = (
        c.at(c.node.args[1])
        for c in scene.sources.find(ast.Call)
        if syntax.called(c.node) == "register_buffer"
        and len(c.node.args) > 1
        and getattr(c.node.args[0], "value", None) == held.key
    )
    values = [*filter(None, map(syntax.assigned_value, bindings(scene, held))), *registered]
    for value in values[:1]:
        parts = (
            part
            for each in definitions.ancestry(value)
            for call in each.find(ast.Call)
            for part in map(call.at, call.node.args)
        )
        for part in (p for p in parts if type(n := definitions.value(p)) is int and n == have):
            site = definitions.aliases(part)[-1]
            yield Proposal(
                f"make room for {length} positions",
                [changes.replace(site, str(length))],
                cause=site,
                intent="longer table",
            )
            return
